//! Files or pasted text, made into an ordinary preset with remarks on how that went.
//!
//! Each kind of input has an importer, which fills in an [`Import`].

mod code;
mod default_shaders;
mod input;
mod meshes;
mod origins;
pub mod paste;
mod program;
mod remark;
mod shaders;
mod table;

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Component, Path, PathBuf},
};

pub use input::{Input, Kind};
pub use origins::Origins;
pub use remark::{ImportError, Remark, RemarkKind};

use crate::{
    document::{Document, Progress, assets},
    preset::{Aspect, Draw, FORMAT, Field, FieldPath, Preset, Source, Stage, Unknown},
};

/// What was opened. A preset's own file has a path; anything else is work that has none yet.
pub struct Opened {
    pub document: Document,
    pub remarks: Vec<Remark>,
    pub origins: Origins,
    /// Whether the input is a program in which no draw call could be followed.
    pub lacks_draw: bool,
}

/// Opens one preset, or imports these files together. The result's paths start from `folder`,
/// or else from the first file's.
pub fn files(paths: &[PathBuf], folder: Option<&Path>, progress: &Progress) -> Result<Opened, ImportError> {
    if let [path] = paths
        && Kind::of_name(path) == Some(Kind::Preset)
    {
        return Ok(Document::open_with(path, progress)?.into());
    }
    let inputs = paths.iter().map(|path| Input::read(path)).collect::<Result<Vec<_>, _>>()?;
    match &inputs[..] {
        [Input { kind: Kind::Preset, path: Some(path), .. }] => {
            Ok(Document::open_with(path, progress)?.into())
        }
        _ => import(&inputs, folder.or(paths.first().and_then(|first| first.parent())), progress),
    }
}

/// Imports text from the clipboard, which may also be a whole preset.
pub fn pasted(text: &str, progress: &Progress) -> Result<Opened, ImportError> {
    let input = Input::pasted(text)?;
    if input.kind != Kind::Preset {
        return import(&[input], None, progress);
    }
    Ok(Document::from_text(text).map_err(|error| input.error(error.line as u32, error.cause))?.into())
}

/// For text that was pasted over all of a stage's shader in `preset`: the preset with that draw made
/// fit for it, if it comes from another playground and cannot run as it is.
pub fn pasted_shader(preset: &Preset, draw: usize, stage: Stage, text: &str) -> Option<Preset> {
    let input = Input::pasted(text).ok().filter(|input| input.kind == Kind::Shader)?;
    let Import { preset: new, remarks, .. } = shaders::adopt(preset, draw, stage, &input)?;
    // Notes that the user wrote stay as they are.
    let notes = match preset.notes.trim() {
        "" => remark::with_remarks(&new.notes, &remarks).into(),
        _ => preset.notes.clone(),
    };
    Some(Preset { title: preset.title.clone(), notes, ..new })
}

fn import(inputs: &[Input], folder: Option<&Path>, progress: &Progress) -> Result<Opened, ImportError> {
    // A program or a mesh comes with shaders and images of its own, so it decides what they mean.
    let lead = inputs.iter().min_by_key(|input| input.kind);
    let lead = lead.ok_or_else(|| ImportError::new("import", None, "no file was given"))?;
    let mut import = Import::new(lead, folder, progress)?;
    match lead.kind {
        Kind::Preset => return Err(lead.error(None, "it is a preset already, so open it by itself")),
        Kind::Program => program::import(inputs, &mut import)?,
        Kind::Mesh => meshes::import(inputs, &mut import)?,
        Kind::Table => table::import(lead, &mut import)?,
        Kind::Shader | Kind::Image => shaders::import(inputs, &mut import)?,
        Kind::Unknown => return Err(lead.error(None, input::UNKNOWN)),
    }
    Ok(import.finish())
}

/// A preset in the making.
#[derive(Default)]
pub(crate) struct Import {
    pub preset: Preset,
    remarks: Vec<Remark>,
    /// The remarks again, to look up.
    said: HashSet<Remark>,
    origins: Origins,
    lacks_draw: bool,
    /// The files outside the input's folder from which something has been copied.
    borrowed: BTreeSet<PathBuf>,
    /// Where the preset's paths start, with links followed. Pasted text has none.
    folder: Option<PathBuf>,
    progress: Progress,
}

impl Import {
    pub fn new(lead: &Input, folder: Option<&Path>, progress: &Progress) -> Result<Self, ImportError> {
        let real = |folder: &Path| {
            real_folder(folder).map_err(|error| ImportError::new(folder.display(), None, error))
        };
        let preset = Preset { format: FORMAT, title: lead.title(), ..Preset::default() };
        let folder = folder.map(real).transpose()?;
        let mut import = Self { preset, folder, progress: progress.clone(), ..Self::default() };
        import.came_from(FieldPath::default(), lead, 1);
        Ok(import)
    }

