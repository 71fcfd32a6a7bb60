//! Objects that are never made, are of the wrong kind or are gone, and programs that are not built.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{
    import::{
        code::{Call, Language, Name, Span, Value},
        program::gl::{Gl, Id, arguments::Arguments, programs::Program},
    },
    preset::Stage,
};

/// A call, one of its arguments, and the kind of object that belongs there.
const TAKERS: [(&str, usize, &str); 11] = [
    ("bindbuffer", 1, "buffer"),
    ("bindtexture", 1, "texture"),
    ("bindvertexarray", 0, "vertex array"),
    ("shadersource", 0, "shader"),
    ("compileshader", 0, "shader"),
    ("attachshader", 0, "program"),
    ("attachshader", 1, "shader"),
    ("linkprogram", 0, "program"),
    ("useprogram", 0, "program"),
    ("getattriblocation", 0, "program"),
    ("getuniformlocation", 0, "program"),
];

#[derive(Default)]
pub struct Objects {
    /// Of those that OpenGL's own calls have made.
    pub kinds: HashMap<Id, &'static str>,
    deleted: HashSet<Id>,
    /// Shaders that have been given a source, or may have been.
    sourced: HashSet<Id>,
    /// Shaders that wait to be compiled and programs that wait to be linked, each with the call that left it so.
    waiting: BTreeMap<Id, Span>,
    /// Where a program that waits was asked for a location.
    asked_early: HashMap<Id, Span>,
    has_built: bool,
    /// Variables with no value that a function may have filled in.
    handed: HashSet<Name>,
}

impl Gl<'_> {
    /// A function that is not shown may build whatever it is handed, and put it to use.
    pub(super) fn hand_over(&mut self, call: &Call<'_>) {
        let objects = &mut self.watch.objects;
        for value in call.arguments.iter().chain(call.receiver) {
            match value {
                Value::Handle(id, _) => {
                    objects.waiting.remove(id);
                    objects.sourced.insert(*id);
                    self.programs.all.entry(*id).and_modify(|program| program.is_from_helper = true);
                }
                Value::Unknown(own) if own.is_unset => _ = objects.handed.insert(own.path.clone()),
                _ => {}
            }
        }
    }

    pub(super) fn check_objects(&mut self, name: &str, arguments: &Arguments<'_, '_>) {
        let is_sure = self.window.is_made && !arguments.heap.is_guessing();
        for (_, nth, kind) in TAKERS.into_iter().filter(|(own, ..)| is_sure && *own == name) {
            self.check_object(arguments, nth, kind);
        }
        let handles = arguments.all().iter().filter_map(|own| match arguments.heap.target(own) {
            Value::Handle(id, _) => Some(id),
            _ => None,
        });
        let (Some(id), objects, at) = (handles.into_iter().next(), &mut self.watch.objects, arguments.at())
        else {
            return;
        };
        match name {
            "shadersource" | "attachshader" => {
                objects.sourced.insert(id);
                objects.waiting.insert(id, at);
            }
            "getattriblocation" | "getuniformlocation" if objects.waiting.contains_key(&id) => {
                objects.asked_early.entry(id).or_insert(at);
            }
            "compileshader" | "linkprogram" => {
                objects.waiting.remove(&id);
                objects.has_built = true;
                let is_blank = objects.kinds.get(&id) == Some(&"shader") && !objects.sourced.contains(&id);
                if let Some(early) = objects.asked_early.remove(&id).filter(|_| is_sure) {
                    let cause = "A location is asked for before the program is linked";
                    self.omission(early, cause, "There is none until `linkProgram`.");
                } else if is_blank && is_sure {
                    self.omission(
                        at,
                        "A shader is compiled with no source",
                        "`shaderSource` must come first.",
                    );
                }
            }
            // The program in use lives on, and so does a buffer that a vertex array reads.
            "deleteprogram" | "deletevertexarray" | "deletevertexarrays"
                if is_sure && self.programs.current != Some(id) =>
            {
                objects.deleted.insert(id);
            }
            _ => {}
        }
    }

    fn check_object(&mut self, arguments: &Arguments<'_, '_>, nth: usize, kind: &str) {
        let (call, objects) = (arguments.call, &self.watch.objects);
        let (cause, detail) = match call.arguments.get(nth) {
            Some(Value::Handle(id, _)) if objects.deleted.contains(id) => {
                ("has been deleted".to_owned(), "Delete it only after the last draw.")
            }
            Some(Value::Handle(id, _)) => match objects.kinds.get(id) {
                Some(own) if *own != kind => {
                    (format!("is a {own}, not a {kind}"), "OpenGL refuses the call.")
                }
                _ => return,
            },
            Some(Value::Unknown(own)) if own.is_unset && !objects.handed.contains(&own.path) => {
                (format!("is never given a {kind}"), "It holds no object until OpenGL has made one.")
            }
            Some(Value::Unknown(own)) if own.path.starts_with("gl.create") && !own.path.contains('(') => {
                (format!("is a function, not a {kind}"), "The call that makes one lacks its brackets.")
            }
            _ => return,
        };
        self.mistake(call.at, format!("{} {cause}", call.quote(call.place_of(nth))), detail);
    }

    /// When a draw uses it.
    pub fn check_built(&mut self, id: Id, program: &Program, at: Span) {
        if !self.window.is_made || !self.watch.objects.has_built {
            return;
        }
        for shader in &program.shaders {
            if let Some(at) = self.watch.objects.waiting.remove(shader) {
                let detail = "It needs `compileShader`, or the program does not link.";
                self.omission(at, "A shader is never compiled", detail);
            }
        }
        if let Some(at) = self.watch.objects.waiting.remove(&id) {
            let detail = "It needs `linkProgram` once its shaders are attached.";
            self.omission(at, "The program is never linked", detail);
        }
        if let Some(stage) = self.missing_stage(id, program, at) {
            let detail =
                "Each of the two needs its own `createShader`, with its stage, and its `attachShader`.";
            self.omission(at, format!("The program has no {} shader", stage.field()), detail);
        }
    }

    /// On a desktop one stage alone can be meant, but hardly where a shader is left over.
    fn missing_stage(&self, id: Id, program: &Program, at: Span) -> Option<Stage> {
        let is_known = self.watch.objects.kinds.get(&id) == Some(&"program");
        (is_known && !program.is_from_helper && !program.has_unknown_shader).then_some(())?;
        let stages: Vec<Stage> =
            program.shaders.iter().map(|id| self.shaders.all.get(id)?.stage).collect::<Option<_>>()?;
        let missing = [Stage::Vertex, Stage::Fragment].into_iter().find(|stage| !stages.contains(stage))?;
        let is_left_over = self.programs.all.len() == 1 && self.shaders.all.len() > 1;
        (is_left_over || self.files.source.language(at) == Language::JavaScript).then_some(missing)
    }
}
