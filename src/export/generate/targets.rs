//! Making what is drawn into: framebuffers for targets, for multisampling, and for the frame before.

use super::{
    Generator,
    framebuffers::{self, BOTH, Framebuffer, Storage},
    textures::{Level, formats},
    webgl,
};
use crate::{
    export::code::{Statement, Value, bind, comment, constant, gl, helper, int, switch, variable},
    preset::{BlendFactor, Choice, Clear, Component, Draw, FieldPath, Format, Sampling, TextureShape},
    scene::{Canvas, Sampled},
};

const DEPTH_FORMAT: &str = "DEPTH24_STENCIL8";

/// Every driver has this many.
const SURE_SAMPLES: u32 = 4;

/// A target, or the picture.
#[derive(Clone)]
pub struct Surface {
    pub target: Option<usize>,
    pub canvas: Canvas,
    pub size: [Value; 2],
    /// What samplers and copies read; `None` is the window's framebuffer.
    pub current: Option<Framebuffer>,
    pub multisampled: Option<Framebuffer>,
    /// What samplers read of the frame before.
    pub previous: Option<Framebuffer>,
    /// Whether `current` and its mipmaps have caught up with the last draw.
    pub is_resolved: bool,
}

impl Surface {
    /// The framebuffer that is drawn into.
    pub fn drawn(&self) -> Option<&Framebuffer> {
        self.multisampled.as_ref().or(self.current.as_ref())
    }

    /// The whole of it, as a viewport and as two corners alike.
    pub fn rectangle(&self) -> [Value; 4] {
        let [width, height] = self.size.clone();
        [int(0), int(0), width, height]
    }

    /// Makes the mipmaps of one of its framebuffers, if it has any.
    pub fn mipmaps(&self, framebuffer: &Framebuffer) -> Vec<Statement> {
        let (kind, texture) = (self.canvas.shape.binding().0, framebuffer.color_texture());
        let mipmapped = texture.filter(|_| self.canvas.sampling.mipmaps).into_iter();
        mipmapped
            .flat_map(|it| [bind("Texture", kind, &it.name), gl("GenerateMipmap", [constant(kind)])])
            .collect()
    }
}

impl<'a> Generator<'a> {
    pub(super) fn size_of(&self, target: Option<usize>) -> [Value; 2] {
        match target.and_then(|index| self.preset.targets[index].size) {
            Some(_) => self.preset.canvas(target, [1, 1]).size.map(int),
            None => [variable("width"), variable("height")],
        }
    }

    pub(super) fn viewport_size(&self, draw: &Draw) -> [Value; 2] {
        match draw.state.viewport {
            Some(_) => self.preset.viewport(draw, [1, 1]).map(int),
            None => self.size_of(draw.target.as_ref().and_then(|name| self.preset.target_index(name))),
        }
    }

    /// The picture comes last, so that it is left bound when all have been cleared.
    pub(super) fn surface_of(&self, target: Option<usize>) -> usize {
        target.unwrap_or(self.preset.targets.len())
    }

    pub(super) fn surface_of_pass(&self, pass: usize) -> usize {
        self.surface_of(self.plan.passes[pass].target)
    }

