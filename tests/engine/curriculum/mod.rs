//! The course in `presets/`. What it is held to stands in `tests/cases/course/`, under each file's topic.

mod exercises;
mod facts;
mod lessons;
mod order;

use std::{collections::BTreeMap, fs, path::Path};

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use vertexlab::{
    course::presets_in,
    document::Document,
    preset::{Change, FieldPath, Preset},
};

use crate::support::{assert_none, in_repository, on_both_drivers};

/// A file such as `2c-stride-and-offset.ron`.
struct Unit {
    number: String,
    topic: String,
    preset: Preset,
}

impl Unit {
    /// Compute shaders need OpenGL 4.3.
    fn computes(&self) -> bool {
        self.preset.draws.iter().any(|draw| draw.compute.is_some())
    }
}

/// In the order of the course.
fn units() -> Vec<Unit> {
    let unit = |path: &Path| {
        let (number, topic) = path.file_stem().unwrap().to_str().unwrap().split_once('-').unwrap();
        let document = Document::open(path).unwrap_or_else(|error| panic!("{error}"));
        Unit { number: number.to_owned(), topic: topic.to_owned(), preset: document.preset().clone() }
    };
    presets_in(&in_repository("presets")).unwrap().iter().map(|path| unit(path)).collect()
}

/// What a folder of `tests/cases/course` holds for a chapter.
fn by_topic<T: DeserializeOwned>(folder: &str, chapter: char) -> BTreeMap<String, T> {
    let name = format!("tests/cases/course/{folder}/{chapter}.ron");
    let text = fs::read_to_string(in_repository(&name)).unwrap();
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[track_caller]
fn changed(preset: &Preset, changes: &[Change]) -> Preset {
    let mut misfits = Vec::new();
    let scene = preset.changed(changes, &FieldPath::default(), &mut misfits);
    assert_eq!(misfits, [], "{}", preset.title);
    scene
}

/// Two tests for each chapter, so that they run side by side.
macro_rules! chapters {
    ($($name:ident = $number:literal),*) => {
        const CHAPTERS: &[char] = &[$($number),*];
        $(mod $name {
            #[test]
            fn each_step_draws_what_it_says() {
                super::on_both_drivers(|lab| super::assert_none(super::lessons::faults($number, lab)));
            }

            #[test]
            fn only_right_answers_pass() {
                super::assert_none(super::exercises::faults($number));
            }
        })*
    };
}

chapters!(
    primitives = '1',
    bytes = '2',
    depth = '3',
    space = '4',
    textures = '5',
    no_data = '6',
    geometry = '7',
    passes = '8',
    black = '9'
);

fn chapter(number: char) -> impl Iterator<Item = Unit> {
    units().into_iter().filter(move |unit| unit.number.starts_with(number))
}

#[test]
fn everything_is_in_a_chapter_and_in_the_manual() {
    let manual = fs::read_to_string(in_repository("docs/course.md")).unwrap();
    let units = units();
    for Unit { number, topic, preset } in &units {
        assert!(number.len() == 2 && number.starts_with(CHAPTERS), "{number} is in no chapter");
        let row = format!("| {number} | [{}](../presets/{number}-{topic}.ron) |", preset.title);
        assert!(manual.contains(&row), "docs/course.md lacks {row}");
        assert_eq!(units.iter().filter(|other| other.topic == *topic).count(), 1, "{topic}");
        assert_eq!(vertexlab::course::misfits(preset), [], "{topic}");
    }
    assert_eq!(manual.matches("](../presets/").count(), units.len());
    assert!(units.iter().filter(|unit| !unit.preset.steps.is_empty()).count() >= 24);
    assert!(units.iter().filter(|unit| unit.preset.exercise.is_some()).count() >= 30);
}
