//! `pack` and Save As: one file that works by itself, and consent for what lies outside the folder.

use std::{fs, path::PathBuf};

use vertexlab::{
    document::{Document, OnConflict, assets},
    preset::{FileKind, Image, Preset, Texture},
};

use crate::{
    assets::{BLUE, RED, png},
    support::{COVER, read_png, vertexlab, wrote},
};

const PRESET: &str = r#"// A comment of the author's.
Preset(
    format: 1,
    buffers: [(name: "raw", data: File("numbers.bin")), (name: "mesh", data: Vertices(File("models/a.gltf")))],
    textures: [(name: "a", image: File("a.png"))],
    draws: [(vertex: File("a.vert"), fragment: File("a.frag"), count: 3, uniforms: {"image": Texture("a")})],
)
"#;

/// One triangle, whose positions are in the file that stands for `SIDE`.
const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "SIDE", "byteLength": 36}]}"#;

const FILES: [&str; 7] =
    ["a.frag", "a.vert", "lib/look.glsl", "a.png", "models/a.bin", "models/a.gltf", "numbers.bin"];

/// `work/a.ron`, which draws red, with a file of every kind. `private` and `sent` are beside `work`.
struct Disk(tempfile::TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        for folder in ["work/lib", "work/models", "private", "sent"] {
            fs::create_dir_all(disk.path(folder)).unwrap();
        }
        disk.write("work/a.ron", PRESET);
        disk.write("work/a.vert", COVER);
        disk.write("work/a.frag", "#version 330 core\n#include \"lib/look.glsl\"\n");
        let look =
            "uniform sampler2D image; out vec4 color; void main() { color = texture(image, vec2(0.5)); }";
        disk.write("work/lib/look.glsl", look);
        disk.write("work/a.png", png(&[RED]));
        disk.write("work/numbers.bin", [1, 2, 3, 4]);
        disk.write("work/models/a.gltf", GLTF.replace("SIDE", "a.bin"));
        disk.write(
            "work/models/a.bin",
            [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).as_flattened(),
        );
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn open(&self) -> Document {
        Document::open(&self.path("work/a.ron")).unwrap()
    }

    fn pack(&self, options: &[&str]) -> (Option<i32>, String) {
        vertexlab(self.0.path(), &[&["pack", "work/a.ron", "-o", "sent/b.ron"], options].concat(), &[])
    }

    #[track_caller]
    fn assert_works_by_itself(&self) {
        for folder in ["work", "private"] {
            fs::remove_dir_all(self.path(folder)).unwrap();
        }
        assert_eq!(vertexlab(&self.path("sent"), &["render", "b.ron", "-o", "b.png"], &[]), wrote("b.png"));
        assert_eq!(read_png(&self.path("sent/b.png")).rgba[..4], RED);
        let copy = Document::open(&self.path("sent/b.ron")).unwrap();
        assert_eq!(copy.missing_files(), []);
        assert_eq!(**copy.preset().raw("numbers.bin").unwrap(), [1, 2, 3, 4]);
        assert!(fs::read_to_string(self.path("sent/b.ron")).unwrap().starts_with("// A comment"));
    }
}

#[test]
fn a_packed_preset_works_by_itself_and_its_files_are_listed() {
    let disk = Disk::new();
    let listed = FILES.map(|name| format!("sent/b.ron: embedded {name}\n")).concat();
    assert_eq!(disk.pack(&[]), (Some(0), format!("wrote sent/b.ron\n{listed}")));
    disk.assert_works_by_itself();
}

#[test]
fn save_as_embeds_assets_only_in_another_folder() {
    let disk = Disk::new();
    let mut document = disk.open();
    document.save_as(&disk.path("work/b.ron")).unwrap();
    assert_eq!(fs::read_to_string(disk.path("work/b.ron")).unwrap(), PRESET);
    let names: Vec<String> =
        document.embeddings(&disk.path("sent/b.ron")).into_iter().map(|own| own.name).collect();
    assert_eq!(names, FILES);
    document.save_as(&disk.path("sent/b.ron")).unwrap();
    assert!(!document.is_edited() && document.parts().len() == 1 && document.missing_files().is_empty());
    disk.assert_works_by_itself();
}

