//! Values, and calls of OpenGL's functions.

use super::{Printer, text};
use crate::{
    export::{
        Language::{C, Python, Rust, WebGl},
        code::{Array, Form, Value},
    },
    glsl::Scalar,
    preset::Component,
};

/// What each language calls a type of number.
pub struct TypeNames {
    /// The typed array's name, without `Array`.
    pub javascript: &'static str,
    pub c: &'static str,
    pub rust: &'static str,
    pub numpy: &'static str,
    /// The format character for Python's `struct`.
    pub letter: char,
}

/// C and Rust have no halves, so there they are written as their bits.
pub fn type_names(component: Component) -> TypeNames {
    let (javascript, c, rust, numpy, letter) = match component {
        Component::I8 => ("Int8", "GLbyte", "i8", "int8", 'b'),
        Component::U8 => ("Uint8", "GLubyte", "u8", "uint8", 'B'),
        Component::I16 => ("Int16", "GLshort", "i16", "int16", 'h'),
        Component::U16 => ("Uint16", "GLushort", "u16", "uint16", 'H'),
        Component::I32 => ("Int32", "GLint", "i32", "int32", 'i'),
        Component::U32 | Component::I2_10_10_10 | Component::U2_10_10_10 => {
            ("Uint32", "GLuint", "u32", "uint32", 'I')
        }
        Component::F16 => ("Float16", "GLhalf", "u16", "float16", 'e'),
        Component::F32 => ("Float32", "float", "f32", "float32", 'f'),
        Component::F64 => ("Float64", "double", "f64", "float64", 'd'),
    };
    TypeNames { javascript, c, rust, numpy, letter }
}

fn stored_as(scalar: Scalar) -> TypeNames {
    type_names(match scalar {
        Scalar::Float | Scalar::Double => Component::F32,
        Scalar::Int | Scalar::Bool | Scalar::Opaque => Component::I32,
        Scalar::Uint => Component::U32,
    })
}

