//! What is drawn into: the window, and framebuffers for targets, multisampling and feedback.

use super::{
    Generator,
    state::States,
    textures::{TEXTURE_2D, parameters, storage},
};
use crate::{
    export::code::{Statement, Value, bind, comment, constant, gl, helper, int, object, variable},
    preset::{BlendFactor, Choice, FieldPath, Format, MagFilter, MinFilter, Sampling},
    scene::{Canvas, Sampled},
};

const COLOR: &str = "COLOR_ATTACHMENT0";
const DEPTH: &str = "DEPTH_STENCIL_ATTACHMENT";
const DEPTH_FORMAT: &str = "DEPTH24_STENCIL8";

/// Every driver has this many.
const SURE_SAMPLES: u32 = 4;

/// A target, or the picture.
#[derive(Clone)]
pub struct Surface {
    target: Option<usize>,
    canvas: Canvas,
    size: [Value; 2],
    /// The framebuffer that is drawn into; `None` is the window's.
    drawn: Option<String>,
    /// What samplers read, and what they read of the frame before.
    current: Option<SampledFramebuffer>,
    previous: Option<SampledFramebuffer>,
    /// Whether `current` and its mipmaps have caught up with the last draw.
    is_resolved: bool,
}

#[derive(Clone)]
struct SampledFramebuffer {
    framebuffer: String,
    color: String,
    depth: Option<String>,
}

