//! What the shaders work out, and that is lost on its way to the picture.

use std::cell::Cell;

use super::{camera::Viewer, source};
use crate::{
    explain::{
        Case, Finding, Fix, Rule,
        difference::{Difference, brightness},
        rule::rules,
    },
    glsl::{
        Dialect, Severity,
        tree::{Kind, Tree},
    },
    preset::{
        Blend, Camera, Choice, Component, Draw, Field, FieldPath, Format, Model, Real, Stage, State, reals,
    },
    scene::{Picture, Sampled},
};

rules! {
    "Lost on the way";
    Warning CLAMPED "clamped-by-target" "A target of 8 bits holds only 0 to 1, in 256 steps. Positions, normals, speeds and bright light need floats.";
    Note LOW_PRECISION "sampler-precision" "In GLSL ES a `sampler2D` is `lowp` unless the shader says otherwise, and may then give as few as 8 good bits of a float.";
    Note ALPHA "alpha-without-blending" "Alpha is only a number that is stored. It makes something see-through only while blending is on.";
    Note CUT_OFF "cut-by-viewport" "The viewport says where -1 to 1 lands, and the scissor which pixels may be written. Neither follows the picture's size by itself.";
    Note ACNE "shadow-acne" "A texel of a shadow map keeps one depth for a patch of sloping surface, so half of that patch lies in its own shadow. A polygon offset or a small bias pushes the map back.";
    Note FIGHTING "z-fighting" "Two surfaces at one depth win pixels by rounding, in patterns that flicker as they move.";
}

/// Each check here costs a picture or two for a draw.
const MOST_DRAWS: usize = 16;
/// Of the picture.
const CLEAR_SHARE: f64 = 0.01;

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    case.call().filter(|_| case.plan.draws.len() <= MOST_DRAWS)?;
    [clamped, low_precision, alpha, cut_off, acne, fighting]
        .into_iter()
        .find_map(|check| check(case).filter(|finding| !case.allows(finding)))
}

/// The finding with the fix and the pixels that it changes, if those are many. `words` gives its title and its detail.
fn if_it_changes(
    case: &Case<'_, '_>,
    rule: &'static Rule,
    at: FieldPath,
    fix: Fix,
    words: impl Fn(&Difference) -> Option<[String; 2]>,
) -> Option<Finding> {
    let (picture, fixed) = (&case.drawn().picture, case.with(&fix));
    let difference = Some(Difference::between(picture, &fixed.drawn().picture))
        .filter(|it| it.share() >= CLEAR_SHARE && fixed.call().is_some())?;
    let [title, detail] = words(&difference)?;
    Some(Finding {
        pixels: Some(difference.marked(picture)),
        ..Finding::new(rule, at, title, detail).with_fix(fix)
    })
}

fn clamped(case: &Case<'_, '_>) -> Option<Finding> {
    let preset = case.preset();
    let is_sampled = |target| {
        let mut reads = case.plan.draws.iter().flat_map(|draw| &draw.samplers).map(|feed| feed.read);
        reads.any(|read| {
            read == Sampled::Previous(Some(target))
                || matches!(read, Sampled::Color(pass) if case.plan.passes[pass].target == Some(target))
        })
    };
    let targets = case.draw().targets().filter_map(|name| preset.target_index(name?));
    targets.filter(|&target| is_sampled(target)).find_map(|target| {
        let (name, old) = (&preset.targets[target].name, preset.targets[target].format);
        let (wider, loss) = match old.layout().1 {
            Component::F16 => (Component::F32, "rounds them to about 3 digits"),
            _ if old.is_normalized() && !old.is_srgb() => {
                (Component::F16, "cuts them to 0 to 1 and rounds them")
            }
            _ => return None,
        };
        let floats = *Format::ALL.iter().find(|format| format.layout() == (old.layout().0, wider))?;
        let fix = Fix::new(format!("Make it {}", floats.label()), move |preset| {
            preset.targets[target].format = floats
        });
        let is_gross = Cell::new(false);
        let finding = if_it_changes(
            case,
            CLAMPED,
            FieldPath::target(target).field(Field::FORMAT),
            fix,
            |difference| {
                is_gross.set(2 * difference.count_from(48) > difference.count());
                let detail =
                    format!("It is {}, which {loss}. That changes {}.", old.label(), difference.extent());
                Some([format!("`{name}` cannot hold the values that are drawn into it"), detail])
            },
        )?;
        // Colours that blend up to white are often meant to stop there.
        Some(if is_gross.get() && old.is_normalized() && case.draw().state.blend.is_none() {
            finding
        } else {
            finding.into_note()
        })
    })
}