    /// Starts from an existing preset, for adding to a preset what needs no files.
    fn continuing(preset: Preset) -> Self {
        Self { preset, ..Self::default() }
    }

    /// Takes the title that the input itself gives, if it does.
    fn entitle(&mut self, title: Option<&str>) {
        if let Some(title) = title.map(str::trim).filter(|title| !title.is_empty()) {
            title.clone_into(&mut self.preset.title);
        }
    }

    /// Adds a paragraph of Markdown to the notes.
    fn describe(&mut self, paragraph: &str) {
        self.preset.notes.make_mut().extend(["\n", paragraph, "\n"]);
    }

    /// Says what the preset has that the input does not.
    fn added(&mut self, input: &Input, line: impl Into<Option<u32>>, text: impl Into<String>) {
        self.remark(input, Remark::new(RemarkKind::Added, input, line.into(), text.into()));
    }

    /// Says what the input has that the preset does not.
    fn left_out(&mut self, input: &Input, line: impl Into<Option<u32>>, text: impl Into<String>) {
        self.remark(input, Remark::new(RemarkKind::LeftOut, input, line.into(), text.into()));
    }

    pub fn remark(&mut self, input: &Input, remark: Remark) {
        if !self.said.insert(remark.clone()) {
            return;
        }
        if remark.kind == RemarkKind::Mistake {
            let at =
                FieldPath::default().field(Field::SOURCE_MISTAKES).item(self.preset.source_mistakes.len());
            self.came_from(at, input, remark.line.unwrap_or(1));
            self.preset.source_mistakes.push(remark.with_place());
        }
        self.remarks.push(remark);
    }

    /// Notes in the preset that something which was left out or assumed keeps this aspect from being checked.
    pub fn unknown(&mut self, affects: Aspect, input: &Input, remark: &Remark) {
        let what = remark.as_unknown();
        if self.preset.unknowns.iter().all(|known| known.what != what) {
            let at = FieldPath::default().field(Field::UNKNOWNS).item(self.preset.unknowns.len());
            self.came_from(at, input, remark.line.unwrap_or(1));
            self.preset.unknowns.push(Unknown { affects, what });
        }
    }

    /// Sends messages about a field, and about all inside it, to a line of the input. For a
    /// field that holds text, that is where its first line stands.
    pub fn came_from(&mut self, at: FieldPath, input: &Input, line: u32) {
        self.origins.add(at, input, line);
    }

    /// What the preset must call a file, if any path leads there from its folder.
    fn path_to(&self, file: &Path) -> Option<String> {
        let (from, to) = (self.folder.as_deref()?, real_folder(file.parent()?).ok()?.join(file.file_name()?));
        let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        let steps = up.chain(to.components().skip(shared)).map(|step| step.as_os_str().to_str());
        let path = steps.collect::<Option<Vec<_>>>()?.join("/");
        (!path.contains(['\\', ':'])).then_some(path)
    }

    /// Reads a source's file, and all that it includes.
    fn read_shader_files(&mut self, source: &Source) {
        let draw = Draw { vertex: source.clone(), ..Draw::default() };
        let alone = Preset { draws: vec![draw], shaders: self.preset.shaders.clone(), ..Preset::default() };
        let document = Document::untitled_in(&alone, self.folder.as_deref());
        self.preset.files.extend(document.preset().files.clone());
    }

    /// Loads the images and meshes that the preset names by now.
    pub fn load_assets(&mut self) {
        assets::load_into(&mut self.preset, self.folder.as_deref(), &self.progress);
    }

    pub fn finish(mut self) -> Opened {
        self.load_assets();
        // The document must read them itself, to know what is on the disk.
        self.preset.files.clear();
        self.preset.notes = remark::with_remarks(&self.preset.notes, &self.remarks).into();
        let document = Document::untitled_in(&self.preset, self.folder.as_deref()).borrowing(self.borrowed);
        Opened { document, remarks: self.remarks, origins: self.origins, lacks_draw: self.lacks_draw }
    }
}

/// The folder of a bare file name is empty.
fn real_folder(folder: &Path) -> std::io::Result<PathBuf> {
    fs::canonicalize(Path::new(".").join(folder))
}

impl From<Document> for Opened {
    fn from(document: Document) -> Self {
        Self { document, remarks: Vec::new(), origins: Origins::default(), lacks_draw: false }
    }
}
