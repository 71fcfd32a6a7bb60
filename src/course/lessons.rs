//! Courses: the one in `presets/`, which is built into the binary with its `shaders/`, and any folder of presets.
//!
//! The order of the file names is the order of a course, with numbers compared by value. A folder inside is a
//! chapter. So are the files whose names start with a number that `chapters.txt` gives a title.

use std::{
    io,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};

use super::{natural_order, presets_in};
use crate::{
    document::{Document, OpenError, TextFile},
    preset::limits,
};

static PRESETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/presets");
static SHADERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// A line for each chapter: its number, and then its title.
const CHAPTERS: &str = "chapters.txt";

/// More is no course, but a folder that was dropped by mistake.
const MOST_LESSONS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lesson {
    /// By its path within `presets/`.
    BuiltIn(&'static Path),
    File(PathBuf),
}

impl Lesson {
    /// What a window shows when it is given no file.
    pub fn welcome() -> Self {
        let mut lessons = PRESETS.files().map(|file| Self::BuiltIn(file.path()));
        lessons.find(|lesson| lesson.topic() == "rgb-triangle").expect("the RGB triangle is built in")
    }

    /// The file's name without `.ron`.
    pub fn name(&self) -> &str {
        let path: &Path = match self {
            Self::BuiltIn(path) => path,
            Self::File(path) => path,
        };
        path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// `3a` of `3a-two-triangles`, if the name starts with a number.
    pub fn number(&self) -> Option<&str> {
        let (number, _) = self.name().split_once(['-', '_', ' '])?;
        number.starts_with(|c: char| c.is_ascii_digit()).then_some(number)
    }

    /// The rest of the name, which stays when lessons are numbered anew.
    pub fn topic(&self) -> &str {
        &self.name()[self.number().map_or(0, |number| number.len() + 1)..]
    }

    /// A built-in lesson gives a copy with no path, so that saving it can never alter the original.
    pub fn open(&self) -> Result<Document, OpenError> {
        let path = match self {
            Self::BuiltIn(path) => path,
            Self::File(path) => return Document::open(path),
        };
        let shader = |name: &str| {
            let file = name.strip_prefix("../shaders/").and_then(|name| SHADERS.get_file(name));
            let text = file.and_then(|file| file.contents_utf8());
            text.map(TextFile::from).ok_or_else(|| format!("`{name}` is not built in").into())
        };
        let document = Document::built_in(built_in_text(path), shader);
        document.map_err(|error| OpenError::Malformed { path: path.into(), error })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// `None` for the built-in one.
    pub folder: Option<PathBuf>,
    pub chapters: Vec<Chapter>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    /// Empty for lessons that belong to no chapter.
    pub title: String,
    pub lessons: Vec<Lesson>,
}

impl Course {
    pub fn built_in() -> Self {
        let mut paths: Vec<&Path> = PRESETS.files().map(|file| file.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "ron"));
        paths.sort_by_cached_key(|path| natural_order(&path.to_string_lossy()));
        let lessons = paths.into_iter().map(|path| (path.to_owned(), Lesson::BuiltIn(path))).collect();
        Self::new(None, lessons, built_in_text(Path::new(CHAPTERS)))
    }

    pub fn open(folder: &Path) -> Result<Self, OpenError> {
        Self::read(folder).map_err(|cause| OpenError::Unreadable { path: folder.to_owned(), cause })
    }

    fn read(folder: &Path) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        let paths = presets_in(&folder)?;
        let most = MOST_LESSONS;
        match paths.len() {
            0 => return Err(io::Error::other("it holds no presets, whose names end in .ron")),
            count if count > most => {
                return Err(io::Error::other(format!("it holds {count} presets, and the limit is {most}")));
            }
            _ => {}
        }
        let titles = match TextFile::read(&folder.join(CHAPTERS), limits::SHADER_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => TextFile::default(),
            read => read.map_err(|error| io::Error::other(format!("cannot read `{CHAPTERS}`: {error}")))?,
        };
        let lesson = |path: PathBuf| Some((path.strip_prefix(&folder).ok()?.to_owned(), Lesson::File(path)));
        let lessons = paths.into_iter().filter_map(lesson).collect();
        Ok(Self::new(Some(folder), lessons, &titles.text))
    }

    /// Each lesson comes with its path within the course.
    fn new(folder: Option<PathBuf>, lessons: Vec<(PathBuf, Lesson)>, titles: &str) -> Self {
        let mut chapters: Vec<Chapter> = Vec::new();
        for (path, lesson) in lessons {
            let inside = path.parent().map(Path::to_string_lossy).filter(|name| !name.is_empty());
            let number = leading_number(lesson.name());
            let listed =
                titles.lines().map(str::trim).find(|line| number.is_some() && leading_number(line) == number);
            let title = inside
                .map(|name| name.replace(['-', '_'], " ").replace(['/', '\\'], " › "))
                .or(listed.map(str::to_owned));
            let title = title.unwrap_or_default();
            match chapters.last_mut().filter(|chapter| chapter.title == title) {
                Some(chapter) => chapter.lessons.push(lesson),
                None => chapters.push(Chapter { title, lessons: vec![lesson] }),
            }
        }
        Self { folder, chapters }
    }

    pub fn name(&self) -> String {
        let folder = self.folder.as_deref().map(|folder| folder.file_name().unwrap_or(folder.as_os_str()));
        folder.map_or("Lessons".to_owned(), |name| name.display().to_string())
    }

    pub fn lessons(&self) -> impl DoubleEndedIterator<Item = &Lesson> + Clone {
        self.chapters.iter().flat_map(|chapter| &chapter.lessons)
    }

    pub fn after(&self, lesson: &Lesson) -> Option<&Lesson> {
        self.lessons().skip_while(|other| *other != lesson).nth(1)
    }

    pub fn before(&self, lesson: &Lesson) -> Option<&Lesson> {
        self.lessons().rev().skip_while(|other| *other != lesson).nth(1)
    }
}

fn built_in_text(path: &Path) -> &'static str {
    PRESETS.get_file(path).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

fn leading_number(text: &str) -> Option<u64> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
