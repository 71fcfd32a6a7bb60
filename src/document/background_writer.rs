//! A thread that writes to the disk, so that the window never waits for it.

use std::{
    io,
    path::PathBuf,
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

/// The pause after each write, during which further work piles up.
const PAUSE: Duration = Duration::from_millis(200);

pub struct BackgroundWriter<T> {
    running: Option<(mpsc::Sender<T>, thread::JoinHandle<()>)>,
    failure: Arc<Mutex<Option<String>>>,
}

impl<T: Send + 'static> BackgroundWriter<T> {
    /// `write` is given all that has piled up, the oldest first, and says where and why it failed.
    pub fn start(mut write: impl FnMut(Vec<T>) -> Result<(), (PathBuf, io::Error)> + Send + 'static) -> Self {
        let ((sender, receiver), failure) = (mpsc::channel(), Arc::new(Mutex::new(None)));
        let report = Arc::clone(&failure);
        let writer = thread::spawn(move || {
            while let Ok(first) = receiver.recv() {
                let result = write([first].into_iter().chain(receiver.try_iter()).collect());
                if let Ok(mut report) = report.lock() {
                    *report = result.err().map(|(path, error)| format!("{}: {error}", path.display()));
                }
                thread::park_timeout(PAUSE);
            }
        });
        Self { running: Some((sender, writer)), failure }
    }
}

impl<T> BackgroundWriter<T> {
    pub fn send(&self, work: T) {
        if let Some((sender, _)) = &self.running {
            sender.send(work).ok();
        }
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().ok()?.clone()
    }

    /// Waits for the last write, and takes no more.
    pub fn finish(&mut self) {
        if let Some((sender, writer)) = self.running.take() {
            drop(sender);
            writer.thread().unpark();
            writer.join().ok();
        }
    }
}

/// Finishes the last write, on a panic too.
impl<T> Drop for BackgroundWriter<T> {
    fn drop(&mut self) {
        self.finish();
    }
}
