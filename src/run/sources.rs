//! From a call to the line of the user's own source that made it, and what that line says.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use addr2line::Loader;

use super::Taken;
use crate::{
    calls::{Call, Mark, Names, Object, StackFrame},
    glsl::{TokenKind, tokens},
    import::{Input, Kind},
    preset::Text,
};

/// A file whose path has one of these is a library's.
const LIBRARIES: &str = "/usr/include/ /usr/lib /usr/share/ /lib/x86_64 /lib64/ /windows/ /site-packages/ /dist-packages/ \
    /lib/python /.cargo/ /rustc/ /node_modules/ /glad.c /build/three /twgl .min.js /p5.js /regl.js";
/// The files that are looked through for a shader's text, and how far below the program's folder.
const MOST_FILES: usize = 3000;
const MOST_LEVELS: usize = 6;

#[derive(Clone, Debug)]
pub struct Place {
    pub file: Input,
    pub line: u32,
}

pub struct Sources<'t> {
    taken: &'t Taken,
    /// The user's own lines in each stack, innermost first.
    stacks: HashMap<u32, Vec<Place>>,
    files: HashMap<PathBuf, Option<Input>>,
    modules: HashMap<String, Option<Loader>>,
    /// All the files below the program's folder, nearest first, once they are needed.
    nearby: Option<Vec<PathBuf>>,
}

fn is_library(path: &str) -> bool {
    let path = path.to_lowercase().replace('\\', "/");
    LIBRARIES.split_whitespace().any(|part| path.contains(part))
}

impl<'t> Sources<'t> {
    pub fn new(taken: &'t Taken) -> Self {
        Self { taken, stacks: HashMap::new(), files: HashMap::new(), modules: HashMap::new(), nearby: None }
    }

    /// Only source is read, whatever file a recording may name.
    fn file(&mut self, path: &Path) -> Option<Input> {
        let folder = fs::canonicalize(&self.taken.launch.folder).unwrap_or_default();
        let read = |path: &PathBuf| {
            let path = fs::canonicalize(folder.join(path)).ok()?;
            matches!(Kind::of_name(&path)?, Kind::Program | Kind::Shader).then_some(())?;
            let label = path.strip_prefix(&folder).unwrap_or(&path).display().to_string();
            Some(Input { label, ..Input::read(&path).ok()? })
        };
        self.files.entry(path.to_owned()).or_insert_with_key(read).clone()
    }

    fn nearby(&mut self) -> &[PathBuf] {
        let page_folder = self.taken.site.as_ref().and_then(|site| site.page.parent());
        self.nearby.get_or_insert_with(|| {
            let (mut files, mut folders) =
                (Vec::new(), vec![page_folder.unwrap_or(&self.taken.launch.folder).to_owned()]);
            for _ in 0..MOST_LEVELS {
                let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
                let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
                let paths = shown.map(|entry| entry.path()).take(MOST_FILES.saturating_sub(files.len()));
                let found: Vec<PathBuf>;
                (folders, found) = paths.partition(|path| path.is_dir());
                files.extend(found);
            }
            files
        })
    }

    /// The files and lines of one frame of a stack. Code that was inlined has several.
    fn lines(&mut self, frame: &StackFrame) -> Vec<(PathBuf, u32)> {
        match frame {
            StackFrame::Line(file, _) | StackFrame::Address(file, _) if is_library(file) => Vec::new(),
            StackFrame::Line(name, line) => {
                let file = match &self.taken.site {
                    Some(site) => site.file(name),
                    // Java gives only the end of the path.
                    None if name.ends_with(".java") => {
                        self.nearby().iter().find(|path| path.ends_with(name)).cloned()
                    }
                    None => Some(name.into()),
                };
                file.map(|file| (file, *line)).into_iter().collect()
            }
            StackFrame::Address(module, address) => {
                let path = self.taken.launch.folder.join(module);
                let load = || path.is_file().then(|| Loader::new(&path).ok())?;
                let Some(loader) = self.modules.entry(module.clone()).or_insert_with(load) else {
                    return Vec::new();
                };
                // The address is that of the instruction after the call.
                let call =
                    loader.relative_address_base().checked_add(*address).and_then(|it| it.checked_sub(1));
                let mut frames = call.and_then(|call| loader.find_frames(call).ok());
                let locations =
                    std::iter::from_fn(|| frames.as_mut()?.next().ok()?).filter_map(|frame| frame.location);
                locations
                    .filter_map(|at| Some((at.file.filter(|file| !is_library(file))?.into(), at.line?)))
                    .collect()
            }
        }
    }

    pub fn stack(&mut self, at: Mark) -> &[Place] {
        if !self.stacks.contains_key(&at.stack) {
            let frames = self.taken.frame.stacks.get((at.stack as usize).wrapping_sub(1));
            let lines: Vec<_> =
                frames.into_iter().flat_map(|it| it.iter()).flat_map(|it| self.lines(it)).collect();
            let places = lines
                .iter()
                .filter_map(|(file, line)| Some(Place { file: self.file(file)?, line: *line }))
                .collect();
            self.stacks.insert(at.stack, places);
        }
        &self.stacks[&at.stack]
    }

