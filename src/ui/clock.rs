//! The clock that `time` reads.

pub struct Clock {
    pub seconds: f64,
    pub playing: bool,
    /// When it last ticked, if it has run without a break since.
    last_tick: Option<f64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { seconds: 0.0, playing: true, last_tick: None }
    }
}

impl Clock {
    /// Moves on to `now`, if it is playing and `wanted`.
    pub fn tick(&mut self, now: f64, wanted: bool) {
        let running = self.playing && wanted;
        if let Some(last) = self.last_tick.filter(|_| running) {
            self.seconds += now - last;
        }
        self.last_tick = running.then_some(now);
    }
}
