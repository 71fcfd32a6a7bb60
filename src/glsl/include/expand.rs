//! Puts included files into a shader's text.
//!
//! `#if` is the driver's to work out, so a file goes in wherever it is named. It is left out only
//! where its guard, or `#pragma once`, is sure to make a second copy empty.

use std::collections::HashSet;

use super::{
    Directive, directives, joined,
    marks::{origin_mark, refusal_mark},
};
use crate::{
    glsl::zeroing::zeroed,
    preset::{Draw, LoadError, Preset, Source, Stage, Text, limits},
};

/// What other compilers want before they take an `#include`.
const EXTENSIONS: [&str; 2] = ["GL_GOOGLE_include_directive", "GL_ARB_shading_language_include"];

/// The line in a wrapper that stands for the shader.
pub const WRAPPED: &str = "#include <shader>";

/// The line that asks for variables to start at 0, as they do in WebGL.
pub const ZEROING: &str = "#pragma zero_variables";

/// A source's text with all that it includes, or why there is none.
pub fn expand(preset: &Preset, source: &Source) -> Result<Text, LoadError> {
    Ok(expand_in(preset, source, None)?.0)
}

/// The same for a draw's stage, in its wrapper if it has one.
pub fn expand_stage(preset: &Preset, draw: &Draw, stage: Stage) -> Result<Text, LoadError> {
    let source = draw.source(stage).ok_or("the draw has no such stage")?;
    let (text, zeroes) = expand_in(preset, source, draw.wrappers.of(stage))?;
    Ok(if zeroes { zeroed(&text).into() } else { text })
}

/// The same with no variable started at 0, so that each word is in the column where the user has it.
pub fn expand_as_written(preset: &Preset, draw: usize, stage: Stage) -> Option<Text> {
    let draw = preset.draws.get(draw)?;
    Some(expand_in(preset, draw.source(stage)?, draw.wrappers.of(stage)).ok()?.0)
}

/// Also says whether the wrapper asks for [`ZEROING`].
fn expand_in(preset: &Preset, source: &Source, wrapper: Option<&str>) -> Result<(Text, bool), LoadError> {
    let text = preset.glsl(source)?;
    if text.len() as u64 > limits::SHADER_BYTES {
        let (size, most) = (text.len(), limits::SHADER_BYTES);
        return Err(LoadError::OverLimit(format!("it has {size} bytes, and the limit is {most}")));
    }
    if !text.contains("include") && wrapper.is_none() {
        return Ok((text.clone(), false));
    }
    let mut expansion = Expansion {
        preset,
        text: String::new(),
        bytes_read: 0,
        chain: Vec::new(),
        branches: Vec::new(),
        defined: HashSet::new(),
        guarded: Vec::new(),
        once: Vec::new(),
        wrapped: None,
        is_wrapped: wrapper.is_some(),
        zeroes: false,
    };
    let home = joined("", preset.home(source));
    match wrapper {
        Some(name) => expansion.wrapper(name, home, text)?,
        None => expansion.file(&home, text, true)?,
    }
    Ok((expansion.text.into(), expansion.zeroes))
}

struct Expansion<'a> {
    preset: &'a Preset,
    text: String,
    bytes_read: usize,
    /// The files being put in, the shader itself first.
    chain: Vec<String>,
    /// For each open `#if`, how many of the branches up to and including its own are not sure to be taken.
    branches: Vec<usize>,
    /// Every macro that may be defined by now.
    defined: HashSet<&'a str>,
    guarded: Vec<Guarded<'a>>,
    /// The files whose `#pragma once` became a guard, which is named by its place here.
    once: Vec<String>,
    /// The shader's home and text, until its wrapper has put it in.
    wrapped: Option<(String, &'a str)>,
    is_wrapped: bool,
    zeroes: bool,
}

/// A file that is sure to be in already, and of which a second copy would be empty.
struct Guarded<'a> {
    name: String,
    macros: Vec<&'a str>,
    /// How many doubtful branches the file stands in.
    doubts: usize,
}

