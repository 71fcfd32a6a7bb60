//! What the Picture pane remembers from one frame to the next.

use egui::{Id, TextureHandle};

use crate::{
    preset::{Draw, Preset, Stage, USUAL_SIZE},
    scene::{Look, Moment, Plan},
    trace::{Focus, drag::VertexDrag},
};

#[derive(Default)]
pub struct Viewport {
    /// The picture's size in pixels.
    pub(super) size: Option<[u32; 2]>,
    pub(super) mouse: [f64; 2],
    /// See [`Moment::drag`].
    pub(super) drag: [f64; 4],
    /// The target that is looked at in place of the picture.
    pub(super) target: Option<usize>,
    pub(super) look: Look,
    pub(super) overlays: Overlays,
    /// How many vertices of the chosen draw have come, while stepping through it.
    pub(super) step: Option<usize>,
    /// The clicked pixel, from the top left.
    pub(super) pixel: Option<[u32; 2]>,
    /// Where that pixel is in NDC, so that it keeps its place when the picture changes size.
    point: [f64; 2],
    just_picked: bool,
    pub(super) dragged_vertex: Option<(VertexDrag, Focus)>,
    /// The picture that a fix would give, shown for as long as its button is pointed at.
    pub(super) preview: Option<(Id, TextureHandle, &'static str)>,
    is_previewing: bool,
}

impl Viewport {
    /// The pane may be behind another, and tracing and explaining need a size all the same.
    pub fn of_same_size(&self) -> Self {
        Self { size: self.size.or(Some(USUAL_SIZE)), ..Self::default() }
    }

    pub fn size(&self) -> Option<[u32; 2]> {
        self.size
    }

    pub fn moment(&self, seconds: f64) -> Option<Moment> {
        let Self { mouse, drag, target, look, .. } = *self;
        Some(Moment { mouse, drag, target, look, ..Moment::new(self.size?, seconds) })
    }

    pub fn step(&self) -> Option<usize> {
        self.step
    }

    pub fn is_dragging(&self) -> bool {
        self.dragged_vertex.is_some()
    }

    /// Ends stepping and dragging, which are about one draw.
    pub fn release_draw(&mut self) {
        (self.step, self.dragged_vertex) = (None, None);
    }

    pub fn pixel(&self) -> Option<[u32; 2]> {
        self.pixel
    }

    pub fn pick(&mut self, pixel: [u32; 2]) {
        (self.pixel, self.just_picked, self.step) = (Some(pixel), true, None);
        let size = self.size.unwrap_or(USUAL_SIZE);
        let [x, y] = [0, 1].map(|axis| 2.0 * (f64::from(pixel[axis]) + 0.5) / f64::from(size[axis]) - 1.0);
        self.point = [x, -y];
    }

    /// Picks the pixel at a point in NDC, or the nearest one.
    pub fn pick_point(&mut self, [x, y]: [f64; 2]) {
        let [width, height] = self.size.unwrap_or(USUAL_SIZE);
        let pixel =
            |at: f64, side: u32| (((at + 1.0) / 2.0 * f64::from(side)) as u32).min(side.saturating_sub(1));
        (self.point, self.pixel) = ([x, y], Some([pixel(x, width), pixel(-y, height)]));
    }

    pub fn picked_point(&self) -> Option<[f64; 2]> {
        self.pixel.map(|_| self.point)
    }

    pub fn take_pixel(&mut self) -> Option<[u32; 2]> {
        self.pixel.take()
    }

    /// Whether the pixel was clicked since this was last asked.
    pub fn take_click(&mut self) -> bool {
        std::mem::take(&mut self.just_picked)
    }

    /// Goes back from a target or a depth to the picture's own colours.
    pub fn look_at_picture(&mut self) {
        (self.target, self.look) = Default::default();
    }

    pub fn overlays(&self) -> Overlays {
        self.overlays
    }

    pub fn set_overlays(&mut self, overlays: Overlays) {
        self.overlays = overlays;
    }

    pub fn hide_overlays(&mut self) {
        self.overlays = Overlays::default();
    }

    /// Shows a texture in place of the picture, in this frame. It is made once for each key.
    pub fn preview(&mut self, key: Id, caption: &'static str, make: impl FnOnce() -> Option<TextureHandle>) {
        self.preview =
            self.preview.take().filter(|(shown, ..)| *shown == key).or_else(|| Some((key, make()?, caption)));
        self.is_previewing = true;
    }

    /// Says whether a preview has just ended.
    pub fn end_frame(&mut self) -> bool {
        self.picked_point().into_iter().for_each(|point| self.pick_point(point));
        let is_previewing = std::mem::take(&mut self.is_previewing);
        self.preview.take_if(|_| !is_previewing).is_some()
    }

    pub fn keep_within(&mut self, preset: &Preset) {
        if self.target.take_if(|target| *target >= preset.targets.len()).is_some() {
            self.look = Look::default();
        }
        let canvas = preset.canvas(self.target, USUAL_SIZE);
        self.look.layer = self.look.layer.min(canvas.shape.layers().saturating_sub(1));
    }
}

/// Which marks are drawn over the picture.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overlays {
    pub vertices: bool,
    pub edges: bool,
    pub axes: bool,
    pub winding: bool,
    pub off_screen: bool,
    pub culled: bool,
}

impl Overlays {
    /// The overlays are on for a few vertices from a buffer, where they explain; off where they would bury the picture.
    pub fn suiting(preset: &Preset, plan: &Plan) -> Self {
        let rasterizes = |draw: &Draw| draw.source(Stage::Vertex).is_some() && !draw.state.rasterizer_discard;
        let first = preset.draws.iter().position(rasterizes).unwrap_or(0);
        let call = plan.draws.get(first).and_then(|draw| draw.call.as_ref());
        let on = call.is_none_or(|call| !call.feeds.is_empty() && call.total_vertices() <= 24);
        // Edges are drawn over everything, hidden ones too, which would belie a depth test.
        let edges = on && preset.draws.get(first).is_none_or(|draw| draw.state.depth.is_none());
        Self { vertices: edges, edges, axes: on, winding: false, off_screen: on, culled: edges }
    }
}
