//! The Arrange menu: other layouts for the chosen draw's data, with the bytes before and after.

use std::sync::Arc;

use egui::{Button, RichText, Ui};

use super::InputColors;
use crate::{
    arrange::{self, Choice},
    counts::{counted, grouped},
    preset::Preset,
    ui::{panel_context::PanelContext, theme::Palette, widgets},
};

/// The choices take a pass over all the data, so they are worked out once for each preset.
type Known = Arc<(Preset, usize, Result<Vec<Choice>, String>)>;

pub fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((draw, plan)) = cx.current_draw() else { return };
    let tool = widgets::tool(ui, "Arrange ▾", false).on_hover_text("Lay the same data out another way");
    let known = ui.data_mut(|data| data.remove_temp::<Option<Known>>(tool.id)).flatten();
    widgets::menu(widgets::name(&tool, "Arrange"), 340.0, |ui| {
        let known = known.filter(|known| known.0 == *cx.draft && known.1 == draw);
        let known = known
            .unwrap_or_else(|| Arc::new((cx.draft.clone(), draw, arrange::choices(cx.scene, draw, plan))));
        match &known.2 {
            Ok(choices) => items(ui, cx, draw, choices),
            Err(why) => _ = ui.weak(why),
        }
        ui.data_mut(|data| data.insert_temp(tool.id, Some(known)));
    });
}

fn items(ui: &mut Ui, cx: &mut PanelContext<'_>, draw: usize, choices: &[Choice]) {
    let (before, colors) = (arrange::bytes_read(cx.scene, draw), InputColors::of(ui, cx.plan, draw));
    for Choice { label, lossless, arrangement } in choices {
        let text =
            widgets::prose(ui, &format!("{label}{}", if *lossless { "" } else { " (rounds)" }), |word| {
                colors.get(word)
            });
        let sizes = arrangement
            .as_ref()
            .map(|new| format!("{} → {}", grouped(before), counted(new.bytes(cx.scene), "byte")));
        let button = Button::new(text)
            .right_text(RichText::new(sizes.unwrap_or_default()).color(Palette::of(ui).weak));
        let button = ui.add_enabled(arrangement.is_ok(), button);
        widgets::name(&button, label);
        match arrangement {
            Ok(arrangement) if button.clicked() => *cx.draft = arrangement.apply(cx.scene),
            Ok(_) => {}
            Err(why) => _ = button.on_disabled_hover_ui(|ui| _ = ui.label(widgets::prose(ui, why, |_| None))),
        }
    }
}
