//! The clock that `time` reads.

use chrono::Local;

pub struct Clock {
    pub seconds: f64,
    pub playing: bool,
    /// Whether the user has just set it.
    pub has_jumped: bool,
    /// See [`crate::scene::Moment::began`]. It follows the wall's clock whenever this one runs.
    pub began: f64,
    /// When it last ticked, if it has run without a break since.
    last_tick: Option<f64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { seconds: 0.0, playing: true, has_jumped: false, began: local_seconds(), last_tick: None }
    }
}

impl Clock {
    /// Moves on to `now`, if it is playing and `wanted`.
    pub fn tick(&mut self, now: f64, wanted: bool) {
        let running = self.playing && wanted;
        if let Some(last) = self.last_tick.filter(|_| running) {
            self.seconds += now - last;
            self.began = local_seconds() - self.seconds;
        }
        self.last_tick = running.then_some(now);
    }
}

fn local_seconds() -> f64 {
    Local::now().naive_local().and_utc().timestamp_micros() as f64 / 1e6
}
