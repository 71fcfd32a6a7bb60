//! Finding everything that was handed in, so that nobody is missing from the marks.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use super::{html, table};
use crate::{
    course::entries_of,
    document::{TextFile, same_file},
    import::Kind,
};

/// What Windows and macOS put into folders and archives by themselves.
const SYSTEM_FILES: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

const ARCHIVES: [&str; 7] = ["zip", "7z", "rar", "gz", "tgz", "tar", "xz"];

/// How much of a file's start tells what it is.
const HEAD_BYTES: u64 = 64 << 10;

#[derive(Default)]
pub struct Submissions {
    /// The files and folders that were searched.
    pub given: Vec<PathBuf>,
    /// The files that hold presets, whatever their names end in.
    pub presets: Vec<PathBuf>,
    /// Files and folders that are no presets and hold none. Each is someone's work, unless a preset uses it.
    pub others: Vec<PathBuf>,
    /// All that a report must not be written over.
    pub files: Vec<PathBuf>,
}

impl Submissions {
    /// Whatever is named by itself and is no folder is taken for a preset, and says for itself why it is none.
    pub fn find(paths: &[PathBuf], exercise: Option<&Path>) -> Self {
        let mut all = Self { given: paths.to_vec(), ..Self::default() };
        for path in paths {
            match Self::in_folder(path) {
                Some(found) if paths.len() == 1 => all.add(found),
                Some(found) => all.add(found.of_one_student(path)),
                None => all.add(Self { presets: vec![path.clone()], ..Self::default() }),
            }
        }
        all.files.extend(all.presets.clone());
        // The exercise may lie among the answers.
        if let Some(exercise) =
            exercise.filter(|exercise| !paths.iter().any(|path| same_file(path, exercise)))
        {
            all.presets.retain(|path| path.is_symlink() || !same_file(path, exercise));
        }
        all
    }

    /// `None` if the folder cannot be listed.
    fn in_folder(folder: &Path) -> Option<Self> {
        let mut found = Self::default();
        let is_system = |path: &Path| {
            SYSTEM_FILES
                .iter()
                .any(|name| path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(name)))
        };
        for (path, is_folder) in entries_of(folder).ok()?.into_iter().filter(|(path, _)| !is_system(path)) {
            if is_folder {
                let inside = Self::in_folder(&path).map(|inside| inside.of_one_student(&path));
                found.add(inside.unwrap_or_else(|| Self { presets: vec![path], ..Self::default() }));
            } else if is_preset(&path) {
                found.presets.push(path);
            } else if !is_report(&path) {
                found.others.push(path.clone());
                found.files.push(path);
            }
        }
        // `ben.frag` and `ben.pdf` go with `ben.ron`.
        let stem = |path: &PathBuf| match path.extension() {
            Some(end) if !["ron", "txt"].iter().any(|known| end.eq_ignore_ascii_case(known)) => path.clone(),
            _ => path.with_extension(""),
        };
        let stems: Vec<PathBuf> = found.presets.iter().map(stem).collect();
        found.others.retain(|other| other.is_dir() || !stems.contains(&other.with_extension("")));
        Some(found)
    }

    /// A folder with one preset or none is one student's, and gets one row. One with more may be a whole group's,
    /// and each archive in it may be somebody's.
    fn of_one_student(mut self, folder: &Path) -> Self {
        let has_archive = self.others.iter().any(|other| is_archive(other));
        match (self.presets.len(), self.others.len()) {
            (0, 0 | 2..) if !has_archive => self.others = vec![folder.to_owned()],
            (0 | 1, _) if has_archive || self.presets.len() == 1 => {
                self.others.retain(|other| is_archive(other))
            }
            _ => {}
        }
        self
    }

    fn add(&mut self, other: Self) {
        self.presets.extend(other.presets);
        self.others.extend(other.others);
        self.files.extend(other.files);
    }
}

/// Why one of [`Submissions::others`] is not graded.
pub fn why_no_preset(path: &Path) -> &'static str {
    match entries_of(path) {
        Ok(entries) if entries.is_empty() => "The folder is empty.",
        Ok(_) => "The folder holds no preset.",
        Err(_) if is_archive(path) => "It is an archive. Unpack it, and grade again.",
        Err(_) => "It is not a preset.",
    }
}

fn is_archive(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ARCHIVES.iter().any(|archive| extension.eq_ignore_ascii_case(archive)))
}

fn is_preset(file: &Path) -> bool {
    Kind::of_name(file).or_else(|| Some(Kind::of_text(&head(file)?))) == Some(Kind::Preset)
}

/// Whether the file is a table or a page from an earlier grading.
pub fn is_report(file: &Path) -> bool {
    head(file).is_some_and(|text| table::is_csv(&text) || html::is_report(&text))
}

fn head(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    // Opening a pipe would wait for ever.
    file.is_file().then(|| File::open(file))?.ok()?.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    Some(TextFile::decode(&bytes).ok()?.text.to_string())
}
