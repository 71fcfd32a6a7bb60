//! The questions and messages about files that come in front of the window.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Context, Id, Key, TextEdit, Ui};

use super::{
    Destination, Form, RunForm,
    exporting::Project,
    starting,
    task::{Continuation, Task},
};
use crate::{
    counts::counted,
    document::{Embedding, Part, recovery::RecoverableWork},
    record::Format,
    ui::{
        Workbench,
        job::{Access, Job, JobResult},
        picker::{Pick, Picking, Purpose},
        prompt::{self, Prompt, Reply},
        theme, widgets,
    },
};

pub enum Dialog {
    Recover(Box<RecoverableWork>),
    Waiting(Task, Job<Continuation>),
    /// Which starter a new preset is.
    New(usize),
    Unsaved,
    Checkpoints,
    /// Edited shader files outside the preset's folder.
    SaveOutside(Vec<PathBuf>),
    Conflict(String),
    /// Files that were edited here and then written by another program, with their names.
    BothChanged(Vec<(Part, String)>),
    /// The desktop's own dialog is open, on that suggestion.
    Picking(Purpose, PathBuf, Picking),
    TypePath(Purpose, String),
    Replace(Purpose, PathBuf),
    Embed(Destination, Vec<Embedding>),
    Pictures(Form),
    Run(RunForm),
    ReplaceExport(Project),
    Failure(&'static str, String),
}

pub enum Answer {
    Pressed(Reply),
    Picked(Pick),
    Finished(JobResult<Continuation>),
}

impl Dialog {
    pub fn typed_path(purpose: Purpose, suggestion: &Path) -> Self {
        let folder = format!("{}{MAIN_SEPARATOR}", suggestion.parent().unwrap_or(suggestion).display());
        Self::TypePath(purpose, if purpose.is_to_read() { folder } else { suggestion.display().to_string() })
    }

    /// `is_closing` says that the window only waits for this.
    pub fn show(&mut self, ctx: &Context, bench: &Workbench, is_closing: bool) -> Option<Answer> {
        let outcome = match self {
            Self::Picking(.., picking) => picking.answer(ctx).map(Answer::Picked),
            Self::Waiting(_, job) => job.result().map(Answer::Finished),

            _ => None,
        };
        outcome.or_else(|| self.ask(ctx, bench, is_closing).map(Answer::Pressed))
    }

    fn ask(&mut self, ctx: &Context, bench: &Workbench, is_closing: bool) -> Option<Reply> {
        let mut prompt = self.prompt(bench);
        if is_closing && matches!(self, Self::Waiting(..)) {
            prompt.text += "\n\nThe window closes after this.";
        }
        // This dialog comes unasked, so keys that were meant for the editor must not answer it.
        prompt.takes_keys = !matches!(self, Self::BothChanged(_));
        prompt.show(ctx, |ui, id| {
            match self {
                Self::Waiting(_, job) => prompt::progress(ui, &job.progress),
                Self::Pictures(form) => form.show(ui),
                Self::TypePath(_, path) => return text_field(ui, id.with("path"), "Path", path),
                Self::New(chosen) => return starting::choices(ui, chosen),
                Self::Run(form) => return form.show(ui, id),
                _ => {}
            }
            false
        })
    }

