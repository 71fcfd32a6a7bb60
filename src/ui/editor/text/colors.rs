//! The `vec3` and `vec4` literals that look like colours.

use std::ops::Range;

use crate::glsl::{Token, TokenKind, tokens};

const COLOR_WORDS: &str = "col rgb tint albedo ambient diffuse specular background paint palette";
const GEOMETRY_WORDS: &str =
    "pos norm dir axis offset mat2 mat3 mat4 matrix cross eye target origin scale vel";

#[derive(Clone, Debug)]
pub struct Color {
    /// Where its `vec3` or `vec4` stands in the line.
    pub start: usize,
    /// Red, green and blue, each with its place. A single number stands for all three.
    channels: Vec<(Range<usize>, f32)>,
}

impl Color {
    /// The vectors with only numbers from 0 to 1, unless the names on the line speak of geometry.
    pub fn all_in(line: &str) -> Vec<Self> {
        if !line.contains("vec3") && !line.contains("vec4") {
            return Vec::new();
        }
        let code: Vec<_> = tokens(line).filter(Token::is_code).collect();
        let names: String =
            code.iter().flat_map(|token| [token.text, " "]).collect::<String>().to_lowercase();
        let mentions = |words: &str| words.split(' ').any(|word| names.contains(word));
        let is_named_color = mentions(COLOR_WORDS);
        if !is_named_color && (mentions(GEOMETRY_WORDS) || names.contains(" up ")) {
            return Vec::new();
        }
        (0..code.len()).filter_map(|at| Self::read(&code[at..], is_named_color)).collect()
    }

    fn read(code: &[Token<'_>], is_named_color: bool) -> Option<Self> {
        let [name @ Token { text: "vec3" | "vec4", .. }, Token { text: "(", .. }, rest @ ..] = code else {
            return None;
        };
        let size = if name.text == "vec3" { 3 } else { 4 };
        let mut channels = Vec::new();
        for pair in rest.chunks(2).take(size) {
            let [number @ Token { kind: TokenKind::Number, .. }, after @ Token { text: "," | ")", .. }] =
                pair
            else {
                return None;
            };
            let value: f32 =
                number.text.trim_end_matches(['f', 'F']).parse().ok().filter(|value| *value <= 1.0)?;
            channels.push((number.span(), value));
            if after.text == ")" {
                let is_grey = channels.len() == 1 && size == 3 && is_named_color;
                return (channels.len() == size || is_grey).then_some(Self { start: name.start, channels });
            }
        }
        None
    }

    pub fn rgb(&self) -> [u8; 3] {
        [0, 1, 2].map(|channel| (self.channels[channel % self.channels.len()].1 * 255.0).round() as u8)
    }

    /// The part of its line to replace, and what with. Alpha, spacing and unchanged channels stay.
    pub fn changed(&self, line: &str, rgb: [u8; 3]) -> (Range<usize>, String) {
        let written = |byte: u8| format!("{:?}", (f64::from(byte) / 255.0 * 1000.0).round() / 1000.0);
        if let [(span, _)] = &self.channels[..] {
            return (span.clone(), rgb.map(written).join(", "));
        }
        let start = self.channels[0].0.start;
        let (mut new, mut done) = (String::new(), start);
        for (((span, _), old), byte) in self.channels.iter().zip(self.rgb()).zip(rgb) {
            new += &line[done..span.start];
            new += &if old == byte { line[span.clone()].to_owned() } else { written(byte) };
            done = span.end;
        }
        (start..done, new)
    }
}
