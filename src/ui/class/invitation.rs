//! The link and its QR code.

use egui::{
    Align, CentralPanel, Color32, FontId, Frame, Key, Mesh, Rect, Ui, emath::GuiRounding, pos2,
    text::LayoutJob, vec2,
};
use qrcode::{Color, QrCode};

use super::{ClassCommand, Display};
use crate::{
    class::Link,
    ui::{command::Command, theme::Palette, widgets},
};

/// The white modules on each side that a scanner needs.
const MARGIN: usize = 4;

/// Its modules are whole pixels, so it may be a little smaller than `room`.
pub fn qr_code(ui: &Ui, link: &str, room: Rect) {
    let Ok(code) = QrCode::new(link) else { return };
    let (width, pixels) = (code.width(), ui.pixels_per_point());
    let module = (room.size().min_elem() * pixels / (width + 2 * MARGIN) as f32).floor().max(1.0) / pixels;
    let side = module * (width + 2 * MARGIN) as f32;
    let corner = (room.center() - vec2(side, side) / 2.0).round_to_pixels(pixels);
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(Rect::from_min_size(corner, vec2(side, side)), Color32::WHITE);
    for (index, _) in code.to_colors().into_iter().enumerate().filter(|(_, color)| *color == Color::Dark) {
        let at = corner + module * vec2((MARGIN + index % width) as f32, (MARGIN + index / width) as f32);
        mesh.add_colored_rect(Rect::from_min_size(at, vec2(module, module)), Color32::BLACK);
    }
    ui.painter().add(mesh);
}

/// The code has a line of its own.
pub fn on_two_lines(link: &str) -> String {
    link.rsplit_once('/').map_or(link.to_owned(), |(base, code)| format!("{base}/\n{code}"))
}

/// Large enough for the back row.
pub fn paint(ui: &Ui, link: &str, room: Rect) {
    let (palette, text) = (Palette::of(ui), on_two_lines(link));
    let (above, below) = room.split_top_bottom_at_fraction(0.68);
    ui.painter().rect_filled(room, 0, palette.panel);
    qr_code(ui, link, above.shrink(0.04 * room.height()));
    let letters = text.lines().map(str::len).max().unwrap_or(1) as f32;
    let size = (1.5 * room.width() / letters).min(0.3 * below.height()).round();
    let mut job = LayoutJob::simple(text, FontId::monospace(size), palette.strong, f32::INFINITY);
    job.halign = Align::Center;
    ui.painter().galley(pos2(room.center().x, below.top()), ui.painter().layout_job(job), palette.strong);
}

pub fn screen(ui: &mut Ui, link: &Link) -> Option<Command> {
    let shown = CentralPanel::default().frame(Frame::NONE.inner_margin(12).fill(Palette::of(ui).panel)).show(
        ui,
        |ui| {
            paint(ui, &link.to_string(), ui.max_rect());
            ui.button("‹ Back").clicked() || ui.input(|input| input.key_pressed(Key::Escape))
        },
    );
    widgets::describe_value(&shown.response, egui::Role::Image, "The link", &link.to_string());
    shown.inner.then_some(ClassCommand::Display(Display::Wall).into())
}
