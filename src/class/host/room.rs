//! What students have told the teacher: their names, their work and their votes. None of it is sent to any of them.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Instant,
};

use serde::{Deserialize, Serialize};

use super::wall::Verdict;
use crate::class::{
    limits,
    protocol::{self, Wishes},
    sync::Entries,
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    /// Those who have shared or asked for help. A seat's number is its place here.
    pub seats: Vec<Seat>,
    /// By a poll's id, and then by a student's key.
    votes: BTreeMap<String, BTreeMap<String, usize>>,
    /// The id of the poll that takes votes, and how many choices it has.
    pub open_poll: Option<(String, usize)>,
    pub exercise: Option<Arc<Exercise>>,
    /// Whether there is work that no folder holds.
    pub has_uncollected: bool,
    /// How many connections each key has.
    #[serde(skip)]
    present: HashMap<String, usize>,
    #[serde(skip)]
    pub browsers: usize,
    #[serde(skip)]
    pub wanting_stills: usize,
}

/// What is handed out.
#[derive(Clone, Serialize, Deserialize)]
pub struct Exercise {
    pub id: String,
    /// The teacher's file with its solution, as a bundle.
    pub teachers: Entries,
    /// The files of the students' copy, which their work may name.
    pub files: Entries,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    pub key: String,
    pub name: String,
    pub is_sharing: bool,
    pub work: Option<Arc<Entries>>,
    #[serde(skip)]
    pub asks_for_help: bool,
    /// It may be about earlier work.
    #[serde(skip)]
    pub verdict: Option<Arc<Verdict>>,
    /// When the oldest edit came that no judge has taken up.
    #[serde(skip)]
    pub waiting_since: Option<Instant>,
    #[serde(skip)]
    pub is_being_judged: bool,
    #[serde(skip)]
    pub is_slow: bool,
}

/// Where a change shows.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Shows {
    Nowhere,
    OnTheWall,
    Everywhere,
}

impl Room {
    pub fn joined(&self) -> usize {
        self.present.len()
    }

    pub fn is_present(&self, seat: &Seat) -> bool {
        self.present.contains_key(&seat.key)
    }

    pub fn enter(&mut self, key: &str, is_browser: bool) -> Shows {
        *self.present.entry(key.to_owned()).or_default() += 1;
        self.browsers += usize::from(is_browser);
        Shows::Everywhere
    }

    pub fn leave(&mut self, key: &str, is_browser: bool, wanted_stills: bool) -> Shows {
        self.present.entry(key.to_owned()).and_modify(|count| *count -= 1);
        self.present.retain(|_, count| *count > 0);
        self.browsers -= usize::from(is_browser);
        self.wanting_stills -= usize::from(wanted_stills);
        Shows::Everywhere
    }

    /// Takes in all that one student has sent.
    pub fn take(&mut self, key: &str, wishes: &Wishes, sent: &Entries) -> Shows {
        let has_voted = self.vote(key, wishes);
        let is_for_exercise = self.exercise.as_ref().is_some_and(|exercise| exercise.id == wishes.exercise);
        let Some(index) = self.seat_of(key, wishes.is_sharing || wishes.asks_for_help) else {
            return if has_voted { Shows::Everywhere } else { Shows::Nowhere };
        };
        let (seat, name) = (&mut self.seats[index], protocol::label(&wishes.name, limits::NAME_CHARACTERS));
        let mut is_changed = (&seat.name, seat.is_sharing) != (&name, wishes.is_sharing);
        let has_asked =
            std::mem::replace(&mut seat.asks_for_help, wishes.asks_for_help) != wishes.asks_for_help;
        (seat.name, seat.is_sharing) = (name, wishes.is_sharing);
        let mut work = sent.clone();
        work.remove(protocol::WISHES);
        if !seat.is_sharing {
            seat.clear();
        } else if is_for_exercise && work.contains_key(protocol::WORK) && seat.work.as_deref() != Some(&work)
        {
            seat.work = Some(Arc::new(work));
            seat.waiting_since.get_or_insert_with(Instant::now);
            (is_changed, self.has_uncollected) = (true, true);
        }
        match () {
            () if has_voted || has_asked => Shows::Everywhere,
            () if is_changed => Shows::OnTheWall,
            () => Shows::Nowhere,
        }
    }

    /// When all seats are taken, one is given away whose student has gone and left no work.
    fn seat_of(&mut self, key: &str, is_wanted: bool) -> Option<usize> {
        let own = self.seats.iter().position(|seat| seat.key == key);
        if own.is_some() || !is_wanted {
            return own;
        }
        if self.seats.len() < limits::STUDENTS {
            self.seats.push(Seat { key: key.to_owned(), ..Seat::default() });
            return Some(self.seats.len() - 1);
        }
        let free = self.seats.iter().position(|seat| seat.work.is_none() && !self.is_present(seat))?;
        self.seats[free] = Seat { key: key.to_owned(), ..Seat::default() };
        Some(free)
    }

    /// Says whether that has changed the count.
    fn vote(&mut self, key: &str, wishes: &Wishes) -> bool {
        let Some(((poll, choice), (open, choices))) = wishes.vote.as_ref().zip(self.open_poll.as_ref())
        else {
            return false;
        };
        if poll != open || choice >= choices {
            return false;
        }
        let votes = self.votes.entry(poll.clone()).or_default();
        (votes.len() < limits::STUDENTS || votes.contains_key(key))
            && votes.insert(key.to_owned(), *choice) != Some(*choice)
    }

    /// For each choice, how many took it.
    pub fn tally(&self, poll: &protocol::Poll<'_>) -> Vec<usize> {
        let votes = || self.votes.get(&poll.id).into_iter().flat_map(BTreeMap::values);
        (0..poll.asked.choices.len()).map(|choice| votes().filter(|&&vote| vote == choice).count()).collect()
    }

    /// Work on the same exercise stays, and is judged again.
    pub fn hand_out(&mut self, exercise: Arc<Exercise>) {
        if self.exercise.as_ref().is_none_or(|old| old.id != exercise.id) {
            self.seats.iter_mut().for_each(Seat::clear);
            self.has_uncollected = false;
        }
        self.exercise = Some(exercise);
        for seat in self.seats.iter_mut().filter(|seat| seat.work.is_some()) {
            (seat.waiting_since, seat.verdict) = (Some(Instant::now()), None);
        }
    }
}

impl Seat {
    fn clear(&mut self) {
        (self.work, self.verdict, self.waiting_since, self.is_slow) = Default::default();
    }

    /// `index` is its place among the seats.
    pub fn label(&self, index: usize) -> String {
        if self.name.is_empty() { format!("Seat {}", index + 1) } else { self.name.clone() }
    }
}
