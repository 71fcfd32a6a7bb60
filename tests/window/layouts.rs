//! The four layouts, their panes, and the views that presets and steps store.

use eframe::App;
use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::NodeT;

use crate::{steps::lesson, support::*};

const LAPTOP: [f32; 2] = [1366.0, 768.0];

fn layout(lab: &Lab) -> &'static str {
    let is_chosen = |name: &&str| {
        lab.widget(&format!("{name} layout")).accesskit_node().toggled()
            == Some(egui::accesskit::Toggled::True)
    };
    ["Data", "Shader", "Scene", "Calls"].into_iter().find(is_chosen).unwrap()
}

#[test]
fn each_layout_has_a_key_that_types_nothing_and_altgr_is_not_it() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Vertex shader");
    lab.press(Modifiers::ALT | Modifiers::CTRL, Key::Num2);
    assert_eq!(layout(&lab), "Data");
    let (key, modifiers) = (Key::Num2, Modifiers::ALT);
    let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    lab.harness.input_mut().events.extend([press, Event::Text("2".into())]);
    lab.settle();
    assert!(layout(&lab) == "Shader" && !lab.is_edited() && !lab.has("a_color offset"));
    for (key, name, pane) in
        [(Key::Num3, "Scene", "Spaces"), (Key::Num4, "Calls", "State"), (Key::Num1, "Data", "Memory")]
    {
        lab.press(Modifiers::ALT, key);
        assert!(layout(&lab) == name && lab.has(pane), "{name}");
        assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);
    }
}

#[test]
fn on_a_laptop_a_shader_has_thirty_lines_of_eighty_columns_and_room_for_values() {
    let mut lab = Lab::start(LAPTOP, 1.0, None);
    lab.click("Shader layout");
    let (picture, top) = (lab.widget("The picture").rect(), lab.widget("Vertex shader").rect().left_top());
    // The type is 7.5 wide and a line 20 high, and the status line takes 26.
    assert!(picture.left() - top.x >= 80.0 * 7.5 + 140.0, "{picture:?} {top:?}");
    assert!(LAPTOP[1] - 26.0 - top.y >= 30.0 * 20.0);
}

#[test]
fn what_is_opened_gets_the_layout_that_fits_it() {
    let mut lab = Lab::new();
    lab.fit_layouts();
    let seen = TRIANGLE.replace("in vec2 a_position;", "in vec2 a_position; uniform mat4 viewMatrix;");
    let files = [
        ("a.frag", "void mainImage(out vec4 color, in vec2 at) { color = vec4(1.0); }".to_owned(), "Shader"),
        ("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n".to_owned(), "Scene"),
        ("c.ron", TRIANGLE.to_owned(), "Data"),
        ("d.ron", seen.replace("gl_Position = ", "gl_Position = viewMatrix * "), "Scene"),
        ("e.ron", TRIANGLE.replace("format: 1,", "format: 1, recorded: true,"), "Calls"),
        ("f.ron", TRIANGLE.replace("format: 1,", "format: 1, view: (layout: Shader),"), "Shader"),
    ];
    for (name, text, expected) in files {
        lab.open(&lab.write(name, &text));
        lab.rest();
        assert_eq!(layout(&lab), expected, "{name}");
    }
}

#[test]
fn steps_bring_their_layout_vertex_pixel_and_call() {
    let steps = r#"steps: [
        (title: "a", view: (layout: Shader, pixel: (0.5, -0.5))),
        (title: "b", view: (vertex: 2)),
        (title: "c", view: (layout: Calls, call: 1)),
        (title: "d", view: (vertex: 99, draw: 7, call: 9999)),
    ], draws:"#;
    let mut lab = Lab::with(&TRIANGLE.replace("draws:", steps));
    lab.click("Pixel");
    lab.rest();
    let [width, height] = lab.picture().size;
    lab.assert_shows(&format!("Pixel {}, {}", width * 3 / 4, height * 3 / 4));
    lab.key(Key::PageDown);
    lab.rest();
    let vertices = |lab: &Lab| lab.harness.state().bench().focus().map(|focus| focus.vertices.clone());
    assert_eq!((layout(&lab), vertices(&lab)), ("Shader", Some(vec![2])));
    lab.key(Key::PageDown);
    assert_eq!(layout(&lab), "Calls");
    lab.assert_color(INSIDE, BLACK);
    lab.key(Key::PageDown);
    lab.rest();
    lab.assert_color(INSIDE, MIXED);
    assert_eq!(vertices(&lab), None);
}

#[test]
fn a_pane_that_the_layout_lacks_comes_for_the_step_that_points_at_it() {
    let mut lab = Lab::with(&lesson().replace("format: 1,", "format: 1, view: (layout: Scene),"));
    assert!(layout(&lab) == "Scene" && lab.shows("vertices bytes from 20"));
    lab.key(Key::PageDown);
    assert!(!lab.has("Memory") && lab.has("Spaces"));
}

#[test]
fn a_pane_is_maximized_closed_and_opened_again() {
    let mut lab = Lab::with(TRIANGLE);
    let before = lab.picture().size;
    lab.click("Maximize Picture");
    assert!(lab.picture().size[0] == 1440 && !lab.has("Vertex shader"));
    lab.choose(&["The picture", "Maximize Picture"]);
    lab.rest();
    assert_eq!(lab.picture().size, before);
    // The middle pixel is still the middle one.
    let [x, y] = before.map(|side| side / 2);
    assert!([x - 1, x].iter().any(|x| [y - 1, y].iter().any(|y| lab.shows(&format!("Pixel {x}, {y}")))));

    lab.widget("Maximize Shaders").click_secondary();
    lab.settle();
    lab.click("Close");
    assert!(!lab.has("Vertex shader"));
    lab.choose(&["View", "Panes ▸", "Show Shaders"]);
    assert!(lab.has("Vertex shader"));
}

#[test]
fn each_layout_remembers_its_own_changes() {
    let (mut lab, mut stored) = (Lab::start(LAPTOP, 1.0, None), Memory::default());
    lab.choose(&["Scene layout", "View", "Panes ▸", "Show Shaders"]);
    lab.harness.state_mut().save(&mut stored);
    let mut lab = Lab::start(LAPTOP, 1.0, Some(&stored));
    lab.click("Data layout");
    assert!(lab.has("Vertex shader"));
    lab.click("Scene layout");
    assert!(!lab.has("Vertex shader"));
    lab.choose(&["View", "Reset the panes"]);
    assert!(lab.has("Vertex shader"));
}

#[test]
fn the_one_layout_and_the_talk_of_the_first_release_are_taken_over() {
    let layout = r#"((id:(1),root:Some((1)),tiles:(next_tile_id:5,tiles:{
        (1):Container(Linear((children:[(2),(3),(4)],dir:Horizontal,shares:(shares:{})))),
        (2):Pane(Picture),(3):Pane(Shaders),(4):Pane(Memory)},invisible:[]),height:None,width:None))"#;
    let preferences = "(was_welcomed:true,staging:(panes:[Draw,Picture],code_over_picture:false))";
    let stored =
        [("layout", layout), ("preferences", preferences)].map(|(key, text)| (key.into(), text.into()));
    let mut lab = Lab::start(LAPTOP, 1.0, Some(&Memory(stored.into())));
    assert!(lab.widget("The picture").rect().left() < 1.0);
    lab.choose(&["View", "Panes ▸", "Show Spaces"]);
    assert!(lab.has("Maximize Spaces"));
    lab.key(Key::F5);
    assert!(lab.has("instances") && !lab.has("Vertex shader"));
}
