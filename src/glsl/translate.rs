//! Makes GLSL as tutorials write it into GLSL that this driver's core profile takes.
//!
//! The driver's own ES compiler is preferred, since it is as strict as a browser. Otherwise source
//! is rewritten word by word, on the same lines, so that messages can be traced back.

use std::collections::HashSet;

use super::{
    Declaration, Dialect, Message, Prepared, Severity, Sources, Storage, Support, Token, TokenKind, Type,
    declarations, include, prepared::PREFIX, rewrite::first_line_for_declarations, token::arguments, tokens,
    words,
};
use crate::preset::Stage;

/// Extensions of ES whose features desktop GLSL simply has.
const BUILT_IN_ON_DESKTOP: [&str; 9] = [
    "GL_OES_standard_derivatives",
    "GL_EXT_frag_depth",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_draw_buffers",
    "GL_OES_texture_3D",
    "GL_EXT_geometry_shader",
    "GL_OES_geometry_shader",
    "GL_EXT_geometry_point_size",
    "GL_EXT_shader_io_blocks",
];

/// Extensions that give an older target what most newer shaders use, with the version that has each.
const BACKPORTS: [(&str, u32); 6] = [
    ("GL_ARB_gpu_shader5", 400),
    ("GL_ARB_separate_shader_objects", 410),
    ("GL_ARB_shading_language_420pack", 420),
    ("GL_ARB_shading_language_packing", 420),
    ("GL_ARB_explicit_uniform_location", 430),
    ("GL_ARB_arrays_of_arrays", 430),
];

/// Free for users' own names in the oldest dialects, but taken in GLSL 3.30 or by the backports.
const TAKEN_LATER: &str = "
    texture textureLod textureProj textureProjLod textureGrad textureSize textureOffset texelFetch transpose
    inverse determinant outerProduct round roundEven trunc modf sinh cosh tanh asinh acosh atanh isnan isinf
    fma layout flat smooth noperspective centroid sample patch precise case filter active common partition
    noise1 noise2 noise3 noise4 uint uvec2 uvec3 uvec4";

/// A sampler is `lowp` unless it says otherwise, and Mesa would round a float texture's texels to 16 bits.
const WIDE_DEFAULTS: &str = "precision highp int; precision highp sampler2D; precision highp samplerCube;";

