//! Stands in for OpenGL and the window around it, and records what is drawn.
//!
//! It keeps OpenGL's own state, so a call lands where the driver would put it, mistakes and all.

mod arguments;
mod arrays;
mod buffers;
pub mod draws;
mod gaps;
mod helpers;
mod mistakes;
mod names;
mod programs;
mod shaders;
mod state;
mod targets;
mod textures;
mod twgl;
mod uniforms;
mod window;

use std::collections::{BTreeSet, HashMap};

pub use arrays::{AttributeState, Slot};
pub use buffers::{Content, Raw, Upload};
pub use gaps::Gap;
pub use shaders::{Glsl, is_glsl};
pub use textures::{Texels, Texture};
pub use uniforms::UniformValue;

use self::{
    arguments::{Arguments, CallError, DONE, Handled},
    names::ObjectKind,
    programs::Program,
    shaders::Shader,
};
use super::files::Files;
use crate::{
    import::{
        RemarkKind,
        code::{Call, CallCounts, Heap, Host, Name, Place, Span, Value, among, hints},
    },
    preset::Aspect,
    scene::Moment,
};

/// One numbering serves buffers, programs, textures and all else.
pub type Id = usize;

/// How many frames are followed: enough to tell what stands still, what goes steadily with time, and what does neither.
const FRAMES: usize = 4;
const MOST_REMARKS: usize = 100;

/// Calls that leave no mark on the picture.
const IGNORED: &str = "flush finish hint detachshader validateprogram drawbuffer \
                        readbuffer releaseshadercompiler loadwith load createcapabilities dyninto";

/// A remark whose place is still a span of the source. The default span stands for no place.
#[derive(PartialEq)]
pub struct Note {
    pub kind: RemarkKind,
    pub at: Span,
    pub text: String,
}

pub struct Gl<'f> {
    pub files: &'f Files,
    pub window: window::Window,
    pub buffers: buffers::Buffers,
    pub arrays: arrays::Arrays,
    pub programs: programs::Programs,
    pub shaders: shaders::Shaders,
    pub textures: textures::Textures,
    pub targets: targets::Targets,
    pub draws: draws::Draws,
    state: state::RenderState,
    checks: mistakes::Checks,
    /// Other bindings for Python take an offset as C does.
    uses_pyopengl: bool,
    pub remarks: Vec<Note>,
    pub gaps: gaps::Gaps,
    /// The calls that were met.
    pub reached: BTreeSet<Span>,
    /// The objects that a snippet uses without making them, by their names.
    undeclared: HashMap<Name, Id>,
    /// What each object is called where it is first bound.
    pub names: HashMap<Id, String>,
    objects: usize,
    call_counts: CallCounts,
}

impl<'f> Gl<'f> {
    pub fn new(files: &'f Files, size: [u32; 2]) -> Self {
        Self {
            files,
            window: window::Window::new(files, size),
            buffers: Default::default(),
            arrays: Default::default(),
            programs: Default::default(),
            shaders: Default::default(),
            textures: Default::default(),
            targets: Default::default(),
            draws: Default::default(),
            state: Default::default(),
            checks: Default::default(),
            uses_pyopengl: files.source.contains_any(&["from OpenGL", "import OpenGL"]),
            remarks: Vec::new(),
            gaps: Default::default(),
            reached: BTreeSet::new(),
            undeclared: HashMap::new(),
            names: HashMap::new(),
            objects: 0,
            call_counts: CallCounts::default(),
        }
    }

    /// Says what the preset has that the program does not, where that changes no picture.
    pub fn added(&mut self, at: Span, text: impl Into<String>) {
        self.remark(RemarkKind::Added, at, text.into());
    }

