//! Follows `#if` and `#define`, and gives the tokens that the compiler sees. Includes have been put in before.

mod expansion;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::{Kind, constant, parser::Parser};
use crate::glsl::{Dialect, Scalar, Token, TokenKind, tokens};

const OPERATORS: [&str; 22] = [
    "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "<<=", ">>=", "##",
];

/// A token of code. An operator of several characters is one.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub kind: TokenKind,
    /// Where its letters are: in the code, in a macro's definition, or past the source if the preprocessor made it.
    pub spelling: Range<usize>,
    /// Its place in the source, or that of the whole use of the macro that it comes from.
    pub span: Range<usize>,
    pub line: u32,
    pub is_from_macro: bool,
    /// It comes from a macro that the driver may define otherwise. This is a place in [`Preprocessed::guesses`].
    pub(super) guess: Option<u32>,
    pub(super) follows_space: bool,
    /// It names a macro that it has come out of, and so is not expanded again.
    pub(super) is_blocked: bool,
}

pub struct Macro {
    pub name: Lexeme,
    /// The whole directive.
    pub span: Range<usize>,
    /// `None` for one without brackets.
    pub parameters: Option<Vec<Lexeme>>,
    body: Vec<Lexeme>,
}

#[derive(Clone, Copy, Debug)]
pub enum MacroError {
    TooLarge,
    TooDeep,
}

/// What to do about an `#if` that depends on the driver's own macros.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Undecided {
    #[default]
    KeepAll,
    /// They are all defined as 1, or none is.
    Assume { defined: bool },
}

#[derive(Default)]
pub struct Preprocessed {
    /// The source, and then the words that the preprocessor made.
    pub text: String,
    pub source_length: usize,
    pub lexemes: Vec<Lexeme>,
    pub macros: Vec<Macro>,
    pub directives: Vec<Range<usize>>,
    pub skipped: Vec<Range<usize>>,
    pub has_undecided: bool,
    /// Each use of a macro that an undecided branch defines, with its arguments.
    pub guesses: Vec<String>,
    pub error: Option<(u32, MacroError)>,
}

/// An open `#if`.
#[derive(Clone, Copy)]
struct Branch {
    is_kept: bool,
    /// Whether no later branch can be taken.
    is_last: bool,
    is_undecided: bool,
}

#[derive(Default)]
struct Preprocessor {
    output: Preprocessed,
    undecided: Undecided,
    /// The language's own macros.
    predefined: Vec<(&'static str, u32)>,
    /// Places in the output's macros.
    defined: HashMap<String, usize>,
    /// The names that an undecided branch has defined or undefined.
    uncertain: HashSet<String>,
    branches: Vec<Branch>,
    /// While a condition is expanded: whether it has met a name that only the driver knows.
    condition: Option<bool>,
    /// The macros that are being expanded.
    active: Vec<usize>,
    /// How many tokens have been looked at, which bounds the time as well as the result.
    work: usize,
}

pub fn run(source: &str, undecided: Undecided) -> Preprocessed {
    let all: Vec<Token<'_>> = tokens(source).collect();
    let Dialect { version, es } = Dialect::from_tokens(&all).unwrap_or(Dialect { version: 330, es: false });
    let flags =
        [("GL_ES", es), ("GL_FRAGMENT_PRECISION_HIGH", es), ("GL_core_profile", !es && version >= 150)];
    let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| (name, 1));
    let mut preprocessor = Preprocessor {
        output: Preprocessed {
            text: source.to_owned(),
            source_length: source.len(),
            ..Preprocessed::default()
        },
        undecided,
        predefined: flags.chain([("__VERSION__", version), ("__FILE__", 0), ("__LINE__", 0)]).collect(),
        ..Preprocessor::default()
    };
    let mut runs = all.chunk_by(|a, b| a.in_directive == b.in_directive);
    let error = runs.try_for_each(|run| preprocessor.follow(run)).err();
    let (end, line) = (source.len(), all.last().map_or(1, |last| last.line));
    let last = Token { kind: TokenKind::Space, text: "", start: end, line, in_directive: false };
    preprocessor.output.lexemes.push(Lexeme::new(&last, true));
    Preprocessed { error, ..preprocessor.output }
}

