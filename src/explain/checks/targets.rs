//! A fragment shader and its targets that do not go together.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Declaration, SamplerKind, Storage, declarations},
    preset::{Choice, Clear, Compare, Draw, Field, FieldPath, Format, Stage, State},
};

rules! {
    "Targets";
    Warning NO_OUTPUT "target-without-output" "Each target takes the fragment shader's output at its own location. Where there is none, what it gets is undefined.";
    Note NO_TARGET "output-without-target" "An output at a location for which the draw has no target is thrown away.";
    Warning OUTPUT_TYPE "output-type" "A target of integers takes an `ivec` or a `uvec` to match, and any other takes floats. Nothing is converted, and the result is undefined.";
    Warning NO_DEPTH "depth-not-written" "Depth is written only while the depth test is on. To write it with no test, test with ALWAYS.";
    Warning DEPTH_KEPT "depth-never-cleared" "What is not cleared keeps its depth as well as its colour. A fragment then has to be nearer than those of all earlier frames.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    case.call()?;
    depth_not_written(case).or_else(|| outputs(case)).or_else(|| depth_kept(case))
}

fn depth_not_written(case: &Case<'_, '_>) -> Option<Finding> {
    let (name, state) = (case.draw().target.as_ref()?, case.draw().state);
    let is_only_depth = case.preset().canvas(case.target(), [1, 1]).format == Format::Depth
        && case.draw().more_targets.is_empty();
    (is_only_depth && state.depth.is_none() && state.stencils().is_none()).then(|| {
        let fix = case.state_fix("Test depth with LESS", State { depth: Some(Compare::Less), ..state });
        let detail = format!("`{name}` holds only depth, and the depth test is off.");
        Finding::new(NO_DEPTH, case.at_state(Field::DEPTH), "The draw writes nothing", detail).with_fix(fix)
    })
}

fn outputs(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, draw) = (case.preset(), case.draw());
    let mut declared = declarations(case.expanded(Stage::Fragment)?, Stage::Fragment);
    declared.retain(|output| output.storage == Storage::Out);
    if declared.is_empty() {
        return no_color(case);
    }
    // The linker places those that state no location.
    if declared.len() > 1 && declared.iter().any(|output| output.location.is_none()) {
        return None;
    }
    let start = |output: &Declaration| output.location.unwrap_or(0) as usize;
    let in_shader = |rule, output: &Declaration, title: String, detail: String| {
        let (at, line) =
            case.planned().program.latest.sources.place(case.index, Stage::Fragment, Some(output.line));
        Finding::new(rule, at, title, detail).on_word(line, &output.name)
    };
    let mismatch = draw.targets().enumerate().find_map(|(location, name)| {
        let canvas = preset.canvas(name.and_then(|name| preset.target_index(name)), [1, 1]);
        let label = name.map_or("The picture".to_owned(), |name| format!("`{name}`"));
        let covers = |output: &&Declaration| {
            (start(output)..start(output) + output.locations() as usize).contains(&location)
        };
        let Some(output) = declared.iter().find(covers) else {
            let at = case.at(Field::MORE_TARGETS).item(location.checked_sub(1)?);
            let detail = format!(
                "It takes the output at `layout(location = {location})`, and the shader has none there."
            );
            return Some(Finding::new(NO_OUTPUT, at, format!("{label} gets no output"), detail));
        };
        let glsl_type = output.glsl_type().filter(|_| canvas.format != Format::Depth)?;
        (glsl_type.scalar != SamplerKind::of(canvas.shape, canvas.format).scalar).then(|| {
            let detail = format!("It is a `{glsl_type}`. {label} is {}.", canvas.format.label());
            in_shader(
                OUTPUT_TYPE,
                output,
                format!("`{}` has another type than its target", output.name),
                detail,
            )
        })
    });
    mismatch.or_else(|| {
        let lost = declared
            .iter()
            .find(|output| start(output) >= draw.targets().count())
            .filter(|_| draw.target.is_some())?;
        let detail = format!("It is at location {}. Add a target for it to `more_targets`.", start(lost));
        Some(in_shader(NO_TARGET, lost, format!("`{}` goes nowhere", lost.name), detail))
    })
}

/// A shader that is meant for depth alone, in a draw that writes colour too.
fn no_color(case: &Case<'_, '_>) -> Option<Finding> {
    let (shader, state) = (case.expanded(Stage::Fragment)?, case.draw().state);
    let has_color = ["gl_FragColor", "gl_FragData"].iter().any(|name| source::mentions(shader, name));
    let takes_color = case.preset().canvas(case.target(), [1, 1]).format != Format::Depth
        && state.color_write
        && state.color_mask != [false; 4];
    (takes_color && !has_color && case.fragments() > 0).then(|| {
        let (at, _) = case.planned().program.latest.sources.place(case.index, Stage::Fragment, None);
        let detail = "It has no `out`, so its pixels get whatever the driver had at hand.";
        // A lone draw was meant to show, so it lacks an output instead.
        let fix = (case.preset().draws.len() > 1)
            .then(|| case.state_fix("Write no colour", State { color_write: false, ..state }));
        Finding::new(NO_OUTPUT, at, "The fragment shader gives no colour", detail).with_fix(fix)
    })
}

fn depth_kept(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, draw) = (case.preset(), case.draw());
    let resets_depth = |other: &Draw| {
        other.clear.is_some_and(|clear| clear.depth.is_some())
            || other.copy.as_ref().is_some_and(|copy| copy.depth)
    };
    let canvas = preset.canvas(case.target(), [1, 1]);
    let is_tested = draw.state.depth.is_some_and(|test| test != Compare::Always) && draw.state.depth_write;
    (canvas.keep
        && is_tested
        && !preset.draws.iter().any(|other| other.target == draw.target && resets_depth(other)))
    .then(|| {
        let depth = Some(canvas.clear_depth);
        let fix = Fix::draw("Clear depth before this draw", case.index, move |draw| {
            draw.clear = Some(Clear { depth, ..draw.clear.unwrap_or_default() })
        });
        let at = case.target().map_or(FieldPath::default(), FieldPath::target).field(Field::KEEP);
        let detail =
            "`keep` is on and no draw clears depth, so the draw is tested against every frame before.";
        Finding::new(DEPTH_KEPT, at, "Depth is never cleared", detail).with_fix(fix)
    })
}
