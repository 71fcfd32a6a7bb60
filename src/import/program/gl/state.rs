//! The fixed-function state: tests, culling, blending and masks.

use std::collections::HashSet;

use super::{Arguments, CallError, DONE, Gl, Handled};
use crate::preset::{Blend, Compare, Face, Real, Rgba, State, Stencil};

/// The capabilities that are carried over.
const KEPT: [u32; 7] = [
    glow::POLYGON_OFFSET_FILL,
    glow::POLYGON_OFFSET_LINE,
    glow::DEPTH_TEST,
    glow::CULL_FACE,
    glow::BLEND,
    glow::STENCIL_TEST,
    glow::PRIMITIVE_RESTART_FIXED_INDEX,
];
/// What every preset has on, and what changes no picture.
const ALWAYS: [u32; 8] = [
    glow::PROGRAM_POINT_SIZE,
    glow::MULTISAMPLE,
    glow::TEXTURE_CUBE_MAP_SEAMLESS,
    glow::TEXTURE_2D,
    glow::DEBUG_OUTPUT,
    glow::DEBUG_OUTPUT_SYNCHRONOUS,
    glow::DITHER,
    glow::PRIMITIVE_RESTART,
];

/// The state as OpenGL keeps it: a test's settings stay while the test is off.
#[derive(Default)]
pub struct RenderState {
    enabled: HashSet<u32>,
    settings: State,
    pub clear: Option<Rgba>,
}

impl RenderState {
    pub fn state(&self) -> State {
        let (State { depth, cull, blend, stencil, .. }, on) = (self.settings, |switch| self.is_on(switch));
        State {
            depth: on(glow::DEPTH_TEST).then(|| depth.unwrap_or(Compare::Less)),
            cull: on(glow::CULL_FACE).then(|| cull.unwrap_or(Face::Back)),
            blend: on(glow::BLEND).then(|| blend.unwrap_or_default()),
            stencil: on(glow::STENCIL_TEST).then(|| stencil.unwrap_or_default()),
            polygon_offset: self.settings.polygon_offset.filter(|_| {
                on(if self.settings.wireframe {
                    glow::POLYGON_OFFSET_LINE
                } else {
                    glow::POLYGON_OFFSET_FILL
                })
            }),
            ..self.settings
        }
    }

    pub fn is_on(&self, switch: u32) -> bool {
        self.enabled.contains(&switch)
    }

    pub fn restarts(&self) -> bool {
        self.is_on(glow::PRIMITIVE_RESTART) || self.is_on(glow::PRIMITIVE_RESTART_FIXED_INDEX)
    }
}

impl Gl<'_> {
    pub(super) fn state_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        let RenderState { enabled, settings, clear } = &mut self.state;
        let bits = |nth| arguments.integer(nth).map(|bits| bits as u32 & 255);
        match name {
            "disable" => _ = arguments.constant(0).map(|switch| enabled.remove(&switch)),
            "enable" => {
                let switch = Some(arguments.constant(0)?)
                    .filter(|capability| KEPT.contains(capability) || ALWAYS.contains(capability));
                enabled.insert(switch.ok_or_else(|| arguments.unsupported(0))?);
            }
            "clearcolor" => *clear = Some(Rgba(reals_of(arguments)?)),
            "cleardepth" | "cleardepthf" | "cleardepthf32" | "cleardepthf64" | "linewidth" | "pointsize"
                if arguments.number(0)? == 1.0 => {}
            "clearstencil" if arguments.number(0)? == 0.0 => {}
            "primitiverestartindex" if [0xFF, 0xFFFF, u32::MAX].contains(&arguments.constant(0)?) => {}
            "depthfunc" => settings.depth = Some(arguments.choice(0)?),
            "depthmask" => settings.depth_write = arguments.flag(0)?,
            "cullface" => settings.cull = Some(arguments.choice(0)?),
            "frontface" => settings.front = arguments.choice(0)?,
            "polygonmode" => {
                let mode =
                    Some(arguments.constant(1)?).filter(|mode| [glow::LINE, glow::FILL].contains(mode));
                settings.wireframe = mode.ok_or_else(|| arguments.unsupported(1))? == glow::LINE;
            }
            "blendfunc" | "blendfuncseparate" => {
                let (source, destination) = (arguments.choice(0)?, arguments.choice(1)?);
                let alpha = |nth| (name == "blendfuncseparate").then(|| arguments.choice(nth)).transpose();
                let (source_alpha, destination_alpha) = (alpha(2)?, alpha(3)?);
                settings.blend = Some(Blend {
                    source,
                    destination,
                    source_alpha,
                    destination_alpha,
                    ..settings.blend.unwrap_or_default()
                });
            }
            "blendequation" | "blendequationseparate" => {
                let alpha = (name == "blendequationseparate").then(|| arguments.choice(1)).transpose()?;
                let blend = settings.blend.get_or_insert_default();
                (blend.equation, blend.equation_alpha) = (arguments.choice(0)?, alpha);
            }
            "blendcolor" => settings.blend.get_or_insert_default().color = reals_of(arguments)?,
            "polygonoffset" => settings.polygon_offset = Some(reals_of(arguments)?),
            "depthrange" | "depthrangef" | "depthrangef32" | "depthrangef64" => {
                settings.depth_range = reals_of(arguments)?
            }
            "colormask" => {
                let channels =
                    [arguments.flag(0)?, arguments.flag(1)?, arguments.flag(2)?, arguments.flag(3)?];
                settings.color_write = channels.contains(&true);
                settings.color_mask = channels.map(|is_on| is_on || !settings.color_write);
            }
            "stencilfunc" => {
                let (func, reference, mask) = (arguments.choice(0)?, bits(1)?, bits(2)?);
                settings.stencil =
                    Some(Stencil { func, reference, mask, ..settings.stencil.unwrap_or_default() });
            }
            "stencilop" => {
                let (fail, depth_fail, pass) =
                    (arguments.choice(0)?, arguments.choice(1)?, arguments.choice(2)?);
                settings.stencil =
                    Some(Stencil { fail, depth_fail, pass, ..settings.stencil.unwrap_or_default() });
            }
            "stencilmask" => settings.stencil.get_or_insert_default().write_mask = bits(0)?,
            _ => return Ok(None),
        }
        DONE
    }
}

/// All the arguments, of which there must be so many.
fn reals_of<const N: usize>(arguments: &Arguments<'_>) -> Result<[Real; N], CallError> {
    let numbers: Vec<Real> = arguments.numbers_from(0)?.into_iter().map(Real).collect();
    numbers.try_into().map_err(|_| arguments.unsupported(0))
}
