//! The fields that take one of a fixed set of values.

use crate::preset::Field;
use serde::{Deserialize, Serialize};

/// An enum that a menu can list.
pub trait Choice: Copy + PartialEq + std::fmt::Debug + 'static {
    const ALL: &'static [Self];

    /// What the window calls it: OpenGL's own name, where there is one.
    fn label(self) -> &'static str;
}

macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$mark:meta])* $variant:ident = $label:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$mark])* $variant),+
        }

        impl Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label),+
                }
            }
        }
    };
}

choice! {
    /// How one number is stored.
    #[derive(Default)]
    Component {
        I8 = "i8", U8 = "u8", I16 = "i16", U16 = "u16", I32 = "i32", U32 = "u32",
        F16 = "f16", #[default] F32 = "f32", F64 = "f64",
        /// Four components in 32 bits: 10 each for x, y and z, from the lowest bit up, and 2 for w.
        I2_10_10_10 = "i2_10_10_10",
        U2_10_10_10 = "u2_10_10_10",
    }
}

choice! {
    #[derive(Default)]
    IndexType { U8 = "u8", #[default] U16 = "u16", U32 = "u32" }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency,
    /// Of so many vertices each.
    Patches(u32),
}

impl Choice for Mode {
    /// Those that draw without tessellation.
    const ALL: &'static [Self] = &[
        Self::Points,
        Self::Lines,
        Self::LineLoop,
        Self::LineStrip,
        Self::Triangles,
        Self::TriangleStrip,
        Self::TriangleFan,
        Self::LinesAdjacency,
        Self::LineStripAdjacency,
        Self::TrianglesAdjacency,
        Self::TriangleStripAdjacency,
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Points => "POINTS",
            Self::Lines => "LINES",
            Self::LineLoop => "LINE_LOOP",
            Self::LineStrip => "LINE_STRIP",
            Self::Triangles => "TRIANGLES",
            Self::TriangleStrip => "TRIANGLE_STRIP",
            Self::TriangleFan => "TRIANGLE_FAN",
            Self::LinesAdjacency => "LINES_ADJACENCY",
            Self::LineStripAdjacency => "LINE_STRIP_ADJACENCY",
            Self::TrianglesAdjacency => "TRIANGLES_ADJACENCY",
            Self::TriangleStripAdjacency => "TRIANGLE_STRIP_ADJACENCY",
            Self::Patches(_) => "PATCHES",
        }
    }
}

choice! {
    Shape {
        Quad = "quad", Grid = "grid", Cube = "cube", Sphere = "sphere", Torus = "torus", Cylinder = "cylinder",
    }
}

choice! {
    Compare {
        Never = "NEVER", Less = "LESS", Equal = "EQUAL", LessEqual = "LEQUAL", Greater = "GREATER",
        NotEqual = "NOTEQUAL", GreaterEqual = "GEQUAL", Always = "ALWAYS",
    }
}

choice! {
    Face { Back = "BACK", Front = "FRONT", FrontAndBack = "FRONT_AND_BACK" }
}

choice! {
    Winding { Ccw = "CCW", Cw = "CW" }
}

choice! {
    BlendFactor {
        Zero = "ZERO",
        One = "ONE",
        SrcColor = "SRC_COLOR",
        OneMinusSrcColor = "ONE_MINUS_SRC_COLOR",
        DstColor = "DST_COLOR",
        OneMinusDstColor = "ONE_MINUS_DST_COLOR",
        SrcAlpha = "SRC_ALPHA",
        OneMinusSrcAlpha = "ONE_MINUS_SRC_ALPHA",
        DstAlpha = "DST_ALPHA",
        OneMinusDstAlpha = "ONE_MINUS_DST_ALPHA",
    }
}

choice! {
    BlendEquation {
        Add = "FUNC_ADD", Subtract = "FUNC_SUBTRACT", ReverseSubtract = "FUNC_REVERSE_SUBTRACT",
        Min = "MIN", Max = "MAX",
    }
}

choice! {
    StencilOp {
        Keep = "KEEP", Zero = "ZERO", Replace = "REPLACE", Increment = "INCR", IncrementWrap = "INCR_WRAP",
        Decrement = "DECR", DecrementWrap = "DECR_WRAP", Invert = "INVERT",
    }
}

choice! {
    #[derive(Default)]
    MinFilter {
        Nearest = "NEAREST",
        #[default] Linear = "LINEAR",
        NearestMipmapNearest = "NEAREST_MIPMAP_NEAREST",
        LinearMipmapNearest = "LINEAR_MIPMAP_NEAREST",
        NearestMipmapLinear = "NEAREST_MIPMAP_LINEAR",
        LinearMipmapLinear = "LINEAR_MIPMAP_LINEAR",
    }
}

choice! {
    #[derive(Default)]
    MagFilter { Nearest = "NEAREST", #[default] Linear = "LINEAR" }
}

choice! {
    #[derive(Default)]
    Wrap { Repeat = "REPEAT", MirroredRepeat = "MIRRORED_REPEAT", #[default] ClampToEdge = "CLAMP_TO_EDGE" }
}

choice! {
    #[derive(Default)]
    TargetFormat { #[default] Rgba8 = "RGBA8", Rgba16F = "RGBA16F", Rgba32F = "RGBA32F" }
}

choice! {
    #[derive(Default)]
    Stage {
        #[default] Vertex = "Vertex", TessControl = "Control", TessEvaluation = "Evaluation",
        Geometry = "Geometry", Fragment = "Fragment",
    }
}

impl Stage {
    /// The field of a draw that holds this stage, which is also its name in a sentence.
    pub fn field(self) -> Field {
        match self {
            Self::Vertex => Field::VERTEX,
            Self::TessControl => Field::TESS_CONTROL,
            Self::TessEvaluation => Field::TESS_EVALUATION,
            Self::Geometry => Field::GEOMETRY,
            Self::Fragment => Field::FRAGMENT,
        }
    }

    pub fn is_tessellation(self) -> bool {
        matches!(self, Self::TessControl | Self::TessEvaluation)
    }
}
