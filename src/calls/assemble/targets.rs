//! Where draws, clears and copies go. Each image that is drawn into becomes a target.
//!
//! In OpenGL, depth is an image of its own, which any framebuffer can have. In a preset each target has its own. So
//! each depth image has a home, the target that last drew with it, and is copied when another one takes it up.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Assembly, shortest};
use crate::{
    calls::state::{Attachments, Entry, Storage},
    preset::{
        Blit, Clear, Draw, FieldPath, Format, Real, Rgba, Sampling, Source, Stage, State, Target,
        TextureShape, Uniform,
    },
};

const FILLING: [(Stage, &str); 2] = [
    (
        Stage::Vertex,
        "#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
",
    ),
    (
        Stage::Fragment,
        "#version 330 core
uniform sampler2D texels;
out vec4 color;
void main() { color = texelFetch(texels, ivec2(gl_FragCoord.xy), 0); }
",
    ),
];

#[derive(Default)]
pub struct Targets {
    /// By the call that gave the image its size. `None` is the picture.
    names: HashMap<u64, Option<String>>,
    depth_homes: HashMap<u64, Option<String>>,
    /// Those that an entry has written. A clear of any other is the one that it starts with.
    written: HashSet<Option<String>>,
    /// Those that a sampler has given its filters.
    pub sampled: HashSet<String>,
}

impl Targets {
    /// The target that holds what has been drawn into an image, and whether that is as its depth.
    pub fn holder(&self, storage: &Storage) -> Option<(String, bool)> {
        let (home, own) = (self.depth_homes.get(&storage.at.call), self.names.get(&storage.at.call));
        Some((home.or(own)?.clone()?, home.is_some() && home != own))
    }
}

