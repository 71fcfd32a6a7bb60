//! Following bytes to pixels: the selection, the memory view, stepping, picking and dragging.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};

use crate::support::{BLACK, INSIDE, Lab, MIXED, TRIANGLE, in_repository, is_same, triangle_colored};

fn traced(ron: &str) -> Lab {
    let mut lab = Lab::with(ron);
    lab.rest();
    lab
}

/// The point is in clip space.
fn in_picture(lab: &Lab, [x, y]: [f32; 2]) -> Pos2 {
    lab.widget("The picture").rect().lerp_inside(vec2(1.0 + x, 1.0 - y) / 2.0)
}

fn hover(lab: &mut Lab, at: Pos2) {
    lab.harness.hover_at(at);
    lab.harness.run_steps(3);
}

fn press(lab: &mut Lab, pos: Pos2, pressed: bool) {
    lab.harness.event(Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    });
}

fn click(lab: &mut Lab, at: Pos2) {
    hover(lab, at);
    press(lab, at, true);
    press(lab, at, false);
    lab.harness.run_steps(4);
}

fn byte_width(lab: &Lab) -> f32 {
    lab.widget("vertices bytes from 0").rect().width() / lab.draw().attributes[0].stride as f32
}

const COLOR_OF_1: &str = "a_color of vertex 1 starts at 1 × 20 + 8 = byte 28 and reads 12 bytes: (0, 1, 0)";

#[test]
fn every_view_points_at_the_same_thing() {
    let mut lab = traced(TRIANGLE);
    let byte_30 = lab.widget("vertices bytes from 20").rect().lerp_inside([10.5 / 20.0, 0.5]);
    let cell = lab.widget("vertices row 1 column 3").rect().center();
    let corner = in_picture(&lab, [-0.5, -0.5]);
    let position_of_1 =
        "a_position of vertex 1 starts at 1 × 20 + 0 = byte 20 and reads 8 bytes: (-0.5, -0.5)";
    let row = lab.widget("a_color stride").rect().center();
    let rule = "a_color of vertex i starts at byte i × 20 + 8 and reads 12 bytes";
    for (place, sum) in [(byte_30, COLOR_OF_1), (corner, position_of_1), (cell, COLOR_OF_1), (row, rule)] {
        hover(&mut lab, place);
        lab.assert_shows(sum);
    }
    lab.click("Vertices");
    assert!(
        lab.value("Vertex row 1")
            .starts_with("1 (-0.5, -0.5) (0, 1, 0) (-0.5, -0.5, 0, 1) (0, 1, 0) (-0.5, -0.5, 0) (")
    );
    lab.click("Vertex row 2");
    assert_eq!(lab.harness.state().bench().focus().unwrap().vertices, [2]);
}

#[test]
fn a_pin_moves_with_the_arrow_keys_until_escape() {
    let mut lab = traced(TRIANGLE);
    let top = in_picture(&lab, [0.0, 0.5]);
    click(&mut lab, top);
    for key in [Key::ArrowDown, Key::ArrowRight, Key::ArrowRight] {
        lab.key(key);
    }
    lab.assert_shows(COLOR_OF_1);
    lab.harness.remove_cursor();
    lab.key(Key::Escape);
    assert_eq!(lab.harness.state().bench().focus(), None);
}

#[test]
fn an_index_leads_to_its_vertex() {
    let mut lab = Lab::new();
    lab.open(&in_repository("tests/cases/correct/indexed.ron"));
    lab.rest();
    let last = lab.widget("order bytes from 6").rect().lerp_inside([0.9, 0.5]);
    hover(&mut lab, last);
    lab.assert_shows("index 5 starts at 5 × 2 + 0 = byte 10 and names vertex 3");
}

#[test]
fn brackets_and_the_rows_edge_are_handles() {
    let mut lab = traced(TRIANGLE);
    let (before, byte) = (lab.preset(), byte_width(&lab));
    let layout = |lab: &Lab| {
        lab.draw()
            .attributes
            .iter()
            .map(|attribute| [attribute.size, attribute.stride, attribute.offset])
            .collect::<Vec<_>>()
    };
    let drags = [
        ("Bracket of a_color", -6.0, [[2, 20, 0], [3, 20, 2]]),
        ("Bracket end of a_color", -4.0, [[2, 20, 0], [2, 20, 8]]),
        ("Stride edge of a_position", -16.0, [[2, 4, 0], [3, 4, 8]]),
    ];
    for (handle, bytes, expected) in drags {
        lab.drag(handle, vec2(bytes * byte, 0.0));
        assert_eq!(layout(&lab), expected, "{handle}");
        lab.command(Key::Z);
        assert_eq!(lab.preset(), before, "{handle} is one undo step");
    }
}

