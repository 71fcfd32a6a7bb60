//! Every step draws what its notes say, and has only the findings that it expects.

use std::collections::BTreeSet;

use vertexlab::{
    course,
    explain::explain,
    preset::{Point, Preset, Step},
    scene::{Moment, Scene},
};

use super::{
    by_topic, chapter,
    facts::{Fact, Look, SIZE},
};
use crate::support::Lab;

pub fn faults(number: char, lab: &mut Lab) -> Vec<Option<String>> {
    let (facts, mut faults) = (by_topic::<Vec<Vec<Fact>>>("steps", number), Vec::new());
    // What OpenGL 3.3 says of a compute shader has a test of its own.
    let is_33 = lab.is_33();
    let lessons = chapter(number).filter(|unit| !unit.preset.steps.is_empty());
    for unit in lessons.filter(|unit| !(is_33 && unit.computes())) {
        let (steps, facts) = (&unit.preset.steps, &facts[&unit.topic]);
        assert!(facts.len() == steps.len() && facts.iter().all(|own| !own.is_empty()), "{}", unit.topic);
        let scenes: Vec<Scene> =
            (1..=steps.len()).map(|step| Scene::new(&course::shown(&unit.preset, step))).collect();
        for (index, (step, facts)) in steps.iter().zip(facts).enumerate() {
            let mut look = Look::new(lab, &scenes[..=index], &step.view);
            let mut own: Vec<_> = facts.iter().filter_map(|fact| look.check(fact).err()).collect();
            own.extend(surprises(step, &scenes[index], lab));
            if !points_at_something(step, &scenes[index]) {
                own.push(format!("it points at nothing: {:?}", step.point));
            }
            faults
                .extend(own.iter().map(|fault| Some(format!("{}, step {}: {fault}", unit.topic, index + 1))));
        }
    }
    faults
}

/// The clock runs in the window, so one moment is not enough.
fn surprises(step: &Step, scene: &Scene, lab: &mut Lab) -> Option<String> {
    let expected: BTreeSet<&str> = step.expect.iter().map(String::as_str).collect();
    [0.0, 2.6].into_iter().find_map(|seconds| {
        let findings = explain(scene, Moment::new(SIZE, seconds), &mut lab.0);
        let found: BTreeSet<&str> = findings.iter().map(|finding| finding.rule.id).collect();
        let messages: Vec<String> = findings.iter().map(|finding| finding.message()).collect();
        (found != expected)
            .then(|| format!("expects {expected:?}, but at {seconds} s has {found:?}: {messages:?}"))
    })
}

/// That an address leads somewhere is for `course::misfits` to say. This looks at what is there.
fn points_at_something(step: &Step, scene: &Scene) -> bool {
    let preset: &Preset = scene.preset();
    match &step.point {
        None => false,
        Some(Point::Field(_)) => true,
        Some(Point::Bytes(name, start, length)) => {
            (start + length) as usize <= scene.buffers()[preset.buffer_index(name).unwrap()].bytes().len()
        }
        Some(Point::Line(address, line)) => {
            let (draw, stage) = preset.path_of(address).unwrap().shader().unwrap();
            let glsl = preset.glsl(preset.draws[draw].source(stage).unwrap()).unwrap();
            glsl.lines().nth(*line as usize - 1).is_some_and(|text| text.contains(char::is_alphabetic))
        }
    }
}
