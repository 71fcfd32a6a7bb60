//! The clock that `time` reads.

use chrono::Local;

use crate::scene::Moment;

/// Pictures are counted for this long, so that the frame rate can be read.
const COUNTING_SECONDS: f64 = 0.5;

pub struct Clock {
    pub seconds: f64,
    pub playing: bool,
    /// Whether the user has just set it.
    pub has_jumped: bool,
    /// See [`crate::scene::Moment::began`]. It follows the wall's clock whenever this one runs.
    pub began: f64,
    /// When it last ticked, if it has run without a break since.
    last_tick: Option<f64>,
    /// Single frames that were asked for, and are yet to be gone to.
    frames_due: u32,
    pub rate: FrameRate,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            seconds: 0.0,
            playing: true,
            has_jumped: false,
            began: local_seconds(),
            last_tick: None,
            frames_due: 0,
            rate: FrameRate::default(),
        }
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

    /// A picture that depends on the frames before starts afresh, and is drawn up to that time.
    pub fn jump_to(&mut self, seconds: f64) {
        (self.seconds, self.has_jumped, self.frames_due) = (seconds, true, 0);
    }

    pub fn ask_for_frame(&mut self) {
        (self.playing, self.frames_due) = (false, self.frames_due + 1);
    }

    /// Goes on by one frame, if one is due, and says so. It is no jump: the frame builds on the one on show.
    pub fn take_frame(&mut self) -> bool {
        let is_due = self.frames_due > 0 && !self.playing;
        self.frames_due = if is_due { self.frames_due - 1 } else { 0 };
        if is_due {
            self.seconds += Moment::FRAMES_PER_SECOND.recip();
        }
        is_due
    }
}

/// How many pictures are finished in a second.
#[derive(Default)]
pub struct FrameRate {
    /// When counting began, the pictures since, and the clock's time in the last of them.
    counted: Option<(f64, u32, f64)>,
    per_second: Option<f64>,
}

impl FrameRate {
    /// `shown` is the clock's time in the picture on show, and `None` while the clock stands.
    pub fn measure(&mut self, now: f64, shown: Option<f64>) -> Option<f64> {
        match (shown, self.counted) {
            (None, _) => *self = Self::default(),
            (Some(shown), None) => self.counted = Some((now, 0, shown)),
            (Some(shown), Some((_, _, last))) if shown == last => {}
            (Some(shown), Some((since, count, _))) if now - since < COUNTING_SECONDS => {
                self.counted = Some((since, count + 1, shown));
            }
            (Some(shown), Some((since, count, _))) => {
                self.per_second = Some(f64::from(count + 1) / (now - since));
                self.counted = Some((now, 0, shown));
            }
        }
        self.per_second
    }
}

fn local_seconds() -> f64 {
    Local::now().naive_local().and_utc().timestamp_micros() as f64 / 1e6
}
