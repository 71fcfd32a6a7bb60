//! The matrices that a vertex shader multiplies a position by, found by following `gl_Position` backwards.

use std::collections::HashSet;

use super::{FactorSlots, START, variables::reads};
use crate::{
    glsl::{
        Scalar, Storage, storage,
        tree::{Kind, Node, Rewriter, Tree},
    },
    preset::Stage,
};

/// A longer chain is not followed.
const MOST_FACTORS: usize = 8;

/// Only so many words of a factor are looked up.
const MOST_WORDS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chain {
    /// In the order in which they are applied.
    pub factors: Vec<Factor>,
    /// The attribute that the position starts from, and the first line of `main` that names it.
    pub start: Option<(String, Option<u32>)>,
    /// The line that sets `gl_Position`.
    pub last_line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    /// As it is written, such as `model` or `rotation(time)`.
    pub text: String,
    /// The variable whose value it is a factor of, such as `mvp`.
    pub part_of: Option<String>,
    /// The names of all that it is worked out from.
    pub reads: HashSet<String>,
    pub line: u32,
}

impl Chain {
    pub fn of(source: &str) -> Self {
        let tree = Tree::of(source);
        let (products, plain) = (products(&tree), Rewriter::new(&tree));
        let factors = products.iter().flat_map(|product| {
            product.matrices.iter().map(|&(matrix, part_of)| Factor {
                text: written(&plain, matrix).split_whitespace().collect::<Vec<_>>().join(" "),
                part_of: part_of.map(|name| name.text().to_owned()),
                reads: matrix
                    .descendants()
                    .filter(|node| matches!(node.kind(), Kind::Name | Kind::Type))
                    .take(MOST_WORDS)
                    .flat_map(|name| reads(&tree, name.text()))
                    .map(str::to_owned)
                    .collect(),
                line: product.node.lexeme().line,
            })
        });
        let first_use = |input: Node<'_>| {
            let names_it =
                |node: &Node<'_>| node.kind() == Kind::Name && node.symbol_id() == input.symbol_id();
            Some(tree.main()?.descendants().find(names_it)?.lexeme().line)
        };
        let last = tree.all(Kind::Name).rfind(|name| name.text() == "gl_Position");
        Self {
            factors: factors.collect(),
            start: start(&tree).map(|input| (input.text().to_owned(), first_use(input))),
            last_line: last.map(|name| name.lexeme().line),
        }
    }
}

/// Puts `vertexlabKeep` round the start, and round each factor and what goes into it and comes out. Gives how many
/// factors there are.
pub(super) fn mark(tree: &Tree, text: &mut Rewriter<'_>) -> usize {
    let (plain, mut factors) = (Rewriter::new(tree), 0);
    for Product { node, matrices, vector } in products(tree) {
        // The vector may hold an earlier product, which has been marked by now.
        let mut marked = written(text, vector);
        for (matrix, _) in matrices {
            let (FactorSlots { input, output, columns }, matrix) =
                (FactorSlots::of(factors), written(&plain, matrix));
            marked = format!(
                "vertexlabKeep({output}, vertexlabKeep({columns}, {matrix}) * vertexlabKeep({input}, {marked}))"
            );
            factors += 1;
        }
        for token in node.tokens().skip(1) {
            text.set(token, "");
            text.set_lead(token, "");
        }
        text.set(node.tokens().start, marked);
    }
    if let Some((main, input)) = tree.main().zip(start(tree)) {
        text.insert_after(main.key(), &format!(" vertexlabKeep({START}, {});", input.text()));
    }
    factors
}

fn written(text: &Rewriter<'_>, node: Node<'_>) -> String {
    text.text_of(node.tokens())[text.lead(node.tokens().start).len()..].to_owned()
}

/// The declarator of the input that `gl_Position` is most likely to start from.
fn start(tree: &Tree) -> Option<Node<'_>> {
    let read = reads(tree, "gl_Position");
    let globals =
        tree.symbols().iter().filter(|symbol| symbol.is_global).map(|symbol| tree.declaration(symbol));
    let inputs = globals.filter(|&global| {
        is_vector(global)
            && storage(global, Stage::Vertex) == Some(Storage::In)
            && read.contains(global.text())
    });
    inputs.min_by_key(|input| !["pos", "vert"].iter().any(|word| input.text().to_lowercase().contains(word)))
}

