//! Shader and program objects, and the locations in them.

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use glam::DMat4;

use super::{Arguments, CallError, DONE, Gl, Glsl, Handled, Id, Shader, UniformValue, names::ObjectKind};
use crate::{
    glsl::{Declaration, input_locations, tokens},
    import::code::{Heap, Language, Value, hints},
    preset::{Aspect, Stage, limits},
};

#[derive(Clone, Default)]
pub struct Program {
    pub shaders: Vec<Id>,
    /// Inputs and their locations, from `glBindAttribLocation`.
    pub bindings: Vec<(String, u32)>,
    /// Shared with the draws, until one is set again.
    pub uniforms: Rc<BTreeMap<String, UniformValue>>,
    /// The binding point of each uniform block, by the block's name.
    pub blocks: HashMap<String, usize>,
    /// Whether a function that is not in the source made it or was handed it, and so may have put it to use.
    pub is_from_helper: bool,
    pub has_unknown_shader: bool,
}

#[derive(Default)]
pub struct Programs {
    pub all: BTreeMap<Id, Program>,
    pub current: Option<Id>,
    /// What the locations that were asked for name: inputs that no known shader has, and uniforms.
    pub inputs: HashMap<Id, String>,
    pub locations: HashMap<Id, (Id, String)>,
    /// The first that functions named `perspective` and `lookAt` gave.
    pub projection: Option<DMat4>,
    pub view: Option<DMat4>,
    is_view_inverted: bool,
}

impl Programs {
    /// A program that no call has made is made here.
    pub fn get(&mut self, id: Id) -> &mut Program {
        self.all.entry(id).or_default()
    }

    pub fn notice_matrix(&mut self, function: &str, result: &Value, heap: &Heap) {
        let is_small = heap.list(result).is_some_and(|list| list.items.len() <= 16);
        if !is_small || !hints(function, "perspective lookat inver") {
            return;
        }
        let Some(numbers) = heap.numbers(result).filter(|numbers| numbers.len() == 16) else { return };
        // numpy's matrices go row by row, and have their translation at the side.
        let matrix = DMat4::from_cols_slice(&numbers);
        let is_by_rows = if hints(function, "perspective") {
            numbers[11] != -1.0
        } else {
            matrix.row(3).truncate().length() > 0.0
        };
        let matrix = if is_by_rows { matrix.transpose() } else { matrix };
        match self.view {
            _ if hints(function, "perspective") => _ = self.projection.get_or_insert(matrix),
            None if hints(function, "lookat") => self.view = Some(matrix),
            // That `lookAt` placed the camera.
            Some(view) if (view * matrix).abs_diff_eq(DMat4::IDENTITY, 1e-6) && !self.is_view_inverted => {
                (self.view, self.is_view_inverted) = (Some(matrix), true);
            }
            _ => {}
        }
    }
}

