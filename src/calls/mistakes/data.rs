//! Buffers and textures that do not hold what a draw was meant to read.

use super::{Mistake, draws::Case};
use crate::{
    calls::{Object, message::Api},
    counts::counted,
    preset::{MinFilter, Wrap},
    vertex::Pointer,
};

pub const ALIGNMENT_ADVICE: &str = "Call `glPixelStorei(GL_UNPACK_ALIGNMENT, 1)` before the upload.";

/// The lowest addresses of data are those of the stack on Windows.
const LEAST_ADDRESS: i64 = 1 << 20;
/// An offset that is multiplied by the wrong size lies within so many times its buffer's length.
const MISCOUNT_FACTOR: i64 = 16;

pub fn size_of_pointer(case: &Case<'_>) -> Option<Mistake> {
    let (call, indices) = (&case.shading.call, case.shading.indices.as_ref());
    let count = call.count?.max(0) as usize;
    let arrays =
        case.arrays().filter(|(_, pointer)| pointer.attribute.divisor == 0).filter_map(|(feed, pointer)| {
            let upload = feed.upload.as_ref()?;
            let held = Pointer::new(&pointer.attribute).ok()?.capacity(upload.bytes.len());
            (held < if indices.is_some() { count.min(3) } else { count }).then_some(upload)
        });
    let width = call.indices.as_ref().map_or(0, |indices| indices.index_type.bytes());
    let mut short = arrays.chain(indices.filter(|upload| upload.bytes.len() < count * width));
    let upload = short.find(|upload| upload.buffer != 0 && !case.frame.context.api.is_web())?;
    // A vector's own bytes are three addresses, which hardly differ in their upper halves.
    let words = upload.bytes.as_chunks::<8>().0.iter().map(|word| u64::from_le_bytes(*word) >> 32);
    let are_addresses = words.clone().all(|upper| (1..1 << 16).contains(&upper));
    let what = match upload.bytes.len() {
        8 => "a pointer",
        // Six numbers take 24 bytes too, and a count of 6 or 24 may be of those numbers or bytes.
        24 if are_addresses || (count > 2 && count != 24 && (count != 6 || indices.is_some())) => {
            "a `std::vector` itself"
        }
        _ => return None,
    };
    let name = case.names.of(Object::Buffer(upload.buffer));
    let cause =
        format!("`{name}` is given {}, which is the size of {what}", counted(upload.bytes.len(), "byte"));
    let detail = "The draw needs more. `sizeof` gives the data's size only for an array that is declared in sight. \
                  Otherwise, multiply the number of elements by the size of one.";
    Some(Mistake::new(upload.at, cause, detail))
}

/// `new Float32Array(1, 0, 0)` is an array of one zero, and a plain array or a Java buffer that is not flipped has no bytes.
pub fn length_as_data(case: &Case<'_>) -> Option<Mistake> {
    (case.shading.call.count? > 0).then_some(())?;
    let is_web = case.frame.context.api.is_web();
    let short = case.arrays().filter_map(|(feed, pointer)| {
        let (upload, pointer) = (feed.upload.as_ref()?, Pointer::new(&pointer.attribute).ok()?);
        (pointer.capacity(upload.bytes.len()) == 0).then_some(upload)
    });
    let empty = case.shading.indices.iter().filter(|upload| upload.bytes.is_empty());
    let upload = short.chain(empty).find(|upload| upload.bytes.iter().all(|&byte| is_web && byte == 0))?;
    let (name, bytes) = (case.names.of(Object::Buffer(upload.buffer)), counted(upload.bytes.len(), "byte"));
    let detail = match upload.component {
        _ if !is_web => "The data is empty at this point. In Java, `flip()` a buffer after filling it.",
        Some(_) => {
            "A typed array takes its numbers in square brackets, as in `new Float32Array([1, 0, 0])`. \
                    Without them, the first number is its length."
        }
        None => {
            "`bufferData` takes a typed array, such as `new Float32Array(numbers)`. A plain array has no bytes."
        }
    };
    Some(Mistake::new(upload.at, format!("`{name}` is given only {bytes}"), detail))
}

pub fn deleted_object(case: &Case<'_>) -> Option<Mistake> {
    let (object, at) = case.shading.deleted?;
    let cause = format!("`{}` is deleted while a draw still needs it", case.names.of(object));
    Some(Mistake::new(at, cause, "Delete it after the last draw, when the main loop has ended."))
}

pub fn address_as_offset(case: &Case<'_>) -> Option<Mistake> {
    let arrays =
        case.arrays().filter_map(|(feed, it)| Some((feed.upload.as_ref()?, it.attribute.offset, it.at?)));
    let indices = case.shading.indices.as_ref().zip(case.shading.call.indices.as_ref());
    let mut all = arrays.chain(indices.map(|(upload, indices)| (upload, indices.offset, case.entry.at)));
    let (upload, _, at) = all.find(|(upload, offset, _)| {
        *offset > LEAST_ADDRESS.max(MISCOUNT_FACTOR * upload.bytes.len() as i64)
    })?;
    let cause =
        format!("An address is given as the offset into `{}`", case.names.of(Object::Buffer(upload.buffer)));
    let detail = "While a buffer is bound, the last argument counts bytes from its start. Write `(void *)12` in C, and \
                  `ctypes.c_void_p(12)` in Python, where a plain number becomes an address.";
    Some(Mistake::new(at, cause, detail))
}

pub fn side_in_webgl_1(case: &Case<'_>) -> Option<Mistake> {
    let (_, storage, _) = case.shading.textures.iter().find(|(_, storage, parameters)| {
        let is_plain = parameters.wrap[..2] == [Wrap::ClampToEdge; 2]
            && matches!(parameters.min_filter, MinFilter::Nearest | MinFilter::Linear);
        case.frame.context.api == Api::WebGl1
            && !is_plain
            && !storage.size.iter().all(|side| side.is_power_of_two())
    })?;
    let (name, [width, height]) = (case.names.of(storage.object), storage.size);
    let detail = "Its sides are not powers of 2, so it needs `CLAMP_TO_EDGE` for both wraps, and `LINEAR` or `NEAREST` as \
                  its `TEXTURE_MIN_FILTER`.";
    Some(Mistake::new(storage.at, format!("WebGL 1 reads `{name}` as black at {width} × {height}"), detail))
}

pub fn misaligned_rows(case: &Case<'_>) -> Option<Mistake> {
    let (storage, at) = case.shading.textures.iter().find_map(|(_, it, _)| Some((it, it.misaligned?)))?;
    let cause = format!("The rows of `{}` are not padded to 4 bytes", case.names.of(storage.object));
    Some(Mistake::new(
        at,
        cause,
        format!("OpenGL takes them to be, which slants the image. {ALIGNMENT_ADVICE}"),
    ))
}
