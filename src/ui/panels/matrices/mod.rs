//! Every matrix of the chosen draw as a grid, with the selected vertex multiplied out.

use egui::Ui;

use crate::ui::panel_context::PanelContext;

#[derive(Default)]
pub struct State {}

pub fn body(_ui: &mut Ui, _cx: &mut PanelContext<'_>) {}
