use egui::Key;

use crate::support::*;

const STALE: &str = "This is the last one that worked";

#[test]
fn each_keystroke_recompiles_and_the_last_good_picture_stays() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Fragment", "Fragment shader"]);
    lab.command(Key::End);
    lab.key(Key::ArrowLeft);
    lab.type_keys("color.r = 1.0");
    lab.assert_shows(STALE);
    lab.assert_color(INSIDE, MIXED);
    lab.type_keys(";");
    assert!(!lab.shows(STALE));
    lab.assert_color(INSIDE, [255, 51, 128]);
}

#[test]
fn the_last_good_shader_draws_new_data_but_never_another_file() {
    let mut lab = Lab::with(TRIANGLE);
    lab.replace_in("Vertex shader", "= a_color", "= missing");
    lab.enter("vertices row 0 column 2", "0");
    lab.assert_color(INSIDE, [0, 51, 128]);
    lab.command(Key::S);
    lab.open(&lab.write("broken.ron", &TRIANGLE.replace("= a_color", "= missing")));
    lab.assert_shows("its draw is left out");
    lab.assert_color(INSIDE, BLACK);
}

#[test]
fn a_click_in_the_log_goes_to_the_line() {
    let mut lab = Lab::with(&triangle_colored("", "vec4(missing, 1.0)"));
    lab.click("Compile log");
    lab.click(&lab.name_with("fragment line 6"));
    lab.type_keys("vec3 missing = vec3(0, 1, 0); ");
    let source = lab.value("Fragment shader");
    assert_eq!(source.lines().nth(5), Some("    vec3 missing = vec3(0, 1, 0); color = vec4(missing, 1.0);"));
    lab.assert_shows("Every shader compiled and linked");
    lab.assert_color(INSIDE, GREEN);
}

#[test]
fn the_log_counts_the_users_lines_and_shows_the_drivers_text_on_request() {
    let mut lab = Lab::new();
    // With no `#version`, the driver is given more lines than these.
    lab.open(&in_repository("tests/cases/correct/webgl1.ron"));
    lab.paste("Vertex shader", "attribute vec2 a_position;\nvoid main() {\n  gl_Position = missing;\n}");
    lab.click("Compile log");
    lab.assert_shows("vertex line 3");
    lab.click("Raw");
    assert!(!lab.shows("vertex line 3"));
    let raw = lab.harness.state().bench().plan().draws[0].program.latest.raw_log.clone();
    assert!(raw.contains("missing"), "{raw}");
    lab.assert_shows(&raw);
}

#[test]
fn a_geometry_shader_is_added_edited_and_removed() {
    let mut lab = Lab::with(TRIANGLE);
    let before = lab.preset();
    lab.click("+ Geometry");
    assert_eq!(lab.problems(), [""; 0]);
    lab.assert_color(INSIDE, MIXED);
    lab.replace_in("Geometry shader", "EmitVertex", "gl_Position.y *= -1.0; EmitVertex");
    lab.assert_color([INSIDE[0], -INSIDE[1]], MIXED);
    lab.click("Remove the geometry shader");
    assert_eq!(lab.preset(), before);
}
