//! Splits any text into words, numbers, strings, symbols and comments.

use super::{Language, Span, among};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    /// What a macro's `#` made a string of.
    Verbatim,
    Symbol,
    Comment,
    /// A whole line for C's preprocessor.
    Directive,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Where the token is spelt.
    pub text: Span,
    /// Where the token counts as standing: the same, unless a macro put it there.
    pub at: Span,
    pub starts_line: bool,
}

/// `>>` is left as two, since it more often closes two lists of types.
const SYMBOLS: &str = "... ..= === !== <<= **= //= ??= ||= :: -> => == != <= >= && || ++ -- += -= *= /= %= |= &= ^= @= \
                       << ** // .. ?. ?? ##";
const DIRECTIVES: &str = "include define undef if ifdef ifndef elif else endif pragma error region endregion";

pub fn tokens(source: &str, within: Span, language: Language) -> impl Iterator<Item = Token> {
    let text = source.get(..within.end as usize).unwrap_or_default();
    let mut lexer = Lexer { language, previous: "", starts_line: true };
    let mut at = within.start as usize;
    std::iter::from_fn(move || {
        let mut rest = text.get(at..)?;
        loop {
            let blank = match rest.as_bytes() {
                [] => return None,
                [b'\n', ..] => {
                    lexer.starts_line = true;
                    1
                }
                [b' ' | b'\t'..=b'\r', ..] => 1,
                [b'\\', b'\n', ..] => 2,
                [0x80..=0xFF, ..] => match rest.chars().next()? {
                    c if c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}') => c.len_utf8(),
                    _ => break,
                },
                _ => break,
            };
            rest = &rest[blank..];
        }
        let (kind, length) = lexer.token(rest);
        let (start, length) = (text.len() - rest.len(), rest.ceil_char_boundary(length));
        at = start + length;
        let span = (start..at).into();
        let token = Token { kind, text: span, at: span, starts_line: lexer.starts_line };
        if kind != TokenKind::Comment {
            (lexer.previous, lexer.starts_line) = (&rest[..length], false);
        }
        Some(token)
    })
}

struct Lexer<'a> {
    language: Language,
    previous: &'a str,
    starts_line: bool,
}

