//! One draw followed through the pipeline: what each vertex read and wrote, and what became of it.

mod clip;
pub mod drag;
mod fetch;
mod focus;
mod pixel;
mod records;
pub mod spaces;
mod table;
pub mod values;
mod vertex_slots;

use std::fmt;

pub use clip::{Fate, clipped_to_view, ndc, why_unplaced, window, winds_counter_clockwise};
pub use fetch::{Fetched, InputColumn};
pub use focus::Focus;
use glam::DVec4;
pub use pixel::{Hit, PixelReport};
pub use records::{Records, shown, shown_all};
use serde::{Deserialize, Serialize};
pub use table::{Heading, Table, TableCell};
use vertex_slots::VertexSlots;

use crate::{
    counts::{counted, grouped},
    glsl::Primitive,
    preset::{Draw, Mode, State},
    scene::{Call, Scene},
    vertex::{Assembly, partition_point},
};

/// What the driver recorded of a draw.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Capture {
    /// The vertex shader's outputs, in draw order, instance by instance.
    pub vertices: Records,
    /// What the geometry shader emitted, primitive by primitive.
    pub emitted: Option<(Primitive, Records)>,
    /// Whether the draw was too large to record whole.
    pub cut_short: bool,
}

/// A *row* is a vertex of the draw, counted over all instances. A *corner* is a vertex as the
/// rasterizer gets it: a row or, with a geometry shader, an emitted vertex. A *shape* is a primitive
/// that the rasterizer gets.
#[derive(Debug)]
pub struct Trace {
    pub mode: Mode,
    pub assembly: Assembly,
    pub capture: Capture,
    /// What became of each shape.
    pub fates: Vec<Fate>,
    pub funnel: PipelineStatistics,
    vertex_slots: VertexSlots,
    state: State,
}

/// How much reached each stage of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineStatistics {
    pub vertices: usize,
    pub primitives: (usize, Primitive),
    pub emitted: Option<(usize, Primitive)>,
    pub clipped: usize,
    pub culled: usize,
}

impl Trace {
    pub fn new(scene: &Scene, draw: &Draw, call: &Call, capture: Capture) -> Self {
        let assembly = Assembly::new(draw.mode, call.vertex_ids(scene, 0));
        let vertex_slots = VertexSlots::of(call, &assembly.vertices);
        let instances = capture.vertices.len().checked_div(assembly.vertices.len()).unwrap_or(0);
        let emitted = capture.emitted.as_ref();
        let funnel = PipelineStatistics {
            vertices: capture.vertices.len(),
            primitives: (assembly.primitives() * instances, Primitive::of(draw.mode)),
            emitted: emitted.map(|(kind, records)| (records.len() / kind.corners().len(), *kind)),
            clipped: 0,
            culled: 0,
        };
        let mut trace = Self {
            mode: draw.mode,
            assembly,
            capture,
            fates: Vec::new(),
            funnel,
            vertex_slots,
            state: draw.state,
        };
        let (shapes, _) = funnel.emitted.unwrap_or(funnel.primitives);
        let mut clips = Vec::new();
        let fate = |shape| {
            clips.clear();
            clips.extend(trace.positions(shape));
            Fate::of(&clips, &draw.state)
        };
        trace.fates = (0..shapes).map(fate).collect();
        let count = |fate| trace.fates.iter().filter(|other| **other == fate).count();
        (trace.funnel.clipped, trace.funnel.culled) = (count(Fate::Clipped), count(Fate::Culled));
        trace
    }

    pub fn rows(&self) -> usize {
        self.capture.vertices.len()
    }

    /// For a trace that was cut short: how many rows, and emitted shapes too, it is sure to have.
    pub fn reach(&self) -> Option<usize> {
        let shapes = self.funnel.emitted.map_or(usize::MAX, |(shapes, _)| shapes);
        self.capture.cut_short.then(|| self.rows().min(shapes))
    }

    /// A row's instance and slot.
    pub fn place(&self, row: usize) -> (u32, usize) {
        let slots = self.assembly.vertices.len().max(1);
        ((row / slots) as u32, row % slots)
    }