    fn remark(&mut self, kind: RemarkKind, at: Span, text: String) {
        let remark = Note { kind, at, text };
        // However much else there is to say, a mistake is not lost.
        let most = if kind == RemarkKind::Mistake { 2 * MOST_REMARKS } else { MOST_REMARKS };
        if self.remarks.len() < most && !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    pub fn quote(&self, at: Span) -> String {
        self.files.source.quote(at)
    }

    /// Closes the last frame, unless the fuel ran out in the middle of it and there is a whole one.
    pub fn finish(&mut self, exhausted: Option<Span>) {
        if let Some(at) = exhausted {
            if !self.draws.frames.is_empty() {
                return;
            }
            self.gaps.may_miss_calls = true;
            let text = "all from here on, since it takes more steps or deeper calls than are followed";
            self.left_out(Aspect::Vertices, at, text);
        }
        self.end_frame();
    }

    fn create(&mut self) -> Id {
        self.objects += 1;
        self.objects
    }

    fn create_as(&mut self, kind: ObjectKind) -> Id {
        let id = self.create();
        self.checks.objects.kinds.insert(id, kind);
        id
    }

    /// The object that a value names; `None` for 0 and null.
    fn object(&mut self, value: &Value, heap: &Heap) -> Option<Id> {
        let name: Name = match heap.target(value) {
            Value::Handle(id, _) => return Some(id),
            Value::Unknown(unknown) => unknown.path.clone(),
            Value::Number(number) if number.value != 0.0 => number.value.to_string().into(),
            Value::List(list) => format!("[{list}]").into(),
            _ => return None,
        };
        let id = self.undeclared.get(&name).copied().unwrap_or_else(|| self.create());
        self.undeclared.insert(name, id);
        Some(id)
    }

    /// The object named by an argument, whose last word then names it.
    fn named_object(&mut self, arguments: &Arguments<'_>, nth: usize) -> Result<Option<Id>, CallError> {
        let id = self.object(arguments.get(nth)?, arguments.heap);
        let written = arguments.call.argument_text(nth);
        let words = written.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut words = words.filter(|word| {
            word.starts_with(char::is_alphabetic)
                && !among(word, "Some i id ID gl")
                && !written.contains(&format!("{word}("))
        });
        if let Some((id, word)) = id.zip(words.next_back()) {
            self.names.entry(id).or_insert_with(|| word.to_owned());
        }
        Ok(id)
    }

    /// `glGenBuffers(2, names)`, `glGenBuffers(2)` and `gl.createBuffer()`.
    fn generate(&mut self, kind: ObjectKind, arguments: &mut Arguments<'_>) -> Value {
        let count =
            arguments.call.arguments.iter().rev().find_map(Value::index).filter(|&count| count < 1000);
        let made: Vec<Value> =
            (0..count.unwrap_or(1).max(1)).map(|_| Value::Handle(self.create_as(kind), 0)).collect();
        for (nth, handle) in made.iter().cloned().enumerate() {
            match arguments.call.arguments.last() {
                Some(Value::Pointer(Place::Item(list, first))) => {
                    arguments.heap.set(Place::Item(*list, first + nth), handle)
                }
                Some(Value::List(list)) => arguments.heap.set(Place::Item(*list, nth), handle),
                Some(Value::Pointer(place)) => arguments.heap.set(*place, handle),
                _ => {}
            }
        }
        if let [only] = &made[..] { only.clone() } else { arguments.heap.array(made) }
    }

    fn opengl(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        let kind =
            name.strip_prefix("gen").or(name.strip_prefix("createnamed")).or(name.strip_prefix("create"));
        let kind = kind.and_then(|kind| ObjectKind::generated_by(kind.trim_end_matches('s')));
        if let Some(kind) = kind.filter(|_| !arguments.has_text()) {
            return Ok(Some(self.generate(kind, arguments)));
        }
        let handlers =
            [Self::buffer_call, Self::array_call, Self::program_call, Self::uniform_call, Self::texture_call];
        for handler in handlers.into_iter().chain([Self::target_call, Self::state_call, Self::draw_call]) {
            if let Some(value) = handler(self, name, arguments)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// What the program asks OpenGL about itself turns out well.
    fn answer(name: &str, arguments: &mut Arguments<'_>) -> Option<Value> {
        let answer = match name {
            "geterror" => Value::count(0),
            _ if name.starts_with("check") => Value::count(glow::FRAMEBUFFER_COMPLETE as usize),
            _ if arguments.index(0) == Ok(glow::MAX_SAMPLES as usize) => Value::count(64),
            _ if arguments.call.text().contains("LENGTH") => Value::count(0),
            _ if hints(name, "shaderiv programiv shaderparameter programparameter status") => true.into(),
            _ => return None,
        };
        if let Some(Value::Pointer(place)) = arguments.call.arguments.last() {
            arguments.heap.set(*place, answer.clone());
        }
        Some(answer)
    }
}

impl Host for Gl<'_> {
    fn value(&mut self, path: &str, heap: &mut Heap) -> Option<Value> {
        self.check_path(path, heap);
        let constant = names::constant(path).map(|value| Value::count(value as usize));
        constant.or_else(|| self.helper_value(path)).or_else(|| self.window.value(path, heap))
    }

    fn call(&mut self, call: &Call<'_>, heap: &mut Heap) -> Option<Value> {
        let (function, mut arguments) = (names::function(call), Arguments { call, heap });
        let (name, is_sure) = function.as_ref().map_or(("", false), |(name, is_sure)| (name, *is_sure));
        // A helper may have one of OpenGL's names, but then it is handed the context or a shader.
        let handled = match is_sure {
            true => {
                self.check_call(name, &arguments);
                self.opengl(name, &mut arguments)
            }
            false => match self.helper_call(&mut arguments) {
                Ok(None) => self.opengl(name, &mut arguments),
                helped => helped,
            },
        };
        let value = match handled {
            Ok(Some(value)) => {
                if is_sure {
                    self.check_context(call);
                }
                value
            }
            Ok(None) if !is_sure => {
                self.check_other_call(&arguments);
                let value = self.window_call(&mut arguments);
                if value.is_none() {
                    self.note_outside_call(call);
                }
                return value;
            }
            Ok(None) if self.check_spelling(name, call) => Value::Null,
            Ok(None) if name.starts_with("get") || name.starts_with("check") || name.starts_with("is") => {
                return Self::answer(name, &mut arguments).or(Some(Value::unknown(call.name, call.at)));
            }
            Ok(None) if among(name, IGNORED) || hints(name, "delete debug label") => {
                if name.starts_with("load") {
                    self.note_step(call);
                }
                return Some(Value::Null);
            }
            Ok(None) => {
                let text = format!("`{}`, which the reader does not take", call.name);
                self.left_out_call(name, call.at, text);
                Value::Null
            }
            Err(_) if name.starts_with("get") => return Some(Value::unknown(call.name, call.at)),
            Err(why) => {
                self.left_out_call(name, call.at, format!("`{}`, since {why}", call.name));
                Value::Null
            }
        };
        self.call_counts.calls += 1;
        self.reached.insert(call.at);
        Some(value)
    }

    fn notice(&mut self, function: &str, result: &Value, heap: &Heap) {
        self.programs.notice_matrix(function, result, heap);
    }

    fn wait(&mut self, heap: &mut Heap) {
        self.checks.page.is_loaded = true;
        self.measure_images(heap);
    }

    fn call_counts(&self) -> CallCounts {
        self.call_counts
    }

    fn next_frame(&mut self) -> Option<f64> {
        self.end_frame();
        self.window.seconds = self.draws.frames.len() as f64 / Moment::FRAMES_PER_SECOND;
        (self.draws.frames.len() < FRAMES).then_some(self.window.seconds)
    }
}
