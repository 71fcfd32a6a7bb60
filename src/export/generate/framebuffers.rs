//! A framebuffer object, and the calls that bind, clear and copy one.

use super::textures::{TextureObject, cube_face};
use crate::{
    export::code::{Statement, Value, constant, floats, gl, int, object, variable},
    glsl::{SamplerKind, Scalar},
    preset::{Clear, Format, TextureShape},
};

/// What a framebuffer is bound to.
pub const BOTH: &str = "FRAMEBUFFER";
pub const READ: &str = "READ_FRAMEBUFFER";
pub const DRAW: &str = "DRAW_FRAMEBUFFER";

#[derive(Clone)]
pub enum Storage {
    Texture(TextureObject),
    Renderbuffer(String),
}

#[derive(Clone)]
pub struct Framebuffer {
    pub name: String,
    pub shape: TextureShape,
    /// By the location of the output. A target of depth alone has none.
    pub colors: Vec<Option<Storage>>,
    /// With the stencil.
    pub depth: Option<Storage>,
}

impl Storage {
    fn texture(&self) -> Option<&TextureObject> {
        if let Self::Texture(texture) = self { Some(texture) } else { None }
    }
}

impl Framebuffer {
    pub fn color_texture(&self) -> Option<&TextureObject> {
        self.colors.first()?.as_ref()?.texture()
    }

    pub fn depth_texture(&self) -> Option<&TextureObject> {
        self.depth.as_ref()?.texture()
    }

    /// The calls that complete it once it is made and bound. Layers are attached only when they are needed.
    pub fn completion(&self) -> Vec<Statement> {
        let mut calls = if self.shape == TextureShape::Flat { self.attach(BOTH, None) } else { Vec::new() };
        if !matches!(self.colors[..], [Some(_)]) {
            let output =
                |(nth, color): (_, &Option<_>)| color.as_ref().map_or(constant("NONE"), |_| color_place(nth));
            let outputs: Vec<Value> = self.colors.iter().enumerate().map(output).collect();
            calls.push(gl("DrawBuffers", [Value::Count(outputs.len()), Value::List(Scalar::Uint, outputs)]));
        }
        calls.extend(self.colors[0].is_none().then(|| gl("ReadBuffer", [constant("NONE")])));
        calls
    }

    fn attach(&self, binding: &'static str, layer: Option<Value>) -> Vec<Statement> {
        let colors = self.colors.iter().enumerate().map(|(nth, color)| (color_place(nth), color));
        let attach = |(place, storage): (Value, &Option<Storage>)| {
            let (function, arguments) = match storage.as_ref()? {
                Storage::Renderbuffer(name) => {
                    ("FramebufferRenderbuffer", vec![constant("RENDERBUFFER"), object(name)])
                }
                Storage::Texture(texture) => self.texture_arguments(object(&texture.name), layer.clone()),
            };
            Some(gl(function, [constant(binding), place].into_iter().chain(arguments)))
        };
        colors.chain([(constant("DEPTH_STENCIL_ATTACHMENT"), &self.depth)]).filter_map(attach).collect()
    }

    /// The function that attaches a layer of a texture, or all of them, and its last arguments.
    fn texture_arguments(&self, texture: Value, layer: Option<Value>) -> (&'static str, Vec<Value>) {
        let image = match (self.shape, layer) {
            (TextureShape::Flat, _) => constant("TEXTURE_2D"),
            (TextureShape::Cube, Some(Value::Int(face))) => cube_face(face as usize),
            (TextureShape::Cube, Some(face)) => cube_face(0).with('+', face),
            (_, Some(layer)) => return ("FramebufferTextureLayer", vec![texture, int(0), layer]),
            (_, None) => return ("FramebufferTexture", vec![texture, int(0)]),
        };
        ("FramebufferTexture2D", vec![image, texture, int(0)])
    }
}

fn color_place(location: usize) -> Value {
    Value::Constant(format!("COLOR_ATTACHMENT{location}").into())
}

