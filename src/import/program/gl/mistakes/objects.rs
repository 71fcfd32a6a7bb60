//! Objects that are never made, are of the wrong kind or are gone, and programs that are not built.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{
    import::{
        code::{Call, Language, Name, Span, Value},
        program::gl::{Arguments, Gl, Id, Program, names::ObjectKind},
    },
    preset::Stage,
};

/// A call, one of its arguments, and the kind of object that belongs there.
const OBJECT_ARGUMENTS: [(&str, usize, ObjectKind); 11] = [
    ("bindbuffer", 1, ObjectKind::Buffer),
    ("bindtexture", 1, ObjectKind::Texture),
    ("bindvertexarray", 0, ObjectKind::VertexArray),
    ("shadersource", 0, ObjectKind::Shader),
    ("compileshader", 0, ObjectKind::Shader),
    ("attachshader", 0, ObjectKind::Program),
    ("attachshader", 1, ObjectKind::Shader),
    ("linkprogram", 0, ObjectKind::Program),
    ("useprogram", 0, ObjectKind::Program),
    ("getattriblocation", 0, ObjectKind::Program),
    ("getuniformlocation", 0, ObjectKind::Program),
];

#[derive(Default)]
pub struct Objects {
    /// The kinds of the objects that OpenGL's own calls have made.
    pub kinds: HashMap<Id, ObjectKind>,
    deleted: HashSet<Id>,
    /// Shaders that have been given a source, or may have been.
    sourced: HashSet<Id>,
    /// Shaders that wait to be compiled and programs that wait to be linked, each with the call that left it so.
    waiting: BTreeMap<Id, Span>,
    /// Where a program that waits was asked for a location.
    asked_early: HashMap<Id, Span>,
    has_built: bool,
    /// Variables with no value that a function may have filled in.
    passed_out: HashSet<Name>,
}

impl Gl<'_> {
    /// A function that is not shown may build whatever it is handed, and put it to use.
    pub(super) fn note_passed_out(&mut self, call: &Call<'_>) {
        let objects = &mut self.checks.objects;
        for value in call.arguments.iter().chain(call.receiver) {
            match value {
                Value::Handle(id, _) => {
                    objects.waiting.remove(id);
                    objects.sourced.insert(*id);
                    self.programs.all.entry(*id).and_modify(|program| program.is_from_helper = true);
                }
                Value::Unknown(unknown) if unknown.is_unset => {
                    _ = objects.passed_out.insert(unknown.path.clone())
                }
                _ => {}
            }
        }
    }

    pub(super) fn check_objects(&mut self, name: &str, arguments: &Arguments<'_>) {
        let is_sure = self.window.is_made && !arguments.heap.is_guessing();
        for (_, nth, kind) in OBJECT_ARGUMENTS.into_iter().filter(|(taker, ..)| is_sure && *taker == name) {
            self.check_object(arguments, nth, kind);
        }
        let handle =
            |value| if let Value::Handle(id, _) = arguments.heap.target(value) { Some(id) } else { None };
        let Some(id) = arguments.all().iter().find_map(handle) else { return };
        let (objects, at) = (&mut self.checks.objects, arguments.at());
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
                let is_blank =
                    objects.kinds.get(&id) == Some(&ObjectKind::Shader) && !objects.sourced.contains(&id);
                if let Some(early) = objects.asked_early.remove(&id).filter(|_| is_sure) {
                    let cause = "A location is asked for before the program is linked";
                    self.omission(early, cause, "There is none until `linkProgram`.");
                } else if is_blank && is_sure {
                    let detail = "`shaderSource` must come first.";
                    self.omission(at, "A shader is compiled with no source", detail);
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

    fn check_object(&mut self, arguments: &Arguments<'_>, nth: usize, wanted: ObjectKind) {
        let (call, objects, kind) = (arguments.call, &self.checks.objects, wanted.label());
        let (cause, detail) = match call.arguments.get(nth) {
            Some(Value::Handle(id, _)) if objects.deleted.contains(id) => {
                ("has been deleted".to_owned(), "Delete it only after the last draw.")
            }
            Some(Value::Handle(id, _)) => match objects.kinds.get(id) {
                Some(found) if *found != wanted => {
                    (format!("is a {}, not a {kind}", found.label()), "OpenGL refuses the call.")
                }
                _ => return,
            },
            Some(Value::Unknown(unknown))
                if unknown.is_unset && !objects.passed_out.contains(&unknown.path) =>
            {
                (format!("is never given a {kind}"), "It holds no object until OpenGL has made one.")
            }
            Some(Value::Unknown(unknown))
                if unknown.path.starts_with("gl.create") && !unknown.path.contains('(') =>
            {
                (format!("is a function, not a {kind}"), "The call that makes one lacks its brackets.")
            }
            _ => return,
        };
        self.mistake(call.at, format!("{} {cause}", call.quote_argument(nth)), detail);
    }

    /// Checks that a program is compiled and linked when a draw uses it.
    pub fn check_built(&mut self, id: Id, program: &Program, at: Span) {
        if !self.window.is_made || !self.checks.objects.has_built {
            return;
        }
        for shader in &program.shaders {
            if let Some(at) = self.checks.objects.waiting.remove(shader) {
                let detail = "It needs `compileShader`, or the program does not link.";
                self.omission(at, "A shader is never compiled", detail);
            }
        }
        if let Some(at) = self.checks.objects.waiting.remove(&id) {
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
        let is_known = self.checks.objects.kinds.get(&id) == Some(&ObjectKind::Program);
        (is_known && !program.is_from_helper && !program.has_unknown_shader).then_some(())?;
        let stages: Vec<Stage> =
            program.shaders.iter().map(|id| self.shaders.all.get(id)?.stage).collect::<Option<_>>()?;
        let missing = [Stage::Vertex, Stage::Fragment].into_iter().find(|stage| !stages.contains(stage))?;
        let is_left_over = self.programs.all.len() == 1 && self.shaders.all.len() > 1;
        (is_left_over || self.files.source.language(at) == Language::JavaScript).then_some(missing)
    }
}
