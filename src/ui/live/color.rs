//! The watched expression as colour, over the picture.

use egui::{Align2, ColorImage, Rect, TextureOptions, Ui};

use super::reading::{self, Causes};
use crate::{
    glsl::values::{Goal, Study},
    preset::Stage,
    ui::{desk::Desk, theme::Palette, widgets},
};

/// Paints over the picture, where a value is shown as colour.
pub fn cover(ui: &mut Ui, desk: &mut Desk<'_>, picture: Rect) {
    let live = &desk.view.live;
    let is_wanted = live.shows_color() && !live.watch().is_empty();
    let study = || Study { stage: Stage::Fragment, goal: Goal::Color, watch: live.watch().to_owned() };
    let Some(causes) = is_wanted.then(|| Causes::of(desk, study(), ())).flatten() else {
        return desk.view.live.colors.forget();
    };
    let (lane, draw, ctx) = (reading::lane(desk, &causes), desk.view.tabs.draw, ui.ctx().clone());
    let (is_slow, live) = (desk.painter.is_slow(), &mut desk.view.live);
    // Only a finished picture tells how long its copy would take.
    if desk.painter.is_fresh() {
        live.colors.update(
            ui.ctx(),
            lane,
            (desk.scene, desk.plan),
            causes,
            move |driver, scene, plan, causes| {
                if is_slow {
                    return Err("this picture is too slow to draw again as colour".to_owned());
                }
                let colors = driver.watch_as_color(scene, plan, &causes.moment, draw, &causes.study.watch)?;
                let image =
                    ColorImage::from_rgba_premultiplied(colors.size.map(|side| side as usize), &colors.rgba);
                Ok(ctx.load_texture(&causes.study.watch, image, TextureOptions::NEAREST))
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
