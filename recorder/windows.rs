//! Windows: the hooks are written into the import table of every module, whenever one is loaded. A program that looks
//! functions up gets them from `GetProcAddress` and `wglGetProcAddress`.

#![allow(non_snake_case, clippy::too_many_arguments, reason = "the hooks are what they stand in for")]

use std::{
    ffi::{CStr, c_char},
    mem::transmute_copy,
};

use crate::{
    context,
    hooks::{self, Function},
    inject::{self, CREATE_SUSPENDED, GetModuleHandleA, inject},
    recorder,
};

const THIS_PROCESS: usize = usize::MAX;
const PROCESS_ATTACH: u32 = 1;
const NO_CRASH_DIALOG: u32 = 2;
const READ_AND_WRITE: u32 = 4;
const FROM_ADDRESS_UNCOUNTED: u32 = 6;
/// Offsets in a module: of the header's address, and from the header to the imports' address.
const HEADER: usize = 0x3C;
const IMPORTS: usize = 0x90;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn K32EnumProcessModules(process: usize, modules: *mut usize, bytes: u32, needed: *mut u32) -> i32;
    fn GetModuleHandleExW(flags: u32, address: usize, module: *mut usize) -> i32;
    fn GetModuleFileNameW(module: usize, name: *mut u16, most: u32) -> u32;
    fn GetWindowsDirectoryW(name: *mut u16, most: u32) -> u32;
    fn VirtualProtect(address: *mut usize, size: usize, access: u32, before: *mut u32) -> i32;
    fn ReadProcessMemory(process: usize, from: usize, to: *mut u8, size: usize, read: usize) -> i32;
    fn RtlCaptureStackBackTrace(skipped: u32, most: u32, addresses: *mut usize, hash: usize) -> u16;
    fn ResumeThread(thread: usize) -> u32;
    fn SetErrorMode(mode: u32) -> u32;
    fn GetLastError() -> u32;
    fn SetLastError(error: u32);
}

/// A device context.
#[derive(Clone, Copy, Default)]
pub struct Surface(usize);

impl Surface {
    pub unsafe fn size(self) -> [usize; 2] {
        let mut rectangle = [0; 4];
        let window = gl!(WindowFromDC(self.0 => usize) -> usize);
        gl!(GetClientRect(window => usize, &mut rectangle => *mut [u32; 4]) -> i32);
        [rectangle[2] as usize, rectangle[3] as usize]
    }
}

macro_rules! system_hooks {
    ($($index:literal $name:ident($($value:ident),*) = |$real:ident| $body:expr;)*) => {
        pub static HOOKS: [Function; [$($index),*].len()] =
            [$(Function::new(concat!(stringify!($name), "\0"), $name as _)),*];

        $(unsafe extern "system" fn $name($($value: usize),*) -> usize {
            let $real: unsafe extern "system" fn($($value: usize),*) -> usize = HOOKS[$index].real();
            $body
        })*
    };
}

system_hooks! {
    0 wglGetProcAddress(name) = |real| hooks::in_place_of(CStr::from_ptr(name as _), real(name));
    // A small number is an ordinal, and no name.
    1 GetProcAddress(module, name) = |real| match name {
        ..0x1_0000 => real(module, name),
        _ if !is_system(module) => real(module, name),
        _ => hooks::in_place_of(CStr::from_ptr(name as _), real(module, name)),
    };
    2 wglMakeCurrent(surface, context) = |real| {
        let result = real(surface, context);
        if result as u32 != 0 {
            context::make_current(context, Surface(surface));
        }
        result
    };
    3 SwapBuffers(surface) = |real| recorder::swap(|| real(surface));
    4 wglSwapBuffers(surface) = |real| recorder::swap(|| real(surface));
    5 wglSwapLayerBuffers(surface, planes) = |real| recorder::swap(|| real(surface, planes));
    6 LoadLibraryA(name) = |real| loaded(real(name));
    7 LoadLibraryW(name) = |real| loaded(real(name));
    8 LoadLibraryExA(name, file, flags) = |real| loaded(real(name, file, flags));
    9 LoadLibraryExW(name, file, flags) = |real| loaded(real(name, file, flags));
    10 CreateProcessA(a, b, c, d, e, flags, g, h, i, child) =
        |real| started(real(a, b, c, d, e, flags | CREATE_SUSPENDED as usize, g, h, i, child), flags, child);
    11 CreateProcessW(a, b, c, d, e, flags, g, h, i, child) =
        |real| started(real(a, b, c, d, e, flags | CREATE_SUSPENDED as usize, g, h, i, child), flags, child);
}

#[unsafe(no_mangle)]
unsafe extern "system" fn DllMain(_: usize, reason: u32, _: usize) -> i32 {
    if reason == PROCESS_ATTACH {
        // A crash must end the program, and not wait in a dialog.
        SetErrorMode(NO_CRASH_DIALOG);
        loaded(1);
    }
    1
}