/// Each stage in a dialect that the driver takes and can link with the others.
pub fn prepare(sources: &Sources, support: &Support) -> Result<Vec<Prepared>, Message> {
    let needs = |&(stage, _): &(Stage, _)| match stage {
        Stage::TessControl | Stage::TessEvaluation if support.desktop < 400 => {
            Some((stage, "tessellation needs OpenGL 4.0"))
        }
        Stage::Compute if support.desktop < 430 => {
            Some((stage, "a compute shader needs OpenGL 4.3, which no Mac has"))
        }
        _ => None,
    };
    if let Some((stage, need)) = sources.stages.iter().find_map(needs) {
        let newest = Dialect { version: support.desktop, es: false };
        let text = format!("{need}, and this graphics driver stops at {newest}");
        return Err(Message { severity: Severity::Error, stage: Some(stage), line: None, text });
    }
    // The second byte of a letter in GBK or Shift JIS may read as a backslash, which would join the next line on.
    let texts: Vec<_> = sources
        .stages
        .iter()
        .map(|(stage, text)| (*stage, text.replace("\u{fffd}\\\n", "\u{fffd}\n")))
        .collect();
    let stages: Vec<(Stage, &str, Vec<Token<'_>>)> =
        texts.iter().map(|(stage, text)| (*stage, &**text, tokens(text).collect())).collect();
    let dialects: Vec<Option<Dialect>> =
        stages.iter().map(|(.., tokens)| Dialect::from_tokens(tokens)).collect();
    if let [Some(vertex), Some(fragment)] = dialects[..]
        && vertex.es
        && fragment.es
        && vertex != fragment
    {
        let text = format!(
            "the vertex shader is {vertex} and the fragment shader is {fragment}, but ES stages link only with \
             their own version. Give both the same #version line; with none, a shader is WebGL 1 (GLSL ES 1.00)"
        );
        let stage = if vertex == Dialect::WEBGL_1 { Stage::Vertex } else { Stage::Fragment };
        return Err(Message { severity: Severity::Error, stage: Some(stage), line: Some(1), text });
    }

    let names_extension = |tokens: &[Token<'_>]| tokens.iter().any(|t| BUILT_IN_ON_DESKTOP.contains(&t.text));
    let native_es = sources.emitter().is_none()
        && sources.get(Stage::Compute).is_none()
        && dialects.iter().flatten().all(|dialect| dialect.es && support.takes_es(dialect.version))
        && !stages.iter().any(|(.., tokens)| names_extension(tokens));
    let widens_integers = native_es && !share_an_integer_uniform(sources);
    let prepare_stage =
        |((stage, source, tokens), dialect): (&(Stage, &str, Vec<Token<'_>>), Option<Dialect>)| {
            let target = |from: Dialect| match from {
                _ if native_es => from,
                Dialect { es: true, version: 310.. } => {
                    Dialect { es: false, version: support.desktop.min(450) }
                }
                _ => Dialect { es: false, version: from.version.clamp(330, support.desktop.max(330)) },
            };
            let dialects = dialect.map(|from| (from, target(from)));
            Translation { stage: *stage, source, tokens, dialects, widens_integers, support }.run()
        };
    Ok(stages.iter().zip(dialects).map(prepare_stage).collect())
}

/// Its precision must agree in both stages, so changing that could hide a mistake that a browser refuses.
fn share_an_integer_uniform(sources: &Sources) -> bool {
    let integers = |stage| {
        let declared = sources.get(stage).map(|source| declarations(source, stage)).unwrap_or_default();
        let may_hold_one = |uniform: &Declaration| {
            let mut parts = uniform.members.iter().chain([uniform]);
            uniform.storage == Storage::Uniform
                && parts.any(|part| part.glsl_type().is_some_and(Type::is_integer))
        };
        declared.into_iter().filter(may_hold_one).map(|uniform| uniform.name).collect::<HashSet<_>>()
    };
    let in_vertex = integers(Stage::Vertex);
    !in_vertex.is_empty() && !in_vertex.is_disjoint(&integers(Stage::Fragment))
}

struct Translation<'a> {
    stage: Stage,
    source: &'a str,
    tokens: &'a [Token<'a>],
    /// From and to; `None` where the `#version` line is wrong, which is left for the driver to say.
    dialects: Option<(Dialect, Dialect)>,
    /// Whether ES integers get 32 bits, as graphics cards give them. Mesa gives a `mediump` one 16, and then
    /// `i < 100000` is false from the start.
    widens_integers: bool,
    support: &'a Support,
}

impl Translation<'_> {
    fn run(&self) -> Prepared {
        let renamed = self.names_to_rename();
        let body = self.body(&renamed);
        let output_line = first_line_for_declarations(self.tokens);
        let mut lines: Vec<(u32, String)> = self.header().into_iter().map(|line| (1, line)).collect();
        for (number, line) in (1..).zip(body.split('\n')) {
            if number == output_line {
                let integers = self.widens_integers.then(|| WIDE_DEFAULTS.to_owned());
                let added = [
                    integers.filter(|_| self.dialects.is_some()),
                    self.fragment_output(&renamed),
                    self.block_layout(),
                ];
                lines.extend(added.into_iter().flatten().map(|line| (number, line)));
            }
            lines.push((number, line.to_owned()));
        }
        let caveat = self.dialects.filter(|&(from, to)| from.es != to.es || from.version > to.version);
        let caveat = caveat.filter(|&(from, to)| !to.es && desktop_peer(from) > to.version).map(|(from, to)| {
            format!(
                "this shader asks for {from}, but the graphics driver stops at {to} and compiled it as that. \
                 If it uses a newer feature, it needs a newer driver"
            )
        });
        Prepared {
            stage: self.stage,
            text: lines.iter().flat_map(|(_, line)| [line.as_str(), "\n"]).collect(),
            origins: lines.iter().map(|(number, _)| *number).collect(),
            caveat,
            refusals: include::refusals(self.source).map(|(line, why)| (line, why.to_owned())).collect(),
            renamed: renamed.into_iter().map(str::to_owned).collect(),
        }
    }

    fn header(&self) -> Vec<String> {
        let Some((from, to)) = self.dialects else { return Vec::new() };
        let mut lines = vec![to.directive()];
        if to.es {
            return lines;
        }
        for (extension, core_since) in BACKPORTS {
            let es_has_it = from.es && from.version >= 300 && extension.ends_with("packing");
            let wanted = desktop_peer(from) >= core_since || es_has_it;
            if wanted && to.version < core_since && self.support.has(extension) {
                lines.push(format!("#extension {extension} : enable"));
            }
        }
        let macros: HashSet<&str> =
            self.tokens.iter().map(|t| t.text).filter(|t| from.es && is_es_macro(t)).collect();
        let mut defines: Vec<String> =
            macros.iter().map(|name| format!("#define {PREFIX}{name} 1")).collect();
        defines.sort();
        [lines, defines].concat()
    }

    fn body(&self, renamed: &HashSet<&str>) -> String {
        let first_code = self.tokens.iter().position(Token::is_code);
        let mut body = String::with_capacity(self.source.len());
        let code = self.code();
        let defined = defined_names(&code);
        let (mut blanking, mut passed) = (false, 0);
        for (at, token) in self.tokens.iter().enumerate() {
            blanking = match token.directive() {
                Some("version") => self.dialects.is_some() && Some(at) == first_code,
                // It would make the driver count lines differently from the editor.
                Some("line") => true,
                Some("extension") => {
                    self.desktop_from().is_some_and(|from| from.es)
                        && arguments(&self.tokens[at..])
                            .first()
                            .is_some_and(|name| BUILT_IN_ON_DESKTOP.contains(name))
                }
                _ => blanking && token.in_directive,
            };
            let (before, after) = (&code[..passed], code.get(passed + 1));
            passed += usize::from(token.is_code());
            let is_users = defined.contains(token.text);
            match token.kind {
                // Some drivers reject other alphabets even in comments.
                TokenKind::Comment => {
                    body.extend(token.text.chars().map(|c| if c.is_ascii() && c != '\0' { c } else { ' ' }))
                }
                _ if blanking => body.extend(token.text.matches('\n')),
                // In `vec4 texture = texture(…)` only the variable is the user's.
                TokenKind::Word if renamed.contains(token.text) && (is_users || after != Some(&"(")) => {
                    body.extend([PREFIX, token.text])
                }
                TokenKind::Word if matches!(token.text, "shared" | "packed") && is_in_layout(before) => {
                    body += "std140"
                }
                TokenKind::Word if self.widens_integers && is_narrow_integer(token.text, after) => {
                    body += "highp"
                }
                TokenKind::Word if token.text == "__VERSION__" && asks_if_defined(before) => {
                    body += token.text
                }
                TokenKind::Word => {
                    body += &self.modern_word(token.text, is_users).unwrap_or_else(|| token.text.to_owned())
                }
                // A zero byte would end the source early on some drivers.
                _ => body += &token.text.replace('\0', "\u{2400}"),
            }
        }
        body
    }

    /// What the compiler sees, with each directive as its bare name.
    fn code(&self) -> Vec<&str> {
        let code = self.tokens.iter().filter(|token| token.is_code());
        code.map(|token| token.directive().unwrap_or(token.text)).collect()
    }

    /// The source's dialect, if it is being compiled as desktop GLSL.
    fn desktop_from(&self) -> Option<Dialect> {
        self.dialects.filter(|(_, to)| !to.es).map(|(from, _)| from)
    }

    fn modern_word(&self, word: &str, is_users: bool) -> Option<String> {
        let from = self.desktop_from()?;
        let modern = match (word, self.stage) {
            ("__VERSION__", _) => return Some(from.version.to_string()),
            ("gl_MaxVertexUniformVectors", _) => "(gl_MaxVertexUniformComponents / 4)",
            ("gl_MaxFragmentUniformVectors", _) => "(gl_MaxFragmentUniformComponents / 4)",
            ("gl_MaxVaryingVectors", _) => "(gl_MaxVaryingComponents / 4)",
            _ if from.es && from.version >= 300 => return None,
            ("attribute", Stage::Vertex) | ("varying", Stage::Fragment) => "in",
            ("varying", Stage::Vertex) => "out",
            ("gl_FragDepthEXT", _) => "gl_FragDepth",
            _ => {
                let shapes = ["texture1D", "texture2D", "texture3D", "textureCube"];
                let variant = shapes.iter().find_map(|shape| word.strip_prefix(shape))?;
                let variant = variant.strip_suffix("EXT").unwrap_or(variant);
                let known = ["", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"].contains(&variant);
                // Newer shaders sometimes define the old name themselves, in terms of the new one.
                let is_users = is_users && from.version >= 130;
                return (known && !is_users).then(|| format!("texture{variant}"));
            }
        };
        Some(modern.to_owned())
    }

    fn names_to_rename(&self) -> HashSet<&str> {
        let Some((from, to)) = self.dialects.filter(|(_, to)| !to.es) else { return HashSet::new() };
        let code = self.code();
        let mut names: HashSet<&str> =
            code.iter().copied().filter(|word| from.es && is_es_macro(word)).collect();
        if from != to {
            let taken: HashSet<&str> = TAKEN_LATER.split_ascii_whitespace().collect();
            let is_users = |w: &&[&str]| {
                taken.contains(w[1])
                    && (words::is_type(w[0]) || w[0] == "struct" || [";", ",", "=", ".", "["].contains(&w[2]))
            };
            names.extend(code.windows(3).filter(is_users).map(|w| w[1]));
        }
        let has_output = || declarations(self.source, self.stage).iter().any(|d| d.storage == Storage::Out);
        if self.stage == Stage::Fragment && !(from.es && from.version >= 300) && !has_output() {
            // A shader that writes both is wrong, and must stay so: only one gets declared.
            names.extend(["gl_FragColor", "gl_FragData"].into_iter().find(|name| code.contains(name)));
        }
        names
    }

    /// Blocks are laid out as `std140` whatever they say, so that an export can count on their offsets.
    fn block_layout(&self) -> Option<String> {
        let code = self.code();
        let blocks = code.windows(3).filter(|w| w[0] == "uniform" && w[2] == "{").count();
        let is_said = code.iter().filter(|word| **word == "std140").count() >= blocks;
        (!is_said && self.dialects.is_some()).then(|| "layout(std140) uniform;".to_owned())
    }

    fn fragment_output(&self, renamed: &HashSet<&str>) -> Option<String> {
        let outputs = [("gl_FragColor", ""), ("gl_FragData", "[gl_MaxDrawBuffers]")];
        let (name, array) = outputs.into_iter().find(|(name, _)| renamed.contains(name))?;
        Some(format!("layout(location = 0) out vec4 {PREFIX}{name}{array};"))
    }
}

/// The user's own macros, structs and functions.
fn defined_names<'a>(code: &[&'a str]) -> HashSet<&'a str> {
    let defines = |w: &&[&str]| matches!(w[0], "define" | "struct") || (w[2] == "(" && words::is_type(w[0]));
    code.windows(3).filter(defines).map(|w| w[1]).collect()
}

fn is_narrow_integer(word: &str, after: Option<&&str>) -> bool {
    matches!(word, "mediump" | "lowp")
        && after.and_then(|name| Type::from_name(name)).is_some_and(Type::is_integer)
}

fn is_in_layout(before: &[&str]) -> bool {
    // No layout is longer, and looking back without end would take time by the square of the text.
    let before = &before[before.len().saturating_sub(64)..];
    let open = before.iter().rposition(|word| matches!(*word, "(" | ")" | ";"));
    open.is_some_and(|open| before[..=open].ends_with(&["layout", "("]))
}

fn asks_if_defined(before: &[&str]) -> bool {
    matches!(before, [.., "ifdef" | "ifndef" | "defined"] | [.., "defined", "("])
}

fn is_es_macro(word: &str) -> bool {
    matches!(word, "GL_ES" | "GL_FRAGMENT_PRECISION_HIGH") || BUILT_IN_ON_DESKTOP.contains(&word)
}

/// The desktop version that has about what a dialect has.
fn desktop_peer(dialect: Dialect) -> u32 {
    match dialect {
        Dialect { es: true, version: 310.. } => 430,
        Dialect { es: true, .. } => 330,
        Dialect { version, .. } => version,
    }
}
