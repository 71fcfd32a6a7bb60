//! The open document and everything worked out from it, kept in step with each edit.

use std::cell::{Ref, RefCell};

use egui::{Context, Id, Key};

use super::desk::{Desk, Marks, Place, View};
use crate::{
    document::{Document, recovery::Keeper},
    gpu::Renderer,
    preset::{FieldPath, Preset},
    scene::{
        Moment, Plan, Problem, Scene,
        uniforms::{self, Uses},
    },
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
    /// What the renderer's picture shows; `None` once an edit has outdated it.
    drawn: Option<Moment>,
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

    pub(super) fn uses(&self) -> Uses {
        Uses::of(&self.scene, &self.plan, 0..self.plan.draws.len())
    }

    pub(super) fn replace(&mut self, document: Document) {
        self.renderer.get_mut().start_afresh();
        self.view = View::default();
        self.change(|own| *own = document);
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
        let marks = Marks { problems: &self.plan.problems, arrival: self.arrival.as_ref() };
        let (scene, plan, renderer) = (&self.scene, &self.plan, &self.renderer);
        let result =
            panel(&mut Desk { draft: &mut self.draft, view: &mut self.view, scene, plan, marks, renderer });
        if self.draft != *self.document.preset() {
            self.commit(ctx);
        }
        self.view.keep_within(&self.draft);
        result
    }

    /// Gives the place that panels will move to in this frame.
    pub(super) fn begin_frame(&mut self, ctx: &Context) -> Option<&FieldPath> {
        if self.view.clock.tick(ctx.input(|input| input.time), self.uses().time) {
            ctx.request_repaint();
        }
        self.arrival = self.view.destination.take();
        self.arrival.as_ref().map(|place| &place.at)
    }

    /// Draws the picture, unless the one from before still holds.
    pub(super) fn end_frame(&mut self, ctx: &Context) {
        let uses = self.uses();
        if self.view.destination.is_some() || (uses.time && self.view.clock.playing) {
            ctx.request_repaint();
        }
        let Some(moment) = self.view.moment().map(|moment| uses.only(moment)) else { return };
        if self.drawn.replace(moment) == Some(moment) {
            return;
        }
        let renderer = self.renderer.get_mut();
        let refused = renderer.draw(&self.scene, &self.plan, &moment);
        renderer.make_opaque();
        renderer.unbind();
        for problem in
            refused.unwrap_or_else(|error| vec![Problem::error(FieldPath::default(), error.to_string())])
        {
            if !self.plan.problems.contains(&problem) {
                self.plan.problems.insert(0, problem);
                ctx.request_repaint();
            }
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
