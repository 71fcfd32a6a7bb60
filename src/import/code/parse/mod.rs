//! Tokens to a tree, forgivingly. What cannot be read becomes one `Unreadable` node, and since
//! brackets are paired beforehand, it never takes more with it than the statement or item it is in.

mod c;
mod expression;
mod function;
mod list;
mod literal;
mod operand;
mod python;
mod rust;
mod statement;
mod types;

use super::{Kind, Language, Name, Node, Source, Span, Token, TokenKind, among, macros::Macros};

/// How deep a tree may be.
const MOST_DEPTH: usize = 200;

/// Parses the files of one program, which share their macros.
pub struct Parsers<'s> {
    source: &'s Source,
    macros: Macros<'s>,
    /// Places such as `0.5 -0.5` in a list, where a lost comma makes one number of two.
    pub lost_commas: Vec<Span>,
    /// Brackets that are never closed.
    pub unclosed: Vec<Span>,
}

impl<'s> Parsers<'s> {
    pub fn new(source: &'s Source) -> Self {
        Self { source, macros: Macros::new(&source.text), lost_commas: Vec::new(), unclosed: Vec::new() }
    }

    pub fn program(&mut self, within: Span) -> Node {
        let mut parser = self.parser(within);
        Node { kind: Kind::Sequence(parser.statements()), at: within }
    }

    /// Statements if the text has any, or else the items of a list that has lost its brackets.
    pub fn fragment(&mut self, within: Span) -> Node {
        let mut parser = self.parser(within);
        let outside = std::iter::successors(Some(0), |&at| Some(parser.after(at)));
        let outside: Vec<usize> = outside.take_while(|&at| at < parser.limit).collect();
        let declares = |&at: &usize| match parser.text(at) {
            "=" | "return" | "struct" | "function" | "def" => true,
            ";" => at + 1 < parser.limit,
            "{" => at > 0 && parser.tokens[at - 1].kind == TokenKind::Word,
            _ => false,
        };
        let kind = match outside.iter().any(declares) {
            true => Kind::Sequence(parser.statements()),
            false => {
                parser.limit -= usize::from(parser.limit > 0 && parser.text(parser.limit - 1) == ";");
                parser.lines_end_items = true;
                Kind::List(parser.items(false))
            }
        };
        Node { kind, at: within }
    }

    fn parser(&mut self, within: Span) -> Parser<'_> {
        let language = self.source.language(within);
        let tokens = self.macros.code(within, language);
        let notes = (&mut self.lost_commas, &mut self.unclosed);
        Parser::new(&self.source.text, tokens, language, &self.macros.packed, notes)
    }
}

struct Parser<'p> {
    source: &'p str,
    language: Language,
    tokens: Vec<Token>,
    /// For an opening bracket, where its closing one is; 0 for any other token.
    partners: Vec<u32>,
    packed: &'p [&'p str],
    lost_commas: &'p mut Vec<Span>,
    at: usize,
    /// Where the innermost brackets close.
    limit: usize,
    depth: usize,
    /// Trying one reading and then another could otherwise take time that grows as powers do.
    fuel: usize,
    /// Whether a line's end ends what is being read, as in Python outside brackets.
    lines_end_items: bool,
    /// Whether the text has no commas at all, so that spaces part its numbers.
    is_spaced: bool,
    /// Whether a `{` starts a block and not a struct, as in Rust's conditions.
    in_condition: bool,
}

