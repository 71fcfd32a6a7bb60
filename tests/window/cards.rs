//! The editor's lines on the screen: findings under them, wrapping, and room for a shader.

use egui::{Key, Rect, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::{exercises::exercise, live::click_picture, support::*};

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
    let title = in_editor(&lab, "nothing").unwrap().rect();
    assert!((0.0..20.0).contains(&(title.top() - row_with(&lab, "nothing").bottom())));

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
