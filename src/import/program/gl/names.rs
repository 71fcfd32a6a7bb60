//! OpenGL's functions and constants, however a binding spells them.

use crate::import::code::{Call, Value, among, hints, plain};

macro_rules! constants {
    ($($name:ident)+) => { &[$((stringify!($name), glow::$name)),+] };
}

const CONSTANTS: &[(&str, u32)] = constants!(
    BYTE UNSIGNED_BYTE SHORT UNSIGNED_SHORT INT UNSIGNED_INT HALF_FLOAT FLOAT DOUBLE INT_2_10_10_10_REV
    UNSIGNED_INT_2_10_10_10_REV POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN QUADS PATCHES
    LINES_ADJACENCY LINE_STRIP_ADJACENCY TRIANGLES_ADJACENCY TRIANGLE_STRIP_ADJACENCY
    ARRAY_BUFFER ELEMENT_ARRAY_BUFFER UNIFORM_BUFFER STATIC_DRAW DYNAMIC_DRAW STREAM_DRAW
    VERTEX_SHADER FRAGMENT_SHADER GEOMETRY_SHADER TESS_CONTROL_SHADER TESS_EVALUATION_SHADER COMPUTE_SHADER
    COLOR_BUFFER_BIT DEPTH_BUFFER_BIT STENCIL_BUFFER_BIT DEPTH_TEST CULL_FACE BLEND STENCIL_TEST
    PRIMITIVE_RESTART PRIMITIVE_RESTART_FIXED_INDEX PROGRAM_POINT_SIZE VERTEX_PROGRAM_POINT_SIZE MULTISAMPLE
    TEXTURE_CUBE_MAP_SEAMLESS DEBUG_OUTPUT DEBUG_OUTPUT_SYNCHRONOUS DITHER
    NEVER LESS EQUAL LEQUAL GREATER NOTEQUAL GEQUAL ALWAYS FRONT BACK FRONT_AND_BACK CW CCW LINE FILL
    ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA ONE_MINUS_SRC_ALPHA DST_ALPHA
    CONSTANT_COLOR ONE_MINUS_CONSTANT_COLOR CONSTANT_ALPHA ONE_MINUS_CONSTANT_ALPHA POLYGON_OFFSET_FILL POLYGON_OFFSET_LINE
    ONE_MINUS_DST_ALPHA FUNC_ADD FUNC_SUBTRACT FUNC_REVERSE_SUBTRACT MIN MAX
    KEEP REPLACE INCR INCR_WRAP DECR DECR_WRAP INVERT
    TEXTURE_2D TEXTURE_CUBE_MAP TEXTURE_CUBE_MAP_POSITIVE_X TEXTURE_CUBE_MAP_NEGATIVE_X TEXTURE_CUBE_MAP_POSITIVE_Y
    TEXTURE_CUBE_MAP_NEGATIVE_Y TEXTURE_CUBE_MAP_POSITIVE_Z TEXTURE_CUBE_MAP_NEGATIVE_Z
    TEXTURE_MIN_FILTER TEXTURE_MAG_FILTER TEXTURE_WRAP_S TEXTURE_WRAP_T TEXTURE_WRAP_R TEXTURE_COMPARE_MODE
    TEXTURE_COMPARE_FUNC NEAREST LINEAR NEAREST_MIPMAP_NEAREST LINEAR_MIPMAP_NEAREST NEAREST_MIPMAP_LINEAR
    LINEAR_MIPMAP_LINEAR REPEAT MIRRORED_REPEAT CLAMP_TO_EDGE RGB RGBA RGB8 RGBA8 RGBA16F RGBA32F UNPACK_ALIGNMENT
    FRAMEBUFFER READ_FRAMEBUFFER DRAW_FRAMEBUFFER RENDERBUFFER FRAMEBUFFER_COMPLETE COLOR_ATTACHMENT0 DEPTH_ATTACHMENT
    STENCIL_ATTACHMENT DEPTH_STENCIL_ATTACHMENT MAX_SAMPLES NO_ERROR NONE COLOR DEPTH
);

pub const UNPACK_FLIP_Y_WEBGL: u32 = 0x9240;

