use egui::{Key, Modifiers};
use vertexlab::preset::LayoutKind;

use crate::{
    steps::{HALVED, REVERSED, lesson},
    support::*,
};

#[test]
fn one_key_gives_large_type_contrast_and_the_chosen_panes_and_takes_them_back() {
    let mut lab = Lab::with(TRIANGLE);
    let look =
        |lab: &Lab| (lab.harness.ctx.zoom_factor(), lab.harness.ctx.global_style().visuals.text_color());
    let before = look(&lab);
    lab.key(Key::F5);
    assert_eq!(look(&lab), (1.5, egui::Color32::WHITE));
    assert!(lab.has("a_color offset") && lab.has("Vertex shader") && !lab.has("instances"));
    lab.assert_color(INSIDE, MIXED);
    lab.choose(&["What to show", "Show Attributes"]);
    assert!(lab.has("instances") && !lab.has("a_color offset"));
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);
    lab.key(Key::F5);
    assert_eq!(look(&lab), before);
    assert!(lab.has("a_color offset") && lab.has("Compile log"));
}

#[test]
fn a_clicker_turns_steps_from_the_editor_and_brings_the_pane_that_is_pointed_at() {
    let mut lab = Lab::with(&lesson());
    lab.key(Key::F5);
    lab.assert_shows("vertices bytes from 20");
    lab.choose(&["Shaders", "Vertex shader"]);
    lab.key(Key::PageDown);
    lab.assert_color(INSIDE, REVERSED);
    assert!(!lab.shows("vertices bytes from 20"));
    lab.key(Key::PageDown);
    lab.assert_color(INSIDE, HALVED);
    assert!(lab.has("culling"));
    lab.key(Key::PageUp);
    lab.assert_color(INSIDE, REVERSED);
}

#[test]
fn a_clicker_goes_on_through_a_course() {
    let mut lab = Lab::new();
    lab.write("talk/1-one.ron", TRIANGLE);
    lab.write("talk/2-two.ron", &triangle_colored("", "vec4(1.0)"));
    lab.open(&lab.path("talk"));
    lab.click("Start the course");
    lab.key(Key::F5);
    for (key, color) in [(Key::PageDown, WHITE), (Key::PageDown, WHITE), (Key::PageUp, MIXED)] {
        lab.key(key);
        lab.assert_color(INSIDE, color);
    }
}

#[test]
fn code_over_the_picture_is_edited_in_place() {
    let mut lab = Lab::with(TRIANGLE);
    lab.key(Key::F6);
    assert!(lab.widget("The picture").rect().contains(lab.widget("Vertex shader").rect().left_top()));
    lab.replace_in("Vertex shader", "= a_color", "= a_color.bgr");
    lab.assert_color(INSIDE, REVERSED);
    lab.key(Key::F6);
    assert!(!lab.widget("The picture").rect().intersects(lab.widget("Vertex shader").rect()));
}

#[test]
fn the_projector_sets_the_pictures_size_and_outlasts_the_preset() {
    let mut lab = Lab::with(TRIANGLE);
    let own = lab.picture().size;
    lab.key(Key::F7);
    lab.open(&lab.write("other.ron", TRIANGLE));
    let (projected, pane) = (lab.widget("The projected picture").rect(), lab.widget("The picture").rect());
    assert_eq!(lab.picture().size, [projected.width() as u32, projected.height() as u32]);
    assert!((pane.aspect_ratio() - projected.aspect_ratio()).abs() < 0.01, "the pane stretches it");
    lab.key(Key::F7);
    assert_eq!(lab.picture().size, own);
}

#[test]
fn checkpoints_bring_back_scene_and_step_and_can_be_undone() {
    let mut lab = Lab::with(&lesson());
    lab.key(Key::F5);
    lab.key(Key::PageDown);
    lab.enter("vertices row 1 column 3", "0");
    lab.key(Key::F8);
    lab.replace_in("Vertex shader", "gl_Position =", "gl_Position = 0.0 *");
    lab.assert_color(INSIDE, BLACK);
    lab.key(Key::F9);
    lab.assert_color(INSIDE, [128, 0, 77]);
    lab.command(Key::Z);
    lab.assert_color(INSIDE, BLACK);
    lab.click("Back to checkpoint 1");
    lab.assert_color(INSIDE, MIXED);
    lab.command(Key::Num2);
    lab.assert_color(INSIDE, [128, 0, 77]);
}

#[test]
fn a_checkpoint_follows_its_shader_files_through_save_as() {
    let mut lab = Lab::new();
    let color = color_at(&lab.picture(), INSIDE);
    lab.key(Key::F8);
    lab.enter("vertices row 0 column 2", "0");
    lab.command(Key::S);
    lab.paste("Path", lab.path("mine.ron").to_str().unwrap());
    lab.key(Key::Enter);
    lab.key(Key::F9);
    lab.command(Key::S);
    assert!(is_near(color_at(&render(&lab.path("mine.ron"), [400, 400], &[]), INSIDE), color, 4));
}

