//! How much room a geometry shader has for what it emits.

use super::{Output, Token, outputs, tokens};
use crate::preset::Stage;

/// The least that every driver allows: vertices, and vertices times components.
const MOST_VERTICES: u32 = 256;
pub const GEOMETRY_COMPONENTS: usize = 1024;

/// The word after `max_vertices =`, and the number that it is or is defined as.
pub fn max_vertices(source: &str) -> Option<(Token<'_>, u32)> {
    let code: Vec<Token<'_>> = tokens(source).filter(Token::is_code).collect();
    let word = code
        .windows(4)
        .find(|words| words[0].text == "max_vertices" && matches!(words[3].text, ")" | ","))?[2];
    let defined =
        code.windows(3).find(|words| words[0].directive() == Some("define") && words[1].text == word.text);
    Some((word, defined.map_or(word, |words| words[2]).text.parse().ok()?))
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
    let end = tokens(source).find(|token| token.start > number.start && token.text == ";");
    let end = end.filter(|end| !end.in_directive)?.start;
    let word = |token: Token<'_>| match token.text {
        _ if token.start == number.start => (most + 2).to_string(),
        _ if token.start == end => {
            format!(
                "; int vertexlabRoom = {most}; void vertexlabEmitIfRoom() {{ if (vertexlabRoom-- > 0) EmitVertex(); }}"
            )
        }
        "EmitVertex" if token.start > end || token.in_directive => "vertexlabEmitIfRoom".to_owned(),
        text => text.to_owned(),
    };
    Some(tokens(source).map(word).collect())
}
