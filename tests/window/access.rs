//! Everything has an accessible name, and can be reached by keyboard.

use egui::{
    Key, Modifiers, OutputCommand,
    accesskit::{Action, Role},
};
use egui_kittest::{
    Node,
    kittest::{NodeT, Queryable},
};

use crate::{exercises::exercise, sharing::share, steps::lesson, support::*};

/// A click on text only selects it, and what scrolls follows the keyboard.
fn is_control(node: &Node<'_>) -> bool {
    let node = node.accesskit_node();
    !node.is_disabled()
        && !matches!(node.role(), Role::Label | Role::ScrollBar)
        && node.data().supports_action(Action::Click)
}

/// By Tab, or by the cursor of a table that Tab reaches.
fn is_reached(node: &Node<'_>) -> bool {
    let around = std::iter::successors(node.parent(), Node::parent);
    let mut stops = around.filter(|node| node.accesskit_node().role() == Role::Grid).chain([*node]);
    stops.any(|node| node.accesskit_node().data().supports_action(Action::Focus))
}

#[track_caller]
fn assert_accessible(lab: &Lab, when: &str) {
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0], "after {when}");
    let for_the_mouse_alone: Vec<_> = lab
        .harness
        .root()
        .children_recursive()
        .filter(|node| is_control(node) && !is_reached(node))
        .map(|node| (node.accesskit_node().role(), node.accesskit_node().label()))
        .collect();
    assert!(for_the_mouse_alone.is_empty(), "after {when}, no key reaches {for_the_mouse_alone:?}");
}

#[track_caller]
fn visit(lab: &mut Lab, names: &[&str]) {
    for name in names {
        lab.click(name);
        assert_accessible(lab, name);
    }
}

#[track_caller]
fn tab_to(lab: &mut Lab, name: &str) {
    let is_reached = (0..80).any(|_| {
        lab.key(Key::Tab);
        lab.widget(name).is_focused()
    });
    assert!(is_reached, "Tab does not reach {name}");
}

fn keys(lab: &mut Lab, keys: &[Key]) {
    keys.iter().for_each(|&key| lab.key(key));
}

/// Gives a widget the keyboard, and presses keys there.
#[track_caller]
fn keys_in(lab: &mut Lab, name: &str, pressed: &[Key]) {
    lab.widget(name).focus();
    lab.settle();
    keys(lab, pressed);
}

fn focused(lab: &Lab) -> Option<Node<'_>> {
    lab.harness.root().children_recursive().find(Node::is_focused)
}

#[test]
fn the_first_screen_and_its_menus() {
    let mut lab = Lab::start([1280.0, 720.0], 1.0, None);
    visit(&mut lab, &["State", "More of a_color", "Uniforms", "Text", "Edit the lesson"]);
    visit(&mut lab, &["File", "Edit", "View", "Help"]);
}

#[test]
fn textures_and_targets() {
    let mut lab = Lab::with(&triangle_colored("uniform sampler2D image;", "texture(image, vec2(0.5))"));
    visit(&mut lab, &["Uniforms", "image source", "New texture: Checker"]);
    for kind in ["Sky (cube map)", "Image file", "Target to draw into"] {
        visit(&mut lab, &["Add a texture or a target", kind]);
    }
    visit(&mut lab, &["Look at"]);
}

#[test]
fn dispatches_clears_and_further_settings() {
    let mut lab = Lab::with(&triangle_colored("uniform Paint { vec4 paint; };", "paint"));
    visit(
        &mut lab,
        &[
            "Uniforms",
            "paint source",
            "Share with other draws",
            "Paint buffer",
            "New buffer of 16 bytes",
            "State",
        ],
    );
    for setting in ["another target", "clear", "copy from", "colour mask", "transform feedback", "camera"] {
        visit(&mut lab, &["More settings", setting]);
    }
    for kind in ["Compute dispatch", "Clear"] {
        visit(&mut lab, &["Add a draw", kind]);
    }
}

#[test]
fn the_calls_and_the_panes_that_trace() {
    visit(
        &mut Lab::with(TRIANGLE),
        &["GL calls", "Vertices", "Memory", "The picture", "Problems", "More overlays"],
    );
}

#[test]
fn the_gallery() {
    visit(&mut Lab::new(), &["Lessons"]);
}

#[test]
fn a_lesson_and_its_writing_panel() {
    visit(&mut Lab::with(&lesson()), &["Next step", "Edit the lesson", "Add a step from here", "Point at…"]);
}

#[test]
fn an_exercise_and_its_writing_panel() {
    let mut lab = Lab::with(&exercise(""));
    lab.rest();
    visit(&mut lab, &["Show a hint", "Show a hint", "Side by side", "Wipe", "Difference"]);
    visit(&mut lab, &["Edit the lesson", "The solution", "The start", "Add a hint", "Lock a part"]);
}

