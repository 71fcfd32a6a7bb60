//! The open document and everything worked out from it, kept in step with each edit.

use std::cell::{Ref, RefCell};

use egui::{Context, Id, Key};

use super::{
    desk::{Desk, Marks, Overlays, Place, View},
    explainer::Explainer,
    panels::Pane,
    selection::Selection,
    tracer::Tracer,
};
use crate::{
    document::{Document, recovery::Keeper},
    explain::Finding,
    gpu::{Renderer, Stop},
    preset::{FieldPath, Preset, Stage, Uniform},
    scene::{
        Moment, Plan, Problem, ProblemKind, Scene,
        uniforms::{self, Uses},
    },
    trace::{Focus, Trace},
};

/// Typing or scrolling that pauses for longer than this starts a new undo step.
const PAUSE_SECONDS: f64 = 1.0;

/// Edits that belong to one gesture are one undo step.
#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Drag { pressed_at: f64 },
    Typing(Id),
    Scrolling,
}

pub struct Workbench {
    document: Document,
    draft: Preset,
    scene: Scene,
    plan: Plan,
    pub(super) view: View,
    arrival: Option<Place>,
    /// The gesture that made the last edit, and when.
    gesture: Option<(Gesture, f64)>,
    renderer: RefCell<Renderer>,
    /// The moment and the step that the renderer's picture shows; `None` once an edit has outdated it.
    drawn: Option<(Moment, Option<(usize, usize)>)>,
    /// The pixel of that picture that has been picked.
    picked: Option<[u32; 2]>,
    pub(super) tracer: Tracer,
    pub(super) explainer: Explainer,
    /// The draw that the selection and the step belong to.
    selected_draw: usize,
    pub(super) keeper: Keeper,
}

