//! The watched expression as colour, over the picture.

use egui::{Align2, ColorImage, Rect, TextureOptions, Ui};

use super::reading::{self, Causes};
use crate::{
    glsl::values::{Goal, Instrumentation, ValuesError},
    preset::Stage,
    ui::{panel_context::PanelContext, theme::Palette, widgets},
};

/// Paints over the picture, where a value is shown as colour.
pub fn cover(ui: &mut Ui, cx: &mut PanelContext<'_>, picture: Rect) {
    let live = &cx.view.live;
    let is_wanted = live.shows_color() && !live.watch().is_empty();
    let instrumentation = || Instrumentation {
        stage: Stage::Fragment,
        goal: Goal::Color,
        file: None,
        watch: live.watch().to_owned(),
    };
    let Some(causes) = is_wanted.then(|| Causes::of(cx, instrumentation(), ())).flatten() else {
        return cx.view.live.colors.forget();
    };
    let (lane, draw, ctx) = (reading::lane(cx, &causes), cx.view.tabs.draw, ui.ctx().clone());
    let (is_slow, live) = (cx.painter.is_slow(), &mut cx.view.live);
    // Only a finished picture tells how long its copy would take.
    if cx.painter.is_fresh() {
        live.colors.update(
            ui.ctx(),
            lane,
            (cx.scene, cx.plan),
            causes,
            move |driver, scene, plan, causes| {
                if is_slow {
                    return Err(ValuesError::TooSlow);
                }
                let colors = driver.watch_as_color(
                    scene,
                    plan,
                    &causes.moment,
                    draw,
                    &causes.instrumentation.watch,
                )?;
                let image =
                    ColorImage::from_rgba_premultiplied(colors.size.map(|side| side as usize), &colors.rgba);
                Ok(ctx.load_texture(&causes.instrumentation.watch, image, TextureOptions::NEAREST))
            },
        );
    } else if is_slow {
        live.colors.forget();
    }
    if let Some(Ok(texture)) = live.colors.result() {
        widgets::image(ui.painter(), texture, picture);
        let text =
            format!("`{}` as colour.\nStripes are NaN, checks infinity, dots not reached.", texture.name());
        widgets::text_box(ui, (picture, Align2::CENTER_BOTTOM), Palette::of(ui).hover, &text, |_| None);
    }
}
