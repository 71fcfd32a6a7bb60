//! The questions and messages that come in front of the window.

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf},
    time::Duration,
};

use egui::{Align, Context, Frame, Id, Key, Label, Layout, Modal, ProgressBar, RichText, TextEdit, Ui};

use super::{
    Workbench,
    files::{Continuation, Destination, Form, Graded, Job, Project, Shoot, Task},
    keyboard,
    layout::Move,
    picker::{Pick, Picking, Purpose},
    theme, widgets,
};
use crate::{
    counts::counted,
    doctor::Report,
    document::{Embedding, Part, Progress, Status, recovery::RecoverableWork},
    record::Format,
};

pub enum Dialog {
    Recover(Box<RecoverableWork>),
    Waiting(Task, Job<Continuation>),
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
    Shooting(Box<Shoot>),
    ReplaceExport(Project),
    Graded(Graded),
    MovePane(Move),
    Failure(&'static str, String),
    Help,
    Doctor(Report),
}

/// Enter gives `Yes`, and Escape gives `Cancel`. What throws work away is never `Yes` by surprise.
pub enum Answer {
    Yes,
    No,
    Cancel,
    Picked(Pick),
    Finished(Result<Continuation, String>),
    /// What was made, or why nothing was.
    Shot(Result<String, String>),
}

struct Wording {
    title: String,
    text: String,
    /// The buttons for `Yes`, `No` and `Cancel`; an empty one is left out. With none, Escape does nothing.
    buttons: [&'static str; 3],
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
            Self::Shooting(render) => render.result().map(Answer::Shot),
            _ => None,
        };
        outcome.or_else(|| self.ask(ctx, bench, is_closing))
    }

    fn ask(&mut self, ctx: &Context, bench: &Workbench, is_closing: bool) -> Option<Answer> {
        let Wording { title, mut text, buttons } = self.wording(bench);
        if is_closing && matches!(self, Self::Waiting(..) | Self::Shooting(_)) {
            text += "\n\nThe window closes after this.";
        }
        let has_buttons = buttons != [""; 3];
        let frame = Frame::popup(&ctx.global_style()).inner_margin(20);
        let id = Id::unique(("dialog", &title));
        let modal = Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 12.0;
            ui.label(RichText::new(title).font(theme::bold(15.0)).strong());
            egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - 180.0).show(ui, |ui| {
                let text = ui.add(Label::new(widgets::prose(ui, &text, |_| None)).selectable(true));
                if text.rect.height() > ui.clip_rect().height() {
                    keyboard::reading_stop(ui, "The message");
                }
            });
            let mut typing = false;
            match self {
                Self::Waiting(_, job) => progress(ui, &job.progress),
                Self::Shooting(render) => progress(ui, &render.progress),
                Self::Pictures(form) => form.show(ui),
                Self::MovePane(chosen) => chosen.show(ui, bench),
                Self::TypePath(_, path) => typing = path_field(ui, id.with("path"), path),
                _ => {}
            }
            // This one comes unasked, so keys that were meant for the editor must not answer it.
            let takes_keys = !matches!(self, Self::BothChanged(_));
            has_buttons.then(|| buttons_row(ui, buttons, typing, takes_keys))?
        });
        let escaped = has_buttons && ctx.input(|input| input.key_pressed(Key::Escape));
        modal.inner.or(escaped.then_some(Answer::Cancel))
    }

    fn wording(&self, bench: &Workbench) -> Wording {
        let (title, text, buttons) = match self {
            Self::Recover(recoverable) => {
                let from =
                    recoverable.document.path().map(|path| format!(" It came from {}.", path.display()));
                let text = format!(
                    "Vertexlab stopped before “{}” was saved.{}",
                    recoverable.document.name(),
                    from.unwrap_or_default()
                );
                ("Restore unsaved work?".to_owned(), text, ["Restore", "Discard", "Ask next time"])
            }
            Self::Waiting(Task { doing, subject, .. }, job) => {
                ((*doing).to_owned(), subject.clone(), ["", "", if job.writes() { "" } else { "Cancel" }])
            }
            Self::Unsaved => {
                let document = bench.document();
                let more = if document.unsaved_checkpoints() > 0 { " Its checkpoints go too." } else { "" };
                let text = format!("“{}” has edits that are not saved.{more}", document.name());
                ("Save your changes?".to_owned(), text, ["Save", "Don't save", "Cancel"])
            }
            Self::Checkpoints => {
                let text = format!(
                    "“{}” has {} that no file holds. To keep one, go back to it and choose Save As.",
                    bench.document().name(),
                    counted(bench.document().unsaved_checkpoints(), "checkpoint")
                );
                ("Discard the checkpoints?".to_owned(), text, ["", "Discard", "Cancel"])
            }
            Self::SaveOutside(paths) => {
                let files: String = paths.iter().map(|path| format!("\n`{}`", path.display())).collect();
                let text = format!(
                    "You have edited these, and other presets may use them. Save As leaves them alone.\n{files}"
                );
                (
                    "Save files outside the preset's folder?".to_owned(),
                    text,
                    ["Save As…", "Save them", "Cancel"],
                )
            }
            Self::Conflict(what) => {
                let text = format!("{what}. Overwriting loses that change; Save As keeps both.");
                ("Changed by another program".to_owned(), text, ["Save As…", "Overwrite", "Cancel"])
            }
            Self::BothChanged(parts) => {
                let names: Vec<String> = parts.iter().map(|(_, name)| format!("`{name}`")).collect();
                let text = format!(
                    "Another program wrote {}, which you have edited here too. Neither version is lost.\n\n\
                     Save As puts yours in a new preset. After loading theirs, Undo brings yours back. \
                     If you keep yours, Save asks before it overwrites theirs.",
                    names.join(" and ")
                );
                ("Changed here and on disk".to_owned(), text, ["Save As…", "Load theirs", "Keep mine"])
            }
            Self::Picking(..) => (
                "Choose a file".to_owned(),
                "The file dialog is open in its own window.".to_owned(),
                ["", "Type the path", "Cancel"],
            ),
            Self::TypePath(purpose, _) => {
                let (text, yes) = match purpose {
                    Purpose::Open => {
                        ("Type its path, or that of a shader, a mesh or a tutorial's source.", "Open")
                    }
                    Purpose::Course => ("Type the path of a folder of presets.", "Open"),
                    Purpose::Answers => {
                        ("Type its path. The marks and a report are written into it.", "Grade")
                    }
                    Purpose::Images => ("Type the path of a PNG or a JPEG.", "Add"),
                    Purpose::Export(_) => ("Type its path. It is made if need be.", "Export"),
                    _ => ("Type its path.", "Save"),
                };
                (purpose.title().to_owned(), text.to_owned(), [yes, "", "Cancel"])
            }
            Self::Replace(Purpose::Picture(Format::Frames), path) => (
                "Replace the frames?".to_owned(),
                format!("{} holds an earlier recording. Its other files stay.", path.display()),
                ["Replace", "", "Cancel"],
            ),
            Self::Replace(_, path) => (
                "Replace this file?".to_owned(),
                format!("{} exists already.", path.display()),
                ["Replace", "", "Cancel"],
            ),
            Self::Pictures(form) if form.format == Format::Png => (
                "Save or copy the picture".to_owned(),
                "It is drawn at this size, without the window's marks.".to_owned(),
                ["Save…", "Copy", "Cancel"],
            ),
            Self::Pictures(_) => (
                "Record the animation".to_owned(),
                "The clock moves in even steps, however long a frame takes to draw.".to_owned(),
                ["Record…", "", "Cancel"],
            ),
            Self::Shooting(_) => {
                ("Drawing".to_owned(), "If you cancel, nothing is written.".to_owned(), ["", "", "Cancel"])
            }
            Self::ReplaceExport(Project { existing, .. }) => {
                let files: String = existing.iter().map(|path| format!("\n`{}`", path.display())).collect();
                let text = format!("They exist already, and differ from the export.\n{files}");
                ("Replace these files?".to_owned(), text, ["Replace", "", "Cancel"])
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
                (format!("Copy these files into the {what}?"), text, [yes, "", "Cancel"])
            }
            Self::Graded(Graded { summary, text, .. }) => {
                (summary.clone(), text.clone(), ["Open the report", "", "Close"])
            }
            Self::MovePane(_) => (
                "Move a pane".to_owned(),
                "With a mouse, you can also drag it by its title.".to_owned(),
                ["Move", "", "Cancel"],
            ),
            Self::Failure(title, text) => ((*title).to_owned(), text.clone(), ["OK", "", ""]),
            Self::Doctor(Report { text, failures, .. }) => {
                let title = if *failures == 0 { "This computer passes the tests" } else { "A test failed" };
                (title.to_owned(), text.clone(), ["Copy the report", "", "Close"])
            }
            Self::Help => {
                let driver = bench.about().map(|about| format!("\n{} on {}", about.name, about.device));
                let text = format!("{}{}", include_str!("help.txt"), driver.unwrap_or_default());
                (format!("Vertexlab {}", env!("CARGO_PKG_VERSION")), text, ["Close", "", ""])
            }
        };
        Wording { title, text, buttons }
    }
}

