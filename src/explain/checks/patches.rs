//! Tessellation that makes nothing.

use super::source;
use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, rule::rules},
    glsl::tree::{Kind, Tree},
    preset::{Choice, Field, Mode, Stage},
};

rules! {
    "Tessellation";
    Error MISMATCH "patches-and-stages" "Only a tessellation evaluation shader can turn a patch into something to draw, and it takes nothing but patches.";
    Warning LEVEL "tessellation-level" "The control shader says how finely each patch is cut. An outer level of 0, or one that is never written, throws the patch away.";
}

pub fn mismatch(case: &Case<'_, '_>) -> Option<Finding> {
    let draw = case.draw();
    let (title, detail, mode) = match (draw.mode, &draw.tess_evaluation) {
        (Mode::Patches(_), Some(_)) => return None,
        (Mode::Patches(vertices), None) => (
            "Nothing tessellates these patches".to_owned(),
            "The draw has no tessellation evaluation shader, so it is skipped.",
            [Mode::Points, Mode::Lines, Mode::Triangles]
                .into_iter()
                .find(|mode| mode.arity() == vertices as usize),
        ),
        (other, Some(_)) => {
            let declared = case.glsl(Stage::TessControl).and_then(|text| {
                Tree::of(text).all(Kind::Declaration).find_map(|declaration| declaration.layout("vertices"))
            });
            let title = format!("Tessellation takes PATCHES, not {}", other.label());
            (title, "The draw is skipped.", Some(Mode::Patches(declared.unwrap_or(other.arity() as u32))))
        }
        (_, None) => return None,
    };
    let fix = mode
        .map(|mode| Fix::draw(format!("Draw {}", mode.label()), case.index, move |draw| draw.mode = mode));
    let finding = case.finding(MISMATCH, Field::MODE, title, detail);
    Some(finding.with_fix(fix.and_then(|fix| case.if_it_shows(fix))))
}

pub fn all_discarded(case: &Case<'_, '_>) -> Option<Finding> {
    let control = case.glsl(Stage::TessControl).filter(|_| case.draw().geometry.is_none())?;
    let (patches, _) = case.trace().filter(|trace| trace.fates.is_empty())?.funnel.primitives;
    let line =
        source::code(control).iter().find(|token| token.text == "gl_TessLevelOuter").map(|token| token.line);
    let cause = if line.is_some() {
        "An outer level is 0 or less, or is left unset"
    } else {
        "`gl_TessLevelOuter` is never written"
    };
    let detail = format!("{cause}, so nothing comes of its {}.", counted(patches, "patch"));
    (patches > 0).then(|| {
        case.finding(LEVEL, Field::TESS_CONTROL, "Every patch is thrown away", detail)
            .on_line(line.or(Some(1)))
    })
}
