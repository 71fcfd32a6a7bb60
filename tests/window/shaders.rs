use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use crate::support::*;

const STALE: &str = "This is the last one that worked";

#[test]
fn each_keystroke_recompiles_and_the_last_good_picture_stays() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Fragment", "Fragment shader"]);
    lab.command(Key::End);
    lab.key(Key::ArrowLeft);
    lab.type_keys("color.r = 1.0");
    lab.assert_shows(STALE);
    lab.assert_color(INSIDE, MIXED);
    lab.type_keys(";");
    assert!(!lab.shows(STALE));
    lab.assert_color(INSIDE, [255, 51, 128]);
}

#[test]
fn the_last_good_shader_draws_new_data_but_never_another_file() {
    let mut lab = Lab::with(TRIANGLE);
    lab.replace_in("Vertex shader", "= a_color", "= missing");
    lab.enter("vertices row 0 column 2", "0");
    lab.assert_color(INSIDE, [0, 51, 128]);
    lab.command(Key::S);
    lab.open(&lab.write("broken.ron", &TRIANGLE.replace("= a_color", "= missing")));
    lab.assert_shows("its draw is left out");
    lab.assert_color(INSIDE, BLACK);
}

#[test]
fn a_click_in_the_log_goes_to_the_line() {
    let mut lab = Lab::with(&triangle_colored("", "vec4(missing, 1.0)"));
    lab.click("Compile log");
    lab.click(&lab.name_with("fragment line 6"));
    lab.type_keys("vec3 missing = vec3(0, 1, 0); ");
    let source = lab.value("Fragment shader");
    assert_eq!(source.lines().nth(5), Some("    vec3 missing = vec3(0, 1, 0); color = vec4(missing, 1.0);"));
    lab.assert_shows("Every shader compiled and linked");
    lab.assert_color(INSIDE, GREEN);
}

#[test]
fn the_log_counts_the_users_lines_and_shows_the_drivers_text_on_request() {
    let mut lab = Lab::new();
    // With no `#version`, the driver is given more lines than these.
    lab.open(&in_repository("tests/cases/correct/webgl1.ron"));
    lab.paste("Vertex shader", "attribute vec2 a_position;\nvoid main() {\n  gl_Position = missing;\n}");
    lab.click("Compile log");
    lab.assert_shows("vertex line 3");
    lab.click("Raw");
    assert!(!lab.shows("vertex line 3"));
    let raw = lab.harness.state().bench().plan().draws[0].program.latest.raw_log.clone();
    assert!(raw.contains("missing"), "{raw}");
    lab.assert_shows(&raw);
}

#[test]
fn a_geometry_shader_is_added_edited_and_removed() {
    let mut lab = Lab::with(TRIANGLE);
    let before = lab.preset();
    lab.click("+ Geometry");
    assert_eq!(lab.problems(), [""; 0]);
    lab.assert_color(INSIDE, MIXED);
    lab.replace_in("Geometry shader", "EmitVertex", "gl_Position.y *= -1.0; EmitVertex");
    lab.assert_color([INSIDE[0], -INSIDE[1]], MIXED);
    lab.click("Remove the geometry shader");
    assert_eq!(lab.preset(), before);
}

const FRAGMENT: &str = "Fragment shader";

/// The fragment shader's last statement sets this colour, on line 6, and the cursor is after it.
fn editing(color: &str) -> Lab {
    let mut lab = Lab::with(&triangle_colored("", color));
    lab.choose(&["Fragment", FRAGMENT]);
    lab.command(Key::End);
    lab.key(Key::ArrowUp);
    lab.key(Key::End);
    lab
}

fn line(lab: &Lab, number: usize) -> String {
    lab.value(FRAGMENT).lines().nth(number - 1).unwrap().to_owned()
}

