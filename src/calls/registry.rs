//! The names of OpenGL's functions, parameters and constants, which the build takes from Khronos's registry.

use std::{collections::HashMap, sync::LazyLock};

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// Each with its type, less any `*`.
    pub parameters: Vec<(&'static str, &'static str)>,
}

/// Stands for a function of WebGL or of an extension that OpenGL does not have.
pub static OTHER: Function = Function { name: "an extension's function", parameters: Vec::new() };

pub fn function(name: &str) -> Option<&'static Function> {
    static ALL: LazyLock<HashMap<&str, Function>> = LazyLock::new(|| {
        let function = |line: &'static str| {
            let name = line.split(' ').next()?;
            let parameters = line.split(' ').filter_map(|word| word.split_once(':')).collect();
            Some((name, Function { name, parameters }))
        };
        include_str!(concat!(env!("OUT_DIR"), "/functions.txt")).lines().filter_map(function).collect()
    });
    ALL.get(name)
}

/// `GL_TEXTURE_2D`. Small numbers have many names, and get none.
pub fn constant(value: u32) -> Option<&'static str> {
    static ALL: LazyLock<HashMap<u32, &str>> = LazyLock::new(|| {
        let constant = |line: &'static str| {
            let (value, name) = line.strip_prefix("0x")?.split_once(' ')?;
            Some((u32::from_str_radix(value, 16).ok().filter(|&value| value >= 0x100)?, name))
        };
        // The oldest name is the one to keep.
        include_str!(concat!(env!("OUT_DIR"), "/constants.txt")).lines().rev().filter_map(constant).collect()
    });
    ALL.get(&value).copied()
}

/// Its name, or else its number.
pub fn spelt(value: u32) -> String {
    constant(value).map_or_else(|| value.to_string(), str::to_owned)
}
