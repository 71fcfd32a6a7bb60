//! The marks as a table in a window of its own.

use std::{collections::HashMap, path::PathBuf};

use egui::{
    Align2, Context, Id, Rect, Role, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Window, vec2,
};

use crate::{
    course::natural_order,
    document::Document,
    grading::{self, Marks, Row},
    ui::{
        theme::{self, Palette},
        widgets,
    },
};

const ROW_HEIGHT: f32 = 60.0;

/// Each column's heading and where it starts. The thumbnail comes before them.
const COLUMNS: [(Column, &str, f32); 4] = [
    (Column::Student, "Student", 68.0),
    (Column::Result, "Result", 230.0),
    (Column::Points, "Points", 320.0),
    (Column::Fault, "What is wrong, and what was changed", 395.0),
];

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Student,
    Result,
    Points,
    Fault,
}

pub enum Choice {
    Close,
    Report,
    /// A row of the marks.
    Answer(usize),
}

pub struct Sheet {
    pub exercise: Document,
    pub marks: Marks,
    pub report: PathBuf,
    title: String,
    /// Where the marks were written.
    written: String,
    /// The rows as they are shown, and the column and the direction that they were last sorted by.
    order: Vec<usize>,
    sorted_by: Option<(Column, bool)>,
    /// The row that was last clicked.
    chosen: Option<usize>,
    thumbnails: HashMap<usize, Option<TextureHandle>>,
}

impl Sheet {
    pub fn new(exercise: &Document, marks: Marks, written: String, report: PathBuf) -> Self {
        let (title, order) = (format!("Marks for “{}”", exercise.name()), (0..marks.rows.len()).collect());
        let (exercise, thumbnails) = (exercise.snapshot(), HashMap::new());
        Self { exercise, marks, report, title, written, order, sorted_by: None, chosen: None, thumbnails }
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Choice> {
        let (mut is_open, screen) = (true, ctx.content_rect());
        let title = egui::RichText::new(&self.title).font(theme::bold(14.0));
        let window = Window::new(title).id(Id::unique("marks")).open(&mut is_open).min_width(560.0);
        let window = window.default_pos(screen.left_top() + vec2(24.0, 64.0));
        let shown = window.default_size(screen.size() * vec2(0.62, 0.7)).show(ctx, |ui| {
            let wants_report = ui.horizontal(|ui| {
                ui.strong(grading::summary(&self.marks.rows));
                ui.button("Open the report").clicked()
            });
            widgets::hint(ui, &self.written);
            self.headings(ui);
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                self.order.len(),
                |ui, range| {
                    range.fold(None, |clicked, place| {
                        self.row(ui, self.order[place]).then_some(self.order[place]).or(clicked)
                    })
                },
            );
            self.chosen = list.inner.or(self.chosen);
            list.inner.map(Choice::Answer).or(wants_report.inner.then_some(Choice::Report))
        });
        if is_open { shown?.inner? } else { Some(Choice::Close) }
    }

    fn headings(&mut self, ui: &mut Ui) {
        let (_, bar) = ui.allocate_space(vec2(ui.available_width(), theme::HEADER_HEIGHT));
        for (column, heading, start) in COLUMNS {
            let is_down = self.sorted_by.filter(|(sorted, _)| *sorted == column).map(|(_, is_down)| is_down);
            let text = heading.to_owned() + is_down.map_or("", |is_down| if is_down { " ↓" } else { " ↑" });
            let place = bar.with_min_x(bar.left() + start - 9.0);
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(place));
            if widgets::name(&widgets::quiet_button(&mut ui, &text), &format!("Sort by {heading}")).clicked()
            {
                self.sort(column, is_down == Some(false));
            }
        }
    }

    fn sort(&mut self, column: Column, is_down: bool) {
        self.order.sort_by_cached_key(|&row| {
            let Row { student, mark, .. } = &self.marks.rows[row];
            natural_order(&match column {
                Column::Student => student.name.clone(),
                Column::Result => mark.result().to_owned(),
                Column::Points => format!("{:.0}", 10.0 * mark.points + f64::from(mark.is_judged)),
                Column::Fault => mark.faults.concat(),
            })
        });
        if is_down {
            self.order.reverse();
        }
        self.sorted_by = Some((column, is_down));
    }

    /// Says whether it was clicked.
    fn row(&mut self, ui: &mut Ui, index: usize) -> bool {
        let (row @ Row { student, mark, file, .. }, palette) = (&self.marks.rows[index], Palette::of(ui));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let sense = if mark.work.is_some() { Sense::click() } else { Sense::hover() };
        let response = ui.interact(rect, Id::unique(("mark", index)), sense);
        if self.chosen == Some(index) || response.hovered() {
            ui.painter().rect_filled(rect, theme::RADIUS, palette.cell);
        }
        let make = || widgets::texture(ui.ctx(), mark.thumbnail.as_ref()?, TextureOptions::LINEAR);
        if let Some(thumbnail) = self.thumbnails.entry(index).or_insert_with(make) {
            let size = thumbnail.size_vec2() * (ROW_HEIGHT - 4.0) / thumbnail.size_vec2().max_elem();
            let center = rect.left_center() + vec2(ROW_HEIGHT / 2.0, 0.0);
            widgets::image(ui.painter(), thumbnail, Rect::from_center_size(center, size));
        }
        let points = if mark.is_judged {
            format!("{} of {}", row.points(), self.marks.most_points())
        } else {
            String::new()
        };
        let changes = mark.changes.as_ref().map(|changes| match &changes[..] {
            [] => "Nothing was changed.".to_owned(),
            changes => changes.join("\n"),
        });
        let details = [mark.faults.join(" "), changes.unwrap_or_default(), row.remarks().join(" ")];
        let details: Vec<&str> = details.iter().map(String::as_str).filter(|text| !text.is_empty()).collect();
        let result_color = match (mark.is_judged, mark.passed()) {
            (false, _) => palette.warning,
            (true, true) => palette.success,
            (true, false) => palette.error,
        };
        let cells = [
            (vec![&*student.name, &student.id], palette.text),
            (vec![mark.result()], result_color),
            (vec![&*points], palette.text),
            (details.clone(), palette.text),
        ];
        let ends = COLUMNS.iter().skip(1).map(|(.., start)| *start).chain([rect.width()]);
        for (((lines, color), (.., start)), end) in cells.into_iter().zip(COLUMNS).zip(ends) {
            for (nth, line) in lines.into_iter().enumerate() {
                let color = if nth == 0 { color } else { palette.weak };
                let mut job = widgets::prose_in(theme::small(), color, &line.replace('\n', "; "), |_| None);
                job.wrap = egui::text::TextWrapping::truncate_at_width(end - start - 8.0);
                let galley = ui.painter().layout_job(job);
                let place = Align2::LEFT_TOP
                    .anchor_size(rect.min + vec2(start, 4.0 + 17.0 * nth as f32), galley.size());
                ui.painter().galley(place.min, galley, color);
            }
        }
        let said = format!("{}, {points}. {}", mark.result(), details.join(" "));
        widgets::describe_value(&response, Role::Button, &format!("The work of {}", student.name), &said);
        response.on_hover_ui(widgets::prose_tooltip(&format!("`{file}`\n{}", details.join("\n")))).clicked()
    }
}