impl<'p> Parser<'p> {
    fn new(
        source: &'p str,
        tokens: Vec<Token>,
        language: Language,
        packed: &'p [&'p str],
        (lost_commas, unclosed): (&'p mut Vec<Span>, &mut Vec<Span>),
    ) -> Self {
        let (mut partners, mut open, mut is_spaced) = (vec![0; tokens.len()], Vec::new(), true);
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Symbol) {
            match source.as_bytes()[token.text.start as usize] {
                b'(' | b'[' | b'{' => open.push(at),
                b')' | b']' | b'}' => open.pop().into_iter().for_each(|open| partners[open] = at as u32),
                b',' | b'=' => is_spaced = false,
                _ => {}
            }
        }
        for at in open {
            partners[at] = tokens.len() as u32;
            unclosed.push(tokens[at].at);
        }
        Self {
            source,
            language,
            partners,
            packed,
            lost_commas,
            at: 0,
            limit: tokens.len(),
            depth: 0,
            fuel: 1000 + 50 * tokens.len(),
            lines_end_items: language == Language::Python,
            is_spaced,
            in_condition: false,
            tokens,
        }
    }

    fn token(&self) -> Option<Token> {
        self.tokens[..self.limit].get(self.at).copied()
    }

    /// Empty past the limit.
    fn text(&self, at: usize) -> &'p str {
        self.tokens[..self.limit].get(at).map_or("", |token| &self.source[token.text.range()])
    }

    fn peek(&self) -> &'p str {
        self.text(self.at)
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens[..self.limit].get(at).is_some_and(|token| token.kind == TokenKind::Word)
    }

    fn is_done(&self) -> bool {
        self.at >= self.limit
    }

    fn at_line_start(&self) -> bool {
        self.token().is_none_or(|token| token.starts_line)
    }

    /// Whether the end of a line has ended what is being read.
    fn is_cut_off(&self) -> bool {
        self.is_done() || (self.lines_end_items && self.at_line_start())
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_here = self.peek() == text;
        self.at += usize::from(is_here);
        is_here
    }

    fn eat_any(&mut self, words: &str) -> bool {
        let is_here = !self.is_done() && among(self.peek(), words);
        self.at += usize::from(is_here);
        is_here
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn word(&mut self) -> Option<Name> {
        let word = self.is_word(self.at).then(|| self.peek().into())?;
        self.at += 1;
        Some(word)
    }

    /// The token after this one, or after the brackets that it opens.
    fn after(&self, at: usize) -> usize {
        (self.partners.get(at).map_or(at, |&partner| at.max(partner as usize)) + 1).min(self.limit)
    }

    fn skip(&mut self) {
        self.at = self.after(self.at);
    }

    fn skip_to(&mut self, words: &str) {
        while !self.is_done() && !among(self.peek(), words) {
            self.skip();
        }
    }

    /// Reads inside the brackets that open here, and goes on after them whatever comes of it.
    fn group<T>(&mut self, open: &str, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (close, next) = (*self.partners.get(self.at)? as usize, self.after(self.at));
        self.expect(open)?;
        let outer = (self.limit, self.lines_end_items, self.in_condition);
        (self.limit, self.lines_end_items, self.in_condition) = (close.min(self.limit), false, false);
        let inside = self.nested(read).filter(|_| self.is_done());
        (self.limit, self.lines_end_items, self.in_condition) = outer;
        self.at = next;
        inside
    }

    /// Every recursion passes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let depth = self.depth;
        let result = self.deepen().and_then(|()| read(self));
        self.depth = depth;
        result
    }

    fn deepen(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        self.depth += 1;
        (self.depth < MOST_DEPTH).then_some(())
    }

    /// Goes back to where it was if this reading fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = self.nested(read);
        if result.is_none() {
            self.fuel = self.fuel.saturating_sub(self.at.saturating_sub(start));
            self.at = start;
        }
        result
    }

    /// A node of the tokens from `start` up to here.
    fn node(&self, start: usize, kind: Kind) -> Node {
        let place = |at: usize| self.tokens.get(at).or(self.tokens.last()).map(|token| token.at);
        let first = place(start).unwrap_or_default();
        let end = place(self.at.saturating_sub(1)).map_or(0, |last| last.end).max(first.start);
        Node { kind, at: Span { end, ..first } }
    }

    fn nothing(&self) -> Node {
        self.node(self.at, Kind::Nothing)
    }
}
