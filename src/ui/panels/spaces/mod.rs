//! The scene from outside, in each space that its vertices go through.

use egui::Ui;

use crate::{
    preset::{Space, StoredView},
    ui::panel_context::PanelContext,
};

#[derive(Default)]
pub struct SpacesView {
    stored: StoredView,
}

impl SpacesView {
    /// The stop that the slider stands at.
    pub fn space(&self) -> Option<Space> {
        self.stored.space
    }

    /// The line of the chosen draw's vertex shader that leads to that stop, as the compiler counts it.
    pub fn line(&self) -> Option<u32> {
        None
    }

    pub fn restore(&mut self, view: &StoredView) {
        self.stored = view.clone();
    }

    /// Writes its own part of the view.
    pub fn store(&self, view: &mut StoredView) {
        view.space = self.stored.space;
    }
}

pub fn header(_ui: &mut Ui, _cx: &mut PanelContext<'_>) {}

pub fn body(_ui: &mut Ui, _cx: &mut PanelContext<'_>) {}