fn key_event(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

/// The middle of a character, both counted from 1. JetBrains Mono is 0.6 of its size wide.
fn place(lab: &Lab, line: usize, column: usize) -> Pos2 {
    lab.widget(FRAGMENT).rect().min
        + vec2(2.0 + 7.5 * (column as f32 - 0.5), 8.0 + 20.0 * (line as f32 - 0.5))
}

/// Presses at the first point and lets go at the last, with Ctrl held.
fn drag_with_command(lab: &mut Lab, points: &[Pos2]) {
    let modifiers = Modifiers::COMMAND;
    let button =
        |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    lab.harness.event(Event::ModifiersChanged(modifiers));
    lab.harness.hover_at(points[0]);
    lab.harness.event(button(points[0], true));
    points.iter().for_each(|&point| lab.harness.hover_at(point));
    lab.harness.event(button(points[points.len() - 1], false));
    lab.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    lab.settle();
}

#[test]
fn a_shader_typed_key_by_key_is_what_was_meant() {
    let source = "#version 300 es\nprecision highp float;\nout vec4 col;\nvoid main() {\n    // the co\n    \
                  float s = 1.;\n    if (s > 0.) {\n        col = vec4(s\n            * vec3(0, 1, 0), 1).rgba;\n    \
                  } else\n    s = col.r\n    ;\n}";
    let mut lab = editing("vec4(1)");
    lab.command(Key::A);
    for (index, line) in source.lines().enumerate() {
        if index > 0 {
            lab.key(Key::Enter);
        }
        lab.type_keys(line.trim());
    }
    assert_eq!(lab.value(FRAGMENT), source);
    lab.assert_color(INSIDE, GREEN);
}

#[test]
fn keys_that_arrive_in_one_frame_keep_their_order() {
    let mut lab = editing("vec4(1)");
    let [left, right] = [Key::ArrowLeft, Key::ArrowRight].map(|key| key_event(Modifiers::NONE, key));
    let text = |text: &str| Event::Text(text.to_owned());
    let mut events = vec![text("f"), text("("), left, text("g"), right, text("1"), text(")")];
    // The harness leaves out the hook that eframe calls before each frame.
    for _ in 0..8 {
        let (ctx, mut input) = (lab.harness.ctx.clone(), egui::RawInput::default());
        input.events.append(&mut events);
        eframe::App::raw_input_hook(lab.harness.state_mut(), &ctx, &mut input);
        lab.harness.input_mut().events = input.events;
        lab.harness.step();
    }
    assert_eq!(line(&lab, 6), "    color = vec4(1);fg(1)");
}

#[test]
fn a_suggestion_is_taken_by_tab_by_choice_or_by_a_click() {
    let mut lab = editing("vec4(1)");
    lab.type_keys(" smoo");
    lab.assert_shows("Eases from 0 to 1");
    lab.key(Key::Tab);
    lab.type_keys(" v_color.");
    lab.key(Key::ArrowDown);
    lab.key(Key::Enter);
    lab.type_keys(" gl_Fr");
    lab.click("Suggestion gl_FrontFacing");
    lab.type_keys(" nor");
    lab.key(Key::Escape);
    lab.type_keys(";");
    assert_eq!(line(&lab, 6), "    color = vec4(1); smoothstep v_color.y gl_FrontFacing nor;");
}

#[test]
fn other_keyboards_type_and_comment() {
    let mut lab = editing("vec4(1)");
    // A German keyboard: AltGr+7 is `{`, and Shift+7 is `/`.
    lab.harness.event(key_event(Modifiers::CTRL | Modifiers::COMMAND | Modifiers::ALT, Key::D));
    lab.type_keys("{");
    lab.harness.event(Event::Ime(ImeEvent::Preedit { text: "´".to_owned(), active_range_chars: None }));
    lab.harness.event(Event::Ime(ImeEvent::Commit("é".to_owned())));
    lab.type_keys("}");
    lab.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Slash);
    assert_eq!(line(&lab, 6), "    // color = vec4(1);{é}");
    assert_eq!(line(&lab, 7), "}");
}

#[test]
fn the_bar_finds_replaces_and_goes_to_a_line() {
    let mut lab = editing("vec4(v_color, 1.0)");
    lab.key(Key::Escape);
    lab.command(Key::H);
    lab.type_keys("color");
    lab.assert_shows("1 of 4");
    lab.press(Modifiers::SHIFT, Key::Enter);
    lab.assert_shows("4 of 4");
    lab.click("Whole words");
    lab.click("Replace with");
    lab.type_keys("paint");
    lab.click("Replace all");
    lab.key(Key::Escape);
    assert_eq!(line(&lab, 6), "    paint = vec4(v_color, 1.0);");
    lab.assert_color(INSIDE, MIXED);
    lab.command(Key::G);
    lab.type_keys("3");
    lab.key(Key::Enter);
    lab.type_keys("smooth ");
    assert_eq!(line(&lab, 3), "smooth in vec3 v_color;");
}

