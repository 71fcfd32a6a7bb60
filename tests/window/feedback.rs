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
