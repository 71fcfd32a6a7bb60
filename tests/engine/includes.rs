//! `#include`: what it draws, where its errors are put, and how included files are saved and reloaded.

use std::{fs, path::PathBuf};

use serde_json::Value;
use vertexlab::{
    document::{
        Document,
        OnConflict::Refuse,
        Part, SaveError,
        recovery::{Autosave, RecoverableWork},
    },
    glsl::include,
    preset::{Preset, Stage},
    scene::Scene,
};

use crate::support::*;

const HEAD: &str = "#version 300 es\nprecision highp float;\nout vec4 color;\n";
const MAIN: &str = "void main() { color = vec4(red(), 0, 0, 1); }\n";
const RED: &str = "float red() { return 0.2; }\n";
const VERTEX: &str = "#version 300 es
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";

/// `work/a.ron`, whose fragment shader `work/glsl/a.frag` has `includes` from its line 4 on.
struct Disk(tempfile::TempDir);

impl Disk {
    fn new(includes: &str, files: &[(&str, &str)]) -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        let draw = format!("vertex: Text({VERTEX:?}), fragment: File(\"glsl/a.frag\"), count: 3");
        disk.write("../a.ron", &format!("Preset(format: 1, draws: [({draw})])"));
        disk.write("a.frag", &format!("{HEAD}{includes}\n{MAIN}"));
        files.iter().for_each(|(name, text)| disk.write(name, text));
        disk
    }

    /// From `work/glsl`.
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("work/glsl").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path("")).unwrap();
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self) -> Document {
        Document::open(&self.path("").with_file_name("a.ron")).unwrap()
    }

    /// What `render` says of a preset that it refuses.
    fn refusal(&self, preset: &str) -> String {
        let (code, said) = vertexlab(&self.path(".."), &["render", preset, "-o", "a.png"], &[]);
        assert_eq!(code, Some(1), "{said}");
        said
    }

    fn check(&self, preset: &str) -> Value {
        serde_json::from_slice(&run_vertexlab(&self.path(".."), &["check", preset, "--json"], &[]).stdout)
            .unwrap()
    }
}

#[track_caller]
fn red(lab: &mut Lab, document: &Document) -> u8 {
    lab.open(document.preset(), [2, 2]).picture.pixel(0, 0)[0]
}

fn edit(document: &mut Document, change: impl FnOnce(&mut Preset)) {
    let mut preset = document.preset().clone();
    change(&mut preset);
    document.edit(preset);
}

#[test]
fn includes_mean_what_they_do_in_c() {
    let guarded =
        |name: &str, body: &str| format!("// A guard.\n#ifndef {name}\n#define {name}\n{body}\n#endif\n");
    let files = [
        ("red.glsl", RED),
        ("deep/near.glsl", "#include \"../deep/./far.glsl\""),
        ("deep/far.glsl", RED),
        ("once.glsl", &format!("#pragma once\n{RED}")),
        ("guarded.glsl", &guarded("RED", RED)),
        ("ping.glsl", &guarded("PING", &format!("#include \"pong.glsl\"\n{RED}"))),
        ("pong.glsl", &guarded("PONG", "#include \"ping.glsl\"")),
        ("step.glsl", "sum += 0.1;"),
        ("again.glsl", &guarded("AGAIN", "sum += 0.1;")),
    ];
    let cases = [
        "#include \"red.glsl\"",
        "  #  include \"red.glsl\" /* a comment\n of two lines */",
        "#extension GL_GOOGLE_include_directive : require\n#include \"deep/near.glsl\"",
        "// #include \"absent.glsl\"\n/*\n#include \"red.glsl\"\n*/\n#include \"red.glsl\"",
        "#include \"once.glsl\"\n#include \"./once.glsl\"",
        "#include \"guarded.glsl\"\n#include \"guarded.glsl\"",
        "#if 0\n#include \"once.glsl\"\n#include \"absent.glsl\"\n#endif\n#include \"once.glsl\"",
        "#if 1\n#include \"once.glsl\"\n#endif\n#include \"once.glsl\"",
        "#ifndef GL_ES\n#include \"guarded.glsl\"\n#else\n#include \"guarded.glsl\"\n#endif",
        "#include \"ping.glsl\"",
        "float red() { float sum = 0.0;\n#include \"step.glsl\"\n#include \"step.glsl\"\nreturn sum; }",
        "float red() { float sum = 0.0;\n#include \"again.glsl\"\n#undef AGAIN\n#include \"again.glsl\"\nreturn sum; }",
    ];
    on_both_drivers(|lab| {
        for includes in cases {
            assert_eq!(red(lab, &Disk::new(includes, &files).open()), 51, "{includes}");
        }
    });
}

