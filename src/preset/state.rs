//! A draw's fixed-function state.

use serde::{Deserialize, Serialize};

use super::{BlendEquation, BlendFactor, Compare, Face, StencilOp, Winding, with_defaults};

with_defaults! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct State {
        /// `None` is no depth test.
        pub depth: Option<Compare>,
        pub depth_write: bool = true,
        pub cull: Option<Face>,
        pub front: Winding = Winding::Ccw,
        pub blend: Option<Blend>,
        pub wireframe: bool,
        /// `None` is no stencil test.
        pub stencil: Option<Stencil>,
        pub color_write: bool = true,
    }
}

with_defaults! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Blend {
        pub source: BlendFactor = BlendFactor::One,
        pub destination: BlendFactor = BlendFactor::Zero,
        pub equation: BlendEquation = BlendEquation::Add,
    }
}

impl Blend {
    /// The usual kind of transparency.
    pub fn over() -> Self {
        Self { source: BlendFactor::SrcAlpha, destination: BlendFactor::OneMinusSrcAlpha, ..Self::default() }
    }
}

with_defaults! {
    /// The arguments of `glStencilFunc`, `glStencilOp` and `glStencilMask`.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Stencil {
        pub func: Compare = Compare::Always,
        pub reference: u32,
        pub mask: u32 = 255,
        pub fail: StencilOp = StencilOp::Keep,
        pub depth_fail: StencilOp = StencilOp::Keep,
        pub pass: StencilOp = StencilOp::Keep,
        pub write_mask: u32 = 255,
    }
}
