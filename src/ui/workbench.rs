//! The open document and everything worked out from it, kept in step with each edit.

mod checkpoints;
mod edits;
mod following;
mod picture;
mod study;
mod viewing;
mod visiting;

use std::{sync::Arc, time::Duration};

use egui::{Context, Key};

use edits::Gesture;

use super::{
    compiler::Compiler,
    explainer::Explainer,
    painter::Painter,
    panel_context::{Marks, PanelContext},
    readback::Readback,
    scheduler::{Derived, Scheduler, Start},
    selection::Selection,
    study::{Guide, LiveJudge, Page},
    tracer::Tracer,
    view::{Place, Reveal, RunView, View},
};
use crate::{
    course::{
        journal::{Journal, LessonProgress},
        lessons::Lesson,
        steps,
    },
    document::{Document, recovery::Autosave},
    driver::{Driver, Finished},
    explain::Finding,
    gpu::About,
    preset::{LayoutKind, Preset, Stage, USUAL_SIZE},
    run::Recording,
    scene::{Look, Moment, Picture, Plan, Problem, Scene, uniforms::Uses},
    trace::{Focus, Trace},
};

/// Most shaders are compiled sooner than this, and then a document opens without a flash of empty panes.
const OPENING_PATIENCE: Duration = Duration::from_millis(30);

pub struct Workbench {
    ctx: Context,
    document: Document,
    /// Another for each document that is opened, and how many have been.
    document_number: u64,
    documents_opened: u64,
    /// What waits while a student's answer is open.
    own_work: Option<visiting::OwnWork>,
    /// Whether there are edits to save. It is asked in every frame, and answering it may compare megabytes of text.
    pub(super) is_edited: bool,
    draft: Preset,
    scene: Arc<Scene>,
    plan: Arc<Plan>,
    /// The first of the plan's problems, which come from drawing it.
    picture_problems: Vec<Problem>,
    pub(super) view: View,
    destination: Option<Place>,
    /// What a step or a teacher has selected, until the trace or the calls are there for it.
    wanted_focus: Option<Focus>,
    wanted_call: Option<u32>,
    /// The gesture that made the last edit, and when.
    gesture: Option<(Gesture, f64)>,
    compiler: Compiler,
    pub(super) painter: Painter,
    /// Whether what waits to be compiled is an edit, and not an undo or a file that was read.
    is_edit_waiting: bool,
    /// Whether the document's first shaders are yet to be compiled.
    is_opening: bool,
    /// Whether a click on a pixel still waits for its answer.
    was_clicked: bool,
    pub(super) tracer: Tracer,
    readback: Readback,
    pub(super) explainer: Explainer,
    /// The draw that the selection and the step belong to.
    selected_draw: usize,
    pub(super) autosave: Autosave,
    pub(super) journal: Journal,
    /// What the journal was last told about this document.
    noted: Option<LessonProgress>,
    guide: Guide,
    pub(super) judge: LiveJudge,
    pub(super) scheduler: Scheduler,
    /// The driver of the picture's process, once that has one.
    about: Derived<(), Option<About>>,
}

impl Workbench {
    pub(super) fn new(ctx: &Context, driver: Driver, autosave: Autosave, journal: Journal) -> Self {
        let draft = Preset::default();
        Self {
            document: Document::untitled(&draft),
            document_number: 0,
            documents_opened: 0,
            own_work: None,
            is_edited: false,
            draft,
            ctx: ctx.clone(),
            scene: Arc::default(),
            plan: Arc::default(),
            picture_problems: Vec::new(),
            view: View::default(),
            destination: None,
            wanted_focus: None,
            wanted_call: None,
            gesture: None,
            compiler: Compiler::default(),
            painter: Painter::default(),
            is_edit_waiting: false,
            is_opening: false,
            was_clicked: false,
            tracer: Tracer::default(),
            readback: Readback::default(),
            explainer: Explainer::default(),
            selected_draw: 0,
            autosave,
            journal,
            noted: None,
            guide: Guide::default(),
            judge: LiveJudge::default(),
            scheduler: Scheduler::new(ctx, driver),
            about: Derived::default(),
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub(super) fn document_number(&self) -> u64 {
        self.document_number
    }

    pub(super) fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(super) fn about(&self) -> Option<&About> {
        self.about.value()?.as_ref()
    }

    /// The last whole picture.
    pub fn last_picture(&self) -> Option<&Finished> {
        self.painter.shown.as_ref()
    }

    pub fn picture(&self) -> Picture {
        self.last_picture().map(|last| last.frame.picture()).unwrap_or_default()
    }

    /// Waits for the picture's driver to be free, and lends it.
    pub fn with_driver<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Driver) -> T + Send + 'static,
    ) -> Option<T> {
        self.scheduler.picture.wait_for(Duration::MAX, work)
    }

    /// The chosen draw's trace, once it is up to date.
    pub fn trace(&self) -> Option<&Trace> {
        self.tracer.current().map(|traced| &traced.trace)
    }

