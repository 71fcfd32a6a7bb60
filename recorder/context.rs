//! The thread's OpenGL context: what it is, its errors, and its picture. Nothing here leaves a trace in it.

use std::{cell::Cell, ffi::CStr};

use crate::{
    system::Surface,
    wire::{Message, Wire},
};

const READ_FRAMEBUFFER: u32 = 0x8CA8;
const READ_FRAMEBUFFER_BINDING: u32 = 0x8CAA;
const FRAMEBUFFER: u32 = 0x8D40;
pub const DRAW_FRAMEBUFFER_BINDING: u32 = 0x8CA6;
const PIXEL_PACK_BUFFER: u32 = 0x88EB;
const PIXEL_PACK_BUFFER_BINDING: u32 = 0x88ED;
const READ_BUFFER: u32 = 0x0C02;
const DOUBLEBUFFER: u32 = 0x0C32;
const SAMPLES: u32 = 0x80A9;
const VERSION: u32 = 0x1F02;
const CONTEXT_PROFILE_MASK: u32 = 0x9126;
const DEPTH_BITS: u32 = 0x0D56;
const STENCIL_BITS: u32 = 0x0D57;
const DEPTH: u32 = 0x1801;
const STENCIL: u32 = 0x1802;
const ATTACHMENT_OBJECT_TYPE: u32 = 0x8CD0;
const FRONT: u32 = 0x0404;
const BACK: u32 = 0x0405;
const RGBA: u32 = 0x1908;
const UNSIGNED_BYTE: u32 = 0x1401;
/// `GL_PACK_ALIGNMENT`, which every version has, then the row length and the skips, each with the value for tight rows.
const PACKING: [(u32, i32); 4] = [(0x0D05, 4), (0x0D02, 0), (0x0D03, 0), (0x0D04, 0)];

#[derive(Clone, Copy, Default)]
pub struct Context {
    /// 0 while there is none.
    pub handle: usize,
    pub surface: Surface,
    /// 33 for 3.3.
    version: u32,
    pub is_es: bool,
    /// Between `glBegin` and `glEnd`, a query is itself an error.
    pub is_in_begin: bool,
}

thread_local! {
    static CURRENT: Cell<Context> = Cell::default();
    /// The first error that the program has not read.
    static ERROR: Cell<Option<u32>> = const { Cell::new(None) };
}

pub fn current() -> Context {
    CURRENT.get()
}

pub unsafe fn make_current(handle: usize, surface: Surface) {
    let version = if handle == 0 { 0 } else { gl!(glGetString(VERSION => u32) -> usize) };
    let version = if version == 0 { &[] } else { CStr::from_ptr(version as _).to_bytes() };
    let digits = version.iter().filter(|byte| byte.is_ascii_digit()).take(2);
    CURRENT.set(Context {
        handle,
        surface,
        version: digits.fold(0, |number, digit| 10 * number + u32::from(digit - b'0')),
        is_es: version.starts_with(b"OpenGL ES"),
        is_in_begin: false,
    });
}

pub fn set_in_begin(is_in_begin: bool) {
    CURRENT.set(Context { is_in_begin, ..current() });
}

pub unsafe fn integer(name: u32) -> i32 {
    let mut values = [0; 4];
    gl!(glGetIntegerv(name => u32, values.as_mut_ptr() => *mut i32));
    values[0]
}

/// Reads the driver's error, and keeps it for the program.
pub unsafe fn error() -> u32 {
    let error = if current().is_in_begin { 0 } else { gl!(glGetError() -> u32) };
    ERROR.set(ERROR.get().or((error != 0).then_some(error)));
    error
}

pub fn take_error() -> Option<u32> {
    ERROR.take()
}

/// Keeps an error of the recorder's own queries from the program.
pub unsafe fn forget_error() {
    if !current().is_in_begin {
        gl!(glGetError() -> u32);
    }
}

impl Context {
    pub fn is_at_least(self, desktop: u32, es: u32) -> bool {
        self.version >= if self.is_es { es } else { desktop }
    }

    pub unsafe fn is_single_buffered(self) -> bool {
        !self.is_es && integer(DRAW_FRAMEBUFFER_BINDING) == 0 && integer(DOUBLEBUFFER) == 0
    }

    /// Its window's facts hold only the first time, when nothing else is bound yet.
    pub unsafe fn write(self, wire: &mut Wire) {
        let is_core = !self.is_es && self.version >= 32 && integer(CONTEXT_PROFILE_MASK) & 1 != 0;
        let [width, height] = self.surface.size();
        let is_readable = width > 0 && integer(DRAW_FRAMEBUFFER_BINDING) == 0;
        let has = |attachment: u32, bits: u32| {
            if !is_core {
                return integer(bits) > 0;
            }
            let mut kind = 0;
            gl!(glGetFramebufferAttachmentParameteriv(
                FRAMEBUFFER => u32, attachment => u32, ATTACHMENT_OBJECT_TYPE => u32, &mut kind => *mut i32));
            kind != 0
        };
        wire.message(Message::Context, |wire| {
            wire.count(self.handle).count(if self.is_es { 2 } else { usize::from(!is_core) });
            wire.count(width).count(height).count(if is_readable { integer(SAMPLES) as usize } else { 0 });
            wire.flag(is_readable && has(DEPTH, DEPTH_BITS)).flag(is_readable && has(STENCIL, STENCIL_BITS));
        });
    }

    /// The window's pixels, from the bottom row.
    pub unsafe fn read_window(self, size: [usize; 2]) -> Vec<u8> {
        let (target, binding) = match self.is_at_least(30, 30) {
            true => (READ_FRAMEBUFFER, integer(READ_FRAMEBUFFER_BINDING)),
            false => (FRAMEBUFFER, integer(DRAW_FRAMEBUFFER_BINDING)),
        };
        let bind = |name: i32| gl!(glBindFramebuffer(target => u32, name => i32));
        let choose = |buffer: u32| gl!(glReadBuffer(buffer => u32));
        bind(0);
        // The program may have chosen no buffer, while it meant that for a framebuffer of its own.
        let has_none = self.is_at_least(10, 30) && integer(READ_BUFFER) == 0;
        if has_none {
            choose(if self.is_single_buffered() { FRONT } else { BACK });
        }
        let pixels = self.read(size);
        if has_none {
            choose(0);
        }
        bind(binding);
        pixels
    }

    /// The pixels of the framebuffer that is bound for reading.
    pub unsafe fn read(self, [width, height]: [usize; 2]) -> Vec<u8> {
        let is_modern = self.is_at_least(30, 30);
        let store = |(name, value): (u32, i32)| gl!(glPixelStorei(name => u32, value => i32));
        let bind = |name: i32| gl!(glBindBuffer(PIXEL_PACK_BUFFER => u32, name => i32));
        let packing = &PACKING[..if is_modern { 4 } else { 1 }];
        let before: Vec<_> = packing.iter().map(|&(name, _)| (name, integer(name))).collect();
        let buffer = is_modern.then(|| integer(PIXEL_PACK_BUFFER_BINDING));
        packing.iter().copied().for_each(store);
        buffer.map(|_| 0).into_iter().for_each(bind);
        let mut pixels = vec![0; 4 * width * height];
        gl!(glReadPixels(0 => i32, 0 => i32, width as _ => i32, height as _ => i32,
            RGBA => u32, UNSIGNED_BYTE => u32, pixels.as_mut_ptr() => *mut u8));
        buffer.into_iter().for_each(bind);
        before.into_iter().for_each(store);
        pixels
    }
}
