//! What a panel is given to work with.

use std::sync::Arc;

use super::{
    clock::Clock,
    command::Command,
    compiler::Compiler,
    explainer::Explainer,
    feedback::Feedback,
    painter::Painter,
    panels::{Pane, Thumbnails},
    scheduler::Scheduler,
    selection::Selection,
    study::{Examiner, Guide, Study},
    tracer::Tracer,
};
use crate::{
    document::Document,
    explain::Finding,
    glsl::{Severity, include},
    preset::{Camera, Component, FieldPath, Preset, Stage},
    scene::{DrawPlan, Moment, Plan, ProblemKind, Scene},
    trace::{Focus, drag::Grip},
};

/// A panel edits by changing `draft`, the preset with the scene that is on show. The workbench makes whatever differs
/// into an undo step, and brings `scene` and `plan` up to date before the next panel runs.
pub struct Desk<'a> {
    pub draft: &'a mut Preset,
    pub view: &'a mut View,
    pub document: &'a Document,
    pub examiner: &'a Examiner,
    pub scene: &'a Arc<Scene>,
    pub plan: &'a Arc<Plan>,
    pub tracer: &'a Tracer,
    pub explainer: &'a Explainer,
    pub compiler: &'a Compiler,
    pub painter: &'a Painter,
    pub scheduler: &'a Scheduler,
    pub marks: Marks<'a>,
}

impl<'a> Desk<'a> {
    /// Why the picture on show is not the preset's, where that lasts long enough to be said.
    pub fn why_no_picture(&self) -> Option<&'static str> {
        match () {
            () if self.view.held => Some("Drawing is paused."),
            () if self.plan.is_uncompiled() => Some("Waiting for the compiler."),
            () if let Some((problem, _)) = self.painter.stopped() => Some(match problem.kind {
                ProblemKind::EndlessLoop => "A loop was stopped, so there is no new picture.",
                _ => "The graphics driver gave no new picture.",
            }),
            () if self.compiler.is_slow() || self.compiler.waits_for_pause() => {
                Some("Waiting for the compiler.")
            }
            () if self.painter.is_slow() && !self.painter.is_fresh() => Some("Waiting for the picture."),
            () => None,
        }
    }

    /// The draw whose tab is chosen, if there is any.
    pub fn current_draw(&self) -> Option<(usize, &'a DrawPlan)> {
        Some((self.view.draw, self.plan.draws.get(self.view.draw)?))
    }
}

/// Which fields to outline, and which to move to in this frame.
#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub findings: &'a [Finding],
    pub arrival: Option<&'a Place>,
    pub guide: &'a Guide,
}

impl<'a> Marks<'a> {
    /// The findings that count against the preset.
    pub fn problems(&self) -> impl Iterator<Item = &'a Finding> + use<'a> {
        self.findings.iter().filter(|finding| finding.severity != Severity::Note)
    }

    pub fn problem(&self, at: &FieldPath) -> Option<&'a Finding> {
        self.problems().find(|problem| problem.at == *at)
    }

    pub fn arrival(&self, at: &FieldPath) -> Option<&'a Place> {
        self.arrival.filter(|place| place.at == *at)
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub at: FieldPath,
    pub line: Option<u32>,
    /// A lesson's step only brings its field into sight.
    pub takes_keyboard: bool,
}

/// Which marks are drawn over the picture.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overlays {
    pub vertices: bool,
    pub edges: bool,
    pub axes: bool,
    pub winding: bool,
    pub off_screen: bool,
    pub ghosts: bool,
}

impl Overlays {
    /// On for a few vertices from a buffer, where they explain; off where they would bury the picture.
    pub fn suiting(preset: &Preset, plan: &Plan) -> Self {
        let call = plan.draws.first().and_then(|draw| draw.call.as_ref());
        let on = call.is_none_or(|call| !call.feeds.is_empty() && call.total_vertices() <= 24);
        // Edges are drawn over everything, hidden ones too, which would belie a depth test.
        let edges = on && preset.draws.first().is_none_or(|draw| draw.state.depth.is_none());
        Self { vertices: edges, edges, axes: on, winding: false, off_screen: on, ghosts: edges }
    }
}

