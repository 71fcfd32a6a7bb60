//! A program's calls, in no language yet. Names are in snake case, and OpenGL's own have no `gl` or `GL_`.

use std::{borrow::Cow, sync::Arc};

use super::table::Table;
use crate::{
    glsl::{Scalar, Sources},
    preset::{Bitmap, Component, FieldPath, Real, Text},
};

#[derive(Default)]
pub struct Code<'a> {
    /// Each shader's variable, and its text in the language's dialect.
    pub shaders: Vec<(String, Text)>,
    /// Each program's shaders, with the first draw that has them.
    pub programs: Vec<(usize, Sources)>,
    pub setup: Vec<Step>,
    /// The calls of every frame, which may use `width` and `height` like the setup, and also `mouse_x` and `mouse_y`.
    pub frame: Vec<Step>,
    /// Data that is too large to read, by the file's name without its extension.
    pub attachments: Vec<(String, Attachment<'a>)>,
    pub uses_stencil: bool,
    /// The OpenGL version that the shaders need, such as 330.
    pub version: u32,
    pub refusals: Vec<String>,
}

impl Code<'_> {
    /// The size of the array of that name.
    pub fn bytes_in(&self, array: &str) -> usize {
        let declared = self.setup.iter().find_map(|step| match &step.statement {
            Statement::Table(table) if table.name == array => Some(table.bytes()),
            Statement::Zeros(name, bytes) if name == array => Some(*bytes),
            _ => None,
        });
        let attached = || match self.attachments.iter().find(|(name, _)| name == array)? {
            (_, Attachment::Bytes(bytes)) => Some(bytes().len()),
            _ => None,
        };
        declared.or_else(attached).unwrap_or(0)
    }
}

/// Bytes that are not worked out until a file is written.
pub type LazyBytes<'a> = Box<dyn Fn() -> Cow<'a, [u8]> + 'a>;

pub enum Attachment<'a> {
    Bytes(LazyBytes<'a>),
    /// A bitmap, and whether its last row goes first.
    Image(Arc<Bitmap>, bool),
}

pub struct Step {
    pub statement: Statement,
    /// The field that it comes from.
    pub at: Option<FieldPath>,
    /// Whether the statement is commented out.
    pub is_off: bool,
}

#[derive(Clone, PartialEq)]
pub enum Statement {
    Blank,
    Comment(String),
    Do(Value),
    /// A new OpenGL object of a kind such as `Buffer`, and its variable.
    Create(&'static str, String),
    Let(VariableType, String, Value),
    Set(String, Value),
    Table(Table),
    /// Reads the attachment of that name into a variable.
    Load(Array),
    /// A variable that holds so many bytes, all 0.
    Zeros(String, usize),
    /// A loop in which the variable counts from 0 to just before the number.
    For(&'static str, u32, Vec<Statement>),
}

/// What a variable holds, for the languages that must be told.
#[derive(Clone, Copy, PartialEq)]
pub enum VariableType {
    Float,
    /// Four floats.
    Vector,
    Matrix,
    Location,
}

/// A variable that holds data.
#[derive(Clone, PartialEq)]
pub struct Array {
    pub name: String,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Numbers(Component),
    /// Numbers of several types.
    Records,
    File,
    Image,
}

#[derive(Clone, PartialEq)]
pub enum Value {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(String),
    Constant(Cow<'static, str>),
    /// A constant where the function takes a signed integer.
    Parameter(&'static str),
    Variable(String),
    /// An object where the function also takes none.
    Object(Option<String>),
    /// The variable that holds a uniform's location.
    Location(String),
    /// So many numbers of a type, in bytes.
    Sized(i64, Component),
    /// Bytes into a buffer, which C passes as a pointer.
    Offset(Box<Value>),
    /// How many elements or bytes follow, for the languages whose lists do not know.
    Count(usize),
    /// An array's bytes, and their number where that is needed.
    Data(Array),
    /// So many bytes, whatever they hold.
    Uninitialized(usize),
    /// An array that is read as numbers of that type.
    Texels(Option<(Array, Component)>),
    Texts(Vec<String>),
    List(Scalar, Vec<Value>),
    /// A list or a matrix as bytes.
    Bytes(Box<Value>),
    /// A matrix as its numbers, column by column, and one of them.
    Columns(Box<Value>),
    Element(String, usize),
    /// One of a vector's numbers.
    Part(String, usize),
    Operation(Box<Value>, char, Box<Value>),
    Cast(Scalar, Box<Value>),
    Gl(String, Vec<Value>),
    Helper(&'static str, Vec<Value>),
    /// The argument that a helper makes its calls through, in a language that has one.
    Context,
    /// Seconds since the first frame.
    Clock,
    IsMouseDown,
}

impl Value {
    pub fn with(self, operator: char, other: Self) -> Self {
        Self::Operation(self.into(), operator, other.into())
    }

    pub fn cast(self, scalar: Scalar) -> Self {
        Self::Cast(scalar, self.into())
    }
}

pub fn constant(name: &'static str) -> Value {
    Value::Constant(name.into())
}

pub fn int(number: impl TryInto<i64>) -> Value {
    Value::Int(number.try_into().unwrap_or(i64::MAX))
}

pub fn floats<const N: usize>(reals: [Real; N]) -> [Value; N] {
    reals.map(|real| Value::Float(real.0))
}

pub fn variable(name: &str) -> Value {
    Value::Variable(name.to_owned())
}

pub fn object(name: &str) -> Value {
    Value::Object(Some(name.to_owned()))
}

pub fn gl(function: &str, arguments: impl IntoIterator<Item = Value>) -> Statement {
    Statement::Do(Value::Gl(function.to_owned(), arguments.into_iter().collect()))
}

/// Binds an object of a kind such as `Buffer`.
pub fn bind(kind: &str, target: &'static str, name: &str) -> Statement {
    gl(&format!("Bind{kind}"), [constant(target), object(name)])
}

pub fn switch(capability: impl Into<Cow<'static, str>>, on: bool) -> Statement {
    gl(if on { "Enable" } else { "Disable" }, [Value::Constant(capability.into())])
}

pub fn helper(function: &'static str, arguments: impl IntoIterator<Item = Value>) -> Value {
    Value::Helper(function, arguments.into_iter().collect())
}

pub fn comment(text: impl Into<String>) -> Statement {
    Statement::Comment(text.into())
}
