//! Shaders that do not compile. Each guess at the cause is a rewriting, and the compiler says if it was right.

mod dialect;
mod wording;

use std::fmt::Display;

pub use wording::drivers_words;
use wording::{named, quoted};

use super::source::{self, code, is_near, renamed, rewritten, spliced};
use crate::{
    explain::{Case, Finding, Fix, Rule, rule::rules},
    glsl::{Dialect, Message, Severity, Token, TokenKind, tokens, tree::Tree, words},
    preset::Stage,
    scene::Plan,
};

rules! {
    "Compiling";
    Error STRAY_CHARACTER "stray-character" "GLSL is plain ASCII. Web pages, slides and word processors put in no-break spaces, curly quotes and long minus signs that look the same.";
    Error NO_PRECISION "missing-precision" "In GLSL ES a fragment shader has no default precision for floats, so it must state one before it uses any.";
    Error INT_FOR_FLOAT "int-for-float" "GLSL ES never converts an int to a float by itself: `1` is an int, and only `1.0` is a float.";
    Error OTHER_DIALECT "other-dialect" "WebGL 1 says `attribute`, `varying` and `gl_FragColor`. From GLSL ES 3.00 on they are `in`, `out` and an output of your own. `#version` decides, and with none it is WebGL 1.";
    Error MISSPELT "misspelt-name" "A name must be declared before it is used, and spelt the same way each time, capitals included.";
    Error SEMICOLON "missing-semicolon" "Every statement ends with `;`. The compiler notices only at the next word, which is often on the next line.";
    Error DOES_NOT_COMPILE "does-not-compile" "Until every stage compiles and they link, there is no program to draw with. Later errors often only follow from the first.";
}

/// A compile costs about a millisecond, and this many is still no wait.
const MOST_TRIALS: usize = 12;

fn errors(plan: &Plan, draw: usize) -> impl Iterator<Item = &Message> {
    plan.draws[draw].program.latest.messages.iter().filter(|message| message.severity == Severity::Error)
}

/// The compiler's first error, and the text that guesses at its cause rewrite.
struct CompileError<'c, 'a, 'l> {
    case: &'c Case<'a, 'l>,
    stage: Stage,
    /// The included file that the error is in, if it is in one. The source is that file's.
    file: Option<&'c str>,
    source: &'c str,
    line: u32,
    message: &'c Message,
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let message = errors(&case.plan, case.index).next()?;
    let Some(stage) = message.stage else {
        // A compiler may take such a character for the end of the text, and leave the linker to complain.
        return case.draw().stages().find_map(|(stage, _)| {
            CompileError { case, stage, file: None, source: case.glsl(stage)?, line: 0, message }
                .stray_character()
        });
    };
    let (at, line) = message.place(case.index, &case.planned().program.latest.sources);
    let (file, wrapper) = (at.included(), case.draw().wrappers.of(stage));
    let source = file.map_or(case.glsl(stage), |file| Some(&**case.preset().included(file).ok()?));
    // A wrapper is not the user's to mend, and has settled the dialect already.
    let guess = source.filter(|_| file.is_none() || file != wrapper).and_then(|source| {
        let error = CompileError { case, stage, file, source, line: line.unwrap_or(1), message };
        let of_dialect = [CompileError::no_versions, CompileError::other_dialect, CompileError::no_precision];
        let of_dialect = of_dialect.into_iter().filter(|_| file.or(wrapper).is_none());
        let others = [
            CompileError::hlsl,
            CompileError::misspelt,
            CompileError::int_for_float,
            CompileError::semicolon,
        ];
        error.stray_character().or_else(|| of_dialect.chain(others).find_map(|guess| guess(&error)))
    });
    guess
        .or_else(|| super::emitting::too_many_vertices(case))
        .or_else(|| drivers_words(&case.plan, case.index, true))
}

