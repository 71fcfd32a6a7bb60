//! A process that was started, with all that it starts in turn, and what they print.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(unix, path = "unix.rs")]
mod family;

use std::{
    io::{self, Read, Write},
    process::{Child, Command, ExitStatus},
    sync::{Arc, Mutex},
    thread,
};

use family::Family;

use crate::counts::grouped;

/// Names the recorder's file, where that has to be put into each process. The recorder reads it too.
#[cfg(not(target_os = "linux"))]
pub const LIBRARY_VARIABLE: &str = "VERTEXLAB_RECORDER_LIBRARY";

/// What is passed on of a program's output, and what is kept of its end.
const MOST_SHOWN_BYTES: usize = 256 << 10;
const KEPT_BYTES: usize = 2000;

/// Dropping it ends them all.
pub struct Process {
    child: Child,
    family: Family,
    output: Arc<Mutex<Vec<u8>>>,
}

impl Process {
    /// `key` is this run's own. With `is_shown`, the output goes on to standard error.
    pub fn start(mut command: Command, key: &str, is_shown: bool) -> io::Result<Self> {
        let (mut pipe, end) = io::pipe()?;
        command.stdout(end.try_clone()?).stderr(end);
        let (child, family) = Family::start(command, key)?;
        let output = Arc::new(Mutex::new(Vec::new()));
        let (kept, mut room) = (Arc::clone(&output), if is_shown { MOST_SHOWN_BYTES } else { 0 });
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = pipe.read(&mut bytes) {
                io::stderr().write_all(&bytes[..length.min(room)]).ok();
                if (1..=length).contains(&room) {
                    let most = grouped(MOST_SHOWN_BYTES >> 10);
                    writeln!(
                        io::stderr(),
                        "\nnote: the program has printed {most} KiB, and the rest is not shown"
                    )
                    .ok();
                }
                room = room.saturating_sub(length);
                if let Ok(mut kept) = kept.lock() {
                    kept.extend(&bytes[..length]);
                    *kept = kept[kept.len().saturating_sub(KEPT_BYTES)..].to_vec();
                }
            }
        });
        Ok(Self { child, family, output })
    }

    /// `None` while the process itself runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Once it has ended, whether anything that it started still runs.
    pub fn has_descendants(&self) -> bool {
        self.family.is_running()
    }

    pub fn last_output(&self) -> String {
        self.output.lock().map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.end();
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
