//! Small parts that the panels share.

mod cell;
mod extras;
mod form;
mod formula;
mod header;
mod list;
mod markdown;
mod note_image;
mod rich_text;
mod signs;
mod stepper;
mod table;
mod text_box;

use std::sync::Arc;

pub use cell::{Cell, Steps, forget_typing, was_just_undone};
use egui::{
    Align, Align2, Button, Color32, ColorImage, FontId, Frame, Galley, Label, Layout, Response, RichText,
    ScrollArea, Sense, TextFormat, TextureHandle, TextureOptions, Ui,
    text::{LayoutJob, TextWrapping},
    vec2,
};
pub use extras::Extras;
pub use form::{Form, FormField, entry_id, key_cell};
pub use header::{TAB_PADDING, Tab, add_tool, header_ui, pane_title, tab_strip, tool, tools};
pub use list::{Cursor, KeyAction, List};
pub use markdown::Markdown;
pub use signs::{LOCKED, lock_sign, spotlight};
pub use stepper::Stepper;
pub use table::{Column, strip, table_header, table_row};
pub use text_box::text_box;

use super::{
    keyboard,
    theme::{self, Palette},
};
use crate::scene::Picture;

/// Gives a widget the name that a screen reader, or a test, knows it by.
pub fn name<'r>(response: &'r Response, name: &str) -> &'r Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name.replace('`', "")));
    response
}

/// Tells a screen reader the name of a painted widget, and the value that it shows.
pub fn describe_value(response: &Response, role: egui::Role, name: &str, value: &str) {
    response.widget_info(|| egui::WidgetInfo {
        current_text_value: Some(value.to_owned()),
        ..egui::WidgetInfo::labeled(role, true, name)
    });
}

/// Text cut to a width, with an ellipsis where it is longer.
pub fn one_line(ui: &Ui, text: &str, font: FontId, color: Color32, width: f32) -> Arc<Galley> {
    let shown: String = text.chars().take(300).collect();
    let mut job = LayoutJob::simple_singleline(shown, font, color);
    job.wrap = TextWrapping::truncate_at_width(width.max(1.0));
    ui.painter().layout_job(job)
}

/// A sentence whose backticks mark code. `color_of` may give a name its own colour.
pub fn prose(ui: &Ui, text: &str, color_of: impl Fn(&str) -> Option<Color32>) -> LayoutJob {
    prose_in(theme::body(), Palette::of(ui).text, text, color_of)
}

pub fn prose_in(
    font: FontId,
    color: Color32,
    text: &str,
    color_of: impl Fn(&str) -> Option<Color32>,
) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in text.split('`').enumerate() {
        let (font_id, color) = match index % 2 {
            0 => (font.clone(), color),
            _ => (FontId::monospace(font.size - 0.5), color_of(part).unwrap_or(color)),
        };
        let line_height = Some((font.size * 1.45).round());
        let format =
            TextFormat { font_id, color, line_height, valign: Align::Center, ..TextFormat::default() };
        job.append(part, 0.0, format);
    }
    job
}

/// A quiet line of explanation.
pub fn hint(ui: &mut Ui, text: &str) -> Response {
    paragraph(ui, text, theme::body(), Palette::of(ui).faint)
}

/// Text that wraps, with its code marked by backticks.
pub fn paragraph(ui: &mut Ui, text: &str, font: FontId, color: Color32) -> Response {
    ui.add(Label::new(prose_in(font, color, text, |_| None)).wrap())
}

/// The content of a tooltip that has code in backticks.
pub fn prose_tooltip(text: &str) -> impl FnOnce(&mut Ui) {
    move |ui| _ = ui.label(prose(ui, text, |_| None))
}

/// A menu's item that sets `value` to `choice`, with a label that is code.
pub fn code_option<T: PartialEq>(ui: &mut Ui, value: &mut T, choice: T, label: &str) {
    ui.selectable_value(value, choice, RichText::new(label).monospace());
}

/// A word that can be clicked, as quiet as a hint.
pub fn quiet_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Palette::of(ui).weak)).frame_when_inactive(false))
}

pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(Palette::of(ui).button))
}

