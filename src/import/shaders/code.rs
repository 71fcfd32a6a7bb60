//! What a shader's text says about the names in it, read once.

use std::{collections::HashMap, sync::Arc};

use crate::{
    glsl::{
        Declaration, Dialect, Storage, Token, TokenKind, declarations, tokens,
        tree::{Kind, Node, Tree},
    },
    preset::{Stage, Text},
};

#[derive(Clone)]
pub struct Code {
    /// The shader's text, with all that it includes.
    pub text: Text,
    /// `None` where the shader has no `#version` line.
    pub version: Option<Dialect>,
    /// Whether the shader has a function `main`; a variable of that name does not count.
    pub has_main: bool,
    pub tree: Arc<Tree>,
    declarations: Vec<Declaration>,
    /// Every word that is not a member's name, in any branch of an `#if`, and how often it stands there.
    words: HashMap<String, usize>,
}

impl Code {
    pub fn new(text: Text, stage: Stage) -> Self {
        let (mut words, mut before, mut has_version, mut has_main) = (HashMap::new(), "", false, false);
        for token in tokens(&text).filter(Token::is_code) {
            if token.kind == TokenKind::Word && before != "." {
                *words.entry(token.text.to_owned()).or_default() += 1;
            }
            // `main` may stand under a macro that the playground defines.
            has_main |= (before, token.text) == ("void", "main");
            has_version |= token.directive() == Some("version");
            before = token.text;
        }
        // A wrong `#version` is the driver's to refuse.
        let version = has_version.then(|| Dialect::of(&text).unwrap_or(Dialect { version: 330, es: false }));
        Self {
            tree: Tree::of(&text),
            declarations: declarations(&text, stage),
            text,
            version,
            has_main,
            words,
        }
    }

    /// The code as it reads once this macro is defined.
    pub fn defining(&self, name: &str, stage: Stage) -> Self {
        let text = format!("#define {name}\n{}", &*self.text);
        Self { tree: Tree::of(&text), declarations: declarations(&text, stage), ..self.clone() }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    /// Whether a name that is declared is also used.
    pub fn mentions_again(&self, name: &str) -> bool {
        self.words.get(name).is_some_and(|&times| times > 1)
    }

    pub fn initializes(&self, uniform: &str) -> bool {
        self.tree
            .all(Kind::Initializer)
            .filter_map(Node::parent)
            .any(|name| name.text() == uniform && name.is(&["uniform"]))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(String::as_str)
    }

    /// Whether the name is declared as a variable at any depth, a function or a macro.
    pub fn declares(&self, name: &str) -> bool {
        self.tree.symbols().iter().any(|symbol| self.tree.name(symbol) == name)
            || self.tree.macros().iter().any(|definition| self.tree.spelling(&definition.name) == name)
    }

    pub fn uses_undeclared(&self, name: &str) -> bool {
        self.mentions(name) && !self.declares(name)
    }

    /// Whether the name is declared as an input, an output or a uniform.
    pub fn declares_global(&self, name: &str) -> bool {
        self.declarations.iter().any(|global| global.name == name)
    }

    pub fn globals(&self, storage: Storage) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |global| global.storage == storage)
    }

    pub fn has_inputs(&self) -> bool {
        self.globals(Storage::In).next().is_some()
    }

    /// Whether a name that is declared only under a macro is also used without that.
    pub fn needs(&self, name: &str, under: &str) -> bool {
        self.mentions(under) && self.tree.all(Kind::Name).any(|node| node.text() == name)
    }
}
