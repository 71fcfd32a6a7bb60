//! Pictures on their way into files: one PNG, numbered PNGs, a GIF or an MP4.
//!
//! Frames are encoded on other threads while the next are drawn. Nothing has its real name until it is whole.

mod gif;
mod mp4;
mod png;

use std::{
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, SyncSender},
    thread::{self, JoinHandle},
};

pub use self::{
    gif::MOST_GIF_FPS,
    png::{frame_name, holds_frames},
};
use crate::{
    counts::grouped,
    document::Progress,
    preset::limits::{self, OverLimit},
    scene::{Moment, Picture},
};

/// The most memory that frames take while they wait, unless one alone is bigger.
const WAITING_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// One frame only.
    Png,
    /// A folder of numbered PNGs.
    Frames,
    Gif,
    Mp4,
}

impl Format {
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Png => Some("png"),
            Self::Frames => None,
            Self::Gif => Some("gif"),
            Self::Mp4 => Some("mp4"),
        }
    }

    /// The kind of file that a name asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let found = path.extension()?;
        let fits = |format: &Self| format.extension().is_some_and(|usual| found.eq_ignore_ascii_case(usual));
        [Self::Png, Self::Gif, Self::Mp4].into_iter().find(fits)
    }
}

/// The moments to record: a fixed step apart, however long each takes to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film {
    first: Moment,
    pub frames: u32,
    pub fps: f64,
}

impl Film {
    pub const FPS: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

    /// Past a limit, it says which.
    pub fn new(start: Moment, frames: u64, fps: f64) -> Result<Self, OverLimit> {
        start.check_size()?;
        if frames > limits::FRAMES {
            let [frames, most] = [frames, limits::FRAMES].map(grouped);
            return Err(OverLimit(format!("the recording has {frames} frames, and the limit is {most}")));
        }
        let first = Moment { frame: (start.seconds * fps + 1e-6) as u64, delta: fps.recip(), ..start };
        Ok(Self { first, frames: frames as u32, fps })
    }

    pub fn moment(&self, index: u32) -> Moment {
        let seconds = self.first.seconds + f64::from(index) / self.fps;
        Moment { seconds, frame: self.first.frame.saturating_add(index.into()), ..self.first }
    }
}

/// The files that recording to `path` writes or removes.
pub fn replaced(path: &Path, format: Format, film: Film) -> Vec<PathBuf> {
    match format {
        Format::Frames => png::replaced(path, film.frames as usize),
        _ => vec![path.to_owned()],
    }
}

/// One format's writer. Dropped unfinished, it leaves nothing behind.
trait Sink: Send {
    /// The next frames, which it may encode side by side.
    fn write(&mut self, pictures: Vec<Picture>) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// Takes a film's frames in order. Dropped before the last, it writes nothing.
pub struct Recorder {
    frames: Option<SyncSender<Picture>>,
    writer: Option<JoinHandle<io::Result<()>>>,
}

impl Recorder {
    pub fn start(path: &Path, format: Format, film: Film, progress: &Progress) -> io::Result<Self> {
        let sink: Box<dyn Sink> = match format {
            Format::Png => Box::new(png::Still::begin(path)?),
            Format::Frames => Box::new(png::Numbered::begin(path, film.frames)?),
            Format::Gif => Box::new(gif::Gif::begin(path, &film)?),
            Format::Mp4 => Box::new(mp4::Mp4::begin(path, &film)?),
        };
        let frame_bytes: usize = film.first.size.iter().map(|&side| side as usize).product::<usize>() * 4;
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let batch = (WAITING_BYTES / frame_bytes.max(1)).clamp(1, 2 * threads);
        let ((frames, inbox), progress) = (mpsc::sync_channel(batch), progress.clone());
        let writer = thread::spawn(move || write_all(sink, &inbox, film.frames as usize, batch, &progress));
        Ok(Self { frames: Some(frames), writer: Some(writer) })
    }

    /// Waits until there is room for the frame.
    pub fn add(&self, picture: Picture) {
        self.frames.as_ref().map(|frames| frames.send(picture));
    }

    /// Whether the writer has written everything, or has given up.
    pub fn has_ended(&self) -> bool {
        self.writer.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the end.
    pub fn finish(&mut self) -> io::Result<()> {
        self.frames = None;
        let result = self.writer.take().map_or(Ok(Ok(())), JoinHandle::join);
        result.unwrap_or_else(|_| Err(io::Error::other("encoding failed")))
    }
}

/// The program must not end before the writer has cleared up.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.finish().ok();
    }
}

fn write_all(
    mut sink: Box<dyn Sink>,
    inbox: &Receiver<Picture>,
    frames: usize,
    batch: usize,
    progress: &Progress,
) -> io::Result<()> {
    let mut done = 0;
    loop {
        progress.report(&format!("{done} of {frames} frames"), Some(done as f32 / frames as f32))?;
        if done >= frames {
            return sink.finish();
        }
        let first = inbox.recv().map_err(|_| io::Error::other("it was cancelled"))?;
        let pictures: Vec<Picture> = [first].into_iter().chain(inbox.try_iter()).take(batch).collect();
        done += pictures.len();
        sink.write(pictures)?;
    }
}
