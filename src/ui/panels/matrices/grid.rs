//! A matrix as it is written on paper, times a vector. Entries that change light up.

use std::{collections::HashMap, time::Duration};

use egui::{Align2, Color32, Rect, Role, Sense, Ui, vec2};
use glam::DVec4;

use crate::{
    glsl::ActiveUniform,
    ui::{
        panel_context::PanelContext,
        panels::{
            spaces::{brief, brief_beside},
            uniforms::{home_of, set_numbers},
        },
        theme::{self, Palette},
        widgets::{self, Cell},
    },
};

/// How long an entry stays lit after it has changed.
const LIT_SECONDS: f64 = 1.5;

const SIGN_WIDTH: f32 = 16.0;
const WIDEST_CELL: f32 = 62.0;

/// By draw and matrix: each entry as it last was, and until when it is lit.
#[derive(Default)]
pub struct Highlights(HashMap<(usize, String), Vec<(f64, f64)>>);

impl Highlights {
    fn follow(&mut self, ui: &Ui, (draw, name): (usize, &str), numbers: &[f64]) -> Vec<bool> {
        let (now, is_held) = ui.input(|input| (input.time, input.pointer.any_down()));
        let entries = self.0.entry((draw, name.to_owned())).or_default();
        if entries.len() != numbers.len() {
            *entries = numbers.iter().map(|&number| (number, f64::NEG_INFINITY)).collect();
        }
        let follow = |((last, until), &number): (&mut (f64, f64), &f64)| {
            // What a drag has changed stays lit while the drag pauses.
            if (*last - number).abs() > 1e-6 * (1.0 + number.abs()) || (is_held && now < *until) {
                (*last, *until) = (number, now + LIT_SECONDS);
            }
            if now < *until {
                ui.request_repaint_after(Duration::from_secs_f64(*until - now));
            }
            now < *until
        };
        entries.iter_mut().zip(numbers).map(follow).collect()
    }
}

pub struct Grid {
    rows: usize,
    /// Column by column.
    numbers: Vec<f64>,
    /// A vector, and what the matrix makes of it.
    pub product: Option<[DVec4; 2]>,
}

impl Grid {
    pub fn new(rows: usize, numbers: Vec<f64>) -> Self {
        Self { rows, numbers, product: None }
    }

    /// The entries of a uniform whose numbers are typed can be edited.
    pub fn show(
        mut self,
        ui: &mut Ui,
        cx: &mut PanelContext<'_>,
        key: (usize, &str),
        uniform: Option<&ActiveUniform>,
    ) {
        let ((draw, name), palette) = (key, Palette::of(ui));
        let lit = cx.view.panes.matrices.highlights.follow(ui, key, &self.numbers);
        let look =
            uniform.and_then(|uniform| home_of(cx, draw, uniform)).map(|home| cx.marks.guide.look(&home));
        let width = ((ui.available_width() - 2.0 * SIGN_WIDTH) / 6.0 - 2.0 * theme::CELL_GAP)
            .min(WIDEST_CELL)
            .floor();
        let (id, top) = (ui.scope_id().with(key), ui.cursor().top());
        let mut signs = Vec::new();
        for row in 0..self.rows {
            widgets::row(ui, |ui| {
                for at in (row..self.numbers.len()).step_by(self.rows) {
                    let label = format!("{name} row {row} column {}", at / self.rows);
                    let fill = if lit[at] { palette.lit(palette.accent) } else { palette.cell };
                    let shown = brief(self.numbers[at]);
                    match &look {
                        Some(look) => {
                            // A matrix that is used twice has two grids.
                            let cell = Cell::new(&label, width).id(id.with(at));
                            let cell = cell.look(look.clone()).shown_as(&shown);
                            cell.colors(palette.text, fill).real(ui, &mut self.numbers[at]);
                        }
                        None => number(ui, &label, (self.numbers[at], 0.0), width, (fill, lit[at])),
                    }
                }
                for (vector, part) in self.product.into_iter().flatten().zip(["before", "after"]) {
                    signs.push(ui.allocate_space(vec2(SIGN_WIDTH, 1.0)).1.center().x);
                    let label = format!("{} {part} {name}", ["x", "y", "z", "w"][row]);
                    number(
                        ui,
                        &label,
                        (vector[row], vector.abs().max_element()),
                        width,
                        (palette.cell, false),
                    );
                }
            });
        }
        let middle = (top + ui.cursor().top()) / 2.0;
        for (x, sign) in signs.into_iter().zip(["×", "="]) {
            ui.painter().text([x, middle].into(), Align2::CENTER_CENTER, sign, theme::body(), palette.weak);
        }
        if let Some(uniform) = uniform.filter(|_| look.is_some()) {
            set_numbers(cx, draw, uniform, &self.numbers);
        }
    }
}

/// A number that follows from others. One that is lit is also underlined, so that colour is not the only sign.
fn number(
    ui: &mut Ui,
    name: &str,
    (value, largest): (f64, f64),
    width: f32,
    (fill, is_lit): (Color32, bool),
) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, theme::CELL_HEIGHT), Sense::hover());
    let (palette, text) = (Palette::of(ui), brief_beside(value, largest));
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    if is_lit {
        let line =
            Rect::from_min_max(rect.left_bottom() + vec2(2.0, -2.0), rect.right_bottom() - vec2(2.0, 0.0));
        ui.painter().rect_filled(line, 0, palette.accent);
    }
    let galley = widgets::one_line(ui, &text, theme::mono(), palette.text, width - 4.0);
    let place = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(4.0, 0.0), galley.size());
    ui.painter().galley(place.min, galley, palette.text);
    let said = if is_lit { format!("{text}, changed") } else { text };
    widgets::describe_value(&response.on_hover_text((value as f32).to_string()), Role::Cell, name, &said);
}
