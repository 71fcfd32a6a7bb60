//! A shader as one tree, with its scopes, types and constants. Everything that needs a shader's structure asks this.
//!
//! Any text gives a tree, and the tree gives the text back. The driver stays the compiler: an error here only means
//! that less is known about that place. Nodes are stored children first, so most passes are a plain loop.

mod constant;
mod data_type;
mod node;
mod parser;
mod preprocessor;
mod resolver;
mod rewriter;

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

pub use data_type::{Base, DataType};
pub use node::{Kind, Node};
use parser::{NodeData, Parser};
pub use preprocessor::{Lexeme, Macro, MacroError};
use preprocessor::{Preprocessed, Undecided};
use resolver::Analysis;
pub use resolver::{Symbol, SymbolId, SymbolKind};
pub use rewriter::Rewriter;

/// The trees that were asked for last are kept, up to so many and so many tokens in all.
const KEPT_TREES: usize = 12;
const KEPT_TOKENS: usize = 300_000;

pub struct Tree {
    input: Preprocessed,
    nodes: Vec<NodeData>,
    /// Each node's children are a run of these.
    children: Vec<usize>,
    /// The tokens at which the parser found something else than it expected.
    errors: Vec<usize>,
    analysis: Analysis,
}

impl Tree {
    /// A text is parsed once, however many features ask about it.
    ///
    /// Only the driver can decide an `#if` on one of its own macros, so every such branch is in the tree, unless
    /// they make no sense side by side.
    pub fn of(source: &str) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Tree>>> = Mutex::new(Vec::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().extract_if(.., |tree| tree.source() == source).next();
        let tree = known.unwrap_or_else(|| {
            let tree = Self::parse(source, Undecided::KeepAll);
            let is_muddled = tree.input.has_undecided && !tree.errors.is_empty();
            let guesses = [false, true].into_iter().filter(|_| is_muddled);
            let mut guessed = guesses.map(|defined| Self::parse(source, Undecided::Assume { defined }));
            Arc::new(guessed.find(|guessed| guessed.errors.is_empty()).unwrap_or(tree))
        });
        let (mut recent, mut tokens) = (recent(), 0);
        recent.truncate(KEPT_TREES - 1);
        recent.retain(|older| {
            tokens += older.tokens().len();
            tokens <= KEPT_TOKENS
        });
        recent.insert(0, Arc::clone(&tree));
        tree
    }

    /// As a driver with no extensions reads it.
    pub fn settled(source: &str) -> Self {
        Self::parse(source, Undecided::Assume { defined: false })
    }

    fn parse(source: &str, undecided: Undecided) -> Self {
        let input = preprocessor::run(source, undecided);
        let Parser { nodes, children, errors, .. } = Parser::new(&input.text, &input.lexemes).shader();
        let mut tree = Self { input, nodes, children, errors, analysis: Analysis::default() };
        tree.analysis = resolver::run(&tree);
        tree
    }

    pub fn source(&self) -> &str {
        &self.input.text[..self.input.source_length]
    }

    /// What the compiler sees, with macros expanded. The last is empty, and stands at the end of the source.
    pub fn tokens(&self) -> &[Lexeme] {
        &self.input.lexemes
    }

    pub fn text(&self, token: usize) -> &str {
        self.spelling(&self.input.lexemes[token])
    }

    pub fn spelling(&self, lexeme: &Lexeme) -> &str {
        &self.input.text[lexeme.spelling.clone()]
    }

    /// The use of a macro that a token comes from, if an `#if` that only the driver can decide defines that macro.
    fn guess(&self, token: usize) -> Option<&str> {
        Some(&self.input.guesses[self.tokens()[token].guess? as usize])
    }

    /// The type of a declaration or a prototype, in words that mean it to the driver too.
    pub fn declared_type(&self, declaration: Node<'_>) -> Option<String> {
        let named = declaration.child_of(Kind::Type)?;
        self.guess(named.key()).map(str::to_owned).or_else(|| self.base_name(named.data_type()))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.tokens().iter().any(|lexeme| self.spelling(lexeme) == word)
    }

    /// The first token that starts at or after a byte of the source.
    pub fn token_from(&self, byte: usize) -> usize {
        self.tokens().partition_point(|lexeme| lexeme.span.start < byte)
    }

    /// Every definition that the preprocessor followed, in order.
    pub fn macros(&self) -> &[Macro] {
        &self.input.macros
    }

    /// The preprocessor's lines, each without its line end.
    pub fn directives(&self) -> &[Range<usize>] {
        &self.input.directives
    }

    /// The text that an `#if` leaves out.
    pub fn skipped(&self) -> &[Range<usize>] {
        &self.input.skipped
    }

    /// The line at which macros passed a limit. The tree ends there.
    pub fn macro_error(&self) -> Option<(u32, MacroError)> {
        self.input.error
    }

    pub fn error_lines(&self) -> impl Iterator<Item = u32> {
        self.errors.iter().map(|&token| self.tokens()[token].line)
    }

    pub fn root(&self) -> Node<'_> {
        self.node(self.nodes.len() - 1)
    }

    /// Each comes after its children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.root().descendants()
    }

    pub fn all(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.kind() == kind)
    }

    /// In the order in which they come into scope.
    pub fn symbols(&self) -> &[Symbol] {
        &self.analysis.symbols
    }

    pub fn declaration(&self, symbol: &Symbol) -> Node<'_> {
        self.node(symbol.node)
    }

    pub fn name(&self, symbol: &Symbol) -> &str {
        self.declaration(symbol).text()
    }

    /// The members of a struct or a block; none for any other type.
    pub fn members(&self, data_type: &DataType) -> impl Iterator<Item = &Symbol> {
        let members = data_type.record().map_or(&[][..], |record| &self.symbols()[record].members);
        members.iter().map(|&member| &self.symbols()[member])
    }

    /// What can be named at a token. Inner names come before those that they hide.
    pub fn visible(&self, token: usize) -> impl Iterator<Item = &Symbol> {
        // What is still being typed has no end yet.
        let is_unfinished = self.errors.contains(&token);
        self.symbols().iter().rev().filter(move |symbol| {
            symbol.scope.contains(&token) || (is_unfinished && symbol.scope.end == token)
        })
    }

    /// The body of `main`.
    pub fn main(&self) -> Option<Node<'_>> {
        let mut named = self.root().children().filter(|node| node.text() == "main");
        named.find_map(|function| function.child_of(Kind::Block))
    }

    pub fn node(&self, id: usize) -> Node<'_> {
        Node { tree: self, id }
    }
}