fn low_precision(case: &Case<'_, '_>) -> Option<Finding> {
    let text =
        case.glsl(Stage::Fragment).filter(|text| Dialect::of(text).is_some_and(|dialect| dialect.es))?;
    let (code, mut floats) = (
        source::code(text),
        case.planned().samplers.iter().filter(|feed| feed.format.layout().1 == Component::F32),
    );
    code.windows(3)
        .all(|words| [words[0].text, words[1].text, words[2].text] != ["precision", "highp", "sampler2D"])
        .then_some(())?;
    floats.find_map(|feed| {
        let words = code.windows(3).find(|words| {
            words[1].text == "sampler2D" && words[2].text == feed.name && words[0].text != "highp"
        })?;
        let start = if matches!(words[0].text, "lowp" | "mediump") { words[0].start } else { words[1].start };
        let fix = case.glsl_fix(
            "Write `highp sampler2D`",
            Stage::Fragment,
            source::spliced(text, start..words[1].start, "highp "),
        );
        let (at, title) =
            (case.at(Field::FRAGMENT), format!("`{}` reads floats at low precision", feed.name));
        let seen = if_it_changes(case, LOW_PRECISION, at.clone(), fix.clone(), |difference| {
            Some([title.clone(), format!("That changes {}.", difference.extent())])
        });
        // A desktop driver takes no notice of `lowp`.
        let written = (start == words[0].start).then(|| {
            Finding::new(LOW_PRECISION, at, title, "This driver keeps them whole, but a phone may not.")
                .with_fix(fix)
        });
        Some(seen.or(written)?.on_token(&words[1]))
    })
}

/// Only an alpha that is written on its own. A whole `vec4` may have any number there.
pub fn alpha(case: &Case<'_, '_>) -> Option<Finding> {
    let (state, text) = (case.draw().state, case.glsl(Stage::Fragment)?);
    (state.blend.is_none()
        && case.draw().target.is_none()
        && case.preset().canvas_draw() != Some(case.index))
    .then_some(())?;
    let tree = Tree::of(text);
    let colors = tree
        .all(Kind::Call)
        .filter(|call| call.text() == "vec4" && call.children().len() > 2 && call.is_in(Kind::Assignment));
    let alpha = colors.filter_map(|color| color.children().next_back()).rfind(|alpha| {
        alpha.data_type().numeric().is_some_and(|of| of.components() == 1)
            && alpha.value().is_none_or(|value| 0.0 < value && value < 1.0)
    })?;
    let fix = case.state_fix("Blend by alpha", State { blend: Some(Blend::over()), ..state });
    if_it_changes(case, ALPHA, case.at_state(Field::BLEND), fix, |_| {
        let detail = format!(
            "Line {} of the fragment shader gives it `{}`, but blending is off.",
            alpha.lexeme().line,
            &text[alpha.span()]
        );
        Some(["The draw is opaque, whatever its alpha".to_owned(), detail])
    })
}

/// Where draws have rectangles of their own, they share the picture on purpose.
fn cut_off(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, state) = (case.draw(), case.draw().state);
    let (field, [x, y, width, height]) =
        state.scissor.map(|it| (Field::SCISSOR, it)).or(state.viewport.map(|it| (Field::VIEWPORT, it)))?;
    let (target, [whole_width, whole_height]) =
        (draw.target.clone(), case.preset().target_size(draw, case.moment.size));
    let rectangles = |state: &State| (state.viewport, state.scissor);
    let mut others = case.preset().draws.iter().enumerate().filter(|(_, other)| other.target == target);
    // A small viewport among whole ones is an inset.
    let may_stand_out = state.viewport.is_none() || width > i64::from(whole_width);
    others
        .all(|(index, other)| match rectangles(&other.state) {
            (None, None) => may_stand_out || other.compute.is_some(),
            both => both == rectangles(&state) && index >= case.index,
        })
        .then_some(())?;
    let fix = Fix::new("Use the whole target", move |preset| {
        for state in preset.draws.iter_mut().filter(|draw| draw.target == target).map(|draw| &mut draw.state)
        {
            *(if field == Field::SCISSOR { &mut state.scissor } else { &mut state.viewport }) = None;
        }
    });
    if_it_changes(case, CUT_OFF, case.at_state(field), fix, |_| {
        let detail =
            format!("It is {width} × {height} from ({x}, {y}), in {whole_width} × {whole_height} pixels.");
        Some([format!("The {field} does not fit what is drawn into"), detail])
    })
}

