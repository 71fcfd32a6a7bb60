//! `vertexlab check`, as a script would use it.

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::*;

const DRIVERS: [&[(&str, &str)]; 2] = [&[], &OPENGL_33];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn check(folder: &Path, arguments: &[&str], driver: &[(&str, &str)]) -> (Option<i32>, Vec<Value>) {
    let output = run_vertexlab(folder, &[&["check", "--json"], arguments].concat(), driver);
    (output.status.code(), serde_json::from_slice(&output.stdout).expect("JSON alone"))
}

fn is_serious(finding: &&Value) -> bool {
    finding["severity"] != "note"
}

fn sample(name: &str) -> String {
    fs::read_to_string(root().join("tests/cases").join(name).with_extension("ron")).unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn line_with(text: &str, piece: &str) -> usize {
    text.lines().position(|line| line.contains(piece)).unwrap() + 1
}

fn mistaken_cases_are_blamed_and_mended(driver: &[(&str, &str)]) {
    let table = fs::read_to_string(root().join("tests/cases/mistaken/expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows.len(), cases("mistaken").len());
    let folder = folder_with(&[]);
    let (folder, files) =
        (folder.path(), rows.iter().map(|row| format!("{}.ron", row[0])).collect::<Vec<_>>());
    for (row, file) in rows.iter().zip(&files) {
        fs::write(folder.join(file), format!("// Keep me.\n{}", sample(&format!("mistaken/{}", row[0]))))
            .unwrap();
    }
    let files: Vec<&str> = files.iter().map(String::as_str).collect();
    let comments = |file| {
        let text = fs::read_to_string(folder.join(file)).unwrap();
        text.lines().filter(|line| line.contains("//")).map(str::to_owned).collect::<Vec<_>>()
    };
    let before: Vec<_> = files.iter().map(comments).collect();
    let (code, found) = check(folder, &files, driver);
    assert_eq!(code, Some(1));
    let (_, left) = check(folder, &[&["--fix"], &files[..]].concat(), driver);
    assert_eq!(files.iter().map(comments).collect::<Vec<_>>(), before);

    assert_none(rows.iter().zip(&files).map(|(row, &file)| {
        let own: Vec<&Value> =
            found.iter().filter(is_serious).filter(|found| found["file"] == file).collect();
        let is_blamed =
            |found: &Value| row[1].split(' ').any(|at| found["at"].as_str().unwrap().starts_with(at));
        if !matches!(own[..], [only] if is_blamed(only)) {
            return Some(format!("{file} should have one finding, at {}: {own:#?}", row[1]));
        }
        let is_mended = || {
            vertexlab(folder, &["render", file, "-o", "out.png", "--size", "256x256"], driver);
            let expected = read_png(&root().join(format!("tests/cases/mistaken/{}.png", row[0])));
            left.iter().filter(is_serious).all(|found| found["file"] != file)
                && is_the_picture(&read_png(&folder.join("out.png")), &expected)
        };
        (row[2] == "yes" && !is_mended()).then(|| format!("--fix does not mend {file}: {own:#?}"))
    }));
}

#[test]
fn mistaken_cases_are_blamed_and_mended_on_this_driver() {
    mistaken_cases_are_blamed_and_mended(&[]);
}

#[test]
fn mistaken_cases_are_blamed_and_mended_on_opengl_33() {
    mistaken_cases_are_blamed_and_mended(&OPENGL_33);
}

#[test]
fn correct_cases_pass() {
    let paths = cases("correct");
    let files: Vec<&str> = paths.iter().map(|path| path.to_str().unwrap()).collect();
    for driver in DRIVERS {
        let (code, found) = check(root(), &files, driver);
        assert_eq!((code, found.iter().find(is_serious)), (Some(0), None));
    }
}

#[test]
fn a_finding_has_its_place_its_words_and_its_fix() {
    let text = sample("mistaken/offset-in-floats");
    let folder = folder_with(&[("a.ron", &text)]);
    let (code, found) = check(folder.path(), &["a.ron"], &[]);
    let (first, line) = (&found[0], line_with(&text, "offset: 2"));
    assert_eq!(code, Some(1));
    assert_eq!(
        ["file", "severity", "rule", "at", "fix"].map(|key| first[key].as_str().unwrap()),
        ["a.ron", "error", "offset-in-components", "draws[0].attributes[1].offset", "Set offset to 8"]
    );
    assert_eq!(first["line"], line);
    assert!(first["message"].as_str().unwrap().contains("2 × 4 = 8"), "{first}");

    let snippet = String::from_utf8(run_vertexlab(folder.path(), &["check", "a.ron"], &[]).stdout).unwrap();
    for piece in
        ["error[offset-in-components]", &format!("a.ron:{line}:"), "offset: 2", "^", "fix: Set offset to 8"]
    {
        assert!(snippet.contains(piece), "no {piece} in {snippet}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.ron")).unwrap(), text);

    assert_eq!(check(folder.path(), &["a.ron", "--fix"], &[]), (Some(0), Vec::new()));
    assert_eq!(
        fs::read_to_string(folder.path().join("a.ron")).unwrap(),
        text.replace("offset: 2", "offset: 8")
    );
}

#[test]
fn a_mistake_with_no_fix_leaves_the_file_alone() {
    let text = sample("mistaken/number-missing-from-a-row");
    let folder = folder_with(&[("a.ron", &text)]);
    let (code, found) = check(folder.path(), &["a.ron", "--fix"], &[]);
    assert_eq!((code, found[0].get("fix")), (Some(1), Some(&Value::Null)));
    assert_eq!(fs::read_to_string(folder.path().join("a.ron")).unwrap(), text);
}

#[test]
fn a_shader_is_blamed_and_mended_where_it_is_kept() {
    let vertex = "#version 300 es\n// Covers the picture.\nvoid main() {\n    \
                  gl_Positon = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);\n}\n";
    let preset = |source: &str| {
        let fragment = "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }";
        format!("Preset(format: 1, draws: [(\ncount: 3,\nvertex: {source},\nfragment: Text({fragment:?}))])")
    };
    let (inside, beside) = (preset(&format!("Text(r#\"{vertex}\"#)")), preset("File(\"a.vert\")"));
    for driver in DRIVERS {
        let folder = folder_with(&[("inside.ron", &inside), ("beside.ron", &beside), ("a.vert", vertex)]);
        let (_, found) = check(folder.path(), &["inside.ron", "beside.ron"], driver);
        let places: Vec<_> = found
            .iter()
            .map(|found| format!("{} {} {}", found["file"], found["line"], found["at"]))
            .collect();
        assert_eq!(places, [r#""inside.ron" 6 "draws[0].vertex""#, r#""a.vert" 4 "draws[0].vertex""#]);

        assert_eq!(check(folder.path(), &["--fix", "beside.ron"], driver), (Some(0), Vec::new()));
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(
            [read("a.vert"), read("beside.ron")],
            [vertex.replace("Positon", "Position"), beside.clone()]
        );
    }
}

#[test]
fn allow_silences_its_own_rule_alone() {
    let overlapping = sample("mistaken/offset-in-floats").replace("offset: 2", "offset: 0");
    for (allowed, code) in [("all-culled", 1), ("wrong-offset", 0)] {
        let text = overlapping.replace("mode:", &format!("allow: [{allowed:?}], mode:"));
        let folder = folder_with(&[("a.ron", &text)]);
        let (exit, found) = check(folder.path(), &["a.ron"], &[]);
        assert_eq!((exit, found.len()), (Some(code), code as usize), "{found:#?}");
        assert!(found.iter().all(|found| found["severity"] == "warning" && found["rule"] == "wrong-offset"));
    }
}

#[test]
fn notes_do_not_count_and_are_not_fixed() {
    let text = sample("correct/instanced").replace("r#\"#version", "r#\"\n#version");
    let folder = folder_with(&[("a.ron", &text)]);
    let (code, found) = check(folder.path(), &["a.ron", "--fix"], &[]);
    assert_eq!((code, &found[0]["severity"]), (Some(0), &Value::from("note")));
    assert_eq!(fs::read_to_string(folder.path().join("a.ron")).unwrap(), text);
}

#[test]
fn a_file_that_cannot_be_read_does_not_stop_the_others() {
    let folder = folder_with(&[("wrong.ron", &sample("mistaken/size-in-bytes")), ("broken.ron", "Preset(")]);
    for unreadable in ["broken.ron", "absent.ron"] {
        let (code, found) = check(folder.path(), &[unreadable, "wrong.ron"], &[]);
        assert_eq!((code, &found[0]["file"]), (Some(2), &Value::from("wrong.ron")));
        assert!(vertexlab(folder.path(), &["check", unreadable], &[]).1.contains(unreadable));
    }
    assert_eq!(vertexlab(folder.path(), &["check"], &[]).0, Some(2));
}

#[test]
fn rules_page() {
    let (path, page) = (root().join("docs/rules.md"), vertexlab::explain::rules_page());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::create_dir_all(root().join("docs")).unwrap();
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/rules.md is stale; UPDATE_DOCS=1 writes it again"
    );
}

#[test]
fn homework_slips_are_blamed_on_their_own_field() {
    let read = |name: &str| fs::read_to_string(root().join(name)).unwrap();
    let (indexed, doubler) =
        (read("tests/cases/correct/indexed.ron"), read("tests/cases/correct/doubler.ron"));
    let camera =
        |fields: &str| doubler.replace("camera: (eye: (2.4, 1.2, 2.0))", &format!("camera: ({fields})"));
    let rows = "0, 1, 2,\n0, 2, 3,\n0, 3, 4,";
    let faces = "0, 1, 2, 0, 2, 3,\n0, 3, 4, 0, 1,\n0, 1, 2, 0, 2, 3,";
    let colors = |color: &str| {
        ["1, 0.3, 0.44", "0.74, 0.16, 1", "0.66, 0.25, 1", "1, 0.57, 0.1", "0.49, 0.26, 1"]
            .iter()
            .fold(indexed.clone(), |text, old| text.replace(old, color))
    };
    let cases = [
        (
            indexed.replace("indices: (buffer: \"order\", type: U16, offset: 0),", ""),
            "draws[0].indices",
            "indices-not-used",
        ),
        (
            indexed.replace(rows, faces).replace("count: 9", "count: 18"),
            "buffers[1].data",
            "row-has-wrong-length",
        ),
        (indexed.replace("stride: 20", "stride: -20"), "draws[0].attributes[0].stride", "wrong-stride"),
        (colors("0, 0, 0"), "buffers[0].data", "same-as-background"),
        (
            colors("200, 90, 40").replace("format: 1,", "format: 1, clear: (1, 1, 1, 1),"),
            "buffers[0].data",
            "same-as-background",
        ),
        (camera("near: 0"), "camera.near", "unusable-camera"),
        (camera("eye: (0, 0, 0)"), "camera.eye", "unusable-camera"),
        (camera("fov: 0.785, eye: (0.9, 0, 3), target: (0.9, 0, 0)"), "camera.fov", "fov-in-radians"),
    ];
    for (text, at, rule) in cases {
        let (_, findings) = check(folder_with(&[("a.ron", &text)]).path(), &["a.ron"], &[]);
        let serious: Vec<_> = findings
            .iter()
            .filter(is_serious)
            .map(|own| (own["at"].as_str(), own["rule"].as_str()))
            .collect();
        assert_eq!(serious, [(Some(at), Some(rule))], "{findings:?}");
    }
}

#[test]
fn a_geometry_shader_that_needs_more_room_than_opengl_promises_gets_a_note() {
    let rules = |vertices: u32| {
        let geometry = format!(
            "#version 330 core\nlayout(triangles) in; layout(triangle_strip, max_vertices = {vertices}) out; out vec4 v;
            void main() {{ for (int i = 0; i < 3; i++) {{ gl_Position = gl_in[i].gl_Position; v = vec4(1); EmitVertex(); }} }}"
        );
        let fragment = "#version 330 core\nin vec4 v; out vec4 c; void main() { c = v; }";
        let text = vertexlab::preset::write(&single("", COVER, Some(&geometry), fragment, "count: 3"));
        let (code, found) = check(folder_with(&[("a.ron", &text)]).path(), &["a.ron"], &[]);
        assert_eq!(code, Some(0), "{found:?}");
        found.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!((rules(128), rules(129)), (vec![], vec!["too-many-components".to_owned()]));
}
