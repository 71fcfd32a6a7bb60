//! Turning a lesson's pages, keeping its locks, and noting how far the learner has come.

use super::Workbench;
use crate::{
    course::{exercise, journal::Mark, lessons::Lesson},
    document::Document,
    preset::{FieldPath, Preset, Stage},
    scene::Moment,
    ui::{
        job::JobResult,
        panels::Pane,
        study::{Guide, Page, broken_lock, notice_task},
        widgets,
    },
};

impl Workbench {
    /// What the panes show: the document's preset, with the scene of the open step.
    pub fn shown(&self) -> &Preset {
        self.scene.preset()
    }

    /// The open step, from 1; 0 where there are none.
    pub fn step(&self) -> usize {
        self.view.study.page.step()
    }

    pub(in crate::ui) fn lesson(&self) -> Option<&Lesson> {
        self.view.study.lesson.as_ref()
    }

    pub(in crate::ui) fn has_notes(&self) -> bool {
        let preset = self.shown();
        !preset.notes.trim().is_empty() || !preset.steps.is_empty() || preset.exercise.is_some()
    }

    /// Whether the edits would be gone if another document took this one's place.
    pub(in crate::ui) fn has_work_to_lose(&mut self) -> bool {
        self.journal.flush();
        self.document.is_edited() && !self.is_in_journal()
    }

    fn is_in_journal(&mut self) -> bool {
        let built_in = self.view.study.lesson.as_ref().filter(|lesson| matches!(lesson, Lesson::BuiltIn(_)));
        built_in.is_some_and(|lesson| self.journal.can_keep(lesson, &self.document))
    }

    /// Has the edits written to wherever they would come back from after a crash.
    pub(super) fn keep_work(&mut self) {
        let is_in_journal = self.is_in_journal();
        self.is_edited = self.document.is_edited() && !is_in_journal;
        match is_in_journal {
            true => self.autosave.forget(),
            false => self.autosave.keep(&self.document),
        }
        self.note_progress();
    }

    /// What a newcomer tried becomes their work on that lesson, so that the course does not begin with a question.
    pub(in crate::ui) fn end_welcome(&mut self) {
        let lesson = Lesson::welcome();
        if std::mem::take(&mut self.view.study.is_welcoming)
            && self.is_edited
            && self.journal.mark(&lesson) == Mark::New
        {
            self.view.study.lesson = Some(lesson);
            self.follow_document();
        }
    }

    /// A lesson with no steps is done when the learner goes on.
    pub(in crate::ui) fn leave_lesson(&mut self) {
        self.view.study.is_done |= self.draft.exercise.is_none();
        self.note_progress();
    }

    fn note_progress(&mut self) {
        let study = &mut self.view.study;
        study.is_done |= study.page == Page::Step(self.document.preset().steps.len());
        if let Some(lesson) = study.noted_under(self.document.preset()) {
            self.noted = Some(study.progress());
            self.journal.note(lesson, study.progress(), &self.document);
        }
    }

    /// Works out the scene on show, after a change of the document or of the page.
    pub(super) fn follow_page(&mut self) {
        let (stored, study) = (self.document.preset(), &mut self.view.study);
        // A student cannot lift the locks by writing the exercise anew.
        let is_built_in = matches!(study.lesson, Some(Lesson::BuiltIn(_))) && self.document.path().is_none();
        let is_set_work = is_built_in && self.document.original().exercise.is_some();
        study.may_write = !(is_set_work || exercise::is_stripped(stored));
        study.is_writing &= study.may_write;
        (study.page, study.refusal) = (study.page.within(stored, study.is_writing), None);
        self.draft = study.page.of(stored);
        self.guide = Guide::of(stored, &self.draft, study.page);
        self.judge.follow(stored, &self.draft);
    }

    /// An edit of the scene on show that comes from no panel.
    pub(in crate::ui) fn edit(&mut self, shown: Preset) -> JobResult<()> {
        self.draft = shown;
        let next = self.absorb_draft().ok_or_else(|| self.view.study.refusal.take().unwrap_or_default())?;
        self.change(|document| document.edit(next));
        Ok(())
    }

    pub(in crate::ui) fn switch_writing(&mut self) {
        let study = &mut self.view.study;
        (study.is_writing, study.picking) = (!study.is_writing && study.may_write, None);
        let page = study.page;
        self.view.study.is_welcoming = false;
        self.turn(|_| page);
        self.view.requests.reveal(Pane::Lesson);
    }

