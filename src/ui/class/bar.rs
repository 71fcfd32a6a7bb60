//! The class in the menu bar, and the strip under it that says who sees what.

use egui::{Align, Button, Color32, Frame, Label, Layout, Panel, RichText, TextEdit, Ui, vec2};

use super::{ClassCommand, Classroom, Display, Place, Role, Student, Teacher, teacher};
use crate::{
    class::{Connection, Publication, Withheld, limits, protocol},
    ui::{
        Workbench,
        command::Command,
        theme::{self, Palette},
        widgets,
    },
};

/// With less room beside its buttons, the strip has its words on a line of their own.
const LEAST_FOR_WORDS: f32 = 300.0;

impl Classroom {
    /// The items of the Class menu.
    pub fn menu(&self) -> Vec<(&'static str, ClassCommand)> {
        match &self.role {
            Role::None => vec![
                ("Start", ClassCommand::Start(None)),
                ("Start behind a proxy or a tunnel…", ClassCommand::AskToStart),
                ("Join…", ClassCommand::AskToJoin),
            ],
            Role::Teacher(teacher) => vec![
                ("Show the wall", ClassCommand::Display(Display::Wall)),
                ("Show the link", ClassCommand::Display(Display::Link)),
                match teacher.is_paused {
                    true => ("Show my screen to students", ClassCommand::Pause(false)),
                    false => ("Hide my screen from students", ClassCommand::Pause(true)),
                },
                ("End the class…", ClassCommand::AskToEnd),
            ],
            Role::Student(_) => vec![
                ("Follow the teacher", ClassCommand::GoTo(Place::Teacher)),
                ("Join another…", ClassCommand::AskToJoin),
                ("Leave", ClassCommand::Leave),
            ],
        }
    }

    /// In the menu bar, laid out from the right. A click turns to the wall, and back.
    pub fn status(&self, ui: &mut Ui, is_narrow: bool) -> Option<Command> {
        let Role::Teacher(teacher) = &self.role else { return None };
        let (palette, joined) = (Palette::of(ui), teacher.host.joined());
        let (text, color) = match (teacher.host.asking_for_help(), teacher.is_paused) {
            (0, false) => (format!("● Live, {joined} joined"), palette.success),
            (0, true) => (format!("Paused, {joined} joined"), palette.warning),
            (1, _) => ("● 1 asks for help".to_owned(), palette.warning),
            (asking, _) => (format!("● {asking} ask for help"), palette.warning),
        };
        let text = if is_narrow {
            text.split(' ')
                .find(|word| word.parse::<usize>().is_ok())
                .map_or(text.clone(), |count| format!("● {count}"))
        } else {
            text
        };
        let button = Button::new(RichText::new(text).color(color)).frame_when_inactive(false).truncate();
        let other = if teacher.display == Display::Panes { Display::Wall } else { Display::Panes };
        ui.add(button)
            .on_hover_text("Turn to the wall, or back")
            .clicked()
            .then_some(ClassCommand::Display(other).into())
    }

    pub fn strip(&mut self, ui: &mut Ui, bench: &Workbench) -> Option<Command> {
        let hides_panes = self.hides_panes();
        match &mut self.role {
            _ if bench.is_visiting() && !hides_panes => strip(ui, |ui| {
                let back = widgets::primary_button(ui, "Back to my screen").clicked();
                let to_wall =
                    matches!(self.role, Role::Teacher(_)) && ui.button("Back to the wall").clicked();
                let unseen =
                    if matches!(self.role, Role::Teacher(_)) { ", and students do not get it" } else { "" };
                say(ui, &format!("This is a copy of an answer. Your edits do not change it{unseen}."), None);
                back.then_some(ClassCommand::Back).or(to_wall.then_some(ClassCommand::Display(Display::Wall)))
            }),
            Role::Teacher(teacher) => of_teacher(ui, teacher, bench),
            Role::Student(student) => of_student(ui, student, bench),
            Role::None => None,
        }
    }
}

/// `content` is laid out from the right.
fn strip(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> Option<ClassCommand>) -> Option<Command> {
    let palette = Palette::of(ui);
    let frame = Frame::NONE.fill(palette.tint(palette.accent)).inner_margin(vec2(theme::PADDING, 5.0));
    let shown =
        Panel::top("class strip").resizable(false).frame(frame).show_separator_line(false).show(ui, |ui| {
            let inactive = &mut ui.visuals_mut().widgets.inactive;
            (inactive.weak_bg_fill, inactive.bg_fill) = (palette.lit(palette.accent), palette.panel);
            let row = Layout::right_to_left(Align::Center).with_main_wrap(true);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), theme::CELL_HEIGHT), row, content).inner
        });
    shown.inner.map(Into::into)
}

