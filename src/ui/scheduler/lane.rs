//! A thread with a driver of its own, which does one task after another.

use std::{
    cell::Cell,
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use egui::{Context, mutex::Mutex};

use crate::{
    driver::{Cancel, Driver, Loss},
    gpu,
};

/// Short enough that a graphics card can draw the window in between.
const SLICE: Duration = Duration::from_millis(60);

/// A process takes some 50 MB, so it is ended after this long with no task. One that has been slow is kept longer.
const IDLE: Duration = Duration::from_millis(1500);
const IDLE_PER_BUSY: u32 = 4;

/// A task, which gives a function that hands its outcome over.
type Work = Box<dyn FnOnce(&mut Driver) -> Box<dyn FnOnce()> + Send>;

pub struct Lane {
    pub(super) ctx: Context,
    /// See [`super::PATIENCE`].
    pub patience: Cell<Duration>,
    /// By the window's clock.
    pub(super) edited_at: Cell<f64>,
    /// One for each task that has not ended, the oldest first.
    pending: Arc<Mutex<VecDeque<Cancel>>>,
    thread: Option<(Sender<Work>, JoinHandle<()>)>,
}

/// Work that has been sent off. Dropping it calls off what has not begun, and ends no process.
pub struct Task<T> {
    outcome: Receiver<Outcome<T>>,
    cancel: Cancel,
}

pub enum Outcome<T> {
    /// The value, and how long the work took.
    Done(T, Duration),
    Cancelled,
    Panicked,
}

impl Lane {
    /// A lane that has a process only while it has work.
    pub fn new(ctx: &Context) -> Self {
        Self::start(ctx, Driver::default(), Some(IDLE))
    }

    pub(super) fn lasting(ctx: &Context, driver: Driver) -> Self {
        Self::start(ctx, driver, None)
    }

    fn start(ctx: &Context, mut driver: Driver, idle: Option<Duration>) -> Self {
        let ((sender, tasks), pending) = (mpsc::channel::<Work>(), Arc::<Mutex<VecDeque<Cancel>>>::default());
        let (window, queue) = (ctx.clone(), Arc::clone(&pending));
        driver.slice = SLICE;
        let thread = thread::spawn(move || {
            let mut longest = Duration::ZERO;
            loop {
                let idle = idle.filter(|_| driver.process_id().is_some());
                match tasks.recv_timeout(idle.map_or(Duration::MAX, |idle| idle + longest * IDLE_PER_BUSY)) {
                    Ok(work) => {
                        let (start, cancel) = (Instant::now(), queue.lock().front().cloned());
                        driver.begin(cancel.unwrap_or_default());
                        let hand_over = work(&mut driver);
                        longest = longest.max(start.elapsed());
                        queue.lock().pop_front();
                        hand_over();
                        window.request_repaint();
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        longest = Duration::ZERO;
                        driver.stop();
                        gpu::release_freed_memory();
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        let (patience, edited_at) = (Duration::ZERO.into(), f64::NEG_INFINITY.into());
        Self { ctx: ctx.clone(), patience, edited_at, pending, thread: Some((sender, thread)) }
    }

    pub fn is_busy(&self) -> bool {
        !self.pending.lock().is_empty()
    }

    pub fn send<T: Send + 'static>(&self, work: impl FnOnce(&mut Driver) -> T + Send + 'static) -> Task<T> {
        let ((sender, outcome), cancel) = (mpsc::channel(), Cancel::default());
        let called_off = cancel.clone();
        let work: Work = Box::new(move |driver| {
            let start = Instant::now();
            let value = called_off.grace().is_none().then(|| catch_unwind(AssertUnwindSafe(|| work(driver))));
            let outcome = match value.filter(|_| driver.loss() != Some(&Loss::Cancelled)) {
                Some(Ok(value)) => Outcome::Done(value, start.elapsed()),
                Some(Err(_)) => {
                    driver.stop();
                    Outcome::Panicked
                }
                None => Outcome::Cancelled,
            };
            Box::new(move || drop(sender.send(outcome)))
        });
        self.pending.lock().push_back(cancel.clone());
        self.thread.as_ref().map(|(tasks, _)| tasks.send(work));
        Task { outcome, cancel }
    }

    /// For what the window cannot go on without. It gives up after `patience`.
    pub fn wait_for<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&mut Driver) -> T + Send + 'static,
    ) -> Option<T> {
        match self.send(work).wait(patience.max(self.patience.get()))? {
            Outcome::Done(value, _) => Some(value),
            _ => None,
        }
    }

    pub(super) fn notice_edit(&self, grace: Duration) {
        self.edited_at.set(self.now());
        self.call_off(grace);
    }

    fn call_off(&self, grace: Duration) {
        self.pending.lock().iter().for_each(|cancel| cancel.request(grace));
    }

    /// By the window's clock.
    pub fn now(&self) -> f64 {
        self.ctx.input(|input| input.time)
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.call_off(Duration::ZERO);
        if let Some((tasks, thread)) = self.thread.take() {
            drop(tasks);
            thread.join().ok();
        }
    }
}

impl<T> Task<T> {
    /// `None` if the work is still under way after `patience`.
    pub fn wait(&self, patience: Duration) -> Option<Outcome<T>> {
        match self.outcome.recv_timeout(patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Outcome::Panicked),
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.request(Duration::from_secs(u32::MAX.into()));
    }
}
