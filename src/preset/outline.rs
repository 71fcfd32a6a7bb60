//! Where each value stands in a preset's text.

use std::ops::Range;

use ron2::{
    Span,
    ast::{self, Expr, StructBody},
};

use super::{FieldPath, path::Step};
use crate::lines;

/// A value's place in the text, and the places of the values inside it.
#[derive(Debug)]
pub struct Outline {
    pub(super) span: Range<usize>,
    /// What lies between the brackets, for a value that has them.
    pub(super) inside: Option<Range<usize>>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// A field's name or a map's key.
    pub key: Option<String>,
    /// From the key to the end of the value, `Some(…)` included.
    pub span: Range<usize>,
    pub value: Outline,
    pub comma: Option<usize>,
}

impl Outline {
    /// Only for text that reads as a preset: ron2 never gets to the end of brackets that are nested too deep.
    pub fn of(text: &str) -> Option<Self> {
        // ron reads `.5`, `1.` and `..=2`, but ron2 does not. Only places matter here, so a digit can stand in.
        let without_points = text.replace("..=", "000").replace('.', "0");
        Some(Self::from_expr(text, &ast::parse_document(&without_points).ok()?.value?))
    }

    /// Where a field is written, or what would hold it where the file leaves it out.
    /// `line_within` picks one line of a field that holds text.
    pub fn span(&self, text: &str, at: &FieldPath, line_within: Option<u32>) -> Range<usize> {
        let value = self.find(at);
        match (line_within, value.entries.as_slice()) {
            (Some(line), [only]) => {
                let Range { start, end } = only.value.span;
                let line = lines::span(&text[start..end], line);
                start + line.start..start + line.end
            }
            _ => value.span.clone(),
        }
    }

    fn find(&self, at: &FieldPath) -> &Self {
        let mut outline = self;
        for step in &at.0 {
            let entry = match step {
                Step::Field(name) => outline.position(name.name()),
                Step::Key(key) => outline.position(key),
                Step::Item(index) => Some(*index),
                Step::Included(_) => None,
            };
            match entry.and_then(|entry| outline.entries.get(entry)) {
                Some(entry) => outline = &entry.value,
                None => break,
            }
        }
        outline
    }

    /// Where a map repeats a key, the last one counts.
    pub(super) fn position(&self, key: &str) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.key.as_deref() == Some(key))
    }

    fn from_expr(text: &str, expr: &Expr<'_>) -> Self {
        let elements = |elements: &[ast::TupleElement<'_>]| {
            elements.iter().map(|element| Entry::new(text, None, &element.expr, &element.comma)).collect()
        };
        let fields = |fields: &[ast::StructField<'_>]| {
            let field = |field: &ast::StructField<'_>| {
                let key = (field.name.name.trim_start_matches("r#").to_owned(), &field.name.span);
                Entry::new(text, Some(key), &field.value, &field.comma)
            };
            fields.iter().map(field).collect()
        };
        let (open, entries) = match expr {
            Expr::Option(option) => match &option.value {
                Some(some) => return Self::from_expr(text, &some.expr),
                None => (None, Vec::new()),
            },
            Expr::Unit(unit) => (Some(&unit.span), Vec::new()),
            Expr::Seq(list) => (
                Some(&list.open_bracket),
                list.items.iter().map(|item| Entry::new(text, None, &item.expr, &item.comma)).collect(),
            ),
            Expr::Map(map) => {
                let entry = |entry: &ast::MapEntry<'_>| {
                    let span = entry.key.span();
                    let key = ron::from_str(&text[span.start_offset..span.end_offset]).unwrap_or_default();
                    Entry::new(text, Some((key, span)), &entry.value, &entry.comma)
                };
                (Some(&map.open_brace), map.entries.iter().map(entry).collect())
            }
            Expr::Tuple(tuple) => (Some(&tuple.open_paren), elements(&tuple.elements)),
            Expr::AnonStruct(record) => (Some(&record.open_paren), fields(&record.fields)),
            Expr::Struct(named) => match &named.body {
                Some(StructBody::Tuple(body)) => (Some(&body.open_paren), elements(&body.elements)),
                Some(StructBody::Fields(body)) => (Some(&body.open_brace), fields(&body.fields)),
                None => (None, Vec::new()),
            },
            _ => (None, Vec::new()),
        };
        let span = expr.span().start_offset..expr.span().end_offset;
        Self { inside: open.map(|open| open.start_offset + 1..span.end - 1), span, entries }
    }
}

impl Entry {
    /// Just past the entry's comma, if it has one.
    pub fn end(&self) -> usize {
        self.comma.map_or(self.span.end, |comma| comma + 1)
    }

    fn new(text: &str, key: Option<(String, &Span)>, value: &Expr<'_>, comma: &Option<Span>) -> Self {
        let start = key.as_ref().map_or(value.span(), |(_, span)| span).start_offset;
        Self {
            key: key.map(|(key, _)| key),
            span: start..value.span().end_offset,
            value: Outline::from_expr(text, value),
            comma: comma.as_ref().map(|comma| comma.start_offset),
        }
    }
}
