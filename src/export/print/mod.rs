//! Writes calls in a language. Where the four differ, they stand side by side.

mod tables;
pub mod text;
mod values;

use std::{
    collections::{BTreeSet, HashSet},
    ops::Range,
};

use super::{
    Language::{self, C, Python, Rust, WebGl},
    code::{Array, Code, Form, Statement, Step, Value, VariableType},
};
use crate::preset::FieldPath;

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    /// Where the line's comment starts; the text's length if it has none.
    pub comment: usize,
    /// The field that it comes from.
    pub at: Option<FieldPath>,
    /// For a row of one of the preset's buffers: where each number stands, and which of the buffer's it is.
    pub numbers: Vec<(Range<usize>, usize)>,
    /// For a line inside an array's brackets, how many come before it there.
    pub row: Option<usize>,
}

impl Line {
    fn comment(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    fn code(text: String) -> Self {
        Self { comment: text.len(), text, ..Self::default() }
    }
}

pub struct Printer {
    language: Language,
    /// The variables that get another value later.
    changing: HashSet<String>,
    /// The variables that hold shaders, which are constants.
    shaders: HashSet<String>,
    /// The words that must be defined or imported for what has been printed, and the variables that it reads.
    pub used: BTreeSet<String>,
}

impl Printer {
    pub fn new(language: Language, code: &Code<'_>) -> Self {
        let changed = |step: &Step| {
            if let Statement::Set(name, _) = &step.statement { Some(name.clone()) } else { None }
        };
        Self {
            language,
            changing: code.frame.iter().filter_map(changed).collect(),
            shaders: code.shaders.iter().map(|(name, _)| name.clone()).collect(),
            used: BTreeSet::new(),
        }
    }

    /// Prints the steps, with no blank line at either end, and never two together.
    pub fn steps(&mut self, steps: &[Step]) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        for Step { statement, at, is_off } in steps {
            for line in self.statement(statement) {
                let line = match *is_off && line.comment > 0 {
                    true => Line::comment(format!("{} {}", self.language.comment_mark(), line.text)),
                    false => line,
                };
                if !line.text.is_empty() || lines.last().is_some_and(|last| !last.text.is_empty()) {
                    lines.push(Line { at: at.clone(), ..line });
                }
            }
        }
        lines.pop_if(|last| last.text.is_empty());
        lines
    }

    pub fn heading(&self, title: &str) -> [Line; 2] {
        let text = format!("{} ---- {title} ----", self.language.comment_mark());
        [Line::default(), Line::comment(text)]
    }

    fn statement(&mut self, statement: &Statement) -> Vec<Line> {
        let code = match statement {
            Statement::Blank => return vec![Line::default()],
            Statement::Comment(comment) => {
                return text::comment(self.language, comment).into_iter().map(Line::comment).collect();
            }
            Statement::Table(table) => return self.table(table),
            Statement::For(counter, end, body) => return self.for_loop(counter, *end, body),
            Statement::Zeros(name, bytes) => vec![self.zeros(name, *bytes)],
            Statement::Do(value) => vec![self.value(value)],
            Statement::Create(kind, name) => self.creation(kind, &self.name(name)),
            Statement::Let(variable_type, name, value) => vec![self.declaration(*variable_type, name, value)],
            Statement::Set(name, value) => vec![format!("{} = {}", self.name(name), self.value(value))],
            Statement::Load(array) => vec![self.load(array)],
        };
        code.into_iter().map(|code| Line::code(code + self.language.end())).collect()
    }

    fn for_loop(&mut self, counter: &str, end: u32, body: &[Statement]) -> Vec<Line> {
        let (opening, indent) = match self.language {
            WebGl => (format!("for (let {counter} = 0; {counter} < {end}; {counter}++) {{"), "  "),
            C => (format!("for (int {counter} = 0; {counter} < {end}; {counter}++) {{"), "    "),
            Rust => (format!("for {counter} in 0..{end} {{"), "    "),
            Python => (format!("for {counter} in range({end}):"), "    "),
        };
        let mut lines = vec![Line::code(opening)];
        for line in body.iter().flat_map(|statement| self.statement(statement)) {
            let (text, comment) = (format!("{indent}{}", line.text), indent.len() + line.comment);
            lines.push(Line { text, comment, ..line });
        }
        lines.extend((self.language != Python).then(|| Line::code("}".to_owned())));
        lines
    }

