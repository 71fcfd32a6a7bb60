//! The ways in which a request goes unanswered.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};

use crate::{
    gpu::GlError,
    preset::{Field, FieldPath, limits},
    scene::{Problem, ProblemKind},
};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Loss {
    #[error("{0}")]
    NoContext(GlError),
    #[error("the graphics driver crashed")]
    Crashed,
    #[error("the graphics driver took over {} GiB of memory and was stopped; look for a huge array, or loops and calls that multiply", limits::DRIVER_BYTES >> 30)]
    OutOfMemory,
    #[error("the graphics driver gave no answer in {} s and was stopped; --timeout gives it longer", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("it was cancelled")]
    Cancelled,
    #[error("Vertexlab failed at it, which is a bug")]
    Panicked,
}

impl Loss {
    /// `doing` completes "While …", as in "compiling the shaders".
    pub fn sentence(&self, doing: &str) -> String {
        match self {
            Self::NoContext(error) => format!("Nothing can be drawn: {error}"),
            _ => format!("While {doing}, {self}."),
        }
    }

    pub fn problem(&self, doing: &str) -> Problem {
        Problem::new(ProblemKind::DriverStopped, FieldPath::root(Field::DRAWS), self.sentence(doing))
    }
}

/// Lets another thread call work off. No further request is sent then, and one that is under way has only so long.
#[derive(Clone, Default)]
pub struct Cancel {
    is_requested: Arc<AtomicBool>,
    grace_millis: Arc<AtomicU64>,
}

impl Cancel {
    /// The process is ended if its request takes longer than `grace` in all. Most end sooner, and keep their process.
    pub fn request(&self, grace: Duration) {
        let grace = self.grace().map_or(grace, |earlier| earlier.min(grace));
        self.grace_millis.store(grace.as_millis() as u64, Ordering::SeqCst);
        self.is_requested.store(true, Ordering::SeqCst);
    }

    /// The time that a request under way may take; `None` until the work is called off.
    pub fn grace(&self) -> Option<Duration> {
        let is_requested = self.is_requested.load(Ordering::SeqCst);
        is_requested.then(|| Duration::from_millis(self.grace_millis.load(Ordering::SeqCst)))
    }
}

/// Setting the flag ends the process at once.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(is_requested: Arc<AtomicBool>) -> Self {
        Self { is_requested, ..Self::default() }
    }
}
