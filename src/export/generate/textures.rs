//! Uploading textures, and putting them on the units that samplers read.

use std::sync::Arc;

use super::Generator;
use crate::{
    export::code::{Array, Attachment, Form, Statement, Value, comment, constant, gl, int},
    glsl::{ActiveUniform, SamplerKind},
    preset::{Choice, FieldPath, Image, Sampling},
    scene::Sampled,
};

pub const TEXTURE_2D: &str = "TEXTURE_2D";
const CUBE_MAP: &str = "TEXTURE_CUBE_MAP";
const FACES: [&str; 6] = ["POSITIVE_X", "NEGATIVE_X", "POSITIVE_Y", "NEGATIVE_Y", "POSITIVE_Z", "NEGATIVE_Z"];

impl Generator<'_> {
    pub(super) fn is_sampled(&self, is_it: impl Fn(Sampled) -> bool) -> bool {
        let drawn = self.plan.draws.iter().filter(|draw| draw.call.is_some());
        drawn.flat_map(|draw| &draw.samplers).any(|feed| is_it(feed.read))
    }

    pub(super) fn create_textures(&mut self) {
        for (index, (texture, texels)) in self.preset.textures.iter().zip(self.scene.textures()).enumerate() {
            let is_read = self.is_sampled(|read| read == Sampled::Texture(index));
            let Some(texels) = texels.as_ref().ok().filter(|_| is_read) else { continue };
            let name = self.names.claim(&texture.name, "texture");
            let kind = if texels.is_cube() { CUBE_MAP } else { TEXTURE_2D };
            self.at = Some(FieldPath::texture(index));
            self.setup([Statement::Blank, comment(format!("The texture {}.", texture.name))]);
            self.create_bound("Texture", kind, &name);
            for (face, bitmap) in FACES.into_iter().zip(&texels.levels[0]) {
                let (target, role) = match texels.is_cube() {
                    true => {
                        (Value::Constant(format!("{CUBE_MAP}_{face}").into()), face.to_lowercase() + "_image")
                    }
                    false => (constant(TEXTURE_2D), "image".to_owned()),
                };
                let buffer = match &texture.image {
                    Image::Buffer(buffer, _) if !texture.flip => self.preset.buffer_index(buffer),
                    _ => None,
                };
                let array =
                    buffer.and_then(|buffer| self.array(buffer)).unwrap_or_else(|| {
                        let array = Array { name: self.names.claim(&texture.name, &role), form: Form::Image };
                        let image = Attachment::Image(Arc::clone(bitmap), texture.flip);
                        self.code.attachments.push((array.name.clone(), image));
                        self.setup(texture.flip.then(|| {
                            comment("Its rows are stored from the bottom up, as OpenGL takes them.")
                        }));
                        self.setup([Statement::Load(array.clone())]);
                        array
                    });
                let format = ["RGBA8", "RGBA", "UNSIGNED_BYTE"];
                self.setup([storage(target, format, bitmap.size.map(int), Some(array))]);
            }
            self.setup(parameters(kind, texture.sampling()));
            self.setup(texture.mipmaps.then(|| gl("GenerateMipmap", [constant(kind)])));
            self.textures.insert(index, name);
        }
    }

    /// Binds a sampler's texture to its unit. With no texture, a sampler reads black.
    pub(super) fn bind_sampler(&mut self, draw: usize, uniform: &ActiveUniform) {
        let kind = if uniform.sampler == Some(SamplerKind::CUBE) { CUBE_MAP } else { TEXTURE_2D };
        let mut samplers = self.plan.draws[draw].samplers.iter();
        let read = samplers.find(|feed| feed.name == uniform.name).map(|feed| feed.read);
        let texture = read.and_then(|read| match read {
            Sampled::Texture(index) => self.textures.get(&index).cloned(),
            Sampled::Color(_) | Sampled::Depth(_) | Sampled::Previous(_) => self.drawn_texture(read),
        });
        let unit = uniform.initial.first().map_or(0, |&unit| unit as u32);
        let unit = match unit {
            ..32 => Value::Constant(format!("TEXTURE{unit}").into()),
            _ => constant("TEXTURE0").with('+', int(unit)),
        };
        self.frame([
            gl("ActiveTexture", [unit]),
            gl("BindTexture", [constant(kind), Value::Object(texture)]),
        ]);
        if let Some(Sampled::Depth(_)) = read {
            let mode =
                if uniform.sampler == Some(SamplerKind::SHADOW) { "COMPARE_REF_TO_TEXTURE" } else { "NONE" };
            self.frame([parameter(kind, "TEXTURE_COMPARE_MODE", mode)]);
        }
    }
}

/// `format` is the internal one, and then the layout and the type of the texels that are given.
pub fn storage(
    target: Value,
    format: [&'static str; 3],
    size: [Value; 2],
    texels: Option<Array>,
) -> Statement {
    let [internal, layout, component] = format;
    let level = [target, int(0), Value::Parameter(internal)];
    let data = [int(0), constant(layout), constant(component), Value::Texels(texels)];
    gl("TexImage2D", level.into_iter().chain(size).chain(data))
}

pub fn parameters(kind: &'static str, sampling: Sampling) -> [Statement; 4] {
    let Sampling { min_filter, mag_filter, wrap: [s, t, _], .. } = sampling;
    [
        parameter(kind, "TEXTURE_MIN_FILTER", min_filter.label()),
        parameter(kind, "TEXTURE_MAG_FILTER", mag_filter.label()),
        parameter(kind, "TEXTURE_WRAP_S", s.label()),
        parameter(kind, "TEXTURE_WRAP_T", t.label()),
    ]
}

fn parameter(kind: &'static str, name: &'static str, value: &'static str) -> Statement {
    gl("TexParameteri", [constant(kind), constant(name), Value::Parameter(value)])
}
