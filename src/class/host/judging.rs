//! Judging shared work as it comes, the longest waiting first.
//!
//! There are two judges. The quick one gives up soon and leaves that seat to the patient one, so that one
//! student's slow shader does not hold up the wall.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, PoisonError},
    time::{Duration, Instant},
};

use super::{
    Class,
    answers::work_of,
    room::{Exercise, Room, Shows},
    wall::{Standing, Verdict},
};
use crate::{
    class::{bundle, lock, lower_priority, protocol, sync::Entries},
    course::{exercise, task},
    driver::{Driver, Loss},
    grading::{Marker, Marking},
    preset::{Change, Data, Preset},
};

/// The quick judge waits this long, and as long again as it took to prepare the exercise.
const QUICK_TIME: Duration = Duration::from_millis(500);

/// The teacher's own process makes shapes, textures and zeros, so work may ask for only so many more than the exercise.
const MORE_SOURCES: usize = 8;
const MORE_ZEROS: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Quick,
    Patient,
}

struct Judge {
    exercise: Arc<Exercise>,
    /// The teacher's preset with its files loaded, and the marker; or why there are none.
    prepared: Result<(Preset, Marker), String>,
    quick_time: Duration,
}

pub fn run(class: &Class, pace: Pace) {
    lower_priority();
    let mut kept: Option<Judge> = None;
    while let Some((index, work, exercise)) = next(class, pace) {
        kept.take_if(|judge| !Arc::ptr_eq(&judge.exercise, &exercise));
        let judge = kept.get_or_insert_with(|| Judge::new(class, Arc::clone(&exercise), pace));
        let start = Instant::now();
        let judged = catch_unwind(AssertUnwindSafe(|| judge.judge(&work, pace)));
        let verdict =
            judged.unwrap_or_else(|_| Some(not_judged(&work, Loss::Panicked.sentence("judging it"))));
        let is_slow = verdict.is_none() || (pace == Pace::Patient && start.elapsed() > judge.quick_time);
        class.change_room(|room| {
            let is_current = room.exercise.as_ref().is_some_and(|now| Arc::ptr_eq(now, &exercise));
            let seat = &mut room.seats[index];
            if std::mem::take(&mut seat.is_being_judged) && is_current && seat.work.is_some() {
                seat.is_slow = is_slow;
                match verdict {
                    Some(verdict) => seat.verdict = Some(Arc::new(verdict)),
                    None => seat.waiting_since = Some(start),
                }
            }
            Shows::OnTheWall
        });
    }
}

/// Waits for a seat's work. `None` once the class is over.
fn next(class: &Class, pace: Pace) -> Option<(usize, Arc<Entries>, Arc<Exercise>)> {
    let mut room = lock(&class.room);
    while !class.progress.is_cancelled() {
        match claim(&mut room, pace) {
            Some(claimed) => return Some(claimed),
            None => room = class.room_changed.wait(room).unwrap_or_else(PoisonError::into_inner),
        }
    }
    None
}

fn claim(room: &mut Room, pace: Pace) -> Option<(usize, Arc<Entries>, Arc<Exercise>)> {
    let own = room.seats.iter_mut().enumerate().filter(|(_, seat)| seat.is_slow == (pace == Pace::Patient));
    let waiting = own.filter(|(_, seat)| seat.waiting_since.is_some() && !seat.is_being_judged);
    let (index, seat) = waiting.min_by_key(|(_, seat)| seat.waiting_since)?;
    let claimed = (index, seat.work.clone()?, room.exercise.clone()?);
    (seat.waiting_since, seat.is_being_judged) = (None, true);
    Some(claimed)
}

