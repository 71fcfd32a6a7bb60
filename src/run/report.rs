//! What there is to know of a run besides its preset: the calls, each with its line and with what came of it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use super::{Place, sources::Sources};
use crate::{
    calls::{Frame, Listed, Logged, Mark, Mistake, Names, Note, Object, listed},
    preset::FieldPath,
    scene::{Picture, Plan, Scene},
};

pub struct Report {
    /// `python3 main.py, frame 3`
    pub title: String,
    /// As the program drew it.
    pub picture: Option<Arc<Picture>>,
    /// Whether the preset gives that picture, and if not, a clause that says what there is instead.
    pub verdict: Result<(), String>,
    pub calls: Arc<Calls>,
}

#[derive(Default)]
pub struct Calls {
    pub rows: Vec<Row>,
    /// How many of the rows come before the frame.
    pub set_up: usize,
    pub names: Names,
    /// The shaders' inputs, by program and location.
    pub inputs: HashMap<(u32, u32), String>,
}

pub struct Row {
    pub logged: Logged,
    pub place: Option<Place>,
    /// How many entries of the preset's `draws` are done after it, and whether it makes the last of them.
    pub draws_done: usize,
    pub is_draw: bool,
    /// Why it has less effect than it seems to, in a few words.
    pub remark: Option<String>,
    pub mistake: Option<String>,
    /// The parts of the preset that it has given.
    pub fields: Vec<FieldPath>,
}

impl Calls {
    /// `draws` has the call of each entry of the preset's.
    pub(super) fn new(
        frame: &Frame,
        sources: &mut Sources<'_>,
        names: Names,
        draws: &[Mark],
        origins: &[(FieldPath, Mark)],
        mistakes: &[Mistake],
    ) -> Self {
        let used: HashSet<Object> = frame.used_objects();
        let mut row = |logged: &Logged| {
            let (at, call) = (logged.at, &logged.call);
            let remark = match logged.note {
                _ if call.error != 0 => Some("refused".to_owned()),
                Some(Note::Replaced(by)) => Some(
                    sources
                        .place(by)
                        .map_or("replaced".to_owned(), |it| format!("replaced at line {}", it.line)),
                ),
                Some(Note::NoLocation) => Some("no such uniform".to_owned()),
                Some(Note::Masked) => Some("masked".to_owned()),
                None => logged
                    .upload()
                    .filter(|it| !used.contains(&Object::Buffer(it.0)))
                    .map(|_| "not read".to_owned()),
            };
            // A mistake is found in the first frame that has it, and these calls may be a later one's.
            let is_here = |other: Mark| other == at || (at.stack != 0 && other.stack == at.stack);
            let fields = origins.iter().filter(|(_, origin)| *origin == at).map(|(field, _)| field.clone());
            let draws_done = draws.iter().take_while(|draw| **draw <= at).count();
            Row {
                logged: logged.clone(),
                place: sources.place(at),
                draws_done,
                is_draw: draws[..draws_done].last() == Some(&at),
                remark,
                mistake: mistakes
                    .iter()
                    .find(|mistake| is_here(mistake.at))
                    .map(|mistake| mistake.cause.clone()),
                fields: fields.collect(),
            }
        };
        let [mut rows, in_frame] =
            [&frame.set_up, &frame.calls].map(|calls| Vec::from_iter(calls.iter().map(&mut row)));
        // A library that loads a function at its first use makes the first frame's calls look like others.
        let mut origin = |row: &Row| {
            let lines =
                sources.stack(row.logged.at).iter().map(|place| (place.file.label.clone(), place.line));
            (row.logged.call.name(), Vec::from_iter(lines))
        };
        let repeated: HashSet<_> = in_frame.iter().map(&mut origin).collect();
        rows.retain(|row| row.place.is_none() || row.mistake.is_some() || !repeated.contains(&origin(row)));
        let set_up = rows.len();
        rows.extend(in_frame);
        let inputs = frame.shadings().flat_map(|(_, shading)| {
            let inputs = shading.program.build.linked.inputs.iter();
            inputs.map(|input| ((shading.program.name, input.location), input.name.clone()))
        });
        Self { rows, set_up, names, inputs: inputs.collect() }
    }

    /// A preset's own calls, for a picture of that size.
    pub fn of_preset(scene: &Scene, plan: &Plan, size: [u32; 2]) -> Self {
        let Listed { set_up, frame, names } = listed(scene, plan, size);
        let inputs =
            set_up.iter().map(|logged| &logged.call).filter(|call| call.name() == "glBindAttribLocation");
        let inputs = inputs
            .map(|call| ((call.unsigned("program"), call.unsigned("index")), call.text("name").to_owned()));
        let (inputs, count, mut draws_done) = (inputs.collect(), set_up.len(), 0);
        let rows = set_up.into_iter().map(|logged| (logged, None)).chain(frame).map(|(logged, entry)| {
            let is_draw = ["glDrawArrays", "glDrawElements", "glDispatch"]
                .iter()
                .any(|it| logged.call.name().starts_with(it));
            draws_done = entry.map_or(draws_done, |entry| draws_done.max(entry + usize::from(is_draw)));
            Row { logged, place: None, draws_done, is_draw, remark: None, mistake: None, fields: Vec::new() }
        });
        Self { rows: rows.collect(), set_up: count, names, inputs }
    }

    /// The row that has given the smallest part of the preset that holds a field.
    pub fn row_giving(&self, at: &FieldPath) -> Option<usize> {
        let given = self
            .rows
            .iter()
            .enumerate()
            .flat_map(|(index, row)| row.fields.iter().map(move |field| (index, field)));
        let around = given.filter(|(_, field)| at.starts_with(field));
        around.reduce(|a, b| if b.1.starts_with(a.1) { b } else { a }).map(|(index, _)| index)
    }

    /// The source files that calls were made from.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.rows.iter().filter_map(|row| row.place.as_ref()?.file.path.clone()).collect()
    }

    /// What a buffer holds after a row, if a call up to there has said.
    pub fn buffer_bytes(&self, buffer: u32, row: usize) -> Option<usize> {
        let uploads = self.rows.iter().take(row + 1).filter_map(|row| row.logged.upload());
        uploads.rev().find(|upload| upload.0 == buffer).map(|(_, bytes)| bytes)
    }

    /// The row that is most like a row of another run's calls: the same function, and as many of those before it.
    pub fn row_like(&self, other: &Self, row: usize) -> Option<usize> {
        let key = |calls: &Self, row: usize| (calls.rows[row].logged.call.name(), row < calls.set_up);
        let nth = (0..row).filter(|&earlier| key(other, earlier) == key(other, row)).count();
        (0..self.rows.len()).filter(|&own| key(self, own) == key(other, row)).take(nth + 1).last()
    }
}