pub fn menu_style(ui: &mut Ui, least_width: f32) {
    ui.set_min_width(least_width);
    ui.spacing_mut().button_padding = vec2(8.0, 2.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
}

/// The choices that a button opens. Choosing one closes them, by keyboard too, which then returns to the button.
pub fn menu(button: &Response, least_width: f32, content: impl FnOnce(&mut Ui)) {
    egui::Popup::menu(button).show(|ui| {
        menu_style(ui, least_width);
        let most_height = 0.6 * ui.ctx().content_rect().height();
        ScrollArea::vertical().max_height(most_height).show(ui, |ui| keyboard::keeping_in_sight(ui, content));
        let is_inside = keyboard::focused(ui.ctx()).is_some_and(|item| item.layer_id == ui.layer_id());
        if is_inside
            && ui.input(|input| input.key_pressed(egui::Key::Enter) || input.key_pressed(egui::Key::Space))
        {
            ui.close();
            button.request_focus();
        }
    });
}

/// A pane's body that scrolls, with the usual padding. It is never laid out narrower than `least_width`.
pub fn padded_scroll<T>(ui: &mut Ui, least_width: f32, content: impl FnOnce(&mut Ui) -> T) -> T {
    let room = ui.available_width() - 2.0 * theme::PADDING;
    let frame = Frame::NONE.inner_margin(egui::Margin {
        top: 6,
        bottom: 1,
        ..egui::Margin::same(theme::PADDING as i8)
    });
    let padded = |ui: &mut Ui| {
        ui.set_width(room.max(least_width).floor());
        content(ui)
    };
    ScrollArea::new([room < least_width, true])
        .auto_shrink(false)
        .show(ui, |ui| keyboard::keeping_in_sight(ui, |ui| frame.show(ui, padded).inner))
        .inner
}

/// A strip along the bottom of a pane, as high as its content.
pub fn footer(ui: &mut Ui, id: &str, fill: Color32, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::NONE.fill(fill).inner_margin(vec2(theme::PADDING, 5.0));
    egui::Panel::bottom(id).frame(frame).resizable(false).show_separator_line(false).show(ui, |ui| {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Palette::of(ui).hover;
        content(ui);
    });
}

/// Paints a whole texture.
pub fn image(painter: &egui::Painter, texture: &TextureHandle, rect: egui::Rect) {
    let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
    painter.image(texture.id(), rect, whole, Color32::WHITE);
}

/// `None` for a picture that could not be drawn.
pub fn texture(ctx: &egui::Context, picture: &Picture, options: TextureOptions) -> Option<TextureHandle> {
    let image = || ColorImage::from_rgba_unmultiplied(picture.size.map(|side| side as usize), &picture.rgba);
    (!picture.rgba.is_empty()).then(|| ctx.load_texture("picture", image(), options))
}

/// The height of a pane with captions over so many rows of cells.
pub fn form_height(rows: usize) -> f32 {
    theme::HEADER_HEIGHT + 38.0 + rows as f32 * (theme::CELL_HEIGHT + theme::CELL_GAP)
}

/// A row of cells.
pub fn row<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    ui.spacing_mut().item_spacing = vec2(theme::CELL_GAP, theme::CELL_GAP);
    let size = vec2(ui.available_width(), theme::CELL_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), content).inner
}

/// A row of cells with a caption of that width in front.
pub fn line<T>(ui: &mut Ui, text: &str, width: f32, content: impl FnOnce(&mut Ui) -> T) -> T {
    row(ui, |ui| {
        caption(ui, text, width, Align::Min);
        content(ui)
    })
}

/// What stands over a column of cells, or in front of one.
pub fn caption(ui: &mut Ui, text: &str, width: f32, align: Align) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, theme::CELL_HEIGHT), Sense::hover());
    let galley = one_line(ui, text, theme::small(), Palette::of(ui).weak, width);
    let inset = ((width - galley.size().x) / 2.0).clamp(0.0, cell::INSET);
    let place =
        Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect.shrink2(vec2(inset, 0.0)));
    ui.painter().galley(place.min, galley, Color32::PLACEHOLDER);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
    response
}

/// A swatch that opens a colour picker, for three or four channels that may lie outside 0 to 1.
pub fn color(ui: &mut Ui, name: &str, channels: &mut [f64]) {
    let byte = |index: usize| channels.get(index).map_or(u8::MAX, |channel| (channel * 255.0).round() as u8);
    let before = [byte(0), byte(1), byte(2)];
    let mut after = before;
    self::name(&ui.color_edit_button_srgb(&mut after), name);
    if after != before {
        let rounded = after.map(|byte| (f64::from(byte) / 255.0 * 1000.0).round() / 1000.0);
        channels.iter_mut().zip(rounded).for_each(|(channel, new)| *channel = new);
    }
}

/// Diagonal stripes over a rectangle.
pub fn hatch(ui: &Ui, rect: egui::Rect, color: Color32) {
    let painter = ui.painter().with_clip_rect(rect);
    // Counted from the window's edge, so that the stripes run on from cell to cell.
    let first = ((rect.left() - rect.bottom()) / 9.0).floor() as i32;
    for stripe in first..=((rect.right() - rect.top()) / 9.0).ceil() as i32 {
        let at = |y: f32| egui::pos2(stripe as f32 * 9.0 + y, y);
        painter.line_segment([at(rect.top() - 2.0), at(rect.bottom() + 2.0)], (3.0, color));
    }
}
