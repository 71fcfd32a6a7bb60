//! A program's own files: those that were given, and those beside them that it names.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::page::{self, Element};
use crate::{
    document::{TextFile, same_file},
    import::{
        Input, Kind,
        code::{Language, Page, Source, Span, Token, TokenKind, among, hints, tokens, unquoted},
        paste,
    },
    preset::{self, limits},
};

/// Libraries whose calls are known by name, or are of no interest.
const LIBRARIES: &str = "twgl webglutils webgldebug glmatrix lessonsui lessonshelper cuon .min. glad glew glfw glut \
                         stbimage linmath glm/ glcorearb imgui jquery datgui";
const MOST_FILES: usize = 64;
/// How many folders up a path may start, as it does from a project's root.
const MOST_LEVELS_UP: usize = 4;

#[derive(Default)]
pub struct Files {
    pub source: Source,
    /// The input for each of the source's files.
    pub inputs: Vec<Input>,
    /// The code to follow, what is included before what includes it.
    pub scripts: Vec<Span>,
    pub elements: Vec<Element>,
    /// Places in `elements`.
    ids: BTreeMap<String, usize>,
    /// Where the page's last script stands, if each runs as soon as the browser comes to it.
    pub scripts_end: Option<usize>,
    /// The page's own scripts that are not beside it.
    pub missing_scripts: Vec<(Span, String)>,
    /// Shaders and images that were given together with the program.
    pub companions: Vec<Input>,
    folder: Option<PathBuf>,
    /// Where the files really are that the user named.
    given: Vec<PathBuf>,
}

impl Files {
    /// The program's first file is the page, or else the one that has `main`.
    pub fn gather(inputs: &[Input]) -> Self {
        let (mut programs, companions): (Vec<_>, Vec<_>) =
            inputs.iter().cloned().partition(|input| input.kind == Kind::Program);
        programs.sort_by_key(|input| (!page::is_page(&input.text), !input.text.contains("main(")));
        let folder = programs.first().and_then(real_path).and_then(|path| Some(path.parent()?.to_owned()));
        let given = inputs.iter().filter_map(real_path).collect();
        let mut files = Self { companions, folder, given, ..Self::default() };
        programs.into_iter().for_each(|input| files.add(input));
        files
    }

    fn add(&mut self, input: Input) {
        let input = Input { text: paste::unfenced(input.text), ..input };

        let is_there = real_path(&input)
            .is_some_and(|path| self.inputs.iter().any(|other| real_path(other).as_ref() == Some(&path)));
        if is_there || self.inputs.len() >= MOST_FILES || self.source.text.len() as u64 > limits::FILE_BYTES {
            return;
        }
        let is_page = page::is_page(&input.text);
        let named =
            input.path.as_deref().and_then(Language::of_path).or(is_page.then_some(Language::JavaScript));
        let whole = self.source.add(&input.text, named.unwrap_or_else(|| Language::of_text(&input.text)));
        self.source.modules.push(input.title());
        self.inputs.push(input.clone());
        if is_page { self.add_page(whole, &input) } else { self.add_script(whole, &input) }
    }

