//! From a pixel back to the primitive that won it, and how much each corner gave.

use glam::{DMat3, DVec2, DVec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use super::Trace;
use crate::{glsl::Output, preset::Mode};

/// Where the last fragment that was written to a pixel came from, as the driver says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub draw: usize,
    pub instance: u32,
    /// Counted within the instance, before any geometry shader.
    pub primitive: usize,
    /// With a geometry shader: which `EmitVertex` of its run completed the shape.
    pub emit: u32,
}

#[derive(Clone, Debug)]
pub struct PixelReport {
    pub hit: Hit,
    /// Such as `instance 2, triangle 5`.
    pub summary: String,
    pub shape: usize,
    /// The rows of the primitive, and their `gl_VertexID`s.
    pub rows: Vec<usize>,
    pub vertices: Vec<u32>,
    /// The shape's corners, each with its perspective-correct weight.
    pub corners: Vec<(usize, f64)>,
    /// What the fragment shader was given.
    pub inputs: Vec<(String, Vec<f64>)>,
}

impl PixelReport {
    /// `pixel` counts from the top left. `None` if the trace does not reach as far as the hit.
    pub fn new(hit: Hit, trace: &Trace, pixel: [u32; 2], size: [u32; 2]) -> Option<Self> {
        let center = DVec2::new(pixel[0].into(), pixel[1].into()) + 0.5;
        let clips_of =
            |shape| trace.positions(shape).map(|clip| trace.placed(clip, size)).collect::<Vec<_>>();
        let emits =
            |shape| trace.corners(shape).filter_map(|corner| trace.origin(corner)).map(|[.., emit]| emit);
        let mut shapes = trace.shapes_of(hit.instance, hit.primitive);
        let shape = match trace.mode {
            // The hit names only a corner, which several pieces of the patch share.
            Mode::Patches(_) => {
                let inside =
                    |shape: &usize| weights(&clips_of(*shape), center, size).into_iter().fold(1.0, f64::min);
                shapes
                    .filter(|&shape| emits(shape).any(|emit| emit == hit.emit))
                    .max_by(|a, b| inside(a).total_cmp(&inside(b)))
            }
            _ => shapes.find(|&shape| !trace.has_geometry() || emits(shape).max() == Some(hit.emit)),
        }?;
        let (corners, clips): (Vec<usize>, _) = (trace.corners(shape).collect(), clips_of(shape));
        let weights = weights(&clips, center, size);
        let on_screen =
            normalized(weights.iter().zip(&clips).map(|(weight, clip)| weight * clip.w).collect());

        let records = trace.rasterized();
        let interpolate = |(column, output): (usize, &Output)| {
            let values: Vec<Vec<f64>> = corners.iter().map(|&corner| records.value(column, corner)).collect();
            let weights = if output.noperspective { &on_screen } else { &weights };
            let mixed = |component: usize| {
                values.iter().zip(weights).map(|(value, weight)| value[component] * weight).sum()
            };
            let is_flat = output.flat || output.glsl_type.is_integer();
            let value = if is_flat {
                values[values.len() - 1].clone()
            } else {
                (0..output.components()).map(mixed).collect()
            };
            (output.name.clone(), value)
        };
        let varyings = records.outputs().filter(|(_, output)| !output.name.starts_with("gl_"));
        let inputs = varyings.map(interpolate).collect();
        let rows =
            if trace.has_geometry() { trace.rows_of(hit.instance, hit.primitive) } else { corners.clone() };
        let vertices = rows.iter().map(|&row| trace.vertex(row)).collect();
        let instance = trace.is_instanced().then(|| format!("instance {}, ", hit.instance));
        let emitted = trace.funnel.emitted.map(|(_, kind)| format!(", emitted as {} {shape}", kind.noun()));
        let noun = trace.funnel.primitives.1.noun();
        let [instance, emitted] = [instance, emitted].map(Option::unwrap_or_default);
        let summary = format!("{instance}{noun} {}{emitted}", hit.primitive);
        let corners = corners.into_iter().zip(weights).collect();
        Some(Self { hit, summary, shape, rows, vertices, corners, inputs })
    }
}

fn weights(corners: &[DVec4], center: DVec2, size: [u32; 2]) -> Vec<f64> {
    let half = DVec2::new(size[0].into(), size[1].into()) / 2.0;
    let ndc = (center / half - 1.0) * DVec2::new(1.0, -1.0);
    normalized(match *corners {
        // The mix of the corners, in clip space, that lies on the ray through the pixel.
        [a, b, c] => {
            (DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).inverse() * ndc.extend(1.0)).to_array().into()
        }
        // The mix that lands nearest the pixel, found without dividing by a w that may be 0.
        [a, b] => {
            let [from, to] = [a, b].map(|end| (end.xy() - ndc * end.w) * half);
            let along = to * a.w - from * b.w;
            vec![to.dot(along), -from.dot(along)]
        }
        _ => vec![1.0],
    })
}

fn normalized(weights: Vec<f64>) -> Vec<f64> {
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum).collect()
}