#[test]
fn the_menu_acts_on_the_selection() {
    let mut lab = editing("vec4(1)");
    lab.command(Key::A);
    let pos = place(&lab, 3, 2);
    lab.harness.hover_at(pos);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Secondary, Modifiers::NONE);
        lab.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    lab.settle();
    lab.click("Comment or uncomment");
    assert!(lab.value(FRAGMENT).lines().all(|line| line.starts_with("// ")));
    lab.command(Key::K);
    lab.assert_color(INSIDE, WHITE);
    assert_eq!(line(&lab, 7), "}");
}

#[test]
fn a_dragged_number_is_one_edit_and_undo_goes_to_it() {
    let mut lab = editing("vec4(v_color * 0.0, 1.0)");
    let from = place(&lab, 6, 29);
    drag_with_command(&mut lab, &[0.0, 30.0, 90.0, 150.0].map(|x| from + vec2(x, 0.0)));
    assert_eq!(line(&lab, 6), "    color = vec4(v_color * 1.00, 1.0);");
    lab.assert_color(INSIDE, MIXED);
    lab.click(FRAGMENT);
    lab.command(Key::Z);
    assert!(!lab.is_edited());
    lab.type_keys("5");
    assert_eq!(line(&lab, 6), "    color = vec4(v_color * 0.50, 1.0);");
}

#[test]
fn a_word_is_explained_and_followed() {
    let mut lab = editing("abs(v_color).rgbb");
    (10..=14).for_each(|column| lab.harness.hover_at(place(&lab, 6, column)));
    lab.harness.run_steps(30);
    lab.assert_shows("without its sign");
    let name = place(&lab, 6, 19);
    drag_with_command(&mut lab, &[name]);
    lab.type_keys("tone");
    assert_eq!(line(&lab, 3), "in vec3 tone;");
}

#[test]
fn a_swatch_opens_a_picker() {
    let mut lab = editing("vec4(0.0, 1.0, 0.0, 1.0)");
    lab.click("Colour 1 on line 6");
    let red = lab.harness.query_all_by_role(egui::accesskit::Role::SpinButton).rev().nth(2).unwrap();
    red.click();
    lab.settle();
    lab.type_keys("255");
    lab.key(Key::Enter);
    assert_eq!(line(&lab, 6), "    color = vec4(1.0, 1.0, 0.0, 1.0);");
    lab.assert_color(INSIDE, [255, 255, 0]);
}

#[test]
fn a_call_shows_its_parameters_while_it_is_typed() {
    let mut lab = Lab::with(TRIANGLE);
    lab.replace_in(
        "Vertex shader",
        "void main",
        "float glow(vec2 spot, float size) { return size; }\nvoid main",
    );
    lab.put_cursor_before("Vertex shader", "gl_Position");
    lab.type_keys("glow(atan(");
    lab.assert_shows("genType atan(genType slope)");
    lab.type_keys("1.0, ");
    assert!(lab.shows("genType atan(genType y, genType x)") && !lab.shows("atan(genType slope)"));
    lab.type_keys("2.0), ");
    let is_hinted = |lab: &Lab| lab.names().iter().any(|name| name == "float glow(vec2 spot, float size)");
    assert!(is_hinted(&lab));
    lab.key(Key::Escape);
    assert!(!is_hinted(&lab) && lab.widget("Vertex shader").is_focused());
}

#[test]
fn renaming_an_input_takes_its_attribute_along_in_one_step() {
    let mut lab = Lab::with(TRIANGLE);
    let before = lab.preset();
    lab.put_cursor_before("Vertex shader", "a_color");
    lab.press(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::R);
    lab.type_keys("a_position");
    lab.key(Key::Enter);
    lab.assert_shows("is in use already");
    lab.command(Key::A);
    lab.type_keys("a_tint");
    lab.key(Key::Enter);
    lab.rest();
    assert!(!lab.value("Vertex shader").contains("a_color"));
    assert_eq!(lab.draw().attributes[1].name.as_deref(), Some("a_tint"));
    lab.assert_color(INSIDE, MIXED);
    lab.command(Key::Z);
    assert!(lab.preset() == before);
}
