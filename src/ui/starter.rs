//! What a new preset, buffer or draw starts as: the least that shows something.

use crate::preset::{Attribute, Buffer, Data, Draw, FORMAT, Preset, Source, free_name};

const TRIANGLE: &str = "
//  x     y
  0.0,  0.5,
 -0.5, -0.5,
  0.5, -0.5,
";

const VERTEX: &str = "#version 300 es
in vec2 a_position;

void main() {
    gl_Position = vec4(a_position, 0.0, 1.0);
    gl_PointSize = 8.0;
}
";

const FRAGMENT: &str = "#version 300 es
precision highp float;
out vec4 color;

void main() {
    color = vec4(1.0, 1.0, 1.0, 1.0);
}
";

pub fn preset() -> Preset {
    let mut preset = Preset { format: FORMAT, ..Preset::default() };
    add_draw(&mut preset);
    preset
}

pub fn add_buffer(preset: &mut Preset, stem: &str, text: &str) -> String {
    let name = preset.free_buffer_name(stem);
    preset.buffers.push(Buffer { name: name.clone(), data: Data::Numbers(text.into()), ..Buffer::default() });
    name
}

/// A white triangle, with a buffer of its own.
pub fn add_draw(preset: &mut Preset) {
    let buffer = add_buffer(preset, "vertices", TRIANGLE);
    preset.draws.push(Draw {
        name: Some(draw_name(preset, "triangle")),
        vertex: Source::Text(VERTEX.into()),
        fragment: Source::Text(FRAGMENT.into()),
        attributes: vec![Attribute {
            name: Some("a_position".to_owned()),
            buffer,
            size: 2,
            ..Attribute::default()
        }],
        ..Draw::default()
    });
}

pub fn draw_name(preset: &Preset, stem: &str) -> String {
    free_name(stem, |name| preset.draws.iter().any(|draw| draw.name.as_deref() == Some(name)))
}