#[test]
fn the_share_dialogs() {
    let mut lab = Lab::with(TRIANGLE);
    for item in ["Save or copy the picture…", "Record…", "Save as one file…"] {
        share(&mut lab, item);
        lab.settle();
        assert_accessible(&lab, item);
        tab_to(&mut lab, "Cancel");
        lab.key(Key::Enter);
        assert!(!lab.names().contains(&"Cancel".to_owned()), "{item} stays open");
    }
}

#[test]
fn tab_goes_once_round_the_window_past_tables_and_editors() {
    let mut lab = Lab::with(TRIANGLE);
    let mut stops: Vec<String> = Vec::new();
    while stops.iter().filter(|name| *name == "File").count() < 2 {
        assert!(stops.len() < 100, "Tab is caught: {stops:?}");
        lab.key(Key::Tab);
        let stop = focused(&lab).filter(|node| node.accesskit_node().role() != Role::Window);
        stops.extend(stop.map(|node| {
            node.accesskit_node()
                .label()
                .unwrap_or_else(|| panic!("the stop at {:?} has no name", node.rect()))
        }));
        if lab.widget("Vertex shader").is_focused() {
            lab.key(Key::Escape);
        }
    }
    let in_order =
        ["Row 0", "a_color offset", "Vertex shader", "vertices bytes from 0", "The picture", "The notes"];
    let places = in_order.map(|name| stops.iter().position(|stop| stop == name));
    assert!(places[0].is_some() && places.is_sorted(), "{stops:?}");
    assert!(!stops.iter().any(|stop| stop.contains(" row ")) && !lab.is_edited(), "{stops:?}");

    keys_in(&mut lab, "The numbers of vertices", &[Key::Tab]);
    lab.press(Modifiers::SHIFT, Key::Tab);
    assert!(lab.widget("Row 0").is_focused());
}

#[test]
fn a_buffers_numbers_and_rows_are_edited_by_keyboard() {
    use Key::*;
    let mut lab = Lab::with(TRIANGLE);
    let rows = |lab: &Lab| -> Vec<String> {
        let numbers = |line: &str| line.split("//").next().unwrap().replace([',', ' '], "");
        lab.buffer_text(0).lines().map(numbers).filter(|row| !row.is_empty()).collect()
    };
    keys_in(&mut lab, "The numbers of vertices", &[ArrowDown, ArrowDown, ArrowRight, ArrowRight, Enter]);
    lab.type_keys("7");
    keys(&mut lab, &[Enter, ArrowUp, Enter]);
    lab.type_keys("8");
    keys(&mut lab, &[Escape, ArrowLeft, ArrowLeft, Enter, Enter]);
    assert_eq!(rows(&lab), ["0.00.5100", "-0.5-0.5010", "-0.5-0.5010", "0.57001"]);
    keys(&mut lab, &[Home, Enter, ArrowDown, Enter, End, Enter]);
    assert_eq!(rows(&lab), ["-0.5-0.5010", "-0.5-0.5010", "0.57001", "00000"]);
}

#[test]
fn bytes_vertices_calls_and_pixels_are_followed_by_keyboard() {
    use Key::*;
    let mut lab = Lab::with(TRIANGLE);
    keys_in(&mut lab, "The bytes of vertices", &[ArrowDown]);
    keys(&mut lab, &[ArrowRight; 8]);
    lab.assert_shows("a_color of vertex 1 starts at 1 × 20 + 8 = byte 28");
    keys_in(&mut lab, "Vertices", &[Enter]);
    keys_in(&mut lab, "The vertex table", &[End]);
    lab.assert_shows("a_position of vertex 2 starts at");

    keys_in(&mut lab, "GL calls", &[Enter]);
    keys_in(&mut lab, "The calls", &[End]);
    lab.assert_shows("gl.drawArrays(");

    let [x, y] = lab.picture().size.map(|side| side / 2);
    keys_in(&mut lab, "The picture", &[Enter, ArrowRight]);
    lab.press(Modifiers::SHIFT, ArrowUp);
    lab.rest();
    lab.assert_shows(&format!("Pixel {}, {} is", x + 10, y - 1));
    assert_accessible(&lab, "picking a pixel");
    let input = lab.name_with("a_color of vertex 0:");
    let label = lab.harness.root().children_recursive().find(|node| node.value().as_ref() == Some(&input));
    label.unwrap().focus();
    lab.settle();
    lab.key(Enter);
    let focus = lab.harness.state().bench().focus().unwrap();
    assert_eq!((&focus.vertices[..], focus.attribute), (&[0][..], Some(1)));
}

