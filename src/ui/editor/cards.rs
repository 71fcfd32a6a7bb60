//! Findings under their lines. The text makes room for them, but never while someone types.

use std::time::Duration;

use egui::{Id, Rect, Sense, Ui, UiBuilder, pos2};

use super::layout::{Gap, Layout, Page};
use crate::explain::Finding;

/// How long after the last key the cards stay as they are. It is longer than a pause between words.
const HOLD_SECONDS: f64 = 2.0;

const MOST_CARDS: usize = 5;
const MARGIN: f32 = 4.0;
const WIDEST_CARD: f32 = 760.0;

/// The findings about a text, and the way to show one.
pub struct Findings<'a> {
    /// Changes whenever the list does. `None` while that is out of date.
    pub key: Option<Id>,
    pub list: Vec<&'a Finding>,
    /// It is also told whether the finding is about the text as it is now.
    pub card: &'a mut dyn FnMut(&mut Ui, &Finding, bool),
}

/// The findings on show, one for each of the layout's gaps.
#[derive(Default)]
pub struct Cards {
    key: Option<Id>,
    shown: Vec<Finding>,
    /// As they were measured in the last frame.
    heights: Vec<f32>,
    held_until: f64,
}

impl Cards {
    pub fn hold(&mut self, ui: &Ui) {
        self.held_until = ui.input(|input| input.time) + HOLD_SECONDS;
    }

    /// Takes over new findings once they may come, and sizes the gaps for them.
    pub fn follow(&mut self, ui: &Ui, findings: &Findings<'_>, layout: &mut Layout, has_focus: bool) {
        let mut lines: Vec<usize> = layout.gaps().iter().map(|gap| gap.line).collect();
        let (now, is_pressed) = ui.input(|input| (input.time, input.pointer.any_down()));
        let has_news = findings.key.is_some() && findings.key != self.key;
        let stays_empty = findings.list.is_empty() && self.shown.is_empty();
        if has_news && has_focus && now < self.held_until && !stays_empty {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(self.held_until - now));
        } else if has_news && !is_pressed {
            let mut list = findings.list.clone();
            list.truncate(MOST_CARDS);
            list.sort_by_key(|finding| finding.line);
            list.dedup_by_key(|finding| finding.line);
            lines = list.iter().map(|finding| finding.line.unwrap_or(1).saturating_sub(1) as usize).collect();
            (self.key, self.shown) = (findings.key, list.into_iter().cloned().collect());
            self.heights.resize(lines.len(), 0.0);
        }
        layout.set_gaps(
            lines.into_iter().zip(&self.heights).map(|(line, &height)| Gap { line, height }).collect(),
        );
    }

    /// `code` is the part of the editor beside the line numbers. Says whether the text should get the keyboard
    /// back, after a click on a card.
    pub fn show(&mut self, ui: &mut Ui, findings: &mut Findings<'_>, page: &Page<'_>, code: Rect) -> bool {
        let (mut bottom, mut is_clicked) = (f32::NEG_INFINITY, false);
        for (index, (finding, gap)) in self.shown.iter().zip(page.layout.gaps()).enumerate() {
            let Some(row) = page.row(gap.line) else { continue };
            // Deleting the lines between two cards leaves them under one line.
            let top = row.rect.bottom().max(bottom);
            let right = (code.right() - 12.0).clamp(code.left() + 40.0, code.left() + WIDEST_CARD);
            let room = Rect::from_min_max(pos2(code.left() + 2.0, top + MARGIN), pos2(right, top + 1000.0));
            // It takes the pointer from the text field under it, but not the keyboard.
            let builder = UiBuilder::new().id_salt(("card", index)).sense(Sense::CLICK | Sense::DRAG);
            let ui = &mut ui.new_child(builder.max_rect(room));
            let is_current = findings.key == self.key;
            if !is_current {
                ui.multiply_opacity(0.55);
            }
            (findings.card)(ui, finding, is_current);
            self.heights[index] = (ui.min_rect().height() + 2.0 * MARGIN).round();
            if self.heights[index] != gap.height {
                ui.ctx().request_discard("a card has changed its height");
                ui.request_repaint();
            }
            bottom = top + gap.height;
            is_clicked |=
                ui.rect_contains_pointer(ui.min_rect()) && ui.input(|it| it.pointer.primary_clicked());
        }
        is_clicked && ui.memory(|memory| memory.focused().is_none())
    }
}
