//! The driver's own messages, with a plain sentence for the commonest.

use super::{DOES_NOT_COMPILE, errors};
use crate::{
    explain::Finding,
    glsl::{Message, TokenKind, tokens},
    preset::{Choice, FieldPath, Stage},
    scene::Plan,
};

/// The first error as the driver put it, after a plain sentence where one is known.
pub fn drivers_words(plan: &Plan, draw: usize, with_help: bool) -> Option<Finding> {
    let message @ Message { stage, text, .. } = errors(plan, draw).next()?;
    let (at, line) = message.place(draw, &plan.draws[draw].program.latest.sources);
    let is_empty = |stage| {
        plan.draws[draw]
            .program
            .latest
            .sources
            .get(stage)
            .is_some_and(|text| !tokens(text).any(|token| token.is_code()))
    };
    let title = match (stage, line) {
        (_, Some(line)) if let Some(file) = at.included() => format!("`{file}` has an error at line {line}"),
        (Some(stage), _) if is_empty(*stage) => format!("The {} shader is empty", stage.field()),
        (Some(stage), Some(line)) => format!("The {} shader has an error at line {line}", stage.field()),
        (Some(stage), None) => format!("The {} shader cannot be used", stage.field()),
        (None, _) => "The shaders do not link".to_owned(),
    };
    // A linker names no line, but often a stage.
    let named_stage =
        || Stage::ALL.iter().copied().find(|stage| text.starts_with(&format!("{} shader", stage.field())));
    let at = named_stage()
        .filter(|_| stage.is_none())
        .map_or(at, |stage| FieldPath::draw(draw).field(stage.field()));
    let detail = plain_sentence(text)
        .filter(|_| with_help && !stage.is_some_and(is_empty))
        .map_or(quoted(text), |plain| format!("{plain} The driver says: {}", quoted(text)));
    Some(Finding {
        word: named(text).next().map(str::to_owned),
        ..Finding::new(DOES_NOT_COMPILE, at, title, detail).on_line(line)
    })
}

/// Mesa opens a quotation with a backtick and closes it with an apostrophe.
pub fn quoted(text: &str) -> String {
    let mut is_open = false;
    let mark = |c: char| {
        let is_mark = c == '`' || (c == '\'' && is_open);
        is_open ^= is_mark;
        if is_mark { '`' } else { c }
    };
    text.chars().map(mark).collect()
}

/// The words that a message quotes.
pub fn named(text: &str) -> impl Iterator<Item = &str> {
    let quotes = text.split(['`', '\'', '"']).skip(1).step_by(2);
    quotes
        .filter_map(|quote| tokens(quote).next().filter(|token| token.kind == TokenKind::Word))
        .map(|token| token.text)
}

fn plain_sentence(text: &str) -> Option<&'static str> {
    const SENTENCES: [(&[&str], &str); 14] = [
        (
            &["undeclared", "undefined variable"],
            "A name is used before it is declared, or is spelt differently here.",
        ),
        (
            &["no function with name"],
            "No function has this name. One of your own must be written above its first use.",
        ),
        (
            &["no matching", "unable to find compatible"],
            "The function exists, but not for arguments of these types.",
        ),
        (
            &["too few components", "not enough data", "too little data"],
            "The constructor is given fewer numbers than its type holds.",
        ),
        (
            &["too many parameters", "too many arguments", "too much data"],
            "The constructor is given more numbers than its type holds.",
        ),
        (
            &["cannot be assigned", "cannot convert", "incompatible types"],
            "The two sides of `=` have different types.",
        ),
        (
            &["size mismatch", "operands to arithmetic", "wrong operand types", "implicitly convert"],
            "The two sides of an operator have types that do not go together.",
        ),
        (&["swizzle", "field selection"], "The vector has no such component; a `vec2` has only `x` and `y`."),
        (
            &["read-only", "l-value required", "non-lvalue"],
            "Inputs, uniforms and constants cannot be assigned to. Copy it into a variable first.",
        ),
        (&["redeclared", "redefinition", "conflicts with previous"], "This name is declared twice."),
        (
            &["unexpected end of file", "unexpected $end", "premature eof"],
            "The text ends too early, so a closing bracket is missing.",
        ),
        (
            &["lacks `main", "missing main", "no program defined"],
            "Every stage needs a function `void main()`.",
        ),
        (&["expecting newline"], "Only a comment may follow this directive on its line."),
        (
            &["syntax error"],
            "The compiler did not expect this here. Look for a missing `;` or bracket just before it.",
        ),
    ];
    let text = text.to_lowercase();
    SENTENCES
        .iter()
        .find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)))
        .map(|(_, sentence)| *sentence)
}
