//! How each target, and the picture, is stored.

use super::{Problem, ProblemKind};
use crate::preset::{
    Clear, Draw, Field, FieldPath, Format, Preset, Real, Rgba, Sampling, Target, TextureShape, limits,
};

/// A target, or the picture, with nothing in it that passes a limit or that OpenGL would refuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    pub size: [u32; 2],
    pub format: Format,
    pub shape: TextureShape,
    pub samples: u32,
    pub clear: Rgba,
    pub clear_depth: Real,
    pub keep: bool,
    pub sampling: Sampling,
}

impl Canvas {
    /// What a frame begins with.
    pub fn clearing(&self) -> Clear {
        Clear::all(self.clear, self.clear_depth)
    }

    pub fn bytes(&self) -> u64 {
        let color = if self.format == Format::Depth { 0 } else { self.format.texel_bytes() as u64 };
        let [width, height] = self.size.map(u64::from);
        width * height * u64::from(self.shape.layers()) * (color + 4) * u64::from(1 + self.samples)
    }
}

impl Preset {
    /// `None` is the picture, which has that size.
    pub fn canvas(&self, target: Option<usize>, picture: [u32; 2]) -> Canvas {
        let screen = self.picture_as_target();
        let target = target.and_then(|index| self.targets.get(index)).unwrap_or(&screen);
        let &Target { format, shape, samples, clear, clear_depth, keep, .. } = target;
        // What is wrong is reported, and is not worth any memory.
        let size = target
            .size
            .unwrap_or(picture)
            .map(|side| if side > limits::PICTURE_SIDE { 1 } else { side.max(1) });
        let (size, shape) =
            if shape_fault(target).is_some() { ([1, 1], TextureShape::Flat) } else { (size, shape) };
        let samples =
            if samples > 1 && sampling_fault(target).is_none() { samples.min(limits::SAMPLES) } else { 0 };
        let sampling = Sampling { mipmaps: target.mipmaps && format.can_make_mipmaps(), ..target.sampling() };
        Canvas { size, format, shape, samples, clear, clear_depth, keep, sampling }
    }

    fn picture_as_target(&self) -> Target {
        let &Self { clear, clear_depth, keep, samples, .. } = self;
        let format = if self.srgb { Format::Srgb8Alpha8 } else { Format::Rgba8 };
        Target { format, clear, clear_depth, keep, samples, ..Target::default() }
    }

    /// The size of what a draw draws into.
    pub fn target_size(&self, draw: &Draw, picture: [u32; 2]) -> [u32; 2] {
        self.canvas(draw.target.as_ref().and_then(|name| self.target_index(name)), picture).size
    }

    /// The size of a draw's viewport.
    pub fn viewport(&self, draw: &Draw, picture: [u32; 2]) -> [u32; 2] {
        let [_, _, width, height] = draw.state.viewport_in(self.target_size(draw, picture));
        [width, height].map(|side| side.clamp(1, limits::VIEWPORT) as u32)
    }
}

fn shape_fault(target: &Target) -> Option<(ProblemKind, String)> {
    let (layers, most) = (target.shape.layers(), limits::LAYERS);
    Some(match (target.shape, target.size) {
        _ if !(1..=most).contains(&layers) => {
            (ProblemKind::OverLimit, format!("This has {layers} layers, and the limit is 1 to {most}."))
        }
        (TextureShape::Cube, size) if size.is_none_or(|[width, height]| width != height) => (
            ProblemKind::IllegalCall,
            "A cube's faces are squares, so it needs a `size` with equal sides.".to_owned(),
        ),
        (TextureShape::Volume(_), _) if target.format == Format::Depth => {
            (ProblemKind::IllegalCall, "A volume cannot hold depth.".to_owned())
        }
        (TextureShape::Volume(_), size) if size.is_none_or(|[width, height]| width.max(height) > most) => (
            ProblemKind::OverLimit,
            format!("A volume needs a `size`, and the limit is {most} texels a side."),
        ),
        _ => return None,
    })
}

fn sampling_fault(target: &Target) -> Option<&'static str> {
    let is_unfit = target.shape != TextureShape::Flat || target.format.is_integer();
    (target.samples > 1 && is_unfit)
        .then_some("Only a flat target that holds no integers can be multisampled.")
}

pub(super) fn check(preset: &Preset, problems: &mut Vec<Problem>) {
    let mut report = |kind, at, message: String| problems.push(Problem::new(kind, at, message));
    if preset.targets.len() > limits::PASSES {
        let message =
            format!("There are {} targets, and the limit is {}.", preset.targets.len(), limits::PASSES);
        report(ProblemKind::OverLimit, FieldPath::target(limits::PASSES), message);
    }
    let picture = Target { size: preset.size, ..preset.picture_as_target() };
    let targets = preset.targets.iter().enumerate().map(|(index, target)| (FieldPath::target(index), target));
    let is_legal = |side: &u32| (1..=limits::PICTURE_SIDE).contains(side);
    for (at, target) in targets.chain([(FieldPath::default(), &picture)]) {
        if target.samples > limits::SAMPLES {
            let message = format!(
                "This asks for {} samples a pixel, and the limit is {}.",
                target.samples,
                limits::SAMPLES
            );
            report(ProblemKind::OverLimit, at.field(Field::SAMPLES), message);
        }
        if let Some([width, height]) = target.size.filter(|size| !size.iter().all(is_legal)) {
            let message = format!(
                "This is {width} × {height}, and the limit is 1 to {} pixels a side.",
                limits::PICTURE_SIDE
            );
            report(ProblemKind::OverLimit, at.field(Field::SIZE), message);
        }
        if let Some((kind, message)) = shape_fault(target) {
            report(kind, at.field(Field::SHAPE), message);
        }
        if let Some(message) = sampling_fault(target) {
            report(ProblemKind::IllegalCall, at.field(Field::SAMPLES), message.to_owned());
        }
    }
}
