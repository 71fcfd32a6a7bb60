//! A draw's fixed-function state.

use serde::{Deserialize, Serialize};

use super::{BlendEquation, BlendFactor, Compare, Face, StencilOp, Winding};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct State {
    /// `None` is no depth test.
    pub depth: Option<Compare>,
    pub depth_write: bool,
    pub cull: Option<Face>,
    pub front: Winding,
    pub blend: Option<Blend>,
    pub wireframe: bool,
    /// `None` is no stencil test.
    pub stencil: Option<Stencil>,
    pub color_write: bool,
}

impl Default for State {
    fn default() -> Self {
        Self {
            depth: None,
            depth_write: true,
            cull: None,
            front: Winding::Ccw,
            blend: None,
            wireframe: false,
            stencil: None,
            color_write: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Blend {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub equation: BlendEquation,
}

impl Blend {
    /// The usual kind of transparency.
    pub fn over() -> Self {
        Self { source: BlendFactor::SrcAlpha, destination: BlendFactor::OneMinusSrcAlpha, ..Self::default() }
    }
}

impl Default for Blend {
    fn default() -> Self {
        Self { source: BlendFactor::One, destination: BlendFactor::Zero, equation: BlendEquation::Add }
    }
}

/// The arguments of `glStencilFunc`, `glStencilOp` and `glStencilMask`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stencil {
    pub func: Compare,
    pub reference: u32,
    pub mask: u32,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub pass: StencilOp,
    pub write_mask: u32,
}

impl Default for Stencil {
    fn default() -> Self {
        let keep = StencilOp::Keep;
        Self {
            func: Compare::Always,
            reference: 0,
            mask: 255,
            fail: keep,
            depth_fail: keep,
            pass: keep,
            write_mask: 255,
        }
    }
}
