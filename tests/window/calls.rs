//! The GL calls panel, and File > Export.

use egui::OutputCommand;

use crate::{files::type_path, support::*, watching::until, xvfb::poll};

const PRESET: &str = r##"Preset(format: 1, title: "Two rows",
    buffers: [(name: "vertices", data: Numbers("0 0.5 1\n-0.5 -0.5 0\n0.25 -0.5 0"))],
    draws: [(
        vertex: Text("#version 330\nin vec2 a_position; in float a_red; out float red;
            void main() { red = a_red; gl_Position = vec4(a_position, 0, 1); }"),
        fragment: Text("#version 330\nin float red; out vec4 color; void main() { color = vec4(red, 1, 0, 1); }"),
        attributes: [
            (name: "a_position", buffer: "vertices", size: 2, stride: 12),
            (name: "a_red", buffer: "vertices", size: 1, stride: 12, offset: 8),
        ],
    )],
)"##;

fn showing_calls(preset: &str) -> Lab {
    let mut lab = Lab::with(preset);
    assert!(!lab.shows("createProgram"), "a hidden tab shows nothing");
    lab.click("GL calls");
    lab
}

fn copy(lab: &mut Lab) -> String {
    lab.widget("Copy the calls").click();
    poll("the calls to be copied", || {
        lab.harness.step();
        let OutputCommand::CopyText(text) = lab.harness.output().platform_output.commands.first()? else {
            return None;
        };
        Some(text.clone())
    })
}

pub fn export(lab: &mut Lab, language: &str) {
    lab.click("File");
    lab.click(&lab.name_with("Export"));
    lab.click(language);
}

#[test]
fn the_calls_follow_edits_in_every_language() {
    let mut lab = showing_calls(PRESET);
    lab.assert_shows("const program = gl.createProgram();");
    lab.enter("a_red stride", "16");
    let pointers = [
        ("WebGL 2", "gl.vertexAttribPointer(1, 1, gl.FLOAT, false, 4 * Float32Array.BYTES_PER_ELEMENT, 2 *"),
        (
            "C",
            "glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 4 * sizeof(float), (void *)(2 * sizeof(float)));",
        ),
        ("Rust", "gl.vertex_attrib_pointer_f32(1, 1, glow::FLOAT, false, 4 * size_of::<f32>() as i32, 2 *"),
        (
            "Python",
            "glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 4 * ctypes.sizeof(GLfloat), ctypes.c_void_p(2 *",
        ),
    ];
    for (language, pointer) in pointers {
        lab.click(language);
        let calls = copy(&mut lab);
        assert!(calls.contains(pointer), "{calls}");
    }
}

#[test]
fn the_selection_leads_to_the_calls_and_back() {
    let mut lab = showing_calls(PRESET);
    assert!(!lab.shows("vertexAttribPointer(1,"));
    lab.widget("a_red stride").hover();
    lab.settle();
    let pointer = lab.name_with("vertexAttribPointer(1,");
    lab.widget(&pointer).hover();
    lab.settle();
    assert_eq!(lab.harness.state().bench().focus().unwrap().attribute, Some(1));

    lab.widget("vertices row 2 column 0").hover();
    lab.settle();
    let row = lab.widget(&lab.name_with("0.25, -0.5, 0.0,")).rect();
    lab.harness.hover_at(row.left_center() + egui::vec2(60.0, -row.height()));
    lab.settle();
    let focus = lab.harness.state().bench().focus().unwrap();
    assert_eq!((&focus.vertices[..], focus.attribute), (&[1][..], Some(0)));
}

#[test]
fn a_long_array_is_folded_but_copied_whole() {
    let mut lab = showing_calls(&PRESET.replace("0.25 -0.5 0", &"0.25 -0.5 0\\n".repeat(98)));
    assert_eq!(copy(&mut lab).matches("0.25, -0.5").count(), 98);
    lab.widget("vertices row 2 column 0").hover();
    lab.settle();
    lab.scroll(&lab.name_with("0.5, 1.0,"), -200.0);
    lab.click("Show 88 more rows");
    assert!(!lab.shows("more rows"));
}

#[test]
fn export_asks_before_it_replaces() {
    let mut lab = Lab::with(PRESET);
    export(&mut lab, "Python script…");
    type_path(&mut lab, "out");
    until(&mut lab, |lab| lab.shows("Exported to"));
    assert!(lab.read("out/main.py").contains("# Two rows"));

    lab.write("out/main.py", "mine");
    for (answer, is_kept) in [("Cancel", true), ("Replace", false)] {
        export(&mut lab, "Python script…");
        type_path(&mut lab, "out");
        until(&mut lab, |lab| lab.shows("Replace these files?"));
        lab.click(answer);
        until(&mut lab, |lab| (lab.read("out/main.py") == "mine") == is_kept);
    }
}

#[test]
fn what_webgl_lacks_is_said_in_the_panel_and_before_any_folder_is_chosen() {
    let mut lab = Lab::new();
    lab.open(&in_repository("tests/cases/export/stages.ron"));
    lab.click("GL calls");
    lab.assert_shows("raised: WebGL 2 has no geometry shaders");
    export(&mut lab, "WebGL 2 page…");
    lab.assert_shows("Not exported");
}
