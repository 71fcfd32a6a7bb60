//! Numbering the window's frames for a picture that depends on the frame before.

use crate::{
    preset::Rgba,
    scene::{Canvas, Moment, Plan, Scene},
};

#[derive(Default)]
pub struct Feedback {
    /// What each pass draws into. A surface that is made anew has lost what the frames before left in it.
    surfaces: Vec<(Option<usize>, Canvas)>,
    /// The last picture, if there has been one since the start.
    last: Option<Moment>,
    /// After a jump of the clock, the frames up to it are drawn again as a command draws them.
    is_replaying: bool,
}

impl Feedback {
    /// Starts again at frame 0 if an edit has wiped a target.
    pub fn follow(&mut self, scene: &Scene, plan: &Plan, size: [u32; 2]) {
        let canvas = |target| Canvas { clear: Rgba::default(), ..scene.preset().canvas(target, size) };
        let surfaces: Vec<_> = plan.passes.iter().map(|pass| (pass.target, canvas(pass.target))).collect();
        if surfaces != self.surfaces {
            (self.surfaces, self.last) = (surfaces, None);
        }
    }

    pub fn replay(&mut self) {
        (self.last, self.is_replaying) = (None, true);
    }

    pub fn is_replaying(&self) -> bool {
        self.is_replaying
    }

    /// The picture to draw next, when the clock says `now`. While it plays, that is the frame after the last,
    /// however long that took.
    pub fn next(&self, now: Moment) -> Moment {
        match self.last {
            last if self.is_replaying => now.at_frame(last.map_or(0, |last| last.frame + 1).min(now.frame)),
            Some(last) if last.seconds == now.seconds => {
                Moment { frame: last.frame, delta: last.delta, ..now }
            }
            Some(last) if last.seconds < now.seconds => {
                Moment { frame: last.frame + 1, delta: now.seconds - last.seconds, ..now }
            }
            _ => Moment { frame: 0, ..now },
        }
    }

    /// `shown` is `None` where the picture could not be finished, which ends a replay.
    pub fn note_picture(&mut self, shown: Option<Moment>, clock_seconds: f64) {
        self.last = shown.or(self.last);
        self.is_replaying &= shown.is_some_and(|shown| shown.seconds < clock_seconds);
    }

    /// What to say on the picture.
    pub fn notice(&self, clock_seconds: f64) -> Option<String> {
        let share = self.last.map_or(0.0, |last| last.seconds / clock_seconds).clamp(0.0, 1.0);
        self.is_replaying
            .then(|| format!("Drawing the frames up to {clock_seconds:.2} s: {:.0}%", 100.0 * share))
    }
}
