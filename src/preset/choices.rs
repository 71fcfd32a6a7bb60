//! The fields that take one of a fixed set of values.

use crate::preset::Field;
use serde::{Deserialize, Serialize};

/// An enum that a menu can list. Each value stands for one of OpenGL's constants, or for none.
pub trait Choice: Copy + PartialEq + std::fmt::Debug + 'static {
    const ALL: &'static [Self];
    /// What the window calls the value: OpenGL's own name, unless the table gives another.
    fn label(self) -> &'static str;
    /// The constant's name, without `GL_`.
    fn gl_name(self) -> &'static str;
    fn gl(self) -> u32;

    fn from_gl(number: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.gl() == number)
    }
}

/// Each variant is `Name = CONSTANT` or `Name = CONSTANT as "label"`. One after a `;` holds a number, and is
/// not among [`Choice::ALL`].
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$mark:meta])* $variant:ident = $constant:ident $(as $label:literal)?),+ $(,)?
        $(; $(#[$extra_mark:meta])* $extra:ident(u32) = $extra_constant:ident)?
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        $(#[$meta])*
        pub enum $name { $($(#[$mark])* $variant,)+ $($(#[$extra_mark])* $extra(u32))? }

        impl Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($label,)? self.gl_name()][0],)+
                    $(Self::$extra(_) => self.gl_name())?
                }
            }

            fn gl_name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($constant),)+
                    $(Self::$extra(_) => stringify!($extra_constant))?
                }
            }

            fn gl(self) -> u32 {
                match self {
                    $(Self::$variant => glow::$constant,)+
                    $(Self::$extra(_) => glow::$extra_constant)?
                }
            }
        }
    };
}

choice! {
    /// How one number is stored.
    #[derive(Default)]
    Component {
        I8 = BYTE as "i8", U8 = UNSIGNED_BYTE as "u8", I16 = SHORT as "i16", U16 = UNSIGNED_SHORT as "u16", I32 = INT as "i32", U32 = UNSIGNED_INT as "u32",
        F16 = HALF_FLOAT as "f16", #[default] F32 = FLOAT as "f32", F64 = DOUBLE as "f64",
        /// Four components in 32 bits: 10 each for x, y and z, from the lowest bit up, and 2 for w.
        I2_10_10_10 = INT_2_10_10_10_REV as "i2_10_10_10",
        U2_10_10_10 = UNSIGNED_INT_2_10_10_10_REV as "u2_10_10_10",
    }
}

