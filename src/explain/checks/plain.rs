//! What the plan found, where no other check has a better cause to give.

use crate::{
    explain::{Case, Finding, rule::rules},
    preset::{Aspect, Field, FieldPath},
    scene::{Problem, ProblemKind},
};

rules! {
    "Everything else";
    Error ILLEGAL_CALL "illegal-call" "OpenGL refuses a call with an argument that is out of range, sets an error that nothing prints, and draws nothing.";
    Error PAST_THE_END "read-past-the-end" "A read past a buffer's end gives undefined values, or is refused. Vertexlab stops the draw before the first vertex that needs one.";
    Error OVER_LIMIT "over-limit" "A picture this large would hold the program up for a long time, so it is refused at once.";
    Error ENDLESS_LOOP "endless-loop" "A shader runs to its end for every vertex or pixel. A loop that never ends hangs a graphics card, and some drivers cut it short and draw a wrong picture, so Vertexlab stops it.";
    Error DRIVER_STOPPED "driver-stopped" "A small shader can take a driver minutes and gigabytes to compile, or crash it, as with a huge array or with loops and calls that multiply. The driver has a process of its own, so only this picture is lost.";
    Note UNFINISHED "not-finished" "Looking for mistakes means tracing the draws and trying repairs. If the driver does not get through those, there may be mistakes that were not found.";
    Error MISFIT "lesson-does-not-fit" "Steps and exercises name parts of the scene, which may have changed since. An exercise's own solution must also pass its checks and locks.";
    Warning NO_EFFECT "no-effect" "OpenGL accepts this, but does nothing with it, or not what it seems to say.";
    Note NO_DRAWS "no-draws" "Only a draw puts anything into the picture. Buffers and shaders alone do not.";
}

pub fn finding(problem: &Problem) -> Finding {
    let (rule, title) = match problem.kind {
        ProblemKind::Shader | ProblemKind::IllegalCall => (ILLEGAL_CALL, "OpenGL would refuse this call"),
        ProblemKind::PastTheEnd => (PAST_THE_END, "The draw runs past the end of its data"),
        ProblemKind::OverLimit => (OVER_LIMIT, "This is too much to draw"),
        ProblemKind::EndlessLoop => (ENDLESS_LOOP, "A loop does not end, or runs too long"),
        ProblemKind::DriverStopped => (DRIVER_STOPPED, "The graphics driver gave no picture"),
        ProblemKind::Unreadable => (super::numbers::NOT_A_NUMBER, "Some of this buffer cannot be stored"),
        ProblemKind::NoData => (super::meshes::NO_DATA, "A buffer's data cannot be loaded"),
        ProblemKind::NoImage => (super::samplers::NO_IMAGE, "A texture's image cannot be loaded"),
        ProblemKind::Rounded => (super::numbers::DOES_NOT_FIT, "A number does not fit its type"),
        ProblemKind::Input => (super::inputs::UNFED, "An input and its attribute do not match"),
        ProblemKind::NoEffect
            if problem.at.index_in(Field::DRAWS).is_some_and(|draw| {
                problem.at.starts_with(&FieldPath::draw(draw).field(Field::UNIFORMS))
            }) =>
        {
            (NO_EFFECT, "A uniform cannot take this value")
        }
        ProblemKind::NoEffect => (NO_EFFECT, "This does not do what it seems to"),
    };
    Finding::new(rule, problem.at.clone(), title, &problem.message).on_line(problem.line)
}

pub fn unfinished() -> Finding {
    let detail = "The graphics driver crashed, or was stopped, while the draws were being looked into.";
    Finding::new(UNFINISHED, FieldPath::default().field(Field::DRAWS), "Not everything was checked", detail)
}

/// While a loop has to be stopped there is no picture, and so nothing else to go by.
pub fn endless_loop(case: &Case<'_, '_>) -> Option<Finding> {
    if !case.may_run_long() || !case.preset().knows(Aspect::Values) {
        return None;
    }
    case.drawn().refused.iter().find(|problem| problem.kind == ProblemKind::EndlessLoop).map(finding)
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    // Inputs have checks of their own, which tell a harmless spare row from a mistake.
    let mut findings = case.problems().filter(|problem| problem.kind != ProblemKind::Input).map(finding);
    findings.find(|finding| !case.allows(finding)).or_else(|| {
        let mut refused = case.drawn().refused.iter().filter(|problem| problem.is_certain(case.preset()));
        refused.find(|problem| problem.at == FieldPath::draw(case.index)).map(finding)
    })
}

/// What is wrong with buffers that no draw reads, with textures and targets, and with a preset that has no draw.
pub fn outside_draws(case: &Case<'_, '_>, found: &[Finding]) -> Vec<Finding> {
    let preset = case.preset();
    let is_unread = |buffer| !preset.draws.iter().any(|draw| preset.reads(draw, buffer));
    let is_outside = |at: &FieldPath| {
        at.index_in(Field::DRAWS).is_none() && at.index_in(Field::BUFFERS).is_none_or(is_unread)
    };
    let unread =
        case.plan.problems.iter().filter(|problem| is_outside(&problem.at) && problem.is_certain(preset));
    let mut findings: Vec<Finding> =
        unread.filter(|problem| found.iter().all(|other| other.at != problem.at)).map(finding).collect();
    // With no buffer either, the work has only just begun.
    let has_begun = !preset.buffers.is_empty() || preset.recorded;
    if preset.draws.is_empty() && preset.unknowns.is_empty() && has_begun {
        let at = FieldPath::default().field(Field::DRAWS);
        let detail = "The picture is only the clear colour.";
        findings.push(Finding::new(NO_DRAWS, at, "There is no draw", detail));
    }
    findings
}
