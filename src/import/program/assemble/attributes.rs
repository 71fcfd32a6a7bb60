//! A draw's attributes, each tied to the input that it feeds in that draw's program.

use super::{Assembly, DrawSeries};
use crate::{
    glsl::{Declaration, Type, input_locations},
    import::{
        code::plain,
        program::gl::{AttributeState, Slot},
    },
    preset::{Aspect, Attribute, FieldPath},
    vertex::Pointer,
};

impl Assembly<'_, '_> {
    pub(super) fn attributes(
        &mut self,
        series: &DrawSeries<'_>,
        vertex: Option<&str>,
        draw: usize,
    ) -> Vec<Attribute> {
        let recorded = series.frames[0];
        let inputs = vertex.map(|vertex| recorded.program.locations(vertex)).unwrap_or_default();
        let preset_inputs = vertex.map(input_locations).unwrap_or_default();
        let mut feeds: Vec<&(Slot, AttributeState)> = recorded.feeds.iter().collect();
        feeds.sort_by_key(|(slot, feed)| if matches!(slot, Slot::Location(_)) { None } else { feed.at });
        let mut attributes: Vec<Attribute> = Vec::new();
        for (slot, feed) in feeds {
            let (mut attribute, at) = (feed.attribute.clone(), feed.at.unwrap_or(recorded.at));
            let holding = |all: &[(Declaration, u32)], location: u32| {
                all.iter().position(|(input, first)| {
                    (*first..first.saturating_add(input.locations())).contains(&location)
                })
            };
            match slot {
                Slot::Location(location) => match holding(&inputs, *location).map(|nth| &inputs[nth]) {
                    Some((input, first)) if input.array.is_none() => {
                        (attribute.name, attribute.column) = (Some(input.name.clone()), location - first);
                    }
                    // What an earlier draw has left in a disabled slot is nothing to this one.
                    None if vertex.is_some() && !attribute.enabled => continue,
                    // The preset would hand that location to an input that this program has elsewhere.
                    None if holding(&preset_inputs, *location).is_some() => {}
                    _ => attribute.location = Some(*location),
                },
                Slot::Name(name, column) => {
                    (attribute.name, attribute.column) = (Some(name.clone()), *column)
                }
                Slot::Variable(variable) => {
                    let is_free =
                        |name: &&str| attributes.iter().all(|earlier| earlier.name.as_deref() != Some(name));
                    let names: Vec<&str> =
                        inputs.iter().map(|(input, _)| input.name.as_str()).filter(is_free).collect();
                    let name = likeliest(variable, &names).unwrap_or(variable);
                    if vertex.is_some() {
                        let text = format!("`{name}` as the input that `{variable}` stands for");
                        self.gl.assumed(Aspect::Vertices, at, text);
                    }
                    attribute.name = Some(name.to_owned());
                }
            }
            let is_for_integers = |(input, _): &(Declaration, u32)| {
                attribute.name.as_ref() == Some(&input.name)
                    && input.glsl_type().is_some_and(Type::is_integer)
            };
            if feed.goes_by_input && inputs.iter().any(is_for_integers) {
                (attribute.integer, attribute.normalized) = (true, false);
            }
            let row_bytes = Pointer::new(&attribute).ok().map(|pointer| pointer.stride_bytes);
            attribute.buffer = feed.buffer.map(|id| self.buffer(series, id, row_bytes)).unwrap_or_default();
            self.came_from(FieldPath::draw(draw).attribute(attributes.len()), at);
            attributes.push(attribute);
        }
        for (input, _) in &inputs {
            let feeds = |attribute: &Attribute| {
                attribute.name.as_ref() == Some(&input.name)
                    && attribute.enabled
                    && !attribute.buffer.is_empty()
            };
            if !attributes.iter().any(feeds) {
                let what = format!("the pointer for `{}`", input.name);
                self.may_be_missed(Aspect::Vertices, recorded.at, &what);
            }
        }
        attributes
    }
}

/// The input whose name is most like a variable's, such as `a_color` for `colorLocation`; or else the first.
pub fn likeliest<'n>(variable: &str, inputs: &[&'n str]) -> Option<&'n str> {
    let stem = plain(variable);
    let stem = ["attribute", "attrib", "location", "loc", "vertex", "index"]
        .iter()
        .fold(stem, |stem, word| stem.replace(word, ""));
    let shared = |input: &str| {
        let input = input.to_lowercase();
        let trigrams = (0..stem.len().min(40)).filter_map(|at| stem.get(at..at + 3));
        trigrams.filter(|trigram| input.contains(trigram)).count()
    };
    inputs.iter().rev().copied().max_by_key(|input| shared(input))
}
