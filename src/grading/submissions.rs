//! Finding everything that was handed in, so that nobody is missing from the marks.

use std::{
    collections::{BTreeSet, HashMap},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use super::{
    archive::{Unpacker, is_zip},
    html,
    students::{Student, identify},
    table,
};
use crate::{
    course::{entries_of, natural_order},
    document::{Progress, TextFile, same_file},
    import::Kind,
};

/// What Windows and macOS put into folders and archives by themselves.
const SYSTEM_FILES: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

const ARCHIVES: [&str; 7] = ["zip", "7z", "rar", "gz", "tgz", "tar", "xz"];

/// How much of a file's start tells what it is.
const HEAD_BYTES: u64 = 64 << 10;

/// All that was handed in, with its zips unpacked for as long as this lasts.
pub struct Submissions {
    /// In the order of their paths.
    pub(super) entries: Vec<Entry>,
    /// All that a report must not be written over.
    pub files: Vec<PathBuf>,
    unpacker: Unpacker,
}

/// A preset, whatever its name ends in; or a file or a folder that is none and holds none. That is someone's work too,
/// unless a preset uses it.
pub(super) struct Entry {
    pub path: PathBuf,
    pub student: Student,
    pub why_no_preset: Option<String>,
}

impl Submissions {
    /// Whatever is named by itself and is neither a folder nor a zip is taken for a preset, and says for itself why it is none.
    pub fn find(paths: &[PathBuf], exercise: Option<&Path>, progress: &Progress) -> Self {
        let mut search = Search { unpacker: Unpacker::default(), refusals: HashMap::new(), progress };
        let mut all = Found::default();
        for path in paths {
            match search.in_zip(path, true).or_else(|| search.in_folder(path)) {
                Some(found) if paths.len() == 1 && !(is_zip(path) && found.is_one_preset()) => all.add(found),
                Some(found) => all.add(found.of_one_student(path)),
                None => all.add(Found { presets: vec![path.clone()], ..Found::default() }),
            }
        }
        let files = [all.files, all.presets.clone()].concat();
        // The exercise may lie among the answers.
        if let Some(exercise) =
            exercise.filter(|exercise| !paths.iter().any(|path| same_file(path, exercise)))
        {
            all.presets.retain(|path| path.is_symlink() || !same_file(path, exercise));
        }
        let Search { unpacker, mut refusals, .. } = search;
        let others = all.others.into_iter().map(|path| {
            let why = refusals.remove(&path).unwrap_or_else(|| why_no_preset(&path).to_owned());
            (path, Some(why))
        });
        let mut found: Vec<_> = all.presets.into_iter().map(|path| (path, None)).chain(others).collect();
        found.sort_by_cached_key(|(path, _)| {
            let name = unpacker.name_of(path);
            let argument = paths.iter().position(|given| name.starts_with(given));
            (argument, name.iter().map(|part| natural_order(&part.to_string_lossy())).collect::<Vec<_>>())
        });
        let names: Vec<PathBuf> = found.iter().map(|(path, _)| unpacker.name_of(path)).collect();
        let entry = |((path, why_no_preset), student)| Entry { path, student, why_no_preset };
        Self { entries: found.into_iter().zip(owners(&names, paths)).map(entry).collect(), files, unpacker }
    }

    /// The paths of the presets.
    pub fn presets(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter(|entry| entry.why_no_preset.is_none()).map(|entry| &*entry.path)
    }

    /// The paths of all, as the user knows them.
    pub fn names(&self) -> impl Iterator<Item = PathBuf> {
        self.entries.iter().map(|entry| self.name_of(&entry.path))
    }

    pub(super) fn name_of(&self, path: &Path) -> PathBuf {
        self.unpacker.name_of(path)
    }
}

/// Whose each path is. Without a system's name in it, that is the name of the largest folder or zip that holds no other.
fn owners(names: &[PathBuf], given: &[PathBuf]) -> Vec<Student> {
    let (mut counts, mut folders) = (HashMap::<&Path, usize>::new(), HashMap::<&Path, BTreeSet<&str>>::new());
    for path in names.iter().flat_map(|name| name.ancestors()) {
        *counts.entry(path).or_default() += 1;
        if let Some((folder, name)) = path.parent().zip(path.file_name().and_then(|name| name.to_str())) {
            folders.entry(folder).or_default().insert(name);
        }
    }
    let mut known = HashMap::new();
    for (folder, inside) in folders {
        let inside = Vec::from_iter(inside);
        let named = inside.iter().zip(identify(folder, &inside));
        known.extend(named.filter_map(|(name, owner)| Some((folder.join(name), owner?.0))));
    }
    let owner = |name: &PathBuf| {
        let is_given = |path: &&Path| given.iter().any(|given| path.starts_with(given));
        let is_class = |path: &Path| given.len() == 1 && path == given[0] && path.is_dir();
        let own =
            name.ancestors().filter(is_given).filter(|path| counts[path] == 1 && !is_class(path)).last();
        // Beside others in a folder, a file is known by that folder too.
        let class = given.iter().find(|given| given.is_dir() || is_zip(given)).filter(|_| given.len() == 1);
        let own = own.unwrap_or(name);
        let within =
            class.and_then(|class| own.strip_prefix(class).ok()).filter(|within| *within != Path::new(""));
        let mut known_as = within.or(own.file_name().map(Path::new)).unwrap_or(own).to_owned();
        if is_zip(own) || (own == name && !own.is_dir()) {
            known_as.set_extension("");
        }
        let by_system = name.ancestors().filter(is_given).filter_map(|path| known.get(path)).last();
        by_system
            .cloned()
            .unwrap_or_else(|| Student { name: known_as.display().to_string(), ..Student::default() })
    };
    names.iter().map(owner).collect()
}

struct Search<'a> {
    unpacker: Unpacker,
    /// Why a zip gave nothing.
    refusals: HashMap<PathBuf, String>,
    progress: &'a Progress,
}