    pub fn place(&mut self, at: Mark) -> Option<Place> {
        self.stack(at).first().cloned()
    }

    /// What stands for the program where no line is known.
    pub fn program(&mut self) -> Input {
        let (launch, unread) = (&self.taken.launch, Text::default());
        let whole = Input { kind: Kind::Program, path: None, label: launch.title(), text: unread };
        launch.page().and_then(|page| self.file(&page)).unwrap_or(whole)
    }

    /// Where a shader's first line stands: in a file that gave it to OpenGL, or else in a shader file nearby.
    pub fn shader(&mut self, text: &str, at: Mark) -> Option<Place> {
        let mut callers: Vec<Input> = self.stack(at).iter().map(|place| place.file.clone()).collect();
        callers.push(self.program());
        let find = |file: Input| first_line_in(&file.text, text).map(|line| Place { file, line });
        callers.into_iter().find_map(find).or_else(|| {
            let is_as_long = |path: &&PathBuf| {
                path.metadata().is_ok_and(|it| it.len().abs_diff(text.len() as u64) <= text.len() as u64 / 8)
            };
            let shaders = self
                .nearby()
                .iter()
                .filter(|path| Kind::of_name(path).is_none_or(|kind| kind == Kind::Shader));
            let shaders: Vec<PathBuf> = shaders.filter(is_as_long).cloned().collect();
            let is_same = |file: &Input| file.text.split_whitespace().eq(text.split_whitespace());
            let path = shaders.iter().find(|path| Input::read(path).is_ok_and(|file| is_same(&file)))?;
            let label = path.strip_prefix(&self.taken.launch.folder).unwrap_or(path).display().to_string();
            find(Input { label, ..Input::read(path).ok()? })
        })
    }

    /// Each object has the name that the first line with one gives it.
    pub fn names(&mut self) -> Names {
        let (mut names, mut uses) = (Names::default(), HashMap::new());
        for logged in self.taken.frame.logged() {
            for (place, object) in logged.call.objects() {
                let name = || {
                    let Place { file, line } = self.place(logged.at)?;
                    name_in(&file.text[crate::lines::span(&file.text, line)], &logged.call, place, object)
                };
                let Some(name) = (!names.0.contains_key(&object)).then(name).flatten() else { continue };
                // A loop or a function has one name for many objects.
                let nth = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                names.0.insert(object, if nth == 1 { name } else { format!("{name}_{nth}") });
            }
        }
        names
    }
}

/// Where nearly all of a shader's lines stand in a file, each on a line of its own.
fn first_line_in(file: &str, shader: &str) -> Option<u32> {
    let wanted: Vec<(usize, &str)> =
        shader.lines().map(str::trim).enumerate().filter(|(_, it)| !it.is_empty()).collect();
    let (anchor, longest) = wanted.iter().max_by_key(|(_, line)| line.len())?;
    let lines: Vec<&str> = file.lines().collect();
    let starts =
        (0..lines.len()).filter(|&at| lines[at].contains(longest)).filter_map(|at| at.checked_sub(*anchor));
    let found = |start: &usize| {
        wanted.iter().filter(|(at, it)| lines.get(start + at).is_some_and(|line| line.contains(it))).count()
    };
    let best = starts.take(100).collect::<Vec<_>>().into_iter().rev().max_by_key(found)?;
    (10 * found(&best) >= 9 * wanted.len()).then_some(best as u32 + 1)
}

/// The last name in the call's argument at `place`, or else the name that a new object is assigned to.
fn name_in(line: &str, call: &Call, place: usize, object: Object) -> Option<String> {
    let code: Vec<_> = tokens(line).filter(|token| token.is_code()).collect();
    let is_new = ["glGen", "glCreate"].iter().any(|start| call.name().starts_with(start));
    let function = call.name().trim_start_matches("gl").to_lowercase();
    let is_function = |text: &str| text.replace('_', "").to_lowercase().trim_start_matches("gl") == function;
    // Of several such calls on a line, it is not known which this is.
    (code.iter().filter(|token| is_function(token.text)).count() < 2).then_some(())?;
    let argument = || {
        let (mut depth, mut nth, mut name) = (0, 0, None);
        for token in code.iter().skip_while(|token| !is_function(token.text)).skip(1) {
            match (token.text, depth) {
                // What a function gives has no name.
                ("(", 1) if nth == place && name.is_some() => (depth, name) = (2, None),
                ("(" | "[", _) => depth += 1,
                (")" | "]", 1) => break,
                (")" | "]", _) => depth -= 1,
                (",", 1) => nth += 1,
                (word, 1) if nth == place && token.kind == TokenKind::Word => name = Some(word),
                _ => {}
            }
        }
        name
    };
    // A library may make several objects for one line.
    let kind = Names::default().of(object);
    let maker = line.split_once('=').and_then(|(_, value)| value.split('(').next()).unwrap_or_default();
    let is_of_kind = maker.to_lowercase().contains(kind.trim_end_matches(char::is_numeric));
    let assigned = code
        .windows(2)
        .find(|pair| is_new && is_of_kind && pair[0].kind == TokenKind::Word && pair[1].text == "=");
    argument().or(assigned.map(|pair| pair[0].text)).map(str::to_owned)
}
