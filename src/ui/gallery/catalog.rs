//! The open course, with what the gallery knows of its lessons. All of that is found out on other threads,
//! and only once the gallery is opened.

use std::{
    collections::HashMap,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use egui::{Context, TextureHandle, TextureOptions};

use crate::{
    counts::counted,
    course::{
        self, exercise,
        judge::Judge,
        lessons::{Course, Lesson},
    },
    document::OpenError,
    driver::Driver,
    explain::Backend,
    preset::{Preset, Step},
    scene::{Moment, Picture, Scene},
    ui::{
        scheduler::{Derived, Lane, Start},
        widgets,
    },
};

pub const THUMBNAIL: [u32; 2] = [288, 180];
pub const EXERCISE: &str = "Exercise";

/// By now whatever spins has turned enough to show that it is solid.
const THUMBNAIL_SECONDS: f64 = 1.0;

/// A picture that takes longer is left out, so that it does not hold the others up.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct About {
    title: String,
    /// Such as `5 steps`.
    pub kind: String,
    /// All that search looks through, in lower case.
    words: String,
}

type Read = (Lesson, Result<About, OpenError>);

pub struct Catalog {
    pub course: Course,
    about: HashMap<Lesson, Result<About, OpenError>>,
    reading: Option<Receiver<Read>>,
    /// `None` where drawing was tried, and gave nothing.
    thumbnails: HashMap<Lesson, Option<TextureHandle>>,
    drawing: Derived<Lesson, Picture>,
}

impl Catalog {
    pub fn new(course: Course) -> Self {
        let (about, thumbnails, drawing) = Default::default();
        Self { course, about, reading: None, thumbnails, drawing }
    }

    /// A teacher's folder may have changed since it was last looked at. The built-in course cannot.
    pub fn refresh(&mut self) {
        if let Some(course) = self.course.folder.as_deref().and_then(|folder| Course::open(folder).ok()) {
            (self.course, self.reading, self.drawing) = (course, None, Derived::default());
            self.thumbnails.clear();
        }
    }

    /// `None` until the lesson has been read.
    pub fn about(&self, lesson: &Lesson) -> Option<&Result<About, OpenError>> {
        self.about.get(lesson)
    }

    pub fn title(&self, lesson: &Lesson) -> String {
        let about = self.about(lesson).and_then(|about| about.as_ref().ok());
        let title = about.map(|about| about.title.clone()).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| lesson.topic().replace(['-', '_'], " "));
        lesson.number().map_or(title.clone(), |number| format!("{number}. {title}"))
    }

    pub fn mentions(&self, lesson: &Lesson, word: &str) -> bool {
        lesson.name().to_lowercase().contains(word)
            || matches!(self.about(lesson), Some(Ok(about)) if about.words.contains(word))
    }

    pub fn thumbnail(&self, lesson: &Lesson) -> Option<&TextureHandle> {
        self.thumbnails.get(lesson)?.as_ref()
    }

    pub fn was_drawn(&self, lesson: &Lesson) -> bool {
        self.thumbnails.contains_key(lesson)
    }

    /// Takes in what the other threads have found since the last frame.
    pub fn receive(&mut self, ctx: &Context) {
        let reading = self.reading.get_or_insert_with(|| read_all(ctx, &self.course));
        self.about.extend(reading.try_iter());
    }

    /// Starts on the first of these, unless a picture is under way.
    pub fn draw_one_of(&mut self, ctx: &Context, lessons: &[Lesson], lane: &Lane) {
        let Some(lesson) = lessons.first().cloned() else { return };
        let has_come = self.drawing.update(lane, lesson.clone(), Start::Now, |driver, lesson| {
            driver.deadline = Some((Instant::now(), PATIENCE));
            let picture = draw(driver, lesson);
            driver.deadline = None;
            picture
        });
        if has_come {
            let (lesson, picture) = self.drawing.take().unwrap_or((lesson, Picture::default()));
            self.thumbnails.insert(lesson, widgets::texture(ctx, &picture, TextureOptions::LINEAR));
            ctx.request_repaint();
        }
    }
}

fn read_all(ctx: &Context, course: &Course) -> Receiver<Read> {
    let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
    let lessons: Vec<Lesson> = course.lessons().cloned().collect();
    thread::spawn(move || {
        for lesson in lessons {
            let about = lesson.open().map(|document| About::of(document.preset()));
            if sender.send((lesson, about)).is_err() {
                return;
            }
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    });
    receiver
}

impl About {
    fn of(preset: &Preset) -> Self {
        let kind = match (&preset.exercise, preset.steps.len()) {
            (Some(_), _) => EXERCISE.to_owned(),
            (None, 0) => "Lesson".to_owned(),
            (None, steps) => counted(steps, "step"),
        };
        let steps = preset.steps.iter().flat_map(|step| [&step.title, &*step.notes]);
        let texts: Vec<&str> = [&preset.title, &*preset.notes, &kind].into_iter().chain(steps).collect();
        Self {
            words: texts.join("\n").to_lowercase(),
            title: preset.title.trim().chars().take(200).collect(),
            kind,
        }
    }
}

/// What the lesson leads to.
fn draw(driver: &mut Driver, lesson: &Lesson) -> Picture {
    let Ok(document) = lesson.open() else { return Picture::default() };
    let stored = document.preset();
    if exercise::is_stripped(stored) {
        let goal = Judge::new(stored, driver).and_then(|mut judge| judge.goal_picture(driver));
        return goal.map(|(_, picture)| Picture::clone(&picture)).unwrap_or_default();
    }
    // A later step may be a mistake, shown on purpose.
    let is_sound = |step: &Step| step.expect.is_empty();
    let step = stored.steps.iter().rposition(is_sound).map_or(0, |index| index + 1);
    let scene = Scene::new(&exercise::solved(stored).unwrap_or_else(|| course::shown(stored, step)));
    Backend::draw(driver, &scene, &Moment::new(THUMBNAIL, THUMBNAIL_SECONDS), None).picture
}
