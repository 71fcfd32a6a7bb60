//! Whatever goes wrong round a save, the window loses no work and leaves no half-written file.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, sync::Arc, thread};

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use vertexlab::document::Document;

use crate::{
    files::{Dropped, type_path},
    limits::is_under,
    sharing::share,
    support::*,
    watching::until,
};

fn edited_in(lab: &mut Lab, name: &str, text: &str) {
    lab.open(&lab.write(name, text));
    lab.enter("a_color offset", "4");
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().display().to_string()).collect()
}

/// Saving before New fails, and so New does not happen.
fn assert_save_fails(lab: &mut Lab, cause: &str) {
    let work = lab.preset();
    lab.choose(&["File", "New", "Save"]);
    assert!(lab.shows("Not saved") && lab.shows(cause), "{:?}", lab.names());
    lab.click("OK");
    assert!(lab.is_edited() && lab.preset() == work);
}

fn assert_saves_as(lab: &mut Lab, name: &str) {
    lab.choose(&["File", "Save As…"]);
    type_path(lab, name);
    assert!(!lab.is_edited() && lab.read(name).contains("offset: 4"));
}

#[test]
fn on_a_full_disk_it_says_that_neither_saving_nor_recovery_works() {
    // A limit on a file's size fails a write part of the way through, as a full disk does.
    if !is_under("trap '' XFSZ; ulimit -f 64; MESA_SHADER_CACHE_DISABLE=true") {
        return;
    }
    let mut lab = Lab::new();
    let nearly_full = TRIANGLE.to_owned() + &" ".repeat((64 << 10) - TRIANGLE.len());
    edited_in(&mut lab, "work/a.ron", &nearly_full);
    lab.enter("a_color stride", "2000");
    lab.wait_for("Edits would not survive a crash");
    assert_save_fails(&mut lab, "File too large");
    assert!(lab.read("work/a.ron") == nearly_full && names(&lab.path("work")) == ["a.ron"]);

    lab.command(Key::Z);
    lab.command(Key::S);
    assert!(!lab.is_edited() && lab.read("work/a.ron").contains("offset: 4"));
    until(&mut lab, |lab| !lab.shows("Edits would not survive") && names(&lab.path("unsaved")).is_empty());
}

#[test]
fn work_from_a_read_only_folder_is_saved_elsewhere() {
    // Root may write anywhere until it gives that up.
    if !is_under("$([ $UID = 0 ] && echo setpriv --bounding-set=-dac_override)") {
        return;
    }
    let mut lab = Lab::new();
    edited_in(&mut lab, "course/a.ron", TRIANGLE);
    let folder = lab.path("course");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o555)).unwrap();
    assert_save_fails(&mut lab, "Permission denied");
    assert_saves_as(&mut lab, "mine.ron");
    assert_eq!(lab.read("course/a.ron"), TRIANGLE);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_file_or_a_folder_that_vanishes_takes_no_work_with_it() {
    let mut lab = Lab::new();
    edited_in(&mut lab, "work/a.ron", TRIANGLE);
    fs::remove_file(lab.path("work/a.ron")).unwrap();
    lab.wait_for("Not reloaded: cannot read a.ron");
    lab.command(Key::S);
    assert_eq!(lab.read("work/a.ron"), TRIANGLE.replace("offset: 8", "offset: 4"));
    until(&mut lab, |lab| !lab.shows("Not reloaded"));

    lab.enter("a_color size", "2");
    fs::remove_dir_all(lab.path("work")).unwrap();
    assert_save_fails(&mut lab, "No such file");
    assert_saves_as(&mut lab, "kept.ron");
}

