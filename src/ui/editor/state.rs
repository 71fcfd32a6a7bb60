//! What an editor keeps between frames, and what keys and commands do to it.

use egui::{Event, Key, Modifiers, Ui, ViewportCommand};

use super::{
    CodeEditor, Request,
    action::Action,
    bar::{Bar, Mode},
    cards::Cards,
    completion::Completion,
    hint::Hint,
    layout::Layout,
    pointer::NumberDrag,
    set_wraps,
    text::{Draft, brackets},
    undo::Run,
    wraps, zoom,
};
use crate::ui::input::moves_cursor;

#[derive(Default)]
pub struct State {
    pub draft: Draft,
    pub layout: Layout,
    pub bar: Bar,
    pub cards: Cards,
    pub run: Run,
    pub completion: Option<Completion>,
    pub hint: Option<Hint>,
    pub request: Option<Request>,
    pub drag: Option<NumberDrag>,
    /// How to bring the cursor into sight, if it has moved.
    pub reveal: Option<Reveal>,
    pub wants_focus: bool,
    /// How far down it was scrolled in the last frame.
    pub scrolled: f32,
    /// The line that a step pointed at in the last frame.
    pub pointed_line: Option<u32>,
    /// The line that was lit in the last frame.
    pub lit_line: Option<u32>,
    /// From a key until the pointer next moves. Help would only be in the way.
    pub is_typing: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reveal {
    /// Scroll no further than needed.
    Near,
    /// Scroll it to the middle, unless it is in sight.
    Jump,
}

impl State {
    /// Takes over a text that was changed elsewhere. The cursor goes to what was undone.
    pub fn follow(&mut self, text: &str, was_undone: bool) {
        let (was_empty, change) = (self.draft.text.is_empty(), self.draft.follow(text));
        (self.completion, self.hint) = (None, None);
        if was_empty {
            self.draft.put_cursor(0);
            self.reveal = Some(Reveal::Jump);
        } else if was_undone {
            self.draft.put_cursor(change.end);
            self.reveal = Some(Reveal::Jump);
        }
    }

    /// Takes the keys that mean more here than in a plain text field. From the first that moves the
    /// cursor some other way, the rest are left to that field, which keeps them all in order.
    pub fn take_keys(&mut self, ui: &Ui, editor: &CodeEditor<'_>) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        let mut is_lost = false;
        events.retain(|event| {
            self.is_typing |= matches!(event, Event::Text(_)) || moves_cursor(event);
            let is_taken = !is_lost && self.take(ui, editor, event);
            is_lost |= !is_taken && (moves_cursor(event) || matches!(event, Event::Ime(_)));
            !is_taken
        });
        ui.input_mut(|input| input.events = events);
    }

    fn take(&mut self, ui: &Ui, editor: &CodeEditor<'_>, event: &Event) -> bool {
        match *event {
            Event::Text(ref typed) => {
                self.draft.type_text(typed);
                self.completion =
                    Completion::after_typing(self.completion.take(), editor, &self.draft, typed);
            }
            Event::Key { key, modifiers, pressed: true, .. } => {
                if let Some(action) = Action::of(key, modifiers) {
                    self.run(ui, editor, action);
                    return true;
                }
                if !self.press(key, modifiers) {
                    return false;
                }
            }
            _ => return false,
        }
        let is_dismissed = matches!(event, Event::Key { key: Key::Escape, .. });
        self.hint = Hint::at_cursor(self.hint.take(), editor, &self.draft).filter(|_| !is_dismissed);
        self.reveal = Some(Reveal::Near);
        true
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) -> bool {
        if modifiers.any() && !modifiers.shift_only() {
            return false;
        }
        let list = self.completion.as_mut().filter(|list| list.is_shown() && !modifiers.shift);
        match (key, list) {
            (Key::ArrowDown, Some(list)) => list.step(1),
            (Key::ArrowUp, Some(list)) => list.step(-1),
            (Key::Escape, Some(_)) => self.completion = None,
            (Key::Tab, Some(list)) if list.would_add() => self.accept_completion(),
            (Key::Enter, Some(list)) if list.is_chosen => self.accept_completion(),
            (Key::Escape, _) if self.hint.as_ref().is_some_and(Hint::is_shown) => {}
            (Key::Escape, _) if self.bar.mode.is_some() => self.bar.mode = None,
            (Key::Tab, _) => self.draft.tab(),
            (Key::Enter, _) => self.draft.new_line(),
            (Key::Backspace, _) => self.draft.backspace(),
            (Key::Home, _) => self.draft.home(modifiers.shift),
            _ => return false,
        }
        self.completion = self.completion.take().and_then(|list| list.follow(&self.draft));
        true
    }

    pub fn accept_completion(&mut self) {
        if let Some(list) = self.completion.take() {
            list.accept(&mut self.draft);
        }
    }

    pub fn run(&mut self, ui: &Ui, editor: &CodeEditor<'_>, action: Action) {
        (self.completion, self.hint) = (None, None);
        let draft = &mut self.draft;
        match action {
            Action::Cut | Action::Copy if draft.selected().is_empty() => {}
            Action::Copy => ui.copy_text(draft.selected().to_owned()),
            Action::Cut => {
                ui.copy_text(draft.selected().to_owned());
                draft.backspace();
            }
            Action::Paste => ui.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::Comment => draft.toggle_comment(),
            Action::Indent => draft.indent(),
            Action::Outdent => draft.outdent(),
            Action::MoveUp => draft.move_lines_up(),
            Action::MoveDown => draft.move_lines_down(),
            Action::Duplicate => draft.duplicate_lines(),
            Action::Find => return self.bar.open(Mode::Find, draft),
            Action::Replace => return self.bar.open(Mode::Replace, draft),
            Action::GoToLine => return self.bar.open(Mode::Line, draft),
            Action::FindNext => draft.find_next(&self.bar.search),
            Action::FindPrevious => draft.find_previous(&self.bar.search),
            Action::GoToDefinition => {
                let word = draft.word_at(draft.cursor);
                let reference = editor.reference(&draft.text);
                let found = reference.as_ref().and_then(|reference| reference.definition(word));
                match found.map(|(file, position)| (file.map(str::to_owned), position)) {
                    Some((file, position))
                        if file.as_deref() == editor.shader.and_then(|shader| shader.home?.file) =>
                    {
                        position.byte_in(&draft.text).inspect(|&start| draft.select(draft.word_at(start)));
                    }
                    found => self.request = found.map(|(file, position)| Request::GoTo(file, position.line)),
                }
            }
            Action::Rename if editor.shader.is_none() || editor.look.is_inert() => {}
            Action::Rename => {
                draft.select(draft.word_at(draft.selection().start));
                return self.bar.open(Mode::Rename, draft);
            }
            Action::GoToBracket => {
                if let Some([_, partner]) = brackets::matching(&draft.text, draft.cursor) {
                    draft.put_cursor(partner);
                }
            }
            Action::Complete => self.completion = Completion::asked_for(editor, draft),
            Action::Wrap => set_wraps(ui.ctx(), !wraps(ui.ctx())),
            Action::Larger => zoom(ui, 1.15),
            Action::Smaller => zoom(ui, 1.0 / 1.15),
        }
        let jumps = action.is_search() || matches!(action, Action::GoToDefinition | Action::GoToBracket);
        self.reveal = Some(if jumps { Reveal::Jump } else { Reveal::Near });
        self.wants_focus |= !action.is_search();
    }
}
