//! The calls of the Calls layout, which of them is chosen, and the program that they were recorded from.

use std::sync::Arc;

use crate::{
    run::{Calls, Report, Row},
    scene::{Plan, Scene},
};

pub struct RunView {
    pub report: Report,
    /// Whether the program or its source has been written since it was run.
    pub is_outdated: bool,
}

#[derive(Clone, Default)]
pub struct CallsView {
    /// A recorded program's, or else the preset's own.
    pub all: Arc<Calls>,
    /// `None` is the end of the frame.
    pub row: Option<usize>,
    /// Whether the chosen row is yet to be brought into sight.
    pub has_moved: bool,
    /// The scene's revision, the programs and the size that the preset's own calls are for.
    listed_for: Option<(u64, Vec<usize>, [u32; 2])>,
}

impl CallsView {
    /// The choice goes to the call that is most like the chosen one.
    pub fn replace(&mut self, calls: Arc<Calls>) {
        self.row = self.row.and_then(|row| calls.row_like(&self.all, row));
        (self.all, self.has_moved) = (calls, true);
    }

    /// Lists a preset's own calls, if it has changed.
    pub fn follow(&mut self, scene: &Scene, plan: &Plan, size: [u32; 2]) {
        let wanted = Some((scene.revision(), plan.program_addresses(), size));
        if self.listed_for != wanted {
            self.listed_for = wanted;
            self.replace(Calls::of_preset(scene, plan, size).into());
        }
    }

    /// The chosen row, or else the last, with its index.
    pub fn current(&self) -> Option<(usize, &Row)> {
        let index = self.row.or(self.all.rows.len().checked_sub(1))?;
        Some((index, self.all.rows.get(index)?))
    }
}
