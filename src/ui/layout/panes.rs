//! What stands round each pane's body: its title or its tab, and its tools.

use egui::{Color32, Id, Rect, Response, Sense, Stroke, Ui, UiBuilder, WidgetText, vec2};
use egui_tiles::{Behavior, ResizeState, SimplificationOptions, TabState, TileId, Tiles, UiResponse};

use super::controls;
use crate::{
    preset::LayoutKind,
    ui::{
        Workbench,
        panels::Pane,
        theme::{self, Palette},
        widgets,
    },
};

/// In less room than this, panels could not lay out even their bars.
const LEAST_BODY: f32 = 48.0;
/// A pane's tools have the room that the tabs leave, or else this much, and the tabs scroll.
const LEAST_TOOLS: f32 = 130.0;

pub struct Panes<'a> {
    bench: &'a mut Workbench,
    /// The tiles whose title is already in a tab bar.
    tabbed: Vec<TileId>,
    palette: &'static Palette,
}

impl<'a> Panes<'a> {
    pub fn new(ui: &Ui, bench: &'a mut Workbench, tabbed: Vec<TileId>) -> Self {
        Self { bench, tabbed, palette: Palette::of(ui) }
    }

    /// Shows a pane's title and tools, and says whether the pane is being picked up.
    fn header(&mut self, ui: &mut Ui, rect: Rect, pane: Pane) -> bool {
        let rect = controls::maximize_button(ui, rect, pane, &mut self.bench.view);
        let mut ui = widgets::header_ui(ui, rect);
        let view = &mut self.bench.view;
        // Only the everyday Data layout reads like the pipeline.
        let number =
            pane.number().filter(|_| view.layout == LayoutKind::Data && !view.projection.is_presenting);
        let title = widgets::pane_title(&mut ui, number, pane.title());
        controls::pane_menu(&title, pane, view);
        self.bench.lend(|cx| pane.header(&mut ui, cx));
        title.drag_started()
    }
}

impl Behavior<Pane> for Panes<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, tile: TileId, pane: &mut Pane) -> UiResponse {
        let mut body = ui.max_rect();
        ui.shrink_clip_rect(body);
        let (is_tabbed, mut response) = (self.tabbed.contains(&tile), UiResponse::None);
        if pane.has_own_tabs() || !is_tabbed {
            let header;
            (header, body) = body.split_top_bottom_at_y(body.top() + theme::HEADER_HEIGHT);
            ui.painter().rect_filled(header, 0, self.palette.bar);
            if is_tabbed {
                let header = header.with_min_x(header.left() - widgets::TAB_PADDING);
                self.bench.lend(|cx| pane.header(&mut widgets::header_ui(ui, header), cx));
            } else if self.header(ui, header, *pane) {
                response = UiResponse::DragStarted;
            }
        }
        let mut ui = ui.new_child(UiBuilder::new().id_salt(pane.title()).max_rect(body));
        ui.shrink_clip_rect(body);
        if body.size().min_elem() >= LEAST_BODY {
            self.bench.lend(|cx| pane.body(&mut ui, cx));
        }
        response
    }

    fn is_tab_bar_visible(&self, _: TileId, tabs: &egui_tiles::Tabs) -> bool {
        tabs.children.iter().any(|tile| self.tabbed.contains(tile))
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        pane.title().into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let pane = tiles.get_pane(&tile).copied();
        let badge = pane.and_then(|pane| pane.badge(self.bench.plan(), self.bench.findings()));
        let badge = badge.map(|(count, severity)| (count.to_string(), self.palette.severity(severity)));
        let tab = widgets::Tab {
            badge,
            ..widgets::Tab::new(pane.map_or("Several panes", Pane::title), state.active)
        };
        let tab = tab.show_with(ui, id, Sense::click_and_drag());
        pane.into_iter().for_each(|pane| controls::pane_menu(&tab, pane, &mut self.bench.view));
        // A tab that came to the front by itself may lie past the end of a full bar.
        let was_active = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, false), state.active));
        if state.active && !was_active {
            tab.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
        }
        tab
    }

    fn tab_bar_left_ui(&mut self, _: &Tiles<Pane>, ui: &mut Ui, _: TileId, _: &egui_tiles::Tabs) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.allocate_space(vec2(theme::PADDING - widgets::TAB_PADDING, 0.0));
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        let Some(&pane) = tabs.active.and_then(|tile| tiles.get_pane(&tile)) else { return };
        let mut room = controls::maximize_button(ui, ui.max_rect(), pane, &mut self.bench.view);
        if !pane.has_own_tabs() {
            let shown = tabs.children.iter().filter(|tile| self.tabbed.contains(tile));
            let width = |pane: &Pane| {
                let title =
                    widgets::one_line(ui, pane.title(), theme::body(), Color32::PLACEHOLDER, f32::INFINITY);
                title.size().x + 2.0 * widgets::TAB_PADDING
            };
            let end = room.left() + shown.filter_map(|tile| tiles.get_pane(tile)).map(width).sum::<f32>();
            let mut header = widgets::header_ui(ui, room.with_min_x(end.min(room.right() - LEAST_TOOLS)));
            self.bench.lend(|cx| pane.header(&mut header, cx));
            room = header.max_rect();
        }
        // Or the tab bar's background would lie over the tools, and take their clicks.
        ui.add_space(ui.max_rect().right() - room.right());
    }

    /// Dragging a whole tab bar would take a stop for Tab that has no name and does nothing.
    fn is_tile_draggable(&self, tiles: &Tiles<Pane>, tile: TileId) -> bool {
        tiles.get_pane(&tile).is_some() || self.tabbed.contains(&tile)
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        theme::HEADER_HEIGHT
    }

    fn tab_bar_color(&self, _: &egui::Visuals) -> Color32 {
        self.palette.bar
    }

    fn tab_bar_hline_stroke(&self, _: &egui::Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &egui::Style, state: ResizeState) -> Stroke {
        match state {
            ResizeState::Idle => Stroke::new(1.0, self.palette.line),
            ResizeState::Hovering | ResizeState::Dragging => Stroke::new(2.0, self.palette.accent),
        }
    }

    fn min_size(&self) -> f32 {
        2.0 * theme::HEADER_HEIGHT
    }

    fn simplification_options(&self) -> SimplificationOptions {
        // Joining would undo the columns, whose dividers are meant to move on their own.
        SimplificationOptions { join_nested_linear_containers: false, ..SimplificationOptions::default() }
    }
}
