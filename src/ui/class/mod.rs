//! A live class in the window: holding one, or following one.

mod bar;
mod dialog;
mod invitation;
mod overview;
mod student;
mod teacher;
mod wall;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use egui::{Context, Ui};

use dialog::Dialog;
pub use invitation::paint as paint_invitation;
pub use student::Place;
use student::Student;
pub use teacher::Display;
use teacher::Teacher;

use super::{
    Workbench,
    command::Command,
    files::{Files, Next},
    picker::Purpose,
    theme,
};
use crate::class::{Code, Host, HostError, Link, Membership, Notify, Settings, Store};

/// A teacher's window shows news this late, so that two hundred students do not keep it repainting.
const NEWS_DELAY: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq)]
pub enum ClassCommand {
    /// `None` is on every network of this computer, and on the usual port if that is free.
    Start(Option<Settings>),
    AskToStart,
    AskToEnd,
    End,
    AskToJoin,
    Join(Link),
    /// For a teacher, after the class has ended.
    Leave,
    Display(Display),
    /// To the panes, and to the teacher's own work in them.
    Back,
    Pause(bool),
    /// A seat's work, with or without its student's name.
    OpenAnswer {
        seat: usize,
        name: Option<String>,
    },
    Collect,
    CollectInto(PathBuf),
    /// Keeps or asks about the open work, and then does `Arrive`.
    GoTo(Place),
    Arrive(Place),
}

impl From<ClassCommand> for Command {
    fn from(command: ClassCommand) -> Self {
        Self::Class(command)
    }
}

enum Role {
    None,
    Teacher(Box<Teacher>),
    Student(Box<Student>),
}

pub struct Classroom {
    ctx: Context,
    /// Where a class, a student's seat and their copies are kept.
    folder: PathBuf,
    role: Role,
    dialog: Option<Dialog>,
}

impl Classroom {
    /// A class that was not ended goes on.
    pub fn new(ctx: &Context, folder: PathBuf, files: &mut Files) -> Self {
        let mut classroom = Self { ctx: ctx.clone(), folder, role: Role::None, dialog: None };
        if Store::has_class(&classroom.folder) {
            let notify = classroom.notify(NEWS_DELAY);
            match Store::open(&classroom.folder)
                .and_then(|store| Host::resume(store, &theme::page_style(), notify))
            {
                Ok(Some(host)) => classroom.role = Role::Teacher(Box::new(Teacher::resume(host))),
                Ok(None) | Err(HostError::HeldElsewhere) => {}
                Err(why) => files.fail("The class cannot go on", format!("The reason: {why}.")),
            }
        }
        classroom
    }

