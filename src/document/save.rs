//! Save and Save As: write only what was edited, and never over someone else's change unasked.
//!
//! Writing changes no document, so a [snapshot](Document::snapshot) can do it on another thread. It gives a
//! [`Receipt`], from which the document learns what the disk holds now.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{
    Document, Embedding, Part, Progress, TextFile, folder_of, named_file,
    pack::{self, Packer},
};
use crate::preset::{self, FileKind, LoadError, Preset, Text, limits};

/// Texts of no more bytes than this are saved within a frame or two.
const SMALL_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnConflict {
    Refuse,
    Overwrite,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("this work has no file yet")]
    NoPath,
    #[error("{} changed on disk after it was opened here", list(.0))]
    ChangedOnDisk(Vec<PathBuf>),
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
}

/// One file to write.
struct Write {
    part: Part,
    path: PathBuf,
    old: TextFile,
    new: TextFile,
}

/// What a save did.
pub struct Receipt {
    /// The files that were written, also where a later one failed.
    written: Vec<Write>,
    result: Result<Saved, SaveError>,
}

impl Receipt {
    pub fn files_written(&self) -> Vec<PathBuf> {
        self.written.iter().map(|write| write.path.clone()).collect()
    }
}

struct Saved {
    preset: Preset,
    /// For Save As.
    relocation: Option<Relocation>,
}

/// Where a document goes on, and what has gone into it for that.
struct Relocation {
    path: PathBuf,
    packer: Packer,
    leaves_folder: bool,
}

impl Document {
    pub fn save(&mut self, on_conflict: OnConflict) -> Result<(), SaveError> {
        self.take_receipt(self.write(on_conflict))
    }

    /// Writes one new file, and leaves the old preset and its other files as they are.
    pub fn save_as(&mut self, path: &Path) -> Result<(), SaveError> {
        self.take_receipt(self.write_as(path))
    }

    /// Whether saving it is too quick to be worth another thread.
    pub fn is_small(&self) -> bool {
        let Preset { buffers, embedded, .. } = self.preset();
        let texts = buffers.iter().filter_map(|buffer| buffer.data.text()).chain(embedded.values());
        texts.map(|text| text.len()).sum::<usize>().max(self.baseline.file.text.len()) <= SMALL_BYTES
    }

    /// The first half of [`Self::save`].
    pub fn write(&self, on_conflict: OnConflict) -> Receipt {
        let mut written = Vec::new();
        let result = self.write_files(on_conflict, &mut written);
        Receipt {
            written,
            result: result.map(|()| Saved { preset: self.preset().clone(), relocation: None }),
        }
    }

    /// The first half of [`Self::save_as`].
    pub fn write_as(&self, path: &Path) -> Receipt {
        if self.is_at(path) {
            return self.write(OnConflict::Refuse);
        }
        let mut written = Vec::new();
        let result = self.write_new_file(path, &mut written);
        Receipt { written, result: result.map_err(|cause| unwritable(path, cause)) }
    }

    /// The second half of either. What has been edited since the first is still to be saved.
    pub fn take_receipt(&mut self, Receipt { written, result }: Receipt) -> Result<(), SaveError> {
        for Write { part, new: file, .. } in written {
            self.history.note_write(&part);
            match part {
                Part::Shader(name) => {
                    self.saved.files.insert(name.clone(), Ok(file.text.clone()));
                    self.baseline.shader_files.insert(name, file);
                }
                _ => self.baseline.file = file,
            }
        }
        let Saved { mut preset, relocation } = result?;
        // Reading a file is no edit, and more may have been read meanwhile.
        for (name, content) in std::mem::take(&mut self.saved.files) {
            if self.preset().files.contains_key(&name) {
                preset.files.entry(name).or_insert(content);
            }
        }
        self.saved = Preset { assets: self.preset().assets.clone(), ..preset };
        relocation.into_iter().for_each(|relocation| self.move_to(relocation));
        Ok(())
    }

    fn move_to(&mut self, Relocation { path, packer, leaves_folder }: Relocation) {
        let mut assets = self.preset().assets.clone();
        if leaves_folder {
            let embedded =
                assets.0.into_iter().filter_map(|(name, asset)| Some((name, packer.embedded(&asset)?)));
            assets.0 = embedded.collect();
        }
        self.rewrite(|preset| {
            packer.embed_into(preset);
            // What was missing may be there, seen from the new folder.
            preset.files.retain(|_, content| content.is_ok());
            preset.assets = assets.clone();
        });
        self.baseline.shader_files.retain(|name, _| !packer.shaders.contains(name));
        self.baseline.borrowed.clear();
        self.baseline.path = Some(path);
        self.read_new_files();
    }

    fn write_new_file(&self, path: &Path, written: &mut Vec<Write>) -> io::Result<Saved> {
        let (path, leaves_folder) = (std::path::absolute(path)?, !self.is_beside(path));
        let packer = self.gather(self.shaders_left_behind(&path), leaves_folder, &Progress::default());
        let packer = packer.map_err(io::Error::other)?;
        let mut embedded = self.preset().clone();
        packer.embed_into(&mut embedded);
        let file = self.file_holding(&embedded).map_err(io::Error::other)?.into_writable();
        file.write(&path)?;
        written.push(Write { part: Part::Preset, path: path.clone(), old: TextFile::default(), new: file });
        Ok(Saved {
            preset: self.preset().clone(),
            relocation: Some(Relocation { path, packer, leaves_folder }),
        })
    }

