//! Adding and removing a draw's optional stages, so that the picture stays as it is.

use crate::{
    glsl::{Primitive, geometry, include},
    preset::{Mode, Preset, Source, Stage, Text},
};

/// A geometry shader, or both tessellation stages.
pub fn add(preset: &mut Preset, index: usize, stage: Stage) {
    let (vertex, mode) = (glsl(preset, index, Stage::Vertex), preset.draws[index].mode);
    let source = |text: String| Some(Source::Text(text.into()));
    if stage == Stage::Geometry {
        let (new, fragment) =
            geometry::insert(&vertex, &glsl(preset, index, Stage::Fragment), Primitive::of(mode));
        preset.draws[index].geometry = source(new);
        return rewrite(preset, index, Stage::Fragment, fragment);
    }
    let next = if preset.draws[index].geometry.is_some() { Stage::Geometry } else { Stage::Fragment };
    let [control, evaluation, text] =
        geometry::tessellation::insert(&vertex, (next, &glsl(preset, index, next)), mode.arity() as u32);
    (preset.draws[index].tess_control, preset.draws[index].tess_evaluation) =
        (source(control), source(evaluation));
    rewrite(preset, index, next, text);
}

pub fn remove(preset: &mut Preset, index: usize, stage: Stage) {
    let draw = &mut preset.draws[index];
    if stage == Stage::Geometry {
        draw.geometry = None;
    } else {
        (draw.tess_control, draw.tess_evaluation) = (None, None);
        draw.mode = if draw.mode.arity() == 2 { Mode::Lines } else { Mode::Triangles };
    }
    if draw.geometry.is_none() {
        let before = if draw.tess_evaluation.is_some() { Stage::TessEvaluation } else { Stage::Vertex };
        let fragment = geometry::remove(&glsl(preset, index, before), &glsl(preset, index, Stage::Fragment));
        rewrite(preset, index, Stage::Fragment, fragment);
    }
}

fn glsl(preset: &Preset, index: usize, stage: Stage) -> Text {
    preset.draws[index].source(stage).and_then(|source| preset.glsl(source).ok()).cloned().unwrap_or_default()
}

/// A stage that has to change becomes this draw's own, since other draws may share it.
fn rewrite(preset: &mut Preset, index: usize, stage: Stage, new: String) {
    let Some(source) = preset.draws[index].source(stage).filter(|_| *glsl(preset, index, stage) != new)
    else {
        return;
    };
    let home = preset.home(source).to_owned();
    let is_rooted = include::named(&new, &home) == include::named(&new, "");
    let copy = Source::Text(new.into());
    // Its includes must go on starting from the same folder.
    let copy = if is_rooted { copy } else { Source::Shared(preset.share_beside(&home, copy)) };
    preset.draws[index].source_mut(stage).into_iter().for_each(|source| *source = copy.clone());
}
