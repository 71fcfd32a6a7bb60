//! Whatever goes wrong during a save, the file is either the old one or the new one. `check --fix` saves as the
//! window does.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use vertexlab::{
    document::{Document, OnConflict, SaveError},
    preset::Preset,
};

use crate::support::cases;

const BINARY: &str = env!("CARGO_BIN_EXE_vertexlab");

/// A preset with a mistake, long enough that saving it takes a while.
fn mistaken(folder: &Path) -> String {
    let sample = cases("mistaken").into_iter().find(|path| path.ends_with("offset-in-floats.ron")).unwrap();
    let text = fs::read_to_string(sample).unwrap() + &format!("// {}\n", "long ".repeat(400_000));
    fs::write(folder.join("work.ron"), &text).unwrap();
    text
}

fn names(folder: &Path) -> Vec<String> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
        .collect()
}

/// What fixing says, with these words in front of it.
fn fix_under(folder: &Path, prefix: &str) -> String {
    let script = format!("{prefix} \"$0\" check --fix work.ron");
    let output = Command::new("bash").args(["-c", &script, BINARY]).current_dir(folder).output().unwrap();
    format!("exit {:?}: {}", output.status.code(), String::from_utf8_lossy(&output.stderr))
}

#[test]
fn being_killed_in_the_middle_of_a_save_leaves_a_whole_file() {
    let folder = tempfile::tempdir().unwrap();
    let (old, work) = (mistaken(folder.path()), folder.path().join("work.ron"));
    assert!(fix_under(folder.path(), "").starts_with("exit Some(0)"));
    let new = fs::read_to_string(&work).unwrap();
    assert_ne!(old, new);
    for microseconds in [0, 300, 1000, 5000] {
        let folder = tempfile::tempdir().unwrap();
        mistaken(folder.path());
        let mut saving = Command::new(BINARY);
        let mut saving = saving
            .args(["check", "--fix", "work.ron"])
            .current_dir(folder.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The save has begun once there is a second file.
        while names(folder.path()).len() == 1 && saving.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(100));
        }
        thread::sleep(Duration::from_micros(microseconds));
        saving.kill().unwrap();
        saving.wait().unwrap();
        let found = fs::read_to_string(folder.path().join("work.ron")).unwrap();
        assert!(found == old || found == new, "{} bytes are left", found.len());
    }
}

#[test]
fn with_no_room_or_no_permission_the_old_file_stays_and_nothing_is_left_lying() {
    // A limit on a file's size fails a write part of the way through, as a full disk does. It also holds
    // for shared memory, and so leaves room for a picture.
    let no_room = "trap '' XFSZ; ulimit -f 1500; MESA_SHADER_CACHE_DISABLE=true";
    // Root may write anywhere until it gives that up.
    let read_only =
        "chmod a-w .; trap 'chmod u+w .' EXIT; $([ $UID = 0 ] && echo setpriv --bounding-set=-dac_override)";
    for prefix in [no_room, read_only] {
        let folder = tempfile::tempdir().unwrap();
        let old = mistaken(folder.path());
        let said = fix_under(folder.path(), prefix);
        assert!(
            said.starts_with("exit Some(2)") && said.contains("cannot write") && said.contains("work.ron"),
            "{said}"
        );
        assert!(fs::read_to_string(folder.path().join("work.ron")).unwrap() == old);
        assert_eq!(names(folder.path()), ["work.ron"]);
    }
}

fn retitled(path: &Path, title: &str) -> Document {
    let mut document = Document::open(path).unwrap();
    document.edit(Preset { title: title.to_owned(), ..document.preset().clone() });
    document
}

#[test]
fn of_two_windows_on_one_file_the_second_to_save_is_asked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.ron");
    fs::write(&path, "Preset(format: 1)").unwrap();
    let [mut first, mut second] = ["first", "second"].map(|title| retitled(&path, title));
    first.save(OnConflict::Refuse).unwrap();
    assert!(matches!(second.save(OnConflict::Refuse), Err(SaveError::ChangedOnDisk(_))));
    assert!(second.is_edited() && Document::open(&path).unwrap().preset().title == "first");
}

#[test]
fn work_whose_folder_has_vanished_can_be_saved_elsewhere_with_its_shaders() {
    let folder = tempfile::tempdir().unwrap();
    let (gone, elsewhere) = (folder.path().join("gone"), folder.path().join("kept.ron"));
    fs::create_dir(&gone).unwrap();
    fs::write(gone.join("a.glsl"), "// mine").unwrap();
    fs::write(
        gone.join("work.ron"),
        r#"Preset(format: 1, draws: [(vertex: File("a.glsl"), fragment: File("a.glsl"))])"#,
    )
    .unwrap();
    let mut document = retitled(&gone.join("work.ron"), "edited");
    fs::remove_dir_all(&gone).unwrap();
    assert!(
        matches!(document.save(OnConflict::Refuse), Err(SaveError::Unwritable { .. }))
            && document.is_edited()
    );
    document.save_as(&elsewhere).unwrap();
    let kept = Document::open(&elsewhere).unwrap().preset().clone();
    assert_eq!((&*kept.title, &**kept.glsl(&kept.draws[0].vertex).unwrap()), ("edited", "// mine"));
}
