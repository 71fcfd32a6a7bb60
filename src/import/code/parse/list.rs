//! What stands between commas: the items of arrays, records and calls.

use super::Parser;
use crate::import::code::{Kind, Language::*, Node, TokenKind, among, unquoted};

impl Parser<'_> {
    pub(super) fn list(&mut self, open: &str) -> Option<Node> {
        let start = self.at;
        let is_record = open == "{" && matches!(self.language, JavaScript | Rust);
        let kind = self.group(open, |this| {
            let repeated = (this.language == Rust).then(|| this.repeated()).flatten();
            Some(repeated.unwrap_or_else(|| {
                let mut items = this.items(is_record);
                match items.pop_if(|only| matches!(only.kind, Kind::Collect(_))) {
                    Some(comprehension) => comprehension.kind,
                    None => Kind::List(items),
                }
            }))
        })?;
        Some(self.node(start, kind))
    }

    /// The items in the round brackets that open here.
    pub(super) fn arguments(&mut self) -> Option<Vec<Node>> {
        self.group("(", |this| Some(this.items(false)))
    }

    /// Rust's `[value; count]`.
    fn repeated(&mut self) -> Option<Kind> {
        let start = self.at;
        self.skip_to(", ;");
        let has_count = self.peek() == ";";
        self.at = start;
        has_count.then_some(())?;
        let value = self.expression()?;
        self.expect(";")?;
        Some(Kind::Repeat(Box::new([value, self.expression()?])))
    }

    /// Everything up to the limit. In a record, a name alone is its own key.
    pub(super) fn items(&mut self, is_record: bool) -> Vec<Node> {
        let mut items = Vec::new();
        while !self.is_done() {
            let start = self.at;
            let item = self.item(is_record);
            let ends_well = self.peek() == "," || self.is_cut_off() || self.is_spaced;
            items.push(item.filter(|_| ends_well).unwrap_or_else(|| {
                self.at = start;
                self.skip_to(",");
                self.at = self.at.max(start + usize::from(self.peek() != ","));
                self.node(start, Kind::Unreadable)
            }));
            self.eat(",");
        }
        items
    }

    fn item(&mut self, is_record: bool) -> Option<Node> {
        let (start, token) = (self.at, self.token()?);
        let (first, second) = (self.peek(), self.text(start + 1));
        // The key, and how many tokens stand before its value.
        let key = match (first, second, self.language) {
            (_, ",", _) if !is_record => None,
            ("lambda", _, Python) => None,
            (_, ":", _) if token.kind == TokenKind::Text => Some((unquoted(first), 2)),
            (_, ":", _) | (_, "=", Python | Java) if token.kind != TokenKind::Symbol => {
                Some((first.to_owned(), 2))
            }
            (".", _, C) if self.text(start + 2) == "=" => Some((second.to_owned(), 3)),
            (_, "" | ",", _) if is_record && token.kind == TokenKind::Word => Some((first.to_owned(), 0)),
            _ => None,
        };
        let kind = if let Some((key, length)) = key {
            self.at += length;
            Kind::Keyed(key.into(), Box::new(self.expression()?))
        } else if first == "..." || (self.language == Python && among(first, "* **")) {
            self.at += 1;
            Kind::Spread(Box::new(self.expression()?))
        } else if let Some(method) = is_record.then(|| self.attempt(Self::method)).flatten() {
            Kind::Keyed(first.into(), Box::new(method))
        } else {
            let item = self.expression()?;
            if self.peek() != "for" || self.language != Python {
                return Some(item);
            }
            let item = self.node(start, Kind::Yield(Box::new(item)));
            Kind::Collect(Box::new(self.comprehension(item)?))
        };
        Some(self.node(start, kind))
    }
}
