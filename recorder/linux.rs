//! Linux: the library is preloaded, so its symbols come before the driver's. A program that looks functions up gets
//! the hooks from `dlsym` and from each `GetProcAddress`.

#![allow(non_snake_case, reason = "the hooks have the names of what they stand in for")]

use std::{
    arch::naked_asm,
    env,
    ffi::{CStr, c_char},
    fs::File,
    mem::transmute_copy,
    os::unix::{ffi::OsStringExt, fs::FileExt},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    context,
    hooks::{self, Function},
    recorder,
};

const RTLD_NEXT: usize = usize::MAX;
const RTLD_LAZY_NOLOAD: i32 = 5;
const RTLD_DL_LINKMAP: i32 = 2;
const LIBRARIES: [&CStr; 5] =
    [c"libGL.so.1", c"libOpenGL.so.0", c"libGLESv2.so.2", c"libGLX.so.0", c"libEGL.so.1"];

unsafe extern "C" {
    fn dlvsym(library: usize, symbol: *const c_char, version: *const c_char) -> usize;
    fn dlopen(name: *const c_char, flags: i32) -> usize;
    fn dlerror() -> usize;
    fn dladdr1(address: usize, info: *mut [usize; 4], map: *mut *const [usize; 2], flags: i32) -> i32;
    #[link_name = "backtrace"]
    fn return_addresses(addresses: *mut usize, most: i32) -> i32;
}

#[derive(Clone, Copy, Default)]
pub struct Surface {
    is_egl: bool,
    display: usize,
    handle: usize,
}

impl Surface {
    pub unsafe fn size(self) -> [usize; 2] {
        let Self { is_egl, display, handle } = self;
        let side = |[of_glx, of_egl]: [u32; 2]| {
            let mut pixels = 0;
            match (handle, is_egl) {
                (0, _) => {}
                (_, true) => {
                    gl!(eglQuerySurface(display => usize, handle => usize, of_egl => u32, &mut pixels => *mut u32))
                }
                (_, false) => {
                    gl!(glXQueryDrawable(display => usize, handle => usize, of_glx => u32, &mut pixels => *mut u32))
                }
            }
            pixels as usize
        };
        // The constants for the width, and for the height.
        [[0x801D, 0x3057], [0x801E, 0x3056]].map(side)
    }
}

macro_rules! system_hooks {
    ($($index:literal $name:ident($($value:ident: $type:ty),*) -> $result:ty = |$real:ident| $body:expr;)*) => {
        pub static HOOKS: [Function; [$($index),*].len()] =
            [$(Function::new(concat!(stringify!($name), "\0"), $name as _)),*];

        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($value: $type),*) -> $result {
            let $real = || HOOKS[$index].real::<unsafe extern "C" fn($($type),*) -> $result>()($($value),*);
            $body
        })*
    };
}

system_hooks! {
    0 glXGetProcAddressARB(name: *const c_char) -> usize = |real| hooks::in_place_of(CStr::from_ptr(name), real());
    1 glXGetProcAddress(name: *const c_char) -> usize = |real| hooks::in_place_of(CStr::from_ptr(name), real());
    2 eglGetProcAddress(name: *const c_char) -> usize = |real| hooks::in_place_of(CStr::from_ptr(name), real());
    3 glXMakeCurrent(display: usize, handle: usize, context: usize) -> u32 =
        |real| made_current(real(), context, Surface { is_egl: false, display, handle });
    4 glXMakeContextCurrent(display: usize, handle: usize, read: usize, context: usize) -> u32 =
        |real| made_current(real(), context, Surface { is_egl: false, display, handle });
    5 eglMakeCurrent(display: usize, handle: usize, read: usize, context: usize) -> u32 =
        |real| made_current(real(), context, Surface { is_egl: true, display, handle });
    6 glXSwapBuffers(display: usize, surface: usize) -> u32 = |real| recorder::swap(real);
    7 eglSwapBuffers(display: usize, surface: usize) -> u32 = |real| recorder::swap(real);
    8 eglSwapBuffersWithDamageKHR(display: usize, surface: usize, damage: usize, count: i32) -> u32 =
        |real| recorder::swap(real);
    9 eglSwapBuffersWithDamageEXT(display: usize, surface: usize, damage: usize, count: i32) -> u32 =
        |real| recorder::swap(real);
}

