//! The fixed-function state: tests, culling, blending, masks and what clears write.

use std::{collections::BTreeSet, sync::Arc};

use super::{Followed, Refusal, State, choice};
use crate::{
    calls::{Call, Mark, registry},
    preset::{self, Blend, Compare, Face, Real, Stencil, limits, reals, with_defaults},
};

/// What can be enabled and is either carried over, or changes next to nothing.
const KNOWN: [u32; 20] = [
    glow::DEPTH_TEST,
    glow::CULL_FACE,
    glow::BLEND,
    glow::STENCIL_TEST,
    glow::SCISSOR_TEST,
    glow::POLYGON_OFFSET_FILL,
    glow::POLYGON_OFFSET_LINE,
    glow::RASTERIZER_DISCARD,
    glow::PRIMITIVE_RESTART,
    glow::PRIMITIVE_RESTART_FIXED_INDEX,
    glow::FRAMEBUFFER_SRGB,
    glow::PROGRAM_POINT_SIZE,
    glow::MULTISAMPLE,
    glow::TEXTURE_CUBE_MAP_SEAMLESS,
    glow::TEXTURE_2D,
    glow::DEBUG_OUTPUT,
    glow::DEBUG_OUTPUT_SYNCHRONOUS,
    glow::DITHER,
    glow::LINE_SMOOTH,
    POINT_SPRITE,
];
const POINT_SPRITE: u32 = 0x8861;

with_defaults! {
    /// As OpenGL keeps it: a test's settings stay while the test is off.
    #[derive(Clone)]
    pub struct Render {
        pub enabled: BTreeSet<u32>,
        pub settings: preset::State,
        pub stencils: [Stencil; 2],
        pub viewport_at: Mark,
        pub clear_color: [f64; 4],
        pub clear_depth: f64 = 1.0,
        pub clear_stencil: u32,
        pub point_size: f64 = 1.0,
        pub patch_vertices: u32 = 3,
    }
}

impl Render {
    pub fn is_on(&self, capability: u32) -> bool {
        self.enabled.contains(&capability)
    }

    /// A viewport of `None` is the one that the context began with.
    pub fn state(&self) -> preset::State {
        let (all, on) = (self.settings, |capability| self.is_on(capability));
        let [front, back] = self.stencils;
        let offset = if all.wireframe { glow::POLYGON_OFFSET_LINE } else { glow::POLYGON_OFFSET_FILL };
        preset::State {
            depth: on(glow::DEPTH_TEST).then(|| all.depth.unwrap_or(Compare::Less)),
            cull: on(glow::CULL_FACE).then(|| all.cull.unwrap_or(Face::Back)),
            blend: on(glow::BLEND).then(|| all.blend.unwrap_or_default()),
            stencil: on(glow::STENCIL_TEST).then_some(front),
            stencil_back: (on(glow::STENCIL_TEST) && back != front).then_some(back),
            scissor: all.scissor.filter(|_| on(glow::SCISSOR_TEST)),
            polygon_offset: all.polygon_offset.filter(|_| on(offset)),
            clip_distances: (0..limits::CLIP_DISTANCES)
                .take_while(|nth| on(glow::CLIP_DISTANCE0 + nth))
                .count() as u32,
            rasterizer_discard: on(glow::RASTERIZER_DISCARD),
            ..all
        }
    }

    /// The faces' stencil tests that a call is for.
    fn stencils(&mut self, call: &Call) -> &mut [Stencil] {
        match call.unsigned("face") {
            glow::FRONT => &mut self.stencils[..1],
            glow::BACK => &mut self.stencils[1..],
            _ => &mut self.stencils,
        }
    }

    fn blend(&mut self) -> &mut Blend {
        self.settings.blend.get_or_insert_default()
    }

    fn follow(&mut self, name: &str, call: &Call, at: Mark) -> Followed {
        let mut given = call.numbers_from(usize::from(call.has("face")));
        let numbers @ [a, b, c, d] = std::array::from_fn(|_| given.next().unwrap_or_default());
        let (settings, bits) = (&mut self.settings, |number: f64| number as i64 as u32 & 255);
        match name {
            "Disable" => _ = self.enabled.remove(&(a as u32)),
            "Enable" => {
                let (capability, clips) = (a as u32, glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7);
                if !KNOWN.contains(&capability) && !clips.contains(&capability) {
                    return Err(Refusal::Gap(format!("`{}`", registry::spelt(capability))));
                }
                self.enabled.insert(capability);
            }
            "Viewport" => (settings.viewport, self.viewport_at) = (Some(numbers.map(|it| it as i64)), at),
            "Scissor" => settings.scissor = Some(numbers.map(|it| it as i64)),
            "ClearColor" => self.clear_color = numbers,
            "ClearDepth" | "ClearDepthf" => self.clear_depth = a.clamp(0.0, 1.0),
            "ClearStencil" => self.clear_stencil = bits(a),
            "DepthFunc" => settings.depth = Some(choice(a)?),
            "DepthMask" => settings.depth_write = a != 0.0,
            "DepthRange" | "DepthRangef" => settings.depth_range = reals([a, b]),
            "CullFace" => settings.cull = Some(choice(a)?),
            "FrontFace" => settings.front = choice(a)?,
            "PolygonMode" if a as u32 != glow::POINT => settings.wireframe = a as u32 == glow::LINE,
            "PolygonOffset" => settings.polygon_offset = Some(reals([a, b])),
            "ColorMask" => {
                settings.color_write = numbers != [0.0; 4];
                settings.color_mask = numbers.map(|is_on| is_on != 0.0 || !settings.color_write);
            }
            "BlendFunc" | "BlendFuncSeparate" => {
                let (blend, is_separate) = (self.blend(), name.ends_with("Separate") && [a, b] != [c, d]);
                (blend.source, blend.destination) = (choice(a)?, choice(b)?);
                blend.source_alpha = is_separate.then(|| choice(c)).transpose()?;
                blend.destination_alpha = is_separate.then(|| choice(d)).transpose()?;
            }
            "BlendEquation" | "BlendEquationSeparate" => {
                self.blend().equation = choice(a)?;
                self.blend().equation_alpha = (b != 0.0 && a != b).then(|| choice(b)).transpose()?;
            }
            "BlendColor" => self.blend().color = numbers.map(Real),
            "StencilFunc" | "StencilFuncSeparate" => {
                let func = choice(a)?;
                self.stencils(call)
                    .iter_mut()
                    .for_each(|it| (it.func, it.reference, it.mask) = (func, bits(b), bits(c)));
            }
            "StencilOp" | "StencilOpSeparate" => {
                let operations = (choice(a)?, choice(b)?, choice(c)?);
                self.stencils(call).iter_mut().for_each(|it| (it.fail, it.depth_fail, it.pass) = operations);
            }
            "StencilMask" | "StencilMaskSeparate" => {
                self.stencils(call).iter_mut().for_each(|it| it.write_mask = bits(a))
            }
            "PointSize" => self.point_size = a,
            "PatchParameteri" => self.patch_vertices = b as u32,
            "LineWidth" if a == 1.0 => {}
            "PrimitiveRestartIndex" if [0xFF, 0xFFFF, u32::MAX].contains(&(a as u32)) => {}
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }
}

impl State {
    pub(super) fn render_call(&mut self, name: &str, call: &Call) -> Followed {
        // Browsers draw every line one pixel wide.
        if name == "LineWidth" && self.context.facts.api.is_web() {
            return Ok(());
        }
        Arc::make_mut(&mut self.context.bound.render).follow(name, call, self.mark)
    }
}