impl Judge {
    fn new(class: &Class, exercise: Arc<Exercise>, pace: Pace) -> Self {
        let start = Instant::now();
        let prepare = || {
            let document =
                bundle::open(&exercise.teachers, protocol::HANDOUT, None).map_err(|why| why.to_string())?;
            let progress = &class.progress;
            let marking = Marking {
                exercise: &document,
                timeout: None,
                with_pictures: false,
                keeps_work: true,
                progress,
            };
            let mut driver = Driver::default();
            // Mesa's software driver would take every core.
            driver.environment = &[("LP_NUM_THREADS", "0")];
            let marker = Marker::new(marking, driver).map_err(|why| why.to_string())?;
            Ok((document.preset().clone(), marker))
        };
        let (mut prepared, quick_time) = (prepare(), QUICK_TIME + start.elapsed());
        if let (Ok((_, marker)), Pace::Quick) = (&mut prepared, pace) {
            marker.timeout = quick_time;
        }
        Self { exercise, prepared, quick_time }
    }

    /// `None` where the quick judge has given up.
    fn judge(&mut self, sent: &Arc<Entries>, pace: Pace) -> Option<Verdict> {
        let (teachers, marker) = match &mut self.prepared {
            Ok(prepared) => prepared,
            Err(why) => return Some(not_judged(sent, format!("Nothing can be judged: {why}."))),
        };
        let work = work_of(sent, &self.exercise).map_err(|why| format!("It cannot be read: {why}."));
        let work = match work.and_then(|work| within_limits(work, teachers)) {
            Ok(work) => work,
            Err(why) => return Some(not_judged(sent, why)),
        };
        let mark = marker.mark(work);
        if pace == Pace::Quick && marker.has_timed_out() {
            return None;
        }
        let standing = match mark.root_cause.clone() {
            _ if !mark.is_judged => Standing::NotJudged,
            _ if mark.passed() => Standing::Solved,
            _ if mark.changes.as_ref().is_some_and(Vec::is_empty) => Standing::NotBegun,
            Some(cause) => Standing::Stuck(cause),
            None => mark.work.and_then(|work| difference(&work, teachers)).unwrap_or(Standing::Unexplained),
        };
        Some(Verdict { standing, faults: mark.faults, thumbnail: mark.thumbnail, work: Arc::clone(sent) })
    }
}

/// The first place that the solution changes, and at which the work is not the solution.
fn difference(work: &Preset, exercise: &Preset) -> Option<Standing> {
    let (start, solution) = exercise::start(exercise).zip(exercise::solved(exercise))?;
    let differs = |address: &&str| task::differs_at(address, &solution, work).is_ok_and(|differs| differs);
    let changes = start.changes_to(&solution);
    let address = changes.iter().map(Change::address).find(differs)?;
    // With only one draw, its name says nothing.
    let within_draw =
        address.split_once("].").filter(|_| address.starts_with("draws") && start.draws.len() == 1);
    let shown = within_draw.map_or(address, |(_, rest)| rest).to_owned();
    Some(Standing::Differs { at: solution.path_of(address).ok()?, address: shown })
}

fn not_judged(work: &Arc<Entries>, why: String) -> Verdict {
    Verdict { standing: Standing::NotJudged, faults: vec![why], thumbnail: None, work: Arc::clone(work) }
}

/// The work with the exercise's files. No file of a student's is decoded unasked: a small one may hold many pixels.
fn within_limits(work: Preset, exercise: &Preset) -> Result<Preset, String> {
    let demands = |preset: &Preset| {
        let data = || preset.buffers.iter().map(|buffer| &buffer.data);
        let zeros = data().map(|data| if let Data::Zeros(bytes) = data { u64::from(*bytes) } else { 0 });
        (data().filter(|data| data.text().is_none()).count() + preset.textures.len(), zeros.sum::<u64>())
    };
    let scenes = exercise.other_scenes();
    let most = scenes.iter().map(demands).fold(demands(exercise), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let (sources, zeros) = demands(&work);
    let what = match () {
        () if work.embedded.iter().any(|(name, file)| exercise.embedded.get(name) != Some(file)) => {
            "files of its own"
        }
        () if sources > most.0 + MORE_SOURCES || zeros > most.1 + MORE_ZEROS => {
            "far more data than the exercise"
        }
        () => {
            let mut assets = exercise.assets.clone();
            assets.0.retain(|name, _| work.embedded.contains_key(name));
            return Ok(Preset { assets, ..work });
        }
    };
    Err(format!("It has {what}, so it is not judged here. Open it, or collect and grade it."))
}
