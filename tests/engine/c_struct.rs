//! The C struct of a block, compiled and measured. The offsets are worked out by hand from section 7.6.2.2 of the
//! OpenGL 4.5 specification.

use std::{fs, process::Command};

use vertexlab::{
    glsl::{c_struct, layout::Layout},
    preset::{Draw, Preset, Source},
    scene::Scene,
};

use crate::support::Lab;

/// The layout of the block `Data`, with 100 bytes to fill. The shader reads `used`.
fn layout(lab: &mut Lab, declarations: &str, used: &str) -> Layout {
    let shader = format!(
        "#version 430\nlayout(local_size_x = 1) in;\n{declarations}
        buffer Result {{ float result; }}; void main() {{ result = float({used}); }}"
    );
    let draws = vec![Draw { compute: Some(Source::Text(shader.into())), ..Draw::default() }];
    let plan = lab.0.plan(&Scene::new(&Preset { draws, ..Preset::default() }));
    let program = &plan.draws[0].program;
    assert!(!program.is_broken(), "{:?}", program.latest.messages);
    let blocks = &program.interface().unwrap().blocks;
    Layout::of_block(blocks.iter().find(|block| block.name == "Data").unwrap(), 100)
}

/// `-Wpadded` fails on any gap that the struct leaves to the compiler.
#[track_caller]
fn assert_measures(layout: &Layout, size: usize, offsets: &[(&str, usize)]) {
    let mut code = format!("#include <stddef.h>\n{}", c_struct(layout));
    code += &format!("_Static_assert(sizeof(Data) == {size}, \"the size\");\n");
    for (member, offset) in offsets {
        code += &format!("_Static_assert(offsetof(Data, {member}) == {offset}, \"{member}\");\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("data.c");
    fs::write(&file, &code).unwrap();
    let flags = ["-std=c11", "-pedantic", "-Wpadded", "-Werror", "-fsyntax-only"];
    let output = Command::new("cc").args(flags).arg(file).output().unwrap();
    assert!(output.status.success(), "{code}\n{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[cfg_attr(windows, ignore = "it needs cc")]
fn vectors_arrays_and_matrices() {
    let mut lab = Lab::new();
    let members = "vec3 at; float size; float weights[3]; vec2 uv; mat3 turn;
        layout(row_major) mat2x3 wide; bool signed; uvec3 cell; int last;";
    let std140 = layout(&mut lab, &format!("layout(std140) uniform Data {{ {members} }};"), "size");
    let offsets = [
        ("at[2]", 8),
        ("size", 12),
        ("weights[0].value", 16),
        ("weights[2].value", 48),
        ("uv", 64),
        ("turn[0].column", 80),
        ("turn[2].column[1]", 116),
        ("wide[0].row", 128),
        ("wide[2].row[1]", 164),
        ("signed_", 176),
        ("cell", 192),
        ("last", 204),
    ];
    assert_measures(&std140, 208, &offsets);

    let std430 = layout(&mut lab, &format!("layout(std430) buffer Data {{ {members} }};"), "size");
    let offsets = [
        ("size", 12),
        ("weights[2]", 24),
        ("uv", 32),
        ("turn[2].column[1]", 84),
        ("wide[2][1]", 116),
        ("signed_", 120),
        ("cell", 128),
        ("last", 140),
    ];
    assert_measures(&std430, 144, &offsets);
}

#[test]
#[cfg_attr(windows, ignore = "it needs cc")]
fn nested_structs() {
    let mut lab = Lab::new();
    let structs =
        "struct Fade { float from; float to[2]; }; struct Light { vec3 color; Fade fade; float last; };";
    let members = "{ float first; Light lights[2]; Fade one; vec4 grid[2][3]; } data;";
    let std140 = layout(&mut lab, &format!("{structs} layout(std140) uniform Data {members}"), "data.first");
    let offsets = [
        ("lights[0].color", 16),
        ("lights[0].fade.from", 32),
        ("lights[0].fade.to[1].value", 64),
        ("lights[0].last", 80),
        ("lights[1].color", 96),
        ("lights[1].fade.to[0].value", 128),
        ("one.from", 176),
        ("grid[0][0]", 224),
        ("grid[1][2][3]", 316),
    ];
    assert_measures(&std140, 320, &offsets);

    let std430 = layout(&mut lab, &format!("{structs} layout(std430) buffer Data {members}"), "data.first");
    let offsets = [
        ("lights[0].fade.from", 28),
        ("lights[0].fade.to[1]", 36),
        ("lights[0].last", 40),
        ("lights[1].color", 48),
        ("one.to[1]", 88),
        ("grid[1][2][3]", 188),
    ];
    assert_measures(&std430, 192, &offsets);

    let doubles =
        "struct Pair { double big; float small; }; layout(std430) buffer Data { Pair pair; dvec3 far; };";
    assert_measures(&layout(&mut lab, doubles, "pair.small"), 64, &[("pair.small", 8), ("far[2]", 48)]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs cc")]
fn open_arrays() {
    let mut lab = Lab::new();
    let drop = "struct Drop { vec3 at; float age; vec2 speed; }; layout(std430) buffer Data";
    let headed = layout(&mut lab, &format!("{drop} {{ uint count; Drop drops[]; }};"), "drops[count].age");
    assert_measures(&headed, 16, &[("drops[0].at", 16), ("drops[0].age", 28), ("drops[2].speed", 96)]);
    let lines: Vec<_> = (0..headed.line_count())
        .map(|nth| headed.line(nth).map(|line| (line.name, line.offset, headed.padding_after(nth))).unwrap())
        .collect();
    assert_eq!(lines.len(), 7, "100 bytes hold two whole drops");
    assert_eq!((&lines[0], &lines[6]), (&("count".into(), 0, 12), &("drops[1].speed".into(), 64, 8)));

    let alone = layout(&mut lab, &format!("{drop} {{ Drop drops[]; }};"), "drops[1].age");
    assert_measures(&alone, 32, &[("age", 12), ("speed", 16)]);
    let points = layout(&mut lab, "layout(std430) buffer Data { vec3 points[]; };", "points[1].x");
    assert_measures(&points, 16, &[("points[2]", 8)]);
}