impl CompileError<'_, '_, '_> {
    fn finding(&self, rule: &'static Rule, title: impl Into<String>, detail: impl Display) -> Finding {
        let detail = format!(
            "{detail} The driver says: {}",
            quoted(self.message.text.lines().next().unwrap_or_default())
        );
        Finding::new(rule, self.case.at(self.stage.field()).including(self.file), title, detail)
            .on_line(self.line)
    }

    /// The fix, if with it the first error is gone: the stage compiles, or fails only further down.
    fn cure(&self, label: impl Into<String>, text: String) -> Option<Fix> {
        let added = text.lines().count().saturating_sub(self.source.lines().count()) as u32;
        let fix = match self.file.map(str::to_owned) {
            Some(file) => Fix::new(label, move |preset| preset.set_included(&file, text.as_str().into())),
            None => self.case.glsl_fix(label, self.stage, text),
        };
        let fixed = self.case.with(&fix);
        let mut left = errors(&fixed.plan, fixed.index).filter(|error| error.stage == Some(self.stage));
        left.all(|error| error.line > Some(self.message.line.unwrap_or(1) + added)).then_some(fix)
    }

    fn on_its_line(&self) -> impl Iterator<Item = Token<'_>> {
        // A statement may start a line or two before the place that the driver names.
        let code = code(self.source);
        let first = code.iter().position(|token| token.line >= self.line).unwrap_or(code.len());
        let start = code[..first]
            .iter()
            .rposition(|token| matches!(token.text, ";" | "{" | "}"))
            .map_or(0, |at| at + 1);
        let end = code
            .iter()
            .position(|token| token.line >= self.line && token.text == ";")
            .map_or(self.line, |at| code[at].line);
        code.into_iter().skip(start).take_while(move |token| token.line <= end)
    }

    fn stray_character(&self) -> Option<Finding> {
        let plain = |token: &Token<'_>| match token
            .text
            .chars()
            .next()
            .filter(|c| !c.is_ascii() && token.kind == TokenKind::Symbol)?
        {
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
                Some(("an invisible character", ""))
            }
            c if c.is_whitespace() => Some(("a no-break space", " ")),
            '\u{2212}' | '\u{2010}'..='\u{2015}' => Some(("a typographic minus sign", "-")),
            '\u{2018}'..='\u{201f}' => Some(("a curly quotation mark", "")),
            '×' | '∗' => Some(("a multiplication sign", "*")),
            '；' | '\u{37e}' => Some(("a semicolon from another alphabet", ";")),
            _ => None,
        };
        let stray =
            tokens(self.source).find(|token| token.kind == TokenKind::Symbol && !token.text.is_ascii())?;
        let (what, code_point) = (
            plain(&stray).map_or("a character that is not ASCII", |(what, _)| what),
            u32::from(stray.text.chars().next()?),
        );
        let text = rewritten(self.source, |token| plain(token).map(|(_, plain)| plain.to_owned()));
        let fix = self.cure("Put plain characters in", text);
        let detail = format!("It is U+{code_point:04X}, and probably came from a web page or a slide.");
        let finding = self.finding(STRAY_CHARACTER, format!("Line {} has {what}", stray.line), detail);
        (fix.is_some() || stray.line <= self.line).then(|| finding.on_token(&stray).with_fix(fix))
    }

    fn no_precision(&self) -> Option<Finding> {
        let (dialect, code) = (Dialect::of(self.source)?, code(self.source));
        let is_stated = code.windows(3).any(|words| words[0].text == "precision" && words[2].text == "float");
        let first = code.first().filter(|_| dialect.es && self.stage == Stage::Fragment && !is_stated)?;
        let fix = self.cure(
            "Add `precision highp float;`",
            source::inserted_before(self.source, first.start, "precision highp float;"),
        )?;
        let title = "The fragment shader states no precision for floats";
        let finding = self.finding(NO_PRECISION, title, format!("{dialect} needs one."));
        Some(finding.with_fix(fix))
    }

    fn int_for_float(&self) -> Option<Finding> {
        let integers: Vec<Token<'_>> = self
            .on_its_line()
            .filter(|token| token.text.bytes().all(|byte| byte.is_ascii_digit()))
            .take(MOST_TRIALS)
            .collect();
        let is_index = |token: &Token<'_>| self.source[..token.start].trim_end().ends_with('[');
        let all: Vec<Token<'_>> = integers.iter().copied().filter(|token| !is_index(token)).collect();
        all.chunks(1).chain((all.len() > 1).then_some(&all[..])).find_map(|chosen| {
            let text = rewritten(self.source, |token| {
                chosen.iter().any(|integer| integer.start == token.start).then(|| format!("{}.0", token.text))
            });
            let (Token { text: number, line, .. }, dialect) =
                (chosen[0], Dialect::of(self.case.expanded(self.stage)?)?);
            let label =
                if chosen.len() == 1 { &format!("Write `{number}.0`") } else { "Write them as floats" };
            let fix = self.cure(label, text)?;
            let title = format!("`{number}` is an int, where a float is needed");
            let finding = self.finding(INT_FOR_FLOAT, title, format!("{dialect} does not convert it."));
            Some(finding.on_word(line, number).with_fix(fix))
        })
    }

    fn misspelt(&self) -> Option<Finding> {
        let (written, code) = (code(self.source), code(self.case.expanded(self.stage)?));
        let is_known = |word: &str| words::all().any(|known| known == word);
        let quoted: Vec<&str> = named(&self.message.text).collect();
        let tree = Tree::of(self.case.expanded(self.stage)?);
        let is_declared = |word: &str| tree.symbols().iter().any(|symbol| tree.name(symbol) == word);
        let mut suspects: Vec<Token<'_>> = self
            .on_its_line()
            .filter(|token| {
                token.kind == TokenKind::Word && !is_known(token.text) && !is_declared(token.text)
            })
            .collect();
        suspects.sort_by_key(|token| !quoted.contains(&token.text));
        let mut names: Vec<&str> =
            code.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect();
        words::all().for_each(|word| names.push(word));
        names.sort_unstable();
        names.dedup();
        let mut guesses: Vec<(&Token<'_>, &str)> = Vec::new();
        for suspect in suspects.iter().take(MOST_TRIALS) {
            let mut near: Vec<&str> =
                names.iter().copied().filter(|name| is_near(suspect.text, name)).collect();
            near.sort_by_key(|name| (strsim::damerau_levenshtein(suspect.text, name), !is_declared(name)));
            guesses.extend(near.into_iter().take(4).map(|name| (suspect, name)));
        }
        guesses.into_iter().take(MOST_TRIALS).find_map(|(wrong, right)| {
            // The mistake may be in the declaration, if what is used here is the name that everything else knows.
            let (case, draw) = (self.case, self.case.draw());
            let mut others = draw
                .stages()
                .filter(|(stage, _)| *stage != self.stage)
                .filter_map(|(stage, _)| case.glsl(stage));
            let elsewhere =
                draw.attributes.iter().any(|attribute| attribute.name.as_deref() == Some(wrong.text))
                    || draw.uniforms.contains_key(wrong.text)
                    || others.any(|other| source::mentions(other, wrong.text));
            let (wrong, right) = match written
                .iter()
                .find(|token| token.text == right)
                .filter(|_| elsewhere && is_declared(right))
            {
                Some(declaration) => (declaration, wrong.text),
                None => (wrong, right),
            };
            let fix = self.cure(format!("Write `{right}`"), renamed(self.source, wrong.text, right))?;
            let title = format!("`{}` is misspelt", wrong.text);
            let finding = self.finding(MISSPELT, title, format!("It compiles as `{right}`."));
            Some(finding.on_token(wrong).with_fix(fix))
        })
    }

    fn semicolon(&self) -> Option<Finding> {
        let code = code(self.source);
        let line_ends = code
            .windows(2)
            .filter(|pair| pair[0].line < pair[1].line || pair[1].text == "}")
            .map(|pair| pair[0]);
        let open: Vec<Token<'_>> = line_ends
            .filter(|token| token.line <= self.line && !matches!(token.text, ";" | "{" | ","))
            .collect();
        open.iter().rev().take(2).find_map(|last| {
            let fix = self.cure("Add it", spliced(self.source, last.span().end..last.span().end, ";"))?;
            let title = format!("A `;` is missing at the end of line {}", last.line);
            let finding = self.finding(SEMICOLON, title, "It compiles with one.");
            Some(finding.on_token(last).with_fix(fix))
        })
    }
}