#[test]
fn brackets_and_dividers_move_by_keyboard() {
    use Key::*;
    let mut lab = Lab::with(TRIANGLE);
    keys_in(&mut lab, "Bracket of a_color", &[ArrowLeft, ArrowLeft, Tab, ArrowLeft]);
    keys_in(&mut lab, "Stride edge of a_position", &[ArrowRight]);
    let layout: Vec<_> = lab
        .draw()
        .attributes
        .iter()
        .map(|attribute| [attribute.size, attribute.stride, attribute.offset])
        .collect();
    assert_eq!(layout, [[2, 21, 0], [2, 21, 6]]);

    let before = lab.widget("The picture").rect();
    keys_in(&mut lab, "The notes", &[Tab, Tab]);
    assert!(lab.widget("Divider between panes").rect().contains(before.left_center()));
    keys(&mut lab, &[ArrowLeft; 2]);
    assert!((lab.widget("The picture").rect().width() - before.width() - 32.0).abs() <= 1.0);
}

#[test]
fn panes_are_moved_by_keyboard() {
    let mut lab = Lab::with(TRIANGLE);
    let moved = |lab: &mut Lab, choices: [&str; 3]| {
        for name in ["View", "Move a pane…"] {
            keys_in(lab, name, &[Key::Enter]);
        }
        assert_accessible(lab, "moving a pane");
        for (menu, choice) in ["Pane to move", "Where", "Other pane"].into_iter().zip(choices) {
            keys_in(lab, menu, &[Key::Enter]);
            keys_in(lab, choice, &[Key::Enter]);
        }
        keys_in(lab, "Move", &[Key::Enter]);
        ["The picture", "Vertex shader"]
            .map(|name| lab.harness.query_by_label(name).map(|node| node.rect().min))
    };
    let [picture, shader] = moved(&mut lab, ["Picture", "left of", "Shaders"]).map(Option::unwrap);
    assert!(picture.x + 100.0 < shader.x && (picture.y - shader.y).abs() < 40.0);
    let [picture, shader] = moved(&mut lab, ["Shaders", "below", "Picture"]).map(Option::unwrap);
    assert!(picture.y + 100.0 < shader.y && (picture.x - shader.x).abs() < 80.0);
    assert!(matches!(moved(&mut lab, ["Shaders", "in a tab beside", "Picture"]), [None, Some(_)]));
    assert!(matches!(moved(&mut lab, ["Picture", "above", "Memory"]), [Some(_), Some(_)]));
}

#[test]
fn a_menu_closes_on_a_choice_by_keyboard() {
    let mut lab = Lab::with(TRIANGLE);
    keys_in(&mut lab, "mode", &[Key::Enter, Key::ArrowDown, Key::Enter]);
    assert_eq!(lab.value("mode"), "POINTS");
    assert!(lab.widget("mode").is_focused() && !lab.shows("LINE_LOOP"));
    keys_in(&mut lab, "View", &[Key::Enter]);
    keys_in(&mut lab, "Zoom in", &[Key::Enter]);
    assert!(!lab.shows("Zoom out"));
}

#[test]
fn links_and_swatches_are_reached_and_scrolled_to() {
    let notes = format!(
        "notes: \"{}See [the **whole** story](https://example.org/a).\", title:",
        "A line.\\n\\n".repeat(40)
    );
    let mut lab =
        Lab::with(&TRIANGLE.replace("title:", &notes).replace("= a_color;", "= vec3(1.0, 0.5, 0.0);"));
    keys_in(&mut lab, "Vertex shader", &[Key::Escape, Key::Tab]);
    assert!(lab.widget("Colour 1 on line 7").is_focused());
    lab.key(Key::Enter);
    assert!(
        lab.harness.root().children_recursive().any(|node| node.accesskit_node().role() == Role::SpinButton)
    );
    lab.key(Key::Escape);

    let top = lab.widget("the whole story").rect().top();
    keys_in(&mut lab, "The notes", &[Key::ArrowDown]);
    lab.harness.run_steps(10);
    assert!(lab.widget("the whole story").rect().top() < top - 20.0);
    lab.key(Key::Tab);
    assert!(lab.widget("The notes").rect().expand(1.0).contains_rect(lab.widget("the whole story").rect()));
    lab.harness.key_down(Key::Enter);
    lab.harness.step();
    let commands = &lab.harness.output().platform_output.commands;
    assert!(matches!(&commands[..], [OutputCommand::OpenUrl(link)] if link.url == "https://example.org/a"));
}

#[test]
fn the_computer_is_tested_from_the_help_menu() {
    let mut lab = Lab::with(TRIANGLE);
    lab.choose(&["Help", "Test this computer"]);
    lab.wait_for("6 of 6 tests passed");
    assert_accessible(&lab, "the test's report");
    lab.key(Key::Escape);
    assert!(!lab.shows("tests passed"));
}
