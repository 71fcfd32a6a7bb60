//! A draw's shaders. Draws that have the same one share it.

use std::rc::Rc;

use super::{Assembly, draws};
use crate::{
    glsl,
    import::{
        code::{Language, Span, TokenKind, hints, tokens, unindented, unquoted},
        program::{
            files::Files,
            gl::{Glsl, is_glsl},
        },
    },
    preset::{Aspect, Draw, Field, FieldPath, Source, Stage, free_name},
};

const MOST_UNDRAWN: usize = 16;

pub type Stages = Vec<(Stage, Rc<Glsl>)>;

impl Assembly<'_, '_> {
    /// The vertex shader first; none at all unless there is a fragment shader too.
    pub(super) fn stages(&mut self, draw: &draws::Draw) -> Stages {
        let mut stages = Stages::new();
        for &stage in Stage::DRAWING {
            let attached = self.gl.stage_of(&draw.program, stage);
            let glsl = attached.or_else(|| {
                matches!(stage, Stage::Vertex | Stage::Fragment).then(|| self.loose_shader(stage, draw.at))?
            });
            stages.extend(glsl.map(|glsl| (stage, glsl)));
        }
        if has_both_ends(&stages) { stages } else { Stages::new() }
    }

    /// Stands in for a missing shader. Where the calls do not lead to a shader: the only one of its stage that is in
    /// the source or beside it.
    fn loose_shader(&mut self, stage: Stage, at: Span) -> Option<Rc<Glsl>> {
        if self.loose_shaders.is_none() {
            self.loose_shaders = Some(all_shaders(self.gl.files));
        }
        let mut fitting = self.loose_shaders.iter().flatten().filter(|glsl| glsl.stage() == stage);
        let only = fitting.next().filter(|_| fitting.next().is_none())?.clone();
        let name = stage.field();
        let place = match &only.file {
            Some(file) => format!("`{}`", file.path.as_deref()?.file_name()?.display()),
            None => format!("the string on line {}", self.gl.files.source.line(only.at)),
        };
        let affects = if only.is_whole() { Aspect::State } else { Aspect::Shaders };
        let text =
            format!("{place} as the {name} shader, since no call that could be followed says which it is");
        self.gl.assumed(affects, at, text);
        Some(only)
    }

    /// With no draw to go by, each shader that was found gets a draw of no vertices, so that it is compiled.
    pub(super) fn undrawn_shaders(&mut self) {
        let of_program = |program| -> Stages {
            Stage::DRAWING
                .iter()
                .filter_map(|&stage| Some((stage, self.gl.stage_of(program, stage)?)))
                .collect()
        };
        let mut programs: Vec<Stages> = self.gl.programs.all.values().map(of_program).collect();
        programs.retain(has_both_ends);
        if programs.is_empty() {
            programs = self.loose_programs();
        } else if !hints(&self.gl.files.source.text, "shadersource")
            && !programs.iter().flatten().all(|(_, glsl)| glsl.is_whole())
        {
            let text = "the shaders as they stand, though the library that is given them may add lines";
            self.gl.assumed(Aspect::Shaders, Span::default(), text);
        }
        for stages in programs.iter().take(MOST_UNDRAWN) {
            let (mut draw, index) = (Draw { count: Some(0), ..Draw::default() }, self.preset().draws.len());
            self.sources(stages, &mut draw, index);
            self.preset().draws.push(draw);
        }
    }

    /// Vertex and fragment shaders in pairs, as they come. One that is left over gets an empty partner.
    fn loose_programs(&mut self) -> Vec<Stages> {
        let all = all_shaders(self.gl.files);
        let of_stage = |stage| all.iter().filter(|glsl| glsl.stage() == stage).cloned().collect::<Vec<_>>();
        let (vertex, fragment) = (of_stage(Stage::Vertex), of_stage(Stage::Fragment));
        let affects = match (vertex.len(), fragment.len()) {
            (0, 0) => return Vec::new(),
            // With no call of OpenGL's, they may be for Vulkan.
            _ if self.gl.reached.is_empty() || !all.iter().all(|glsl| glsl.is_whole()) => Aspect::Shaders,
            (1, 1) if all.len() == 2 => Aspect::Vertices,
            _ => Aspect::Linking,
        };
        let text = "the shaders that were found, as they stand, to compile them";
        self.gl.assumed(affects, Span::default(), text);
        let partner = |other: &Rc<Glsl>| {
            let version = other.text.lines().map(str::trim).find(|line| line.starts_with("#version"));
            let text = format!("{}\nvoid main() {{}}", version.unwrap_or_default()).into();
            Rc::new(Glsl { text, file: other.file.clone(), at: other.at })
        };
        let version = |glsl: &Glsl| glsl::Dialect::of(&glsl.text);
        let pairs = (0..vertex.len().max(fragment.len())).flat_map(|nth| {
            match (vertex.get(nth), fragment.get(nth)) {
                (Some(vertex), Some(fragment)) if version(vertex) == version(fragment) => {
                    vec![[vertex.clone(), fragment.clone()]]
                }
                (vertex, fragment) => {
                    let lone = vertex.map(|vertex| [vertex.clone(), partner(vertex)]);
                    lone.into_iter()
                        .chain(fragment.map(|fragment| [partner(fragment), fragment.clone()]))
                        .collect()
                }
            }
        });
        pairs.map(|[vertex, fragment]| vec![(Stage::Vertex, vertex), (Stage::Fragment, fragment)]).collect()
    }