impl Gl<'_> {
    pub(super) fn program_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        match name {
            "createshader" => {
                let stage = stage(arguments.get(0)?);
                if stage.is_none() && arguments.get(0)?.number().is_some() {
                    return Err(arguments.unsupported(0));
                }
                let id = self.create_as(ObjectKind::Shader);
                self.shaders.all.insert(id, Shader { stage, glsl: None });
                return Ok(Some(Value::Handle(id, 0)));
            }
            "shadersource" => {
                let Some(id) = self.object(arguments.get(0)?, arguments.heap) else { return DONE };
                let stage = self.shaders.all.get(&id).and_then(|shader| shader.stage);
                let source = arguments.get(if arguments.get(1)?.number().is_some() { 2 } else { 1 })?;
                let glsl = self.shader_source(stage, source, arguments.heap, arguments.at());
                self.shaders.all.insert(id, Shader { stage, glsl });
                if let (Value::Text(text, at), Language::JavaScript) = (source, arguments.call.language()) {
                    self.check_version(text, *at);
                }
            }
            "attachshader" => {
                let program = self.program(arguments)?;
                let shader = self.as_shader(arguments.get(1)?, arguments.heap);
                let object = self.programs.get(program);
                object.shaders.extend(shader.filter(|_| object.shaders.len() < 8));
                object.has_unknown_shader |= shader.is_none() && !matches!(arguments.get(1)?, Value::Null);
            }
            "compileshader" | "linkprogram" | "bindfragdatalocation" => {}
            "useprogram" => self.programs.current = self.named_object(arguments, 0)?,
            "bindattriblocation" => {
                let (program, binding) =
                    (self.program(arguments)?, (arguments.text(2)?, arguments.integer(1)? as u32));
                self.programs.get(program).bindings.push(binding);
            }
            "getattriblocation" => {
                let (program, name) = (self.program(arguments)?, arguments.text(1)?);
                arguments.heap.spend(200);
                if self.is_never_read(program, &name) {
                    let text = format!(
                        "a location for `{name}`. OpenGL gives -1 for an input that is never read, and refuses calls with that"
                    );
                    self.assumed(Aspect::Values, arguments.at(), text);
                }
                return Ok(Some(self.input(program, name)));
            }
            "getuniformlocation" | "getuniformblockindex" => {
                let (program, name) = (self.program(arguments)?, arguments.text(1)?);
                return Ok(Some(self.uniform_location(program, name)));
            }
            "uniformblockbinding" => {
                let id = self.object(arguments.get(1)?, arguments.heap);
                let location = id.and_then(|id| self.programs.locations.get(&id)).cloned();
                let (program, name) = location.ok_or_else(|| arguments.unknown(1))?;
                self.programs.get(program).blocks.insert(name, arguments.index(2)?);
            }
            _ => return Ok(None),
        }
        DONE
    }

    /// The program that the first argument names.
    pub(super) fn program(&mut self, arguments: &Arguments<'_>) -> Result<Id, CallError> {
        let program = self.named_object(arguments, 0)?.ok_or(CallError::Impossible("it names no program"))?;
        self.programs.get(program);
        Ok(program)
    }

    /// The program in use. Only a whole program can be said to have none.
    pub(super) fn current_program(&mut self) -> Option<Id> {
        let last = self.programs.all.iter().next_back();
        match last.filter(|(_, program)| program.is_from_helper || !self.window.is_made) {
            _ if self.programs.current.is_some() => self.programs.current,
            Some((id, _)) => Some(*id),
            None if self.window.is_made => None,
            None => {
                self.programs.current = Some(self.create());
                self.programs.current
            }
        }
    }

    pub(super) fn uniform_location(&mut self, program: Id, name: String) -> Value {
        let id = self.create();
        self.programs.locations.insert(id, (program, name));
        Value::Handle(id, 0)
    }

    pub(super) fn add_shader(&mut self, shader: Shader) -> Value {
        let id = self.create();
        self.shaders.all.insert(id, shader);
        Value::Handle(id, 0)
    }

    /// A shader object, or a new one for GLSL that stands where one should.
    pub(super) fn as_shader(&mut self, value: &Value, heap: &Heap) -> Option<Id> {
        let shader = match self.glsl(value, heap) {
            Some(glsl) => self.add_shader(Shader { stage: None, glsl: Some(glsl) }),
            None => value.clone(),
        };
        match shader {
            Value::Handle(id, _) if self.shaders.all.contains_key(&id) => Some(id),
            _ => None,
        }
    }

    pub fn stage_of(&self, program: &Program, stage: Stage) -> Option<Rc<Glsl>> {
        let shaders = program.shaders.iter().filter_map(|id| self.shaders.all.get(id));
        let mut known = shaders.filter_map(|shader| Some((shader.stage, shader.glsl.clone()?)));
        known.find(|(declared, glsl)| declared.unwrap_or_else(|| glsl.stage()) == stage).map(|(_, glsl)| glsl)
    }

    fn is_never_read(&self, program: Id, input: &str) -> bool {
        let vertex =
            self.programs.all.get(&program).and_then(|program| self.stage_of(program, Stage::Vertex));
        vertex.is_some_and(|glsl| tokens(&glsl.text).filter(|token| token.text == input).count() == 1)
    }

    /// A location, or where no known shader has the name, something that keeps the name.
    pub(super) fn input(&mut self, program: Id, name: String) -> Value {
        let object = self.programs.all.get(&program);
        let inputs = object
            .and_then(|object| Some(object.locations(&self.stage_of(object, Stage::Vertex)?.text)))
            .unwrap_or_default();
        if let Some((_, location)) = inputs.iter().find(|(input, _)| input.name == name) {
            return Value::count(*location as usize);
        }
        let id = self.create();
        self.programs.inputs.insert(id, name);
        Value::Handle(id, 0)
    }
}

impl Program {
    /// Each input of its vertex shader, with its location.
    pub fn locations(&self, vertex: &str) -> Vec<(Declaration, u32)> {
        let mut inputs = input_locations(vertex);
        let fixed = |input: &Declaration| {
            input.location.or_else(|| Some(self.bindings.iter().rfind(|(name, _)| *name == input.name)?.1))
        };
        let span = |input: &Declaration, at: u32| at..at.saturating_add(input.locations());
        let mut taken: Vec<_> =
            inputs.iter().filter_map(|(input, _)| Some(span(input, fixed(input)?))).collect();
        for (input, location) in &mut inputs {
            let is_free =
                |&at: &u32| taken.iter().all(|range| range.end <= at || span(input, at).end <= range.start);
            *location = fixed(input).or_else(|| (0..limits::LOCATIONS).find(is_free)).unwrap_or(*location);
            taken.push(span(input, *location));
        }
        inputs
    }
}

pub fn stage(value: &Value) -> Option<Stage> {
    match value.number()? as u32 {
        glow::VERTEX_SHADER => Some(Stage::Vertex),
        glow::TESS_CONTROL_SHADER => Some(Stage::TessControl),
        glow::TESS_EVALUATION_SHADER => Some(Stage::TessEvaluation),
        glow::GEOMETRY_SHADER => Some(Stage::Geometry),
        glow::FRAGMENT_SHADER => Some(Stage::Fragment),
        _ => None,
    }
}
