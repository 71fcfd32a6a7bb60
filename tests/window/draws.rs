use egui::Key;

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
