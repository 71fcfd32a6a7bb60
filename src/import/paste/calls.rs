//! `glVertexAttribPointer` and its companions, as a draw's attributes.

use super::{PasteError, normalized, unfenced};
use crate::{
    glsl::input_locations,
    import::{
        Input, Kind,
        code::{Interpreter, Parsers, with_deep_stack},
        program::{
            assemble::attributes::likeliest,
            files::Files,
            gl::{Gl, Slot},
        },
    },
    preset::{Attribute, Preset},
};

#[derive(Debug, PartialEq)]
pub struct PastedCalls {
    /// All the draw's attributes: each pasted one in place of the one that fed its input, or else at the end.
    pub attributes: Vec<Attribute>,
    pub count: usize,
    /// What had to be guessed.
    pub remarks: Vec<String>,
}

/// Whether the text has one of these words, in any binding's spelling.
fn mentions(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some())
}

pub fn has_pointers(text: &str) -> bool {
    mentions(text, "AttribPointer AttribIPointer AttribFormat AttribIFormat attrib_pointer attrib_format")
}

/// Whether the text draws, and so is a program to import and not a part for one pane.
pub fn is_whole(text: &str) -> bool {
    mentions(text, "rawArrays rawElements draw_arrays draw_elements drawBufferInfo")
}

pub fn is_only_calls(text: &str) -> bool {
    has_pointers(text) && !is_whole(text) && !mentions(text, "ufferData buffer_data")
}

/// A call reads the buffer that the text binds if the preset has one of that name, and else `buffer`.
pub fn calls(text: &str, preset: &Preset, draw: usize, buffer: &str) -> Result<PastedCalls, PasteError> {
    let text = unfenced(normalized(text)?);
    let input = Input { kind: Kind::Program, path: None, label: String::new(), text };
    let read = || {
        let files = Files::gather(&[input]);
        let mut parsers = Parsers::new(&files.source);
        let trees: Vec<_> = files.scripts.iter().map(|&script| parsers.program(script)).collect();
        let mut interpreter = Interpreter::new(&files.source, Gl::new(&files, [1, 1]));
        interpreter.program(&trees);
        attributes(&interpreter.host, preset, draw, buffer)
    };
    with_deep_stack(read).map_err(|cause| PasteError::new(None, cause))?
}

fn attributes(gl: &Gl<'_>, preset: &Preset, draw: usize, buffer: &str) -> Result<PastedCalls, PasteError> {
    if let Some((at, error)) = gl.arrays.errors.first() {
        return Err(PasteError::new(gl.files.source.line(*at), error));
    }
    let mut feeds = gl.arrays.feeds(gl.arrays.latest);
    feeds.retain(|(_, feed)| feed.at.is_some());
    feeds.sort_by_key(|(_, feed)| feed.at);
    if feeds.is_empty() {
        return Err(PasteError::new(None, "no `glVertexAttribPointer` call in it could be read"));
    }
    let inputs =
        preset.glsl(&preset.draws[draw].vertex).map(|glsl| input_locations(glsl)).unwrap_or_default();
    let location_of = |attribute: &Attribute| {
        let named = inputs.iter().find(|(input, _)| Some(&input.name) == attribute.name.as_ref());
        attribute
            .location
            .or(named.map(|(_, first)| *first))
            .map(|first| first.saturating_add(attribute.column))
    };
    let (count, mut attributes, mut remarks) =
        (feeds.len(), preset.draws[draw].attributes.clone(), Vec::new());
    let mut free: Vec<&str> = inputs.iter().map(|(input, _)| input.name.as_str()).collect();
    for (slot, feed) in feeds {
        let mut attribute =
            Attribute { enabled: feed.attribute.enabled || !gl.arrays.has_enable_calls, ..feed.attribute };
        match slot {
            Slot::Location(location) => attribute.location = Some(location),
            Slot::Name(name, column) => (attribute.name, attribute.column) = (Some(name), column),
            Slot::Variable(variable) => {
                let name = likeliest(&variable, &free).unwrap_or(&variable).to_owned();
                remarks.extend((name != variable).then(|| format!("`{variable}` is taken for `{name}`.")));
                attribute.name = Some(name);
            }
        }
        free.retain(|name| {
            inputs.iter().any(|(input, at)| input.name == *name && Some(*at) != location_of(&attribute))
        });
        let bound = feed.buffer.and_then(|id| gl.names.get(&id));
        attribute.buffer =
            bound.filter(|name| preset.buffer_index(name).is_some()).map_or(buffer, |name| name).to_owned();
        if let Some(name) = bound.filter(|name| **name != attribute.buffer && preset.buffers.len() > 1) {
            remarks.push(format!("There is no buffer `{name}`, so `{buffer}` is read."));
        }
        let feeds_the_same = |other: &&mut Attribute| match location_of(other) {
            Some(location) => location_of(&attribute) == Some(location),
            None => {
                other.name.is_some() && (&other.name, other.column) == (&attribute.name, attribute.column)
            }
        };
        match attributes.iter_mut().find(feeds_the_same) {
            Some(existing) => *existing = attribute,
            None => attributes.push(attribute),
        }
    }
    remarks.dedup();
    Ok(PastedCalls { attributes, count, remarks })
}
