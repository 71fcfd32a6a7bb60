//! Drawing a picture or a recording, for a file or the clipboard.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context};

use crate::{
    document::Progress,
    driver::Driver,
    preset::limits,
    record::{Film, Format, Recorder},
    scene::{Moment, Picture, Problem, Scene},
    ui::{
        Workbench,
        files::{Files, Task},
        job::{Access, JobResult, with_driver},
    },
};

impl Files {
    /// Draws what the last form asked for, into a file or else for the clipboard.
    pub(in crate::ui::files) fn render(&mut self, bench: &mut Workbench, path: Option<&Path>) {
        let Some(form) = self.form.take() else { return };
        // The window's feedback has a past of its own, which no second drawing would repeat.
        let is_unrepeatable =
            form.is_as_shown() && bench.plan().has_feedback() && form.shown.target.is_none();
        let shown = is_unrepeatable.then(|| bench.picture()).filter(|shown| shown.size == form.shown.size);
        let (scene, path, window) = (bench.scene().clone(), path.map(Path::to_owned), self.ctx.clone());
        let draw = with_driver(move |driver, progress| {
            let film = form.film()?;
            let mut frames = frames(driver, &scene, film, shown);
            match path {
                Some(path) => record(frames, (path, form.format), film, progress),
                None => Ok(copy(&window, &frames.next().unwrap_or(Ok(Picture::default()))?)),
            }
        });
        let subject = "If you cancel, nothing is written.".to_owned();
        let task =
            Task { access: Access::Records, doing: "Drawing", subject, failure: "No picture was made" };
        self.run(bench, task, draw, |files, _, done| files.note(done));
    }
}

/// Puts the picture on the clipboard, and gives what to tell the user.
fn copy(ctx: &Context, Picture { size, rgba }: &Picture) -> String {
    ctx.copy_image(ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), rgba));
    format!("Copied the picture, {} × {}", size[0], size[1])
}

/// `shown` stands in for the first.
fn frames(
    driver: &mut Driver,
    scene: &Scene,
    film: Film,
    mut shown: Option<Picture>,
) -> impl Iterator<Item = JobResult<Picture>> {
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
        let problems = driver.draw(scene, &plan, &moment)?;
        let stopped = problems.into_iter().find(Problem::stops_picture);
        stopped.map_or_else(|| Ok(driver.read()), |problem| Err(problem.message.into()))
    })
}

fn record(
    frames: impl Iterator<Item = JobResult<Picture>>,
    (path, format): (PathBuf, Format),
    film: Film,
    progress: &Progress,
) -> JobResult<String> {
    let unwritable = |error| format!("cannot write {}: {error}", path.display());
    let mut recorder = Recorder::start(&path, format, film, progress).map_err(unwritable)?;
    for picture in frames.take_while(|_| !recorder.has_ended()) {
        recorder.add(picture?);
    }
    recorder.finish().map_err(unwritable)?;
    Ok(format!("Saved {}", path.display()))
}
