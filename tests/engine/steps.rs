//! Changes between scenes, lessons in steps, and the start and solution of an exercise.

use std::fs;

use proptest::{collection::vec, prelude::*, sample::select};
use vertexlab::{
    course::{
        self, exercise,
        steps::{self, Spot},
    },
    document::{Document, OnConflict},
    preset::{self, Change, Data, Field, FieldPath, Preset, Source, Stage, Uniform, reals},
};

use crate::support::*;

const LESSON: &str = r##"Preset(
    format: 1,
    buffers: [(name: "vertices", data: Numbers("-1, -1,\n3, -1,\n-1, 3,\n"))],
    draws: [(
        name: "cover",
        vertex: Text("#version 330 core\nin vec2 p;\nvoid main() { gl_Position = vec4(p, 0, 1); }"),
        fragment: File("red.frag"),
        attributes: [(name: "p", buffer: "vertices", size: 2)],
    )],
    steps: [
        (title: "Red", point: Bytes("vertices", 8, 8)),
        // This comment stays.
        (title: "Green", changes: [Replace("draws[cover].fragment", "1, 0, 0", "0, 1, 0")]),
        (
            title: "Blue",
            changes: [Set("draws[cover].fragment", File("blue.frag") /* and this */)],
            point: Line("draws[cover].fragment", 3),
        ),
        (
            title: "Culled",
            changes: [Set("draws[0].state.cull", Front), Set("clear", (.2, .2, .2, 1))],
            point: Field("draws[cover].state.cull"),
        ),
    ],
)"##;

fn lesson() -> (tempfile::TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    for (name, color) in [("red.frag", "1, 0, 0"), ("blue.frag", "0, 0, 1")] {
        let glsl =
            format!("#version 330 core\nout vec4 color;\nvoid main() {{ color = vec4({color}, 1); }}\n");
        fs::write(folder.path().join(name), glsl).unwrap();
    }
    fs::write(folder.path().join("lesson.ron"), LESSON).unwrap();
    let document = Document::open(&folder.path().join("lesson.ron")).unwrap();
    (folder, document)
}

const COLORS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [51, 51, 51]];

fn colors(lab: &mut Lab, stored: &Preset) -> Vec<[u8; 3]> {
    (1..=stored.steps.len())
        .map(|step| lab.draw(&course::shown(stored, step), [2, 2]).picture.pixel(0, 0))
        .collect()
}

fn edited(stored: &Preset, step: usize, edit: impl FnOnce(&mut Preset)) -> Preset {
    let mut draft = course::shown(stored, step);
    edit(&mut draft);
    course::absorb(stored, step, &draft)
}

fn paint(preset: &mut Preset, from: &str, to: &str) {
    let glsl = preset.glsl(&preset.draws[0].fragment).unwrap().replace(from, to);
    preset.set_glsl(0, Stage::Fragment, glsl.into());
}

#[test]
fn each_step_draws_its_own_scene_also_once_saved_elsewhere() {
    let ((_folder, mut document), mut lab) = (lesson(), Lab::new());
    assert_eq!(course::misfits(document.preset()), []);
    assert_eq!(colors(&mut lab, document.preset()), COLORS);

    let elsewhere = tempfile::tempdir().unwrap();
    document.save_as(&elsewhere.path().join("copy.ron")).unwrap();
    let copy = Document::open(&elsewhere.path().join("copy.ron")).unwrap();
    assert_eq!(course::misfits(copy.preset()), []);
    assert_eq!(colors(&mut lab, copy.preset()), COLORS);
}

#[test]
fn edits_stay_with_their_step_through_saving_and_touch_no_shader_file() {
    let ((folder, mut document), mut lab) = (lesson(), Lab::new());
    let next = edited(document.preset(), 2, |draft| paint(draft, "0, 1, 0", "1, 1, 0"));
    assert_eq!(steps::edited_between(document.preset(), &next), Some(2));
    document.edit(next);
    document.save(OnConflict::Refuse).unwrap();

    let text = fs::read_to_string(folder.path().join("lesson.ron")).unwrap();
    assert!(text.contains("// This comment stays.") && text.contains("/* and this */"), "{text}");
    assert!(fs::read_to_string(folder.path().join("red.frag")).unwrap().contains("1, 0, 0"));
    let saved = Document::open(&folder.path().join("lesson.ron")).unwrap();
    assert_eq!(colors(&mut lab, saved.preset()), [COLORS[0], [255, 255, 0], COLORS[2], COLORS[3]]);
    assert_eq!(colors(&mut lab, &steps::discard_edits(saved.preset(), 2)), COLORS);
}

