//! Numbers in code: an array's literal, with or without the declaration around it.

use super::{PasteError, PastedNumbers};
use crate::{
    import::code::{
        Call, Heap, Host, Interpreter, Language, Parsers, Source, Span, Stored, TokenKind, Value, tokens,
        with_deep_stack,
    },
    preset::Component,
};

/// Whether the text has brackets that hold numbers side by side, or are left open at a line's end. A table has brackets
/// only in its headings and its expressions, and no comments between its cells.
pub fn is_code(text: &str) -> bool {
    if text.contains("/*") {
        return true;
    }
    if memchr::memchr3(b'(', b'[', b'{', text.as_bytes()).is_none() {
        return false;
    }
    let (mut depth, mut previous) = (0, TokenKind::Symbol);
    let all = tokens(text, (0..text.len()).into(), Language::JavaScript);
    for token in all.filter(|token| token.kind != TokenKind::Comment) {
        let word = &text[token.text.range()];
        let is_listed = previous == TokenKind::Number && (word == "," || token.kind == TokenKind::Number);
        match word {
            _ if depth > 0 && (is_listed || token.starts_line) => return true,
            "{" | "=" => return true,
            "[" if token.starts_line => return true,
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            _ => {}
        }
        previous = token.kind;
    }
    false
}

/// Keeps the lists that are handed to functions such as `gl.bufferData`.
#[derive(Default)]
struct Uploads(Vec<Value>);

impl Host for Uploads {
    fn call(&mut self, call: &Call<'_>, _: &mut Heap) -> Option<Value> {
        call.plain.contains("bufferdata").then(|| {
            self.0.extend(call.arguments.iter().filter(|value| value.list().is_some()).cloned());
            Value::Null
        })
    }
}

/// The value of one expression, such as `sqrt(3)/2`.
pub fn constant(text: &str) -> Option<f64> {
    // `Points:0` and `x=1` would pass for items with a key.
    if text.contains([':', '=']) {
        return None;
    }
    let mut source = Source::default();
    let whole = source.add(text, Language::JavaScript);
    let tree = Parsers::new(&source).fragment(whole);
    let mut interpreter = Interpreter::new(&source, Uploads::default());
    let list = interpreter.values(&tree).pop()?;
    <[f64; 1]>::try_from(interpreter.heap.numbers(&list)?).ok().map(|[only]| only)
}

pub fn read(text: &str, language: Language, wanted: &str) -> Result<PastedNumbers, PasteError> {
    with_deep_stack(|| {
        let mut source = Source::default();
        let whole = source.add(text, language);
        LiteralReader { source: &source, whole }.numbers(wanted)
    })
    .map_err(|cause| PasteError::new(None, cause))?
}

struct LiteralReader<'s> {
    source: &'s Source,
    whole: Span,
}