#[test]
fn errors_are_put_at_their_own_file_and_line() {
    let files = [
        ("red.glsl", RED),
        ("bad.glsl", "#pragma once\n#include \"red.glsl\"\n\nfloat bad = nothing;"),
        ("lost.glsl", "\n#include \"größe's.glsl\"\n"),
        ("one.glsl", "#include \"two.glsl\"\n"),
        ("two.glsl", "\n\n#include \"one.glsl\"\n"),
        ("notes.txt", "private"),
    ];
    let cycle = "cycle: `glsl/one.glsl` includes `glsl/two.glsl` includes `glsl/one.glsl`";
    let cases = [
        ("#include \"bad.glsl\"", "glsl/bad.glsl", 4, "nothing"),
        ("#include \"red.glsl\" /*\n*/\nfloat bad = nothing;", "glsl/a.frag", 6, "nothing"),
        ("#include \"lost.glsl\"", "glsl/lost.glsl", 2, "cannot read `glsl/größe's.glsl`"),
        ("#include \"one.glsl\"", "glsl/two.glsl", 3, cycle),
        ("\n#include \"a.frag\"", "glsl/a.frag", 5, "`glsl/a.frag` includes `glsl/a.frag`"),
        ("#include <red.glsl>", "glsl/a.frag", 4, "in quotes"),
        ("#include \"notes.txt\"", "glsl/a.frag", 4, "not a shader file"),
        ("#include \"/red.glsl\"", "glsl/a.frag", 4, "must start from"),
    ];
    for (includes, file, line, words) in cases {
        let disk = Disk::new(includes, &files);
        let said = disk.refusal("a.ron");
        let first = said.lines().next().unwrap();
        assert!(first.starts_with(&format!("{file}:{line}: error: draws[0].fragment: ")), "{said}");
        assert!(first.contains(words), "{said}");
        let finding = &disk.check("a.ron")[0];
        assert_eq!(
            (finding["file"].as_str(), finding["line"].as_u64()),
            (Some(file), Some(line)),
            "{finding}"
        );
    }
}

#[test]
fn an_error_in_an_embedded_include_is_put_at_its_line_of_the_preset() {
    let disk = Disk::new("#include \"bad.glsl\"", &[("bad.glsl", &format!("{RED}\nfloat bad = nothing;\n"))]);
    disk.open().save_as(&disk.path("b.ron")).unwrap();
    let line = disk.read("b.ron").lines().position(|line| line.contains("nothing")).unwrap() + 1;
    assert!(disk.refusal("glsl/b.ron").starts_with(&format!("glsl/b.ron:{line}: error")));
}

#[test]
fn check_sees_through_includes() {
    let place =
        "void place() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
    let disk = Disk::new(RED, &[("place.glsl", place)]);
    let vertex = "#version 300 es\n#include \"glsl/place.glsl\"\nvoid main() { place(); }";
    let mut document = disk.open();
    edit(&mut document, |preset| preset.set_glsl(0, Stage::Vertex, vertex.into()));
    document.save(Refuse).unwrap();
    assert_eq!(disk.check("a.ron"), Value::Array(Vec::new()));

    disk.write("a.frag", &format!("{HEAD}#include \"red.glsl\"\n{}", MAIN.replace(';', "")));
    disk.write("red.glsl", &format!("\n\n\n\n{RED}"));
    let finding = &disk.check("a.ron")[0];
    assert_eq!((finding["rule"].as_str(), finding["line"].as_u64()), (Some("missing-semicolon"), Some(5)));
}