fn progress(ui: &mut Ui, progress: &Progress) {
    let Status { doing, share } = progress.status();
    if let Some(share) = share {
        widgets::name(&ui.add(ProgressBar::new(share).desired_height(6.0)), "Progress");
    }
    // A spinner would repaint in every frame, and so take the processor from the work.
    let dots = if share.is_some() { 0 } else { 1 + (ui.input(|input| input.time) * 2.0) as usize % 3 };
    widgets::hint(ui, &format!("{}{}", if doing.is_empty() { "Working" } else { &doing }, ".".repeat(dots)));
    ui.ctx().request_repaint_after(Duration::from_millis(150));
}

/// Says whether Enter was pressed in it.
fn path_field(ui: &mut Ui, id: Id, path: &mut String) -> bool {
    let field =
        ui.add(TextEdit::singleline(path).id(id).font(theme::mono()).margin(6).desired_width(f32::INFINITY));
    widgets::name(&field, "Path");
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if !entered && ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        // With no cursor of its own yet, a field puts it at the end.
        TextEdit::store_state(ui.ctx(), id, Default::default());
    }
    entered
}

fn buttons_row(ui: &mut Ui, [yes, no, cancel]: [&str; 3], entered: bool, takes_keys: bool) -> Option<Answer> {
    let row = Layout::right_to_left(Align::Center);
    ui.allocate_ui_with_layout([ui.available_width(), 28.0].into(), row, |ui| {
        ui.spacing_mut().button_padding = [14.0, 5.0].into();
        let mut answer = entered.then_some(Answer::Yes);
        if !yes.is_empty() {
            let button = widgets::primary_button(ui, yes);
            if takes_keys && ui.memory(|memory| memory.focused().is_none()) {
                button.request_focus();
            }
            answer = button.clicked().then_some(Answer::Yes).or(answer);
        }
        for (label, meaning) in [(cancel, Answer::Cancel), (no, Answer::No)] {
            if !label.is_empty() && ui.button(label).clicked() {
                answer = Some(meaning);
            }
        }
        answer
    })
    .inner
}
