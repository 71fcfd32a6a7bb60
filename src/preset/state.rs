//! A draw's fixed-function state.

use serde::{Deserialize, Serialize};

use super::{BlendEquation, BlendFactor, Compare, Face, Real, StencilOp, Winding, reals, with_defaults};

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
        /// For back faces, where they are to differ.
        pub stencil_back: Option<Stencil>,
        pub color_write: bool = true,
        /// Red, green, blue and alpha.
        pub color_mask: [bool; 4] = [true; 4],
        /// x, y, width and height, in pixels from the bottom left. `None` is the whole target.
        pub viewport: Option<[i64; 4]>,
        pub scissor: Option<[i64; 4]>,
        /// Factor and units.
        pub polygon_offset: Option<[Real; 2]>,
        pub depth_range: [Real; 2] = reals([0.0, 1.0]),
        /// How many of `gl_ClipDistance` are enabled.
        pub clip_distances: u32,
        pub rasterizer_discard: bool,
    }
}

with_defaults! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Blend {
        pub source: BlendFactor = BlendFactor::One,
        pub destination: BlendFactor = BlendFactor::Zero,
        pub equation: BlendEquation = BlendEquation::Add,
        /// For alpha, where that is to differ.
        pub source_alpha: Option<BlendFactor>,
        pub destination_alpha: Option<BlendFactor>,
        pub equation_alpha: Option<BlendEquation>,
        /// What the constant factors stand for.
        pub color: [Real; 4],
    }
}

impl State {
    /// Which of red, green, blue and alpha are written.
    pub fn written_channels(&self) -> [bool; 4] {
        self.color_mask.map(|is_on| is_on && self.color_write)
    }

    /// The stencil test of front faces, and of back faces. `None` where there is no test.
    pub fn stencils(&self) -> Option<[Stencil; 2]> {
        let front = self.stencil.unwrap_or_default();
        self.stencil.or(self.stencil_back).map(|_| [front, self.stencil_back.unwrap_or(front)])
    }

    /// In a target of that size.
    pub fn viewport_in(&self, [width, height]: [u32; 2]) -> [i64; 4] {
        self.viewport.unwrap_or([0, 0, width.into(), height.into()])
    }
}

impl Blend {
    /// The arguments of `glBlendFuncSeparate`.
    pub fn factors(&self) -> [BlendFactor; 4] {
        let Self { source, destination, .. } = *self;
        [
            source,
            destination,
            self.source_alpha.unwrap_or(source),
            self.destination_alpha.unwrap_or(destination),
        ]
    }

    /// The arguments of `glBlendEquationSeparate`.
    pub fn equations(&self) -> [BlendEquation; 2] {
        [self.equation, self.equation_alpha.unwrap_or(self.equation)]
    }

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