    fn write_files(&self, on_conflict: OnConflict, written: &mut Vec<Write>) -> Result<(), SaveError> {
        let writes = self.writes()?;
        let changed = |write: &&Write| match TextFile::read(&write.path, limits::FILE_BYTES) {
            Ok(found) if found.text == write.new.text => false,
            Ok(found) => found.text != write.old.text || self.history.has_undone_reload(&write.part),
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        };
        let conflicts: Vec<PathBuf> = writes.iter().filter(changed).map(|w| w.path.clone()).collect();
        if on_conflict == OnConflict::Refuse && !conflicts.is_empty() {
            return Err(SaveError::ChangedOnDisk(conflicts));
        }
        for write in writes {
            write.new.write(&write.path).map_err(|cause| unwritable(&write.path, cause))?;
            written.push(write);
        }
        Ok(())
    }

    /// The edited shader files that lie outside the preset's folder, with links followed. A stranger's preset
    /// can name any shader on the machine, so saving those needs consent.
    pub fn edited_outside(&self) -> Vec<PathBuf> {
        let Some(folder) = self.folder().and_then(|folder| fs::canonicalize(folder).ok()) else {
            return Vec::new();
        };
        let files =
            self.edited_shaders().map(|(name, ..)| named_file::resolve(&folder, name, FileKind::Shader));
        files.flatten().filter(|file| !file.starts_with(&folder)).collect()
    }

    /// Each with its file and its new text. One that nothing names just now counts too: an `#include` may be
    /// only commented out.
    fn edited_shaders(&self) -> impl Iterator<Item = (&String, &TextFile, &Text)> {
        self.preset().files.iter().filter_map(|(name, content)| {
            let (text, old) = (content.as_ref().ok()?, self.baseline.shader_files.get(name)?);
            (*text != old.text).then_some((name, old, text))
        })
    }

    /// Whether `preset` differs from what was saved only in its shader files, and in where the camera is.
    pub fn fits_shader_files(&self, preset: &Preset) -> bool {
        Preset { camera: self.saved.camera, files: self.saved.files.clone(), ..preset.clone() } == self.saved
    }

    /// Whether `path` is the file that this document is saved in.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path().is_some_and(|file| same_file(file, path))
    }

    /// The files that [`Self::save_as`] would copy into the preset.
    pub fn embeddings(&self, path: &Path) -> Vec<Embedding> {
        self.embeddings_of(&self.shaders_left_behind(path), !self.is_beside(path))
    }

    /// Whether a preset at `path` would find the same files as this one.
    fn is_beside(&self, path: &Path) -> bool {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.folder().is_some_and(|folder| same_file(folder, folder_of(&path)))
    }

    /// From another folder no shader file can be reached. In the same folder only the edited ones
    /// cannot be kept, because writing them would change the old preset's picture.
    fn shaders_left_behind(&self, path: &Path) -> Vec<String> {
        let same_folder = self.is_beside(path);
        let files = self.baseline.shader_files.iter();
        let is_edited =
            |name: &str, old: &TextFile| self.preset().files.get(name) != Some(&Ok(old.text.clone()));
        files
            .filter(|(name, old)| !same_folder || is_edited(name, old))
            .map(|(name, _)| name.clone())
            .collect()
    }

    pub(super) fn file_holding(&self, preset: &Preset) -> Result<TextFile, LoadError> {
        let (template, held) = &self.template;
        let text = preset::patch(template, held, preset);
        pack::check_length(text.len() as u64)?;
        Ok(self.baseline.file.with_text(text.into()))
    }

    /// Shader files come first, so that the preset on disk never names text that is not there yet.
    fn writes(&self) -> Result<Vec<Write>, SaveError> {
        let folder = self.folder().ok_or(SaveError::NoPath)?;
        let mut writes: Vec<Write> = Vec::new();
        for (name, old, text) in self.edited_shaders() {
            let refuse = |why| unwritable(Path::new(name), io::Error::other(why));
            let path = named_file::resolve(folder, name, FileKind::Shader).map_err(refuse)?;
            if writes.iter().any(|write| write.path == path && write.new.text != *text) {
                return Err(refuse(
                    "it was edited under two different paths; use Save As to keep both".into(),
                ));
            }
            let new = old.with_text(text.clone());
            writes.push(Write { part: Part::Shader(name.clone()), path, old: old.clone(), new });
        }
        let Some(path) = self.path() else {
            // A shader that was opened by itself needs no preset for as long as only it is edited.
            let is_all = !writes.is_empty() && self.fits_shader_files(self.preset());
            return if is_all { Ok(writes) } else { Err(SaveError::NoPath) };
        };
        let old = self.baseline.file.clone();
        let new = self.file_holding(self.preset()).map_err(|why| unwritable(path, io::Error::other(why)))?;
        if new != old || !path.exists() {
            writes.push(Write { part: Part::Preset, path: path.to_owned(), old, new });
        }
        Ok(writes)
    }
}

fn unwritable(path: &Path, cause: io::Error) -> SaveError {
    SaveError::Unwritable { path: path.to_owned(), cause }
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" and ")
}
