//! What a bad file is told.

use vertexlab::preset::read;

use crate::support::assert_none;

const GOOD: &str = r#"Preset(
    format: 1,
    title: "Größe",
    buffers: [
        (name: "b", types: [F32], data: Numbers("1 2")),
    ],
    draws: [(
        vertex: Text(""),
        fragment: Text(""),
        attributes: [
            (name: "a", buffer: "b", size: 2, stride: 20),
            (name: "c", buffer: "b", size: 3),
        ],
        mode: Triangles,
        uniforms: {"u": Time, "w": Value([1, 2])},
    )],
)
"#;

fn check((from, to, line, words): (&str, &str, usize, &str)) -> Option<String> {
    assert!(GOOD.contains(from), "{from}");
    match read(&GOOD.replacen(from, to, 1)) {
        Err(error) if error.line == line && words.split('…').all(|part| error.cause.contains(part)) => None,
        other => Some(format!("{to:?} gives {:?}", other.err())),
    }
}

#[test]
fn each_mistake_gets_its_line_and_cause() {
    read(GOOD).unwrap();
    let cases = [
        ("stride", "strid", 11, "unknown field `strid`…`stride`…newer Vertexlab"),
        ("title", "Title", 3, "`title`"),
        ("Triangles", "TRIANGLE_STRIP", 14, "`TRIANGLE_STRIP`…`TriangleStrip`…newer Vertexlab"),
        ("F32", "f32", 5, "`F32`"),
        ("Time", "Tiem", 15, "`Time`"),
        ("format: 1,", "format: 2, lights: [],", 2, "format 2…Update"),
        ("format: 1,", "format: 2,", 2, "format 2…Update"),
        ("format: 1,", "lights: [(a: Sun)],\nformat: 2,", 3, "format 2…Update"),
        ("format: 1,", &format!("format: 1, lights: {}", "[".repeat(200)), 2, "unknown field"),
        ("format: 1,", &format!("lights: {}", "[".repeat(200)), 2, "unknown field"),
        ("format: 1,", "format: 0,", 2, "no format 0"),
        ("    format: 1,\n", "", 16, "no `format`"),
        (", size: 3", "", 12, "attribute…no `size`"),
        ("size: 3", "size: 3, size: 3", 12, "size"),
        ("size: 2,", "size: 2", 11, "comma"),
        ("Triangles,", "Triangles", 15, "comma"),
        ("20),", "20)", 12, "comma"),
        ("Time,", "Time", 15, "comma"),
        ("[1, 2]", "[1 2]", 15, "comma"),
        ("stride: 20", "stride: 5 * 4", 11, "result of the sum"),
        ("size: 2", "size: 2.0", 11, "whole number"),
        ("size: 2", "size: \"2\"", 11, "integer"),
        ("size: 2", "size = 2", 11, "colon"),
        ("\"Größe\"", "“Größe”", 3, "U+201C"),
        ("    mode", "\u{a0}mode", 14, "U+00A0"),
        ("Text(\"\")", "Text(r#\"\n\n\")", 8, "no closing quote"),
        ("    )],\n)\n", "    )],\n", 17, "closing bracket"),
        ("Preset", "Scene", 1, "not a Vertexlab preset"),
        (GOOD, "{\"format\": 1}", 1, "not a Vertexlab preset"),
        (GOOD, " \n", 2, "empty"),
    ];
    assert_none(cases.map(check));
}
