//! What panels want the window to do next.

use std::mem::take;

use crate::{
    preset::FieldPath,
    ui::{command::Command, panels::Pane},
};

#[derive(Clone, Debug)]
pub struct Place {
    pub at: FieldPath,
    pub line: Option<u32>,
    /// A lesson's step only brings its field into sight.
    pub takes_keyboard: bool,
}

#[derive(Clone, Copy)]
pub struct Reveal {
    pub pane: Pane,
    /// Whether it must come into sight even if it is closed, or another pane is maximized.
    pub is_needed: bool,
}

#[derive(Default)]
pub struct Requests {
    command: Option<Command>,
    /// Of two panes that share a place, the later one ends up in front.
    panes: Vec<Reveal>,
    destination: Option<Place>,
}

impl Requests {
    pub fn ask(&mut self, command: Command) {
        self.command = Some(command);
    }

    /// Brings a pane into sight in the next frame.
    pub fn reveal(&mut self, pane: Pane) {
        self.panes.push(Reveal { pane, is_needed: true });
    }

    /// Brings a pane to the front of its tabs, if it is open.
    pub fn raise(&mut self, pane: Pane) {
        self.panes.push(Reveal { pane, is_needed: false });
    }

    /// As [`Self::raise`], but what has been asked for already wins.
    pub fn suggest(&mut self, pane: Pane) {
        self.panes.insert(0, Reveal { pane, is_needed: false });
    }

    pub(super) fn go_to(&mut self, place: Place) {
        self.reveal(Pane::showing(&place.at));
        self.destination = Some(place);
    }

    pub fn has_panes(&self) -> bool {
        !self.panes.is_empty()
    }

    pub fn take_command(&mut self) -> Option<Command> {
        self.command.take()
    }

    pub fn take_panes(&mut self) -> Vec<Reveal> {
        take(&mut self.panes)
    }

    pub fn take_destination(&mut self) -> Option<Place> {
        self.destination.take()
    }
}