impl Generator<'_> {
    pub(super) fn size_of(&self, target: Option<usize>) -> [Value; 2] {
        match target.and_then(|index| self.preset.targets[index].size) {
            Some(_) => self.preset.canvas(target, [1, 1]).size.map(int),
            None => [variable("width"), variable("height")],
        }
    }

    pub(super) fn viewport(&self, draw: usize) -> [Value; 2] {
        self.size_of(self.target_of(self.plan.draws[draw].pass))
    }

    fn target_of(&self, pass: usize) -> Option<usize> {
        self.plan.passes.get(pass)?.target
    }

    /// The picture comes last, so that it is left bound when all have been cleared.
    pub(super) fn create_targets(&mut self) {
        for target in (0..self.preset.targets.len()).map(Some).chain([None]) {
            let (canvas, size) = (self.preset.canvas(target, [1, 1]), self.size_of(target));
            let mut surface = Surface {
                target,
                canvas,
                size,
                drawn: None,
                current: None,
                previous: None,
                is_resolved: false,
            };
            let needs_previous = self.is_sampled(|read| read == Sampled::Previous(target));
            if target.is_some() || canvas.samples > 0 || needs_previous || self.needs_alpha() {
                self.create_framebuffers(&mut surface, needs_previous);
            }
            self.surfaces.push(surface);
        }
    }

    /// A canvas with alpha would let the page show through.
    fn needs_alpha(&self) -> bool {
        let blends =
            self.preset.draws.iter().filter(|draw| draw.target.is_none()).filter_map(|draw| draw.state.blend);
        let mut factors = blends.flat_map(|blend| [blend.source, blend.destination]);
        self.is_web
            && factors.any(|factor| matches!(factor, BlendFactor::DstAlpha | BlendFactor::OneMinusDstAlpha))
    }

    fn create_framebuffers(&mut self, surface: &mut Surface, needs_previous: bool) {
        let Canvas { format, samples, sampling, .. } = surface.canvas;
        let name = surface.target.map_or("picture", |index| &self.preset.targets[index].name);
        if self.is_web && format != Format::Rgba8 {
            self.extensions.insert("EXT_color_buffer_float");
        }
        if self.is_web && format == Format::Rgba32F {
            let filters =
                (sampling.min_filter, sampling.mag_filter) != (MinFilter::Nearest, MagFilter::Nearest);
            let mut draws = self.preset.draws.iter().filter(|draw| draw.target.as_deref() == Some(name));
            let blends = draws.any(|draw| draw.state.blend.is_some());
            self.extensions.extend((filters || sampling.mipmaps).then_some("OES_texture_float_linear"));
            self.extensions.extend(blends.then_some("EXT_float_blend"));
        }
        self.at = surface.target.map(FieldPath::target);
        let purpose = match surface.target {
            Some(_) => format!("The target {name}: a framebuffer that draws into a texture."),
            None => "The picture is drawn into a framebuffer of its own, and then copied to the window."
                .to_owned(),
        };
        let mut current = self.sampled_framebuffer(name, &purpose, surface);
        if self
            .is_sampled(|read| matches!(read, Sampled::Depth(pass) if self.target_of(pass) == surface.target))
        {
            let nearest = Sampling::NEAREST;
            let format = match self.is_web {
                true => [DEPTH_FORMAT, "DEPTH_STENCIL", "UNSIGNED_INT_24_8"],
                // No texels are given, and PyOpenGL does not know the packed type.
                false => [DEPTH_FORMAT, "DEPTH_COMPONENT", "UNSIGNED_INT"],
            };
            current.depth = Some(self.attach_texture(name, DEPTH, format, nearest, surface));
        } else if samples == 0 {
            self.attach_renderbuffer(name, DEPTH, DEPTH_FORMAT, surface);
        }
        surface.drawn = Some(current.framebuffer.clone());
        if samples > 0 {
            let name = format!("{name} multisampled");
            let purpose = "Draws go into this one, with several samples a pixel, which are then averaged into that one.";
            surface.drawn = Some(self.framebuffer(&name, purpose));
            self.attach_renderbuffer(&name, COLOR, format.label(), surface);
            self.attach_renderbuffer(&name, DEPTH, DEPTH_FORMAT, surface);
        }
        surface.current = Some(current);
        if needs_previous {
            let name = format!("previous {name}");
            let previous = self.sampled_framebuffer(&name, "What it held in the frame before.", surface);
            self.setup([clear_color(surface), gl("Clear", [constant("COLOR_BUFFER_BIT")])]);
            self.setup(mipmaps(surface, &previous));
            surface.previous = Some(previous);
        }
    }

    fn framebuffer(&mut self, name: &str, purpose: &str) -> String {
        let name = self.names.claim(name, "framebuffer");
        self.setup([Statement::Blank, comment(purpose)]);
        self.create_bound("Framebuffer", "FRAMEBUFFER", &name);
        name
    }

    fn sampled_framebuffer(&mut self, name: &str, purpose: &str, surface: &Surface) -> SampledFramebuffer {
        let Canvas { format, sampling, .. } = surface.canvas;
        let component = match format {
            Format::Rgba8 => "UNSIGNED_BYTE",
            _ => "FLOAT",
        };
        let framebuffer = self.framebuffer(name, purpose);
        let color = self.attach_texture(name, COLOR, [format.label(), "RGBA", component], sampling, surface);
        SampledFramebuffer { framebuffer, color, depth: None }
    }

    fn attach_texture(
        &mut self,
        name: &str,
        place: &'static str,
        format: [&'static str; 3],
        sampling: Sampling,
        surface: &Surface,
    ) -> String {
        let name = self.names.claim(name, if place == COLOR { "texture" } else { "depth_texture" });
        self.create_bound("Texture", TEXTURE_2D, &name);
        self.setup([storage(constant(TEXTURE_2D), format, surface.size.clone(), None)]);
        self.setup(parameters(TEXTURE_2D, sampling));
        let arguments =
            [constant("FRAMEBUFFER"), constant(place), constant(TEXTURE_2D), object(&name), int(0)];
        self.setup([gl("FramebufferTexture2D", arguments)]);
        name
    }

    fn attach_renderbuffer(
        &mut self,
        name: &str,
        place: &'static str,
        format: &'static str,
        surface: &Surface,
    ) {
        let name = self.names.claim(name, if place == COLOR { "color_buffer" } else { "depth_buffer" });
        let samples = match surface.canvas.samples {
            0 => None,
            samples @ 1..=SURE_SAMPLES => Some(int(samples)),
            samples => Some(helper("most_samples", [Value::Context, int(samples)])),
        };
        let function =
            if samples.is_some() { "RenderbufferStorageMultisample" } else { "RenderbufferStorage" };
        let kind = constant("RENDERBUFFER");
        let arguments = [kind.clone()].into_iter().chain(samples).chain([constant(format)]);
        self.create_bound("Renderbuffer", "RENDERBUFFER", &name);
        self.setup([
            gl(function, arguments.chain(surface.size.clone())),
            gl("FramebufferRenderbuffer", [constant("FRAMEBUFFER"), constant(place), kind, object(&name)]),
        ]);
    }

    fn surface_of(&self, target: Option<usize>) -> usize {
        target.unwrap_or(self.surfaces.len() - 1)
    }

    pub(super) fn drawn_texture(&self, read: Sampled) -> Option<String> {
        let of_pass = |pass| &self.surfaces[self.surface_of(self.target_of(pass))];
        match read {
            Sampled::Color(pass) => Some(of_pass(pass).current.clone()?.color),
            Sampled::Depth(pass) => of_pass(pass).current.clone()?.depth,
            Sampled::Previous(target) => Some(self.surfaces[self.surface_of(target)].previous.clone()?.color),
            Sampled::Texture(_) => None,
        }
    }

    pub(super) fn begin_frame(&mut self, states: &mut States) {
        self.at = None;
        self.frame(states.before_clearing());
        let tests_depth = self.preset.draws.iter().any(|draw| draw.state.depth.is_some());
        let is_direct = self.surfaces.iter().all(|surface| surface.drawn.is_none());
        let others =
            [(tests_depth || !is_direct, "DEPTH_BUFFER_BIT"), (self.code.uses_stencil, "STENCIL_BUFFER_BIT")];
        let others = others.into_iter().filter(|(is_used, _)| *is_used);
        let bits = others.fold(constant("COLOR_BUFFER_BIT"), |bits, (_, bit)| bits.with('|', constant(bit)));
        for surface in self.surfaces.clone() {
            self.at = surface.target.map(FieldPath::target);
            self.frame([if is_direct {
                viewport(&surface)
            } else {
                bind_framebuffer("FRAMEBUFFER", &surface.drawn)
            }]);
            self.frame([clear_color(&surface), gl("Clear", [bits.clone()])]);
        }
    }

    /// Makes ready what a draw samples, and binds what it draws into unless that is `bound`.
    pub(super) fn bind_target(&mut self, draw: usize, bound: &mut Option<usize>) {
        let plan = &self.plan.draws[draw];
        for crate::scene::SamplerFeed { read, .. } in &plan.samplers {
            if let Sampled::Color(pass) | Sampled::Depth(pass) = *read {
                let index = self.surface_of(self.target_of(pass));
                *bound = bound.filter(|_| self.surfaces[index].is_resolved);
                self.resolve(index);
            }
        }
        let index = self.surface_of(self.target_of(plan.pass));
        self.surfaces[index].is_resolved = false;
        if bound.replace(index) != Some(index) && self.surfaces.iter().any(|surface| surface.drawn.is_some())
        {
            self.frame([
                bind_framebuffer("FRAMEBUFFER", &self.surfaces[index].drawn),
                viewport(&self.surfaces[index]),
            ]);
        }
    }

    fn resolve(&mut self, index: usize) {
        let surface = self.surfaces[index].clone();
        self.surfaces[index].is_resolved = true;
        let Some(current) = surface.current.as_ref().filter(|_| !surface.is_resolved) else { return };
        if surface.canvas.samples > 0 {
            let resolved = Some(current.framebuffer.clone());
            self.frame(copy(&surface, &surface.drawn, &resolved, current.depth.is_some()));
        }
        self.frame(mipmaps(&surface, current));
    }

    pub(super) fn end_frame(&mut self) {
        for (index, surface) in self.surfaces.clone().into_iter().enumerate() {
            let is_copied = surface.target.is_none() || surface.previous.is_some();
            let Some(current) = surface.current.as_ref().filter(|_| is_copied) else { continue };
            let from = Some(current.framebuffer.clone());
            self.at = surface.target.map(FieldPath::target);
            self.frame([Statement::Blank]);
            self.resolve(index);
            if let Some(previous) = &surface.previous {
                self.frame([comment("Keep this frame for the next one.")]);
                self.frame(copy(&surface, &from, &Some(previous.framebuffer.clone()), false));
                self.frame(mipmaps(&surface, previous));
            }
            if surface.target.is_none() {
                self.frame([comment("Show the picture.")]);
                self.frame(copy(&surface, &from, &None, false));
            }
        }
    }
}

