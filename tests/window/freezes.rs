//! Small files that hold the driver up for minutes or crash it, in the window.

use std::{
    fs,
    path::{Path, PathBuf},
    thread::sleep,
    time::Duration,
};

use egui::{Event, Key};
use vertexlab::preset;

use crate::{slow::as_users_have_it, support::*, watching::until};

const GREEN_CANVAS: &str = "void mainImage(out vec4 c, in vec2 p) { c = vec4(0, 1, 0, 1); }\n";

const GREEN_PRESET: &str = r##"Preset(format: 1, draws: [(count: 3,
    vertex: Text("#version 330\nout vec2 v; void main() { v = vec2(gl_VertexID % 2, gl_VertexID / 2); gl_Position = vec4(4 * v - 1, 0, 1); }"),
    fragment: Text("#version 330\nout vec4 c; void main() { c = vec4(0, 1, 0, 1); }"))])"##;

/// Opens a green picture whose fragment shader the file's can replace, and gives that.
fn open_green_for(lab: &mut Lab, file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let (green, shader) = match preset::read(&text) {
        Ok(own) => {
            (lab.write("green.ron", GREEN_PRESET), own.glsl(&own.draws[0].fragment).unwrap().to_string())
        }
        Err(_) => (lab.write("green.glsl", GREEN_CANVAS), text),
    };
    lab.open(&green);
    lab.click("Fragment");
    until_green(lab);
    shader
}

pub fn files() -> Vec<PathBuf> {
    let entries = fs::read_dir(in_repository("tests/cases/freezes")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Long enough for the driver to be deep in its work.
fn go_on_for_a_moment(lab: &mut Lab) {
    for _ in 0..25 {
        lab.harness.step();
        sleep(Duration::from_millis(20));
    }
}

fn until_green(lab: &mut Lab) {
    until(lab, |lab| {
        let bench = lab.harness.state().bench();
        !bench.is_drawing() && lab.picture().size != [0, 0] && color_at(&lab.picture(), INSIDE) == GREEN
    });
}

#[test]
fn each_opens_and_another_file_can_be_opened_after_it() {
    let mut lab = Lab::new();
    as_users_have_it(&lab);
    let green = lab.write("green.glsl", GREEN_CANVAS);
    for file in files() {
        lab.open(&file);
        go_on_for_a_moment(&mut lab);
        assert!(!lab.shows("Nothing looks wrong") || file.ends_with("tessellated-sphere.ron"), "{file:?}");
        lab.open(&green);
        until_green(&mut lab);
    }
}

#[test]
fn each_fragment_shader_can_be_pasted_or_typed_and_undone() {
    let mut lab = Lab::new();
    as_users_have_it(&lab);
    for file in files() {
        let text = open_green_for(&mut lab, &file);
        let keys = text.split_inclusive(' ').map(|word| Event::Text(word.to_owned())).collect();
        for events in [vec![Event::Paste(text)], keys] {
            lab.widget("Fragment shader").focus();
            lab.settle();
            lab.command(Key::A);
            events.into_iter().for_each(|event| lab.harness.event(event));
            go_on_for_a_moment(&mut lab);
            assert!(!lab.value("Fragment shader").contains("0, 1, 0, 1"));
            while lab.harness.state().bench().document().history().can_undo() {
                lab.command(Key::Z);
            }
            until_green(&mut lab);
            lab.rest();
            assert_eq!(lab.harness.state().bench().findings().len(), 0, "after {file:?}");
        }
    }
}

#[test]
fn a_driver_that_is_stopped_leaves_the_last_picture_and_a_finding() {
    let mut lab = Lab::new();
    lab.harness.state().bench().with_driver(|driver| driver.timeout = Some(Duration::from_secs(3)));
    as_users_have_it(&lab);
    let text = open_green_for(&mut lab, &in_repository("tests/cases/freezes/loops-in-calls.ron"));
    lab.paste("Fragment shader", &text);
    lab.rest();
    lab.assert_color(INSIDE, GREEN);
    let findings = lab.harness.state().bench().findings();
    assert_eq!(findings.iter().map(|own| own.rule.id).collect::<Vec<_>>(), ["driver-stopped"]);
    lab.click("Compile log");
    assert!(!lab.shows("Every shader compiled"));

    lab.paste("Fragment shader", "#version 330\nout vec4 c; void main() { c = vec4(0, 0, 1, 1); }");
    lab.rest();
    lab.assert_color(INSIDE, BLUE);
    lab.click("Problems");
    lab.assert_shows("Nothing looks wrong");
}