impl Printer {
    /// Empty for an argument that the language does not take.
    pub fn value(&mut self, value: &Value) -> String {
        match (value, self.language) {
            (Value::Int(number), _) => number.to_string(),
            (Value::Float(number), _) => self.float(*number, Component::F32, ""),
            (Value::Bool(yes), WebGl | Rust) => yes.to_string(),
            (Value::Bool(yes), C | Python) => self.using(if *yes { "GL_TRUE" } else { "GL_FALSE" }),
            (Value::Text(name), _) => text::quoted(self.language, name),
            (Value::Constant(name), _) => self.constant(name),
            (Value::Parameter(name), Rust) => self.constant(name) + " as i32",
            (Value::Parameter(name), _) => self.constant(name),
            (Value::Object(Some(name)), Rust) => format!("Some({name})"),
            (Value::Location(name), Rust) => format!("{name}.as_ref()"),
            (Value::Variable(name) | Value::Object(Some(name)) | Value::Location(name), _) => {
                self.used.insert(name.clone());
                self.name(name)
            }
            (Value::Object(None) | Value::Texels(None), WebGl) => "null".to_owned(),
            (Value::Object(None), C | Python) => "0".to_owned(),
            (Value::Object(None), Rust) | (Value::Texels(None), Python) => "None".to_owned(),
            (Value::Texels(None), C) => "NULL".to_owned(),
            (Value::Texels(array), Rust) => {
                let slice = array
                    .as_ref()
                    .map_or("None".to_owned(), |(array, _)| format!("Some({})", self.data(array).1));
                format!("glow::PixelUnpackData::Slice({slice})")
            }
            (Value::Texels(Some((array, component))), _) => self.texels(array, *component),
            (Value::Texts(texts), _) => self.texts(texts),
            (Value::Data(array), WebGl | Rust) => self.data(array).1,
            (Value::Data(array), C | Python) => <[String; 2]>::from(self.data(array)).join(", "),
            (Value::Uninitialized(bytes), WebGl) => bytes.to_string(),
            (Value::Uninitialized(bytes), C) => format!("{bytes}, NULL"),
            (Value::Uninitialized(bytes), Rust) => format!("&[0; {bytes}]"),
            (Value::Uninitialized(bytes), Python) => format!("{bytes}, None"),
            (Value::Sized(count, component), _) => format!("{count} * {}", self.size_of(*component)),
            (Value::Offset(bytes), WebGl | Rust) => self.value(bytes),
            (Value::Offset(bytes), C) => format!("(void *){}", self.operand(bytes, '(')),
            (Value::Offset(bytes), Python) => {
                format!("{}.c_void_p({})", self.using("ctypes"), self.value(bytes))
            }
            (Value::Count(count), C | Python) => count.to_string(),
            (Value::Context, Rust) => "&gl".to_owned(),
            (Value::Count(_) | Value::Context, _) => String::new(),
            (Value::List(_, items), WebGl | Python) => format!("[{}]", self.arguments(items)),
            (Value::List(scalar, items), C) => {
                format!("({}[]){{{}}}", stored_as(*scalar).c, self.arguments(items))
            }
            (Value::List(_, items), Rust) => format!("&[{}]", self.arguments(items)),
            (Value::Bytes(numbers), _) => self.bytes(numbers),
            (Value::Columns(matrix), WebGl) => self.value(matrix),
            (Value::Columns(matrix), C) => self.value(matrix) + ".m",
            (Value::Columns(matrix), Rust) => format!("&{}", self.value(matrix)),
            (Value::Columns(matrix), Python) => format!("{}({})", self.using("columns"), self.value(matrix)),
            (Value::Element(name, index), WebGl | Rust) => format!("{}[{index}]", self.name(name)),
            (Value::Element(name, index), C) => format!("{}.m[{index}]", self.name(name)),
            (Value::Element(name, index), Python) => format!("{name}[{}, {}]", index % 4, index / 4),
            (Value::Part(name, index), C) => format!("{name}.v[{index}]"),
            (Value::Part(name, index), _) => format!("{name}[{index}]"),
            (Value::Operation(a, operator, b), _) => {
                format!("{} {operator} {}", self.operand(a, *operator), self.operand(b, *operator))
            }
            (Value::Cast(scalar, number), _) => self.cast(*scalar, number),
            (Value::Gl(function, arguments), language) => {
                let call = format!("{}({})", self.function(function), self.arguments(arguments));
                let is_optional = language == Rust && function == "GetUniformBlockIndex";
                if is_optional { call + ".unwrap_or(glow::INVALID_INDEX)" } else { call }
            }
            (Value::Helper(function, arguments), _) => {
                format!("{}({})", self.using(self.name(function)), self.arguments(arguments))
            }
            (Value::Clock, _) => self.clock().to_owned(),
            (Value::IsMouseDown, WebGl) => "isMouseDown".to_owned(),
            (Value::IsMouseDown, C) => "glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT)".to_owned(),
            (Value::IsMouseDown, Rust) => {
                "window.get_mouse_button(glfw::MouseButtonLeft) == glfw::Action::Press".to_owned()
            }
            (Value::IsMouseDown, Python) => {
                "glfw.get_mouse_button(window, glfw.MOUSE_BUTTON_LEFT)".to_owned()
            }
        }
    }

    fn arguments(&mut self, values: &[Value]) -> String {
        let printed: Vec<String> =
            values.iter().map(|value| self.value(value)).filter(|argument| !argument.is_empty()).collect();
        printed.join(", ")
    }

    /// Prints a value, in brackets where `outer` binds more tightly than it does. `(` stands for a cast.
    fn operand(&mut self, value: &Value, outer: char) -> String {
        let is_looser = match value {
            Value::Operation(_, inner, _) => outer == '(' || ("*/".contains(outer) && !"*/".contains(*inner)),
            Value::Sized(..) => true,
            _ => false,
        };
        if is_looser { format!("({})", self.value(value)) } else { self.value(value) }
    }

