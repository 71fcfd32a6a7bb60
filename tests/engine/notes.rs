//! What notes hold and steps ask: formulas, images, predictions and tries; and progress in a rewritten lesson.

use std::fs;

use proptest::{collection::vec, sample::select};
use pulldown_cmark::Event;
use vertexlab::{
    course::{
        self, exercise,
        formula::{self, Class, Node},
        journal::{Journal, LessonProgress},
        lessons::{Course, Lesson},
        task,
    },
    document::{Document, assets},
    preset::{self, FileKind, Preset, Until, Value, notes},
};

use crate::{
    assets::{BLUE, RED, png},
    support::*,
};

fn formulas(text: &str) -> Vec<String> {
    let formula = |(event, _)| match event {
        Event::InlineMath(tex) | Event::DisplayMath(tex) => Some(tex.into_string()),
        _ => None,
    };
    notes::events(text).filter_map(formula).collect()
}

#[test]
fn prices_and_code_are_no_formulas() {
    for text in ["$5 and $6", "$5-$6", "from $5/$10 on", "`$a$`", r"\$a\$", "$ a $"] {
        assert_eq!(formulas(text), [""; 0], "{text}");
    }
    assert_eq!(formulas("$a_1 * b_2 * c$, and\n$$x \\\\ y$$"), ["a_1 * b_2 * c", r"x \\ y"]);
}

