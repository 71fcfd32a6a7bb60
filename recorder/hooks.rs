//! A function for each of OpenGL's, which the program calls in its place.

#![allow(non_snake_case, clippy::too_many_arguments, reason = "these are OpenGL's own signatures")]

use std::{
    ffi::CStr,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    arguments::{Content, Length, Number, read},
    context,
    recorder::intercept,
    system,
};

pub struct Function {
    /// Ends in a zero byte.
    symbol: &'static str,
    /// Without an extension's suffix.
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Content)],
    hook: *const (),
    real: Real,
}

// SAFETY: `hook` points to code.
unsafe impl Sync for Function {}

/// The driver's own function.
pub struct Real(AtomicUsize);

impl Real {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    /// `symbol` ends in a zero byte. Gives 0 where the driver has no such function.
    pub unsafe fn get(&self, symbol: &str) -> usize {
        if self.0.load(Relaxed) == 0 {
            self.0.store(system::find(CStr::from_bytes_with_nul_unchecked(symbol.as_bytes())), Relaxed);
        }
        self.0.load(Relaxed)
    }
}

impl Function {
    /// One that is written by hand.
    pub const fn new(symbol: &'static str, hook: *const ()) -> Self {
        Self { symbol, name: "", parameters: &[], hook, real: Real::new() }
    }

    /// `F` is the function's pointer type. A program that calls what no driver has would have crashed by itself.
    pub unsafe fn real<F>(&self) -> F {
        std::mem::transmute_copy(&self.real.get(self.symbol))
    }

    /// The driver's function, if the program has asked for it.
    #[cfg(not(windows))]
    pub fn known(&self) -> Option<usize> {
        Some(self.real.0.load(Relaxed)).filter(|&address| address != 0)
    }

    fn key(&self) -> &[u8] {
        self.symbol.trim_end_matches('\0').as_bytes()
    }
}

pub fn named(symbol: &CStr) -> Option<&'static Function> {
    let found = FUNCTIONS.binary_search_by_key(&symbol.to_bytes(), Function::key);
    let mut others = system::HOOKS.iter().chain([&GET_ERROR]);
    found.map(|index| &FUNCTIONS[index]).ok().or_else(|| others.find(|it| it.key() == symbol.to_bytes()))
}

/// What the program gets where it asks for a function, and the system answers `real`.
pub unsafe fn in_place_of(symbol: &CStr, real: usize) -> usize {
    match named(symbol) {
        // The system may have found the hook itself, which is no sign that a driver has the function.
        Some(function) if real == function.hook as usize => real * usize::from(function.real::<usize>() != 0),
        Some(function) if real != 0 => {
            function.real.0.store(real, Relaxed);
            function.hook as usize
        }
        _ => real,
    }
}

static GET_ERROR: Function = Function::new("glGetError\0", glGetError as _);

/// The recorder asks for errors after every call, and keeps them for the program.
#[unsafe(no_mangle)]
unsafe extern "system" fn glGetError() -> u32 {
    context::take_error().unwrap_or_else(|| GET_ERROR.real::<unsafe extern "system" fn() -> u32>()())
}

macro_rules! hooks {
    ($($index:literal $symbol:ident $name:literal
        ($($value:ident $parameter:literal $type:ty = $content:expr),*) $result:ty;)*) => {
        /// In the order of their symbols.
        static FUNCTIONS: [Function; [$($index),*].len()] = [$(Function {
            name: $name,
            parameters: &[$(($parameter, $content)),*],
            ..Function::new(concat!(stringify!($symbol), "\0"), $symbol as _)
        }),*];

        $(#[cfg_attr(unix, unsafe(no_mangle))]
        #[allow(clippy::unused_unit, reason = "every hook has one form")]
        unsafe extern "system" fn $symbol($($value: $type),*) -> $result {
            let function = &FUNCTIONS[$index];
            let real: unsafe extern "system" fn($($type),*) -> $result = function.real();
            Number::from_f64(intercept(function, &[$($value.to_f64()),*], &|| real($($value),*).to_f64()))
        })*
    };
}

include!(concat!(env!("OUT_DIR"), "/hooks.rs"));
