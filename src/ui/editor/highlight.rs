//! Colours for GLSL, and for a buffer's numbers.

use egui::{Color32, TextFormat, text::LayoutJob};

use crate::{
    glsl::{TokenKind, tokens, words},
    ui::theme::{self, Palette},
};

pub const LINE_HEIGHT: f32 = 20.0;

/// `names` are words with a colour of their own. For text that is not `glsl`, `#` starts a comment.
pub fn highlight(text: &str, glsl: bool, names: &[(&str, Color32)], palette: &Palette) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.wrap.max_width = f32::INFINITY;
    let mut append = |part: &str, color| {
        let format = TextFormat {
            line_height: Some(LINE_HEIGHT),
            valign: egui::Align::Center,
            ..TextFormat::simple(theme::mono(), color)
        };
        job.append(part, 0.0, format);
    };
    // Neighbours of one colour become one section, which is what layout time depends on.
    let (mut start, mut current, mut in_comment) = (0, palette.text, false);
    for token in tokens(text) {
        in_comment = !glsl && (in_comment || token.text.starts_with('#')) && token.text != "\n";
        let color = match (token.kind, token.text) {
            (TokenKind::Space, _) => current,
            (TokenKind::Comment, _) => palette.faint,
            _ if in_comment => palette.faint,
            _ if !glsl => palette.text,
            (TokenKind::Directive, _) => palette.keyword,
            (TokenKind::Number, _) => palette.number,
            (TokenKind::Symbol, _) => palette.text,
            (TokenKind::Word, word) => match names.iter().find(|(name, _)| *name == word) {
                Some((_, color)) => *color,
                None if words::is_keyword(word) || (token.in_directive && matches!(word, "es" | "core")) => {
                    palette.keyword
                }
                None if words::is_type(word) => palette.type_name,
                None if words::is_built_in(word) => palette.built_in,
                None => palette.text,
            },
        };
        if color != current && token.start > start {
            append(&text[start..token.start], current);
            start = token.start;
        }
        current = color;
    }
    append(&text[start..], current);
    job
}