    /// The writing panel would show the class an exercise's hints and solution.
    pub(in crate::ui) fn prepare_to_present(&mut self) {
        self.view.study.is_welcoming = false;
        if self.view.study.is_writing {
            self.switch_writing();
        }
        self.view.guests.clear();
        self.show_spot();
    }

    /// What the document becomes by the edit in the draft. An edit of something locked is taken back.
    pub(super) fn absorb_draft(&mut self) -> Option<Preset> {
        let (stored, study) = (self.document.preset(), &mut self.view.study);
        if let Some(lock) = broken_lock(self.scene.preset(), &self.draft).filter(|_| study.is_solving(stored))
        {
            study.refusal = Some(format!("`{lock}` is locked in this exercise."));
            self.draft = self.scene.preset().clone();
            return None;
        }
        Some(study.page.absorb(stored, &self.draft))
    }

    /// Keeps an exercise's goal and its verdict up to date.
    pub(super) fn examine(&mut self, moment: Moment) {
        let (lane, stored, judge) = (&self.scheduler.judging, self.document.preset(), &mut self.judge);
        let had_passed = judge.has_passed();
        judge.update_goal(&self.ctx, lane, moment);
        // The picture comes first, since both may have to share the same processors.
        judge.update(&self.ctx, lane, self.painter.is_fresh() || self.painter.stopped().is_some());
        let study = &mut self.view.study;
        if judge.has_passed() && judge.is_current() && study.is_solving(stored) {
            study.is_done |= !study.saw_solution;
            if !had_passed {
                self.view.requests.reveal(Pane::Lesson);
            }
        }
    }

    /// Does what a panel asked for beyond editing the scene.
    pub(super) fn follow_study(&mut self) {
        if let Some((page, stored)) = self.view.study.take_request() {
            self.turn(|document| {
                stored
                    .filter(|stored| stored != document.preset())
                    .into_iter()
                    .for_each(|next| document.edit(next));
                page
            });
        }
        notice_task(&self.ctx, &mut self.view, self.document.preset(), &self.guide);
        let study = &self.view.study;
        self.guide.is_picking = study.is_writing && study.picking.is_some();
        self.explainer.is_withheld = study.is_solving(&self.draft) && !study.wants_causes;
        self.follow_findings();
        let study = &self.view.study;
        if Some(study.progress()) != self.noted {
            self.note_progress();
        }
    }

    /// Says whether there was such a step.
    pub(in crate::ui) fn turn_by(&mut self, steps: isize) -> bool {
        let page = Page::Step(self.step().saturating_add_signed(steps));
        let exists =
            page.within(self.document.preset(), false) == page && self.view.study.class.allows(page.step());
        if exists {
            self.turn(|_| page);
        }
        exists
    }

    /// Goes to the page that `action` gives, which may change the document too, and shows what differs.
    pub(in crate::ui) fn turn(&mut self, action: impl FnOnce(&mut Document) -> Page) {
        let (before, suited) = (self.draft.clone(), self.fitting_overlays());
        let fitted = self.fitting_layout();
        let page = action(&mut self.document).within(self.document.preset(), self.view.study.is_writing);
        let has_turned = std::mem::replace(&mut self.view.study.page, page) != page;
        if has_turned {
            // No shader of another step may stand in for one that this step breaks on purpose.
            self.compiler.start_afresh();
        }
        widgets::forget_typing(&self.ctx);
        self.gesture = None;
        self.follow_document();
        self.view.tabs.show_change(&before, &self.draft);
        self.view.keep_within(&self.draft);
        if has_turned {
            self.explainer.forget();
            self.view.viewport.release_draw();
            self.view.viewport.take_pixel();
            self.view.viewport.look_at_picture();
            self.view.study.picking = None;
            self.compile_for_a_moment();
            // A layout that the user chose stays, for as long as the steps are of one kind.
            if self.fitting_layout() != fitted {
                self.suit_layout();
            }
            self.restore_view(self.stored_view());
            if self.view.viewport.overlays() == suited {
                self.view.viewport.set_overlays(self.fitting_overlays());
            }
        }
        self.ctx.request_repaint();
    }

    /// An exercise opens on a shader that can be edited, if it has one.
    pub(super) fn show_open_stage(&mut self) {
        let stages =
            self.draft.draws.first().into_iter().flat_map(|draw| draw.stages().map(|(stage, _)| stage));
        let is_open = |stage: &Stage| !self.guide.is_locked(&FieldPath::stage(0, *stage));
        self.view.tabs.stage =
            [self.view.tabs.stage].into_iter().chain(stages).find(is_open).unwrap_or(self.view.tabs.stage);
    }
}
