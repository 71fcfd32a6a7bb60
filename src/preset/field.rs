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
    BASE_VERTEX = "base_vertex",
    BLEND = "blend",
    BLOCKS = "blocks",
    BORDER = "border",
    BUFFER = "buffer",
    BUFFERS = "buffers",
    CAMERA = "camera",
    CAMERAS = "cameras",
    CHANGES = "changes",
    CHECKS = "checks",
    CLEAR = "clear",
    CLEAR_DEPTH = "clear_depth",
    CLIP_DISTANCES = "clip_distances",
    COLOR = "color",
    COLOR_MASK = "color_mask",
    COLOR_WRITE = "color_write",
    COLUMN = "column",
    COMPARE = "compare",
    COMPUTE = "compute",
    CONSTANT = "constant",
    COPY = "copy",
    COUNT = "count",
    CULL = "cull",
    DATA = "data",
    DEPTH = "depth",
    DEPTH_FAIL = "depth_fail",
    DEPTH_RANGE = "depth_range",
    DEPTH_WRITE = "depth_write",
    DESTINATION = "destination",
    DESTINATION_ALPHA = "destination_alpha",
    DIVISOR = "divisor",
    DRAWS = "draws",
    EDITS = "edits",
    ENABLED = "enabled",
    EQUATION = "equation",
    EQUATION_ALPHA = "equation_alpha",
    EXERCISE = "exercise",
    EYE = "eye",
    FAIL = "fail",
    FAR = "far",
    FILES = "files",
    FILTER = "filter",
    FIRST = "first",
    FLIP = "flip",
    FORMAT = "format",
    FOV = "fov",
    FRAGMENT = "fragment",
    FROM = "from",
    FRONT = "front",
    FUNC = "func",
    GEOMETRY = "geometry",
    GROUPS = "groups",
    IMAGE = "image",
    INDICES = "indices",
    INSTANCES = "instances",
    INTEGER = "integer",
    KEEP = "keep",
    LAYER = "layer",
    LEVELS = "levels",
    LOCATION = "location",
    LOCKED = "locked",
    MAG_FILTER = "mag_filter",
    MASK = "mask",
    MIN_FILTER = "min_filter",
    MIPMAPS = "mipmaps",
    MODE = "mode",
    MODEL = "model",
    MORE_TARGETS = "more_targets",
    MOST_BYTES = "most_bytes",
    MOST_DRAWS = "most_draws",
    NAME = "name",
    NEAR = "near",
    NO_PROBLEMS = "no_problems",
    NORMALIZED = "normalized",
    OFFSET = "offset",
    ORTHOGRAPHIC = "orthographic",
    OUTPUTS = "outputs",
    PASS = "pass",
    POINT = "point",
    POLYGON_OFFSET = "polygon_offset",
    PREDICT = "predict",
    RASTERIZER_DISCARD = "rasterizer_discard",
    REFERENCE = "reference",
    RESET = "reset",
    RESTART = "restart",
    ROTATE = "rotate",
    SAMPLERS = "samplers",
    SAMPLES = "samples",
    SCALE = "scale",
    SCISSOR = "scissor",
    SHADERS = "shaders",
    SHAPE = "shape",
    SIZE = "size",
    SOLUTION = "solution",
    SOURCE = "source",
    SOURCE_ALPHA = "source_alpha",
    SOURCE_MISTAKES = "source_mistakes",
    SPIN = "spin",
    SRGB = "srgb",
    STATE = "state",
    STENCIL = "stencil",
    STENCIL_BACK = "stencil_back",
    STEPS = "steps",
    STRIDE = "stride",
    TARGET = "target",
    TARGETS = "targets",
    TESS_CONTROL = "tess_control",
    TESS_EVALUATION = "tess_evaluation",
    TEXTURES = "textures",
    TRANSFORM_FEEDBACK = "transform_feedback",
    TRANSLATE = "translate",
    TRY = "try",
    TYPE = "type",
    TYPES = "types",
    UNIFORMS = "uniforms",
    UNKNOWNS = "unknowns",
    UP = "up",
    VALUES = "values",
    VERTEX = "vertex",
    VIEWPORT = "viewport",
    WIREFRAME = "wireframe",
    WRAP_R = "wrap_r",
    WRAP_S = "wrap_s",
    WRAP_T = "wrap_t",
    WRAPPERS = "wrappers",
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
