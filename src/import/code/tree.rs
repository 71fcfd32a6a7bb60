//! One tree for all the languages. Statements are nodes like any other.

use std::rc::Rc;

use super::{Name, Span, value::Number};

#[derive(Debug)]
pub struct Node {
    pub(super) kind: Kind,
    pub at: Span,
}

#[derive(Debug)]
pub enum Kind {
    Nothing,
    /// What the parser could not make sense of.
    Unreadable,
    Number(Number),
    Text(Name),
    /// The pieces of a template string.
    Joined(Vec<Node>),
    Name(Name),
    /// An array, a tuple, an initializer or, with `Keyed` items, a record.
    List(Vec<Node>),
    /// `key: value`, `.key = value`, or an argument by name.
    Keyed(Name, Box<Node>),
    Spread(Box<Node>),
    /// `[value; count]`.
    Repeat(Box<[Node; 2]>),
    /// Start, end and step, any of which may be `Nothing`.
    Range(Box<[Node; 3]>),
    /// A list of what the `Yield`s inside give.
    Collect(Box<Node>),
    Yield(Box<Node>),
    Member(Box<Node>, Name),
    Index(Box<[Node; 2]>),
    Call(Box<Node>, Vec<Node>),
    Prefix(&'static str, Box<Node>),
    /// Operators and their right sides, applied in order.
    Chain(Box<Node>, Vec<(&'static str, Node)>),
    /// `=`, or the operator in front of it.
    Assign(&'static str, Box<[Node; 2]>),
    /// `x++` and `x--`, which give the value from before.
    Step(&'static str, Box<Node>),
    Cast(Box<Type>, Box<Node>),
    /// A value of the type, from a constructor's arguments.
    New(Box<Type>, Vec<Node>),
    SizeOf(Box<Type>),
    Function(Box<Function>),
    Class(Box<Class>),
    Alias(Name, Box<Type>),
    Declare(Box<Declaration>),
    /// Python's `global`.
    Outer(Vec<Name>),
    /// Statements with a scope of their own.
    Block(Vec<Node>),
    /// Statements in the scope that is around them.
    Sequence(Vec<Node>),
    /// Condition, then, else.
    If(Box<[Node; 3]>),
    /// Rust's `let PATTERN = VALUE` as a condition.
    Matches(Box<[Node; 2]>),
    /// A value, and the patterns with what each leads to.
    Match(Box<Node>, Vec<(Vec<Node>, Node)>),
    Loop(Box<Loop>),
    /// Pattern, list, body.
    Each(Box<[Node; 3]>),
    Return(Box<Node>),
    Break,
    Continue,
    Throw,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Value,
    Reference,
    /// JavaScript's `var`, which belongs to the whole function.
    Hoisted,
}

#[derive(Debug)]
pub struct Declaration {
    pub pattern: Node,
    pub of: Option<Type>,
    pub value: Option<Node>,
    pub passing: Passing,
    pub is_static: bool,
}

#[derive(Debug)]
pub struct Function {
    /// Empty for a closure.
    pub name: Name,
    /// The class, for a method that is written outside it.
    pub owner: Option<Name>,
    pub parameters: Vec<Declaration>,
    pub returns: Option<Type>,
    pub body: Node,
}

/// A struct, a class, or more methods for one.
#[derive(Debug, Default)]
pub struct Class {
    pub name: Name,
    pub base: Option<Name>,
    pub members: Vec<Node>,
    pub is_packed: bool,
    /// Rust's are, unless they have a `repr`.
    pub may_be_reordered: bool,
}

#[derive(Debug)]
pub struct Loop {
    pub condition: Node,
    pub step: Node,
    pub body: Node,
    pub tests_last: bool,
}

#[derive(Clone, Debug)]
pub enum Type {
    /// The last part of its path, and its generic arguments.
    Named(Name, Vec<Type>),
    Pointer(Box<Type>),
    /// The length may be `Nothing`.
    Array(Box<Type>, Rc<Node>),
}

impl Node {
    pub(super) fn name(&self) -> Option<&Name> {
        match &self.kind {
            Kind::Name(name) | Kind::Member(_, name) => Some(name),
            _ => None,
        }
    }

    pub(super) fn is_nothing(&self) -> bool {
        matches!(self.kind, Kind::Nothing)
    }

    /// The statements of a block, or else the node alone.
    pub(super) fn statements(&self) -> &[Node] {
        match &self.kind {
            Kind::Block(nodes) | Kind::Sequence(nodes) => nodes,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Declaration {
    pub fn new(pattern: Node, of: Option<Type>, value: Option<Node>) -> Self {
        Self { pattern, of, value, passing: Passing::Value, is_static: false }
    }
}

impl Function {
    pub fn new(name: Name, parameters: Vec<Declaration>, body: Node) -> Self {
        Self { name, owner: None, parameters, returns: None, body }
    }
}
