//! The Arrange menu: other layouts for the chosen draw's data, with the bytes before and after.

use std::sync::Arc;

use egui::{Button, RichText, Ui};

use super::InputColors;
use crate::{
    arrange::{self, ArrangeError, Choice},
    counts::{counted, grouped},
    preset::Preset,
    ui::{panel_context::PanelContext, theme::Palette, widgets},
};

/// The choices take a pass over all the data, so they are worked out once for each preset.
struct Cache {
    preset: Preset,
    draw: usize,
    choices: Result<Vec<Choice>, ArrangeError>,
}

pub fn menu(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((draw, plan)) = cx.current_draw() else { return };
    let tool = widgets::tool(ui, "Arrange ▾", false).on_hover_text("Lay the same data out another way");
    let cache = ui.data_mut(|data| data.remove_temp::<Option<Arc<Cache>>>(tool.id)).flatten();
    widgets::menu(widgets::name(&tool, "Arrange"), 340.0, |ui| {
        let cache =
            cache.filter(|cache| cache.preset == *cx.draft && cache.draw == draw).unwrap_or_else(|| {
                Arc::new(Cache {
                    preset: cx.draft.clone(),
                    draw,
                    choices: arrange::choices(cx.scene, draw, plan),
                })
            });
        match &cache.choices {
            Ok(choices) => items(ui, cx, draw, choices),
            Err(why) => _ = ui.weak(why.to_string()),
        }
        ui.data_mut(|data| data.insert_temp(tool.id, Some(cache)));
    });
}

fn items(ui: &mut Ui, cx: &mut PanelContext<'_>, draw: usize, choices: &[Choice]) {
    let (before, colors) = (arrange::bytes_read(cx.scene, draw), InputColors::of(ui, cx.plan, draw));
    for Choice { label, lossless, arrangement } in choices {
        let rounds = if *lossless { "" } else { " (rounds)" };
        let text = widgets::prose(ui, &format!("{label}{rounds}"), |word| colors.get(word));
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
            Err(why) => _ = button.on_disabled_hover_ui(widgets::prose_tooltip(&why.to_string())),
        }
    }
}
