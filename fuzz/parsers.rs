//! Each of our own parsers, and what must hold of it whatever the input.
//!
//! One that takes several texts finds them in one input, with a line of `@@` between them.

use std::fs;

use vertexlab::{
    class::{Link, bundle, protocol, sync},
    course::{
        self,
        journal::{Journal, LessonProgress},
        lessons::Lesson,
    },
    document::{Document, Progress, recovery::RecoverableWork},
    glsl::{
        self, Primitive, Sources, Support, TokenKind, es, geometry,
        guard::{self, LoopLimit},
        include,
        reference::Reference,
        values::{self, Goal, Instrumentation},
    },
    import::{self, paste},
    mesh,
    preset::{self, Component, Draw, FORMAT, FieldPath, Preset, Source, Stage},
    vertex::{self, Numbers, Rows},
};

pub type Parser = fn(&[u8]);

/// Each has a folder of that name in `seeds/`.
pub const ALL: [(&str, Parser); 18] = [
    ("preset", |input| preset(&text(input))),
    ("patch", |input| patch(parts(input))),
    ("numbers", |input| numbers(parts(input))),
    ("shader", |input| shader(parts(input))),
    ("es", |input| es(parts(input))),
    ("include", |input| include(parts(input))),
    ("editor", |input| editor(parts(input))),
    ("log", |input| _ = glsl::parse_log(&text(input), false)),
    ("obj", |input| mesh("a.obj", input)),
    ("ply", |input| mesh("a.ply", input)),
    ("stl", |input| mesh("a.stl", input)),
    ("gltf", |input| mesh("a.gltf", input)),
    ("program", |input| program(parts(input))),
    ("paste", |input| paste(&text(input))),
    ("playground", |input| _ = import::pasted(&text(input), &Progress::default())),
    ("recovery", recovery),
    ("journal", journal),
    ("class", |input| class(&text(input))),
];

/// As the program reads a file.
fn text(input: &[u8]) -> String {
    String::from_utf8_lossy(input).replace("\r\n", "\n")
}

/// Those that the input lacks are empty.
fn parts<const N: usize>(input: &[u8]) -> [String; N] {
    let text = text(input);
    let mut parts = text.splitn(N, "\n@@\n");
    std::array::from_fn(|_| parts.next().unwrap_or_default().to_owned())
}

fn preset(text: &str) {
    let Ok(preset) = preset::read(text) else { return };
    assert_eq!(preset::read(&preset::write(&preset)).as_ref(), Ok(&preset));
    assert!(preset::Outline::of(text).is_some(), "saving would lose the comments");
    course::misfits(&preset);
    for scene in preset.other_scenes() {
        assert_changes_lead(&preset, &scene);
        assert_patched(text, &preset, &preset.with_scene(&scene));
    }
}

fn patch([old_text, new]: [String; 2]) {
    let (Ok(old), Ok(new)) = (preset::read(&old_text), preset::read(&new)) else { return };
    assert_patched(&old_text, &old, &new);
    assert_changes_lead(&old, &Preset { embedded: old.embedded.clone(), ..new });
}

fn assert_patched(text: &str, old: &Preset, new: &Preset) {
    let patched = preset::patch(&format!("// kept\n{text}"), old, new);
    assert_eq!(preset::read(&patched).as_ref(), Ok(new));
    assert!(patched.starts_with("// kept"), "it was written anew, without its comments");
}

fn assert_changes_lead(from: &Preset, to: &Preset) {
    let (changes, mut misfits) = (from.changes_to(to), Vec::new());
    let reached = from.changed(&changes, &FieldPath::default(), &mut misfits);
    assert_eq!((reached, misfits), (to.scene(), Vec::new()), "{changes:?}");
}

fn numbers([old, new]: [String; 2]) {
    _ = vertex::evaluate_integer(&old);
    let types = [Component::F32, Component::U8, Component::I16];
    let mut edited = Numbers::new(&old.into(), &types);
    let rows = Rows::new(&edited, Some(7));
    rows.appended();
    for row in 0..rows.count().min(4) {
        let count = |text| Numbers::new(&text, &types).count();
        assert_eq!(count(rows.without(row)), edited.count() - rows.row(row).len());
        assert_eq!(count(rows.duplicated(row)), edited.count() + rows.row(row).len());
    }
    let new = new.into();
    edited.update(&new, &types);
    let all = |numbers: Numbers| {
        let spans =
            Vec::from_iter((0..numbers.count()).map(|at| (numbers.span(at), numbers.line_holding(at))));
        (numbers.bytes().to_vec(), numbers.faults().to_vec(), spans)
    };
    assert_eq!(all(edited), all(Numbers::new(&new, &types)));
}

fn shader([source, watch]: [String; 2]) {
    assert_eq!(String::from_iter(glsl::tokens(&source).map(|token| token.text)), source);
    let sources =
        |stages: &[Stage]| Sources::from_iter(stages.iter().map(|&own| (own, source.as_str().into())));
    let (plain, emitting) = (
        sources(&[Stage::Vertex, Stage::Fragment]),
        sources(&[Stage::Vertex, Stage::Geometry, Stage::Fragment]),
    );
    glsl::input_locations(&source);
    glsl::interpolate_as(&source, &mut glsl::outputs(&source, Stage::Vertex));
    geometry::insert(&source, &source, Primitive::Triangles);
    geometry::remove(&source, &source);
    if glsl::size::check(&source).is_err() {
        return;
    }
    let support = Support { desktop: 410, ..Support::default() };
    for stage in glsl::prepare(&plain, &support).into_iter().flatten() {
        stage.messages("0:2(1): error: no", false);
        let limit = LoopLimit { turns: 100, by_driver: stage.stage == Stage::Vertex };
        guard::guarded(&stage.text, stage.stage, limit);
        guard::watching(&stage.text, stage.stage, limit);
    }
    glsl::with_headroom(&source);
    glsl::instrument(&emitting, &support, glsl::Origin::Picked);
    _ = values::copy(
        &plain,
        &support,
        &Instrumentation { stage: Stage::Fragment, goal: Goal::Values, file: None, watch },
        true,
    );
}

