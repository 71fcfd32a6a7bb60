//! A call's arguments, with what their pointers lead to.

use std::{ffi::CStr, slice};

use crate::{
    context::{self, integer},
    hooks::Function,
    unpacking::Unpacking,
    wire::{Argument, Wire},
};

/// A larger upload is not sent. No preset could hold it.
pub const MOST_BYTES: usize = 256 << 20;

const PIXEL_UNPACK_BUFFER_BINDING: u32 = 0x88EF;
/// `GL_TEXTURE_BORDER_COLOR`, `GL_TEXTURE_SWIZZLE_RGBA` and `GL_COLOR`.
const SETTINGS_OF_FOUR: [f64; 3] = [0x1004 as f64, 0x8E46 as f64, 0x1800 as f64];

pub enum Content {
    /// Also a pointer that is not followed.
    Number,
    Numbers(unsafe fn(usize, usize) -> f64, Length),
    Text,
    Texts,
    Bytes,
    Pixels,
}

pub enum Length {
    Fixed(usize),
    /// The argument at that place, times a number.
    Times(usize, usize),
    /// One or four, by what is set or cleared.
    OfSetting,
}

/// Every argument and result goes through an `f64`, which also holds any address.
pub trait Number: Copy {
    fn to_f64(self) -> f64;
    fn from_f64(number: f64) -> Self;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(impl Number for $type {
        fn to_f64(self) -> f64 {
            self as f64
        }

        fn from_f64(number: f64) -> Self {
            number as Self
        }
    })*};
}
numbers!(u8 i8 u16 i16 u32 i32 u64 usize isize f32 f64);

impl Number for () {
    fn to_f64(self) -> f64 {
        0.0
    }

    fn from_f64(_: f64) {}
}

pub unsafe fn read<T: Number>(array: usize, index: usize) -> f64 {
    (array as *const T).add(index).read_unaligned().to_f64()
}

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub function: &'static Function,
    pub values: &'a [f64],
}

impl Arguments<'_> {
    /// The first that has one of these names.
    pub fn get(self, names: &[&str]) -> Option<f64> {
        let mut all = self.function.parameters.iter().zip(self.values);
        all.find(|((name, _), _)| names.contains(name)).map(|(_, value)| *value)
    }

    pub fn count(self, names: &[&str], otherwise: usize) -> usize {
        self.get(names).map_or(otherwise, |number| number as usize)
    }

    /// A call that was refused may have any pointers, so they are followed only if it `has_run`.
    pub unsafe fn write(self, wire: &mut Wire, has_run: bool) {
        wire.count(self.values.len());
        for ((_, content), &value) in self.function.parameters.iter().zip(self.values) {
            let address = value as usize;
            match content {
                _ if address == 0 || !has_run => wire.argument(Argument::Number).float(value),
                Content::Number => wire.argument(Argument::Number).float(value),
                Content::Numbers(read, length) => {
                    let length = self.length(length);
                    wire.argument(Argument::Numbers).count(length);
                    (0..length).fold(&mut *wire, |wire, index| wire.float(read(address, index)))
                }
                Content::Text => wire.argument(Argument::Text).text(CStr::from_ptr(address as _).to_bytes()),
                Content::Texts => wire.argument(Argument::Text).text(&self.texts(address)),
                Content::Bytes | Content::Pixels => match self.bytes(content) {
                    None => wire.argument(Argument::Number).float(value),
                    Some(bytes @ ..=MOST_BYTES) => wire
                        .argument(Argument::Bytes)
                        .bytes(slice::from_raw_parts(address as _, bytes))
                        .count(0),
                    Some(bytes) => wire.argument(Argument::TooLarge).count(bytes),
                },
            };
        }
    }

    fn length(self, length: &Length) -> usize {
        match *length {
            Length::Fixed(length) => length,
            // OpenGL reads nothing for a uniform at location -1.
            Length::Times(..) if self.get(&["location"]) == Some(-1.0) => 0,
            Length::Times(count, times) => (self.values[count] as usize * times).min(1 << 20),
            Length::OfSetting if self.values.iter().any(|value| SETTINGS_OF_FOUR.contains(value)) => 4,
            Length::OfSetting => 1,
        }
    }

    /// The pieces of a shader are joined as they are, and names by line breaks.
    unsafe fn texts(self, array: usize) -> Vec<u8> {
        let lengths = self.count(&["length"], 0);
        let piece = |index| {
            let start = read::<usize>(array, index) as usize;
            match Some(lengths).filter(|&it| it != 0).map(|it| read::<i32>(it, index)) {
                Some(length @ 0.0..) => slice::from_raw_parts(start as _, length as usize),
                _ => CStr::from_ptr(start as _).to_bytes(),
            }
        };
        let pieces: Vec<&[u8]> = (0..self.count(&["count"], 0)).map(piece).collect();
        if self.get(&["varyings"]).is_some() { pieces.join(&b'\n') } else { pieces.concat() }
    }

    /// How many bytes an upload reads. `None` where its pointer is an offset into a buffer.
    unsafe fn bytes(self, content: &Content) -> Option<usize> {
        let is_modern = context::current().is_at_least(30, 30);
        let setting = |name| if is_modern { integer(name) as usize } else { 0 };
        if self.get(&["width"]).is_some() && setting(PIXEL_UNPACK_BUFFER_BINDING) != 0 {
            return None;
        }
        if matches!(content, Content::Bytes) {
            return Some(self.count(&["size", "imageSize"], 0));
        }
        let unpacking = Unpacking::from(|name| {
            if name == Unpacking::ALIGNMENT { integer(name) as usize } else { setting(name) }
        });
        let [format, kind] = ["format", "type"].map(|name| self.count(&[name], 0) as u32);
        let size = ["width", "height", "depth"].map(|name| self.count(&[name], 1));
        Some(unpacking.rows(format, kind, size, self.get(&["depth"]).is_some())?.end())
    }
}
