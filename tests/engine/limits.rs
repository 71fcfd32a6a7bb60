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
<<<<<<< Updated upstream
    assert_none(too_large::write(folder.path()).into_iter().flat_map(|Case { file, says, opens }| {
        [format!("render {file} -o out.png"), format!("check {file}")]
            .map(|command| misbehaviour(folder.path(), &command, if opens { 1 } else { 2 }, says))
=======
    for n in 1..=30 {
        fs::write(
            folder.path().join(format!("{n}.glsl")),
            format!("#include \"{0}.glsl\"\n#include \"{0}.glsl\"\n", n - 1),
        )
        .unwrap();
    }
    fs::write(folder.path().join("0.glsl"), "// a line that comes a billion times\n".repeat(20)).unwrap();
    image::GrayImage::new(9000, 1).save(folder.path().join("wide.png")).unwrap();
    let cases = [
        (
            "1,000,000 words",
            shading(&doubling(
                "#define A0 time",
                |n, m| format!("#define A{n} (A{m} + A{m})"),
                "void main() { c = vec4(A40); }",
            )),
        ),
        (
            "1,000,000 words",
            shading(&format!(
                "#define D(x) (x + x)\nvoid main() {{ c = vec4({}time{}); }}",
                "D(".repeat(40),
                ")".repeat(40)
            )),
        ),
        (
            "1,000,000 words",
            shading(&doubling(
                "float f0(float x) { return sin(x); }",
                |n, m| format!("float f{n}(float x) {{ return f{m}(f{m}(x)); }}"),
                "void main() { c = vec4(f40(time)); }",
            )),
        ),
        (
            "limit of 200",
            shading(&format!(
                "#define D(x) x\nvoid main() {{ c = vec4({}time{}); }}",
                "D(".repeat(500),
                ")".repeat(500)
            )),
        ),
        (
            "limit of 2,000",
            shading(&format!("void main() {{ c = vec4(time{}); }}", " + time".repeat(30_000))),
        ),
        (
            "1,000,000 words",
            shading(&doubling(
                "#define A0 1",
                |n, m| format!("#define A{n} (A{m} + A{m})"),
                "#if A40\n#endif",
            )),
        ),
        ("limit of 2,000", shading(&format!("void main() {{ c = vec4({}true); }}", "!".repeat(9000)))),
        (
            "limit of 256",
            shading(&format!("void main() {{ c.x = {}time{}; }}", "sin(".repeat(3000), ")".repeat(3000))),
        ),
        (
            "100,000,000 elements",
            shading(
                "const int N = 10000; void main() { float a[N][N]; a[int(time)][0] = 1.0; c = vec4(a[1][int(time)]); }",
            ),
        ),
        ("limit", shading(&format!("{PLAIN}{}", " ".repeat(5 << 20)))),
        ("limit", shading(&format!("#include \"30.glsl\"\n{PLAIN}"))),
        ("30,000,000", format!("draws: [{}]", draw(PLAIN, "instances: 2000000000"))),
        ("1,001 draws", format!("draws: [{}]", draw(PLAIN, "").repeat(1001))),
        (
            "65 targets",
            format!("targets: [{}]", (0..65).map(|n| format!("(name: \"{n}\"),")).collect::<String>()),
        ),
        ("8192", r#"targets: [(name: "a", size: (100000, 100000))]"#.to_owned()),
    ];
    assert_none(cases.iter().flat_map(|(limit, fields)| {
        fs::write(folder.path().join("large.ron"), format!("Preset(format: 1, {fields})")).unwrap();
        ["render large.ron -o out.png", "check large.ron"].map(|command| {
            let (code, said) = capped(folder.path(), command);
            (code != Some(1) || !said.contains(limit))
                .then(|| format!("{command} gave {code:?} for {limit}: {said:.300}"))
        })
>>>>>>> Stashed changes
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
    assert_eq!(glsl::size::check(&glsl), Ok(()));
}

#[test]
fn a_large_but_ordinary_shader_is_not_refused() {
    let table = format!("const float table[8000] = float[]({}0.0);", "-1.0 * 0.5, ".repeat(7999));
    let uses = "sum += SQUARE(at(SQUARE(sum)));\n".repeat(3000);
    let glsl = format!(
        "#define SQUARE(x) ((x) * (x))\n#define sum sum\n{table}\nfloat at(float x) {{ return table[int(x)]; }}\nvoid main() {{ {uses} }}"
    );
    assert_eq!(glsl::size::check(&glsl), Ok(()));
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
