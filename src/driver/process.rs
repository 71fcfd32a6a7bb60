//! Starting a child, waiting for its answers, and ending it.

#[cfg(unix)]
use std::os::unix::process::CommandExt;
#[cfg(windows)]
use std::os::windows::process::CommandExt;
use std::{
    env, io,
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{
        OnceLock,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use ipc_channel::ipc::{IpcOneShotServer, IpcSender};

use super::{
    Loss,
    packet::Packet,
    protocol::{FLAG, FromChild, OUT_OF_MEMORY},
};
use crate::gpu::About;

/// How often a wait looks whether it should end.
const POLL: Duration = Duration::from_millis(10);

/// How long an idle child gets to end by itself, which lets the driver finish writing its shader cache.
const EXIT_GRACE: Duration = Duration::from_millis(300);

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
static DEVICE: OnceLock<String> = OnceLock::new();

/// For a program other than `vertexlab` that uses this library, such as a test: where `vertexlab` is.
pub fn set_program(path: impl Into<PathBuf>) {
    PROGRAM.set(path.into()).ok();
}

fn program() -> io::Result<PathBuf> {
    match PROGRAM.get().cloned().map_or_else(env::current_exe, Ok)? {
        // This still leads to the running program after an upgrade has replaced its file.
        gone if cfg!(target_os = "linux") && !gone.exists() => Ok("/proc/self/exe".into()),
        path => Ok(path),
    }
}

/// On Linux the channel starts as a socket in the temporary folder. The library panics where that is missing, and
/// cuts a long path short.
fn check_socket_folder() -> io::Result<()> {
    const LONGEST_FOLDER: usize = 88;
    let folder = env::temp_dir();
    let result = match folder.as_os_str().len() {
        _ if !cfg!(target_os = "linux") => Ok(()),
        ..=LONGEST_FOLDER => tempfile::tempfile().map(drop),
        _ => Err(io::Error::other("its path is too long")),
    };
    result.map_err(|error| {
        io::Error::other(format!(
            "the temporary folder {} (TMPDIR) cannot be used: {error}",
            folder.display()
        ))
    })
}

/// Children draw on the graphics card of this name from now on.
pub fn prefer_device(name: String) {
    DEVICE.set(name).ok();
}

/// Gives a reason to stop waiting, after so long.
pub type Patience<'a> = &'a dyn Fn(Duration) -> Option<Loss>;

pub struct Process {
    /// The child ends when its standard input closes, as that does however the parent ends.
    child: Child,
    address: String,
    messages: Receiver<FromChild>,
    /// Where to send requests, and the child's driver, once the child has said hello.
    greeted: Option<(IpcSender<Packet>, About)>,
    is_idle: bool,
    /// The graphics card that it was told to use.
    device: Option<&'static String>,
}

impl Process {
    /// The child loads the driver while the caller goes on.
    pub fn start(environment: &[(&str, &str)]) -> io::Result<Self> {
        check_socket_folder()?;
        let (server, address) = IpcOneShotServer::<FromChild>::new()?;
        let (mut command, device) = (Command::new(program()?), DEVICE.get());
        command.arg(FLAG).arg(&address).args(device).envs(environment.iter().copied());
        // Ctrl+C is for the parent to answer.
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        command.creation_flags(DETACHED_PROCESS);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let (sender, messages) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (channel, hello) = server.accept().ok()?;
            let mut all = [hello].into_iter().chain(std::iter::from_fn(|| channel.recv().ok()));
            all.try_for_each(|message| sender.send(message).ok())
        })?;
        Ok(Self { child, address, messages, greeted: None, is_idle: false, device })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits until it has a context.
    pub fn about(&mut self, patience: Patience<'_>) -> Result<&About, Loss> {
        if self.greeted.is_none() {
            let FromChild::Hello(requests, about) = self.receive(patience)? else {
                return Err(Loss::Crashed);
            };
            (self.greeted, self.is_idle) = (Some((requests, about.map_err(Loss::NoContext)?)), true);
        }
        self.greeted.as_ref().map(|(_, about)| about).ok_or(Loss::Crashed)
    }

    /// Whether the child was started before the window's graphics card was known, and has taken another.
    pub fn is_on_wrong_device(&self) -> bool {
        let undirected = self.greeted.as_ref().filter(|_| self.device.is_none());
        undirected.zip(DEVICE.get()).is_some_and(|((_, about), wanted)| about.device != *wanted)
    }

    /// After a loss it is of no more use.
    pub fn exchange(&mut self, request: Packet, patience: Patience<'_>) -> Result<Packet, Loss> {
        self.is_idle = false;
        self.greeted.as_ref().and_then(|(requests, _)| requests.send(request).ok()).ok_or(Loss::Crashed)?;
        let FromChild::Answer(answer) = self.receive(patience)? else { return Err(Loss::Crashed) };
        self.is_idle = true;
        Ok(answer)
    }

    fn receive(&mut self, patience: Patience<'_>) -> Result<FromChild, Loss> {
        let start = Instant::now();
        loop {
            match self.messages.recv_timeout(POLL) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => {
                    patience(start.elapsed()).map_or(Ok(()), Err)?;
                }
                // Its last words may still be on their way.
                Err(_) => return self.messages.recv_timeout(POLL).map_err(|_| self.cause_of_death()),
            }
        }
    }

    fn cause_of_death(&mut self) -> Loss {
        self.child.kill().ok();
        match self.child.wait().ok().and_then(|status| status.code()) {
            Some(OUT_OF_MEMORY) => Loss::OutOfMemory,
            _ => Loss::Crashed,
        }
    }
}

/// No console of its own, and not the parent's.
#[cfg(windows)]
const DETACHED_PROCESS: u32 = 8;

impl Drop for Process {
    fn drop(&mut self) {
        let was_greeted = self.greeted.take().is_some();
        if self.is_idle {
            self.messages.recv_timeout(EXIT_GRACE).ok();
        }
        self.child.kill().ok();
        self.child.wait().ok();
        if !was_greeted {
            // The thread that waits for the child to connect would wait for ever.
            IpcSender::<FromChild>::connect(self.address.clone()).ok();
            self.messages.recv_timeout(EXIT_GRACE).ok();
        }
    }
}
