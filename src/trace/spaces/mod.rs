//! A vertex in each space that it goes through, from what the user's own shader made of it.

mod given;
mod route;

pub use route::{Link, Place, Route, span_of};

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use super::{clip, why_unplaced};
use crate::{
    glsl::spaces::{POSITION, vector_slot},
    preset::{Space, State},
};

/// One run of a vertex shader, or one vertex that a later stage emitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub instance: u32,
    pub vertex: u32,
    /// Its place among the emitted vertices.
    pub emitted: Option<usize>,
    /// See [`crate::glsl::spaces`].
    pub slots: Vec<DVec4>,
}

impl Sample {
    pub fn slot(&self, slot: usize) -> DVec4 {
        self.slots.get(slot).copied().unwrap_or(DVec4::NAN)
    }

    /// A point between corners, each with its weight.
    pub fn between(corners: &[(Self, f64)]) -> Option<Self> {
        let (first, _) = corners.first()?;
        let mixed = |slot| corners.iter().map(|(corner, weight)| corner.slot(slot) * *weight).sum();
        Some(Self { slots: (0..first.slots.len()).map(mixed).collect(), ..first.clone() })
    }
}

impl Route {
    /// NDC and the window have the coordinates of clip space, which are yet to be divided. `None` for a space that the
    /// draw has no stop in.
    pub fn point(&self, sample: &Sample, space: Space) -> Option<DVec4> {
        Some(self.place(space)?.of(sample))
    }

    /// The numbers of a vertex in a space, or why it has none. `size` is that of the draw's target.
    pub fn numbers(
        &self,
        sample: &Sample,
        space: Space,
        (state, size): (&State, [u32; 2]),
    ) -> Option<Result<Vec<f64>, &'static str>> {
        let point = self.point(sample, space)?;
        Some(Ok(match space {
            Space::Ndc | Space::Window if let Some(why) = why_unplaced(point) => return Some(Err(why)),
            Space::Ndc => clip::ndc(point).to_array().into(),
            Space::Window => clip::window(clip::placed(point, state, size), size).to_array().into(),
            _ if space == Space::Clip || (point.w - 1.0).abs() > 1e-3 => point.to_array().into(),
            _ => point.xyz().to_array().into(),
        }))
    }

    /// The matrix that takes points from one space to another, as it is for that vertex.
    pub fn carry(&self, sample: &Sample, from: Space, to: Space) -> DMat4 {
        let between = self.links.iter().filter(|link| from.min(to) < link.to && link.to <= from.max(to));
        let forward = between.fold(DMat4::IDENTITY, |before, link| link.matrix(sample) * before);
        if from <= to { forward } else { forward.inverse() }
    }

    /// How many slots a sample needs, with so many vectors.
    pub fn slots(&self, vectors: usize) -> usize {
        vector_slot(self.factors, vectors)
    }

    /// The `nth` of the vectors that the sample was taken with.
    pub fn vector(&self, sample: &Sample, nth: usize) -> DVec3 {
        sample.slot(vector_slot(self.factors, nth)).xyz()
    }
}

impl Place {
    pub const CLIP: Self = Self::slot(POSITION);

    pub const fn slot(slot: usize) -> Self {
        Self { slot, matrix: DMat4::IDENTITY }
    }

    pub fn then(self, matrix: DMat4) -> Self {
        Self { matrix: matrix * self.matrix, ..self }
    }

    pub fn of(self, sample: &Sample) -> DVec4 {
        // A product would spread one infinite number over all four.
        let kept = sample.slot(self.slot);
        if self.matrix == DMat4::IDENTITY { kept } else { self.matrix * kept }
    }
}
