//! What a word of the source names, and everywhere else that names the same.

use std::{collections::HashSet, ops::Range};

use super::{
    Token, tokens,
    tree::{Macro, Node, Symbol, SymbolKind, Tree},
};

#[derive(Clone, Copy)]
pub enum Named<'a> {
    Symbol(&'a Symbol),
    Macro(&'a Macro),
}

/// The nodes whose key is spelt at a byte of the source, the innermost first.
pub fn nodes_at(tree: &Tree, byte: usize) -> impl Iterator<Item = Node<'_>> {
    tree.nodes().filter(move |node| node.lexeme().spelling.contains(&byte))
}

impl<'a> Named<'a> {
    pub fn at(tree: &'a Tree, word: Range<usize>) -> Option<Self> {
        let text = tree.source().get(word.clone())?;
        let is_defined = |definition: &&Macro| {
            definition.span.start <= word.start && tree.spelling(&definition.name) == text
        };
        // The compiler sees nothing of a branch that is left out, or of a macro that is never used.
        let by_name = || {
            let is_member = tree.source()[..word.start].trim_end().ends_with('.');
            tree.visible(tree.token_from(word.start)).find(|symbol| !is_member && tree.name(symbol) == text)
        };
        (nodes_at(tree, word.start).find_map(Node::symbol).map(Self::Symbol))
            .or_else(|| tree.macros().iter().rfind(is_defined).map(Self::Macro))
            .or_else(|| by_name().map(Self::Symbol))
    }

    /// The bytes of its name where it is declared. Macros may have pasted that together, and then it is their use.
    pub fn declared_at(self, tree: &Tree) -> Range<usize> {
        let name = match self {
            Self::Symbol(symbol) => tree.declaration(symbol).lexeme(),
            Self::Macro(definition) => &definition.name,
        };
        if name.spelling.end <= tree.source().len() { name.spelling.clone() } else { name.span.clone() }
    }

    /// A function's overloads count as one, and so do globals that several branches of an `#if` declare.
    pub fn occurrences(self, tree: &Tree) -> Vec<Range<usize>> {
        let (source, name) = (tree.source(), &tree.source()[self.declared_at(tree)]);
        let is_same = |other: &Symbol| matches!(self, Self::Symbol(symbol) if std::ptr::eq(symbol, other) || (symbol.is_global && other.is_global));
        let named = || tree.nodes().filter(|node| node.text() == name);
        let seen: HashSet<usize> = named().map(|node| node.lexeme().spelling.start).collect();
        let meant: HashSet<usize> = named()
            .filter(|node| node.symbol().is_some_and(is_same))
            .map(|node| node.lexeme().spelling.start)
            .collect();
        let mut previous = "";
        let words = tokens(source).filter(Token::is_code).filter(|word| {
            let is_member = std::mem::replace(&mut previous, word.text) == ".";
            word.text == name
                && (meant.contains(&word.start)
                    || (!seen.contains(&word.start) && self.could_be(tree, word, is_member)))
        });
        words.map(|word| word.span()).collect()
    }

    /// Whether a word of its name that the compiler does not see would mean it.
    fn could_be(self, tree: &Tree, word: &Token<'_>, is_member: bool) -> bool {
        let definition = tree.macros().iter().find(|definition| definition.span.contains(&word.start));
        let mut parameters =
            definition.into_iter().flat_map(|definition| definition.parameters.iter().flatten());
        !parameters.any(|parameter| tree.spelling(parameter) == word.text)
            && match self {
                Self::Macro(_) => true,
                Self::Symbol(symbol) if is_member => symbol.kind == SymbolKind::Member,
                Self::Symbol(symbol) => {
                    symbol.is_global || symbol.scope.contains(&tree.token_from(word.start))
                }
            }
    }
}
