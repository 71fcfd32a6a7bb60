//! The draws of earlier frames whose results are still there, such as a texture that was drawn once at the start.

use std::collections::{HashMap, HashSet};

use super::state::{Attachments, Entry, Storage, Work, sampled_target};
use crate::preset::limits;

/// A longer history leaves a preset no room for the frame itself.
const MOST_ENTRIES: usize = limits::DRAWS / 2;

/// Something that draws write.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    WindowColor,
    WindowDepth,
    /// By the call that gave it its size, and the layer.
    Image(u64, u32),
    Buffer(u32),
}

#[derive(Clone, Default)]
pub struct History {
    /// Each with whether it began with the window as the one before left it.
    frames: Vec<(Vec<Entry>, bool)>,
    /// Whether entries were dropped that something still rests on.
    pub is_cut: bool,
}

impl History {
    /// Adds a frame, and drops all that has been drawn over.
    pub fn push(&mut self, entries: Vec<Entry>, is_kept: bool) {
        self.frames.push((entries, is_kept));
        self.keep_needed(true);
        while self.frames.iter().rev().skip(1).map(|(entries, _)| entries.len()).sum::<usize>() > MOST_ENTRIES
        {
            self.frames.remove(0);
            self.is_cut = true;
        }
    }

    /// The entries that a frame rests on.
    pub fn behind(&self, entries: &[Entry], is_kept: bool) -> Vec<Entry> {
        let mut all = self.clone();
        all.frames.push((entries.to_vec(), is_kept));
        all.keep_needed(false);
        all.frames.pop();
        all.frames.into_iter().flat_map(|(entries, _)| entries).collect()
    }

    /// Goes backwards. `is_all_needed` is for the frames to come, which may read anything.
    fn keep_needed(&mut self, is_all_needed: bool) {
        let mut needed: HashMap<Resource, bool> = HashMap::new();
        for (age, (entries, is_kept)) in self.frames.iter_mut().rev().enumerate() {
            // A plain draw is taken to cover what earlier frames have left, as a full-screen pass does.
            let mut drawn_over = HashSet::new();
            entries.reverse();
            entries.retain(|entry| {
                let written = written(entry);
                if age > 0 && !written.iter().any(|it| *needed.get(it).unwrap_or(&is_all_needed)) {
                    return false;
                }
                needed.extend(written.iter().map(|&it| (it, true)));
                needed.extend(replaced(entry).into_iter().map(|it| (it, false)));
                if is_opaque(entry) {
                    drawn_over.extend(images(&entry.output, true, false));
                }
                for resource in read(entry) {
                    needed.insert(resource, true);
                    drawn_over.remove(&resource);
                }
                true
            });
            entries.reverse();
            drawn_over.retain(|it| matches!(it, Resource::Image(..)));
            drawn_over
                .extend([Resource::WindowColor, Resource::WindowDepth].into_iter().filter(|_| !*is_kept));
            needed.extend(drawn_over.into_iter().map(|it| (it, false)));
        }
        let last = self.frames.pop();
        self.frames.retain(|(entries, _)| !entries.is_empty());
        self.frames.extend(last);
    }
}

fn layers(storage: &Storage, layer: Option<u32>) -> impl Iterator<Item = Resource> + use<> {
    let (at, all) = (storage.at.call, 0..storage.shape.layers().min(limits::LAYERS));
    all.filter(move |it| layer.is_none_or(|layer| layer == *it)).map(move |layer| Resource::Image(at, layer))
}

fn images(of: &Attachments, color: bool, depth: bool) -> Vec<Resource> {
    if of.framebuffer == 0 {
        let both = [(Resource::WindowColor, color), (Resource::WindowDepth, depth)];
        return both.into_iter().filter(|(_, is_meant)| *is_meant).map(|(it, _)| it).collect();
    }
    let surfaces = of.colors.iter().filter(|_| color).chain(of.depth.iter().filter(|_| depth));
    surfaces.flat_map(|surface| layers(&surface.storage, surface.layer)).collect()
}

fn written(entry: &Entry) -> Vec<Resource> {
    let (output, render) = (&entry.output, &entry.bound.render);
    match &entry.work {
        Work::Clear(clear, _) => {
            images(output, clear.color.is_some(), clear.depth.is_some() || clear.stencil.is_some())
        }
        Work::Copy(_, blit, _) => images(output, blit.color, blit.depth || blit.stencil),
        Work::Shade(shading) if shading.is_dispatch => {
            let linked = &shading.program.build.linked;
            let images =
                shading.textures.iter().filter(|it| sampled_target(linked.uniforms[it.0].kind) == Some(None));
            let buffers = shading.blocks.iter().skip(linked.blocks.len()).flatten();
            let buffers = buffers.map(|range| Resource::Buffer(range.upload.buffer));
            images.flat_map(|(_, storage, _)| layers(storage, None)).chain(buffers).collect()
        }
        Work::Shade(shading) => {
            let has_pixels = !render.is_on(glow::RASTERIZER_DISCARD);
            let is_tested = render.is_on(glow::DEPTH_TEST) || render.is_on(glow::STENCIL_TEST);
            let buffers = shading.recorded.iter().map(|range| Resource::Buffer(range.upload.buffer));
            images(output, has_pixels, has_pixels && is_tested).into_iter().chain(buffers).collect()
        }
    }
}

/// What it writes all of.
fn replaced(entry: &Entry) -> Vec<Resource> {
    let (output, size) = (&entry.output, entry.output.size().map(|size| size.map(i64::from)));
    let is_whole = |area: [i64; 4]| size.is_some_and(|[width, height]| area == [0, 0, width, height]);
    match &entry.work {
        _ if entry.bound.state().scissor.is_some_and(|area| !is_whole(area)) => Vec::new(),
        Work::Clear(clear, Some(nth)) => {
            let surface = output.colors.get(*nth).filter(|_| clear.color.is_some());
            surface.into_iter().flat_map(|it| layers(&it.storage, it.layer)).collect()
        }
        Work::Clear(clear, None) => images(output, clear.color.is_some(), clear.depth.is_some()),
        Work::Copy(_, blit, area) if is_whole(*area) => images(output, blit.color, blit.depth),
        _ => Vec::new(),
    }
}

fn is_opaque(entry: &Entry) -> bool {
    let state = entry.bound.state();
    let is_whole =
        |area: [i64; 4]| entry.output.size().is_some_and(|[x, y]| area == [0, 0, x.into(), y.into()]);
    matches!(&entry.work, Work::Shade(shading) if !shading.is_dispatch && shading.call.count <= Some(6))
        && state.blend.is_none()
        && [state.viewport, state.scissor].into_iter().flatten().all(is_whole)
}

fn read(entry: &Entry) -> Vec<Resource> {
    match &entry.work {
        Work::Clear(..) => Vec::new(),
        Work::Copy(source, blit, _) => images(source, blit.color, blit.depth || blit.stencil),
        Work::Shade(shading) => {
            let buffers = shading.uploads().map(|upload| Resource::Buffer(upload.buffer));
            shading.textures.iter().flat_map(|(_, storage, _)| layers(storage, None)).chain(buffers).collect()
        }
    }
}
