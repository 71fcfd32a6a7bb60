//! Undo, redo and the shortcuts.

use egui::{Key, Modifiers, vec2};

use crate::support::*;

#[test]
fn one_history_covers_every_kind_of_edit() {
    let edits: [Action; 12] = [
        ("a typed number", |lab| lab.enter("vertices row 0 column 1", "0.75")),
        ("a row", |lab| lab.click("Add a row")),
        ("a typed sum", |lab| lab.enter("a_color offset", "3 * 4")),
        ("a dragged offset", |lab| lab.drag("a_color offset", vec2(-32.0, 0.0))),
        ("a tick", |lab| lab.click("a_color normalized")),
        ("a shader", |lab| lab.replace_in("Vertex shader", "= a_color", "= a_color.bgr")),
        ("a uniform", |lab| {
            lab.click("Uniforms");
            lab.enter("level", "0.25");
        }),
        ("a mode", |lab| lab.choose(&["mode", "TRIANGLE_STRIP"])),
        ("state", |lab| lab.choose(&["State", "wireframe"])),
        ("a geometry shader", |lab| lab.click("+ Geometry")),
        ("a draw", |lab| lab.choose(&["Add a draw", "Draw call"])),
        ("the notes", |lab| {
            lab.choose(&["Edit the lesson", "Notes"]);
            lab.type_keys("Hello");
            lab.click("Done");
        }),
    ];
    let mut lab = Lab::with(&triangle_colored("uniform float level;", "vec4(v_color + level, 1.0)"));
    let state = |lab: &Lab| (lab.preset(), lab.picture());
    let mut states = vec![state(&lab)];
    for (what, edit) in edits {
        edit(&mut lab);
        assert_ne!(lab.preset(), states.last().unwrap().0, "{what} changed nothing");
        states.push(state(&lab));
    }
    for (index, (what, _)) in edits.iter().enumerate().rev() {
        lab.command(Key::Z);
        assert_eq!(lab.preset(), states[index].0, "undoing {what}");
        assert!(lab.picture() == states[index].1, "the picture after undoing {what}");
    }
    assert!(!lab.is_edited());
    for (index, (what, _)) in edits.iter().enumerate() {
        match index % 3 {
            0 => lab.command(Key::Y),
            1 => lab.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z),
            _ => lab.choose(&["Edit", "Redo"]),
        }
        assert!(state(&lab) == states[index + 1], "redoing {what}");
    }
}

#[test]
fn undo_in_the_editor_goes_back_to_the_last_pause_and_shows_where() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Vertex shader");
    lab.command(Key::End);
    lab.type_keys("//one");
    lab.harness.run_steps((1.5 / FRAME_SECONDS) as usize);
    lab.type_keys("self");
    lab.command(Key::Z);
    assert!(lab.value("Vertex shader").ends_with("}//one"));
    lab.click("Fragment");
    lab.command(Key::Z);
    assert!(lab.value("Vertex shader").ends_with('}'));
}

#[test]
fn undo_in_the_editor_goes_back_a_word_at_a_time() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Vertex shader");
    lab.command(Key::End);
    lab.type_keys("float half_way = 0.55");
    lab.key(Key::Backspace);
    lab.type_keys(";");
    for left in ["float half_way = 0.5", "float half_way = 0.55", "float half_way", "float", ""] {
        lab.command(Key::Z);
        assert_eq!(lab.value("Vertex shader").rsplit('}').next(), Some(left));
    }
}

#[test]
fn undo_in_a_cell_shows_the_old_value() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("a_position stride");
    lab.type_keys("12");
    lab.command(Key::Z);
    assert_eq!(lab.value("a_position stride"), "20");
    lab.key(Key::Enter);
    assert!(!lab.is_edited());
}

#[test]
fn shortcuts_open_their_dialogs_and_zoom() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Add a row");
    let dialogs = [
        (Modifiers::COMMAND, Key::N, "Save your changes?"),
        (Modifiers::COMMAND, Key::Q, "Save your changes?"),
        (Modifiers::COMMAND, Key::O, "Open a preset"),
        (Modifiers::COMMAND | Modifiers::SHIFT, Key::S, "Save the preset"),
        (Modifiers::NONE, Key::F1, concat!("Vertexlab ", env!("CARGO_PKG_VERSION"))),
    ];
    for (modifiers, key, title) in dialogs {
        lab.press(modifiers, key);
        lab.assert_shows(title);
        lab.key(Key::Escape);
        assert!(!lab.shows(title) && lab.is_edited(), "{title}");
    }
    for (key, zoom) in [(Key::Plus, 1.1), (Key::Num0, 1.0), (Key::Minus, 0.9)] {
        lab.command(key);
        assert_eq!(lab.harness.ctx.zoom_factor(), zoom);
    }
}

#[test]
fn altgr_types_its_character_and_triggers_nothing() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Vertex shader");
    lab.command(Key::End);
    lab.type_keys("//");
    lab.rest();
    let (before, names) = (lab.preset(), lab.names());
    let altgr = Modifiers::COMMAND | Modifiers::CTRL | Modifiers::ALT;
    let signs = [Key::Plus, Key::Equals, Key::Minus, Key::Num0];
    for key in ('A'..='Z').filter_map(|letter| Key::from_name(&letter.to_string())).chain(signs) {
        lab.press(altgr, key);
        assert!(lab.preset() == before && lab.names() == names, "AltGr+{key:?}");
        assert_eq!(lab.harness.ctx.zoom_factor(), 1.0, "AltGr+{key:?}");
    }
    lab.type_keys("@");
    assert!(lab.value("Vertex shader").ends_with("}//@"));
    assert_eq!(lab.read("sample.ron"), TRIANGLE);
}

#[test]
fn saving_draws_nothing_again() {
    let mut lab = Lab::with(TRIANGLE);
    lab.enter("a_color offset", "4");
    lab.rest();
    let pictures = |lab: &Lab| lab.statistics().pictures;
    let before = pictures(&lab);
    lab.command(Key::S);
    assert!(!lab.is_edited() && lab.harness.state().bench().is_settled() && pictures(&lab) == before);
}
