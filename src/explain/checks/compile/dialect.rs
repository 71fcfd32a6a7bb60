//! Guesses that a shader is written in another dialect, or language, than it is read as.

use super::{CompileError, OTHER_DIALECT};
use crate::{
    explain::{
        Finding,
        checks::source::{self, code, renamed, rewritten, spliced},
    },
    glsl::{Dialect, Token, tokens},
    preset::Stage,
};

impl CompileError<'_, '_, '_> {
    /// Both stages are in a newer dialect, and neither says so.
    pub(super) fn no_versions(&self) -> Option<Finding> {
        let stages = [
            (Stage::Vertex, self.case.glsl(Stage::Vertex)?),
            (Stage::Fragment, self.case.glsl(Stage::Fragment)?),
        ];
        let any = |word| stages.iter().any(|(_, text)| source::mentions(text, word));
        if stages.iter().any(|(_, text)| text.contains("#version"))
            || ["attribute", "varying", "gl_FragColor"].into_iter().any(any)
        {
            return None;
        }
        let line = if any("precision") { "#version 300 es" } else { "#version 330 core" };
        let [vertex, fragment] = stages.map(|(stage, text)| {
            self.case.glsl_fix(format!("Start both with `{line}`"), stage, format!("{line}\n{text}"))
        });
        let fix =
            Some(vertex.and(fragment)).filter(|fix| !self.case.with(fix).planned().program.is_broken())?;
        let title = "The shaders have no `#version` line";
        let detail = "Without one they are read as WebGL 1, but they are written in a newer GLSL.";
        Some(self.finding(OTHER_DIALECT, title, detail).on_line(1).with_fix(fix))
    }

    pub(super) fn other_dialect(&self) -> Option<Finding> {
        let (dialect, code) = (Dialect::of(self.source)?, code(self.source));
        let is_old = dialect.version < 130;
        let foreign: &[&str] = if is_old {
            &["in", "out", "layout", "flat"]
        } else {
            &["attribute", "varying", "gl_FragColor", "texture2D"]
        };
        let word = code
            .iter()
            .find(|token| foreign.contains(&token.text) && (!is_old || starts_statement(&code, token)));

        // The shader's words may be right and its `#version` wrong, if the other stage is in another dialect.
        let other = if self.stage == Stage::Vertex { Stage::Fragment } else { Stage::Vertex };
        let wanted = Dialect::of(self.case.glsl(other)?)?;

        let unversioned = tokens(self.source).find(|token| token.directive() == Some("version")).map_or(
            self.source.to_owned(),
            |version| {
                let end = self.source[version.start..]
                    .find('\n')
                    .map_or(self.source.len(), |end| version.start + end + 1);
                spliced(self.source, version.start..end, "")
            },
        );
        let (label, reversioned) = match wanted.directive() {
            _ if wanted == Dialect::WEBGL_1 => ("Take the `#version` line out".to_owned(), unversioned),
            line => (format!("Start it with `{line}`"), format!("{line}\n{unversioned}")),
        };
        if let Some(fix) = (wanted != dialect).then(|| self.cure(label, reversioned)).flatten() {
            let title =
                format!("The {} shader is written in {wanted}, but is read as {dialect}", self.stage.field());
            let detail = if dialect == Dialect::WEBGL_1 {
                "It has no `#version` line."
            } else {
                "Its `#version` line differs from the other stage's."
            };
            return Some(self.finding(OTHER_DIALECT, title, detail).on_line(1).with_fix(fix));
        }

        let word = word?;
        let text = if is_old { self.in_old_words(&code) } else { self.in_new_words(&code) };
        let fix = self.cure(format!("Use the words of {dialect}"), text);
        let why = if is_old && !self.source.contains("#version") {
            "With no `#version` line, a shader is WebGL 1."
        } else {
            "It belongs to another version."
        };
        let finding = self.finding(OTHER_DIALECT, format!("`{}` is not a word of {dialect}", word.text), why);
        (fix.is_some() || word.line == self.line).then(|| finding.on_token(word).with_fix(fix))
    }

    pub(super) fn hlsl(&self) -> Option<Finding> {
        let in_glsl = |token: &Token<'_>| {
            Some(match token.text {
                "float2" | "half2" => "vec2",
                "float3" | "half3" => "vec3",
                "float4" | "half4" => "vec4",
                "float3x3" => "mat3",
                "float4x4" => "mat4",
                "lerp" => "mix",
                "frac" => "fract",
                "fmod" => "mod",
                "atan2" => "atan",
                _ => return None,
            })
        };
        let (word, new) = self.on_its_line().find_map(|token| Some((token, in_glsl(&token)?)))?;
        let text = rewritten(self.source, |token| in_glsl(token).map(str::to_owned));
        let fix = self.cure(format!("Write `{new}`"), text)?;
        let title = format!("`{}` is HLSL, not GLSL", word.text);
        let finding = self.finding(OTHER_DIALECT, title, format!("Here it is called `{new}`."));
        Some(finding.on_token(&word).with_fix(fix))
    }

    fn in_new_words(&self, code: &[Token<'_>]) -> String {
        let outputs = crate::glsl::outputs(self.source, Stage::Fragment);
        let output = outputs.first().map_or("fragColor", |output| &output.name);
        let needs_output = outputs.is_empty() && source::mentions(self.source, "gl_FragColor");
        let main = code.windows(2).find(|words| words[1].text == "main").filter(|_| needs_output);
        let declared = main.map_or(self.source.to_owned(), |words| {
            source::inserted_before(self.source, words[0].start, "out vec4 fragColor;")
        });
        let varying = if self.stage == Stage::Vertex { "out" } else { "in" };
        [("attribute", "in"), ("varying", varying), ("texture2D", "texture"), ("gl_FragColor", output)]
            .iter()
            .fold(declared, |text, (old, new)| renamed(&text, old, new))
    }

    fn in_old_words(&self, code: &[Token<'_>]) -> String {
        let is_global = |token: &Token<'_>| starts_statement(code, token);
        let output = code.windows(4).find(|words| {
            self.stage == Stage::Fragment
                && words[0].text == "out"
                && is_global(&words[0])
                && words[3].text == ";"
        });
        let declaration = output.map_or(0..0, |words| words[0].start..words[3].span().end);
        rewritten(self.source, |token| {
            let word = match (token.text, self.stage) {
                _ if declaration.contains(&token.start) => "",
                (name, _) if output.is_some_and(|words| words[2].text == name) => "gl_FragColor",
                ("in", Stage::Vertex) if is_global(token) => "attribute",
                ("in" | "out", _) if is_global(token) => "varying",
                _ => return None,
            };
            Some(word.to_owned())
        })
    }
}

fn starts_statement(code: &[Token<'_>], token: &Token<'_>) -> bool {
    let found = code.binary_search_by_key(&token.start, |other| other.start);
    found.is_ok_and(|at| at == 0 || matches!(code[at - 1].text, ";" | "}"))
}
