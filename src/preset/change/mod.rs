//! The difference between two scenes, in a form that people can read and write.
//!
//! A change names its field by an *address*: a field path in which an item may go by its name, as in
//! `draws[cube].attributes[a_color].offset`. Nothing here knows a particular field, so a new one needs no code.

mod address;
mod diff;
mod parts;
mod text;

use ron::value::RawValue;
use serde::{Deserialize, Deserializer};

use super::{
    Field, Preset, Text,
    write::{Node, quote},
};
use address::Address;

use crate::preset::EditError::{self, BadAddress};
pub(super) use parts::{Part, Parts};

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Change {
    /// A field, an item or a map's entry.
    Set(String, Value),
    /// At the end of a list.
    Add(String, Value),
    /// Before an item.
    Insert(String, Value),
    Remove(String),
    /// In a shader's or a buffer's text: a piece that occurs once, and what takes its place.
    Replace(String, Text, Text),
}

/// A value as RON, which can be read only once it is known what it is a value of.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(pub Text);

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Box::<RawValue>::deserialize(deserializer)?.trim().get_ron().into()))
    }
}

impl Change {
    pub fn address(&self) -> &str {
        let (Self::Set(at, _)
        | Self::Add(at, _)
        | Self::Insert(at, _)
        | Self::Remove(at)
        | Self::Replace(at, ..)) = self;
        at
    }

    /// Makes the change, or leaves the preset alone and says why it does not apply.
    pub fn apply(&self, preset: &mut Preset) -> Result<(), EditError> {
        let at = Address::parse(self.address())?;
        let (owner, last) = at.split_last();
        match self {
            Self::Replace(_, old, new) => replace(preset, &at, old, new),
            Self::Add(_, Value(ron)) => match at.find(preset)?.0.parts() {
                Parts::List(list) => list.insert(list.count(), ron),
                _ => Err(BadAddress(format!("`{at}` is not a list"))),
            },
            Self::Set(_, Value(ron)) => match (owner.find(preset)?.0.parts(), last.key()) {
                (Parts::Map(map), Some(key)) => map.insert(key, ron),
                _ => at.find(preset)?.0.set(ron),
            },
            Self::Insert(_, Value(ron)) => match owner.find(preset)?.0.parts() {
                Parts::List(list) => last.position(list, &owner).and_then(|index| list.insert(index, ron)),
                _ => Err(BadAddress(format!("`{owner}` is not a list"))),
            },
            Self::Remove(_) => {
                at.find(preset)?;
                match (owner.find(preset)?.0.parts(), last.key()) {
                    (Parts::List(list), _) => last.position(list, &owner).map(|index| list.remove(index)),
                    (Parts::Map(map), Some(key)) => {
                        map.remove(key);
                        Ok(())
                    }
                    _ => Err(BadAddress(format!("`{at}` is no item of a list or a map; set it instead"))),
                }
            }
        }
    }
}

/// Changes a text where it lives: in the field, in an entry of `shaders`, or in a file.
fn replace(preset: &mut Preset, at: &Address, old: &str, new: &str) -> Result<(), EditError> {
    let in_file = |preset: &mut Preset, path: &str| {
        let text = text::replace(preset.included(path)?, old, new)?;
        preset.set_included(path, text.into());
        Ok(())
    };
    if let Some(path) = at.file() {
        return in_file(preset, path);
    }
    let (part, _) = at.find(preset)?;
    match wrapped_text(&part.node()) {
        Some((kind @ ("Text" | "Numbers"), text)) => {
            part.set(&format!("{kind}({})", quote(&text::replace(text, old, new)?)))
        }
        Some(("File", path)) => in_file(preset, path),
        Some(("Shared", name)) if !at.is_in("shaders") => {
            replace(preset, &Address::default().field(Field::SHADERS.name()).name(name), old, new)
        }
        _ => Err(BadAddress(format!("`{at}` holds neither GLSL nor numbers"))),
    }
}

/// `Text("…")` as `Text` and the text.
fn wrapped_text(node: &Node) -> Option<(&'static str, &Text)> {
    let Node::Group(group) = node else { return None };
    match &group.items[..] {
        [only] if !group.name.is_empty() => match &only.value {
            Node::Text(text) => Some((group.name, text)),
            _ => None,
        },
        _ => None,
    }
}