    fn prompt(&self, bench: &Workbench) -> Prompt {
        match self {
            Self::Recover(recoverable) => {
                let from =
                    recoverable.document.path().map(|path| format!(" It came from {}.", path.display()));
                let text = format!(
                    "Vertexlab stopped before “{}” was saved.{}",
                    recoverable.document.name(),
                    from.unwrap_or_default()
                );
                Prompt::new("Restore unsaved work?", text, ["Restore", "Discard", "Ask next time"])
            }
            Self::Waiting(Task { doing, subject, access, .. }, _) => {
                Prompt::new(*doing, subject, ["", "", if *access == Access::Writes { "" } else { "Cancel" }])
            }
            Self::New(_) => Prompt::new("New preset", "Choose what to start from.", ["", "", "Cancel"]),
            Self::Unsaved => {
                let document = bench.document();
                let more = if document.unsaved_checkpoints() > 0 { " Its checkpoints go too." } else { "" };
                let text = format!("“{}” has edits that are not saved.{more}", document.name());
                Prompt::new("Save your changes?", text, ["Save", "Don't save", "Cancel"])
            }
            Self::Checkpoints => {
                let text = format!(
                    "“{}” has {} that no file holds. To keep one, go back to it and choose Save As.",
                    bench.document().name(),
                    counted(bench.document().unsaved_checkpoints(), "checkpoint")
                );
                Prompt::new("Discard the checkpoints?", text, ["", "Discard", "Cancel"])
            }
            Self::SaveOutside(paths) => {
                let files = listed(paths);
                let text = format!(
                    "You have edited these, and other presets may use them. Save As leaves them alone.\n{files}"
                );
                Prompt::new(
                    "Save files outside the preset's folder?",
                    text,
                    ["Save As…", "Save them", "Cancel"],
                )
            }
            Self::Conflict(what) => {
                let text = format!("{what}. Overwriting loses that change; Save As keeps both.");
                Prompt::new("Changed by another program", text, ["Save As…", "Overwrite", "Cancel"])
            }
            Self::BothChanged(parts) => {
                let names: Vec<String> = parts.iter().map(|(_, name)| format!("`{name}`")).collect();
                let text = format!(
                    "Another program wrote {}, which you have edited here too. Neither version is lost.\n\n\
                     Save As puts yours in a new preset. After loading theirs, Undo brings yours back. \
                     If you keep yours, Save asks before it overwrites theirs.",
                    names.join(" and ")
                );
                Prompt::new("Changed here and on disk", text, ["Save As…", "Load theirs", "Keep mine"])
            }
            Self::Picking(..) => Prompt::new(
                "Choose a file",
                "The file dialog is open in its own window.",
                ["", "Type the path", "Cancel"],
            ),
            Self::TypePath(purpose, _) => {
                let (text, yes) = match purpose {
                    Purpose::Open => {
                        ("Type its path, or that of a shader, a mesh or a tutorial's source.", "Open")
                    }
                    Purpose::Course => ("Type the path of a folder of presets.", "Open"),
                    Purpose::Answers | Purpose::ZipOfAnswers => {
                        ("Type its path. The marks are written into a folder, and beside a zip.", "Grade")
                    }
                    Purpose::Images | Purpose::NoteImages => {
                        ("Type the path of an image: PNG, JPEG, BMP, TGA, GIF, WebP, HDR or DDS.", "Add")
                    }
                    Purpose::Collect => {
                        ("Type the path of a folder. The answers get a new folder in it.", "Collect")
                    }
                    Purpose::Export(_) => ("Type its path. It is made if need be.", "Export"),
                    _ => ("Type its path.", "Save"),
                };
                Prompt::new(purpose.title(), text, [yes, "", "Cancel"])
            }
            Self::Replace(Purpose::Picture(Format::Frames), path) => Prompt::new(
                "Replace the frames?",
                format!("{} holds an earlier recording. Its other files stay.", path.display()),
                ["Replace", "", "Cancel"],
            ),
            Self::Replace(_, path) => Prompt::new(
                "Replace this file?",
                format!("{} exists already.", path.display()),
                ["Replace", "", "Cancel"],
            ),
            Self::Pictures(form) if form.format == Format::Png => Prompt::new(
                "Save or copy the picture",
                "It is drawn at this size, without the window's marks.",
                ["Save…", "Copy", "Cancel"],
            ),
            Self::Pictures(_) => Prompt::new(
                "Record the animation",
                "The frames are evenly spaced in time, however long each takes to draw.",
                ["Record…", "", "Cancel"],
            ),
            Self::Run(_) => Prompt::new(
                "Run a program",
                "Type its command, such as `./homework` or `python3 main.py`, or the name of a page. \
                 One of its frames opens here.",
                ["Run", "", "Cancel"],
            ),
            Self::ReplaceExport(Project { existing, .. }) => {
                let files = listed(existing);
                let text = format!("They exist already, and differ from the export.\n{files}");
                Prompt::new("Replace these files?", text, ["Replace", "", "Cancel"])
            }
            Self::Embed(destination, embeddings) => {
                let (what, yes) = match destination {
                    Destination::Clipboard => ("preset", "Copy them in"),
                    Destination::Export(..) => ("program", "Copy and export"),
                    Destination::SaveAs(_) | Destination::Packed(_) | Destination::Students(_) => {
                        ("preset", "Copy and save")
                    }
                };
                let line = |embedding: &Embedding| match &embedding.outside {
                    Some(path) => format!("\n`{}`, outside the preset's folder", path.display()),
                    None => format!("\n`{}`", embedding.name),
                };
                let files: String = embeddings.iter().map(line).collect();
                let text = format!("Whoever gets the new {what} will be able to read them.\n{files}");
                Prompt::new(format!("Copy these files into the {what}?"), text, [yes, "", "Cancel"])
            }
            Self::Failure(title, text) => Prompt::new(*title, text, ["OK", "", ""]),
        }
    }
}

/// Says whether Enter was pressed in the field.
pub fn text_field(ui: &mut Ui, id: Id, name: &str, text: &mut String) -> bool {
    let field =
        ui.add(TextEdit::singleline(text).id(id).font(theme::mono()).margin(6).desired_width(f32::INFINITY));
    widgets::name(&field, name);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        // With no cursor of its own yet, a field puts it at the end.
        TextEdit::store_state(ui.ctx(), id, Default::default());
    }
    entered
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| format!("\n`{}`", path.display())).collect()
}
