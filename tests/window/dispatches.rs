//! Compute shaders in the window.

use egui::Key;

use crate::support::*;

fn with_dispatch() -> Lab {
    let mut lab = Lab::empty();
    lab.choose(&["Add a draw", "Compute dispatch"]);
    lab
}

#[test]
fn a_new_dispatch_paints_at_once_as_far_as_its_groups_reach() {
    let mut lab = with_dispatch();
    lab.assert_shows("65,536 invocations");
    for absent in ["instances", "State", "Fragment", "+ Geometry", "Add an attribute"] {
        assert!(!lab.names().contains(&absent.to_owned()), "{absent}");
    }
    lab.choose(&["Add a draw", "Copy of a target", "dispatch"]);
    lab.assert_color([0.5, -0.5], [191, 64, 128]);
    lab.enter("groups x", "16");
    lab.assert_color([0.5, -0.5], BLACK);
    lab.assert_color([-0.5, 0.5], [64, 191, 128]);
    lab.rest();
    assert!(!lab.shows("skipped"));
    assert_eq!(lab.problems(), [""; 0]);
}

#[test]
fn the_editor_completes_the_words_of_a_compute_shader() {
    let mut lab = with_dispatch();
    lab.put_cursor_before("Compute shader", "ivec2 texel");
    lab.key(Key::Enter);
    lab.key(Key::ArrowUp);
    for (typed, word) in [("writeo", "writeonly"), (" gl_LocalInv", "gl_LocalInvocationID")] {
        lab.type_keys(typed);
        lab.assert_shows(&format!("Suggestion {word}"));
        lab.key(Key::Tab);
    }
}

#[test]
fn a_storage_block_gets_an_element_for_each_invocation() {
    let mut lab = with_dispatch();
    lab.enter("groups x", "1");
    lab.enter("groups y", "1");
    lab.paste(
        "Compute shader",
        "#version 430\nlayout(local_size_x = 3) in; layout(std430) buffer Corners { vec2 corners[]; };
        void main() { uint i = gl_LocalInvocationIndex; corners[i] = vec2(i == 1u, i == 2u); }",
    );
    lab.choose(&["Uniforms", "Corners buffer", "New buffer of 24 bytes"]);
    lab.choose(&["Add a draw", "Draw call", "a_position buffer", "corners"]);
    lab.assert_color([0.6, 0.2], WHITE);
    lab.assert_color([0.6, 0.6], BLACK);
}

#[test]
fn a_comp_file_opens_as_a_dispatch_whose_image_is_shown() {
    let mut lab = Lab::new();
    let shader = "#version 430
        layout(local_size_x = 16, local_size_y = 4) in;
        layout(rgba32f) uniform image2D canvas;
        layout(std430) buffer Shades { float shades[]; };
        void main() { imageStore(canvas, ivec2(gl_GlobalInvocationID.xy), vec4(shades[9], 1, 0, 1)); }";
    lab.open(&lab.write("green.comp", shader));
    assert_eq!((lab.value("Compute shader"), lab.problems()), (shader.to_owned(), Vec::new()));
    lab.assert_color([0.98, 0.98], GREEN);
}
