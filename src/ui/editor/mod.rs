//! A text editor with colours, line numbers and marked lines.

mod highlight;

use std::sync::Arc;

use egui::{
    Align, Align2, Color32, Frame, Id, Margin, Rect, ScrollArea, TextBuffer, TextEdit, Ui, pos2,
    text::{CCursor, CCursorRange, LayoutJob},
    vec2,
};

use crate::{
    explain::Finding,
    glsl::{Severity, find_word},
    preset::Stage,
    ui::theme::{self, Palette},
};
use highlight::{LINE_HEIGHT, highlight};

const TOP_MARGIN: f32 = 8.0;

/// A line to tint, and the word on it to underline.
pub struct Mark<'a> {
    pub line: u32,
    pub severity: Severity,
    pub word: Option<&'a str>,
}

impl<'a> Mark<'a> {
    pub fn of(finding: &'a Finding) -> Option<Self> {
        Some(Self { line: finding.line?, severity: finding.severity, word: finding.word.as_deref() })
    }
}

/// Where a shader stands in its program.
#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub stage: Stage,
    /// The stage before it, and that stage's text.
    pub previous: Option<(Stage, &'a str)>,
}

/// What a run of the shader did, by 1-based line.
#[derive(Default)]
pub struct Annotations {
    /// Text to show after the end of a line.
    pub values: Vec<(u32, String)>,
    /// Lines that did not run.
    pub dimmed: Vec<u32>,
}

pub struct CodeEditor<'a> {
    pub id: Id,
    /// What a screen reader calls it.
    pub name: &'a str,
    /// `None` for a buffer's numbers.
    pub shader: Option<Shader<'a>>,
    pub annotations: &'a Annotations,
    pub colored_names: &'a [(&'a str, Color32)],
    /// The number of the text's first line.
    pub first_line: u32,
    pub marks: &'a [Mark<'a>],
    pub go_to_line: Option<u32>,
}

