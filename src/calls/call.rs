//! One call. Its arguments go by the registry's names, so the variants of a function are read alike.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer};

use super::registry::{self, Function};
use crate::{
    counts::counted,
    preset::{Choice, Mode},
};

#[derive(Clone, Deserialize)]
pub struct Call {
    #[serde(deserialize_with = "function")]
    pub function: &'static Function,
    pub arguments: Vec<Argument>,
    pub result: f64,
    /// What `glGetError` gave after it.
    pub error: u32,
    /// 0 where that is not known.
    pub stack: u32,
    /// A call that may crash is also sent before it is made.
    pub has_returned: bool,
}

fn function<'de, D: Deserializer<'de>>(from: D) -> Result<&'static Function, D::Error> {
    Ok(registry::function(<&str>::deserialize(from)?).unwrap_or(&registry::OTHER))
}

#[derive(Clone, Deserialize)]
pub enum Argument {
    /// Also a pointer that was not followed.
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
    /// With the type of a page's typed array, or 0.
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>, u32),
    /// So many bytes, which were not sent or are no longer kept.
    Omitted(u64),
    /// A page's image, as RGBA rows that need no unpacking.
    Texels(#[serde(with = "serde_bytes")] Vec<u8>),
    /// An argument of a preset's own call as C has it, with its value where that is known.
    #[serde(skip)]
    Expression(String, Option<f64>),
}

/// Which call something came from: its number in the program's run, and its stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark {
    pub call: u64,
    pub stack: u32,
}

/// One of OpenGL's objects, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object {
    Buffer(u32),
    VertexArray(u32),
    Program(u32),
    Texture(u32),
    Renderbuffer(u32),
    Framebuffer(u32),
}

impl Object {
    pub(super) fn of(parameter: &str, name: u32) -> Option<Self> {
        Some(match parameter {
            _ if name == 0 => return None,
            "buffer" | "buffers" => Self::Buffer(name),
            "array" | "arrays" | "vaobj" => Self::VertexArray(name),
            "program" => Self::Program(name),
            "texture" | "textures" => Self::Texture(name),
            "renderbuffer" | "renderbuffers" => Self::Renderbuffer(name),
            "framebuffer" | "framebuffers" => Self::Framebuffer(name),
            _ => return None,
        })
    }

    /// What to call it where the source does not say.
    fn numbered(self) -> String {
        match self {
            Self::Buffer(name) => format!("buffer{name}"),
            Self::VertexArray(name) => format!("array{name}"),
            Self::Program(name) => format!("program{name}"),
            Self::Texture(name) => format!("texture{name}"),
            Self::Renderbuffer(name) => format!("renderbuffer{name}"),
            Self::Framebuffer(name) => format!("framebuffer{name}"),
        }
    }
}

/// What the program's source calls its objects.
#[derive(Default)]
pub struct Names(pub HashMap<Object, String>);

impl Names {
    pub fn of(&self, object: Object) -> String {
        self.0.get(&object).cloned().unwrap_or_else(|| object.numbered())
    }
}