#[cfg(unix)]
#[test]
fn a_file_outside_the_folder_needs_consent_however_it_is_reached() {
    for name in FILES.into_iter().chain(["lib", "models"]) {
        let (disk, own) = (Disk::new(), name.rsplit('/').next().unwrap());
        let (inside, outside) = (disk.path("work").join(name), disk.path("private").join(own));
        fs::rename(&inside, &outside).unwrap();
        std::os::unix::fs::symlink(&outside, &inside).unwrap();
        for options in [&[][..], &["--allow", "sent"]] {
            let (code, said) = disk.pack(options);
            assert!(code == Some(2) && said.contains(&format!("private/{own}")), "{name}: {said}");
            assert!(!disk.path("sent/b.ron").exists());
        }
        assert_eq!(disk.pack(&["--allow", "private"]).0, Some(0), "{name}");
    }
}

#[test]
fn a_side_file_is_under_the_same_rule() {
    let disk = Disk::new();
    fs::copy(disk.path("work/models/a.bin"), disk.path("private/a.txt")).unwrap();
    disk.write("work/models/a.gltf", GLTF.replace("SIDE", "../../private/a.txt"));
    let (code, said) = disk.pack(&["--allow", "private"]);
    assert!(code == Some(1) && said.contains("a.txt"), "{said}");

    fs::rename(disk.path("private/a.txt"), disk.path("private/a.bin")).unwrap();
    disk.write("work/models/a.gltf", GLTF.replace("SIDE", "../../private/a.bin"));
    assert_eq!([disk.pack(&[]).0, disk.pack(&["--allow", "private"]).0], [Some(2), Some(0)]);
    disk.assert_works_by_itself();
}

#[test]
fn pack_writes_nothing_that_is_incomplete_and_replaces_only_on_request() {
    let disk = Disk::new();
    disk.write("sent/b.ron", "mine");
    let (code, said) = disk.pack(&[]);
    assert!(code == Some(2) && said.contains("--force"), "{said}");
    fs::remove_file(disk.path("work/a.png")).unwrap();
    let (code, said) = disk.pack(&["--force"]);
    assert!(code == Some(1) && said.contains("cannot read `a.png`"), "{said}");
    assert_eq!(fs::read_to_string(disk.path("sent/b.ron")).unwrap(), "mine");
}

#[test]
fn a_file_from_elsewhere_is_embedded_for_as_long_as_it_is_used() {
    let disk = Disk::new();
    disk.write("private/a.png", png(&[BLUE]));
    let mut document = disk.open();
    let mut preset = document.preset().clone();
    let mut adopt =
        |file| assets::adopt(&mut preset, document.folder(), &disk.path(file), FileKind::Image).unwrap();
    assert_eq!(
        [adopt("work/a.png"), adopt("private/a.png"), adopt("private/a.png")],
        ["a.png", "a2.png", "a2.png"]
    );
    preset.textures.push(Texture {
        name: "b".into(),
        image: Image::File("a2.png".into()),
        ..Texture::default()
    });
    document.edit(preset);
    document.save(OnConflict::Refuse).unwrap();
    assert_eq!(disk.open().preset().image("a2.png").unwrap().bytes, BLUE);

    document.edit(Preset { textures: Vec::new(), ..document.preset().clone() });
    document.save(OnConflict::Refuse).unwrap();
    assert!(disk.open().preset().embedded.is_empty());
    document.undo();
    assert_eq!(document.preset().image("a2.png").unwrap().bytes, BLUE);
}

#[test]
fn files_that_only_a_step_names_are_packed_too() {
    let disk = Disk::new();
    disk.write("work/b.png", png(&[BLUE]));
    let step = r#"steps: [(changes: [Set("textures[0].image", File("b.png"))])], draws:"#;
    disk.write("work/a.ron", PRESET.replace("draws:", step));
    assert_eq!(disk.pack(&[]).0, Some(0));
    let said = vertexlab(&disk.path("sent"), &["render", "b.ron", "--step", "1", "-o", "b.png"], &[]);
    assert_eq!(said, wrote("b.png"));
    assert_eq!(read_png(&disk.path("sent/b.png")).rgba[..4], BLUE);
}

#[test]
fn a_missing_include_stops_pack_only_where_it_counts() {
    for (condition, code) in [("0", 0), ("1", 1)] {
        let disk = Disk::new();
        disk.write("work/a.vert", format!("{COVER}\n#if {condition}\n#include \"absent.glsl\"\n#endif\n"));
        assert_eq!((disk.pack(&[]).0, disk.path("sent/b.ron").exists()), (Some(code), code == 0));
    }
}
