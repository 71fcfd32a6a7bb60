//! Documents on disk: encodings, shader files, conflicts, Save As, recovery and undo.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use vertexlab::{
    document::{
        Document, Embedding,
        OnConflict::{Overwrite, Refuse},
        SaveError,
        recovery::{Autosave, RecoverableWork},
    },
    preset::{Preset, Source, Stage},
};

use crate::support::{preset, text};

const PRESET: &str = "// größer
Preset(
    format: 1,
    title: \"old\",
    draws: [(vertex: File(\"a.vert\"), fragment: File(\"../lib/a.frag\"))],
)
";

/// `work/a.ron`, with one shader beside it and one outside its folder.
struct Disk(tempfile::TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        ["work", "lib"].iter().for_each(|folder| fs::create_dir(disk.path(folder)).unwrap());
        disk.write("work/a.ron", PRESET);
        disk.write("work/a.vert", "vertex\n");
        disk.write("lib/a.frag", "fragment\n");
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self) -> Document {
        Document::open(&self.path("work/a.ron")).unwrap()
    }
}

fn edit(document: &mut Document, change: impl FnOnce(&mut Preset)) {
    let mut preset = document.preset().clone();
    change(&mut preset);
    document.edit(preset);
}

fn retitle(document: &mut Document, title: &str) {
    edit(document, |preset| preset.title = title.into());
}

fn retype(document: &mut Document, glsl: &str) {
    edit(document, |preset| preset.set_glsl(0, Stage::Vertex, glsl.into()));
}

fn vertex(document: &Document) -> Result<String, String> {
    let preset = document.preset();
    preset.glsl(&preset.draws[0].vertex).map(|glsl| glsl.to_string()).map_err(String::from)
}

#[test]
fn encodings_make_no_difference_and_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let disk = Disk::new();
        let plain = disk.open();
        disk.write("work/a.ron", encode(PRESET));
        disk.write("work/a.vert", encode("vertex\n"));
        let mut document = disk.open();
        assert_eq!(document.preset(), plain.preset());
        retitle(&mut document, "new");
        // Pasted text may bring line ends of its own.
        for glsl in ["pasted\r\n", "// é\n"] {
            retype(&mut document, glsl);
            document.save(Refuse).unwrap();
        }
        assert_eq!(fs::read(disk.path("work/a.ron")).unwrap(), encode(&PRESET.replace("old", "new")));
        assert_eq!(fs::read(disk.path("work/a.vert")).unwrap(), encode("// é\n"));
    }
}

#[test]
fn mixed_line_ends_become_the_commoner_kind() {
    for (mixed, saved) in [("a\r\nb\nc\n", "x\ny\n"), ("a\r\nb\r\nc\n", "x\r\ny\r\n")] {
        let disk = Disk::new();
        disk.write("work/a.vert", mixed);
        let mut document = disk.open();
        retype(&mut document, "x\ny\n");
        document.save(Refuse).unwrap();
        assert_eq!(disk.read("work/a.vert"), saved);
    }
}

