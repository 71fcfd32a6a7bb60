//! `import`, and the other commands on what it takes.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{read_png, run_vertexlab, vertexlab, wrote};

const TOY: &str = "// A ramp.\nvoid mainImage(out vec4 o, vec2 p) {\n    float glow = p.x / iResolution.x;\n    o = vec4(glow);\n}\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn run(folder: &Path, line: &str) -> (Option<i32>, String) {
    vertexlab(folder, &line.split(' ').collect::<Vec<_>>(), &[])
}

fn json_of(folder: &Path, line: &str) -> Value {
    serde_json::from_slice(&run_vertexlab(folder, &line.split(' ').collect::<Vec<_>>(), &[]).stdout).unwrap()
}

#[test]
fn the_result_works_from_its_own_folder_and_replaces_nothing_unasked() {
    let shader = "#include \"lib/half.glsl\"\nuniform sampler2D u_tex0;
        void main() { gl_FragColor = vec4(HALF, texture2D(u_tex0, vec2(0.5)).g, 0, 1); }";
    let root =
        folder(&[("in/a.frag", shader), ("in/lib/half.glsl", "#define HALF 0.2\n"), ("out/old.ron", "mine")]);
    let root = root.path();
    image::RgbImage::from_pixel(1, 1, [0, 77, 0].into()).save(root.join("in/green.png")).unwrap();
    assert_eq!(run(root, "import in/a.frag in/green.png -o out/a.ron").0, Some(0));
    fs::remove_dir_all(root.join("in/lib")).unwrap();
    assert_eq!(run(&root.join("out"), "render a.ron -o a.png --size 1x1"), wrote("a.png"));
    assert_eq!(read_png(&root.join("out/a.png")).rgba, [51, 77, 0, 255]);

    let (code, said) = run(root, "import in/a.frag -o out/old.ron");
    assert!(code == Some(2) && said.contains("--force"), "{said}");
    assert_eq!(fs::read_to_string(root.join("out/old.ron")).unwrap(), "mine");
    assert_eq!(run(root, "import in/a.frag -o out/old.ron --force").0, Some(0));
    assert_eq!(run(root, "import in/a.frag -o in/a.frag --force").0, Some(2));
}

#[test]
fn errors_are_at_the_users_own_lines() {
    let broken = TOY.replace("vec4(glow)", "vec4(nothing)");
    let export = json!({"renderpass": [{"type": "image", "code": broken}]}).to_string();
    let pair = "#shader vertex\nvoid main() { gl_Position = vec4(0); }\n#shader fragment\n\nvoid main() { gl_FragColor = no; }";
    let including = format!("#include \"lib.glsl\"\n{TOY}");
    let files = [
        ("s/a.glsl", &*broken),
        ("a.txt", &broken),
        ("a.json", &export),
        ("a.shader", pair),
        ("b.glsl", &including),
        ("lib.glsl", "\nfloat f() { return no; }"),
    ];
    let root = folder(&files);
    for (file, place) in [
        ("s/a.glsl", "s/a.glsl:4"),
        ("a.txt", "a.txt:4"),
        ("a.json", "a.json (Image):4"),
        ("a.shader", "a.shader:5"),
        ("b.glsl", "lib.glsl:2"),
    ] {
        let (code, said) = run(root.path(), &format!("render {file} -o a.png"));
        assert!(code == Some(1) && said.contains(&format!("\n{place}: error")), "{said}");
    }
}

#[test]
fn a_shader_is_inspected_and_fixed_in_its_own_file() {
    let slipped = TOY
        .replace("iResolution", "iResolutoin")
        .replace("vec4(glow);", "vec4(glow * 1);")
        .replace('\n', "\r\n");
    let root = folder(&[("a.glsl", &slipped)]);
    let first = &json_of(root.path(), "check a.glsl --json --size 8x8")[0];
    assert_eq!(
        (&first["file"], &first["line"], &first["rule"]),
        (&json!("a.glsl"), &json!(3), &json!("misspelt-name"))
    );
    assert_eq!(run(root.path(), "check a.glsl --fix --size 8x8").0, Some(0));
    let fixed = TOY.replace("vec4(glow);", "vec4(glow * 1.0);").replace('\n', "\r\n");
    assert_eq!(fs::read_to_string(root.path().join("a.glsl")).unwrap(), fixed);
    let pixel = json_of(root.path(), "inspect a.glsl --json --size 4x4 --pixel 1,1");
    assert!(
        pixel["variables"]
            .as_array()
            .unwrap()
            .contains(&json!({"name": "glow", "line": 3, "value": [0.375]})),
        "{pixel}"
    );
}

#[test]
fn the_stages_of_a_program_find_each_other() {
    let vertex = "attribute vec2 at; varying float v; void main() { v = 0.2; gl_Position = vec4(at, 0, 1); }";
    let fragment = "precision highp float; varying float v; void main() { gl_FragColor = vec4(v); }";
    let root = folder(&[("a.vs", vertex), ("a.fs", fragment), ("other.frag", fragment)]);
    for files in ["a.fs", "a.vs", "other.frag a.vs"] {
        assert_eq!(run(root.path(), &format!("render {files} -o a.png --size 1x1")).0, Some(0));
        assert_eq!(read_png(&root.path().join("a.png")).rgba, [51, 51, 51, 255], "{files}");
    }
}

#[test]
fn what_cannot_be_imported_is_named() {
    let huge = format!("{TOY}//{}", "x".repeat(1 << 20));
    let files = [
        ("a.frag", TOY),
        ("empty.frag", "// later\n"),
        ("a.txt", "Dear reader"),
        ("cut.json", "{\"renderpass\":\n[{"),
        ("huge.frag", &huge),
    ];
    let root = folder(&files);
    for (files, exit, cause) in [
        ("empty.frag", 2, "empty.frag: there is no code"),
        ("a.txt", 2, "a.txt: it is not a preset, a shader"),
        ("cut.json", 2, "cut.json:2: "),
        ("gone.frag", 2, "gone.frag: "),
        ("a.frag a.frag", 2, "name a Shadertoy's files after its tabs"),
        ("huge.frag", 1, "the limit is 1048576"),
    ] {
        let (code, said) = run(root.path(), &format!("import {files} -o a.ron"));
        assert!(code == Some(exit) && said.contains(cause), "{said}");
        assert!(!root.path().join("a.ron").exists());
    }
}
