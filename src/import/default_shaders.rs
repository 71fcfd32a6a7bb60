//! Shaders for data that comes without any.

use glam::DVec3;

use super::code::hints;
use crate::{
    preset::{Attribute, Data, Draw, Model, Preset, Real, Source},
    vertex::{Numbers, Pointer},
};

/// Gives a draw shaders that show the position, and the first attribute that can pass for a colour. Positions that
/// would be out of sight, or with `always_fit` any, are brought to fill the picture by the draw's model.
pub fn shaders(preset: &Preset, draw: &mut Draw, always_fit: bool) {
    let named =
        |row: usize, parts| draw.attributes[row].name.as_deref().is_some_and(|name| hints(name, parts));
    let is_plain = |attribute: &Attribute| attribute.enabled && !attribute.integer && attribute.column == 0;
    let rows = || (0..draw.attributes.len()).filter(|&row| is_plain(&draw.attributes[row]));
    let position = rows().find(|&row| named(row, "pos")).or(rows().next());
    let others = || rows().filter(|&row| Some(row) != position);
    let color = others().find(|&row| named(row, "col")).or(others().find(|&row| !named(row, "extra")));
    let is_color = color.is_none_or(|row| named(row, "col") || draw.attributes[row].name.is_none());

    let mut inputs = String::new();
    let mut input = |row: Option<usize>, name: &str, otherwise: &str| {
        let Some(attribute) = row.map(|row| &mut draw.attributes[row]) else { return otherwise.to_owned() };
        (attribute.name, attribute.location) = (Some(name.to_owned()), None);
        inputs += &format!("in vec4 {name};\n");
        name.to_owned()
    };
    let point = input(position, "a_position", "vec4(0.0, 0.0, 0.0, 1.0)");
    let mut paint = format!(
        "{}.rgb",
        input(color, if is_color { "a_color" } else { "a_other" }, "vec4(1.0, 0.6, 0.2, 1.0)")
    );
    if color
        .and_then(|row| bounds(preset, &draw.attributes[row]))
        .is_some_and(|[_, most]| most.max_element() > 2.0)
    {
        paint += " / 255.0";
    }
    let bounds = position.and_then(|row| bounds(preset, &draw.attributes[row]));
    let bounds =
        bounds.filter(|[least, most]| always_fit || least.min_element() < -1.0 || most.max_element() > 1.0);
    if let Some([least, most]) = bounds {
        let short = |number: f64| Real(format!("{number:.3e}").parse().unwrap_or(number) + 0.0);
        let scale = 1.8 / (most - least).max_element().max(1e-30);
        let translate = (-(least + most) / 2.0 * short(scale).0)
            .to_array()
            .map(|offset| Real(offset as f32 as f64 + 0.0));
        draw.model = Model { scale: [short(scale); 3], translate, ..Model::default() };
    }
    let (uniform, model) =
        if bounds.is_some() { ("uniform mat4 modelMatrix;\n", "modelMatrix * ") } else { ("", "") };
    let vertex = format!(
        "#version 300 es\n{inputs}{uniform}out vec3 v_color;\n\nvoid main() {{\n    gl_Position = {model}{point};\n    \
         gl_PointSize = 4.0;\n    v_color = {paint};\n}}\n"
    );
    (draw.vertex, draw.fragment) = (Source::Text(vertex.into()), Source::Text(FRAGMENT.into()));
}

const FRAGMENT: &str = "#version 300 es
precision mediump float;
in vec3 v_color;
out vec4 color;

void main() {
    color = vec4(v_color, 1.0);
}
";

/// The least and the most that an attribute reads.
fn bounds(preset: &Preset, attribute: &Attribute) -> Option<[DVec3; 2]> {
    let (buffer, pointer) =
        (&preset.buffers[preset.buffer_index(&attribute.buffer)?], Pointer::new(attribute).ok()?);
    let Data::Numbers(text) = &buffer.data else { return None };
    let numbers = Numbers::new(text, &buffer.types);
    let values = (0..).map_while(|element| pointer.fetch(numbers.bytes(), element));
    let points = values.map(|value| DVec3::from_slice(&value)).filter(|point| point.is_finite());
    points.map(|point| [point; 2]).reduce(|[least, most], [point, _]| [least.min(point), most.max(point)])
}