/// In the room that the buttons have left. What is cut off shows under the pointer.
fn say(ui: &mut Ui, text: &str, color: Option<Color32>) {
    let job = widgets::prose_in(theme::body(), color.unwrap_or(Palette::of(ui).text), text, |_| None);
    if ui.available_size_before_wrap().x < LEAST_FOR_WORDS {
        ui.end_row();
    }
    let room = vec2(ui.available_size_before_wrap().x - 1.0, theme::CELL_HEIGHT);
    ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
        ui.add(Label::new(job).truncate())
    });
}

/// There is a strip only where students see less than the teacher does.
fn of_teacher(ui: &mut Ui, teacher: &mut Teacher, bench: &Workbench) -> Option<Command> {
    let (palette, Publication { withheld, not_handed_out, exercise: shown, .. }) =
        (Palette::of(ui), teacher.host.publication());
    let (failure, is_exercise) = (teacher.host.store_failure(), bench.shown().exercise.is_some());
    let is_handed_out = teacher.host.handout().is_some_and(|handout| Some(handout.id) == shown);
    let held_back = teacher::why_held_back(bench).filter(|_| !bench.is_visiting());
    let offers_exercise =
        is_exercise && !bench.is_visiting() && !(is_handed_out && teacher.display != Display::Panes);
    if !(teacher.is_paused
        || withheld.is_some()
        || failure.is_some()
        || held_back.is_some()
        || offers_exercise)
    {
        return None;
    }
    strip(ui, |ui| {
        if teacher.is_paused {
            let is_shown = widgets::primary_button(ui, "Show my screen").clicked();
            if offers_exercise && ui.button("Hand out").clicked() {
                teacher.hand_out(bench);
            }
            let until = teacher
                .awaited
                .as_ref()
                .map(|title| format!(" The class has gone on, and they will once you open “{title}”."));
            say(ui, &format!("Students do not see your screen.{}", until.unwrap_or_default()), None);
            return is_shown.then_some(ClassCommand::Pause(false));
        } else if let Some(why) = held_back {
            say(ui, why, None);
        } else if let Some(Withheld::Outside(files)) = withheld {
            let names: Vec<String> = files.iter().map(|file| format!("`{}`", file.display())).collect();
            if ui
                .button("Let students have them")
                .on_hover_ui(widgets::prose_tooltip(&names.join("\n")))
                .clicked()
            {
                teacher.allowed.extend(files);
            }
            let text = format!(
                "Students do not get this preset, since it uses files outside its folder: {}",
                names.join(", ")
            );
            say(ui, &text, Some(palette.warning));
        } else if let Some(why) = withheld {
            say(ui, &format!("Students do not get this preset: {why}."), Some(palette.warning));
        } else if let Some(why) = failure {
            say(
                ui,
                &format!("The class would not go on after a restart. It cannot be stored: {why}."),
                Some(palette.error),
            );
        } else {
            exercise(ui, teacher, bench, is_handed_out, not_handed_out);
        }
        None
    })
}

fn exercise(
    ui: &mut Ui,
    teacher: &mut Teacher,
    bench: &Workbench,
    is_handed_out: bool,
    refusal: Option<Withheld>,
) {
    let button =
        if is_handed_out { ui.button("Hand out again") } else { widgets::primary_button(ui, "Hand out") };
    if button.on_hover_text("Students can then share their work on it, and the wall judges it").clicked() {
        teacher.hand_out(bench);
    }
    let mut shows_work = teacher.shows_work(bench);
    ui.checkbox(&mut shows_work, "Show them my work on it");
    teacher.set_shows_work(bench, shows_work);
    let seen = if shows_work { "Students see your work on it." } else { "Students see only its start." };
    match refusal {
        Some(why) => say(ui, &format!("It was not handed out: {why}."), Some(Palette::of(ui).error)),
        None => say(
            ui,
            &format!("This exercise is {}handed out. {seen}", if is_handed_out { "" } else { "not " }),
            None,
        ),
    }
}

