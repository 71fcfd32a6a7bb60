//! The panes, and where they stand.

mod dividers;
mod moving;

use egui::{Color32, Frame, Id, Response, Sense, Stroke, Ui, UiBuilder, WidgetText, vec2};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile, TileId,
    Tiles, Tree, UiResponse,
};
use serde::{Deserialize, Serialize};

use dividers::Dividers;
pub use moving::Move;

use super::{
    Workbench,
    panels::{self, Pane},
    theme::{self, Palette},
    widgets,
};

/// In less room than this, panels could not lay out even their bars.
const LEAST_BODY: f32 = 48.0;

#[derive(Serialize, Deserialize)]
pub struct Layout(Tree<Pane>, #[serde(skip)] Dividers);

impl Default for Layout {
    /// Left to right like the pipeline.
    fn default() -> Self {
        use LinearDir::{Horizontal, Vertical};
        let mut tiles = Tiles::default();
        let [buffers, attributes, draw, shaders, picture] =
            [Pane::Buffers, Pane::Attributes, Pane::Draw, Pane::Shaders, Pane::Picture]
                .map(|pane| tiles.insert_pane(pane));
        let mut tabs = |panes: &[Pane]| {
            let children = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
            tiles.insert_tab_tile(children)
        };
        let reports = tabs(&[Pane::Problems, Pane::Log, Pane::Uniforms]);
        let bytes = tabs(&[Pane::Memory, Pane::Vertices, Pane::Textures, Pane::Calls]);
        let notes = tabs(&[Pane::Lesson, Pane::Pixel]);
        let mut split = |direction, parts: &[(TileId, f32)]| split(&mut tiles, direction, parts);
        let data = split(Vertical, &[(buffers, 1.28), (attributes, 0.94), (draw, 0.78)]);
        let code = split(Vertical, &[(shaders, 1.2), (reports, 0.8)]);
        let editors = split(Horizontal, &[(data, 1.0), (code, 1.0)]);
        let inputs = split(Vertical, &[(editors, 1.44), (bytes, 0.56)]);
        let result = split(Vertical, &[(picture, 1.28), (notes, 0.72)]);
        let root = split(Horizontal, &[(inputs, 1.32), (result, 0.68)]);
        Self(Tree::new(Id::unique("panes"), root, tiles), Dividers::default())
    }
}

fn split(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: &[(TileId, f32)]) -> TileId {
    let mut linear = Linear::new(direction, parts.iter().map(|(tile, _)| *tile).collect());
    parts.iter().for_each(|&(tile, share)| linear.shares.set_share(tile, share));
    tiles.insert_container(linear)
}

impl Layout {
    /// Large type leaves room for two columns: what makes the picture, and the picture with its notes.
    pub fn for_presentation(panes: &[Pane]) -> Self {
        let (mut tiles, mut columns) = (Tiles::default(), [Vec::new(), Vec::new()]);
        for &pane in panes {
            let share = match pane {
                Pane::Picture | Pane::Shaders => 1.5,
                Pane::Attributes | Pane::Draw => 0.75,
                _ => 1.0,
            };
            columns[usize::from(pane.shows_result())].push((tiles.insert_pane(pane), share));
        }
        let columns = columns.iter().filter(|column| !column.is_empty());
        let columns: Vec<_> =
            columns.map(|column| (split(&mut tiles, LinearDir::Vertical, column), 1.0)).collect();
        let root = split(&mut tiles, LinearDir::Horizontal, &columns);
        Self(Tree::new(Id::unique("talk"), root, tiles), Dividers::default())
    }

    /// The calls, the state at one of them, and the picture so far.
    pub fn for_calls() -> Self {
        use LinearDir::{Horizontal, Vertical};
        let mut tiles = Tiles::default();
        let [calls, state, picture] =
            [Pane::Recorded, Pane::State, Pane::Picture].map(|pane| tiles.insert_pane(pane));
        let mut tabs = |panes: &[Pane]| {
            let children = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
            tiles.insert_tab_tile(children)
        };
        let reports = tabs(&[Pane::Problems, Pane::Memory, Pane::Shaders, Pane::Uniforms]);
        let source = tabs(&[Pane::Source, Pane::Lesson, Pane::Pixel]);
        let middle = split(&mut tiles, Vertical, &[(state, 1.0), (reports, 1.0)]);
        let right = split(&mut tiles, Vertical, &[(picture, 1.0), (source, 1.0)]);
        let root = split(&mut tiles, Horizontal, &[(calls, 1.2), (middle, 0.92), (right, 0.88)]);
        Self(Tree::new(Id::unique("call panes"), root, tiles), Dividers::default())
    }

    /// Whether a stored layout has every pane that there is.
    pub fn is_whole(&self) -> bool {
        Pane::ALL.iter().all(|&pane| self.has(pane))
    }

    pub fn has(&self, pane: Pane) -> bool {
        self.0.tiles.find_pane(&pane).is_some()
    }

    /// Brings a pane to the front of its tabs.
    pub fn reveal(&mut self, pane: Pane) {
        self.0.make_active(|_, tile| *tile == Tile::Pane(pane));
    }

    pub fn move_pane(&mut self, chosen: Move) {
        chosen.apply(&mut self.0.tiles);
        self.reveal(chosen.pane);
    }

    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let is_recorded = bench.view.run.is_some();
        for (pane, is_needed) in [
            (Pane::Textures, panels::needs_textures(bench.shown(), bench.plan())),
            (Pane::Source, is_recorded),
            (Pane::Lesson, !(is_recorded && self.has(Pane::Source))),
        ] {
            self.0.tiles.find_pane(&pane).into_iter().for_each(|tile| self.0.set_visible(tile, is_needed));
        }
        let tabs = self.0.tiles.tiles().filter_map(|tile| match tile {
            Tile::Container(Container::Tabs(tabs)) => Some(&tabs.children),
            _ => None,
        });
        let tabbed = tabs.flatten().copied().collect();
        let draw =
            bench.shown().draws.get(bench.view.tabs.draw).zip(bench.plan().draws.get(bench.view.tabs.draw));
        self.1.make_room(&mut self.0, ui.available_size(), &|pane| pane.wanted_size(ui.ctx(), draw));
        let mut panes = Panes { bench, tabbed, palette: Palette::of(ui) };
        // The window is cleared to the panes' colour, which saves filling it a second time.
        egui::CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.0.ui(&mut panes, ui));
        dividers::follow_keys(ui, &mut self.0.tiles);
        self.1.put_back(&mut self.0.tiles);
    }
}

