//! What the reader has guessed, and what they have tried.

use std::collections::{HashMap, HashSet};

use egui::{Context, Event};

use super::Guide;
use crate::{
    preset::{Prediction, Preset, Task, Text, Until},
    ui::view::View,
};

/// Each is known by its step and its words, so that it starts afresh when its writer changes either.
#[derive(Default)]
pub struct Answers {
    guesses: HashMap<(usize, Text), usize>,
    done: HashSet<(usize, Text)>,
    /// The open step, and the pass in which it was opened.
    opened: (usize, u64),
    selected: Selected,
}

#[derive(Default, PartialEq)]
struct Selected {
    vertices: Vec<u32>,
    pixel: Option<[u32; 2]>,
    call: Option<usize>,
}

impl Answers {
    /// An index into the choices.
    pub fn guess(&self, step: usize, prediction: &Prediction) -> Option<usize> {
        self.guesses.get(&(step, prediction.question.clone())).copied()
    }

    pub fn set_guess(&mut self, step: usize, prediction: &Prediction, choice: usize) {
        self.guesses.insert((step, prediction.question.clone()), choice);
    }

    pub fn is_done(&self, step: usize, task: &Task) -> bool {
        self.done.contains(&(step, task.text.clone()))
    }

    pub fn set_done(&mut self, step: usize, task: &Task) {
        self.done.insert((step, task.text.clone()));
    }

    /// Whether the reader has just selected something. What changes as a step opens, or with no click and no key,
    /// is the step's own choice.
    fn follow_selection(&mut self, ctx: &Context, step: usize, now: Selected) -> bool {
        if self.opened.0 != step {
            self.opened = (step, ctx.cumulative_pass_nr());
        }
        let before = std::mem::replace(&mut self.selected, now);
        let Selected { vertices, pixel, call } = &self.selected;
        let is_new = (!vertices.is_empty() && *vertices != before.vertices)
            || (pixel.is_some() && *pixel != before.pixel)
            || (call.is_some() && *call != before.call);
        let is_act = |event: &Event| {
            matches!(
                event,
                Event::PointerButton { .. }
                    | Event::Key { pressed: true, .. }
                    | Event::AccessKitActionRequest(_)
            )
        };
        is_new
            && self.opened.1 != ctx.cumulative_pass_nr()
            && ctx.input(|input| input.pointer.any_down() || input.raw.events.iter().any(is_act))
    }
}

/// Notes that the open step's task is done, if it is. The Lesson pane need not be in sight.
pub fn notice_task(ctx: &Context, view: &mut View, stored: &Preset, guide: &Guide) {
    let (step, answers) = (view.study.page.step(), &mut view.study.answers);
    let selected = Selected {
        vertices: view.selection.pinned.as_ref().map(|focus| focus.vertices.clone()).unwrap_or_default(),
        pixel: view.viewport.pixel(),
        call: view.calls.row,
    };
    let has_selected = answers.follow_selection(ctx, step, selected);
    let Some(task) = stored.steps.get(step.wrapping_sub(1)).and_then(|step| step.task.as_ref()) else {
        return;
    };
    let is_done = match task.until {
        Some(Until::Space(space)) => view.spaces.space() == Some(space),
        Some(Until::Selected) => has_selected,
        _ => guide.has_done_task,
    };
    if is_done && !answers.is_done(step, task) {
        answers.set_done(step, task);
        ctx.request_repaint();
    }
}