    fn add_page(&mut self, whole: Span, input: &Input) {
        let elements = page::elements(&self.source.text, whole.start as usize);
        let (mut is_whole, mut is_deferred, mut end) = (true, false, 0);
        for element in elements.iter().filter(|element| element.tag == "script") {
            let value = |name| element.attribute(name).map(|value| self.source.text[value].to_owned());
            let (kind, code) =
                (value("type").unwrap_or_default(), &self.source.text[element.content.clone()]);
            let is_shader =
                value("id").is_some() && code.contains("void main") && !code.contains(['`', '"', '\'']);
            if is_shader || !(kind.is_empty() || hints(&kind, "javascript module")) {
                continue;
            }
            is_deferred |= kind == "module" || value("defer").or(value("async")).is_some();
            end = element.content.start;
            match (value("src"), element.attribute("src")) {
                (Some(file), Some(at)) if !self.include(&file, input) => {
                    is_whole = false;
                    let is_local = input.path.is_some() && !is_library(&file) && !file.contains("//");
                    self.missing_scripts.extend(is_local.then(|| (at.into(), file)));
                }
                (Some(_), _) => {}
                (None, _) => self.add_script(element.content.clone().into(), input),
            }
        }
        let loaded = elements
            .iter()
            .filter(|element| element.tag == "body")
            .filter_map(|element| element.attribute("onload"));
        let loaded: Vec<Span> = loaded.map(Span::from).collect();
        let text = &self.source.text;
        is_deferred |= !loaded.is_empty() || ["await", ".then"].iter().any(|word| text.contains(word));
        self.scripts_end = (!is_deferred).then_some(end);
        self.scripts.extend(loaded);
        for (nth, element) in elements.iter().enumerate() {
            if let Some(id) = element.attribute("id") {
                self.ids.entry(text[id].to_owned()).or_insert(self.elements.len() + nth);
            }
        }
        let handlers = elements.iter().flat_map(Element::handlers);
        let handlers = handlers.filter(|code| !self.scripts.contains(&code.clone().into()));
        let words = handlers.flat_map(|code| text[code].split(|c: char| !c.is_alphanumeric() && c != '_'));
        let names = words.map(str::to_owned).chain(self.ids.keys().cloned()).collect();
        // What is imported may go by another name than it has in its own file.
        is_whole &= !text.contains("import");
        self.source.page = Some(Page { names, is_whole });
        self.elements.extend(elements);
    }

    pub fn element(&self, id: &str) -> Option<&Element> {
        self.elements.get(*self.ids.get(id)?)
    }

    pub fn nearest_id(&self, id: &str) -> Option<&str> {
        preset::nearest(id, self.ids.keys().map(String::as_str))
    }

    fn add_script(&mut self, script: Span, input: &Input) {
        self.named_by(script).iter().for_each(|file| _ = self.include(file, input));
        self.scripts.push(script);
    }

    /// The files that a script may mean by its includes, imports and modules.
    fn named_by(&mut self, script: Span) -> Vec<String> {
        let language = self.source.language(script);
        let is_of_use = |token: &Token| !matches!(token.kind, TokenKind::Comment | TokenKind::Number);
        let all = tokens(&self.source.text, script, language).filter(is_of_use);
        let words: Vec<&str> =
            all.map(|token| self.source.slice(token.text)).filter(|word| *word != ",").collect();
        let (mut files, mut aliases) = (Vec::new(), Vec::new());
        for at in 0..words.len() {
            match (language, &words[at..]) {
                (Language::C, [line, ..]) if line.starts_with('#') && line.contains("include") => {
                    let Some(header) = line.split('"').nth(1) else { continue };
                    let stem = header.rsplit_once('.').map_or(header, |(stem, _)| stem);
                    files.extend([header.to_owned(), format!("{stem}.c"), format!("{stem}.cpp")]);
                }
                (Language::JavaScript, ["from" | "import", file, ..]) if file.starts_with(['"', '\'']) => {
                    files.extend(["", ".js", ".ts"].map(|extension| unquoted(file) + extension));
                }
                (Language::JavaScript, ["*", "as", alias, "from", file, ..]) if !hints(file, LIBRARIES) => {
                    aliases.push(alias.to_string());
                }
                (Language::Python, ["from" | "import", module, ..]) => files.push(format!("{module}.py")),
                (Language::Rust, ["mod", module, ";", ..]) => {
                    files.extend([format!("{module}.rs"), format!("{module}/mod.rs")])
                }
                _ => {}
            }
        }
        self.source.modules.extend(aliases);
        files.sort_by_key(|file| !file.ends_with(".h"));
        files
    }

