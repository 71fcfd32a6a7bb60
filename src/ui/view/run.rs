//! The program that the open preset was recorded from, and which of its calls is chosen.

use std::sync::Arc;

use crate::run::{Report, Row};

#[derive(Clone)]
pub struct RunView {
    pub report: Arc<Report>,
    /// `None` is the end of the frame.
    pub row: Option<usize>,
    /// Whether the chosen row is yet to be brought into sight.
    pub has_moved: bool,
    /// Whether the Calls layout is on show, in place of the everyday panes.
    pub shows_calls: bool,
    /// Whether the program or its source has been written since it was run.
    pub is_outdated: bool,
}

impl RunView {
    /// It goes on where `before` was.
    pub fn new(report: Report, before: Option<&Self>) -> Self {
        let row = before.and_then(|before| report.calls.row_like(&before.report.calls, before.row?));
        let shows_calls = before.is_none_or(|before| before.shows_calls);
        Self { report: report.into(), row, has_moved: true, shows_calls, is_outdated: false }
    }

    /// The chosen row, or else the last, with its index.
    pub fn current(&self) -> Option<(usize, &Row)> {
        let rows = &self.report.calls.rows;
        let index = self.row.or(rows.len().checked_sub(1))?;
        Some((index, rows.get(index)?))
    }

    /// How many of the preset's draws the picture shows, while a call is chosen.
    pub fn draws_done(&self) -> Option<usize> {
        self.row.filter(|_| self.shows_calls).and(self.current()).map(|(_, row)| row.draws_done)
    }
}
