//! Past a limit, a command refuses at once and names the limit. Each runs under a cap on time and memory.

use std::{path::Path, process::Command};

use proptest::{collection::vec, sample::select};
use vertexlab::glsl;

use crate::{
    support::{assert_none, for_all},
    too_large::{self, CPU_SECONDS, Case, DATA_KIB},
};

/// What is wrong with how the command ends, if anything is.
fn misbehaviour(folder: &Path, arguments: &str, code: i32, says: &str) -> Option<String> {
    let script = format!("ulimit -t {CPU_SECONDS} -d {DATA_KIB} && exec \"$0\" {arguments} 2>&1");
    let mut command = Command::new("bash");
    let output =
        command.args(["-c", &script, env!("CARGO_BIN_EXE_vertexlab")]).current_dir(folder).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    (output.status.code() != Some(code) || !said.contains(says))
        .then(|| format!("{arguments} gave {} for “{says}”: {said:.300}", output.status))
}

#[test]
fn what_is_too_large_is_refused_at_once_by_name() {
    let folder = tempfile::tempdir().unwrap();
    assert_none(too_large::write(folder.path()).into_iter().flat_map(|Case { file, says, opens }| {
        [format!("render {file} -o out.png"), format!("check {file}")]
            .map(|command| misbehaviour(folder.path(), &command, if opens { 1 } else { 2 }, says))
    }));
    let calls = [
        ("render plain.ron -o out.png --size 9000x9000", "9000x9000, and the limit is 8192"),
        ("render plain.ron -o frames --frames 2000000000", "2,000,000,000 frames, and the limit is 36,000"),
        ("render feedback.ron -o out.png --time 100000", "the limit is 3,600"),
    ];
    assert_none(calls.map(|(command, says)| misbehaviour(folder.path(), command, 1, says)));
    assert!(!folder.path().join("out.png").exists());
}

#[test]
fn loops_that_follow_each_other_or_differ_by_branch_are_not_nested() {
    let either =
        "#ifdef A\nfor (int i = 0; i < 2; i++) {\n#else\nfor (int i = 0; i < 3; i++) {\n#endif\nx++; }";
    let plain = "for (;;) for (;;) x++; do { x++; } while (x < 3); while (x < 9) { x++; }".repeat(20);
    let glsl: String = (0..300).map(|n| format!("void f{n}() {{\n{either}\n{plain} }}\n")).collect();
    assert_eq!(glsl::size::check(&glsl).err(), None);
}

#[test]
fn a_large_but_ordinary_shader_is_not_refused() {
    let table = format!("const float table[8000] = float[]({}0.0);", "-1.0 * 0.5, ".repeat(7999));
    let uses = "sum += SQUARE(at(SQUARE(sum)));\n".repeat(3000);
    let glsl = format!(
        "#define SQUARE(x) ((x) * (x))\n#define sum sum\n{table}\nfloat at(float x) {{ return table[int(x)]; }}\nvoid main() {{ {uses} }}"
    );
    assert_eq!(glsl::size::check(&glsl).err(), None);
}

#[test]
fn a_shaders_size_counts_each_call_and_macro() {
    // `f` has 3 words and signs. `main` has 5 of its own for each use of the macro.
    let glsl = "#define F f(x);\nfloat f(float x) { return x; }\nvoid main() { F F }";
    assert_eq!(glsl::size::check(glsl), Ok(2 * (5 + 3)));
    let main_first = "float f(float x);\nvoid main() { f(x); f(x); }\nfloat f(float x) { return x; }";
    assert_eq!(glsl::size::check(main_first), Ok(2 * (5 + 3)));
    assert!(glsl::size::check("void f() { g(); g(); } void g() { f(); f(); }").is_ok());
}

#[test]
fn any_text_can_be_sized_up() {
    let words = [
        "#define ", "A", "B(", "x", "(", ")", ",", "{", "}", "[", "]", "99", ";", "=", "const ", " ", "\n",
        "\\\n", "é",
    ];
    for_all(2000, vec(select(words.to_vec()), 0..40), |text| {
        let text = text.concat();
        assert!(glsl::size::check(&text).err().is_none_or(|(line, _)| line as usize <= text.lines().count()));
    });
}