/// A launcher, such as a virtual environment's `python.exe`, leaves the drawing to a child.
unsafe fn started(result: usize, flags: usize, child: usize) -> usize {
    if result as u32 != 0 {
        let [process, thread] = *(child as *const [usize; 2]);
        std::env::var_os("VERTEXLAB_RECORDER_LIBRARY").map(|library| inject(process, library.as_ref()));
        if flags as u32 & CREATE_SUSPENDED == 0 {
            ResumeThread(thread);
        }
    }
    result
}

unsafe fn loaded(module: usize) -> usize {
    let (error, own) = (GetLastError(), module_at(DllMain as *const () as usize));
    // The first is the program, which may be the system's own `cmd.exe`.
    for (nth, other) in modules().into_iter().enumerate().filter(|_| module != 0) {
        if Some(other) != own && (nth == 0 || !is_system(other)) {
            hook_imports(other);
        }
    }
    SetLastError(error);
    module
}

unsafe fn hook_imports(module: usize) {
    let word = |offset: usize| *((module + offset) as *const u32) as usize;
    let table = word(word(HEADER) + IMPORTS);
    // Each library has five words: its functions' names first, its own name fourth, and their addresses last.
    for library in (table..).step_by(20).take_while(|&library| table != 0 && word(library + 12) != 0) {
        let (names, addresses) = (word(library), (module + word(library + 16)) as *mut usize);
        let entries = (0..).map(|nth| (*((module + names) as *const isize).add(nth), addresses.add(nth)));
        for (name, address) in entries.take_while(|(name, _)| names != 0 && *name != 0).filter(|it| it.0 > 0)
        {
            let name = CStr::from_ptr((module + name as usize + 2) as _);
            if hooks::named(name).is_some() && module_at(*address).is_some_and(|owner| is_system(owner)) {
                let mut access = 0;
                VirtualProtect(address, 8, READ_AND_WRITE, &mut access);
                *address = hooks::in_place_of(name, *address);
                VirtualProtect(address, 8, access, &mut access);
            }
        }
    }
}

unsafe fn modules() -> Vec<usize> {
    let (mut modules, mut bytes) = (vec![0; 1024], 0);
    K32EnumProcessModules(THIS_PROCESS, modules.as_mut_ptr(), 8 * 1024, &mut bytes);
    modules.truncate(bytes as usize / 8);
    modules
}

unsafe fn module_at(address: usize) -> Option<usize> {
    let mut module = 0;
    (GetModuleHandleExW(FROM_ADDRESS_UNCOUNTED, address, &mut module) != 0).then_some(module)
}

fn path(fill: impl FnOnce(*mut u16, u32) -> u32) -> String {
    let mut letters = [0; 1024];
    let length = fill(letters.as_mut_ptr(), 1024) as usize;
    String::from_utf16_lossy(&letters[..length.min(1024)])
}

/// The system's modules and the graphics driver call one another, and are left as they are.
unsafe fn is_system(module: usize) -> bool {
    let file = path(|to, most| GetModuleFileNameW(module, to, most)).to_lowercase();
    file.starts_with(&path(|to, most| GetWindowsDirectoryW(to, most)).to_lowercase())
        || file.ends_with("opengl32.dll")
}

/// The system's or the driver's own function.
pub unsafe fn find(symbol: &CStr) -> usize {
    let exported = |module: &CStr, symbol: &CStr| match GetModuleHandleA(module.as_ptr().cast()) {
        0 => None,
        module => {
            Some(inject::GetProcAddress(module, symbol.as_ptr().cast())).filter(|&address| address != 0)
        }
    };
    let from_driver = || {
        let load: unsafe extern "system" fn(*const c_char) -> usize =
            transmute_copy(&exported(c"opengl32", c"wglGetProcAddress")?);
        Some(load(symbol.as_ptr()))
    };
    let mut modules = [c"kernel32", c"user32", c"gdi32", c"opengl32"].into_iter();
    modules.find_map(|module| exported(module, symbol)).or_else(from_driver).unwrap_or(0)
}

pub unsafe fn in_any_module(symbol: &CStr) -> usize {
    let mut addresses =
        modules().into_iter().map(|module| inject::GetProcAddress(module, symbol.as_ptr().cast()));
    addresses.find(|&address| address != 0).unwrap_or(0)
}

pub unsafe fn backtrace(most: usize) -> Vec<usize> {
    let mut addresses = vec![0; most];
    let count = RtlCaptureStackBackTrace(0, most as u32, addresses.as_mut_ptr(), 0);
    addresses.truncate(count.into());
    addresses.retain(|&address| address != 0);
    addresses
}

/// The file that code came from, and its address from that file's start.
pub unsafe fn module_of(address: usize) -> Option<(Vec<u8>, usize)> {
    let module = module_at(address)?;
    Some((path(|to, most| GetModuleFileNameW(module, to, most)).into_bytes(), address - module))
}

/// `None` where not all of it is there.
pub unsafe fn read_memory(address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    (ReadProcessMemory(THIS_PROCESS, address, bytes.as_mut_ptr(), length, 0) != 0).then_some(bytes)
}
