//! Numbers and strings, as each language spells them.

use super::Parser;
use crate::{
    import::code::{
        Kind, Language, Node, Number, Span, TokenKind, scalar,
        token::{inside, tokens, unescaped, unquoted},
    },
    preset::Component,
};

impl Parser<'_> {
    pub(super) fn one(&self) -> Node {
        self.node(self.at, Kind::Number(Number::whole(1.0)))
    }

    pub(super) fn number(&mut self) -> Option<Node> {
        let number = number(self.peek(), self.language)?;
        self.at += 1;
        Some(self.node(self.at - 1, Kind::Number(number)))
    }

    /// Strings side by side are one, in the languages that allow it.
    pub(super) fn string(&mut self) -> Option<Node> {
        let (start, mut pieces, mut has_ended) = (self.at, Vec::new(), false);
        while let Some(token) = self.token() {
            let text = self.peek();
            match token.kind {
                _ if self.at > start && (self.is_cut_off() || self.language == Language::JavaScript) => break,
                TokenKind::Text if has_ended => {}
                TokenKind::Verbatim => pieces.push(Node { kind: Kind::Text(text.into()), at: token.text }),
                TokenKind::Text if text.starts_with('`') => self.template(token.text, "${", &mut pieces)?,
                TokenKind::Text if text.starts_with('f') => self.template(token.text, "{", &mut pieces)?,
                TokenKind::Text => {
                    pieces.push(Node { kind: Kind::Text(self.text_of(text).into()), at: token.at })
                }
                _ => break,
            }
            // OpenGL reads no further than a zero.
            has_ended |= text.ends_with("\\0\"");
            self.at += 1;
        }
        let kind = if pieces.len() == 1 { pieces.pop()?.kind } else { Kind::Joined(pieces) };
        Some(self.node(start, kind))
    }

    fn text_of(&self, token: &str) -> String {
        match self.language {
            // A text block starts on the line after its quotes.
            Language::Java if token.starts_with("\"\"\"") => unquoted(token).trim_start().to_owned(),
            _ => unquoted(token),
        }
    }

    fn template(&mut self, token: Span, open: &str, pieces: &mut Vec<Node>) -> Option<()> {
        let range = inside(&self.source[token.range()]).0;
        let (mut at, end) = (token.start as usize + range.start, token.start as usize + range.end);
        loop {
            let rest = &self.source[at..end];
            let is_escaped = |hole: usize| match open {
                "{" => rest[hole + 1..].starts_with('{') || rest[..hole].ends_with('{'),
                _ => rest[..hole].ends_with('\\'),
            };
            let hole = rest.match_indices(open).map(|(hole, _)| hole).find(|&hole| !is_escaped(hole));
            let mut text = unescaped(&rest[..hole.unwrap_or(rest.len())]);
            if open == "{" {
                text = text.replace("{{", "{").replace("}}", "}");
            }
            pieces.push(Node { kind: Kind::Text(text.into()), at: token });
            let Some(hole) = hole else { return Some(()) };
            let start = at + hole + open.len();
            at = start + self.source[start..end].find('}')?;
            let code = tokens(self.source, (start..at).into(), self.language).collect();
            let notes = (&mut *self.lost_commas, &mut Vec::new());
            let mut inner = Parser::new(self.source, code, self.language, &[], notes);
            inner.depth = self.depth;
            let value = inner.expression().filter(|_| inner.is_done());
            pieces.push(value.unwrap_or(Node { kind: Kind::Unreadable, at: (start..at).into() }));
            at += 1;
        }
    }
}

fn number(word: &str, language: Language) -> Option<Number> {
    let is_whole = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_octal = word.len() > 1 && word.starts_with('0') && language != Language::Rust && is_whole(word);
    if !is_octal && let Ok(value) = fast_float2::parse(word) {
        return Some(Number { is_whole: is_whole(word), ..Number::real(value) });
    }
    let word = word.replace(['_', '\''], "").to_lowercase();
    let (radix, rest) = match word.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0b", rest)) => (2, rest),
        Some(("0o", rest)) => (8, rest),
        _ => (if is_octal { 8 } else { 10 }, &*word),
    };
    let is_suffix = |c: char| c.is_alphabetic() && !c.is_digit(radix) && (radix != 10 || c != 'e');
    let (digits, suffix) = rest.split_at(rest.find(is_suffix).unwrap_or(rest.len()));
    let stored = match suffix {
        "" | "u" | "l" | "ul" | "ll" | "ull" | "lu" | "n" | "usize" | "isize" | "u64" | "i64" => None,
        "f" => Some(Component::F32),
        "d" | "lf" => Some(Component::F64),
        _ => Some(scalar(suffix).filter(|_| suffix.ends_with(char::is_numeric))?),
    };
    let value = match radix {
        10 => digits.parse().ok()?,
        _ => u64::from_str_radix(digits, radix).ok()? as f64,
    };
    let is_whole = (radix != 10 || is_whole(digits)) && stored.is_none_or(Component::is_integer);
    Some(Number { is_whole, stored, ..Number::real(value) })
}
