//! Colours for a line of GLSL, or of a buffer's numbers.

use egui::{Color32, FontId, TextFormat, text::LayoutJob};

use super::text::colors::Color;
use crate::{
    glsl::{Token, TokenKind, tokens, words::Role},
    ui::theme::Palette,
};

pub struct Style<'a> {
    /// For text that is not GLSL, `#` starts a comment.
    pub is_glsl: bool,
    /// Words with a colour of their own.
    pub names: &'a [(&'a str, Color32)],
    pub palette: &'a Palette,
    pub font: FontId,
}

pub struct Highlighted {
    pub job: LayoutJob,
    pub ends_in_comment: bool,
    /// Each has room for a swatch in front of it.
    pub colors: Vec<Color>,
}

impl Style<'_> {
    pub fn line_height(&self) -> f32 {
        (self.font.size * 1.6).round()
    }

    pub fn swatch_room(&self) -> f32 {
        (self.font.size * 1.15).round()
    }

    pub fn format(&self, color: Color32) -> TextFormat {
        TextFormat {
            line_height: Some(self.line_height()),
            valign: egui::Align::Center,
            ..TextFormat::simple(self.font.clone(), color)
        }
    }

    pub fn highlight(&self, line: &str, starts_in_comment: bool) -> Highlighted {
        let comment_end = if starts_in_comment { line.find("*/").map(|end| end + 2) } else { Some(0) };
        let code_start = comment_end.unwrap_or(line.len());
        let mut colors = if self.is_glsl && comment_end.is_some() { Color::all_in(line) } else { Vec::new() };
        colors.retain(|color| color.start >= code_start);
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        // Even an empty line needs a section, for its height.
        if starts_in_comment || line.is_empty() {
            job.append(&line[..code_start], 0.0, self.format(self.palette.faint));
        }
        let (mut color, mut after_hash, mut ends_in_comment) =
            (self.palette.text, false, comment_end.is_none());
        for token in tokens(&line[code_start..]) {
            after_hash |= !self.is_glsl && token.text.starts_with('#');
            ends_in_comment =
                !after_hash && token.text.strip_prefix("/*").is_some_and(|rest| !rest.ends_with("*/"));
            color = match token.kind {
                TokenKind::Space => color,
                _ if after_hash => self.palette.faint,
                _ => self.color(&token),
            };
            let has_swatch =
                colors.binary_search_by_key(&(code_start + token.start), |color| color.start).is_ok();
            job.append(token.text, if has_swatch { self.swatch_room() } else { 0.0 }, self.format(color));
        }
        Highlighted { job, ends_in_comment, colors }
    }

    fn color(&self, token: &Token<'_>) -> Color32 {
        let palette = self.palette;
        let own = self.names.iter().find(|(name, _)| token.kind == TokenKind::Word && *name == token.text);
        match own {
            _ if token.kind == TokenKind::Comment => palette.faint,
            _ if !self.is_glsl => palette.text,
            Some((_, color)) => *color,
            None => Role::of(token).map_or(palette.text, |role| match role {
                Role::Comment => palette.faint,
                Role::Keyword => palette.keyword,
                Role::Type => palette.type_name,
                Role::Number => palette.number,
                Role::BuiltIn => palette.built_in,
            }),
        }
    }
}
