//! Asking the driver whether it has been used as it should be.

use std::num::NonZero;

use glow::HasContext;
use serde::{Deserialize, Serialize};

use super::Gl;

#[derive(Debug, Serialize, Deserialize)]
pub struct Audit {
    /// What the driver has logged since the last audit, if it can log.
    pub errors: Vec<String>,
    /// How many buffers, textures, framebuffers and programs there are.
    pub objects: usize,
}

impl Gl {
    /// Objects are found by asking about each name up to `highest_name`.
    pub fn audit(&self, highest_name: u32) -> Audit {
        // SAFETY: see the module.
        unsafe {
            let log = self.supports_debug().then(|| {
                self.enable(glow::DEBUG_OUTPUT);
                self.get_debug_message_log(10)
            });
            let entries = log.into_iter().flatten().map(|entry| format!("{entry:?}"));
            let alive = |name| {
                [
                    self.is_buffer(glow::NativeBuffer(name)),
                    self.is_texture(glow::NativeTexture(name)),
                    self.is_framebuffer(glow::NativeFramebuffer(name)),
                    self.is_program(glow::NativeProgram(name)),
                ]
            };
            Audit {
                errors: entries
                    .filter(|entry| entry.contains("GL_INVALID") || entry.contains("GL_OUT_OF"))
                    .collect(),
                objects: (1..=highest_name).filter_map(NonZero::new).flat_map(alive).filter(|&is| is).count(),
            }
        }
    }
}
