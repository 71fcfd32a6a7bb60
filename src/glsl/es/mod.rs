//! Makes desktop GLSL into GLSL ES 3.00, which is what WebGL 2 takes.
//!
//! ES converts no number unasked, so each conversion that the tree knows of is written out. The text is changed as little as
//! possible, and what ES has no way to say is left for its compiler to refuse.

mod declarations;
mod expressions;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    Dialect, Scalar, TokenKind, Type, tokens,
    tree::{Kind, Node, Rewriter, SymbolId, Tree},
};
use crate::preset::{Stage, limits};

pub const DIALECT: Dialect = Dialect { version: 300, es: true };

/// Free for users' own names in GLSL 3.30, but not in ES.
const RESERVED: &str =
    "atomic_uint coherent patch readonly resource restrict sample subroutine volatile writeonly";

/// A vertex and a fragment shader that link on the desktop, as two that link in ES.
/// `draws_points` gives points the size that they have on the desktop when the shader sets none.
pub fn lower(vertex: &str, fragment: &str, draws_points: bool) -> Result<[String; 2], (Stage, String)> {
    // The fragment shader says how each varying is named and interpolated, so it goes first.
    let mut link = Link::default();
    let fragment =
        lower_stage(fragment, Stage::Fragment, &mut link, false).map_err(|why| (Stage::Fragment, why))?;
    let mut vertex =
        lower_stage(vertex, Stage::Vertex, &mut link, draws_points).map_err(|why| (Stage::Vertex, why))?;
    // Some desktop drivers link an input that nothing feeds.
    for (name, (is_flat, numeric)) in link.unmatched {
        let flat = if is_flat { "flat " } else { "" };
        vertex.extend(numeric.map(|numeric| format!("{flat}out {numeric} {name};\n")));
    }
    Ok([vertex, fragment])
}

/// The fragment shader's inputs.
#[derive(Default)]
struct Link {
    /// By their locations.
    names: HashMap<u32, String>,
    /// Those that the vertex shader has not declared yet: whether each is flat, and its type.
    unmatched: BTreeMap<String, (bool, Option<Type>)>,
}

struct Lowering<'a> {
    tree: &'a Tree,
    text: Rewriter<'a>,
    stage: Stage,
    link: &'a mut Link,
    /// The variables and the members of blocks that are called something else now.
    aliases: HashMap<SymbolId, String>,
    /// The statements that `main` must start with, until it has been passed.
    start_of_main: Option<Vec<String>>,
    /// The location for the next fragment output that has none, where there are several.
    next_output: Option<usize>,
}

fn lower_stage(source: &str, stage: Stage, link: &mut Link, draws_points: bool) -> Result<String, String> {
    let tree = &Tree::settled(source);
    if tree.macro_error().is_some() {
        return Err(format!("its macros expand to more than {} words", limits::SHADER_WORDS));
    }
    let size = (draws_points && !tree.mentions("gl_PointSize")).then(|| "gl_PointSize = 1.0;".to_owned());
    let outputs =
        tree.symbols().iter().filter(|symbol| symbol.is_global && tree.declaration(symbol).is(&["out"]));
    let next_output = (stage == Stage::Fragment && outputs.count() > 1).then_some(0);
    let (aliases, start_of_main) = (HashMap::new(), Some(size.into_iter().collect()));
    let mut lowering =
        Lowering { tree, text: Rewriter::new(tree), stage, link, aliases, start_of_main, next_output };
    lowering.drop_directives();
    lowering.respell();
    for node in tree.nodes() {
        lowering.declaration(node);
        lowering.expression(node).map_err(|name| format!("GLSL ES 3.00 has no `{name}`"))?;
    }
    let body = lowering.text.finish();
    Ok(format!("{}\n{}\n", header(&body), body.trim()))
}

impl Lowering<'_> {
    /// Each `#if` is settled as on the desktop. Only the user's macros stay, and none that pastes words, as ES cannot.
    fn drop_directives(&mut self) {
        let source = self.tree.source();
        let stays = |directive: &str| {
            let mut words = tokens(directive).filter(|token| token.is_code());
            words.next().is_some_and(|first| matches!(first.directive(), Some("define" | "undef")))
                && words.next().is_some_and(|name| !name.text.starts_with("vertexlab"))
                && !directive.contains("##")
        };
        let directives = self.tree.directives().iter().filter(|&bytes| !stays(&source[bytes.clone()]));
        let mut dropped: Vec<_> = directives.chain(self.tree.skipped()).cloned().collect();
        dropped.sort_by_key(|bytes| bytes.start);
        let mut next = source.len();
        for bytes in dropped.into_iter().rev() {
            let line_end = usize::from(source[bytes.end..next].starts_with('\n'));
            self.text.remove_from_lead(bytes.start..bytes.end + line_end);
            next = bytes.start;
        }
    }

    fn respell(&mut self) {
        for (token, lexeme) in self.tree.tokens().iter().enumerate() {
            let text = self.tree.text(token);
            let new = match (lexeme.kind, Type::from_name(text)) {
                (_, Some(double)) if double.scalar == Scalar::Double => {
                    Type { scalar: Scalar::Float, ..double }.to_string()
                }
                (TokenKind::Word, _) if !matches!(self.tree.text(token + 1), "in" | "out") => name(text),
                (TokenKind::Number, _) => text.replace("lf", "").replace("LF", ""),
                _ => continue,
            };
            // What the preprocessor has made, such as `__VERSION__`, would come out otherwise in ES.
            if new != text || lexeme.spelling.start >= self.tree.source().len() {
                self.text.set(token, new);
            }
        }
    }
}

/// Desktop drivers let a `;` follow a function or another `;`, even in ES. Browsers do not.
pub fn without_stray_semicolons(source: &str) -> String {
    let tree = Tree::of(source);
    let mut text = Rewriter::new(&tree);
    tree.root().children_of(Kind::Statement).map(Node::key).for_each(|semicolon| text.set(semicolon, ""));
    text.finish()
}

/// What one of the user's words is called in ES.
pub fn name(word: &str) -> String {
    if RESERVED.split(' ').any(|reserved| reserved == word) || word.starts_with("webgl_") {
        return format!("my_{word}");
    }
    word.replace("__", "_x_")
}

fn header(body: &str) -> String {
    let (mut lines, words) =
        (vec![DIALECT.directive()], tokens(body).map(|token| token.text).collect::<BTreeSet<_>>());
    if words.contains("noperspective") {
        lines.push("#extension GL_NV_shader_noperspective_interpolation : require".to_owned());
    }
    let samplers = words.iter().filter(|word| word.contains("sampler") && Type::from_name(word).is_some());
    lines.extend(["float", "int"].iter().chain(samplers).map(|kind| format!("precision highp {kind};")));
    if words.contains("fma") {
        lines.push("#define fma(a, b, c) ((a) * (b) + (c))".to_owned());
    }
    lines.join("\n") + "\n"
}
