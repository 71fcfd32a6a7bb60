//! The calls, each with its line, under a heading for the set-up and one for the frame.

use egui::{Align2, Id, Rect, Role, Sense, TextFormat, Ui, WidgetInfo, text::LayoutJob, vec2};

use super::{ROW, buffer_color, mark_row};
use crate::{
    calls::Object,
    counts::counted,
    run::{Calls, Row},
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets::{self, KeyAction, List},
    },
};

/// The room for a line's number.
const GUTTER: f32 = 44.0;
/// A longer set-up starts folded.
const MOST_UNFOLDED: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    SetUp,
    Frame,
    Call(usize),
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let view = cx.view.calls.clone();
    let (calls, fold) = (&view.all, Id::unique("set-up is unfolded"));
    let is_mistaken = |row: &Row| row.mistake.is_some();
    let is_unfolded = view.row.is_some_and(|row| row < calls.set_up)
        || ui.data(|data| data.get_temp(fold)).unwrap_or(calls.set_up <= MOST_UNFOLDED);
    // A mistake is never folded away.
    let set_up =
        (0..calls.set_up).filter(|&row| is_unfolded || is_mistaken(&calls.rows[row])).map(Item::Call);
    let items = (calls.set_up > 0).then_some(Item::SetUp).into_iter().chain(set_up).chain([Item::Frame]);
    let items: Vec<Item> = items.chain((calls.set_up..calls.rows.len()).map(Item::Call)).collect();
    let wanted = view.row.or_else(|| calls.rows.iter().position(is_mistaken)).filter(|_| view.has_moved);
    let reveal = wanted.and_then(|row| items.iter().position(|item| *item == Item::Call(row)));
    cx.view.calls.has_moved = false;

    let list = List {
        id: Id::unique("recorded calls"),
        name: "The program's calls",
        row_height: ROW,
        rows: items.len(),
        columns: 1,
        reveal,
    };
    let width = ui.available_width() - 1.0;
    list.show(ui, |ui, index, cursor| {
        let response = ui.allocate_response(vec2(width, ROW), Sense::CLICK);
        let action = cursor.column_in(index).and_then(|_| cursor.show(ui, &response, response.rect));
        let is_pressed = response.clicked() || action == Some(KeyAction::Pressed);
        if response.clicked() {
            cursor.move_to(index, 0);
            ui.memory_mut(|memory| memory.request_focus(list.id));
        }
        let text = match items[index] {
            Item::Call(row) => {
                if is_pressed || action.is_some() {
                    cx.view.choose_call(Some(row));
                }
                mark_row(ui, response.rect, view.row == Some(row), is_mistaken(&calls.rows[row]));
                call(ui, response.rect, calls, row, cx.view.run.is_none())
            }
            Item::SetUp => {
                if is_pressed {
                    ui.data_mut(|data| data.insert_temp(fold, !is_unfolded));
                    cx.view.choose_call(view.row.filter(|&row| row >= calls.set_up));
                }
                let sign = if is_unfolded { "▾" } else { "▸" };
                heading(ui, response.rect, format!("{sign} Set-up: {}", counted(calls.set_up, "call")))
            }
            Item::Frame => {
                if is_pressed {
                    cx.view.choose_call(None);
                }
                heading(
                    ui,
                    response.rect,
                    format!("The frame: {}", counted(calls.rows.len() - calls.set_up, "call")),
                )
            }
        };
        response.widget_info(|| WidgetInfo::labeled(Role::Row, true, &text));
        if let Item::Call(row) = items[index] {
            let cause = calls.rows[row].mistake.as_ref().map(|cause| format!("\n{cause}."));
            response.on_hover_ui(widgets::prose_tooltip(&format!("`{text}`{}", cause.unwrap_or_default())));
        }
    });
}

fn heading(ui: &Ui, rect: Rect, text: String) -> String {
    let start = rect.left_center() + vec2(theme::PADDING, 0.0);
    ui.painter().text(start, Align2::LEFT_CENTER, &text, theme::body(), Palette::of(ui).weak);
    text
}

/// Gives its text.
fn call(ui: &Ui, rect: Rect, calls: &Calls, index: usize, is_counted: bool) -> String {
    let row = &calls.rows[index];
    let (palette, painter, call) = (Palette::of(ui), ui.painter(), &row.logged.call);
    // A preset's own calls stand on no line, and are counted instead.
    let place = row.place.as_ref().map(|place| place.line as usize);
    if let Some(number) = place.or(is_counted.then_some(index + 1)) {
        let end = rect.left_center() + vec2(GUTTER - 8.0, 0.0);
        painter.text(end, Align2::RIGHT_CENTER, number, theme::mono(), palette.faint);
    }
    let (remark, color) = match (&row.remark, &row.mistake) {
        (remark, Some(_)) => (remark.as_deref().unwrap_or("see Problems").to_owned(), palette.error),
        (Some(remark), None) => (remark.clone(), palette.warning),
        _ if row.is_draw => (format!("draw {}", row.draws_done - 1), palette.weak),
        _ => (String::new(), palette.weak),
    };
    let end = rect.right_center() - vec2(theme::PADDING, 0.0);
    let room = painter.text(end, Align2::RIGHT_CENTER, remark, theme::small(), color).left() - 8.0;

    let mut job = LayoutJob::default();
    let mut append = |text: &str, color| job.append(text, 0.0, TextFormat::simple(theme::mono(), color));
    append(call.name(), palette.built_in);
    append("(", palette.text);
    for (place, spelt) in call.spelt_arguments().iter().enumerate() {
        append(if place == 0 { "" } else { ", " }, palette.text);
        match call.objects().find(|(at, _)| *at == place) {
            Some((_, object @ Object::Buffer(name))) => {
                append(&calls.names.of(object), buffer_color(palette, name))
            }
            Some((_, object)) => append(&calls.names.of(object), palette.strong),
            None => append(spelt, palette.text),
        }
    }
    append(")", palette.text);
    job.wrap = egui::text::TextWrapping::truncate_at_width(room - rect.left() - GUTTER);
    let (text, galley) = (job.text.clone(), painter.layout_job(job));
    painter.galley(rect.left_center() + vec2(GUTTER, -galley.size().y / 2.0), galley, palette.text);
    text
}
