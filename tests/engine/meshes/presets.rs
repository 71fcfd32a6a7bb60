use std::fs;

use serde_json::Value;
use tempfile::TempDir;
use vertexlab::{
    preset::{self, Component, Preset},
    scene::{Picture, Scene},
    vertex::{Block, Numbers},
};

use super::*;
use crate::support::{Lab, WHITE, read_png, run_vertexlab, single, spaced, vertexlab};

const SOURCE: &str = "#version 330 core
in vec3 a_position; in vec3 a_normal; in vec2 a_uv;
void main() { gl_Position = vec4(a_position * 0.8 + a_normal * 0.01 + vec3(a_uv, 0) * 0.01, 1); gl_PointSize = 4.0; }";

const ATTRIBUTES: &str = r#"attributes: [(name: "a_position", buffer: "v", size: 3, stride: 32),
    (name: "a_normal", buffer: "v", size: 3, stride: 32, offset: 12), (name: "a_uv", buffer: "v", size: 2, stride: 32, offset: 24)]"#;

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        Self(folder)
    }

    #[track_caller]
    pub fn render(&self, files: &str) -> Picture {
        let arguments = format!("render {files} -o out.png --size 96x96");
        let (code, said) = vertexlab(self.0.path(), &arguments.split(' ').collect::<Vec<_>>(), &[]);
        assert_eq!(code, Some(0), "{said}");
        read_png(&self.0.path().join("out.png"))
    }

    /// Each finding's rule and fix.
    pub fn check(&self, preset: &Preset) -> Vec<String> {
        fs::write(self.0.path().join("a.ron"), preset::write(preset)).unwrap();
        self.check_file()
    }

    fn check_file(&self) -> Vec<String> {
        let output = run_vertexlab(self.0.path(), &["check", "--json", "a.ron"], &[]);
        let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
        let words = |finding: &Value| spaced(["rule", "fix"].iter().filter_map(|key| finding[key].as_str()));
        findings.iter().map(words).collect()
    }
}

