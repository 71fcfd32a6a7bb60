//! Asks the driver about a program's storage blocks and its work groups, which came with OpenGL 4.3.

use std::ffi::{CStr, c_void};

use glow::HasContext;

use super::{Gl, blocks};
use crate::glsl::{
    Block, RESULT_BLOCKS,
    blocks::{BlockMember, Dimension},
};

type GetProgram = unsafe extern "system" fn(u32, u32, *mut i32);
type GetInterface = unsafe extern "system" fn(u32, u32, u32, *mut i32);
/// glow has this one, but asks for no numbers.
type GetResource = unsafe extern "system" fn(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
type GetName = unsafe extern "system" fn(u32, u32, u32, i32, *mut i32, *mut u8);

pub struct ProgramQueries {
    program: GetProgram,
    interface: GetInterface,
    resource: GetResource,
    name: GetName,
}

impl ProgramQueries {
    pub fn load(load: &dyn Fn(&CStr) -> *const c_void) -> Option<Self> {
        let find = |name| Some(load(name)).filter(|function| !function.is_null());
        // SAFETY: OpenGL defines the functions with these signatures, and none is null.
        unsafe {
            Some(Self {
                program: std::mem::transmute::<*const c_void, GetProgram>(find(c"glGetProgramiv")?),
                interface: std::mem::transmute::<*const c_void, GetInterface>(find(
                    c"glGetProgramInterfaceiv",
                )?),
                resource: std::mem::transmute::<*const c_void, GetResource>(find(c"glGetProgramResourceiv")?),
                name: std::mem::transmute::<*const c_void, GetName>(find(c"glGetProgramResourceName")?),
            })
        }
    }

    /// The program must have a compute shader.
    pub fn group_size(&self, program: glow::Program) -> [u32; 3] {
        let mut size = [1; 3];
        // SAFETY: see the module. The answer is three numbers.
        unsafe { (self.program)(program.0.get(), glow::COMPUTE_WORK_GROUP_SIZE, size.as_mut_ptr()) };
        size.map(|side| side as u32)
    }

    /// In the order of their indices.
    fn names(&self, program: glow::Program, interface: u32) -> Vec<String> {
        let ask = |what| {
            let mut number = 0;
            // SAFETY: see the module. The answer is one number.
            unsafe { (self.interface)(program.0.get(), interface, what, &mut number) };
            number
        };
        let room = ask(glow::MAX_NAME_LENGTH);
        let name = |index| {
            let (mut bytes, mut length) = (vec![0; room as usize], 0);
            // SAFETY: see the module. The driver writes no more than `room` bytes.
            unsafe { (self.name)(program.0.get(), interface, index, room, &mut length, bytes.as_mut_ptr()) };
            String::from_utf8_lossy(&bytes[..length as usize]).into_owned()
        };
        (0..ask(glow::ACTIVE_RESOURCES) as u32).map(name).collect()
    }

    /// The user's storage blocks. Each, and each of ours, gets its index for a binding.
    pub fn blocks(&self, gl: &Gl, program: glow::Program) -> Vec<Block> {
        let ask = |interface, index, what| {
            let mut number = 0;
            // SAFETY: see the module. One number is asked for.
            unsafe {
                (self.resource)(
                    program.0.get(),
                    interface,
                    index,
                    1,
                    &what,
                    1,
                    std::ptr::null_mut(),
                    &mut number,
                )
            };
            number.max(0) as usize
        };
        let block = |(index, name): (u32, String)| {
            // SAFETY: see the module.
            unsafe { gl.shader_storage_block_binding(program, index, index) };
            blocks::empty(&name, index, true, ask(glow::SHADER_STORAGE_BLOCK, index, glow::BUFFER_DATA_SIZE))
        };
        let mut all: Vec<Block> =
            (0..).zip(self.names(program, glow::SHADER_STORAGE_BLOCK)).map(block).collect();
        for (index, name) in (0..).zip(self.names(program, glow::BUFFER_VARIABLE)) {
            let ask = |what| ask(glow::BUFFER_VARIABLE, index, what);
            let dimension = |length, stride| Dimension {
                length: Some(ask(length)).filter(|&length| length > 0),
                stride: ask(stride),
            };
            let [offset, line, is_row_major] =
                [glow::OFFSET, glow::MATRIX_STRIDE, glow::IS_ROW_MAJOR].map(ask);
            let innermost = name.ends_with("[0]").then(|| dimension(glow::ARRAY_SIZE, glow::ARRAY_STRIDE));
            let mut member: BlockMember =
                blocks::placed(&name, ask(glow::TYPE) as u32, offset, (line, is_row_major == 1), innermost);
            // Of an outermost array of structs or of arrays, only the first element is listed.
            let outermost = dimension(glow::TOP_LEVEL_ARRAY_SIZE, glow::TOP_LEVEL_ARRAY_STRIDE);
            if member.name.contains("[0]") && outermost.stride > 0 {
                member.name = member.name.replacen("[0]", "[]", 1);
                member.arrays.insert(0, outermost);
            }
            all.get_mut(ask(glow::BLOCK_INDEX))
                .into_iter()
                .for_each(|block| block.members.push(member.clone()));
        }
        all.retain(|block| !RESULT_BLOCKS.contains(&&*block.name));
        all
    }
}
