//! What the user is looking at. None of it is saved, or undone.
//!
//! Any panel may turn [`Tabs`] and make [`Requests`]. What belongs to one pane can be changed only by that pane.

mod calls;
mod requests;
mod tabs;

pub use calls::{CallsView, RunView};
pub use requests::{Place, Requests, Reveal};
pub use tabs::Tabs;

use super::{
    clock::Clock,
    feedback::Feedback,
    live::Live,
    panels::{Pane, PaneStates, SpacesView, Viewport},
    paste::Pasting,
    presenting::Projection,
    selection::Selection,
    study::LessonState,
};
use crate::{
    preset::{FieldPath, LayoutKind, Preset, Real, Stage, StoredView},
    scene::Moment,
};

#[derive(Default)]
pub struct View {
    pub layout: LayoutKind,
    /// Whether the layout changes only where the user, a preset or a step names one.
    pub keeps_layout: bool,
    pub maximized: Option<Pane>,
    /// The closed panes that are on show because they were needed, until the step or the layout changes.
    pub guests: Vec<Pane>,
    pub tabs: Tabs,
    pub requests: Requests,
    pub selection: Selection,
    pub study: LessonState,
    pub viewport: Viewport,
    pub spaces: SpacesView,
    pub panes: PaneStates,
    pub live: Live,
    pub pasting: Pasting,
    pub projection: Projection,
    pub clock: Clock,
    pub calls: CallsView,
    /// The program that the preset was recorded from.
    pub run: Option<RunView>,
    /// For as long as the picture depends on the frame before.
    pub feedback: Option<Feedback>,
    /// Whether restored work waits for the user before it is drawn.
    pub is_paused: bool,
}

impl View {
    /// Only the layout, the projector and the picture's size stay as they are.
    pub fn for_another_document(&self, is_paused: bool) -> Self {
        Self {
            is_paused,
            layout: self.layout,
            keeps_layout: self.keeps_layout,
            viewport: self.viewport.of_same_size(),
            projection: self.projection.clone(),
            ..Self::default()
        }
    }

    pub fn switch_layout(&mut self, layout: LayoutKind) {
        if std::mem::replace(&mut self.layout, layout) != layout {
            self.guests.clear();
            self.maximized = None;
        }
    }

    /// What a step can keep of it.
    pub fn stored(&self) -> StoredView {
        let rounded = |number: f64| Real((number * 1e4).round() / 1e4);
        let mut view = StoredView {
            layout: Some(self.layout),
            draw: Some(self.tabs.draw as u32),
            vertex: self.selection.pinned.as_ref().and_then(|pinned| pinned.vertices.first().copied()),
            pixel: self.viewport.picked_point().map(|point| point.map(rounded)),
            call: self.chosen_call().map(|row| row as u32 + 1),
            ..StoredView::default()
        };
        self.spaces.store(&mut view);
        view
    }

    /// A call is chosen only for as long as the calls are on show.
    fn chosen_call(&self) -> Option<usize> {
        self.calls.row.filter(|_| self.layout == LayoutKind::Calls)
    }

    /// How many of the preset's draws the picture shows, while a call is chosen.
    pub fn draws_done(&self) -> Option<usize> {
        self.chosen_call().and(self.calls.current()).map(|(_, row)| row.draws_done)
    }

    pub fn moment(&self) -> Option<Moment> {
        let now = Moment { began: self.clock.began, ..self.viewport.moment(self.clock.seconds)? };
        Some(self.feedback.as_ref().map_or(now, |feedback| feedback.next(now)))
    }

    /// Chooses a call, and with it the draw that it makes or leads up to.
    pub fn choose_call(&mut self, row: Option<usize>) {
        (self.calls.row, self.calls.has_moved) = (row, true);
        if let Some((_, row)) = row.and(self.calls.current()) {
            self.tabs.draw = row.draws_done - usize::from(row.is_draw);
        }
        self.viewport.release_draw();
    }

    pub fn go_to_call(&mut self, row: usize) {
        self.switch_layout(LayoutKind::Calls);
        self.choose_call(Some(row));
        self.requests.reveal(Pane::Source);
    }

    pub fn is_replaying(&self) -> bool {
        self.feedback.as_ref().is_some_and(Feedback::is_replaying)
    }

    /// Turns to the fragment shader, with nothing drawn over the picture, if that is all there is to the preset.
    pub fn show_canvas(&mut self, preset: &Preset) {
        if let Some(draw) = preset.canvas_draw() {
            (self.tabs.draw, self.tabs.stage, self.tabs.included) = (draw, Stage::Fragment, None);
            self.viewport.hide_overlays();
        }
    }

    pub fn pick(&mut self, pixel: [u32; 2]) {
        self.viewport.pick(pixel);
        // Beside Spaces, which shows the pixel too, a step's notes matter more.
        if self.layout != LayoutKind::Scene || self.study.page.step() == 0 {
            self.requests.raise(Pane::Pixel);
        }
    }

    /// Lets go of the pixel, and brings back the notes that its report covered.
    pub fn unpick(&mut self) {
        if self.viewport.take_pixel().is_some() {
            self.requests.raise(Pane::Lesson);
        }
    }

    /// Chooses the tabs that show a field, and has the cursor move there.
    pub fn go_to(&mut self, at: FieldPath, line: Option<u32>) {
        self.tabs.show(&at, line);
        self.requests.go_to(Place { at, line, takes_keyboard: true });
    }

    /// Brings a field into sight.
    pub fn show(&mut self, at: FieldPath, line: Option<u32>) {
        self.tabs.show(&at, line);
        self.requests.go_to(Place { at, line, takes_keyboard: false });
    }

    /// Moves off whatever no longer exists.
    pub fn keep_within(&mut self, preset: &Preset) {
        self.tabs.keep_within(preset);
        self.viewport.keep_within(preset);
    }
}