impl CodeEditor<'_> {
    /// Gives the text if it was edited.
    pub fn show(&self, ui: &mut Ui, text: &str) -> Option<String> {
        let palette = Palette::of(ui);
        let last_line = self.first_line as usize + text.bytes().filter(|&byte| byte == b'\n').count();
        let gutter = 24.0 + 7.5 * last_line.to_string().len().max(2) as f32;
        let room = ui.available_rect_before_wrap();
        ui.shrink_clip_rect(room);
        let (numbers, code) = room.split_left_right_at_x(room.left() + gutter);
        let marks = ui.painter().add(egui::Shape::Noop);
        if let Some(line) = self.go_to_line {
            self.put_cursor(ui, text, line);
        }

        let mut edited = text.to_owned();
        let mut layouter =
            |ui: &Ui, text: &dyn TextBuffer, _| ui.painter().layout_job(self.job(ui, text.as_str()));
        let editor = TextEdit::multiline(&mut edited)
            .id(self.id)
            .code_editor()
            .frame(Frame::NONE.inner_margin(Margin { left: 2, right: 12, top: TOP_MARGIN as i8, bottom: 8 }))
            .desired_width(f32::INFINITY)
            .desired_rows(1)
            .min_size(code.size())
            .layouter(&mut layouter);
        let mut code_ui = ui.new_child(egui::UiBuilder::new().max_rect(code));
        let output = ScrollArea::both().id_salt(self.id).auto_shrink(false).show(&mut code_ui, |ui| {
            let output = editor.show(ui);
            let row = self
                .go_to_line
                .and_then(|line| output.galley.rows.get(line.saturating_sub(self.first_line) as usize));
            if let Some(row) = row {
                let start = output.galley_pos + row.pos.to_vec2();
                ui.scroll_to_rect(Rect::from_min_size(start, vec2(1.0, LINE_HEIGHT)), Some(Align::Center));
            }
            output
        });
        let output = output.inner;
        super::widgets::name(&output.response, self.name);

        let rows = &output.galley.rows;
        let top_of = |row: &egui::epaint::text::PlacedRow| output.galley_pos.y + row.pos.y;
        let first_visible = rows.partition_point(|row| top_of(row) + LINE_HEIGHT < numbers.top());
        let mut backgrounds = Vec::new();
        for (line, row) in (self.first_line..)
            .zip(rows)
            .skip(first_visible)
            .take_while(|(_, row)| top_of(row) < numbers.bottom())
        {
            let own = || self.marks.iter().filter(|mark| mark.line == line);
            let severity = own().map(|mark| mark.severity).min();
            let color = severity.map_or(palette.faint, |severity| palette.severity(severity));
            if severity.is_some_and(|severity| severity != Severity::Note) {
                let band = Rect::from_x_y_ranges(room.x_range(), top_of(row)..=top_of(row) + LINE_HEIGHT);
                backgrounds.push(egui::Shape::rect_filled(band, 0, palette.tint(color)));
                backgrounds.push(egui::Shape::rect_filled(band.with_max_x(band.left() + 3.0), 0, color));
            }
            if severity.is_some() {
                let text = row.text();
                let word = own()
                    .find_map(|mark| find_word(&text, mark.word?))
                    .unwrap_or(text.len() - text.trim_start().len()..text.len());
                let x = |byte: usize| {
                    output.galley_pos.x
                        + row.pos.x
                        + row.x_offset(egui::text::CharIndex(text[..byte].chars().count()))
                };
                squiggle(
                    &ui.painter().with_clip_rect(code),
                    x(word.start)..=x(word.end),
                    top_of(row) + LINE_HEIGHT - 2.0,
                    color,
                );
            }
            for (_, value) in self.annotations.values.iter().filter(|(own, _)| *own == line) {
                let place =
                    pos2(output.galley_pos.x + row.rect().right() + 14.0, top_of(row) + LINE_HEIGHT / 2.0);
                ui.painter().with_clip_rect(code).text(
                    place,
                    Align2::LEFT_CENTER,
                    value,
                    theme::mono(),
                    palette.faint,
                );
            }
            if self.annotations.dimmed.contains(&line) {
                let band = Rect::from_x_y_ranges(code.x_range(), top_of(row)..=top_of(row) + LINE_HEIGHT);
                ui.painter().rect_filled(band, 0, palette.panel.gamma_multiply(0.6));
            }
            let place = pos2(numbers.right() - 10.0, top_of(row) + LINE_HEIGHT / 2.0);
            ui.painter().text(place, Align2::RIGHT_CENTER, line, theme::mono(), color);
        }
        ui.painter().set(marks, backgrounds);
        (edited != text).then_some(edited)
    }

    /// Highlighting is done again only when the text or a colour has changed.
    fn job(&self, ui: &Ui, text: &str) -> LayoutJob {
        let key = egui::util::hash((text, self.shader.is_some(), self.colored_names, ui.visuals().dark_mode));
        let slot = Id::unique(("highlight", self.shader.is_some()));
        let cached =
            ui.data(|data| data.get_temp::<(u64, Arc<LayoutJob>)>(slot)).filter(|(own, _)| *own == key);
        let job = cached.map_or_else(
            || Arc::new(highlight(text, self.shader.is_some(), self.colored_names, Palette::of(ui))),
            |(_, job)| job,
        );
        ui.data_mut(|data| data.insert_temp(slot, (key, Arc::clone(&job))));
        (*job).clone()
    }

    fn put_cursor(&self, ui: &Ui, text: &str, line: u32) {
        let mut lines = text.split_inclusive('\n');
        let before: usize = lines
            .by_ref()
            .take(line.saturating_sub(self.first_line) as usize)
            .map(|line| line.chars().count())
            .sum();
        let indent =
            lines.next().map_or(0, |line| line.chars().take_while(|c| matches!(c, ' ' | '\t')).count());
        let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(before + indent))));
        state.store(ui.ctx(), self.id);
        ui.memory_mut(|memory| memory.request_focus(self.id));
    }
}

fn squiggle(painter: &egui::Painter, across: std::ops::RangeInclusive<f32>, y: f32, color: Color32) {
    let steps = ((across.end() - across.start()) / 2.0).clamp(0.0, 1000.0) as usize;
    let points = (0..=steps)
        .map(|step| pos2(across.start() + 2.0 * step as f32, y + if step % 2 == 0 { 1.0 } else { -1.0 }));
    painter.line(points.collect(), (1.0, color));
}