/// Binds a framebuffer, or the window's, with one of its layers or with all.
pub fn bind(
    binding: &'static str,
    framebuffer: Option<&Framebuffer>,
    layer: Option<Value>,
) -> Vec<Statement> {
    let name = Value::Object(framebuffer.map(|framebuffer| framebuffer.name.clone()));
    let layered = framebuffer.filter(|framebuffer| framebuffer.shape != TextureShape::Flat);
    let attachments = layered.map(|framebuffer| framebuffer.attach(binding, layer)).unwrap_or_default();
    [vec![gl("BindFramebuffer", [constant(binding), name])], attachments].concat()
}

/// The calls for one layer, in a loop over all of them where there are layers.
pub fn for_each_layer(
    shape: TextureShape,
    calls: impl FnOnce(Option<Value>) -> Vec<Statement>,
) -> Vec<Statement> {
    match shape {
        TextureShape::Flat => calls(None),
        _ => vec![Statement::For("layer", shape.layers(), calls(Some(variable("layer"))))],
    }
}

/// Clears the bound framebuffer, whose colours have these formats. What `glClear` cannot do by itself, with the
/// usual depth and stencil, is left to `glClearBuffer`.
pub fn clear(Clear { color, depth, stencil }: Clear, formats: &[Format]) -> Vec<Statement> {
    let clear_buffer = |ending: &str, buffer, location: usize, numbers| {
        gl(&format!("ClearBuffer{ending}"), [constant(buffer), int(location), numbers])
    };
    let mut calls = Vec::new();
    let colors = Vec::from_iter(formats.iter().enumerate().filter(|(_, format)| **format != Format::Depth));
    let color = color.map(|color| color.0).filter(|_| !colors.is_empty());
    let has_integers = formats.iter().any(|format| format.is_integer());
    match color {
        Some(color) if has_integers => calls.extend(colors.into_iter().map(|(location, &format)| {
            let scalar = SamplerKind::of(TextureShape::Flat, format).scalar;
            let (ending, numbers) = match scalar {
                Scalar::Int => ("iv", color.map(|channel| int(channel.0 as i32))),
                Scalar::Uint => ("uiv", color.map(|channel| int(channel.0 as u32))),
                _ => ("fv", floats(color)),
            };
            clear_buffer(ending, "COLOR", location, Value::List(scalar, numbers.into()))
        })),
        Some(color) => calls.push(gl("ClearColor", floats(color))),
        None => {}
    }
    let (depth, stencil) = (depth.map(|depth| depth.0.clamp(0.0, 1.0)), stencil.map(|stencil| stencil & 255));
    let mask = mask([color.is_some() && !has_integers, depth == Some(1.0), stencil == Some(0)]);
    calls.extend(mask.map(|mask| gl("Clear", [mask])));
    if let Some(depth) = depth.filter(|&depth| depth != 1.0) {
        calls.push(clear_buffer("fv", "DEPTH", 0, Value::List(Scalar::Float, vec![Value::Float(depth)])));
    }
    if let Some(stencil @ 1..) = stencil {
        calls.push(clear_buffer("iv", "STENCIL", 0, Value::List(Scalar::Int, vec![int(stencil)])));
    }
    calls
}

/// Copies the colour, the depth and the stencil, where each is wanted. A rectangle is two opposite corners.
pub fn blit(from: [Value; 4], to: [Value; 4], parts: [bool; 3], filter: &'static str) -> Option<Statement> {
    Some(gl("BlitFramebuffer", from.into_iter().chain(to).chain([mask(parts)?, constant(filter)])))
}

fn mask(parts: [bool; 3]) -> Option<Value> {
    let bits = ["COLOR_BUFFER_BIT", "DEPTH_BUFFER_BIT", "STENCIL_BUFFER_BIT"].into_iter().zip(parts);
    bits.filter(|(_, is_wanted)| *is_wanted)
        .map(|(bit, _)| constant(bit))
        .reduce(|all, bit| all.with('|', bit))
}
