//! How numbers are written: where one ends and the next begins, and what each is worth.

use std::ops::Range;

/// One number as programmers write it: `1`, `-.5`, `1.0f`, `2e3`, `0xFF`, `7u`, `NaN`, `inf`.
pub fn parse_number(word: &str) -> Option<f64> {
    if let Ok(value) = word.parse() {
        return Some(value);
    }
    let (sign, digits) = match word.strip_prefix(['-', '\u{2212}']) {
        Some(digits) => (-1.0, digits),
        None => (1.0, word.strip_prefix('+').unwrap_or(word)),
    };
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let digits = digits.strip_suffix(['u', 'U']).unwrap_or(digits);
    let value = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok()? as f64,
        None => digits.strip_suffix(['f', 'F']).unwrap_or(digits).parse().ok()?,
    };
    Some(sign * value)
}

pub struct Word {
    pub span: Range<usize>,
    pub starts_line: bool,
}

/// What stands between the commas, white space and comments.
pub struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    pub fn from(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// The length of the separator or comment here; 0 if there is none.
    #[inline]
    fn gap(&self) -> usize {
        let rest = || &self.text[self.at..];
        match self.text.as_bytes()[self.at..] {
            [b',' | b' ' | b'\t'..=b'\r', ..] => 1,
            [b'#', ..] | [b'/', b'/', ..] => rest().find('\n').unwrap_or(rest().len()),
            [b'/', b'*', ..] => rest()[2..].find("*/").map_or(rest().len(), |end| end + 4),
            // The first byte of a longer character, such as a web page's no-break space.
            [0xC0..=0xFF, ..] => {
                rest().chars().next().filter(|c| c.is_whitespace()).map_or(0, char::len_utf8)
            }
            _ => 0,
        }
    }
}

impl Iterator for Words<'_> {
    type Item = Word;

    fn next(&mut self) -> Option<Word> {
        let (bytes, mut starts_line) = (self.text.as_bytes(), false);
        // Nearly every byte is a plain separator or part of a plain number, and `gap` is for the rest.
        loop {
            match bytes.get(self.at) {
                Some(b',' | b' ') => self.at += 1,
                Some(b'-' | b'.' | b'0'..=b'9') => break,
                _ => {
                    let length @ 1.. = self.gap() else { break };
                    starts_line |= bytes[self.at..self.at + length].contains(&b'\n');
                    self.at += length;
                }
            }
        }
        let start = self.at;
        loop {
            self.at +=
                bytes[self.at..].iter().take_while(|byte| matches!(byte, b'-' | b'.' | b'0'..=b'9')).count();
            if matches!(bytes.get(self.at), None | Some(b',')) || self.gap() > 0 {
                break;
            }
            self.at += 1;
        }
        (self.at > start).then_some(Word { span: start..self.at, starts_line })
    }
}
