//! The vectors of a shader that can be drawn as arrows, and what a variable is worked out from.

use std::collections::{HashMap, HashSet};

use crate::glsl::{
    Scalar, Type,
    tree::{Kind, Node, SymbolKind, Tree},
};

/// Each `vec3` that can be named at the end of `main`, in the order of the source. That takes in members, as in `light.place`.
pub fn vectors(source: &str) -> Vec<String> {
    let (tree, vec3) = (Tree::of(source), Some(Type::vector(Scalar::Float, 3)));
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let visible = tree.main().into_iter().flat_map(|main| tree.visible(main.tokens().end - 1));
    for symbol in
        visible.filter(|symbol| symbol.kind != SymbolKind::Function && seen.insert(tree.name(symbol)))
    {
        let (name, data_type) = (tree.name(symbol), &symbol.data_type);
        found.extend((data_type.numeric() == vec3).then(|| name.to_owned()));
        if symbol.kind == SymbolKind::Variable && data_type.lengths.is_empty() {
            let members: Vec<_> =
                tree.members(data_type).filter(|it| it.data_type.numeric() == vec3).collect();
            found.extend(members.iter().rev().map(|member| format!("{name}.{}", tree.name(member))));
        }
    }
    found.reverse();
    found
}

/// The names of all that can reach a variable or a member, its own included. It goes by names, and not by the order of
/// statements, so it may give too many.
pub fn reads<'a>(tree: &'a Tree, name: &'a str) -> HashSet<&'a str> {
    let mut givers: HashMap<&str, Vec<Node<'_>>> = HashMap::new();
    for node in tree.nodes() {
        let (target, value) = match node.kind() {
            Kind::Declarator => (Some(node), node.child_of(Kind::Initializer)),
            Kind::Assignment => (node.child(0).and_then(named_part), node.child(1)),
            Kind::Jump => (node.ancestors().find(|outer| outer.kind() == Kind::Function), node.child(0)),
            _ => continue,
        };
        if let Some((target, value)) = target.zip(value) {
            givers.entry(target.text()).or_default().push(value);
        }
    }
    let (mut found, mut pending) = (HashSet::new(), vec![name.rsplit('.').next().unwrap_or(name)]);
    while let Some(name) = pending.pop() {
        if found.insert(name) {
            let nodes = givers.get(name).into_iter().flatten().flat_map(|value| value.descendants());
            let names =
                nodes.filter(|node| matches!(node.kind(), Kind::Name | Kind::Type) || is_field(*node));
            pending.extend(names.map(Node::text));
        }
    }
    found
}

/// What an assignment is known by: the member in `light.place.x`, and the variable in `p.x`.
fn named_part(target: Node<'_>) -> Option<Node<'_>> {
    let mut owners = std::iter::successors(Some(target), |part| part.child(0));
    owners.find(|&part| part.kind() == Kind::Name || is_field(part))
}

/// Whether it picks a member of a struct or a block, and no components.
fn is_field(node: Node<'_>) -> bool {
    node.kind() == Kind::Member && node.child(0).is_some_and(|owner| owner.data_type().numeric().is_none())
}
