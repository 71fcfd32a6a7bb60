//! One cause, and what would mend it.

use std::{fmt, sync::Arc};

use super::Rule;
use crate::{
    glsl::{Severity, Token},
    preset::{Attribute, Data, Draw, FieldPath, Preset, Text},
    scene::Picture,
};

/// One cause of a wrong picture. In every text here, names and code stand in backticks.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The field to change.
    pub at: FieldPath,
    /// The 1-based line, in a field that holds text, and the word on it to underline.
    pub line: Option<u32>,
    pub word: Option<String>,
    /// The cause in a few words, with no full stop.
    pub title: String,
    /// The evidence, in this preset's own numbers.
    pub detail: String,
    pub fix: Option<Fix>,
    /// The picture, with the pixels that it affects marked.
    pub pixels: Option<Picture>,
    /// What else is wrong only because of it.
    pub consequences: Vec<String>,
}

impl Finding {
    pub fn new(
        rule: &'static Rule,
        at: FieldPath,
        title: impl Into<String>,
        detail: impl Into<String>,
    ) -> Self {
        let (title, detail) = (title.into(), detail.into());
        Self {
            rule,
            severity: rule.severity,
            at,
            line: None,
            word: None,
            title,
            detail,
            fix: None,
            pixels: None,
            consequences: Vec::new(),
        }
    }

    pub(super) fn on_line(self, line: impl Into<Option<u32>>) -> Self {
        Self { line: line.into(), ..self }
    }

    pub(super) fn on_word(self, line: impl Into<Option<u32>>, word: &str) -> Self {
        Self { line: line.into(), word: Some(word.to_owned()), ..self }
    }

    pub(super) fn on_token(self, token: &Token<'_>) -> Self {
        self.on_word(token.line, token.text)
    }

    pub(super) fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    /// Lowers the severity, for a case that is as likely to be meant as not.
    pub(super) fn into_note(self) -> Self {
        Self { severity: Severity::Note, ..self }
    }

    pub fn message(&self) -> String {
        format!("{}. {}", self.title, self.detail).trim_end().to_owned()
    }
}

/// A change to the preset that was explained, or to that with earlier findings' fixes made.
#[derive(Clone)]
pub struct Fix {
    pub label: String,
    change: Arc<dyn Fn(&mut Preset) + Send + Sync>,
    /// The picture once it is made.
    pub preview: Option<Picture>,
}

impl Fix {
    pub fn apply(&self, preset: &mut Preset) {
        (self.change)(preset);
    }

    pub(super) fn new(
        label: impl Into<String>,
        change: impl Fn(&mut Preset) + Send + Sync + 'static,
    ) -> Self {
        Self { label: label.into(), change: Arc::new(change), preview: None }
    }

    pub(super) fn draw(
        label: impl Into<String>,
        draw: usize,
        change: impl Fn(&mut Draw) + Send + Sync + 'static,
    ) -> Self {
        Self::new(label, move |preset| change(&mut preset.draws[draw]))
    }

    pub(super) fn attribute(
        label: impl Into<String>,
        draw: usize,
        row: usize,
        change: impl Fn(&mut Attribute) + Send + Sync + 'static,
    ) -> Self {
        // An earlier fix that was to add this row may have been passed over.
        Self::draw(label, draw, move |draw| draw.attributes.get_mut(row).into_iter().for_each(&change))
    }

    pub(super) fn numbers(label: impl Into<String>, buffer: usize, text: Text) -> Self {
        Self::new(label, move |preset| preset.buffers[buffer].data = Data::Numbers(text.clone()))
    }

    /// Both changes, under this one's label.
    pub(super) fn and(self, other: Self) -> Self {
        Self::new(self.label.clone(), move |preset| [&self, &other].iter().for_each(|fix| fix.apply(preset)))
    }
}

impl fmt::Debug for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}
