//! Reaching into a preset by the names that its file uses.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::preset::{
    EditError,
    read::read_value,
    write::{Node, ToNode},
};

/// Any value in a preset.
pub(in crate::preset) trait Part: ToNode {
    fn set(&mut self, ron: &str) -> Result<(), EditError>;
}

impl<T: ToNode + DeserializeOwned> Part for T {
    fn set(&mut self, ron: &str) -> Result<(), EditError> {
        read_value(ron).map(|value| *self = value)
    }
}

/// What is inside a value.
pub(in crate::preset) enum Parts<'a> {
    /// The value can only be set as a whole.
    None,
    Fields(Vec<(&'static str, &'a mut dyn Part)>),
    List(&'a mut dyn List),
    Map(&'a mut dyn Map),
}

pub(in crate::preset) trait List {
    fn count(&self) -> usize;
    fn item(&mut self, index: usize) -> &mut dyn Part;
    fn insert(&mut self, index: usize, ron: &str) -> Result<(), EditError>;
    fn remove(&mut self, index: usize);

    /// Each item's `name`, if it has one.
    fn names(&mut self) -> Vec<Option<String>> {
        let count = self.count();
        let name = |index| {
            let Parts::Fields(fields) = self.item(index).parts() else { return None };
            match fields.iter().find(|(key, _)| *key == "name")?.1.node() {
                Node::Text(name) => Some(name.to_string()),
                _ => None,
            }
        };
        (0..count).map(name).collect()
    }
}

impl<T: ToNode + DeserializeOwned> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&mut self, index: usize) -> &mut dyn Part {
        &mut self[index]
    }

    fn insert(&mut self, index: usize, ron: &str) -> Result<(), EditError> {
        read_value(ron).map(|item| Vec::insert(self, index, item))
    }

    fn remove(&mut self, index: usize) {
        Vec::remove(self, index);
    }
}

pub(in crate::preset) trait Map {
    fn names(&self) -> Vec<String>;
    fn value(&mut self, key: &str) -> Option<&mut dyn Part>;
    fn insert(&mut self, key: &str, ron: &str) -> Result<(), EditError>;
    fn remove(&mut self, key: &str);
}

impl<T: ToNode + DeserializeOwned> Map for BTreeMap<String, T> {
    fn names(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }

    fn value(&mut self, key: &str) -> Option<&mut dyn Part> {
        Some(self.get_mut(key)?)
    }

    fn insert(&mut self, key: &str, ron: &str) -> Result<(), EditError> {
        read_value(ron).map(|value| drop(BTreeMap::insert(self, key.to_owned(), value)))
    }

    fn remove(&mut self, key: &str) {
        BTreeMap::remove(self, key);
    }
}
