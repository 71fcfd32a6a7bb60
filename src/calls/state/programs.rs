//! Shaders, programs and their uniforms.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{Followed, Note, Refusal, State, choice};
use crate::{
    calls::{
        Call, Mark,
        message::{Linked, Variable},
    },
    preset::{Stage, Text},
};

#[derive(Clone)]
pub struct Shader {
    pub stage: Stage,
    pub text: Text,
    /// The call that gave the text, or else the one that made it.
    pub at: Mark,
    pub is_compiled: bool,
}

/// What a link has fixed.
#[derive(Default)]
pub struct Build {
    pub shaders: Vec<Shader>,
    pub linked: Linked,
    /// `None` if it was never linked.
    pub at: Option<Mark>,
    /// The outputs for transform feedback, and whether each has its own buffer.
    pub recorded: (Vec<String>, bool),
}

#[derive(Clone, Default)]
pub struct Program {
    pub name: u32,
    pub build: Arc<Build>,
    /// By location, with the call that set each. Matrices go column by column.
    pub values: BTreeMap<u32, (Arc<[f64]>, Mark)>,
    /// The binding points that calls have given, by whether it is a storage block and its index.
    bindings: BTreeMap<(bool, u32), u32>,
    /// The names that were looked up and not found.
    pub unknown_names: BTreeMap<String, Mark>,
    /// For a location that was looked up here and then set on another program: that call.
    pub strayed: BTreeMap<u32, Mark>,
}

#[derive(Default)]
struct Object {
    attached: Vec<u32>,
    recorded: (Vec<String>, bool),
    program: Arc<Program>,
}

#[derive(Default)]
pub struct Programs {
    shaders: HashMap<u32, Shader>,
    all: BTreeMap<u32, Object>,
    /// The program and the location of the last lookup, until a uniform is set.
    looked_up: Option<(u32, u32)>,
}

impl Program {
    pub fn uniform(&self, location: u32) -> Option<&Variable> {
        self.build.linked.uniforms.iter().find(|uniform| uniform.location == location)
    }

    /// A sampler's or an image's.
    pub fn unit(&self, uniform: &Variable) -> u32 {
        let value = self.values.get(&uniform.location).and_then(|(value, _)| value.first());
        value.map_or(uniform.binding, |&unit| unit as u32)
    }

    /// `None` if no call has given one.
    pub fn given_binding(&self, is_storage: bool, block: &Variable) -> Option<u32> {
        self.bindings.get(&(is_storage, block.location)).copied()
    }
}

impl Programs {
    pub fn get(&self, name: u32) -> Option<&Arc<Program>> {
        self.all.get(&name).map(|object| &object.program)
    }

    fn change(&mut self, name: u32) -> Option<&mut Program> {
        self.all.get_mut(&name).map(|object| Arc::make_mut(&mut object.program))
    }

    pub fn link(&mut self, linked: Linked, at: Mark) {
        let (name, object) = (linked.program, self.all.entry(linked.program).or_default());
        let shaders = object.attached.iter().filter_map(|shader| self.shaders.get(shader)).cloned().collect();
        let build = Build { shaders, linked, at: Some(at), recorded: object.recorded.clone() };
        object.program = Program { name, build: build.into(), ..Program::default() }.into();
    }
}

impl State {
    pub fn program(&self, name: u32) -> Option<&Arc<Program>> {
        self.programs.get(name)
    }

    /// What may not compile: each program whose link has failed, and a last shader that none was linked with.
    pub fn suspect_builds(&self) -> Vec<Arc<Build>> {
        let builds = || self.programs.all.values().map(|object| &object.program.build);
        let is_linked =
            |shader: &Shader| builds().any(|build| build.shaders.iter().any(|it| it.at == shader.at));
        let loose = self.programs.shaders.values().filter(|shader| shader.is_compiled && !is_linked(shader));
        // A program that stops at a shader's error has compiled that one last.
        let last = loose.max_by_key(|shader| shader.at).filter(|_| self.last_draw == 0);
        let last = last.map(|shader| Build { shaders: vec![shader.clone()], ..Build::default() }.into());
        builds().filter(|build| build.at.is_some() && !build.linked.has_worked).cloned().chain(last).collect()
    }

