//! Keeping the present view in the open step, or in the preset.

use egui::Ui;

use crate::{
    preset::StoredView,
    ui::{panel_context::PanelContext, widgets},
};

pub fn form(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let kept = match cx.draft.steps.get_mut(cx.view.study.page.step().wrapping_sub(1)) {
        Some(step) => &mut step.view,
        None => &mut cx.draft.view,
    };
    let said = description(kept);
    ui.horizontal_wrapped(|ui| {
        let tip = "It then opens in this layout, with Spaces and the selection as they are now";
        if ui.button("Keep this view").on_hover_text(tip).clicked() {
            *kept = cx.view.stored();
        }
        if !said.is_empty() && widgets::quiet_button(ui, "Forget the view").clicked() {
            *kept = StoredView::default();
        }
    });
    if !said.is_empty() {
        widgets::hint(ui, &format!("Opens with {said}."));
    }
}

fn description(view: &StoredView) -> String {
    let arrows = view.arrows.as_ref().filter(|names| !names.is_empty());
    let parts = [
        view.layout.map(|layout| format!("the {layout:?} layout")),
        view.space.map(|space| format!("{} space", super::tasks::space_name(space))),
        view.orbit.map(|[right, up]| format!("Spaces seen from {:.0}°, {:.0}°", right.0, up.0)),
        arrows.map(|names| format!("arrows for `{}`", names.join("`, `"))),
        view.draw.map(|draw| format!("draw {draw}")),
        view.vertex.map(|vertex| format!("vertex {vertex}")),
        view.pixel.map(|_| "a picked pixel".to_owned()),
        view.call.map(|call| format!("call {call}")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}
