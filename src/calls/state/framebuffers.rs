//! Framebuffers, and what is attached to them.

use std::{collections::BTreeMap, sync::Arc};

use super::{Followed, Refusal, State, Storage};
use crate::{
    calls::{Call, Object},
    preset::TextureShape,
};

#[derive(Clone, Copy)]
struct Attachment {
    object: Object,
    level: u32,
    layer: Option<u32>,
}

#[derive(Default)]
pub struct Framebuffer {
    attached: BTreeMap<u32, Attachment>,
    /// `None` is the first colour attachment, for these two.
    drawn: Option<Vec<u32>>,
    read: Option<u32>,
}

/// An image that is drawn into.
#[derive(Clone)]
pub struct Surface {
    pub storage: Arc<Storage>,
    pub level: u32,
    /// `None` is all of them.
    pub layer: Option<u32>,
}

/// What a framebuffer draws into, or reads.
#[derive(Clone, Default)]
pub struct Attachments {
    /// 0 is the window, which has no surfaces.
    pub framebuffer: u32,
    /// By the output's location.
    pub colors: Vec<Surface>,
    /// It may also, or only, have stencil.
    pub depth: Option<Surface>,
}

impl Attachments {
    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.colors.iter().chain(&self.depth)
    }

    /// `None` for the window.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.surfaces().map(|surface| surface.storage.size).min()
    }
}

impl State {
    pub(super) fn framebuffer_call(&mut self, name: &str, call: &Call) -> Followed {
        let (context, target) = (&mut self.context, call.unsigned("target"));
        let is_read = target == glow::READ_FRAMEBUFFER || name == "ReadBuffer";
        let bound = if is_read { context.read_framebuffer } else { context.bound.framebuffer };
        let (named, all) = (call.either(&["framebuffer"]).unwrap_or(bound), &mut context.framebuffers);
        let constants = || call.numbers_from(call.arguments.len().saturating_sub(1)).map(|it| it as u32);
        match name.strip_prefix("NamedFramebuffer").or(name.strip_prefix("Framebuffer")).unwrap_or(name) {
            "BindFramebuffer" => {
                context.read_framebuffer =
                    if target == glow::DRAW_FRAMEBUFFER { context.read_framebuffer } else { named };
                context.bound.framebuffer = if is_read { context.bound.framebuffer } else { named };
            }
            "DeleteFramebuffers" => {
                for name in constants() {
                    all.remove(&name);
                    for bound in [&mut context.read_framebuffer, &mut context.bound.framebuffer] {
                        *bound *= u32::from(*bound != name);
                    }
                }
            }
            "DrawBuffer" | "DrawBuffers" => all.entry(named).or_default().drawn = Some(constants().collect()),
            "ReadBuffer" => all.entry(named).or_default().read = constants().next(),
            "Texture" | "Texture2D" | "TextureLayer" | "Renderbuffer" => {
                let face = call
                    .unsigned("textarget")
                    .checked_sub(glow::TEXTURE_CUBE_MAP_POSITIVE_X)
                    .filter(|&it| it < 6);
                let (level, layer) = (call.unsigned("level"), call.either(&["layer"]).or(face));
                let object =
                    call.objects().map(|(_, it)| it).find(|it| !matches!(it, Object::Framebuffer(_)));
                let point = match call.unsigned("attachment") {
                    glow::DEPTH_STENCIL_ATTACHMENT => glow::DEPTH_ATTACHMENT,
                    other => other,
                };
                let attached = &mut all.entry(named).or_default().attached;
                attached.remove(&point);
                attached.extend(object.map(|object| (point, Attachment { object, level, layer })));
            }
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }

    /// `None` is the one that is bound for drawing, or for reading.
    pub fn attachments(&self, framebuffer: Option<u32>, is_read: bool) -> Attachments {
        let bound = if is_read { self.context.read_framebuffer } else { self.context.bound.framebuffer };
        let framebuffer = framebuffer.unwrap_or(bound);
        let Some(own) = self.context.framebuffers.get(&framebuffer).filter(|_| framebuffer != 0) else {
            return Attachments { framebuffer, ..Attachments::default() };
        };
        let surface = |point: &u32| {
            let Attachment { object, level, layer } = *own.attached.get(point)?;
            let storage = Arc::clone(self.textures.storage.get(&object)?);
            Some(Surface { level, layer: layer.filter(|_| storage.shape != TextureShape::Flat), storage })
        };
        let points = if is_read { own.read.as_ref().map(std::slice::from_ref) } else { own.drawn.as_deref() };
        Attachments {
            framebuffer,
            colors: points.unwrap_or(&[glow::COLOR_ATTACHMENT0]).iter().filter_map(surface).collect(),
            depth: [glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT].iter().find_map(surface),
        }
    }
}