impl<'a> Expansion<'a> {
    /// `#version` goes first, and the shader's own wins.
    fn wrapper(&mut self, name: &str, home: String, shader: &'a str) -> Result<(), LoadError> {
        let Some(Source::Text(text)) = self.preset.shaders.get(name) else {
            let why =
                format!("its wrapper must be a `Text` entry of `shaders`, and there is none named `{name}`");
            return Err(why.into());
        };
        let version = |text: &'a str| {
            Some(&text[directives(text).into_iter().find(|line| line.name == "version")?.span])
        };
        if let Some(line) = version(shader).or_else(|| version(text)) {
            self.text.extend([line, "\n"]);
        }
        self.wrapped = Some((home, shader));
        self.file(name, text, false)?;
        match self.wrapped {
            Some(_) => Err(format!("its wrapper `{name}` lacks the line `{WRAPPED}`").into()),
            None => Ok(()),
        }
    }

    fn file(&mut self, name: &str, text: &'a str, is_shader: bool) -> Result<(), LoadError> {
        self.bytes_read += text.len();
        let directives = directives(text);
        let is_once = directives.iter().any(is_pragma_once);
        let doubts = self.doubts();
        if let Some(macros) = is_once.then(Vec::new).or_else(|| guards(&directives)) {
            self.guarded.push(Guarded { name: name.to_owned(), macros, doubts });
        }
        let needs_guard = is_once && (doubts > 0 || self.once.iter().any(|other| other == name));
        if needs_guard {
            self.open_guard(name);
        }
        let shown = Some(name).filter(|_| !is_shader);
        if !is_shader || self.is_wrapped {
            self.text.extend([&origin_mark(shown, 1), "\n"]);
        }
        self.chain.push(name.to_owned());
        let mut copied = 0;
        for directive in &directives {
            self.follow(directive);
            let is_include = directive.name == "include";
            let is_extension = directive.name == "extension" && EXTENSIONS.contains(&directive.word);
            let has_gone_first = self.is_wrapped && directive.name == "version";
            let is_zeroing = self.is_wrapped && text[directive.span.clone()].trim_end() == ZEROING;
            self.zeroes |= is_zeroing;
            if is_include || is_extension || has_gone_first || is_zeroing || is_pragma_once(directive) {
                self.text += &text[copied..directive.span.start];
                copied = directive.span.end;
                if is_include {
                    self.include(name, directive)?;
                }
                self.text += &origin_mark(shown, directive.next_line);
                self.check_size()?;
            }
        }
        self.text += &text[copied..];
        self.chain.pop();
        if needs_guard {
            self.text += "\n#endif";
        }
        self.check_size()
    }

    fn include(&mut self, home: &str, directive: &Directive<'_>) -> Result<(), LoadError> {
        if let Some((home, shader)) = self.wrapped.take_if(|_| directive.chunk() == Some("<shader>")) {
            self.file(&home, shader, true)?;
            self.text += "\n";
            return Ok(());
        }
        let chunk = directive.chunk().filter(|name| self.preset.has_embedded(name)).map(str::to_owned);
        let name = directive.path().map(|path| joined(home, path)).or(chunk);
        if self.guarded.iter().any(|file| Some(&file.name) == name.as_ref()) {
            return Ok(());
        }
        let name =
            name.ok_or_else(|| LoadError::from("write the file's name in quotes: #include \"file.glsl\""));
        match name.and_then(|name| Ok((self.read(&name)?, name))) {
            Ok((text, name)) => self.file(&name, text, false)?,
            Err(why) => self.text += &refusal_mark(&why.to_string()),
        }
        self.text += "\n";
        Ok(())
    }

    fn read(&self, name: &str) -> Result<&'a Text, LoadError> {
        if let Some(start) = self.chain.iter().position(|other| other == name) {
            let chain = self.chain[start..].join("` includes `");
            return Err(format!("the includes form a cycle: `{chain}` includes `{name}`").into());
        }
        if self.chain.len() > limits::INCLUDE_DEPTH {
            let (depth, most) = (self.chain.len(), limits::INCLUDE_DEPTH);
            let why = format!("`{name}` is {depth} includes deep, and the limit is {most}");
            return Err(LoadError::OverLimit(why));
        }
        self.preset.included(name)
    }

    fn open_guard(&mut self, name: &str) {
        let number = self.once.iter().position(|other| other == name).unwrap_or_else(|| {
            self.once.push(name.to_owned());
            self.once.len() - 1
        });
        self.text += &format!("#ifndef vertexlabOnce{number}\n#define vertexlabOnce{number}\n");
    }

    /// Keeps track of which files are sure to be in.
    fn follow(&mut self, &Directive { name, word, .. }: &Directive<'a>) {
        match name {
            "define" => drop(self.defined.insert(word)),
            "undef" => self.guarded.retain(|file| !file.macros.contains(&word)),
            "if" | "ifdef" => self.branches.push(self.doubts() + 1),
            "ifndef" => {
                let is_drivers = word.starts_with("GL_") || word.starts_with("__");
                self.branches.push(self.doubts() + usize::from(is_drivers || self.defined.contains(word)));
            }
            "elif" | "else" | "endif" => {
                self.branches.pop();
                let doubts = self.doubts();
                self.guarded.retain(|file| file.doubts <= doubts);
                self.branches.extend((name != "endif").then_some(doubts + 1));
            }
            _ => {}
        }
    }

    fn doubts(&self) -> usize {
        self.branches.last().copied().unwrap_or(0)
    }

    fn check_size(&self) -> Result<(), LoadError> {
        let (size, most) = (self.text.len().max(self.bytes_read), limits::EXPANDED_BYTES);
        match size > most {
            true => Err(LoadError::OverLimit(format!(
                "with its includes it has {size} bytes or more, and the limit is {most}"
            ))),
            false => Ok(()),
        }
    }
}

fn is_pragma_once(directive: &Directive<'_>) -> bool {
    (directive.name, directive.word) == ("pragma", "once")
}

/// The macros that guard a file, if it holds only includes and `#ifndef X`, `#define X` … `#endif` blocks.
fn guards<'a>(directives: &[Directive<'a>]) -> Option<Vec<&'a str>> {
    let (mut macros, mut depth) = (Vec::new(), 0usize);
    for (at, directive) in directives.iter().enumerate() {
        let is_defined = |next: &Directive<'_>| (next.name, next.word) == ("define", directive.word);
        match (depth, directive.name) {
            (0, "include") => {}
            (0, "ifndef") if directives.get(at + 1).is_some_and(is_defined) => {
                macros.push(directive.word);
                depth = 1;
            }
            (0, _) | (1, "else" | "elif") => return None,
            (_, "if" | "ifdef" | "ifndef") => depth += 1,
            (_, "endif") => depth -= 1,
            _ => {}
        }
        if depth == 0 && directive.has_code_after {
            return None;
        }
    }
    (!macros.is_empty()).then_some(macros)
}
