//! Each input of a vertex shader: which bytes a vertex reads for it, and what the shader receives.

use std::{fmt, ops::Range};

use super::{records::decode, shown_all};
use crate::{
    glsl::{self, Scalar, Type},
    preset::{Attribute, Stage},
    scene::{DrawPlan, Scene},
    vertex::Pointer,
};

/// One input, or one column of a matrix input.
#[derive(Clone, Debug)]
pub struct InputColumn {
    /// `a_color`, or `a_model[2]`.
    pub name: String,
    /// The attribute row that is for it, if any is.
    pub attribute: Option<usize>,
    /// The buffer that it reads, unless it reads `constant`.
    pub array: Option<(usize, Pointer)>,
    constant: [f64; 4],
    glsl_type: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fetched {
    /// `None` for a constant.
    pub bytes: Option<Range<usize>>,
    /// As many components as the input is declared with; `None` past the buffer's end.
    pub value: Option<Vec<f64>>,
}

impl InputColumn {
    /// Every declared input in source order, whether the driver kept it or not.
    pub fn all(scene: &Scene, draw: usize, plan: &DrawPlan) -> Vec<Self> {
        let source = plan.program.working.as_ref().and_then(|build| build.sources.get(Stage::Vertex));
        let declared = glsl::input_locations(source.map_or("", |text| text)).into_iter().filter_map(
            |(input, location)| {
                let glsl_type = input.glsl_type()?;
                Some(glsl::Input { columns: input.locations(), name: input.name, glsl_type, location })
            },
        );
        let active = plan.program.interface().map_or(&[][..], |interface| &interface.inputs);
        let mut inputs: Vec<glsl::Input> = declared
            .map(|input| active.iter().find(|a| a.name == input.name).cloned().unwrap_or(input))
            .collect();
        let unread: Vec<_> = active.iter().filter(|input| !inputs.contains(input)).cloned().collect();
        inputs.extend(unread);

        let attributes = &scene.preset().draws[draw].attributes;
        let location = |attribute: &Attribute| {
            let named = || inputs.iter().find(|input| Some(&input.name) == attribute.name.as_ref());
            attribute.location.or_else(|| Some(named()?.location))?.checked_add(attribute.column)
        };
        let column = |input: &glsl::Input, column: u32| {
            let wanted = input.location.checked_add(column);
            let row = attributes.iter().rposition(|attribute| location(attribute) == wanted);
            let attribute = row.map(|row| &attributes[row]);
            let array = |a: &Attribute| scene.preset().buffer_index(&a.buffer).zip(Pointer::new(a).ok());
            Self {
                name: input.column_name(column),
                attribute: row,
                array: attribute.filter(|attribute| attribute.enabled).and_then(array),
                constant: attribute
                    .map(|attribute| attribute.constant)
                    .unwrap_or_default()
                    .0
                    .map(|real| real.0),
                glsl_type: input.glsl_type,
            }
        };
        inputs.iter().flat_map(|input| (0..input.columns).map(move |index| column(input, index))).collect()
    }

    pub fn components(&self) -> usize {
        self.glsl_type.rows
    }

    pub fn fetch(&self, scene: &Scene, vertex: u32, instance: u32) -> Fetched {
        let Some((buffer, pointer)) = self.array else {
            // A constant is converted to the input's type before it is sent.
            let sent = self.constant.map(|number| match self.glsl_type.scalar {
                Scalar::Int => f64::from(number as i32),
                Scalar::Uint => f64::from(number as u32),
                _ => number,
            });
            return Fetched { bytes: None, value: Some(self.received(sent, self.glsl_type.is_integer())) };
        };
        let element = pointer.element(vertex, instance);
        let value = pointer.fetch(scene.buffers()[buffer].bytes(), element);
        Fetched {
            bytes: Some(pointer.bytes_of(element)),
            value: value.map(|value| self.received(value, pointer.integer)),
        }
    }

    /// A shader takes the 32 bits that arrive as its own type, whatever they were sent as.
    fn received(&self, value: [f64; 4], sent_as_integer: bool) -> Vec<f64> {
        let number = |&sent: &f64| {
            let bits = if sent_as_integer { sent as i64 as u32 } else { (sent as f32).to_bits() };
            decode(self.glsl_type.scalar, bits)
        };
        value[..self.components()].iter().map(number).collect()
    }
}

/// `(0, 1, 0) from bytes 28 to 39`
impl fmt::Display for Fetched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.value.as_deref().map_or("nothing".to_owned(), shown_all))?;
        match &self.bytes {
            Some(bytes) => write!(f, " from bytes {} to {}", bytes.start, bytes.end - 1),
            None => write!(f, ", a constant"),
        }
    }
}
