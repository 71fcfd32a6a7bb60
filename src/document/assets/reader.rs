//! The bytes of a preset's files: from its `embedded` field, or else from its folder.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64};

use crate::{
    document::{Progress, named_file},
    glsl::include,
    preset::{FileKind, LoadError, Text, Version, limits},
};

/// How much is read between two reports of progress.
const STEP_BYTES: u64 = 8 << 20;

/// Where a preset's files are.
#[derive(Clone)]
pub struct Store {
    pub folder: Option<PathBuf>,
    pub embedded: BTreeMap<String, Text>,
}

impl Store {
    pub fn version(&self, name: &str, kind: FileKind) -> Version {
        if let Some(text) = self.embedded.get(name) {
            return Version::Embedded(text.clone());
        }
        let metadata = self.resolve(name, kind).ok().and_then(|path| fs::metadata(path).ok());
        metadata.map_or(Version::Missing, |file| Version::OnDisk(file.len(), file.modified().ok()))
    }

    pub fn bytes(&self, name: &str, kind: FileKind, progress: &Progress) -> Result<Vec<u8>, LoadError> {
        match self.embedded.get(name) {
            Some(text) => {
                decode(text).map_err(|error| format!("the embedded `{name}` is damaged: {error}").into())
            }
            None => read(&self.resolve(name, kind)?, progress)
                .map_err(|error| LoadError::unreadable(name, &error)),
        }
    }

    fn resolve(&self, name: &str, kind: FileKind) -> Result<PathBuf, LoadError> {
        named_file::resolve(
            self.folder.as_deref().ok_or_else(|| named_file::without_folder(name))?,
            name,
            kind,
        )
    }
}

/// Reads the files of one asset, and notes which they were.
pub struct Reader<'a> {
    pub store: &'a Store,
    pub progress: &'a Progress,
    /// The asset's own file.
    pub name: &'a str,
    pub sources: BTreeMap<String, (FileKind, Version)>,
}

impl Reader<'_> {
    /// A file by its path from the preset's folder.
    pub fn bytes(&mut self, name: &str, kind: FileKind) -> Result<Vec<u8>, LoadError> {
        if !kind.fits(name) {
            return Err(kind.refusal(name));
        }
        self.sources.insert(name.to_owned(), (kind, self.store.version(name, kind)));
        self.store.bytes(name, kind, self.progress)
    }

    /// A file that the asset's own file names, such as a glTF's `.bin`, by its path from there.
    pub fn side_file(&mut self, path: &str, kind: FileKind) -> Result<Vec<u8>, LoadError> {
        self.bytes(&include::joined(self.name, path), kind)
    }
}

/// A file's bytes as `embedded` holds them.
pub fn encode(bytes: &[u8]) -> Text {
    BASE64.encode(bytes).into()
}

/// Mail and editors break long lines.
fn decode(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    BASE64.decode(text).or_else(|_| BASE64.decode(text.split_ascii_whitespace().collect::<String>()))
}

pub fn read(path: &Path, progress: &Progress) -> io::Result<Vec<u8>> {
    let length = named_file::length(path, limits::ASSET_FILE_BYTES)?;
    let name = path.file_name().unwrap_or_default().display();
    let (mut file, mut bytes) = (File::open(path)?.take(length), Vec::new());
    bytes.try_reserve_exact(length as usize)?;
    while file.by_ref().take(STEP_BYTES).read_to_end(&mut bytes)? > 0 {
        progress.report(&format!("Reading {name}"), Some(bytes.len() as f32 / length as f32))?;
    }
    Ok(bytes)
}