    /// `typed` is how the user wrote it, which is kept where every language reads it so.
    pub(super) fn float(&mut self, number: f64, component: Component, typed: &str) -> String {
        let is_double = component == Component::F64;
        let number = if is_double { number } else { (number as f32).into() };
        let (sign, rust) = (if number < 0.0 { "-" } else { "" }, type_names(component).rust);
        match (self.language, number.is_nan()) {
            _ if number.is_finite() => {}
            (WebGl, true) => return "NaN".to_owned(),
            (WebGl, false) => return format!("{sign}Infinity"),
            (C, true) => return "NAN".to_owned(),
            (C, false) => return format!("{sign}INFINITY"),
            (Rust, true) => return format!("{rust}::NAN"),
            (Rust, false) => return format!("{sign}{rust}::INFINITY"),
            (Python, true) => return "np.nan".to_owned(),
            (Python, false) => return format!("{sign}np.inf"),
        }
        let digits = match typed.trim_end_matches(['f', 'F']) {
            typed if is_plain_decimal(typed) => typed.to_owned(),
            _ if is_double => format!("{number:?}"),
            _ => format!("{:?}", number as f32),
        };
        digits + if self.language == C && !is_double { "f" } else { "" }
    }

    fn constant(&mut self, name: &str) -> String {
        match self.language {
            WebGl => format!("gl.{name}"),
            Rust => format!("glow::{name}"),
            C | Python => self.using(format!("GL_{name}")),
        }
    }

    fn size_of(&mut self, component: Component) -> String {
        let TypeNames { javascript, c, rust, numpy, .. } = type_names(component);
        match self.language {
            WebGl => format!("{javascript}Array.BYTES_PER_ELEMENT"),
            C => format!("sizeof({c})"),
            Rust => format!("size_of::<{rust}>() as i32"),
            Python if component == Component::F16 => format!("np.dtype(np.{numpy}).itemsize"),
            Python => {
                let name = if c.starts_with("GL") { c.to_owned() } else { format!("GL{c}") };
                format!("{}.sizeof({})", self.using("ctypes"), self.using(name))
            }
        }
    }

    /// How many bytes an array has, and the bytes.
    fn data(&mut self, array: &Array) -> (String, String) {
        let name = self.name(&array.name);
        match (self.language, array.form) {
            (WebGl, _) | (Rust, Form::File | Form::Image) => (String::new(), name),
            (Rust, _) => (String::new(), format!("{}(&{name})", self.using("as_bytes"))),
            (C, Form::File | Form::Image) => (format!("{name}.size"), format!("{name}.data")),
            (C, _) => (format!("sizeof({name})"), name),
            (Python, Form::Numbers(_)) => (format!("{name}.nbytes"), name),
            (Python, _) => (format!("len({name})"), name),
        }
    }

    /// An array as texels. WebGL and PyOpenGL would convert numbers of another type, or refuse them.
    fn texels(&mut self, array: &Array, component: Component) -> String {
        let (_, data) = self.data(array);
        let held = if let Form::Numbers(held) = array.form { held } else { Component::U8 };
        // WebGL takes halves as their bits.
        let wanted = if component == Component::F16 { Component::U16 } else { component };
        match (self.language, array.form) {
            (WebGl, _) if held != wanted => {
                format!("new {}Array({data}.buffer)", type_names(wanted).javascript)
            }
            (Python, Form::Numbers(_)) if held != wanted => format!("{data}.tobytes()"),
            _ => data,
        }
    }

    fn texts(&mut self, texts: &[String]) -> String {
        let texts = Vec::from_iter(texts.iter().map(|text| text::quoted(self.language, text))).join(", ");
        match self.language {
            WebGl => format!("[{texts}]"),
            C => format!("(const char *[]){{{texts}}}"),
            Rust => format!("&[{texts}]"),
            Python => format!("{}([{texts}])", self.using("c_strings")),
        }
    }

