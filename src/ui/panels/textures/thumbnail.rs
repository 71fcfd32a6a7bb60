//! Small pictures of textures and targets, made only when what they show has changed.

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui};

use crate::{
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
    /// A target, in the frame with that number, at the thumbnail's size.
    Target(usize, u64, [u32; 2]),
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
            Source::Target(target, cx.painter.shown.as_ref()?.frame.number, size)
        }
    };
    let kept = &mut cx.view.panes.textures.thumbnails.0;
    kept.resize_with(kept.len().max(index + 1), Derived::default);
    kept[index].update(&cx.scheduler.picture, source, Start::Now, move |driver, source| {
        let image = match *source {
            Source::Texels(ref texels, flip) => of_texels(texels, flip),
            Source::Target(target, _, size) => ColorImage::from_rgba_premultiplied(
                size.map(|side| side as usize),
                &driver.thumbnail(target, size)?.rgba,
            ),
        };
        Some(ctx.load_texture("thumbnail", image, TextureOptions::LINEAR))
    });
    kept[index].value()?.clone()
}

fn fitted(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| (side * SIDE / size[0].max(size[1])).max(1))
}

/// A cube map is unfolded into a cross.
fn of_texels(texels: &Texels, flip: bool) -> ColorImage {
    const CROSS: [[Option<usize>; 4]; 3] =
        [[None, Some(2), None, None], [Some(1), Some(4), Some(0), Some(5)], [None, Some(3), None, None]];
    let ([width, height], is_cube) = (texels.size(), texels.is_cube());
    let whole = if is_cube { [4 * width, 3 * height] } else { [width, height] };
    let size = fitted(whole);
    let texel = |at: u32| {
        let (x, y) = (at % size[0] * whole[0] / size[0], at / size[0] * whole[1] / size[1]);
        let face = if is_cube { CROSS[(y / height) as usize][(x / width) as usize]? } else { 0 };
        // A cube map's first row is its top; any other texture's is at v = 0.
        let row = if flip != is_cube { y % height } else { height - 1 - y % height };
        let [red, green, blue, alpha] = texels.levels[0][face]
            .texel((row * width + x % width) as usize)
            .map(|channel| (channel * 255.0).round() as u8);
        Some(Color32::from_rgba_unmultiplied(red, green, blue, alpha))
    };
    let pixels = (0..size[0] * size[1]).map(|at| texel(at).unwrap_or_default()).collect();
    ColorImage::new(size.map(|side| side as usize), pixels)
}
