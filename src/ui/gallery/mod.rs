//! A course at a glance: its chapters, a card for each lesson, search, and how far the learner has come.

mod card;
mod catalog;

use egui::{Align, Frame, Id, Key, Label, Layout, Margin, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::{
    Workbench,
    command::Command,
    theme::{self, Palette},
    widgets,
};
use crate::course::{
    journal::{Journal, Mark},
    lessons::{Chapter, Course, Lesson},
};
use card::Card;
pub use catalog::Catalog;

const WIDEST: f32 = 1240.0;
const GAP: f32 = 14.0;

/// A gallery exists only while it is on show, in place of the panes.
#[derive(Default)]
pub struct Gallery {
    search: String,
    was_shown: bool,
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, catalog: &mut Catalog, bench: &mut Workbench) -> Option<Command> {
        catalog.receive(ui.ctx());
        let is_new = !std::mem::replace(&mut self.was_shown, true);
        let margin = ((ui.available_width() - WIDEST) / 2.0).max(24.0);
        let frame = Frame::NONE.inner_margin(Margin::symmetric(margin.min(120.0) as i8, 16));
        let mut chosen = None;
        let mut unseen = Vec::new();
        egui::CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            let (command, entered) =
                frame.show(ui, |ui| self.heading(ui, catalog, &mut bench.journal, is_new)).inner;
            chosen = command;
            let found = self.found(catalog);
            if entered {
                let search = self.search.trim().to_lowercase();
                let only_mentions =
                    |lesson: &&Lesson| !catalog.title(lesson).to_lowercase().contains(&search);
                let best = found.iter().flat_map(|chapter| &chapter.lessons).min_by_key(only_mentions);
                chosen = best.cloned().map(Command::OpenLesson);
            }
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                Frame { inner_margin: Margin { top: 0, ..frame.inner_margin }, ..frame }.show(ui, |ui| {
                    if found.is_empty() {
                        widgets::hint(ui, "No lesson has all of those words.");
                    }
                    for chapter in &found {
                        let clicked = cards(ui, chapter, catalog, bench, is_new, &mut unseen);
                        chosen = clicked.map(Command::OpenLesson).or(chosen.take());
                    }
                });
            });
        });
        catalog.draw_one_of(ui.ctx(), &unseen, &bench.scheduler.judging);
        let is_asking =
            ui.memory(|memory| memory.top_modal_layer().is_some()) || egui::Popup::is_any_open(ui.ctx());
        let escaped = ui.input(|input| input.key_pressed(Key::Escape)) && !is_asking;
        chosen.or(escaped.then_some(Command::Gallery))
    }

    /// Also says whether Enter was pressed in the search field.
    fn heading(
        &mut self,
        ui: &mut Ui,
        catalog: &Catalog,
        journal: &mut Journal,
        is_new: bool,
    ) -> (Option<Command>, bool) {
        let (course, palette, mut chosen) = (&catalog.course, Palette::of(ui), None);
        let marks: Vec<(&Lesson, Mark)> =
            course.lessons().map(|lesson| (lesson, journal.mark(lesson))).collect();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let close = widgets::quiet_button(ui, "Close");
                chosen = widgets::name(&close, "Close the lessons").clicked().then_some(Command::Gallery);
                if widgets::quiet_button(ui, "Open a folder…").clicked() {
                    chosen = Some(Command::OpenCourse);
                }
                if course.folder.is_some() && widgets::quiet_button(ui, "Built-in lessons").clicked() {
                    chosen = Some(Command::Course(None));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(course.name()).heading().strong()).truncate());
                });
            });
        });
        ui.add_space(4.0);
        let entered = ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.search).id(Id::unique("search the lessons"));
            let field = ui.add(field.hint_text("Search").margin(vec2(8.0, 4.0)).desired_width(260.0));
            if is_new {
                field.request_focus();
            }
            if let Some((label, lesson)) = way_on(course, &marks)
                && widgets::primary_button(ui, label).on_hover_text(catalog.title(lesson)).clicked()
            {
                chosen = Some(Command::OpenLesson(lesson.clone()));
            }
            let done = marks.iter().filter(|(_, mark)| *mark == Mark::Done).count();
            ui.label(RichText::new(format!("{done} of {} done", marks.len())).color(palette.weak));
            widgets::name(&field, "Search the lessons").lost_focus()
                && ui.input(|i| i.key_pressed(Key::Enter))
        });
        (chosen, entered.inner && !self.search.trim().is_empty())
    }

    /// The chapters, with only the lessons that have every word of the search.
    fn found(&self, catalog: &Catalog) -> Vec<Chapter> {
        let search = self.search.to_lowercase();
        let narrowed = |chapter: &Chapter| {
            let title = chapter.title.to_lowercase();
            let matches = |lesson: &&Lesson| {
                search.split_whitespace().all(|word| title.contains(word) || catalog.mentions(lesson, word))
            };
            Chapter {
                title: chapter.title.clone(),
                lessons: chapter.lessons.iter().filter(matches).cloned().collect(),
            }
        };
        catalog.course.chapters.iter().map(narrowed).filter(|chapter| !chapter.lessons.is_empty()).collect()
    }
}

/// The furthest lesson that was begun, or the one after it if it is done.
fn way_on<'a>(course: &'a Course, marks: &[(&'a Lesson, Mark)]) -> Option<(&'static str, &'a Lesson)> {
    // Trying the welcome is not yet a start.
    let tried = (&Lesson::welcome(), Mark::Begun);
    match marks.iter().rfind(|entry| entry.1 != Mark::New && **entry != tried) {
        None => Some(("Start the course", marks.first()?.0)),
        Some((lesson, Mark::Done)) => Some(("Continue", course.after(lesson)?)),
        Some((lesson, _)) => Some(("Continue", lesson)),
    }
}

/// Gives the lesson that was clicked, and adds to `unseen` those in sight that have no picture yet.
fn cards(
    ui: &mut Ui,
    chapter: &Chapter,
    catalog: &Catalog,
    bench: &mut Workbench,
    is_new: bool,
    unseen: &mut Vec<Lesson>,
) -> Option<Lesson> {
    ui.spacing_mut().item_spacing = vec2(GAP, 10.0);
    if !chapter.title.is_empty() {
        ui.add(Label::new(RichText::new(&chapter.title).font(theme::bold(15.0)).strong()).truncate());
    }
    let columns = ((ui.available_width() + GAP) / (card::NARROWEST + GAP)).floor().max(1.0);
    let width = ((ui.available_width() + GAP) / columns - GAP).floor();
    let mut clicked = None;
    for row in chapter.lessons.chunks(columns as usize) {
        ui.horizontal_top(|ui| {
            for lesson in row {
                let is_open = bench.lesson() == Some(lesson);
                let response =
                    Card { lesson, catalog, mark: bench.journal.mark(lesson), is_open }.show(ui, width);
                if response.gained_focus() || (is_open && is_new) {
                    response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                }
                if ui.is_rect_visible(response.rect) && !catalog.was_drawn(lesson) {
                    unseen.push(lesson.clone());
                }
                clicked = response.clicked().then(|| lesson.clone()).or(clicked.take());
            }
        });
    }
    ui.add_space(10.0);
    clicked
}
