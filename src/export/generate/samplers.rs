//! How textures are read: their parameters, the units that they are put on, and sampler objects.

use super::{Generator, names, textures::TextureObject, webgl};
use crate::{
    export::code::{Statement, Value, comment, constant, floats, gl, int, object, variable},
    glsl::{ActiveUniform, SamplerKind, Scalar},
    preset::{Choice, Compare, Field, FieldPath, Format, Sampling, TextureShape, Wrap},
    scene::{Sampled, SamplerFeed},
};

impl<'a> Generator<'a> {
    /// The samplers and images of a draw that have a texture.
    pub(super) fn feeds_of(
        &self,
        draw: usize,
    ) -> impl Iterator<Item = (&'a SamplerFeed, SamplerKind)> + use<'a> {
        let plan = &self.plan.draws[draw];
        plan.samplers.iter().filter(|_| plan.runs()).filter_map(|feed| {
            Some((feed, plan.program.uniforms().iter().find(|uniform| uniform.name == feed.name)?.sampler?))
        })
    }

    pub(super) fn feeds(&self) -> impl Iterator<Item = (&'a SamplerFeed, SamplerKind)> {
        (0..self.plan.draws.len()).flat_map(|draw| self.feeds_of(draw))
    }

    pub(super) fn is_read(&self, read: Sampled) -> bool {
        self.feeds().any(|(feed, _)| feed.read == read)
    }

    pub(super) fn is_image(&self, is_it: impl Fn(Sampled) -> bool) -> bool {
        self.feeds().any(|(feed, kind)| kind.is_image() && is_it(feed.read))
    }

    /// Gives the bound texture its parameters. An image must be complete by itself, which `NEAREST` makes sure of.
    pub(super) fn set_parameters(
        &mut self,
        name: String,
        shape: TextureShape,
        sampling: Sampling,
        is_image: bool,
    ) -> TextureObject {
        let sampling = if is_image { Sampling::NEAREST } else { sampling };
        let axes = if let TextureShape::Volume(_) = shape { 3 } else { 2 };
        self.setup(self.parameters("TexParameter", constant(shape.binding().0), sampling, axes));
        TextureObject { name, sampling }
    }

    /// The calls that give a texture or a sampler object its parameters, with wrapping along so many axes.
    fn parameters(&self, function: &str, owner: Value, sampling: Sampling, axes: usize) -> Vec<Statement> {
        let Sampling { min_filter, mag_filter, wrap, border, compare, mipmaps: _ } = sampling;
        let mut named =
            vec![("TEXTURE_MIN_FILTER", min_filter.gl_name()), ("TEXTURE_MAG_FILTER", mag_filter.gl_name())];
        let wraps = ["TEXTURE_WRAP_S", "TEXTURE_WRAP_T", "TEXTURE_WRAP_R"].into_iter().zip(wrap).take(axes);
        // In WebGL, a draw that would read the border is refused.
        let wraps = wraps.filter(|(_, wrap)| !self.is_web || *wrap != Wrap::ClampToBorder);
        named.extend(wraps.map(|(name, wrap)| (name, wrap.gl_name())));
        if let Some(compare) = compare {
            named.extend([
                ("TEXTURE_COMPARE_MODE", compare_mode(true)),
                ("TEXTURE_COMPARE_FUNC", compare.gl_name()),
            ]);
        }
        let set =
            |ending, name, value| gl(&format!("{function}{ending}"), [owner.clone(), constant(name), value]);
        let mut calls: Vec<_> =
            named.into_iter().map(|(name, value)| set("i", name, Value::Parameter(value))).collect();
        if !self.is_web && border != Sampling::NEAREST.border {
            calls.push(set("fv", "TEXTURE_BORDER_COLOR", Value::List(Scalar::Float, floats(border).into())));
        }
        calls
    }

    fn texture_object(&self, read: Sampled) -> Option<&TextureObject> {
        match read {
            Sampled::Texture(index) => self.textures.get(&index),
            Sampled::Color(pass) => {
                self.surfaces[self.surface_of_pass(pass)].current.as_ref()?.color_texture()
            }
            Sampled::Depth(pass) => {
                self.surfaces[self.surface_of_pass(pass)].current.as_ref()?.depth_texture()
            }
            Sampled::Previous(target) => {
                let previous = self.surfaces[self.surface_of(target)].previous.as_ref()?;
                previous.color_texture().or(previous.depth_texture())
            }
        }
    }

    /// Binds the texture of a sampler or an image to its unit. With no texture, it reads black.
    pub(super) fn bind_texture(&mut self, draw: usize, uniform: &ActiveUniform, kind: SamplerKind) {
        let feed = self.plan.draws[draw].samplers.iter().find(|feed| feed.name == uniform.name);
        let texture = Value::Object(feed.and_then(|feed| Some(self.texture_object(feed.read)?.name.clone())));
        let unit = unit_of(uniform);
        if kind.is_image() {
            let format = constant(feed.map_or(Format::Rgba8, |feed| feed.format).gl_name());
            let all_layers = [int(unit), texture, int(0), Value::Bool(true), int(0)];
            return self.frame([gl(
                "BindImageTexture",
                all_layers.into_iter().chain([constant("READ_WRITE"), format]),
            )]);
        }
        let target = constant(kind.shape.unwrap_or_default().binding().0);
        let unit = match unit {
            ..32 => Value::Constant(format!("TEXTURE{unit}").into()),
            _ => constant("TEXTURE0").with('+', int(unit)),
        };
        self.frame([gl("ActiveTexture", [unit]), gl("BindTexture", [target.clone(), texture])]);
        let Some(feed) = feed else { return };
        if feed.format == Format::Depth && !self.needs_sampler_object(draw, feed) {
            let mode = Value::Parameter(compare_mode(feed.sampling.compare.is_some()));
            self.frame([gl("TexParameteri", [target, constant("TEXTURE_COMPARE_MODE"), mode])]);
        }
        if self.is_web && feed.sampling.filters() {
            self.extensions.extend(webgl::extension_to_filter(feed.format));
        }
    }

    /// Whether the texture's own parameters will not do. Comparing can be switched on for a draw as a whole.
    fn needs_sampler_object(&self, draw: usize, feed: &SamplerFeed) -> bool {
        let Some(own) = self.texture_object(feed.read).map(|texture| texture.sampling) else { return false };
        let mut others = self.plan.draws[draw].samplers.iter().filter(|other| other.read == feed.read);
        let compare = feed.sampling.compare.map(|_| Compare::LessEqual);
        feed.sampling != Sampling { compare, mipmaps: feed.sampling.mipmaps, ..own }
            || others.any(|other| other.sampling.compare != compare)
    }

    /// Binds sampler objects for the samplers that need them. Gives the calls that must follow the draw.
    pub(super) fn bind_samplers(&mut self, draw: usize) -> Vec<Statement> {
        let (plan, mut after) = (&self.plan.draws[draw], Vec::new());
        for uniform in
            plan.program.uniforms().iter().filter(|it| it.sampler.is_some_and(|kind| !kind.is_image()))
        {
            let feed = plan.samplers.iter().find(|feed| feed.name == uniform.name);
            let Some(feed) = feed.filter(|feed| self.needs_sampler_object(draw, feed)) else { continue };
            self.at = Some(FieldPath::draw(draw).field(Field::SAMPLERS).key(&feed.name));
            let (unit, sampler) = (int(unit_of(uniform)), self.sampler_object(feed));
            self.frame([gl("BindSampler", [unit.clone(), object(&sampler)])]);
            after.push(gl("BindSampler", [unit, Value::Object(None)]));
        }
        after
    }

    fn sampler_object(&mut self, feed: &SamplerFeed) -> String {
        if let Some((_, name)) = self.samplers.iter().find(|(sampling, _)| *sampling == feed.sampling) {
            return name.clone();
        }
        let name = self.names.claim(&names::without_prefix(&feed.name), "sampler");
        let purpose = format!("How {} reads, in place of its texture's own parameters.", feed.name);
        self.setup([Statement::Blank, comment(purpose), Statement::Create("Sampler", name.clone())]);
        self.setup(self.parameters("SamplerParameter", variable(&name), feed.sampling, 3));
        self.samplers.push((feed.sampling, name.clone()));
        name
    }
}

fn unit_of(uniform: &ActiveUniform) -> u32 {
    uniform.initial.first().map_or(0, |&unit| unit as u32)
}

fn compare_mode(compares: bool) -> &'static str {
    if compares { "COMPARE_REF_TO_TEXTURE" } else { "NONE" }
}
