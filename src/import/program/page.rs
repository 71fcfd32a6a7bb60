//! What a web page holds for its scripts: their code, and the elements that they look up.

use std::ops::Range;

pub struct Element {
    pub tag: String,
    /// Names in lower case, and where the values stand in the page.
    attributes: Vec<(String, Range<usize>)>,
    /// A script's text.
    pub content: Range<usize>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<Range<usize>> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone())
    }

    /// The code of `onclick` and its like.
    pub fn handlers(&self) -> impl Iterator<Item = Range<usize>> {
        self.attributes.iter().filter(|(name, _)| name.starts_with("on")).map(|(_, value)| value.clone())
    }
}

pub fn is_page(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Offsets count from the start of `text`, in which the page begins at `at`.
pub fn elements(text: &str, mut at: usize) -> Vec<Element> {
    let lower = text.to_ascii_lowercase();
    let find = |part: &str, from: usize| lower[from..].find(part).map_or(lower.len(), |found| from + found);
    let run = |from: usize, ends: &dyn Fn(char) -> bool| {
        lower[from..].find(ends).map_or(lower.len(), |end| from + end)
    };
    let mut elements = Vec::new();
    loop {
        at = find("<", at) + 1;
        if at > lower.len() {
            return elements;
        }
        if lower[at..].starts_with("!--") {
            at = find("-->", at);
            continue;
        }
        let start = at;
        at = run(at, &|c| !c.is_ascii_alphanumeric());
        let tag = &lower[start..at];
        if !tag.starts_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let mut attributes = Vec::new();
        loop {
            let start = run(at, &|c| !c.is_whitespace() && !matches!(c, '/' | '='));
            at = run(start, &|c| c.is_whitespace() || matches!(c, '=' | '>'));
            if at == start {
                break;
            }
            let (name, equals) = (lower[start..at].to_owned(), run(at, &|c| !c.is_whitespace()));
            if lower[equals..].starts_with('=') {
                let open = run(equals + 1, &|c| !c.is_whitespace());
                let value = match lower.get(open..open + 1) {
                    Some(quote @ ("\"" | "'")) => open + 1..find(quote, open + 1),
                    _ => open..run(open, &|c| c.is_whitespace() || c == '>'),
                };
                at = if value.start > open { lower.len().min(value.end + 1) } else { value.end };
                attributes.push((name, value));
            } else {
                attributes.push((name, at..at));
            }
        }
        let start = lower.len().min(at + 1);
        at = if tag == "script" { find("</script", start) } else { start };
        elements.push(Element { tag: tag.to_owned(), attributes, content: start..at });
    }
}
