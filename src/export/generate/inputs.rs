//! A draw's vertex array: where each input finds its numbers.

use super::{Generator, arrays::VERTICES, webgl};
use crate::{
    export::code::{Statement, Value, comment, constant, gl, int},
    glsl::{Input, Scalar},
    preset::{Attribute, Choice, Component, FieldPath},
    scene::{Call, Feed},
};

impl<'a> Generator<'a> {
    /// The draw's vertex array must be bound. Calls that would feed nothing are commented out.
    pub(super) fn point_inputs(&mut self, draw: usize, inputs: &[Input], call: Option<&'a Call>) {
        let mut bound = None;
        for (row, attribute) in
            self.preset.draws[draw].attributes.iter().enumerate().filter(|(_, attribute)| attribute.enabled)
        {
            (self.at, self.is_off) = (Some(FieldPath::draw(draw).attribute(row)), false);
            let named = || inputs.iter().find(|input| Some(&input.name) == attribute.name.as_ref());
            let Some(location) = attribute.location.or_else(|| Some(named()?.location)) else {
                self.setup([comment(format!("The vertex shader has no input `{}`.", attribute.label()))]);
                continue;
            };
            let location = location.saturating_add(attribute.column);
            let input = input_at(inputs, location);
            let label = input.map_or(attribute.label(), |input| input.column_name(location - input.location));
            let feed = call.and_then(|call| call.feeds.iter().find(|feed| feed.attribute == row));
            let remark =
                if call.is_some() && feed.is_none() { ": nothing in the shader uses this" } else { "" };
            self.setup([comment(label + remark)]);
            self.is_off = feed.is_none();

            let buffer = self.preset.buffer_index(&attribute.buffer);
            let mut pointed = attribute.clone();
            let mut unit = buffer.and_then(|buffer| self.only_type(buffer));
            let fed = feed.zip(input).zip(call);
            match fed.and_then(|((feed, input), call)| self.copy_for_web(feed, input, call)) {
                Some(copy) => (pointed, bound) = (copy, None),
                None if buffer != bound || self.is_off => {
                    buffer.into_iter().for_each(|buffer| self.bind_buffer(buffer, VERTICES));
                    bound = if self.is_off { bound } else { buffer };
                }
                None => {}
            }
            unit = unit.filter(|&unit| unit == pointed.component);
            self.setup(pointer_calls(location, &pointed, unit));
        }
    }

    /// Copies an attribute's data for WebGL: where WebGL would refuse the pointer, it gets the very values in a buffer
    /// of their own.
    fn copy_for_web(&mut self, feed: &Feed, input: &Input, call: &Call) -> Option<Attribute> {
        let why = webgl::pointer_error(&feed.pointer, input.glsl_type).filter(|_| self.is_web)?;
        self.setup([comment(format!("{why}, so this is a copy of what OpenGL would read."))]);
        let bytes = self.scene.buffers()[feed.buffer].bytes();
        let values = webgl::values_read(bytes, feed.pointer, input.glsl_type, call.needs(&feed.pointer));
        let (component, size) = (values.component, values.columns as i64);
        self.derived_buffer(&super::names::without_prefix(&input.name), VERTICES, values);
        let (integer, divisor) = (component.is_integer(), feed.pointer.divisor);
        Some(Attribute { size, component, integer, divisor, ..Attribute::default() })
    }

    /// Sets the values of inputs that no array feeds. These belong to the context, not to the vertex array, so they are
    /// set just before the draw.
    pub(super) fn set_constants(&mut self, draw: usize, inputs: &[Input], call: &Call) {
        let interface = self.plan.draws[draw].program.interface();
        for (input, column) in
            inputs.iter().flat_map(|input| (0..input.columns).map(move |column| (input, column)))
        {
            let location = input.location + column;
            let is_used = interface.is_some_and(|interface| interface.input_at(location).is_some());
            // WebGL checks an integer input's constant, used or not.
            let matters = is_used || (self.is_web && input.glsl_type.is_integer());
            if !matters || call.feeds.iter().any(|feed| feed.location == location) {
                continue;
            }
            let is_for_it =
                |attribute: &Attribute| interface.and_then(|it| attribute.location_in(it)) == Some(location);
            let row = self.preset.draws[draw].attributes.iter().rposition(is_for_it);
            self.at = row.map(|row| FieldPath::draw(draw).attribute(row));
            let (function, number): (_, fn(f64) -> Value) = match input.glsl_type.scalar {
                Scalar::Int => ("VertexAttribI4i", |number| int(number as i32)),
                Scalar::Uint => ("VertexAttribI4ui", |number| int(number as u32)),
                _ => ("VertexAttrib4f", Value::Float),
            };
            self.frame([
                comment(format!("No array feeds {}, so every vertex reads this.", input.column_name(column))),
                gl(function, [int(location)].into_iter().chain(call.constant(location).map(number))),
            ]);
        }
    }
}

fn input_at(inputs: &[Input], location: u32) -> Option<&Input> {
    inputs
        .iter()
        .find(|input| location.checked_sub(input.location).is_some_and(|column| column < input.columns))
}

/// `unit` is the type that the stride and the offset are counted in, where they are whole numbers of it.
fn pointer_calls(location: u32, attribute: &Attribute, unit: Option<Component>) -> Vec<Statement> {
    let &Attribute { size, component, normalized, integer, stride, offset, divisor, .. } = attribute;
    let mut arguments = vec![int(location), int(size), constant(component.gl_name())];
    arguments.extend((!integer).then_some(Value::Bool(normalized)));
    arguments.extend([bytes(stride, unit), Value::Offset(bytes(offset, unit).into())]);
    let mut calls = vec![
        gl(if integer { "VertexAttribIPointer" } else { "VertexAttribPointer" }, arguments),
        gl("EnableVertexAttribArray", [int(location)]),
    ];
    // Any divisor this large is never reached, and not every language can pass a larger one.
    calls.extend(
        (divisor > 0).then(|| gl("VertexAttribDivisor", [int(location), int(divisor.min(i32::MAX as u32))])),
    );
    calls
}

pub fn bytes(count: i64, unit: Option<Component>) -> Value {
    match unit.map(|unit| (unit, unit.bytes() as i64)) {
        Some((unit, size @ 2..)) if count > 0 && count % size == 0 => Value::Sized(count / size, unit),
        _ => Value::Int(count),
    }
}
