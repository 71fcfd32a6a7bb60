//! What a new preset, buffer or draw starts as: the least that shows something.

use crate::preset::{self, Buffer, Component, Data, Draw, Preset, Source, Uniform, free_name, limits};

/// A preset that New offers.
pub struct Starter {
    pub name: &'static str,
    pub summary: &'static str,
    pub text: &'static str,
}

pub const STARTERS: [Starter; 5] = [
    Starter {
        name: "Triangle",
        summary: "Three vertices, and the two shortest shaders",
        text: include_str!("triangle.ron"),
    },
    Starter {
        name: "Full-screen shader",
        summary: "A fragment shader that colours every pixel",
        text: include_str!("full-screen.ron"),
    },
    Starter {
        name: "Lit model",
        summary: "A cube, a camera and a light",
        text: include_str!("lit-model.ron"),
    },
    Starter {
        name: "Particles",
        summary: "Points that a vertex shader moves with time",
        text: include_str!("particles.ron"),
    },
    Starter {
        name: "Empty",
        summary: "No buffer and no draw, to build a scene up",
        text: include_str!("empty.ron"),
    },
];

const BARE_VERTEX: &str = "#version 300 es
in vec3 a_position;

void main() {
    gl_Position = vec4(a_position, 1.0);
}
";

const COMPUTE: &str = "#version 430 core
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) writeonly uniform image2D result;

// Each invocation paints one texel.
void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = vec2(texel) / vec2(imageSize(result));
    imageStore(result, texel, vec4(uv, 0.5, 1.0));
}
";

/// The side of a new target that needs a size of its own.
pub const TARGET_SIDE: u32 = 256;

pub fn triangle() -> Preset {
    preset::read(STARTERS[0].text).expect("the tests open every starter")
}

pub fn add_buffer(preset: &mut Preset, stem: &str, text: &str) -> String {
    let name = preset.free_buffer_name(stem);
    preset.buffers.push(Buffer { name: name.clone(), data: Data::Numbers(text.into()), ..Buffer::default() });
    name
}

/// A buffer for the GPU to write into.
pub fn add_zeros(preset: &mut Preset, stem: &str, types: Vec<Component>, bytes: u64) -> String {
    let name = preset.free_buffer_name(stem);
    preset.buffers.push(Buffer { name: name.clone(), types, data: zeros(bytes) });
    name
}

/// A buffer's `types` for numbers of these types: just one, where all are alike.
pub fn repeating(types: Vec<Component>) -> Vec<Component> {
    let first = types.first().copied().unwrap_or_default();
    if types.iter().all(|&other| other == first) { vec![first] } else { types }
}

pub fn zeros(bytes: u64) -> Data {
    Data::Zeros(bytes.min(limits::STORAGE_BYTES as u64) as u32)
}

/// Gives its index.
pub fn add_entry(preset: &mut Preset, stem: &str, draw: Draw) -> usize {
    preset.draws.push(Draw { name: Some(draw_name(preset, stem)), ..draw });
    preset.draws.len() - 1
}

pub fn add_draw(preset: &mut Preset) {
    let index = add_entry(preset, "triangle", Draw::default());
    give_triangle(preset, index);
}

/// Makes a draw show a white triangle, from a buffer of its own.
pub fn give_triangle(preset: &mut Preset, index: usize) {
    let Preset { mut buffers, mut draws, .. } = triangle();
    let Draw { vertex, fragment, mut attributes, .. } = draws.remove(0);
    buffers[0].name = preset.free_buffer_name(&buffers[0].name);
    attributes[0].buffer.clone_from(&buffers[0].name);
    preset.buffers.extend(buffers);
    let draw = &mut preset.draws[index];
    (draw.vertex, draw.fragment, draw.attributes) = (vertex, fragment, attributes);
}

/// Adds a draw with nothing to read yet, whose shaders only hand a position on and paint it white. Gives its index.
pub fn add_bare_draw(preset: &mut Preset, stem: &str) -> usize {
    let draw = Draw { vertex: Source::Text(BARE_VERTEX.into()), ..triangle().draws.remove(0) };
    add_entry(preset, stem, Draw { attributes: Vec::new(), ..draw })
}

/// Paints a gradient into a target of [`TARGET_SIDE`].
pub fn dispatch(target: String) -> Draw {
    Draw {
        compute: Some(Source::Text(COMPUTE.into())),
        groups: [TARGET_SIDE / 8, TARGET_SIDE / 8, 1],
        uniforms: [("result".to_owned(), Uniform::Texture(target))].into(),
        ..Draw::default()
    }
}

pub fn draw_name(preset: &Preset, stem: &str) -> String {
    free_name(stem, |name| preset.draws.iter().any(|draw| draw.name.as_deref() == Some(name)))
}
