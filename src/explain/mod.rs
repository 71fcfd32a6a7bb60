//! From facts to findings: the root cause of a wrong or blank picture, in plain words, with its fix.
//!
//! Each draw goes through the checks in pipeline order. When one finds a cause and a repair that is
//! seen to work, checking starts again on the repaired preset, so whatever only followed from that
//! cause is never reported on its own.

mod case;
mod checks;
mod finding;
mod layout;
mod rule;

use std::{cell::RefCell, collections::HashSet};

use case::Case;
pub use case::{Drawn, Lab};
pub use checks::{plain::MISFIT, unknown::SOURCE_MISTAKE};
pub use finding::{Finding, Fix};
pub use rule::{Rule, rules_page};

use crate::{
    glsl::Severity,
    preset::{Aspect, FieldPath, Preset, Source, limits},
    scene::{Moment, Plan, Problem, ProblemKind, Scene},
};

/// After this many mistakes in one draw, the rest can wait until those are mended.
const MOST_CAUSES: usize = 8;

/// The likeliest root cause first, and notes last.
pub fn explain(scene: &Scene, moment: Moment, lab: &mut dyn Lab) -> Vec<Finding> {
    let lab = RefCell::new(lab);
    let mut case = Case::new(&lab, scene.clone(), moment);
    if case.plan.draws.len() > limits::DRAWS {
        return unexplained(scene.preset(), &case.plan);
    }
    if let Some(why) = case.plan.passes_over_limit(scene, &moment) {
        let at =
            FieldPath::default().field(if scene.preset().targets.is_empty() { "samples" } else { "targets" });
        let problem = Problem::new(ProblemKind::OverLimit, at, format!("It is not drawn: {why}."));
        return vec![checks::plain::finding(&problem)];
    }
    let mut findings = Vec::new();
    for index in 0..scene.preset().draws.len() {
        case.index = index;
        if !scene.preset().knows(Aspect::Shaders) {
            findings.extend(checks::unknown::in_partial_shader(&case));
            continue;
        }
        for _ in 0..MOST_CAUSES {
            if let Some(endless) = checks::plain::endless_loop(&case) {
                findings.push(endless);
                break;
            }
            let mut found = checks::CAUSES
                .iter()
                .filter(|(aspect, _)| scene.preset().knows(*aspect))
                .filter_map(|(_, check)| check(&case))
                .filter(|finding| !case.allows(finding));
            let Some(mut cause) = found.find(|finding| {
                findings.extend((finding.severity == Severity::Note).then(|| finding.clone()));
                finding.severity != Severity::Note
            }) else {
                break;
            };
            // It would speak of a value that the field does not have yet.
            if findings.last().is_some_and(|last: &Finding| {
                last.at == cause.at && last.line.is_none() && last.fix.is_some()
            }) {
                break;
            }
            let repaired = cause.fix.as_ref().map(|fix| case.with(fix));
            cause.consequences = case.problems_gone_in(repaired.as_ref(), &cause);
            if repaired.is_none() && scene.preset().unknowns.is_empty() {
                cause.consequences.extend(checks::blank::stage_behind(&case, &cause));
            }
            if let Some((fix, repaired)) = cause.fix.as_mut().zip(repaired.as_ref()) {
                fix.preview = Some(repaired.drawn().picture.clone());
            }
            findings.push(cause);
            let Some(repaired) = repaired else { break };
            case = repaired;
        }
        findings.extend(checks::portability::notes(&case).into_iter().filter(|note| !case.allows(note)));
    }
    findings.extend(checks::plain::outside_draws(&case, &findings));

    // What is wrong in the preset may only follow from these.
    findings
        .splice(..0, scene.preset().source_mistakes.iter().enumerate().map(checks::unknown::source_mistake));
    findings.splice(..0, checks::unknown::not_checked(scene.preset()));
    findings.sort_by_key(|finding| finding.severity == Severity::Note);
    // Draws that share a buffer or a shader find its faults alike.
    let mut seen = HashSet::new();
    findings.retain(|finding| {
        let place =
            match finding.at.shader().and_then(|(draw, stage)| scene.preset().draws[draw].source(stage)) {
                Some(Source::Shared(name) | Source::File(name)) if finding.line.is_some() => name.clone(),
                _ => finding.at.to_string(),
            };
        seen.insert((finding.rule.id, place, finding.line))
    });
    findings
}

/// Only what OpenGL itself would refuse or the compiler reject, with no diagnosis and no fixes.
pub fn unexplained(preset: &Preset, plan: &Plan) -> Vec<Finding> {
    let draws = (0..plan.draws.len()).filter(|_| preset.knows(Aspect::Linking));
    let broken = draws.filter_map(|draw| checks::compile::drivers_words(plan, draw, false));
    let refused =
        plan.problems.iter().filter(|problem| problem.is_certain(preset)).map(checks::plain::finding);
    broken.chain(refused).chain(checks::unknown::not_checked(preset)).collect()
}
