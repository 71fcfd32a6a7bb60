//! The scene's textures on the GPU.

use std::{borrow::Cow, rc::Rc};

use glow::HasContext;

use super::{Gl, GlError};
use crate::{
    preset::{Choice, Sampling},
    scene::{Scene, Texels},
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

    /// Says how it is read from now on, and makes its mipmaps if that asks for them.
    pub fn sample_as(&self, kind: u32, Sampling { min_filter, mag_filter, wrap: [s, t], mipmaps }: Sampling) {
        let parameters = [
            (glow::TEXTURE_MIN_FILTER, min_filter.gl()),
            (glow::TEXTURE_MAG_FILTER, mag_filter.gl()),
            (glow::TEXTURE_WRAP_S, s.gl()),
            (glow::TEXTURE_WRAP_T, t.gl()),
        ];
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_texture(kind, Some(self.id));
            parameters
                .into_iter()
                .for_each(|(name, value)| self.gl.tex_parameter_i32(kind, name, value as i32));
            if mipmaps {
                self.gl.generate_mipmap(kind);
            }
            self.gl.bind_texture(kind, None);
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_texture(self.id) }
    }
}

/// What a texture was made from: its texels, whether they were flipped, and how they are read.
type TextureKey = (Texels, bool, Sampling);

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
            let key = (texels.clone(), texture.flip, texture.sampling());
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

fn made(gl: &Rc<Gl>, (texels, flip, sampling): &TextureKey) -> Result<Texture, GlError> {
    let texture = Texture::new(gl)?;
    let (kind, first_face) = match texels.is_cube() {
        true => (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_CUBE_MAP_POSITIVE_X),
        false => (glow::TEXTURE_2D, glow::TEXTURE_2D),
    };
    for (face, bitmap) in (first_face..).zip(&texels.0) {
        let rows: Cow<'_, [u8]> = if *flip { bitmap.upside_down().into() } else { (&bitmap.rgba).into() };
        // SAFETY: see the module. A bitmap holds four bytes for each of its texels.
        unsafe {
            gl.bind_texture(kind, Some(texture.id));
            define(gl, face, RGBA8, bitmap.size, Some(&rows));
        }
    }
    texture.sample_as(kind, *sampling);
    Ok(texture)
}

/// Puts a texture, or none, on a unit. `compares` is for a depth texture under a shadow sampler.
pub fn bind(gl: &Gl, unit: u32, kind: u32, texture: Option<glow::Texture>, compares: bool) {
    // SAFETY: see the module.
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(kind, texture);
        if texture.is_some() {
            let mode = if compares { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE };
            gl.tex_parameter_i32(kind, glow::TEXTURE_COMPARE_MODE, mode as i32);
        }
        gl.active_texture(glow::TEXTURE0);
    }
}

/// A texture's own format, and then the layout and the component type of the texels that it is given.
pub type Formats = [u32; 3];
pub const RGBA8: Formats = [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE];

/// `glTexImage2D`, for the first level of the bound texture.
///
/// # Safety
///
/// `gl` must be current, and `texels` must fill `size`.
pub unsafe fn define(gl: &glow::Context, face: u32, formats: Formats, size: [u32; 2], texels: Option<&[u8]>) {
    let ([format, layout, component], [width, height]) = (formats, size.map(|side| side as i32));
    let texels = glow::PixelUnpackData::Slice(texels);
    // SAFETY: see above.
    unsafe { gl.tex_image_2d(face, 0, format as i32, width, height, 0, layout, component, texels) }
}