#[test]
fn a_vertex_is_dragged_to_its_new_numbers_in_one_undo_step() {
    let mut lab = traced(TRIANGLE);
    let (before, from, to) = (lab.preset(), in_picture(&lab, [0.0, 0.5]), in_picture(&lab, [-0.4, 0.8]));
    hover(&mut lab, from);
    press(&mut lab, from, true);
    (1..=4).for_each(|step| lab.harness.hover_at(from.lerp(to, step as f32 / 4.0)));
    press(&mut lab, to, false);
    lab.rest();
    let number = |column| lab.value(&format!("vertices row 0 column {column}")).parse::<f32>().unwrap();
    assert!((number(0) + 0.4).abs() < 0.01 && (number(1) - 0.8).abs() < 0.01, "{}", lab.buffer_text(0));
    assert!(lab.buffer_text(0).contains(", 1, 0, 0, // top\n-0.5, -0.5, 0, 1, 0, // left"));
    lab.command(Key::Z);
    assert_eq!(lab.preset(), before);
}

#[test]
fn a_clicked_pixel_leads_back_to_its_bytes() {
    let mut lab = traced(TRIANGLE);
    let inside = in_picture(&lab, INSIDE);
    click(&mut lab, inside);
    lab.assert_shows("From triangle 0 of shaded");
    let weight = |name: &String| name.strip_prefix("weight ")?.parse::<f32>().ok();
    let weights: Vec<f32> = lab.names().iter().filter_map(weight).collect();
    assert!(
        weights.len() == 3 && weights.iter().zip([0.3, 0.2, 0.5]).all(|(a, b)| (a - b).abs() < 0.01),
        "{weights:?}"
    );
    lab.assert_shows("a_color of vertex 1: (0, 1, 0) from bytes 28 to 39");
    lab.click("vertex 2");
    lab.assert_shows("of vertex 2 starts at 2 × 20 + 0 = byte 40");

    let outside = in_picture(&lab, [0.8, 0.8]);
    click(&mut lab, outside);
    lab.assert_shows("this is the clear colour");
}

#[test]
fn the_picture_is_built_vertex_by_vertex() {
    let mut lab = traced(TRIANGLE);
    lab.choose(&["Next vertex", "Next vertex"]);
    lab.assert_shows("a_color = (0, 1, 0) from bytes 28 to 39");
    lab.assert_shows("It completes no triangle");
    lab.assert_color(INSIDE, BLACK);
    lab.click("Next vertex");
    lab.assert_shows("It completes triangle 0 (0, 1, 2)");
    lab.assert_color(INSIDE, MIXED);
    assert!(!lab.is_edited());
}

#[test]
fn arranging_shows_the_bytes_and_keeps_the_picture() {
    let mut lab = traced(TRIANGLE);
    let picture = lab.picture();
    for (choice, buffers) in [
        ("Split into separate buffers", 2),
        ("Make planar", 1),
        ("Index, merging repeats", 2),
        ("Un-index", 1),
        ("Pack a_color as u8, normalized", 1),
    ] {
        lab.choose(&["Arrange", choice]);
        assert_eq!(lab.preset().buffers.len(), buffers, "{choice}");
        assert!(is_same(&lab.picture(), &picture), "{choice}");
    }
    lab.assert_shows("3 vertices › 1 triangle › 0 clipped › 0 culled › ");
}

#[test]
fn only_a_change_that_matters_is_captured_or_uploaded() {
    let rows: String = (0..3000).map(|row| format!("0.{row}, 0.5, 1, 0, 0,\n")).collect();
    let mut lab = traced(&TRIANGLE.replace("// x y r g b\n", &rows));
    let counts = |lab: &Lab| (lab.statistics().captures, lab.statistics().buffer_bytes_sent);
    let before = counts(&lab);
    let corner = in_picture(&lab, [0.0, 0.5]);
    hover(&mut lab, corner);
    lab.choose(&["Vertices", "Fragment"]);
    lab.replace_in("Fragment shader", "1.0", "0.5");
    lab.rest();
    assert_eq!(counts(&lab), before);

    lab.enter(&lab.name_with(" column 1"), "7");
    lab.rest();
    let (captures, bytes) = counts(&lab);
    assert!(
        captures == before.0 + 1 && (4..=16).contains(&(bytes - before.1)),
        "{captures} {bytes} after {before:?}"
    );
}

