//! Finding the changes that lead from one scene to another.

use super::{
    Change, Value,
    address::{Address, NOT_SCENE},
    parts::{List, Map, Part, Parts},
    text, wrapped_text,
};
use crate::preset::{
    Field, Preset,
    write::{INDENT, Node},
};

impl Preset {
    /// What makes this scene the other one.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let mut diff = Diff::default();
        diff.value(&Address::default(), &mut self.scene(), &mut other.scene());
        // A file that only one of them has read is no difference.
        for (path, new) in other.files.iter().filter(|(path, _)| !other.has_embedded(path)) {
            if let (Some(Ok(old)), Ok(new)) = (self.files.get(path), new) {
                diff.0.extend(replacements(
                    &Address::default().field(Field::FILES.name()).name(path),
                    old,
                    new,
                ));
            }
        }
        diff.0
    }
}

#[derive(Default)]
struct Diff(Vec<Change>);

impl Diff {
    fn value(&mut self, at: &Address, old: &mut dyn Part, new: &mut dyn Part) {
        let (had, wanted) = (old.node(), new.node());
        if had == wanted {
            return;
        }
        match (old.parts(), new.parts()) {
            (Parts::Fields(old), Parts::Fields(new)) => {
                let mut fields: Vec<_> = old.into_iter().zip(new).collect();
                fields.retain(|((key, _), _)| !(at.is_empty() && NOT_SCENE.contains(key)));
                // Until it is renamed, an item can be found at this address.
                fields.sort_by_key(|((key, _), _)| *key == "name");
                for ((key, old), (_, new)) in fields {
                    self.value(&at.field(key), old, new);
                }
            }
            (Parts::List(old), Parts::List(new)) if holds_records(&had) || holds_records(&wanted) => {
                self.list(at, old, new);
            }
            (Parts::Map(old), Parts::Map(new)) => self.map(at, old, new),
            _ => self.whole(at, &had, &wanted),
        }
    }

    fn whole(&mut self, at: &Address, old: &Node, new: &Node) {
        if let Some(((kind @ ("Text" | "Numbers"), old), (same, new))) =
            wrapped_text(old).zip(wrapped_text(new))
            && kind == same
        {
            let changes = replacements(at, old, new);
            let length = |change: &Change| match change {
                Change::Replace(_, old, new) => old.len() + new.len(),
                _ => 0,
            };
            if changes.iter().map(length).sum::<usize>() < new.len() {
                return self.0.extend(changes);
            }
        }
        self.0.push(Change::Set(at.to_string(), written(new)));
    }

    fn map(&mut self, at: &Address, old: &mut dyn Map, new: &mut dyn Map) {
        let gone = old.names().into_iter().filter(|key| new.value(key).is_none());
        self.0.extend(gone.map(|key| Change::Remove(at.name(&key).to_string())));
        for key in new.names() {
            match (old.value(&key), new.value(&key)) {
                (Some(old), Some(new)) => self.value(&at.name(&key), old, new),
                (_, new) => {
                    self.0.extend(new.map(|new| Change::Set(at.name(&key).to_string(), written(&new.node()))))
                }
            }
        }
    }

    fn list(&mut self, at: &Address, old: &mut dyn List, new: &mut dyn List) {
        // An item is known by its name, or else by all that it holds.
        let identities = |list: &mut dyn List| -> Vec<Result<String, Node>> {
            let names = list.names().into_iter().enumerate();
            names.map(|(index, name)| name.ok_or_else(|| list.item(index).node())).collect()
        };
        let (had, wanted) = (identities(old), identities(new));
        // The names in the list as the changes so far leave it. Its first `to` items are done.
        let (mut names, mut from, mut to) = (old.names(), 0, 0);
        while from < had.len() || to < wanted.len() {
            let stays = had.get(from).is_some_and(|item| wanted[to..].contains(item));
            let was_there = wanted.get(to).is_some_and(|item| had[from..].contains(item));
            if to == wanted.len() || (was_there && !stays) {
                self.0.push(Change::Remove(at.item(to, &names).to_string()));
                names.remove(to);
                from += 1;
                continue;
            }
            let name = wanted[to].as_ref().ok().cloned();
            if from == had.len() {
                self.0.push(Change::Add(at.to_string(), written(&new.item(to).node())));
                names.push(name);
            } else if stays && had[from] != wanted[to] {
                self.0.push(Change::Insert(at.item(to, &names).to_string(), written(&new.item(to).node())));
                names.insert(to, name);
            } else {
                self.value(&at.item(to, &names), old.item(from), new.item(to));
                names[to] = name;
                from += 1;
            }
            to += 1;
        }
    }
}

fn holds_records(list: &Node) -> bool {
    matches!(list, Node::Group(list) if list.items.iter().any(|item| matches!(item.value, Node::Group(_))))
}

fn replacements(at: &Address, old: &str, new: &str) -> Vec<Change> {
    let pieces = text::replacements(old, new).into_iter();
    pieces.map(|(old, new)| Change::Replace(at.to_string(), old.into(), new.into())).collect()
}

/// Indented for its place in a step.
fn written(value: &Node) -> Value {
    Value(value.to_ron(&INDENT.repeat(4)).into())
}
