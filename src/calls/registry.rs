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

fn constants() -> impl DoubleEndedIterator<Item = (u32, &'static str)> {
    include_str!(concat!(env!("OUT_DIR"), "/constants.txt")).lines().filter_map(|line| {
        let (value, name) = line.split_once(' ')?;
        let number = value.strip_prefix("0x").map_or(value.parse(), |digits| u32::from_str_radix(digits, 16));
        Some((number.ok()?, name))
    })
}

/// `GL_TEXTURE_2D`. Small numbers have many names, and get none.
pub fn constant(value: u32) -> Option<&'static str> {
    // The oldest name is the one to keep.
    static ALL: LazyLock<HashMap<u32, &str>> =
        LazyLock::new(|| constants().rev().filter(|(value, _)| *value >= 0x100).collect());
    ALL.get(&value).copied()
}

/// That of `TEXTURE_2D`.
pub fn value(name: &str) -> Option<u32> {
    static ALL: LazyLock<HashMap<&str, u32>> =
        LazyLock::new(|| constants().map(|(value, name)| (name.trim_start_matches("GL_"), value)).collect());
    ALL.get(name).copied()
}

/// Its name, or else its number.
pub fn spelt(value: u32) -> String {
    constant(value).map_or_else(|| value.to_string(), str::to_owned)
}
