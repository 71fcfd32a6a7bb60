//! The kinds of node, and a handle for walking among them.

use std::ops::Range;

use super::{DataType, Lexeme, Symbol, SymbolId, Tree, parser::NodeData};
use crate::glsl::Scalar;

/// Each is listed with its children, and its key token where that is not its first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Root,
    /// Tokens that fit nowhere, or none where something is missing.
    Error,
    Precision,
    /// `Qualifiers`, a `Type` unless it is only `layout(…) in;` or the like, and `Declarator`s.
    Declaration,
    /// As a declaration, with one declarator at most.
    Parameter,
    /// `Layout`s. It may have no tokens.
    Qualifiers,
    /// `LayoutItem`s.
    Layout,
    /// Its value, if it has one.
    LayoutItem,
    /// A `Record` if one is defined here, and `Dimension`s. What a call calls is one too.
    Type,
    /// A struct or a block: `Declaration`s. The key is its name.
    Record,
    /// `Dimension`s, and an `Initializer` if it has one.
    Declarator,
    /// The length, if one is given.
    Dimension,
    /// An expression or a `List`. It starts with the `=`.
    Initializer,
    List,
    /// A `Prototype`, and a `Block` if it is defined here. The key is its name.
    Function,
    /// `Qualifiers`, a `Type` and `Parameter`s. The key is its name.
    Prototype,
    Block,
    /// A `Condition` and a statement for each branch, however many `else if` there are, and a last `else`'s statement.
    If,
    /// A statement, a `Condition`, a `Step` and the body.
    For,
    /// A `Condition` and the body.
    While,
    /// The body and a `Condition`.
    Do,
    /// A `Condition` and a `Block`.
    Switch,
    /// An expression, a `Declaration` or nothing.
    Condition,
    /// An expression or nothing.
    Step,
    /// `case` with its value, or `default`.
    Label,
    /// `return` with its value, `break`, `continue` or `discard`.
    Jump,
    /// An expression or nothing, and its `;`.
    Statement,
    Literal,
    Name,
    /// A `Type`, and the arguments.
    Call,
    /// The owner. The key is the member's name, or the dot if that is missing.
    Member,
    /// The owner of `.length()`.
    Length,
    /// The key of this and of the next four is the operator.
    Index,
    Unary,
    Binary,
    Assignment,
    Conditional,
    Parentheses,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree,
    pub(super) id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.id]
    }

    /// Its place in [`Tree::nodes`].
    pub fn id(self) -> usize {
        self.id
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn is_loop(self) -> bool {
        matches!(self.kind(), Kind::For | Kind::While | Kind::Do)
    }

    pub fn tokens(self) -> Range<usize> {
        self.data().tokens.clone()
    }

    /// The token that says most about it: a name, a keyword or an operator.
    pub fn key(self) -> usize {
        self.data().key
    }

    pub fn lexeme(self) -> &'a Lexeme {
        &self.tree.tokens()[self.key()]
    }

    /// Of its key.
    pub fn text(self) -> &'a str {
        self.tree.text(self.key())
    }

    /// Its bytes in the source, with the whole use of any macro that it has a part of.
    pub fn span(self) -> Range<usize> {
        let start = self.tree.tokens()[self.tokens().start].span.start;
        start..self.tree.tokens()[self.tokens()].last().map_or(start, |last| last.span.end)
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.tree.node(id))
    }

    pub fn is_in(self, kind: Kind) -> bool {
        self.parent().is_some_and(|parent| parent.kind() == kind)
    }

    /// Itself first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Itself last.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.data().first_descendant..=self.id).map(|id| self.tree.node(id))
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        self.tree.children[self.data().children.clone()].iter().map(|&id| self.tree.node(id))
    }

    pub fn child(self, nth: usize) -> Option<Self> {
        self.tree.children[self.data().children.clone()].get(nth).map(|&id| self.tree.node(id))
    }

    pub fn children_of(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn child_of(self, kind: Kind) -> Option<Self> {
        self.children_of(kind).next()
    }

    /// Of a declaration, a parameter or a declarator.
    pub fn qualifiers(self) -> Option<Self> {
        let owner = if self.kind() == Kind::Declarator { self.parent()? } else { self };
        owner.child(0).filter(|first| first.kind() == Kind::Qualifiers)
    }

    /// The token of the first of these qualifiers that it has.
    pub fn qualifier(self, words: &[&str]) -> Option<usize> {
        self.qualifiers()?.tokens().find(|&token| words.contains(&self.tree.text(token)))
    }

    pub fn is(self, qualifiers: &[&str]) -> bool {
        self.qualifier(qualifiers).is_some()
    }

    /// The number after `name =` in its layout.
    pub fn layout(self, name: &str) -> Option<u32> {
        let mut items = self.qualifiers()?.children().flat_map(Self::children);
        items.rfind(|item| item.text() == name)?.child(0)?.count()
    }

    /// Of a prototype.
    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.children_of(Kind::Parameter)
            .filter(|parameter| parameter.child(1).is_some_and(|of| of.text() != "void"))
    }

    pub fn data_type(self) -> &'a DataType {
        &self.tree.analysis.facts[self.id].data_type
    }

    /// What it declares or names.
    pub fn symbol_id(self) -> Option<SymbolId> {
        self.tree.analysis.facts[self.id].symbol
    }

    pub fn symbol(self) -> Option<&'a Symbol> {
        Some(&self.tree.symbols()[self.symbol_id()?])
    }

    /// Whether it is a constant expression.
    pub fn is_constant(self) -> bool {
        self.tree.analysis.facts[self.id].is_constant
    }

    /// For a constant that is one number, and that can be worked out here.
    pub fn value(self) -> Option<f64> {
        self.tree.analysis.facts[self.id].value
    }

    pub fn count(self) -> Option<u32> {
        self.value().filter(|value| *value >= 0.0).map(|value| value as u32)
    }

    /// What desktop GLSL converts it to, unasked.
    pub fn conversion(self) -> Option<Scalar> {
        self.tree.analysis.facts[self.id].conversion
    }

    /// The expressions in it that are assigned to, stepped, or passed as an `out` parameter, in source order.
    pub fn written(self) -> Vec<Self> {
        let is_written = |node: &Self| self.tree.analysis.facts[node.id].is_written;
        let mut written: Vec<Self> = self.descendants().filter(is_written).collect();
        written.sort_by_key(|node| node.tokens().start);
        written
    }

    /// The `Name` that this is, or that it is an element or a member of.
    pub fn variable(self) -> Option<Self> {
        let owner = |part: &Self| {
            part.child(0).filter(|_| matches!(part.kind(), Kind::Member | Kind::Index | Kind::Parentheses))
        };
        std::iter::successors(Some(self), owner).last().filter(|root| root.kind() == Kind::Name)
    }
}