type Result<T> = std::result::Result<T, (u32, MacroError)>;

impl Lexeme {
    pub(super) fn is_of_one_guess(&self, other: &Self) -> bool {
        self.guess.is_some() && self.guess == other.guess
    }

    fn new(token: &Token<'_>, follows_space: bool) -> Self {
        let (spelling, span) = (token.span(), token.span());
        Self {
            kind: token.kind,
            spelling,
            span,
            line: token.line,
            is_from_macro: false,
            guess: None,
            follows_space,
            is_blocked: false,
        }
    }
}

impl Preprocessor {
    fn text(&self, lexeme: &Lexeme) -> &str {
        &self.output.text[lexeme.spelling.clone()]
    }

    /// Gives a token other letters, which are not in the source.
    fn respell(&mut self, lexeme: &mut Lexeme, text: &str) {
        let start = self.output.text.len();
        self.output.text += text;
        lexeme.spelling = start..self.output.text.len();
        lexeme.kind = tokens(text).next().map_or(TokenKind::Symbol, |token| token.kind);
    }

    fn lexemes(&mut self, run: &[Token<'_>]) -> Vec<Lexeme> {
        let (mut lexemes, mut follows_space): (Vec<Lexeme>, _) = (Vec::with_capacity(run.len()), false);
        for token in run.iter().filter(|token| token.text != "\\\n") {
            let last = lexemes.last_mut().filter(|_| !follows_space && token.is_code());
            match last.filter(|last| is_continued(self.text(last), last.kind, token)) {
                Some(last) if last.spelling.end == token.start => {
                    (last.spelling.end, last.span.end) = (token.span().end, token.span().end);
                }
                // A backslash has joined two lines in the middle of a word.
                Some(last) => {
                    self.respell(last, &[self.text(last), token.text].concat());
                    last.span.end = token.span().end;
                }
                None if token.is_code() => lexemes.push(Lexeme::new(token, follows_space)),
                None => {}
            }
            follows_space = !token.is_code();
        }
        lexemes
    }

    fn is_kept(&self) -> bool {
        self.branches.last().is_none_or(|branch| branch.is_kept)
    }

    /// `run` is one directive, or all the code between two.
    fn follow(&mut self, run: &[Token<'_>]) -> Result<()> {
        let (span, was_kept) = (run[0].start..run[run.len() - 1].span().end, self.is_kept());
        if let Some(name) = run[0].directive() {
            let arguments = self.lexemes(&run[1..]);
            self.directive(name, arguments, span.clone())?;
        } else if was_kept {
            let code = self.lexemes(run);
            let expanded = self.expand(code, 0)?;
            self.output.lexemes.extend(expanded);
        }
        if !was_kept && !self.is_kept() {
            self.output.skipped.push(span);
        } else if run[0].in_directive {
            self.output.directives.push(span);
        }
        Ok(())
    }

    fn directive(&mut self, name: &str, arguments: Vec<Lexeme>, span: Range<usize>) -> Result<()> {
        let first = arguments.first().map_or("", |first| self.text(first)).to_owned();
        let outer = self.branches.last().copied();
        let is_undecided = outer.is_some_and(|outer| outer.is_undecided);
        match name {
            "if" | "ifdef" | "ifndef" | "elif" | "else" => {
                let earlier = if name.starts_with("el") { self.branches.pop() } else { None };
                let is_over = !self.is_kept() || earlier.is_some_and(|earlier| earlier.is_last);
                let holds = match name {
                    _ if is_over => Some(false),
                    "else" => Some(true),
                    "if" | "elif" => self.holds(arguments)?,
                    _ => (!self.is_unknown(&first)).then(|| self.is_defined(&first) == (name == "ifdef")),
                };
                self.output.has_undecided |= holds.is_none();
                self.branches.push(Branch {
                    is_kept: holds != Some(false),
                    is_last: is_over || holds == Some(true),
                    is_undecided: is_undecided || holds.is_none(),
                });
            }
            "endif" => _ = self.branches.pop(),
            "define" | "undef" if self.is_kept() => {
                self.uncertain.extend(is_undecided.then(|| first.clone()));
                self.defined.remove(&first);
                if let Some(definition) = self.definition(&arguments, span).filter(|_| name == "define") {
                    self.defined.insert(first, self.output.macros.len());
                    self.output.macros.push(definition);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn definition(&self, arguments: &[Lexeme], span: Range<usize>) -> Option<Macro> {
        let (name, rest) = arguments.split_first()?;
        let has_brackets = rest.first().is_some_and(|open| self.text(open) == "(" && !open.follows_space);
        let close = rest.iter().position(|lexeme| self.text(lexeme) == ")").filter(|_| has_brackets);
        let names =
            |close| rest[..close].iter().filter(|lexeme| lexeme.kind == TokenKind::Word).cloned().collect();
        let body = rest[close.map_or(0, |close| close + 1)..].to_vec();
        Some(Macro { name: name.clone(), span, parameters: close.map(names), body })
    }

    fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name) || self.predefined_value(name).is_some()
    }

    fn predefined_value(&self, name: &str) -> Option<u32> {
        let known =
            self.predefined.iter().find(|(predefined, _)| *predefined == name).map(|(_, value)| *value);
        known.or((self.undecided == Undecided::Assume { defined: true } && is_drivers(name)).then_some(1))
    }

    /// Whether only the driver can say what a macro of this name is.
    fn is_unknown(&self, name: &str) -> bool {
        self.undecided == Undecided::KeepAll
            && ((is_drivers(name) && !self.is_defined(name)) || self.uncertain.contains(name))
    }

    /// `None` where only the driver can say.
    fn holds(&mut self, condition: Vec<Lexeme>) -> Result<Option<bool>> {
        self.condition = Some(false);
        let condition = self.expand(condition, 0)?;
        if self.condition.take() == Some(true) {
            return Ok(None);
        }
        let (parser, mut values) =
            (Parser::new(&self.output.text, &condition).whole_expression(), Vec::new());
        for node in &parser.nodes {
            let text = condition.get(node.key).map_or("", |key| self.text(key));
            let operand = |nth| values[parser.children[node.children.start + nth]];
            let value: Option<f64> = match node.kind {
                Kind::Literal => constant::literal(text).1,
                Kind::Parentheses => operand(0),
                Kind::Unary => Option::and_then(operand(0), |value| constant::unary(text, value)),
                Kind::Binary => constant::binary(text, operand(0), operand(1)),
                // A name that is no macro counts as 0.
                _ => Some(0.0),
            };
            values.push(value.map(|value| constant::cast(value, Scalar::Int)));
        }
        Ok(Some(values.pop().flatten().is_some_and(|value| value != 0.0)))
    }
}

fn is_drivers(name: &str) -> bool {
    name.starts_with("GL_") && name != "GL_ES"
}

fn is_continued(start: &str, kind: TokenKind, next: &Token<'_>) -> bool {
    match (kind, next.kind) {
        (TokenKind::Symbol, TokenKind::Symbol) => {
            "+-<>=&|^#".contains(next.text)
                && OPERATORS.iter().any(|operator| operator.strip_prefix(start) == Some(next.text))
        }
        (TokenKind::Word | TokenKind::Number, TokenKind::Word) => true,
        (_, TokenKind::Number) => kind != TokenKind::Symbol && !next.text.starts_with('.'),
        _ => false,
    }
}
