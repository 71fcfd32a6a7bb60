//! Text on disk: read with `\n` line ends and no byte-order mark, and written back as it was found.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::preset::Text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextFile {
    pub text: Text,
    byte_order_mark: bool,
    crlf: bool,
}

impl TextFile {
    pub fn read(path: &Path, most_bytes: u64) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > most_bytes {
            let size = metadata.len();
            return Err(io::Error::other(format!("it has {size} bytes, and the limit is {most_bytes}")));
        }
        let bytes = fs::read(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            return Err(io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8")));
        }
        let byte_order_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
        Ok(Self { byte_order_mark, ..Self::from(&*text) })
    }

    /// The same kind of file, holding other text.
    pub fn with_text(&self, text: Text) -> Self {
        Self { text, ..self.clone() }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        let line_end = if self.crlf { "\r\n" } else { "\n" };
        write_atomically(path, format!("{mark}{}", self.text.replace('\n', line_end)).as_bytes())
    }
}

impl From<&str> for TextFile {
    fn from(text: &str) -> Self {
        let plain = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        Self { crlf: plain.len() < text.len(), text: plain.into(), byte_order_mark: false }
    }
}

/// Leaves either the old file or the new one, whenever the program or the machine stops.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Replace what a link points to, not the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    match &existing {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    // Created as any new file is, so that it gets the user's usual permissions.
    let mut file = tempfile::Builder::new()
        .prefix(".vertexlab-")
        .make_in(super::folder_of(&path), |path| fs::File::create_new(path))?;
    if let Some(old) = existing {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