#[test]
fn what_is_edited_during_a_save_is_still_to_be_saved() {
    for elsewhere in [None, Some("b.ron")] {
        let disk = Disk::new();
        let mut document = disk.open();
        retitle(&mut document, "first");
        retype(&mut document, "first");
        let snapshot = document.snapshot();
        let receipt =
            elsewhere.map_or_else(|| snapshot.write(Refuse), |name| snapshot.write_as(&disk.path(name)));
        retitle(&mut document, "second");
        retype(&mut document, "second");
        document.take_receipt(receipt).unwrap();
        let on_disk = |document: &Document| {
            let found = Document::open(document.path().unwrap()).unwrap();
            [found.preset().title.to_string(), vertex(&found).unwrap()]
        };
        assert!(document.is_edited() && on_disk(&document) == ["first"; 2]);
        document.undo();
        document.undo();
        assert!(!document.is_edited());
        document.redo();
        document.redo();
        document.save(Refuse).unwrap();
        assert_eq!(on_disk(&document), ["second"; 2]);
    }
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let cases: [(&[u8], &str); 2] = [
        (b"Preset(\r\nformat: 1,\r\ntitel: 1)", "a.ron:3: unknown field `titel`"),
        (b"Preset(\n// gr\xf6\xdfer\nformat: 1,\ntitel: 1)", "a.ron:4: unknown field `titel`"),
    ];
    for (content, expected) in cases {
        let disk = Disk::new();
        disk.write("work/a.ron", content);
        let message = Document::open(&disk.path("work/a.ron")).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_save_writes_only_the_files_that_were_edited() {
    let disk = Disk::new();
    let mut document = disk.open();
    disk.write("work/a.ron", "theirs");
    disk.write("lib/a.frag", "theirs");
    retype(&mut document, "mine");
    document.save(Refuse).unwrap();
    assert_eq!(
        ["work/a.ron", "lib/a.frag", "work/a.vert"].map(|name| disk.read(name)),
        ["theirs", "theirs", "mine"]
    );
    assert!(!document.is_edited());
    assert_eq!(fs::read_dir(disk.path("work")).unwrap().count(), 2);

    document.undo();
    document.save(Refuse).unwrap();
    assert_eq!(disk.read("work/a.vert"), "vertex\n");
}

#[test]
fn a_file_that_changed_on_disk_is_overwritten_only_on_request() {
    for (changed, other) in [("work/a.ron", "work/a.vert"), ("work/a.vert", "work/a.ron")] {
        let disk = Disk::new();
        let (mut document, untouched) = (disk.open(), disk.read(other));
        retitle(&mut document, "mine");
        retype(&mut document, "mine");
        disk.write(changed, "theirs");
        let refusal = document.save(Refuse);
        assert!(matches!(&refusal, Err(SaveError::ChangedOnDisk(paths)) if *paths == [disk.path(changed)]));
        assert_eq!([disk.read(changed), disk.read(other)], ["theirs", &untouched]);
        assert!(document.is_edited());
        document.save(Overwrite).unwrap();
        assert_eq!(disk.open().preset(), document.preset());
    }
}

#[test]
fn a_deleted_preset_is_written_again() {
    let disk = Disk::new();
    let mut document = disk.open();
    fs::remove_file(disk.path("work/a.ron")).unwrap();
    document.save(Refuse).unwrap();
    assert_eq!(disk.read("work/a.ron"), PRESET);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let disk = Disk::new();
    let mut permissions = fs::metadata(disk.path("work/a.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(disk.path("work/a.ron"), permissions).unwrap();
    let mut document = disk.open();
    retitle(&mut document, "new");
    assert!(document.save(Overwrite).unwrap_err().to_string().ends_with("a.ron: it is read-only"));
    assert!(document.is_edited() && disk.read("work/a.ron") == PRESET);
}

#[test]
fn save_as_elsewhere_embeds_the_shaders_and_names_those_outside() {
    let disk = Disk::new();
    let (mut document, target) = (disk.open(), disk.path("b.ron"));
    retype(&mut document, "mine");
    let expected = [
        Embedding { name: "../lib/a.frag".into(), outside: Some(disk.path("lib/a.frag")) },
        Embedding { name: "a.vert".into(), outside: None },
    ];
    assert_eq!(document.embeddings(&target), expected);
    document.save_as(&target).unwrap();
    let embedded = PRESET.replace("File(\"a.vert\")", "Text(\"mine\")");
    assert_eq!(disk.read("b.ron"), embedded.replace("File(\"../lib/a.frag\")", "Text(r#\"fragment\n\"#)"));
    assert_eq!([disk.read("work/a.ron"), disk.read("work/a.vert")], [PRESET, "vertex\n"]);
    assert!(document.is_at(&target) && !document.is_edited());

    document.undo();
    assert_eq!(document.preset().draws[0].vertex, text("vertex\n"));
}

#[test]
fn save_as_beside_the_original_embeds_only_what_was_edited() {
    let disk = Disk::new();
    let mut document = disk.open();
    retype(&mut document, "mine");
    assert!(document.save_as(&disk.path("absent/b.ron")).is_err());
    assert!(document.is_at(&disk.path("work/a.ron")) && document.is_edited());
    document.save_as(&disk.path("work/b.ron")).unwrap();
    assert_eq!(disk.read("work/b.ron"), PRESET.replace("File(\"a.vert\")", "Text(\"mine\")"));
    assert_eq!(disk.read("work/a.vert"), "vertex\n");
}

#[test]
fn untitled_work_needs_a_path() {
    let (disk, mut document) = (Disk::new(), Document::untitled(&preset("")));
    assert!(matches!(document.save(Refuse), Err(SaveError::NoPath)));
    document.save_as(&disk.path("b.ron")).unwrap();
    assert_eq!(
        (document.name().as_str(), disk.read("b.ron").as_str()),
        ("b.ron", "Preset(\n    format: 1,\n)\n")
    );
}

#[test]
fn a_preset_names_only_shader_files_by_relative_paths() {
    let disk = Disk::new();
    disk.write("work/notes.txt", "private");
    fs::create_dir(disk.path("work/folder.vert")).unwrap();
    let absolute = disk.path("work/a.vert");
    let cases = [
        ("notes.txt", "not a shader file"),
        ("folder.vert", "not a regular file"),
        ("absent.vert", "cannot read `absent.vert`"),
        ("..\\work\\a.vert", "use `/`"),
        (absolute.to_str().unwrap(), "must start from the preset's folder"),
    ];
    for (name, expected) in cases {
        disk.write("work/a.ron", PRESET.replace("\"a.vert\"", &format!("{name:?}")));
        let refusal = vertex(&disk.open()).unwrap_err();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let disk = Disk::new();
    let link = |target: &str| {
        disk.write(target, "linked");
        fs::remove_file(disk.path("work/a.vert")).unwrap();
        symlink(disk.path(target), disk.path("work/a.vert")).unwrap();
    };
    link("lib/notes.txt");
    assert!(vertex(&disk.open()).unwrap_err().contains("not a shader file"));

    link("lib/b.vert");
    fs::set_permissions(disk.path("lib/b.vert"), fs::Permissions::from_mode(0o640)).unwrap();
    let mut document = disk.open();
    assert_eq!(document.embeddings(&disk.path("b.ron"))[1].outside, Some(disk.path("lib/b.vert")));
    retype(&mut document, "mine");
    document.save(Refuse).unwrap();
    assert!(disk.path("work/a.vert").is_symlink() && disk.read("lib/b.vert") == "mine");
    assert_eq!(fs::metadata(disk.path("lib/b.vert")).unwrap().permissions().mode() & 0o777, 0o640);
}

/// A process that another test is starting holds a copy of each lock for a moment.
pub fn orphan(folder: &Path) -> RecoverableWork {
    let start = Instant::now();
    loop {
        if let Some(orphan) = RecoverableWork::find(folder).pop() {
            return orphan;
        }
        assert!(start.elapsed() < Duration::from_secs(10), "no work was left behind");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn unsaved_work_outlives_its_window() {
    let disk = Disk::new();
    let (mut document, folder) = (disk.open(), disk.path("recovery"));
    retitle(&mut document, "new");
    retype(&mut document, "mine");
    Autosave::start(&folder).keep(&document);
    disk.write("recovery/damaged.json", "{");

    drop(orphan(&folder));
    let (mut restored, keeper) = orphan(&folder).restore();
    assert!(restored.is_edited() && restored.preset() == document.preset());
    assert!(RecoverableWork::find(&folder).is_empty(), "a running window's work is not offered");

    disk.write("work/a.vert", "theirs");
    assert!(matches!(restored.save(Refuse), Err(SaveError::ChangedOnDisk(_))));
    restored.save(Overwrite).unwrap();
    assert_eq!(
        [disk.read("work/a.ron").as_str(), &disk.read("work/a.vert")],
        [&PRESET.replace("old", "new"), "mine"]
    );
    keeper.keep(&restored);
    drop(keeper);
    assert!(
        fs::read_dir(&folder).unwrap().all(|file| file.unwrap().path().file_stem().unwrap() == "damaged")
    );
}

#[test]
fn recovered_work_saves_a_shader_file_that_undo_brought_back() {
    let disk = Disk::new();
    let (mut document, folder) = (disk.open(), disk.path("recovery"));
    edit(&mut document, |preset| preset.draws[0].vertex = Source::Shared("other".into()));
    document.save(Refuse).unwrap();
    document.undo();
    retype(&mut document, "mine");
    Autosave::start(&folder).keep(&document);
    orphan(&folder).restore().0.save(Refuse).unwrap();
    assert_eq!(vertex(&disk.open()).unwrap(), "mine");
}

#[test]
fn discarded_work_is_gone() {
    let disk = Disk::new();
    let (mut document, folder) = (Document::untitled(&preset("")), disk.path("recovery"));
    retitle(&mut document, "new");
    Autosave::start(&folder).keep(&document);
    orphan(&folder).discard().unwrap();
    let keeper = Autosave::start(&folder);
    keeper.keep(&document);
    keeper.forget();
    drop(keeper);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn undo_and_redo() {
    // A letter is an edit to that title, `+` amends it to `z`, `<` is undo and `>` is redo.
    let cases = [
        ("ab<", "a", true, true),
        ("ab<<<", "", false, true),
        ("ab<<>>>", "b", true, false),
        ("ab<c>", "c", true, false),
        ("ab+<", "a", true, true),
        ("ab+<>", "z", true, false),
        ("aa<", "", false, true),
    ];
    for (steps, title, can_undo, can_redo) in cases {
        let mut document = Document::untitled(&preset(""));
        for step in steps.chars() {
            match step {
                '<' => document.undo(),
                '>' => document.redo(),
                '+' => document.amend(preset("title: \"z\"")),
                letter => retitle(&mut document, &letter.to_string()),
            }
        }
        let history = document.history();
        let found =
            (document.preset().title.as_str(), history.can_undo(), history.can_redo(), document.is_edited());
        assert_eq!(found, (title, can_undo, can_redo, !title.is_empty()), "{steps}");
    }
}

#[test]
fn errors_in_unsaved_work_and_progress_keep_their_stored_form() {
    use vertexlab::{
        course::{journal::Journal, lessons::Lesson},
        preset::LoadError,
    };
    assert_eq!(serde_json::to_string(&LoadError::OverLimit("why".into())).unwrap(), r#""why""#);
    assert_eq!(serde_json::from_str::<LoadError>(r#""why""#).unwrap().to_string(), "why");

    let (folder, lesson) = (tempfile::tempdir().unwrap(), Lesson::welcome());
    fs::write(folder.path().join("rgb-triangle.json"), r#"{"standing": {"hints": 2}}"#).unwrap();
    assert_eq!(Journal::new(folder.path().into()).resume(&lesson, &mut lesson.open().unwrap()).hints, 2);
}
