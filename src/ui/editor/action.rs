//! The editor's commands, with their keys and their menu.

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

use crate::ui::widgets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Cut,
    Copy,
    Paste,
    Comment,
    Indent,
    Outdent,
    MoveUp,
    MoveDown,
    Duplicate,
    Find,
    Replace,
    FindNext,
    FindPrevious,
    GoToLine,
    GoToDefinition,
    GoToBracket,
    Complete,
    Rename,
    Wrap,
    Larger,
    Smaller,
}

use Action::*;

const COMMAND: Modifiers = Modifiers::COMMAND;

/// The menu shows the first that an action has. Every action has one without punctuation, which
/// some keyboards reach only through AltGr.
const SHORTCUTS: [(Modifiers, Key, Action); 19] = [
    (COMMAND, Key::Slash, Comment),
    // Many keyboards need Shift for a slash.
    (COMMAND.plus(Modifiers::SHIFT), Key::Slash, Comment),
    (COMMAND, Key::K, Comment),
    (Modifiers::SHIFT, Key::Tab, Outdent),
    (Modifiers::ALT, Key::ArrowUp, MoveUp),
    (Modifiers::ALT, Key::ArrowDown, MoveDown),
    (COMMAND, Key::D, Duplicate),
    (Modifiers::ALT.plus(Modifiers::SHIFT), Key::ArrowDown, Duplicate),
    (COMMAND, Key::F, Find),
    (COMMAND, Key::H, Replace),
    (COMMAND, Key::R, Replace),
    (Modifiers::NONE, Key::F3, FindNext),
    (Modifiers::SHIFT, Key::F3, FindPrevious),
    (COMMAND, Key::G, GoToLine),
    (COMMAND, Key::L, GoToLine),
    (COMMAND.plus(Modifiers::SHIFT), Key::R, Rename),
    (Modifiers::NONE, Key::F12, GoToDefinition),
    (Modifiers::CTRL, Key::M, GoToBracket),
    (Modifiers::CTRL, Key::Space, Complete),
];

const MENU: [&[(&str, Action)]; 5] = [
    &[("Cut", Cut), ("Copy", Copy), ("Paste", Paste)],
    &[
        ("Comment or uncomment", Comment),
        ("Indent", Indent),
        ("Outdent", Outdent),
        ("Move lines up", MoveUp),
        ("Move lines down", MoveDown),
        ("Duplicate lines", Duplicate),
        ("Suggest a word", Complete),
    ],
    &[("Find…", Find), ("Replace…", Replace), ("Rename…", Rename)],
    &[
        ("Go to line…", GoToLine),
        ("Go to definition", GoToDefinition),
        ("Go to matching bracket", GoToBracket),
    ],
    &[("Wrap long lines, or stop", Wrap), ("Larger text", Larger), ("Smaller text", Smaller)],
];

impl Action {
    pub fn of(key: Key, modifiers: Modifiers) -> Option<Self> {
        let found =
            SHORTCUTS.iter().find(|(held, pressed, _)| *pressed == key && modifiers.matches_exact(*held));
        found.map(|(.., action)| *action)
    }

    /// Whether it also works from the find bar.
    pub fn is_search(self) -> bool {
        matches!(self, Find | Replace | FindNext | FindPrevious | GoToLine)
    }

    fn shortcut(self, ctx: &Context) -> String {
        let (modifiers, key) = match self {
            // These reach the editor in other ways.
            Cut => (COMMAND, Key::X),
            Copy => (COMMAND, Key::C),
            Paste => (COMMAND, Key::V),
            Indent => (Modifiers::NONE, Key::Tab),
            Wrap => return String::new(),
            Comment => return format!("{}+/", command_key(ctx)),
            // Cmd+H hides the window.
            Replace if ctx.os().is_mac() => (COMMAND, Key::R),
            _ => match SHORTCUTS.iter().find(|(.., action)| *action == self) {
                Some(&(modifiers, key, _)) => (modifiers, key),
                None => return format!("{}+wheel", command_key(ctx)),
            },
        };
        ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key))
    }

    pub fn menu(ui: &mut Ui, is_glsl: bool) -> Option<Self> {
        widgets::menu_style(ui, 250.0);
        let mut chosen = None;
        for (index, group) in MENU.into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            let applies =
                |action| is_glsl || !matches!(action, Complete | Rename | GoToDefinition | GoToBracket);
            for &(label, action) in group.iter().filter(|(_, action)| applies(*action)) {
                let button = ui.add(Button::new(label).shortcut_text(action.shortcut(ui.ctx())));
                if widgets::name(&button, label).clicked() {
                    chosen = Some(action);
                }
            }
        }
        chosen
    }
}

pub fn command_key(ctx: &Context) -> &'static str {
    if ctx.os().is_mac() { "Cmd" } else { "Ctrl" }
}