    /// The targets that a draw's outputs go to, by location.
    pub(super) fn targets_of(&self, draw: usize) -> impl Iterator<Item = Option<usize>> + use<'a> {
        let (passes, draw) = (&self.plan.passes, &self.plan.draws[draw]);
        [&draw.pass].into_iter().chain(&draw.resources.more_passes).map(|&pass| passes[pass].target)
    }

    pub(super) fn formats_of(&self, draw: usize) -> impl Iterator<Item = Format> + use<'a> {
        let preset = self.preset;
        self.targets_of(draw).map(|target| preset.canvas(target, [1, 1]).format)
    }

    fn all_targets(&self) -> impl Iterator<Item = Option<usize>> + use<> {
        (0..self.preset.targets.len()).map(Some).chain([None])
    }

    /// Whether `GL_FRAMEBUFFER_SRGB` is on. WebGL has no such switch, and always encodes.
    pub(super) fn enables_srgb(&self) -> bool {
        !self.is_web && self.all_targets().any(|target| self.preset.canvas(target, [1, 1]).format.is_srgb())
    }

    pub(super) fn create_targets(&mut self) {
        if self.enables_srgb() {
            self.at = None;
            let purpose = comment("Encode what is drawn into an sRGB texture.");
            self.setup([Statement::Blank, purpose, switch("FRAMEBUFFER_SRGB", true)]);
        }
        for target in self.all_targets() {
            let (canvas, size) = (self.preset.canvas(target, [1, 1]), self.size_of(target));
            let (current, multisampled, previous) = (None, None, None);
            let mut surface =
                Surface { target, canvas, size, current, multisampled, previous, is_resolved: false };
            if target.is_some() || !self.window_will_do(&canvas) {
                self.create_framebuffers(&mut surface);
            }
            self.surfaces.push(surface);
        }
    }

    /// Whether the picture can be drawn straight into the window, whose formats are the system's choice.
    fn window_will_do(&self, &Canvas { format, samples, keep, .. }: &Canvas) -> bool {
        use BlendFactor::{DstAlpha, OneMinusDstAlpha, SrcAlphaSaturate};
        let own_draws = || self.preset.draws.iter().filter(|draw| draw.target.is_none());
        let mut factors = own_draws().filter_map(|draw| draw.state.blend).flat_map(|blend| blend.factors());
        // A canvas with alpha would let the page show through.
        let lacks_alpha =
            self.is_web && factors.any(|it| matches!(it, DstAlpha | OneMinusDstAlpha | SrcAlphaSaturate));
        let mut copies =
            self.preset.draws.iter().filter_map(|draw| Some((&draw.copy.as_ref()?.from, &draw.target)));
        let is_copied = copies.any(|(from, to)| from.is_none() || to.is_none());
        let is_plain = samples == 0 && !keep && !format.is_srgb() && !self.enables_srgb();
        is_plain && !lacks_alpha && !is_copied && !self.is_read(Sampled::Previous(None))
    }

    fn create_framebuffers(&mut self, surface: &mut Surface) {
        let (target, Canvas { format, shape, samples, keep, sampling, size: _, clear: _, clear_depth: _ }) =
            (surface.target, surface.canvas);
        let name = target.map_or("picture", |index| &self.preset.targets[index].name);
        if self.is_web {
            self.extensions.extend(webgl::extensions_to_draw(format, sampling.mipmaps));
            if let Some(wider) = webgl::with_alpha(format) {
                let (format, wider) = (format.label(), wider.label());
                self.code
                    .refusals
                    .push(format!("{name}: WebGL 2 cannot draw into {format}, but can into {wider}"));
            }
        }
        self.at = target.map(FieldPath::target);
        let purpose = match target {
            Some(_) => format!("The target {name}: a framebuffer that draws into a texture."),
            None => "The picture is drawn into a framebuffer of its own, and then copied to the window."
                .to_owned(),
        };
        let is_own = |pass: usize| self.plan.passes[pass].target == target;
        let has_depth = self.plan.passes.iter().any(|pass| pass.target == target && pass.has_depth);
        let is_depth_sampled =
            self.feeds().any(|(feed, _)| matches!(feed.read, Sampled::Depth(pass) if is_own(pass)));
        let is_copied = self.plan.draws.iter().any(|draw| draw.resources.copied.is_some_and(is_own));
        let is_image = self.is_image(|read| matches!(read, Sampled::Color(pass) if is_own(pass)));
        let has_color = format != Format::Depth;

        let mut current = self.begin_framebuffer(name, &purpose, shape);
        current.colors = vec![has_color.then(|| self.color_texture(name, surface, is_image))];
        if has_depth && (is_depth_sampled || shape != TextureShape::Flat) {
            current.depth = Some(self.depth_texture(name, surface));
        } else if has_depth && (samples == 0 || is_copied || !has_color) {
            current.depth = Some(self.renderbuffer(name, DEPTH_FORMAT, 0, surface));
        }
        self.setup(current.completion());
        surface.current = Some(current);
        if samples > 0 {
            let name = format!("{name} multisampled");
            let purpose = "Draws go into this one, with several samples a pixel, which are then averaged into that one.";
            let mut multisampled = self.begin_framebuffer(&name, purpose, shape);
            multisampled.colors =
                vec![has_color.then(|| self.renderbuffer(&name, format.gl_name(), samples, surface))];
            multisampled.depth = has_depth.then(|| self.renderbuffer(&name, DEPTH_FORMAT, samples, surface));
            self.setup(multisampled.completion());
            surface.multisampled = Some(multisampled);
        }
        if keep {
            self.setup([comment("It is cleared only this once.")]);
            self.clear_new(surface.drawn(), surface.canvas.clearing(), format);
        }
        if self.is_read(Sampled::Previous(target)) {
            surface.previous = Some(self.previous_framebuffer(&format!("previous {name}"), surface));
        }
    }

    fn previous_framebuffer(&mut self, name: &str, surface: &Surface) -> Framebuffer {
        let (Canvas { format, shape, .. }, all) = (surface.canvas, surface.canvas.clearing());
        let mut previous = self.begin_framebuffer(name, "What it held in the frame before.", shape);
        let clear = if format == Format::Depth {
            previous.depth = Some(self.depth_texture(name, surface));
            Clear { depth: all.depth, ..Clear::default() }
        } else {
            let is_image = self.is_image(|read| read == Sampled::Previous(surface.target));
            previous.colors = vec![Some(self.color_texture(name, surface, is_image))];
            Clear { color: all.color, ..Clear::default() }
        };
        self.setup(previous.completion());
        self.clear_new(Some(&previous), clear, format);
        self.setup(surface.mipmaps(&previous));
        previous
    }

    /// Clears a framebuffer that has just been made, and so is bound.
    fn clear_new(&mut self, framebuffer: Option<&Framebuffer>, clear: Clear, format: Format) {
        self.setup(match framebuffer.filter(|it| it.shape != TextureShape::Flat) {
            Some(layered) => self.clear_all_layers(Some(layered), clear, &[format]),
            None => framebuffers::clear(clear, &[format]),
        });
    }

    /// The framebuffer that draws into these surfaces. One for several is made when it is first needed.
    pub(super) fn framebuffer_for(&mut self, surfaces: &[usize]) -> Option<Framebuffer> {
        let first = self.surfaces[surfaces[0]].drawn()?.clone();
        if surfaces.len() == 1 {
            return Some(first);
        }
        if !self.combined.contains_key(surfaces) {
            let names = Vec::from_iter(surfaces.iter().map(|&index| &*self.preset.targets[index].name));
            let purpose = format!("A framebuffer that draws into {} at once.", names.join(", "));
            let name = self.begin_framebuffer("combined", &purpose, first.shape).name;
            let colors =
                surfaces.iter().map(|&index| self.surfaces[index].drawn()?.colors[0].clone()).collect();
            let combined = Framebuffer { name, colors, ..first };
            self.setup(combined.completion());
            self.combined.insert(surfaces.to_vec(), combined);
        }
        self.combined.get(surfaces).cloned()
    }

    /// Makes and binds one that has nothing attached.
    fn begin_framebuffer(&mut self, name: &str, purpose: &str, shape: TextureShape) -> Framebuffer {
        let name = self.names.claim(name, "framebuffer");
        self.setup([Statement::Blank, comment(purpose)]);
        self.create_bound("Framebuffer", BOTH, &name);
        Framebuffer { name, shape, colors: vec![None], depth: None }
    }

    fn color_texture(&mut self, name: &str, surface: &Surface, is_image: bool) -> Storage {
        let Canvas { format, shape, sampling, .. } = surface.canvas;
        let [own, layout, component] = formats(format);
        let component = if format.layout().1 == Component::F16 { "FLOAT" } else { component };
        let name = self.empty_texture(name, "texture", [own, layout, component], surface);
        Storage::Texture(self.set_parameters(name, shape, sampling, is_image))
    }

    fn depth_texture(&mut self, name: &str, surface: &Surface) -> Storage {
        let Canvas { format, shape, sampling, .. } = surface.canvas;
        let formats = match self.is_web {
            true => [DEPTH_FORMAT, "DEPTH_STENCIL", "UNSIGNED_INT_24_8"],
            // No texels are given, and PyOpenGL does not know the packed type.
            false => [DEPTH_FORMAT, "DEPTH_COMPONENT", "UNSIGNED_INT"],
        };
        let name = self.empty_texture(name, "depth_texture", formats, surface);
        let sampling = if format == Format::Depth { sampling } else { Sampling::NEAREST };
        Storage::Texture(self.set_parameters(name, shape, sampling, false))
    }

    fn empty_texture(
        &mut self,
        name: &str,
        role: &str,
        formats: [&'static str; 3],
        surface: &Surface,
    ) -> String {
        let (name, shape) = (self.names.claim(name, role), surface.canvas.shape);
        let level = Level { shape, number: 0, size: surface.size.clone(), formats };
        self.create_bound("Texture", shape.binding().0, &name);
        let faces = if shape == TextureShape::Cube { 6 } else { 1 };
        self.setup((0..faces).map(|face| level.define(face, None)));
        name
    }

    fn renderbuffer(&mut self, name: &str, format: &'static str, samples: u32, surface: &Surface) -> Storage {
        let name =
            self.names.claim(name, if format == DEPTH_FORMAT { "depth_buffer" } else { "color_buffer" });
        let samples = match samples {
            0 => None,
            1..=SURE_SAMPLES => Some(int(samples)),
            _ => Some(helper("most_samples", [Value::Context, int(samples)])),
        };
        let function =
            if samples.is_some() { "RenderbufferStorageMultisample" } else { "RenderbufferStorage" };
        let arguments = [constant("RENDERBUFFER")].into_iter().chain(samples).chain([constant(format)]);
        self.create_bound("Renderbuffer", "RENDERBUFFER", &name);
        self.setup([gl(function, arguments.chain(surface.size.clone()))]);
        Storage::Renderbuffer(name)
    }
}