fn es([vertex, fragment]: [String; 2]) {
    es::without_stray_semicolons(&vertex);
    // An export goes on only with shaders that compile.
    if glsl::size::check(&vertex).and(glsl::size::check(&fragment)).is_ok() {
        _ = es::lower(&vertex, &fragment, true);
    }
}

fn include([own, a, b, wrapper]: [String; 4]) {
    let shaders = [("a", a), ("b", b), ("wrapper", wrapper)];
    let shaders = shaders.map(|(name, text)| (name.to_owned(), Source::Text(text.into())));
    let preset = Preset { shaders: shaders.into(), ..Preset::default() };
    let mut draw = Draw { fragment: Source::Text(own.into()), ..Draw::default() };
    include::reached(&preset, &draw.fragment);
    for wrapper in [None, Some("wrapper".to_owned())] {
        draw.wrappers.fragment = wrapper;
        let Ok(text) = include::expand_stage(&preset, &draw, Stage::Fragment) else { continue };
        Reference::new("", Stage::Fragment, None).within(text.clone(), None).help(0..0);
        let sources = Sources::from_iter(vec![(Stage::Fragment, text)]);
        sources.included(Stage::Fragment);
        (1..20).for_each(|line| _ = sources.origin(Stage::Fragment, line));
    }
}

/// The cursor is between the two texts.
fn editor([before, after]: [String; 2]) {
    let source = format!("{before}{after}");
    let reference = Reference::new(&source, Stage::Fragment, Some((Stage::Vertex, &source)));
    reference.completions(before.len());
    for word in glsl::tokens(&source).filter(|token| token.kind == TokenKind::Word).take(50) {
        reference.help(word.span());
    }
}

/// A file that the mesh names is the input again, so an OBJ is its own MTL.
fn mesh(name: &str, input: &[u8]) {
    let Ok(mesh) = mesh::read(name, input.to_vec(), &mut |_, _| Ok(input.to_vec()), &|_| Ok(())) else {
        return;
    };
    let count = mesh.vertices.len();
    assert!(mesh.indices.iter().all(|&index| (index as usize) < count));
    assert!(mesh.indices.len().is_multiple_of(mesh.mode.arity()));
    assert!([0, count].contains(&mesh.colors.len()));
    assert!(mesh.runs.iter().all(|(run, _)| mesh.indices.get(run.clone()).is_some()));
    assert!(mesh.vertices.iter().all(|vertex| vertex[mesh::NORMAL..].iter().all(|own| own.is_finite())));
}

fn program([extension, source]: [String; 2]) {
    if !import::Kind::extensions().contains(&extension.as_str()) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("a.{extension}"));
    fs::write(&path, source).unwrap();
    if let Ok(opened) = import::files(&[path], None, &Progress::default()) {
        preset::read(&preset::write(opened.document.preset())).unwrap();
    }
}

fn paste(text: &str) {
    if let Ok(pasted) = paste::numbers(text, "a") {
        let numbers = Numbers::new(&pasted.text.as_str().into(), &[Component::F64]);
        assert_eq!((numbers.count(), numbers.faults()), (pasted.count, &[][..]), "{pasted:?}");
    }
    _ = paste::calls(text, &one_draw(), 0, "a");
}

fn recovery(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("work.json"), input).unwrap();
    RecoverableWork::find(folder.path());
}

fn journal(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let (mut journal, lesson) = (Journal::new(folder.path().to_owned()), Lesson::File("a.ron".into()));
    let mut document = Document::untitled(&one_draw());
    // Only the journal knows what it calls the lesson's file.
    journal.note(&lesson, LessonProgress::default(), &document);
    journal.flush();
    fs::read_dir(folder.path()).unwrap().for_each(|file| fs::write(file.unwrap().path(), input).unwrap());
    journal.resume(&lesson, &mut document);
}

/// A link, or a message on each line. Whatever is taken can be sent on, and arrives the same.
fn class(text: &str) {
    if let Ok(link) = text.parse::<Link>() {
        assert_eq!(link.to_string().parse(), Ok(link));
    }
    _ = serde_json::from_str::<protocol::Hello>(text);
    let receiver = || sync::Receiver::new(sync::Entries::new(), 1 << 20, 64);
    let (mut first, mut sender, mut second) = (receiver(), sync::Sender::default(), receiver());
    for message in text.lines() {
        let Ok(taken) = first.take(message) else { return };
        let Some((entries, _)) = taken else { continue };
        for update in sender.updates(entries.clone()) {
            let arrived = second.take(&protocol::to_json(&update)).unwrap();
            assert!(arrived.is_none_or(|(arrived, _)| arrived == entries));
        }
        _ = (
            protocol::checkpoints(entries),
            protocol::from_json::<protocol::Screen>(entries, protocol::SCREEN),
        );
        let wishes: Option<protocol::Wishes> = protocol::from_json(entries, protocol::WISHES);
        assert!(wishes.is_none_or(|wishes| !protocol::label(&wishes.name, 40).contains(char::is_control)));
        if let Ok(work) = bundle::read(entries, protocol::WORK) {
            bundle::read(&bundle::Writer::default().fixed("a", &work), "a").unwrap();
        }
    }
}

fn one_draw() -> Preset {
    let (draws, steps) = (vec![Draw::default()], vec![preset::Step::default()]);
    Preset { format: FORMAT, draws, steps, ..Preset::default() }
}
