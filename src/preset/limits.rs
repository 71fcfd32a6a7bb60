//! How much a preset may ask for. Past a limit it is refused, with the limit and the value.

/// A picture or a recording that is refused. The message has the limit and the value.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OverLimit(pub String);

/// A preset file, in bytes.
pub const FILE_BYTES: u64 = 256 << 20;

/// One shader's text, in bytes.
pub const SHADER_BYTES: u64 = 1 << 20;

/// Vertices × instances, over all the draws of one picture.
pub const VERTICES: u64 = 30_000_000;

/// A picture's width or height, in pixels.
pub const PICTURE_SIDE: u32 = 8192;

/// The least that OpenGL 4.4 guarantees. Holding every driver to it keeps presets portable.
pub const STRIDE_BYTES: i64 = 2048;

/// Vertex input locations: the least that OpenGL guarantees, and what most drivers have.
pub const LOCATIONS: u32 = 16;

/// What tracing records of one stage of one draw, in bytes. A larger draw is traced as far as this goes.
pub const TRACE_BYTES: usize = 256 << 20;

/// One shader with all that it includes, in bytes.
pub const EXPANDED_BYTES: usize = 4 << 20;

/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 32;

/// The shader files of one preset, included ones too.
pub const SHADER_FILES: usize = 500;

/// An image's width or height, in pixels.
pub const IMAGE_SIDE: u32 = 8192;

/// One image, mesh or raw file, in bytes.
pub const ASSET_FILE_BYTES: u64 = 1 << 30;

/// The images, meshes and raw files of one preset, and the memory that they take once loaded.
pub const ASSET_FILES: usize = 500;
pub const ASSET_BYTES: u64 = 1 << 30;

/// Targets, and the times that a draw goes back to one that has been sampled.
pub const PASSES: usize = 64;

/// The picture and all the passes of one frame.
pub const TARGET_BYTES: u64 = 2 << 30;

/// Samples a pixel.
pub const SAMPLES: u32 = 16;

/// The frames that are drawn only so that feedback can lead up to a picture.
pub const FEEDBACK_FRAMES: u64 = 3600;

/// A shape's cells along an edge, or segments round an axis.
pub const SHAPE_DETAIL: u32 = 512;

/// A buffer with no text is written out as one only below this many numbers, since the window waits for it.
pub const WRITTEN_NUMBERS: usize = 500_000;

/// The vertices of one mesh file. Its indices are held to [`VERTICES`].
pub const MESH_VERTICES: usize = 16_000_000;

/// The textures that importing a mesh brings along, counting every map of every material.
pub const MESH_TEXTURES: usize = 64;

/// The corners of one concave face, whose triangles take time by the square of that.
pub const POLYGON_CORNERS: usize = 5_000;

/// The least that OpenGL guarantees.
pub const PATCH_VERTICES: u32 = 32;

/// The frames of one recording: ten minutes, at 60 a second.
pub const FRAMES: u64 = 36_000;

/// A shader's words and signs, once its macros, or its calls, are written out.
pub const SHADER_WORDS: usize = 1_000_000;

/// The operators of one expression, not counting those in brackets.
pub const EXPRESSION_OPERATORS: usize = 2000;

/// Brackets of any kind within each other, and loops within each other, in one function.
pub const SHADER_BRACKETS: usize = 200;
pub const SHADER_LOOPS: usize = 12;

/// An array in a shader.
pub const ARRAY_ELEMENTS: usize = 65_536;

pub const DRAWS: usize = 1000;

/// The buffers, the textures or the steps of one preset, or the attributes of one draw.
pub const ENTRIES: usize = 5000;

/// The memory that a driver process may take, beyond what its scene's data and targets need.
pub const DRIVER_BYTES: u64 = 2 << 30;

/// How long a command waits for one compile, unless `--timeout` says otherwise.
pub const COMPILE_SECONDS: u32 = 30;
/// The colour outputs and the clip distances of one draw: the least that OpenGL guarantees.
pub const COLOR_OUTPUTS: usize = 8;
pub const CLIP_DISTANCES: u32 = 8;
/// The layers of an array or the depth of a volume, and a volume's sides: the least that OpenGL 3.3 guarantees.
pub const LAYERS: u32 = 256;
/// How far a viewport or a scissor reaches from the corner, in pixels.
pub const VIEWPORT: i64 = 16_384;
/// Work groups along one axis of a dispatch. Its invocations count towards [`VERTICES`].
pub const GROUPS: u32 = 65_535;
/// A buffer of zeros, or any buffer that feeds a storage block: the least that OpenGL 4.5 guarantees for that.
pub const STORAGE_BYTES: usize = 128 << 20;
/// The buffers that one frame writes, counted for each draw that writes one.
pub const WRITTEN_BYTES: usize = 512 << 20;
/// What transform feedback records of a vertex: components in one buffer, buffers, and components in each of several.
pub const INTERLEAVED_COMPONENTS: usize = 64;
pub const SEPARATE_BUFFERS: usize = 4;
pub const SEPARATE_COMPONENTS: usize = 4;
/// A block's offset is a multiple of this on every driver.
pub const BLOCK_ALIGNMENT: i64 = 256;
/// One upload of a program that is run.
pub const UPLOAD_BYTES: usize = 256 << 20;
/// The memory that following such a program may take.
pub const RECORDING_BYTES: usize = 2 << 30;
