//! One shading mistake at a time, in scenes that a seeded generator varies.
//!
//! Each step of a preset in `tests/cases/shading` stands alone: its changes make the mistake, and it points at the
//! cause. `SHADING_CASES=FOLDER` takes other such presets.

use std::{env, path::PathBuf};

use vertexlab::{
    course::presets_in,
    document::Document,
    explain::{Finding, explain},
    glsl::{
        Severity,
        include::Position,
        tree::{Kind, Tree},
    },
    preset::{Field, FieldPath, Point, Preset, Step},
    rename::{Cursor, rename},
    scene::{Moment, Scene},
};

use super::dice::Dice;
use crate::support::{Lab, assert_none, in_repository};

const SIZE: [u32; 2] = [200, 200];
/// Stands on the line of the cause, wherever that moves.
const MARK: &str = " // the cause";
const DIALECTS: [&str; 2] = ["#version 330 core", "#version 300 es\nprecision highp float;"];

fn scenes() -> Vec<(String, Preset)> {
    let folder = env::var_os("SHADING_CASES").map_or(in_repository("tests/cases/shading"), PathBuf::from);
    let open = |path: PathBuf| {
        (path.file_stem().unwrap().display().to_string(), Document::open(&path).unwrap().preset().clone())
    };
    presets_in(&folder).unwrap().into_iter().map(open).collect()
}

fn with_texts(preset: &Preset, mut change: impl FnMut(&str) -> String) -> Preset {
    let mut changed = preset.clone();
    for (draw, stage, source) in preset.stages() {
        changed.set_glsl(draw, stage, change(preset.glsl(source).unwrap()).into());
    }
    changed
}

/// With other names, other line numbers and, where it still compiles, another dialect.
fn varied(lab: &mut Lab, preset: &Preset, dice: &mut Dice) -> Preset {
    let mut varied = with_texts(preset, |text| {
        text.lines().map(|line| [line, if dice.chance(15) { "\n\n" } else { "\n" }].concat()).collect()
    });
    for nth in 0..4 {
        let (draw, stage, source) = dice.any(varied.stages()).unwrap();
        let tree = Tree::of(varied.glsl(source).unwrap());
        let Some(name) = dice.any(tree.all(Kind::Declarator)) else { continue };
        let cursor = Cursor {
            draw,
            stage,
            file: None,
            position: Position::of(tree.source(), name.lexeme().span.start),
        };
        varied = rename(
            &varied,
            cursor,
            name.text(),
            &format!("{}{nth}", dice.pick(&["q", "tmp", "my_", "thing"])),
        )
        .unwrap_or(varied);
    }
    let other = with_texts(&varied, |text| text.replace(DIALECTS[0], DIALECTS[1]));
    let is_same = |lab: &mut Lab| lab.draw(&other, SIZE).picture == lab.draw(&varied, SIZE).picture;
    if dice.chance(40) && is_same(lab) { other } else { varied }
}

fn findings(lab: &mut Lab, preset: &Preset) -> Vec<Finding> {
    explain(&Scene::new(preset), Moment::new(SIZE, 0.0), &mut lab.0)
}

/// What was found first, if that is not the step's cause.
fn miss(lab: &mut Lab, scene: &Preset, step: &Step, dice: &mut Dice) -> Option<String> {
    let mut misfits = Vec::new();
    let mut mistaken = scene.changed(&step.changes, &FieldPath::default(), &mut misfits);
    assert_eq!(misfits, []);
    let (Some(Point::Field(address) | Point::Line(address, _)), point) = (&step.point, &step.point) else {
        panic!("{step:?}")
    };
    let at = mistaken.path_of(address).unwrap();
    if let (Some(Point::Line(_, line)), Some((draw, stage))) = (point, at.shader()) {
        let text = mistaken.glsl(mistaken.draws[draw].source(stage).unwrap()).unwrap();
        let marked = (1..)
            .zip(text.lines())
            .map(|(number, text)| [text, if number == *line { MARK } else { "" }, "\n"].concat());
        mistaken.set_glsl(draw, stage, marked.collect::<String>().into());
    }
    let mistaken = varied(lab, &mistaken, dice);
    let Some(first) = findings(lab, &mistaken).into_iter().next() else { return Some("nothing".to_owned()) };
    let is_right = match (point, first.at.shader().zip(first.line)) {
        (Some(Point::Line(..)), Some(((draw, stage), line))) => {
            let text = mistaken.glsl(mistaken.draws[draw].source(stage).unwrap()).unwrap();
            text.lines().nth(line as usize - 1).is_some_and(|text| text.ends_with(MARK))
        }
        // A uniform's key may have been renamed.
        _ => {
            first.at.starts_with(&at)
                || (first.at.ends_with(Field::MODEL) && at.starts_with(&first.at))
                || first.at.to_string().split('"').next() == at.to_string().split('"').next()
        }
    };
    (!is_right)
        .then(|| format!("{} at {}, line {:?}: {}", first.rule.id, first.at, first.line, first.message()))
}

#[test]
fn the_first_finding_is_at_the_cause() {
    let (mut lab, mut misses, mut count) = (Lab::new(), Vec::new(), 0);
    for (name, scene) in scenes() {
        for (nth, step) in scene.steps.iter().enumerate() {
            let missed = miss(&mut lab, &scene, step, &mut Dice::new(&name, nth as u64));
            misses.extend(missed.map(|found| format!("{name} {nth}, {}: {found}", step.title)));
            count += 1;
        }
    }
    println!("{} of {count} are right\n{}", count - misses.len(), misses.join("\n"));
    assert!(count >= 60 && 10 * misses.len() <= count);
}

#[test]
fn right_scenes_have_no_warning() {
    let lab = &mut Lab::new();
    assert_none(scenes().into_iter().map(|(name, scene)| {
        let scene = varied(lab, &scene.scene(), &mut Dice::new(&name, 0));
        let first = findings(lab, &scene).into_iter().find(|finding| finding.severity != Severity::Note);
        first.map(|finding| format!("{name}: {} line {:?}: {}", finding.at, finding.line, finding.message()))
    }));
}