    pub fn row(&self, instance: u32, slot: usize) -> usize {
        instance as usize * self.assembly.vertices.len() + slot
    }

    /// A row's `gl_VertexID`.
    pub fn vertex(&self, row: usize) -> u32 {
        self.assembly.vertices.get(self.place(row).1).copied().unwrap_or_default()
    }

    /// The first slot that draws a vertex, and how many do.
    pub fn uses_of(&self, vertex: u32) -> Option<(usize, usize)> {
        self.vertex_slots.find(&self.assembly.vertices, vertex)
    }

    pub fn is_instanced(&self) -> bool {
        self.rows() > self.assembly.vertices.len()
    }

    pub fn has_geometry(&self) -> bool {
        self.capture.emitted.is_some()
    }

    /// The outputs that reach the rasterizer, by corner.
    pub fn rasterized(&self) -> &Records {
        self.capture.emitted.as_ref().map_or(&self.capture.vertices, |(_, records)| records)
    }

    /// A corner's `gl_Position`; NaN where the shader writes none.
    pub fn clip(&self, corner: usize) -> DVec4 {
        self.rasterized().position(corner)
    }

    /// A position in clip space, moved and scaled as if the draw's viewport were the whole of a target of that size.
    pub fn placed(&self, clip: DVec4, size: [u32; 2]) -> DVec4 {
        clip::placed(clip, &self.state, size)
    }

    pub fn corners(&self, shape: usize) -> impl Iterator<Item = usize> {
        let kind = self.funnel.emitted.unwrap_or(self.funnel.primitives).1;
        let primitives = self.assembly.primitives().max(1);
        let (instance, slots) = ((shape / primitives) as u32, self.assembly.primitive(shape % primitives));
        kind.corners().iter().map(move |&corner| match self.has_geometry() {
            true => shape * kind.corners().len() + corner,
            false => self.row(instance, slots[corner] as usize),
        })
    }

    /// The `gl_Position` of each of a shape's corners.
    pub fn positions(&self, shape: usize) -> impl Iterator<Item = DVec4> {
        self.corners(shape).map(|corner| self.clip(corner))
    }

    /// See [`Records::origin`].
    pub fn origin(&self, corner: usize) -> Option<[u32; 3]> {
        self.rasterized().origin(corner)
    }

    /// The rows that a corner was made from.
    pub fn rows_behind(&self, corner: usize) -> Vec<usize> {
        match self.origin(corner) {
            Some([instance, primitive, _]) => self.rows_of(instance, primitive as usize),
            None => vec![corner],
        }
    }

    /// The rows of a primitive, neighbours included.
    pub fn rows_of(&self, instance: u32, primitive: usize) -> Vec<usize> {
        self.assembly.primitive(primitive).iter().map(|&slot| self.row(instance, slot as usize)).collect()
    }

    /// The shapes that a primitive became: itself, or whatever the geometry shader made of it.
    pub fn shapes_of(&self, instance: u32, primitive: usize) -> std::ops::Range<usize> {
        let shape = instance as usize * self.assembly.primitives() + primitive;
        if !self.has_geometry() {
            return shape.min(self.fates.len())..(shape + 1).min(self.fates.len());
        }
        let source = |shape| {
            self.corners(shape).next().and_then(|corner| self.origin(corner)).map(|[i, p, _]| (i, p as usize))
        };
        let before = |primitive| {
            partition_point(self.fates.len(), |shape| source(shape) < Some((instance, primitive)))
        };
        before(primitive)..before(primitive + 1)
    }
}

impl Primitive {
    pub fn noun(self) -> &'static str {
        if self == Self::Patches { "patch" } else { ["point", "line", "triangle"][self.corners().len() - 1] }
    }
}

impl fmt::Display for PipelineStatistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (primitives, kind) = self.primitives;
        write!(f, "{} › {}", counted(self.vertices, "vertex"), counted(primitives, kind.noun()))?;
        if let Some((emitted, kind)) = self.emitted {
            write!(f, " › {} emitted", counted(emitted, kind.noun()))?;
        }
        write!(f, " › {} clipped › {} culled", grouped(self.clipped), grouped(self.culled))
    }
}
