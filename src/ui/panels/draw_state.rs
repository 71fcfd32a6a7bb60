//! The part of the Draw pane that unfolds: depth, culling, blending and the background.

use egui::{Align, Id, Ui};

use crate::{
    preset::{Blend, Choice, FieldPath, Real, State},
    ui::{
        desk::Desk,
        theme::{self, Palette},
        widgets::{self, Cell},
    },
};

const CAPTION: f32 = 72.0;
const CHOICE: f32 = 132.0;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, index: usize) {
    let (at, marks, id) = (FieldPath::draw(index).field("state"), desk.marks, Id::unique("state fold"));
    let state = &mut desk.draft.draws[index].state;
    let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false)
        || marks.arrival.is_some_and(|place| place.at.starts_with(&at) || place.at.ends_with("clear"));
    ui.spacing_mut().button_padding.x = 5.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let button = widgets::quiet_button(ui, &format!("{} {}", if open { "▾" } else { "▸" }, summary(state)));
    let toggled = widgets::name(&button, "State").clicked();
    if let Some(problem) = marks.problems().find(|problem| problem.at.starts_with(&at)).filter(|_| !open) {
        let stroke = (1.5, Palette::of(ui).severity(problem.severity));
        ui.painter().rect_stroke(button.rect, theme::RADIUS, stroke, egui::StrokeKind::Inside);
    }
    open ^= toggled;
    ui.data_mut(|data| data.insert_temp(id, open));
    if !open {
        return;
    }

    let cell = |name, field, width| Cell::new(name, width).at(&at.field(field), marks);
    let line = |ui: &mut Ui, caption: &str, content: &mut dyn FnMut(&mut Ui)| {
        widgets::row(ui, |ui| {
            widgets::caption(ui, caption, CAPTION, Align::Min);
            content(ui);
        });
    };
    line(ui, "depth test", &mut |ui| {
        cell("depth test", "depth", CHOICE).optional_choice(ui, &mut state.depth);
        widgets::caption(ui, "write depth", 84.0, Align::Max);
        cell("write depth", "depth_write", 20.0).check(ui, &mut state.depth_write);
    });
    line(ui, "culling", &mut |ui| {
        cell("culling", "cull", CHOICE).optional_choice(ui, &mut state.cull);
        widgets::caption(ui, "winding", 84.0, Align::Max)
            .on_hover_text("Which way round a front face's corners go on screen");
        cell("winding", "front", 56.0).choice(ui, &mut state.front);
    });
    line(ui, "blending", &mut |ui| {
        let mut on = state.blend.is_some();
        cell("blending", "blend", 26.0).check(ui, &mut on);
        state.blend = on.then(|| state.blend.unwrap_or(Blend::over()));
        if let Some(blend) = &mut state.blend {
            Cell::new("blend equation", 190.0).choice(ui, &mut blend.equation);
        }
    });
    if let Some(blend) = &mut state.blend {
        line(ui, "source", &mut |ui| _ = Cell::new("blend source", 218.0).choice(ui, &mut blend.source));
        line(ui, "destination", &mut |ui| {
            _ = Cell::new("blend destination", 218.0).choice(ui, &mut blend.destination)
        });
    }
    line(ui, "wireframe", &mut |ui| {
        cell("wireframe", "wireframe", 26.0).check(ui, &mut state.wireframe);
        widgets::caption(ui, "clear colour", CHOICE + 56.0, Align::Max)
            .on_hover_text("The background, for all draws");
        let mut clear = desk.draft.clear.0.map(|channel| channel.0);
        widgets::color(ui, "clear colour", &mut clear);
        desk.draft.clear.0 = clear.map(Real);
    });
    if toggled {
        ui.scroll_to_cursor(None);
    }
}

fn summary(state: &State) -> String {
    let depth = state.depth.map_or("off", Choice::label);
    let cull = state.cull.map_or("off", Choice::label);
    let blend = if state.blend.is_some() { "on" } else { "off" };
    format!(
        "depth {depth} · culling {cull} · blending {blend}{}",
        if state.wireframe { " · wireframe" } else { "" }
    )
}