impl LiteralReader<'_> {
    fn error(&self, at: Span, cause: &str) -> PasteError {
        PasteError::new(self.source.line(at), format!("{} {cause}", self.source.quote(at)))
    }

    fn numbers(&self, wanted: &str) -> Result<PastedNumbers, PasteError> {
        let mut parsers = Parsers::new(self.source);
        let tree = parsers.fragment(self.whole);
        if let Some(&at) = parsers.unclosed.first() {
            return Err(self.error(at, "is never closed, so the end of the numbers may be missing"));
        }
        if let Some(&at) = parsers.lost_commas.first() {
            let cause = "could be one number or two. Put a comma between them, or a space after the sign";
            return Err(self.error(at, cause));
        }
        let mut interpreter = Interpreter::new(self.source, Uploads::default());
        let results = interpreter.values(&tree);
        if let Some(at) = interpreter.exhausted {
            return Err(self.error(at, "takes more steps to work out than are allowed"));
        }
        let variables = interpreter.global_lists();
        // An assignment's value is no array of its own.
        let results = if variables.is_empty() { results } else { Vec::new() };
        let lists = variables.into_iter().chain(results).chain(std::mem::take(&mut interpreter.host.0));
        let mut stored =
            self.choose(lists.filter(|value| value.list().is_some()).collect(), &interpreter.heap, wanted)?;
        if let Some(at) = stored.doubt {
            return Err(self.error(at, "may change the numbers, and cannot be followed"));
        }
        let division = interpreter.whole_divisions.first().map(|at| self.source.quote(*at));
        let lost = " divides whole numbers, so its remainder is lost, as it is in the program.";
        let mut remarks = Vec::from_iter(division.map(|division| division + lost));
        let types = self.types(&mut stored);
        if types.as_deref() == Some(&[Component::F64]) && self.source.language(self.whole) == Language::Python
        {
            remarks.push("The type is f64, as it is in numpy unless `dtype` says float32.".to_owned());
        }
        let (text, count) = (stored.text(self.source, None), stored.numbers.len());
        Ok(PastedNumbers { text, count, types, remarks, ..PastedNumbers::default() })
    }

    /// The numbers' types, if any has one. One suffix, such as the `f` of `0.5f`, speaks for the numbers that have
    /// none.
    fn types(&self, stored: &mut Stored) -> Option<Vec<Component>> {
        let first = stored.numbers.iter().find_map(|number| number.stored);
        stored
            .settle(|number| first.unwrap_or(if number.is_whole { Component::I32 } else { Component::F64 }));
        first.map(|_| stored.types())
    }

    /// A list that another is made from does not count.
    fn choose(&self, lists: Vec<Value>, heap: &Heap, wanted: &str) -> Result<Stored, PasteError> {
        let mut lists: Vec<usize> = lists.iter().filter_map(Value::list).collect();
        lists.retain(|list| {
            heap.lists[*list].written != Some(self.whole)
                || !matches!(heap.lists[*list].items[..], [Value::Null])
        });
        lists.sort_unstable();
        lists.dedup();
        let is_part = |nth: usize| {
            let list = &heap.lists[lists[nth]];
            lists[nth + 1..].iter().take(100).map(|later| &heap.lists[*later]).any(|later| {
                let words = |at| self.source.slice(at).split(|c: char| !c.is_alphanumeric() && c != '_');
                let names =
                    |at: Span| list.name.as_ref().is_some_and(|name| words(at).any(|word| word == &**name));
                later.written.is_some_and(|at| list.written == Some(at) || names(at))
            })
        };
        let whole: Vec<usize> =
            (0..lists.len().min(100)).filter(|nth| !is_part(*nth)).map(|nth| lists[nth]).collect();
        let called = |list: &usize| heap.lists[*list].name.as_deref().unwrap_or("one with no name");
        let list = match (&whole[..], whole.iter().find(|list| called(list).eq_ignore_ascii_case(wanted))) {
            ([only], _) | (_, Some(only)) => *only,
            ([], _) => return Err(PasteError::new(None, "no array of numbers was found in it")),
            _ => {
                let names: Vec<String> =
                    whole.iter().take(6).map(|list| format!("`{}`", called(list))).collect();
                let cause = format!("it has several arrays ({}), and a buffer takes one", names.join(", "));
                return Err(PasteError::new(None, cause));
            }
        };
        // The items of a fragment are one list, which may be no more than the brackets around another.
        let array = match &heap.lists[list].items[..] {
            [inner @ Value::List(_)] if heap.lists[list].written == Some(self.whole) => inner.clone(),
            _ => Value::List(list),
        };
        match heap.stored(&array) {
            Ok(stored) if stored.numbers.is_empty() => Err(PasteError::new(None, "its array has no numbers")),
            Ok(stored) => Ok(stored),
            Err(Value::Unknown(unknown)) => {
                Err(self.error(unknown.at, "is not a number, and cannot be worked out from what was pasted"))
            }
            Err(Value::Text(_, at)) => Err(self.error(at, "is text, not a number")),
            Err(_) => Err(PasteError::new(None, "its array has an item that is not a number")),
        }
    }
}
