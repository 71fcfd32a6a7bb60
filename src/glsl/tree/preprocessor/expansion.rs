//! Writing macros out.

use super::{Lexeme, MacroError, Preprocessor, Result};
use crate::{glsl::TokenKind, preset::limits};

impl Preprocessor {
    /// `depth` counts the arguments that the code stands in.
    pub(super) fn expand(&mut self, mut pending: Vec<Lexeme>, depth: usize) -> Result<Vec<Lexeme>> {
        // The next token is the last. Each macro that was begun here ends when only so many are left.
        pending.reverse();
        let (mut done, mut ends) = (Vec::with_capacity(pending.len()), Vec::new());
        while let Some(mut name) = pending.pop() {
            self.leave(&mut ends, pending.len());
            self.spend(1, &name)?;
            let found = self.find(&mut name, &mut pending);
            let Some((index, (arguments, end))) = found.zip(self.arguments(found, &mut pending, &name)?)
            else {
                done.push(name);
                continue;
            };
            if self.active.len() + depth >= limits::SHADER_BRACKETS {
                return Err((name.line, MacroError::TooDeep));
            }
            if !arguments.is_empty() {
                self.leave(&mut ends, pending.len());
            }
            let mut body = self.substitute(index, &arguments, &name, depth)?;
            let guess = name.guess.or_else(|| self.guess(index, &name, &arguments));
            for lexeme in &mut body {
                lexeme.guess = guess.or(lexeme.guess);
                (lexeme.span, lexeme.is_from_macro) = (name.span.start..end.max(name.span.end), true);
            }
            body.iter_mut().take(1).for_each(|first| first.follows_space = name.follows_space);
            self.active.push(index);
            ends.push(pending.len());
            pending.extend(body.into_iter().rev());
        }
        self.active.truncate(self.active.len() - ends.len());
        Ok(done)
    }

    /// Notes how a macro is used, if only the driver knows its definition.
    fn guess(&mut self, index: usize, name: &Lexeme, arguments: &[Vec<Lexeme>]) -> Option<u32> {
        let mut text = Some(self.text(name)).filter(|name| self.uncertain.contains(*name))?.to_owned();
        if self.output.macros[index].parameters.is_some() {
            let word = |run: &[Lexeme]| {
                run[0].guess.map_or(self.text(&run[0]), |guess| &self.output.guesses[guess as usize])
            };
            let spelt = |argument: &Vec<Lexeme>| {
                argument.chunk_by(Lexeme::is_of_one_guess).map(word).collect::<Vec<_>>().join(" ")
            };
            text += &format!("({})", arguments.iter().map(spelt).collect::<Vec<_>>().join(", "));
        }
        self.work += text.len();
        self.output.guesses.push(text);
        Some(self.output.guesses.len() as u32 - 1)
    }

    fn leave(&mut self, ends: &mut Vec<usize>, left: usize) {
        while ends.pop_if(|end| *end > left).is_some() {
            self.active.pop();
        }
    }

    fn spend(&mut self, tokens: usize, at: &Lexeme) -> Result<()> {
        self.work += tokens;
        if self.work > limits::SHADER_WORDS { Err((at.line, MacroError::TooLarge)) } else { Ok(()) }
    }

    /// The user's macro that a token calls. One of the language's own, or `defined`, becomes its number.
    fn find(&mut self, name: &mut Lexeme, pending: &mut Vec<Lexeme>) -> Option<usize> {
        if name.kind != TokenKind::Word || name.is_blocked {
            return None;
        }
        let (mut word, mut number) = (name.clone(), None);
        if self.condition.is_some() && self.text(name) == "defined" {
            let is_bracketed = pending.pop_if(|next| self.text(next) == "(").is_some();
            word = pending.pop()?;
            pending.pop_if(|_| is_bracketed);
            number = Some(self.is_defined(self.text(&word)).into());
        }
        let text = self.text(&word);
        let number = number
            .or(self.predefined_value(text).map(|value| if text == "__LINE__" { name.line } else { value }));
        let index = self.defined.get(text).copied().filter(|_| number.is_none());
        self.condition = self.condition.map(|is_undecided| is_undecided || self.is_unknown(self.text(&word)));
        number.inspect(|number| self.respell(name, &number.to_string()));
        name.is_blocked = index.is_some_and(|index| self.active.contains(&index));
        index.filter(|_| !name.is_blocked)
    }

    /// Takes a macro's arguments off what is pending, and gives them and the byte at which they end. `None` where it
    /// needs some and has none.
    fn arguments(
        &mut self,
        index: Option<usize>,
        pending: &mut Vec<Lexeme>,
        name: &Lexeme,
    ) -> Result<Option<(Vec<Vec<Lexeme>>, usize)>> {
        if index.is_none_or(|index| self.output.macros[index].parameters.is_none()) {
            return Ok(Some((Vec::new(), 0)));
        }
        let (mut arguments, mut depth): (Vec<Vec<Lexeme>>, _) = (Vec::new(), 0);
        for at in (0..pending.len()).rev() {
            self.spend(1, name)?;
            let text = self.text(&pending[at]);
            depth += i32::from(text == "(") - i32::from(text == ")");
            match (text, depth, arguments.last_mut()) {
                ("(" | ",", 1, _) => arguments.push(Vec::new()),
                (.., None) => break,
                (_, 0, _) => return Ok(pending.drain(at..).next().map(|close| (arguments, close.span.end))),
                (.., Some(argument)) => argument.push(pending[at].clone()),
            }
        }
        Ok(None)
    }

    /// A macro's body with the arguments put in, and the words around each `##` joined.
    fn substitute(
        &mut self,
        index: usize,
        arguments: &[Vec<Lexeme>],
        name: &Lexeme,
        depth: usize,
    ) -> Result<Vec<Lexeme>> {
        let (mut made, mut expanded): (Vec<Lexeme>, _) = (Vec::new(), vec![None; arguments.len()]);
        let mut last_length = 0;
        for at in 0..self.output.macros[index].body.len() {
            let definition = &self.output.macros[index];
            let is_paste =
                |at: usize| definition.body.get(at).is_some_and(|lexeme| self.text(lexeme) == "##");
            let (is_joined, is_raw) =
                (is_paste(at.wrapping_sub(1)), is_paste(at.wrapping_sub(1)) || is_paste(at + 1));
            if is_paste(at) {
                continue;
            }
            let word = Lexeme { line: name.line, ..definition.body[at].clone() };
            let mut parameters = definition.parameters.iter().flatten().take(arguments.len());
            let mut part = match parameters.position(|parameter| self.text(parameter) == self.text(&word)) {
                Some(nth) if is_raw => arguments[nth].clone(),
                Some(nth) => match &expanded[nth] {
                    Some(argument) => Vec::clone(argument),
                    None => expanded[nth].insert(self.expand(arguments[nth].clone(), depth + 1)?).clone(),
                },
                None => vec![word.clone()],
            };
            self.spend(part.len() + arguments.len() / 8, name)?;
            part.iter_mut().take(1).for_each(|first| first.follows_space = word.follows_space);
            let is_joined = is_joined && last_length > 0;
            last_length = part.len() + usize::from(is_joined);
            if let Some(last) = made.last_mut().filter(|_| is_joined && !part.is_empty()) {
                let joined = [self.text(last), self.text(&part.remove(0))].concat();
                self.spend(joined.len(), name)?;
                self.respell(last, &joined);
                last.is_blocked = false;
            }
            made.extend(part);
        }
        Ok(made)
    }
}
