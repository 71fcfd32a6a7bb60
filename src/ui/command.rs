//! What the menus and their shortcuts do.

use std::path::PathBuf;

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, os::OperatingSystem};

use super::{
    class::ClassCommand,
    files::{Given, Sampler},
    layout::Move,
    panels::Pane,
};
use crate::{
    class::Link,
    course::lessons::Lesson,
    export::Language,
    preset::{FileKind, LayoutKind},
    run::Launch,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    New,
    Open,
    OpenGiven(Given),
    OpenLesson(Lesson),
    OpenCourse,
    AskToRun,
    Run(Launch),
    RunAgain,
    AnotherFrame,
    /// A folder, or else the built-in one.
    Course(Option<PathBuf>),
    Gallery,
    NextLesson,
    NextStep,
    PreviousStep,
    Write,
    MakeExercise,
    SaveStudentsCopy,
    Grade,
    GradeZip,
    Class(ClassCommand),
    Present,
    CodeOverPicture,
    Projector,
    /// Puts a pane on the projector, or takes it off.
    Project(Pane),
    FullScreen,
    SetCheckpoint,
    /// From 0.
    Checkpoint(usize),
    LastCheckpoint,
    NameCheckpoint(usize, String),
    DeleteCheckpoint(usize),
    MakeSteps,
    Save,
    SaveAs,
    PickImages(Option<Sampler>),
    PickNoteImages,
    AddImages(Vec<PathBuf>),
    Pack,
    CopyPreset,
    SavePicture,
    Record,
    Export(Language),
    Quit,
    Undo,
    Redo,
    PlayOrPause,
    ZoomIn,
    ZoomOut,
    ActualSize,
    Layout(LayoutKind),
    SwitchKeepingLayout,
    /// Or restores it.
    Maximize(Pane),
    SetPaneOpen(Pane, bool),
    AskToMovePane,
    MovePane(Move),
    ResetLayout,
    SwitchExplaining,
    Help,
    Doctor,
}

const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Menus show the first that a command has.
const SHORTCUTS: &[(Modifiers, Key, Command)] = &[
    (Modifiers::COMMAND, Key::N, Command::New),
    (Modifiers::COMMAND, Key::O, Command::Open),
    (Modifiers::COMMAND, Key::R, Command::RunAgain),
    (Modifiers::COMMAND, Key::S, Command::Save),
    (SHIFT_COMMAND, Key::S, Command::SaveAs),
    (Modifiers::COMMAND, Key::Q, Command::Quit),
    (Modifiers::COMMAND, Key::Z, Command::Undo),
    (SHIFT_COMMAND, Key::Z, Command::Redo),
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::COMMAND, Key::P, Command::PlayOrPause),
    (Modifiers::COMMAND, Key::Plus, Command::ZoomIn),
    (SHIFT_COMMAND, Key::Plus, Command::ZoomIn),
    (Modifiers::COMMAND, Key::Equals, Command::ZoomIn),
    (Modifiers::COMMAND, Key::Minus, Command::ZoomOut),
    (Modifiers::COMMAND, Key::Num0, Command::ActualSize),
    (Modifiers::NONE, Key::F1, Command::Help),
    (Modifiers::NONE, Key::F2, Command::Gallery),
    (Modifiers::NONE, Key::PageDown, Command::NextStep),
    (Modifiers::NONE, Key::PageUp, Command::PreviousStep),
    (Modifiers::NONE, Key::F5, Command::Present),
    // Some clickers send this for their start button.
    (Modifiers::SHIFT, Key::F5, Command::Present),
    (Modifiers::NONE, Key::F6, Command::CodeOverPicture),
    (Modifiers::NONE, Key::F7, Command::Projector),
    (Modifiers::NONE, Key::F8, Command::SetCheckpoint),
    (Modifiers::NONE, Key::F9, Command::LastCheckpoint),
    (Modifiers::NONE, Key::F11, Command::FullScreen),
    (Modifiers::COMMAND, Key::Num1, Command::Checkpoint(0)),
    (Modifiers::COMMAND, Key::Num2, Command::Checkpoint(1)),
    (Modifiers::COMMAND, Key::Num3, Command::Checkpoint(2)),
    (Modifiers::COMMAND, Key::Num4, Command::Checkpoint(3)),
    (Modifiers::COMMAND, Key::Num5, Command::Checkpoint(4)),
    (Modifiers::COMMAND, Key::Num6, Command::Checkpoint(5)),
    (Modifiers::COMMAND, Key::Num7, Command::Checkpoint(6)),
    (Modifiers::COMMAND, Key::Num8, Command::Checkpoint(7)),
    (Modifiers::COMMAND, Key::Num9, Command::Checkpoint(8)),
    (Modifiers::ALT, Key::Num1, Command::Layout(LayoutKind::Data)),
    (Modifiers::ALT, Key::Num2, Command::Layout(LayoutKind::Shader)),
    (Modifiers::ALT, Key::Num3, Command::Layout(LayoutKind::Scene)),
    (Modifiers::ALT, Key::Num4, Command::Layout(LayoutKind::Calls)),
];

