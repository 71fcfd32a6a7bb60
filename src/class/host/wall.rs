//! The room as the teacher sees it: a card for each seat, and the seats grouped by what holds them up.

use std::{cmp::Reverse, sync::Arc};

use super::room::Room;
use crate::{class::sync::Entries, grading::RootCause, preset::FieldPath, scene::Picture};

#[derive(Clone, Debug)]
pub enum Standing {
    Solved,
    Stuck(RootCause),
    /// It breaks no rule, but is not as the solution has it at this place, which is part of the task.
    Differs {
        at: FieldPath,
        address: String,
    },
    Unexplained,
    NotBegun,
    NotJudged,
}

pub struct Verdict {
    pub standing: Standing,
    pub faults: Vec<String>,
    pub thumbnail: Option<Picture>,
    /// What was judged.
    pub work: Arc<Entries>,
}

pub struct SeatView {
    /// From 0.
    pub index: usize,
    pub label: String,
    pub is_present: bool,
    pub is_sharing: bool,
    pub asks_for_help: bool,
    pub has_work: bool,
    /// It may be about the work of a moment ago.
    pub verdict: Option<Arc<Verdict>>,
    pub is_current: bool,
}

pub struct Group {
    /// See [`Standing::id`].
    pub id: String,
    /// Code stands in backticks.
    pub title: String,
    /// Places in [`Wall::seats`].
    pub members: Vec<usize>,
}

pub struct Wall {
    pub seats: Vec<SeatView>,
    /// Those who have solved it, the causes from the commonest, and then the rest.
    pub groups: Vec<Group>,
}

impl Standing {
    /// The same for all in one group.
    pub fn id(&self) -> &str {
        match self {
            Self::Solved => "solved",
            Self::Stuck(cause) => cause.rule.id,
            Self::Differs { address, .. } => address,
            Self::Unexplained => "not right",
            Self::NotBegun => "not begun",
            Self::NotJudged => "not judged",
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Solved => "Solved".to_owned(),
            Self::Stuck(cause) => cause.title.clone(),
            Self::Differs { address, .. } => {
                format!("No rule is broken, but `{address}` is not as in the solution")
            }
            Self::Unexplained => "Not right yet, and no cause was found".to_owned(),
            Self::NotBegun => "Nothing changed yet".to_owned(),
            Self::NotJudged => "Could not be judged".to_owned(),
        }
    }

    /// For a card, which has room for a word or two.
    pub fn word(&self) -> &str {
        match self {
            Self::Stuck(RootCause { at, .. }) | Self::Differs { at, .. } => match at.shader() {
                Some(_) => "shader",
                None => at.last_field().map_or(self.id(), |field| field.name()),
            },
            _ => self.id(),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Solved => 0,
            Self::Stuck(_) | Self::Differs { .. } => 1,
            Self::Unexplained => 2,
            Self::NotBegun => 3,
            Self::NotJudged => 4,
        }
    }
}

impl SeatView {
    /// `None` for a student who only asks for help, and until first work has been judged.
    pub fn standing(&self) -> Option<&Standing> {
        let without_work = (self.is_sharing && !self.has_work).then_some(&Standing::NotBegun);
        self.verdict.as_ref().map(|verdict| &verdict.standing).or(without_work)
    }
}

impl Wall {
    pub(super) fn of(room: &Room) -> Self {
        let seats = room.seats.iter().enumerate().map(|(index, seat)| SeatView {
            index,
            label: seat.label(index),
            is_present: room.is_present(seat),
            is_sharing: seat.is_sharing && room.exercise.is_some(),
            asks_for_help: seat.asks_for_help && room.is_present(seat),
            has_work: seat.work.is_some(),
            verdict: seat.verdict.clone(),
            is_current: seat.verdict.as_ref().map(|verdict| Arc::as_ptr(&verdict.work))
                == seat.work.as_ref().map(Arc::as_ptr),
        });
        let is_shown =
            |seat: &SeatView| seat.has_work || seat.asks_for_help || (seat.is_sharing && seat.is_present);
        let seats: Vec<SeatView> = seats.filter(is_shown).collect();
        let mut groups: Vec<(u8, Group)> = Vec::new();
        for (place, standing) in
            seats.iter().enumerate().filter_map(|(place, seat)| Some((place, seat.standing()?)))
        {
            let (id, title) = (standing.id(), standing.title());
            let Some((_, group)) = groups.iter_mut().find(|(_, group)| group.id == id) else {
                groups.push((standing.rank(), Group { id: id.to_owned(), title, members: vec![place] }));
                continue;
            };
            group.members.push(place);
            // One student's names and numbers would not be true of the others.
            if group.title != title {
                group.title = id[..1].to_uppercase() + &id[1..].replace('-', " ");
            }
        }
        groups.sort_by_key(|(rank, group)| (*rank, Reverse(group.members.len())));
        Self { seats, groups: groups.into_iter().map(|(_, group)| group).collect() }
    }
}