/// `shading` looks into a shader that does the comparing itself.
fn acne(case: &Case<'_, '_>) -> Option<Finding> {
    let state = case.draw().state;
    let mut reads = case.plan.draws.iter().flat_map(|draw| &draw.samplers);
    (reads.any(|feed| feed.read == Sampled::Depth(case.planned().pass) && feed.sampling.compare.is_some())
        && state.polygon_offset.is_none())
    .then_some(())?;
    let with_offset = |factor| {
        case.state_fix(
            "Add a polygon offset",
            State { polygon_offset: Some(reals([factor, 4.0 * factor])), ..state },
        )
    };
    let picture = |factor| case.with(&with_offset(factor)).drawn().picture.clone();
    if_it_changes(case, ACNE, case.at_state(Field::POLYGON_OFFSET), with_offset(3.0), |_| {
        acne_words(&case.drawn().picture, &picture(3.0), &picture(6.0))
    })
}

/// Acne is gone with a small bias, while a shadow's edge goes on creeping when that is doubled.
pub fn acne_words(now: &Picture, biased: &Picture, doubled: &Picture) -> Option<[String; 2]> {
    let (gone, creeping) = (Difference::between(now, biased), Difference::between(biased, doubled));
    (brightness(biased) > brightness(now) && gone.count() > 3 * creeping.count()).then(|| {
        [
            "Surfaces shadow themselves".to_owned(),
            format!("Stripes of false shadow darken {}.", gone.extent()),
        ]
    })
}

/// Depth is finest at the near plane, so one that is too close leaves too few steps for the rest.
pub fn near_plane(case: &Case<'_, '_>) -> Option<Finding> {
    let viewer = Viewer::of(case);
    let Camera { near: Real(near), far: Real(far), orthographic, .. } = viewer.camera;
    (viewer.projects && orthographic.is_none() && case.draw().state.depth.is_some() && far > 1e5 * near)
        .then_some(())?;
    let better = Real((100.0 * near).max(0.01));
    let fix = viewer.fix(format!("Set near to {better}"), Camera { near: better, ..viewer.camera });
    let finding = if_it_changes(case, FIGHTING, viewer.at.field(Field::NEAR), fix, |difference| {
        let detail =
            format!("At {near}, it leaves too few steps of depth, which changes {}.", difference.extent());
        Some(["The near plane is too close to tell depths apart".to_owned(), detail])
    });
    finding.map(|finding| Finding { severity: Severity::Warning, ..finding })
}

fn fighting(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, state) = (case.draw(), case.draw().state);
    let is_rival =
        |other: &Draw| other.target == draw.target && other.state.depth.is_some() && other.state.color_write;
    (is_rival(draw)
        && state.polygon_offset.is_none()
        && case.preset().draws[..case.index].iter().any(is_rival))
    .then_some(())?;
    let nudged = State { polygon_offset: Some(reals([0.0, -64.0])), ..state };
    let fix = case.state_fix("Pull it forward with a polygon offset", nudged);
    let is_placed = draw.model != Model::default();
    let at = if is_placed { case.at(Field::MODEL) } else { case.at_state(Field::POLYGON_OFFSET) };
    if_it_changes(case, FIGHTING, at, fix, |lost| {
        let detail = format!(
            "It is at the depth of an earlier draw, and loses {} to that by rounding.",
            lost.extent()
        );
        Some(["Two surfaces fight for the same pixels".to_owned(), detail])
    })
}