#[derive(Default)]
struct Found {
    presets: Vec<PathBuf>,
    others: Vec<PathBuf>,
    /// All that are no presets, whether they are someone's work or go with a preset.
    files: Vec<PathBuf>,
    has_reports: bool,
}

impl Search<'_> {
    /// `None` for anything but a zip. A link could be to somebody else's.
    fn in_zip(&mut self, zip: &Path, is_given: bool) -> Option<Found> {
        (is_zip(zip) && zip.is_file() && (is_given || !zip.is_symlink())).then_some(())?;
        let unpacked = self.unpacker.unpack(zip, is_given, self.progress);
        let found = unpacked.map_err(|error| error.to_string()).and_then(|folder| {
            let found = self.in_folder(&folder).unwrap_or_default();
            let is_class = is_given && found.others.len() > 1;
            let has_work = !found.presets.is_empty() || found.others.iter().any(|other| is_archive(other));
            (has_work || is_class).then_some(found).ok_or("The zip holds no preset.".to_owned())
        });
        let mut found = found.unwrap_or_else(|why| {
            self.refusals.insert(zip.to_owned(), why);
            Found { others: vec![zip.to_owned()], ..Found::default() }
        });
        found.files.push(zip.to_owned());
        Some(found)
    }

    /// `None` if the folder cannot be listed.
    fn in_folder(&mut self, folder: &Path) -> Option<Found> {
        let mut found = Found::default();
        let is_system = |path: &Path| {
            SYSTEM_FILES
                .iter()
                .any(|name| path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(name)))
        };
        for (path, is_folder) in entries_of(folder).ok()?.into_iter().filter(|(path, _)| !is_system(path)) {
            if is_folder {
                let inside = self.in_folder(&path).map(|inside| inside.of_one_student(&path));
                found.add(inside.unwrap_or_else(|| Found { presets: vec![path], ..Found::default() }));
            } else if let Some(inside) = self.in_zip(&path, false) {
                found.add(inside.of_one_student(&path));
            } else if is_preset(&path) {
                found.presets.push(path);
            } else if is_report(&path) {
                found.has_reports = true;
            } else {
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
}

impl Found {
    /// A folder with one preset or none is one student's, and gets one row. One with more may be a whole group's,
    /// and each archive in it may be somebody's.
    fn of_one_student(mut self, folder: &Path) -> Self {
        let has_archive = self.others.iter().any(|other| is_archive(other));
        // What a system has named is one student's each, however few of them handed in a preset.
        let names: Vec<&str> = self.others.iter().filter_map(|other| other.file_name()?.to_str()).collect();
        let is_class = self.others.iter().any(|other| other.is_dir())
            && identify(folder, &names).iter().any(Option::is_some);
        match (self.presets.len(), self.others.len()) {
            _ if is_class => {}
            (0, 0) if self.has_reports => {}
            (0, 0 | 2..) if !has_archive => self.others = vec![folder.to_owned()],
            (0 | 1, _) if has_archive || self.presets.len() == 1 => {
                self.others.retain(|other| is_archive(other))
            }
            _ => {}
        }
        self
    }

    /// Whether it is a preset and the files beside it.
    fn is_one_preset(&self) -> bool {
        self.presets.len() == 1
            && self.others.iter().all(|other| other.parent() == self.presets[0].parent() && !other.is_dir())
    }

    fn add(&mut self, other: Self) {
        self.presets.extend(other.presets);
        self.others.extend(other.others);
        self.files.extend(other.files);
    }
}

fn why_no_preset(path: &Path) -> &'static str {
    match entries_of(path) {
        Ok(entries) if entries.is_empty() => "The folder is empty.",
        Ok(_) => "The folder holds no preset.",
        Err(_) if is_archive(path) => "It is an archive that is no plain zip. Unpack it, and grade again.",
        Err(_) => "It is not a preset.",
    }
}

pub fn is_archive(path: &Path) -> bool {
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
