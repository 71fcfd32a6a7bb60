//! One value that follows its key.

use std::time::{Duration, Instant};

use super::lane::{Lane, Outcome, Task};
use crate::driver::Driver;

/// When the work for a new key may begin.
#[derive(Clone, Copy)]
pub enum Start {
    Now,
    /// Once the key has stayed the same for so many seconds.
    WhenStill(f64),
    /// Once nothing has been edited for so many seconds, whatever the clock and the mouse do.
    AfterEdits(f64),
    NotYet,
}

/// Work that is under way for an older key goes on unless an edit calls it off. So a value that is slower than its
/// key changes still follows it.
pub struct Derived<K, V> {
    /// The key that is wanted, and since when.
    wanted: Option<(K, f64)>,
    running: Option<(K, Task<V>, Instant)>,
    /// Work that panicked has no value.
    done: Option<(K, Option<V>)>,
    took: Duration,
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self { wanted: None, running: None, done: None, took: Duration::ZERO }
    }
}

impl<K: Clone + PartialEq + Send + 'static, V: Send + 'static> Derived<K, V> {
    /// Wants the value for `key`, which `work` gives. Says whether some value has just come.
    pub fn update(
        &mut self,
        lane: &Lane,
        key: K,
        start: Start,
        work: impl FnOnce(&mut Driver, &K) -> V + Send + 'static,
    ) -> bool {
        let (has_come, now) = (self.receive(Duration::ZERO), lane.now());
        let since =
            self.wanted.as_ref().filter(|(wanted, _)| *wanted == key).map_or(now, |(_, since)| *since);
        self.wanted = Some((key.clone(), since));
        if self.is_current() || self.running.is_some() {
            return has_come;
        }
        let due = match start {
            Start::Now => now,
            Start::WhenStill(seconds) => since + seconds,
            Start::AfterEdits(seconds) => lane.edited_at.get() + seconds,
            Start::NotYet => return has_come,
        };
        if now < due {
            lane.ctx.request_repaint_after(Duration::from_secs_f64(due - now));
            return has_come;
        }
        let patience = lane.patience.get();
        let is_worth_waiting = patience == Duration::MAX || (self.took <= patience && !lane.is_busy());
        let sent = key.clone();
        self.running = Some((key, lane.send(move |driver| work(driver, &sent)), Instant::now()));
        has_come | self.receive(if is_worth_waiting { patience } else { Duration::ZERO })
    }

    /// Waits so long for work that is under way. Says whether its value has come.
    pub fn receive(&mut self, patience: Duration) -> bool {
        let Some(outcome) = self.running.as_ref().and_then(|(_, task, _)| task.wait(patience)) else {
            return false;
        };
        let Some((key, _, started)) = self.running.take() else { return false };
        let (value, took) = match outcome {
            Outcome::Done(value, took) => (Some(value), took),
            Outcome::Panicked => (None, Duration::ZERO),
            Outcome::Cancelled => {
                self.took = self.took.max(started.elapsed());
                return false;
            }
        };
        (self.done, self.took) = (Some((key, value)), took);
        true
    }

    /// Whether the work for the key that is wanted has ended.
    pub fn is_current(&self) -> bool {
        self.wanted().zip(self.done.as_ref()).is_some_and(|(wanted, (done, _))| wanted == done)
    }
}

impl<K, V> Derived<K, V> {
    pub fn wanted(&self) -> Option<&K> {
        self.wanted.as_ref().map(|(key, _)| key)
    }

    /// The last value, with the key that it is for. That may be an older one.
    pub fn last(&self) -> Option<(&K, &V)> {
        self.done.as_ref().and_then(|(key, value)| Some((key, value.as_ref()?)))
    }

    pub fn value(&self) -> Option<&V> {
        self.last().map(|(_, value)| value)
    }

    /// Takes the last value away, so that it is worked out again if it is still wanted.
    pub fn take(&mut self) -> Option<(K, V)> {
        self.done.take_if(|(_, value)| value.is_some()).and_then(|(key, value)| Some((key, value?)))
    }

    /// How long the work that is under way has taken so far.
    pub fn running_for(&self) -> Option<Duration> {
        self.running.as_ref().map(|(.., started)| started.elapsed())
    }

    /// How long the last work took.
    pub fn took(&self) -> Duration {
        self.took
    }

    /// Nothing is wanted any more.
    pub fn clear(&mut self) {
        (self.wanted, self.running, self.done) = (None, None, None);
    }
}