#[test]
fn a_formula_has_the_letters_and_the_shape_that_tex_gives_it() {
    let text = |text: &str| Node::Text(text.into(), Class::Ordinary);
    let one = |tex| formula::parse(tex).unwrap().remove(0);
    for (tex, letter) in [("x", "𝑥"), ("h", "ℎ"), (r"\theta", "𝜃"), (r"\phi", "𝜙"), (r"\Delta", "Δ")]
    {
        assert_eq!(one(tex), text(letter));
    }
    assert_eq!(formula::parse(r"\mathbf n n").unwrap(), [Node::Row(vec![text("𝐧")]), text("𝑛")]);
    assert_eq!(
        one(r"\frac1w"),
        Node::Fraction { over: text("1").into(), under: text("𝑤").into(), has_bar: true }
    );
    assert_eq!(one(r"\vec v"), Node::Accent { base: text("𝑣").into(), sign: '→', is_above: true });
    let Node::Scripts { below, above, .. } = one("x^2_1") else { panic!("no scripts") };
    assert_eq!((below, above), (Some(text("1").into()), Some(text("2").into())));

    let matrix = one(r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \\ \end{bmatrix}");
    let rows = [["1", "2"], ["3", "4"]].map(|row| row.map(|cell| Node::Row(vec![text(cell)])).to_vec());
    let body = Node::Row(vec![Node::Table(rows.into(), formula::Columns::Centered)]).into();
    assert_eq!(matrix, Node::Fenced { left: Some('['), body, right: Some(']') });
}

#[test]
fn a_formula_that_cannot_be_read_says_why() {
    for (tex, cause) in [
        (r"\frac{\alhpa}{2}".to_owned(), r"no command `\alhpa`"),
        (r"\frac{1}{2".to_owned(), "`}`"),
        (r"\def\a{\a\a}\a".to_owned(), r"`\def`"),
        ("{".repeat(999) + &"}".repeat(999), "nested more than 40"),
        (r"\sqrt".repeat(399) + " x", "nested more than 40"),
        (r"\not".repeat(499) + "=", "nested more than 40"),
        ("x".repeat(1 << 20), "the limit is 2000"),
    ] {
        let why = formula::parse(&tex).unwrap_err();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn no_formula_panics() {
    let words = r"x 1 ^ _ { } [ ] ( . & \\ \ é % # ~ ' \frac \sqrt \left \right \text \vec \mathbf \not \char \color
        \begin{pmatrix} \end{pmatrix} \begin \hspace \sum \limits \big \relax \displaystyle";
    for_all(20_000, vec(select(Vec::from_iter(words.split_whitespace())), 0..9), |words| {
        assert!(formula::parse(&words.concat()).err().is_none_or(|why| !why.is_empty()));
    });
}

#[test]
fn the_formulas_of_the_course_can_be_read() {
    let mut failures = Vec::new();
    for lesson in Course::built_in().lessons() {
        let document = lesson.open().unwrap();
        let asked = document.preset().steps.iter().filter_map(|step| step.predict.as_ref());
        let choices = asked.flat_map(|asked| &asked.choices).map(String::as_str);
        for tex in document.preset().prose().into_iter().chain(choices).flat_map(formulas) {
            failures.push(formula::parse(&tex).err().map(|why| format!("{}: {tex}: {why}", lesson.name())));
        }
    }
    assert_none(failures);
}

/// A preset that covers its picture in red.
fn lesson(fields: &str) -> String {
    let fragment = "#version 330 core\nout vec4 color; void main() { color = vec4(1, 0, 0, 1); }";
    let draws = format!("[(name: \"cover\", vertex: Text({COVER:?}), fragment: Shared(\"red\"), count: 3)]");
    format!("Preset(format: 1, shaders: {{\"red\": Text({fragment:?})}}, draws: {draws},\n{fields})")
}

#[test]
fn check_names_a_prediction_or_a_try_that_does_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let steps = r#"steps: [
        (predict: (question: "?", choices: ["a", "b"], answer: 2), try: (text: "!", until: Is("draws[0].count", 2))),
        (predict: (question: "?", choices: ["a", "b"], answer: 3)),
        (try: (text: "!", until: Changed("draws[cove]"))),
        (try: (text: "!", until: Is("draws[0].state.cull", Sideways))),
        (try: (text: "!", until: Is("draws[0].count", 3))),
    ]"#;
    fs::write(folder.path().join("a.ron"), lesson(steps)).unwrap();
    let output = run_vertexlab(folder.path(), &["check", "a.ron"], &[]);
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said}");
    for part in [
        "found 4 problems",
        "steps[1].predict",
        "answer is 3",
        "a.ron:5",
        "`cover`",
        "Sideways",
        "steps[4].try",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[test]
fn a_try_is_done_by_what_the_scene_holds_however_it_is_spelt() {
    let written = preset::read(&lesson("")).unwrap();
    let mut edited = written.clone();
    edited.set_glsl(0, preset::Stage::Fragment, "void main() {}".into());
    edited.clear_depth.0 = 0.5;
    let is = |value: &str| Until::Is("clear_depth".into(), Value(value.into()));
    let changed = |address: &str| Until::Changed(address.into());
    let conditions =
        [is("5e-1"), is("0.25"), changed("draws[cover].fragment"), changed("draws[cover].vertex")];
    assert_eq!(
        conditions.map(|until| task::is_done(&until, &written, &edited).unwrap()),
        [true, false, true, false]
    );
}

#[test]
fn images_are_packed_with_consent_and_students_get_those_of_the_task() {
    let folder = tempfile::tempdir().unwrap();
    let (root, work) = (folder.path(), folder.path().join("work"));
    fs::create_dir(&work).unwrap();
    for (name, color) in [("work/task.png", RED), ("work/step.png", RED), ("hint.png", BLUE)] {
        fs::write(root.join(name), png(&[color])).unwrap();
    }
    let fields = r#"notes: "![a](task.png) ![b](https://example.org/b.png) `![c](code.png)`",
        steps: [(notes: "![d](step.png)")],
        exercise: (hints: ["![e](../hint.png)"], solution: [Replace("shaders[red]", "1, 0, 0", "0, 1, 0")])"#;
    fs::write(work.join("a.ron"), lesson(fields)).unwrap();
    let (code, said) = vertexlab(&work, &["pack", "a.ron", "-o", "../packed.ron"], &[]);
    assert!(code == Some(2) && said.contains("hint.png") && !root.join("packed.ron").exists(), "{said}");

    let embedded = |more: &[&str]| {
        let arguments = [&["pack", "a.ron", "-o", "../packed.ron", "--allow", ".."], more].concat();
        let (code, said) = vertexlab(&work, &arguments, &[]);
        assert!(code == Some(0) && said.contains("hint.png"), "{said}");
        let copy = Document::open(&root.join("packed.ron")).unwrap();
        assert_eq!(copy.preset().image("../hint.png").unwrap().bytes[..3], [0, 0, 255]);
        fs::remove_file(root.join("packed.ron")).unwrap();
        (
            Vec::from_iter(copy.preset().embedded.keys().cloned()).join(" "),
            exercise::is_stripped(copy.preset()),
        )
    };
    assert_eq!(embedded(&[]), ("../hint.png step.png task.png".into(), false));
    assert_eq!(embedded(&["--strip-solution"]), ("../hint.png task.png".into(), true));
}

#[test]
fn an_added_image_loads_off_the_window_and_goes_with_its_words() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my [first] $plot$ (2).png");
    fs::write(&file, png(&[RED])).unwrap();
    let mut preset = preset::read(&lesson(r#"steps: [(notes: "Words.")]"#)).unwrap();
    let mut document = Document::untitled(&preset);
    document.leave_big_files();
    let path = assets::adopt(&mut preset, None, &file, FileKind::Image).unwrap();
    preset.add_note_image(1, &path);
    document.edit(preset.clone());
    let load = document.load_due().unwrap();
    assert!(!load.is_small() && load.names().eq([&path]));
    preset.steps[0].notes = "Words.".into();
    document.edit(preset);
    assert!(document.preset().embedded.is_empty());
}

#[test]
fn progress_from_the_first_release_finds_each_of_its_lessons() {
    let (folder, course) = (tempfile::tempdir().unwrap(), Course::built_in());
    let names = fs::read_to_string(in_repository("tests/cases/format-1/lessons.txt")).unwrap();
    for name in names.lines() {
        let topic = name.split_once('-').unwrap().1;
        fs::write(folder.path().join(format!("{topic}.json")), r#"{"standing": {"is_done": true}}"#).unwrap();
    }
    let mut journal = Journal::new(folder.path().into());
    let done = course.lessons().filter(|lesson| journal.mark(lesson) == course::journal::Mark::Done);
    assert_eq!(done.count(), names.lines().count());
}

#[test]
fn edits_follow_rewritten_steps_and_those_that_no_longer_fit_are_set_aside() {
    // As the first release wrote it: on the second step, with edits in all three.
    let edits = r#"Preset(format: 1, steps: [(),
        (title: "Renamed", edits: [Set("clear_depth", 0.1)]),
        (title: "Moved", edits: [Set("clear_depth", 0.2), Set("draws[gone].count", 77)]),
        (title: "Deleted", edits: [Set("clear_depth", 0.3)]),
    ])"#;
    let entry = serde_json::json!({"standing": {"is_done": false, "step": 2, "hints": 0}, "edits": edits});
    let (folder, built_in) = (tempfile::tempdir().unwrap(), Lesson::welcome());
    fs::write(folder.path().join("rgb-triangle.json"), entry.to_string()).unwrap();
    let resume = |titles: &[&str]| {
        let steps: String = titles.iter().map(|title| format!("(title: {title:?}),")).collect();
        let mut document = Document::untitled(&preset::read(&lesson(&format!("steps: [{steps}]"))).unwrap());
        let mut journal = Journal::new(folder.path().into());
        (journal.resume(&built_in, &mut document), journal, document)
    };
    let depths = |stored: &Preset| [1, 2, 3].map(|step| course::shown(stored, step).clear_depth.0);

    let (progress, mut journal, mut document) = resume(&["New name", "Added", "Moved"]);
    assert_eq!((progress.step, depths(document.preset())), (3, [0.1, 1.0, 0.2]));
    assert_eq!(course::misfits(document.preset()), []);
    let set_aside = journal.set_aside().unwrap().to_owned();

    let next = Preset { keep: true, ..course::shown(document.preset(), 2) };
    document.edit(course::absorb(document.preset(), 2, &next));
    assert!(journal.can_keep(&built_in, &document));
    journal.note(&built_in, LessonProgress { step: 2, ..progress }, &document);
    journal.leave();
    assert_eq!(fs::read_to_string(set_aside).unwrap(), edits);

    let (progress, journal, document) = resume(&["Added", "Moved", "New name"]);
    assert_eq!((progress.step, depths(document.preset()), journal.set_aside()), (1, [1.0, 0.2, 0.1], None));
}

#[test]
fn a_foreign_letter_in_a_unit_or_a_colour_is_refused() {
    for tex in ["a\\kern1em\u{a0}b", "\\color{#aébcd}x"] {
        assert!(formula::parse(tex).is_err(), "{tex}");
    }
}
