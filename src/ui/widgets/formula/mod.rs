//! Laying out a formula, much as TeX does. Lengths without a unit are in ems.

mod signs;

use egui::{Color32, Painter, Pos2, Shape, Vec2, pos2, vec2};
use pulldown_latex::event::{ScriptPosition, Style};

use crate::{
    course::formula::{Class, Columns, Node},
    ui::theme,
};

/// How far above the baseline a minus sign, a fraction's bar and the middle of a matrix stand.
const AXIS: f32 = 0.26;

/// Shapes round the left end of a baseline. Its ascent and descent are those of the ink.
#[derive(Clone, Default)]
pub struct Figure {
    shapes: Vec<Shape>,
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
}

impl Figure {
    pub fn paint(self, painter: &Painter, baseline: Pos2) {
        let mut shape = Shape::Vec(self.shapes);
        shape.translate(baseline.to_vec2());
        painter.add(shape);
    }

    fn height(&self) -> f32 {
        self.ascent + self.descent
    }

    fn put(&mut self, part: Self, at: Vec2) {
        self.width = self.width.max(at.x + part.width);
        self.ascent = self.ascent.max(part.ascent - at.y);
        self.descent = self.descent.max(part.descent + at.y);
        for mut shape in part.shapes {
            shape.translate(at);
            self.shapes.push(shape);
        }
    }

    fn append(&mut self, part: Self) {
        self.put(part, vec2(self.width, 0.0));
    }

    /// The parts one over another, centred, each with its baseline so far down.
    fn stack(parts: impl IntoIterator<Item = (Self, f32)>) -> Self {
        let (parts, mut whole) = (Vec::from_iter(parts), Self::default());
        let width = parts.iter().map(|(part, _)| part.width).fold(0.0, f32::max);
        for (part, down) in parts {
            let left = (width - part.width) / 2.0;
            whole.put(part, vec2(left, down));
        }
        whole
    }

    fn with_limits(self, below: Option<Self>, above: Option<Self>, gap: f32) -> Self {
        let below = below.map(|part| (self.descent + gap + part.ascent, part));
        let above = above.map(|part| (-(self.ascent + gap + part.descent), part));
        Self::stack(below.into_iter().chain(above).map(|(down, part)| (part, down)).chain([(self, 0.0)]))
    }
}

/// How a part of a formula is set.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub painter: &'a Painter,
    pub color: Color32,
    /// Of the formula's main line, in points.
    pub size: f32,
    pub style: Style,
}

