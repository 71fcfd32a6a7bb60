//! The open document and everything worked out from it, kept in step with each edit.

mod edits;
mod picture;
mod study;

use std::{
    cell::{Ref, RefCell},
    time::Duration,
};

use egui::{Context, Key};

use edits::Gesture;

use super::{
    desk::{Desk, Marks, Overlays, Place, View},
    explainer::Explainer,
    pacing::{Pacing, worker::Worker},
    panels::Pane,
    selection::Selection,
    study::{Examiner, Guide, Page},
    tracer::Tracer,
};
use crate::{
    course::steps,
    document::{
        Document,
        journal::{Journal, Standing},
        lessons::Lesson,
        recovery::Keeper,
    },
    explain::Finding,
    gpu::Renderer,
    preset::{Preset, Stage, Uniform},
    scene::{Plan, Scene, uniforms::Uses},
    trace::{Focus, Trace},
};

pub struct Workbench {
    document: Document,
    /// Whether there are edits to save. It is asked in every frame, and answering it may compare megabytes of text.
    pub(super) is_edited: bool,
    draft: Preset,
    scene: Scene,
    plan: Plan,
    pub(super) view: View,
    arrival: Option<Place>,
    /// The gesture that made the last edit, and when.
    gesture: Option<(Gesture, f64)>,
    renderer: RefCell<Renderer>,
    /// Compiles what live values need of a long shader.
    rehearser: RefCell<Worker>,
    pacing: Pacing,
    /// Whether the plan was made while the work was held.
    was_held: bool,
    /// Whether it is an edit that waits to be compiled, and not an undo or a file that was read.
    is_edit_waiting: bool,
    /// How long another thread took over the programs that are to be compiled next.
    compiled_elsewhere: Duration,
    /// The pixel of the picture that has been picked, and whether a click still waits for the answer.
    picked: Option<[u32; 2]>,
    was_clicked: bool,
    pub(super) tracer: Tracer,
    pub(super) explainer: Explainer,
    /// The draw that the selection and the step belong to.
    selected_draw: usize,
    pub(super) keeper: Keeper,
    pub(super) journal: Journal,
    /// What the journal was last told about this document.
    noted: Option<Standing>,
    guide: Guide,
    pub(super) examiner: Examiner,
}

