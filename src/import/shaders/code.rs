//! What a shader's text says about the names in it, read once.

use std::collections::{HashMap, HashSet};

use crate::{
    glsl::{Declaration, Dialect, Storage, Token, TokenKind, declarations, tokens, words},
    preset::{Stage, Text},
};

#[derive(Clone)]
pub struct Code {
    /// With all that it includes.
    pub text: Text,
    /// `None` where it has no `#version` line.
    pub version: Option<Dialect>,
    /// The function, and not a variable of that name.
    pub has_main: bool,
    declarations: Vec<Declaration>,
    /// Every word that is not a member's name, and how often it stands there.
    words: HashMap<String, usize>,
    /// The uniforms that have an initializer.
    initialized: HashSet<String>,
    /// Variables at any depth, functions and macros.
    declared: HashSet<String>,
}

impl Code {
    pub fn new(text: Text, stage: Stage) -> Self {
        let declarations = declarations(&text, stage);
        let mut declared: HashSet<String> = declarations.iter().map(|own| own.name.clone()).collect();
        let (mut words, mut initialized, mut has_version) = (HashMap::new(), HashSet::new(), false);
        let (mut before, mut is_in_uniform, mut has_main) = ("", false, false);
        for token in tokens(&text).filter(Token::is_code) {
            if token.kind == TokenKind::Word && before != "." {
                *words.entry(token.text.to_owned()).or_default() += 1;
            }
            if token.kind == TokenKind::Word && (before == "define" || words::is_type(before)) {
                declared.insert(token.text.to_owned());
            }
            is_in_uniform = token.text == "uniform" || (is_in_uniform && token.text != ";");
            initialized.extend((is_in_uniform && token.text == "=").then(|| before.to_owned()));
            has_main |= (before, token.text) == ("void", "main");
            has_version |= token.directive() == Some("version");
            before = token.directive().unwrap_or(token.text);
        }
        // A wrong `#version` is the driver's to refuse.
        let version = has_version.then(|| Dialect::of(&text).unwrap_or(Dialect { version: 330, es: false }));
        Self { text, version, has_main, declarations, words, initialized, declared }
    }

    /// With the declarations that count once this macro is defined.
    pub fn defining(&self, name: &str, stage: Stage) -> Self {
        Self {
            declarations: declarations(&format!("#define {name}\n{}", &*self.text), stage),
            ..self.clone()
        }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    /// Whether a name that is declared is also used.
    pub fn mentions_again(&self, name: &str) -> bool {
        self.words.get(name).is_some_and(|&times| times > 1)
    }

    pub fn initializes(&self, uniform: &str) -> bool {
        self.initialized.contains(uniform)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(String::as_str)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    pub fn uses_undeclared(&self, name: &str) -> bool {
        self.mentions(name) && !self.declares(name)
    }

    /// As an input, an output or a uniform.
    pub fn declares_global(&self, name: &str) -> bool {
        self.declarations.iter().any(|own| own.name == name)
    }

    pub fn globals(&self, storage: Storage) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |own| own.storage == storage)
    }

    pub fn has_inputs(&self) -> bool {
        self.globals(Storage::In).next().is_some()
    }

    /// Whether a name that is declared only under a macro is also used where no `#if` asks for that.
    pub fn needs(&self, name: &str, under: &str) -> bool {
        let (mut asks, mut is_in_condition) = (Vec::new(), false);
        let is_unguarded = |token: Token<'_>| {
            match token.directive() {
                Some("if" | "ifdef" | "ifndef") => asks.push(false),
                Some("endif") => _ = asks.pop(),
                _ => {}
            }
            is_in_condition =
                token.directive().map_or(is_in_condition && token.in_directive, |own| own.contains("if"));
            asks.last_mut().into_iter().for_each(|own| *own |= is_in_condition && token.text == under);
            token.text == name && !asks.contains(&true)
        };
        self.mentions(under) && tokens(&self.text).any(is_unguarded)
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        tokens(&self.text).filter(Token::is_code).collect()
    }
}
