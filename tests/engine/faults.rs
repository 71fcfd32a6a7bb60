//! Other people's files that must give no wrong result and lose nothing, from `tests/cases/faults`.

use std::{fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;
use vertexlab::{
    document::Document,
    preset::{Stage, Wrap},
    scene::Picture,
};

use crate::support::*;

/// A copy of one of the folders, since some of these commands write.
struct Folder(TempDir);

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

impl Folder {
    fn of(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy(&in_repository("tests/cases/faults").join(name), folder.path());
        Self(folder)
    }

    /// The exit code, and all that was said.
    fn run(&self, command: &str) -> (i32, String) {
        let output = run_vertexlab(self.0.path(), &command.split(' ').collect::<Vec<_>>(), &[]);
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    #[track_caller]
    fn render(&self, arguments: &str) -> Picture {
        let (code, said) = self.run(&format!("render {arguments} -o out.png"));
        assert_eq!(code, 0, "{said}");
        read_png(&self.0.path().join("out.png"))
    }

    fn open(&self, name: &str) -> Document {
        Document::open(&self.0.path().join(name)).unwrap()
    }

    /// The `result` column.
    #[track_caller]
    fn grade(&self, arguments: &str) -> Vec<String> {
        let (code, said) = self.run(&format!("grade {arguments} --csv marks.csv"));
        assert!(code < 2, "{said}");
        let rows = csv::Reader::from_path(self.0.path().join("marks.csv")).unwrap().into_records();
        rows.map(|row| row.unwrap()[1].to_owned()).collect()
    }
}

#[test]
fn a_fix_outside_the_preset_s_folder_needs_consent_and_is_named() {
    let folder = Folder::of("overwrite");
    let before = ["mine/c.frag", "download/shared.ron"].map(|name| folder.bytes(name));
    let (code, said) = folder.run("check download/shared.ron --fix");
    assert!(code == 2 && said.contains("c.frag") && said.contains("--allow"), "{said}");
    assert_eq!(["mine/c.frag", "download/shared.ron"].map(|name| folder.bytes(name)), before);

    let (code, said) = folder.run("check download/shared.ron --fix --allow mine");
    assert!(
        code == 0 && said.lines().any(|line| line.starts_with("wrote") && line.ends_with("c.frag")),
        "{said}"
    );
    assert_ne!(folder.bytes("mine/c.frag"), before[0]);
}

#[test]
fn no_command_writes_over_one_of_its_inputs_unasked() {
    let folder = Folder::of("overwrite");
    let inputs = || ["wood.png", "wood.ron", "mine/c.frag"].map(|name| folder.bytes(name));
    let before = inputs();
    for command in [
        "render wood.ron -o wood.png",
        "render wood.ron -o mine/../wood.png",
        "pack wood.ron -o wood.ron",
        "import mine/c.vert mine/c.frag -o mine/c.frag",
        "grade wood.ron mine/ok.ron --csv wood.png",
        "grade wood.ron mine/ok.ron --html mine/c.frag",
    ] {
        let (code, said) = folder.run(command);
        assert!(code == 2 && inputs() == before, "{command}: {said}");
    }
    assert_eq!(folder.run("render wood.ron -o wood.png --force"), (0, "wrote wood.png\n".to_owned()));
    assert_ne!(folder.bytes("wood.png"), before[0]);
}

#[test]
fn a_loop_is_never_cut_short_in_silence() {
    let folder = Folder::of("loops");
    let check = |file, driver| {
        // At the usual size, softpipe on a busy machine runs out of time first.
        let arguments = ["check", file, "--json", "--size", "32x32"];
        let output = run_vertexlab(folder.0.path(), &arguments, &[("GALLIUM_DRIVER", driver)]);
        let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
        findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(check("cut-short.ron", "llvmpipe"), ["endless-loop"]);
    for driver in ["llvmpipe", "softpipe"] {
        assert_eq!(check("webgl1-both-stages.ron", driver), ["endless-loop"], "{driver}");
    }
}

#[test]
fn tables_keep_all_their_rows_and_their_precision() {
    let folder = Folder::of("tables");
    for name in ["new-york", "paraview", "survey"] {
        assert_eq!(folder.run(&format!("import {name}.csv -o {name}.ron")).0, 0);
        assert_eq!(folder.open(&format!("{name}.ron")).preset().draws[0].count, Some(3), "{name}");
    }
    let picture = folder.render("survey.csv --size 40x40");
    let drawn = picture.rgba.chunks(4).filter(|pixel| *pixel != &picture.rgba[..4]).count();
    assert!(drawn > 100, "{drawn} pixels");
}

#[test]
fn a_comment_in_another_encoding_changes_nothing() {
    let folder = Folder::of("encoding");
    folder.write("sjis.frag", b"#version 330\n// \x94\x5c\nout vec4 c;\nvoid main() { c = vec4(1); }");
    assert_eq!(folder.render("sjis.frag --size 2x2").pixel(0, 0), [255; 3]);
    for (name, clean) in [("cp1252.glsl", "clean.glsl"), ("gbk.cpp", "clean.cpp")] {
        folder.write(clean, folder.bytes(name).into_iter().filter(u8::is_ascii).collect::<Vec<_>>());
        let [own, clean] = [name, clean].map(|name| folder.render(&format!("{name} --size 16x16")));
        assert!(own == clean && !own.is_plain(), "{name}");
    }
}

#[test]
fn bytes_in_another_encoding_outlast_an_edit() {
    let folder = Folder::of("encoding");
    let shader = |statement: &[u8]| {
        [
            b"#version 330\n// caf\xe9 \xd6\xd0\xce\xc4\nout vec4 c;\nvoid main() { ",
            statement,
            b" } // \xa9\n",
        ]
        .concat()
    };
    folder.write("a.frag", shader(b"c = vec4(1)"));
    let preset = format!(
        "Preset(format: 1, draws: [(vertex: Text({COVER:?}), fragment: File(\"a.frag\"), count: 0)])"
    );
    folder.write("a.ron", [b"// gr\xf6\xdfer\n", preset.as_bytes()].concat());
    let (code, said) = folder.run("check a.ron --fix");
    assert!(code < 2, "{said}");
    assert_eq!(folder.bytes("a.frag"), shader(b"c = vec4(1);"));

    let mut document = folder.open("a.ron");
    let mut edited = document.preset().clone();
    edited.title = "new".into();
    let text = edited.glsl(&edited.draws[0].fragment).unwrap().replace("vec4(1)", "vec4(0.5)");
    edited.set_glsl(0, Stage::Fragment, text.into());
    document.edit(edited);
    let receipt = document.write(vertexlab::document::OnConflict::Refuse);
    document.take_receipt(receipt).unwrap();
    assert_eq!(folder.bytes("a.frag"), shader(b"c = vec4(0.5);"));
    assert!(folder.bytes("a.ron").starts_with(b"// gr\xf6\xdfer\n"));
}

#[test]
fn each_texture_of_a_gltf_file_keeps_its_sampler() {
    let folder = Folder::of("meshes");
    assert_eq!(folder.run("import two-samplers.gltf -o a.ron").0, 0);
    let wraps: Vec<Wrap> =
        folder.open("a.ron").preset().textures.iter().map(|texture| texture.wrap_s).collect();
    assert_eq!(wraps, [Wrap::ClampToEdge, Wrap::Repeat]);
}

#[test]
fn a_material_s_scale_tiles_its_texture_and_other_options_are_named() {
    let folder = Folder::of("meshes");
    let tiled = folder.render("tiled.obj --size 64x64");
    folder.write("s.mtl", "newmtl m\nmap_Kd t.png\n");
    assert!(!is_the_picture(&folder.render("tiled.obj --size 64x64"), &tiled));
    let by_hand = folder.text("tiled.obj").replace("vt 1 0\nvt 1 1\nvt 0 1", "vt 4 0\nvt 4 4\nvt 0 4");
    folder.write("by-hand.obj", by_hand);
    assert!(is_the_picture(&folder.render("by-hand.obj --size 64x64"), &tiled));

    folder.write("s.mtl", "newmtl m\nmap_Kd -mm 0.2 0.5 t.png\n");
    assert!(folder.run("import tiled.obj -o a.ron").1.contains("-mm"));
    for (opacity, is_named) in [("1.0", false), ("0.5", true)] {
        folder.write("s.mtl", format!("newmtl m\nd {opacity}\nKd 1 0 0\n"));
        assert_eq!(folder.run("import tiled.obj -o a.ron --force").1.contains("transparency"), is_named);
    }
}

#[test]
fn a_students_copy_holds_no_solution() {
    let folder = Folder::of("copy");
    for name in ["shared.ron", "steps.ron"] {
        assert_eq!(folder.run(&format!("pack {name} --strip-solution --force -o copy.ron")).0, 0);
        let copy = folder.open("copy.ron");
        let everything = format!("{}{:?}", folder.text("copy.ron"), copy.preset());
        assert!(!everything.contains("THEANSWER") && !everything.contains("0.25,0.5"), "{name}");
        assert_eq!(folder.grade("copy.ron copy.ron"), ["fail"]);
    }
}

#[test]
fn verdicts_are_as_the_answers_names_say() {
    let folder = Folder::of("marks");
    let answers = "rotate/right-slider-moved.ron rotate/wrong-hard-coded.ron rotate/wrong-way-round.ron";
    assert_eq!(folder.run("pack rotate/exercise.ron --strip-solution -o copy.ron").0, 0);
    for exercise in ["rotate/exercise.ron", "copy.ron"] {
        assert_eq!(folder.grade(&format!("{exercise} {answers}")), ["pass", "fail", "fail"], "{exercise}");
    }
    assert_eq!(folder.grade("blink.ron stays-on.ron blink.ron"), ["fail", "pass"]);
    assert_eq!(folder.grade("line.ron line_ok.ron"), ["pass"]);
    assert_eq!(folder.grade("ex.ron class"), ["pass"; 4]);
}

#[test]
fn no_wrapper_or_added_stage_stands_in_for_a_locked_shader() {
    let folder = Folder::of("marks");
    let lesson = in_repository("presets/2d-colour-first.ron");
    let arguments = ["grade", lesson.to_str().unwrap(), "kite-geom.ron", "kite-wrapper.ron"];
    let table = String::from_utf8(run_vertexlab(folder.0.path(), &arguments, &[]).stdout).unwrap();
    assert!(table.contains("0 of 2 passed") && table.matches("locked").count() >= 2, "{table}");
}

#[test]
fn a_students_copy_of_format_1_still_judges() {
    let folder = Folder::of("marks");
    folder.write("copy.ron", fs::read(in_repository("tests/cases/format-1/students-copy.ron")).unwrap());
    let solved = folder.text("rotate/exercise.ron").replacen(
        "vec2 p = a_position;",
        "vec2 p = mat2(cos(u_angle), sin(u_angle), -sin(u_angle), cos(u_angle)) * a_position;",
        1,
    );
    folder.write("solved.ron", solved);
    assert_eq!(folder.grade("copy.ron copy.ron solved.ron"), ["fail", "pass"]);
}

#[test]
fn an_unfed_colour_is_one_finding_whose_fix_colours_the_corners() {
    let folder = Folder::of("advice");
    let output = run_vertexlab(folder.0.path(), &["check", "unfed-colour.ron", "--json"], &[]);
    let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert!(findings.len() == 1 && findings[0]["fix"].as_str().unwrap().contains("starter values"));
    assert_eq!(folder.run("check unfed-colour.ron --fix").0, 0);
    // At (0.15, -0.2) the corners weigh 0.3, 0.2 and 0.5.
    let color = folder.render("unfed-colour.ron --size 400x400").pixel(230, 240);
    assert!(color.iter().zip([77, 51, 128]).all(|(own, wanted)| own.abs_diff(wanted) <= 2), "{color:?}");
}
