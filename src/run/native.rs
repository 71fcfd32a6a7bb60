//! Starts a program with the recorder loaded into it, and listens for what that sends.

use std::{
    io::{self, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    process::Command,
    sync::{Arc, Weak},
    thread,
};

use super::{Launch, inbox::Inbox, new_key, process::Process};

/// `build.rs` leaves it empty for a system that has none.
const RECORDER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/recorder"));

pub struct Listener {
    address: SocketAddr,
    /// Its thread ends at the first connection after this is gone.
    presence: Option<Arc<()>>,
    _library: Library,
}

pub fn start(launch: &Launch, inbox: &Arc<Inbox>) -> io::Result<(Listener, Process)> {
    if RECORDER.is_empty() {
        return Err(io::Error::other(
            "on this system only pages can be run. `vertexlab import` reads a program's source",
        ));
    }
    let [program, arguments @ ..] = &launch.words[..] else {
        return Err(io::Error::other("no program is named"));
    };
    let (socket, key) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, new_key()?);
    let (address, library) = (socket.local_addr()?, Library::new()?);
    let found = which::which_in(program, std::env::var_os("PATH"), &launch.folder).map_err(|_| {
        io::Error::other(match launch.folder.join(program).is_file() {
            true => "it is no program. Build it first, name its interpreter before it, or put `./` before its name",
            false => "there is no such program",
        })
    })?;
    let mut command = Command::new(found);
    command.args(arguments).current_dir(&launch.folder).env("PYTHONUNBUFFERED", "1");
    command.env("VERTEXLAB_RECORDER", format!("{address} {key} {}", launch.frame));
    let process = library.start(command, &key)?;

    let (inbox, presence) = (Arc::clone(inbox), Arc::new(()));
    let listener = Arc::downgrade(&presence);
    thread::spawn(move || listen(&socket, &key, &inbox, &listener));
    Ok((Listener { address, presence: Some(presence), _library: library }, process))
}

fn listen(socket: &TcpListener, key: &str, inbox: &Arc<Inbox>, listener: &Weak<()>) {
    for mut stream in socket.incoming().flatten().take_while(|_| listener.strong_count() > 0) {
        let (inbox, key) = (Arc::clone(inbox), key.as_bytes().to_vec());
        thread::spawn(move || {
            let mut given = vec![0; key.len()];
            let link = (stream.read_exact(&mut given).is_ok() && given == key).then(|| inbox.open())??;
            inbox.receive(link, BufReader::with_capacity(1 << 16, &stream), || _ = (&stream).write(&[1]));
            inbox.links()[link].is_open = false;
            Some(())
        });
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.presence = None;
        TcpStream::connect(self.address).ok();
    }
}

/// The recorder, in memory. So its path has no space, which `LD_PRELOAD` would split at, and nothing is left behind.
#[cfg(target_os = "linux")]
struct Library(std::fs::File);

#[cfg(target_os = "linux")]
impl Library {
    fn new() -> io::Result<Self> {
        let mut file =
            std::fs::File::from(rustix::fs::memfd_create("recorder", rustix::fs::MemfdFlags::CLOEXEC)?);
        file.write_all(RECORDER).map(|()| Self(file))
    }

    fn start(&self, mut command: Command, key: &str) -> io::Result<Process> {
        use std::os::fd::AsRawFd;

        let before = |name| std::env::var(name).unwrap_or_default();
        let path = format!("/proc/{}/fd/{}", std::process::id(), self.0.as_raw_fd());
        command.env("LD_PRELOAD", format!("{} {path}", before("LD_PRELOAD")).trim_start());
        // The address sanitizer refuses to run after another library, unless it is told that this is meant.
        command.env("ASAN_OPTIONS", format!("verify_asan_link_order=0:{}", before("ASAN_OPTIONS")));
        Process::start(command, key, true)
    }
}

#[cfg(not(target_os = "linux"))]
struct Library(tempfile::TempDir);

#[cfg(not(target_os = "linux"))]
impl Library {
    const NAME: &str = "vertexlab-recorder.dll";

    fn new() -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(Self::NAME), RECORDER).map(|()| Self(folder))
    }

    fn start(&self, mut command: Command, key: &str) -> io::Result<Process> {
        command.env(super::process::LIBRARY_VARIABLE, self.0.path().join(Self::NAME));
        Process::start(command, key, true)
    }
}