impl Lexer<'_> {
    fn token(&self, rest: &str) -> (TokenKind, usize) {
        use Language::*;
        let line = || rest.find('\n').unwrap_or(rest.len());
        match (rest.as_bytes(), self.language) {
            ([b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b';', ..], _) => (TokenKind::Symbol, 1),
            ([b'0'..=b'9', ..], _) => (TokenKind::Number, self.number(rest)),
            ([b'.', b'0'..=b'9', ..], language) if language != Rust => (TokenKind::Number, self.number(rest)),
            ([b'#', ..], Python) => (TokenKind::Comment, line()),
            // Python's `//` divides, but only after something that can be divided.
            ([b'/', b'/', ..], language) if language != Python || self.wants_operand() => {
                (TokenKind::Comment, line())
            }
            ([b'/', b'*', ..], _) => (TokenKind::Comment, past(rest, 2, "*/")),
            ([b'#', ..], C | Java) if self.starts_line && among(word(rest[1..].trim_start()), DIRECTIVES) => {
                let mut ends = rest.match_indices('\n').map(|(end, _)| end);
                (TokenKind::Directive, ends.find(|&end| !rest[..end].ends_with('\\')).unwrap_or(rest.len()))
            }
            ([b'#', b' ' | b'\t' | b'\n', ..], language) if language != C || self.wants_operand() => {
                (TokenKind::Comment, line())
            }
            ([b'#', next, ..], JavaScript) if is_word(*next) => (TokenKind::Word, 1 + word(&rest[1..]).len()),
            // A lifetime or a label, unless it closes as a character does.
            ([b'\'', next, after, ..], Rust) if is_word(*next) && next.is_ascii() && *after != b'\'' => {
                (TokenKind::Comment, 1 + word(&rest[1..]).len())
            }
            ([b'"' | b'\'', ..], _) | ([b'`', ..], JavaScript) => (TokenKind::Text, self.quoted(rest)),
            ([b'@', b'"', ..], Java) => (TokenKind::Text, past(rest, 2, "\"")),
            // A regular expression.
            ([b'/', ..], JavaScript) if self.wants_operand() => (TokenKind::Text, self.quoted(rest)),
            _ if rest.starts_with('−') => (TokenKind::Symbol, '−'.len_utf8()),
            ([first, ..], _) if is_word(*first) => self.word_or_string(rest),
            ([_, second, ..], _) if b".=<*/:>&|+-?#".contains(second) => (
                TokenKind::Symbol,
                SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol)).map_or(1, str::len),
            ),
            _ => (TokenKind::Symbol, 1),
        }
    }

    fn wants_operand(&self) -> bool {
        among(self.previous, " ( [ { , ; = => : ! ? && || return")
    }

    fn number(&self, rest: &str) -> usize {
        let (bytes, is_rust) = (rest.as_bytes(), self.language == Language::Rust);
        let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
        let continues = |&at: &usize| match (bytes[at], bytes.get(at + 1)) {
            (b'+' | b'-', _) => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
            (b'.', Some(b'.')) => false,
            // `2f32.sqrt()` and `pair.0.1`.
            (b'.', Some(next)) if is_rust => !next.is_ascii_alphabetic() && self.previous != ".",
            (b'\'', Some(b'0'..=b'9')) => self.language == Language::C,
            (byte, _) => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
        };
        1 + (1..bytes.len()).take_while(continues).count()
    }

    fn word_or_string(&self, rest: &str) -> (TokenKind, usize) {
        let prefix = word(rest);
        let (start, after) = (prefix.len(), &rest[prefix.len()..]);
        let end = match (self.language, after.bytes().next()) {
            (Language::C, Some(b'"')) if prefix == "R" => {
                let tag = word(&after[1..]);
                past(rest, start + 1, &format!("){tag}\""))
            }
            (Language::Rust, Some(b'"' | b'#')) if among(prefix, "r br cr") => {
                let hashes = after.len() - after.trim_start_matches('#').len();
                match after[hashes..].starts_with('"') {
                    true => past(rest, start + hashes + 1, &format!("\"{}", &after[..hashes])),
                    false => return (TokenKind::Word, start),
                }
            }
            (language, Some(b'"' | b'\''))
                if language != Language::JavaScript && among(prefix, "b c f r u rb br rf fr L u8") =>
            {
                start + self.quoted(after)
            }
            _ => return (TokenKind::Word, start),
        };
        (TokenKind::Text, end)
    }

    /// A string that is never closed ends with its line, where strings cannot span lines.
    fn quoted(&self, rest: &str) -> usize {
        let (bytes, triple) = (rest.as_bytes(), rest.get(..3).filter(|start| among(start, "\"\"\" '''")));
        if let Some(triple) = triple.filter(|_| matches!(self.language, Language::Python | Language::Java)) {
            return past(rest, 3, triple);
        }
        let spans_lines = bytes[0] == b'`' || (self.language == Language::Rust && bytes[0] == b'"');
        let mut at = 1;
        loop {
            match bytes.get(at) {
                None => return rest.len(),
                Some(b'\n') if !spans_lines => return at,
                Some(b'\\') => at += 2,
                Some(byte) if *byte == bytes[0] => return at + 1,
                Some(_) => at += 1,
            }
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn word(text: &str) -> &str {
    let ends = |c: char| c.is_whitespace() || c == '−' || (c.is_ascii() && !is_word(c as u8));
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// The offset just past the next `end`, or else the text's length.
fn past(text: &str, from: usize, end: &str) -> usize {
    text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
}

/// What stands between a string's quotes, and whether its backslashes stand for themselves.
pub fn inside(token: &str) -> (std::ops::Range<usize>, bool) {
    let quote = token.find(['"', '\'', '`', '/']).unwrap_or_default();
    let (prefix, rest) = token.split_at(quote);
    let (before, after) = match () {
        () if prefix == "R" => rest.find('(').map_or((1, 1), |open| (open + 1, open + 1)),
        () if prefix.ends_with('#') => (1, 1 + prefix.matches('#').count()),
        () if rest.len() >= 6 && (rest.starts_with("\"\"\"") || rest.starts_with("'''")) => (3, 3),
        () => (1, 1),
    };
    let start = token.ceil_char_boundary(quote + before);
    let end = token.floor_char_boundary(token.len().saturating_sub(after));
    (start..end.max(start), prefix.contains(['r', 'R', '@']))
}

/// The text that a string token stands for.
pub fn unquoted(token: &str) -> String {
    match inside(token) {
        (range, true) => token[range].to_owned(),
        (range, false) => unescaped(&token[range]),
    }
}

pub fn unescaped(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('\\') {
        out += before;
        let mut chars = after.chars();
        let escape = chars.next();
        rest = chars.as_str();
        let digits = |count: usize, radix| rest.chars().take(count).take_while(|c| c.is_digit(radix)).count();
        // The code's digits, their base, and where the text goes on.
        let code = match escape {
            Some('u') if rest.starts_with('{') => {
                rest.bytes().take(8).position(|byte| byte == b'}').map(|end| (&rest[1..end], 16, end + 1))
            }
            Some('u') => Some(digits(4, 16)).map(|end| (&rest[..end], 16, end)),
            Some('U') => Some(digits(8, 16)).map(|end| (&rest[..end], 16, end)),
            Some('x') => Some(digits(2, 16)).map(|end| (&rest[..end], 16, end)),
            Some('0'..='7') => Some(digits(2, 8)).map(|end| (&after[..=end], 8, end)),
            _ => None,
        };
        let coded = code.and_then(|(digits, radix, end)| {
            Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, end))
        });
        match (coded, escape) {
            (Some((c, end)), _) => {
                // C's strings end there, and other languages write it only for C's sake.
                out.extend((c != '\0').then_some(c));
                rest = &rest[end..];
            }
            (_, None | Some('\n' | 'r')) => {}
            (_, Some('n')) => out.push('\n'),
            (_, Some('t')) => out.push('\t'),
            (_, Some(c)) if c.is_alphanumeric() => out.extend(['\\', c]),
            (_, Some(c)) => out.push(c),
        }
    }
    out + rest
}