#[test]
fn rearranging_keeps_every_scene_and_every_edit() {
    let ((_folder, document), mut lab) = (lesson(), Lab::new());
    let stored = edited(document.preset(), 3, |draft| paint(draft, "0, 0, 1", "0, 1, 1"));
    let before = colors(&mut lab, &stored);
    for from in 1..=4 {
        let mut expected = before.clone();
        let moved = expected.remove(from - 1);
        assert_eq!(colors(&mut lab, &steps::remove(&stored, from).unwrap()), expected);
        for to in 1..=4 {
            let mut expected = expected.clone();
            expected.insert(to - 1, moved);
            assert_eq!(
                colors(&mut lab, &steps::reorder(&stored, from, to).unwrap()),
                expected,
                "{from} to {to}"
            );
        }
    }
    let added = steps::add_after(&stored, 3, "Cyan").unwrap();
    assert_eq!(colors(&mut lab, &added), [COLORS[0], COLORS[1], COLORS[2], [0, 255, 255], COLORS[3]]);
    assert!(added.steps.iter().all(|step| step.edits.is_empty()));
    assert_eq!(added.steps[1], stored.steps[1], "a step that was not touched stays as it was written");
    let kept = steps::keep_edits(&stored, 3).unwrap();
    assert!(kept.steps[2].edits.is_empty() && colors(&mut lab, &kept) == before);
}

#[test]
fn steps_point_at_fields_bytes_and_lines() {
    let (_folder, document) = lesson();
    let (stored, draw) = (document.preset(), FieldPath::draw(0));
    let spots = [
        (1, Spot::Bytes { buffer: 0, bytes: 8..16 }),
        (3, Spot::Line { at: draw.field(Field::FRAGMENT), line: 3 }),
        (4, Spot::Field(draw.field(Field::STATE).field(Field::CULL))),
    ];
    for (step, spot) in spots {
        let (scene, point) = (course::shown(stored, step), stored.steps[step - 1].point.as_ref().unwrap());
        assert_eq!((&spot.point(&scene), Spot::of(point, &scene)), (point, Ok(spot)));
    }
}

