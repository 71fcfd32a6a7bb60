//! How much room a geometry shader has for what it emits.

use super::{
    Output, Token, TokenKind, outputs, tokens,
    tree::{Kind, Node, Rewriter, Tree},
};
use crate::preset::Stage;

/// The least that every driver allows: vertices, and vertices times components.
const MOST_VERTICES: u32 = 256;
pub const GEOMETRY_COMPONENTS: usize = 1024;

fn item(tree: &Tree) -> Option<Node<'_>> {
    tree.all(Kind::LayoutItem).find(|item| item.text() == "max_vertices")
}

/// All that stands after `max_vertices =` as one token, and the number that it comes to.
pub fn max_vertices(source: &str) -> Option<(Token<'_>, u32)> {
    let tree = Tree::of(source);
    let value = item(&tree)?.child(0)?;
    let (text, start, line) = (&source[value.span()], value.span().start, value.lexeme().line);
    Some((Token { kind: TokenKind::Number, text, start, line, in_directive: false }, value.count()?))
}

/// On the same lines. `after` goes after the declaration that has the number.
pub(super) fn with_max_vertices(source: &str, number: u32, after: &str) -> Option<String> {
    let tree = Tree::of(source);
    let (mut text, value) = (Rewriter::new(&tree), item(&tree)?.child(0)?);
    value.tokens().for_each(|token| text.set(token, ""));
    text.set(value.key(), number.to_string());
    text.wrap(value.ancestors().find(|outer| outer.kind() == Kind::Declaration)?.tokens(), "", after);
    Some(text.finish())
}

pub fn components_per_vertex(source: &str) -> usize {
    outputs(source, Stage::Geometry).iter().map(Output::components).sum()
}

/// The geometry shader with two vertices to spare, on the same lines. `None` where it cannot be read.
///
/// llvmpipe sets aside room for as many strips as `max_vertices` could make triangles, which is two fewer than a
/// shader can end, and then corrupts its memory. So it is told a larger number, and a counter keeps to the real one.
pub fn with_headroom(source: &str) -> Option<String> {
    let (number, most) = max_vertices(source).filter(|(_, most)| *most < MOST_VERTICES - 1)?;
    let word = |token: Token<'_>| match token.text {
        "EmitVertex" if token.start > number.start || token.in_directive => "vertexlabEmitIfRoom".to_owned(),
        text => text.to_owned(),
    };
    let counter = format!(
        " int vertexlabRoom = {most}; void vertexlabEmitIfRoom() {{ if (vertexlabRoom-- > 0) EmitVertex(); }}"
    );
    with_max_vertices(&tokens(source).map(word).collect::<String>(), most + 2, &counter)
}
