//! The draws that WebGL 2 cannot do, even with other data, and why.

use super::{Generator, shaders::Shaders};
use crate::{
    glsl::{Primitive, SamplerKind},
    preset::{BlendFactor, Draw, Format, Mode, State, Stencil, TextureShape, Wrap},
    scene::{Call, SamplerFeed},
};

impl Generator<'_> {
    /// Refuses the draw if the language cannot do it.
    pub(super) fn can_draw(&mut self, index: usize, program: usize) -> bool {
        let Some(call) = self.plan.draws[index].call.as_ref().filter(|_| self.is_web) else { return true };
        let draw = &self.preset.draws[index];
        let why = state_limit(draw)
            .or_else(|| self.feedback_limit(index, call))
            .map(str::to_owned)
            .or_else(|| self.feeds_of(index).find_map(|(feed, kind)| sampler_limit(feed, kind)))
            .or_else(|| self.output_limit(index, &self.programs[program].shaders));
        why.inspect(|why| self.refuse(index, format!("WebGL 2 {why}"))).is_none()
    }

    fn feedback_limit(&self, index: usize, call: &Call) -> Option<&'static str> {
        let (mode, recorded) = (self.preset.draws[index].mode, &self.plan.draws[index].resources.recorded);
        let rooms = recorded.iter().map(|it| self.scene.buffers()[it.buffer].bytes().len() / it.stride());
        let room = rooms.min()? as u64;
        let vertices = u64::from(call.count - call.count % mode.arity() as u32) * u64::from(call.instances);
        Some(match mode {
            _ if call.indices.is_some() => "has no transform feedback for a draw with indices",
            Mode::Points | Mode::Lines | Mode::Triangles if vertices <= room => return None,
            Mode::Points | Mode::Lines | Mode::Triangles => {
                "does not stop transform feedback at a buffer's end, so the buffer must hold every vertex"
            }
            _ => "has transform feedback only for POINTS, LINES and TRIANGLES",
        })
    }

    /// Whether the fragment shader has an output for any of the draw's targets that holds colours.
    pub(super) fn has_outputs(&self, index: usize, shaders: &Shaders) -> bool {
        let mut formats = (0..).zip(self.formats_of(index));
        formats.any(|(location, format)| format != Format::Depth && shaders.output_at(location).is_some())
    }

    /// OpenGL leaves undefined what these would draw. A draw with no outputs at all is done with colours masked.
    fn output_limit(&self, index: usize, shaders: &Shaders) -> Option<String> {
        let state = &self.preset.draws[index].state;
        if !self.has_outputs(index, shaders)
            || state.rasterizer_discard
            || !state.written_channels().contains(&true)
        {
            return None;
        }
        let is_unfit = |&(location, format): &(u32, Format)| {
            let wanted = SamplerKind::of(TextureShape::Flat, format).scalar;
            format != Format::Depth && shaders.output_at(location) != Some(wanted)
        };
        let (location, _) = (0..).zip(self.formats_of(index)).find(is_unfit)?;
        Some(format!(
            "wants an output at location {location} that agrees with its target on float, int or uint"
        ))
    }
}

fn state_limit(Draw { state, mode, .. }: &Draw) -> Option<&'static str> {
    use BlendFactor::{ConstantAlpha, ConstantColor, OneMinusConstantAlpha, OneMinusConstantColor};
    let &State { blend, wireframe, polygon_offset, depth_range: [near, far], clip_distances, .. } = state;
    let blends_with = |factors: [BlendFactor; 2]| {
        blend.is_some_and(|blend| factors.contains(&blend.source) || factors.contains(&blend.destination))
    };
    let numbers =
        |stencil: Stencil| (stencil.reference.min(255), stencil.mask & 255, stencil.write_mask & 255);
    Some(match state.stencils().map(|faces| faces.map(numbers)) {
        Some([front, back]) if front != back => {
            "wants one stencil reference and the same masks for both faces"
        }
        _ if clip_distances > 0 => "has no clip distances",
        _ if near.0 > far.0 => "takes no depth range whose near end is beyond its far end",
        _ if wireframe && polygon_offset.is_some() && Primitive::of(*mode).corners().len() == 3 => {
            "has no polygon offset for a wireframe"
        }
        _ if blends_with([ConstantColor, OneMinusConstantColor])
            && blends_with([ConstantAlpha, OneMinusConstantAlpha]) =>
        {
            "cannot blend with the constant colour and the constant alpha together"
        }
        _ => return None,
    })
}

fn sampler_limit(feed: &SamplerFeed, kind: SamplerKind) -> Option<String> {
    let SamplerFeed { name, sampling, format, .. } = feed;
    let wrapping_axes = match kind.shape {
        Some(TextureShape::Cube) => 0,
        Some(TextureShape::Volume(_)) => 3,
        _ => 2,
    };
    if sampling.wrap[..wrapping_axes].contains(&Wrap::ClampToBorder) {
        return Some(format!("has no CLAMP_TO_BORDER, which `{name}` uses"));
    }
    (*format == Format::Depth && sampling.compare.is_none() && sampling.filters())
        .then(|| format!("filters depth only for a shadow sampler, so `{name}` needs NEAREST filters"))
}