/// On a Mac, Option and a digit type a character such as `#`, so Control stands in for it.
fn on_system(os: OperatingSystem, modifiers: Modifiers) -> Modifiers {
    if os == OperatingSystem::Mac && modifiers == Modifiers::ALT { Modifiers::CTRL } else { modifiers }
}

impl Command {
    pub fn shortcut(&self, ctx: &Context) -> Option<String> {
        let mut keys = SHORTCUTS.iter().filter(|(.., command)| command == self);
        let on_windows = *self == Self::Redo && ctx.os() == OperatingSystem::Windows;
        let (modifiers, key, _) = if on_windows { keys.next_back() } else { keys.next() }?;
        Some(ctx.format_shortcut(&KeyboardShortcut::new(on_system(ctx.os(), *modifiers), *key)))
    }

    /// Whether the command does something to the open work, which the gallery would hide.
    pub fn needs_panes(&self) -> bool {
        use Command::*;
        !matches!(
            self,
            Gallery
                | OpenCourse
                | Course(_)
                | NextStep
                | PreviousStep
                | Present
                | FullScreen
                | ZoomIn
                | ZoomOut
                | ActualSize
                | Help
                | Doctor
        )
    }

    /// Files that were dropped on the window, or text that was pasted with no field to take it.
    pub fn of_arrivals(ctx: &Context) -> Option<Self> {
        let is_typing = ctx.text_edit_focused();
        ctx.input(|input| {
            let files: Vec<_> = input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
            if !files.is_empty() && files.iter().all(|file| FileKind::Image.fits(&file.to_string_lossy())) {
                return Some(Self::AddImages(files));
            }
            let pasted = input.events.iter().find_map(|event| match event {
                Event::Paste(text) if !is_typing && !text.trim().is_empty() => {
                    Some(Given::Text(text.clone()))
                }
                _ => None,
            });
            if let Some(Given::Text(text)) = &pasted
                && let Some(link) = text.parse().ok().filter(|_| Link::is_meant_by(text.trim()))
            {
                return Some(Self::Class(ClassCommand::Join(link)));
            }
            (!files.is_empty()).then_some(Given::Files(files)).or(pasted).map(Self::OpenGiven)
        })
    }

    /// Takes this frame's shortcuts before any widget sees them, so that a text field's own undo
    /// never competes with the one history.
    pub fn take_shortcuts(ctx: &Context, is_presenting: bool) -> Vec<Self> {
        // Whoever is typing does not mean to turn the page, unless it is with a clicker.
        let turns_pages = is_presenting || !ctx.text_edit_focused();
        let (mut commands, os) = (Vec::new(), ctx.os());
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, modifiers, pressed: true, .. } = event else {
                    // Alt and a digit also come as that digit's text.
                    return !matches!((event, commands.last()), (Event::Text(_), Some(Self::Layout(_))));
                };
                let found = SHORTCUTS
                    .iter()
                    .find(|(held, pressed, _)| {
                        pressed == key && modifiers.matches_exact(on_system(os, *held))
                    })
                    .filter(|(.., command)| {
                        turns_pages || !matches!(command, Self::NextStep | Self::PreviousStep)
                    });
                commands.extend(found.map(|(.., command)| command.clone()));
                // AltGr can arrive as Ctrl+Alt. It types a character, which comes as an event of its own.
                found.is_none() && !(modifiers.ctrl && modifiers.alt)
            });
        });
        commands
    }
}
