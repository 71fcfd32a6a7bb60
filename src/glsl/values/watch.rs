//! The watched expression, and the places at which it can be worked out.

use super::{ValuesError, WATCH, targets::Target};
use crate::glsl::tree::{Kind, Node, SymbolKind, Tree};

pub struct Watch {
    /// The statement that records it.
    pub statement: String,
    /// The variables and functions in it.
    names: Vec<String>,
}

/// How well a place suits the expression. It is worked out only at the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suitability {
    known_names: usize,
    /// Where the function starts, if any of the names are local to it.
    function: Option<usize>,
}

impl Watch {
    /// `None` where nothing is watched.
    pub fn new(expression: &str, shader: &Tree) -> Result<Option<Self>, ValuesError> {
        if expression.is_empty() {
            return Ok(None);
        }
        let tree = Tree::settled(&format!("void main() {{ ({expression}\n); }}"));
        let last = tree.tokens().len().saturating_sub(3);
        let whole = tree.all(Kind::Parentheses).next_back().filter(|whole| whole.tokens() == (5..last));
        let is_closed =
            |whole: &Node<'_>| tree.text(whole.tokens().end - 1) == ")" && tree.directives().is_empty();
        let whole = whole.filter(is_closed).ok_or(ValuesError::NotAnExpression)?;
        let named = whole.descendants().filter(|node| matches!(node.kind(), Kind::Name | Kind::Call));
        let names: Vec<String> = named.map(|node| node.text().to_owned()).collect();
        let called =
            shader.all(Kind::Prototype).filter(|function| names.iter().any(|name| name == function.text()));
        if !whole.written().is_empty()
            || called.flat_map(Node::parameters).any(|parameter| parameter.is(&["out", "inout"]))
        {
            return Err(ValuesError::HasEffect);
        }
        // Functions that it calls must not pass for part of the run.
        let words: Vec<&str> = whole.tokens().map(|token| tree.text(token)).collect();
        Ok(Some(Self {
            statement: format!(" vertexlabMuted = true; vertexlabKeep({WATCH}, {});", words.join(" ")),
            names,
        }))
    }

    pub fn reads_any(&self, targets: &[Target<'_>]) -> bool {
        targets.iter().any(|target| self.names.iter().any(|name| name == target.variable))
    }

    /// Of the place just after a token, in the function that starts at another.
    pub fn suitability(&self, tree: &Tree, token: usize, function: usize) -> Suitability {
        let meaning = |name: &String| tree.visible(token).find(|symbol| tree.name(symbol) == name);
        let known: Vec<_> = self.names.iter().filter_map(meaning).collect();
        let is_local = known.iter().any(|symbol| !symbol.is_global && symbol.kind != SymbolKind::Struct);
        Suitability { known_names: known.len(), function: is_local.then_some(function) }
    }
}
