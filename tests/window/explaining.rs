//! The Problems pane.

use egui::Key;

use crate::support::*;

const CAUSE: &str = "The offset of a_color counts floats, not bytes";

fn explained(ron: &str) -> Lab {
    let mut lab = Lab::with(ron);
    lab.rest();
    lab
}

fn titles(lab: &Lab) -> Vec<String> {
    lab.harness.state().bench().findings().iter().map(|finding| finding.title.replace('`', "")).collect()
}

#[test]
fn one_mistake_is_one_card_whose_fix_is_undone_at_once() {
    let mut lab = explained(&TRIANGLE.replace("offset: 8", "offset: 2"));
    let mistaken = lab.preset();
    assert_eq!(titles(&lab), [CAUSE]);
    lab.assert_shows(&format!("Nothing shows. {CAUSE}."));
    lab.click("Why?");
    lab.assert_shows("The offset counts bytes from the buffer's start");

    lab.widget("Set offset to 8").hover();
    lab.harness.run_steps(3);
    lab.assert_shows("With the fix, it looks like this.");
    assert_eq!(lab.preset(), mistaken);

    lab.click("Set offset to 8");
    lab.rest();
    lab.assert_color(INSIDE, MIXED);
    lab.assert_shows("Nothing looks wrong.");
    lab.command(Key::Z);
    assert_eq!(lab.preset(), mistaken);
    lab.assert_color(INSIDE, BLACK);
}

#[test]
fn no_card_comes_or_goes_in_the_middle_of_a_word() {
    let mut lab = explained(TRIANGLE);
    lab.click("Vertex shader");
    lab.command(Key::End);
    for character in "float x;".chars() {
        lab.type_keys(&character.to_string());
        assert!(titles(&lab).is_empty() && lab.shows("Nothing looks wrong."), "after {character}");
    }
    lab.type_keys(" flaot y;");
    lab.rest();
    assert_eq!(titles(&lab), ["flaot is misspelt"]);
}

#[test]
fn a_warning_can_be_meant() {
    let mut lab = explained(&TRIANGLE.replace("offset: 8", "offset: 0"));
    lab.click("I meant it");
    lab.rest();
    assert_eq!(lab.draw().allow, ["wrong-offset"]);
    assert!(titles(&lab).is_empty());
    lab.click("Check wrong-offset again");
    assert!(lab.draw().allow.is_empty());
}

#[test]
fn a_teacher_can_switch_explaining_off() {
    let mut lab = explained(&TRIANGLE.replace("offset: 8", "offset: 2"));
    lab.choose(&["View", "Stop explaining mistakes"]);
    lab.rest();
    assert!(!lab.shows("counts floats"));
    // What OpenGL itself would refuse is still said.
    lab.enter("a_color size", "12");
    lab.rest();
    assert_eq!(titles(&lab), ["OpenGL would refuse this call"]);
}

#[test]
fn a_picture_that_is_filled_with_one_colour_shows_something() {
    let filled = TRIANGLE.replace("(a_position, 0.0,", "(9.0 * a_position, 0.0,");
    let lab = explained(&filled.replace("vec4(v_color, 1.0)", "vec4(1.0)"));
    assert_eq!(titles(&lab), ["a_color is optimized away"]);
    assert!(!lab.shows("Nothing shows"));
}

#[test]
fn a_solid_without_a_depth_test_gets_a_note() {
    let mut lab = Lab::with("Preset(format: 1)");
    lab.choose(&["Add a buffer", "Cube"]);
    lab.rest();
    let solid = lab.picture();
    assert!(!lab.shows("Far triangles"));
    lab.choose(&["State", "culling", "off", "depth test", "off"]);
    lab.rest();
    assert!(lab.shows("Far triangles cover near ones") && !is_same(&lab.picture(), &solid));
    lab.click("Test depth with LESS");
    lab.rest();
    assert!(lab.shows("Nothing looks wrong") && is_same(&lab.picture(), &solid));
}

#[test]
fn black_on_another_background_is_traced_to_the_unset_uniform() {
    let dimmed = triangle_colored("uniform float brightness;", "vec4(brightness * v_color, 1.0)");
    let mut lab = Lab::with(&dimmed.replace("title:", "clear: (0.2, 0.3, 0.3, 1), title:"));
    lab.rest();
    lab.assert_shows("brightness is never set");
    lab.click(&lab.name_with("Set it to"));
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn undefined_arithmetic_shows_its_pixels_and_is_mended() {
    let mut lab = explained(
        r##"Preset(format: 1, draws: [(count: 3,
            vertex: Text("#version 330 core\nout float x; void main() {
                gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); x = gl_Position.x; }"),
            fragment: Text("#version 330 core\nin float x; out vec4 color;
                void main() { color = vec4(0.5 + 0.5 * vec3(pow(x, 8.0)), 1); }"))])"##,
    );
    assert_eq!(titles(&lab), ["pow of a negative number is undefined"]);
    lab.assert_shows("50% of");
    lab.widget("Show those pixels").hover();
    lab.harness.run_steps(3);
    lab.assert_shows("It reaches the pixels in magenta.");
    lab.click("Write max(x, 0.0)");
    lab.rest();
    lab.assert_shows("Nothing looks wrong.");
}
