//! An image among the notes. Its texture is made on another thread, and kept for as long as it is on show.

use std::{
    sync::{Arc, OnceLock},
    thread,
};

use egui::{
    Color32, ColorImage, Context, Rect, Rgba, Role, Sense, TextureFilter, TextureHandle, TextureOptions, Ui,
    Vec2, WidgetInfo, cache::FramePublisher, vec2,
};

use crate::preset::{Bitmap, Format};

/// A texture's longer side, at most. Every driver takes that.
const SIDE: u32 = 2048;

/// By the bitmap's address, which the clone of it keeps from being used again.
type Textures = FramePublisher<usize, (Arc<Bitmap>, Arc<OnceLock<TextureHandle>>)>;

/// A pixel to a point, or smaller to fit the width. It is then shown larger under the pointer.
pub fn note_image(ui: &mut Ui, bitmap: &Arc<Bitmap>, description: &str) {
    let (whole, window) = (Vec2::from(bitmap.size.map(|side| side as f32)), ui.ctx().content_rect().size());
    let within = |room: Vec2| whole * (room / whole).min_elem().min(1.0);
    let size = within(vec2(ui.available_width(), 0.6 * window.y));
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), size.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, description));
    let Some(texture) = texture(ui.ctx(), bitmap) else { return };
    super::image(ui.painter(), &texture, Rect::from_center_size(row.center(), size));
    let larger = within(0.6 * window);
    if larger.x > 1.2 * size.x {
        response.on_hover_ui(|ui| {
            let (_, rect) = ui.allocate_space(larger);
            super::image(ui.painter(), &texture, rect);
        });
    }
}

fn texture(ctx: &Context, bitmap: &Arc<Bitmap>) -> Option<TextureHandle> {
    let key = Arc::as_ptr(bitmap).addr();
    let kept = ctx.memory_mut(|memory| memory.caches.cache::<Textures>().get(&key).cloned());
    let (bitmap, slot) = kept.unwrap_or_else(|| {
        let entry = (Arc::clone(bitmap), Arc::new(OnceLock::new()));
        let (ctx, (bitmap, slot)) = (ctx.clone(), entry.clone());
        let make = move || {
            let options = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
            slot.get_or_init(|| ctx.load_texture("note image", colors(&bitmap), options));
            ctx.request_repaint();
        };
        thread::Builder::new().spawn(make).ok();
        entry
    });
    let texture = slot.get().cloned();
    ctx.memory_mut(|memory| memory.caches.cache::<Textures>().set(key, (bitmap, slot)));
    texture
}

fn colors(Bitmap { size, format, bytes }: &Bitmap) -> ColorImage {
    let step = size[0].max(size[1]).div_ceil(SIDE) as usize;
    let [width, height] = size.map(|side| side as usize);
    let color = |at: usize| match format {
        Format::Rgba32F => {
            let [red, green, blue, _]: [f32; 4] = bytemuck::pod_read_unaligned(&bytes[16 * at..][..16]);
            Rgba::from_rgb(red, green, blue).into()
        }
        _ => Color32::from_rgba_unmultiplied(
            bytes[4 * at],
            bytes[4 * at + 1],
            bytes[4 * at + 2],
            bytes[4 * at + 3],
        ),
    };
    let places = (0..height).step_by(step).flat_map(|y| (0..width).step_by(step).map(move |x| y * width + x));
    ColorImage::new([width.div_ceil(step), height.div_ceil(step)], places.map(color).collect())
}
