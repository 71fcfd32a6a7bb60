//! Which of a preset's scenes the panes show and edit. The document holds the preset as it is stored.

use crate::{
    course::{self, exercise},
    preset::Preset,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    /// Its own scene, which in an exercise is the learner's work.
    #[default]
    Own,
    /// From 1.
    Step(usize),
    /// The start and the solution are for whoever writes an exercise.
    Start,
    Solution,
}

impl Page {
    /// 0 where it is no step.
    pub fn step(self) -> usize {
        if let Self::Step(step) = self { step } else { 0 }
    }

    /// The nearest page that this preset has.
    pub fn within(self, stored: &Preset, is_writing: bool) -> Self {
        match (self, &stored.exercise, stored.steps.len()) {
            (Self::Solution, Some(_), _) if is_writing => self,
            (_, Some(_), _) if is_writing => Self::Start,
            (_, Some(_), _) | (_, _, 0) => Self::Own,
            (_, _, steps) => Self::Step(self.step().clamp(1, steps)),
        }
    }

    pub fn of(self, stored: &Preset) -> Preset {
        let scene = match self {
            Self::Start => exercise::start(stored),
            Self::Solution => exercise::solved(stored),
            _ => None,
        };
        scene.unwrap_or_else(|| course::shown(stored, self.step()))
    }

    /// The stored preset in which this page is `edited`.
    pub fn absorb(self, stored: &Preset, edited: &Preset) -> Preset {
        let as_work = || course::absorb(&self.of(stored), 0, edited);
        match self {
            Self::Start => exercise::set_start(&as_work()),
            // The file's own scene stays the start, so that it can be handed out whenever it is saved.
            Self::Solution => Self::Start.of(&exercise::set_solution(&as_work())),
            _ => course::absorb(stored, self.step(), edited),
        }
    }

    /// Where to see what an undo or a redo did.
    pub fn showing_change(self, before: &Preset, after: &Preset) -> Self {
        let (old, new) = (&before.steps, &after.steps);
        let first = old.iter().zip(new).position(|(old, new)| old != new).unwrap_or(old.len().min(new.len()));
        let differs = |page: Self| !page.of(before).changes_to(&page.of(after)).is_empty();
        match self {
            Self::Start if !differs(self) && differs(Self::Solution) => Self::Solution,
            Self::Solution if !differs(self) && differs(Self::Start) => Self::Start,
            Self::Own | Self::Step(_) if old != new => Self::Step(first + 1),
            _ => self,
        }
    }
}
