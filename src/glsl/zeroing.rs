//! Starts variables at 0. WebGL promises that and desktop OpenGL does not, and short shaders lean on it.

use super::tree::{Kind, Rewriter, SymbolKind, Tree};

/// The source with a value for each number, vector and matrix that is declared without one, and for each
/// `out` parameter, on the same lines.
pub fn zeroed(source: &str) -> String {
    let tree = Tree::of(source);
    let mut text = Rewriter::new(&tree);
    for symbol in tree.symbols() {
        let (declarator, name) = (tree.declaration(symbol), tree.name(symbol));
        let Some(numeric) = symbol.data_type.numeric().and_then(|_| tree.declared_type(declarator.parent()?))
        else {
            continue;
        };
        let is_plain = |qualifier| matches!(tree.text(qualifier), "lowp" | "mediump" | "highp");
        let is_plain = declarator.qualifiers().is_some_and(|qualifiers| qualifiers.tokens().all(is_plain));
        match symbol.kind {
            SymbolKind::Variable if is_plain && declarator.child(0).is_none() => {
                text.insert_after(declarator.key(), &format!(" = {numeric}(0)"));
            }
            SymbolKind::Parameter if declarator.is(&["out"]) => {
                let function = declarator.ancestors().find(|outer| outer.kind() == Kind::Function);
                if let Some(body) = function.and_then(|function| function.child_of(Kind::Block)) {
                    text.insert_after(body.key(), &format!(" {name} = {numeric}(0);"));
                }
            }
            _ => {}
        }
    }
    text.finish()
}
