//! Every exercise fails at its start and on plausible slips, and passes on any right answer.

use std::collections::BTreeMap;

use serde::Deserialize;
use vertexlab::{
    course::{exercise, judge::Judge},
    preset::Change,
};

use super::{Unit, by_topic, changed, chapter};
use crate::support::Lab;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answers {
    /// For a repair, which starts black: the rules that say why.
    causes: Option<Vec<String>>,
    right: BTreeMap<String, Vec<Change>>,
    wrong: BTreeMap<String, Vec<Change>>,
}

pub fn faults(number: char) -> Vec<Option<String>> {
    let (answers, mut lab) = (by_topic::<Answers>("answers", number), Lab::new());
    let is_33 = lab.is_33();
    let faults = |unit: Unit| {
        let own = misjudged(&unit, &answers[&unit.topic], &mut lab);
        own.into_iter().map(move |fault| Some(format!("{}: {fault}", unit.topic)))
    };
    let exercises = chapter(number).filter(|unit| unit.preset.exercise.is_some());
    exercises.filter(|unit| !(is_33 && unit.computes())).flat_map(faults).collect()
}

fn misjudged(Unit { preset, topic, .. }: &Unit, answers: &Answers, Lab(lab): &mut Lab) -> Vec<String> {
    assert!(answers.wrong.len() >= 2 && preset.exercise.as_ref().unwrap().hints.len() >= 2, "{topic}");
    let (mut judge, mut faults) = (Judge::new(preset, lab).unwrap(), Vec::new());

    let solution = exercise::solved(preset).unwrap();
    let verdict = judge.judge(&solution, lab);
    faults.extend(verdict.faults().map(|fault| format!("the solution fails: {}", fault.message)));
    let findings = judge.causes(&solution, &verdict, lab);
    faults.extend(findings.iter().map(|finding| format!("the solution is blamed: {}", finding.message())));

    let verdict = judge.judge(preset, lab);
    faults.extend(verdict.passed().then(|| "the start passes".to_owned()));
    if let Some(causes) = &answers.causes {
        let found: Vec<&str> =
            judge.causes(preset, &verdict, lab).iter().map(|finding| finding.rule.id).collect();
        faults.extend((found != *causes).then(|| format!("the start is put down to {found:?}")));
        let is_black = verdict.pictures.unwrap().picture.pixels().iter().all(|pixel| pixel[..3] == [0; 3]);
        faults.extend((!is_black).then(|| "the start is not black".to_owned()));
    }

    for (name, changes) in &answers.right {
        let work = changed(preset, changes);
        assert!(!work.changes_to(&solution).is_empty(), "{topic}: `{name}` is the solution");
        faults.extend(
            judge.judge(&work, lab).faults().map(|fault| format!("`{name}` fails: {}", fault.message)),
        );
    }
    for (name, changes) in &answers.wrong {
        let verdict = judge.judge(&changed(preset, changes), lab);
        faults.extend(verdict.passed().then(|| format!("`{name}` passes")));
        // A typing slip in the answer would fail too, and prove nothing.
        faults.extend(verdict.pictures.is_none().then(|| format!("`{name}` does not compile")));
    }
    faults
}
