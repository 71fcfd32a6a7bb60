//! Spreads quick typing over frames, so that none of it goes to the wrong place.

use egui::{Context, Event, Key, RawInput};

/// The keyboard moves to another field only between frames, and the editor learns only then where
/// the cursor went. On a slow frame, what is typed next would arrive before either has moved.
#[derive(Default)]
pub struct Pacer {
    held: Vec<Event>,
}

impl Pacer {
    /// Says whether anything is left for the next frame.
    pub fn pace(&mut self, input: &mut RawInput) -> bool {
        input.events.splice(..0, self.held.drain(..));
        let events = &input.events;
        if let Some(at) = events.iter().position(|event| moves_focus(event) || moves_cursor(event)) {
            // A key that is held down must not fall behind.
            let is_repeat = |event: &&Event| **event == events[at] && !moves_focus(event);
            let repeats = events[at..].iter().take_while(is_repeat).count();
            // egui acts on Tab before any field sees the frame's text, so that has to come first, alone.
            let end = if events[..at].iter().any(is_typed) { at } else { at + repeats.max(1) };
            if events[end..].iter().any(is_typed) {
                self.held = input.events.split_off(end);
            }
        }
        !self.held.is_empty()
    }
}

fn moves_focus(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { key: Key::Tab | Key::Enter, pressed: true, .. }
            | Event::PointerButton { pressed: false, .. }
    )
}

/// Whether the event is more than a character or a Backspace, and so is egui's to handle or is a command.
pub fn moves_cursor(event: &Event) -> bool {
    use Key::*;
    match event {
        Event::Key { key, modifiers, pressed: true, .. } => {
            (modifiers.ctrl && !modifiers.alt)
                || modifiers.mac_cmd
                || (modifiers.alt && *key == Backspace)
                || matches!(key, ArrowLeft | ArrowRight | ArrowUp | ArrowDown | Home | End | Delete | Escape)
        }
        Event::Ime(egui::ImeEvent::Preedit { text, .. } | egui::ImeEvent::Commit(text)) => !text.is_empty(),
        _ => matches!(event, Event::Paste(_) | Event::Cut | Event::Copy),
    }
}

fn is_typed(event: &Event) -> bool {
    is_key(event) || moves_cursor(event)
}

fn is_key(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Key { pressed: true, .. })
}

/// Whether a key was pressed in this frame.
pub fn has_key(ctx: &Context) -> bool {
    ctx.input(|input| input.events.iter().any(is_key))
}
