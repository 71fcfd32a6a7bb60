//! Buffers that the GPU writes, and the blocks and outputs that lay them out.

use egui::{Key, OutputCommand, vec2};

use crate::{live::value, support::*};

/// In each frame, a dispatch adds `step` to the count of each of two cells, and puts the cell at x = count ÷ 100.
const COUNTING: &str = r##"Preset(
    format: 1,
    buffers: [
        (name: "cells", data: Numbers("0, 0, 10, 7,\n0, 0.5, 20, 7,\n")),
        (name: "other", data: Numbers("1, 2, 3")),
    ],
    draws: [
        (
            name: "tally",
            compute: Text(r#"#version 430
layout(local_size_x = 2) in;
struct Cell { vec2 at; float count; };
layout(std430) buffer Cells { Cell cells[]; };
uniform float step;
void main() {
    uint i = gl_GlobalInvocationID.x;
    float next = cells[i].count + step;
    cells[i].count = next;
    cells[i].at.x = next / 100.0;
}"#),
            uniforms: {"step": Value([1])},
            blocks: {"Cells": (buffer: "cells")},
        ),
        (
            name: "show",
            vertex: Text(r#"#version 330 core
in vec2 a_at;
void main() { gl_Position = vec4(a_at, 0, 1); gl_PointSize = 40.0; }"#),
            fragment: Text("#version 330 core\nout vec4 color; void main() { color = vec4(1); }"),
            attributes: [(name: "a_at", buffer: "cells", size: 2, stride: 16)],
            mode: Points,
        ),
    ],
)"##;

/// Paused in frame 3, after the dispatch has run four times.
fn counted(ron: &str) -> Lab {
    let mut lab = Lab::with(ron);
    lab.enter("time", "0.05");
    wait(&mut lab);
    lab
}

/// Long enough for any pause that reading bytes or values waits for.
fn wait(lab: &mut Lab) {
    lab.rest();
    lab.harness.run_steps(20);
}

fn traced_x(lab: &Lab, corner: usize) -> f32 {
    lab.harness.state().bench().trace().unwrap().clip(corner).x as f32
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn written_bytes_show_live_and_their_data_can_still_be_edited() {
    let mut lab = counted(COUNTING);
    assert_eq!(lab.value("cells row 1 column 2"), "24");
    lab.assert_shows("Written by tally. Read by block Cells.");
    assert_eq!(lab.value("Member cells[0].count"), "at 8: float cells[0].count = 14 · 4 bytes of padding");

    lab.click("Starting data in Buffers");
    lab.assert_shows("Starting data. Written by tally.");
    assert!(lab.value("Member cells[0].count").contains("= 10 "));
    lab.enter("cells row 1 column 2", "50");
    lab.click("Live bytes in Memory");
    wait(&mut lab);
    assert_eq!(lab.value("cells row 0 column 2"), "11", "the frames have started again");
    assert_eq!(lab.value("cells row 1 column 2"), "51");
    assert_eq!(lab.harness.run(), 1, "the window is idle");
}

#[test]
fn tracing_follows_written_bytes() {
    let mut lab = counted(COUNTING);
    lab.choose(&["show", "Vertices"]);
    wait(&mut lab);
    assert!(lab.value("Vertex row 1").starts_with("1 (0.24, 0.5) (0.24, 0.5, 0, 1)"));
    lab.enter("time", "0.1");
    wait(&mut lab);
    assert_near(traced_x(&lab, 1), 0.27);

    crate::live::click_picture(&mut lab, [0.27, 0.55]);
    lab.assert_shows("a_at of vertex 1: (0.27, 0.5) from bytes 16 to 23");
    let picture = lab.widget("The picture").rect();
    lab.drag_from(picture.center() + vec2(0.27, -0.5) * picture.size() / 2.0, vec2(30.0, 30.0));
    assert!(!lab.is_edited(), "a written vertex cannot be dragged");
    lab.widget("Vertex row 1").hover();
    lab.settle();
    lab.assert_shows("byte 16 and reads 8 bytes: (0.27, 0.5)");
}

#[test]
fn tracing_follows_a_shared_value() {
    let scaled = |scale: &str| {
        TRIANGLE
            .replace("in vec3 a_color;", "in vec3 a_color; uniform float scale;")
            .replace("vec4(a_position,", "vec4(a_position * scale,")
            .replace(
                "draws: [(",
                &format!(r#"values: {{"s": [{scale}]}}, draws: [(uniforms: {{"scale": Shared("s")}},"#),
            )
    };
    let mut lab = Lab::with(&scaled("1"));
    wait(&mut lab);
    assert_near(traced_x(&lab, 2), 0.5);
    lab.write("sample.ron", &scaled("1.5").replace("Sample", "Scaled"));
    lab.wait_for("Scaled");
    wait(&mut lab);
    assert_near(traced_x(&lab, 2), 0.75);
}

#[test]
fn bytes_come_back_only_while_a_pane_shows_them() {
    let mut lab = Lab::with(COUNTING);
    let read_in_some_frames = |lab: &mut Lab| {
        let before = lab.statistics();
        lab.harness.run_steps(10);
        let after = lab.statistics();
        assert!(after.pictures >= before.pictures + 10);
        after.buffer_bytes_read - before.buffer_bytes_read
    };
    assert_eq!(read_in_some_frames(&mut lab), 10 * 32, "two panes share one read for each picture");
    lab.choose(&["other", "GL calls"]);
    assert_eq!(read_in_some_frames(&mut lab), 0);
    lab.click("Memory");
    assert_eq!(read_in_some_frames(&mut lab), 10 * 32);
    lab.click("Starting data in Memory");
    assert_eq!(read_in_some_frames(&mut lab), 0);
}

#[test]
fn a_large_buffer_is_read_seldom_while_the_clock_runs() {
    let large = COUNTING.replace(r#"Numbers("0, 0, 10, 7,\n0, 0.5, 20, 7,\n")"#, "Zeros(16000000)");
    let mut lab = Lab::with(&large.replace("mode: Points", "mode: Points, count: 2"));
    lab.harness.run_steps(60);
    let reads = lab.statistics().buffer_bytes_read / 16_000_000;
    assert!((1..=2).contains(&reads), "{reads} reads in three seconds");
    lab.enter("time", "0.05");
    wait(&mut lab);
    assert_eq!(lab.value("cells row 1 column 2"), "4");
}

#[test]
fn a_block_s_members_and_its_struct() {
    let block = "layout(std140) uniform Paint { vec3 tint; int shift; float weights[2]; };";
    let ron = triangle_colored(block, "vec4(tint * weights[shift], 1)")
        .replace("attributes: [", r#"blocks: {"Paint": (buffer: "paint")}, attributes: ["#)
        .replace("\"#))],", r##""#)), (name: "paint", data: Numbers("1 0.5 0 2 0.25 9 9 9 4 9 9 9"))],"##);
    let mut lab = Lab::with(&ron);
    assert!(lab.shows("Bracket of a_color") && !lab.shows("Live bytes"));
    lab.choose(&["Whose bytes to show", "block Paint"]);
    assert_eq!(lab.value("Member tint"), "at 0: vec3 tint = (1, 0.5, 0)");
    assert_eq!(lab.value("Member shift"), format!("at 12: int shift = {}", 2f32.to_bits()));
    assert_eq!(
        lab.value("Member weights[0]"),
        "at 16: float weights[0] = 0.25 · 12 bytes of padding · weights: stride 16"
    );
    lab.widget("Buffer types").hover();
    lab.settle();
    lab.assert_shows("paint, by std140: 48 bytes");
    lab.click("Member weights[1]");
    lab.assert_shows("weights[1] starts at 1 × 16 + 16 = byte 32 and takes 4 bytes: 4");

    lab.click("C struct");
    lab.widget("Copy the struct").click();
    lab.harness.step();
    let commands = &lab.harness.output().platform_output.commands;
    let is_it = |command: &OutputCommand| matches!(command, OutputCommand::CopyText(text) if text.contains("int32_t shift;"));
    assert!(commands.iter().any(is_it), "{commands:?}");

    let mut unpacked = Lab::with(&ron.replace("layout(std140) ", ""));
    unpacked.click("paint");
    unpacked.assert_shows("by this driver's own layout");

    let mut short = Lab::with(&ron.replace(" 4 9 9 9", ""));
    short.click("paint");
    assert!(short.value("Member weights[1]").contains("past the end"));
}

#[test]
fn transform_feedback_s_outputs() {
    let recording = r#"transform_feedback: (outputs: ["v_color", "gl_Position"], buffers: ["out"]),
        state: (rasterizer_discard: true), attributes: ["#;
    let ron = TRIANGLE.replace("attributes: [", recording);
    let mut lab = Lab::with(&ron.replace("\"#))],", r##""#)), (name: "out", data: Zeros(84))],"##));
    lab.click("out");
    wait(&mut lab);
    assert_eq!(lab.value("Member vertex[1].v_color"), "at 28: vec3 vertex[1].v_color = (0, 1, 0)");
    assert!(
        lab.value("Member vertex[1].gl_Position").starts_with("at 40: vec4 vertex[1].gl_Position = (-0.5,")
    );
    assert_eq!(lab.value("out row 2 column 3"), "0.5");
    lab.assert_shows("Written by shaded.");
    lab.assert_shows("3 vertices › not rasterized");
}

#[test]
fn buffers_of_zeros_of_the_frame_before_and_of_tangents() {
    use vertexlab::preset::{Data, Shape};
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Add a buffer", "Zeros"]);
    lab.enter("bytes of zeros", "4 * 6");
    lab.choose(&["Add a buffer", "Previous zeros"]);
    lab.assert_shows("zeros as the frame before left it.");
    lab.choose(&["previous buffer", "vertices"]);
    lab.choose(&["Add a buffer", "Cube", "Add a buffer"]);
    lab.click(&lab.name_with("Tangents of"));
    let data: Vec<Data> = lab.preset().buffers.into_iter().map(|buffer| buffer.data).collect();
    assert_eq!(data[1..3], [Data::Zeros(24), Data::Previous("vertices".into())]);
    assert_eq!(data.last(), Some(&Data::Tangents(Shape::Cube.into())));
}

#[test]
fn live_values_of_an_invocation() {
    let mut lab = counted(COUNTING);
    assert_eq!(value(&lab, "next"), None);
    lab.enter("invocation", "1");
    wait(&mut lab);
    assert_eq!(value(&lab, "next").unwrap(), "24");
    lab.click("Member cells[0].at");
    wait(&mut lab);
    assert_eq!((value(&lab, "next").unwrap(), lab.value("invocation")), ("14".into(), "0".into()));
    lab.key(Key::Escape);
    lab.enter("invocation", "2");
    assert_ne!(lab.value("invocation"), "2", "there are only two");
}

#[test]
fn a_texel_chooses_the_invocation_with_its_coordinates() {
    let mut lab = Lab::with(
        r##"Preset(format: 1, targets: [(name: "image", size: (8, 4), format: Rgba32F)], draws: [(
            name: "fill", groups: (2, 1, 1), uniforms: {"image": Texture("image")},
            compute: Text(r#"#version 430
layout(local_size_x = 4, local_size_y = 4) in;
layout(rgba32f) uniform writeonly image2D image;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(image, at, vec4(at, 0, 1));
}"#))])"##,
    );
    lab.choose(&["Look at", "image"]);
    crate::live::click_picture(&mut lab, [0.4, -0.25]);
    assert_eq!((value(&lab, "at").unwrap(), lab.value("invocation")), ("(5, 1)".into(), "5, 1".into()));
    lab.assert_shows("Pixel 5, 2 is (5, 1, 0, 1)");
    lab.assert_shows("It may be from fill.");
}

#[test]
fn a_dispatch_and_a_bare_clear_are_not_skipped() {
    let clear = r#"draws: [(name: "wipe", clear: (color: (1, 0, 0, 1))),"#;
    let mut lab = counted(&COUNTING.replace("draws: [", clear));
    lab.click("Vertices");
    for (tab, work) in [("tally", "a dispatch of 1 work group × 2 = 2 invocations"), ("wipe", "a clear")] {
        lab.click(tab);
        lab.rest();
        lab.assert_shows(&format!("{tab}: {work}"));
        lab.assert_shows(&format!("There are no vertices here, only {work}."));
        assert!(!lab.shows("skipped"), "{:?}", lab.names());
    }
}
