//! What a lesson does to the fields: one is pointed at, some are locked, or any can be picked.

use std::ops::Range;

use egui::{Context, Id};

use super::Page;
use crate::{
    course::{
        self, exercise,
        steps::{self, Spot},
        task,
    },
    preset::{ChangeError, Field, FieldPath, Preset},
    ui::panels::Pane,
};

#[derive(Default)]
pub struct Guide {
    pub spot: Option<Spot>,
    locked: Vec<FieldPath>,
    /// What in the lesson's file does not fit its scenes.
    pub misfits: Vec<String>,
    /// Whether the reader's edits have done what the step asks them to try.
    pub has_done_task: bool,
    /// While a teacher chooses a field, a click on one picks it and changes nothing.
    pub is_picking: bool,
}

/// How one field is to look and behave.
#[derive(Clone, Default)]
pub struct Look {
    pub is_pointed_at: bool,
    pub pointed_line: Option<u32>,
    pub is_locked: bool,
    /// The field, while it can be picked.
    pub pickable: Option<FieldPath>,
}

impl Look {
    pub fn is_inert(&self) -> bool {
        self.is_locked || self.pickable.is_some()
    }
}

impl Guide {
    pub fn of(stored: &Preset, shown: &Preset, page: Page) -> Self {
        let step = shown.steps.get(page.step().wrapping_sub(1));
        let point = step.and_then(|step| step.point.as_ref());
        let on_show = |at: FieldPath| users(shown, &at).next().unwrap_or(at);
        let spot = point.and_then(|point| Spot::of(point, shown).ok()).map(|spot| match spot {
            Spot::Field(at) => Spot::Field(on_show(at)),
            Spot::Line { at, line } => Spot::Line { at: on_show(at), line },
            bytes => bytes,
        });
        let mut locked = if page == Page::Own { exercise::locked(shown) } else { Vec::new() };
        locked.extend(locked.iter().flat_map(|at| users(shown, at)).collect::<Vec<_>>());
        let is_here =
            |misfit: &ChangeError| misfit.at.index_in(Field::STEPS).is_none_or(|index| index < page.step());
        let misfits = course::misfits(stored).into_iter().filter(is_here).map(|misfit| misfit.why).collect();
        let has_done_task = step.and_then(|step| step.task.as_ref()?.until.as_ref()).is_some_and(|until| {
            let (written, edited) = steps::scenes(stored, page.step(), &mut Vec::new());
            task::is_done(until, &written, &edited) == Ok(true)
        });
        Self { spot, locked, misfits, has_done_task, is_picking: false }
    }

    pub fn look(&self, at: &FieldPath) -> Look {
        Look {
            is_pointed_at: matches!(&self.spot, Some(Spot::Field(pointed)) if at.starts_with(pointed) || pointed.starts_with(at)),
            pointed_line: match &self.spot {
                Some(Spot::Line { at: pointed, line }) if pointed == at => Some(*line),
                _ => None,
            },
            is_locked: self.is_locked(at),
            pickable: self.is_picking.then(|| at.clone()),
        }
    }

    pub fn is_locked(&self, at: &FieldPath) -> bool {
        self.locked.iter().any(|lock| at.starts_with(lock))
    }

    pub fn pointed_bytes(&self, buffer: usize) -> Option<&Range<usize>> {
        match &self.spot {
            Some(Spot::Bytes { buffer: pointed, bytes }) if *pointed == buffer => Some(bytes),
            _ => None,
        }
    }

    pub fn points_at_bytes(&self, buffer: usize, bytes: &Range<usize>) -> bool {
        self.pointed_bytes(buffer)
            .is_some_and(|pointed| pointed.start < bytes.end && bytes.start < pointed.end)
    }

    pub fn pointed_pane(&self) -> Option<Pane> {
        Some(match self.spot.as_ref()? {
            Spot::Field(at) | Spot::Line { at, .. } => Pane::showing(at),
            Spot::Bytes { .. } => Pane::Memory,
        })
    }
}

/// The stages whose shader is written out within `at`: an entry of `shaders` is on show only as theirs.
fn users<'a>(preset: &'a Preset, at: &FieldPath) -> impl Iterator<Item = FieldPath> + use<'a> {
    let at = at.clone();
    let within =
        preset.stages().filter(move |&(draw, stage, _)| preset.source_path(draw, stage).starts_with(&at));
    within.map(|(draw, stage, _)| FieldPath::stage(draw, stage))
}

/// A field is laid out far from the panel that asked for it, so the answer travels in egui's memory.
pub fn pick(ctx: &Context, spot: Spot) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("picked"), Some(spot)));
    ctx.request_repaint();
}

pub fn take_pick(ctx: &Context) -> Option<Spot> {
    ctx.data_mut(|data| data.remove_temp(Id::unique("picked"))).flatten()
}