    pub fn findings(&self) -> &[Finding] {
        self.explainer.findings()
    }

    /// Whether the trace and the findings have caught up with the last edit.
    pub fn is_settled(&self) -> bool {
        let is_traced = self.tracer.is_current() && !self.tracer.is_picking();
        self.view.is_paused
            || (self.explainer.is_current()
                && self.judge.is_settled()
                && (is_traced || self.painter.stopped().is_some()))
    }

    /// Whether a picture is under way, or waits for its shaders.
    pub fn is_drawing(&self) -> bool {
        self.painter.is_drawing() || self.compiler.is_waiting() || self.view.is_replaying()
    }

    /// Sets how long a frame may wait for the driver. With `Duration::MAX`, each frame finishes its picture.
    pub fn set_patience(&self, time: Duration) {
        self.scheduler.picture.patience.set(time);
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.view.selection.focus()
    }

    pub(super) fn uses(&self) -> Uses {
        self.judge.uses(&self.scene, &self.plan)
    }

    /// A lesson, or any other file that teaches, opens where the learner left off.
    pub(super) fn replace(&mut self, document: Document, lesson: Option<Lesson>) {
        self.open(document, false, lesson);
    }

    /// Opens a program's frame. With `is_again`, what is chosen stays chosen.
    pub(super) fn replace_with_recording(&mut self, Recording { opened, report }: Recording, is_again: bool) {
        let view = &mut self.view;
        let before = is_again
            .then(|| (view.calls.clone(), std::mem::take(&mut view.tabs), view.selection.pinned.take()));
        let layout = if is_again { view.layout } else { LayoutKind::Calls };
        self.open(opened.document, false, None);
        self.view.switch_layout(layout);
        if let Some((calls, tabs, pinned)) = before {
            (self.view.calls, self.view.tabs, self.view.selection.pinned) = (calls, tabs, pinned);
            self.view.keep_within(&self.draft);
            self.selected_draw = self.view.tabs.draw;
        }
        self.view.calls.replace(Arc::clone(&report.calls));
        self.view.run = Some(RunView { report, is_outdated: false });
    }

    /// Keeps the preset's own calls up to date while they are on show, unless a program's stand in their place.
    pub(super) fn follow_calls(&mut self) {
        if self.view.run.is_none() && self.view.layout == LayoutKind::Calls {
            let size = self.view.moment().map_or(USUAL_SIZE, |moment| moment.size);
            self.view.calls.follow(&self.scene, &self.plan, size);
        }
    }

    /// Opens work that may have brought the program down, and so is not even compiled until the user asks.
    pub(super) fn replace_held(&mut self, document: Document) {
        self.open(document, true, None);
    }

    fn open(&mut self, mut document: Document, is_paused: bool, lesson: Option<Lesson>) {
        document.leave_big_files();
        if !self.is_visiting() {
            self.journal.leave();
        }
        self.view = self.view.for_another_document(is_paused);
        let lesson = lesson.or_else(|| Some(Lesson::File(document.path()?.to_owned())));
        let progress =
            lesson.as_ref().map(|lesson| self.journal.resume(lesson, &mut document)).unwrap_or_default();
        let restored = steps::edited_between(document.original(), document.preset()).filter(|_| is_paused);
        let study = &mut self.view.study;
        (study.lesson, study.is_done, study.hints) = (lesson, progress.is_done, progress.hints);
        study.set_aside = self.journal.set_aside().map(Into::into);
        study.page = Page::Step(restored.unwrap_or(if progress.is_done { 1 } else { progress.step }));
        self.documents_opened += 1;
        self.take_document(document, self.documents_opened);
        self.is_opening = self.compiler.is_waiting();
        let lesson = self.draft.draws.first().filter(|_| self.document.path().is_none());
        let geometry = lesson.and_then(|draw| draw.geometry.as_ref()).map(|_| Stage::Geometry);
        self.view.tabs.stage = geometry.unwrap_or(Stage::Vertex);
        self.view.show_canvas(&self.draft);
        self.suit_view();
        self.show_open_stage();
        self.restore_view(self.stored_view());
    }

    /// Forgets all that was worked out from the last document.
    fn take_document(&mut self, document: Document, number: u64) {
        self.compiler.start_afresh();
        self.noted = None;
        self.explainer.forget();
        (self.judge, self.tracer, self.readback, self.is_opening) = Default::default();
        self.painter.forget();
        self.scheduler.notice_edit(true);
        (self.document, self.document_number, self.gesture) = (document, number, None);
        self.follow_document();
        self.compile_for_a_moment();
    }

    fn compile_for_a_moment(&mut self) {
        if self
            .compiler
            .receive(OPENING_PATIENCE.min(self.scheduler.picture.patience.get().saturating_mul(2)))
        {
            self.take_programs();
        }
    }

