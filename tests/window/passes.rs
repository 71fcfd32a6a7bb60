//! Pictures of several passes, built from a new preset with nothing but the controls.

use egui::Key;
use vertexlab::preset::{Real, Uniform};

use crate::support::*;

const FLAT: &str = "in vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }";
/// The new preset's triangle, grown until it covers the picture.
const COVERING: &str = "in vec2 a_position; void main() { gl_Position = vec4(8.0 * a_position, 0, 1); }";

/// A small triangle hangs 1 over a floor that fills the picture, and the sun stands 0.75 to the right and 3 up.
fn shadow_map() -> Lab {
    let mut lab = Lab::empty();
    lab.write_shaders(
        "in vec2 a_position; uniform mat4 light; void main() { gl_Position = light * vec4(a_position, 1, 1); }",
        "void main() {}",
    );
    lab.choose(&["State", "depth test", "LESS", "draw into", "New depth target"]);
    lab.enter("target size", "1024");
    lab.choose(&["Uniforms", "light source", "From a new camera"]);
    lab.enter("camera name", "sun");
    lab.enter("sun eye x", "0.75");
    lab.choose(&["sun projection", "orthographic"]);

    lab.choose(&["Add a draw", "Draw call"]);
    lab.write_shaders(
        "in vec2 a_position; uniform mat4 light; out vec3 v_place;
        void main() { gl_Position = vec4(8.0 * a_position, 0, 1); v_place = (light * gl_Position).xyz * 0.5 + 0.5; }",
        "in vec3 v_place; uniform sampler2DShadow shadows; out vec4 color;
        void main() { color = vec4(vec3(texture(shadows, v_place)), 1); }",
    );
    lab.choose(&["light source", "ViewProjection", "light camera", "sun", "shadows source", "depth"]);
    lab
}

/// The floor is white, but for the new preset's triangle, moved sideways.
#[track_caller]
fn assert_shadow(lab: &Lab, shift: f32) {
    let steps = || (-19..=19).map(|step| step as f32 / 20.0);
    for (x, y) in steps().flat_map(|x| steps().map(move |y| (x, y))) {
        let within = (y + 0.5).min((0.5 - y) / 2.0 - (x - shift).abs());
        if within.abs() > 0.02 {
            lab.assert_color([x, y], if within > 0.0 { BLACK } else { WHITE });
        }
    }
}

#[test]
fn a_shadow_map_is_built_from_a_new_preset() {
    let mut lab = shadow_map();
    assert_eq!(lab.problems(), [""; 0]);
    assert_shadow(&lab, -0.25);
    lab.enter("sun eye x", "-0.9");
    assert_shadow(&lab, 0.3);

    lab.choose(&["More of shadows", "shadows compare", "GREATER"]);
    lab.assert_color([0.3, 0.0], WHITE);
    lab.assert_color([-0.5, 0.0], BLACK);
    lab.command(Key::Z);

    lab.enter("sun name", "lamp");
    lab.choose(&["Textures"]);
    lab.enter("texture name", "map");
    assert_shadow(&lab, 0.3);

    lab.choose(&["Delete map", "Uniforms", "Remove camera lamp"]);
    for draw in lab.preset().draws {
        assert_eq!(
            (draw.target, draw.uniforms),
            (None, [("light".to_owned(), Uniform::ViewProjection)].into())
        );
    }
}

#[test]
fn a_draw_looks_through_a_camera_of_its_own() {
    let mut lab = Lab::empty();
    lab.write_shaders(
        "in vec2 a_position; uniform mat4 viewMatrix, projectionMatrix;
        void main() { gl_Position = projectionMatrix * viewMatrix * vec4(a_position + vec2(0, 0.6), 0, 1); }",
        "out vec4 color; void main() { color = vec4(1); }",
    );
    lab.add_setting("camera");
    lab.assert_color([0.0, 0.3], WHITE);
    lab.enter("camera up y", "-1");
    lab.assert_color([0.0, 0.3], BLACK);
    lab.assert_color([0.0, -0.3], WHITE);
    assert_eq!(lab.preset().camera.up[1], Real(1.0));
    lab.click("Remove camera");
    lab.assert_color([0.0, 0.3], WHITE);
}

