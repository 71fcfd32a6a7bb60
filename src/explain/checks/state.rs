//! State that hides a draw, or that lacks its other half.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::tree::{Kind, Tree},
    preset::{Blend, Choice, Field, FieldPath, Real, State, limits},
};

rules! {
    "State";
    Warning HIDDEN "hidden-by-state" "The viewport, the scissor, the colour mask and the tests all come after the shaders, and OpenGL says nothing when they leave no pixel.";
    Warning CLEARED "cleared-after-drawing" "A clear or a copy replaces whatever earlier draws have put there.";
    Warning CLIP_DISTANCES "clip-distances" "A clip distance works only if the shader writes it and the state enables it. One that is enabled and not written is undefined.";
    Warning IDLE_OFFSET "offset-without-depth-test" "A polygon offset moves only depth, which counts only while the depth test is on.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    case.call()?;
    let (draw, state) = (case.draw(), case.draw().state);
    if state.rasterizer_discard {
        let fix = case.state_fix("Rasterize it", State { rasterizer_discard: false, ..state });
        let detail = "`rasterizer_discard` is on, and no transform feedback records its outputs.";
        let finding = Finding::new(
            HIDDEN,
            case.at_state(Field::RASTERIZER_DISCARD),
            "The draw leaves nothing behind",
            detail,
        );
        return draw.transform_feedback.is_none().then(|| finding.with_fix(case.if_it_shows(fix)));
    }
    clip_distances(case).or_else(|| {
        state.polygon_offset.filter(|_| state.depth.is_none())?;
        let (title, detail) = ("The polygon offset does nothing", "The depth test is off.");
        Some(Finding::new(IDLE_OFFSET, case.at_state(Field::POLYGON_OFFSET), title, detail))
    })
}

fn clip_distances(case: &Case<'_, '_>) -> Option<Finding> {
    let (state, text) = (case.draw().state, case.expanded(case.placing_stage())?);
    let tree = (state.clip_distances > 0 || text.contains("gl_ClipDistance")).then(|| Tree::of(text))?;
    let indices = source::writes(&tree, "gl_ClipDistance").into_iter().map(|name| {
        name.ancestors()
            .find(|outer| outer.kind() == Kind::Index)
            .and_then(|element| element.child(1)?.count())
    });
    // An index that is no constant could be any.
    let written = indices.collect::<Option<Vec<u32>>>()?.into_iter().max().map_or(0, |last| last + 1);
    let (title, detail) = match state.clip_distances {
        0 if written > 0 => (
            "`gl_ClipDistance` is not enabled",
            "The shader writes it, but nothing is clipped by it.".to_owned(),
        ),
        enabled if enabled > written => (
            "A clip distance is never written",
            format!("`gl_ClipDistance[{written}]` is enabled, and the shader leaves it undefined."),
        ),
        _ => return None,
    };
    let fix = case.state_fix(
        &format!("Enable {written}"),
        State { clip_distances: written.min(limits::CLIP_DISTANCES), ..state },
    );
    let finding =
        Finding::new(CLIP_DISTANCES, case.at_state(Field::CLIP_DISTANCES), title, detail).with_fix(fix);
    // One shader may serve passes with and without clipping.
    let is_clipped_elsewhere =
        state.clip_distances == 0 && case.preset().draws.iter().any(|draw| draw.state.clip_distances > 0);
    (!is_clipped_elsewhere).then_some(finding)
}

