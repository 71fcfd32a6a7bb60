//! Asks for a file through the desktop's own dialog, without holding up the window.

use std::{
    path::{Path, PathBuf},
    pin::Pin,
    time::{Duration, Instant},
};

use egui::Context;

use crate::{
    export::Language,
    import::Kind,
    preset::FileKind,
    record::Format,
    ui::job::{Access, Job},
};

/// How the window asks for a file.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Picker {
    #[default]
    System,
    /// A field to type the path in. It is also what a desktop with no file dialog gets.
    Typed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Course,
    Answers,
    ZipOfAnswers,
    Collect,
    Images,
    NoteImages,
    Save,
    Pack,
    StudentsCopy,
    Picture(Format),
    Export(Language),
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a preset",
            Self::Course => "Open a folder as a course",
            Self::Answers => "Grade a folder of answers",
            Self::ZipOfAnswers => "Grade a zip of answers",
            Self::Collect => "Choose where the answers go",
            Self::StudentsCopy => "Save a students' copy",
            Self::Images => "Add an image as a texture",
            Self::NoteImages => "Add an image to the notes",
            Self::Save => "Save the preset",
            Self::Pack => "Save as one file",
            Self::Picture(Format::Png) => "Save the picture",
            Self::Picture(Format::Frames) => "Name a folder for the frames",
            Self::Export(_) => "Name a folder for the export",
            Self::Picture(_) => "Save the recording",
        }
    }

    pub fn is_to_read(self) -> bool {
        matches!(
            self,
            Self::Open
                | Self::Course
                | Self::Answers
                | Self::ZipOfAnswers
                | Self::Collect
                | Self::Images
                | Self::NoteImages
        )
    }

    /// Of the file to write.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Open
            | Self::Course
            | Self::Answers
            | Self::ZipOfAnswers
            | Self::Collect
            | Self::Images
            | Self::NoteImages
            | Self::Export(_) => None,
            Self::Save | Self::Pack | Self::StudentsCopy => Some("ron"),
            Self::Picture(format) => format.extension(),
        }
    }
}

pub enum Pick {
    ToOpen(Vec<PathBuf>),
    /// A file to write.
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

/// A missing dialog answers like a cancelled one, but mostly sooner than any person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// The desktop's dialog, while it is open.
pub struct Picking {
    job: Job<Pick>,
    /// A dialog that appears takes the keyboard from the window. Only on Linux may there be none.
    has_appeared: bool,
}

impl Picking {
    /// `suggestion` is the folder to start in and, for saving, the name to offer.
    pub fn start(ctx: &Context, purpose: Purpose, suggestion: &Path) -> Self {
        let (answer, asked) = (ask(purpose, suggestion), Instant::now());
        let job = Job::start(ctx, Access::Reads, move |_| {
            let pick = pollster::block_on(answer);
            Ok(pick.unwrap_or(if asked.elapsed() < QUICKEST_CANCEL {
                Pick::NoDialog
            } else {
                Pick::Cancelled
            }))
        });
        Self { job, has_appeared: !cfg!(target_os = "linux") }
    }

    pub fn answer(&mut self, ctx: &Context) -> Option<Pick> {
        self.has_appeared |= ctx.input(|input| !input.focused);
        match self.job.result()? {
            Ok(Pick::Cancelled) if !self.has_appeared => Some(Pick::NoDialog),
            result => Some(result.unwrap_or(Pick::NoDialog)),
        }
    }
}

fn ask(purpose: Purpose, suggestion: &Path) -> Pin<Box<dyn Future<Output = Option<Pick>> + Send>> {
    let dialog = rfd::AsyncFileDialog::new().set_directory(suggestion.parent().unwrap_or(suggestion));
    let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
    let dialog = match (purpose, purpose.extension()) {
        // macOS has no choice of filters, and would take `*` for an extension.
        (Purpose::Open, _) if cfg!(target_os = "macos") => dialog,
        (Purpose::Open, _) => dialog
            .add_filter("Presets, shaders, meshes and programs", &Kind::extensions())
            .add_filter("All files", &["*"]),
        (Purpose::Images | Purpose::NoteImages, _) => {
            dialog.add_filter("Images", FileKind::Image.extensions())
        }
        (Purpose::ZipOfAnswers, _) => dialog.add_filter("Zips", &["zip"]),
        (_, Some(extension)) => dialog.add_filter(format!(".{extension} files"), &[extension]),
        (_, None) => dialog,
    };
    let dialog = dialog.set_title(purpose.title());
    if matches!(purpose, Purpose::Course | Purpose::Answers | Purpose::Collect) {
        let folder = dialog.pick_folder();
        Box::pin(async { Some(Pick::ToOpen(vec![folder.await?.path().to_owned()])) })
    } else if purpose.is_to_read() {
        let files = dialog.pick_files();
        Box::pin(async {
            Some(Pick::ToOpen(files.await?.iter().map(|file| file.path().to_owned()).collect()))
        })
    } else {
        let file = dialog.set_file_name(name).save_file();
        Box::pin(async { Some(Pick::Chosen(file.await?.path().to_owned())) })
    }
}