struct Panes<'a> {
    bench: &'a mut Workbench,
    /// The tiles whose title is already in a tab bar.
    tabbed: Vec<TileId>,
    palette: &'static Palette,
}

impl Behavior<Pane> for Panes<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, tile: TileId, pane: &mut Pane) -> UiResponse {
        let mut body = ui.max_rect();
        ui.shrink_clip_rect(body);
        let mut response = UiResponse::None;
        if pane.number().is_some() || !self.tabbed.contains(&tile) {
            let header;
            (header, body) = body.split_top_bottom_at_y(body.top() + theme::HEADER_HEIGHT);
            ui.painter().rect_filled(header, 0, self.palette.bar);
            let mut ui = widgets::header_ui(ui, header);
            let title = self.bench.lend(|cx| {
                let title = widgets::pane_title(&mut ui, pane.number(), pane.title());
                pane.header(&mut ui, cx);
                title
            });
            if title.drag_started() {
                response = UiResponse::DragStarted;
            }
        }
        let mut ui = ui.new_child(UiBuilder::new().id_salt("body").max_rect(body));
        ui.shrink_clip_rect(body);
        if body.size().min_elem() >= LEAST_BODY {
            self.bench.lend(|cx| pane.body(&mut ui, cx));
        }
        response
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
        tab.show_with(ui, id, Sense::click_and_drag())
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
        let active = tabs.active.and_then(|tile| tiles.get_pane(&tile));
        if let Some(pane) = active.filter(|pane| pane.number().is_none()) {
            let mut header = widgets::header_ui(ui, ui.max_rect());
            self.bench.lend(|cx| pane.header(&mut header, cx));
            // Or the tab bar's background would lie over the tools, and take their clicks.
            ui.add_space(ui.max_rect().right() - header.max_rect().right());
        }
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
