//! A live class: a [`Host`] in the teacher's program, and a [`Follower`] or a page for each student.
//!
//! Each side has a map of named texts, and `sync` keeps a copy of it on the other side. `protocol` says what the
//! entries hold. So there are no events to miss: whoever joins late, or comes back, is sent what they lack.

pub mod bundle;
mod follower;
mod host;
pub mod limits;
mod link;
mod page;
pub mod protocol;
mod refusal;
mod socket;
pub mod sync;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

pub use follower::{Connection, Followed, Follower, Membership};
pub use host::{
    Group, Host, HostError, Publication, SeatView, Settings, Showing, Standing, Store, Verdict, Wall,
    Withheld, is_collected_answer, lasting_code,
};
pub use link::{Code, Link, LinkError, USUAL_PORT, reachable_addresses};
pub use page::PageStyle;

/// Called from any thread when there is something new to show.
pub type Notify = Arc<dyn Fn() + Send + Sync>;

/// A thread that panicked over one student's work must not end the class.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a value, and gives it with all that has piled up. `None` once the senders have gone.
fn receive_all<T>(receiver: &mpsc::Receiver<T>) -> Option<Vec<T>> {
    Some([receiver.recv().ok()?].into_iter().chain(receiver.try_iter()).collect())
}

/// Work in the background gives way to the teacher's typing, as do the processes that this thread starts. Only on
/// Linux is that a setting of the thread.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}
