//! What a program that was just linked has, and the numbers that calls will name it by.

use std::ffi::{CStr, CString};

use crate::{
    context,
    wire::{Message, Wire},
};

const LINK_STATUS: u32 = 0x8B82;
const ACTIVE_UNIFORMS: u32 = 0x8B86;
const ACTIVE_ATTRIBUTES: u32 = 0x8B89;
const ACTIVE_UNIFORM_BLOCKS: u32 = 0x8A36;
const UNIFORM_BLOCK_BINDING: u32 = 0x8A3F;
const SHADER_STORAGE_BLOCK: u32 = 0x92E6;
const ACTIVE_RESOURCES: u32 = 0x92F5;
const BUFFER_BINDING: u32 = 0x9302;
const TEXT_BYTES: i32 = 4096;

/// A name, its location or index, its type, and the unit or the binding that it starts with.
struct Variable(CString, i32, u32, i32);

pub unsafe fn write(wire: &mut Wire, program: u32) {
    let context = context::current();
    let property = |name: u32| {
        let mut value = 0;
        gl!(glGetProgramiv(program => u32, name => u32, &mut value => *mut i32));
        value as u32
    };
    let log =
        text(|to| gl!(glGetProgramInfoLog(program => u32, TEXT_BYTES => i32, 0 => usize, to => *mut u8)));
    let is_linked = property(LINK_STATUS) != 0;
    let all = |name, is_known: bool| 0..if is_linked && is_known { property(name) } else { 0 };
    let mut storage_blocks = 0;
    if is_linked && context.is_at_least(43, 31) {
        gl!(glGetProgramInterfaceiv(
            program => u32, SHADER_STORAGE_BLOCK => u32, ACTIVE_RESOURCES => u32, &mut storage_blocks => *mut u32));
    }
    let lists: [Vec<Variable>; 4] = [
        all(ACTIVE_ATTRIBUTES, true).map(|index| input(program, index)).collect(),
        all(ACTIVE_UNIFORMS, true).flat_map(|index| uniforms(program, index)).collect(),
        all(ACTIVE_UNIFORM_BLOCKS, context.is_at_least(31, 30)).map(|index| block(program, index)).collect(),
        (0..storage_blocks).map(|index| storage_block(program, index)).collect(),
    ];
    wire.message(Message::Linked, |wire| {
        wire.count(program as usize).flag(is_linked).text(log.as_bytes());
        for mut list in lists {
            // Built-in inputs and members of blocks have no location.
            list.retain(|variable| variable.1 >= 0);
            wire.count(list.len());
            for Variable(name, location, kind, binding) in list {
                wire.text(name.as_bytes()).count(location as usize).count(kind as usize);
                wire.count(binding as u32 as usize);
            }
        }
    });
}

fn text(fill: impl FnOnce(*mut u8)) -> CString {
    let mut bytes = [0; TEXT_BYTES as usize];
    fill(bytes.as_mut_ptr());
    CStr::from_bytes_until_nul(&bytes).unwrap_or_default().into()
}

unsafe fn input(program: u32, index: u32) -> Variable {
    let (mut length, mut kind) = (0, 0);
    let name = text(|to| {
        gl!(glGetActiveAttrib(program => u32, index => u32, TEXT_BYTES => i32, 0 => usize,
            &mut length => *mut i32, &mut kind => *mut u32, to => *mut u8));
    });
    let location = gl!(glGetAttribLocation(program => u32, name.as_ptr().cast() => *const u8) -> i32);
    Variable(name, location, kind, 0)
}

/// One for each element of an array.
unsafe fn uniforms(program: u32, index: u32) -> Vec<Variable> {
    let (mut length, mut kind) = (0, 0);
    let name = text(|to| {
        gl!(glGetActiveUniform(program => u32, index => u32, TEXT_BYTES => i32, 0 => usize,
            &mut length => *mut i32, &mut kind => *mut u32, to => *mut u8));
    });
    let element = |nth| {
        let array = name.as_bytes().strip_suffix(b"[0]");
        array.and_then(|array| CString::new([array, format!("[{nth}]").as_bytes()].concat()).ok())
    };
    let variable = |name: CString| {
        let location = gl!(glGetUniformLocation(program => u32, name.as_ptr().cast() => *const u8) -> i32);
        // A sampler's unit may come from its `layout`. There is room for the largest matrix.
        let mut value = [0; 32];
        if location >= 0 {
            gl!(glGetUniformiv(program => u32, location => i32, value.as_mut_ptr() => *mut i32));
        }
        Variable(name, location, kind, value[0])
    };
    (0..length).map(|nth| variable(element(nth).unwrap_or_else(|| name.clone()))).collect()
}

unsafe fn block(program: u32, index: u32) -> Variable {
    let mut binding = 0;
    let name = text(|to| {
        gl!(glGetActiveUniformBlockName(program => u32, index => u32, TEXT_BYTES => i32, 0 => usize, to => *mut u8));
    });
    gl!(glGetActiveUniformBlockiv(
        program => u32, index => u32, UNIFORM_BLOCK_BINDING => u32, &mut binding => *mut i32));
    Variable(name, index as i32, 0, binding)
}

unsafe fn storage_block(program: u32, index: u32) -> Variable {
    let mut binding = 0;
    let name = text(|to| {
        gl!(glGetProgramResourceName(program => u32, SHADER_STORAGE_BLOCK => u32, index => u32,
            TEXT_BYTES => i32, 0 => usize, to => *mut u8));
    });
    gl!(glGetProgramResourceiv(program => u32, SHADER_STORAGE_BLOCK => u32, index => u32, 1 => i32,
        &BUFFER_BINDING => *const u32, 1 => i32, 0 => usize, &mut binding => *mut i32));
    Variable(name, index as i32, 0, binding)
}
