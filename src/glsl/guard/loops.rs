//! A shader's loops: finding them, cutting them short, and telling those that plainly end.

use crate::glsl::{
    Scalar, Type,
    tree::{Kind, Node, Rewriter, Tree},
};

/// The most turns that a shader's loops may make unguarded, if each is inside the others.
const MOST_TURNS: u64 = 32;

/// In source order.
pub fn all(tree: &Tree) -> Vec<Node<'_>> {
    let mut loops: Vec<Node<'_>> = tree.nodes().filter(|node| node.is_loop()).collect();
    loops.sort_by_key(|node| node.key());
    loops
}

/// Has a loop go on only for as long as `test` holds too.
pub fn only_while(text: &mut Rewriter<'_>, node: Node<'_>, test: &str) {
    let Some(condition) = node.child_of(Kind::Condition) else { return };
    // `while (bool more = next())`
    let declared = condition.descendants().find(|part| part.kind() == Kind::Initializer);
    match declared.unwrap_or(condition).child(0) {
        Some(expression) => text.wrap(expression.tokens(), &format!("{test} && ("), ")"),
        None => text.insert_before(condition.key(), test),
    }
}

/// When in doubt, they are not.
pub fn are_all_short(tree: &Tree) -> bool {
    let times = |so_far: u64, node| so_far.checked_mul(turns(node)?.max(1)).filter(|&all| all <= MOST_TURNS);
    tree.error_lines().next().is_none() && all(tree).into_iter().try_fold(1, times).is_some()
}

/// For a loop such as `for (int i = 0; i < 3; i++)`, whose body leaves the counter alone.
pub fn turns(node: Node<'_>) -> Option<u64> {
    let [start, condition, step, body] = [0, 1, 2, 3].map(|nth| node.child(nth));
    let (counter, comparison, step) =
        (start?.child_of(Kind::Declarator)?, condition?.child(0)?, step?.child(0)?);
    let is_counter =
        |part: Option<Node<'_>>| part.is_some_and(|name| name.symbol_id() == counter.symbol_id());
    let bound = comparison.child(1)?;
    // No primitive has more vertices than a triangle with its neighbours.
    let of_primitive = (bound.kind() == Kind::Length && bound.child(0)?.text() == "gl_in").then_some(6.0);
    let past_last = bound.value().or(of_primitive)? + f64::from(comparison.text() == "<=");
    let is_plain = counter.data_type().numeric() == Some(Type::vector(Scalar::Int, 1))
        && matches!((comparison.text(), step.text()), ("<" | "<=", "++"))
        && past_last <= i32::MAX.into()
        && is_counter(comparison.child(0))
        && is_counter(step.child(0))
        && !body?.written().into_iter().any(|part| is_counter(part.variable()));
    is_plain.then_some((past_last - counter.child_of(Kind::Initializer)?.child(0)?.value()?).ceil() as u64)
}
