//! The program's own source around the chosen call. A click on a line goes to its call.

use egui::{Align2, Id, Label, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use super::{ROW, mark_row};
use crate::{
    run::{Place, Row},
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        view::CallsView,
        widgets::{self, KeyAction, List},
    },
};

/// That of the chosen call, or else of the first mistake, or else of the last call that has one.
fn shown(view: &CallsView) -> Option<&Place> {
    let rows = &view.all.rows;
    let mistaken = || rows.iter().filter(|row| row.mistake.is_some()).find_map(|row| row.place.as_ref());
    match view.row {
        Some(row) => rows.get(row)?.place.as_ref(),
        None => mistaken().or_else(|| rows.iter().rev().find_map(|row| row.place.as_ref())),
    }
}

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some(place) = shown(&cx.view.calls) else { return };
    widgets::tools(ui, |ui| {
        ui.add_space(widgets::TAB_PADDING);
        let name = RichText::new(place.file.file_name()).color(Palette::of(ui).weak);
        ui.add(Label::new(name).truncate()).on_hover_text(&place.file.label);
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let view = cx.view.calls.clone();
    let Some(Place { file, line: chosen }) = shown(&view) else {
        return super::super::empty(
            ui,
            "No line of yours is known for this call. In C and C++, build with -g.",
        );
    };
    let (id, rows, palette) = (Id::unique("program source"), &view.all.rows, Palette::of(ui));
    let place = (file.label.clone(), *chosen);
    let has_moved = ui
        .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id.with("shown")), place.clone()))
        != place;
    let lines: Vec<&str> = file.text.lines().collect();
    let reveal = has_moved.then(|| (*chosen as usize).saturating_sub(1));
    let width = ui.available_width() - 1.0;
    List { id, name: "The program's source", row_height: ROW, rows: lines.len(), columns: 1, reveal }.show(
        ui,
        |ui, index, cursor| {
            let text: String = lines[index].chars().take(300).collect::<String>().replace('\t', "  ");
            let galley = ui.painter().layout_no_wrap(text.clone(), theme::mono(), palette.text);
            let response = ui.allocate_response(vec2(width.max(galley.size().x + 56.0), ROW), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Row, true, text.trim()));
            let (rect, line) = (response.rect, index as u32 + 1);
            let is_here = |row: &Row| {
                row.place.as_ref().is_some_and(|it| it.line == line && it.file.label == file.label)
            };
            let action = cursor.column_in(index).and_then(|_| cursor.show(ui, &response, rect));
            if response.clicked() || action == Some(KeyAction::Pressed) {
                cx.view.choose_call(rows.iter().rposition(is_here).or(view.row));
            }
            mark_row(
                ui,
                rect,
                view.row.is_some() && line == *chosen,
                rows.iter().any(|row| row.mistake.is_some() && is_here(row)),
            );
            ui.painter().text(
                rect.left_center() + vec2(36.0, 0.0),
                Align2::RIGHT_CENTER,
                line,
                theme::mono(),
                palette.faint,
            );
            ui.painter().galley(
                rect.left_center() + vec2(44.0, -galley.size().y / 2.0),
                galley,
                palette.text,
            );
        },
    );
}
