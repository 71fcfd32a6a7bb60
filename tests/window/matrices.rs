//! The Matrices pane.

use crate::{
    spaces::{LIT, go_to, opened},
    support::Lab,
};

fn rows(lab: &Lab, name: &str) -> Vec<String> {
    let row = |row| {
        (0..4).map(|column| lab.value(&format!("{name} row {row} column {column}"))).collect::<Vec<_>>()
    };
    (0..4).map(|nth| row(nth).join(" | ")).collect()
}

#[test]
fn rotating_lights_the_four_entries_that_change_and_multiplies_the_vertex_out() {
    let mut lab = opened(&LIT.replace("layout: Scene", "layout: Scene, vertex: 2"));
    lab.enter("rotate y", "90");
    let turned = [
        "0, changed | 0 | 1, changed | 1",
        "0 | 1 | 0 | 0",
        "-1, changed | 0 | 0, changed | 0",
        "0 | 0 | 0 | 1",
    ];
    assert_eq!(rows(&lab, "modelMatrix"), turned);
    let vector = |part| ["x", "y", "z", "w"].map(|axis| lab.value(&format!("{axis} {part} modelMatrix")));
    assert_eq!([vector("before"), vector("after")], [["2", "-1", "0", "1"], ["1", "-1", "-2", "1"]]);
    lab.harness.run_steps(40);
    assert_eq!(rows(&lab, "modelMatrix")[0], "0 | 0 | 1 | 1");
}

#[test]
fn the_slider_opens_the_matrix_that_leads_to_its_stop() {
    let mut lab = opened(LIT);
    go_to(&mut lab, "View");
    assert_eq!(rows(&lab, "viewMatrix")[2], "0 | 0 | 1 | -4");
    assert!(lab.shows("eye z") && !lab.shows("rotate y"));
}

#[test]
fn a_matrix_that_the_shader_makes_is_shown_and_a_typed_one_can_be_edited() {
    let own =
        "mat4 lift = mat4(1.0); lift[3].y = 2.0; vec4 world = lift * modelMatrix * vec4(a_position, 1.0);";
    let typed = r#""modelMatrix": Value([1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1]), "light""#;
    let ron =
        LIT.replace("vec4 world = modelMatrix * vec4(a_position, 1.0);", own).replace(r#""light""#, typed);
    let mut lab = opened(&ron);
    assert_eq!(rows(&lab, "lift")[1], "0 | 1 | 0 | 2");
    lab.enter("modelMatrix row 0 column 3", "5");
    assert_eq!(lab.value("World space"), "5, 3, 0");
}

#[test]
fn a_step_opens_the_matrix_that_it_points_into_and_a_pick_leaves_its_notes_in_sight() {
    let step = r#"steps: [(title: "The lens", point: Field("camera.near"))], size:"#;
    let mut lab = opened(&LIT.replace("size: (200", &format!("{step} (200")));
    assert!(lab.shows("projectionMatrix row 0") && !lab.shows("modelMatrix row 0"));
    lab.click("The picture");
    lab.rest();
    lab.assert_shows("takes the point at the picked pixel");
    lab.assert_shows("The lens");
}

#[test]
fn dragging_an_angle_turns_it_by_whole_degrees() {
    let mut lab = opened(LIT);
    lab.drag("rotate y", egui::vec2(60.0, 0.0));
    assert!((30.0..=40.0).contains(&lab.draw().model.rotate[1].0), "{:?}", lab.draw().model);
}
