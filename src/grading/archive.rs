//! Unpacking zips into a temporary folder, within limits.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufReader, Read},
    path::{Component, Path, PathBuf},
};

use tempfile::TempDir;
use zip::{ZipArchive, result::ZipError};

use super::students::identify;
use crate::{counts::grouped, document::Progress, preset::free_name};

/// How much one zip may hold: one that was given, and one that lay in a folder or in another zip.
const MOST_BYTES: [u64; 2] = [2 << 30, 256 << 20];
const MOST_FILES: [usize; 2] = [50_000, 5_000];

/// Over all zips.
const MOST_BYTES_IN_ALL: u64 = 4 << 30;
const MOST_FILES_IN_ALL: usize = 200_000;

/// A class's zip, a student's zip in that, and the zip that a system has made of that one.
const MOST_DEPTH: usize = 3;
const MOST_FOLDERS_DEEP: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("The zip cannot be unpacked: {0}.")]
    Damaged(#[from] ZipError),
    #[error("The zip cannot be unpacked: {0}.")]
    Io(#[from] io::Error),
    #[error("The zip holds more than the limit of {} MiB.", grouped(.0 >> 20))]
    TooLarge(u64),
    #[error("The zip holds more than the limit of {} files.", grouped(*.0))]
    TooMany(usize),
    #[error("The zip lies within {MOST_DEPTH} others, which is the limit.")]
    TooDeep,
    #[error("The zip names a file outside itself, or too many folders deep.")]
    BadName,
}

/// What it has unpacked is deleted with it.
#[derive(Default)]
pub struct Unpacker {
    folder: Option<TempDir>,
    /// For each folder and file that was made: what the user knows it as.
    names: HashMap<PathBuf, PathBuf>,
    bytes: u64,
    files: usize,
    zips: usize,
}

impl Unpacker {
    /// A path as the user knows it, such as `class.zip/ada/answer.ron`.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        let known =
            path.ancestors().find_map(|start| Some((self.names.get(start)?, path.strip_prefix(start).ok()?)));
        known.map_or(path.to_owned(), |(name, rest)| name.iter().chain(rest).collect())
    }

    /// Gives the folder that now holds the zip's files.
    pub fn unpack(
        &mut self,
        zip: &Path,
        is_given: bool,
        progress: &Progress,
    ) -> Result<PathBuf, ArchiveError> {
        let name = self.name_of(zip);
        if name.iter().filter(|part| is_zip(Path::new(part))).count() > MOST_DEPTH {
            return Err(ArchiveError::TooDeep);
        }
        let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
        let most_files = MOST_FILES[usize::from(!is_given)].min(MOST_FILES_IN_ALL - self.files);
        let most_bytes = MOST_BYTES[usize::from(!is_given)].min(MOST_BYTES_IN_ALL - self.bytes);
        if archive.len() > most_files {
            return Err(ArchiveError::TooMany(most_files));
        }
        if archive.decompressed_size().is_some_and(|bytes| bytes > most_bytes.into()) {
            return Err(ArchiveError::TooLarge(most_bytes));
        }
        let temporary = self.folder.take().map_or_else(TempDir::new, Ok)?;
        let folder = self.folder.insert(temporary).path().join(self.zips.to_string());
        self.zips += 1;
        fs::create_dir(&folder)?;
        match self.fill(&mut archive, (&folder, &name), most_bytes, progress) {
            Ok(()) => self.names.insert(folder.clone(), name),
            Err(error) => return fs::remove_dir_all(folder).map_err(Into::into).and(Err(error)),
        };
        Ok(folder)
    }

    fn fill(
        &mut self,
        archive: &mut ZipArchive<BufReader<File>>,
        (folder, name): (&Path, &Path),
        most_bytes: u64,
        progress: &Progress,
    ) -> Result<(), ArchiveError> {
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let inside = entry.enclosed_name().filter(|path| path.iter().count() <= MOST_FOLDERS_DEEP);
            // A link could lead the next entry anywhere, so only files are made.
            if entry.is_file() {
                entries.push((index, portable(&inside.ok_or(ArchiveError::BadName)?)));
            }
        }
        // A system that hands out files without folders has changed their names, by which they find each other.
        let names: Vec<&str> =
            entries.iter().map(|(_, inside)| inside.to_str().unwrap_or_default()).collect();
        let (mut left, mut homes) = (most_bytes, HashMap::new());
        for ((index, inside), owner) in entries.iter().zip(identify(name, &names)) {
            progress.report("Unpacking", None)?;
            let mut path = folder.join(inside);
            if let Some((student, file)) =
                owner.filter(|(_, file)| !file.is_empty() && inside.iter().count() == 1)
            {
                let home = homes.entry(student).or_insert_with(|| path.clone());
                path = home.join(portable(Path::new(file)));
                self.names.insert(home.clone(), name.join(home.file_name().unwrap_or_default()));
            }
            // Two names may differ only in case, or in what the system has added to them.
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            path.set_file_name(free_name(&file, |file| path.with_file_name(file).exists()));
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            // The sizes that a zip states need not be true.
            let written =
                io::copy(&mut archive.by_index(*index)?.take(left + 1), &mut File::create_new(&path)?)?;
            left = left.checked_sub(written).ok_or(ArchiveError::TooLarge(most_bytes))?;
            self.names.insert(path, name.join(inside));
        }
        (self.bytes, self.files) = (self.bytes + most_bytes - left, self.files + entries.len());
        Ok(())
    }
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Only its plain names, without what means something else in a name on Windows.
pub fn portable(path: &Path) -> PathBuf {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let plain = |part: Component<'_>| {
        let name = part
            .as_os_str()
            .to_string_lossy()
            .replace(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c), "_");
        let stem = name.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
        let is_device = cfg!(windows) && DEVICES.contains(&&*stem.to_lowercase());
        if is_device || name.ends_with(['.', ' ']) { format!("_{name}_") } else { name }
    };
    names.map(plain).collect()
}
