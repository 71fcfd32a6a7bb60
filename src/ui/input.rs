//! Spreads quick typing over frames, so that none of it goes to the wrong field.

use egui::{Event, Key, RawInput};

/// The keyboard moves to another field only between frames. On a slow frame, what is typed after a
/// click, a Tab or an Enter would arrive before it has moved.
#[derive(Default)]
pub struct Pacer {
    held: Vec<Event>,
}

impl Pacer {
    /// Says whether anything is left for the next frame.
    pub fn pace(&mut self, input: &mut RawInput) -> bool {
        input.events.splice(..0, self.held.drain(..));
        let moves_focus = |event: &Event| {
            matches!(
                event,
                Event::Key { key: Key::Tab | Key::Enter, pressed: true, .. }
                    | Event::PointerButton { pressed: false, .. }
            )
        };
        let is_typed = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. })
        };
        if let Some(at) = input.events.iter().position(moves_focus) {
            // egui acts on Tab before any field sees the frame's text, so that has to come first, alone.
            let end = if input.events[..at].iter().any(is_typed) { at } else { at + 1 };
            if input.events[end..].iter().any(is_typed) {
                self.held = input.events.split_off(end);
            }
        }
        !self.held.is_empty()
    }
}
