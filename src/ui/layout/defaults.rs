//! Where the panes stand until the user moves them.

use egui::Id;
use egui_tiles::{
    Linear,
    LinearDir::{self, Horizontal, Vertical},
    TileId, Tiles, Tree,
};

use super::Layout;
use crate::{
    preset::LayoutKind,
    ui::panels::Pane::{self, *},
};

impl Layout {
    pub fn new(kind: LayoutKind, is_presenting: bool) -> Self {
        let mut builder = Builder::default();
        let root = match kind {
            LayoutKind::Data if is_presenting => builder.presented_data(),
            LayoutKind::Data => builder.data(),
            LayoutKind::Shader => builder.shader(is_presenting),
            LayoutKind::Scene => builder.scene(is_presenting),
            LayoutKind::Calls => builder.calls(),
        };
        builder.finish(Id::unique((kind as usize, is_presenting, "panes")), root)
    }

    /// The picture fills the window until panes are opened beside it.
    pub fn for_code_over_picture() -> Self {
        let mut builder = Builder::default();
        let data = builder.place(&[], &[Buffers, Attributes, Draw, Memory, Vertices, Calls]);
        let values = builder.place(&[], &[Uniforms, Matrices, Textures, Spaces, Pixel, Problems, Log]);
        let [notes, picture] = [builder.place(&[], &[Lesson]), builder.place(&[Picture], &[])];
        let side = builder.split(Vertical, &[(data, 1.0), (values, 1.0), (notes, 1.0)]);
        let root = builder.split(Horizontal, &[(picture, 1.2), (side, 0.8)]);
        builder.finish(Id::unique("panes beside code"), root)
    }
}

#[derive(Default)]
struct Builder {
    tiles: Tiles<Pane>,
    closed: Vec<Pane>,
}

impl Builder {
    /// Left to right like the pipeline.
    fn data(&mut self) -> TileId {
        let [buffers, attributes, draw, picture] =
            [Buffers, Attributes, Draw, Picture].map(|pane| self.place(&[pane], &[]));
        let shaders = self.place(&[Shaders], &[Spaces]);
        let reports = self.place(&[Problems, Log, Uniforms], &[Matrices]);
        let bytes = self.place(&[Memory, Vertices, Textures, Calls], &[]);
        let notes = self.place(&[Lesson, Pixel], &[]);
        let data = self.split(Vertical, &[(buffers, 1.28), (attributes, 0.94), (draw, 0.78)]);
        let code = self.split(Vertical, &[(shaders, 1.2), (reports, 0.8)]);
        let editors = self.split(Horizontal, &[(data, 1.0), (code, 1.0)]);
        let inputs = self.split(Vertical, &[(editors, 1.44), (bytes, 0.56)]);
        let result = self.split(Vertical, &[(picture, 1.28), (notes, 0.72)]);
        self.split(Horizontal, &[(inputs, 1.32), (result, 0.68)])
    }

    /// Large type leaves room for five panes, with no more than two above one another.
    fn presented_data(&mut self) -> TileId {
        let buffers = self.place(&[Buffers, Pixel], &[]);
        let settings = self.place(&[Attributes, Draw, Uniforms], &[Matrices]);
        let shaders = self.place(&[Shaders, Textures], &[Memory, Vertices, Spaces, Calls, Problems, Log]);
        let [picture, notes] = [Picture, Lesson].map(|pane| self.place(&[pane], &[]));
        let data = self.split(Horizontal, &[(buffers, 0.9), (settings, 1.1)]);
        let inputs = self.split(Vertical, &[(data, 0.8), (shaders, 1.2)]);
        let result = self.split(Vertical, &[(picture, 1.15), (notes, 0.85)]);
        self.split(Horizontal, &[(inputs, 1.32), (result, 0.68)])
    }

    /// The editor has the full height. The notes have a place of their own, since a step may point at a uniform,
    /// except in large type, where that would leave too little of the picture.
    fn shader(&mut self, is_presenting: bool) -> TileId {
        let shaders = self.place(&[Shaders], &[Spaces, Memory, Vertices, Calls]);
        let picture = self.place(&[Picture], &[]);
        let (tabs, closed) =
            ([Lesson, Uniforms, Textures, Draw, Pixel, Problems, Log], [Matrices, Buffers, Attributes]);
        let rows = match is_presenting {
            true => vec![(picture, 1.3), (self.place(&tabs, &closed), 0.7)],
            false => {
                vec![
                    (picture, 1.35),
                    (self.place(&tabs[..1], &[]), 1.05),
                    (self.place(&tabs[1..], &closed), 0.6),
                ]
            }
        };
        let result = self.split(Vertical, &rows);
        self.split(Horizontal, &[(shaders, 1.18), (result, 0.82)])
    }

    /// In large type the left has no room for a fifth tab, so Uniforms goes under the picture.
    fn scene(&mut self, is_presenting: bool) -> TileId {
        let (inputs, notes): (&[Pane], &[Pane]) = match is_presenting {
            true => (&[Matrices, Buffers, Attributes, Draw], &[Lesson, Uniforms, Pixel, Problems]),
            false => (&[Matrices, Uniforms, Buffers, Attributes, Draw], &[Lesson, Pixel, Problems]),
        };
        let [shaders, picture] = [Shaders, Picture].map(|pane| self.place(&[pane], &[]));
        let inputs = self.place(inputs, &[Memory, Vertices, Calls, Log]);
        let notes = self.place(notes, &[]);
        let spaces = self.place(&[Spaces, Textures], &[]);
        let left = self.split(Vertical, &[(shaders, 0.96), (inputs, 1.04)]);
        let right = self.split(Vertical, &[(picture, 0.96), (notes, 1.04)]);
        self.split(Horizontal, &[(left, 0.99), (spaces, 1.17), (right, 0.84)])
    }

    /// The calls, the state at one of them, and the picture so far.
    fn calls(&mut self) -> TileId {
        let calls = self.place(&[Recorded], &[Spaces, Calls]);
        let [state, picture] = [State, Picture].map(|pane| self.place(&[pane], &[]));
        let reports = self.place(
            &[Problems, Memory, Shaders, Uniforms],
            &[Buffers, Attributes, Draw, Vertices, Textures, Matrices, Log],
        );
        let source = self.place(&[Source, Lesson, Pixel], &[]);
        let middle = self.split(Vertical, &[(state, 1.0), (reports, 1.0)]);
        let right = self.split(Vertical, &[(picture, 1.0), (source, 1.0)]);
        self.split(Horizontal, &[(calls, 1.2), (middle, 0.92), (right, 0.88)])
    }

    /// Panes that share a place, as tabs.
    fn place(&mut self, open: &[Pane], closed: &[Pane]) -> TileId {
        self.closed.extend(closed);
        let tabs: Vec<_> = open.iter().chain(closed).map(|&pane| self.tiles.insert_pane(pane)).collect();
        match tabs[..] {
            [only] => only,
            _ => self.tiles.insert_tab_tile(tabs),
        }
    }

    fn split(&mut self, direction: LinearDir, parts: &[(TileId, f32)]) -> TileId {
        let mut linear = Linear::new(direction, parts.iter().map(|(tile, _)| *tile).collect());
        parts.iter().for_each(|&(tile, share)| linear.shares.set_share(tile, share));
        self.tiles.insert_container(linear)
    }

    fn finish(self, id: Id, root: TileId) -> Layout {
        Layout { tree: Tree::new(id, root, self.tiles), closed: self.closed, dividers: Default::default() }
    }
}
