//! A pane's header: its title, its tabs, and its tools on the right.

use egui::{
    Align, Align2, Color32, CursorIcon, Id, Layout, Popup, PopupCloseBehavior, Rect, Response, Role,
    ScrollArea, Sense, SetOpenCommand, Ui, UiBuilder, WidgetInfo, pos2, scroll_area::ScrollBarVisibility,
    vec2,
};

use super::one_line;
use crate::ui::{
    keyboard,
    theme::{self, Palette},
};

pub const TAB_PADDING: f32 = 7.0;

pub fn header_ui(ui: &mut Ui, rect: Rect) -> Ui {
    let inner =
        rect.with_min_x(rect.left() + theme::PADDING).with_max_x(rect.right() - theme::PADDING + TAB_PADDING);
    let mut ui = ui.new_child(
        UiBuilder::new().id_salt("header").max_rect(inner).layout(Layout::left_to_right(Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = 0.0;
    ui
}

/// The handle by which a pane is dragged.
pub fn pane_title(ui: &mut Ui, number: Option<u8>, title: &str) -> Response {
    let palette = Palette::of(ui);
    let galley = one_line(ui, title, theme::bold(13.0), palette.text, f32::INFINITY);
    let indent = if number.is_some() { 25.0 } else { 0.0 };
    let (rect, response) = ui
        .allocate_exact_size(vec2(indent + galley.size().x + TAB_PADDING, theme::HEADER_HEIGHT), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Heading, true, title));
    if let Some(number) = number {
        let center = rect.left_center() + vec2(9.0, 0.0);
        ui.painter().circle_filled(center, 9.0, palette.hover);
        ui.painter().text(center, Align2::CENTER_CENTER, number, theme::bold(11.0), palette.weak);
    }
    ui.painter().galley(rect.left_center() + vec2(indent, -galley.size().y / 2.0), galley, palette.text);
    response.on_hover_cursor(CursorIcon::Grab)
}

pub struct Tab<'a> {
    pub text: &'a str,
    pub active: bool,
    /// A count or a sign after the text.
    pub badge: Option<(String, Color32)>,
    pub underline: bool,
}

impl<'a> Tab<'a> {
    pub fn new(text: &'a str, active: bool) -> Self {
        Self { text, active, badge: None, underline: true }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        self.show_with(ui, ui.next_auto_id().with("tab"), Sense::click())
    }

    /// A click on the chosen tab, or a right click on any, opens `menu`. Says whether it was clicked.
    pub fn show_with_menu(self, ui: &mut Ui, menu: impl FnOnce(&mut Ui)) -> bool {
        let active = self.active;
        let mut tab = self.show(ui);
        if active {
            tab = tab.on_hover_text("Click to rename, duplicate or delete");
            // Once when it becomes the chosen one, so that the others can still be scrolled to.
            if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.scope_id(), Id::NULL), tab.id))
                != tab.id
            {
                tab.scroll_to_me(None);
            }
        }
        let toggle = (tab.secondary_clicked() || (tab.clicked() && active)).then_some(SetOpenCommand::Toggle);
        Popup::menu(&tab).open_memory(toggle).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
            |ui| {
                super::menu_style(ui, 180.0);
                menu(ui);
            },
        );
        tab.clicked() || tab.secondary_clicked()
    }

    pub fn show_with(self, ui: &mut Ui, id: Id, sense: Sense) -> Response {
        let palette = Palette::of(ui);
        let text = one_line(ui, self.text, theme::body(), Color32::PLACEHOLDER, 180.0);
        let badge = self.badge.map(|(text, color)| one_line(ui, &text, theme::body(), color, 60.0));
        let width = text.size().x + badge.as_ref().map_or(0.0, |badge| badge.size().x + 5.0);
        let (_, rect) = ui.allocate_space(vec2(width + 2.0 * TAB_PADDING, theme::HEADER_HEIGHT));
        let response = ui.interact(rect, id, sense);
        let role = if self.underline { Role::Tab } else { Role::Button };
        response.widget_info(|| WidgetInfo::selected(role, true, self.active, self.text));

        let start = rect.left_center() + vec2(TAB_PADDING, -text.size().y / 2.0);
        if let Some(badge) = badge {
            ui.painter().galley(start + vec2(text.size().x + 5.0, 0.0), badge, palette.text);
        }
        let color = if self.active || response.hovered() { palette.strong } else { palette.weak };
        ui.painter().galley(start, text, color);
        if self.active && self.underline {
            let line = Rect::from_min_size(pos2(start.x, rect.bottom() - 3.0), vec2(width, 2.0));
            ui.painter().rect_filled(line, 1, palette.accent);
        }
        response
    }
}

/// A word in a header that switches something on or off, or opens a menu.
pub fn tool(ui: &mut Ui, text: &str, on: bool) -> Response {
    Tab { underline: false, ..Tab::new(text, on) }.show(ui)
}

/// The + of a header. Says whether it was clicked.
pub fn add_tool(ui: &mut Ui, what: &str) -> bool {
    super::name(&tool(ui, "+", false).on_hover_text(what), what).clicked()
}

/// Lays out tools from the right, and leaves `ui` with the room that remains.
pub fn tools(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let mut tools = ui.new_child(
        UiBuilder::new().id_salt("tools").max_rect(room).layout(Layout::right_to_left(Align::Center)),
    );
    tools.shrink_clip_rect(room);
    content(&mut tools);
    *ui = ui.new_child(
        UiBuilder::new().id_salt("rest").max_rect(room.with_max_x(tools.cursor().right().max(room.left()))),
    );
}

/// Tabs that scroll sideways where they do not fit, leaving room for a + after them.
pub fn tab_strip(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal()
        .id_salt("tabs")
        .max_width((ui.available_width() - 4.0 * TAB_PADDING).max(0.0))
        .min_scrolled_width(0.0)
        .scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden)
        .show(ui, |ui| keyboard::keeping_in_sight(ui, content));
}
