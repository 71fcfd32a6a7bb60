//! The editor's lines on the screen: findings under them, wrapping, and room for a shader.

use egui::{Key, Rect, Shape, accesskit::Role, epaint::ClippedShape};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::{exercises::exercise, live::click_picture, spaces, support::*};

const EDITOR: &str = "Vertex shader";

fn opened(ron: &str) -> Lab {
    let mut lab = Lab::with(ron);
    lab.rest();
    lab
}

/// Each row of an editor's text, and where it is.
fn rows(lab: &Lab, editor: &str) -> Vec<(String, Rect)> {
    lab.widget(editor).children().map(|row| (row.value().unwrap_or_default(), row.rect())).collect()
}

#[track_caller]
fn row_with(lab: &Lab, text: &str) -> Rect {
    rows(lab, EDITOR).into_iter().find(|(row, _)| row.contains(text)).expect(text).1
}

/// What lies over the editor, and so is no part of the Problems pane.
fn in_editor<'a>(lab: &'a Lab, name: &'a str) -> Option<egui_kittest::Node<'a>> {
    let editor = lab.widget(EDITOR).rect();
    let mut named = lab.harness.query_all_by_label_contains(name);
    named.find(|node| node.accesskit_node().role() != Role::TextRun && editor.contains_rect(node.rect()))
}

#[test]
fn a_card_stands_between_its_line_and_the_next_and_its_fix_works() {
    let mut lab = opened(&TRIANGLE.replace("vec4(a_position", "vec4(a_postion"));
    let title = in_editor(&lab, "a_postion is misspelt").unwrap().rect();
    let label = lab.harness.state().bench().findings()[0].fix.as_ref().unwrap().label.replace('`', "");
    let fix = in_editor(&lab, &label).unwrap();
    assert!(row_with(&lab, "gl_Position").bottom() <= title.top());
    assert!(fix.rect().bottom() <= row_with(&lab, "v_color = ").top());
    assert!(!fix.accesskit_node().is_focused());
    fix.scroll_to_me();
    lab.harness.run_steps(3);
    in_editor(&lab, &label).unwrap().click();
    lab.settle();
    lab.rest();
    lab.assert_color(INSIDE, MIXED);
    assert!(lab.widget(EDITOR).is_focused(), "typing can go on");
    assert_eq!(row_with(&lab, "gl_Position").bottom(), row_with(&lab, "v_color = ").top());
}

#[test]
fn cards_neither_come_nor_go_while_someone_types() {
    let mut lab = opened(TRIANGLE);
    let spread = |lab: &Lab| row_with(lab, "void main").top() - row_with(lab, "in vec3 a_color").top();
    let plain = spread(&lab);
    let type_slowly = |lab: &mut Lab, text: &str, expected: f32| {
        for character in text.chars() {
            lab.type_keys(&character.to_string());
            // Long enough for the findings to come.
            lab.harness.run_steps((0.8 / FRAME_SECONDS) as usize);
            assert_eq!(spread(lab), expected, "after {character}");
        }
        lab.rest();
        lab.harness.run_steps((2.5 / FRAME_SECONDS) as usize);
    };
    lab.put_cursor_before(EDITOR, "\nout vec3");
    type_slowly(&mut lab, " const float x = y;", plain);
    let with_card = spread(&lab);
    assert!(with_card > plain + 40.0 && lab.widget(EDITOR).is_focused());
    (0..2).for_each(|_| lab.key(Key::Backspace));
    type_slowly(&mut lab, "1.0;", with_card);
    assert_eq!(spread(&lab), plain);
}

#[test]
fn in_an_exercise_a_card_has_only_the_compilers_words_until_the_cause_is_asked_for() {
    let mut lab = opened(&exercise("").replace("vec4(a_position", "vec4(a_postion"));
    assert!(in_editor(&lab, "has an error at line 6").is_some());
    assert!(!lab.shows("misspelt") && !lab.shows("Why?"));
    lab.choose(&["Problems", "Tell me what is wrong"]);
    lab.rest();
    assert!(in_editor(&lab, "a_postion is misspelt").is_some());
}