/// Tries the draw without each setting in turn, and blames the one without which it shows.
pub fn hiding(case: &Case<'_, '_>) -> Option<Finding> {
    let (state, usual) = (case.draw().state, State::default());
    let white = state.blend.map(|blend| Blend { color: [Real(1.0); 4], ..blend });
    let is_constant =
        state.blend.iter().flat_map(Blend::factors).any(|factor| factor.gl_name().contains("CONSTANT"));
    let trials = [
        (
            Field::VIEWPORT,
            "The viewport misses the target",
            "Use the whole target",
            State { viewport: None, ..state },
        ),
        (
            Field::SCISSOR,
            "The scissor cuts all of it away",
            "Turn the scissor off",
            State { scissor: None, ..state },
        ),
        (
            Field::CLIP_DISTANCES,
            "Its clip distances cut all of it away",
            "Enable none",
            State { clip_distances: 0, ..state },
        ),
        (
            Field::DEPTH_RANGE,
            "In its depth range, it fails the depth test",
            "Use 0 to 1",
            State { depth_range: usual.depth_range, ..state },
        ),
        (
            Field::POLYGON_OFFSET,
            "With its offset, it fails the depth test",
            "Turn the offset off",
            State { polygon_offset: None, ..state },
        ),
        (
            Field::STENCIL_BACK,
            "Its back faces fail their stencil test",
            "Test them as the front",
            State { stencil_back: None, ..state },
        ),
        (
            Field::COLOR_MASK,
            "The colour mask keeps its colours out",
            "Write every channel",
            State { color_mask: usual.color_mask, ..state },
        ),
        (
            Field::BLEND,
            "The blend colour leaves nothing of it",
            "Make it white",
            State { blend: white.filter(|_| is_constant).or(state.blend), ..state },
        ),
    ];
    let mut trials = trials.into_iter().filter(|(.., tried)| *tried != state).peekable();
    let is_near =
        state.depth.is_some() && case.preset().canvas(case.target(), [1, 1]).clear_depth != Real(1.0);
    if (trials.peek().is_none() && !is_near && wiper(case).is_none())
        || case.call().is_none()
        || case.is_visible()
    {
        return None;
    }
    let hidden = trials.find_map(|(field, title, label, tried)| {
        let fix = case.if_it_shows(case.state_fix(label, tried))?;
        Some(Finding::new(HIDDEN, case.at_state(field), title, "The draw shows without it.").with_fix(fix))
    });
    hidden.or_else(|| is_near.then(|| cleared_near(case))?).or_else(|| wiped(case))
}

fn cleared_near(case: &Case<'_, '_>) -> Option<Finding> {
    let target = case.target();
    let fix = case.if_it_shows(Fix::new("Clear depth to 1", move |preset| {
        *target.map_or(&mut preset.clear_depth, |index| &mut preset.targets[index].clear_depth) = Real(1.0)
    }))?;
    let at = target.map_or(FieldPath::default(), FieldPath::target).field(Field::CLEAR_DEPTH);
    let detail = format!(
        "It is {}, and nothing passes the test against that.",
        case.preset().canvas(target, [1, 1]).clear_depth
    );
    Some(Finding::new(HIDDEN, at, "Depth is cleared to in front of the draw", detail).with_fix(fix))
}

fn wiped(case: &Case<'_, '_>) -> Option<Finding> {
    let later = wiper(case)?;
    let field = if case.preset().draws[later].copy.is_some() { Field::COPY } else { Field::CLEAR };
    let fix = case.if_it_shows(Fix::draw(format!("Leave colour out of the {field}"), later, |draw| {
        draw.clear.iter_mut().for_each(|clear| clear.color = None);
        draw.copy.iter_mut().for_each(|copy| copy.color = false);
    }))?;
    let title = format!("A later {field} wipes out `{}`", case.preset().draw_label(case.index));
    let detail =
        format!("`{}` begins by replacing the colours that are there.", case.preset().draw_label(later));
    Some(Finding::new(CLEARED, FieldPath::draw(later).field(field), title, detail).with_fix(fix))
}

/// A later draw that replaces the colours of this one's target.
fn wiper(case: &Case<'_, '_>) -> Option<usize> {
    (case.index + 1..case.preset().draws.len()).find(|&later| {
        let other = &case.preset().draws[later];
        let replaces = other.clear.is_some_and(|clear| clear.color.is_some())
            || other.copy.as_ref().is_some_and(|copy| copy.color);
        replaces && other.target == case.draw().target
    })
}
