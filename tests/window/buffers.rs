use egui::{Key, vec2};
use vertexlab::preset::Component;

use crate::support::*;

const TEXT: &str =
    "\n// x y r g b\n0.0, 0.5, 1, 0, 0, // top\n-0.5, -0.5, 0, 1, 0, // left\n0.5, -0.5, 0, 0, 1, // right\n";

#[test]
fn typing_in_a_cell_changes_that_number_alone_and_shows_at_once() {
    let mut lab = Lab::with(TRIANGLE);
    lab.assert_color([0.0, 0.6], BLACK);
    lab.click("vertices row 0 column 1");
    lab.type_keys("1.5");
    assert_eq!(lab.buffer_text(0), TEXT.replace("0.0, 0.5,", "0.0, 1.5,"));
    // The top corner weighs (0.6 + 0.5) / 2, and the others share the rest.
    lab.assert_color([0.0, 0.6], [140, 57, 57]);
}

#[test]
fn tab_and_the_arrow_keys_work_a_table() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("vertices row 0 column 0");
    lab.key(Key::ArrowUp);
    lab.key(Key::Tab);
    lab.type_keys("3/4");
    assert_eq!(lab.buffer_text(0), TEXT.replace("0.0, 0.5,", "0.1, 0.75,"));
}

#[test]
fn one_drag_is_undone_at_once() {
    let mut lab = Lab::with(TRIANGLE);
    lab.drag("vertices row 0 column 1", vec2(30.0, 0.0));
    let (once, number) = (lab.buffer_text(0), lab.value("vertices row 0 column 1"));
    assert!(number.parse::<f64>().unwrap() > 0.5, "{number}");
    assert_eq!(once, TEXT.replace("0.0, 0.5,", &format!("0.0, {number},")));
    lab.drag("vertices row 0 column 1", vec2(-60.0, 0.0));
    assert!(lab.value("vertices row 0 column 1").parse::<f64>().unwrap() < 0.5);
    for expected in [&once, TEXT] {
        lab.command(Key::Z);
        assert_eq!(lab.buffer_text(0), expected);
    }
}

#[test]
fn rows_are_duplicated_deleted_and_added() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Row 0", "Duplicate row"]);
    lab.choose(&["Row 2", "Delete row"]);
    lab.click("Add a row");
    let expected = [
        "// x y r g b",
        "0.0, 0.5, 1, 0, 0, // top",
        "0.0, 0.5, 1, 0, 0,",
        "// left",
        "0.5, -0.5, 0, 0, 1, // right",
        "0, 0, 0, 0, 0,",
    ];
    assert_eq!(lab.buffer_text(0).trim().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_text_and_the_table_show_the_same_buffer() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Text");
    assert_eq!(lab.value("Buffer text"), TEXT);
    lab.replace_in("Buffer text", "1, 0, 0, // top", "0, 0, 0x1, /* blue */");
    lab.assert_color(INSIDE, [0, 51, 204]);
    lab.click("Table");
    assert_eq!(lab.value("vertices row 0 column 4"), "0x1");
    assert!(lab.buffer_text(0).contains("/* blue */"));
}

#[test]
fn buffers_are_renamed_added_retyped_and_deleted() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("vertices");
    lab.enter("buffer name", "corners");
    lab.key(Key::Escape);
    assert_eq!(lab.value("a_color buffer"), "corners");
    lab.assert_color(INSIDE, MIXED);

    lab.choose(&["Add a buffer", "Numbers", "Buffer types", "u8"]);
    lab.key(Key::Escape);
    assert_eq!(lab.preset().buffers[1].types, [Component::U8]);
    lab.choose(&["corners", "corners", "Delete buffer"]);
    assert_eq!(lab.preset().buffers.len(), 1);
    lab.assert_color(INSIDE, BLACK);
    lab.assert_shows("A draw is skipped");
}

#[test]
fn only_visible_rows_exist() {
    let rows: String = (0..100_000).map(|row| format!("{row} 0\n")).collect();
    let mut lab = Lab::with(&TRIANGLE.replace(TEXT, &rows).replace("name: \"shaded\",", "count: 3,"));
    let count = |lab: &Lab| lab.names().iter().filter(|name| name.starts_with("Row ")).count();
    assert!((3..60).contains(&count(&lab)), "{} rows exist", count(&lab));

    lab.scroll("vertices row 1 column 0", -1e7);
    assert!((3..60).contains(&count(&lab)), "{} rows exist", count(&lab));
    assert_eq!(lab.value("vertices row 99999 column 0"), "99999");
    lab.enter("vertices row 99999 column 1", "7");
    assert!(lab.buffer_text(0).ends_with("\n99998 0\n99999 7\n"));
}