    pub(super) fn sources(&mut self, stages: &Stages, draw: &mut Draw, index: usize) {
        for (stage, glsl) in stages {
            let (input, mut line) =
                glsl.file.as_ref().map_or_else(|| self.gl.files.input(glsl.at), |file| (file, 1));
            self.import.borrowed.extend(input.path.as_ref().and_then(|path| self.gl.files.outside(path)));
            // The indentation comes from the code around it. Its lines stay the same lines.
            let mut text: String =
                unindented(glsl.text.trim_end().lines(), 1).flat_map(|line| [line, "\n"]).collect();
            // A preset takes source with no version for WebGL's.
            let is_desktop = self.gl.files.source.language(Span::default()) != Language::JavaScript;
            let has_version = glsl::tokens(&text).any(|token| token.directive() == Some("version"));
            if is_desktop && !has_version && !glsl::mentions(&text, "precision") {
                let what =
                    "`#version 120`, since desktop OpenGL takes a shader with no version for an old one";
                self.import.added(input, line, what);
                (text, line) = (format!("#version 120\n{text}"), line - 1);
            }
            if is_desktop
                && !self.gl.window.is_core
                && let Some(name) = glsl::fixed_function_name(&text)
            {
                let text = format!("`{name}`, which only the compatibility profile has");
                self.gl.left_out(Aspect::Shaders, glsl.at, text);
            }
            let (shaders, source) = (&mut self.import.preset.shaders, Source::Text(text.into()));
            let known = shaders.iter().find(|(_, other)| **other == source).map(|(name, _)| name.clone());
            let name =
                known.unwrap_or_else(|| free_name(stage.field().name(), |name| shaders.contains_key(name)));
            shaders.insert(name.clone(), source);
            self.import.came_from(FieldPath::default().field(Field::SHADERS).key(&name), input, line);
            self.import.came_from(FieldPath::draw(index).field(stage.field()), input, line);
            draw.set_source(*stage, Source::Shared(name));
        }
    }
}

fn has_both_ends(stages: &Stages) -> bool {
    [Stage::Vertex, Stage::Fragment].iter().all(|stage| stages.iter().any(|(found, _)| found == stage))
}

/// Every shader in the source, or else beside it.
pub fn all_shaders(files: &Files) -> Vec<Rc<Glsl>> {
    let source = &files.source;
    let mut strings: Vec<(String, Span)> = Vec::new();
    for &script in &files.scripts {
        let mut goes_on = false;
        for token in tokens(&source.text, script, source.language(script)) {
            let text = source.slice(token.text);
            match (token.kind, strings.last_mut().filter(|_| goes_on)) {
                (TokenKind::Text, Some((string, _))) => *string += &unquoted(text),
                (TokenKind::Text, None) => strings.push((unquoted(text), token.text)),
                _ => {}
            }
            goes_on = token.kind == TokenKind::Text
                || (goes_on && (text == "+" || token.kind == TokenKind::Comment));
        }
    }
    let contents = files.elements.iter().map(|element| Span::from(element.content.clone()));
    let others = contents.filter(|content| !files.scripts.contains(content));
    strings.extend(others.map(|at| (source.slice(at).to_owned(), at)));
    strings.retain(|(text, _)| is_glsl(text) && text.contains('{') && !text.contains("${"));
    let mut all: Vec<_> = strings.into_iter().map(|(text, at)| Glsl::inline(text.into(), at)).collect();
    if all.is_empty() {
        all.extend(files.shaders_beside().iter().take(16).filter_map(|path| Glsl::of_file(path)));
    }
    all
}
