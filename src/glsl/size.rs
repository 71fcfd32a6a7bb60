//! What a compiler would blow a short shader up into. The driver would take minutes over it or crash, and
//! name no line, so a shader that is too large is refused before it gets there.

use std::collections::HashMap;

use super::tree::{Kind, MacroError, Node, Tree};
use crate::{counts::grouped, preset::limits};

/// Calls of functions that are defined further down, which this follows by recursion.
const MOST_DEPTH: usize = 200;

/// The line, and the limit that is passed there.
pub type Excess = (u32, String);

/// Gives how many words and signs `main` comes to.
pub fn check(source: &str) -> Result<usize, Excess> {
    let tree = Tree::of(source);
    match tree.macro_error() {
        Some((line, MacroError::TooLarge)) => return Err(too_many(line, "with its macros written out")),
        Some((line, MacroError::TooDeep)) => return Err(too_deep(line, "macros", limits::SHADER_BRACKETS)),
        None => {}
    }
    brackets(&tree)?;
    tree.nodes().try_for_each(loops_and_arrays)?;
    inlined(&tree)
}

fn too_many(line: u32, cause: &str) -> Excess {
    (
        line,
        format!("{cause}, this shader passes the limit of {} words and signs", grouped(limits::SHADER_WORDS)),
    )
}

fn too_deep(line: u32, what: &str, most: usize) -> Excess {
    (line, format!("{what} are nested deeper here than the limit of {most}"))
}

/// Compilers go down brackets and chains of operators by recursion, and run out of stack. They do so even in code
/// that makes no sense, so this goes by the tokens.
fn brackets(tree: &Tree) -> Result<(), Excess> {
    for item in tree.root().children() {
        // For each open bracket, the operators since the last comma.
        let mut chains = vec![0];
        for token in item.tokens() {
            let (text, line, innermost) = (tree.text(token), tree.tokens()[token].line, chains.len() - 1);
            chains[innermost] += usize::from(text.starts_with(|first| "+-*/%&|^?<>=.[!~".contains(first)));
            match text {
                _ if chains[innermost] > limits::EXPRESSION_OPERATORS => {
                    let most = grouped(limits::EXPRESSION_OPERATORS);
                    return Err((
                        line,
                        format!("this expression has more operators than the limit of {most}"),
                    ));
                }
                "(" | "[" | "{" if innermost == limits::SHADER_BRACKETS => {
                    return Err(too_deep(line, "brackets", limits::SHADER_BRACKETS));
                }
                "(" | "[" | "{" => chains.push(0),
                ")" | "]" | "}" if innermost > 0 => _ = chains.pop(),
                "," | ";" => chains[innermost] = 0,
                _ => {}
            }
        }
    }
    Ok(())
}

/// A compiler's time doubles with each loop within a loop.
fn loops_and_arrays(node: Node<'_>) -> Result<(), Excess> {
    let line = node.lexeme().line;
    if node.is_loop() && node.ancestors().filter(|outer| outer.is_loop()).count() == limits::SHADER_LOOPS + 1
    {
        return Err(too_deep(line, "loops", limits::SHADER_LOOPS));
    }
    let lengths = node.data_type().lengths.iter().flatten();
    match lengths.fold(1usize, |elements, &length| elements.saturating_mul(length as usize)) {
        elements if elements > limits::ARRAY_ELEMENTS => {
            let (elements, most) = (grouped(elements), grouped(limits::ARRAY_ELEMENTS));
            Err((line, format!("this array has {elements} elements, and the limit is {most}")))
        }
        _ => Ok(()),
    }
}

/// A shader has no calls in the end: each is replaced by its function's body.
fn inlined(tree: &Tree) -> Result<usize, Excess> {
    let bodies: Vec<Node<'_>> =
        tree.root().children().filter_map(|function| function.child_of(Kind::Block)).collect();
    let signed = bodies.iter().filter_map(|&body| Some((signature(tree, body.parent()?.child(0)?), body)));
    let mut inliner = Inliner { tree, bodies: signed.collect(), sizes: HashMap::new() };
    let sizes = bodies.iter().map(|&body| inliner.size(body, 0)).collect::<Result<Vec<_>, _>>()?;
    tree.main().map_or(Ok(sizes.last().copied().unwrap_or(0)), |main| inliner.size(main, 0))
}

/// What a function's definition has in common with a prototype of it.
fn signature<'a>(tree: &Tree, prototype: Node<'a>) -> (&'a str, Vec<Option<String>>) {
    (
        prototype.text(),
        prototype.parameters().map(|parameter| tree.type_name(parameter.data_type())).collect(),
    )
}

struct Inliner<'a> {
    tree: &'a Tree,
    bodies: HashMap<(&'a str, Vec<Option<String>>), Node<'a>>,
    /// By the body's id.
    sizes: HashMap<usize, usize>,
}

impl<'a> Inliner<'a> {
    fn size(&mut self, body: Node<'a>, depth: usize) -> Result<usize, Excess> {
        if let Some(&known) = self.sizes.get(&body.id()) {
            return Ok(known);
        }
        // Until it is known, a call of it counts for nothing, so that recursion ends.
        self.sizes.insert(body.id(), 0);
        let mut size = body.tokens().len().saturating_sub(2);
        for call in body.descendants().filter(|node| node.kind() == Kind::Call && depth < MOST_DEPTH) {
            let callee = call.symbol().map(|function| signature(self.tree, self.tree.declaration(function)));
            if let Some(&callee) = callee.and_then(|callee| self.bodies.get(&callee)) {
                size += self.size(callee, depth + 1)?;
            }
            if size > limits::SHADER_WORDS {
                return Err(too_many(call.lexeme().line, "with each call written out"));
            }
        }
        self.sizes.insert(body.id(), size);
        Ok(size)
    }
}
