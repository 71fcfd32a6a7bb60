//! Which of a preset's pictures is meant.

use chrono::{DateTime, Datelike};
use serde::{Deserialize, Serialize};

use crate::preset::{
    Preset,
    limits::{self, OverLimit},
    with_defaults,
};

const DAY_SECONDS: f64 = 86_400.0;

/// Commands start their clock here, so that a date never changes their picture.
const YEAR_2000: f64 = 946_684_800.0;

/// What a picture depends on besides its preset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Width and height in pixels.
    pub size: [u32; 2],
    pub seconds: f64,
    /// Counts from 0. A target's `Previous` is what the frame before this one left.
    pub frame: u64,
    /// Seconds since the frame before.
    pub delta: f64,
    /// In pixels from the bottom left.
    pub mouse: [f64; 2],
    /// The pixel that the mouse was last dragged to, and the one where it was pressed. The third number is
    /// negative once it is let go, and the fourth after the frame of the press.
    pub drag: [f64; 4],
    /// When the clock stood at 0, in seconds since 1970 began in the local time zone.
    pub began: f64,
    /// The target that is looked at in place of the picture.
    pub target: Option<usize>,
    pub look: Look,
}

with_defaults! {
    /// How a target, or the picture, is turned into colours to look at.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Look {
        pub plane: Plane,
        /// The face or the layer.
        pub layer: u32,
        /// One of red, green, blue and alpha, as grey.
        pub channel: Option<usize>,
        /// The values that are shown as black and as white.
        pub range: [f32; 2] = [0.0, 1.0],
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Plane {
    /// A target with no colour shows its depth.
    #[default]
    Color,
    Depth,
    /// The distance from the camera's near plane, at 0, to its far plane, at 1.
    LinearDepth,
    Stencil,
}

impl Moment {
    /// Frames follow the clock at this rate, so that one time always gives one picture.
    pub const FRAMES_PER_SECOND: f64 = 60.0;

    pub fn new(size: [u32; 2], seconds: f64) -> Self {
        let frame = (seconds * Self::FRAMES_PER_SECOND + 1e-6) as u64;
        Self {
            size,
            seconds,
            frame,
            delta: Self::FRAMES_PER_SECOND.recip(),
            mouse: [0.0; 2],
            drag: [0.0; 4],
            began: YEAR_2000,
            target: None,
            look: Look::default(),
        }
    }

    pub fn check_size(&self) -> Result<(), OverLimit> {
        Err(OverLimit(match (self.size, limits::PICTURE_SIDE) {
            ([width, height], most) if width.max(height) > most => {
                format!("the size is {width}x{height}, and the limit is {most} pixels a side")
            }
            ([0, _] | [_, 0], _) => "a picture needs a width and a height of at least 1".to_owned(),
            _ => return Ok(()),
        }))
    }

    /// An earlier frame of a clock that has kept its pace.
    pub fn at_frame(self, frame: u64) -> Self {
        Self { frame, seconds: self.seconds - self.frame.saturating_sub(frame) as f64 * self.delta, ..self }
    }

    /// From 0 to 1. Until the mouse has been over the picture it is in the middle, as on GLSL Sandbox.
    pub fn mouse_share(&self) -> [f64; 2] {
        match self.mouse {
            [0.0, 0.0] => [0.5; 2],
            [x, y] => [x / f64::from(self.size[0]), y / f64::from(self.size[1])],
        }
    }

    /// The year, the month from 0, the day from 1, and the seconds since midnight.
    pub fn date(&self) -> [f64; 4] {
        let now = self.began + self.seconds;
        let day = DateTime::from_timestamp(now.floor() as i64, 0).unwrap_or_default();
        [day.year().into(), day.month0().into(), day.day().into(), now.rem_euclid(DAY_SECONDS)]
    }

    /// The size of the picture, or of the target that is looked at in its place.
    pub fn size_in_view(&self, preset: &Preset) -> [u32; 2] {
        preset.canvas(self.target, self.size).size
    }
}
