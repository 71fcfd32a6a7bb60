//! Rows of one height, of which only those in sight are laid out. The whole list is one stop for Tab,
//! and the arrow keys move a cursor in it.

use egui::{
    FocusDirection, Id, Key, Popup, Rect, Response, Role, ScrollArea, Sense, StrokeKind, Ui, UiBuilder,
    WidgetInfo, style::ScrollAnimation, vec2,
};

use crate::ui::{
    keyboard,
    theme::{self, Palette},
};

pub struct List<'a> {
    pub id: Id,
    /// What a screen reader calls it.
    pub name: &'a str,
    pub row_height: f32,
    pub rows: usize,
    /// How many places a row has for the cursor.
    pub columns: usize,
    /// A row to bring into sight.
    pub reveal: Option<usize>,
}

/// What the keys did at the cursor.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyAction {
    Moved,
    /// Enter or Space.
    Pressed,
}

#[derive(Clone, Copy)]
pub struct Cursor {
    list: Id,
    row: usize,
    column: usize,
    has_keyboard: bool,
    /// An action waits until its row is laid out, which after a jump is a frame later.
    action: Option<KeyAction>,
    /// Whether a field or a menu of the list has the keyboard from it.
    is_lent: bool,
}

impl List<'_> {
    /// Gives how far the rows are scrolled to the left.
    pub fn show(&self, ui: &mut Ui, mut row: impl FnMut(&mut Ui, usize, &mut Cursor)) -> f32 {
        let start =
            Cursor { list: self.id, row: 0, column: 0, has_keyboard: false, action: None, is_lent: false };
        let mut cursor = ui.data(|data| data.get_temp(self.id)).unwrap_or(start);
        cursor.take_back(ui);
        let is_left = ui.memory(|memory| memory.has_focus(self.id)) && keyboard::tabs_on(ui.ctx());
        if is_left {
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
        let room = ui.available_rect_before_wrap();
        let stop = ui.interact(room, self.id, Sense::focusable_noninteractive());
        stop.widget_info(|| WidgetInfo::labeled(Role::Grid, true, self.name));
        self.follow_keys(&stop, &mut cursor);
        let reveal = (cursor.action.is_some() || stop.gained_focus()).then_some(cursor.row).or(self.reveal);

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(room).accessibility_parent(self.id));
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::both().id_salt(self.id).auto_shrink(false).min_scrolled_height(0.0);
        let shown = area.min_scrolled_width(0.0).show_rows(ui, self.row_height, self.rows, |ui, visible| {
            if let Some(wanted) = reveal {
                let top = ui.max_rect().top() + (wanted as f32 - visible.start as f32) * self.row_height;
                let place = Rect::from_min_size([room.center().x, top].into(), vec2(0.0, self.row_height));
                let neighbours = if room.height() > 5.0 * self.row_height { self.row_height } else { 0.0 };
                let place = place.expand2(vec2(0.0, neighbours));
                ui.scroll_to_rect_animation(place, None, ScrollAnimation::none());
            }
            visible.for_each(|index| row(ui, index, &mut cursor));
        });
        // The stop stands on both sides of the rows' own fields, so that Tab passes them by either way.
        ui.memory_mut(|memory| {
            if is_left {
                memory.move_focus(FocusDirection::Next);
            }
            memory.interested_in_focus(self.id, ui.layer_id());
        });
        ui.data_mut(|data| data.insert_temp(self.id, cursor));
        shown.state.clamped_offset().x
    }

    fn follow_keys(&self, stop: &Response, cursor: &mut Cursor) {
        let before = (cursor.row, cursor.column);
        let [right, down] = keyboard::arrows(stop);
        let pressed = |key| stop.has_focus() && stop.ctx.input(|input| input.key_pressed(key));
        let row = match () {
            () if pressed(Key::Home) => 0,
            () if pressed(Key::End) => usize::MAX,
            () => cursor.row.saturating_add_signed(down),
        };
        cursor.row = row.min(self.rows.saturating_sub(1));
        cursor.column = cursor.column.saturating_add_signed(right).min(self.columns.saturating_sub(1));
        cursor.has_keyboard = stop.has_focus();
        cursor.is_lent &= !cursor.has_keyboard;
        cursor.action = match () {
            () if !cursor.has_keyboard => None,
            () if pressed(Key::Enter) || pressed(Key::Space) => Some(KeyAction::Pressed),
            () if before != (cursor.row, cursor.column) => Some(KeyAction::Moved),
            () => cursor.action,
        };
    }
}

impl Cursor {
    /// The cursor's column, if it is in this row and has the keyboard.
    pub fn column_in(&self, row: usize) -> Option<usize> {
        (self.has_keyboard && self.row == row).then_some(self.column)
    }

    /// Outlines the cursor's place, which is all or part of `widget`.
    pub fn show(&mut self, ui: &Ui, widget: &Response, place: Rect) -> Option<KeyAction> {
        ui.painter().rect_stroke(place, theme::RADIUS, (2.0, Palette::of(ui).accent), StrokeKind::Inside);
        ui.ctx()
            .accesskit_node_builder(self.list, |node| node.set_active_descendant(widget.id.accesskit_id()));
        if self.action.is_some() {
            let start = place.with_max_x(place.right().min(place.left() + ui.clip_rect().width() / 2.0));
            ui.scroll_to_rect_animation(start, None, ScrollAnimation::none());
            ui.request_repaint();
        }
        self.action.take()
    }

    /// Gives the keyboard up to a field or a menu, until that is done with it.
    pub fn lend(&mut self, ui: &Ui) {
        ui.memory_mut(|memory| memory.surrender_focus(self.list));
        self.is_lent = true;
    }

    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    /// Keeps up with the field that has the keyboard.
    pub fn move_to(&mut self, row: usize, column: usize) {
        (self.row, self.column) = (row, column);
    }

    fn take_back(&mut self, ui: &Ui) {
        self.is_lent &= !ui.input(|input| input.pointer.any_pressed());
        if self.is_lent && !Popup::is_any_open(ui.ctx()) && ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(self.list));
        }
    }
}
