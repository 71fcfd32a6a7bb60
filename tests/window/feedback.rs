//! Pictures that depend on the frames before, and on the day.

use egui::Key;

use crate::support::*;

fn particles() -> Lab {
    let text = std::fs::read_to_string(in_repository("tests/cases/faults/advice/particles.ron")).unwrap();
    let mut lab = Lab::with(&text.replace(r#"(name: "a_position", buffer: "vertices2", size: 2),"#, ""));
    lab.command(Key::P);
    lab
}

fn assert_is_rendered_at(lab: &mut Lab, seconds: &str) {
    lab.rest();
    let picture = lab.picture();
    let rendered = render_with(&lab.path("sample.ron"), picture.size, &["--time", seconds], &[]);
    assert!(drawn(&rendered) > 0 && is_same(&picture, &rendered), "at {seconds} s");
}

#[test]
fn scrubbing_the_clock_gives_what_render_gives() {
    let mut lab = particles();
    for seconds in ["0.9", "0.4", "1.25"] {
        lab.enter("time", seconds);
        assert_is_rendered_at(&mut lab, seconds);
    }
}

#[test]
fn one_frame_builds_on_the_last_and_restart_wipes_them_all() {
    // Each frame adds 10 levels of red to the one before.
    let color = "texelFetch(image, ivec2(gl_FragCoord.xy), 0) + vec4(10.0 / 255.0, 0, 0, 1)";
    let adding = triangle_colored("uniform sampler2D image;", color);
    let mut lab =
        Lab::with(&adding.replace("attributes: [", r#"uniforms: {"image": Backbuffer}, attributes: ["#));
    lab.harness.run_steps(30);
    lab.assert_shows(&format!("{} fps", 1.0 / FRAME_SECONDS));
    lab.choose(&["Pause", "Restart"]);
    lab.assert_color(INSIDE, [10, 0, 0]);
    lab.choose(&["+1 frame"; 3]);
    lab.assert_color(INSIDE, [40, 0, 0]);
    assert_eq!(lab.value("time"), "0.05 s");
    assert_is_rendered_at(&mut lab, "0.05");
    lab.click("Restart");
    lab.assert_color(INSIDE, [10, 0, 0]);
    assert!(lab.shows("Play") && !lab.shows("fps"));
}

#[test]
fn a_still_picture_has_no_clock() {
    let lab = Lab::with(TRIANGLE);
    assert!(!lab.shows("Restart") && !lab.shows("+1 frame"));
}

#[test]
fn whatever_wipes_a_target_restarts_the_frames() {
    let counting = "uniform sampler2D image; uniform int frame;";
    let color = "frame == 0 ? vec4(1, 0, 0, 1) : texelFetch(image, ivec2(gl_FragCoord.xy), 0)";
    let uniforms = r#"uniforms: {"image": Backbuffer, "frame": Frame}, attributes: ["#;
    let mut lab = Lab::with(&triangle_colored(counting, color).replace("attributes: [", uniforms));
    lab.harness.run_steps(5);
    lab.click("State");
    for (cell, value) in [("picture size", "90 x 70"), ("samples", "4")] {
        lab.enter(cell, value);
        lab.harness.run_steps(3);
        lab.assert_color(INSIDE, RED);
    }
}

#[test]
fn the_date_is_the_local_one() {
    let colored =
        triangle_colored("uniform vec4 date;", "vec4(floor(date.w / 3600.0), date.z, date.y, 255) / 255.0");
    let before = chrono::Local::now();
    let lab = Lab::with(&colored.replace("attributes: [", r#"uniforms: {"date": Date}, attributes: ["#));
    let expected = [before, chrono::Local::now()].map(|now| {
        use chrono::{Datelike, Timelike};
        [now.hour(), now.day(), now.month0()].map(|part| part as u8)
    });
    assert!(expected.contains(&color_at(&lab.picture(), INSIDE)), "{expected:?}");
}
