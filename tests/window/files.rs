use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use eframe::App;
use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};

use crate::{support::*, watching::until};

const QUESTION: &str = "Save your changes?";

fn edited() -> Lab {
    let mut lab = Lab::with(TRIANGLE);
    lab.enter("a_color offset", "4");
    lab
}

fn edited_text() -> String {
    TRIANGLE.replace("offset: 8", "offset: 4")
}

pub fn type_path(lab: &mut Lab, name: &str) {
    lab.paste("Path", lab.path(name).to_str().unwrap());
    lab.key(Key::Enter);
}

/// [`TRIANGLE`], with its fragment shader in a file: the preset, and the shader.
pub fn with_shader_file(path: &str) -> (String, &'static str) {
    let (before, rest) = TRIANGLE.split_once("fragment: Text(r#\"").unwrap();
    let (shader, after) = rest.split_once("\"#)").unwrap();
    (format!("{before}fragment: File(\"{path}\"){after}"), shader)
}

#[test]
fn unsaved_work_is_asked_about() {
    let mut lab = edited();
    lab.choose(&["File", "New", "Cancel"]);
    assert!(lab.is_edited() && !lab.shows(QUESTION));

    lab.choose(&["File", "New", "Don't save", "Triangle"]);
    lab.assert_color(INSIDE, WHITE);
    assert_eq!(lab.read("sample.ron"), TRIANGLE);

    lab.open(&lab.path("sample.ron"));
    lab.enter("a_color offset", "4");
    lab.choose(&["File", "New", "Save", "Triangle"]);
    lab.assert_color(INSIDE, WHITE);
    assert_eq!(lab.read("sample.ron"), edited_text());
}

#[test]
fn cancelling_the_save_cancels_what_it_was_for() {
    let mut lab = Lab::new();
    lab.click("Add a row");
    let work = lab.preset();
    lab.choose(&["File", "New", "Save", "Cancel"]);
    assert_eq!(lab.preset(), work);
    lab.command(Key::S);
    type_path(&mut lab, "kept");
    assert_eq!(lab.file(), Some(lab.path("kept.ron")));
}

#[test]
fn closing_the_window_waits_only_for_unsaved_work() {
    let is_refused = |lab: &mut Lab| {
        let viewport = lab.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        viewport.events.push(ViewportEvent::Close);
        lab.harness.step();
        let commands = &lab.harness.output().viewport_output[&ViewportId::ROOT].commands;
        let refused = commands.iter().any(|command| matches!(command, ViewportCommand::CancelClose));
        lab.settle();
        refused
    };
    let mut lab = Lab::with(TRIANGLE);
    assert!(!is_refused(&mut lab));
    lab.click("Add a row");
    assert!(is_refused(&mut lab));
    lab.click("Cancel");
    assert!(is_refused(&mut lab));
    lab.click("Don't save");
    assert!(!is_refused(&mut lab));
}

#[test]
fn a_bad_file_is_explained_and_leaves_the_work_as_it_was() {
    let mut lab = edited();
    let work = lab.preset();
    lab.write("bad.ron", &TRIANGLE.replace("title:", "titel:"));
    for (name, said) in [("bad.ron", &["bad.ron:4", "titel", "title"][..]), ("absent.ron", &["absent.ron"])] {
        lab.command(Key::O);
        type_path(&mut lab, name);
        said.iter().for_each(|text| lab.assert_shows(text));
        lab.click("OK");
        assert_eq!((lab.preset(), lab.file()), (work.clone(), Some(lab.path("sample.ron"))));
    }
    lab.command(Key::Z);
    assert!(!lab.is_edited());
}

#[test]
fn a_failed_save_is_explained_and_keeps_the_work() {
    let mut lab = edited();
    lab.choose(&["File", "Save As…"]);
    type_path(&mut lab, "sample.ron/inside-a-file.ron");
    lab.assert_shows("Not saved");
    lab.click("OK");
    assert!(lab.is_edited());
    assert_eq!(lab.file(), Some(lab.path("sample.ron")));
}

#[test]
fn a_change_on_disk_is_overwritten_only_on_request() {
    let mut lab = edited();
    let theirs = TRIANGLE.replace("Sample", "Changed elsewhere");
    lab.write("sample.ron", &theirs);
    until(&mut lab, |lab| lab.shows("Changed here and on disk"));
    lab.click("Keep mine");
    lab.command(Key::S);
    lab.assert_shows("Changed by another program");
    // Enter takes the safe way, which is Save As.
    lab.key(Key::Enter);
    lab.assert_shows("Save the preset");
    lab.key(Key::Escape);
    assert_eq!(lab.read("sample.ron"), theirs);

    lab.command(Key::S);
    lab.click("Overwrite");
    assert_eq!(lab.read("sample.ron"), edited_text());
    assert!(!lab.is_edited());
}

