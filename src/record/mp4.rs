//! An MP4, made by an installed ffmpeg from raw frames on its standard input.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Seek, Write},
    path::Path,
    process::{Child, Command, Stdio},
};

use super::{Film, Sink};
use crate::{document::Replacement, scene::Picture};

/// What every player takes: even sides, 4:2:0, colours that say how they are meant, and the index in front.
const OUTPUT: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18 -movflags +faststart -f mp4 -y";

const MISSING: &str = "an MP4 needs ffmpeg, which is not installed or not on the PATH. \
    A GIF and numbered PNGs need no other program";

pub struct Mp4 {
    /// The first field, so that ffmpeg has ended before its file is removed.
    ffmpeg: Process,
    /// A file, since a pipe that nobody reads would stop it.
    log: File,
    file: Replacement,
}

/// Dropping it ends it.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Mp4 {
    pub fn begin(path: &Path, film: &Film) -> io::Result<Self> {
        let (file, log, [width, height]) =
            (Replacement::begin(path)?, tempfile::tempfile()?, film.first.size);
        // Whatever the path holds, ffmpeg must take it for a file's.
        let mut output = OsString::from("file:");
        output.push(file.temporary_path());
        let mut command = Command::new("ffmpeg");
        // CREATE_NO_WINDOW, or it would open a console beside the window.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        command.args(["-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgba"]);
        command.args(["-s", &format!("{width}x{height}"), "-framerate", &film.fps.to_string(), "-i", "-"]);
        command.args(OUTPUT.split_whitespace()).arg(output);
        match command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn() {
            Ok(child) => Ok(Self { ffmpeg: Process(child), log, file }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(io::Error::other(MISSING)),
            Err(error) => Err(io::Error::other(format!("ffmpeg does not start: {error}"))),
        }
    }

    /// Ends ffmpeg's input, and fails with ffmpeg's own words if that fails.
    fn wait(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.0.wait()?;
        if status.success() {
            return Ok(());
        }
        self.log.rewind()?;
        let log = io::read_to_string(&self.log).unwrap_or_default();
        let cause = log.lines().next().map_or(status.to_string(), str::to_owned);
        Err(io::Error::other(format!("ffmpeg failed: {cause}")))
    }
}

impl Sink for Mp4 {
    fn write(&mut self, pictures: Vec<Picture>) -> io::Result<()> {
        let input = self.ffmpeg.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let written = pictures.iter().try_for_each(|picture| input.write_all(&picture.rgba));
        written.or_else(|error| self.wait().and(Err(error)))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()?;
        self.file.finish()
    }
}
