//! RON text to a preset, or to one clear error.

use ron::{Error, extensions::Extensions};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned},
};

use super::{FORMAT, Preset, limits};
use crate::preset::EditError;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    pub line: usize,
    pub cause: String,
}

pub fn read(text: &str) -> Result<Preset, ReadError> {
    match options().from_str::<Preset>(text) {
        Ok(preset) if preset.format == FORMAT => Ok(preset),
        Ok(preset) => Err(other_format(text).unwrap_or_else(|| refusal(preset.format, 1))),
        // Whatever else is strange about a file in a newer format, that is the cause.
        Err(error) => Err(other_format(text).unwrap_or_else(|| explain(text, &error))),
    }
}

/// One value, as it would stand in a preset.
pub(super) fn read_value<T: DeserializeOwned>(text: &str) -> Result<T, EditError> {
    options().from_str(text).map_err(|error| EditError::BadValue(explain(text, &error).cause))
}

/// A list whose entries each have a place in the window, and are looked up by name.
pub(super) fn entries<'de, D: Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Vec<T>, D::Error> {
    let (entries, most) = (Vec::deserialize(list)?, limits::ENTRIES);
    match entries.len() {
        count if count > most => Err(de::Error::custom(format!(
            "the list that ends here has {count} entries, and the limit is {most}"
        ))),
        _ => Ok(entries),
    }
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Reading stops at `format`, since what follows may be anything. The error then has its line and its value.
fn other_format(text: &str) -> Option<ReadError> {
    #[derive(Deserialize)]
    #[serde(rename = "Preset")]
    struct Start {
        #[serde(rename = "format", deserialize_with = "stop")]
        _format: (),
    }

    fn stop<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
        Err(de::Error::custom(i64::deserialize(deserializer)?))
    }

    let error = options().from_str::<Start>(text).err()?;
    let Error::Message(format) = error.code else { return None };
    format.parse().ok().filter(|&format| format != FORMAT).map(|format| refusal(format, error.span.end.line))
}

fn refusal(format: i64, line: usize) -> ReadError {
    let cause = match format {
        ..FORMAT => format!("there is no format {format}; write `format: {FORMAT}`"),
        _ => format!(
            "this preset is in format {format}, and this Vertexlab reads format {FORMAT}. \
             Update Vertexlab to open it"
        ),
    };
    ReadError { line, cause }
}

fn explain(text: &str, error: &ron::error::SpannedError) -> ReadError {
    let unknown = |what: &str, found: &str, known: &[&str]| {
        let nearest = nearest(found, known.iter().copied()).unwrap_or_default();
        format!(
            "unknown {what} `{found}`; the nearest known one is `{nearest}`. \
             If it is no typo, a newer Vertexlab may have written it"
        )
    };
    let end = error.span.end;
    let stopped_at = text.lines().nth(end.line - 1).and_then(|line| line.chars().nth(end.col - 1));
    let cause = match (&error.code, stopped_at) {
        _ if text.trim().is_empty() => "the file is empty".to_owned(),
        (Error::NoSuchStructField { expected, found, .. }, _) => unknown("field", found, expected),
        (Error::NoSuchEnumVariant { expected, found, .. }, _) => unknown("value", found, expected),
        (Error::MissingStructField { field, outer }, _) => {
            let owner = outer.as_deref().unwrap_or("preset").to_lowercase();
            format!("the {owner} that ends here has no `{field}`")
        }
        (
            Error::ExpectedNamedStructLike("Preset")
            | Error::ExpectedDifferentStructName { expected: "Preset", .. },
            _,
        ) => "this is not a Vertexlab preset, which starts with `Preset(`".to_owned(),
        (_, Some(stray)) if !stray.is_ascii() => format!(
            "`{stray}` (U+{:04X}) is not plain ASCII, and only texts and comments may hold it; retype it",
            u32::from(stray)
        ),
        (Error::ExceededRecursionLimit, _) => {
            "brackets are nested deeper here than the limit of 128 levels".to_owned()
        }
        (Error::Eof, _) => "the file ends too early; a closing bracket is missing".to_owned(),
        (Error::ExpectedStringEnd, _) => "the text that starts here has no closing quote".to_owned(),
        (Error::ExpectedComma, Some('*')) => {
            "a file holds plain numbers; write the result of the sum".to_owned()
        }
        (Error::ExpectedComma, Some('.')) => "expected a whole number".to_owned(),
        (Error::ExpectedComma, Some(found)) => format!("expected a comma before `{found}`"),
        (other, _) => {
            let mut message = other.to_string();
            if let Some(first) = message.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            message
        }
    };
    let line = match error.code {
        Error::ExpectedStringEnd => error.span.start.line,
        _ => end.line,
    };
    ReadError { line, cause }
}

/// The known name that is spelt most like `found`.
pub fn nearest<'a>(found: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // The distance costs the product of the lengths, and no real name is longer than this.
    let plain = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&plain(found), &plain(name));
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
