//! Moving a pane without a mouse.

use egui::Ui;
use egui_tiles::{Container, ContainerKind, Tile, TileId, Tiles};

use crate::ui::{Workbench, panels::Pane, widgets::Cell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub pane: Pane,
    side: Side,
    other: Pane,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
    Above,
    Below,
    Tab,
}

impl Side {
    const ALL: [Self; 5] = [Self::Left, Self::Right, Self::Above, Self::Below, Self::Tab];

    fn label(self) -> &'static str {
        match self {
            Self::Left => "left of",
            Self::Right => "right of",
            Self::Above => "above",
            Self::Below => "below",
            Self::Tab => "in a tab beside",
        }
    }
}

impl Default for Move {
    fn default() -> Self {
        Self { pane: Pane::Uniforms, side: Side::Below, other: Pane::Picture }
    }
}

impl Move {
    pub fn show(&mut self, ui: &mut Ui, bench: &Workbench) {
        let panes: Vec<Pane> = Pane::all_in(bench.view.layout).filter(|pane| !pane.is_empty(bench)).collect();
        let before = *self;
        ui.horizontal(|ui| {
            choose(ui, "Pane to move", &mut self.pane, &panes, Pane::title);
            choose(ui, "Where", &mut self.side, &Side::ALL, Side::label);
            choose(ui, "Other pane", &mut self.other, &panes, Pane::title);
        });
        // No pane can stand beside itself.
        if self.pane == self.other {
            (self.pane, self.other) = (before.other, before.pane);
        }
    }

    pub(super) fn panes(self) -> [Pane; 2] {
        [self.pane, self.other]
    }

    /// What this leaves empty, the tree tidies away when it is next shown.
    pub(super) fn apply(self, tiles: &mut Tiles<Pane>) -> Option<()> {
        let (moved, other) = (tiles.find_pane(&self.pane)?, tiles.find_pane(&self.other)?);
        if let Tile::Container(parent) = tiles.get_mut(tiles.parent_of(moved)?)? {
            parent.remove_child(moved);
        }
        put(tiles, moved, self.side, other)
    }
}

/// Puts a pane that the tiles lack in a tab beside another.
pub(super) fn add_tab(tiles: &mut Tiles<Pane>, pane: Pane, other: Pane) -> Option<()> {
    let other = tiles.find_pane(&other)?;
    let added = tiles.insert_pane(pane);
    put(tiles, added, Side::Tab, other)
}

fn put(tiles: &mut Tiles<Pane>, moved: TileId, side: Side, other: TileId) -> Option<()> {
    let is_tabs = |id: &_| tiles.get(*id).and_then(Tile::kind) == Some(ContainerKind::Tabs);
    let place = tiles.parent_of(other).filter(is_tabs).unwrap_or(other);
    // The pair takes over the id of what stood there, and with that its share of the room.
    let pair = match (tiles.remove(place)?, side) {
        (Tile::Container(mut tabs), Side::Tab) => {
            tabs.add_child(moved);
            tabs
        }
        (stood, side) => {
            let stood = tiles.insert_new(stood);
            match side {
                Side::Left => Container::new_horizontal(vec![moved, stood]),
                Side::Right => Container::new_horizontal(vec![stood, moved]),
                Side::Above => Container::new_vertical(vec![moved, stood]),
                Side::Below => Container::new_vertical(vec![stood, moved]),
                Side::Tab => Container::new_tabs(vec![stood, moved]),
            }
        }
    };
    tiles.insert(place, Tile::Container(pair));
    Some(())
}

fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    all: &[T],
    label: fn(T) -> &'static str,
) {
    Cell::new(name, 148.0).menu(ui, label(*value), |ui| {
        all.iter().for_each(|&choice| _ = ui.selectable_value(value, choice, label(choice)));
    });
}
