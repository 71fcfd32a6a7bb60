//! Text on disk: read with `\n` line ends and no byte-order mark, and written back as it was found.

use std::{fs, io, path::Path};

use serde::{Deserialize, Serialize};

use super::{undecoded::Undecoded, write_atomically};
use crate::{lines, preset::Text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TextFile {
    pub text: Text,
    mark: Option<ByteOrderMark>,
    crlf: bool,
    /// `None` for a file that was all valid text.
    #[serde(default)]
    undecoded: Option<Undecoded>,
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
        Self::decode(&fs::read(path)?)
    }

    /// Bytes that are not valid, as in a comment saved in a legacy encoding, read as U+FFFD.
    pub fn decode(bytes: &[u8]) -> io::Result<Self> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed && text.contains('\0') {
            return Err(io::Error::other("it is not a text file"));
        }
        let mark = match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Some(ByteOrderMark::Utf8),
            [0xFF, 0xFE, ..] => Some(ByteOrderMark::Utf16Le),
            [0xFE, 0xFF, ..] => Some(ByteOrderMark::Utf16Be),
            _ => None,
        };
        Ok(Self { mark, undecoded: is_malformed.then(|| Undecoded::of(bytes)), ..Self::from(&*text) })
    }

    /// The same kind of file, holding other text as it will read back.
    pub fn with_text(&self, text: Text) -> Self {
        let text = if text.contains('\r') { Self::from(&*text).text } else { text };
        Self { text, ..self.clone() }
    }

    /// For a new file, which replaces none of the user's bytes: those that cannot be put back are given up.
    pub fn into_writable(self) -> Self {
        let is_refused = self.undecoded.is_some() && self.encode().is_err();
        if is_refused { Self { undecoded: None, ..self } } else { self }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        if self.mark.is_none() && !self.crlf && self.undecoded.is_none() {
            return write_atomically(path, self.text.as_bytes());
        }
        write_atomically(path, &self.encode()?)
    }

    fn encode(&self) -> io::Result<Vec<u8>> {
        let mark = if self.mark.is_some() { "\u{feff}" } else { "" };
        let line_end = if self.crlf { "\r\n" } else { "\n" };
        let text = format!("{mark}{}", self.text.replace('\n', line_end));
        let restored = self.undecoded.as_ref().map(|undecoded| undecoded.restore(&text)).transpose()?;
        Ok(match self.mark {
            Some(ByteOrderMark::Utf16Le) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(ByteOrderMark::Utf16Be) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => restored.unwrap_or_else(|| text.into_bytes()),
        })
    }
}

/// The undecoded bytes do not count: they are those of the file as it was read, and outlast a save.
impl PartialEq for TextFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.mark, self.crlf) == (&other.text, other.mark, other.crlf)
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
        Self { crlf, text: plain.into(), ..Self::default() }
    }
}
