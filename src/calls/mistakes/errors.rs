//! The cause of each error that OpenGL gave, from the call's arguments and from what was bound.

use super::Mistake;
use crate::{
    calls::{
        Call, Frame,
        call::Argument,
        frame::Refused,
        message::Api,
        registry,
        state::{Bound, Program, Work},
    },
    preset::{Choice, IndexType},
};

/// How the names of old OpenGL's calls start.
const OLD: &str = "Matrix Load PushMatrix PopMatrix Translate Rotate Scale Ortho Frustum Color3 Color4 Vertex2 Vertex3 \
    Vertex4 Normal3 TexCoord Light Material ShadeModel";

/// A cause, and what to do about it.
type Cause = (String, &'static str);

/// `None` where the error only follows from shaders that did not build, which the preset explains.
pub fn mistake(frame: &Frame, Refused { logged, program }: &Refused) -> Option<Mistake> {
    let (call, bound, program) = (&logged.call, &logged.bound, program.as_deref());
    let is_draw = call.has("mode") && call.name().contains("Draw");
    let needs_program = is_draw || call.has("program") || call.has("location") || call.has("index");
    if needs_program && program.is_some_and(|it| it.build.at.is_some() && !it.build.linked.has_worked) {
        return None;
    }
    let known = in_framebuffer(frame, call, bound)
        .or_else(|| in_program(call, program, is_draw))
        .or_else(|| in_array(frame.context.api, call, bound, is_draw))
        .or_else(|| in_upload(call, bound))
        .or_else(|| in_argument(call));
    let error = registry::spelt(call.error);
    let refusal = format!(
        "`{}({})` gives `{error}`, and does nothing.",
        call.name(),
        call.spelt_arguments().join(", ")
    );
    Some(match known {
        Some((cause, advice)) => Mistake::new(logged.at, cause, format!("{refusal} {advice}")),
        None => {
            let meaning = match call.error {
                glow::INVALID_VALUE => "One of its numbers is out of range, or is no object's name.",
                glow::OUT_OF_MEMORY => "There is not enough memory for it.",
                _ => "Its arguments do not go with one another, or with what is bound.",
            };
            Mistake::new(
                logged.at,
                format!("OpenGL refuses `{}`", call.name()),
                format!("{refusal} {meaning}"),
            )
            .symptom()
        }
    })
}

fn in_framebuffer(frame: &Frame, call: &Call, bound: &Bound) -> Option<Cause> {
    if call.name().starts_with("glFramebuffer") && bound.framebuffer == 0 {
        return Some(("No framebuffer is bound to attach to".into(), "Bind it first."));
    }
    (call.error == glow::INVALID_FRAMEBUFFER_OPERATION).then_some(())?;
    let output = &frame
        .entries
        .iter()
        .find(|entry| entry.bound.framebuffer == bound.framebuffer && !matches!(entry.work, Work::Copy(..)));
    let images: Vec<_> =
        output.iter().flat_map(|entry| entry.output.surfaces()).map(|it| &it.storage).collect();
    let advice = match &images[..] {
        [] => "It has no image with a size. Attach a texture or a renderbuffer, and give that its storage.",
        [first, ..] if images.iter().any(|it| it.samples != first.samples) => {
            "Its images differ in their samples."
        }
        [first, ..] if images.iter().any(|it| it.size != first.size) => "Its images differ in size.",
        _ => "One of its images has no storage, or a format that cannot be drawn into at that attachment.",
    };
    Some(("The framebuffer is incomplete".into(), advice))
}

fn in_program(call: &Call, program: Option<&Program>, is_draw: bool) -> Option<Cause> {
    let is_uniform = call.has("location") && call.name().contains("Uniform");
    let needs_link = call.name() == "glUseProgram" || call.name().starts_with("glGet");
    let Some(program) = program else {
        return match () {
            () if call.has("program") => Some((
                format!("`{}` is given no program", call.name()),
                "It takes what `glCreateProgram` gave.",
            )),
            () if is_uniform => {
                Some(("A uniform is set while no program is in use".into(), "Call `glUseProgram` first."))
            }
            () if is_draw && call.error == glow::INVALID_OPERATION => {
                Some(("No program is in use for this draw".into(), "Call `glUseProgram` first."))
            }
            () => None,
        };
    };
    if program.build.at.is_none() && (needs_link || is_uniform || is_draw) {
        return Some(("The program has not been linked".into(), "Call `glLinkProgram` first."));
    }
    is_uniform.then_some(())?;
    let Some(uniform) = program.uniform(call.unsigned("location")) else {
        let advice = "A location belongs to the program that it was asked of. Use that program first.";
        return Some(("The program in use has no uniform at this location".into(), advice));
    };
    let (name, kind) = (&uniform.name, registry::spelt(uniform.kind));
    Some(match call.error {
        glow::INVALID_VALUE if kind.contains("SAMPLER") => (
            format!("`{name}` is given no texture unit"),
            "It takes the unit's number, such as 0, and not `GL_TEXTURE0`.",
        ),
        glow::INVALID_VALUE if call.integer("transpose") != 0 => {
            ("WebGL 1 does not transpose".into(), "Pass `false`.")
        }
        glow::INVALID_VALUE => {
            (format!("`{name}` is given the wrong number of values"), "Check the array's length.")
        }
        _ => (
            format!("`{}` does not fit `{name}`, which is a `{kind}`", call.name()),
            "The call must have the uniform's type and size, and its location must come from the program in use.",
        ),
    })
}

fn in_array(api: Api, call: &Call, bound: &Bound, is_draw: bool) -> Option<Cause> {
    let is_attribute = call.name().contains("VertexAttrib");
    let is_pointer = is_attribute && call.has("stride");
    Some(match call.error {
        glow::INVALID_OPERATION if api == Api::Core && bound.array_name == 0 && (is_draw || is_attribute) => {
            (
                "No vertex array is bound".into(),
                "A core profile needs one. Make it with `glGenVertexArrays`, and bind it before the pointers and the draw.",
            )
        }
        glow::INVALID_OPERATION if is_pointer && bound.buffer(glow::ARRAY_BUFFER) == 0 => (
            "No buffer is bound for this pointer".into(),
            "A pointer reads the buffer that is bound to `GL_ARRAY_BUFFER` when it is set.",
        ),
        glow::INVALID_VALUE if is_attribute && call.unsigned("index") == u32::MAX => (
            "An attribute's location is -1".into(),
            "The shader has no input of the name that was asked for, or never uses it.",
        ),
        glow::INVALID_VALUE if is_pointer && !(1..=4).contains(&call.integer("size")) => (
            format!("A pointer's size is {}", call.integer("size")),
            "It counts the components of one vertex, from 1 to 4. A matrix takes one pointer for each column.",
        ),
        glow::INVALID_OPERATION if is_pointer && api.is_web() => (
            "A pointer's stride or offset falls inside a number".into(),
            "Both count bytes, so for floats they are multiples of 4.",
        ),
        glow::INVALID_ENUM
            if is_draw && call.has("type") && IndexType::from_gl(call.unsigned("type")).is_none() =>
        {
            (
                format!("`{}` is no type for indices", registry::spelt(call.unsigned("type"))),
                "They are `GL_UNSIGNED_BYTE`, `GL_UNSIGNED_SHORT` or `GL_UNSIGNED_INT`.",
            )
        }
        glow::INVALID_ENUM
            if is_draw && api == Api::WebGl1 && call.unsigned("type") == glow::UNSIGNED_INT =>
        {
            ("WebGL 1 has no indices of 32 bits".into(), "Use a `Uint16Array`, or the context `webgl2`.")
        }
        _ => return None,
    })
}

fn in_upload(call: &Call, bound: &Bound) -> Option<Cause> {
    let (name, target) = (call.name(), call.unsigned("target"));
    let is_unbound = bound.buffer(target) == 0;
    let given =
        call.get("pixels").and_then(|it| if let Argument::Omitted(bytes) = it { Some(*bytes) } else { None });
    let row = given.and_then(|bytes| bytes.checked_div(call.size("height") as u64));
    Some(match call.error {
        glow::INVALID_OPERATION if name.starts_with("glBuffer") && is_unbound => (
            format!("No buffer is bound to `{}`", registry::spelt(target)),
            "Bind one before it is given data.",
        ),
        glow::INVALID_VALUE if name == "glBufferSubData" => {
            ("The data goes past the buffer's end".into(), "Only `glBufferData` gives a buffer its size.")
        }
        glow::INVALID_OPERATION if name.starts_with("glTex") && bound.textures.is_empty() => {
            ("No texture is bound".into(), "Bind one first.")
        }
        glow::INVALID_OPERATION
            if row
                .is_some_and(|row| row % 4 != 0 && row.checked_rem(call.size("width") as u64) == Some(0)) =>
        {
            ("The image's rows are not padded to 4 bytes".into(), super::data::ALIGNMENT_ADVICE)
        }
        glow::INVALID_OPERATION if name.starts_with("glBind") => (
            format!("`{name}` is given an object that it cannot bind"),
            "It was never made, has been deleted, or was first bound as something else.",
        ),
        glow::INVALID_OPERATION if name == "glGenerateMipmap" => (
            "The texture can have no mipmaps".into(),
            "It needs its image first, a format that can be filtered, and in WebGL 1 sides that are powers of 2.",
        ),
        _ => return None,
    })
}

fn in_argument(call: &Call) -> Option<Cause> {
    let parameters = call.function.parameters.iter().zip(call.spelt_arguments());
    let constants: Vec<_> =
        parameters.filter(|((name, kind), _)| *kind == "GLenum" || *name == "param").collect();
    // One that has no name at all is the likeliest.
    let unnamed = constants.iter().find(|(_, spelt)| !spelt.starts_with("GL_"));
    Some(match (call.error, unnamed.or(constants.first().filter(|_| constants.len() == 1))) {
        (glow::INVALID_ENUM, Some(((parameter, _), spelt))) => (
            format!("`{spelt}` is no `{parameter}` for `{}`", call.name()),
            "The constant is for another call, or for an older OpenGL. In JavaScript, a misspelt one is 0.",
        ),
        (glow::INVALID_ENUM, None) => {
            (format!("`{}` does not take one of these constants", call.name()), "Check their order.")
        }
        (glow::INVALID_VALUE, _) if call.name() == "glClear" => (
            "`glClear` is given something other than its bits".into(),
            "They are `GL_COLOR_BUFFER_BIT`, `GL_DEPTH_BUFFER_BIT` and `GL_STENCIL_BUFFER_BIT`.",
        ),
        (glow::INVALID_OPERATION, _)
            if OLD.split_whitespace().any(|start| call.name()[2..].starts_with(start))
                || ["glBegin", "glEnd"].contains(&call.name()) =>
        {
            (
                "A core profile has none of old OpenGL's calls".into(),
                "It draws only from buffers, with shaders.",
            )
        }
        _ => return None,
    })
}