    pub(super) fn program_call(&mut self, name: &str, call: &Call) -> Followed {
        let (programs, at) = (&mut self.programs, self.mark);
        let (program, shader) = (|| call.unsigned("program"), || call.unsigned("shader"));
        match name {
            // The draws that follow show what a program that did not link was for.
            "UseProgram" => self.context.bound.program = program(),
            _ if call.error != 0 && !name.starts_with("Uniform") => {}
            _ if call.has("location") && name.contains("Uniform") => self.set_uniform(name, call),
            "CreateShader" => {
                let stage = choice(call.first::<1>()[0])?;
                programs.shaders.insert(
                    call.result as u32,
                    Shader { stage, text: Text::default(), at, is_compiled: false },
                );
            }
            "ShaderSource" | "CompileShader" => match programs.shaders.get_mut(&shader()) {
                Some(shader) if call.has("string") => {
                    (shader.text, shader.at) = (call.text("string").into(), at)
                }
                Some(shader) => shader.is_compiled = true,
                None => {}
            },
            "CreateProgram" => {
                let program = Program { name: call.result as u32, ..Program::default() };
                programs.all.insert(program.name, Object { program: program.into(), ..Object::default() });
            }
            "AttachShader" => programs.all.entry(program()).or_default().attached.push(shader()),
            "DetachShader" => {
                programs.all.entry(program()).or_default().attached.retain(|it| *it != shader())
            }
            "TransformFeedbackVaryings" => {
                let outputs = call.text("varyings").lines().map(str::to_owned).collect();
                let is_separate = call.unsigned("bufferMode") == glow::SEPARATE_ATTRIBS;
                programs.all.entry(program()).or_default().recorded = (outputs, is_separate);
            }
            "LinkProgram" => {}
            "GetUniformLocation" if call.result >= 0.0 => {
                programs.looked_up = Some((program(), call.result as u32))
            }
            "GetUniformLocation" => {
                let is_new = |it: &Arc<Program>| {
                    it.unknown_names.len() < 200 && !it.unknown_names.contains_key(call.text("name"))
                };
                if programs.get(program()).is_some_and(is_new) {
                    programs
                        .change(program())
                        .map(|it| it.unknown_names.insert(call.text("name").to_owned(), at));
                }
            }
            "UniformBlockBinding" | "ShaderStorageBlockBinding" => {
                let [_, index, binding] = call.first().map(|number| number as u32);
                programs
                    .change(program())
                    .map(|it| it.bindings.insert((name.starts_with("Shader"), index), binding));
            }
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }

    fn set_uniform(&mut self, name: &str, call: &Call) {
        let (target, at) = (call.either(&["program"]).unwrap_or(self.context.bound.program), self.mark);
        let Ok(location) = u32::try_from(call.integer("location")) else {
            self.notes.insert(at.call, Note::NoLocation);
            return;
        };
        if let Some((owner, _)) =
            self.programs.looked_up.take().filter(|it| it.0 != target && it.1 == location)
        {
            self.programs.change(owner).map(|owner| owner.strayed.insert(location, at));
        }
        let Some(program) = self.programs.change(target).filter(|_| call.error == 0) else { return };
        if !call.has("count") {
            program
                .values
                .insert(location, (call.numbers_from(1 + usize::from(call.has("program"))).collect(), at));
            return;
        }
        let mut sides = name.chars().filter_map(|letter| letter.to_digit(10)).map(|side| side as usize);
        let columns = sides.next().unwrap_or(1);
        let rows = if call.has("transpose") { sides.next().unwrap_or(columns) } else { 1 };
        let is_transposed = call.integer("transpose") != 0;
        // An array's elements are listed one after another, whatever their locations.
        let build = Arc::clone(&program.build);
        let mut elements = build.linked.uniforms.iter().skip_while(|it| it.location != location).peekable();
        let array =
            elements.peek().map(|first| first.name.rsplit_once('[').map_or(&*first.name, |(array, _)| array));
        let elements =
            elements.take_while(|element| array.is_some_and(|array| element.name.starts_with(array)));
        for (element, numbers) in elements.zip(call.numbers("value").chunks_exact(columns * rows)) {
            let number =
                |at: usize| numbers[if is_transposed { at % rows * columns + at / rows } else { at }];
            program.values.insert(element.location, ((0..numbers.len()).map(number).collect(), at));
        }
    }
}
