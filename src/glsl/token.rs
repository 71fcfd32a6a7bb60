//! Splits any text into tokens that together are that text again.

use std::ops::Range;

use crate::lines;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Space,
    Comment,
    /// `#` and the name after it.
    Directive,
    Word,
    Number,
    /// Any other single character.
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    /// 1-based.
    pub line: u32,
    /// Whether it is part of a preprocessor line.
    pub in_directive: bool,
}

impl<'a> Token<'a> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether the compiler sees it.
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Space | TokenKind::Comment)
    }

    /// `version` for `# version`.
    pub fn directive(&self) -> Option<&'a str> {
        (self.kind == TokenKind::Directive).then(|| self.text[1..].trim_start())
    }
}

pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut start, mut line, mut in_directive, mut line_is_blank) = (0, 1, false, true);
    std::iter::from_fn(move || {
        let rest = &source[start..];
        let run = |from: usize, inside: &dyn Fn(u8) -> bool| {
            from + rest.bytes().skip(from).take_while(|&byte| inside(byte)).count()
        };
        let is_blank = |byte: u8| matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c);
        let (kind, length) = match rest.as_bytes() {
            [] => return None,
            [b'\n', ..] => (TokenKind::Space, 1),
            [b'\\', b'\n', ..] => (TokenKind::Space, 2),
            [byte, ..] if is_blank(*byte) => (TokenKind::Space, run(0, &is_blank)),
            [b'/', b'/', ..] => (TokenKind::Comment, line_comment_length(rest)),
            [b'/', b'*', ..] => (TokenKind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            [b'#', ..] if line_is_blank => (TokenKind::Directive, run(run(1, &is_blank), &is_word)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(rest)),
            [byte, ..] if is_word(*byte) => (TokenKind::Word, run(0, &is_word)),
            _ => (TokenKind::Symbol, rest.chars().next()?.len_utf8()),
        };
        let text = &rest[..length];
        in_directive = (in_directive || kind == TokenKind::Directive) && text != "\n";
        let token = Token { kind, text, start, line, in_directive };
        line_is_blank = text == "\n" || (line_is_blank && !token.is_code());
        line += if token.is_code() { 0 } else { lines::ends(text) };
        start += length;
        Some(token)
    })
}

/// The code tokens of the preprocessor line that starts at `tokens[0]`, without the directive.
pub(super) fn arguments<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let line = tokens.iter().skip(1).take_while(|token| token.in_directive && token.directive().is_none());
    line.filter(|token| token.is_code()).map(|token| token.text).collect()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A backslash carries it on to the next line, unless that is the second byte of a letter in GBK or Shift JIS.
fn line_comment_length(text: &str) -> usize {
    let is_end = |&end: &usize| !text[..end].ends_with('\\') || text[..end].ends_with("\u{fffd}\\");
    memchr::memchr_iter(b'\n', text.as_bytes()).find(is_end).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let continues = |&at: &usize| match bytes[at] {
        b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
        byte => is_word(byte) || byte == b'.',
    };
    1 + (1..bytes.len()).take_while(continues).count()
}

/// Where a word stands on a line: as a token of its own if it is one, and otherwise as part of the text.
pub fn find_word(line: &str, word: &str) -> Option<Range<usize>> {
    let token = tokens(line).filter(|token| token.text == word).last().map(|token| token.start);
    token.or_else(|| line.find(word)).map(|start| start..start + word.len())
}

/// Whether a word stands anywhere outside the comments.
pub fn mentions(source: &str, word: &str) -> bool {
    tokens(source).any(|token| token.text == word)
}
