//! Framebuffers, what is attached to them, and copies between them.

use std::collections::{BTreeMap, HashMap};

use super::{Arguments, CallError, DONE, Gl, Handled, Id, textures::size};
use crate::preset::{Rgba, reals};

/// Renderbuffers are kept among the textures.
#[derive(Clone, Copy, Default)]
pub struct Framebuffer {
    pub color: Option<Id>,
    pub depth: Option<Id>,
}

/// Wherever a framebuffer is optional, `None` is the window.
#[derive(Default)]
pub struct Targets {
    pub all: BTreeMap<Id, Framebuffer>,
    pub drawn: Option<Id>,
    read: Option<Id>,
    renderbuffer: Option<Id>,
    /// For each framebuffer, the one that is copied into it.
    pub copies: HashMap<Option<Id>, Option<Id>>,
    /// For each framebuffer that is cleared, the colour if one has been set.
    pub clears: HashMap<Option<Id>, Option<Rgba>>,
}

impl Targets {
    pub fn background(&self, framebuffer: Option<Id>) -> Rgba {
        self.clears.get(&framebuffer).map_or(Rgba::default(), |color| color.unwrap_or(Rgba(reals([0.0; 4]))))
    }
}

impl Gl<'_> {
    pub(super) fn target_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        match name {
            "bindframebuffer" => {
                let (target, id) = (arguments.constant(0)?, self.named_object(arguments, 1)?);
                let Targets { read, drawn, .. } = &mut self.targets;
                *read = if target == glow::DRAW_FRAMEBUFFER { *read } else { id };
                *drawn = if target == glow::READ_FRAMEBUFFER { *drawn } else { id };
            }
            "bindrenderbuffer" => self.targets.renderbuffer = self.named_object(arguments, 1)?,
            "renderbufferstorage" | "renderbufferstoragemultisample" => {
                let first = 1 + usize::from(name.ends_with("sample"));
                let id =
                    self.targets.renderbuffer.ok_or(CallError::Impossible("no renderbuffer is bound"))?;
                let renderbuffer = self.textures.get(id, arguments.at());
                renderbuffer.samples = if first == 2 { arguments.integer(1)? as u32 } else { 0 };
                (renderbuffer.format, renderbuffer.size) =
                    (arguments.constant(first).unwrap_or_default(), size(arguments, first + 1));
            }
            "framebuffertexture2d" | "framebuffertexture" | "framebufferrenderbuffer" => {
                let attached =
                    self.named_object(arguments, if name == "framebuffertexture" { 2 } else { 3 })?;
                let id = self.targets.drawn.ok_or(CallError::Impossible("no framebuffer is bound"))?;
                let framebuffer = self.targets.all.entry(id).or_default();
                match arguments.constant(1)? {
                    glow::COLOR_ATTACHMENT0 => framebuffer.color = attached,
                    glow::DEPTH_ATTACHMENT | glow::DEPTH_STENCIL_ATTACHMENT => framebuffer.depth = attached,
                    glow::STENCIL_ATTACHMENT => {}
                    _ => return Err(arguments.unsupported(1)),
                }
            }
            "blitframebuffer" => {
                self.targets.copies.insert(self.targets.drawn, self.targets.read);
                self.checks.window.has_picture = true;
            }
            _ => return Ok(None),
        }
        DONE
    }
}
