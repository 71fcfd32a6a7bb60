//! Text on disk: read with `\n` line ends and no byte-order mark, and written back as it was found.

use std::{fs, io, path::Path};

use serde::{Deserialize, Serialize};

use super::write_atomically;
use crate::{lines, preset::Text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextFile {
    pub text: Text,
    mark: Option<ByteOrderMark>,
    crlf: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ByteOrderMark {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl TextFile {
    pub fn read(path: &Path, most_bytes: u64) -> io::Result<Self> {
        super::named_file::length(path, most_bytes)?;
        let bytes = fs::read(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            return Err(io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8")));
        }
        let mark = match bytes[..] {
            [0xEF, 0xBB, 0xBF, ..] => Some(ByteOrderMark::Utf8),
            [0xFF, 0xFE, ..] => Some(ByteOrderMark::Utf16Le),
            [0xFE, 0xFF, ..] => Some(ByteOrderMark::Utf16Be),
            _ => None,
        };
        Ok(Self { mark, ..Self::from(&*text) })
    }

    /// The same kind of file, holding other text as it will read back.
    pub fn with_text(&self, text: Text) -> Self {
        let text = if text.contains('\r') { Self::from(&*text).text } else { text };
        Self { text, ..self.clone() }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        if self.mark.is_none() && !self.crlf {
            return write_atomically(path, self.text.as_bytes());
        }
        let mark = if self.mark.is_some() { "\u{feff}" } else { "" };
        let line_end = if self.crlf { "\r\n" } else { "\n" };
        let text = format!("{mark}{}", self.text.replace('\n', line_end));
        let bytes: Vec<u8> = match self.mark {
            Some(ByteOrderMark::Utf16Le) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(ByteOrderMark::Utf16Be) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        };
        write_atomically(path, &bytes)
    }
}

impl From<&str> for TextFile {
    fn from(text: &str) -> Self {
        let plain = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        // A file that has both kinds of line end gets the one that most of its lines have.
        let returns = text.len() - plain.len();
        let crlf = returns > 0 && 2 * returns >= lines::ends(&*plain) as usize;
        Self { crlf, text: plain.into(), mark: None }
    }
}