fn of_student(ui: &mut Ui, student: &mut Student, bench: &Workbench) -> Option<Command> {
    let (palette, connection) = (Palette::of(ui), student.follower.connection());
    let is_over = matches!(connection, Connection::Ended(_));
    let chosen = strip(ui, |ui| {
        let mut place = places(ui, student);
        let has_nothing = connection != Connection::Live || student.followed.live.is_none();
        if has_nothing && ui.button("Leave").clicked() {
            return Some(ClassCommand::Leave);
        }
        if student.followed.screen.is_led && !is_over {
            sharing(ui, student);
        }
        let is_in_answer = student.is_in_answer(bench);
        if student.place.is_none()
            && student.is_on_exercise()
            && !is_in_answer
            && ui.button("Make this my answer").clicked()
        {
            student.make_this_the_answer();
        }
        let to_exercise = match student.answer_file() {
            Some(_) => (!is_in_answer).then_some("Back to my answer"),
            None => (student.followed.handout.is_some() && !student.is_on_exercise())
                .then_some("Open the exercise"),
        };
        if to_exercise.is_some_and(|label| ui.button(label).clicked()) {
            place = Some(Place::Exercise);
        }
        if student.place != Some(Place::Teacher)
            && widgets::primary_button(ui, "Back to the teacher").clicked()
        {
            place = Some(Place::Teacher);
        }
        let (text, color) = match &connection {
            Connection::Joining => ("Joining…".to_owned(), None),
            Connection::Lost(_) => {
                ("Not connected. Vertexlab keeps trying.".to_owned(), Some(palette.warning))
            }
            Connection::Ended(why) => (why.clone(), None),
            Connection::Live => standing(student, bench)
                .map_or_else(|why| (why, Some(palette.warning)), |text| (text.into(), None)),
        };
        say(ui, &text, color);
        place.map(ClassCommand::GoTo)
    });
    if let Connection::Lost(why) = connection {
        let frame = Frame::NONE.fill(palette.tint(palette.warning)).inner_margin(vec2(theme::PADDING, 6.0));
        let panel = Panel::top("class trouble").frame(frame).resizable(false).show_separator_line(false);
        panel.show(ui, |ui| widgets::paragraph(ui, &why, theme::body(), palette.text));
    }
    chosen
}

/// What the student is looking at, or what is wrong.
fn standing(student: &Student, bench: &Workbench) -> Result<&'static str, String> {
    let followed = &student.followed;
    if let Some(why) = student.follower.why_unshared().filter(|_| student.membership.is_sharing) {
        return Err(format!("Your latest work is not shared, since {why}."));
    }
    let is_unshared =
        student.membership.is_sharing && followed.handout.is_some() && !student.is_in_answer(bench);
    if is_unshared && student.place.is_none() && bench.shown().exercise.is_some() {
        let what =
            if student.is_on_exercise() { "a second copy" } else { "not the exercise that was handed out" };
        return Err(format!("This is {what}, so it is not shared."));
    }
    Ok(match (&student.place, &followed.live) {
        (Some(Place::Teacher), Some(Err(why))) => {
            return Err(format!("The teacher's preset cannot be opened: {why}."));
        }
        (Some(Place::Teacher), None) => "The teacher shows nothing yet.",
        (Some(Place::Teacher), _) if followed.screen.is_paused => {
            "The teacher's screen is paused. An edit makes this your own copy."
        }
        (Some(Place::Teacher), _) => "● Following the teacher. An edit makes this your own copy.",
        (Some(Place::Checkpoint(_)), _) => {
            "One of the teacher's checkpoints. An edit makes it your own copy."
        }
        (Some(_), _) => "The exercise. An edit makes it your own copy.",
        (None, _) if student.poll().is_some() && student.is_in_copy(bench) => {
            "Your own copy, which is kept. The teacher asks a question."
        }
        (None, _) if student.is_in_copy(bench) => "Your own copy, which is kept when you go back.",
        (None, _) => "Your own work.",
    })
}

fn sharing(ui: &mut Ui, student: &mut Student) {
    let help = Button::new(if student.asks_for_help { "Stop asking" } else { "Ask for help" });
    student.asks_for_help ^= ui.add(help.selected(student.asks_for_help)).clicked();
    let (membership, has_exercise) = (&mut student.membership, student.followed.handout.is_some());
    if student.asks_for_help || (has_exercise && membership.is_sharing) {
        let field = TextEdit::singleline(&mut membership.name)
            .hint_text("Your name")
            .char_limit(limits::NAME_CHARACTERS);
        widgets::name(&ui.add(field.desired_width(110.0)), "Your name");
    }
    if has_exercise {
        let tip = "The teacher sees your work on the exercise as you go, and can collect it for as long as this is ticked. No other student sees it";
        ui.checkbox(&mut membership.is_sharing, "Share my work").on_hover_text(tip);
    }
}

fn places(ui: &mut Ui, student: &Student) -> Option<Place> {
    let checkpoints = student.followed.checkpoints.iter();
    let checkpoints =
        checkpoints.map(|info| (protocol::label(&info.name, 80), Place::Checkpoint(info.clone())));
    let copies = student.copies.iter().map(|path| {
        (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), Place::Copy(path.clone()))
    });
    let mut chosen = None;
    for (title, items) in [("My copies", copies.collect::<Vec<_>>()), ("Checkpoints", checkpoints.collect())]
    {
        if items.is_empty() {
            continue;
        }
        widgets::menu(widgets::name(&ui.button(format!("{title} ▾")), title), 200.0, |ui| {
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for (name, place) in items {
                    if ui.selectable_label(student.place.as_ref() == Some(&place), name).clicked() {
                        chosen = Some(place);
                    }
                }
            });
        });
    }
    chosen
}