fn bind_framebuffer(target: &'static str, framebuffer: &Option<String>) -> Statement {
    gl("BindFramebuffer", [constant(target), Value::Object(framebuffer.clone())])
}

fn corners(surface: &Surface) -> impl Iterator<Item = Value> + use<> {
    [int(0), int(0)].into_iter().chain(surface.size.clone())
}

fn viewport(surface: &Surface) -> Statement {
    gl("Viewport", corners(surface))
}

fn clear_color(surface: &Surface) -> Statement {
    gl("ClearColor", surface.canvas.clear.0.map(|channel| Value::Float(channel.0)))
}

fn copy(surface: &Surface, from: &Option<String>, to: &Option<String>, with_depth: bool) -> [Statement; 3] {
    let color = constant("COLOR_BUFFER_BIT");
    let bits = if with_depth { color.with('|', constant("DEPTH_BUFFER_BIT")) } else { color };
    let blit =
        gl("BlitFramebuffer", corners(surface).chain(corners(surface)).chain([bits, constant("NEAREST")]));
    [bind_framebuffer("READ_FRAMEBUFFER", from), bind_framebuffer("DRAW_FRAMEBUFFER", to), blit]
}

fn mipmaps(surface: &Surface, sampled_framebuffer: &SampledFramebuffer) -> Vec<Statement> {
    let calls = [
        bind("Texture", TEXTURE_2D, &sampled_framebuffer.color),
        gl("GenerateMipmap", [constant(TEXTURE_2D)]),
    ];
    calls.into_iter().filter(|_| surface.canvas.sampling.mipmaps).collect()
}
