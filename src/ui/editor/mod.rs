//! A code editor: egui's text field, with the aids laid around it.

mod action;
mod bar;
mod cards;
mod completion;
mod field;
mod help;
mod highlight;
mod hint;
mod layout;
mod paint;
mod pointer;
mod state;
pub mod text;
mod undo;

use std::sync::Arc;

use egui::{Color32, Context, FocusDirection, FontId, Id, Ui, mutex::Mutex};

use crate::{
    explain::Finding,
    glsl::{Severity, include::expand_as_written, reference::Reference},
    preset::{Preset, Stage},
    ui::{
        input,
        study::Look,
        theme::{self, Palette},
        widgets,
    },
};
pub use cards::Findings;
use highlight::Style;
use state::{Reveal, State};
use undo::Edit;
pub use undo::starts_undo;

/// A line to tint, and the word on it to underline.
pub struct Mark<'a> {
    pub line: u32,
    pub severity: Severity,
    pub word: Option<&'a str>,
}

impl<'a> Mark<'a> {
    pub fn of(finding: &'a Finding) -> Option<Self> {
        Some(Self { line: finding.line?, severity: finding.severity, word: finding.word.as_deref() })
    }
}

/// Where a shader stands in its program.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub stage: Stage,
    /// The stage before it, and that stage's text.
    pub previous: Option<(Stage, &'a str)>,
    /// `None` for a shader that stands alone.
    pub home: Option<Home<'a>>,
}

/// Where in a preset the text on show belongs.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    pub preset: &'a Preset,
    pub draw: usize,
    /// An included file, or `None` for the shader itself.
    pub file: Option<&'a str>,
}

/// What the editor asks for that reaches past its own text.
pub enum Request {
    /// A line of an included file, or of the shader itself.
    GoTo(Option<String>, u32),
    Edit(Box<Preset>),
}

/// What a run of the shader did, by 1-based line.
#[derive(Default)]
pub struct Annotations {
    /// Text to show after the end of a line.
    pub values: Vec<(u32, String)>,
    /// Lines that did not run.
    pub dimmed: Vec<u32>,
}

pub struct CodeEditor<'a> {
    pub id: Id,
    /// What a screen reader calls it.
    pub name: &'a str,
    /// `None` for a buffer's numbers.
    pub shader: Option<Shader<'a>>,
    pub annotations: &'a Annotations,
    pub colored_names: &'a [(&'a str, Color32)],
    /// The number of the text's first line.
    pub first_line: u32,
    pub marks: &'a [Mark<'a>],
    pub go_to_line: Option<u32>,
    /// A line to light up. It is scrolled into sight when it changes, and the cursor stays where it is.
    pub lit_line: Option<u32>,
    pub look: Look,
    /// Then each line gets a dark backing.
    pub is_over_picture: bool,
}

impl CodeEditor<'_> {
    /// Gives the text if it was edited. The findings get cards, and count their lines from its first.
    pub fn show(&self, ui: &mut Ui, text: &str, findings: Option<Findings<'_>>) -> Option<String> {
        let state =
            ui.data_mut(|data| Arc::clone(data.get_temp_mut_or_default::<Arc<Mutex<State>>>(self.id)));
        let state = &mut *state.lock();
        if state.draft.text != text {
            state.follow(text, widgets::was_just_undone(ui.ctx()));
        }
        let pointed = self.look.pointed_line;
        let newly_pointed = pointed.filter(|_| state.pointed_line != pointed);
        state.pointed_line = pointed;
        if let Some(line) = self.go_to_line.or(newly_pointed) {
            state.draft.go_to_line(line.saturating_sub(self.first_line) as usize);
            (state.reveal, state.wants_focus) = (Some(Reveal::Jump), self.go_to_line.is_some());
        }
        let has_keyboard =
            ui.memory(|memory| memory.has_focus(self.id) && memory.had_focus_last_frame(self.id));
        let (edit, has_key, cursor) = (Edit::of_keys(ui), input::has_key(ui.ctx()), state.draft.cursor);
        if has_keyboard && !self.look.is_inert() {
            // For a frame after it is given the keyboard, egui would still move on at a Tab or an arrow.
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            state.take_keys(ui, self);
        }
        ui.shrink_clip_rect(ui.available_rect_before_wrap());
        ui.spacing_mut().item_spacing.y = 0.0;
        state.show_bar(ui, self);
        let style = Style {
            is_glsl: self.shader.is_some(),
            names: self.colored_names,
            palette: Palette::of(ui),
            font: FontId::monospace((text_size(ui.ctx()) * 2.0).round() / 2.0),
        };
        state.show_field(ui, self, &style, findings);
        if state.draft.text == text {
            return None;
        }
        state.run.note(ui.ctx(), edit, [cursor, state.draft.cursor]);
        if has_key {
            state.cards.hold(ui);
        }
        Some(state.draft.text.clone())
    }

    /// Call it after [`Self::show`].
    pub fn take_request(&self, ui: &Ui) -> Option<Request> {
        ui.data(|data| data.get_temp::<Arc<Mutex<State>>>(self.id))?.lock().request.take()
    }

    fn reference<'t>(&'t self, text: &'t str) -> Option<Reference<'t>> {
        let Shader { stage, previous, home } = self.shader?;
        let reference = Reference::new(text, stage, previous);
        let Some(home) = home else { return Some(reference) };
        Some(reference.within(expand_as_written(&home.with_text(stage, text), home.draw, stage)?, home.file))
    }
}

impl Home<'_> {
    /// The preset has not seen the keys of this frame yet.
    fn with_text(self, stage: Stage, text: &str) -> Preset {
        let mut preset = self.preset.clone();
        match self.file {
            Some(file) => preset.set_included(file, text.into()),
            None => preset.set_glsl(self.draw, stage, text.into()),
        }
        preset
    }
}

/// Every editor starts again at its top, since the texts are another document's.
pub fn forget(ctx: &Context) {
    ctx.data_mut(|data| data.remove_by_type::<Arc<Mutex<State>>>());
}

/// One size serves every editor.
pub fn text_size(ctx: &Context) -> f32 {
    ctx.data(|data| data.get_temp(Id::unique("text size"))).unwrap_or(theme::mono().size)
}

pub fn set_text_size(ctx: &Context, size: f32) {
    let size = if size.is_nan() { theme::mono().size } else { size.clamp(8.0, 40.0) };
    ctx.data_mut(|data| data.insert_temp(Id::unique("text size"), size));
}

/// Whether long lines wrap, in every editor.
pub fn wraps(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(Id::unique("word wrap"))).unwrap_or(false)
}

pub fn set_wraps(ctx: &Context, wraps: bool) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("word wrap"), wraps));
}

fn zoom(ui: &Ui, factor: f32) {
    set_text_size(ui.ctx(), text_size(ui.ctx()) * factor);
    ui.request_repaint();
}