fn of_mesh(mesh: &str, fields: &str) -> Preset {
    let buffers =
        format!(r#"(name: "v", data: Vertices({mesh})), (name: "i", types: [U32], data: Indices({mesh}))"#);
    single(&buffers, SOURCE, None, WHITE, &format!("{ATTRIBUTES}, {fields}"))
}

const INDEXED: &str = r#"indices: (buffer: "i", type: U32)"#;

#[test]
fn a_mesh_of_any_size_and_place_is_lit_and_framed() {
    let cube = |scale: f32, shift: f32| {
        let vertices =
            CORNERS.map(|corner| format!("v {}\n", spaced(corner.map(|n| n * scale + shift)))).concat();
        vertices + &FACES.map(|face| format!("f {}\n", spaced(face.map(|n| n + 1)))).concat()
    };
    for (scale, shift) in [(1.0, 0.0), (1e-9, 0.0), (1e12, -3e12), (10.0, 50_000.0)] {
        let picture = Folder::with(&[("cube.obj", cube(scale, shift).as_bytes())]).render("cube.obj");
        let background = picture.pixel(0, 0);
        let mut edges = (0..96).flat_map(|at| [(at, 0), (at, 95), (0, at), (95, at)]);
        assert!(edges.all(|(x, y)| picture.pixel(x, y) == background), "{scale}");
        let mut greys: Vec<u8> =
            picture.pixels().iter().filter(|own| own[..3] != background).map(|own| own[0]).collect();
        assert!(greys.len() > 96 * 96 / 4, "{scale}");
        greys.sort_unstable();
        // Three faces look at the camera, each evenly lit.
        assert_eq!(greys.chunk_by(|a, b| b - a < 2).count(), 3, "{scale}");
    }
}

#[test]
fn a_texture_is_upright_and_a_missing_one_costs_only_itself() {
    let mut png = Vec::new();
    let red_over_green =
        image::RgbImage::from_fn(8, 8, |_, y| image::Rgb(if y < 4 { [255, 0, 0] } else { [0, 255, 0] }));
    red_over_green.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    let obj = b"mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";
    let gltf = gltf::textured(&png);
    let folder = Folder::with(&[
        ("a.obj", obj),
        ("a.mtl", b"newmtl m\nmap_Kd a.png"),
        ("a.png", &png),
        ("a.gltf", gltf.as_bytes()),
    ]);
    let reds = |picture: Picture| [32, 64].map(|y| picture.pixel(48, y)).map(|[red, green, ..]| red > green);
    assert_eq!(reds(folder.render("a.obj")), [true, false]);
    // Its v equals its y, and in glTF the image's top is at v = 0.
    assert_eq!(reds(folder.render("a.gltf")), [false, true]);
    fs::remove_file(folder.0.path().join("a.png")).unwrap();
    assert!(folder.render("a.obj").pixel(48, 48)[2] > 100);
}

#[test]
fn side_files_are_found_in_any_case_and_a_failed_texture_leaves_its_colour() {
    let obj =
        b"mtllib Maps\\A.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";
    let folder = Folder::with(&[("a.obj", obj)]);
    let maps = folder.0.path().join("maps");
    fs::create_dir(&maps).unwrap();
    fs::write(maps.join("a.MTL"), "newmtl m\nKd 0 1 0\nmap_Kd RED.PNG\n").unwrap();
    let channels = || folder.render("a.obj").pixel(48, 48).map(|channel| channel > 100);
    assert_eq!(channels(), [false, true, false]);
    image::RgbImage::from_pixel(1, 1, image::Rgb([255, 0, 0])).save(maps.join("red.png")).unwrap();
    assert_eq!(channels(), [true, false, false]);
}

#[test]
fn what_is_imported_has_no_mistake_and_keeps_its_picture() {
    let (cube, points) = (ply::cube("ascii"), b"v 0 0 0\nv 1 1 1\n");
    let folder = Folder::with(&[("a.ply", &cube), ("a.stl", &stl::binary_cube()), ("a.obj", points)]);
    for (name, notes) in [("a.ply", &["normals-computed"][..]), ("a.stl", &[]), ("a.obj", &[])] {
        fs::remove_file(folder.0.path().join("a.ron")).ok();
        assert_eq!(vertexlab(folder.0.path(), &["import", name, "-o", "a.ron"], &[]).0, Some(0));
        assert_eq!(folder.check_file(), notes);
        assert!(folder.render("a.ron") == folder.render(name));
    }
}

#[test]
fn a_shader_that_comes_with_a_mesh_draws_it() {
    let shader = b"precision highp float;\nvarying vec3 v_normal;\nvoid main() { gl_FragColor = vec4(v_normal, 1.0); }";
    let folder = Folder::with(&[("cube.obj", obj::cube().as_bytes()), ("normals.frag", shader)]);
    let picture = folder.render("cube.obj normals.frag");
    // The faces towards +Z and +X, and the background.
    assert_eq!([picture.pixel(40, 56), picture.pixel(73, 48)], [[0, 0, 255], [255, 0, 0]]);
    assert_eq!(picture.pixel(0, 0), folder.render("cube.obj").pixel(0, 0));
}

#[test]
fn a_damaged_mesh_is_named_and_the_rest_of_its_preset_draws() {
    let folder = Folder::with(&[("cut.stl", &stl::binary_cube()[..250])]);
    let (code, said) = vertexlab(folder.0.path(), &["render", "cut.stl", "-o", "out.png"], &[]);
    assert!(code == Some(2) && said.contains("cut.stl: byte 250: the file ends after 3 of 12"), "{said}");

    let mut preset = of_mesh(r#"File("cut.stl")"#, INDEXED);
    preset.draws.push(crate::support::draw(crate::support::COVER, WHITE, "count: 3"));
    assert_eq!(folder.check(&preset), ["no-data"]);
    assert_eq!(folder.render("a.ron").pixel(48, 48), [255; 3]);
}

#[test]
fn mistakes_on_a_mesh_are_explained() {
    let folder = Folder::with(&[("cube.obj", obj::cube().as_bytes()), ("cloud.obj", b"v 0 0 0\nv 1 1 0")]);
    let sphere = |change: &dyn Fn(&mut Preset)| {
        let mut preset = of_mesh("Sphere", INDEXED);
        change(&mut preset);
        folder.check(&preset)
    };
    assert_eq!(sphere(&|_| {}), [""; 0]);
    assert_eq!(
        sphere(&|own| own.buffers[1].types = vec![Component::F32]),
        ["indices-are-floats Store them as u32"]
    );
    assert_eq!(
        sphere(&|own| own.draws[0].attributes[1].offset = 3),
        ["offset-in-components Set offset to 12"]
    );
    assert_eq!(
        sphere(&|own| _ = own.draws[0].attributes.pop()),
        ["input-not-fed Feed it from `v`, at offset 24"]
    );
    assert_eq!(folder.check(&of_mesh(r#"File("cube.obj")"#, INDEXED)), ["mesh-has-no-uvs"]);
    let part =
        of_mesh(r#"File("cube.obj")"#, &format!(r#"{INDEXED}, count: 30, allow: ["mesh-has-no-uvs"]"#));
    assert_eq!(folder.check(&part), ["mesh-partly-drawn Draw all of it", "normals-computed"]);
    let cloud = of_mesh(r#"File("cloud.obj")"#, r#"mode: Points, allow: ["mesh-has-no-uvs"]"#);
    assert_eq!(folder.check(&cloud), ["mesh-has-no-normals"]);
}

#[test]
fn raw_bytes_are_read_as_the_attributes_say() {
    let vertices = [-1i16, -1, 3, -1, -1, 3];
    let bytes = [bytemuck::cast_slice(&vertices), &[0u8, 1, 2][..]].concat();
    let folder = Folder::with(&[("a.bin", &bytes)]);
    let vertex = "#version 330 core\nin vec2 p; void main() { gl_Position = vec4(p, 0, 1); }";
    let fields = r#"attributes: [(name: "p", buffer: "b", size: 2, type: I16)], indices: (buffer: "b", type: U8, offset: 12)"#;
    assert_eq!(
        folder.check(&single(r#"(name: "b", data: File("a.bin"))"#, vertex, None, WHITE, fields)),
        [""; 0]
    );
    assert_eq!(folder.render("a.ron").pixel(90, 5), [255; 3]);

    // They are no whole floats, and some would be NaN.
    let (types, text) =
        Numbers::of_block(Block::Raw(bytes.clone().into()), &[Component::F32]).written_out(Some(4));
    assert_eq!(Numbers::new(&text, &types).bytes(), bytes);
}

#[test]
fn arranging_a_shape_keeps_its_picture_and_can_pack_its_normals() {
    let (mut lab, preset) = (Lab::new(), of_mesh("Detail(Torus, 8)", INDEXED));
    let opened = lab.open(&preset, [64, 64]);
    let choices = vertexlab::arrange::choices(&opened.scene, 0, &opened.plan.draws[0]).unwrap();
    let arranged = |label: &str| {
        let choice = choices.iter().find(|choice| choice.label == label).unwrap();
        choice.arrangement.as_ref().unwrap().apply(&opened.scene)
    };
    assert!(lab.draw(&arranged("Split into separate buffers"), [64, 64]).picture == opened.picture);

    let packed = arranged("Pack `a_normal` as i2_10_10_10, normalized");
    assert_eq!(Folder::with(&[]).check(&packed), [""; 0]);
    let normal = |preset: &Preset, vertex| {
        let pointer = vertexlab::vertex::Pointer::new(&preset.draws[0].attributes[1]).unwrap();
        let buffer = preset.buffer_index(&preset.draws[0].attributes[1].buffer).unwrap();
        glam::DVec4::from(pointer.fetch(Scene::new(preset).buffers()[buffer].bytes(), vertex).unwrap())
    };
    assert!((0..45).all(|vertex| normal(&packed, vertex).abs_diff_eq(normal(&preset, vertex), 0.5 / 511.0)));
    let mut mistaken = packed.clone();
    mistaken.draws[0].attributes[1].size = 3;
    assert_eq!(Folder::with(&[]).check(&mistaken), ["wrong-size Set size to 4"]);
}
