//! A private X server, and a program's window on it. The benchmark uses this too.

use std::{
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use vertexlab::scene::Picture;
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::xproto::{
        ConnectionExt, CoordMode, CreateGCAux, GcontextWrapper, ImageFormat, InputFocus, MapState, Point,
        SubwindowMode,
    },
    rust_connection::RustConnection,
};

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const MARK: [u8; 3] = [0xFE, 0x01, 0xFD];

/// Wine 8 keeps waking winit's thread for a paint message that it then does not deliver, so that thread never sleeps.
pub fn is_under_wine() -> bool {
    std::env::var_os("VERTEXLAB_WINDOW_PROGRAM").is_some()
}

/// Asks until there is an answer.
#[track_caller]
pub fn poll<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_micros(500));
    }
}

/// A command with no desktop around it: no display, no session bus, and no program to call.
pub fn isolated(program: impl AsRef<OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().current_dir(home).stdin(Stdio::null());
    command.envs(["HOME", "XDG_DATA_HOME", "PATH"].map(|name| (name, home)));
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", home.display()));
    command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    command
}

/// The folders in `/proc` of a program that was started in this folder, and of its children.
pub fn processes_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    all.filter(move |process| fs::read_link(process.join("cwd")).is_ok_and(|own| own == folder))
}

/// It may have ended already.
pub fn kill(process: u32) {
    Command::new("sh").args(["-c", &format!("kill -9 {process}")]).output().unwrap();
}

/// Dropping it is `kill -9`.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Screen {
    pub connection: RustConnection,
    display: String,
    /// Where its programs keep their preferences and unsaved work.
    pub home: TempDir,
    _server: Server,
}

/// Ends by itself with its last client, and so leaves no socket behind.
struct Server(Process);

impl Drop for Server {
    fn drop(&mut self) {
        let start = Instant::now();
        while matches!(self.0.0.try_wait(), Ok(None)) && start.elapsed() < Duration::from_secs(2) {
            sleep(Duration::from_millis(5));
        }
    }
}

impl Screen {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -br -terminate".split(' '));
        let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb is missing; scripts/test installs it"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        let display = format!(":{}", number.trim());
        let (connection, _) = RustConnection::connect(Some(&display)).unwrap();
        Self { connection, display, home: tempfile::tempdir().unwrap(), _server: Server(server) }
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = isolated(program, self.home.path());
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// For `env`, where the program is not started by `command`.
    pub fn display_setting(&self) -> String {
        format!("DISPLAY={}", self.display)
    }

    /// Returns as soon as the program has a window, which may still be blank.
    pub fn launch(&self, command: &mut Command) -> Window<'_> {
        self.wait_until_empty();
        let mut process = Process(command.spawn().unwrap());
        let id = poll("a window", || {
            assert_eq!(process.0.try_wait().unwrap(), None, "the program ended");
            self.mapped().next()
        });
        self.focus(id);
        let geometry = self.connection.get_geometry(id).unwrap().reply().unwrap();
        Window { screen: self, process, id, size: [geometry.width.into(), geometry.height.into()] }
    }

    /// There is no window manager to do this.
    pub fn focus(&self, window: u32) {
        self.connection.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME).unwrap().check().ok();
    }

    pub fn processes(&self) -> impl Iterator<Item = PathBuf> {
        processes_in(self.home.path())
    }

    pub fn wait_until_empty(&self) {
        poll("the last window to go", || self.mapped().next().is_none().then_some(()));
    }

    pub fn mapped(&self) -> impl Iterator<Item = u32> {
        let root = self.connection.setup().roots[0].root;
        self.connection.query_tree(root).unwrap().reply().unwrap().children.into_iter().filter(|&id| {
            let attributes = self.connection.get_window_attributes(id).unwrap().reply();
            // Wine keeps windows of one pixel for itself.
            let is_large =
                || self.connection.get_geometry(id).unwrap().reply().is_ok_and(|own| own.width > 1);
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE) && is_large()
        })
    }
}

