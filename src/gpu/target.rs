//! The framebuffer that every picture is drawn into, on its way to a window or a PNG.

use std::rc::Rc;

use glow::HasContext;

use super::{Gl, GlError};
use crate::preset::Rgba;

/// Opaque RGBA pixels, from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Picture {
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        let at = 4 * (y * self.size[0] + x) as usize;
        [self.rgba[at], self.rgba[at + 1], self.rgba[at + 2]]
    }
}

/// A target's picture, in a form that a paint callback can hold.
#[derive(Clone, Copy)]
pub struct Shown(glow::Framebuffer);

impl Shown {
    /// Copies it, pixel for pixel and within the scissor box, to a place in another framebuffer
    /// (`None` is the window's), counted from the bottom left. `gl` must be the target's context.
    pub fn copy_to(
        self,
        gl: &glow::Context,
        destination: Option<glow::Framebuffer>,
        [left, bottom]: [i32; 2],
        size: [u32; 2],
    ) {
        let [width, height] = size.map(|side| side as i32);
        let (right, top) = (left + width, bottom + height);
        // SAFETY: see the module.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.0));
            gl.blit_framebuffer(
                0,
                0,
                width,
                height,
                left,
                bottom,
                right,
                top,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
            gl.bind_framebuffer(glow::FRAMEBUFFER, destination);
        }
    }
}

pub struct Target {
    gl: Rc<Gl>,
    framebuffer: glow::Framebuffer,
    color: glow::Renderbuffer,
    depth: glow::Renderbuffer,
    size: [u32; 2],
}

impl Target {
    pub fn new(gl: &Rc<Gl>) -> Result<Self, GlError> {
        // SAFETY: see the module.
        unsafe {
            Ok(Self {
                gl: Rc::clone(gl),
                framebuffer: gl.create_framebuffer().map_err(GlError::Refused)?,
                color: gl.create_renderbuffer().map_err(GlError::Refused)?,
                depth: gl.create_renderbuffer().map_err(GlError::Refused)?,
                size: [0, 0],
            })
        }
    }

    /// Binds it at that size, cleared.
    pub fn begin(&mut self, size: [u32; 2], clear: Rgba) -> Result<(), GlError> {
        let (gl, [width, height]) = (&self.gl, size.map(|side| side as i32));
        // SAFETY: see the module.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            if self.size != size {
                self.size = [0, 0];
                let attachments = [
                    (self.color, glow::RGBA8, glow::COLOR_ATTACHMENT0),
                    (self.depth, glow::DEPTH24_STENCIL8, glow::DEPTH_STENCIL_ATTACHMENT),
                ];
                for (renderbuffer, format, attachment) in attachments {
                    gl.bind_renderbuffer(glow::RENDERBUFFER, Some(renderbuffer));
                    gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
                    gl.framebuffer_renderbuffer(
                        glow::FRAMEBUFFER,
                        attachment,
                        glow::RENDERBUFFER,
                        Some(renderbuffer),
                    );
                }
                if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                    return Err(GlError::Refused(format!("draw a picture of {width} × {height} pixels")));
                }
                self.size = size;
            }
            let [red, green, blue, alpha] = clear.0.map(|channel| channel.0 as f32);
            gl.viewport(0, 0, width, height);
            gl.clear_color(red, green, blue, alpha);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
        Ok(())
    }

    pub fn shown(&self) -> Shown {
        Shown(self.framebuffer)
    }

    /// Sets alpha to 1 everywhere, since some desktops would show through a window's low alpha.
    pub fn finish_for_window(&self) {
        let gl = &self.gl;
        // SAFETY: see the module.
        unsafe {
            gl.color_mask(false, false, false, true);
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.color_mask(true, true, true, true);
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
        }
    }

    pub fn read(&self) -> Picture {
        let [width, height] = self.size;
        let mut upside_down = vec![0; 4 * width as usize * height as usize];
        // SAFETY: see the module. The slice holds the whole picture, whose rows need no padding.
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            let pixels = glow::PixelPackData::Slice(Some(&mut upside_down));
            self.gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
        let mut rgba = upside_down.rchunks(4 * width.max(1) as usize).collect::<Vec<_>>().concat();
        rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
        Picture { size: self.size, rgba }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe {
            self.gl.delete_framebuffer(self.framebuffer);
            self.gl.delete_renderbuffer(self.color);
            self.gl.delete_renderbuffer(self.depth);
        }
    }
}
