//! Importing the maps of materials, and listing what is left out.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::json;
use vertexlab::{
    document::Progress,
    import,
    preset::{Data, Preset, Uniform},
};

use super::{
    presets::Folder,
    tangents::{UPRIGHT, gltf_square, square},
    *,
};

/// Texels of normal maps. By glTF's specification, red is right and green is up.
const FLAT: [u8; 3] = [128, 128, 255];
const TO_RIGHT: [u8; 3] = [204, 128, 230];
const TO_TOP: [u8; 3] = [128, 204, 230];

/// Of one colour in its top half, and another below.
fn png(top: [u8; 3], bottom: [u8; 3]) -> Vec<u8> {
    let (image, mut png) =
        (image::RgbImage::from_fn(16, 16, |_, y| image::Rgb(if y < 8 { top } else { bottom })), Vec::new());
    image.write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    png
}

fn obj(uvs: [[i32; 2]; 4]) -> String {
    format!("mtllib a.mtl\nusemtl old wood\n{}", square(uvs))
}

/// The preset, and the text of each remark.
fn imported(folder: &Folder, files: &[&str]) -> (Preset, Vec<String>) {
    let paths: Vec<_> = files.iter().map(|file| folder.0.path().join(file)).collect();
    let opened = import::files(&paths, None, &Progress::default()).unwrap();
    (opened.document.preset().clone(), opened.remarks.into_iter().map(|remark| remark.text).collect())
}

fn texture_names(preset: &Preset) -> Vec<&str> {
    let mut names: Vec<_> = preset.textures.iter().map(|texture| texture.name.as_str()).collect();
    names.sort_unstable();
    names
}

fn sampled<'a>(preset: &'a Preset, draw: usize, uniform: &str) -> Option<&'a str> {
    match preset.draws[draw].uniforms.get(uniform)? {
        Uniform::Texture(name) => Some(name),
        _ => None,
    }
}

/// How bright a white surface with this normal is, by the lamp above the camera.
fn lit(normal: [f32; 3]) -> f32 {
    let back = Vec3::new(1.2, 0.9, 2.4).normalize();
    let up = Vec3::Y.reject_from(back).normalize();
    255.0 * (0.25 + 0.7 * (back + 0.3 * up).normalize().dot(normal.into()).abs())
}

#[test]
fn a_normal_map_is_lit_the_right_way_up() {
    let map = png(TO_TOP, TO_RIGHT);
    let gltf = |tangent, scale: [i32; 3]| {
        let mut root = gltf_square(tangent);
        (root["nodes"][0]["scale"], root["meshes"][0]["primitives"][0]["material"]) =
            (json!(scale), json!(0));
        root["materials"] = json!([{"normalTexture": {"index": 0}}]);
        (root["textures"], root["images"]) = (json!([{"source": 0}]), json!([{"uri": "n.png"}]));
        root.to_string()
    };
    let (own, mirrored) = (Some([1.0, 0.0, 0.0, 1.0]), [[1, 0], [0, 0], [0, 1], [1, 1]]);
    for (file, text, statement, right) in [
        ("a.obj", obj(UPRIGHT), "norm", 0.6),
        ("a.obj", obj(mirrored), "map_Bump -bm 1.0", -0.6),
        ("a.gltf", gltf(None, [1, 1, 1]), "", 0.6),
        ("a.gltf", gltf(None, [-1, 1, 1]), "", -0.6),
        ("a.gltf", gltf(own, [1, 1, 1]), "", 0.6),
        ("a.gltf", gltf(own, [-1, 1, 1]), "", -0.6),
    ] {
        let library = format!("newmtl old wood\n{statement} n.png\n");
        let picture =
            Folder::with(&[(file, text.as_bytes()), ("a.mtl", library.as_bytes()), ("n.png", &map)])
                .render(file);
        for (y, normal) in [(32, [0.0, 0.6, 0.8]), (64, [right, 0.0, 0.8])] {
            let (seen, expected) = (f32::from(picture.pixel(48, y)[0]), lit(normal));
            assert!((seen - expected).abs() < 2.5, "{seen}, not {expected}, at {y} in {text}");
        }
    }
}

#[test]
fn occlusion_darkens_and_a_glow_adds() {
    let library = b"newmtl old wood\nKe 0 0.4 0\nmap_Ke e.png\nmap_ao o.png\n";
    let (glow, open) = (png([255; 3], [0; 3]), png([0; 3], [255; 3]));
    let folder = Folder::with(&[
        ("a.obj", obj(UPRIGHT).as_bytes()),
        ("a.mtl", library),
        ("e.png", &glow),
        ("o.png", &open),
    ]);
    let picture = folder.render("a.obj");
    assert_eq!(picture.pixel(48, 32), [0, 102, 0]);
    assert!((f32::from(picture.pixel(48, 64)[1]) - lit([0.0, 0.0, 1.0])).abs() < 1.5);
}

