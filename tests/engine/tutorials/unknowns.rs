//! What `check` says of the programs in `tests/cases/programs`: nothing false, and no 0 that rests on a guess.

use std::fs;

use serde_json::Value;

use super::imported;
use crate::support::*;

/// The exit code, and each error or warning as `line: rule`.
fn check(name: &str) -> (i32, Vec<String>) {
    let output = run_vertexlab(&in_repository("tests/cases/programs"), &["check", name, "--json"], &[]);
    let findings: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let serious = findings.iter().filter(|finding| finding["severity"] != "note");
    let placed = serious.map(|finding| format!("{}: {}", finding["line"], finding["rule"].as_str().unwrap()));
    (output.status.code().unwrap(), placed.collect())
}

fn source(name: &str) -> String {
    fs::read_to_string(in_repository("tests/cases/programs").join(name)).unwrap()
}

#[test]
fn no_correct_program_is_blamed() {
    let names = fs::read_dir(in_repository("tests/cases/programs")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let fixed: Vec<String> = names.filter(|name| name.contains(".fixed.")).collect();
    assert!(!fixed.is_empty());
    let others = ["unknown-data-false-alarm.html", "helper-with-arguments.html"].map(str::to_owned);
    assert_none(fixed.into_iter().chain(others).map(|name| {
        let (code, findings) = check(&name);
        (![0, 3].contains(&code) || !findings.is_empty()).then(|| format!("{name}: {code} {findings:?}"))
    }));
}

#[test]
fn a_mistake_that_rests_on_nothing_unknown_is_named() {
    let cases = [
        ("course-helper-legacy-glsl.html", &["5: does-not-compile"][..]),
        ("endif-trailing-word.html", &["12: does-not-compile"]),
        ("geometry-colour-once.cpp", &["13: output-not-rewritten"]),
        ("glow-no-vao.rs", &["26: source-mistake"]),
        ("lwjgl-no-flip.java", &["23: source-mistake"]),
        ("mat4-attribute-size-one.html", &["20: source-mistake", "29: input-not-fed"]),
        ("normal-not-normalized.cpp", &["19: not-unit-length"]),
        ("object-at-eye.html", &["25: object-at-the-eye"]),
        ("std140-vec3-struct.cpp", &["30: source-mistake"]),
        ("typed-array-no-brackets.html", &["25: source-mistake"]),
    ];
    for (name, expected) in cases {
        let (code, findings) = check(name);
        assert!(code == 1 && findings == expected, "{name}: {code} {findings:?}");
    }
}

#[test]
fn what_is_guessed_or_mended_is_said_and_gives_3() {
    let cases = [
        ("aliased-frame-loop.html", "`drawArrays`, which is not reached"),
        ("glm-default-matrix.cpp", ":28: added: the identity"),
        ("helper-with-arguments.html", "`arguments[0]`"),
        ("location-minus-one.html", "OpenGL gives -1"),
        ("moderngl-doubles.py", "no draw call was found"),
        ("shader-path.cpp", ":16: added: `plain.vert` for `glsl/plain.vert`"),
        ("unknown-data-false-alarm.html", "`Shapes.triangle()` is not known"),
    ];
    for (name, words) in cases {
        let (code, said) = vertexlab(&in_repository("tests/cases/programs"), &["check", name], &[]);
        assert!(code == Some(3) && said.contains(words), "{name}: {code:?} {said}");
    }
}

#[test]
fn a_program_that_is_followed_in_full_gives_0() {
    for name in
        ["glm-default-matrix.fixed.cpp", "lwjgl-no-flip.fixed.java", "unknown-data-false-alarm.fixed.html"]
    {
        assert_eq!(check(name), (0, Vec::new()), "{name}");
    }
}

#[test]
fn what_is_unknown_stays_so_in_the_imported_preset_and_no_draw_gives_3() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| vertexlab(folder.path(), &command.split(' ').collect::<Vec<_>>(), &[]).0;
    fs::write(folder.path().join("a.html"), source("unknown-data-false-alarm.html")).unwrap();
    fs::write(folder.path().join("b.py"), source("moderngl-doubles.py")).unwrap();
    let commands = [
        "import a.html -o a.ron",
        "check a.ron --fix",
        "check a.ron",
        "import b.py -o b.ron",
        "render b.py -o b.png",
    ];
    assert_eq!(commands.map(run), [0, 3, 3, 3, 3].map(Some));
}

#[test]
fn a_page_keeps_its_canvas_size() {
    let folder = tempfile::tempdir().unwrap();
    let page = source("pointer-overwritten.fixed.html")
        .replace(r#"width="400" height="400""#, r#"width="60" height="20""#);
    fs::write(folder.path().join("a.html"), page).unwrap();
    assert_eq!(vertexlab(folder.path(), &["import", "a.html", "-o", "a.ron"], &[]).0, Some(0));
    for (arguments, size) in
        [(&["a.html"][..], [60, 20]), (&["a.ron"], [60, 20]), (&["a.ron", "--size", "8x9"], [8, 9])]
    {
        assert_eq!(
            vertexlab(folder.path(), &[&["render", "-o", "a.png"], arguments].concat(), &[]).0,
            Some(0)
        );
        assert_eq!(read_png(&folder.path().join("a.png")).size, size, "{arguments:?}");
    }
}

#[test]
fn data_that_is_written_through_a_view_or_scaled_to_bytes_is_not_misread() {
    let page = source("block-binding-missing.fixed.html");
    let with_data = |code: &str| {
        let page = page.replacen(
            "gl.bufferData(gl.ARRAY_BUFFER, new",
            &format!("{code}; gl.bufferData(gl.ARRAY_BUFFER, data ?? new"),
            1,
        );
        imported(&[("a.html", &page)]).document.preset().clone()
    };
    let viewed = with_data("const data = new Float32Array(6); new Float32Array(data.buffer, 8, 2)[0] = 1");
    assert!(!viewed.unknowns.is_empty());
    let scaled = with_data("const data = new Uint8Array([0.5 * 255, 0.001 * 255, 255])");
    let scene = vertexlab::scene::Scene::new(&scaled);
    assert_eq!((scene.buffers()[0].bytes(), scene.buffers()[0].faults()), (&[127, 0, 255][..], &[][..]));
}