#[test]
fn a_change_that_does_not_apply_says_why_and_changes_nothing() {
    let (_folder, document) = lesson();
    let check = |(change, expected): (&str, &str)| {
        let (change, mut scene) = (
            &preset(&format!("steps: [(changes: [{change}])]")).steps[0].changes[0],
            document.preset().clone(),
        );
        let why = change.apply(&mut scene).err().map(|why| why.to_string()).unwrap_or_default();
        (!why.contains(expected) || scene != *document.preset()).then(|| format!("{change:?}: {why}"))
    };
    assert_none(
        [
            (r#"Set("draws[covr].count", 3)"#, "no item `covr`; the nearest is `cover`"),
            (r#"Set("draws[cover].cuont", 3)"#, "the nearest is `count`"),
            (r#"Set("draws[1].count", 3)"#, "there is no `draws[1]`"),
            (r#"Set("draws[0].mode", Triangle)"#, "unknown value `Triangle`"),
            (r#"Set("draws[0].state.blend.source", One)"#, "as a whole"),
            (r#"Set("steps", [])"#, "not part of the scene"),
            (r#"Set("draws[0", 1)"#, "not an address"),
            (r#"Set("", 1)"#, "not an address"),
            (r#"Add("camera", 1)"#, "not a list"),
            (r#"Remove("draws[0].uniforms[u]")"#, "no entry `u`"),
            (r#"Remove("draws[0].count")"#, "set it instead"),
            (r#"Replace("draws[0].vertex", "vec9", "")"#, "no `vec9`"),
            (r#"Replace("buffers[vertices].data", "-1", "1")"#, "more than once"),
            (r#"Replace("draws[0].mode", "a", "b")"#, "neither GLSL nor numbers"),
        ]
        .map(check),
    );
}

#[test]
fn a_broken_step_is_named_and_can_be_deleted_but_not_moved() {
    let (folder, _) = lesson();
    fs::write(folder.path().join("red.frag"), WHITE).unwrap();
    let document = Document::open(&folder.path().join("lesson.ron")).unwrap();
    assert_eq!(steps::reorder(document.preset(), 3, 4).unwrap_err().at.to_string(), "steps[1].changes[0]");
    assert_eq!(course::misfits(&steps::remove(document.preset(), 2).unwrap()), []);

    for command in [&["check", "lesson.ron"][..], &["render", "lesson.ron", "--step", "2", "-o", "a.png"]] {
        let output = run_vertexlab(folder.path(), command, &[]);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(1)
                && said.contains("lesson.ron:13")
                && said.contains("no `1, 0, 0`"),
            "{said}"
        );
    }
}

#[test]
fn commands_show_the_edits_on_which_a_lesson_opens() {
    let (folder, _) = lesson();
    let edits = r#"(title: "Red", edits: [Set("draws[cover].fragment", File("blue.frag"))],"#;
    fs::write(folder.path().join("lesson.ron"), LESSON.replace(r#"(title: "Red","#, edits)).unwrap();
    assert!(run_vertexlab(folder.path(), &["render", "lesson.ron", "-o", "a.png"], &[]).status.success());
    assert_eq!(read_png(&folder.path().join("a.png")).pixel(9, 9), COLORS[2]);
}

#[test]
fn commands_take_a_step() {
    let (folder, _) = lesson();
    let run = |arguments: &[&str]| run_vertexlab(folder.path(), arguments, &[]);
    assert!(run(&["render", "lesson.ron", "--step", "3", "-o", "a.png"]).status.success());
    assert_eq!(read_png(&folder.path().join("a.png")).pixel(9, 9), COLORS[2]);
    let inspected = run(&["inspect", "lesson.ron", "--step", "2", "--json", "--pixel", "1,1"]).stdout;
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&inspected).unwrap()["color"],
        serde_json::json!(COLORS[1])
    );
    assert_eq!(run(&["inspect", "lesson.ron", "--step", "5"]).status.code(), Some(2));

    assert!(run(&["check", "lesson.ron"]).status.success());
    let checked = run(&["check", "lesson.ron", "--step", "4", "--json"]);
    let found: serde_json::Value = serde_json::from_slice(&checked.stdout).unwrap();
    assert_eq!((checked.status.code(), &found[0]["line"]), (Some(1), &19.into()), "{found}");
    let expecting = LESSON.replace("title: \"Culled\",", &format!("expect: [{}],", found[0]["rule"]));
    fs::write(folder.path().join("lesson.ron"), expecting).unwrap();
    assert!(run(&["check", "lesson.ron", "--step", "4"]).status.success());
}

#[test]
fn changes_are_small_and_go_by_name() {
    let rows: String = (0..40).map(|row| format!("    {row}, 0, 1,\n")).collect();
    let old = single(
        &buffer("b", "F32", &rows),
        COVER,
        None,
        WHITE,
        r#"name: "d", attributes: [(name: "a", buffer: "b", size: 2)]"#,
    );
    let mut new = old.clone();
    new.buffers[0].data =
        Data::Numbers(rows.replace("17, 0", "17, 5").replace("39, 0, 1", "39, 0, 2").into());
    new.draws[0].attributes[0].stride = 12;
    new.draws[0].uniforms.insert("lights[0]".to_owned(), Uniform::Time);
    let expected = r##"steps: [(changes: [
        Replace("buffers[b].data", "17, 0, 1,", "17, 5, 1,"),
        Replace("buffers[b].data", "39, 0, 1,", "39, 0, 2,"),
        Set("draws[d].attributes[a].stride", 12),
        Set(r#"draws[d].uniforms["lights[0]"]"#, Time),
    ])]"##;
    assert_eq!(old.changes_to(&new), preset(expected).steps[0].changes);
}

#[test]
fn the_changes_between_any_two_scenes_lead_from_one_to_the_other() {
    let words =
        || vec(select(&["a", "a\n", "\n", "  ", "é", "è", "\"#", "1, 2,\n", "void main() {}\n"][..]), 0..40);
    let name = || select(&[None, Some("a"), Some("b"), Some("7"), Some("x].y\""), Some("")][..]);
    let state = select(
        &["", "state: (blend: ())", "state: (blend: (source: Zero), cull: Back)", "indices: (buffer: \"b\")"]
            [..],
    );
    let own = (name(), words(), state, vec((name(), 1..3i64), 0..4), vec(name(), 0..3)).prop_map(
        |(name, words, state, rows, keys)| {
            let mut own = draw(
                &format!("{}{}", words.concat(), "// enough to be worth replacing in pieces\n".repeat(9)),
                &words.concat(),
                state,
            );
            own.name = name.map(str::to_owned);
            own.attributes = Vec::from_iter(rows.into_iter().map(|(name, size)| preset::Attribute {
                name: name.map(str::to_owned),
                size,
                ..Default::default()
            }));
            own.uniforms = keys
                .into_iter()
                .flatten()
                .map(|key| (key.to_owned(), Uniform::Value(reals([key.len() as f64]).into())))
                .collect();
            own
        },
    );
    let scene = (vec(own, 0..4), words()).prop_map(|(draws, words)| Preset {
        draws,
        files: [("f.glsl".to_owned(), Ok(words.concat().into()))].into(),
        ..preset("")
    });
    for_all(300, (scene.clone(), scene), |(old, new)| {
        let stored = Preset {
            steps: vec![preset::Step { changes: old.changes_to(&new), ..Default::default() }],
            ..old.clone()
        };
        let read = Preset { files: old.files, ..preset::read(&preset::write(&stored)).unwrap() };
        assert_eq!(read, stored);
        assert_eq!((course::misfits(&read), course::shown(&read, 1).scene()), (vec![], new));
    });
}

#[test]
fn no_address_panics() {
    let (_folder, document) = lesson();
    let pieces = [
        "draws",
        "files",
        "shaders",
        "[",
        "]",
        ".",
        "\"",
        "0",
        "cover",
        "é",
        "attributes",
        "vertex",
        "\\",
        "99999999999999999999",
    ];
    for_all(1000, vec(select(pieces.to_vec()), 0..8), |pieces| {
        let (at, value) = (pieces.concat(), preset::Value("0".into()));
        let changes = [
            Change::Remove(at.clone()),
            Change::Insert(at.clone(), value.clone()),
            Change::Set(at.clone(), value),
            Change::Replace(at, "".into(), "".into()),
        ];
        for change in changes {
            let mut scene = document.preset().clone();
            assert!(change.apply(&mut scene).is_ok() || scene == *document.preset());
        }
    });
}

#[test]
fn an_exercise_keeps_its_start_and_solution_whatever_the_work_becomes() {
    let solution = single("", COVER, None, WHITE, "count: 3");
    let broken = edited(&exercise::make(&solution), 0, |draft| draft.draws[0].count = Some(2));
    let looked_round = exercise::set_start(&edited(&broken, 0, |draft| draft.camera.orbit(1.0, 0.0)));
    assert_eq!(exercise::solved(&looked_round).unwrap().camera, looked_round.camera);
    let handed_out = exercise::set_start(&broken);
    let worked_on = edited(&handed_out, 0, |draft| draft.draws[0].vertex = Source::Shared("mine".to_owned()));
    let saved = preset::read(&preset::write(&edited(&worked_on, 0, |draft| draft.draws.clear()))).unwrap();

    assert_eq!(exercise::start(&saved), Some(handed_out.clone()));
    assert_eq!(handed_out.draws[0].count, Some(2));
    assert_eq!(exercise::solved(&saved).unwrap().scene(), solution.scene());
    assert_eq!(exercise::solved(&exercise::set_solution(&worked_on)).unwrap().scene(), worked_on.scene());
}

#[test]
fn a_folder_is_a_course_in_the_order_that_people_count() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("1 more")).unwrap();
    for name in ["10-depth.ron", "2-Stride.RON", "1 more/a.ron", ".a.ron", "a.txt"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let course = vertexlab::course::lessons::Course::open(folder.path()).unwrap();
    let lessons = course.chapters.iter().flat_map(|own| own.lessons.iter().map(|l| (&*own.title, l.name())));
    assert_eq!(Vec::from_iter(lessons), [("", "2-Stride"), ("", "10-depth"), ("1 more", "a")]);
}
