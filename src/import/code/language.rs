//! The families of languages, and how to tell them apart.

use std::path::Path;

use super::among;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// C, C++ and GLSL.
    C,
    /// Java and C#.
    Java,
    /// JavaScript and TypeScript, and bare numbers that show no language.
    JavaScript,
    Python,
    Rust,
}

/// Fragments that are typical of each language. Where pasted text has no name to go by, each of these counts for its
/// language. `^` starts a line.
const SIGNS: [(Language, &str); 5] = [
    (
        Language::JavaScript,
        "^var |^function |^export |^async |=> {|===|gl.bind|gl.draw|gl.buffer|gl.vertex|gl.FLOAT|gl.ARRAY\
         |gl.TRIANGLE|Array(|Array.|Math.|document.|twgl.",
    ),
    (
        Language::C,
        "^#include|^#define|^struct |^typedef |^float |^void |^int |^unsigned |^static const |^const float \
         |^const char|^const vec|^vec|float[](|^GL|sizeof(|offsetof(|void*|void *|glm::|std::|GLfloat |GLuint |NULL|nullptr|GL_FALSE",
    ),
    (
        Language::Java,
        "^public |^private |^import org.|^import static |^using System|^using Open|^float[] |^int[] |^short[] \
         |^byte[] |^uint[] |[] {|[]{|= new Vector|new List<|.BYTES)|.BYTES,|FloatBuffer|BufferUtils|Target.ArrayBuffer|PointerType.|.length *",
    ),
    (
        Language::Python,
        "^def |^from |^# |^import numpy|^import glfw|^import pygame|^array(|np.|numpy.|ctypes.|c_void_p|dtype\
         |.nbytes|.itemsize|None)|\"\"\"|math.|GL_FALSE|array.array",
    ),
    (
        Language::Rust,
        "^fn |^pub |^use |^let mut |^unsafe |^#[|gl::|glow::|vec![|&[|f32;|f32,|f32]|u32;|u16;|u8;|i32;|size_of\
         | as *const|Some(|.unwrap()|_f32(|f32::|.as_ptr()",
    ),
];

impl Language {
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let lists = [
            (Self::C, "c cc cpp cxx h hh hpp"),
            (Self::Java, "java cs"),
            (Self::JavaScript, "js mjs ts"),
            (Self::Python, "py"),
            (Self::Rust, "rs"),
        ];
        lists.into_iter().find(|(_, list)| among(&extension, list)).map(|(language, _)| language)
    }

    pub fn of_text(text: &str) -> Self {
        // What is between the two ends of a very long text is numbers.
        let (head, tail) = text.split_at(text.floor_char_boundary(50_000));
        let tail = &tail[tail.floor_char_boundary(tail.len().saturating_sub(10_000))..];
        let lines = head.lines().chain(tail.lines()).map(str::trim);
        let lines: Vec<&str> = lines.filter(|line| !line.starts_with("//")).collect();
        let sample = format!("^{}", lines.join("^"));
        let ends_statements = lines.iter().any(|line| line.ends_with(';'));
        let score = |(language, signs): &(Self, &str)| {
            let count = signs.split('|').filter(|sign| sample.contains(sign)).count() * 2;
            match language {
                // A shader in a string has semicolons too, so they only break ties.
                Self::Python if count > 0 && !ends_statements => count + 1,
                Self::C if count == 0 && (sample.contains("] = {") || sample.contains("]={")) => 1,
                _ => count,
            }
        };
        SIGNS.into_iter().rev().max_by_key(score).map_or(Self::JavaScript, |(language, _)| language)
    }

    /// Whether a declaration starts with its type.
    pub fn is_like_c(self) -> bool {
        matches!(self, Self::C | Self::Java)
    }

    /// Whether `1 / 2` is 0.
    pub fn divides_whole(self) -> bool {
        !matches!(self, Self::JavaScript | Self::Python)
    }

    /// Whether assigning a struct or a vector copies it.
    pub fn copies(self) -> bool {
        matches!(self, Self::C | Self::Rust)
    }
}
