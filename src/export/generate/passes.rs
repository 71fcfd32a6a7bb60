//! What a frame does with its surfaces: clearing, binding, copying and resolving them, and showing the picture.

use super::{
    Generator,
    framebuffers::{BOTH, DRAW, Framebuffer, READ, bind, blit, clear, for_each_layer},
    targets::Surface,
};
use crate::{
    export::code::{Statement, Value, comment, gl, helper, int, switch},
    preset::{Blit, Choice, Clear, Field, FieldPath, Format, TextureShape},
    scene::Sampled,
};

const COLOR_ONLY: [bool; 3] = [true, false, false];

impl Generator<'_> {
    /// Whether the window's framebuffer is the only one.
    fn is_direct(&self) -> bool {
        self.surfaces.iter().all(|surface| surface.current.is_none())
    }

    pub(super) fn begin_frame(&mut self) {
        self.at = None;
        self.change_state(|states| states.for_clearing(None));
        let uses_depth = !self.is_direct() || self.preset.draws.iter().any(|draw| draw.state.depth.is_some());
        for surface in self.surfaces.clone().into_iter().filter(|surface| !surface.canvas.keep) {
            let Clear { color, depth, stencil } = surface.canvas.clearing();
            let has_depth = surface.drawn().is_none_or(|framebuffer| framebuffer.depth.is_some());
            let depth = depth.filter(|_| has_depth && uses_depth);
            let stencil = stencil.filter(|_| has_depth && self.code.uses_stencil);
            let (used, formats) = (Clear { color, depth, stencil }, [surface.canvas.format]);
            self.at = surface.target.map(FieldPath::target);
            if self.is_direct() {
                self.set_viewport(surface.rectangle());
                self.frame(clear(used, &formats));
            } else {
                self.frame(self.clear_all_layers(surface.drawn(), used, &formats));
            }
        }
    }

    /// Binds a framebuffer and clears it. WebGL can attach only one layer at a time.
    pub(super) fn clear_all_layers(
        &self,
        framebuffer: Option<&Framebuffer>,
        with: Clear,
        formats: &[Format],
    ) -> Vec<Statement> {
        let calls = |layer| [bind(BOTH, framebuffer, layer), clear(with, formats)].concat();
        match framebuffer {
            Some(framebuffer) if self.is_web => for_each_layer(framebuffer.shape, calls),
            _ => calls(None),
        }
    }

    fn set_viewport(&mut self, viewport: [Value; 4]) {
        if self.viewport.replace(viewport.clone()).as_ref() != Some(&viewport) {
            self.frame([gl("Viewport", viewport)]);
        }
    }

    fn surfaces_of(&self, draw: usize) -> Vec<usize> {
        self.targets_of(draw).map(|target| self.surface_of(target)).collect()
    }

    /// Binds what a draw draws into, and sets its viewport. Without `gl_Layer`, WebGL draws into the first layer.
    pub(super) fn bind_target(&mut self, draw: usize) {
        let (entry, surfaces) = (&self.preset.draws[draw], self.surfaces_of(draw));
        self.bind_surfaces(&surfaces, entry.layer.or(self.is_web.then_some(0)));
        self.set_viewport(
            entry.state.viewport.map_or(self.surfaces[surfaces[0]].rectangle(), |own| own.map(int)),
        );
    }

    fn bind_surfaces(&mut self, surfaces: &[usize], layer: Option<u32>) {
        surfaces.iter().for_each(|&index| self.surfaces[index].is_resolved = false);
        let is_layered = self.surfaces[surfaces[0]].canvas.shape != TextureShape::Flat;
        let wanted = Some((surfaces.to_vec(), layer.filter(|_| is_layered)));
        if self.bound != wanted && !self.is_direct() {
            let framebuffer = self.framebuffer_for(surfaces);
            self.frame(bind(BOTH, framebuffer.as_ref(), layer.map(int)));
            self.bound = wanted;
        }
    }

    /// What an entry of `draws` does before its shaders run.
    pub(super) fn clear_and_copy(&mut self, index: usize) {
        let (draw, resources) = (&self.preset.draws[index], &self.plan.draws[index].resources);
        if let Some(with) = draw.clear.filter(|_| resources.prepares) {
            let (surfaces, formats) = (self.surfaces_of(index), Vec::from_iter(self.formats_of(index)));
            self.at = Some(FieldPath::draw(index).field(Field::CLEAR));
            self.change_state(|states| states.for_clearing(draw.state.scissor));
            if draw.layer.is_none() && self.surfaces[surfaces[0]].canvas.shape != TextureShape::Flat {
                let framebuffer = self.framebuffer_for(&surfaces);
                self.frame(self.clear_all_layers(framebuffer.as_ref(), with, &formats));
                surfaces.into_iter().for_each(|index| self.surfaces[index].is_resolved = false);
                self.bound = None;
            } else {
                self.bind_surfaces(&surfaces, draw.layer);
                self.frame(clear(with, &formats));
            }
        }
        if let Some((copy, pass)) = draw.copy.as_ref().zip(resources.copied).filter(|_| resources.prepares) {
            self.at = Some(FieldPath::draw(index).field(Field::COPY));
            self.copy(index, copy, self.surface_of_pass(pass));
        }
    }

    fn copy(&mut self, index: usize, copy: &Blit, source: usize) {
        let (&Blit { from: _, layer, color, depth, stencil, filter }, draw) =
            (copy, &self.preset.draws[index]);
        let surfaces = self.surfaces_of(index);
        self.resolve(source);
        self.change_state(|states| states.for_copying(draw.state.scissor));
        self.bind_surfaces(&surfaces, Some(draw.layer.unwrap_or(0)));
        let corners = draw.state.viewport.map(|[x, y, width, height]| [x, y, x + width, y + height].map(int));
        let to = corners.unwrap_or(self.surfaces[surfaces[0]].rectangle());
        self.frame(bind(READ, self.surfaces[source].current.as_ref(), Some(int(layer))));
        self.frame(blit(self.surfaces[source].rectangle(), to, [color, depth, stencil], filter.gl_name()));
    }

    /// Makes ready the targets that a draw samples.
    pub(super) fn resolve_sampled(&mut self, draw: usize) {
        for feed in &self.plan.draws[draw].samplers {
            if let Sampled::Color(pass) | Sampled::Depth(pass) = feed.read {
                self.resolve(self.surface_of_pass(pass));
            }
        }
    }

    fn resolve(&mut self, index: usize) {
        let surface = self.surfaces[index].clone();
        self.surfaces[index].is_resolved = true;
        let Some(current) = surface.current.as_ref().filter(|_| !surface.is_resolved) else { return };
        if let Some(multisampled) = &surface.multisampled {
            self.copy_all(&surface, multisampled, current);
        }
        self.frame(surface.mipmaps(current));
    }

    /// Copies between two framebuffers of a surface all that the second can hold.
    fn copy_all(&mut self, surface: &Surface, from: &Framebuffer, to: &Framebuffer) {
        let has_depth = to.depth.is_some();
        let parts = [to.colors[0].is_some(), has_depth, has_depth && self.code.uses_stencil];
        self.change_state(|states| states.for_copying(None));
        self.frame(for_each_layer(surface.canvas.shape, |layer| {
            let blit = blit(surface.rectangle(), surface.rectangle(), parts, "NEAREST");
            [bind(READ, Some(from), layer.clone()), bind(DRAW, Some(to), layer), Vec::from_iter(blit)]
                .concat()
        }));
        self.bound = None;
    }

    pub(super) fn end_frame(&mut self) {
        for (index, surface) in self.surfaces.clone().into_iter().enumerate() {
            let is_copied = surface.target.is_none() || surface.previous.is_some();
            let Some(current) = surface.current.as_ref().filter(|_| is_copied) else { continue };
            self.at = surface.target.map(FieldPath::target);
            self.frame([Statement::Blank]);
            self.resolve(index);
            if let Some(previous) = &surface.previous {
                self.frame([comment("Keep this frame for the next one.")]);
                self.copy_all(&surface, current, previous);
                self.frame(surface.mipmaps(previous));
            }
            if surface.target.is_none() {
                self.show(&surface);
            }
        }
    }

    /// Copies the picture's bytes to the window, with no sRGB decoded or encoded on the way.
    fn show(&mut self, picture: &Surface) {
        let encoding = |on| self.enables_srgb().then(|| switch("FRAMEBUFFER_SRGB", on));
        let (before, after) = (encoding(false), encoding(true));
        self.frame([comment("Show the picture.")]);
        self.change_state(|states| states.for_copying(None));
        self.frame(bind(READ, picture.current.as_ref(), None));
        if self.is_web && picture.canvas.format.is_srgb() {
            self.frame([Statement::Do(helper("read_undecoded", picture.size.clone()))]);
        }
        self.frame(bind(DRAW, None, None));
        let blit = blit(picture.rectangle(), picture.rectangle(), COLOR_ONLY, "NEAREST");
        self.frame([before, blit, after].into_iter().flatten());
    }
}
