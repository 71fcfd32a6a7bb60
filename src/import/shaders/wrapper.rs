//! What a playground puts around a shader before it compiles it.

use super::{code::Code, parts::Shader};
use crate::{
    glsl::{Dialect, Storage, TokenKind, include, tokens},
    import::Import,
    preset::{Draw, Source, Stage},
    scene::conventions::{Meaning, Playground},
};

pub const WEBGL_2: Dialect = Dialect { version: 300, es: true };
const OLD_DESKTOP: Dialect = Dialect { version: 120, es: false };

/// The dialect for those of a program's shaders that have no `#version` line.
pub fn dialect(shaders: &[Shader], playground: Option<Playground>) -> Dialect {
    let bare = || shaders.iter().filter(|shader| shader.code.version.is_none());
    let any = |test: &dyn Fn(&Code) -> bool| bare().any(|shader| test(&shader.code));
    let has_precision = any(&|code| code.mentions("precision"));
    if any(&is_modern) {
        let stated = shaders.iter().find_map(|shader| shader.code.version);
        return stated.unwrap_or(if has_precision { WEBGL_2 } else { Dialect { version: 330, es: false } });
    }
    if any(&|code| code.words().any(|word| word.starts_with("GL_OES_") || word.starts_with("GL_EXT_"))) {
        return Dialect::WEBGL_1;
    }
    // On a desktop those playgrounds compute in 32 bits, whatever the precision, and let much pass that
    // a strict ES compiler does not, such as a global that is worked out from a uniform.
    let lacks_precision =
        bare().any(|shader| shader.stage == Stage::Fragment && !shader.code.mentions("precision"));
    match playground.is_some() || lacks_precision || any(&needs_desktop) {
        true => OLD_DESKTOP,
        false => Dialect::WEBGL_1,
    }
}

fn is_modern(code: &Code) -> bool {
    let has_globals = code.has_inputs() || code.globals(Storage::Out).next().is_some();
    (has_globals || code.mentions("gl_VertexID"))
        && !["attribute", "varying", "gl_FragColor", "gl_FragData"].iter().any(|word| code.mentions(word))
}

fn needs_desktop(code: &Code) -> bool {
    let lacking = ["dFdx", "dFdy", "fwidth", "transpose", "inverse", "texture", "round", "sampler3D"];
    let has_suffix = |text: &str| text.ends_with(['f', 'F']) && text.contains('.');
    lacking.iter().any(|word| code.uses_undeclared(word))
        || tokens(&code.text).any(|token| token.kind == TokenKind::Number && has_suffix(token.text))
}

#[derive(Default)]
pub struct Wrapper {
    before: String,
    pub after: String,
}

impl Wrapper {
    pub fn line(&mut self, line: &str) {
        self.before.extend([line, "\n"]);
    }

    /// A `#version` or a precision line, if the shader needs one.
    pub fn for_dialect(shader: &Shader, dialect: Dialect, import: &mut Import) -> Self {
        let mut wrapper = Self::default();
        if shader.code.version.is_some() {
            return wrapper;
        }
        if dialect != Dialect::WEBGL_1 {
            let line = dialect.directive();
            let why = match dialect == OLD_DESKTOP {
                true => "as WebGL 1 is stricter about precision and types than it expects",
                false => "the version that it is written in",
            };
            import.added(&shader.input, None, format!("`{line}`, {why}"));
            wrapper.line(&line);
        }
        if dialect.es && shader.stage == Stage::Fragment && !shader.code.mentions("precision") {
            import.added(&shader.input, None, "`precision highp float;`, which GLSL ES demands");
            wrapper.line("precision highp float;");
        }
        wrapper
    }

    /// WebGL 2 as a desktop's browser has it, where every precision is 32 bits.
    pub fn webgl_2(codes: &[&Code]) -> Self {
        let mut wrapper = Self::default();
        wrapper.line(&WEBGL_2.directive());
        wrapper.line(include::ZEROING);
        for type_name in ["float", "int", "sampler2D", "samplerCube"] {
            wrapper.line(&format!("precision highp {type_name};"));
        }
        let old = ["lowp", "mediump"].map(|word| (word, "highp"));
        let old = old.into_iter().chain(["texture2D", "textureCube"].map(|word| (word, "texture")));
        let old = old.chain(["texture2DLodEXT", "textureCubeLodEXT"].map(|word| (word, "textureLod")));
        for (old, new) in old.filter(|(old, _)| {
            codes.iter().any(|code| code.mentions(old)) && !codes.iter().any(|code| code.declares(old))
        }) {
            wrapper.line(&format!("#define {old} {new}"));
        }
        // Browsers let this reserved word pass.
        if codes.iter().any(|code| code.declares("sample")) {
            wrapper.line("#define sample sample_");
        }
        wrapper
    }

    /// Declares the names of a playground that the shader is `given`, and does not declare itself.
    pub fn declare(&mut self, playground: Playground, code: &Code, given: impl Fn(&str) -> bool) {
        self.line("");
        for (type_name, name, meaning) in playground.conventions() {
            let storage = if matches!(meaning, Meaning::Input(_)) { "attribute" } else { "uniform" };
            if given(name) && !code.declares_global(name) {
                self.line(&format!("{storage} {type_name} {name};"));
            }
        }
    }

    /// Makes the shader the draw's, in this wrapper unless that is empty. Gives it as the compiler will see it.
    pub fn put_around(self, shader: &Shader, name: &str, draw: &mut Draw, import: &mut Import) -> Shader {
        draw.set_source(shader.stage, shader.source.clone());
        if self.before.is_empty() && self.after.is_empty() {
            return shader.clone();
        }
        let text = Source::Text(format!("{}\n{}\n{}", self.before, include::WRAPPED, self.after).into());
        let same =
            import.preset.shaders.iter().find(|(_, other)| **other == text).map(|(name, _)| name.clone());
        draw.wrappers.set(shader.stage, same.unwrap_or_else(|| import.preset.share_beside(name, text)));
        let whole = include::expand_stage(&import.preset, draw, shader.stage)
            .unwrap_or_else(|_| shader.code.text.clone());
        Shader { code: Code::new(whole, shader.stage), ..shader.clone() }
    }
}