impl Assembly<'_> {
    /// A program with no window has its picture in a framebuffer. That is the preset's picture, if it can be.
    pub(super) fn choose_picture(&mut self) {
        let Some(shown) = self.frame.shown.as_ref().map(|surface| &surface.storage) else { return };
        let is_elsewhere = self.frame.shadings().any(|(entry, shading)| {
            entry.output.framebuffer == 0 && !shading.is_dispatch
                || entry.output.colors.iter().skip(1).any(|it| it.storage.at == shown.at)
                || shading.textures.iter().any(|(_, storage, _)| storage.at == shown.at)
        });
        if !is_elsewhere
            && matches!(shown.format, Format::Rgba8 | Format::Rgb8)
            && shown.size == self.frame.size
        {
            self.targets.names.insert(shown.at.call, None);
            self.preset().samples = shown.samples;
        }
    }

    pub(super) fn show_picture(&mut self) {
        let Some(shown) = &self.frame.shown else { return };
        if let Some((name, _)) = self.targets.holder(&shown.storage) {
            let copy = Blit { from: Some(name), layer: shown.layer.unwrap_or(0), ..Blit::default() };
            self.push(Draw { copy: Some(copy), ..Draw::default() }, shown.storage.at);
        }
    }

    pub(super) fn target(&mut self, storage: &Arc<Storage>) -> Option<String> {
        if let Some(name) = self.targets.names.get(&storage.at.call) {
            return name.clone();
        }
        let Storage { format, shape, samples, size, .. } = **storage;
        let (stem, preset) = (self.names.of(storage.object), &mut self.result.preset);
        let (name, size) = (
            preset.free_texture_name(&stem),
            Some(size).filter(|_| Some(size) != preset.size || shape != TextureShape::Flat),
        );
        let (clear, index) = (Rgba([Real(0.0); 4]), preset.targets.len());
        preset.targets.push(Target {
            name: name.clone(),
            format,
            shape,
            samples,
            size,
            clear,
            ..Target::default()
        });
        self.came_from(FieldPath::target(index), storage.at);
        self.targets.names.insert(storage.at.call, Some(name.clone()));
        if storage.levels.values().any(|bytes| bytes.iter().any(|&byte| byte != 0)) {
            self.fill(&name, storage);
        }
        Some(name)
    }

    /// A target starts plain, so a draw of our own gives it the texels that its image was uploaded with.
    fn fill(&mut self, target: &str, storage: &Arc<Storage>) {
        if storage.shape != TextureShape::Flat
            || storage.format.is_integer()
            || storage.format == Format::Depth
        {
            return self.gap(
                storage.at,
                "the texels that a texture had before it was drawn into".to_owned(),
                false,
            );
        }
        let texture = self.texture(storage, Sampling::NEAREST);
        let texels = Uniform::Texture(self.preset().textures[texture].name.clone());
        let mut draw = Draw {
            name: Some(format!("first texels of {target}")),
            target: Some(target.to_owned()),
            count: Some(3),
            uniforms: [("texels".to_owned(), texels)].into(),
            ..Draw::default()
        };
        FILLING.into_iter().for_each(|(stage, text)| draw.set_source(stage, Source::Text(text.into())));
        self.targets.written.insert(draw.target.clone());
        self.push(draw, storage.at);
    }

    /// An entry that does nothing yet. `None` for a framebuffer with no images.
    fn output(&mut self, entry: &Entry) -> Option<Draw> {
        let (output, [width, height]) = (&entry.output, self.frame.size_of(entry));
        let mut draw = Draw::default();
        draw.state.scissor = entry.bound.state().scissor.filter(|&area| area != [0, 0, width, height]);
        if output.framebuffer != 0 {
            let first = output.surfaces().next()?;
            (draw.target, draw.layer) = (self.target(&first.storage), first.layer);
            draw.more_targets =
                output.colors.iter().skip(1).filter_map(|it| self.target(&it.storage)).collect();
        }
        Some(draw)
    }

    /// Makes `draw`'s target the home of the entry's depth. `is_read` says that what it holds matters.
    fn take_depth(&mut self, entry: &Entry, draw: &Draw, is_read: bool) {
        let Some(depth) = &entry.output.depth else { return };
        let home = self.targets.depth_homes.insert(depth.storage.at.call, draw.target.clone());
        if let Some(from) = home.filter(|home| is_read && *home != draw.target) {
            let copy = Some(Blit { from, color: false, depth: true, stencil: true, ..Blit::default() });
            self.push(
                Draw { target: draw.target.clone(), layer: draw.layer, copy, ..Draw::default() },
                entry.at,
            );
        }
    }

    /// Gives a draw its targets and its state. Says whether it has anywhere to draw.
    pub(super) fn aim(&mut self, entry: &Entry, draw: &mut Draw) -> bool {
        let (frame, state) = (self.frame, entry.bound.state());
        let Some(output) = self.output(entry).or_else(|| state.rasterizer_discard.then(Draw::default)) else {
            return false;
        };
        let ([width, height], is_window) = (frame.size_of(entry), entry.output.framebuffer == 0);
        let viewport = Some(frame.viewport_of(entry)).filter(|&area| area != [0, 0, width, height]);
        // A test passes where there is nothing to test against.
        let has_stencil = if is_window { frame.context.has_stencil } else { entry.output.depth.is_some() };
        draw.state = State {
            viewport,
            scissor: output.state.scissor,
            depth: state.depth.filter(|_| frame.has_depth(entry)),
            stencil: state.stencil.filter(|_| has_stencil),
            stencil_back: state.stencil_back.filter(|_| has_stencil),
            ..state
        };
        (draw.target, draw.more_targets, draw.layer) = (output.target, output.more_targets, output.layer);
        if draw.state.depth.is_some() || draw.state.stencil.is_some() {
            self.take_depth(entry, draw, true);
        }
        self.preset().srgb |= is_window && entry.bound.render.is_on(glow::FRAMEBUFFER_SRGB);
        self.targets.written.extend(draw.targets().map(|name| name.map(str::to_owned)));
        // A clear just before it becomes part of it.
        let is_its_clear = |last: &mut Draw| {
            last.has_no_shaders()
                && last.copy.is_none()
                && last.targets().eq(draw.targets())
                && (last.layer, last.state.scissor) == (draw.layer, draw.state.scissor)
        };
        if let Some(last) = self.result.preset.draws.pop_if(is_its_clear) {
            draw.clear = last.clear;
            self.result.draws.pop();
            self.result.origins.pop_if(|(at, _)| *at == FieldPath::draw(self.result.draws.len()));
        }
        true
    }

    pub(super) fn clear(&mut self, entry: &Entry, mut clear: Clear, output: Option<usize>) {
        let Some(mut draw) = self.output(entry) else { return };
        if let Some(nth) = output.filter(|_| entry.output.framebuffer != 0) {
            let Some(surface) = entry.output.colors.get(nth) else { return };
            (draw.target, draw.more_targets) = (self.target(&surface.storage), Vec::new());
        }
        let has_color = entry.output.framebuffer == 0 || !entry.output.colors.is_empty();
        clear.color = clear.color.filter(|_| has_color).map(|color| Rgba(color.0.map(|it| shortest(it.0))));
        if clear.depth.is_some() {
            self.take_depth(entry, &draw, draw.state.scissor.is_some());
        }
        let names: Vec<Option<String>> = draw.targets().map(|name| name.map(str::to_owned)).collect();
        let is_first = !names.iter().any(|name| self.targets.written.contains(name));
        if is_first
            && draw.state.scissor.is_none()
            && clear.stencil.is_none_or(|it| it == 0)
            && draw.layer.is_none()
        {
            let preset = self.preset();
            for name in names {
                let (color, depth) = match name.and_then(|name| preset.target_index(&name)) {
                    Some(index) => {
                        let Target { clear, clear_depth, .. } = &mut preset.targets[index];
                        (clear, clear_depth)
                    }
                    None => (&mut preset.clear, &mut preset.clear_depth),
                };
                (*color, *depth) = (clear.color.unwrap_or(*color), clear.depth.unwrap_or(*depth));
            }
        } else if clear != Clear::default() {
            self.targets.written.extend(names);
            self.push(Draw { clear: Some(clear), ..draw }, entry.at);
        }
    }

    pub(super) fn copy(&mut self, entry: &Entry, source: &Attachments, blit: &Blit, area: [i64; 4]) {
        let Some(mut draw) = self.output(entry) else { return };
        let surface = if blit.color { source.colors.first() } else { source.depth.as_ref() };
        let from = match surface {
            None if source.framebuffer != 0 => return,
            None => None,
            Some(it) => self
                .targets
                .depth_homes
                .get(&it.storage.at.call)
                .cloned()
                .unwrap_or_else(|| self.target(&it.storage)),
        };
        // With sRGB switched off, the bytes are copied as they are. A preset decodes them, so it must encode them again.
        let is_raw = self.frame.context.api.is_desktop() && !entry.bound.render.is_on(glow::FRAMEBUFFER_SRGB);
        self.preset().srgb |=
            is_raw && draw.target.is_none() && surface.is_some_and(|it| it.storage.format.is_srgb());
        let [width, height] = self.frame.size_of(entry);
        draw.state.viewport = Some(area).filter(|_| area != [0, 0, width, height]);
        draw.copy = Some(Blit { from, layer: surface.and_then(|it| it.layer).unwrap_or(0), ..blit.clone() });
        if blit.depth {
            self.take_depth(entry, &draw, false);
        }
        self.targets.written.extend(draw.targets().map(|name| name.map(str::to_owned)));
        self.push(draw, entry.at);
    }
}
