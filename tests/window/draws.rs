use egui::Key;
use egui_kittest::kittest::NodeT;

use crate::support::*;

#[test]
fn draws_are_added_reordered_and_deleted() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Add a draw", "Draw call"]);
    lab.assert_color(INSIDE, WHITE);
    lab.choose(&["triangle", "Draw earlier"]);
    lab.assert_color(INSIDE, MIXED);
    lab.choose(&["shaded", "shaded", "Delete draw"]);
    assert_eq!(lab.preset().draws.len(), 1);
    lab.assert_color(INSIDE, WHITE);
}

#[test]
fn the_arguments_of_the_call_reach_the_picture() {
    let mut lab = Lab::with(TRIANGLE);
    assert_eq!(lab.value("count"), "all (3)");
    for (cell, nothing, back) in [("count", "2", "all"), ("first", "1", "0"), ("instances", "0", "1")] {
        lab.enter(cell, nothing);
        lab.assert_color(INSIDE, BLACK);
        lab.enter(cell, back);
        lab.assert_color(INSIDE, MIXED);
    }
    lab.choose(&["mode", "LINE_LOOP"]);
    lab.assert_color(INSIDE, BLACK);
    assert!(drawn(&lab.picture()) > 100);
}

#[test]
fn a_new_index_buffer_keeps_the_picture_and_then_decides_it() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["indices", "New index buffer"]);
    assert_eq!(lab.buffer_text(1).trim(), "0, 1, 2,");
    lab.assert_color(INSIDE, MIXED);
    lab.enter("indices row 0 column 2", "65535");
    lab.assert_color(INSIDE, BLACK);
    lab.assert_shows("A draw stops early");
    lab.click("primitive restart");
    assert!(!lab.shows("A draw stops early"));
}

#[test]
fn state_reaches_the_picture() {
    let half_red = triangle_colored("", "vec4(1.0, 0.0, 0.0, 0.4)");
    let mut lab = Lab::with(&half_red.replace("format: 1,", "format: 1, clear: (0, 0, 1, 1),"));
    lab.click("State");
    let steps: [(&[&str], _); 7] = [
        (&["culling", "FRONT"], BLUE),
        (&["winding", "CW"], RED),
        (&["depth test", "GREATER"], BLUE),
        (&["depth test", "LESS"], RED),
        (&["blending"], [102, 0, 153]),
        (&["blend source", "ONE"], [255, 0, 153]),
        (&["wireframe"], BLUE),
    ];
    for (clicks, expected) in steps {
        lab.choose(clicks);
        lab.assert_color(INSIDE, expected);
    }
}

#[test]
fn deleting_every_draw_leaves_a_window_that_works() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["shaded", "Delete draw"]);
    lab.assert_shows("There is no draw yet");
    assert_eq!(drawn(&lab.picture()), 0);
    lab.command(Key::Z);
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn each_further_setting_is_hidden_until_it_is_set_and_is_one_step_to_undo() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["State", "blending", "stencil test"]);
    let before = lab.preset();
    for name in [
        "blend source alpha",
        "blend dest. alpha",
        "blend alpha equation",
        "back stencil",
        "picture's keep",
        "picture's sRGB",
        "clear",
        "copy from",
        "viewport",
        "scissor",
        "polygon offset",
        "rasterizer discard",
        "transform feedback",
        "camera",
    ] {
        let remove = format!("Remove {name}");
        assert!(!lab.shows(&remove), "{name}");
        lab.add_setting(name);
        lab.assert_shows(&remove);
        assert_eq!(lab.problems(), [""; 0], "{name}");
        assert_ne!(lab.preset(), before, "{name}");
        lab.command(Key::Z);
        assert_eq!(lab.preset(), before, "{name}");
    }
}

#[test]
fn further_settings_reach_the_picture_and_are_removed_again() {
    let mut lab = Lab::with(&triangle_colored("", "vec4(1.0, 0.5, gl_FragCoord.z, 1.0)"));
    let usual = [255, 128, 128];
    lab.choose(&["indices", "New index buffer", "State", "depth test", "LESS"]);
    for (setting, cell, typed, expected) in [
        ("depth range", "depth range near", "0.6", [255, 128, 204]),
        ("viewport", "viewport width", "20", BLACK),
        ("scissor", "scissor height", "20", BLACK),
        ("base vertex", "base vertex", "1", BLACK),
        ("picture's clear depth", "picture's clear depth", "0.4", BLACK),
    ] {
        lab.add_setting(setting);
        lab.assert_color(INSIDE, usual);
        lab.enter(cell, typed);
        lab.assert_color(INSIDE, expected);
        lab.click(&format!("Remove {setting}"));
        lab.assert_color(INSIDE, usual);
        assert!(!lab.shows(cell));
    }
    lab.add_setting("picture's sRGB");
    lab.add_setting("colour mask");
    lab.click("write red");
    lab.assert_color(INSIDE, [0, 188, 188]);
    lab.click("State");
    lab.assert_shows("write red");
}

#[test]
fn a_constant_blend_factor_brings_its_colour() {
    let mut lab = Lab::with(&triangle_colored("", "vec4(1.0)"));
    lab.choose(&["State", "blending", "blend source", "CONSTANT_COLOR"]);
    lab.enter("blend constant green", "1");
    lab.assert_color(INSIDE, GREEN);
}

#[test]
fn a_locked_setting_can_be_neither_added_nor_removed() {
    let exercise =
        r#"exercise: (solution: [Set("clear", (1, 0, 0, 1))], locked: ["draws[0].state"]), draws: [("#;
    let mut lab =
        Lab::with(&TRIANGLE.replace("draws: [(", &format!("{exercise} state: (polygon_offset: (1, 1)),")));
    let before = lab.draw();
    lab.click("Remove polygon offset");
    lab.choose(&["State", "More settings"]);
    assert!(lab.widget("scissor").accesskit_node().is_disabled());
    assert_eq!(lab.draw(), before);
}