unsafe fn made_current(has_worked: u32, context: usize, surface: Surface) -> u32 {
    if has_worked != 0 {
        context::make_current(context, surface);
    }
    has_worked
}

unsafe extern "C" fn real_dlsym() -> unsafe extern "C" fn(usize, *const c_char) -> usize {
    static ADDRESS: AtomicUsize = AtomicUsize::new(0);
    if ADDRESS.load(Relaxed) == 0 {
        let version = if cfg!(target_arch = "x86_64") { c"GLIBC_2.2.5" } else { c"GLIBC_2.17" };
        ADDRESS.store(dlvsym(RTLD_NEXT, c"dlsym".as_ptr(), version.as_ptr()), Relaxed);
    }
    transmute_copy(&ADDRESS.load(Relaxed))
}

/// The function that is to answer a `dlsym`. A sanitizer asks before the C library works, so the name is read by hand.
unsafe extern "C" fn choose_dlsym(library: usize, name: *const u8) -> usize {
    let start = name.add(usize::from(*name == b'e'));
    let is_opengl = *start == b'g' && *start.add(1) == b'l' && (*start.add(2)).is_ascii_uppercase();
    if is_opengl && library != RTLD_NEXT {
        hooking_dlsym as *const () as usize
    } else {
        real_dlsym() as usize
    }
}

unsafe extern "C" fn hooking_dlsym(library: usize, name: *const c_char) -> usize {
    hooks::in_place_of(CStr::from_ptr(name), real_dlsym()(library, name))
}

/// It jumps and does not call, since the real one goes by its caller's address for `RTLD_NEXT`.
#[unsafe(no_mangle)]
#[unsafe(naked)]
unsafe extern "C" fn dlsym(library: usize, name: *const c_char) -> usize {
    #[cfg(target_arch = "x86_64")]
    naked_asm!("push rdi", "push rsi", "push rsi", "call {}", "pop rsi", "pop rsi", "pop rdi", "jmp rax", sym choose_dlsym);
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "stp x0, x1, [sp, -32]!", "str x30, [sp, 16]", "bl {}", "mov x16, x0",
        "ldr x30, [sp, 16]", "ldp x0, x1, [sp], 32", "br x16", sym choose_dlsym
    );
}

/// The driver's own function, from whichever of its libraries the program has loaded.
pub unsafe fn find(symbol: &CStr) -> usize {
    let loaded = LIBRARIES.iter().map(|name| dlopen(name.as_ptr(), RTLD_LAZY_NOLOAD)).filter(|&it| it != 0);
    let exported =
        [RTLD_NEXT].into_iter().chain(loaded).map(|library| real_dlsym()(library, symbol.as_ptr()));
    let loaders = HOOKS[..3].iter().filter_map(Function::known);
    let given = loaders
        .map(|it| transmute_copy::<_, unsafe extern "C" fn(*const c_char) -> usize>(&it)(symbol.as_ptr()));
    let found = exported.chain(given).find(|&address| address != 0);
    // What was not found on the way is not the program's error.
    dlerror();
    found.unwrap_or(0)
}

pub unsafe fn in_any_module(symbol: &CStr) -> usize {
    let address = real_dlsym()(0, symbol.as_ptr());
    dlerror();
    address
}

pub unsafe fn backtrace(most: usize) -> Vec<usize> {
    let mut addresses = vec![0; most];
    let count = return_addresses(addresses.as_mut_ptr(), most as i32);
    addresses.truncate(count as usize);
    addresses
}

/// The file that code came from, and its address there.
pub unsafe fn module_of(address: usize) -> Option<(Vec<u8>, usize)> {
    let mut map = std::ptr::null();
    (dladdr1(address, &mut [0; 4], &mut map, RTLD_DL_LINKMAP) != 0).then_some(())?;
    let [shift, name] = *map;
    let file = match CStr::from_ptr(name as _).to_bytes() {
        [] => env::current_exe().ok()?.into_os_string().into_vec(),
        name => name.to_vec(),
    };
    Some((file, address - shift))
}

/// `None` where not all of it is there.
pub fn read_memory(address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    File::open("/proc/self/mem").and_then(|memory| memory.read_exact_at(&mut bytes, address as u64)).ok()?;
    Some(bytes)
}