/// Matrices times a vector.
struct Product<'a> {
    node: Node<'a>,
    /// From right to left, each with the variable that it stands in.
    matrices: Vec<(Node<'a>, Option<Node<'a>>)>,
    vector: Node<'a>,
}

/// The products that lead to `gl_Position`, the first first.
fn products(tree: &Tree) -> Vec<Product<'_>> {
    let Some(main) = tree.main() else { return Vec::new() };
    let (mut found, mut next) = (Vec::new(), last_value(main, "gl_Position", usize::MAX));
    while let Some(node) = next {
        next = match Product::of(main, node) {
            Some(product) => Some(found.push_mut(product).vector),
            None if node.kind() == Kind::Name => last_value(main, node.text(), node.tokens().start),
            None => main_operand(node),
        };
    }
    found.reverse();
    let is_short = found.iter().map(|product| product.matrices.len()).sum::<usize>() <= MOST_FACTORS;
    if is_short { found } else { Vec::new() }
}

impl<'a> Product<'a> {
    fn of(main: Node<'a>, node: Node<'a>) -> Option<Self> {
        let operands = (node.kind() == Kind::Binary).then(|| operands(node))?;
        let (&vector, matrices) = operands.split_first()?;
        if matrices.is_empty() || !is_vector(vector) || !matrices.iter().all(|&matrix| is_square(matrix)) {
            return None;
        }
        let mut pending: Vec<_> = matrices.iter().rev().map(|&matrix| (matrix, None)).collect();
        let mut matrices = Vec::new();
        while let Some((matrix, part_of)) = pending.pop() {
            match parts(main, matrix)
                .filter(|parts| matrices.len() + pending.len() + parts.len() <= MOST_FACTORS)
            {
                Some(parts) => pending.extend(parts.into_iter().rev().map(|part| (part, Some(matrix)))),
                None => matrices.push((matrix, part_of)),
            }
        }
        Some(Self { node, matrices, vector })
    }
}

/// What is multiplied together, from right to left.
fn operands(product: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![product]);
    while let Some(node) = pending.pop() {
        match (node.kind(), node.text()) {
            (Kind::Binary, "*") | (Kind::Parentheses, _) => pending.extend(node.children()),
            _ => found.push(node),
        }
    }
    found
}

/// The factors of a variable such as `mat4 mvp = projection * view * model;`, if they still hold where it is used.
fn parts<'a>(main: Node<'a>, variable: Node<'a>) -> Option<Vec<Node<'a>>> {
    let written: Vec<&str> = main.written().into_iter().filter_map(Node::variable).map(Node::text).collect();
    let is_fixed =
        |node: &Node<'_>| node.kind() == Kind::Name && is_square(*node) && !written.contains(&node.text());
    let value = last_value(main, Some(variable).filter(is_fixed)?.text(), variable.tokens().start)?;
    Some(operands(value)).filter(|parts| parts.len() > 1 && parts.iter().all(is_fixed))
}

/// The operand that an expression is a change of: `p` in `p + shift`, `2.0 * p`, `vec4(p, 1.0)` and `p.xyz`.
fn main_operand(node: Node<'_>) -> Option<Node<'_>> {
    let is_plain = matches!(node.kind(), Kind::Binary | Kind::Call | Kind::Member | Kind::Parentheses);
    node.children().find(|&child| is_plain && child.kind() != Kind::Type && is_vector(child))
}

/// What a variable was last given as a whole before a token. `None` if that was in a branch or a loop, which may not run.
fn last_value<'a>(main: Node<'a>, name: &str, before: usize) -> Option<Node<'a>> {
    let value_of = |node: Node<'a>| match node.kind() {
        Kind::Declarator if node.text() == name => node.child_of(Kind::Initializer)?.child(0),
        Kind::Assignment if node.text() == "=" => node
            .child(0)
            .filter(|target| target.kind() == Kind::Name && target.text() == name)
            .and(node.child(1)),
        _ => None,
    };
    let mut earlier = main.descendants().rev().filter(|node| node.tokens().end <= before);
    let (node, value) = earlier.find_map(|node| Some((node, value_of(node)?)))?;
    (node.parent()?.parent()? == main).then_some(value)
}

fn is_vector(node: Node<'_>) -> bool {
    node.data_type().numeric().is_some_and(|it| it.scalar == Scalar::Float && it.columns == 1 && it.rows > 1)
}

fn is_square(node: Node<'_>) -> bool {
    node.data_type()
        .numeric()
        .is_some_and(|it| it.scalar == Scalar::Float && it.columns == it.rows && it.rows > 1)
}