    /// Adds a file that the source names, and says whether the file was read.
    fn include(&mut self, name: &str, from: &Input) -> bool {
        let Some(folder) = from.path.as_deref().and_then(Path::parent).filter(|_| !is_library(name)) else {
            return false;
        };
        let path = folder.join(name.split('?').next().unwrap_or(name));
        let is_code = fs::canonicalize(&path).is_ok_and(|real| Language::of_path(&real).is_some());
        let input = (is_code && Path::new(name).is_relative()).then(|| read(&path, Kind::Program)).flatten();
        input.map(|input| self.add(input)).is_some()
    }

    /// Where a file is that the program opens. Its paths start from wherever it is run, so their
    /// first folders may be missing here, or its own folder may be further down.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let steps: Vec<&str> =
            name.split(['/', '\\']).filter(|step| !among(step, " . ..") && !step.contains(':')).collect();
        let mut given = self.companions.iter().filter_map(|input| input.path.as_deref());
        let is_named =
            |path: &&Path| path.file_name().zip(steps.last()).is_some_and(|(name, last)| name == *last);
        if let Some(path) = given.find(is_named) {
            return Some(path.to_owned());
        }
        let folder = self.folder.as_deref()?;
        let tails = (0..steps.len().min(8)).map(|first| folder.join(steps[first..].join("/")));
        let above = folder.ancestors().skip(1).take(MOST_LEVELS_UP).map(|above| above.join(steps.join("/")));
        tails.chain(above).find(|path| path.is_file())
    }

    /// Whether the program itself would open this file by that name: from its own folder, or unless it is a page,
    /// from a project's root above that.
    pub fn leads_to(&self, name: &str, file: &Path) -> bool {
        // A Java resource is named from the class path, which only the build knows.
        let is_java =
            self.scripts.first().is_some_and(|&script| self.source.language(script) == Language::Java);
        if is_java && file.ends_with(name.trim_start_matches('/')) {
            return true;
        }
        let is_rooted = self.source.page.is_none() || name.starts_with('/');
        let name = name.replace('\\', "/");
        let name = if self.source.page.is_some() { name.trim_start_matches('/') } else { &name };
        let folders = self.folder.iter().flat_map(|folder| folder.ancestors());
        folders
            .take(if is_rooted { 1 + MOST_LEVELS_UP } else { 1 })
            .any(|folder| same_file(&folder.join(name), file))
    }

    /// The shader files that were given, or else those in the program's folder.
    pub fn shaders_beside(&self) -> Vec<PathBuf> {
        let given = self.companions.iter().filter(|input| input.kind == Kind::Shader);
        let mut paths: Vec<PathBuf> = given.filter_map(|input| input.path.clone()).collect();
        if paths.is_empty() {
            let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten().take(1000);
            paths.extend(
                entries.map(|entry| entry.path()).filter(|path| Kind::of_name(path) == Some(Kind::Shader)),
            );
            paths.sort();
        }
        paths
    }

    /// Where a file really is, if the program has led to it and that is outside the program's folder.
    pub fn outside(&self, path: &Path) -> Option<PathBuf> {
        let (real, folder) = (fs::canonicalize(path).ok()?, self.folder.as_ref()?);
        (!real.starts_with(folder) && !self.given.contains(&real)).then_some(real)
    }

    pub fn input(&self, at: Span) -> (&Input, u32) {
        (&self.inputs[self.source.file(at)], self.source.line(at))
    }
}

fn real_path(input: &Input) -> Option<PathBuf> {
    fs::canonicalize(input.path.as_ref()?).ok()
}

fn is_library(name: &str) -> bool {
    hints(&name.replace('-', ""), LIBRARIES)
        || among(name.rsplit('/').next().unwrap_or(name), "m3.js m4.js MV.js")
}

pub fn read(path: &Path, kind: Kind) -> Option<Input> {
    let most_bytes = if kind == Kind::Shader { limits::SHADER_BYTES } else { limits::FILE_BYTES };
    let text = TextFile::read(path, most_bytes).ok()?.text;
    let near = std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned()));
    let label = near.as_deref().unwrap_or(path).display().to_string();
    Some(Input { kind, label, path: Some(path.to_owned()), text })
}