    pub fn host(&self) -> Option<&Host> {
        if let Role::Teacher(teacher) = &self.role { Some(&teacher.host) } else { None }
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// Whether the wall or the link stands in the panes' place.
    pub fn hides_panes(&self) -> bool {
        matches!(&self.role, Role::Teacher(teacher) if teacher.display != Display::Panes)
    }

    pub fn show_panes(&mut self) {
        if let Role::Teacher(teacher) = &mut self.role {
            teacher.display = Display::Panes;
        }
    }

    fn notify(&self, delay: Duration) -> Notify {
        let ctx = self.ctx.clone();
        Arc::new(move || ctx.request_repaint_after_for(delay, egui::ViewportId::ROOT))
    }

    pub fn run(&mut self, command: ClassCommand, bench: &mut Workbench, files: &mut Files) {
        match (command, &mut self.role) {
            (ClassCommand::AskToStart, Role::None) => self.dialog = Some(Dialog::start()),
            (ClassCommand::Start(settings), Role::None) => match self.start(settings) {
                Ok(host) => self.role = Role::Teacher(Box::new(Teacher::new(host))),
                Err(why) => files.fail("The class was not started", format!("The reason: {why}.")),
            },
            (ClassCommand::AskToJoin, _) => {
                self.dialog =
                    Some(Dialog::join(Membership::load(&student::membership_file(&self.folder)).link));
            }
            (ClassCommand::Join(_), Role::Teacher(_)) => {
                files.fail("You are holding a class", "End it first, or join from another window.");
            }
            (ClassCommand::Join(link), _) => {
                match Student::join(link, &self.folder, self.notify(Duration::ZERO)) {
                    Ok(student) => {
                        self.role = Role::Student(Box::new(student));
                        self.run(ClassCommand::GoTo(Place::Teacher), bench, files);
                    }
                    Err(why) => files.fail("The class was not joined", why),
                }
            }
            (ClassCommand::Leave, _) => {
                self.role = Role::None;
                (bench.view.study.class, bench.view.projection.invitation) = Default::default();
            }
            (ClassCommand::AskToEnd, Role::Teacher(_)) => self.dialog = Some(Dialog::End),
            (ClassCommand::End, Role::Teacher(teacher)) => files.end_class(bench, teacher.host.end()),
            (ClassCommand::Display(display), Role::Teacher(teacher)) => teacher.display = display,
            (ClassCommand::OpenAnswer { seat, name }, Role::Teacher(teacher)) => {
                let title = name.map_or("An answer".to_owned(), |name| format!("The answer of {name}"));
                teacher.display = Display::Panes;
                files.open_answer(bench, teacher.host.answer(seat, title));
            }
            (ClassCommand::Back, _) => {
                self.show_panes();
                if bench.is_visiting() {
                    files.request(bench, Next::OwnWork);
                }
            }
            (ClassCommand::Pause(is_paused), Role::Teacher(teacher)) => teacher.set_paused(is_paused),
            (ClassCommand::Collect, _) => files.pick(bench, Purpose::Collect),
            (ClassCommand::CollectInto(folder), Role::Teacher(teacher)) => {
                files.collect(bench, teacher.host.collect(&folder));
            }
            (ClassCommand::GoTo(place), Role::Student(student)) => student.go_to(place, bench, files),
            (ClassCommand::Arrive(place), Role::Student(student)) => {
                student.arrive(place, &self.ctx, bench, files)
            }
            _ => {}
        }
    }

    fn start(&self, settings: Option<Settings>) -> Result<Host, HostError> {
        let start = |settings: Settings| {
            let store = Some(Store::open(&self.folder)?);
            Host::start(settings, Code::random()?, store, &theme::page_style(), self.notify(NEWS_DELAY))
        };
        let mut usual = Settings::default();
        match start(settings.clone().unwrap_or(usual.clone())) {
            Err(HostError::Listen(..)) if settings.is_none() => {
                usual.listen.set_port(0);
                start(usual)
            }
            started => started,
        }
    }

    /// Before the panes: takes in what the teacher shows. While a dialog is open, its question must stay true.
    pub fn receive(&mut self, bench: &mut Workbench, files: &mut Files, is_asking: bool) {
        match &mut self.role {
            Role::Teacher(teacher) => teacher.receive(bench, files),
            Role::Student(student) if !is_asking => student.receive(bench, files),
            _ => {}
        }
    }

    /// After the panes: sends what they have changed.
    pub fn send(&mut self, bench: &Workbench) {
        match &mut self.role {
            Role::Teacher(teacher) => teacher.send(&self.ctx, bench),
            Role::Student(student) => student.send(bench),
            Role::None => {}
        }
    }

    /// The wall or the link, where the teacher has turned to either.
    pub fn show(&mut self, ui: &mut Ui, bench: &Workbench) -> Option<Command> {
        let Role::Teacher(teacher) = &mut self.role else { return None };
        match teacher.display {
            Display::Panes => None,
            Display::Wall => overview::panel(ui, teacher, bench).or(wall::show(ui, teacher)),
            Display::Link => invitation::screen(ui, teacher.link()),
        }
    }

    pub fn show_dialog(&mut self) -> Option<Command> {
        let chosen = self.dialog.as_mut()?.show(&self.ctx)?;
        self.dialog = None;
        self.ctx.request_repaint();
        chosen.map(Into::into)
    }
}

/// Where the class's files are, under the program's own folder.
pub fn folder(home: &Path) -> PathBuf {
    home.join("class")
}