impl Workbench {
    pub(super) fn new(renderer: Renderer, keeper: Keeper, journal: Journal) -> Self {
        let draft = Preset::default();
        Self {
            document: Document::untitled(&draft),
            is_edited: false,
            draft,
            scene: Scene::default(),
            plan: Plan::default(),
            view: View::default(),
            arrival: None,
            gesture: None,
            renderer: RefCell::new(renderer),
            rehearser: RefCell::default(),
            pacing: Pacing::default(),
            was_held: false,
            is_edit_waiting: false,
            compiled_elsewhere: Duration::ZERO,
            picked: None,
            was_clicked: false,
            tracer: Tracer::default(),
            explainer: Explainer::default(),
            selected_draw: 0,
            keeper,
            journal,
            noted: None,
            guide: Guide::default(),
            examiner: Examiner::default(),
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub(super) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn renderer(&self) -> Ref<'_, Renderer> {
        self.renderer.borrow()
    }

    /// The chosen draw's trace, once it is up to date.
    pub fn trace(&self) -> Option<&Trace> {
        self.tracer.traced.as_ref().filter(|_| self.tracer.is_current).map(|traced| &traced.trace)
    }

    pub fn findings(&self) -> &[Finding] {
        &self.explainer.findings
    }

    /// Whether the trace and the findings have caught up with the last edit.
    pub fn is_settled(&self) -> bool {
        let is_traced = self.tracer.is_current && !self.tracer.is_picking();
        self.view.held
            || (self.explainer.is_current()
                && self.examiner.is_settled()
                && (is_traced || self.pacing.stopped.is_some()))
    }

    /// Whether a picture is under way, or waits for its shaders.
    pub fn is_drawing(&self) -> bool {
        self.pacing.is_drawing() || self.pacing.is_waiting() || self.view.is_replaying()
    }

    /// Sets how much of each frame a slow picture gets. With `Duration::MAX`, no picture counts as slow.
    pub fn set_frame_time(&self, time: Duration) {
        self.pacing.frame_time.set(time);
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.view.selection.focus()
    }

    pub(super) fn uses(&self) -> Uses {
        let own = Uses::of(&self.scene, &self.plan, 0..self.plan.draws.len());
        Uses { time: own.time || self.examiner.goal_moves, ..own }
    }

    /// A lesson, or any other file that teaches, opens where the learner left off.
    pub(super) fn replace(&mut self, document: Document, lesson: Option<Lesson>) {
        self.open(document, false, lesson);
    }

    /// Opens work that may have brought the program down, and so is not even compiled until the user asks.
    pub(super) fn replace_held(&mut self, document: Document) {
        self.open(document, true, None);
    }

    fn open(&mut self, mut document: Document, held: bool, lesson: Option<Lesson>) {
        document.leave_big_files();
        self.journal.leave();
        self.renderer.get_mut().start_afresh();
        // The Picture pane may be behind another, and tracing and explaining need a size all the same.
        let picture_size = self.view.picture_size.or(Some([512, 512]));
        let View { projecting, projector_size, .. } = self.view;
        self.view = View { held, picture_size, projecting, projector_size, ..View::default() };
        let lesson = lesson.or_else(|| Some(Lesson::File(document.path()?.to_owned())));
        let standing =
            lesson.as_ref().map(|lesson| self.journal.resume(lesson, &mut document)).unwrap_or_default();
        let restored = steps::edited_between(document.original(), document.preset()).filter(|_| held);
        let study = &mut self.view.study;
        (study.lesson, study.is_done, study.hints) = (lesson, standing.is_done, standing.hints);
        study.page = Page::Step(restored.unwrap_or(if standing.is_done { 1 } else { standing.step }));
        self.noted = None;
        self.examiner.forget();
        self.tracer.forget();
        self.pacing.forget();
        (self.document, self.gesture) = (document, None);
        self.follow_document(None);
        self.renderer.get_mut().blank(&self.scene);
        self.explainer.forget();
        self.view.overlays = Overlays::suiting(&self.draft, &self.plan);
        // A lesson opens on what it is about.
        let lesson = self.draft.draws.first().filter(|_| self.document.path().is_none());
        let has_values = lesson
            .is_some_and(|draw| draw.uniforms.values().any(|source| matches!(source, Uniform::Value(_))));
        let geometry = lesson.and_then(|draw| draw.geometry.as_ref()).map(|_| Stage::Geometry);
        self.view.stage = geometry.unwrap_or(Stage::Vertex);
        self.view.show_canvas(&self.draft);
        // In an exercise, Problems has nothing to say until it is asked.
        let has_uniforms = self
            .plan
            .draws
            .iter()
            .filter_map(|draw| draw.program.interface())
            .any(|own| !own.uniforms.is_empty());
        let shows_uniforms = has_values || (has_uniforms && self.draft.exercise.is_some());
        self.view.to_reveal =
            vec![Pane::Lesson, if shows_uniforms { Pane::Uniforms } else { Pane::Problems }];
        self.show_open_stage();
        self.show_spot();
    }

    /// Does something to the document other than edit it, such as reload or save.
    pub(super) fn change<T>(&mut self, action: impl FnOnce(&mut Document) -> T) -> T {
        let result = action(&mut self.document);
        self.gesture = None;
        self.follow_page();
        self.keep_work();
        // A save, for one, leaves the picture and its findings as they are.
        if self.draft != *self.scene.preset() {
            self.follow_draft(None);
        }
        result
    }

    /// Undoes or redoes, and shows where.
    pub(super) fn travel(&mut self, ctx: &Context, step: fn(&mut Document)) {
        let (before, page) = (self.document.preset().clone(), self.view.study.page);
        self.turn(ctx, |document| {
            step(document);
            page.showing_change(&before, document.preset())
        });
    }

    /// Lends the desk to a panel, and takes over whatever the panel changed.
    pub(super) fn lend<T>(&mut self, ctx: &Context, panel: impl FnOnce(&mut Desk<'_>) -> T) -> T {
        self.follow_view(ctx);
        let marks =
            Marks { findings: &self.explainer.findings, arrival: self.arrival.as_ref(), guide: &self.guide };
        let (scene, plan, renderer) = (&self.scene, &self.plan, &self.renderer);
        let result = panel(&mut Desk {
            draft: &mut self.draft,
            view: &mut self.view,
            document: &self.document,
            examiner: &self.examiner,
            scene,
            plan,
            tracer: &self.tracer,
            explainer: &self.explainer,
            pacing: &self.pacing,
            marks,
            renderer,
            rehearser: &self.rehearser,
        });
        if self.draft != *self.scene.preset() {
            self.commit(ctx);
        }
        self.follow_study(ctx);
        self.view.keep_within(&self.draft);
        result
    }

    /// Gives the panes that must come to the front.
    pub(super) fn begin_frame(&mut self, ctx: &Context) -> Vec<Pane> {
        // The clock waits for a vertex that is being dragged, and for the frames that lead up to it.
        self.view.clock.tick(
            ctx.input(|input| input.time),
            self.uses().time && self.view.grip.is_none() && !self.view.held && !self.view.is_replaying(),
        );
        let attributes = self.draft.draws.get(self.view.draw).map_or(0, |draw| draw.attributes.len());
        self.view.selection.begin_frame(
            ctx,
            self.tracer.traced.as_ref().map(|traced| &traced.trace),
            attributes,
        );
        if ctx.input(|input| input.key_pressed(Key::Escape)) && Selection::has_keyboard(ctx) {
            (self.view.selection.pinned, self.view.step) = (None, None);
            self.view.unpick();
        }
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.view.study.refusal = None;
        }
        self.follow_study(ctx);
        self.arrival = self.view.destination.take();
        self.view.just_picked = false;
        std::mem::take(&mut self.view.to_reveal)
    }

    fn follow_view(&mut self, ctx: &Context) {
        if std::mem::replace(&mut self.selected_draw, self.view.draw) != self.view.draw {
            (self.view.selection, self.view.step, self.view.grip) = Default::default();
        }
        if self.tracer.refresh(
            ctx,
            self.renderer.get_mut(),
            &self.scene,
            &self.plan,
            &self.view,
            &self.pacing,
        ) {
            self.view.selection.pinned =
                self.view.selection.pinned.take().and_then(|pinned| self.still_there(pinned));
            // Panes that were laid out before now have not seen the new trace.
            ctx.request_repaint();
        }
    }

    /// A pinned byte stays pinned, whatever reads it now. A vertex that is no longer drawn is let go.
    fn still_there(&self, pinned: Focus) -> Option<Focus> {
        match pinned.byte {
            Some((buffer, _)) if buffer >= self.scene.buffers().len() => None,
            Some((buffer, byte)) => Some(Focus::of_bytes(
                &self.scene,
                &self.plan,
                self.view.draw,
                buffer,
                byte..byte + 1,
                pinned.attribute.as_slice(),
            )),
            None => (pinned.vertices.is_empty() || pinned.row(self.trace()?).is_some()).then_some(pinned),
        }
    }
}