pub struct Window<'a> {
    pub screen: &'a Screen,
    pub process: Process,
    pub id: u32,
    pub size: [u32; 2],
}

impl Window<'_> {
    /// What is really on the screen.
    pub fn grab(&self, [x, y]: [u32; 2], size: [u32; 2]) -> Picture {
        let (x, y, [width, height]) = (x as i16, y as i16, size.map(|side| side as u16));
        let request =
            self.screen.connection.get_image(ImageFormat::Z_PIXMAP, self.id, x, y, width, height, !0);
        let mut rgba = request.unwrap().reply().expect("the window is gone").data;
        for pixel in rgba.as_chunks_mut::<4>().0 {
            *pixel = [pixel[2], pixel[1], pixel[0], 255];
        }
        Picture { size, rgba }
    }

    pub fn pixel(&self, at: [u32; 2]) -> [u8; 3] {
        self.grab(at, [1, 1]).pixel(0, 0)
    }

    /// Draws a dot in the window's corner, which the next repaint wipes out.
    pub fn mark(&self) {
        let connection = &self.screen.connection;
        let color = CreateGCAux::new().foreground(u32::from_be_bytes([0, MARK[0], MARK[1], MARK[2]]));
        let color = color.subwindow_mode(SubwindowMode::INCLUDE_INFERIORS);
        let pen = GcontextWrapper::create_gc(connection, self.id, &color).unwrap();
        let dot = connection.poly_point(CoordMode::ORIGIN, self.id, pen.gcontext(), &[Point { x: 0, y: 0 }]);
        dot.unwrap().check().expect("the window is gone");
    }

    pub fn has_repainted(&self) -> bool {
        self.pixel([0, 0]) != MARK
    }

    /// Waits until it has drawn and every thread sleeps, which holds however busy the machine is.
    pub fn rest(&self) {
        poll("the first frame", || (self.pixel([0, 0]) != [0; 3]).then_some(()));
        poll("the window to come to rest", || {
            self.mark();
            let before = self.cpu_time();
            sleep(Duration::from_millis(if is_under_wine() { 500 } else { 40 }));
            let sleeps = |stat: String| stat.rsplit(") ").next().is_some_and(|rest| rest.starts_with('S'));
            // A driver process looks at its memory for a little while after its last request.
            let is_still = || self.cpu_time().abs_diff(before) < Duration::from_micros(200);
            (!self.has_repainted() && self.threads("stat").all(sleeps) && is_still()).then_some(())
        });
    }

    /// Of the processes that there are now.
    pub fn cpu_time(&self) -> Duration {
        let nanoseconds = |line: String| line.split(' ').next()?.parse::<u64>().ok();
        Duration::from_nanos(self.threads("schedstat").filter_map(nanoseconds).sum())
    }

    fn threads(&self, file: &str) -> impl Iterator<Item = String> {
        let tasks = self.screen.processes().filter_map(|process| fs::read_dir(process.join("task")).ok());
        let ignored = is_under_wine().then(|| self.process.0.id().to_string());
        let tasks =
            tasks.flatten().flatten().filter(move |task| task.file_name().to_str() != ignored.as_deref());
        tasks.filter_map(move |task| fs::read_to_string(task.path().join(file)).ok())
    }

    /// Runs xdotool, and waits for the window to deal with it.
    pub fn xdotool(&self, arguments: &[&str]) {
        self.send(arguments);
        self.rest();
    }

    /// Without waiting for what comes of it.
    pub fn send(&self, arguments: &[&str]) {
        let status = Command::new("xdotool").args(arguments).env("DISPLAY", &self.screen.display).status();
        assert!(status.expect("xdotool is missing; scripts/test installs it").success());
    }

    pub fn point_at(&self, at: egui::Pos2) {
        let [x, y] = [at.x, at.y].map(|pixels| (pixels as u32).to_string());
        self.xdotool(&["mousemove", "--window", &self.id.to_string(), &x, &y]);
    }

    pub fn click(&self, at: egui::Pos2) {
        self.point_at(at);
        self.xdotool(&["click", "1"]);
    }
}
