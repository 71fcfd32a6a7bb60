//! One frame of the window: commands, bars, panes, dialogs, and then the picture.

use std::path::{Path, PathBuf};

use egui::{Context, ThemePreference, Ui, ViewportCommand, gui_zoom};
use serde::{Deserialize, Serialize};

use super::{
    Picker, Workbench,
    app_dialog::AppDialog,
    authoring, bars,
    class::{self, ClassCommand, Classroom},
    command::Command,
    course_browser::CourseBrowser,
    editor,
    files::{Destination, Files, Form, Given, Next},
    input::Pacer,
    keyboard,
    layout::{Layouts, Move},
    panels::Pane,
    picker::Purpose,
    presenting::{self, PresentationSettings, Presenter, projector},
    theme,
};
use crate::{
    class::{Host, Link},
    course::{journal::Journal, lessons::Lesson},
    document::{Document, recovery::Autosave},
    driver::Driver,
    run::Launch,
};

/// What is remembered from one run to the next. eframe does not write it atomically, so it holds no work.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    theme: ThemePreference,
    zoom: Option<f32>,
    text_size: Option<f32>,
    word_wrap: Option<bool>,
    recent: Vec<PathBuf>,
    explaining_off: bool,
    keeps_layout: bool,
    projected: Vec<Pane>,
    was_welcomed: bool,
    /// Where the settings for presenting were, before they had a key of their own.
    #[serde(skip_serializing)]
    staging: PresentationSettings,
}

pub struct App {
    bench: Workbench,
    files: Files,
    /// The open dialog, which gives way to any about files.
    dialog: Option<AppDialog>,
    layouts: Layouts,
    courses: CourseBrowser,
    class: Classroom,
    presenter: Presenter,
    pacer: Pacer,
    ctx: Context,
    title: String,
}

