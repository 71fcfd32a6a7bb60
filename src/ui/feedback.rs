//! Numbering the window's frames for a picture that depends on the frame before.

use crate::scene::{Canvas, Moment, Plan, Scene};

#[derive(Default)]
pub struct Feedback {
    /// What each pass draws into. A surface that is made anew has lost what the frames before left in it.
    surfaces: Vec<(Option<usize>, Canvas)>,
    /// The revision of the data that each written buffer starts from.
    data: Vec<u64>,
    /// The last picture, if there has been one since the start.
    last: Option<Moment>,
    /// After a jump of the clock, the frames up to it are drawn again as a command draws them.
    is_replaying: bool,
    /// How many jumps and fresh starts there have been.
    pub replays: u32,
}

impl Feedback {
    /// Starts again at frame 0 if an edit has wiped a target, or changed the data of a buffer that the GPU writes.
    pub fn follow(&mut self, scene: &Scene, plan: &Plan, size: [u32; 2]) {
        let (clear, clear_depth) = Default::default();
        let canvas = |target| Canvas { clear, clear_depth, ..scene.preset().canvas(target, size) };
        let surfaces: Vec<_> = plan.passes.iter().map(|pass| (pass.target, canvas(pass.target))).collect();
        let data: Vec<_> = plan.writes.iter().map(|write| scene.buffers()[write.buffer].revision()).collect();
        if (&surfaces, &data) != (&self.surfaces, &self.data) {
            (self.surfaces, self.data) = (surfaces, data);
            (self.last, self.replays) = (None, self.replays + 1);
        }
    }

    pub fn replay(&mut self) {
        (self.last, self.is_replaying, self.replays) = (None, true, self.replays + 1);
    }

    pub fn is_replaying(&self) -> bool {
        self.is_replaying
    }

    /// The picture to draw next, when the clock says `now`. While it plays, that is the frame after the last,
    /// however long that took.
    pub fn next(&self, now: Moment) -> Moment {
        match self.last {
            _ if self.is_replaying => now,
            Some(last) if last.seconds == now.seconds => {
                Moment { frame: last.frame, delta: last.delta, ..now }
            }
            Some(last) if last.seconds < now.seconds => {
                Moment { frame: last.frame + 1, delta: now.seconds - last.seconds, ..now }
            }
            _ => Moment { frame: 0, ..now },
        }
    }

    /// `shown` is `None` where the picture could not be finished. One from before the last jump does not count.
    pub fn note_picture(&mut self, shown: Option<Moment>, replays: u32) {
        if replays == self.replays {
            (self.last, self.is_replaying) = (shown.or(self.last), false);
        }
    }
}
