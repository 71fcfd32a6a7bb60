//! From facts to findings: the root cause of a wrong or blank picture, in plain words, with its fix.
//!
//! Each draw goes through the checks in pipeline order. When one finds a cause and a repair that is
//! seen to work, checking starts again on the repaired preset, so whatever only followed from that
//! cause is never reported on its own. Nor is anything about what a repair wrote, which the user has not seen.

mod case;
mod checks;
mod difference;
mod finding;
mod layout;
mod rule;
mod shading;

use std::{cell::RefCell, collections::HashSet};

use case::Case;
pub use case::{Backend, Drawn};
pub use checks::{
    plain::{MISFIT, UNFINISHED},
    unknown::SOURCE_MISTAKE,
};
pub use finding::{Finding, Fix};
pub use layout::feeding;
pub use rule::{Rule, rules_page};

use crate::{
    glsl::Severity,
    lines,
    preset::{Aspect, Data, Field, FieldPath, Preset, Source, limits},
    scene::{Moment, Plan, Problem, ProblemKind, Scene},
};

/// After this many mistakes in one draw, the rest can wait until those are mended.
const MOST_CAUSES: usize = 8;

/// The likeliest root cause first, and notes last.
pub fn explain(scene: &Scene, moment: Moment, backend: &mut dyn Backend) -> Vec<Finding> {
    let backend = RefCell::new(backend);
    let mut case = Case::new(&backend, scene.clone(), moment);
    if case.plan.draws.len() > limits::DRAWS {
        return unexplained(scene.preset(), &case.plan);
    }
    if let Some(why) = case.plan.passes_over_limit(scene, &moment) {
        let field = if scene.preset().targets.is_empty() { Field::SAMPLES } else { Field::TARGETS };
        let at = FieldPath::default().field(field);
        let problem = Problem::new(ProblemKind::OverLimit, at, format!("It is not drawn: {why}."));
        return vec![checks::plain::finding(&problem)];
    }
    let mut problems = case.plan.problems.iter().chain(&case.drawn().refused);
    if let Some(stopped) = problems.find(|problem| problem.kind == ProblemKind::DriverStopped) {
        let mut plan = case.plan.clone();
        plan.problems.retain(|problem| problem.kind != ProblemKind::DriverStopped);
        plan.problems.insert(0, stopped.clone());
        return unexplained(scene.preset(), &plan);
    }
    let mut findings = Vec::new();
    'draws: for index in 0..scene.preset().draws.len() {
        case.index = index;
        if !scene.preset().knows(Aspect::Shaders) {
            findings.extend(checks::unknown::in_partial_shader(&case));
            continue;
        }
        if case.is_repetition() {
            continue;
        }
        for _ in 0..MOST_CAUSES {
            if let Some(endless) = checks::plain::endless_loop(&case)
                && is_in_original(&endless, scene, &case.scene)
            {
                findings.push(endless);
                break;
            }
            let found = checks::CAUSES
                .iter()
                .filter(|(aspect, needs, _)| scene.preset().knows(*aspect) && needs.are_met(&case))
                .filter_map(|(.., check)| check(&case))
                .filter(|finding| !case.allows(finding));
            let cause = found.take_while(|_| !case.has_failed()).find(|finding| {
                let is_note = finding.severity == Severity::Note;
                if is_note && is_in_original(finding, scene, &case.scene) {
                    findings.push(finding.clone());
                }
                !is_note
            });
            if case.has_failed() {
                findings.push(checks::plain::unfinished());
                break 'draws;
            }
            let Some(mut cause) = cause else { break };
            // It would speak of a value that the field does not have yet.
            let follows_its_fix =
                |last: &Finding| last.at == cause.at && last.line.is_none() && last.fix.is_some();
            if findings.last().is_some_and(follows_its_fix) || !is_in_original(&cause, scene, &case.scene) {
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
        let notes = checks::portability::notes(&case).into_iter();
        findings.extend(notes.filter(|note| !case.allows(note) && is_in_original(note, scene, &case.scene)));
    }
    let outside = checks::plain::outside_draws(&case, &findings).into_iter();
    findings.extend(outside.filter(|finding| is_in_original(finding, scene, &case.scene)));

    findings.extend(findings.is_empty().then(|| checks::blank::unexplained(&case)).flatten());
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

/// Whether the place of a finding in the `tried` scene is the same in the user's `original`.
fn is_in_original(finding: &Finding, original: &Scene, tried: &Scene) -> bool {
    let [original, tried] = [original, tried].map(Scene::preset);
    let at = &finding.at;
    // Which data an unfed input gets is our choice, and so is all that it then draws.
    let has_our_data =
        |draw: usize| tried.draws[draw].attributes.len() > original.draws[draw].attributes.len();
    if at.index_in(Field::DRAWS).is_some_and(has_our_data) {
        return finding.rule.id == checks::inputs::UNFED.id;
    }
    if let Some(line) = finding.line {
        let Some((original, tried)) = text_at(original, at).zip(text_at(tried, at)) else {
            return text_at(tried, at).is_none();
        };
        let (here, there) = (lines::span(original, line), lines::span(tried, line));
        let is_in_step =
            lines::ends(original) == lines::ends(tried) || original[..here.start] == tried[..there.start];
        return is_in_step && original[here] == tried[there];
    }
    match (at.index_in(Field::DRAWS).zip(at.index_in(Field::ATTRIBUTES)), at.index_in(Field::BUFFERS)) {
        (Some((draw, row)), _) => {
            let [original, tried] = [original, tried].map(|preset| preset.draws[draw].attributes.get(row));
            original.zip(tried).is_some_and(|(original, tried)| {
                let differs = [
                    (Field::SIZE, original.size != tried.size),
                    (Field::TYPE, original.component != tried.component),
                    (Field::STRIDE, original.stride != tried.stride),
                    (Field::OFFSET, original.offset != tried.offset),
                    (Field::DIVISOR, original.divisor != tried.divisor),
                ];
                !differs.into_iter().any(|(field, differs)| differs && at.ends_with(field))
            })
        }
        (_, Some(buffer)) => buffer < original.buffers.len(),
        _ => true,
    }
}

fn text_at<'a>(preset: &'a Preset, at: &FieldPath) -> Option<&'a str> {
    let text = match (at.shader(), at.included()) {
        (Some(_), Some(file)) => preset.included(file).ok()?,
        (Some((draw, stage)), None) => preset.glsl(preset.draws[draw].source(stage)?).ok()?,
        _ => match &preset.buffers.get(at.index_in(Field::BUFFERS)?)?.data {
            Data::Numbers(text) => text,
            _ => return None,
        },
    };
    Some(text)
}

/// Only what OpenGL itself would refuse or the compiler reject, with no diagnosis and no fixes.
pub fn unexplained(preset: &Preset, plan: &Plan) -> Vec<Finding> {
    let draws = (0..plan.draws.len()).filter(|_| preset.knows(Aspect::Linking));
    let broken = draws.filter_map(|draw| checks::compile::drivers_words(plan, draw, false));
    let refused =
        plan.problems.iter().filter(|problem| problem.is_certain(preset)).map(checks::plain::finding);
    broken.chain(refused).chain(checks::unknown::not_checked(preset)).collect()
}
