//! The numbers, vectors and matrices that a piece of code has just given values to.

use crate::glsl::{
    Scalar,
    tree::{DataType, Kind, Node, Rewriter, Tree},
};

/// How many elements of an array are followed, and how many parts of one variable in all.
const MOST_ELEMENTS: u32 = 16;
const MOST_PARTS: usize = 64;

/// A variable, or a part of one.
pub struct Target<'a> {
    pub variable: &'a str,
    pub line: u32,
    pub leaves: Vec<Leaf>,
}

/// A number, vector or matrix within a variable.
#[derive(Clone)]
pub struct Leaf {
    pub name: String,
    pub expression: String,
    /// `if (…)` for each array that may be too short to have it.
    pub condition: String,
}

impl<'a> Target<'a> {
    pub fn declared(tree: &Tree, declarator: Node<'a>) -> Self {
        let (variable, line) = (declarator.text(), declarator.lexeme().line);
        Self { variable, line, leaves: leaves(tree, declarator.data_type(), variable, variable) }
    }

    /// What code declares with a value, and then what else it writes to.
    pub fn all_in(tree: &Tree, plain: &Rewriter<'_>, code: Node<'a>) -> Vec<Self> {
        let initialized =
            code.descendants().filter(|node| node.kind() == Kind::Initializer).filter_map(Node::parent);
        let mut targets: Vec<Self> = initialized.map(|declarator| Self::declared(tree, declarator)).collect();
        let written = code.written().into_iter().filter_map(|part| Self::written(tree, plain, part));
        let written: Vec<Self> =
            written.filter(|new| targets.iter().all(|declared| declared.variable != new.variable)).collect();
        targets.extend(written);
        targets
    }

    /// Follows elements and members, but gives a vector or a matrix whole.
    fn written(tree: &Tree, plain: &Rewriter<'_>, written: Node<'a>) -> Option<Self> {
        let (variable, mut part) = (written.variable()?, written.variable()?);
        while let Some(inner) =
            part.parent().filter(|_| part != written && part.data_type().numeric().is_none())
        {
            // An index that does something must not be worked out a second time.
            if inner.child(1).is_some_and(has_effect) {
                break;
            }
            part = inner;
        }
        let path = plain.text_of(part.tokens());
        let path = path[plain.lead(part.tokens().start).len()..].replace('\n', " ");
        Some(Self {
            variable: variable.text(),
            line: variable.lexeme().line,
            leaves: leaves(tree, part.data_type(), &path, &path),
        })
    }
}

fn has_effect(expression: Node<'_>) -> bool {
    !expression.written().is_empty()
        || expression.descendants().any(|node| node.kind() == Kind::Call && node.symbol().is_some())
}

/// `name` is for the user, and `expression` for the compiler.
pub fn leaves(tree: &Tree, data_type: &DataType, name: &str, expression: &str) -> Vec<Leaf> {
    let whole = Leaf { name: name.to_owned(), expression: expression.to_owned(), condition: String::new() };
    let (mut found, mut pending) = (Vec::new(), vec![(data_type.clone(), whole)]);
    for _ in 0..MOST_PARTS {
        let Some((data_type, leaf)) = pending.pop() else { break };
        let Leaf { name, expression, condition } = &leaf;
        let parts: Vec<(DataType, Leaf)> = match data_type.lengths.first() {
            Some(length) => {
                let element = |index| {
                    let (expression, condition) = match length {
                        Some(_) => (format!("{expression}[{index}]"), condition.clone()),
                        // The compiler knows the length, and refuses a constant index past it.
                        None => (
                            format!("{expression}[{index} % {expression}.length()]"),
                            format!("{condition}if ({index} < {expression}.length()) "),
                        ),
                    };
                    (data_type.element(), Leaf { name: format!("{name}[{index}]"), expression, condition })
                };
                (0..length.unwrap_or(u32::MAX).min(MOST_ELEMENTS)).map(element).collect()
            }
            None => {
                let members = tree.members(&data_type).take(MOST_PARTS).map(|member| {
                    let [name, expression] =
                        [name, expression].map(|owner| format!("{owner}.{}", tree.name(member)));
                    (member.data_type.clone(), Leaf { name, expression, condition: condition.clone() })
                });
                members.collect()
            }
        };
        pending.extend(parts.into_iter().rev());
        found.extend(data_type.numeric().filter(|numeric| numeric.scalar != Scalar::Double).map(|_| leaf));
    }
    found
}
