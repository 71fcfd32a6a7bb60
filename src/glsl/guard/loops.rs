//! A shader's loops: finding them, cutting them short, and telling those that plainly end.

use crate::glsl::{
    Type,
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
    let (first, bound) = (counter.child_of(Kind::Initializer)?.child(0)?.value()?, comparison.child(1)?);
    // Only a primitive's inputs have no length of their own, and none has more than a triangle with its neighbours.
    let of_primitive =
        bound.child(0).filter(|array| bound.kind() == Kind::Length && !array.data_type().lengths.is_empty());
    let past_last = bound.value().or(of_primitive.map(|_| 6.0))? + f64::from(comparison.text() == "<=");
    let stride = match step.text() {
        "++" => 1.0,
        "+=" => step.child(1)?.value().filter(|stride| *stride >= 1.0)?,
        _ => return None,
    };
    let is_plain = counter.data_type().numeric().is_some_and(Type::is_integer)
        && matches!(comparison.text(), "<" | "<=")
        && past_last + stride <= i32::MAX.into()
        && is_counter(comparison.child(0))
        && is_counter(step.child(0))
        && !body?.written().into_iter().any(|part| is_counter(part.variable()));
    is_plain.then_some(((past_last - first) / stride).ceil() as u64)
}
