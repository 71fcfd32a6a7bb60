//! Sharing the submissions out among [worker](super::worker) processes, and replacing one that fails.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use super::{
    Mark, Task,
    worker::{FLAG, Orders, Reply},
};

/// Each has a driver of its own in memory.
const MOST_WORKERS: usize = 8;

/// Starting one costs as much as judging about this many.
const FEWEST_EACH: usize = 4;

const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

/// A submission gets this many times what the solution took, besides: a close call takes four looks at each view.
const SLOWNESS: u32 = 8;

/// For the exercise itself.
const START_TIMEOUT: Duration = Duration::from_secs(300);

/// Hands each mark over as it comes, with the number of its submission. Fails if the exercise cannot be used.
pub fn grade(
    orders: &Orders,
    timeout: Option<Duration>,
    mut take: impl FnMut(usize, Mark),
) -> Result<Task, String> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let count = orders.submissions.len().div_ceil(FEWEST_EACH).min(cores).clamp(1, MOST_WORKERS);
    let pool = Pool { orders, timeout, next: AtomicUsize::new(0), fills_cores: count == cores };
    let (sender, marks) = mpsc::channel();
    thread::scope(|scope| {
        let lane = |sender: Sender<_>| {
            scope.spawn({
                let pool = &pool;
                move || pool.lane(&sender)
            })
        };
        let lanes: Vec<_> = vec![sender; count].into_iter().map(lane).collect();
        marks.iter().for_each(|(index, mark)| take(index, mark));
        let tasks = lanes
            .into_iter()
            .map(|lane| lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok(tasks.collect::<Result<Vec<Task>, String>>()?.remove(0))
    })
}

struct Pool<'a> {
    orders: &'a Orders,
    timeout: Option<Duration>,
    /// The first submission that no lane has taken.
    next: AtomicUsize,
    fills_cores: bool,
}

impl Pool<'_> {
    fn lane(&self, marks: &Sender<(usize, Mark)>) -> Result<Task, String> {
        let (worker, task) = self.start()?;
        let mut idle = Some(worker);
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.orders.submissions.len() {
                return Ok(task);
            }
            let mark = loop {
                let mut worker = idle.take().map_or_else(|| self.start().map(|(worker, _)| worker), Ok)?;
                match worker.judge(index) {
                    Ok(mut mark) => {
                        if let Ok(Reply::Explained(causes)) = worker.replies.recv_timeout(worker.timeout) {
                            (mark.causes, worker.is_used) = (causes, true);
                            idle = Some(worker);
                        }
                        break mark;
                    }
                    // An earlier submission may have done the damage.
                    Err(RecvTimeoutError::Disconnected) if worker.is_used => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        break Mark::not_graded("Drawing it crashed the driver or used up the memory.");
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        let seconds = worker.timeout.as_secs();
                        break Mark::not_graded(format!(
                            "It takes longer than the limit of {seconds} s, which `--timeout` sets."
                        ));
                    }
                }
            };
            marks.send((index, mark)).ok();
        }
    }

    fn start(&self) -> Result<(Worker, Task), String> {
        let mut worker =
            self.spawn().map_err(|error| format!("cannot start a process to grade in: {error}"))?;
        match worker.replies.recv_timeout(START_TIMEOUT) {
            Ok(Reply::Ready(task, took)) => {
                worker.timeout = self.timeout.unwrap_or(USUAL_TIMEOUT + took * SLOWNESS);
                Ok((worker, task))
            }
            Ok(Reply::Refused(why)) => Err(why),
            _ => Err("drawing the exercise itself crashed the driver, or took minutes".to_owned()),
        }
    }

    fn spawn(&self) -> io::Result<Worker> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        if self.fills_cores {
            // Mesa's software driver would start a thread for each core in each worker.
            command.env("LP_NUM_THREADS", "0");
        }
        let mut child = command.spawn()?;
        let lines = child
            .stdout
            .take()
            .into_iter()
            .flat_map(|stdout| BufReader::new(stdout).lines().map_while(Result::ok));
        let (sender, replies) = mpsc::channel();
        // A driver may print lines of its own.
        thread::spawn(move || {
            lines
                .filter_map(|line| serde_json::from_str(&line).ok())
                .try_for_each(|reply| sender.send(reply).ok())
        });
        let mut worker = Worker { child, replies, timeout: USUAL_TIMEOUT, is_used: false };
        worker.tell(&serde_json::to_string(self.orders)?);
        Ok(worker)
    }
}

struct Worker {
    child: Child,
    replies: Receiver<Reply>,
    timeout: Duration,
    is_used: bool,
}

impl Worker {
    /// If it has died, its replies end, which is how that is noticed.
    fn tell(&mut self, line: &str) {
        if let Some(stdin) = &mut self.child.stdin {
            stdin.write_all(format!("{line}\n").as_bytes()).ok();
        }
    }

    fn judge(&mut self, index: usize) -> Result<Mark, RecvTimeoutError> {
        self.tell(&index.to_string());
        match self.replies.recv_timeout(self.timeout)? {
            Reply::Judged(mark) => Ok(mark),
            _ => Err(RecvTimeoutError::Disconnected),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
