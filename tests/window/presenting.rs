use egui::Key;

use crate::{
    steps::{HALVED, REVERSED, lesson},
    support::*,
};

fn has(lab: &Lab, name: &str) -> bool {
    lab.names().iter().any(|own| own == name)
}

#[test]
fn one_key_gives_large_type_contrast_and_the_chosen_panes_and_takes_them_back() {
    let mut lab = Lab::with(TRIANGLE);
    let look =
        |lab: &Lab| (lab.harness.ctx.zoom_factor(), lab.harness.ctx.global_style().visuals.text_color());
    let before = look(&lab);
    lab.key(Key::F5);
    assert_eq!(look(&lab), (1.5, egui::Color32::WHITE));
    assert!(has(&lab, "a_color offset") && has(&lab, "Vertex shader") && !has(&lab, "instances"));
    lab.assert_color(INSIDE, MIXED);
    lab.choose(&["What to show", "Show Draw", "Show Attributes"]);
    assert!(has(&lab, "instances") && !has(&lab, "a_color offset"));
    assert_eq!(lab.harness.unnamed_widgets(), [""; 0]);
    lab.key(Key::F5);
    assert_eq!(look(&lab), before);
    assert!(has(&lab, "a_color offset") && has(&lab, "Compile log"));
}

#[test]
fn a_clicker_turns_steps_from_the_editor_and_brings_the_pane_that_is_pointed_at() {
    let mut lab = Lab::with(&lesson());
    lab.key(Key::F5);
    lab.assert_shows("vertices bytes from 20");
    lab.click("Vertex shader");
    lab.key(Key::PageDown);
    lab.assert_color(INSIDE, REVERSED);
    assert!(!lab.shows("vertices bytes from 20"));
    lab.key(Key::PageDown);
    lab.assert_color(INSIDE, HALVED);
    assert!(has(&lab, "culling"));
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
    lab.command(Key::N);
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