/// What the user is looking at. None of it is saved, or undone.
#[derive(Default)]
pub struct View {
    pub buffer: usize,
    pub draw: usize,
    pub stage: Stage,
    /// The file of that stage's includes that is shown in its place.
    pub included: Option<String>,
    pub buffer_as_text: bool,
    pub raw_log: bool,
    pub study: Study,
    /// What a panel wants the window to do.
    pub command: Option<Command>,
    /// Whether the first thing to try is still offered.
    pub is_welcoming: bool,
    pub code_over_picture: bool,
    /// Whether the picture has a window of its own, and that window's size in pixels.
    pub projecting: bool,
    pub projector_size: Option<[u32; 2]>,
    pub clock: Clock,
    /// The picture's size in pixels, once its pane has been laid out.
    pub picture_size: Option<[u32; 2]>,
    pub mouse: [f64; 2],
    /// See [`Moment::drag`].
    pub drag: [f64; 4],
    /// The target that is looked at in place of the picture.
    pub target: Option<usize>,
    /// For as long as the picture depends on the frame before.
    pub feedback: Option<Feedback>,
    /// The chosen texture, counting on through the targets.
    pub texture: usize,
    pub thumbnails: Thumbnails,
    pub selection: Selection,
    pub live: super::live::Live,
    pub overlays: Overlays,
    /// The camera of the outside view, while that is shown.
    pub outside: Option<Camera>,
    /// How many vertices of the chosen draw have come, while stepping through it.
    pub step: Option<usize>,
    /// The clicked pixel, from the top left, and whether it was clicked in this frame.
    pub pixel: Option<[u32; 2]>,
    pub just_picked: bool,
    /// The vertex that is being dragged.
    pub grip: Option<(Grip, Focus)>,
    /// What the memory view reads bytes as; `None` is hex.
    pub decoding: Option<Component>,
    /// Whether the vertex table lists what the geometry shader emitted.
    pub emitted: bool,
    /// The picture that a fix would give, shown for as long as its button is pointed at.
    pub preview: Option<(egui::Id, egui::TextureHandle)>,
    pub is_previewing: bool,
    pub pasting: super::paste::Pasting,
    /// Whether restored work waits for the user before it is drawn.
    pub held: bool,
    /// Panes to bring to the front in the next frame.
    pub to_reveal: Vec<Pane>,
    /// Where to move the cursor in the next frame.
    pub destination: Option<Place>,
}

impl View {
    pub fn moment(&self) -> Option<Moment> {
        let now = Moment {
            mouse: self.mouse,
            drag: self.drag,
            began: self.clock.began,
            target: self.target,
            ..Moment::new(self.picture_size?, self.clock.seconds)
        };
        Some(self.feedback.as_ref().map_or(now, |feedback| feedback.next(now)))
    }

    pub fn is_replaying(&self) -> bool {
        self.feedback.as_ref().is_some_and(Feedback::is_replaying)
    }

    /// Turns to the fragment shader, with nothing drawn over the picture, if that is all there is to the preset.
    pub fn show_canvas(&mut self, preset: &Preset) {
        if let Some(draw) = preset.canvas_draw() {
            (self.draw, self.stage, self.included) = (draw, Stage::Fragment, None);
            self.overlays = Overlays::default();
        }
    }

    pub fn pick(&mut self, pixel: [u32; 2]) {
        (self.pixel, self.just_picked, self.step) = (Some(pixel), true, None);
        self.to_reveal.push(Pane::Pixel);
    }

    /// Lets go of the pixel, and brings back the notes that its report covered.
    pub fn unpick(&mut self) {
        self.to_reveal.extend(self.pixel.take().map(|_| Pane::Lesson));
    }

    /// Chooses the tabs that show a field, and has the cursor move there.
    pub fn go_to(&mut self, at: FieldPath, line: Option<u32>) {
        self.show(at, line);
        self.destination.iter_mut().for_each(|place| place.takes_keyboard = true);
    }

    /// Brings a field into sight.
    pub fn show(&mut self, at: FieldPath, line: Option<u32>) {
        self.draw = at.index_in("draws").unwrap_or(self.draw);
        self.buffer = at.index_in("buffers").unwrap_or(self.buffer);
        if let Some((_, stage)) = at.shader() {
            (self.stage, self.included) = (stage, at.included().map(str::to_owned));
        }
        self.buffer_as_text |= at.index_in("buffers").is_some() && line.is_some();
        self.to_reveal.push(Pane::showing(&at));
        self.destination = Some(Place { at, line, takes_keyboard: false });
    }

    /// Chooses the tabs in which two presets differ, so that an undo never happens out of sight.
    pub fn show_change(&mut self, before: &Preset, after: &Preset) {
        if let Some(buffer) = before.buffers.iter().zip(&after.buffers).position(|(a, b)| a != b) {
            self.buffer = buffer;
        }
        let changed_stage = |draw: usize| {
            let (old, new) = (before.draws.get(draw)?, after.draws.get(draw)?);
            new.stages().find_map(|(stage, source)| {
                if old.source(stage).map(|old| before.glsl(old)) != Some(after.glsl(source)) {
                    return Some((stage, None));
                }
                let mut included = include::reached(after, source).into_iter();
                Some((stage, Some(included.find(|file| before.included(file) != after.included(file))?)))
            })
        };
        let changed =
            |&draw: &usize| before.draws.get(draw) != after.draws.get(draw) || changed_stage(draw).is_some();
        self.draw = [self.draw].into_iter().chain(0..after.draws.len()).find(changed).unwrap_or(self.draw);
        if let Some(shown) = changed_stage(self.draw) {
            (self.stage, self.included) = shown;
        }
    }

    /// Moves off tabs that no longer exist.
    pub fn keep_within(&mut self, preset: &Preset) {
        self.buffer = self.buffer.min(preset.buffers.len().saturating_sub(1));
        self.target.take_if(|target| *target >= preset.targets.len());
        self.draw = self.draw.min(preset.draws.len().saturating_sub(1));
        if preset.draws.get(self.draw).is_none_or(|draw| draw.source(self.stage).is_none()) {
            self.stage = Stage::Vertex;
        }
    }
}
