//! The signs that grow with what they enclose. They are drawn, since a font has them in a few sizes only.

use egui::{Pos2, Rect, Shape, emath::GuiRounding, pos2};

use super::{Figure, Setting};

pub const RADICAL_WIDTH: f32 = 0.65;

impl Setting<'_> {
    fn stroke(self, points: Vec<Pos2>) -> Figure {
        let (bounds, thickness) = (Rect::from_points(&points), (0.06 * self.em()).max(1.0));
        Figure {
            shapes: vec![Shape::line(points, (thickness, self.color))],
            width: bounds.right(),
            ascent: thickness - bounds.top(),
            descent: thickness + bounds.bottom(),
        }
    }

    pub(super) fn rule(self, width: f32) -> Figure {
        let thickness = (0.06 * self.em()).round_to_pixels(self.painter.pixels_per_point()).max(1.0);
        let shapes = vec![Shape::hline(0.0..=width, 0.0, (thickness, self.color))];
        Figure { shapes, width, ascent: thickness, descent: thickness }
    }

    pub(super) fn radical(self, body: &Figure) -> Figure {
        let em = self.em();
        let (top, bottom) = (-body.ascent.max(0.6 * em) - 0.18 * em, body.descent + 0.08 * em);
        let hook = bottom - (0.45 * (bottom - top)).min(0.7 * em);
        let corners = [(0.05, hook + 0.08 * em), (0.17, hook), (0.34, bottom), (0.58, top)];
        let end = pos2((RADICAL_WIDTH + 0.08) * em + body.width, top);
        self.stroke(corners.into_iter().map(|(x, y)| pos2(x * em, y)).chain([end]).collect())
    }

    /// What stands over or under something of this width.
    pub(super) fn accent(self, sign: char, width: f32) -> Figure {
        let em = self.em();
        match sign {
            '‾' | '_' => self.rule(width),
            '→' | '←' => {
                let (length, barb) = ((width - 0.1 * em).max(0.42 * em), 0.1 * em);
                let corners = [(length, 0.0), (0.0, 0.0), (barb, -barb), (0.0, 0.0), (barb, barb)];
                let point = |(x, y): (f32, f32)| pos2(if sign == '→' { length - x } else { x }, y);
                // It stands a little to the right, where the top of an italic letter is.
                let (mut arrow, lean) = (Figure::default(), egui::vec2(0.12 * em, 0.0));
                for part in [&corners[..2], &corners[2..]] {
                    arrow.put(self.stroke(part.iter().copied().map(point).collect()), lean);
                }
                arrow
            }
            '⏞' | '⏟' => {
                let depth = if sign == '⏞' { 0.35 * em } else { -0.35 * em };
                self.stroke(
                    curve(brace).into_iter().map(|(out, along)| pos2(along * width, out * depth)).collect(),
                )
            }
            '^' => self.text("ˆ"),
            '~' => self.text("˜"),
            _ => self.text(&sign.to_string()),
        }
    }

    /// A bracket that reaches so far up and down from the axis.
    pub(super) fn fence(self, sign: char, reach: f32) -> Figure {
        let em = self.em();
        // Each outline is that of the left one, within a unit square.
        let outline = match sign {
            _ if reach < 0.62 * em => return self.text(&sign.to_string().replace('∥', "‖")),
            '(' | ')' => curve(|along| (2.0 * along - 1.0).abs().powf(2.6)),
            '{' | '}' => curve(brace),
            '[' | ']' => vec![(0.8, 0.0), (0.0, 0.0), (0.0, 1.0), (0.8, 1.0)],
            '⌊' | '⌋' => vec![(0.0, 0.0), (0.0, 1.0), (0.8, 1.0)],
            '⌈' | '⌉' => vec![(0.8, 0.0), (0.0, 0.0), (0.0, 1.0)],
            '⟨' | '⟩' => vec![(1.0, 0.0), (0.0, 0.5), (1.0, 1.0)],
            '|' | '∣' | '‖' | '∥' => vec![(0.5, 0.0), (0.5, 1.0)],
            _ => return self.on_axis(self.text(&sign.to_string())),
        };
        let (width, height, is_right) = (0.33 * em, 2.0 * reach + 0.15 * em, ")}]⌋⌉⟩".contains(sign));
        let point =
            |&(x, y): &(f32, f32)| pos2(0.13 * em + width * if is_right { 1.0 - x } else { x }, y * height);
        let line = self.stroke(outline.iter().map(point).collect());
        let shifts: &[f32] = if "‖∥".contains(sign) { &[-0.1, 0.1] } else { &[0.0] };
        let mut fence = Figure { width: width + 0.26 * em, ..Figure::default() };
        shifts.iter().for_each(|shift| fence.put(line.clone(), egui::vec2(shift * em, 0.0)));
        self.on_axis(fence)
    }
}

/// Points of a curve that stands so far out at each share of its length.
fn curve(out: impl Fn(f32) -> f32) -> Vec<(f32, f32)> {
    (0..=48).map(|index| index as f32 / 48.0).map(|along| (out(along), along)).collect()
}

fn brace(along: f32) -> f32 {
    let from_middle = (2.0 * along - 1.0).abs();
    0.5 + 0.5 * (2.0 * from_middle - 1.0).powi(7)
}