impl Setting<'_> {
    /// The formula in pieces between which a line may break, shrunk if one would be wider than `width`.
    pub fn pieces(self, nodes: &[Node], width: f32) -> Vec<Figure> {
        let is_break = |node: &Node| match node {
            Node::Space(ems) => *ems >= 1.0,
            _ => node.class() == Class::Relation,
        };
        let runs = || nodes.split_inclusive(is_break);
        let pieces: Vec<Figure> = runs().map(|run| self.row(run)).collect();
        let whole: f32 = pieces.iter().map(|piece| piece.width + 0.3 * self.size).sum();
        let widest = pieces.iter().map(|piece| piece.width + 0.3 * self.size).fold(0.0, f32::max);
        // A displayed formula is better a little smaller than broken.
        let needed = if self.style == Style::Display && 0.8 * whole < width { whole } else { widest };
        if needed <= width {
            return pieces;
        }
        let smaller = Self { size: (self.size * width / needed * 2.0).floor().max(14.0) / 2.0, ..self };
        runs().map(|run| smaller.row(run)).collect()
    }

    fn em(self) -> f32 {
        match self.style {
            Style::Display | Style::Text => self.size,
            Style::Script => 0.74 * self.size,
            Style::ScriptScript => 0.6 * self.size,
        }
    }

    fn is_script(self) -> bool {
        matches!(self.style, Style::Script | Style::ScriptScript)
    }

    fn script(self) -> Self {
        Self { style: if self.is_script() { Style::ScriptScript } else { Style::Script }, ..self }
    }

    /// For what is in a fraction or a table.
    fn inner(self) -> Self {
        Self { style: if self.is_script() { self.style } else { Style::Text }, ..self }
    }

    fn node(self, node: &Node) -> Figure {
        match node {
            Node::Text(sign, Class::Large) if self.style == Style::Display => {
                self.on_axis(Self { size: 1.4 * self.size, ..self }.text(sign))
            }
            Node::Text(text, _) => self.text(text),
            Node::Row(nodes) => self.row(nodes),
            Node::Space(ems) => Figure { width: ems * self.em(), ..Figure::default() },
            Node::Fraction { over, under, has_bar } => self.fraction(over, under, *has_bar),
            Node::Root { body, index } => self.root(body, index.as_deref()),
            Node::Scripts { base, below, above, position } => {
                let [below, above] = [below, above].map(|script| Some(self.script().node(script.as_ref()?)));
                match (position, self.style) {
                    (ScriptPosition::AboveBelow, _) | (ScriptPosition::Movable, Style::Display) => {
                        self.node(base).with_limits(below, above, 0.15 * self.em())
                    }
                    _ => self.scripts(base, below, above),
                }
            }
            Node::Accent { base, sign, is_above } => {
                let base = self.node(base);
                let sign = Some(self.accent(*sign, base.width));
                let (below, above) = if *is_above { (None, sign) } else { (sign, None) };
                base.with_limits(below, above, 0.06 * self.em())
            }
            Node::Fenced { left, body, right } => {
                let (body, axis, mut whole) = (self.node(body), AXIS * self.em(), Figure::default());
                let reach = (body.ascent - axis).max(body.descent + axis);
                let [left, right] = [left, right].map(|sign| Some(self.fence((*sign)?, reach)));
                [left, Some(body), right].into_iter().flatten().for_each(|part| whole.append(part));
                whole
            }
            Node::Table(rows, columns) => self.table(rows, *columns),
            Node::Styled(style, body) => Self { style: *style, ..self }.node(body),
        }
    }

    fn text(self, text: &str) -> Figure {
        let galley = self.painter.layout_no_wrap(text.to_owned(), theme::math(self.em()), self.color);
        let Some(first) = galley.rows.first().and_then(|row| row.glyphs.first()) else {
            return Figure::default();
        };
        let (baseline, ink) = (first.pos.y, galley.mesh_bounds);
        let (ascent, descent) = match ink.is_positive() {
            true => (baseline - ink.top(), ink.bottom() - baseline),
            false => (0.0, 0.0),
        };
        // An italic letter may lean out of its own width.
        let width = galley.size().x.max(ink.right() - 1.0);
        Figure {
            shapes: vec![Shape::galley(pos2(0.0, -baseline), galley, self.color)],
            width,
            ascent,
            descent,
        }
    }

    fn row(self, nodes: &[Node]) -> Figure {
        let (mut row, mut before) = (Figure::default(), None);
        for node in nodes {
            if let Node::Space(ems) = node {
                row.width += ems * self.em();
                continue;
            }
            let class = match (node.class(), before) {
                (Class::Binary, Some(Class::Ordinary | Class::Close)) => Class::Binary,
                // With nothing to its left, it is a number's sign.
                (Class::Binary, _) => Class::Open,
                (class, _) => class,
            };
            row.width += before.map_or(0.0, |before| self.gap(before, class)) * self.em();
            row.append(self.node(node));
            before = Some(class);
        }
        row
    }

    fn gap(self, left: Class, right: Class) -> f32 {
        use Class::{Binary, Function, Large, Ordinary, Punctuation, Relation};
        match (left, right) {
            (Function | Large, Ordinary | Function | Large) | (Ordinary | Class::Close, Function | Large) => {
                0.17
            }
            _ if self.is_script() => 0.0,
            (Relation, Relation) => 0.0,
            (Relation, _) | (_, Relation) => 0.28,
            (Binary, _) | (_, Binary) => 0.22,
            (Punctuation, _) => 0.2,
            _ => 0.0,
        }
    }

    fn on_axis(self, part: Figure) -> Figure {
        let down = (part.ascent - part.descent) / 2.0 - AXIS * self.em();
        Figure::stack([(part, down)])
    }

    fn fraction(self, over: &Node, under: &Node, has_bar: bool) -> Figure {
        let is_display = self.style == Style::Display;
        let (inner, gap) = if is_display { (self.inner(), 0.2) } else { (self.script(), 0.12) };
        let (over, under, em) = (inner.node(over), inner.node(under), self.em());
        // The least height and depth keep fractions that stand side by side on the same two baselines.
        let up = (AXIS + gap) * em + over.descent.max(0.12 * inner.em());
        let down = (gap - AXIS) * em + under.ascent.max(0.68 * inner.em());
        let width = over.width.max(under.width) + 0.2 * em;
        let room = Figure { width: width + 0.2 * em, ..Figure::default() };
        let bar = has_bar.then(|| (self.rule(width), -AXIS * em));
        Figure::stack([(over, -up), (under, down), (room, 0.0)].into_iter().chain(bar))
    }

    fn root(self, body: &Node, index: Option<&Node>) -> Figure {
        let (body, em, mut whole) = (self.node(body), self.em(), Figure::default());
        let sign = self.radical(&body);
        if let Some(index) = index {
            let up = 0.6 * sign.height() - sign.descent;
            whole.put(Self { style: Style::ScriptScript, ..self }.node(index), vec2(0.0, -up));
        }
        let left = (whole.width - 0.3 * em).max(0.0);
        whole.put(sign, vec2(left, 0.0));
        whole.put(body, vec2(left + signs::RADICAL_WIDTH * em, 0.0));
        whole
    }

    fn scripts(self, base: &Node, below: Option<Figure>, above: Option<Figure>) -> Figure {
        let (mut whole, em) = (self.node(base), self.em());
        let (left, up) = (whole.width, (0.38 * em).max(whole.ascent - 0.4 * em));
        let mut down = (0.2 * em).max(whole.descent - 0.05 * em);
        if let Some((below, above)) = below.as_ref().zip(above.as_ref()) {
            down = down.max(below.ascent + above.descent + 0.1 * em - up);
        }
        for (script, down) in [(below, down), (above, -up)] {
            script.into_iter().for_each(|script| whole.put(script, vec2(left, down)));
        }
        whole.width += 0.05 * em;
        whole
    }

    fn table(self, rows: &[Vec<Node>], columns: Columns) -> Figure {
        let (inner, em) = (if columns == Columns::Paired { self } else { self.inner() }, self.em());
        let cells = |row: &Vec<Node>| row.iter().map(|cell| inner.node(cell)).collect();
        let rows: Vec<Vec<Figure>> = rows.iter().map(cells).collect();
        let widest = |column| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell: &Figure| cell.width).fold(0.0, f32::max)
        };
        let widths: Vec<f32> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(widest).collect();
        let (mut table, mut top) = (Figure::default(), 0.0);
        for row in rows {
            let (mut line, mut left) =
                (Figure { ascent: 0.75 * em, descent: 0.2 * em, ..Figure::default() }, 0.0);
            for (column, (cell, width)) in row.into_iter().zip(&widths).enumerate() {
                let (share_before, gap) = match columns {
                    Columns::Centered => (0.5, 0.8),
                    Columns::Paired if column % 2 == 0 => (1.0, 0.28),
                    Columns::Paired | Columns::Left => (0.0, 1.0),
                };
                let indent = share_before * (width - cell.width);
                line.put(cell, vec2(left + indent, 0.0));
                left += width + gap * em;
            }
            let baseline = top + line.ascent;
            top = baseline + line.descent + 0.25 * em;
            table.put(line, vec2(0.15 * em, baseline));
        }
        table.width += 0.15 * em;
        self.on_axis(table)
    }
}