#[test]
fn two_windows_on_one_file_follow_each_other_and_ask_before_overwriting() {
    let mut lab = Lab::with(TRIANGLE);
    let path = lab.path("sample.ron");
    let elsewhere = |stride: &'static str| {
        let path = path.clone();
        let window = thread::spawn(move || {
            let mut other = Lab::new();
            other.open(&path);
            other.enter("a_position stride", stride);
            other.command(Key::S);
        });
        window.join().unwrap();
    };
    elsewhere("24");
    lab.wait_for("Reloaded sample.ron");
    assert!(lab.value("a_position stride") == "24" && !lab.is_edited());

    lab.enter("a_color offset", "4");
    elsewhere("28");
    lab.wait_for("Changed here and on disk");
    lab.click("Keep mine");
    lab.command(Key::S);
    lab.click("Save As…");
    type_path(&mut lab, "mine.ron");
    let [mine, theirs] = ["mine.ron", "sample.ron"].map(|name| lab.read(name));
    assert!(mine.contains("offset: 4") && theirs.contains("stride: 28") && theirs.contains("offset: 8"));
}

#[test]
fn after_a_crash_saving_over_an_undone_reload_still_asks() {
    let mut lab = Lab::with(TRIANGLE);
    let theirs = TRIANGLE.replace("Sample", "Theirs");
    lab.write("sample.ron", &theirs);
    lab.wait_for("Reloaded sample.ron");
    lab.command(Key::Z);
    let mut lab = lab.restart();
    // A process that another test is starting holds a copy of the lock for a moment.
    for _ in 0..20 {
        if !lab.shows("Restore unsaved work?") {
            lab = lab.restart();
        }
    }
    lab.click("Restore");
    lab.command(Key::S);
    lab.assert_shows("Changed by another program");
    assert_eq!(lab.read("sample.ron"), theirs);
}

/// Work in `work/a.ron`, with so much raw data beside it that packing takes many frames.
fn heavy() -> Lab {
    let mut lab = Lab::new();
    fs::File::create(lab.write("work/raw.bin", "")).unwrap().set_len(12 << 20).unwrap();
    edited_in(
        &mut lab,
        "work/a.ron",
        &TRIANGLE.replace("\"#))],", "\"#)), (name: \"raw\", data: File(\"raw.bin\"))],"),
    );
    lab
}

/// Confirms the path, and runs only until the window shows that it is at work.
fn begin(lab: &mut Lab, name: &str, doing: &str) {
    lab.settle();
    lab.paste("Path", lab.path(name).to_str().unwrap());
    lab.harness.key_press(Key::Enter);
    lab.harness.run_steps(2);
    assert!(lab.harness.state().is_waiting() && lab.shows(doing), "{:?}", lab.names());
}

#[test]
fn closing_the_window_waits_for_a_save_that_escape_cannot_cut_short() {
    quit_while_saving(|lab| {
        let viewport = lab.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        viewport.events.push(ViewportEvent::Close);
    });
}

#[test]
fn the_shortcut_to_quit_waits_for_a_save_too() {
    quit_while_saving(|lab| lab.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Q));
}

fn until_closed(lab: &mut Lab) {
    crate::xvfb::poll("the window to close", || {
        lab.harness.step();
        let commands = &lab.harness.output().viewport_output[&ViewportId::ROOT].commands;
        commands.contains(&ViewportCommand::Close).then_some(())
    });
}

fn quit_while_saving(quit: fn(&mut Lab)) {
    let mut lab = heavy();
    lab.choose(&["File", "Save As…"]);
    begin(&mut lab, "whole.ron", "Saving");
    lab.harness.key_press(Key::Escape);
    quit(&mut lab);
    until_closed(&mut lab);
    assert!(!lab.is_edited() && lab.file() == Some(lab.path("whole.ron")));
    let saved = Document::open(&lab.path("whole.ron")).unwrap();
    assert!(saved.preset().embedded == lab.preset().embedded && saved.preset().draws == lab.preset().draws);
}

#[test]
fn closing_the_window_waits_for_packing_unless_that_is_cancelled() {
    for is_cancelled in [false, true] {
        let mut lab = heavy();
        lab.command(Key::S);
        share(&mut lab, "Save as one file…");
        begin(&mut lab, "whole.ron", "Packing");
        lab.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Q);
        lab.harness.step();
        lab.assert_shows("The window closes after this");
        if is_cancelled {
            lab.harness.key_down(Key::Escape);
        }
        until_closed(&mut lab);
        let packed = Document::open(&lab.path("whole.ron"));
        assert_eq!(packed.is_ok_and(|own| own.preset().embedded.contains_key("raw.bin")), !is_cancelled);
    }
}

