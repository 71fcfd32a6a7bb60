//! Which targets make a framebuffer that OpenGL would draw into, or copy between.

use super::Problem;
use crate::{
    counts::counted,
    glsl::SamplerKind,
    preset::{Blit, Draw, Field, FieldPath, Format, MagFilter, Preset, TextureShape, limits},
};

pub(super) fn has_depth(preset: &Preset, target: Option<usize>) -> bool {
    let Some(index) = target else { return true };
    let (name, canvas) = (&preset.targets[index].name, preset.canvas(target, [1, 1]));
    let is_only_further = preset.draws.iter().any(|draw| draw.more_targets.contains(name))
        && preset.draws.iter().all(|draw| draw.target.as_ref() != Some(name));
    canvas.format == Format::Depth || !(is_only_further || matches!(canvas.shape, TextureShape::Volume(_)))
}

fn find(preset: &Preset, name: Option<&str>, at: FieldPath) -> Result<Option<usize>, Problem> {
    let missing = |name| Problem::illegal(at, format!("There is no target named `{name}`"));
    name.map(|name| preset.target_index(name).ok_or_else(|| missing(name))).transpose()
}

fn check_layer(preset: &Preset, target: Option<usize>, layer: u32, at: &FieldPath) -> Result<(), Problem> {
    let layers = preset.canvas(target, [1, 1]).shape.layers();
    let why = || format!("There is no layer {layer} among {}, which count from 0", counted(layers, "layer"));
    (layer < layers).then_some(()).ok_or_else(|| Problem::illegal(at.field(Field::LAYER), why()))
}

/// The targets of a draw's outputs, which must make one framebuffer.
pub(super) fn targets_of(
    preset: &Preset,
    draw: &Draw,
    at: &FieldPath,
) -> Result<Vec<Option<usize>>, Problem> {
    let mut targets = vec![find(preset, draw.target.as_deref(), at.field(Field::TARGET))?];
    check_layer(preset, targets[0], draw.layer.unwrap_or(0), at)?;
    for (nth, name) in draw.more_targets.iter().enumerate() {
        let at = at.field(Field::MORE_TARGETS).item(nth);
        let target = find(preset, Some(name), at.clone())?;
        let [first, this] = [targets[0], target].map(|target| target.map(|index| &preset.targets[index]));
        let why = match first.zip(this) {
            _ if targets.len() == limits::COLOR_OUTPUTS => {
                format!("is one more than the limit of {} targets", limits::COLOR_OUTPUTS)
            }
            _ if targets.contains(&target) => "is listed twice".to_owned(),
            None => {
                "cannot share a framebuffer with the picture, so the first must be a target too".to_owned()
            }
            Some((_, this)) if this.format == Format::Depth => {
                "has no colour, and the depth is always the first target's".to_owned()
            }
            Some((first, this))
                if (first.size, first.shape) != (this.size, this.shape)
                    || preset.canvas(targets[0], [1, 1]).samples != preset.canvas(target, [1, 1]).samples =>
            {
                format!("differs from `{}` in its size, its shape or its samples", first.name)
            }
            _ => {
                targets.push(target);
                continue;
            }
        };
        return Err(Problem::illegal(at, format!("`{name}` {why}")));
    }
    Ok(targets)
}

/// The target that is copied from, if `glBlitFramebuffer` takes it.
pub(super) fn copy_source(
    preset: &Preset,
    copy: &Blit,
    targets: &[Option<usize>],
    at: &FieldPath,
) -> Result<Option<usize>, Problem> {
    let source = find(preset, copy.from.as_deref(), at.field(Field::FROM))?;
    check_layer(preset, source, copy.layer, at)?;
    let (from, to) =
        (preset.canvas(source, [1, 1]), targets.iter().map(|&target| preset.canvas(target, [1, 1])));
    let scalar = |format| SamplerKind::of(TextureShape::Flat, format).scalar;
    let (mut colors, planes) =
        (to.clone().filter(|to| copy.color && to.format != Format::Depth), copy.depth || copy.stencil);
    let (field, why) = match () {
        () if targets.contains(&source) => (Field::FROM, "A target cannot be copied into itself"),
        () if to.clone().any(|to| to.samples > 0) => {
            (Field::FROM, "Nothing can be copied into a multisampled target")
        }
        () if copy.color && from.format == Format::Depth => {
            (Field::COLOR, "The source has no colour to copy")
        }
        () if planes && !has_depth(preset, source) => {
            (Field::DEPTH, "The source has no depth or stencil to copy")
        }
        () if colors.any(|to| scalar(to.format) != scalar(from.format)) => {
            (Field::FROM, "A copy cannot convert between floats, integers and unsigned integers")
        }
        () if copy.filter == MagFilter::Linear && (planes || from.format.is_integer()) => {
            (Field::FILTER, "Depth, stencil and integers are copied only with NEAREST")
        }
        () => return Ok(source),
    };
    Err(Problem::illegal(at.field(field), why))
}