    /// Does something to the document other than edit it, such as reload or save.
    pub(super) fn change<T>(&mut self, action: impl FnOnce(&mut Document) -> T) -> T {
        let result = action(&mut self.document);
        self.gesture = None;
        self.follow_page();
        self.keep_work();
        // A save, for one, leaves the picture and its findings as they are.
        if self.draft != *self.scene.preset() {
            self.follow_draft();
        }
        result
    }

    /// Undoes or redoes, and shows where.
    pub(super) fn travel(&mut self, step: fn(&mut Document)) {
        let (before, page) = (self.document.preset().clone(), self.view.study.page);
        self.turn(|document| {
            step(document);
            page.showing_change(&before, document.preset())
        });
    }

    /// Lends its context to a panel, and takes over whatever the panel changed.
    pub(super) fn lend<T>(&mut self, panel: impl FnOnce(&mut PanelContext<'_>) -> T) -> T {
        self.follow_view();
        let marks = Marks {
            findings: self.explainer.findings(),
            destination: self.destination.as_ref(),
            guide: &self.guide,
        };
        let result = panel(&mut PanelContext {
            draft: &mut self.draft,
            view: &mut self.view,
            document: &self.document,
            judge: &self.judge,
            scene: &self.scene,
            plan: &self.plan,
            tracer: &self.tracer,
            readback: &self.readback,
            explainer: &self.explainer,
            compiler: &self.compiler,
            painter: &self.painter,
            scheduler: &self.scheduler,
            marks,
        });
        if self.draft != *self.scene.preset() {
            self.commit();
        }
        self.follow_study();
        self.view.keep_within(&self.draft);
        result
    }

    /// Gives the panes that must come to the front.
    pub(super) fn begin_frame(&mut self) -> Vec<Reveal> {
        let ended = self.painter.receive();
        self.take_picture(ended);
        self.follow_compiler();
        let start = if self.painter.shown.is_some() { Start::Now } else { Start::NotYet };
        self.about.update(&self.scheduler.picture, (), start, |driver, ()| driver.about().ok());
        // The clock waits for a vertex that is being dragged, and for the frames that lead up to it.
        self.view.clock.tick(
            self.ctx.input(|input| input.time),
            self.uses().time
                && !self.view.viewport.is_dragging()
                && !self.view.is_paused
                && !self.view.is_replaying(),
        );
        let attributes = self.draft.draws.get(self.view.tabs.draw).map_or(0, |draw| draw.attributes.len());
        self.view.selection.begin_frame(
            &self.ctx,
            self.tracer.traced().map(|traced| &traced.trace),
            attributes,
        );
        if self.ctx.input(|input| input.key_pressed(Key::Escape)) && Selection::has_keyboard(&self.ctx) {
            self.view.selection.pinned = None;
            self.view.viewport.release_draw();
            self.view.unpick();
        }
        if self.ctx.input(|input| input.pointer.any_pressed()) {
            self.view.study.refusal = None;
        }
        self.follow_study();
        self.destination = self.view.requests.take_destination();
        self.view.requests.take_panes()
    }

    fn follow_view(&mut self) {
        if std::mem::replace(&mut self.selected_draw, self.view.tabs.draw) != self.view.tabs.draw {
            self.view.selection = Selection::default();
            self.view.viewport.release_draw();
        }
        self.follow_findings();
        let (subject, moment) =
            ((&self.scene, &self.plan), self.view.moment().filter(|_| !self.view.is_paused));
        let clock = (moment, self.is_playing());
        if self.tracer.update(&self.scheduler, subject, &self.painter, self.view.tabs.draw, clock) {
            self.view.selection.pinned =
                self.view.selection.pinned.take().and_then(|pinned| self.still_there(pinned));
            // Panes that were laid out before now have not seen the new trace.
            self.ctx.request_repaint();
        }
    }

    fn follow_findings(&mut self) {
        let moment = self.wanted_moment().map(|moment| Moment {
            target: None,
            look: Look::default(),
            ..self.plan.with_short_past(moment)
        });
        let moment = (moment.filter(|_| !self.compiler.is_waiting()), self.is_playing());
        self.explainer.update(
            &self.ctx,
            &self.scheduler.explanation,
            (&self.scene, &self.plan),
            &self.painter,
            moment,
        );
    }

    /// A pinned byte stays pinned, whatever reads it now. A vertex that is no longer drawn is let go.
    fn still_there(&self, pinned: Focus) -> Option<Focus> {
        match pinned.byte {
            Some((buffer, _)) if buffer >= self.scene.buffers().len() => None,
            Some((buffer, byte)) => Some(Focus::of_bytes(
                &self.scene,
                &self.plan,
                self.view.tabs.draw,
                buffer,
                byte..byte + 1,
                pinned.attribute.as_slice(),
            )),
            None => (pinned.vertices.is_empty() || pinned.row(&self.tracer.traced()?.trace).is_some())
                .then_some(pinned),
        }
    }
}
