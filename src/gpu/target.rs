//! The framebuffer that every picture is drawn into, on its way to a window or a PNG.

use std::rc::Rc;

use glow::HasContext;

use super::{
    Gl, GlError, state,
    textures::{self, Formats, Texture},
};
use crate::{
    preset::{MagFilter, MinFilter, Rgba, Sampling, Wrap},
    scene::Picture,
};

/// A rectangle of pixels, from the bottom left.
#[derive(Clone, Copy, Default)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn pixels(self) -> f64 {
        f64::from(self.width) * f64::from(self.height)
    }

    /// Three more pixels on each side, as far as the picture goes.
    pub fn around(self, [width, height]: [u32; 2]) -> Self {
        let (x, y) = (self.x.saturating_sub(3), self.y.saturating_sub(3));
        Self { x, y, width: (self.width + 6).min(width - x), height: (self.height + 6).min(height - y) }
    }

    /// At most so many rows, and the rest.
    pub fn split_rows(self, rows: u32) -> (Self, Self) {
        let height = rows.min(self.height);
        (Self { height, ..self }, Self { y: self.y + height, height: self.height - height, ..self })
    }

    pub fn split_columns(self, columns: u32) -> (Self, Self) {
        let width = columns.min(self.width);
        (Self { width, ..self }, Self { x: self.x + width, width: self.width - width, ..self })
    }
}

/// A pixel counted from the top left, as OpenGL counts it. `None` outside the picture.
pub fn from_bottom([x, y]: [u32; 2], [width, height]: [u32; 2]) -> Option<[u32; 2]> {
    (x < width && y < height).then(|| [x, height - 1 - y])
}

pub struct Target {
    gl: Rc<Gl>,
    framebuffer: glow::Framebuffer,
    pub color: Texture,
    color_format: u32,
    /// With the stencil.
    pub depth: Texture,
    samples: u32,
    size: [u32; 2],
}

impl Target {
    pub const EVERYTHING: u32 = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;

    pub fn new(gl: &Rc<Gl>, color_format: u32) -> Result<Self, GlError> {
        // SAFETY: see the module.
        unsafe {
            Ok(Self {
                gl: Rc::clone(gl),
                framebuffer: gl.create_framebuffer().map_err(GlError::Refused)?,
                color: Texture::new(gl)?,
                depth: Texture::new(gl)?,
                samples: 0,
                color_format,
                size: [0, 0],
            })
        }
    }

    /// As many as the driver has, if that is fewer.
    pub fn with_samples(mut self, samples: u32) -> Self {
        let limits = [glow::MAX_COLOR_TEXTURE_SAMPLES, glow::MAX_DEPTH_TEXTURE_SAMPLES];
        // SAFETY: see the module.
        self.samples = limits
            .map(|name| unsafe { self.gl.get_parameter_i32(name) } as u32)
            .into_iter()
            .fold(samples.next_power_of_two().max(4), u32::min);
        self
    }

    pub fn samples(&self) -> usize {
        self.samples.max(1) as usize
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Binds it at that size, cleared.
    pub fn begin(&mut self, size: [u32; 2], clear: Rgba) -> Result<(), GlError> {
        self.bind(size, size)?;
        let [red, green, blue, alpha] = clear.0.map(|channel| channel.0 as f32);
        // SAFETY: see the module.
        unsafe {
            self.gl.clear_color(red, green, blue, alpha);
            self.gl.clear(Self::EVERYTHING);
        }
        Ok(())
    }

    /// Takes over these buffers of another, and its size.
    pub fn copy_from(&mut self, other: &Self, buffers: u32) -> Result<(), GlError> {
        self.scale_from(other, other.size, buffers)
    }

    pub fn scale_from(&mut self, other: &Self, size: [u32; 2], buffers: u32) -> Result<(), GlError> {
        self.bind(size, size)?;
        let ([[width, height], [to_width, to_height]], gl) =
            ([other.size, size].map(|size| size.map(|side| side as i32)), &self.gl);
        // SAFETY: see the module.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(other.framebuffer));
            gl.blit_framebuffer(0, 0, width, height, 0, 0, to_width, to_height, buffers, glow::NEAREST);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
        Ok(())
    }

    /// Binds it as it is, to go on drawing.
    pub fn resume(&mut self) -> Result<(), GlError> {
        self.bind(self.size, self.size)
    }

    /// Binds it to take just this output of the fragment shader, cleared to zeros.
    pub fn begin_for_output(&mut self, location: usize, picture: [u32; 2]) -> Result<(), GlError> {
        self.bind([0, 1].map(|axis| self.size[axis].max(picture[axis])), picture)?;
        state::draw_from(&self.gl, location);
        // SAFETY: see the module.
        unsafe {
            self.gl.clear_buffer_f32_slice(glow::COLOR, location as u32, &[0.0; 4]);
        }
        Ok(())
    }

    /// The first such pixel of a region: where it is, and its colour.
    pub fn find(&self, region: Region, is_it: impl Fn([u8; 4]) -> bool) -> Option<(Region, [u8; 4])> {
        let Region { x, y, width, height } = region;
        let rgba = self.read_region([x, y], [width, height]);
        let (at, &pixel) = (0..).zip(rgba.as_chunks().0).find(|(_, pixel)| is_it(**pixel))?;
        Some((Region { x: x + at % width, y: y + at / width, width: 1, height: 1 }, pixel))
    }

    /// Binds a target of integers for drawing one pixel of a picture, from the bottom left, cleared to -1.
    pub fn begin_one_pixel(&mut self, [x, y]: [u32; 2], picture: [u32; 2]) -> Result<(), GlError> {
        self.bind([self.size[0].max(x + 1), self.size[1].max(y + 1)], picture)?;
        state::confine(&self.gl, Region { x, y, width: 1, height: 1 });
        // SAFETY: see the module.
        unsafe {
            self.gl.clear_buffer_i32_slice(glow::COLOR, 0, &[-1; 4]);
            self.gl.clear(glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
        Ok(())
    }

    /// One pixel of the bound target of integers.
    pub fn read_integers(&self, [x, y]: [u32; 2]) -> [i32; 4] {
        let mut pixel = [-1; 4];
        let bytes = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixel)));
        // SAFETY: see the module. The slice holds one pixel.
        unsafe { self.gl.read_pixels(x as i32, y as i32, 1, 1, glow::RGBA_INTEGER, glow::INT, bytes) };
        pixel
    }

