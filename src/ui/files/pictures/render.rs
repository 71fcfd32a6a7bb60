//! A picture or a recording under way.

use std::path::{Path, PathBuf};

use egui::Context;

use super::Form;
use crate::{
    document::Progress,
    driver::Driver,
    preset::limits,
    record::{Film, Format, Recorder},
    scene::{Moment, Picture, Scene},
    ui::{
        Workbench,
        files::job::{Access, Job, with_driver},
    },
};

/// Dropping it cancels it, and leaves no file.
pub struct Shoot {
    pub progress: Progress,
    job: Job<String>,
}

impl Shoot {
    /// With no file, the picture is for the clipboard.
    pub fn start(ctx: &Context, bench: &Workbench, form: &Form, path: Option<&Path>) -> Result<Self, String> {
        let (film, scene) = (form.film()?, bench.scene().clone());
        // The window's feedback has a past of its own, which no second drawing would repeat.
        let shown = (form.is_as_shown() && bench.plan().has_feedback() && form.shown.target.is_none())
            .then(|| bench.picture());
        let shown = shown.filter(|picture| picture.size == form.shown.size);
        let (file, window) = (path.map(|path| (path.to_owned(), form.format)), ctx.clone());
        // As a job that writes, it is waited for, so that the recorder clears up before the program ends.
        let job = Job::start(ctx, Access::Writes, move |progress| {
            with_driver(progress, |driver, progress| {
                let mut frames = frames(driver, &scene, film, shown);
                match file {
                    Some(file) => record(frames, file, film, progress),
                    None => Ok(super::copy(&window, &frames.next().unwrap_or(Ok(Picture::default()))?)),
                }
            })
        });
        Ok(Self { progress: job.progress.clone(), job })
    }

    /// At the end it gives what to tell the user.
    pub fn result(&self) -> Option<Result<String, String>> {
        self.job.result()
    }
}

impl Drop for Shoot {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// `shown` stands in for the first.
fn frames(
    driver: &mut Driver,
    scene: &Scene,
    film: Film,
    mut shown: Option<Picture>,
) -> impl Iterator<Item = Result<Picture, String>> {
    let plan = driver.plan(scene);
    // With feedback, frames are counted from so many before the first at most.
    let skipped =
        if plan.has_feedback() { film.moment(0).frame.saturating_sub(limits::FEEDBACK_FRAMES) } else { 0 };
    (0..film.frames).map(move |index| {
        plan.obstacle().map_or(Ok(()), Err)?;
        if let Some(picture) = shown.take() {
            return Ok(picture);
        }
        let moment = Moment { frame: film.moment(index).frame - skipped, ..film.moment(index) };
        let problems = driver.draw(scene, &plan, &moment).map_err(|error| error.to_string())?;
        problems
            .into_iter()
            .find(|problem| problem.stops_picture())
            .map_or(Ok(()), |problem| Err(problem.message))?;
        Ok(driver.read())
    })
}

fn record(
    frames: impl Iterator<Item = Result<Picture, String>>,
    (path, format): (PathBuf, Format),
    film: Film,
    progress: &Progress,
) -> Result<String, String> {
    let unwritable = |error| format!("cannot write {}: {error}", path.display());
    let mut recorder = Recorder::start(&path, format, film, progress).map_err(unwritable)?;
    for picture in frames.take_while(|_| !recorder.has_ended()) {
        recorder.add(picture?);
    }
    recorder.finish().map(|()| format!("Saved {}", path.display())).map_err(unwritable)
}
