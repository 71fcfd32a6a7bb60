//! The names of the format's fields, as constants, so that a misspelt one does not compile.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field(pub(super) &'static str);

macro_rules! fields {
    ($($constant:ident = $name:literal,)*) => {
        impl Field {
            $(pub const $constant: Self = Self($name);)*
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

// Only those that the code names. A test checks that the manual has each.
fields! {
    ATTRIBUTES = "attributes",
    BLEND = "blend",
    BUFFER = "buffer",
    BUFFERS = "buffers",
    CAMERA = "camera",
    CHANGES = "changes",
    CHECKS = "checks",
    CLEAR = "clear",
    COLOR_WRITE = "color_write",
    COLUMN = "column",
    CONSTANT = "constant",
    COUNT = "count",
    CULL = "cull",
    DATA = "data",
    DEPTH = "depth",
    DEPTH_FAIL = "depth_fail",
    DEPTH_WRITE = "depth_write",
    DESTINATION = "destination",
    DIVISOR = "divisor",
    DRAWS = "draws",
    EDITS = "edits",
    ENABLED = "enabled",
    EQUATION = "equation",
    EXERCISE = "exercise",
    EYE = "eye",
    FAIL = "fail",
    FAR = "far",
    FILES = "files",
    FIRST = "first",
    FLIP = "flip",
    FORMAT = "format",
    FOV = "fov",
    FRAGMENT = "fragment",
    FRONT = "front",
    FUNC = "func",
    GEOMETRY = "geometry",
    IMAGE = "image",
    INDICES = "indices",
    INSTANCES = "instances",
    INTEGER = "integer",
    LOCATION = "location",
    LOCKED = "locked",
    MAG_FILTER = "mag_filter",
    MASK = "mask",
    MIN_FILTER = "min_filter",
    MIPMAPS = "mipmaps",
    MODE = "mode",
    MODEL = "model",
    NAME = "name",
    NEAR = "near",
    NORMALIZED = "normalized",
    OFFSET = "offset",
    PASS = "pass",
    POINT = "point",
    REFERENCE = "reference",
    RESET = "reset",
    RESTART = "restart",
    ROTATE = "rotate",
    SAMPLES = "samples",
    SCALE = "scale",
    SHADERS = "shaders",
    SIZE = "size",
    SOLUTION = "solution",
    SOURCE = "source",
    SOURCE_MISTAKES = "source_mistakes",
    SPIN = "spin",
    STATE = "state",
    STENCIL = "stencil",
    STEPS = "steps",
    STRIDE = "stride",
    TARGET = "target",
    TARGETS = "targets",
    TESS_CONTROL = "tess_control",
    TESS_EVALUATION = "tess_evaluation",
    TEXTURES = "textures",
    TRANSLATE = "translate",
    TYPE = "type",
    TYPES = "types",
    UNIFORMS = "uniforms",
    UNKNOWNS = "unknowns",
    VERTEX = "vertex",
    WIREFRAME = "wireframe",
    WRAPPERS = "wrappers",
    WRAP_S = "wrap_s",
    WRAP_T = "wrap_t",
    WRITE_MASK = "write_mask",
}

impl Field {
    /// As a preset's file spells it.
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