#[test]
fn doubling_includes_meet_a_limit_unless_they_are_guarded() {
    for guard in ["", "#pragma once\n", "#ifndef G@\n#define G@\n"] {
        let disk = Disk::new("#include \"0.glsl\"", &[("30.glsl", &format!("#pragma once\n{RED}"))]);
        for level in 0..30 {
            let twice = format!("#include \"{}.glsl\"\n", level + 1).repeat(2);
            let end = if guard.contains('@') { "#endif" } else { "" };
            let filler = format!("// {}\n", "x".repeat(2000));
            disk.write(
                &format!("{level}.glsl"),
                &[&guard.replace('@', &level.to_string()), &twice, &filler, end].concat(),
            );
        }
        match guard {
            "" => assert!(disk.refusal("a.ron").contains("the limit is 4194304")),
            _ => assert_eq!(red(&mut Lab::new(), &disk.open()), 51),
        }
    }
}

#[test]
fn every_line_of_the_expansion_knows_its_origin() {
    let pieces = [
        "",
        "line",
        "line",
        "#include \"a\"",
        "#include \"b\" /*\n*/",
        "#include \"c\"",
        "#include",
        "#pragma once",
        "#if A",
        "#else",
        "#endif",
        "#ifndef A\n#define A",
        "/*",
        "*/",
        "é\\",
    ];
    let file = proptest::collection::vec(proptest::sample::select(pieces.to_vec()), 0..8);
    for_all(300, [file.clone(), file.clone(), file], |files| {
        // Each plain line says where it stands.
        let [own, a, b] = [("own", &files[0]), ("a", &files[1]), ("b", &files[2])].map(|(name, pieces)| {
            let text = pieces.join("\n");
            let signed =
                (1..).zip(text.split('\n')).map(|(n, line)| line.replace("line", &format!("@{name} {n}")));
            signed.collect::<Vec<_>>().join("\n")
        });
        let mut preset = single("", COVER, None, &own, "");
        preset.shaders = [("a".to_owned(), text(&a)), ("b".to_owned(), text(&b))].into();
        let sources = Scene::new(&preset).sources(0).unwrap();
        for (number, line) in (1..).zip(sources.get(Stage::Fragment).unwrap().lines()) {
            let (file, origin) = sources.origin(Stage::Fragment, number);
            assert!(!line.starts_with('@') || line == format!("@{} {origin}", file.unwrap_or("own")));
        }
    });
}

#[test]
fn a_typed_include_is_read_and_is_no_edit_of_its_own() {
    let disk = Disk::new(RED, &[("other.glsl", "float red() { return 0.4; }")]);
    let (mut document, original) = (disk.open(), disk.read("a.frag"));
    for name in ["oth", "other.glsl"] {
        let glsl = original.replace(RED, &format!("#include \"{name}\""));
        edit(&mut document, |preset| preset.set_glsl(0, Stage::Fragment, glsl.into()));
    }
    assert_eq!(red(&mut Lab::new(), &document), 102);
    assert_eq!(document.preset().files.len(), 2);
    edit(&mut document, |preset| preset.set_glsl(0, Stage::Fragment, original.into()));
    assert!(!document.is_edited());
}

#[test]
fn an_edited_include_is_recovered_and_saved_in_its_own_file() {
    let disk = Disk::new("#include \"red.glsl\"", &[("red.glsl", RED)]);
    let (mut document, shader) = (disk.open(), disk.read("a.frag"));
    edit(&mut document, |preset| preset.set_included("glsl/red.glsl", "mine".into()));
    Autosave::start(&disk.path("recovery")).keep(&document);
    let (mut restored, _keeper) = RecoverableWork::restore(crate::files::orphan(&disk.path("recovery")));

    disk.write("red.glsl", "theirs");
    assert!(matches!(restored.save(Refuse), Err(SaveError::ChangedOnDisk(_))));
    disk.write("red.glsl", RED);
    restored.save(Refuse).unwrap();
    assert_eq!([disk.read("red.glsl"), disk.read("a.frag")], ["mine".to_owned(), shader]);
}