    fn bind(&mut self, size: [u32; 2], viewport: [u32; 2]) -> Result<(), GlError> {
        let (gl, [width, height]) = (&self.gl, size);
        // SAFETY: see the module.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            if self.size != size {
                self.size = [0, 0];
                let formats = match self.color_format {
                    glow::RGBA32I => [glow::RGBA32I, glow::RGBA_INTEGER, glow::INT],
                    other => [other, glow::RGBA, glow::UNSIGNED_BYTE],
                };
                self.attach(glow::COLOR_ATTACHMENT0, &self.color, formats, size);
                let packed = [glow::DEPTH24_STENCIL8, glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8];
                self.attach(glow::DEPTH_STENCIL_ATTACHMENT, &self.depth, packed, size);
                if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                    return Err(GlError::Refused(format!("draw a picture of {width} × {height} pixels")));
                }
                self.size = size;
            }
            gl.viewport(0, 0, viewport[0] as i32, viewport[1] as i32);
        }
        Ok(())
    }

    /// Gives a texture empty storage, and attaches it to the bound framebuffer.
    fn attach(&self, attachment: u32, texture: &Texture, formats: Formats, size: [u32; 2]) {
        let (gl, format, [width, height]) = (&self.gl, formats[0] as i32, size.map(|side| side as i32));
        let kind = if self.samples > 0 { glow::TEXTURE_2D_MULTISAMPLE } else { glow::TEXTURE_2D };
        // SAFETY: see the module.
        unsafe {
            gl.bind_texture(kind, Some(texture.id));
            if self.samples > 0 {
                gl.tex_image_2d_multisample(kind, self.samples as i32, format, width, height, true);
            } else {
                textures::define(gl, kind, formats, size, None);
                let (min_filter, mag_filter, wrap) =
                    (MinFilter::Nearest, MagFilter::Nearest, [Wrap::ClampToEdge; 2]);
                texture.sample_as(kind, Sampling { min_filter, mag_filter, wrap, mipmaps: false });
            }
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, kind, Some(texture.id), 0);
        }
    }

    /// A pixel of a target of floats, from the top left.
    pub fn read_floats(&self, pixel: [u32; 2]) -> Option<[f32; 4]> {
        let mut floats = [0.0; 4];
        self.read_into(
            from_bottom(pixel, self.size)?,
            [1, 1],
            glow::FLOAT,
            bytemuck::cast_slice_mut(&mut floats),
        );
        Some(floats)
    }

    pub fn read(&self) -> Picture {
        Picture::from_bottom(self.size, &self.read_region([0, 0], self.size))
    }

    /// From the bottom row. It panics if `rgba` has too little room.
    pub fn read_whole(&self, rgba: &mut [u8]) {
        let length = 4 * self.size[0] as usize * self.size[1] as usize;
        self.read_into([0, 0], self.size, glow::UNSIGNED_BYTE, &mut rgba[..length]);
    }

    fn read_region(&self, corner: [u32; 2], size: [u32; 2]) -> Vec<u8> {
        let mut rgba = vec![0; 4 * size[0] as usize * size[1] as usize];
        self.read_into(corner, size, glow::UNSIGNED_BYTE, &mut rgba);
        rgba
    }

    fn read_into(&self, corner: [u32; 2], size: [u32; 2], channel_type: u32, rgba: &mut [u8]) {
        let [[x, y], [width, height]] = [corner, size].map(|pair| pair.map(|number| number as i32));
        let pixels = glow::PixelPackData::Slice(Some(rgba));
        // SAFETY: see the module. The slice holds the whole region, whose rows need no padding.
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            self.gl.read_pixels(x, y, width, height, glow::RGBA, channel_type, pixels);
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_framebuffer(self.framebuffer) }
    }
}