#[test]
fn a_second_output_goes_to_a_second_target_which_a_copy_shows() {
    let mut lab = Lab::empty();
    lab.write_shaders(
        FLAT,
        "layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
        void main() { first = vec4(1, 0, 0, 1); second = vec4(0, 1, 0, 1); }",
    );
    lab.add_setting("another target");
    lab.choose(&["Add a draw", "Copy of a target"]);
    lab.assert_color(INSIDE, GREEN);
    lab.choose(&["copy from", "scene"]);
    lab.assert_color(INSIDE, RED);
    lab.click("copy colour");
    lab.assert_color(INSIDE, BLACK);
    assert_eq!(lab.problems(), [""; 0]);

    lab.choose(&["Textures", "target scene", "Delete scene"]);
    assert_eq!((lab.preset().draws.len(), lab.problems()), (1, Vec::new()));
    lab.assert_color(INSIDE, RED);
}

#[test]
fn a_clear_shows_only_what_applies_to_it() {
    let mut lab = Lab::empty();
    lab.choose(&["Add a draw", "Clear"]);
    lab.enter("colour to clear to blue", "1");
    lab.add_setting("scissor");
    lab.enter("scissor width", &(lab.picture().size[0] / 2).to_string());
    lab.assert_color([-0.1, -0.2], BLUE);
    lab.assert_color(INSIDE, WHITE);
    lab.rest();
    for absent in ["instances", "State", "Vertex shader", "+ Geometry", "Add an attribute"] {
        assert!(!lab.names().contains(&absent.to_owned()), "{absent}");
    }
    assert_eq!(lab.problems(), [""; 0]);
    assert!(!lab.shows("skipped"));
    lab.click("Remove clear");
    assert_eq!(lab.preset().draws.len(), 1);
}

#[test]
fn a_layer_of_an_array_is_drawn_into_and_sampled() {
    let mut lab = Lab::empty();
    lab.choose(&["State", "draw into", "New target", "target shape", "TEXTURE_2D_ARRAY", "layer", "2"]);
    lab.choose(&["Add a draw", "Draw call"]);
    lab.write_shaders(
        COVERING,
        "uniform sampler2DArray sheets; uniform float which; out vec4 color;
        void main() { color = texture(sheets, vec3(0.5, 0.5, which)); }",
    );
    lab.choose(&["Uniforms", "sheets source"]);
    assert!(!lab.shows("the picture before"));
    lab.click("scene");
    lab.assert_color(INSIDE, BLACK);
    lab.enter("which", "2");
    lab.assert_color(INSIDE, WHITE);
}

#[test]
fn a_cube_with_a_further_target_can_be_copied_from() {
    let mut lab = Lab::empty();
    lab.choose(&["State", "draw into", "New target", "target shape", "TEXTURE_CUBE_MAP"]);
    lab.add_setting("another target");
    lab.choose(&["Add a draw", "Copy of a target", "copy from", "scene"]);
    lab.assert_color(INSIDE, WHITE);
}

#[test]
fn transform_feedback_gets_buffers_of_the_right_size_that_another_draw_reads() {
    let mut lab = Lab::empty();
    lab.write_shaders(
        "in vec2 a_position; out vec2 v_moved; out vec3 v_more;
        void main() { gl_Position = vec4(a_position, 0, 1); v_moved = a_position + vec2(0.5, 0); v_more = vec3(7); }",
        "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }",
    );
    let sizes = |lab: &Lab| {
        lab.preset().buffers[1..].iter().map(|buffer| format!("{:?}", buffer.data)).collect::<Vec<_>>()
    };
    lab.add_setting("transform feedback");
    assert_eq!(sizes(&lab), ["Zeros(24)"]);
    lab.choose(&["feedback outputs", "v_more"]);
    assert_eq!(sizes(&lab), ["Zeros(60)"]);
    lab.choose(&["feedback mode", "SEPARATE_ATTRIBS"]);
    assert_eq!(sizes(&lab)[1], "Zeros(36)");
    lab.add_setting("rasterizer discard");

    lab.choose(&["Add a draw", "Draw call", "a_position buffer", "recorded"]);
    lab.enter("count", "3");
    assert_eq!(lab.problems(), [""; 0]);
    lab.assert_color([0.5, 0.0], WHITE);
    lab.assert_color([0.0, 0.0], BLACK);
}
