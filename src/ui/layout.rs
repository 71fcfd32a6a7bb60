//! The panes, and where they stand.

mod controls;
mod defaults;
mod dividers;
mod moving;
mod panes;

use egui::{Frame, Rect, Ui, vec2};
use egui_tiles::{Container, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

pub use controls::{pane_choice, switch};
use dividers::Dividers;
pub use moving::Move;
use panes::Panes;

use super::{
    Workbench,
    panels::Pane,
    view::{Reveal, View},
};
use crate::preset::LayoutKind;

/// The most height that a pane asks for while another tab is in front of it.
const MOST_HEIGHT_BEHIND: f32 = 180.0;

/// One layout of each kind.
#[derive(Serialize, Deserialize)]
pub struct Layouts([Layout; 4]);

impl Layouts {
    pub fn new(is_presenting: bool) -> Self {
        Self(LayoutKind::ALL.map(|kind| Layout::new(kind, is_presenting)))
    }

    /// Vertexlab once stored a single layout, which is now the Data layout.
    pub fn load(storage: &dyn eframe::Storage) -> Self {
        let mut layouts = Self::new(false);
        match (eframe::get_value(storage, "layouts"), eframe::get_value(storage, "layout")) {
            (Some(stored), _) => layouts = stored,
            (None, Some((tree,))) => layouts.get(LayoutKind::Data).tree = tree,
            (None, None) => {}
        }
        layouts.complete(false);
        layouts
    }

    /// Gives stored layouts the panes that they lack, and replaces any that is beyond that.
    pub fn complete(&mut self, is_presenting: bool) {
        for kind in LayoutKind::ALL {
            let layout = self.get(kind);
            if layout.tree.is_empty() || !Pane::all_in(kind).all(|pane| layout.has(pane) || layout.add(pane))
            {
                *layout = Layout::new(kind, is_presenting);
            }
        }
    }

    pub fn get(&mut self, kind: LayoutKind) -> &mut Layout {
        &mut self.0[kind as usize]
    }
}

/// A closed pane keeps its place in the tree, which is where it appears when it is opened or needed.
#[derive(Serialize, Deserialize)]
pub struct Layout {
    tree: Tree<Pane>,
    closed: Vec<Pane>,
    #[serde(skip)]
    dividers: Dividers,
}

impl Layout {
    /// Says whether that could be done. The pane starts closed.
    fn add(&mut self, pane: Pane) -> bool {
        self.set_open(pane, false);
        moving::add_tab(&mut self.tree.tiles, pane, Pane::Memory).is_some()
    }

    pub fn is_open(&self, pane: Pane, view: &View) -> bool {
        let is_closed = self.closed.contains(&pane) && !view.guests.contains(&pane);
        !is_closed && self.has(pane)
    }

    fn has(&self, pane: Pane) -> bool {
        self.tree.tiles.find_pane(&pane).is_some()
    }

    pub fn set_open(&mut self, pane: Pane, is_open: bool) {
        self.closed.retain(|other| *other != pane);
        self.closed.extend((!is_open).then_some(pane));
    }

    /// Where the pane was last shown, if it was in sight.
    pub fn rect(&self, pane: Pane) -> Option<Rect> {
        self.tree.tiles.rect(self.tree.tiles.find_pane(&pane)?)
    }

    /// Brings a pane to the front of its tabs. One that is needed comes into sight even if it is closed.
    pub fn reveal(&mut self, Reveal { mut pane, is_needed }: Reveal, view: &mut View) {
        // Uniforms has the fields of Matrices too.
        if pane == Pane::Matrices && !self.is_open(pane, view) {
            pane = Pane::Uniforms;
        }
        if is_needed {
            view.maximized.take_if(|maximized| *maximized != pane);
            view.guests.extend((!self.is_open(pane, view)).then_some(pane));
        }
        if self.is_open(pane, view) {
            self.tree.make_active(|_, tile| *tile == Tile::Pane(pane));
        }
    }

    pub fn move_pane(&mut self, chosen: Move) {
        chosen.apply(&mut self.tree.tiles);
        chosen.panes().into_iter().for_each(|pane| self.set_open(pane, true));
        self.tree.make_active(|_, tile| *tile == Tile::Pane(chosen.pane));
    }

    /// Leaves out what is closed or has nothing to say, and all else beside a maximized pane.
    fn choose_visible(&mut self, bench: &mut Workbench) {
        let is_shown = |&pane: &Pane| self.is_open(pane, &bench.view) && !pane.is_empty(bench);
        let mut shown: Vec<Pane> = Pane::all_in(bench.view.layout).filter(is_shown).collect();
        bench.view.maximized.take_if(|pane| !shown.contains(pane));
        shown.retain(|pane| bench.view.maximized.is_none_or(|maximized| maximized == *pane));
        for pane in Pane::all_in(LayoutKind::Calls) {
            if let Some(tile) = self.tree.tiles.find_pane(&pane) {
                self.tree.set_visible(tile, shown.contains(&pane));
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        self.choose_visible(bench);
        let draw =
            bench.shown().draws.get(bench.view.tabs.draw).zip(bench.plan().draws.get(bench.view.tabs.draw));
        // A pane behind a tab still asks for its width, so that the columns stand still when tabs are turned.
        let active = self.tree.active_tiles();
        let in_front: Vec<Pane> =
            active.iter().filter_map(|tile| self.tree.tiles.get_pane(tile)).copied().collect();
        let wants = |pane: Pane| {
            let size = pane.wanted_size(ui.ctx(), draw);
            if in_front.contains(&pane) { size } else { vec2(size.x, size.y.min(MOST_HEIGHT_BEHIND)) }
        };
        self.dividers.make_room(&mut self.tree, ui.available_size(), &wants);
        let mut panes = Panes::new(ui, bench, tabbed(&self.tree.tiles));
        // The window is cleared to the panes' colour, which saves filling it a second time.
        egui::CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            match self.tree.root().is_some_and(|root| self.tree.is_visible_in_layout(root)) {
                true => self.tree.ui(&mut panes, ui),
                false => super::panels::empty(ui, "No pane is open. View › Panes opens them again."),
            }
        });
        dividers::follow_keys(ui, &mut self.tree.tiles);
        self.dividers.put_back(&mut self.tree.tiles);
    }
}

/// The tiles whose title is in a tab bar. A single tab gets none.
fn tabbed(tiles: &Tiles<Pane>) -> Vec<TileId> {
    let tabs = tiles.tiles().filter_map(|tile| match tile {
        Tile::Container(Container::Tabs(tabs)) => Some(dividers::visible(tiles, &tabs.children)),
        _ => None,
    });
    tabs.filter(|tabs| tabs.len() > 1).flatten().collect()
}
