//! The vertex table as text, for the window and for the terminal alike.

use super::{Fate, InputColumn, Records, Trace, clip, shown, shown_all};
use crate::scene::Scene;

pub struct Heading {
    pub title: String,
    /// The attribute row that the column belongs to.
    pub attribute: Option<usize>,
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
            headings.extend(
                self.inputs
                    .iter()
                    .map(|input| Heading { attribute: input.attribute, ..heading(&input.name) }),
            );
        }
        headings.extend(self.records().outputs().map(|(_, output)| heading(&output.name)));
        if self.is_rasterized() {
            headings.extend([heading("NDC"), heading("window")]);
        }
        headings
    }

    pub fn row(&self, row: usize) -> Vec<String> {
        let trace = self.trace;
        let instance = if self.emitted {
            trace.origin(row).map_or(0, |[instance, ..]| instance)
        } else {
            trace.place(row).0
        };
        let mut cells = Vec::from_iter(self.trace.is_instanced().then(|| instance.to_string()));
        if let Some((_, kind)) = trace.funnel.emitted.filter(|_| self.emitted) {
            let (shape, source) =
                (row / kind.corners().len(), trace.origin(row).map_or(0, |[_, primitive, _]| primitive));
            let fate = match trace.fates.get(shape) {
                Some(Fate::Clipped) => ", clipped",
                Some(Fate::Culled) => ", culled",
                _ => "",
            };
            cells.extend([
                format!("{} {source}", trace.funnel.primitives.1.noun()),
                format!("{} {shape}{fate}", kind.noun()),
            ]);
        } else {
            cells.push(trace.vertex(row).to_string());
            let fetched =
                self.inputs.iter().map(|input| input.fetch(self.scene, trace.vertex(row), instance).value);
            cells.extend(
                fetched.map(|value| value.map_or("past the end".to_owned(), |value| shown_all(&value))),
            );
        }
        cells.extend(
            self.records().outputs().map(|(column, _)| shown_all(&self.records().value(column, row))),
        );
        if self.is_rasterized() {
            let position = trace.clip(row);
            let pixel = clip::window(position, self.size)
                .to_array()
                .map(|pixels| shown((pixels * 10.0).round() / 10.0));
            cells.push(shown_all(&clip::ndc(position).to_array()));
            cells.push(
                clip::why_unplaced(position)
                    .map_or_else(|| format!("({}, {})", pixel[0], pixel[1]), str::to_owned),
            );
        }
        cells
    }

    fn records(&self) -> &Records {
        if self.emitted { self.trace.rasterized() } else { &self.trace.capture.vertices }
    }

    /// Before a geometry shader, `gl_Position` is whatever the two stages agree on.
    fn is_rasterized(&self) -> bool {
        self.emitted == self.trace.has_geometry()
    }
}
