//! Getting about by keyboard: where Tab goes on from, and showing which widget has the keys.

use egui::{
    Context, Event, FocusDirection, Id, Key, Order, Response, Role, Sense, StrokeKind, Ui, WidgetInfo,
    WidgetRect, style::ScrollAnimation, vec2,
};

use super::theme::{self, Palette};

/// The widget of the panes that had the keyboard last.
#[derive(Clone, Copy)]
struct Last(Id);

/// egui would start again at the menu bar, and so never get past an editor, which only Escape leaves.
pub fn resume(ctx: &Context) {
    let is_free = ctx.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
    if is_free
        && ctx.input(|input| input.key_pressed(Key::Tab))
        && let Some(Last(id)) = ctx.data(|data| data.get_temp(Id::NULL))
        && ctx.read_response(id).is_some()
    {
        ctx.memory_mut(|memory| memory.request_focus(id));
    }
}

/// The widget that has the keyboard, once it is laid out. Reading its response again could take the keyboard from it.
pub fn focused(ctx: &Context) -> Option<WidgetRect> {
    let id = ctx.memory(|memory| memory.focused())?;
    ctx.viewport(|viewport| viewport.this_pass.widgets.get(id).copied())
}

/// Draws a ring round the widget that has the keyboard. A text field has its cursor instead.
pub fn mark(ui: &Ui) {
    if ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<Last>(Id::NULL));
    }
    let Some(widget) = focused(ui.ctx()) else { return };
    if widget.layer_id.order == Order::Background {
        ui.data_mut(|data| data.insert_temp(Id::NULL, Last(widget.id)));
    }
    if !ui.ctx().text_edit_focused() && widget.interact_rect.is_positive() {
        let (painter, color) = (ui.ctx().layer_painter(widget.layer_id), Palette::of(ui).strong);
        painter.rect_stroke(widget.interact_rect, theme::RADIUS, (1.0, color), StrokeKind::Inside);
    }
}

/// Whether Tab was pressed without Shift.
pub fn tabs_on(ctx: &Context) -> bool {
    let is_tab = |event: &Event| match event {
        Event::Key { key: Key::Tab, pressed: true, modifiers, .. } => modifiers.is_none(),
        _ => false,
    };
    ctx.input(|input| input.events.iter().any(is_tab))
}

/// How far right and down the arrow keys go, if the widget has the keyboard. They then leave it there.
pub fn arrows(widget: &Response) -> [isize; 2] {
    if !widget.has_focus() {
        return [0; 2];
    }
    let presses = [Key::ArrowRight, Key::ArrowLeft, Key::ArrowDown, Key::ArrowUp]
        .map(|key| widget.ctx.input(|input| input.num_presses(key)) as isize);
    if presses != [0; 4] {
        widget.ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    [presses[0] - presses[1], presses[2] - presses[3]]
}

/// For the inside of a scrolling area: brings a widget of `content` into sight when it gets the keyboard.
pub fn keeping_in_sight<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    let laid_out = |ui: &Ui| {
        focused(ui.ctx()).filter(|widget| !ui.memory(|memory| memory.had_focus_last_frame(widget.id)))
    };
    let before = laid_out(ui).map(|widget| widget.id);
    let result = content(ui);
    if let Some(widget) = laid_out(ui)
        && Some(widget.id) != before
        && widget.layer_id == ui.layer_id()
        && !ui.clip_rect().contains_rect(widget.rect)
        && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
    {
        ui.scroll_to_rect_animation(widget.rect, None, ScrollAnimation::none());
    }
    result
}

/// For the top of a scrolling text: a stop for Tab, from which the arrow keys scroll it.
pub fn reading_stop(ui: &Ui, name: &str) {
    let stop = ui.interact(ui.clip_rect(), ui.scope_id().with(name), Sense::focusable_noninteractive());
    stop.widget_info(|| WidgetInfo::labeled(Role::Document, true, name));
    let [_, down] = arrows(&stop);
    if down != 0 {
        ui.scroll_with_delta(vec2(0.0, -42.0 * down as f32));
    }
}
