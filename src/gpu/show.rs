//! Putting the picture into a window, from a paint callback.
//!
//! A blit would do, but Mesa's software driver compiles its shader anew at every start, for 45 ms.

use std::rc::Rc;

use glow::HasContext;

use super::{Gl, program};
use crate::{glsl::Sources, preset::Stage};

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

pub fn program(gl: &Rc<Gl>) -> Option<program::Linked> {
    program::build(gl, &Sources(vec![(Stage::Vertex, VERTEX.into()), (Stage::Fragment, FRAGMENT.into())])).1
}

/// A renderer's picture, in a form that a paint callback can hold.
#[derive(Clone, Copy)]
pub struct Shown {
    pub(super) program: glow::Program,
    pub(super) texture: glow::Texture,
}

impl Shown {
    /// Fills the viewport. `gl` must be the renderer's context, with any vertex array bound.
    pub fn paint(self, gl: &glow::Context) {
        // SAFETY: see the module.
        unsafe {
            gl.disable(glow::BLEND);
            gl.use_program(Some(self.program));
            gl.bind_texture(glow::TEXTURE_2D, Some(self.texture));
            gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
        }
    }
}
