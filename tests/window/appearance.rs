//! Themes, scales and rest. The harness panics on a missing glyph, here and in every other test.

use std::time::Duration;

use egui::{Key, Rect, ViewportId, accesskit::Role, pos2};
use egui_kittest::kittest::Queryable;

use crate::{support::*, xvfb::poll};

const SMALL: [f32; 2] = [1280.0, 720.0];

#[test]
fn a_first_triangle_is_all_in_view_in_both_themes_at_every_scale() {
    let screen = Rect::from_min_max(pos2(0.0, 0.0), SMALL.into()).expand(0.5);
    let cells = ["vertices row 0 column 0", "vertices row 2 column 4", "a_position size", "a_color offset"];
    let needed = [&cells[..], &["mode", "count", "instances", "Fragment", "The picture", "Lessons"]].concat();
    for (scale, theme) in [(1.0, "Light"), (1.25, "Dark"), (1.5, "Light"), (2.0, "Dark"), (2.5, "Light")] {
        let mut lab = Lab::start(SMALL, scale, None);
        lab.choose(&["View", theme]);
        assert_eq!(lab.harness.ctx.global_style().visuals.dark_mode, theme == "Dark");

        let rects: Vec<Rect> = needed.iter().map(|name| lab.widget(name).rect()).collect();
        for (name, rect) in needed.iter().zip(&rects) {
            assert!(screen.contains_rect(*rect), "{name} is off the screen at {scale}");
            let overlapping = rects.iter().filter(|other| other.shrink(0.5).intersects(*rect)).count();
            assert_eq!(overlapping, 1, "{name} at {scale}");
        }
        let pixels = lab.widget("The picture").rect().size() * scale;
        assert_eq!(lab.picture().size, [pixels.x, pixels.y].map(|side| side.round() as u32), "at {scale}");
        lab.assert_color(INSIDE, MIXED);

        // A cell that its pane cuts off would not take the click.
        for name in cells.iter().chain(&["instances"]) {
            lab.widget(name).click();
            lab.settle();
            assert!(lab.widget(name).is_focused(), "{name} cannot be clicked at {scale}");
        }
    }
}

#[test]
fn the_colour_picker_has_every_glyph_and_sets_the_background() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["State", "clear colour"]);
    let red = lab.harness.query_all_by_role(Role::SpinButton).next().expect("the picker has no channels");
    red.click();
    lab.settle();
    lab.type_keys("102");
    lab.key(Key::Enter);
    lab.assert_color([0.9, 0.9], [102, 0, 0]);
}

#[test]
fn every_mistaken_case_opens_in_every_view() {
    let mut lab = Lab::start(SMALL, 1.0, None);
    for path in presets_in("tests/cases/mistaken") {
        lab.open(&path);
        for view in ["Problems", "Compile log", "Uniforms", "Fragment", "Text"] {
            lab.widget(view).click();
            lab.settle();
        }
        assert_eq!(lab.file(), Some(path.clone()));
        assert!(!lab.is_edited(), "looking at {} changed it", path.display());
    }
}

#[test]
fn nothing_repaints_unless_the_clock_runs() {
    let delay = |lab: &mut Lab| {
        lab.harness.remove_cursor();
        lab.harness.run_steps((1.5 / FRAME_SECONDS) as usize);
        lab.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay
    };
    // Another thread's answer wakes the window once, whenever it comes.
    let falls_idle = |lab: &mut Lab, when| poll(when, || (delay(lab) == Duration::MAX).then_some(()));
    let mut lab = Lab::new();
    falls_idle(&mut lab, "rest at the start");
    lab.click("a_position stride");
    lab.type_keys("5 * 4");
    falls_idle(&mut lab, "rest in a cell");
    lab.open(&lab.write("moving.ron", &triangle_colored("uniform float time;", "vec4(time)")));
    assert_eq!(delay(&mut lab), Duration::ZERO, "playing");
    lab.replace_in("Vertex shader", "= a_color", "= missing");
    assert_eq!(delay(&mut lab), Duration::ZERO, "playing, with a broken shader");
    lab.command(Key::P);
    falls_idle(&mut lab, "rest when paused");
}

#[test]
fn a_small_window_makes_room_for_the_writing_panel_and_for_indices() {
    let mut lab = Lab::start(SMALL, 1.0, None);
    lab.choose(&["indices", "New index buffer", "Edit the lesson"]);
    for name in
        ["a_color offset", "More of a_color", "instances", "State", "Fragment", "indices row 0 column 2"]
    {
        assert!(lab.is_in_sight(name), "{name} is cut off");
    }
    lab.click("State");
    lab.harness.run_steps(10);
    for name in ["a_color offset", "depth test", "culling", "blending"] {
        assert!(lab.is_in_sight(name), "{name} is cut off");
    }
}
