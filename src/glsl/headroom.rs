//! Keeps llvmpipe from corrupting its memory over a geometry shader's short strips.
//!
//! It sets aside room for as many strips as `max_vertices` could make triangles, which is two fewer
//! than a shader can end. So it is told a larger number, and a counter keeps to the real one.

use super::{Token, tokens};

/// The least that every driver allows.
const MOST_VERTICES: u32 = 256;

/// The geometry shader with two vertices to spare, on the same lines. `None` where it cannot be read.
pub fn with_headroom(source: &str) -> Option<String> {
    let code: Vec<Token<'_>> = tokens(source).filter(Token::is_code).collect();
    let at = code
        .windows(4)
        .position(|words| words[0].text == "max_vertices" && matches!(words[3].text, ")" | ","))?
        + 2;
    let defined = code
        .windows(3)
        .find(|words| words[0].directive() == Some("define") && words[1].text == code[at].text);
    let most: u32 = defined
        .map_or(code[at], |words| words[2])
        .text
        .parse()
        .ok()
        .filter(|&most| most < MOST_VERTICES - 1)?;
    let end = code[at..].iter().find(|token| token.text == ";").filter(|end| !end.in_directive)?.start;
    let word = |token: Token<'_>| match token.text {
        _ if token.start == code[at].start => (most + 2).to_string(),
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