/// `GL_FLOAT`, `gl.FLOAT`, `glow::FLOAT`, a bare `FLOAT`, or C#'s `VertexAttribPointerType.Float`.
pub fn constant(path: &str) -> Option<u32> {
    let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
    let is_member_of_enum = owner.starts_with(char::is_uppercase) && owner.contains(char::is_lowercase);
    (is_member_of_enum || !name.contains(char::is_lowercase)).then_some(())?;
    let name = name.strip_prefix("GL_").unwrap_or(name);
    let name =
        plain(["_ARB", "_EXT", "_WEBGL"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name));
    match name.strip_suffix("bit").filter(|stem| !stem.ends_with("buffer")).unwrap_or(&name) {
        "true" => Some(1),
        "false" => Some(0),
        "unpackflipy" => Some(UNPACK_FLIP_Y_WEBGL),
        name => match name.strip_prefix("texture").and_then(|unit| unit.parse::<u8>().ok()) {
            Some(unit) => Some(glow::TEXTURE0 + u32::from(unit)),
            None => CONSTANTS.iter().find(|(known, _)| is_spelling(known, name)).map(|(_, value)| *value),
        },
    }
}

/// Whether a word is written as OpenGL's constants are, be it one or not.
pub fn is_spelt_as_constant(written: &str) -> bool {
    let name = ["GL_", "gl.", "gl::", "glow::"].iter().find_map(|prefix| written.strip_prefix(prefix));
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_'))
}

/// The constant that is spelt so but for its case, its underscores and a `GL_`, or else but for one letter.
pub fn nearest_constant(name: &str) -> Option<&'static str> {
    let (name, all) =
        (plain(name.strip_prefix("GL_").unwrap_or(name)), || CONSTANTS.iter().map(|(known, _)| *known));
    // Short names, and those with digits, are often a letter away from another real one.
    let is_telling = name.len() > 7 && !name.contains(char::is_numeric);
    let near = || all().find(|known| is_telling && strsim::osa_distance(&plain(known), &name) == 1);
    all().find(|known| is_spelling(known, &name)).or_else(near)
}

fn is_spelling(constant: &str, plain: &str) -> bool {
    constant.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()).eq(plain.bytes())
}

#[derive(Clone, Copy, PartialEq)]
pub enum ObjectKind {
    Buffer,
    VertexArray,
    Texture,
    Framebuffer,
    Renderbuffer,
    Program,
    Shader,
}

impl ObjectKind {
    /// What `gen` or `create` makes when this follows it. A shader needs its stage, and is made otherwise.
    pub fn generated_by(name: &str) -> Option<Self> {
        let all = [
            Self::Buffer,
            Self::VertexArray,
            Self::Texture,
            Self::Framebuffer,
            Self::Renderbuffer,
            Self::Program,
        ];
        all.into_iter().find(|kind| kind.label().replace(' ', "") == name)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Buffer => "buffer",
            Self::VertexArray => "vertex array",
            Self::Texture => "texture",
            Self::Framebuffer => "framebuffer",
            Self::Renderbuffer => "renderbuffer",
            Self::Program => "program",
            Self::Shader => "shader",
        }
    }
}

/// What follows the `gl` of a name such as `glBindBuffer`.
pub fn unprefixed(name: &str) -> Option<&str> {
    name.strip_prefix("gl").filter(|rest| rest.starts_with(char::is_uppercase))
}

/// `bindbuffer` for `glBindBuffer`, `gl.bindBuffer` and `gl.bind_buffer`, and whether the call is
/// surely OpenGL's. Any method of something unknown may be, since a context can have any name.
pub fn function(call: &Call<'_>) -> Option<(String, bool)> {
    let vendors = ["ARB", "EXT", "OES", "ANGLE", "WEBGL"];
    let name = vendors.iter().find_map(|vendor| call.name.strip_suffix(vendor)).unwrap_or(call.name);
    if let Some(rest) = unprefixed(name) {
        return Some((plain(rest), true));
    }
    let is_context = match call.receiver? {
        Value::Unknown(unknown) => {
            among(call.qualifier(), "gl GL")
                || hints(&unknown.path, "getcontext fromloader") && !unknown.path.contains(").")
        }
        Value::Null => call.text().starts_with("gl."),
        _ => return None,
    };
    Some((plain(name), is_context))
}
