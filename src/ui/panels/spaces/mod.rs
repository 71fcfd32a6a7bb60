//! The scene from outside, in each space that its vertices go through.
//!
//! The driver draws the solids and the guides among them (`shot`). What follows the pointer is painted over that
//! (`overlay`, `handles`), so that pointing never draws a large mesh again.

mod arrows;
mod causes;
mod followed;
mod guides;
mod handles;
mod labels;
mod lens;
mod overlay;
mod shot;
mod slider;
mod survey;

use std::sync::Arc;

use egui::{Align2, Popup, PopupCloseBehavior, Sense, Ui};

pub use followed::{Followed, follow};

use super::{NO_DRAW, empty};
use crate::{
    course::steps::Spot,
    preset::{Space, StoredView, reals, with_defaults},
    trace::shown,
    ui::{panel_context::PanelContext, scheduler::Derived, theme::Palette, widgets},
};
use lens::Orbit;
use slider::Slider;

with_defaults! {
    pub struct SpacesView {
        slider: Slider,
        /// The stop that the open step asks for.
        stored_space: Option<Space>,
        /// `None` until the user or a step chooses: then it suits the scene.
        orbit: Option<Orbit>,
        /// The names of the vectors that are drawn as arrows.
        arrows: Vec<String>,
        /// All that have been, in the order that gives them their colours.
        all_arrows: Vec<String>,
        has_grid: bool = true,
        /// Whether each draw gets one flat colour, in place of its fragment shader's.
        is_plain: bool,
        /// How often the scene was asked to be framed anew.
        reframings: u32,
        is_handle_held: bool,
        /// Set in each frame in which the pane is on show.
        line: Option<u32>,
        followed: Derived<followed::Key, Option<Arc<Followed>>>,
        shown: Derived<shot::Key, Option<Arc<shot::Shown>>>,
    }
}

impl SpacesView {
    /// The stop that the slider stands at.
    pub fn space(&self) -> Option<Space> {
        self.slider.stop()
    }

    /// The line of the chosen draw's vertex shader that leads to that stop.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    pub fn restore(&mut self, view: &StoredView) {
        view.space.into_iter().for_each(|space| self.slider.go_to(space));
        self.stored_space = view.space;
        self.orbit = view.orbit.map(|[right, up]| Orbit::new(right.0, up.0)).or(self.orbit);
        self.arrows = view.arrows.clone().unwrap_or_else(|| self.arrows.clone());
    }

    /// Writes its own part of the view.
    pub fn store(&self, view: &mut StoredView) {
        view.space = self.space();
        view.orbit = self.orbit.map(|orbit| reals([orbit.right.round(), orbit.up.round()]));
        view.arrows = Some(self.arrows.clone());
    }
}

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    widgets::tools(ui, |ui| {
        let tool = widgets::tool(ui, "Arrows ▾", !cx.view.spaces.arrows.is_empty());
        Popup::menu(widgets::name(&tool.on_hover_text("Draw a vec3 as arrows"), "Arrows"))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| arrows::menu(ui, cx));
        let view = &mut cx.view.spaces;
        for (label, tip, on) in [
            ("Plain", "One flat colour for each draw, in place of its fragment shader", &mut view.is_plain),
            ("Grid", "The ground, where y is 0", &mut view.has_grid),
        ] {
            if ui.available_width() > 50.0 {
                *on ^= widgets::tool(ui, label, *on).on_hover_text(tip).clicked();
            }
        }
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    cx.view.spaces.line = None;
    let followed = follow(cx);
    let Some(followed) = followed.filter(|_| !cx.view.is_paused) else {
        return empty(ui, why_nothing(cx));
    };
    let whole = ui.max_rect();
    let (room, bar) = whole.split_top_bottom_at_y(whole.bottom() - slider::height(whole.width(), &followed));
    let between = slider::show(ui, cx, bar, &followed);
    if !room.is_positive() {
        return;
    }
    let view = &mut cx.view.spaces;
    // A line that a step points at must not be scrolled away from.
    let is_taken =
        matches!(cx.marks.guide.spot, Some(Spot::Line { .. })) && view.space() == view.stored_space;
    if followed.draw == cx.view.tabs.draw && !is_taken {
        view.line = view.space().and_then(|space| followed.route.line(space));
    }
    for name in &view.arrows {
        view.all_arrows.extend((!view.all_arrows.contains(name)).then(|| name.clone()));
    }

    let response = ui.allocate_rect(room, Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The scene from outside"));
    ui.shrink_clip_rect(room);
    let before = view.orbit.unwrap_or(Orbit::suiting(&followed.route));
    let orbit = before.moved(ui, &response);
    view.orbit = Some(orbit).filter(|orbit| *orbit != before).or(view.orbit);
    if response.double_clicked() {
        (view.orbit, view.reframings) = (None, view.reframings + 1);
    }

    let palette = Palette::of(ui);
    ui.painter().rect_filled(room, 0, shot::background(ui));
    let Some(shown) = shot::update(ui, cx, room, between, orbit) else { return };
    widgets::image(ui.painter(), &shown.texture, room);
    let mut labels = labels::Labels::new(room);
    handles::show(ui, cx, &shown, &mut labels);
    overlay::show(ui, cx, &response, (&shown, &followed), &mut labels);
    labels.paint(ui, &shown);
    if let Some(notice) = cx
        .why_no_picture()
        .map(str::to_owned)
        .or_else(|| shown.notice.clone())
        .or_else(|| unusual_order(&followed))
    {
        widgets::text_box(ui, (room, Align2::CENTER_TOP), palette.hover, &notice, |_| None);
    }
}

/// Why the stops do not hold what their names suggest.
fn unusual_order(followed: &Followed) -> Option<String> {
    let (early, late) = followed.route.out_of_order.as_ref()?;
    Some(format!("The shader applies `{early}` before `{late}`. The usual order is model, view, projection."))
}

/// Also for Matrices.
pub fn why_nothing(cx: &PanelContext<'_>) -> &'static str {
    match cx.why_no_picture() {
        Some(why) => why,
        None if cx.plan.draws.is_empty() => NO_DRAW,
        None if cx.plan.draws.iter().all(|draw| draw.call.is_none()) => "No draw has vertices to show.",
        None => "Waiting for the vertex shader.",
    }
}

/// To two decimals, and fewer for a large number.
pub fn brief(number: f64) -> String {
    brief_beside(number, 0.0)
}

/// Likewise. A tiny number keeps its digits, unless it is nothing beside the `largest` of those that it stands with.
pub fn brief_beside(number: f64, largest: f64) -> String {
    let unit = match number.abs() {
        size if (1e-5..0.005).contains(&size) && largest < 0.1 => return shown(number),
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    shown((number * unit).round() / unit)
}
