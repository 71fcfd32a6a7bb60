//! Writes edits into the text that a preset was read from, and leaves every other byte alone.

use std::ops::Range;

use super::{
    Outline, Preset,
    outline::Entry,
    read,
    write::{Group, Item, Node, Shape, ToNode, write},
};

/// `text`, which reads as `old`, changed as little as possible so that it reads as `new`.
pub fn patch(text: &str, old: &Preset, new: &Preset) -> String {
    let (had, wanted) = (old.node(), new.node());
    if had == wanted {
        return text.to_owned();
    }
    let patched = Outline::of(text).map(|outline| {
        let value = Patcher { text }.value(&outline, &had, &wanted);
        format!("{}{value}{}", &text[..outline.span.start], &text[outline.span.end..])
    });
    // The work matters more than its layout: never store text that reads as something else.
    patched
        .filter(|patched| read(patched).is_ok_and(|preset| preset.node() == wanted))
        .unwrap_or_else(|| write(new))
}

struct Patcher<'a> {
    text: &'a str,
}

/// An item of the new group, and the entry of the old text that it grew from.
struct Placed<'a> {
    item: &'a Item,
    origin: Option<(usize, &'a Node)>,
}

type Splice = (Range<usize>, String);

impl Patcher<'_> {
    fn value(&self, outline: &Outline, old: &Node, new: &Node) -> String {
        match (old, new, &outline.inside) {
            _ if old == new => self.text[outline.span.clone()].to_owned(),
            // Empty brackets have no layout to follow and no comment to keep.
            (Node::Group(old), Node::Group(new), Some(inside))
                if old.name == new.name && !self.text[inside.clone()].trim().is_empty() =>
            {
                self.splice(outline.span.clone(), self.group(outline, inside, old, new))
            }
            _ => new.to_ron(self.indent_at(outline.span.start)),
        }
    }

    fn group(&self, outline: &Outline, inside: &Range<usize>, old: &Group, new: &Group) -> Vec<Splice> {
        let placed = match new.shape {
            Shape::Record | Shape::Map => place_by_key(outline, old, new),
            Shape::Tuple | Shape::List => place_by_likeness(old, new),
        };
        // Fields stay where the file has them; a list's items take its places in their new order.
        let mut slots: Vec<usize> = placed.iter().filter_map(|p| Some(p.origin?.0)).collect();
        if new.shape == Shape::List {
            slots.sort_unstable();
        }

        let (mut splices, mut moves) = (Vec::new(), Vec::new());
        let mut additions = vec![Vec::new(); outline.entries.len() + 1];
        let (mut next_slots, mut after) = (slots.iter(), 0);
        for Placed { item, origin } in placed {
            match origin.and_then(|origin| Some((origin, *next_slots.next()?))) {
                Some(((from, old), slot)) => {
                    let value = self.value(&outline.entries[from].value, old, &item.value);
                    splices.push((outline.entries[slot].value.span.clone(), value));
                    moves.extend((from != slot).then_some((from, slot)));
                    after = slot + 1;
                }
                None => additions[after].push(item),
            }
        }

        let one_per_line = match outline.entries.last() {
            Some(last) => self.starts_line(last.span.start),
            None => self.text[inside.clone()].contains('\n'),
        };
        let indent = match outline.entries.last() {
            Some(last) => self.indent_at(last.span.start).to_owned(),
            None => format!("{}{}", self.indent_at(inside.start), super::write::INDENT),
        };
        for (after, items) in additions.iter().enumerate().filter(|(_, items)| !items.is_empty()) {
            let items: Vec<String> = items.iter().map(|item| item.to_ron(new.shape, &indent)).collect();
            let previous = after.checked_sub(1).map(|index| &outline.entries[index]);
            splices.extend(self.insertion(previous, inside, &items, one_per_line.then_some(&indent)));
        }
        let mut kept = vec![false; outline.entries.len()];
        slots.iter().for_each(|&slot| kept[slot] = true);
        for (index, entry) in outline.entries.iter().enumerate().filter(|(index, _)| !kept[*index]) {
            let previous = index.checked_sub(1).filter(|&i| kept[i] && additions[index].is_empty());
            splices.extend(self.removal(entry, previous.map(|i| &outline.entries[i])));
        }
        splices.extend(self.moved_comments(outline, inside, &moves).unwrap_or_default());
        splices
    }

    /// The comments above and beside an item move with it, where each moved item has its lines to itself.
    fn moved_comments(
        &self,
        outline: &Outline,
        inside: &Range<usize>,
        moves: &[(usize, usize)],
    ) -> Option<Vec<Splice>> {
        let comments = |index: usize| {
            let entry = &outline.entries[index];
            let gap_start = index.checked_sub(1).map_or(inside.start, |before| outline.entries[before].end());
            let gap = &self.text[gap_start..entry.span.start];
            let above = gap_start + gap.find('\n')? + 1..gap_start + gap.rfind('\n')? + 1;
            let beside = self.rest_of_line(entry.end());
            let is_plain = self.starts_line(entry.span.start)
                && !gap.contains("/*")
                && (beside.trim().is_empty() || beside.trim_start().starts_with("//"));
            is_plain.then(|| [above, entry.end()..entry.end() + beside.len()])
        };
        let mut splices = Vec::new();
        for &(from, to) in moves {
            splices.extend(
                comments(to)?.into_iter().zip(comments(from)?.map(|range| self.text[range].to_owned())),
            );
        }
        Some(splices)
    }

    fn insertion(
        &self,
        previous: Option<&Entry>,
        inside: &Range<usize>,
        items: &[String],
        line_indent: Option<&String>,
    ) -> Vec<Splice> {
        let insert = |at: usize, text: String| (at..at, text);
        let Some(indent) = line_indent else {
            return vec![match previous {
                Some(entry) => {
                    // A block comment after a value belongs to that value.
                    let gap = self.text[entry.span.end..entry.comma.unwrap_or(inside.end)].trim_end();
                    let at = entry.span.end + if gap.contains("//") { 0 } else { gap.len() };
                    insert(at, format!(", {}", items.join(", ")))
                }
                None => insert(inside.start, format!("{}, ", items.join(", "))),
            }];
        };
        let mut splices = Vec::new();
        let mut at = inside.start;
        if let Some(entry) = previous {
            at = entry.end();
            splices.extend(entry.comma.is_none().then(|| insert(at, ",".to_owned())));
        }
        // A comment at the end of the line belongs to what is already on it.
        let rest = self.rest_of_line(at);
        if rest.trim().is_empty() || rest.trim_start().starts_with("//") {
            at += rest.len();
        }
        splices.push(insert(at, items.iter().map(|item| format!("\n{indent}{item},")).collect()));
        splices
    }

    fn removal(&self, entry: &Entry, previous: Option<&Entry>) -> Vec<Splice> {
        // A comment may stand between a value and its comma.
        if let Some(comma) = entry.comma.filter(|&comma| self.text[entry.span.end..comma].contains('/')) {
            return vec![(entry.span.clone(), String::new()), (comma..comma + 1, String::new())];
        }
        let mut range = entry.span.start..entry.end();
        let rest = self.rest_of_line(range.end);
        if self.starts_line(range.start) && rest.trim().is_empty() {
            range = range.start - self.indent_at(range.start).len() - 1..range.end + rest.len();
        } else if let (None, Some(comma)) = (entry.comma, previous.and_then(|entry| entry.comma))
            && self.text[comma + 1..range.start].trim().is_empty()
        {
            range.start = comma;
        } else {
            range.end += rest.len() - rest.trim_start().len();
        }
        vec![(range, String::new())]
    }

    fn splice(&self, span: Range<usize>, mut splices: Vec<Splice>) -> String {
        // Of what goes in at one place, new lines come last.
        splices.sort_by_key(|(range, text)| (range.start, range.end, text.starts_with('\n')));
        let mut result = String::new();
        let mut done = span.start;
        for (range, replacement) in splices {
            result += &self.text[done..range.start.max(done)];
            result += &replacement;
            done = range.end.max(done);
        }
        result + &self.text[done..span.end]
    }

    fn line_before(&self, at: usize) -> &str {
        self.text[..at].rsplit('\n').next().unwrap_or_default()
    }

    fn rest_of_line(&self, at: usize) -> &str {
        self.text[at..].split('\n').next().unwrap_or_default()
    }

    fn starts_line(&self, at: usize) -> bool {
        self.line_before(at).trim().is_empty()
    }

    fn indent_at(&self, at: usize) -> &str {
        let line = self.line_before(at);
        &line[..line.len() - line.trim_start().len()]
    }
}

