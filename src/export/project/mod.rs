//! The files of an export: the calls inside a program that opens a window and keeps drawing.

mod c;
mod helpers;
mod python;
mod rust;
mod webgl;

use std::collections::BTreeSet;

use super::{
    File, Language,
    code::{Attachment, Code},
    print::{Line, Printer, text},
};
use crate::{
    preset::{Preset, Text},
    scene::Png,
};

/// What goes into a program, printed already. Each part that is not empty ends with a line end.
struct Parts<'a> {
    /// OpenGL's major and minor version.
    version: [u32; 2],
    uses_stencil: bool,
    title: &'a str,
    notes: &'a str,
    size: [u32; 2],
    /// The title and the notes as a comment.
    header: String,
    shaders: String,
    helpers: String,
    setup: Vec<Line>,
    frame: Vec<Line>,
    used: BTreeSet<String>,
}

impl Parts<'_> {
    /// The text, if the calls use any of these words.
    fn if_used(&self, words: &[&str], text: &'static str) -> &'static str {
        if words.iter().any(|word| self.used.contains(*word)) { text } else { "" }
    }
}

const MOUSE: [&str; 2] = ["mouse_x", "mouse_y"];

fn parts<'a>(code: &Code<'_>, preset: &'a Preset, language: Language, size: [u32; 2]) -> Parts<'a> {
    let mut printer = Printer::new(language, code);
    let (setup, frame) = (printer.steps(&code.setup), printer.steps(&code.frame));
    let shader = |(name, glsl): &(String, Text)| text::shader(language, &printer.name(name), glsl) + "\n\n";
    let shaders = code.shaders.iter().map(shader).collect();
    let title = if preset.title.trim().is_empty() { "Untitled" } else { preset.title.trim() };
    let header = text::comment(language, &format!("{title}\n\n{}", &*preset.notes)).join("\n") + "\n";
    let mut used = printer.used;
    let helpers = helpers::needed(language, &mut used);
    let (version, uses_stencil) = ([code.version / 100, code.version % 100 / 10], code.uses_stencil);
    let notes = &preset.notes;
    Parts { version, uses_stencil, title, notes, size, header, shaders, helpers, setup, frame, used }
}

pub fn script(code: &Code<'_>, preset: &Preset) -> (String, Vec<File>) {
    let files = code.attachments.iter().map(|(stem, data)| attachment(Language::WebGl, stem, data));
    (webgl::script(&parts(code, preset, Language::WebGl, [0; 2])), files.collect())
}

pub fn files(code: &Code<'_>, preset: &Preset, language: Language, size: [u32; 2]) -> Vec<File> {
    let parts = parts(code, preset, language, size);
    let attachments = code.attachments.iter().map(|(stem, data)| attachment(language, stem, data));
    let sources = match language {
        Language::WebGl => return vec![source("index.html", webgl::page(&parts, attachments))],
        Language::C => c::files(&parts),
        Language::Rust => rust::files(&parts),
        Language::Python => vec![source("main.py", python::script(&parts))],
    };
    sources.into_iter().chain(attachments).collect()
}

fn source(name: &str, text: String) -> File {
    File { name: name.to_owned(), bytes: text.into_bytes() }
}

fn attachment(language: Language, stem: &str, attachment: &Attachment<'_>) -> File {
    let (bitmap, flip) = match attachment {
        Attachment::Bytes(bytes) => {
            return File { name: language.file_name(stem, false), bytes: bytes().into_owned() };
        }
        Attachment::Image(bitmap, flip) => (bitmap, *flip),
    };
    let rgba = if flip { bitmap.upside_down() } else { bitmap.bytes.clone() };
    let bytes = match language {
        Language::WebGl => Png::Level(1).encode(bitmap.size, &rgba),
        _ => rgba,
    };
    File { name: language.file_name(stem, true), bytes }
}

/// The lines as one indented text, without a line end after the last.
fn indented(lines: &[Line], spaces: usize) -> String {
    let line =
        |line: &Line| if line.text.is_empty() { String::new() } else { " ".repeat(spaces) + &line.text };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}
