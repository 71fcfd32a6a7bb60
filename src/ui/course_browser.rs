//! The course that is open: its gallery, and moving through its lessons.

use std::path::Path;

use egui::Ui;

use super::{
    Workbench,
    command::Command,
    gallery::{Catalog, Gallery},
};
use crate::{
    course::lessons::{Course, Lesson},
    document::OpenError,
};

#[derive(Default)]
pub struct CourseBrowser {
    /// `None` until a course is first looked at.
    catalog: Option<Catalog>,
    gallery: Option<Gallery>,
}

impl CourseBrowser {
    pub fn shows_gallery(&self) -> bool {
        self.gallery.is_some()
    }

    pub fn open_gallery(&mut self) {
        self.catalog.get_or_insert_with(|| Catalog::new(Course::built_in())).refresh();
        self.gallery = Some(Gallery::default());
    }

    pub fn close_gallery(&mut self) {
        self.gallery = None;
    }

    /// `None` is the built-in course.
    pub fn open_course(&mut self, folder: Option<&Path>) -> Result<(), OpenError> {
        let course = folder.map_or_else(|| Ok(Course::built_in()), Course::open)?;
        (self.catalog, self.gallery) = (Some(Catalog::new(course)), Some(Gallery::default()));
        Ok(())
    }

    pub fn show_gallery(&mut self, ui: &mut Ui, bench: &mut Workbench) -> Option<Command> {
        self.gallery.as_mut()?.show(ui, self.catalog.as_mut()?, bench)
    }

    /// The lesson after the open one, or the one before it.
    pub fn neighbour(&self, bench: &Workbench, is_later: bool) -> Option<Lesson> {
        let (course, lesson) = (&self.catalog.as_ref()?.course, bench.lesson()?);
        if is_later { course.after(lesson) } else { course.before(lesson) }.cloned()
    }

    /// Tells the Lesson pane whether the open preset is in the course, and has a next lesson.
    pub fn update_lesson_pane(&self, bench: &mut Workbench) {
        let open = self.catalog.as_ref().zip(bench.lesson());
        bench.view.study.is_in_course =
            open.is_some_and(|(catalog, lesson)| catalog.course.lessons().any(|other| other == lesson));
        bench.view.study.has_next_lesson = self.neighbour(bench, true).is_some();
    }
}
