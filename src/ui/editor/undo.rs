//! Where one Undo ends in a run of typing: at each word, and wherever the kind of edit or its place changes.

use egui::{Context, Event, Id, Key, Ui};

use super::text::is_in_word;

#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    /// A character of a name or a number.
    Word,
    /// A space or a sign, which goes with the word after it.
    Sign,
    Erase,
}

impl Edit {
    /// What this frame's keys do. `None` for a paste or a command, which is undone on its own.
    pub fn of_keys(ui: &Ui) -> Option<Self> {
        let of_event = |event: &Event| match event {
            Event::Text(text) if text.chars().all(|it| is_in_word(it) || it == '.' || it.is_alphabetic()) => {
                Some(Self::Word)
            }
            Event::Text(_) => Some(Self::Sign),
            Event::Key { key: Key::Backspace | Key::Delete, pressed: true, .. } => Some(Self::Erase),
            _ => None,
        };
        ui.input(|input| input.events.iter().find_map(of_event))
    }
}

/// The last edit, and where it left the cursor.
#[derive(Default)]
pub struct Run(Option<(Edit, usize)>);

impl Run {
    /// Notes an edit that took the cursor from one place to another.
    pub fn note(&mut self, ctx: &Context, edit: Option<Edit>, [from, to]: [usize; 2]) {
        let continues = self.0.zip(edit).is_some_and(|((last, cursor), edit)| {
            cursor == from && (last == edit || (last, edit) == (Edit::Sign, Edit::Word))
        });
        self.0 = edit.map(|edit| (edit, to));
        if !continues {
            let pass = ctx.cumulative_pass_nr();
            ctx.data_mut(|data| data.insert_temp(id(), pass));
        }
    }
}

/// Whether an editor has just made an edit that is to be undone apart from the typing before it.
pub fn starts_undo(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(id())) == Some(ctx.cumulative_pass_nr())
}

fn id() -> Id {
    Id::unique("starts undo")
}