impl Workbench {
    pub(super) fn new(renderer: Renderer, keeper: Keeper) -> Self {
        let draft = Preset::default();
        Self {
            document: Document::untitled(&draft),
            draft,
            scene: Scene::default(),
            plan: Plan::default(),
            view: View::default(),
            arrival: None,
            gesture: None,
            renderer: RefCell::new(renderer),
            drawn: None,
            picked: None,
            tracer: Tracer::default(),
            explainer: Explainer::default(),
            selected_draw: 0,
            keeper,
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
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
        self.tracer.is_current && self.explainer.is_current()
    }

    pub fn focus(&self) -> Option<&Focus> {
        self.view.selection.focus()
    }

    pub(super) fn uses(&self) -> Uses {
        Uses::of(&self.scene, &self.plan, 0..self.plan.draws.len())
    }

    pub(super) fn replace(&mut self, document: Document) {
        self.renderer.get_mut().start_afresh();
        // The Picture pane may be behind another, and tracing and explaining need a size all the same.
        let picture_size = self.view.picture_size.or(Some([512, 512]));
        (self.view, self.tracer) = (View { picture_size, ..View::default() }, Tracer::default());
        self.change(|own| *own = document);
        self.explainer.forget();
        self.view.overlays = Overlays::suiting(&self.draft, &self.plan);
        // A lesson opens on what it is about.
        let lesson = self.draft.draws.first().filter(|_| self.document.path().is_none());
        let has_values = lesson
            .is_some_and(|draw| draw.uniforms.values().any(|source| matches!(source, Uniform::Value(_))));
        self.view.stage =
            lesson.and_then(|draw| draw.geometry.as_ref()).map_or(Stage::Vertex, |_| Stage::Geometry);
        self.view.to_reveal = vec![Pane::Lesson, if has_values { Pane::Uniforms } else { Pane::Problems }];
    }

    /// Does something to the document other than edit it, such as undo or save.
    pub(super) fn change<T>(&mut self, action: impl FnOnce(&mut Document) -> T) -> T {
        let result = action(&mut self.document);
        self.gesture = None;
        self.follow_document();
        result
    }

    /// Undoes or redoes, and shows where.
    pub(super) fn travel(&mut self, step: fn(&mut Document)) {
        let before = self.draft.clone();
        self.change(step);
        self.view.show_change(&before, &self.draft);
        self.view.keep_within(&self.draft);
    }

    /// Lends the desk to a panel, and takes over whatever the panel changed.
    pub(super) fn lend<T>(&mut self, ctx: &Context, panel: impl FnOnce(&mut Desk<'_>) -> T) -> T {
        self.follow_view(ctx);
        let marks = Marks { findings: &self.explainer.findings, arrival: self.arrival.as_ref() };
        let (scene, plan, renderer) = (&self.scene, &self.plan, &self.renderer);
        let result = panel(&mut Desk {
            draft: &mut self.draft,
            view: &mut self.view,
            scene,
            plan,
            tracer: &self.tracer,
            explainer: &self.explainer,
            marks,
            renderer,
        });
        if self.draft != *self.document.preset() {
            self.commit(ctx);
        }
        self.view.keep_within(&self.draft);
        result
    }

    /// Gives the panes that must come to the front.
    pub(super) fn begin_frame(&mut self, ctx: &Context) -> Vec<Pane> {
        // The clock waits for a vertex that is being dragged.
        self.view.clock.tick(ctx.input(|input| input.time), self.uses().time && self.view.grip.is_none());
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
        self.arrival = self.view.destination.take();
        self.view.just_picked = false;
        std::mem::take(&mut self.view.to_reveal)
    }

    /// Draws the picture and follows the clicked pixel, unless what there is still holds.
    pub(super) fn end_frame(&mut self, ctx: &Context) {
        self.follow_view(ctx);
        self.view.selection.end_frame(ctx);
        let uses = self.uses();
        let was_previewing = std::mem::take(&mut self.view.is_previewing);
        let preview_ended = self.view.preview.take_if(|_| !was_previewing).is_some();
        if preview_ended || !self.view.to_reveal.is_empty() || (uses.time && self.view.clock.playing) {
            ctx.request_repaint();
        }
        let Some(moment) = self.view.moment().map(|moment| uses.only(moment)) else { return };
        let step = self.view.step.filter(|_| self.trace().is_some()).map(|step| (self.view.draw, step));
        if self.drawn.replace((moment, step)) != Some((moment, step)) {
            self.draw(ctx, &moment, step);
            self.picked = None;
        }
        if let Some(pixel) = self
            .view
            .pixel
            .filter(|&pixel| self.picked != Some(pixel) && (self.tracer.is_current || self.view.just_picked))
        {
            let winner = self.tracer.pick(self.renderer.get_mut(), &self.scene, &self.plan, &moment, pixel);
            self.view.draw = winner.filter(|_| self.view.just_picked).unwrap_or(self.view.draw);
            self.picked = Some(pixel);
            ctx.request_repaint();
        }
        let is_playing = uses.time && self.view.clock.playing;
        self.explainer.refresh(ctx, self.renderer.get_mut(), &self.draft, &self.plan, moment, is_playing);
        self.view.was_explained |= self.explainer.is_current();
        self.renderer.get_mut().unbind();
    }

    fn draw(&mut self, ctx: &Context, moment: &Moment, step: Option<(usize, usize)>) {
        let stop = step.zip(self.trace()).map(|((draw, step), trace)| {
            let (instance, slots) = trace.place(step.min(trace.rows()));
            Stop { draw, instance, vertices: trace.assembly.listed(0..trace.assembly.completed_by(slots)) }
        });
        let renderer = self.renderer.get_mut();
        let refused = renderer.draw_until(&self.scene, &self.plan, moment, stop.as_ref());
        for problem in refused.unwrap_or_else(|error| {
            vec![Problem::new(ProblemKind::IllegalCall, FieldPath::default(), error.to_string())]
        }) {
            if !self.plan.problems.contains(&problem) {
                self.plan.problems.insert(0, problem);
                ctx.request_repaint();
            }
        }
    }

    fn follow_view(&mut self, ctx: &Context) {
        if std::mem::replace(&mut self.selected_draw, self.view.draw) != self.view.draw {
            (self.view.selection, self.view.step, self.view.grip) = Default::default();
        }
        if self.tracer.refresh(ctx, self.renderer.get_mut(), &self.scene, &self.plan, &self.view) {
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

    fn commit(&mut self, ctx: &Context) {
        let (gesture, now) = (current_gesture(ctx), ctx.input(|input| input.time));
        let continues = self.gesture.is_some_and(|(last, then)| {
            Some(last) == gesture && (matches!(last, Gesture::Drag { .. }) || now - then < PAUSE_SECONDS)
        });
        self.gesture = gesture.map(|gesture| (gesture, now));
        match continues {
            true => self.document.amend(self.draft.clone()),
            false => self.document.edit(self.draft.clone()),
        }
        let before = std::mem::take(&mut self.plan);
        self.follow_document();
        if self.list_conventional_uniforms(&before) {
            self.document.amend(self.draft.clone());
            self.follow_document();
        }
        // Panels that were laid out before the edit still show the old state.
        ctx.request_repaint();
    }

    fn follow_document(&mut self) {
        // First, in case the driver does not come back from the new shaders.
        self.keeper.keep(&self.document);
        self.draft = self.document.preset().clone();
        self.scene.update(&self.draft);
        self.plan = self.renderer.get_mut().plan(&self.scene);
        self.view.keep_within(&self.draft);
        self.tracer.notice_edit(&self.scene, &self.plan, self.view.draw);
        self.explainer.notice_change();
        self.drawn = None;
    }

    /// Gives a name such as `u_time` its usual source when an edit first puts it to use.
    fn list_conventional_uniforms(&mut self, before: &Plan) -> bool {
        let mut listed = false;
        let same_draws = before.draws.len() == self.plan.draws.len();
        for ((draw, now), before) in self.draft.draws.iter_mut().zip(&self.plan.draws).zip(&before.draws) {
            let was_active = |name: &str| {
                before.program.interface().is_some_and(|old| old.uniforms.iter().any(|u| u.name == name))
            };
            for uniform in now
                .program
                .interface()
                .filter(|_| same_draws)
                .iter()
                .flat_map(|interface| &interface.uniforms)
            {
                let is_set = uniforms::entry(draw, uniform).is_some()
                    || uniforms::automatic(&uniform.name).is_some()
                    || uniform.initial.iter().any(|&number| number != 0.0);
                if let Some(source) =
                    uniforms::conventional(uniform).filter(|_| !is_set && !was_active(&uniform.name))
                {
                    draw.uniforms.insert(uniform.name.clone(), source);
                    listed = true;
                }
            }
        }
        listed
    }
}

fn current_gesture(ctx: &Context) -> Option<Gesture> {
    let focused = ctx.memory(|memory| memory.focused());
    ctx.input(|input| match input.pointer.press_start_time() {
        Some(pressed_at) => Some(Gesture::Drag { pressed_at }),
        None if input.pointer.any_released() || input.key_pressed(Key::Enter) => None,
        None if input.is_scrolling() || input.zoom_delta() != 1.0 => Some(Gesture::Scrolling),
        None => focused.map(Gesture::Typing),
    })
}
