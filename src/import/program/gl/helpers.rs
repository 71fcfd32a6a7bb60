//! Helpers that are not in the source, known by what they are given: every tutorial has one that makes
//! a program of two shaders, and most have a class that sets its uniforms by name.

use super::{
    Arguments, DONE, Gl, Handled, Id, Shader, UniformValue,
    programs::{Program, stage},
};
use crate::import::code::{List, Span, Value, among, hints};

/// Calls that are given shaders, programs or ids, and make nothing of them.
const NO_HELPERS: &str = "log error warn print println printf fprintf alert panic assert shadersource attachshader getelementbyid queryselector";

impl Gl<'_> {
    /// `gl.program` is where one textbook's `initShaders` leaves its work.
    pub(super) fn helper_value(&mut self, path: &str) -> Option<Value> {
        (path == "gl.program")
            .then(|| self.programs.all.keys().next_back().map(|id| Value::Handle(*id, 0)))?
    }

    pub(super) fn helper_call(&mut self, arguments: &mut Arguments<'_>) -> Handled {
        let call = arguments.call;
        if among(call.plain, NO_HELPERS) {
            return Ok(None);
        }
        if let Some(value) = self.twgl_call(arguments)? {
            return Ok(Some(value));
        }
        let is_program =
            |value: &&Value| matches!(value, Value::Handle(id, _) if self.programs.all.contains_key(id));
        let owner = call.receiver.filter(is_program).or(call.arguments.iter().take(2).find(is_program));
        match owner {
            Some(&Value::Handle(program, _)) if call.receiver.is_none_or(|value| value.word().is_none()) => {
                self.program_method(program, arguments)
            }
            _ => Ok(self.shader_helper(arguments).or_else(|| self.image_call(arguments))),
        }
    }

    /// `shader.use()`, `shader.setVec3("color", 1, 0, 0)`, `set_uniform(program, "color", color)`.
    fn program_method(&mut self, program: Id, arguments: &mut Arguments<'_>) -> Handled {
        let call = arguments.call;
        let named = call.arguments.iter().position(|value| value.text().is_some());
        match named.map(|nth| (nth, &call.arguments[nth + 1..])) {
            None if among(call.plain, "use useprogram bind activate enable setused") => {
                self.programs.current = Some(program)
            }
            None if hints(call.plain, "id program handle") && call.arguments.is_empty() => {
                return Ok(call.receiver.cloned());
            }
            Some((nth, [])) if hints(call.plain, "attrib") => {
                return Ok(Some(self.input(program, arguments.text(nth)?)));
            }
            Some((nth, [])) if hints(call.plain, "uniform") => {
                return Ok(Some(self.uniform_location(program, arguments.text(nth)?)));
            }
            Some((nth, [_, ..])) if hints(call.plain, "set uniform") => {
                let given = UniformValue::new(arguments.numbers_from(nth + 1).ok(), call.at);
                self.set_uniform(program, arguments.text(nth)?, given);
            }
            _ => return Ok(None),
        }
        DONE
    }

    /// Of two shaders a helper makes a program, of one and a stage a shader, and of a path its text.
    fn shader_helper(&mut self, arguments: &mut Arguments<'_>) -> Option<Value> {
        let (call, at) = (arguments.call, arguments.at());
        let is_small = |value: &&Value| arguments.heap.list(value).is_none_or(|list| list.items.len() <= 6);
        let given = call.arguments.iter().chain(call.by_name()).filter(is_small);
        let values: Vec<Value> =
            given.filter_map(|value| arguments.heap.leaves(value, 2)).flatten().collect();
        let shaders: Vec<Id> =
            values.iter().filter_map(|value| self.as_shader(value, arguments.heap)).collect();
        self.check_shader_ids(&values);
        let paths = values
            .iter()
            .filter(|value| value.text().is_some_and(|text| hints(text, ".vs .fs .vert .frag .glsl")));
        match shaders[..] {
            [_, _, ..] => Some(self.program_of(shaders, arguments)),
            _ if paths.count() >= 2 => Some(self.program_of(shaders, arguments)),
            [only] => {
                let (Shader { glsl, .. }, stage) =
                    (self.shaders.all.get(&only)?.clone(), values.iter().find_map(stage));
                match stage {
                    Some(_) => Some(self.add_shader(Shader { stage, glsl })),
                    None if values.iter().any(|value| matches!(value, Value::Handle(..))) => None,
                    None => glsl.map(|glsl| {
                        Value::Text(
                            glsl.text.clone(),
                            if glsl.file.is_some() { Span { end: at.start, ..at } } else { glsl.at },
                        )
                    }),
                }
            }
            [] => None,
        }
    }

    fn program_of(&mut self, shaders: Vec<Id>, arguments: &mut Arguments<'_>) -> Value {
        let id = self.create();
        // These are known to leave it unused, though Python's `with` would use it.
        let is_idle = arguments.call.plain.starts_with("createprogramfrom")
            || (arguments.call.plain == "compileprogram"
                && !self.files.source.text.lines().any(is_bare_with));
        self.programs.all.insert(id, Program { shaders, is_from_helper: !is_idle, ..Program::default() });
        let program = Value::Handle(id, 0);
        match arguments.call.plain {
            "createprograminfo" => arguments.heap.add(List::record([("program", program)])),
            _ => program,
        }
    }
}

fn is_bare_with(line: &str) -> bool {
    line.trim_start().starts_with("with ") && !line.contains('(')
}