#[test]
fn a_wrapped_line_fits_and_keeps_its_value_and_the_next_its_card() {
    let long = format!("v_color = a_color{} * 1.0;", " + 0.0".repeat(30));
    let mut lab = opened(&TRIANGLE.replace("v_color = a_color;", &long));
    let (text, lines) = (lab.value(EDITOR), rows(&lab, EDITOR).len());
    lab.click("Wrap");
    let room = lab.widget("Wrap").rect().right() + 200.0;
    assert!(rows(&lab, EDITOR).len() > lines && rows(&lab, EDITOR).iter().all(|(_, row)| row.right() < room));
    assert_eq!(lab.value(EDITOR), text);

    lab.replace_in(EDITOR, "* 1.0;", "* 1.0;\n    v_color.r = nothing;");
    lab.rest();
    let title = lab.harness.state().bench().findings()[0].title.replace('`', "");
    let title = in_editor(&lab, &title).unwrap().rect();
    let below = title.top() - row_with(&lab, "nothing").bottom();
    assert!((0.0..20.0).contains(&below), "{below} {:?}", rows(&lab, EDITOR));

    lab.command(Key::Z);
    lab.rest();
    click_picture(&mut lab, [0.5, -0.5]);
    let editor = lab.widget(EDITOR).rect();
    let values = lab.harness.query_all_by_label("(0, 0, 1)").map(|node| node.rect());
    let values = values.filter(|rect| editor.contains(rect.min));
    let ends = rows(&lab, EDITOR).into_iter().rfind(|(row, _)| row.contains("1.0;")).unwrap();
    let (value, end) = (values.max_by(|a, b| a.top().total_cmp(&b.top())).unwrap(), ends.1);
    assert!(value.left() > end.right() && value.top() == end.top(), "{value:?} {end:?}");
}

#[test]
fn a_small_laptop_shows_30_lines_of_80_columns_with_their_values() {
    let mut lab = Lab::start([1366.0, 768.0], 1.0, None);
    lab.fit_layouts();
    lab.choose(&["File", "New", "Full-screen shader"]);
    // The loop brings up the second of the bars that take room from the text.
    let start = "#version 300 es\nprecision highp float; out vec4 color; void main() { vec3 v;\n\
        for (int i = 0; i < 2; i++) color += vec4(0.1);\n";
    let line = format!("{:/<80}\n", "v = vec3(-0.125, 0.625, 0.875); ");
    lab.paste("Fragment shader", &format!("{start}{}color.rgb += v; }}", line.repeat(27)));
    lab.command(Key::Home);
    lab.rest();
    click_picture(&mut lab, [0.0, 0.0]);
    lab.wait_for("Next turn");

    let (rows, picture) = (rows(&lab, "Fragment shader"), lab.widget("The picture").rect());
    let bar = lab.widget("Next turn").rect();
    assert!(rows[0].1.top() >= lab.widget("Fragment").rect().bottom() && rows[29].1.bottom() <= bar.top());
    let values: Vec<Rect> =
        lab.harness.query_all_by_label("(-0.125, 0.625, 0.875)").map(|it| it.rect()).collect();
    for (_, row) in &rows[3..30] {
        let value = values.iter().find(|value| value.top() == row.top()).expect("a value beside each line");
        assert!(row.right() < value.left() && value.right() < picture.left(), "{row:?} {value:?}");
    }
}

#[test]
fn the_line_that_spaces_stands_at_is_lit_and_in_sight() {
    let apart = format!("{}    vec4 seen", "\n".repeat(60));
    let mut lab = spaces::opened(&spaces::LIT.replace("    vec4 seen", &apart));
    lab.click("Scene layout");
    for (space, line) in [("View", "vec4 seen"), ("World", "vec4 world")] {
        spaces::go_to(&mut lab, space);
        let row = row_with(&lab, line);
        let is_band = |clipped: &ClippedShape| match &clipped.shape {
            Shape::Vec(shapes) => shapes.iter().map(Shape::visual_bounding_rect).any(|band| {
                band.y_range() == row.y_range()
                    && band.contains_rect(row)
                    && clipped.clip_rect.contains_rect(row)
            }),
            _ => false,
        };
        assert!(lab.harness.output().shapes.iter().any(is_band), "{space}");
    }
}
