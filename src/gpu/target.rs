//! A framebuffer with its textures: what every picture is drawn into, on its way to a window or a PNG.

use std::rc::Rc;

use glow::HasContext;

use super::{
    Gl, GlError,
    region::Region,
    state,
    textures::{self, Formats, Texture},
};
use crate::{
    glsl::{SamplerKind, Scalar},
    preset::{Blit, Choice, Clear, Format, Real, Rgba, TextureShape},
    scene::{Picture, Plane},
};

const DEPTH_STENCIL: Formats = [glow::DEPTH24_STENCIL8, glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8];

pub struct Target {
    gl: Rc<Gl>,
    framebuffer: glow::Framebuffer,
    pub color: Option<Texture>,
    /// With the stencil.
    pub depth: Option<Texture>,
    pub format: Format,
    pub shape: TextureShape,
    samples: u32,
    size: [u32; 2],
    /// How many other targets' colours are attached, after its own.
    more: usize,
}

impl Target {
    pub const EVERYTHING: u32 = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;

    pub fn new(gl: &Rc<Gl>, format: Format) -> Result<Self, GlError> {
        Self::shaped(gl, format, TextureShape::Flat, true)
    }

    pub fn shaped(
        gl: &Rc<Gl>,
        format: Format,
        shape: TextureShape,
        has_depth: bool,
    ) -> Result<Self, GlError> {
        let texture = |is_wanted: bool| is_wanted.then(|| Texture::new(gl)).transpose();
        let (color, depth) = (texture(format != Format::Depth)?, texture(has_depth)?);
        // SAFETY: see the module.
        let framebuffer = unsafe { gl.create_framebuffer() }.map_err(GlError::Refused)?;
        Ok(Self {
            gl: Rc::clone(gl),
            framebuffer,
            color,
            depth,
            format,
            shape,
            samples: 0,
            size: [0, 0],
            more: 0,
        })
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

    /// Binds it at that size, with every layer cleared.
    pub fn begin(&mut self, size: [u32; 2], clear: &Clear) -> Result<(), GlError> {
        self.bind(size, size)?;
        self.clear(clear, &[]);
        Ok(())
    }

    /// It must be bound, with `more`.
    pub fn clear(&self, &Clear { color, depth, stencil }: &Clear, more: &[&Self]) {
        let colors = (0..)
            .zip([self].into_iter().chain(more.iter().copied()))
            .filter(|(_, target)| target.color.is_some());
        // SAFETY: see the module.
        unsafe {
            for ((location, target), color) in colors.zip(color.into_iter().cycle()) {
                let color = color.0.map(|channel| channel.0);
                match SamplerKind::of(target.shape, target.format).scalar {
                    Scalar::Int => self.gl.clear_buffer_i32_slice(
                        glow::COLOR,
                        location,
                        &color.map(|channel| channel as i32),
                    ),
                    Scalar::Uint => self.gl.clear_buffer_u32_slice(
                        glow::COLOR,
                        location,
                        &color.map(|channel| channel as u32),
                    ),
                    _ => self.gl.clear_buffer_f32_slice(
                        glow::COLOR,
                        location,
                        &color.map(|channel| channel as f32),
                    ),
                }
            }
            self.gl.clear_depth_f64(depth.unwrap_or(Real(1.0)).0);
            self.gl.clear_stencil((stencil.unwrap_or(0) & 255) as i32);
            self.gl.clear(
                depth.map_or(0, |_| glow::DEPTH_BUFFER_BIT) | stencil.map_or(0, |_| glow::STENCIL_BUFFER_BIT),
            );
        }
    }

    /// Takes over all that another of its kind holds, and its size.
    pub fn copy_from(&mut self, other: &Self) -> Result<(), GlError> {
        let [width, height] = other.size.map(i64::from);
        self.bind(other.size, other.size)?;
        for layer in 0..self.shape.layers() {
            self.select(glow::DRAW_FRAMEBUFFER, Some(layer));
            other.blit(layer, [0, 0, width, height], Self::EVERYTHING, glow::NEAREST);
        }
        Ok(())
    }

    /// Takes the colours of one layer of another as they are stored, stretched to a size.
    pub fn scale_from(&mut self, other: &Self, layer: u32, size: [u32; 2]) -> Result<(), GlError> {
        self.bind(size, size)?;
        // SAFETY: see the module.
        unsafe { self.gl.disable(glow::FRAMEBUFFER_SRGB) };
        other.blit(layer, [0, 0, size[0].into(), size[1].into()], glow::COLOR_BUFFER_BIT, glow::NEAREST);
        // SAFETY: see the module.
        unsafe { self.gl.enable(glow::FRAMEBUFFER_SRGB) };
        Ok(())
    }

    /// A draw's copy from this, to a rectangle of the bound framebuffer.
    pub fn copy_to(&self, copy: &Blit, rectangle: [i64; 4]) {
        let parts = [
            (copy.color, glow::COLOR_BUFFER_BIT),
            (copy.depth, glow::DEPTH_BUFFER_BIT),
            (copy.stencil, glow::STENCIL_BUFFER_BIT),
        ];
        let buffers = parts.into_iter().filter(|(is_on, _)| *is_on).map(|(_, bit)| bit).sum();
        self.blit(copy.layer, rectangle, buffers, copy.filter.gl());
    }

    fn blit(&self, layer: u32, [x, y, width, height]: [i64; 4], buffers: u32, filter: u32) {
        let ([right, top], [x0, y0, x1, y1]) =
            (self.size.map(|side| side as i32), [x, y, x + width, y + height].map(|edge| edge as i32));
        // SAFETY: see the module.
        self.reading(layer, || unsafe {
            self.gl.blit_framebuffer(0, 0, right, top, x0, y0, x1, y1, buffers, filter)
        });
    }

    fn reading(&self, layer: u32, read: impl FnOnce()) {
        // SAFETY: see the module.
        unsafe { self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer)) };
        self.select(glow::READ_FRAMEBUFFER, Some(layer.min(self.shape.layers() - 1)));
        read();
        // SAFETY: see the module.
        unsafe { self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None) };
    }

    /// Binds it as it is, to go on drawing into one layer or all, and into the colours of `more`.
    pub fn resume(&mut self, layer: Option<u32>, more: &[&Self]) -> Result<(), GlError> {
        self.bind(self.size, self.size)?;
        self.select(glow::FRAMEBUFFER, layer);
        if !more.is_empty() {
            for (attachment, other) in (glow::COLOR_ATTACHMENT1..).zip(more) {
                other.attach(glow::FRAMEBUFFER, attachment, other.color.as_ref(), layer);
            }
            self.set_outputs(more.len());
            self.check()?;
        }
        Ok(())
    }

    /// Makes it of that size, with these RGBA8 pixels from the bottom left.
    pub fn fill(&mut self, size: [u32; 2], rgba: &[u8]) -> Result<(), GlError> {
        self.bind(size, size)?;
        self.color.iter().for_each(|color| {
            color.define(self.shape, 0, textures::formats(self.format), size, &[rgba.into()])
        });
        Ok(())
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
        let (Region { x, y, width, .. }, rgba) = (region, self.read_region(region));
        let (at, &pixel) = (0..).zip(rgba.as_chunks().0).find(|(_, pixel)| is_it(**pixel))?;
        Some((Region { x: x + at % width, y: y + at / width, width: 1, height: 1 }, pixel))
    }

    /// Binds a target of integers for drawing one pixel of a picture, from the bottom left, cleared to -1.
    pub fn begin_one_pixel(&mut self, [x, y]: [u32; 2], picture: [u32; 2]) -> Result<(), GlError> {
        self.bind([self.size[0].max(x + 1), self.size[1].max(y + 1)], picture)?;
        state::confine(&self.gl, Region { x, y, width: 1, height: 1 });
        self.clear(&Clear::all(Rgba([Real(-1.0); 4]), Real(1.0)), &[]);
        Ok(())
    }

    /// One pixel of a target of integers.
    pub fn read_integers(&self, [x, y]: [u32; 2]) -> [i32; 4] {
        let (mut pixel, region) = ([-1; 4], Region { x, y, width: 1, height: 1 });
        self.read_into(0, region, [glow::RGBA_INTEGER, glow::INT], bytemuck::cast_slice_mut(&mut pixel));
        pixel
    }

    /// With all its layers, and no other target's colours.
    fn bind(&mut self, size: [u32; 2], viewport: [u32; 2]) -> Result<(), GlError> {
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            self.gl.viewport(0, 0, viewport[0] as i32, viewport[1] as i32);
        }
        if self.more > 0 {
            self.detach_more(glow::FRAMEBUFFER);
            self.set_outputs(0);
        }
        self.select(glow::FRAMEBUFFER, None);
        if self.size != size {
            self.size = size;
            self.color.iter().for_each(|color| self.allocate(color, textures::formats(self.format)));
            self.depth.iter().for_each(|depth| self.allocate(depth, DEPTH_STENCIL));
            self.attach_own(glow::FRAMEBUFFER, None);
            self.set_outputs(0);
            self.check().inspect_err(|_| self.size = [0, 0])?;
        }
        Ok(())
    }

    fn check(&self) -> Result<(), GlError> {
        let ([width, height], format) = (self.size, self.format.label());
        // SAFETY: see the module.
        match unsafe { self.gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(()),
            _ => Err(GlError::Refused(format!("draw a picture of {width} × {height} pixels in {format}"))),
        }
    }

    fn set_outputs(&mut self, more: usize) {
        let first = self.color.as_ref().map_or(glow::NONE, |_| glow::COLOR_ATTACHMENT0);
        self.more = more;
        // SAFETY: see the module.
        unsafe {
            self.gl.draw_buffers(&Vec::from_iter(
                [first].into_iter().chain((glow::COLOR_ATTACHMENT1..).take(more)),
            ));
            self.gl.read_buffer(first);
        }
    }

    fn allocate(&self, texture: &Texture, formats: Formats) {
        let (kind, [width, height]) = (glow::TEXTURE_2D_MULTISAMPLE, self.size.map(|side| side as i32));
        if self.samples == 0 {
            return texture.define(self.shape, 0, formats, self.size, &[]);
        }
        // SAFETY: see the module.
        unsafe {
            self.gl.bind_texture(kind, Some(texture.id));
            self.gl.tex_image_2d_multisample(
                kind,
                self.samples as i32,
                formats[0] as i32,
                width,
                height,
                true,
            );
        }
    }

    /// Attaches one layer, or all, where it has layers and storage. Its framebuffer must be bound to `binding`.
    fn select(&self, binding: u32, layer: Option<u32>) {
        if self.shape != TextureShape::Flat && self.size != [0, 0] {
            // One layer of its own beside all of another target's would make the framebuffer incomplete.
            self.detach_more(binding);
            self.attach_own(binding, layer);
        }
    }

    fn detach_more(&self, binding: u32) {
        for attachment in (glow::COLOR_ATTACHMENT1..).take(self.more) {
            self.attach(binding, attachment, None, None);
        }
    }

    fn attach_own(&self, binding: u32, layer: Option<u32>) {
        self.attach(binding, glow::COLOR_ATTACHMENT0, self.color.as_ref(), layer);
        self.attach(binding, glow::DEPTH_STENCIL_ATTACHMENT, self.depth.as_ref(), layer);
    }

    fn attach(&self, binding: u32, attachment: u32, texture: Option<&Texture>, layer: Option<u32>) {
        let (gl, id) = (&self.gl, texture.map(|texture| texture.id));
        // SAFETY: see the module.
        unsafe {
            match (self.shape, layer) {
                (TextureShape::Flat, _) | (_, None) => gl.framebuffer_texture(binding, attachment, id, 0),
                (TextureShape::Cube, Some(face)) => gl.framebuffer_texture_2d(
                    binding,
                    attachment,
                    glow::TEXTURE_CUBE_MAP_POSITIVE_X + face,
                    id,
                    0,
                ),
                (_, Some(layer)) => gl.framebuffer_texture_layer(binding, attachment, id, 0, layer as i32),
            }
        }
    }

    /// The numbers in a region of one layer, as they are stored. Depth and stencil are repeated as grey.
    pub fn read_values(&self, plane: Plane, layer: u32, region: Region) -> Vec<[f32; 4]> {
        let (scalar, layout, channels) = match (plane, SamplerKind::of(self.shape, self.format).scalar) {
            (Plane::Color, Scalar::Float) if self.color.is_some() => (Scalar::Float, glow::RGBA, 4),
            (Plane::Color, whole) if self.color.is_some() => (whole, glow::RGBA_INTEGER, 4),
            _ if self.depth.is_none() => return vec![[0.0; 4]; region.pixels() as usize],
            (Plane::Stencil, _) => (Scalar::Uint, glow::STENCIL_INDEX, 1),
            _ => (Scalar::Float, glow::DEPTH_COMPONENT, 1),
        };
        let mut words = vec![0u32; channels * region.pixels() as usize];
        self.read_into(
            layer,
            region,
            [layout, scalar.component().gl()],
            bytemuck::cast_slice_mut(&mut words),
        );
        let number = |word: u32| match scalar {
            Scalar::Float => f32::from_bits(word),
            Scalar::Int => word as i32 as f32,
            _ => word as f32,
        };
        words
            .chunks(channels)
            .map(|pixel| std::array::from_fn(|channel| number(pixel[channel % channels])))
            .collect()
    }

    pub fn read(&self) -> Picture {
        Picture::from_bottom(self.size, &self.read_region(Region::whole(self.size)))
    }

    /// As RGBA from the bottom left.
    pub fn read_whole(&self, rgba: &mut [u8]) {
        let length = 4 * self.size[0] as usize * self.size[1] as usize;
        self.read_into(0, Region::whole(self.size), [glow::RGBA, glow::UNSIGNED_BYTE], &mut rgba[..length]);
    }

    fn read_region(&self, region: Region) -> Vec<u8> {
        let mut rgba = vec![0; 4 * region.pixels() as usize];
        self.read_into(0, region, [glow::RGBA, glow::UNSIGNED_BYTE], &mut rgba);
        rgba
    }

    fn read_into(&self, layer: u32, region: Region, [layout, component]: [u32; 2], bytes: &mut [u8]) {
        let [x, y, width, height] =
            [region.x, region.y, region.width, region.height].map(|number| number as i32);
        let pixels = glow::PixelPackData::Slice(Some(bytes));
        // SAFETY: see the module. The slice holds the whole region, whose rows need no padding.
        self.reading(layer, || unsafe {
            self.gl.read_pixels(x, y, width, height, layout, component, pixels)
        });
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_framebuffer(self.framebuffer) }
    }
}
