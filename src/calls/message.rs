//! What a recorder sends, as postcard, each after its length in four bytes. `recorder/` writes these in Rust and in
//! JavaScript, so the order of all variants and fields is fixed. None of it is trusted.

use std::io::{self, Read};

use serde::Deserialize;

use super::Call;
use crate::preset::limits;

#[derive(Deserialize)]
pub enum Message {
    Call(Call),
    /// Where calls are made from, innermost first. Stacks are numbered from 1, as they come.
    Stack(Vec<StackFrame>),
    /// The calls from here on go to this context.
    Context(Context),
    Linked(Linked),
    /// Bytes of a mapped buffer, or of an array that the next draw reads.
    Memory(u64, #[serde(with = "serde_bytes")] Vec<u8>),
    Frame(FrameEnd),
    /// A page has loaded, and has stopped making calls.
    Rest,
    /// An exception that a page did not catch, and its stack.
    Failure(String, u32),
    /// A file that a page could not load.
    Missing(String),
}

#[derive(Clone, Debug, Deserialize)]
pub enum StackFrame {
    /// A file or a URL, and a line.
    Line(String, u32),
    /// A program or a library, and a return address in it.
    Address(String, u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum Api {
    Core,
    #[default]
    Compatibility,
    Es,
    WebGl1,
    WebGl2,
}

impl Api {
    pub fn is_web(self) -> bool {
        matches!(self, Self::WebGl1 | Self::WebGl2)
    }

    pub fn is_desktop(self) -> bool {
        matches!(self, Self::Core | Self::Compatibility)
    }
}

/// With what its window has.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Context {
    /// 0 is none.
    pub handle: u64,
    pub api: Api,
    pub size: [u32; 2],
    pub samples: u32,
    pub has_depth: bool,
    pub has_stencil: bool,
}

/// What the program's own driver made of a link. Only what is active is listed.
#[derive(Default, Deserialize)]
pub struct Linked {
    pub program: u32,
    pub has_worked: bool,
    pub log: String,
    pub inputs: Vec<Variable>,
    /// One for each element of an array.
    pub uniforms: Vec<Variable>,
    pub blocks: Vec<Variable>,
    pub storage_blocks: Vec<Variable>,
}

#[derive(Deserialize)]
pub struct Variable {
    pub name: String,
    /// For a block, its index.
    pub location: u32,
    /// Such as `GL_FLOAT_VEC3`.
    pub kind: u32,
    /// The unit that a sampler starts with, or a block's binding point.
    pub binding: u32,
}

#[derive(Deserialize)]
pub struct FrameEnd {
    /// From 1. It is 0 before the first draw, and while a page's files load.
    pub number: u32,
    pub size: [u32; 2],
    /// RGBA, from the bottom row. There are none once the wanted frame has passed.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
    /// Whether the program only read its picture, from the framebuffer that is bound for that.
    pub is_read: bool,
    /// Whether the frame began with the window as the last one left it.
    pub is_kept: bool,
}

impl Message {
    /// `None` at the end. Its bytes are left in `buffer`.
    pub fn read(from: &mut impl Read, buffer: &mut Vec<u8>) -> io::Result<Option<Self>> {
        let mut length = [0; 4];
        if from.read_exact(&mut length).is_err() {
            return Ok(None);
        }
        let length = u64::from(u32::from_le_bytes(length));
        if length > 2 * limits::UPLOAD_BYTES as u64 {
            return Err(io::Error::other("a message is too long"));
        }
        buffer.clear();
        // A program that is ended leaves half a message.
        let is_whole = from.take(length).read_to_end(buffer).is_ok_and(|read| read as u64 == length);
        is_whole.then(|| postcard::from_bytes(buffer).map_err(io::Error::other)).transpose()
    }
}
