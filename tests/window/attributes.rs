use egui::{Key, Modifiers};

use crate::support::*;

#[test]
fn stride_and_offset_take_sums() {
    let mut lab = Lab::with(&TRIANGLE.replace("stride: 20", "stride: 0").replace("offset: 8", "offset: 0"));
    lab.enter("a_position stride", "5 * 4");
    lab.enter("a_color stride", "5 * sizeof(float)");
    lab.enter("a_color offset", "2*4");
    let read: Vec<_> = lab.draw().attributes.iter().map(|a| (a.stride, a.offset)).collect();
    assert_eq!(read, [(20, 0), (20, 8)]);
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn escape_puts_the_value_back() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("a_position stride");
    lab.type_keys("8");
    assert_eq!(lab.draw().attributes[0].stride, 8);
    lab.key(Key::Escape);
    assert!(!lab.is_edited());
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn half_a_sum_is_dropped_however_the_cell_is_left() {
    let ways: [Action; 4] = [
        ("Enter", |lab| lab.key(Key::Enter)),
        ("a click", |lab| lab.click("a_position size")),
        ("Tab", |lab| lab.key(Key::Tab)),
        ("Shift+Tab", |lab| lab.press(Modifiers::SHIFT, Key::Tab)),
    ];
    let mut lab = Lab::with(TRIANGLE);
    for (way, leave) in ways {
        lab.click("a_color offset");
        lab.type_keys("2 *");
        leave(&mut lab);
        assert_eq!(lab.draw().attributes[1].offset, 8, "left by {way}");
    }
}

#[test]
fn an_illegal_value_is_kept_and_its_problem_leads_back_to_it() {
    let mut lab = Lab::with(TRIANGLE);
    lab.enter("a_color size", "12");
    assert_eq!(lab.draw().attributes[1].size, 12);
    lab.assert_color(INSIDE, BLACK);
    lab.rest();
    lab.click("The size of a_color counts bytes, not components");
    lab.type_keys("3");
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn an_input_with_no_row_is_fed_in_one_click() {
    let mut lab = Lab::with(TRIANGLE);
    let before = lab.preset();
    assert!(!lab.shows("Feed a_color"));
    lab.choose(&["More of a_color", "Remove a_color"]);
    lab.assert_color(INSIDE, BLACK);
    lab.click("Feed a_color");
    assert_eq!(lab.preset(), before);
    assert!(!lab.shows("Feed a_color"));
}

#[test]
fn a_disabled_input_reads_its_constant() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["More of a_color", "a_color enabled"]);
    lab.assert_color(INSIDE, BLACK);
    lab.enter("a_color constant x", "1");
    lab.enter("a_color constant z", "0.2");
    lab.assert_color(INSIDE, [255, 0, 51]);
}

#[test]
fn type_normalized_divisor_and_location_reach_the_picture() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("More of a_color");
    lab.enter("a_color divisor", "1");
    lab.assert_color(INSIDE, RED);
    // The float 1 is the bytes 00 00 80 3F.
    lab.choose(&["a_color type", "u8", "a_color normalized"]);
    lab.assert_color(INSIDE, [0, 0, 0x80]);
    lab.enter("attribute 1 input", "1");
    assert_eq!(lab.draw().attributes[1].location, Some(1));
    lab.assert_color(INSIDE, [0, 0, 0x80]);
}

#[test]
fn a_new_input_gets_starter_values_and_the_triangle_stays() {
    for button in ["Feed a_tint", "Add an attribute"] {
        let mut lab = Lab::with(&TRIANGLE.replace("in vec3 a_color;", "in vec3 a_color, a_tint;"));
        lab.replace_in("Vertex shader", "= a_color;", "= a_color * a_tint;");
        lab.assert_color(INSIDE, BLACK);
        lab.click(button);
        lab.assert_color(INSIDE, MIXED);
        assert!(lab.buffer_text(0).contains("0.0, 0.5, 1, 0, 0, 1, 0, 0, // top"), "{}", lab.buffer_text(0));
        lab.click("Add an attribute");
        assert_eq!(lab.draw().attributes.len(), 4);
        lab.assert_color(INSIDE, MIXED);
    }
}

#[test]
fn an_input_can_be_fed_before_it_is_used() {
    let mut lab = Lab::with(&TRIANGLE.replace("in vec3 a_color;", "in vec3 a_color, a_tint;"));
    lab.click("Feed a_tint");
    lab.replace_in("Vertex shader", "= a_color;", "= a_tint;");
    lab.assert_color(INSIDE, MIXED);
}
