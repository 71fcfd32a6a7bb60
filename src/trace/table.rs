//! The vertex table as text, for the window and for the terminal alike.

use super::{Fate, InputColumn, Records, Trace, clip, shown_all};
use crate::scene::Scene;

pub struct Heading {
    pub title: String,
    /// The attribute row that the column belongs to.
    pub attribute: Option<usize>,
}

pub struct TableCell {
    pub text: String,
    /// Whether the value is missing, is not finite, or has no place on the screen.
    pub is_faulty: bool,
}

impl TableCell {
    pub fn plain(text: impl ToString) -> Self {
        Self { text: text.to_string(), is_faulty: false }
    }

    fn numbers(numbers: &[f64]) -> Self {
        Self { text: shown_all(numbers), is_faulty: !numbers.iter().all(|number| number.is_finite()) }
    }

    fn fault(why: &str) -> Self {
        Self { text: why.to_owned(), is_faulty: true }
    }
}

/// The draw's vertices, or what its geometry shader emitted.
pub struct Table<'a> {
    pub scene: &'a Scene,
    pub trace: &'a Trace,
    pub inputs: &'a [InputColumn],
    pub size: [u32; 2],
    pub emitted: bool,
}

impl Table<'_> {
    pub fn rows(&self) -> usize {
        self.records().len()
    }

    pub fn headings(&self) -> Vec<Heading> {
        let heading = |title: &str| Heading { title: title.to_owned(), attribute: None };
        let mut headings = Vec::from_iter(self.trace.is_instanced().then(|| heading("instance")));
        if self.emitted {
            headings.extend([heading("from"), heading("makes")]);
        } else {
            headings.push(heading("index"));
            for input in self.inputs {
                headings.push(Heading { attribute: input.attribute, ..heading(&input.name) });
            }
        }
        headings.extend(self.records().outputs().map(|(_, output)| heading(&output.name)));
        if self.is_rasterized() {
            headings.extend([heading("NDC"), heading("window")]);
        }
        headings
    }

    pub fn row(&self, row: usize) -> Vec<String> {
        self.cells(row).into_iter().map(|cell| cell.text).collect()
    }

    pub fn cells(&self, row: usize) -> Vec<TableCell> {
        let (trace, records) = (self.trace, self.records());
        let [emitting_instance, source, _] = trace.origin(row).unwrap_or_default();
        let instance = if self.emitted { emitting_instance } else { trace.place(row).0 };
        let mut cells = Vec::from_iter(trace.is_instanced().then(|| TableCell::plain(instance)));
        if let Some((_, kind)) = trace.funnel.emitted.filter(|_| self.emitted) {
            let shape = row / kind.corners().len();
            let fate = match trace.fates.get(shape) {
                Some(Fate::Clipped) => ", clipped",
                Some(Fate::Culled) => ", culled",
                _ => "",
            };
            cells.push(TableCell::plain(format!("{} {source}", trace.funnel.primitives.1.noun())));
            cells.push(TableCell::plain(format!("{} {shape}{fate}", kind.noun())));
        } else {
            cells.push(TableCell::plain(trace.vertex(row)));
            for input in self.inputs {
                let value = input.fetch(self.scene, trace.vertex(row), instance).value;
                cells.push(
                    value.as_deref().map_or_else(|| TableCell::fault("past the end"), TableCell::numbers),
                );
            }
        }
        cells.extend(records.outputs().map(|(column, _)| TableCell::numbers(&records.value(column, row))));
        if self.is_rasterized() {
            let position = trace.clip(row);
            let pixel =
                (clip::window(self.trace.placed(position, self.size), self.size) * 10.0).round() / 10.0;
            cells.push(TableCell::numbers(&clip::ndc(position).to_array()));
            cells.push(
                clip::why_unplaced(position)
                    .map_or_else(|| TableCell::numbers(&pixel.to_array()), TableCell::fault),
            );
        }
        cells
    }

    fn records(&self) -> &Records {
        if self.emitted { self.trace.rasterized() } else { &self.trace.capture.vertices }
    }

    /// Before a geometry shader, `gl_Position` is whatever the two stages agree on.
    fn is_rasterized(&self) -> bool {
        self.emitted == self.trace.has_geometry() && !self.trace.state.rasterizer_discard
    }
}