#[test]
fn tab_and_enter_run_through_the_table_even_within_one_frame() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("vertices row 0 column 4");
    let key = |key| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Default::default(),
    };
    let text = |text: &str| egui::Event::Text(text.to_owned());
    let mut input = egui::RawInput {
        events: vec![text("7"), key(Key::Tab), text("8"), key(Key::Enter), text("9")],
        ..Default::default()
    };
    // The harness does not call this hook, which the real window does before each frame.
    for _ in 0..8 {
        let ctx = lab.harness.ctx.clone();
        eframe::App::raw_input_hook(lab.harness.state_mut(), &ctx, &mut input);
        lab.harness.input_mut().events.append(&mut input.events);
        lab.harness.step();
    }
    assert!(
        lab.buffer_text(0).ends_with("0, 7, // top\n8, -0.5, 0, 1, 0, // left\n9, -0.5, 0, 0, 1, // right\n"),
        "{}",
        lab.buffer_text(0)
    );
}

#[test]
fn a_shape_is_added_changed_and_turned_into_numbers() {
    let mut lab = Lab::with("Preset(format: 1)");
    lab.choose(&["Add a buffer", "Sphere"]);
    // The south pole, which cannot be typed over.
    assert_eq!(lab.value("vertices row 0 column 1"), "-1");
    assert!(lab.problems().is_empty() && !lab.shows("Add a row"));
    let sphere = drawn(&lab.picture());
    lab.enter("detail", "4");
    let coarse = lab.picture();
    assert!((1..sphere * 3 / 4).contains(&drawn(&coarse)) && lab.problems().is_empty());

    lab.click("Turn into numbers");
    assert!(is_same(&lab.picture(), &coarse));
    lab.enter("vertices row 1 column 1", "-0.5");
    assert!(lab.buffer_text(0).contains("\n0, -0.5, 0, 0, -1, 0, 0.25, 0,\n"), "{}", lab.buffer_text(0));
}

#[test]
fn a_mesh_file_is_named_and_fitted_into_the_picture() {
    let mut lab = Lab::with("Preset(format: 1)");
    lab.write("far.obj", "v 500 0 0\nv 900 0 0\nv 500 400 0\nf 1 2 3\n");
    lab.choose(&["Add a buffer", "Mesh file"]);
    lab.type_keys("far.obj");
    assert_eq!((lab.value("vertices row 1 column 0").as_str(), drawn(&lab.picture())), ("900", 0));
    lab.click("Fit");
    assert!(drawn(&lab.picture()) > 1000);
}

#[test]
fn columns_are_headed_by_the_component_that_reads_them() {
    let headings = |lab: &Lab| -> String {
        let names =
            lab.names().into_iter().filter(|name| name.starts_with("column ") && name.contains(" holds "));
        names.filter_map(|name| name.chars().last()).collect()
    };
    let mut lab = Lab::with(TRIANGLE);
    assert_eq!(headings(&lab), "xyrgb");
    lab.enter("a_color offset", "12");
    assert!(headings(&lab) == "xyrg" && lab.shows("column 3 holds r"));
}

#[test]
fn a_dragged_vertex_snaps_to_round_numbers_unless_shift_is_held() {
    let dragged = |modifiers| {
        let mut lab = Lab::with(TRIANGLE);
        lab.rest();
        let picture = lab.widget("The picture").rect();
        lab.harness.event(egui::Event::ModifiersChanged(modifiers));
        // From (0, 0.5) to (0.21, 0.69).
        lab.drag_from(picture.lerp_inside([0.5, 0.25]), egui::vec2(0.21, -0.19) * picture.size() / 2.0);
        ["vertices row 0 column 0", "vertices row 0 column 1"].map(|cell| lab.value(cell))
    };
    assert_eq!(dragged(egui::Modifiers::NONE), ["0.2", "0.7"]);
    for (found, wanted) in dragged(egui::Modifiers::SHIFT).iter().zip([0.21, 0.69]) {
        assert!((found.parse::<f64>().unwrap() - wanted).abs() < 0.005, "{found}");
    }
}
