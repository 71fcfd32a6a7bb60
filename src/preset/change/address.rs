//! Reading and writing addresses, and following them into a preset.
//!
//! An address is text that a person wrote, and may name anything. Following it gives a [`FieldPath`].

use std::fmt;

use super::parts::{List, Part, Parts};
use crate::preset::{
    EditError::{self, BadAddress},
    Field, FieldPath, Preset, nearest, path,
};

/// The fields of a preset that are not part of its scene.
pub(super) const NOT_SCENE: [&str; 7] = ["view", "format", "title", "notes", "steps", "exercise", "embedded"];

#[derive(Clone, Default)]
pub(super) struct Address(Vec<Segment>);

#[derive(Clone)]
pub(super) enum Segment {
    Field(String),
    Index(usize),
    Name(String),
}

impl Address {
    /// Never gives an empty one.
    pub fn parse(text: &str) -> Result<Self, EditError> {
        let (mut segments, dotted) = (Vec::new(), format!(".{text}"));
        let mut rest = dotted.as_str();
        while !rest.is_empty() {
            let Some((segment, after)) = Segment::parse(rest) else {
                return Err(BadAddress(format!(
                    "`{text}` is not an address such as `draws[cube].attributes[0].offset`"
                )));
            };
            segments.push(segment);
            rest = after;
        }
        let address = Self(segments);
        match NOT_SCENE.iter().find(|field| address.is_in(field)) {
            Some(field) => Err(BadAddress(format!("`{field}` is not part of the scene"))),
            None => Ok(address),
        }
    }

    pub fn field(&self, name: &str) -> Self {
        self.with(Segment::Field(name.to_owned()))
    }

    pub fn name(&self, name: &str) -> Self {
        self.with(Segment::Name(name.to_owned()))
    }

    /// By its name, if no other item has that.
    pub fn item(&self, index: usize, names: &[Option<String>]) -> Self {
        match &names[index] {
            Some(name) if names.iter().flatten().filter(|other| *other == name).count() == 1 => {
                self.name(name)
            }
            _ => self.with(Segment::Index(index)),
        }
    }

    fn with(&self, segment: Segment) -> Self {
        Self([&self.0[..], &[segment]].concat())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_in(&self, field: &str) -> bool {
        matches!(self.0.first(), Some(Segment::Field(first)) if first == field)
    }

    /// The path in `files[path]`, which stands for the text of a shader file.
    pub fn file(&self) -> Option<&str> {
        self.0.get(1).filter(|_| self.is_in("files") && self.0.len() == 2)?.key()
    }

    pub fn split_last(&self) -> (Self, &Segment) {
        let last = self.0.len() - 1;
        (Self(self.0[..last].to_vec()), &self.0[last])
    }

    pub fn find<'a>(&self, preset: &'a mut Preset) -> Result<(&'a mut dyn Part, FieldPath), EditError> {
        let (mut part, mut path): (&mut dyn Part, _) = (preset, FieldPath::default());
        for (depth, segment) in self.0.iter().enumerate() {
            let owner = Self(self.0[..depth].to_vec());
            (part, path) = match (part.parts(), segment) {
                (Parts::Fields(mut fields), Segment::Field(name)) => {
                    let Some(index) = fields.iter().position(|(key, _)| key == name) else {
                        return Err(unknown_name(&owner, "field", name, fields.iter().map(|(key, _)| *key)));
                    };
                    let (key, field) = fields.swap_remove(index);
                    (field, path.field(Field(key)))
                }
                (Parts::List(list), Segment::Index(_) | Segment::Name(_)) => {
                    let index = segment.position(list, &owner)?;
                    (list.item(index), path.item(index))
                }
                (Parts::Map(map), Segment::Name(key)) => {
                    let keys = map.names();
                    let missing = || unknown_name(&owner, "entry", key, keys.iter().map(String::as_str));
                    (map.value(key).ok_or_else(missing)?, path.key(key))
                }
                (Parts::None, _) => return Err(BadAddress(format!("`{owner}` can only be set as a whole"))),
                _ => return Err(BadAddress(format!("there is no `{}`", owner.with(segment.clone())))),
            };
        }
        Ok((part, path))
    }
}

impl Segment {
    /// The segment that `text` starts with, and the rest.
    fn parse(text: &str) -> Option<(Self, &str)> {
        if let Some(text) = text.strip_prefix('.') {
            let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
            return (!name.is_empty()).then(|| (Self::Field(name.to_owned()), rest));
        }
        let inside = text.strip_prefix('[')?;
        if inside.starts_with('"') {
            let mut reader = serde_json::Deserializer::from_str(inside).into_iter::<String>();
            let name = reader.next()?.ok()?;
            return Some((Self::Name(name), inside[reader.byte_offset()..].strip_prefix(']')?));
        }
        let (word, rest) = inside.split_once(']')?;
        Some((word.parse().map_or_else(|_| Self::Name(word.to_owned()), Self::Index), rest))
    }

    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The item that this names in `list`, which is at `owner`.
    pub fn position(&self, list: &mut dyn List, owner: &Address) -> Result<usize, EditError> {
        match self {
            Self::Index(index) if *index < list.count() => Ok(*index),
            Self::Name(name) => {
                let names = list.names();
                let index = names.iter().position(|other| other.as_ref() == Some(name));
                index.ok_or_else(|| {
                    unknown_name(owner, "item", name, names.iter().flatten().map(String::as_str))
                })
            }
            _ => Err(BadAddress(format!("there is no `{}`", owner.with(self.clone())))),
        }
    }
}

fn unknown_name<'a>(
    owner: &Address,
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> EditError {
    let owner = if owner.is_empty() { "the preset".to_owned() } else { format!("`{owner}`") };
    let nearest = nearest(name, known).map(|nearest| format!("; the nearest is `{nearest}`"));
    BadAddress(format!("{owner} has no {what} `{name}`{}", nearest.unwrap_or_default()))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Field(name) if position == 0 => write!(f, "{name}"),
            Segment::Field(name) => write!(f, ".{name}"),
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Name(name) if name.contains(['[', ']', '"']) || name.parse::<usize>().is_ok() => {
                write!(f, "[{}]", serde_json::Value::from(name.as_str()))
            }
            Segment::Name(name) => write!(f, "[{name}]"),
        })
    }
}

impl Preset {
    /// The field that an address names, or why there is none.
    pub fn path_of(&self, address: &str) -> Result<FieldPath, EditError> {
        Ok(Address::parse(address)?.find(&mut self.scene())?.1)
    }

    /// The address of a field, with names where items have them. It ends early where the path leads nowhere.
    pub fn address_of(&self, path: &FieldPath) -> String {
        let (mut scene, mut address) = (self.scene(), Address::default());
        for step in &path.0 {
            let Ok((part, _)) = address.find(&mut scene) else { break };
            address = match (step, part.parts()) {
                (path::Step::Field(name), Parts::Fields(_)) => address.field(name.name()),
                (path::Step::Key(key), Parts::Map(_)) => address.name(key),
                (path::Step::Item(index), Parts::List(list)) if *index < list.count() => {
                    address.item(*index, &list.names())
                }
                _ => break,
            };
        }
        address.to_string()
    }

    /// The value at an address, as RON.
    pub fn value_at(&self, address: &str) -> Result<String, EditError> {
        Ok(Address::parse(address)?.find(&mut self.scene())?.0.node().to_ron(""))
    }
}