choice! {
    #[derive(Default)]
    IndexType { U8 = UNSIGNED_BYTE as "u8", #[default] U16 = UNSIGNED_SHORT as "u16", U32 = UNSIGNED_INT as "u32" }
}

choice! {
    /// [`Choice::ALL`] has the modes that draw without tessellation.
    #[derive(Default)]
    Mode {
        Points = POINTS, Lines = LINES, LineLoop = LINE_LOOP, LineStrip = LINE_STRIP,
        #[default] Triangles = TRIANGLES, TriangleStrip = TRIANGLE_STRIP, TriangleFan = TRIANGLE_FAN,
        LinesAdjacency = LINES_ADJACENCY, LineStripAdjacency = LINE_STRIP_ADJACENCY,
        TrianglesAdjacency = TRIANGLES_ADJACENCY, TriangleStripAdjacency = TRIANGLE_STRIP_ADJACENCY;
        /// Of so many vertices each.
        Patches(u32) = PATCHES
    }
}

choice! {
    Shape {
        Quad = NONE as "quad", Grid = NONE as "grid", Cube = NONE as "cube", Sphere = NONE as "sphere", Torus = NONE as "torus", Cylinder = NONE as "cylinder",
    }
}

choice! {
    Compare {
        Never = NEVER, Less = LESS, Equal = EQUAL, LessEqual = LEQUAL, Greater = GREATER,
        NotEqual = NOTEQUAL, GreaterEqual = GEQUAL, Always = ALWAYS,
    }
}

choice! {
    Face { Back = BACK, Front = FRONT, FrontAndBack = FRONT_AND_BACK }
}

choice! {
    Winding { Ccw = CCW, Cw = CW }
}

choice! {
    BlendFactor {
        Zero = ZERO,
        One = ONE,
        SrcColor = SRC_COLOR,
        OneMinusSrcColor = ONE_MINUS_SRC_COLOR,
        DstColor = DST_COLOR,
        OneMinusDstColor = ONE_MINUS_DST_COLOR,
        SrcAlpha = SRC_ALPHA,
        OneMinusSrcAlpha = ONE_MINUS_SRC_ALPHA,
        DstAlpha = DST_ALPHA,
        OneMinusDstAlpha = ONE_MINUS_DST_ALPHA,
        ConstantColor = CONSTANT_COLOR,
        OneMinusConstantColor = ONE_MINUS_CONSTANT_COLOR,
        ConstantAlpha = CONSTANT_ALPHA,
        OneMinusConstantAlpha = ONE_MINUS_CONSTANT_ALPHA,
        SrcAlphaSaturate = SRC_ALPHA_SATURATE,
    }
}

choice! {
    BlendEquation {
        Add = FUNC_ADD, Subtract = FUNC_SUBTRACT, ReverseSubtract = FUNC_REVERSE_SUBTRACT,
        Min = MIN, Max = MAX,
    }
}

choice! {
    StencilOp {
        Keep = KEEP, Zero = ZERO, Replace = REPLACE, Increment = INCR, IncrementWrap = INCR_WRAP,
        Decrement = DECR, DecrementWrap = DECR_WRAP, Invert = INVERT,
    }
}

choice! {
    #[derive(Default)]
    MinFilter {
        Nearest = NEAREST,
        #[default] Linear = LINEAR,
        NearestMipmapNearest = NEAREST_MIPMAP_NEAREST,
        LinearMipmapNearest = LINEAR_MIPMAP_NEAREST,
        NearestMipmapLinear = NEAREST_MIPMAP_LINEAR,
        LinearMipmapLinear = LINEAR_MIPMAP_LINEAR,
    }
}

choice! {
    #[derive(Default)]
    MagFilter { Nearest = NEAREST, #[default] Linear = LINEAR }
}

choice! {
    #[derive(Default)]
    Wrap {
        Repeat = REPEAT, MirroredRepeat = MIRRORED_REPEAT, #[default] ClampToEdge = CLAMP_TO_EDGE,
        ClampToBorder = CLAMP_TO_BORDER,
    }
}

choice! {
    /// How a texture or a target stores a texel.
    #[derive(Default)]
    Format {
        #[default] Rgba8 = RGBA8, Rgba16F = RGBA16F, Rgba32F = RGBA32F,
        /// No colour at all.
        Depth = DEPTH_COMPONENT32F as "depth",
        Srgb8Alpha8 = SRGB8_ALPHA8, Srgb8 = SRGB8,
        Rgb8 = RGB8, Rgb16F = RGB16F, Rgb32F = RGB32F,
        Rg8 = RG8, Rg16F = RG16F, Rg32F = RG32F,
        R8 = R8, R16F = R16F, R32F = R32F,
        Rgba8I = RGBA8I, Rgba16I = RGBA16I, Rgba32I = RGBA32I,
        Rgba8UI = RGBA8UI, Rgba16UI = RGBA16UI, Rgba32UI = RGBA32UI,
        Rg8I = RG8I, Rg16I = RG16I, Rg32I = RG32I, Rg8UI = RG8UI, Rg16UI = RG16UI, Rg32UI = RG32UI,
        R8I = R8I, R16I = R16I, R32I = R32I, R8UI = R8UI, R16UI = R16UI, R32UI = R32UI,
    }
}

choice! {
    #[derive(Default)]
    Stage {
        #[default] Vertex = VERTEX_SHADER as "Vertex", TessControl = TESS_CONTROL_SHADER as "Control", TessEvaluation = TESS_EVALUATION_SHADER as "Evaluation",
        Geometry = GEOMETRY_SHADER as "Geometry", Fragment = FRAGMENT_SHADER as "Fragment",
        Compute = COMPUTE_SHADER as "Compute",
    }
}

impl Stage {
    /// All but `Compute`, which is a program by itself.
    pub const DRAWING: &[Self] = Self::ALL.split_at(5).0;

    /// The field of a draw that holds this stage, which is also its name in a sentence.
    pub fn field(self) -> Field {
        match self {
            Self::Vertex => Field::VERTEX,
            Self::TessControl => Field::TESS_CONTROL,
            Self::TessEvaluation => Field::TESS_EVALUATION,
            Self::Geometry => Field::GEOMETRY,
            Self::Fragment => Field::FRAGMENT,
            Self::Compute => Field::COMPUTE,
        }
    }

    pub fn is_tessellation(self) -> bool {
        matches!(self, Self::TessControl | Self::TessEvaluation)
    }
}