    fn bytes(&mut self, numbers: &Value) -> String {
        let scalar = if let Value::List(scalar, _) = numbers { *scalar } else { Scalar::Float };
        let (TypeNames { javascript, rust, numpy, .. }, numbers) = (stored_as(scalar), self.value(numbers));
        match self.language {
            WebGl => format!("new {javascript}Array({numbers})"),
            C => numbers,
            Rust => format!("{}::<{rust}>({numbers})", self.using("as_bytes")),
            Python => format!("np.array({numbers}, dtype=np.{numpy})"),
        }
    }

    fn cast(&mut self, scalar: Scalar, number: &Value) -> String {
        match (self.language, scalar, number) {
            (_, Scalar::Float, Value::Int(whole)) => self.value(&Value::Float(*whole as f64)),
            (WebGl | Python, Scalar::Float, _) => self.value(number),
            (WebGl, ..) => format!("Math.trunc({})", self.value(number)),
            (Python, ..) => format!("int({})", self.value(number)),
            (C, ..) => format!("({}){}", stored_as(scalar).c, self.operand(number, '(')),
            (Rust, ..) => format!("{} as {}", self.operand(number, '('), stored_as(scalar).rust),
        }
    }

    fn clock(&mut self) -> &'static str {
        self.using("clock");
        match self.language {
            WebGl => "(now - start) / 1000",
            C => "(float)glfwGetTime()",
            Rust => "glfw.get_time() as f32",
            Python => "glfw.get_time()",
        }
    }

    fn function(&mut self, name: &str) -> String {
        match self.language {
            WebGl => format!("gl.{}{}", name[..1].to_lowercase(), &name[1..]),
            C | Python => self.using(format!("gl{name}")),
            Rust if name == "PrimitiveRestartIndex" => self.using("primitive_restart_index"),
            Rust => format!("gl.{}", glow_name(name)),
        }
    }
}

fn is_plain_decimal(word: &str) -> bool {
    let is_digits =
        |part: &str| (1..10).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = word.strip_prefix('-').unwrap_or(word).split_once('.');
    parts.is_some_and(|(whole, part)| {
        is_digits(whole) && is_digits(part) && (whole == "0" || !whole.starts_with('0'))
    })
}

/// `UniformMatrix4fv` is `uniform_matrix_4_f32_slice`.
fn glow_name(name: &str) -> String {
    const ENDINGS: [(&str, &str); 12] = [
        ("CopyBufferSubData", "CopyBufferSubData"),
        ("IPointer", "Pointer_i32"),
        ("Pointer", "Pointer_f32"),
        ("Data", "Data_u8_slice"),
        ("2D", "2d"),
        ("3D", "3d"),
        ("uiv", "_u32_slice"),
        ("iv", "_i32_slice"),
        ("fv", "_f32_slice"),
        ("ui", "_u32"),
        ("i", "_i32"),
        ("f", "_f32"),
    ];
    let name = name.replace("I4", "4");
    let (stem, ending) =
        ENDINGS.iter().find_map(|(old, new)| Some((name.strip_suffix(old)?, *new))).unwrap_or((&name, ""));
    let (mut snake_case, mut last) = (String::new(), '_');
    for letter in stem.chars().chain(ending.chars()) {
        let starts_number =
            letter.is_ascii_digit() && !snake_case.contains(|earlier: char| earlier.is_ascii_digit());
        let is_type = snake_case.ends_with("_u") || snake_case.ends_with("_i") || snake_case.ends_with("_f");
        if last != '_' && (letter.is_ascii_uppercase() || (starts_number && !is_type)) {
            snake_case.push('_');
        }
        snake_case.push(letter.to_ascii_lowercase());
        last = letter;
    }
    snake_case
}