    fn zeros(&self, name: &str, bytes: usize) -> String {
        let name = self.name(name);
        match self.language {
            WebGl => format!("const {name} = new Uint8Array({bytes})"),
            C => format!("static GLubyte {name}[{bytes}] = {{0}}"),
            Rust => format!("let {name} = vec![0u8; {bytes}]"),
            Python => format!("{name} = np.zeros({bytes}, dtype=np.uint8)"),
        }
    }

    fn creation(&mut self, kind: &str, name: &str) -> Vec<String> {
        let create = |printer: &mut Self| printer.value(&Value::Gl(format!("Create{kind}"), Vec::new()));
        match (self.language, kind) {
            (WebGl, _) => vec![format!("const {name} = {}", create(self))],
            (Rust, _) => vec![format!("let {name} = {}?", create(self))],
            (C, "Program") => vec![format!("GLuint {name} = {}", create(self))],
            (C, _) => vec![format!("GLuint {name}"), format!("glGen{kind}s(1, &{name})")],
            (Python, "Program") => vec![format!("{name} = {}", create(self))],
            (Python, _) => vec![format!("{name} = {}(1)", self.using(format!("glGen{kind}s")))],
        }
    }

    fn declaration(&mut self, variable_type: VariableType, name: &str, value: &Value) -> String {
        let (changes, name, value) = (self.changing.contains(name), self.name(name), self.value(value));
        let start = match (self.language, variable_type) {
            (WebGl, _) if changes => "let ",
            (WebGl, _) => "const ",
            (Rust, _) if changes => "let mut ",
            (Rust, _) => "let ",
            (C, VariableType::Float) => "float ",
            (C, VariableType::Vector) => "Vec4 ",
            (C, VariableType::Matrix) => "Mat4 ",
            (C, VariableType::Location) => "GLint ",
            (Python, _) => "",
        };
        format!("{start}{name} = {value}")
    }

    fn load(&mut self, array: &Array) -> String {
        let (name, file) =
            (self.name(&array.name), self.language.file_name(&array.name, array.form == Form::Image));
        match (self.language, array.form) {
            (WebGl, Form::Image) => format!("const {name} = await {}(\"{file}\")", self.using("loadImage")),
            (WebGl, _) => format!("const {name} = {}(\"{file}\")", self.using("loadBytes")),
            (C, _) => format!("Bytes {name} = {}(\"{file}\")", self.using("loadBytes")),
            (Rust, _) => format!("let {name} = include_bytes!(\"../{file}\")"),
            (Python, _) => format!("{name} = {}(\"{file}\")", self.using("load_bytes")),
        }
    }

    pub fn name(&self, snake_case: &str) -> String {
        match self.language {
            Rust | Python if self.shaders.contains(snake_case) => snake_case.to_uppercase(),
            Rust | Python => snake_case.to_owned(),
            WebGl | C => {
                let mut words = snake_case.split('_');
                let first = words.next().unwrap_or_default().to_owned();
                words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
            }
        }
    }

    fn using(&mut self, word: impl Into<String>) -> String {
        let word = word.into();
        self.used.insert(word.clone());
        word
    }
}

impl Language {
    pub(super) fn comment_mark(self) -> &'static str {
        if self == Python { "#" } else { "//" }
    }

    fn end(self) -> &'static str {
        if self == Python { "" } else { ";" }
    }

    /// Only a browser can decode a PNG with no further library.
    pub(super) fn file_name(self, stem: &str, is_image: bool) -> String {
        match (is_image, self) {
            (true, WebGl) => format!("{stem}.png"),
            (true, _) => format!("{stem}.rgba"),
            (false, _) => format!("{stem}.bin"),
        }
    }
}
