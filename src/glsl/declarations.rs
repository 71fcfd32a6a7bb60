//! A shader's inputs, outputs and uniforms, as plain data.
//!
//! Reflection knows only what the driver kept, and not in what order it was written.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{
    Type,
    tree::{Kind, Node, SymbolId, SymbolKind, Tree},
};
use crate::preset::{Stage, limits};

/// Structs of structs can grow as fast as powers do; larger ones are treated as unknown types.
const MOST_MEMBERS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    In,
    Out,
    Uniform,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub storage: Storage,
    /// For a block with no instance name, this is empty.
    pub name: String,
    pub type_name: String,
    /// `Some(0)` for an array whose length is left open or cannot be read here.
    pub array: Option<u32>,
    pub location: Option<u32>,
    pub flat: bool,
    pub noperspective: bool,
    pub line: u32,
    /// Whether `members` are those of an interface block rather than a struct.
    pub is_block: bool,
    /// Shared, since one statement may declare any number of a large struct.
    pub members: Arc<[Declaration]>,
}

impl Declaration {
    pub fn glsl_type(&self) -> Option<Type> {
        Type::from_name(&self.type_name)
    }

    /// How many locations it takes as a vertex input.
    pub fn locations(&self) -> u32 {
        let columns = self.glsl_type().map_or(1, |glsl_type| glsl_type.columns as u32);
        columns.saturating_mul(self.array.unwrap_or(1).max(1))
    }
}

/// In source order.
pub fn declarations(source: &str, stage: Stage) -> Vec<Declaration> {
    let (tree, mut seen) = (Tree::of(source), HashSet::new());
    let mut reader = Reader { tree: &tree, members: HashMap::new() };
    let mut found = Vec::new();
    for declaration in tree.root().children_of(Kind::Declaration) {
        let Some(storage) = storage(declaration, stage) else { continue };
        let mut names = declaration.children_of(Kind::Declarator).peekable();
        let block = declaration.child(1).filter(|&of| names.peek().is_none() && reader.is_block(of));
        found.extend(names.chain(block).map(|name| reader.describe(name, storage, 0)));
    }
    // Both branches of an `#if` that only the driver can decide may declare one name.
    found.retain(|d| seen.insert((d.storage, d.name.clone(), d.is_block.then(|| d.type_name.clone()))));
    found
}

/// Of a global declaration, or of a declarator in one.
pub fn storage(declaration: Node<'_>, stage: Stage) -> Option<Storage> {
    let varying = if stage == Stage::Fragment { Storage::In } else { Storage::Out };
    let words = [
        ("in", Storage::In),
        ("attribute", Storage::In),
        ("out", Storage::Out),
        ("varying", varying),
        ("uniform", Storage::Uniform),
    ];
    words.into_iter().find(|(word, _)| declaration.is(&[word])).map(|(_, storage)| storage)
}

/// Each vertex input with its location: its own, or else the lowest that is free, in source order.
pub fn input_locations(vertex_source: &str) -> Vec<(Declaration, u32)> {
    let mut inputs = declarations(vertex_source, Stage::Vertex);
    inputs.retain(|declaration| declaration.storage == Storage::In);
    let span = |input: &Declaration, location: u32| location..location.saturating_add(input.locations());
    let mut taken: Vec<_> = inputs.iter().filter_map(|input| Some(span(input, input.location?))).collect();
    let mut place = |input: Declaration| {
        let is_free = |&at: &u32| {
            let wanted = span(&input, at);
            wanted.end <= limits::LOCATIONS
                && taken.iter().all(|t| t.end <= wanted.start || wanted.end <= t.start)
        };
        let location = input.location.or_else(|| (0..limits::LOCATIONS).find(is_free))?;
        taken.push(span(&input, location));
        Some((input, location))
    };
    inputs.into_iter().filter_map(&mut place).collect()
}

struct Reader<'a> {
    tree: &'a Tree,
    /// Of each struct and block that has been met, with how many they come to in all.
    members: HashMap<SymbolId, (Arc<[Declaration]>, usize)>,
}

impl Reader<'_> {
    fn is_block(&self, node: Node<'_>) -> bool {
        node.data_type().record().is_some_and(|record| self.tree.symbols()[record].kind == SymbolKind::Block)
    }

    /// `node` is a declarator, or the type of a block that has none.
    fn describe(&mut self, node: Node<'_>, storage: Storage, depth: usize) -> Declaration {
        let declaration = node.parent().unwrap_or(node);
        let written_type = declaration.child(1).map_or("", Node::text);
        let is_first = declaration.child(2).is_none_or(|first| first == node);
        Declaration {
            storage,
            name: if node.kind() == Kind::Declarator { node.text() } else { "" }.to_owned(),
            type_name: node
                .data_type()
                .record()
                .and(self.tree.base_name(node.data_type()))
                .unwrap_or(written_type.to_owned()),
            array: node.data_type().lengths.first().map(|length| length.unwrap_or(0)),
            location: declaration.layout("location").filter(|_| is_first),
            flat: declaration.is(&["flat"]),
            noperspective: declaration.is(&["noperspective"]),
            line: node.lexeme().line,
            is_block: self.is_block(node),
            members: self.members(node, storage, depth).0,
        }
    }

    fn members(&mut self, node: Node<'_>, storage: Storage, depth: usize) -> (Arc<[Declaration]>, usize) {
        let Some(record) = node.data_type().record().filter(|_| depth < MOST_MEMBERS) else {
            return Default::default();
        };
        if !self.members.contains_key(&record) {
            let nodes = || self.tree.members(node.data_type()).map(|member| self.tree.declaration(member));
            let nodes: Vec<Node<'_>> = nodes().collect();
            let weight: usize =
                nodes.iter().map(|&member| 1 + self.members(member, storage, depth + 1).1).sum();
            let kept = nodes.iter().filter(|_| weight <= MOST_MEMBERS || depth == 0);
            let members = kept.map(|&member| self.describe(member, storage, depth + 1)).collect();
            self.members.insert(record, (members, weight.min(2 * MOST_MEMBERS)));
        }
        self.members[&record].clone()
    }
}