/// A field that the file wrote stays even at its default; one that it left out comes only if needed.
fn place_by_key<'a>(outline: &Outline, old: &'a Group, new: &'a Group) -> Vec<Placed<'a>> {
    let place = |item: &'a Item| {
        let before = old.items.iter().find(|before| before.key == item.key).map(|item| &item.value);
        let origin = outline.position(item.key.as_deref()?).zip(before);
        let changed = before != Some(&item.value);
        let wanted = match origin {
            Some(_) => !(changed && item.value == Node::Absent),
            None => changed && !item.is_default,
        };
        wanted.then_some(Placed { item, origin })
    };
    new.items.iter().filter_map(place).collect()
}

/// Pairs each new item with the old one that it is most like, so that comments inside follow it.
fn place_by_likeness<'a>(old: &'a Group, new: &'a Group) -> Vec<Placed<'a>> {
    const MOST_PAIRS: usize = 100_000;
    let mut origins: Vec<Option<usize>> = vec![None; new.items.len()];
    let records = new.items.first().is_some_and(|item| matches!(item.value, Node::Group(_)));
    if records && old.items.len() * new.items.len() <= MOST_PAIRS {
        let mut pairs = Vec::new();
        for (to, after) in new.items.iter().enumerate() {
            for (from, before) in old.items.iter().enumerate() {
                pairs.push((differences(&before.value, &after.value), from.abs_diff(to), from, to));
            }
        }
        pairs.sort_unstable();
        let mut used = vec![false; old.items.len()];
        for (_, _, from, to) in pairs {
            if !used[from] && origins[to].is_none() {
                (used[from], origins[to]) = (true, Some(from));
            }
        }
    } else {
        origins.iter_mut().zip(0..old.items.len()).for_each(|(origin, from)| *origin = Some(from));
    }
    let origin = |from: usize| (from, &old.items[from].value);
    new.items.iter().zip(origins).map(|(item, from)| Placed { item, origin: from.map(origin) }).collect()
}

/// How unlike two records are. A name says more about which one is which than any other field.
fn differences(a: &Node, b: &Node) -> usize {
    let (Node::Group(a), Node::Group(b)) = (a, b) else { return usize::from(a != b) };
    let differing = a.items.iter().zip(&b.items).filter(|(a, b)| a != b);
    differing.map(|(item, _)| if item.key.as_deref() == Some("name") { 4 } else { 1 }).sum()
}