#[test]
fn strange_data_is_shown_for_what_it_is() {
    let cases = [
        ("0.0, 0.5, 1", "NaN, 0.5, 1", "NaN"),
        ("0.0, 0.5, 1", "inf, 0.5, 1", "inf"),
        ("0.0, 1.0);", "0.0, 0.0);", "w = 0"),
        ("0.0, 1.0);", "0.0, -1.0);", "behind the eye"),
        ("stride: 20),", "stride: 2048),", "0 triangles"),
        ("offset: 8", "offset: 2000000000", "0 vertices"),
        ("stride: 20),", "stride: -99999999999),", "the draw is skipped"),
        ("// x y r g b", "/*", "0 vertices"),
    ];
    for (old, new, word) in cases {
        let mut lab = traced(&TRIANGLE.replace(old, new));
        lab.choose(&["Vertices"]);
        let row = if lab.shows("Vertex row 0") { lab.value("Vertex row 0") } else { String::new() };
        assert!(row.contains(word) || lab.shows(word), "{new}: {row}");
        lab.click("Scene layout");
        lab.assert_shows("Spaces");
    }
}

#[test]
fn a_tiny_window_does_not_crash() {
    let mut lab = traced(TRIANGLE);
    for size in [[640.0, 400.0], [200.0, 160.0], [60.0, 900.0], [1.0, 1.0], [1440.0, 900.0]] {
        lab.harness.set_size(size.into());
        lab.rest();
    }
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn the_step_slider_counts_a_large_moving_draw_and_stops_its_clock() {
    let mut lab = Lab::with(
        r#"Preset(format: 1, draws: [(mode: Points, count: 9,
        vertex: Text("uniform float time; void main() { gl_Position = vec4(sin(time), 0, 0, 1); gl_PointSize = 1.0; }"),
        fragment: Text("void main() { gl_FragColor = vec4(1); }"))])"#,
    );
    lab.harness.run_steps(10);
    lab.assert_shows("all 9");
    lab.paste("count", "30000");
    lab.assert_shows("all 30,000");
    lab.click("Next vertex");
    lab.rest();
    assert!(lab.shows("1 / 30,000") && lab.shows("Play") && lab.shows("Vertex 0."));
}

#[test]
fn a_culled_triangle_of_huge_numbers_has_its_ghost_inside_the_picture() {
    let corners =
        [("0.0, 0.5,", "-0.5, 1e30,"), ("\n-0.5, -0.5,", "\n2, -1e30,"), ("\n0.5, -0.5,", "\n0.5, -1e30,")];
    let huge = corners.iter().fold(TRIANGLE.to_owned(), |text, (old, new)| text.replace(old, new));
    let lab = traced(&huge.replace("name: \"shaded\",", "state: (cull: FrontAndBack),"));
    let picture = lab.widget("The picture").rect();
    let over_it = lab
        .harness
        .output()
        .shapes
        .iter()
        .filter(|clipped| picture.expand(1.0).contains_rect(clipped.clip_rect));
    let dashes: Vec<_> =
        over_it.filter(|clipped| matches!(clipped.shape, egui::Shape::LineSegment { .. })).collect();
    assert!(dashes.len() > 20, "there are {} dashes", dashes.len());
    assert!(
        dashes.iter().all(|clipped| picture.expand(2.0).contains_rect(clipped.shape.visual_bounding_rect()))
    );
}

#[test]
fn a_float_target_s_pixel_shows_its_real_values() {
    let floats = r#"targets: [(name: "state", format: Rgba32F)], draws: [(target: "state","#;
    let mut lab = traced(&triangle_colored("", "vec4(-2.5, 300, 0.125, 1)").replace("draws: [(", floats));
    lab.choose(&["Look at", "state"]);
    lab.rest();
    let inside = in_picture(&lab, INSIDE);
    click(&mut lab, inside);
    lab.assert_shows("is (-2.5, 300, 0.125, 1)");
}
