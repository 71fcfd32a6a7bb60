//! What generated presets draw. Every triangle runs counter-clockwise, seen from the front or from outside.

use std::f64::consts::TAU;

use vertexlab::preset::Mode;

use super::dice::{Dice, rounded};

pub struct Shape {
    pub mode: Mode,
    pub corners: Vec<[f64; 3]>,
    pub order: Vec<usize>,
    pub solid: bool,
}

impl Shape {
    pub fn any(dice: &mut Dice) -> Self {
        match dice.below(16) {
            0 | 1 => flat(Mode::Triangles, ring(dice, 3)),
            2 => flat(Mode::Triangles, vec![[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.0, 0.5, 0.0]]),
            3 => {
                let half = dice.pick(&[0.5, 0.75, 1.0]);
                let corners =
                    vec![[-half, -half, 0.0], [half, -half, 0.0], [half, half, 0.0], [-half, half, 0.0]];
                Self { order: vec![0, 1, 2, 2, 3, 0], ..flat(Mode::Triangles, corners) }
            }
            4..=6 => {
                let count = dice.within(4..=9);
                let order = (1..count - 1).flat_map(|corner| [0, corner, corner + 1]).collect();
                Self { order, ..flat(Mode::Triangles, ring(dice, count)) }
            }
            7 => {
                let most = dice.pick(&[4, 20]);
                grid(dice.within(most - 2..=most), dice.within(most - 2..=most))
            }
            8 => {
                let count = dice.within(2..=5);
                let mut corners = Vec::new();
                for [x, y, _] in ring(dice, count) {
                    let near =
                        |[dx, dy, _]: [f64; 3]| [x * 0.8 + dx * 0.3, y * 0.8 + dy * 0.3, 0.0].map(rounded);
                    corners.extend(ring(dice, 3).into_iter().map(near));
                }
                flat(Mode::Triangles, corners)
            }
            9 => {
                let columns = dice.within(2..=7);
                let corner = |at: usize| {
                    let x = rounded((at / 2) as f64 / (columns - 1) as f64 * 1.6 - 0.8);
                    [x, dice.real(0.2, 0.7) * [1.0, -1.0][at % 2], 0.0]
                };
                flat(Mode::TriangleStrip, (0..columns * 2).map(corner).collect())
            }
            10 | 11 => solid(dice),
            12 => {
                let count = dice.pick(&[1, 4, 5, 7, 12, 40]);
                flat(
                    Mode::Points,
                    (0..count).map(|_| [dice.real(-0.9, 0.9), dice.real(-0.9, 0.9), 0.0]).collect(),
                )
            }
            13 => flat(Mode::Triangles, vec![[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]]),
            _ => {
                let mode = dice.pick(&[
                    Mode::TriangleFan,
                    Mode::Lines,
                    Mode::LineStrip,
                    Mode::LineLoop,
                    Mode::Points,
                ]);
                let count = if mode == Mode::Lines { 2 * dice.within(1..=5) } else { dice.within(4..=11) };
                flat(mode, ring(dice, count))
            }
        }
    }

    /// The same picture with no need for indices.
    pub fn expanded(self) -> Self {
        let corners = self.order.iter().map(|&corner| self.corners[corner]).collect();
        Self { solid: self.solid, ..flat(self.mode, corners) }
    }
}

fn flat(mode: Mode, corners: Vec<[f64; 3]>) -> Shape {
    Shape { mode, order: (0..corners.len()).collect(), corners, solid: false }
}

fn ring(dice: &mut Dice, count: usize) -> Vec<[f64; 3]> {
    let (start, radius) = (dice.real(0.0, TAU), dice.real(0.55, 0.85));
    let corner = |at: usize| {
        let angle = start + (at as f64 + dice.real(-0.15, 0.15)) * TAU / count as f64;
        [radius * angle.cos(), radius * angle.sin(), 0.0].map(rounded)
    };
    (0..count).map(corner).collect()
}

fn grid(wide: usize, high: usize) -> Shape {
    let place = |at: usize, of: usize| rounded(at as f64 / (of - 1) as f64 * 1.6 - 0.8);
    let corners = (0..wide * high).map(|at| [place(at % wide, wide), place(at / wide, high), 0.0]).collect();
    let cells = (0..wide * (high - 1)).filter(|at| at % wide < wide - 1);
    let order = cells.flat_map(|at| [at, at + 1, at + wide, at + 1, at + wide + 1, at + wide]).collect();
    Shape { order, ..flat(Mode::Triangles, corners) }
}

fn solid(dice: &mut Dice) -> Shape {
    let half = dice.pick(&[0.4, 0.5, 0.6]);
    let (corners, order) = if dice.chance(60) {
        let corner = |at: usize| [1, 2, 4].map(|bit| if at & bit == 0 { -half } else { half });
        let faces = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];
        ((0..8).map(corner).collect(), faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, c, d, a]).collect())
    } else {
        let corners =
            vec![[half, half, half], [half, -half, -half], [-half, half, -half], [-half, -half, half]];
        (corners, vec![0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2])
    };
    Shape { mode: Mode::Triangles, corners, order, solid: true }
}
