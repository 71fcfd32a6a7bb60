//! Moving the dividers between panes: to give each the room that it needs, and by keyboard.

use egui::{Role, Ui, Vec2, WidgetInfo};
use egui_tiles::{Container, Linear, LinearDir, Shares, Tile, TileId, Tiles, Tree};

use crate::ui::{keyboard, panels::Pane, theme};

type Wants<'a> = &'a dyn Fn(Pane) -> Vec2;

#[derive(Default)]
pub struct Dividers {
    /// The rows and columns that the user has divided, and that so stay as they are.
    by_hand: Vec<TileId>,
    /// The others' own shares, and those that stand in for them during this frame.
    borrowed: Vec<(TileId, Shares, Shares)>,
}

impl Dividers {
    /// For this frame, a pane that lacks room takes it from neighbours that have some to spare.
    pub fn make_room(&mut self, tree: &mut Tree<Pane>, size: Vec2, wants: Wants<'_>) {
        if let Some(root) = tree.root() {
            self.divide(&mut tree.tiles, root, size, wants);
        }
    }

    fn divide(&mut self, tiles: &mut Tiles<Pane>, tile: TileId, size: Vec2, wants: Wants<'_>) {
        let Some(Container::Linear(linear)) = tiles.get_container(tile) else { return };
        let (axis, children) = (axis(linear), visible(tiles, &linear.children));
        let mut lengths = linear.shares.split(&children, size[axis]);
        if !self.by_hand.contains(&tile) {
            let spare = |(&child, length): (&TileId, &f32)| length - wanted(tiles, child, wants)[axis];
            let spare: Vec<f32> = children.iter().zip(&lengths).map(spare).collect();
            let [lack, surplus] =
                [-1.0, 1.0].map(|sign| spare.iter().map(|room| (sign * room).max(0.0)).sum::<f32>());
            let moved = lack.min(surplus);
            for (length, room) in lengths.iter_mut().zip(spare).filter(|_| moved > 0.0) {
                *length -= room * moved / if room < 0.0 { lack } else { surplus };
            }
            let shares = shares_of(tiles, tile).expect("it is linear");
            let (original, total) =
                (shares.clone(), children.iter().map(|&child| shares[child]).sum::<f32>());
            for (&child, length) in children.iter().zip(&lengths).filter(|_| moved > 0.0) {
                shares[child] = total * length / size[axis];
            }
            self.borrowed.push((tile, original, shares.clone()));
        }
        for (child, length) in children.into_iter().zip(lengths) {
            let mut size = size;
            size[axis] = length;
            self.divide(tiles, child, size, wants);
        }
    }

    /// After the panes were shown. Shares that the user has changed meanwhile stay.
    pub fn put_back(&mut self, tiles: &mut Tiles<Pane>) {
        for (tile, original, borrowed) in self.borrowed.drain(..) {
            match shares_of(tiles, tile) {
                Some(shares) if *shares == borrowed => *shares = original,
                _ => self.by_hand.push(tile),
            }
        }
    }
}

/// A divider takes the keyboard like any widget. It gets a name here, and the arrow keys then move it.
pub fn follow_keys(ui: &Ui, tiles: &mut Tiles<Pane>) {
    let Some(widget) = keyboard::focused(ui.ctx()) else { return };
    let is_there = |axis: usize, pair: [TileId; 2]| {
        let [before, after] = [tiles.rect(pair[0])?, tiles.rect(pair[1])?];
        let middle = before.union(after).center()[1 - axis];
        let is_between = (widget.rect.center()[axis] - before.max[axis]).abs() < 2.0;
        let is_line =
            widget.rect.size()[axis] < 16.0 && (widget.rect.center()[1 - axis] - middle).abs() < 1.0;
        (is_between && is_line).then(|| [before.size()[axis], after.size()[axis]])
    };
    let found = tiles.iter().find_map(|(&tile, content)| {
        let Tile::Container(Container::Linear(linear)) = content else { return None };
        let (axis, children) = (axis(linear), visible(tiles, &linear.children));
        children.array_windows().find_map(|&pair| Some((tile, axis, pair, is_there(axis, pair)?)))
    });
    let Some((tile, axis, pair, lengths)) = found else { return };
    let Some(divider) = ui.ctx().read_response(widget.id) else { return };
    divider.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Divider between panes"));
    let by = 16.0 * keyboard::arrows(&divider)[axis] as f32;
    if by != 0.0
        && (lengths[0] + by).min(lengths[1] - by) >= 2.0 * theme::HEADER_HEIGHT
        && let Some(shares) = shares_of(tiles, tile)
    {
        let share = by * shares[pair[0]] / lengths[0];
        shares[pair[0]] += share;
        shares[pair[1]] -= share;
        ui.request_repaint();
    }
}

fn wanted(tiles: &Tiles<Pane>, tile: TileId, wants: Wants<'_>) -> Vec2 {
    let container = match tiles.get(tile) {
        Some(Tile::Container(container)) => container,
        Some(Tile::Pane(pane)) => return wants(*pane),
        None => return Vec2::ZERO,
    };
    let sizes = container.children().filter(|&&child| tiles.is_visible_in_layout(child));
    sizes.map(|&child| wanted(tiles, child, wants)).fold(Vec2::ZERO, |sum, size| {
        let mut whole = sum.max(size);
        if let Container::Linear(linear) = container {
            whole[axis(linear)] = (sum + size)[axis(linear)];
        }
        whole
    })
}

fn axis(linear: &Linear) -> usize {
    usize::from(linear.dir == LinearDir::Vertical)
}

pub fn visible(tiles: &Tiles<Pane>, children: &[TileId]) -> Vec<TileId> {
    children.iter().copied().filter(|&child| tiles.is_visible_in_layout(child)).collect()
}

fn shares_of(tiles: &mut Tiles<Pane>, tile: TileId) -> Option<&mut Shares> {
    match tiles.get_mut(tile)? {
        Tile::Container(Container::Linear(linear)) => Some(&mut linear.shares),
        _ => None,
    }
}