#[test]
fn checkpoints_that_no_file_holds_are_not_discarded_unasked() {
    let mut lab = Lab::with(TRIANGLE);
    lab.enter("vertices row 1 column 3", "0");
    lab.key(Key::F8);
    lab.command(Key::Z);
    assert!(!lab.is_edited());
    lab.command(Key::N);
    lab.assert_shows("Discard the checkpoints?");
    lab.click("Cancel");
    lab.key(Key::F9);
    lab.assert_color(INSIDE, [77, 0, 128]);
}

#[test]
fn five_panes_are_usable_on_a_laptop_and_empty_notes_take_no_room() {
    let mut lab = Lab::start([1366.0, 768.0], 1.0, None);
    lab.key(Key::F5);
    for name in ["vertices row 2 column 4", "a_color offset"] {
        assert!(lab.is_in_sight(name), "{name} is cut off");
    }
    assert!(lab.has("The notes") && lab.has("Vertex shader"));
    let [width, beside_notes] = lab.picture().size;
    assert!(width >= 400 && beside_notes >= 250);
    lab.open(&lab.write("plain.ron", TRIANGLE));
    assert!(!lab.has("The notes") && lab.picture().size[1] > beside_notes + 200);
}

#[test]
fn a_talk_switches_layouts_and_leaves_the_everyday_ones_alone() {
    let mut lab = Lab::with(&triangle_colored("uniform float gray;", "vec4(gray)"));
    lab.key(Key::F5);
    lab.press(Modifiers::ALT, Key::Num3);
    assert!(["Spaces", "Matrices", "Uniforms", "Draw"].iter().all(|pane| lab.has(pane)));
    lab.choose(&["What to show", "Show Spaces"]);
    assert!(!lab.has("Spaces"));
    lab.key(Key::F5);
    assert!(lab.has("Spaces"));
}

#[test]
fn a_compile_error_is_put_in_words_wherever_its_shader_is() {
    let mut lab = Lab::with(TRIANGLE);
    lab.key(Key::F5);
    lab.replace_in("Vertex shader", "= a_color", "= a_colour");
    lab.rest();
    lab.assert_shows("Error in the vertex shader");
    lab.click("Maximize Picture");
    assert!(lab.name_with("Error in the vertex shader, line 7:").contains("a_colour"));
}

#[test]
fn the_projector_shows_chosen_panes_beside_the_picture_and_not_the_notes() {
    let mut lab = Lab::with(&lesson());
    lab.key(Key::F5);
    lab.key(Key::PageDown);
    lab.key(Key::F7);
    let alone = lab.picture().size;
    lab.choose(&["What to show", "Shaders on the projector"]);
    lab.settle();
    let (window, code) =
        (lab.widget("The projected picture").rect(), lab.widget("The projected Shaders").rect());
    assert!(window.expand(0.5).contains_rect(code));
    assert!(lab.picture().size[0] <= alone[0] / 2);
    let painted = |start: &str| {
        let is_it = |painted: &&egui::epaint::ClippedShape| match &painted.shape {
            egui::Shape::Text(text) => text.galley.text().starts_with(start),
            _ => false,
        };
        lab.harness.output().shapes.iter().filter(is_it).count()
    };
    assert_eq!([painted("#version 300 es"), painted("Second words.")], [2, 1]);
}

#[test]
fn checkpoints_are_named_deleted_and_turned_into_steps() {
    let mut lab = Lab::with(TRIANGLE);
    lab.key(Key::F8);
    for (old, new) in [("= a_color", "= 0.0 * a_color"), ("= 0.0 * a_color", "= a_color.bgr")] {
        lab.replace_in("Vertex shader", old, new);
        lab.click("Shader layout");
        lab.key(Key::F8);
    }
    lab.replace_in("Vertex shader", "= a_color.bgr", "= vec3(1.0)");
    lab.choose(&["All checkpoints", "Delete checkpoint 2", "Name of checkpoint 2"]);
    lab.type_keys("Reversed");
    assert!(lab.has("Back to checkpoint 2 Reversed") && !lab.has("Back to checkpoint 3"));
    lab.click("Turn them into steps");

    let steps = lab.preset().steps;
    let titles: Vec<_> = steps.iter().map(|step| (step.title.as_str(), step.view.layout.unwrap())).collect();
    let expected =
        [("Step 1", LayoutKind::Data), ("Reversed", LayoutKind::Shader), ("Step 3", LayoutKind::Shader)];
    assert_eq!(titles, expected);
    assert!(steps.iter().all(|step| step.edits.is_empty()));
    for color in [MIXED, REVERSED, WHITE] {
        lab.assert_color(INSIDE, color);
        lab.key(Key::PageDown);
    }
    lab.command(Key::Z);
    assert!(lab.preset().steps.is_empty());
    lab.assert_color(INSIDE, WHITE);
}
