//! Names beside points of the scene, placed so that none lies on another.

use egui::{Align2, Color32, Pos2, Rect, Ui};

use super::{
    lens::on_screen,
    shot::{Shown, background},
};
use crate::ui::theme;

/// The corners that a label may touch its point with, the best first.
const ANCHORS: [Align2; 4] = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];

pub struct Labels {
    pub room: Rect,
    /// The most important first.
    wanted: Vec<(Pos2, String, Color32)>,
}

impl Labels {
    pub fn new(room: Rect) -> Self {
        Self { room, wanted: Vec::new() }
    }

    pub fn add(&mut self, point: Pos2, text: &str, color: Color32) {
        self.wanted.push((point, text.chars().take(40).collect(), color));
    }

    /// The guides' own come last. One that finds no free place is left out.
    pub fn paint(mut self, ui: &Ui, shown: &Shown) {
        for (clip, text, color) in &shown.labels {
            on_screen(self.room, *clip).into_iter().for_each(|point| self.add(point, text, *color));
        }
        let mut taken: Vec<Rect> = Vec::new();
        for (point, text, color) in self.wanted {
            let galley = ui.painter().layout_no_wrap(text.clone(), theme::small(), color);
            let spots =
                ANCHORS.map(|anchor| anchor.anchor_size(point - anchor.to_sign() * 6.0, galley.size()));
            let is_free = |spot: &Rect| {
                self.room.contains_rect(*spot)
                    && taken.iter().all(|other| !other.expand(3.0).intersects(*spot))
            };
            let Some(spot) = spots.into_iter().find(is_free) else { continue };
            ui.painter().rect_filled(spot.expand2([3.0, 0.0].into()), 3, background(ui).gamma_multiply(0.75));
            ui.painter().galley(spot.min, galley, color);
            let label = ui.interact(spot, ui.scope_id().with(("label", taken.len())), egui::Sense::hover());
            label.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Label, true, format!("In Spaces: {text}"))
            });
            taken.push(spot);
        }
    }
}