#[test]
fn every_map_of_an_mtl_material_is_a_texture() {
    let statements =
        "map_Kd map_Ka map_Ks map_Ke map_Ns map_d bump norm disp map_Pr map_Pm map_Ps decal refl";
    let library: String = statements.split(' ').map(|word| format!("{word} {word}.png\n")).collect();
    let library = format!("newmtl old wood\nNs 10\nKs 1 1 1\n{library}");
    let folder = Folder::with(&[("a.obj", obj(UPRIGHT).as_bytes()), ("a.mtl", library.as_bytes())]);
    for word in statements.split(' ') {
        std::fs::write(folder.0.path().join(format!("{word}.png")), png(FLAT, FLAT)).unwrap();
    }
    let (preset, remarks) = imported(&folder, &["a.obj"]);
    let uses = "ambient base_color bump decal displacement emissive metallic normal opacity reflection roughness sheen shininess specular";
    assert_eq!(texture_names(&preset), Vec::from_iter(uses.split(' ').map(|end| format!("old_wood_{end}"))));
    assert_eq!(sampled(&preset, 0, "u_normalMap"), Some("old_wood_normal"));
    assert!(remarks.contains(&"its materials' `Ks` and `Ns`".to_owned()), "{remarks:?}");
    assert_eq!(folder.check(&preset), ["normals-computed"]);
}

#[test]
fn every_map_of_a_gltf_material_is_a_texture() {
    let mut root = gltf_square(None);
    root["meshes"][0]["primitives"][0]["material"] = json!(0);
    root["materials"] = json!([{
        "name": "Paint",
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}, "metallicFactor": 0},
        "occlusionTexture": {"index": 1}, "normalTexture": {"index": 2, "texCoord": 1},
        "emissiveTexture": {"index": 3}, "emissiveFactor": [1, 1, 1],
        "extensions": {
            "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 4}, "clearcoatTexture": {"index": 9}},
            "KHR_materials_unlit": {},
        },
    }]);
    root["textures"] = (0..5).map(|source| json!({"source": source})).collect();
    let uri = |grey| format!("data:image/png;base64,{}", STANDARD.encode(png([grey; 3], FLAT)));
    root["images"] = (0..5).map(|grey| json!({"uri": uri(grey)})).collect();
    let (preset, remarks) = imported(&Folder::with(&[("a.gltf", root.to_string().as_bytes())]), &["a.gltf"]);
    let uses = ["base_color", "clearcoat_normal", "emissive", "normal", "occlusion_metallic_roughness"];
    assert_eq!(texture_names(&preset), uses.map(|end| format!("Paint_{end}")));
    assert_eq!(
        ["u_texture", "u_occlusionMap", "u_glowMap", "u_normalMap"]
            .map(|uniform| sampled(&preset, 0, uniform)),
        [Some("Paint_base_color"), Some("Paint_occlusion_metallic_roughness"), Some("Paint_emissive"), None]
    );
    assert_eq!(
        remarks[..4],
        [
            "the use of the texture `Paint_normal`, since it is laid on with other UVs than the mesh has",
            "textures to choose, which the shaders do not use: `Paint_clearcoat_normal`",
            "a `clearcoatTexture`: it names `textures[9]`, but has only 5 of those",
            "its materials' `KHR_materials_unlit`, `clearcoatFactor` and `metallicFactor`",
        ]
    );
}

#[test]
fn a_bump_map_of_heights_is_not_taken_for_normals() {
    // The second grey would be a unit vector, and the brown is a colour map that serves twice.
    for (top, bottom, has_normals) in
        [([0; 3], [201; 3], false), ([150, 90, 40], [150, 90, 40], false), ([0; 3], FLAT, true)]
    {
        let library = b"newmtl old wood\nbump b.png\n";
        let folder = Folder::with(&[
            ("a.obj", obj(UPRIGHT).as_bytes()),
            ("a.mtl", library),
            ("b.png", &png(top, bottom)),
        ]);
        let (preset, remarks) = imported(&folder, &["a.obj"]);
        assert_eq!(texture_names(&preset), ["old_wood_bump"]);
        assert_eq!(sampled(&preset, 0, "u_normalMap").is_some(), has_normals);
        assert_eq!(remarks.concat().contains("it holds heights"), !has_normals);
    }
}

