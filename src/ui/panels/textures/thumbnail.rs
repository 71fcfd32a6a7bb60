//! Small pictures of textures and targets, made only when what they show has changed.

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui};

use super::FACES;
use crate::{
    counts::counted,
    preset::{Format, TextureShape},
    scene::Texels,
    ui::{
        panel_context::PanelContext,
        scheduler::{Derived, Start},
    },
};

/// A thumbnail's longer side, in pixels.
const SIDE: u32 = 192;

/// What a thumbnail is made from.
#[derive(Clone, PartialEq)]
enum Source {
    Texels(Texels, bool),
    /// In the frame with that number, at the thumbnail's size.
    Target {
        target: usize,
        layer: u32,
        frame: u64,
        size: [u32; 2],
    },
}

#[derive(Default)]
pub struct Thumbnails(Vec<Derived<Source, Option<TextureHandle>>>);

impl Thumbnails {
    pub(super) fn keep(&mut self, count: usize) {
        self.0.truncate(count);
    }
}

/// `index` counts the textures, and then the targets.
pub fn of(ui: &Ui, cx: &mut PanelContext<'_>, index: usize) -> Option<TextureHandle> {
    let (preset, ctx) = (cx.scene.preset(), ui.ctx().clone());
    let source = match index.checked_sub(preset.textures.len()) {
        None => Source::Texels(cx.scene.textures()[index].clone().ok()?, preset.textures[index].flip),
        Some(target) => {
            let size = fitted(preset.canvas(Some(target), cx.view.viewport.size()?).size);
            let frame = cx.painter.shown.as_ref()?.frame.number;
            Source::Target { target, layer: shown_layer(cx, target), frame, size }
        }
    };
    let kept = &mut cx.view.panes.textures.thumbnails.0;
    kept.resize_with(kept.len().max(index + 1), Derived::default);
    kept[index].update(&cx.scheduler.picture, source, Start::Now, move |driver, source| {
        let image = match *source {
            Source::Texels(ref texels, flip) => of_texels(texels, flip),
            Source::Target { target, layer, size, .. } => ColorImage::from_rgba_premultiplied(
                size.map(|side| side as usize),
                &driver.thumbnail(target, layer, size)?.rgba,
            ),
        };
        Some(ctx.load_texture("thumbnail", image, TextureOptions::LINEAR))
    });
    kept[index].value()?.clone()
}

/// The face or the layer that the chosen draw goes into, or else the first that any draw names.
fn shown_layer(cx: &PanelContext<'_>, target: usize) -> u32 {
    let preset = cx.scene.preset();
    let draws = [cx.view.tabs.draw].into_iter().chain(0..preset.draws.len());
    let mut into_it = draws.filter(|&draw| cx.plan.goes_into(draw, Some(target)));
    into_it.find_map(|draw| preset.draws[draw].layer).unwrap_or(0)
}

/// What to write on the thumbnail of several images.
pub fn note(cx: &PanelContext<'_>, index: usize) -> Option<String> {
    let preset = cx.scene.preset();
    let Some(target) = index.checked_sub(preset.textures.len()) else {
        let shape = cx.scene.textures()[index].as_ref().ok()?.shape;
        let is_sheet = matches!(shape, TextureShape::Array(_) | TextureShape::Volume(_));
        return is_sheet.then(|| counted(shape.layers(), "layer"));
    };
    match (preset.targets[target].shape, shown_layer(cx, target)) {
        (TextureShape::Flat, _) => None,
        (TextureShape::Cube, face) => FACES.get(face as usize).map(|face| format!("face {face}")),
        (_, layer) => Some(format!("layer {layer}")),
    }
}

fn fitted(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| (side * SIDE / size[0].max(size[1])).max(1))
}

/// Which face or layer lies in each place of a thumbnail, row by row: a cube map as a cross, and layers as a sheet.
fn arrangement(texels: &Texels) -> Vec<Vec<Option<usize>>> {
    const CROSS: [[Option<usize>; 4]; 3] =
        [[None, Some(2), None, None], [Some(1), Some(4), Some(0), Some(5)], [None, Some(3), None, None]];
    if texels.is_cube() {
        return CROSS.map(Vec::from).into();
    }
    let (count, [width, height]) = (texels.levels[0].len(), texels.size().map(f64::from));
    let columns = ((count as f64 * height / width).sqrt().round() as usize).clamp(1, count);
    let row = |first: usize| (first..first + columns).map(|layer| (layer < count).then_some(layer)).collect();
    (0..count).step_by(columns).map(row).collect()
}

fn of_texels(texels: &Texels, flip: bool) -> ColorImage {
    let (places, format, [width, height]) = (arrangement(texels), texels.format(), texels.size());
    let whole = [places[0].len() as u32 * width, places.len() as u32 * height];
    let size = fitted(whole);
    let texel = |at: u32| {
        let (x, y) = (at % size[0] * whole[0] / size[0], at / size[0] * whole[1] / size[1]);
        let layer = places[(y / height) as usize][(x / width) as usize]?;
        // A cube map's first row is its top; any other texture's is at v = 0.
        let row = if flip != texels.is_cube() { y % height } else { height - 1 - y % height };
        Some(texels.levels[0][layer].texel((row * width + x % width) as usize))
    };
    let values: Vec<Option<[f64; 4]>> = (0..size[0] * size[1]).map(texel).collect();
    // Whole numbers have no white of their own, so the largest stands for it.
    let colors = values.iter().flatten().flat_map(|texel| &texel[..3]);
    let white = if format.is_integer() { colors.fold(1.0, |most: f64, &value| most.max(value)) } else { 1.0 };
    let color = |texel: [f64; 4]| {
        let [red, green, blue, alpha] = texel.map(|channel| (channel / white * 255.0).round() as u8);
        match format {
            Format::Depth => Color32::from_gray(red),
            _ if format.is_integer() => Color32::from_rgb(red, green, blue),
            _ => Color32::from_rgba_unmultiplied(red, green, blue, alpha),
        }
    };
    let pixels = values.into_iter().map(|texel| texel.map(color).unwrap_or_default()).collect();
    ColorImage::new(size.map(|side| side as usize), pixels)
}
