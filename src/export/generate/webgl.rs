//! What WebGL 2 does otherwise than OpenGL, and the data that gives the same picture there.

use std::collections::BTreeSet;

use super::arrays::DerivedArray;
use crate::{
    export::code::{Statement, Value, comment, helper},
    glsl::{Primitive, Scalar, Type},
    preset::{Component, Draw, Format, IndexType, Mode},
    scene::{Call, Scene},
    vertex::{Assembly, IndexReader, Pointer},
};

const MOST_STRIDE_BYTES: usize = 255;

pub fn requests(extensions: &BTreeSet<&'static str>) -> Vec<Statement> {
    let request = |name: &&str| Statement::Do(helper("require_extension", [Value::Text((*name).to_owned())]));
    let purpose = (!extensions.is_empty()).then(|| comment("This needs more than every browser has."));
    purpose.into_iter().chain(extensions.iter().map(request)).collect()
}

/// Why WebGL would refuse this pointer for an input of that type.
pub fn pointer_error(pointer: &Pointer, input: Type) -> Option<&'static str> {
    let is_signed = pointer.component.range().is_some_and(|range| *range.start() < 0.0);
    let is_aligned = |bytes: usize| bytes.is_multiple_of(pointer.component.bytes());
    Some(match () {
        () if pointer.component == Component::F64 => "WebGL has no doubles",
        () if pointer.stride_bytes > MOST_STRIDE_BYTES => "WebGL takes no stride above 255",
        () if !is_aligned(pointer.stride_bytes) || !is_aligned(pointer.offset_bytes) => {
            "WebGL wants the stride and the offset to be multiples of the type's size"
        }
        () if pointer.integer != input.is_integer()
            || (pointer.integer && is_signed != (input.scalar == Scalar::Int)) =>
        {
            "WebGL wants the pointer and the input to agree on float, int or uint"
        }
        () => return None,
    })
}

/// What the shader receives for the first `rows` elements. Where the types disagree, that is the other's bits.
pub fn values_read(buffer: &[u8], pointer: Pointer, input: Type, rows: usize) -> DerivedArray<'_> {
    let component = match input.scalar {
        Scalar::Int => Component::I32,
        Scalar::Uint => Component::U32,
        _ => Component::F32,
    };
    let columns = if pointer.integer == input.is_integer() { pointer.size } else { input.rows };
    let bits = move |value: f64| if pointer.integer { value as i64 as u32 } else { (value as f32).to_bits() };
    let bytes = move || {
        let elements = (0..rows).map(|element| pointer.fetch(buffer, element).unwrap_or_default());
        elements
            .flat_map(|values| values.into_iter().take(columns))
            .flat_map(|value| bits(value).to_le_bytes())
            .collect()
    };
    DerivedArray { component, rows, columns, bytes: Box::new(bytes) }
}

/// Whether a wireframe can be drawn as lines, which have no front or back, and would be recorded as lines.
pub fn lines_will_do(draw: &Draw, asks_for_facing: bool) -> bool {
    let has_sides = draw.state.cull.is_some() || draw.state.stencil_back.is_some() || asks_for_facing;
    !has_sides && draw.transform_feedback.is_none()
}

/// The same draw through 32-bit indices of its own.
pub struct Reindexed<'a> {
    pub why: &'static str,
    pub mode: Mode,
    pub indices: DerivedArray<'a>,
}

/// `as_lines` turns triangles into their edges.
pub fn reindexed<'a>(scene: &'a Scene, mode: Mode, call: &'a Call, as_lines: bool) -> Option<Reindexed<'a>> {
    let primitive = Primitive::of(mode);
    let corners = primitive.corners();
    let (why, places, listed_as) = match *corners {
        [a, b, c] if as_lines => (
            "WebGL has no wireframe mode, so this lists the triangles' edges.",
            vec![a, b, b, c, c, a],
            Mode::Lines,
        ),
        _ if corners.len() < mode.arity() => (
            "WebGL has no adjacency modes, so this lists the vertices without their neighbours.",
            corners.to_vec(),
            if primitive == Primitive::LinesAdjacency { Mode::Lines } else { Mode::Triangles },
        ),
        _ => return widened(scene, mode, call),
    };
    let assembly = Assembly::new(mode, call.vertex_ids(scene, 0));
    let (rows, columns) = (assembly.primitives(), places.len());
    let bytes = move || {
        let slots = (0..rows).flat_map(|row| places.iter().map(move |&place| (row, place)));
        slots
            .flat_map(|(row, place)| assembly.vertices[assembly.primitive(row)[place] as usize].to_le_bytes())
            .collect()
    };
    let indices = DerivedArray { component: Component::U32, rows, columns, bytes: Box::new(bytes) };
    Some(Reindexed { why, mode: listed_as, indices })
}

/// The vertices that the indices stand for, where WebGL would take them for others.
fn widened<'a>(scene: &'a Scene, mode: Mode, call: &'a Call) -> Option<Reindexed<'a>> {
    let IndexReader { index_type, restart, base_vertex, offset_bytes: _ } = call.indices?.reader;
    let has_largest = index_type != IndexType::U32 && call.vertices.end > index_type.largest() as usize;
    let why = match () {
        () if base_vertex != 0 => "WebGL has no base vertex, so these indices have it added already.",
        () if has_largest && !restart => {
            "WebGL always takes the largest index of a type for a restart, so this has a wider type."
        }
        () => return None,
    };
    let bytes =
        move || call.vertex_ids(scene, 0).flat_map(|id| id.unwrap_or(u32::MAX).to_le_bytes()).collect();
    let (rows, bytes) = (call.count as usize, Box::new(bytes));
    Some(Reindexed {
        why,
        mode,
        indices: DerivedArray { component: Component::U32, rows, columns: 1, bytes },
    })
}

/// WebGL cannot draw into some formats of three channels, nor make their mipmaps. This is the same with alpha.
pub fn with_alpha(format: Format) -> Option<Format> {
    match format {
        Format::Srgb8 => Some(Format::Srgb8Alpha8),
        Format::Rgb16F => Some(Format::Rgba16F),
        Format::Rgb32F => Some(Format::Rgba32F),
        _ => None,
    }
}

/// What WebGL needs in order to draw into a format, and to make its mipmaps if it has any.
pub fn extensions_to_draw(format: Format, mipmaps: bool) -> impl Iterator<Item = &'static str> {
    let is_float = matches!(format.layout().1, Component::F16 | Component::F32) && format != Format::Depth;
    let to_draw = is_float.then_some("EXT_color_buffer_float");
    to_draw.into_iter().chain(extension_to_filter(format).filter(|_| mipmaps))
}

pub fn extension_to_filter(format: Format) -> Option<&'static str> {
    holds_full_floats(format).then_some("OES_texture_float_linear")
}

pub fn extension_to_blend(format: Format) -> Option<&'static str> {
    holds_full_floats(format).then_some("EXT_float_blend")
}

fn holds_full_floats(format: Format) -> bool {
    format.layout().1 == Component::F32 && format != Format::Depth
}
