//! A browser that nobody sees, with a profile of its own.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::Command,
};

use super::{new_key, process::Process};

const VARIABLE: &str = "VERTEXLAB_BROWSER";
const NAMES: [&str; 8] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];
/// The first two let it draw where there is no graphics card.
const FLAGS: &str = "--use-angle=swiftshader --enable-unsafe-swiftshader --headless --window-size=800,740 --mute-audio \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-extensions \
    --disable-crash-reporter --disable-dev-shm-usage --password-store=basic --use-mock-keychain";

pub fn start_headless(url: &str, profile: &Path) -> io::Result<Process> {
    let found = env::var_os(VARIABLE)
        .map(PathBuf::from)
        .or_else(|| NAMES.iter().find_map(|name| which::which(name).ok()));
    let missing = || {
        format!("a command needs Chromium, Chrome or Edge for a page. Install one, or name it in {VARIABLE}")
    };
    let mut command = Command::new(found.ok_or_else(|| io::Error::other(missing()))?);
    command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", profile.display()));
    // It does not start as root with its sandbox.
    #[cfg(unix)]
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    command.arg(url);
    Process::start(command, &new_key()?, false)
}
