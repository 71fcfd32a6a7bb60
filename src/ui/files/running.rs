//! File › Run a program, Run again, and Take another frame.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use egui::Ui;

use super::{Dialog, Files, Next, Task, dialog::text_field};
use crate::{
    document::{Part, Watcher},
    run::{Launch, Recording, Session},
    ui::{
        Workbench,
        job::{Access, with_driver},
        widgets,
    },
};

/// The program behind the open preset. Dropping it ends the program.
pub struct Running {
    launch: Launch,
    session: Arc<Mutex<Option<Session>>>,
    started: SystemTime,
    /// The program and its source.
    files: Vec<(Part, PathBuf)>,
    watcher: Option<Watcher>,
}

pub struct Recorded {
    running: Running,
    recording: Recording,
    is_again: bool,
}

/// What is typed into the dialog.
#[derive(Clone, Default)]
pub struct RunForm {
    command: String,
    folder: String,
}

impl RunForm {
    /// Says whether Enter was pressed.
    pub(super) fn show(&mut self, ui: &mut Ui, id: egui::Id) -> bool {
        let is_entered = text_field(ui, id.with("command"), "Command", &mut self.command);
        widgets::hint(ui, "In this folder:");
        text_field(ui, id.with("folder"), "Folder", &mut self.folder) || is_entered
    }

    fn launch(&self) -> Option<Launch> {
        let (folder, command) = (PathBuf::from(self.folder.trim()), self.command.trim());
        // On Windows a backslash is part of a path, and escapes nothing.
        let escaped = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
        let words =
            if folder.join(command).is_file() { vec![command.to_owned()] } else { shlex::split(&escaped)? };
        (!words.is_empty()).then(|| Launch::new(words.into_iter().map(OsString::from).collect(), folder))
    }
}

impl Files {
    pub fn ask_to_run(&mut self) {
        let mut form = self.run_form.clone();
        if form.folder.is_empty() {
            form.folder = std::env::current_dir().unwrap_or_default().display().to_string();
        }
        self.tell(Dialog::Run(form));
    }

    pub(super) fn take_run_form(&mut self, bench: &mut Workbench, form: RunForm) {
        match form.launch() {
            Some(launch) => self.run_program(bench, launch, false),
            None => self.fail("This is no command", "It is empty, or one of its quotes is never closed."),
        }
        self.run_form = form;
    }

    pub fn run_program(&mut self, bench: &mut Workbench, launch: Launch, is_again: bool) {
        self.take_frame(bench, launch, Arc::default(), is_again);
    }

    /// The old one ends first, since the two may want the same window or port.
    pub fn run_again(&mut self, bench: &mut Workbench) {
        let Some(running) = &self.running else { return };
        drop(running.session.try_lock().map(|mut session| session.take()));
        self.run_program(bench, running.launch.clone(), true);
    }

    pub fn take_another_frame(&mut self, bench: &mut Workbench) {
        let Some(running) = &self.running else { return };
        self.take_frame(bench, running.launch.clone(), Arc::clone(&running.session), true);
    }

    /// Starts the program, unless the session has it running.
    fn take_frame(
        &mut self,
        bench: &mut Workbench,
        launch: Launch,
        session: Arc<Mutex<Option<Session>>>,
        is_again: bool,
    ) {
        // Closing the window waits for the job, and so for the program to be ended.
        let task = Task {
            access: Access::Records,
            doing: "Running",
            subject: launch.title(),
            failure: "No frame was taken",
        };
        let work = with_driver(move |driver, progress| {
            let mut current = session.lock().unwrap_or_else(PoisonError::into_inner);
            current.take_if(Session::has_ended);
            let taken = match &mut *current {
                Some(session) => {
                    session.want_another();
                    session.take(progress)?
                }
                none => none.insert(Session::start(launch.clone())?).take(progress)?,
            };
            drop(current);
            let recording = taken.recording(driver, progress)?;
            let mut paths = recording.report.calls.files();
            paths.extend(launch.files());
            let files =
                paths.into_iter().map(|path| (Part::Asset(path.display().to_string()), path)).collect();
            let running = Running { launch, session, started: taken.started, files, watcher: None };
            Ok(Next::Recorded(Box::new(Recorded { running, recording, is_again })))
        });
        self.run(bench, task, work, Self::request);
    }

    pub(super) fn open_recording(
        &mut self,
        bench: &mut Workbench,
        Recorded { running, recording, is_again }: Recorded,
    ) {
        self.running = Some(running);
        bench.replace_with_recording(recording, is_again);
    }

    /// Notices a program that has been built or saved again.
    pub(super) fn follow_program(&mut self, bench: &mut Workbench) {
        let (Some(running), Some(run)) = (&mut self.running, &mut bench.view.run) else {
            return self.running = None;
        };
        let touched = running
            .watcher
            .get_or_insert_default()
            .touched(super::reloader::waker(&self.ctx), running.files.clone());
        // A file from another computer may be dated ahead.
        let since = running.started..=SystemTime::now();
        let is_newer = |path: &PathBuf| {
            path.metadata().and_then(|it| it.modified()).is_ok_and(|time| since.contains(&time))
        };
        run.is_outdated |= !touched.is_empty() && running.files.iter().any(|(_, path)| is_newer(path));
    }
}