impl App {
    /// Progress and unsaved work are kept in the folder `home`, and work that an earlier run left there is offered.
    pub fn new(
        ctx: &Context,
        storage: Option<&dyn eframe::Storage>,
        driver: Driver,
        home: &Path,
        picker: Picker,
    ) -> Self {
        let stored: Preferences =
            storage.and_then(|s| eframe::get_value(s, "preferences")).unwrap_or_default();
        theme::install(ctx);
        ctx.set_theme(stored.theme);
        ctx.set_zoom_factor(stored.zoom.unwrap_or(1.0));
        stored.text_size.into_iter().for_each(|size| editor::set_text_size(ctx, size));
        stored.word_wrap.into_iter().for_each(|wraps| editor::set_wraps(ctx, wraps));
        // egui's own shortcuts also fire with AltGr; `Command` has these instead.
        ctx.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.quit_shortcuts.clear();
        });
        let unsaved = &home.join("unsaved");
        let mut bench =
            Workbench::new(ctx, driver, Autosave::start(unsaved), Journal::new(home.join("progress")));
        bench.explainer.switched_off = stored.explaining_off;
        bench.set_keeps_layout(stored.keeps_layout);
        bench.view.projection.panes = stored.projected;
        bench.replace(Lesson::welcome().open().expect("the tests open every lesson"), None);
        bench.view.study.is_welcoming = !stored.was_welcomed;
        let staging = storage.and_then(|s| eframe::get_value(s, "presenting")).unwrap_or(stored.staging);
        let mut files = Files::new(ctx, stored.recent, unsaved, picker);
        Self {
            bench,
            class: Classroom::new(ctx, class::folder(home), &mut files),
            files,
            dialog: None,
            layouts: storage.map_or_else(|| Layouts::new(false), Layouts::load),
            courses: CourseBrowser::default(),
            presenter: Presenter::new(staging),
            pacer: Pacer::default(),
            ctx: ctx.clone(),
            title: String::new(),
        }
    }

    pub fn bench(&self) -> &Workbench {
        &self.bench
    }

    pub fn bench_mut(&mut self) -> &mut Workbench {
        &mut self.bench
    }

    pub fn open(&mut self, path: &Path) {
        self.open_together(vec![path.to_owned()]);
    }

    pub fn open_together(&mut self, paths: Vec<PathBuf>) {
        self.run(Command::OpenGiven(Given::Files(paths)));
    }

    pub fn run_program(&mut self, launch: Launch) {
        self.run(Command::Run(launch));
    }

    pub fn join(&mut self, link: Link) {
        self.run(ClassCommand::Join(link).into());
    }

    /// The class that this window is holding.
    pub fn host(&self) -> Option<&Host> {
        self.class.host()
    }

    /// Whether a dialog shows that a job is under way.
    pub fn is_waiting(&self) -> bool {
        self.files.is_waiting() || matches!(self.dialog, Some(AppDialog::Testing(_)))
    }

    fn is_asking(&self) -> bool {
        self.files.is_asking() || self.dialog.is_some() || self.class.is_asking()
    }

    fn shows_panes(&self) -> bool {
        !self.courses.shows_gallery() && !self.class.hides_panes()
    }

    fn run(&mut self, command: Command) {
        let (ctx, bench, files) = (&self.ctx, &mut self.bench, &mut self.files);
        let had_gallery = self.courses.shows_gallery();
        if command.needs_panes() {
            self.courses.close_gallery();
        }
        if command == Command::Gallery
            || (command.needs_panes() && !matches!(command, Command::Class(_) | Command::Projector))
        {
            self.class.show_panes();
        }
        if matches!(command, Command::Present | Command::CodeOverPicture) && !self.presenter.is_on() {
            bench.prepare_to_present();
        }
        match command {
            Command::Export(_) | Command::SavePicture | Command::Record | Command::SaveStudentsCopy
                if bench.view.is_paused =>
            {
                let why = "That would run its shaders. Press Draw it, in the Picture pane, first.";
                files.fail("This work is paused", why);
            }
            Command::New => files.request(bench, Next::New),
            Command::Open => files.pick(bench, Purpose::Open),
            Command::OpenGiven(given) => files.open(bench, given),
            Command::OpenLesson(Lesson::File(path)) => files.open(bench, Given::Files(vec![path])),
            Command::OpenLesson(lesson) => files.request(bench, Next::Lesson(lesson)),
            Command::AskToRun => files.ask_to_run(),
            Command::Run(launch) => files.run_program(bench, launch, false),
            Command::RunAgain => files.run_again(bench),
            Command::AnotherFrame => files.take_another_frame(bench),
            Command::OpenCourse => files.pick(bench, Purpose::Course),
            Command::Course(folder) => {
                if let Err(error) = self.courses.open_course(folder.as_deref()) {
                    files.fail("This folder is no course", error);
                }
            }
            Command::Gallery if had_gallery => self.courses.close_gallery(),
            Command::Gallery => {
                bench.end_welcome();
                self.courses.open_gallery();
            }
            Command::NextLesson => {
                bench.leave_lesson();
                let next = self.courses.neighbour(bench, true);
                self.run(next.map_or(Command::Gallery, Command::OpenLesson));
            }
            Command::NextStep | Command::PreviousStep if had_gallery => {}
            Command::NextStep | Command::PreviousStep => {
                let is_later = command == Command::NextStep;
                if !bench.turn_by(if is_later { 1 } else { -1 })
                    && let Some(lesson) =
                        self.courses.neighbour(bench, is_later).filter(|_| self.presenter.is_on())
                {
                    self.run(Command::OpenLesson(lesson));
                }
            }
            Command::Write => bench.switch_writing(),
            Command::MakeExercise if bench.step() == 0 && bench.document().unsaved_checkpoints() == 0 => {
                authoring::make_exercise(bench)
            }
            Command::MakeExercise => files.request(bench, Next::Exercise),
            Command::SaveStudentsCopy => files.pick(bench, Purpose::StudentsCopy),
            Command::Grade => files.pick(bench, Purpose::Answers),
            Command::GradeZip => files.pick(bench, Purpose::ZipOfAnswers),
            Command::Class(command) => self.class.run(command, bench, files),
            Command::Present => self.presenter.switch(ctx),
            Command::CodeOverPicture => self.presenter.switch_code_over_picture(ctx),
            Command::Projector => bench.view.projection.is_on ^= true,
            Command::Project(pane) => bench.view.projection.switch(pane),
            Command::FullScreen => presenting::switch_full_screen(ctx),
            Command::SetCheckpoint => bench.set_checkpoint(false),
            Command::Checkpoint(index) => bench.back_to_checkpoint(index),
            Command::LastCheckpoint => {
                bench.back_to_checkpoint(bench.checkpoints().len().saturating_sub(1));
            }
            Command::NameCheckpoint(index, name) => bench.name_checkpoint(index, name),
            Command::DeleteCheckpoint(index) => bench.delete_checkpoint(index),
            Command::MakeSteps => {
                if let Err(misfit) = bench.make_steps() {
                    files.fail("The checkpoints cannot become steps", misfit.why);
                }
            }
            Command::Save => files.save(bench),
            Command::SaveAs => files.pick(bench, Purpose::Save),
            Command::PickImages(sampler) => files.pick_images(bench, sampler),
            Command::PickNoteImages => files.pick(bench, Purpose::NoteImages),
            Command::AddImages(paths) => files.add_images(bench, paths, None),
            Command::Pack => files.pick(bench, Purpose::Pack),
            Command::CopyPreset => files.ask_to_send(bench, Destination::Clipboard),
            Command::SavePicture => files.ask_for_pictures(bench, Form::for_picture),
            Command::Record => files.ask_for_pictures(bench, Form::for_recording),
            Command::Export(language) => files.ask_to_export(bench, language),
            Command::Quit => files.request(bench, Next::Quit),
            Command::Undo => bench.travel(Document::undo),
            Command::Redo => bench.travel(Document::redo),
            Command::PlayOrPause => bench.view.clock.playing ^= true,
            Command::ZoomIn => gui_zoom::zoom_in(ctx),
            Command::ZoomOut => gui_zoom::zoom_out(ctx),
            Command::ActualSize => ctx.set_zoom_factor(1.0),
            Command::AskToMovePane => self.dialog = Some(AppDialog::MovePane(Move::default())),
            Command::MovePane(chosen) => {
                self.presenter.layout(&mut self.layouts, bench.view.layout).move_pane(chosen);
            }
            Command::ResetLayout => {
                self.presenter.reset_layout(&mut self.layouts, bench.view.layout);
                (bench.view.guests, bench.view.maximized) = Default::default();
            }
            Command::Layout(kind) => {
                self.presenter.leave_code_over_picture();
                bench.choose_layout(kind);
            }
            Command::SwitchKeepingLayout => bench.view.keeps_layout ^= true,
            Command::Maximize(pane) => {
                bench.view.maximized = Some(pane).filter(|_| bench.view.maximized != Some(pane));
            }
            Command::SetPaneOpen(pane, is_open) => {
                self.presenter.layout(&mut self.layouts, bench.view.layout).set_open(pane, is_open);
                match is_open {
                    true => bench.view.requests.reveal(pane),
                    false => bench.view.guests.retain(|guest| *guest != pane),
                }
            }
            Command::SwitchExplaining => {
                bench.explainer.switched_off ^= true;
                bench.explainer.forget();
            }
            Command::Help => self.dialog = Some(AppDialog::Help),
            Command::Doctor => self.dialog = Some(AppDialog::test_driver(ctx)),
        }
    }

    fn run_all(&mut self, commands: Vec<Command>) {
        for command in commands {
            self.run(command);
            self.ctx.request_repaint();
        }
    }

    fn update_title(&mut self) {
        let document = self.bench.document();
        let name = document
            .path()
            .and_then(Path::file_name)
            .map_or_else(|| document.name(), |file| file.display().to_string());
        let name: String = name.chars().filter(|c| !c.is_control()).take(200).collect();
        let title = format!("{name}{} – Vertexlab", if self.bench.is_edited { " •" } else { "" });
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this also runs while the window is minimized.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.files.may_close(&mut self.bench) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.run(Command::Quit);
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let ctx = self.ctx.clone();
        let recent = self.files.recent.clone();
        keyboard::resume(&ctx);
        // A dialog's question must stay true while it is open.
        if !self.is_asking() {
            self.files.follow_disk(&mut self.bench);
        }
        let mut commands = Command::take_shortcuts(&ctx, self.presenter.is_on());
        if !self.is_asking() {
            super::paste::take(&ctx, &mut self.bench);
        }
        commands.extend(Command::of_arrivals(&ctx));
        if self.is_asking() {
            commands.retain(|command| *command == Command::Quit);
        }
        // Text that was typed just before a Save, in the same frame, must be in what is saved.
        let (now, mut later): (Vec<_>, Vec<_>) =
            commands.into_iter().partition(|c| matches!(c, Command::Undo | Command::Redo));
        self.bench.view.requests.take_command().into_iter().chain(now).for_each(|command| self.run(command));

        let is_asking = self.is_asking();
        self.class.receive(&mut self.bench, &mut self.files, is_asking);
        self.courses.update_lesson_pane(&mut self.bench);
        let shows_panes = self.shows_panes();
        let to_reveal = if shows_panes { self.bench.begin_frame() } else { Vec::new() };
        self.presenter.describe(&mut self.bench.view.projection);
        let layout = self.presenter.layout(&mut self.layouts, self.bench.view.layout);
        later.extend(bars::menu_bar(ui, &self.bench, layout, &recent, &self.class));
        later.extend(self.class.strip(ui, &self.bench));
        let has_status =
            (shows_panes && !self.presenter.is_on()) || bars::has_message(&self.bench, &self.files);
        let status = has_status.then(|| bars::reserve_status_bar(ui));
        if shows_panes {
            authoring::panel(ui, &mut self.bench);
            self.bench.follow_calls();
            self.presenter.show(ui, &mut self.bench, &mut self.layouts, &to_reveal);
        }
        if !self.courses.shows_gallery() {
            later.extend(self.class.show(ui, &self.bench));
        }
        if !self.files.is_asking() {
            later.extend(self.class.show_dialog());
        }
        later.extend(
            self.courses.show_gallery(ui, &mut self.bench).or(self.bench.view.requests.take_command()),
        );
        self.run_all(later);
        let was_held = self.bench.view.is_paused;
        if !self.files.is_asking() {
            self.dialog = self.dialog.take().and_then(|dialog| dialog.show(&ctx, &mut self.bench));
        }
        self.files.show(&mut self.bench);
        if self.bench.view.is_paused && !was_held {
            self.courses.close_gallery();
        }
        self.class.send(&self.bench);
        if self.shows_panes() {
            self.bench.end_frame();
        }
        // These two come last, since they show what was just drawn.
        if let Some(status) = status {
            bars::status_bar(ui, status, &self.bench, &self.files);
        }
        keyboard::mark(ui);
        let layout = &*self.presenter.layout(&mut self.layouts, self.bench.view.layout);
        let typed_there = projector::show(&ctx, &mut self.bench, shows_panes.then_some(layout));
        if !self.is_asking() {
            self.run_all(typed_there);
        }
        self.update_title();

        if let Some(storage) = frame.storage_mut().filter(|_| recent != self.files.recent) {
            self.save(storage);
            storage.flush();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let theme = self.ctx.options(|options| options.theme_preference);
        let preferences = Preferences {
            theme,
            zoom: Some(self.presenter.everyday_zoom(&self.ctx)),
            text_size: Some(editor::text_size(&self.ctx)),
            word_wrap: Some(editor::wraps(&self.ctx)),
            was_welcomed: !self.bench.view.study.is_welcoming,
            projected: self.bench.view.projection.panes.clone(),
            keeps_layout: self.bench.view.keeps_layout,
            recent: self.files.recent.clone(),
            explaining_off: self.bench.explainer.switched_off,
            ..Preferences::default()
        };
        eframe::set_value(storage, "preferences", &preferences);
        eframe::set_value(storage, "layouts", &self.layouts);
        eframe::set_value(storage, "presenting", &self.presenter.staging);
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.pacer.pace(input) {
            ctx.request_repaint();
        }
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
