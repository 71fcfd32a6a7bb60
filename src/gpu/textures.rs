//! The scene's textures on the GPU.

use std::{borrow::Cow, cell::RefCell, rc::Rc};

use glow::HasContext;

use super::{Gl, GlError};
use crate::{
    glsl::SamplerKind,
    preset::{Choice, Format, Sampling, TextureShape},
    scene::{SamplerFeed, Scene, Texels},
};

/// A texture object, deleted with this.
pub struct Texture {
    gl: Rc<Gl>,
    pub id: glow::Texture,
}

impl Texture {
    pub fn new(gl: &Rc<Gl>) -> Result<Self, GlError> {
        // SAFETY: see the module.
        Ok(Self { gl: Rc::clone(gl), id: unsafe { gl.create_texture() }.map_err(GlError::Refused)? })
    }

    /// Gives one mip level its size, and texels if there are any: each layer's, in rows with no padding.
    pub fn define(
        &self,
        shape: TextureShape,
        level: u32,
        formats: Formats,
        size: [u32; 2],
        layers: &[Cow<'_, [u8]>],
    ) {
        let (gl, (_, kind), [format, layout, component]) = (&self.gl, shape.binding(), formats);
        let ([width, height], depth) = (size.map(|side| side as i32), shape.layers_at(level) as i32);
        let layer = |nth: usize| glow::PixelUnpackData::Slice(layers.get(nth).map(|bytes| &**bytes));
        let (format, level) = (format as i32, level as i32);
        // SAFETY: see the module. Each layer's bytes fill the size.
        unsafe {
            gl.bind_texture(kind, Some(self.id));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            // Samplers bring filters of their own. An image needs the texture to be complete without one.
            gl.tex_parameter_i32(kind, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.tex_parameter_i32(kind, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            match shape {
                TextureShape::Flat => {
                    gl.tex_image_2d(kind, level, format, width, height, 0, layout, component, layer(0))
                }
                TextureShape::Cube => {
                    for (nth, face) in (0..6).zip(glow::TEXTURE_CUBE_MAP_POSITIVE_X..) {
                        gl.tex_image_2d(face, level, format, width, height, 0, layout, component, layer(nth));
                    }
                }
                TextureShape::Array(_) | TextureShape::Volume(_) => {
                    gl.tex_image_3d(
                        kind,
                        level,
                        format,
                        width,
                        height,
                        depth,
                        0,
                        layout,
                        component,
                        layer(usize::MAX),
                    );
                    for nth in 0..layers.len() {
                        gl.tex_sub_image_3d(
                            kind,
                            level,
                            0,
                            0,
                            nth as i32,
                            width,
                            height,
                            1,
                            layout,
                            component,
                            layer(nth),
                        );
                    }
                }
            }
        }
    }

    pub fn make_mipmaps(&self, shape: TextureShape) {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_texture(shape.binding().1, Some(self.id));
            self.gl.generate_mipmap(shape.binding().1);
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_texture(self.id) }
    }
}

/// What a texture was made from: its texels, whether they were flipped, and whether mipmaps were made.
type TextureKey = (Texels, bool, bool);

/// In the order of the preset's textures. One with no texels has no texture.
#[derive(Default)]
pub struct Textures(Vec<Option<(TextureKey, Texture)>>);

impl Textures {
    /// Uploads only those that changed.
    pub fn upload(&mut self, gl: &Rc<Gl>, scene: &Scene) -> Result<(), GlError> {
        let mut old = std::mem::take(&mut self.0);
        for (texture, texels) in scene.preset().textures.iter().zip(scene.textures()) {
            let Ok(texels) = texels else {
                self.0.push(None);
                continue;
            };
            let key = (texels.clone(), texture.flip, texture.mipmaps && texels.format().can_make_mipmaps());
            self.0.push(Some(match old.iter_mut().find_map(|old| old.take_if(|(used, _)| *used == key)) {
                Some(kept) => kept,
                None => (key.clone(), made(gl, &key)?),
            }));
        }
        Ok(())
    }

    pub fn get(&self, index: usize) -> Option<glow::Texture> {
        Some(self.0.get(index)?.as_ref()?.1.id)
    }
}

fn made(gl: &Rc<Gl>, &(ref texels, flip, mipmaps): &TextureKey) -> Result<Texture, GlError> {
    let texture = Texture::new(gl)?;
    for (level, bitmaps) in (0..).zip(&texels.levels) {
        let rows = bitmaps
            .iter()
            .map(|bitmap| if flip { bitmap.upside_down().into() } else { (&bitmap.bytes).into() });
        texture.define(texels.shape, level, formats(texels.format()), bitmaps[0].size, &Vec::from_iter(rows));
    }
    match texels.levels.len() as i32 {
        _ if mipmaps => texture.make_mipmaps(texels.shape),
        1 => {}
        // SAFETY: see the module.
        levels => unsafe {
            gl.tex_parameter_i32(texels.shape.binding().1, glow::TEXTURE_MAX_LEVEL, levels - 1)
        },
    }
    Ok(texture)
}

/// A texture's own format, and then the layout and the component type of the texels that it is given.
pub type Formats = [u32; 3];

pub fn formats(format: Format) -> Formats {
    [format.gl(), format.pixel_format().1, format.layout().1.gl()]
}

/// The texture units and the image units. Each texture unit has a sampler object, which lasts as long as the context.
#[derive(Default)]
pub struct Units(RefCell<Vec<(glow::Sampler, Option<Sampling>)>>);

impl Units {
    /// With no texture, a sampler reads black.
    pub fn bind(&self, gl: &Gl, unit: u32, kind: SamplerKind, fed: Option<(&SamplerFeed, glow::Texture)>) {
        let texture = fed.map(|(_, texture)| texture);
        // SAFETY: see the module.
        unsafe {
            if kind.is_image() {
                let format = fed.map_or(glow::RGBA8, |(feed, _)| feed.format.gl());
                return gl.bind_image_texture(unit, texture, 0, true, 0, glow::READ_WRITE, format);
            }
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(kind.shape.unwrap_or_default().binding().1, texture);
            gl.active_texture(glow::TEXTURE0);
        }
        // Whether a unit compares decides what it reads even with no texture, so no earlier draw's setting may stay.
        self.sample_as(gl, unit, fed.map_or(Sampling::NEAREST, |(feed, _)| feed.sampling));
    }

    fn sample_as(&self, gl: &Gl, unit: u32, sampling: Sampling) {
        let (mut units, Sampling { min_filter, mag_filter, wrap: [s, t, r], border, compare, .. }) =
            (self.0.borrow_mut(), sampling);
        let parameters = [
            (glow::TEXTURE_MIN_FILTER, min_filter.gl()),
            (glow::TEXTURE_MAG_FILTER, mag_filter.gl()),
            (glow::TEXTURE_WRAP_S, s.gl()),
            (glow::TEXTURE_WRAP_T, t.gl()),
            (glow::TEXTURE_WRAP_R, r.gl()),
            (glow::TEXTURE_COMPARE_MODE, compare.map_or(glow::NONE, |_| glow::COMPARE_REF_TO_TEXTURE)),
            (glow::TEXTURE_COMPARE_FUNC, compare.map_or(glow::LEQUAL, Choice::gl)),
        ];
        // SAFETY: see the module.
        unsafe {
            while units.len() <= unit as usize {
                let Ok(sampler) = gl.create_sampler() else { return };
                gl.bind_sampler(units.len() as u32, Some(sampler));
                units.push((sampler, None));
            }
            let (sampler, held) = &mut units[unit as usize];
            if held.replace(sampling) != Some(sampling) {
                parameters
                    .into_iter()
                    .for_each(|(name, value)| gl.sampler_parameter_i32(*sampler, name, value as i32));
                gl.sampler_parameter_f32_slice(
                    *sampler,
                    glow::TEXTURE_BORDER_COLOR,
                    &border.map(|channel| channel.0 as f32),
                );
            }
        }
    }
}
