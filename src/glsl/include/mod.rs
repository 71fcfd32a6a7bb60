//! `#include "file"`: which files a shader names, its text with them put in, and the way back.
//!
//! An included file is known by its path from the preset's folder.

mod expand;
mod marks;
mod source_map;

use std::{collections::BTreeSet, ops::Range};

pub use expand::{WRAPPED, ZEROING, expand, expand_as_written, expand_stage};
pub(super) use marks::{files, refusals};
pub use source_map::{Position, SourceMap};

use super::{Token, tokens};
use crate::{
    lines,
    preset::{Preset, Source, limits},
};

/// Every file that a source includes, directly or not, whether it can be read or not.
pub fn reached(preset: &Preset, source: &Source) -> BTreeSet<String> {
    let mut reached = BTreeSet::new();
    let mut newest = preset.glsl(source).map_or(Vec::new(), |text| named(text, preset.home(source)));
    for _ in 0..limits::INCLUDE_DEPTH {
        newest.retain(|name| reached.insert(name.clone()));
        let readable = newest.iter().filter_map(|name| Some(named(preset.included(name).ok()?, name)));
        newest = readable.flatten().collect();
    }
    reached
}

/// The entries of `shaders` that no draw uses: as a stage, as a wrapper, or by including them.
pub fn unused_entries(preset: &Preset) -> BTreeSet<String> {
    let mut unused: BTreeSet<String> = preset.shaders.keys().cloned().collect();
    let mut waiting: Vec<Source> = Vec::new();
    for draw in &preset.draws {
        let wrappers =
            draw.stages().filter_map(|(stage, _)| Some(Source::Shared(draw.wrappers.of(stage)?.into())));
        waiting.extend(draw.stages().map(|(_, source)| source.clone()).chain(wrappers));
    }
    while let Some(source) = waiting.pop() {
        if matches!(&source, Source::Shared(name) if !unused.remove(name)) {
            continue;
        }
        let files = reached(preset, &source);
        let texts = files.iter().map(|name| preset.included(name)).chain([preset.glsl(&source)]).flatten();
        waiting.extend(texts.flat_map(|text| chunks(text)).map(|name| Source::Shared(name.to_owned())));
        waiting.extend(files.iter().cloned().map(Source::Shared));
    }
    unused
}

/// The files that the text of the file `home` itself names.
pub fn named(text: &str, home: &str) -> Vec<String> {
    if !text.contains("include") {
        return Vec::new();
    }
    directives(text).iter().filter_map(|directive| Some(joined(home, directive.path()?))).collect()
}

/// What the text includes in angle brackets, such as `<common>`. Only an entry of `shaders` has such a name.
pub fn chunks(text: &str) -> Vec<&str> {
    directives(text).iter().filter_map(Directive::chunk).collect()
}

/// A preprocessor line.
struct Directive<'a> {
    name: &'a str,
    /// All that follows the name, and the first word of that.
    rest: &'a str,
    word: &'a str,
    /// Without the line end.
    span: Range<usize>,
    next_line: u32,
    /// Whether there is code between this directive and the next.
    has_code_after: bool,
}

impl<'a> Directive<'a> {
    fn chunk(&self) -> Option<&'a str> {
        let name = self.rest.trim_start().split_inclusive('>').next()?;
        (self.name == "include" && name.starts_with('<') && name.ends_with('>')).then_some(name)
    }

    fn path(&self) -> Option<&'a str> {
        let (path, after) = self.rest.trim_start().strip_prefix('"')?.split_once('"')?;
        let is_whole = !path.is_empty() && !path.contains('\n') && !tokens(after).any(|t| t.is_code());
        (self.name == "include" && is_whole).then_some(path)
    }
}

/// Code that comes before any directive follows one with no name.
fn directives(text: &str) -> Vec<Directive<'_>> {
    let start = |name, token: &Token<'_>| Directive {
        name,
        rest: "",
        word: "",
        span: token.span(),
        next_line: token.line + 1,
        has_code_after: !token.in_directive,
    };
    let mut directives: Vec<Directive<'_>> = Vec::new();
    for token in tokens(text).filter(|token| token.in_directive || token.is_code()) {
        match (token.directive(), directives.last_mut()) {
            (Some(name), _) => directives.push(start(name, &token)),
            (None, None) => directives.push(start("", &token)),
            (None, Some(last)) if token.in_directive => {
                last.rest = &text[last.span.end - last.rest.len()..token.span().end];
                last.span.end = token.span().end;
                last.next_line += lines::ends(token.text);
                if last.word.is_empty() && token.is_code() {
                    last.word = token.text;
                }
            }
            (None, Some(last)) => last.has_code_after = true,
        }
    }
    directives
}

/// Where `path` leads from the file `home`, spelt in one way only.
pub fn joined(home: &str, path: &str) -> String {
    // Left as it is, for whoever reads files to refuse.
    if path.starts_with('/') {
        return path.to_owned();
    }
    let folder = home.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut steps = Vec::new();
    for step in folder.split('/').chain(path.split('/')) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => steps.truncate(steps.len() - 1),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