impl Call {
    pub fn name(&self) -> &'static str {
        self.function.name
    }

    pub fn get(&self, parameter: &str) -> Option<&Argument> {
        self.arguments.get(self.function.parameters.iter().position(|(name, _)| *name == parameter)?)
    }

    pub fn has(&self, parameter: &str) -> bool {
        self.get(parameter).is_some()
    }

    pub fn number(&self, parameter: &str) -> Option<f64> {
        self.numbers(parameter).first().copied()
    }

    /// One number is a list of one.
    pub fn numbers(&self, parameter: &str) -> &[f64] {
        self.get(parameter).map_or(&[], Argument::numbers)
    }

    /// 0 where the function has no such parameter, as for the next three.
    pub fn integer(&self, parameter: &str) -> i64 {
        self.number(parameter).unwrap_or_default() as i64
    }

    /// A constant, or an object's name.
    pub fn unsigned(&self, parameter: &str) -> u32 {
        self.integer(parameter) as u32
    }

    pub fn size(&self, parameter: &str) -> usize {
        self.number(parameter).unwrap_or_default() as usize
    }

    pub fn text(&self, parameter: &str) -> &str {
        if let Some(Argument::Text(text)) = self.get(parameter) { text } else { "" }
    }

    /// The first of these parameters that the function has.
    pub fn either(&self, parameters: &[&str]) -> Option<u32> {
        parameters.iter().find(|name| self.has(name)).map(|name| self.unsigned(name))
    }

    /// Every number from the argument at this place on.
    pub fn numbers_from(&self, place: usize) -> impl Iterator<Item = f64> {
        self.arguments.iter().skip(place).flat_map(Argument::numbers).copied()
    }

    /// Those from the first argument on, and zeros after them.
    pub fn first<const N: usize>(&self) -> [f64; N] {
        let mut all = self.numbers_from(0);
        std::array::from_fn(|_| all.next().unwrap_or_default())
    }

    /// The objects that it names, each with its argument's place.
    pub fn objects(&self) -> impl Iterator<Item = (usize, Object)> {
        let all = self.function.parameters.iter().zip(&self.arguments).enumerate();
        all.filter(|(_, ((_, kind), _))| *kind == "GLuint").filter_map(|(place, ((name, _), argument))| {
            let &[number] = argument.numbers() else { return None };
            Some((place, Object::of(name, number as u32)?))
        })
    }

    /// Without what is too long to show.
    pub fn abridged(mut self) -> Self {
        for argument in &mut self.arguments {
            match argument {
                Argument::Bytes(bytes, _) | Argument::Texels(bytes) => {
                    *argument = Argument::Omitted(bytes.len() as u64)
                }
                Argument::Text(text) if text.len() > 60 => *argument = Argument::Omitted(text.len() as u64),
                Argument::Numbers(numbers) if numbers.len() > 16 => *numbers = numbers[..16].to_vec(),
                _ => {}
            }
        }
        self
    }

    /// Each argument as a program would have it.
    pub fn spelt_arguments(&self) -> Vec<String> {
        let spelt = |(&(name, kind), argument): (&(&str, &str), &Argument)| match argument {
            Argument::Number(number) => spelt_number(name, kind, *number),
            Argument::Numbers(numbers) if numbers.len() > 4 => "[…]".to_owned(),
            Argument::Numbers(numbers) => {
                let all: Vec<String> =
                    numbers.iter().map(|number| spelt_number(name, kind, *number)).collect();
                format!("[{}]", all.join(", "))
            }
            Argument::Text(text) => format!("{text:?}"),
            Argument::Bytes(bytes, _) | Argument::Texels(bytes) => counted(bytes.len(), "byte"),
            Argument::Omitted(_) if self.has("size") => "[…]".to_owned(),
            Argument::Omitted(bytes) => counted(*bytes, "byte"),
            Argument::Expression(text, _) => text.clone(),
        };
        self.function.parameters.iter().zip(&self.arguments).map(spelt).collect()
    }
}

fn spelt_number(parameter: &str, kind: &str, number: f64) -> String {
    const CLEARED: [(u32, &str); 3] = [
        (glow::COLOR_BUFFER_BIT, "GL_COLOR_BUFFER_BIT"),
        (glow::DEPTH_BUFFER_BIT, "GL_DEPTH_BUFFER_BIT"),
        (glow::STENCIL_BUFFER_BIT, "GL_STENCIL_BUFFER_BIT"),
    ];
    let whole = number as u32;
    match (kind, parameter) {
        ("GLenum", "mode") if let Some(mode) = Mode::from_gl(whole) => format!("GL_{}", mode.gl_name()),
        ("GLenum", _) | ("GLint", "param" | "internalformat") => registry::spelt(whole),
        ("GLbitfield", "mask") if whole != 0 && whole & !0x4500 == 0 => {
            let set: Vec<_> =
                CLEARED.iter().filter(|(bit, _)| whole & bit != 0).map(|(_, name)| *name).collect();
            set.join(" | ")
        }
        // The text of a call that was refused is not read.
        ("GLchar", _) => "…".to_owned(),
        ("GLboolean", _) => (whole != 0).to_string(),
        ("GLfloat", _) => (number as f32).to_string(),
        _ => number.to_string(),
    }
}

impl Argument {
    fn numbers(&self) -> &[f64] {
        match self {
            Self::Number(number) | Self::Expression(_, Some(number)) => std::slice::from_ref(number),
            Self::Numbers(numbers) => numbers,
            _ => &[],
        }
    }
}
