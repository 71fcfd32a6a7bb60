//! `vertexlab render`

use std::{path::PathBuf, sync::Arc};

use indicatif::ProgressBar;

use super::{DriverArgs, Failure, Input, MomentArgs, StepArg, cancel_on_signal, consent, say, say_written};
use crate::{
    document::Progress,
    driver::Driver,
    record::{self, Film, Format, MOST_GIF_FPS, Recorder},
    scene::Moment,
};

/// A name that ends in one of these is not meant for a folder.
const NO_FOLDER: [&str; 10] = ["png", "apng", "jpg", "jpeg", "webp", "webm", "mov", "mkv", "avi", "ron"];

#[derive(clap::Args)]
pub struct Render {
    /// The preset to draw, or anything that `import` takes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The PNG to write; with --frames, a folder for numbered PNGs, a .gif or an .mp4
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    moment: MomentArgs,
    #[command(flatten)]
    step: StepArg,
    #[command(flatten)]
    driver: DriverArgs,
    /// Record so many frames, from --time on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Frames a second [default: 60, and 50 for a GIF]
    #[arg(long, requires = "frames", value_parser = parse_fps)]
    fps: Option<f64>,
    /// Write OUT even if it is a file that the preset reads
    #[arg(long)]
    force: bool,
}

impl Render {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let (format, mut driver) = (self.format()?, self.driver.start());
        let input = Input::open_together(&self.files)?.at_step(&self.step)?;
        let fps =
            self.fps.unwrap_or(if format == Format::Gif { MOST_GIF_FPS } else { Moment::FRAMES_PER_SECOND });
        let film = Film::new(self.moment.moment(&input)?, self.frames.unwrap_or(1), fps)?;
        if !self.force {
            let inputs = input.files_read();
            record::replaced(&self.output, format, film)
                .iter()
                .try_for_each(|file| consent::spare_inputs(file, &inputs))?;
        }
        let progress = Progress::default();
        let result = self.record(&input, &mut driver, format, film, &progress);
        if result.is_err() && progress.is_cancelled() {
            return Err(Failure::Call(format!("cancelled; {} was not written", self.output.display())));
        }
        result?;
        match format {
            Format::Frames => {
                let [first, last] = [0, film.frames as usize - 1].map(record::frame_name);
                say(&format!("wrote {} to {last}", self.output.join(first).display()));
            }
            _ => say_written(&self.output),
        }
        if format == Format::Gif && fps > MOST_GIF_FPS {
            say(&format!(
                "note: a GIF shows at most {MOST_GIF_FPS} frames a second, so this one plays slowly; \
                 --fps {MOST_GIF_FPS} keeps the pace"
            ));
        }
        if input.lacks_draw { Err(Failure::no_draw(input.path)) } else { Ok(()) }
    }

    /// Going by the name also keeps a typo from writing over a preset or a shader.
    fn format(&self) -> Result<Format, Failure> {
        let (output, extension) = (self.output.display(), self.output.extension().unwrap_or_default());
        let is_file =
            !self.output.is_dir() && NO_FOLDER.iter().any(|known| extension.eq_ignore_ascii_case(known));
        let refusal = match (self.frames, Format::of_file(&self.output)) {
            (None, Some(Format::Png)) => return Ok(Format::Png),
            (Some(_), Some(format @ (Format::Gif | Format::Mp4))) => return Ok(format),
            (Some(_), _) if !is_file => return Ok(Format::Frames),
            (Some(_), _) => {
                format!("with --frames, the output is a folder, a .gif or an .mp4, not `{output}`")
            }
            (None, Some(_)) => format!("`{output}` is a recording, so give its length with --frames N"),
            (None, None) => format!("the picture is a PNG, so the name `{output}` must end in .png"),
        };
        Err(Failure::Call(refusal))
    }

    fn record(
        &self,
        input: &Input<'_>,
        driver: &mut Driver,
        format: Format,
        film: Film,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let unwritable = |error| Failure::unwritable(&self.output, &error);
        cancel_on_signal(progress).map_err(unwritable)?;
        driver.begin(Arc::clone(&progress.cancelled).into());
        let plan = input.plan(driver)?;
        input.draw(driver, &plan, &film.moment(0))?;
        let mut recorder = Recorder::start(&self.output, format, film, progress).map_err(unwritable)?;
        recorder.add(driver.read());
        // It shows only on a terminal, and goes when it is dropped.
        let bar = ProgressBar::new(film.frames.into());
        for index in (1..film.frames).take_while(|_| !recorder.has_ended()) {
            bar.set_position(index.into());
            input.draw(driver, &plan, &film.moment(index))?;
            recorder.add(driver.read());
        }
        // The child ends while the last frames are encoded.
        driver.stop();
        recorder.finish().map_err(unwritable)
    }
}

fn parse_fps(text: &str) -> Result<f64, String> {
    let fps = text.parse().ok().filter(|fps| Film::FPS.contains(fps));
    fps.ok_or_else(|| format!("expected a number from {} to {}", Film::FPS.start(), Film::FPS.end()))
}