#[test]
fn save_as_makes_a_preset_that_works_by_itself() {
    let mut lab = Lab::new();
    let ways = [
        ("", "File(\"glsl/a.frag\")"),
        ("\"lit\": File(\"glsl/a.frag\")", "Shared(\"lit\")"),
        ("\"glsl/near.glsl\": File(\"glsl/a.frag\")", "Shared(\"glsl/near.glsl\")"),
    ];
    for (shaders, source) in ways {
        let files = [("near.glsl", "#include \"../../far.glsl\""), ("../../far.glsl", RED)];
        let disk = Disk::new("#include \"near.glsl\"", &files);
        let ron = disk.read("../a.ron").replace("File(\"glsl/a.frag\")", source);
        disk.write("../a.ron", &ron.replace("draws:", &format!("shaders: {{{shaders}}}, draws:")));
        let (mut document, elsewhere) = (disk.open(), tempfile::tempdir().unwrap());
        let (target, shader) = (elsewhere.path().join("b.ron"), disk.read("a.frag"));
        let listed: Vec<_> =
            document.embeddings(&target).into_iter().map(|e| (e.name, e.outside.is_some())).collect();
        let expected = [("../far.glsl", true), ("glsl/a.frag", false), ("glsl/near.glsl", false)];
        assert_eq!(listed, expected.map(|(name, is_outside)| (name.to_owned(), is_outside)));
        document.save_as(&target).unwrap();
        drop(disk);

        let copy = Document::open(&target).unwrap();
        let (preset, fragment) = (copy.preset(), &copy.preset().draws[0].fragment);
        assert_eq!((red(&mut lab, &copy), &**preset.glsl(fragment).unwrap()), (51, shader.as_str()));
        assert!(include::reached(preset, fragment).iter().all(|name| preset.has_embedded(name)));
        assert!(preset == document.preset() && !document.is_edited());
    }
}

#[test]
fn save_as_beside_the_original_leaves_an_edited_include_as_it_was() {
    let disk = Disk::new("#include \"red.glsl\"", &[("red.glsl", RED)]);
    let (mut document, mut lab) = (disk.open(), Lab::new());
    edit(&mut document, |preset| preset.set_included("glsl/red.glsl", RED.replace("0.2", "0.4").into()));
    document.save_as(&disk.path("../b.ron")).unwrap();
    let copy = Document::open(&disk.path("../b.ron")).unwrap();
    assert_eq!([red(&mut lab, &copy), red(&mut lab, &disk.open())], [102, 51]);
}

#[test]
fn a_preset_with_no_folder_says_to_save_it_and_then_finds_its_includes() {
    let disk = Disk::new("", &[("red.glsl", RED)]);
    let fragment = format!("{HEAD}#include \"red.glsl\"\n{MAIN}");
    let (mut document, mut lab) = (Document::untitled(&preset("")), Lab::new());
    document.edit(single("", VERTEX, None, &fragment, "count: 3"));
    assert!(lab.draw(document.preset(), [2, 2]).problems[0].message.starts_with("save the preset first"));
    document.save_as(&disk.path("b.ron")).unwrap();
    assert_eq!((red(&mut lab, &document), document.is_edited()), (51, false));
}

#[test]
fn a_reload_keeps_edits_to_other_files() {
    let disk = Disk::new("#include \"red.glsl\"", &[("red.glsl", RED)]);
    let mut document = disk.open();
    edit(&mut document, |preset| preset.title = "mine".into());
    disk.write("red.glsl", "#include \"new.glsl\"");
    disk.write("new.glsl", &RED.replace("0.2", "0.4"));
    let change = document.look_at(&Part::Shader("glsl/red.glsl".into())).unwrap().unwrap();
    assert!(!document.conflicts_with(&change));
    document.reload(vec![change]);
    assert_eq!((red(&mut Lab::new(), &document), document.preset().title.as_str()), (102, "mine"));
    edit(&mut document, |preset| preset.title.clear());
    assert!(!document.is_edited());
}
