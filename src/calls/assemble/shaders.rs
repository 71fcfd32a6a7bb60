//! A draw's shaders. Draws that have the same one share it.

use super::Assembly;
use crate::{
    calls::state::{Entry, Shader},
    glsl::{self, Token},
    preset::{Choice, Draw, Field, FieldPath, Mode, Source, Stage, free_name},
};

impl Assembly<'_> {
    pub(super) fn sources(&mut self, shaders: &[Shader], entry: Option<&Entry>, draw: &mut Draw) {
        for (nth, shader) in shaders.iter().enumerate() {
            if shaders[..nth].iter().any(|earlier| earlier.stage == shader.stage) {
                self.gap(shader.at, "a second shader for one stage".to_owned(), true);
                continue;
            }
            // A preset takes source with no version for WebGL's.
            let is_old = self.frame.context.api.is_desktop()
                && !shader.text.trim().is_empty()
                && version(&shader.text).is_none();
            let mut text = format!("{}{}", if is_old { "#version 120\n" } else { "" }, &*shader.text);
            let size = entry.map_or(1.0, |entry| entry.bound.render.point_size);
            if shader.stage == Stage::Vertex
                && draw.mode == Mode::Points
                && self.frame.context.api.is_desktop()
            {
                add_point_size(&mut text, size);
            }
            let (entries, field) = (&mut self.result.preset.shaders, shader.stage.field());
            let name = self.shaders.entry(text).or_insert_with_key(|text| {
                let name = free_name(field.name(), |name| entries.contains_key(name));
                entries.insert(name.clone(), Source::Text(text.as_str().into()));
                let fields = [
                    FieldPath::root(Field::SHADERS).key(&name),
                    FieldPath::draw(self.result.draws.len()).field(field),
                ];
                self.result
                    .shaders
                    .extend(fields.map(|at| (at, shader.text.clone(), shader.at, is_old.into())));
                name
            });
            draw.set_source(shader.stage, Source::Shared(name.clone()));
        }
    }

    /// Shaders that may have stopped the program get a draw of no vertices, so that their errors are explained.
    pub(super) fn suspect_shaders(&mut self) {
        let frame = self.frame;
        let is_drawn = |first: &Shader| {
            frame
                .shadings()
                .any(|(_, shading)| shading.program.build.shaders.iter().any(|it| it.at == first.at))
        };
        for shaders in frame
            .suspect_builds
            .iter()
            .map(|build| &build.shaders)
            .filter(|all| all.first().is_some_and(|it| !is_drawn(it)))
            .take(2)
        {
            let mut draw = Draw { count: Some(0), ..Draw::default() };
            self.sources(shaders, None, &mut draw);
            if let [lone] = &shaders[..] {
                let partner = format!("{}\nvoid main() {{}}", version(&lone.text).unwrap_or_default());
                let lacking = Stage::ALL.iter().filter(|&&it| draw.source(it).is_some_and(Source::is_blank));
                for stage in lacking.copied().collect::<Vec<_>>() {
                    draw.set_source(stage, Source::Text(partner.as_str().into()));
                }
            }
            self.push(draw, shaders[0].at);
        }
    }
}

fn version(text: &str) -> Option<&str> {
    glsl::tokens(text).any(|token| token.directive() == Some("version")).then_some(())?;
    text.lines().map(str::trim).find(|line| line.starts_with('#') && line.contains("version"))
}

/// A preset has no `glPointSize`, so the shader sets it. Its lines stay the same lines.
fn add_point_size(text: &mut String, size: f64) {
    let code = glsl::tokens(text).filter(Token::is_code);
    let body = code.skip_while(|token| token.text != "main").find(|token| token.text == "{");
    if let Some(at) = body.map(|brace| brace.start + 1).filter(|_| !glsl::mentions(text, "gl_PointSize")) {
        text.insert_str(at, &format!(" gl_PointSize = {:?};", size as f32));
    }
}