#[test]
fn save_as_asks_before_it_replaces_a_file() {
    let mut lab = edited();
    lab.write("other.ron", "precious");
    for (answer, expected) in [("Cancel", "precious"), ("Replace", &edited_text())] {
        lab.choose(&["File", "Save As…"]);
        type_path(&mut lab, "other");
        lab.click(answer);
        assert_eq!(lab.read("other.ron"), expected);
    }
    assert_eq!(lab.read("sample.ron"), TRIANGLE);
}

#[test]
fn save_as_needs_consent_to_copy_a_shader_from_outside_the_folder() {
    let mut lab = Lab::new();
    let (preset, shader) = with_shader_file("../outside.frag");
    lab.write("outside.frag", shader);
    lab.open(&lab.write("given/preset.ron", &preset));
    for (answer, is_saved) in [("Cancel", false), ("Copy and save", true)] {
        lab.choose(&["File", "Save As…"]);
        type_path(&mut lab, "copy.ron");
        lab.assert_shows("outside.frag, outside the preset's folder");
        lab.click(answer);
        assert_eq!(lab.path("copy.ron").exists(), is_saved);
    }
    fs::remove_file(lab.path("outside.frag")).unwrap();
    lab.open(&lab.path("copy.ron"));
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn a_shader_is_saved_in_its_own_file() {
    let mut lab = Lab::new();
    let (preset, shader) = with_shader_file("own.frag");
    lab.write("own.frag", shader);
    lab.open(&lab.write("preset.ron", &preset));
    lab.click("Fragment");
    lab.replace_in("Fragment shader", "1.0", "0.5");
    lab.command(Key::S);
    assert_eq!((lab.read("preset.ron"), lab.read("own.frag")), (preset, shader.replace("1.0", "0.5")));
}

#[test]
fn recent_files_are_listed_newest_first_at_the_next_start() {
    let mut lab = Lab::new();
    let [one, two] = ["one.ron", "two.ron"].map(|name| lab.write(name, TRIANGLE).display().to_string());
    [&one, &two, &one].iter().for_each(|path| lab.open(Path::new(path)));
    let mut memory = Memory::default();
    lab.harness.state_mut().save(&mut memory);
    let Lab { harness, folder: _kept } = lab;
    drop(harness);

    let mut lab = Lab::start([1440.0, 900.0], 1.0, Some(&memory));
    lab.click("File");
    lab.click(&lab.name_with("Open recent"));
    let listed: Vec<_> = lab.names().into_iter().filter(|name| name.ends_with(".ron")).collect();
    assert_eq!(listed, [one, two.clone()]);
    lab.click(&two);
    assert_eq!(lab.file(), Some(two.into()));
}

#[test]
fn the_editors_text_size_is_remembered() {
    let swatch_after = |memory: &mut Memory, zooms: bool| {
        let mut lab = Lab::start([1440.0, 900.0], 1.0, Some(&*memory));
        lab.command(Key::N);
        lab.click("Triangle");
        lab.click("Fragment");
        if zooms {
            lab.widget("Fragment shader").click_secondary();
            lab.settle();
            lab.click("Larger text");
        }
        lab.harness.state_mut().save(memory);
        lab.widget("Colour 1 on line 6").rect().width()
    };
    let mut memory = Memory::default();
    let [usual, larger, next] = [false, true, false].map(|zooms| swatch_after(&mut memory, zooms));
    assert!(usual < larger && next == larger, "{usual}, {larger}, {next}");
}

#[derive(Debug)]
pub struct Dropped(pub PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_after_the_usual_question() {
    let mut lab = edited();
    let path = lab.write("dropped.ron", &triangle_colored("", "vec4(0, 1, 0, 1)"));
    lab.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.clone())));
    lab.settle();
    lab.assert_shows(QUESTION);
    lab.click("Don't save");
    assert_eq!(lab.file(), Some(path));
    lab.assert_color(INSIDE, GREEN);
}

#[test]
fn each_dialog_and_each_document_starts_with_a_cursor_of_its_own() {
    let mut lab = Lab::with(TRIANGLE);
    let longer = TRIANGLE.replace("v_color = a_color;", &"v_color = a_color;\n".repeat(200));
    for name in ["a.ron", "a-longer-name.ron"] {
        lab.press(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::S);
        lab.key(Key::Escape);
        lab.open(&lab.write(name, &longer));
    }
    lab.press(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::S);
    lab.type_keys("!");
    assert!(lab.value("Path").ends_with("a-longer-name.ron!"), "{}", lab.value("Path"));
    lab.key(Key::Escape);

    lab.widget("Vertex shader").focus();
    lab.settle();
    lab.type_keys("!");
    assert!(lab.value("Vertex shader").starts_with("!#version"));
}

#[test]
fn a_comment_comes_back_with_what_an_undo_brings_back() {
    let original = TRIANGLE.replace("offset: 8),", "offset: 8), // after x and y");
    let mut lab = Lab::with(&original);
    lab.choose(&["More of a_color", "Remove a_color"]);
    lab.command(Key::S);
    assert!(!lab.read("sample.ron").contains("offset: 8"));
    lab.command(Key::Z);
    lab.command(Key::S);
    assert_eq!(lab.read("sample.ron"), original);
}