#[test]
fn a_large_preset_is_reloaded_and_its_own_saves_are_no_news() {
    let large = format!("{TRIANGLE}// {}", "long ".repeat(400_000));
    let mut lab = Lab::with(&large);
    lab.write("sample.ron", &large.replace("Sample", "Theirs"));
    lab.wait_for("Reloaded sample.ron");
    assert!(lab.preset().title == "Theirs" && !lab.is_edited());
    for offset in ["4", "0", "12"] {
        lab.enter("a_color offset", offset);
        lab.command(Key::S);
    }
    lab.rest();
    assert!(lab.value("a_color offset") == "12" && !lab.is_edited() && !lab.shows("Changed here"));
    lab.write("sample.ron", &large.replace("title:", "title"));
    lab.wait_for("Not reloaded: sample.ron");
}

#[test]
fn packing_that_is_cancelled_writes_nothing() {
    let mut lab = heavy();
    share(&mut lab, "Save as one file…");
    begin(&mut lab, "work/whole.ron", "Packing");
    lab.click("Cancel");
    assert!(!lab.shows("Packing") && lab.is_edited());
    let Lab { harness, folder } = lab;
    drop(harness);
    assert_eq!(names(&folder.path().join("work")).len(), 2);
}

const OBJ: &str = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

/// A triangle that takes many frames to read.
fn slow_obj() -> String {
    OBJ.to_owned() + &"vn 0 0 1\n".repeat(1_000_000)
}

fn drop_files(lab: &mut Lab, names: &[&str]) {
    let dropped: Vec<_> = names.iter().map(|name| Arc::new(Dropped(lab.path(name))) as _).collect();
    lab.harness.input_mut().dropped_files.extend::<Vec<_>>(dropped);
}

#[test]
fn a_dropped_mesh_opens_unless_that_is_cancelled() {
    let mut lab = Lab::with(TRIANGLE);
    lab.write("slow.obj", &slow_obj());
    drop_files(&mut lab, &["slow.obj"]);
    lab.harness.run_steps(2);
    lab.assert_shows("Opening");
    lab.key(Key::Escape);
    assert_eq!(lab.file(), Some(lab.path("sample.ron")));

    lab.write("quick.obj", OBJ);
    drop_files(&mut lab, &["quick.obj"]);
    lab.settle();
    assert!(lab.preset().assets.0["quick.obj"].content.is_ok() && drawn(&lab.picture()) > 1000);
}

#[test]
fn files_that_are_dropped_together_make_one_preset() {
    let mut lab = Lab::new();
    lab.write("a.obj", OBJ);
    lab.write(
        "a.vert",
        "#version 330\nin vec3 a_position;\nvoid main() { gl_Position = vec4(a_position, 1); }",
    );
    lab.write("a.frag", "#version 330\nout vec4 color;\nvoid main() { color = vec4(0, 1, 0, 1); }");
    drop_files(&mut lab, &["a.frag", "a.obj", "a.vert"]);
    lab.settle();
    lab.assert_color(INSIDE, GREEN);
    assert!(lab.preset().assets.0.contains_key("a.obj") && lab.picture().pixel(0, 0) != GREEN);
}

#[test]
fn a_load_that_was_cancelled_can_be_had_after_all() {
    let mut lab = Lab::with(r#"Preset(format: 1, buffers: [(name: "b", data: Vertices(File("slow.obj")))])"#);
    let is_loaded = |lab: &Lab| lab.preset().assets.0["slow.obj"].content.is_ok();
    fs::rename(lab.write("slow.tmp", &slow_obj()), lab.path("slow.obj")).unwrap();
    lab.wait_for("Cancel loading");
    lab.widget("Cancel loading").click();
    lab.wait_for("Loading was cancelled");
    assert!(!is_loaded(&lab));
    lab.click("Load again");
    until(&mut lab, is_loaded);
    lab.rest();
    assert!(!lab.shows("cancelled"), "{:?}", lab.names());
}
