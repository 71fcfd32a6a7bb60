//! Keeping account of what could not be followed, so that nothing is concluded from it.

use std::path::Path;

use super::{Gl, MOST_REMARKS, Note, names};
use crate::{
    import::{
        RemarkKind,
        code::{Call, Language, Mistake, Span, TokenKind, Value, among, hints, plain, tokens},
    },
    preset::Aspect,
};

/// Libraries whose calls make a window or load functions, and leave OpenGL's state alone.
const WINDOW_LIBRARIES: &str = "glfw glut glutin winit sdl glew glad gl3w pygame super console document";

/// What only looks at its arguments.
const READ_ONLY: &str =
    "log error warn info print println printf fprintf eprintln alert panic assert format push append";

pub struct Gap {
    pub affects: Aspect,
    pub note: Note,
}

#[derive(Default)]
pub struct Gaps {
    pub all: Vec<Gap>,
    /// Whether the program may make calls that were not met. A call that is missed is then no mistake.
    pub may_miss_calls: bool,
    /// Whether the program calls anything that is not shown.
    pub calls_outside: bool,
    /// Mistakes that hold only if every call was met.
    omissions: Vec<Mistake>,
}

impl Gl<'_> {
    /// Says what the program has that the preset does not.
    pub fn left_out(&mut self, affects: Aspect, at: Span, text: impl Into<String>) {
        self.gap(affects, RemarkKind::LeftOut, at, text.into());
    }

    /// Says what the preset has in place of something that is not known.
    pub fn assumed(&mut self, affects: Aspect, at: Span, text: impl Into<String>) {
        self.gap(affects, RemarkKind::Added, at, text.into());
    }

    fn gap(&mut self, affects: Aspect, kind: RemarkKind, at: Span, text: String) {
        self.remark(kind, at, text.clone());
        let all = &mut self.gaps.all;
        let has_room = all.len() < MOST_REMARKS || all.iter().all(|gap| gap.affects > affects);
        if has_room && !all.iter().any(|gap| gap.note.at == at && gap.note.text == text) {
            all.push(Gap { affects, note: Note { kind, at, text } });
        }
    }

    /// A mistake that a call which was not met could have mended, such as a missing `useProgram`.
    pub fn omission(&mut self, at: Span, cause: impl Into<String>, detail: impl Into<String>) {
        let (mistake, omissions) = (Mistake::new(at, cause, detail), &mut self.gaps.omissions);
        if omissions.len() < MOST_REMARKS && omissions.iter().all(|known| known.cause != mistake.cause) {
            omissions.push(mistake);
        }
    }

    /// Reports each omission as a mistake or an assumption, once the program has been followed.
    pub fn settle_omissions(&mut self) {
        for Mistake { at, cause, detail } in std::mem::take(&mut self.gaps.omissions) {
            match self.gaps.may_miss_calls {
                true => self.assumed(
                    Aspect::State,
                    at,
                    format!("that code which was not followed prevents this: “{cause}”"),
                ),
                false => self.mistake(at, cause, detail),
            }
        }
    }

    /// Notes one of OpenGL's calls that is not carried over.
    pub(super) fn left_out_call(&mut self, name: &str, at: Span, text: String) {
        let affects = match () {
            () if hints(name, "shadersource createshader programbinary") => Aspect::Shaders,
            () if hints(name, "framebuffer renderbuffer drawbuffer readbuffer clearbuffer texbuffer") => {
                Aspect::State
            }
            () if name.starts_with("uniform") || name.starts_with("programuniform") => Aspect::Values,
            () if hints(name, "buffer attrib vertex pointer feedback dispatch program shader") => {
                Aspect::Vertices
            }
            () if hints(name, "draw begin") => Aspect::Draw,
            () => Aspect::State,
        };
        self.gaps.may_miss_calls |= hints(name, "program shader vertexarray");
        self.left_out(affects, at, text);
    }

    /// Notes a call to a function that is neither shown nor known. It may use OpenGL.
    pub(super) fn note_outside_call(&mut self, call: &Call<'_>) {
        let callee = call.text().split('(').next().unwrap_or_default();
        if among(call.plain, READ_ONLY) {
            return;
        }
        self.gaps.calls_outside = true;
        let is_gl_object = |value: &Value| matches!(value, Value::Handle(..)) || value.word() == Some("gl");
        let receiver = call.receiver.filter(|value| value.word().is_none());
        let may_use_opengl = call.arguments.iter().chain(receiver).any(is_gl_object)
            || hints(call.plain, "draw render paint init setup");
        if may_use_opengl && !hints(callee, WINDOW_LIBRARIES) && !hints(call.plain, "redraw redisplay") {
            self.gaps.may_miss_calls = true;
            let text = format!("whatever `{}` does, since its source is not here", call.name);
            self.left_out(Aspect::State, call.at, text);
        }
    }

    /// The program's own calls that nothing led to: in a handler, in a branch, or in code that could not be read.
    pub fn note_unreached(&mut self) {
        let source = &self.files.source;
        let folder = |file: usize| self.files.inputs[file].path.as_deref().and_then(Path::parent);
        // A header or a helper in another folder has much that one program does not use.
        let belongs_to_program = |file| file == 0 || (source.page.is_some() && folder(file) == folder(0));
        for &script in self.files.scripts.iter().filter(|&&script| belongs_to_program(source.file(script))) {
            let mut all = tokens(&source.text, script, source.language(script)).peekable();
            let mut is_member = false;
            while let Some(token) = all.next() {
                let name = source.slice(token.text);
                let is_call = token.kind == TokenKind::Word
                    && all.peek().is_some_and(|next| source.slice(next.text) == "(");
                let is_opengl = names::unprefixed(name).is_some()
                    || (is_member && source.language(script) != Language::C);
                is_member = matches!(name, "." | "::");
                let mut before = self.reached.range(..=Span { end: u32::MAX, ..token.text }).rev().take(8);
                if is_call && is_opengl && !before.any(|call| call.holds(token.text)) {
                    self.note_unreached_call(name, token.text);
                }
            }
        }
    }

    fn note_unreached_call(&mut self, name: &str, at: Span) {
        let affects = match () {
            () if hints(name, "bufferdata buffersubdata attribpointer attribipointer") => Aspect::Vertices,
            () if hints(name, "drawarrays drawelements teximage texparameter generatemipmap") => {
                Aspect::State
            }
            () if plain(name) == "glenable" => Aspect::State,
            () => {
                self.gaps.may_miss_calls |=
                    hints(name, "uniform useprogram bindvertexarray vertexattrib linkprogram");
                return;
            }
        };
        self.gaps.may_miss_calls = true;
        self.left_out(affects, at, format!("`{name}`, which is not reached on the way to the first picture"));
    }
}