#[test]
fn further_maps_move_no_index_and_stay_within_the_limits() {
    let library = b"newmtl a\nmap_Kd c.png\nnorm n.png\nnewmtl b\nmap_Kd c.png\n";
    let turns = |count| obj(UPRIGHT) + &"usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4\n".repeat(count);
    let mesh = read_with("a.obj", turns(2), &[("a.mtl", library)]).unwrap();
    assert_eq!(mesh.indices[6..], [4, 5, 6, 4, 6, 7].repeat(2));

    let image = png(FLAT, FLAT);
    let draws = |count| {
        let folder = Folder::with(&[
            ("a.obj", turns(count).as_bytes()),
            ("a.mtl", library),
            ("c.png", &image),
            ("n.png", &image),
        ]);
        let (preset, _) = imported(&folder, &["a.obj"]);
        (0..preset.draws.len())
            .map(|draw| sampled(&preset, draw, "u_normalMap").is_some())
            .collect::<Vec<_>>()
    };
    assert_eq!(draws(2), [false, true, false, true, false]);
    assert_eq!(draws(1000), [false, false]);

    let library: String =
        (0..40).map(|nth| format!("newmtl m{nth}\nmap_Ks s{nth}.png\nmap_Kd d{nth}.png\n")).collect();
    let folder = Folder::with(&[("a.obj", obj(UPRIGHT).as_bytes()), ("a.mtl", library.as_bytes())]);
    for name in (0..40).flat_map(|nth| [format!("s{nth}.png"), format!("d{nth}.png")]) {
        std::fs::write(folder.0.path().join(name), &image).unwrap();
    }
    let (preset, remarks) = imported(&folder, &["a.obj"]);
    let colors = texture_names(&preset).iter().filter(|name| name.ends_with("base_color")).count();
    assert_eq!(
        (preset.textures.len(), colors, &*remarks[0]),
        (64, 40, "16 maps past the limit of 64 textures")
    );
}

#[test]
fn a_shader_that_asks_for_tangents_gets_them() {
    let shader =
        b"attribute vec3 position, normal; attribute vec4 tangent; uniform mat4 mvp; varying vec4 v_color;
        void main() { gl_Position = mvp * vec4(position + 0.0 * normal, 1.0); v_color = tangent; }";
    let turned = square([[0, 1], [0, 0], [1, 0], [1, 1]]);
    let folder = Folder::with(&[
        ("a.vert", shader),
        ("a.obj", turned.as_bytes()),
        ("bare.obj", obj::cube().as_bytes()),
    ]);
    assert_eq!(folder.render("a.obj a.vert").pixel(48, 48), [0, 255, 0]);
    let has_tangents = |files: &[&str]| {
        imported(&folder, files).0.buffers.iter().any(|buffer| matches!(buffer.data, Data::Tangents(_)))
    };
    assert!(has_tangents(&["a.vert"]) && !has_tangents(&["bare.obj", "a.vert"]));
}

#[test]
fn all_that_a_file_holds_in_vain_is_listed() {
    let mut root = gltf_square(None);
    gltf::add_attribute(&mut root, "TEXCOORD_1", [[0.; 2]; 4]);
    gltf::add_attribute(&mut root, "_HEAT", [[0.; 3]; 4]);
    root["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    root["meshes"].as_array_mut().unwrap().push(json!({}));
    root["scenes"].as_array_mut().unwrap().push(json!({}));
    (root["animations"], root["cameras"]) = (json!([{}]), json!([{}]));
    root["extensionsUsed"] = json!(["KHR_lights_punctual", "KHR_texture_transform", "ACME_fur"]);
    let expected = [
        "1 mesh that its scene does not show",
        "its animations, so it is shown at rest",
        "its cameras",
        "its lights",
        "its morph targets",
        "its other scenes",
        "its use of `ACME_fur`",
        "its vertices' `TEXCOORD_1` and `_HEAT`",
    ];
    assert_eq!(read("a.gltf", root.to_string()).notes, expected);

    let text = format!("o box\ns 1\nlod 5\n{}vt 0 0 0.5\np 1\n", square(UPRIGHT));
    let expected = [
        "its lines that start with `lod`",
        "its points, since it has lines or triangles too",
        "its smoothing groups",
        "the names of its objects and groups",
        "the third numbers of its UVs",
    ];
    assert_eq!(read("a.obj", text).notes, expected);
    assert_eq!(read("a.obj", format!("s off\n{}vt 0 0 0.00\n", square(UPRIGHT))).notes, [""; 0]);

    let ply = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float Heat\n\
        element camera 1\nproperty float zoom\nend_header\n0 0 9\n2\n";
    assert_eq!(read("a.ply", ply).notes, ["its `camera` rows", "its `vertex` rows' `Heat`"]);
    let mut stl = stl::binary_cube();
    assert_eq!(read("a.stl", &stl).notes, [""; 0]);
    *stl.last_mut().unwrap() = 0xFC;
    assert_eq!(read("a.stl", stl).notes, ["its colours"]);
}
