//! Loading the recorder into a Windows process that has not started to run. Vertexlab does that for the program, and
//! the recorder for the program's children.

use std::{io, os::windows::ffi::OsStrExt, path::Path};

pub const CREATE_SUSPENDED: u32 = 4;
const COMMIT_AND_RESERVE: u32 = 0x3000;
const READ_AND_WRITE: u32 = 4;
const PATIENCE_MILLISECONDS: u32 = 10_000;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn VirtualAllocEx(process: usize, at: usize, size: usize, kind: u32, access: u32) -> usize;
    fn WriteProcessMemory(process: usize, at: usize, bytes: *const u16, size: usize, written: usize) -> i32;
    fn CreateRemoteThread(
        process: usize,
        _: usize,
        _: usize,
        start: usize,
        with: usize,
        _: u32,
        _: usize,
    ) -> usize;
    fn WaitForSingleObject(handle: usize, milliseconds: u32) -> u32;
    fn CloseHandle(handle: usize) -> i32;
    fn IsWow64Process(process: usize, is_32_bits: *mut i32) -> i32;
    pub fn GetModuleHandleA(name: *const u8) -> usize;
    pub fn GetProcAddress(module: usize, name: *const u8) -> usize;
}

/// # Safety
/// `process` is the handle of a suspended process.
pub unsafe fn inject(process: usize, library: &Path) -> io::Result<()> {
    let path: Vec<u16> = library.as_os_str().encode_wide().chain([0]).collect();
    let mut is_32_bits = 0;
    // SAFETY: the path ends in a zero, and system libraries lie at one address in every process.
    unsafe {
        if IsWow64Process(process, &mut is_32_bits) != 0 && is_32_bits != 0 {
            return Err(io::Error::other("it is a 32-bit program, so build it for x64"));
        }
        let load =
            GetProcAddress(GetModuleHandleA(c"kernel32".as_ptr().cast()), c"LoadLibraryW".as_ptr().cast());
        let copy = VirtualAllocEx(process, 0, 2 * path.len(), COMMIT_AND_RESERVE, READ_AND_WRITE);
        let is_written = WriteProcessMemory(process, copy, path.as_ptr(), 2 * path.len(), 0) != 0;
        match if is_written { CreateRemoteThread(process, 0, 0, load, copy, 0, 0) } else { 0 } {
            0 => return Err(io::Error::last_os_error()),
            thread => (WaitForSingleObject(thread, PATIENCE_MILLISECONDS), CloseHandle(thread)),
        };
    }
    Ok(())
}
