//! Putting the picture into a window, from a paint callback.
//!
//! A blit would do, but Mesa's software driver compiles its shader anew at every start, for 45 ms.

use glow::HasContext;

const TEXTURE: u32 = glow::TEXTURE_2D;

const VERTEX: &str = "#version 330 core
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}";

/// Opaque, since some desktops would show through a window's low alpha.
const FRAGMENT: &str = "#version 330 core
uniform sampler2D picture;
in vec2 place;
out vec4 color;
void main() { color = vec4(texture(picture, place).rgb, 1.0); }";

/// The window's copy of the picture. It lasts for as long as the window's context does.
#[derive(Default)]
pub struct Screen {
    objects: Option<(glow::Program, glow::Texture)>,
    /// The number and the size of the frame that the texture holds.
    held: Option<(u64, [u32; 2])>,
}

impl Screen {
    /// Fills the viewport with RGBA pixels that start at the bottom left. They are read only if `number` is new.
    /// `gl` must be current, with any vertex array bound.
    pub fn paint(&mut self, gl: &glow::Context, number: u64, size: [u32; 2], rgba: &[u8]) {
        self.objects = self.objects.or_else(|| objects(gl).ok());
        let Some((program, texture)) = self.objects else { return };
        let [width, height] = size.map(|side| side as i32);
        let rgba = &rgba[..4 * width as usize * height as usize];
        let pixels = glow::PixelUnpackData::Slice(Some(rgba));
        // SAFETY: see above. The slice holds four bytes for each pixel.
        unsafe {
            gl.bind_texture(TEXTURE, Some(texture));
            let (layout, component) = (glow::RGBA, glow::UNSIGNED_BYTE);
            match self.held.replace((number, size)) {
                Some(held) if held == (number, size) => {}
                Some((_, held)) if held == size => {
                    gl.tex_sub_image_2d(TEXTURE, 0, 0, 0, width, height, layout, component, pixels)
                }
                _ => gl.tex_image_2d(
                    TEXTURE,
                    0,
                    glow::RGBA8 as i32,
                    width,
                    height,
                    0,
                    layout,
                    component,
                    pixels,
                ),
            }
            gl.disable(glow::BLEND);
            gl.use_program(Some(program));
            gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        }
    }
}

fn objects(gl: &glow::Context) -> Result<(glow::Program, glow::Texture), String> {
    // SAFETY: see [`Screen::paint`].
    unsafe {
        let (program, texture) = (gl.create_program()?, gl.create_texture()?);
        for (kind, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, FRAGMENT)] {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        gl.bind_texture(TEXTURE, Some(texture));
        gl.tex_parameter_i32(TEXTURE, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
        gl.tex_parameter_i32(TEXTURE, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
        Ok((program, texture))
    }
}
