//! The parameters of the call that is being typed, over its line.

use std::ops::Range;

use egui::{FontId, Id, Popup, PopupKind, Rect, RectAlign, TextFormat, Ui, text::LayoutJob};

use super::{CodeEditor, help::WIDTH, text::Draft};
use crate::{
    glsl::{Token, TokenKind, tokens},
    ui::theme::Palette,
};

const MOST_SIGNATURES: usize = 4;

/// How far back the start of a call is looked for, in bytes.
const REACH: usize = 2000;

pub struct Hint {
    /// The bytes of the function's name.
    pub name: Range<usize>,
    /// Gathered once for each call, since that may read the whole shader.
    signatures: Vec<String>,
    argument: usize,
}

impl Hint {
    /// For the innermost call that is open at the cursor.
    pub fn at_cursor(last: Option<Self>, editor: &CodeEditor<'_>, draft: &Draft) -> Option<Self> {
        let reach = draft.text.ceil_char_boundary(draft.cursor.saturating_sub(REACH));
        let start =
            draft.text[reach..draft.cursor].rfind([';', '{', '}']).map_or(reach, |end| reach + end + 1);
        let (mut open, mut previous): (Vec<(Option<Token<'_>>, usize)>, _) = (Vec::new(), None);
        for token in tokens(&draft.text[start..draft.cursor]).filter(Token::is_code) {
            match (token.text, open.last_mut()) {
                ("(", _) => open.push((previous.filter(|name: &Token<'_>| name.kind == TokenKind::Word), 0)),
                (")", _) => _ = open.pop(),
                (",", Some((_, commas))) => *commas += 1,
                _ => {}
            }
            previous = Some(token);
        }
        let (name, argument) = open.into_iter().rev().find_map(|(name, commas)| Some((name?, commas)))?;
        let name = start + name.start..start + name.span().end;
        let signatures = match last.filter(|last| last.name == name) {
            Some(last) => last.signatures,
            None => editor.reference(&draft.text)?.signatures(name.clone()),
        };
        Some(Self { name, signatures, argument })
    }

    pub fn is_shown(&self) -> bool {
        self.signatures.iter().any(|signature| split(signature, self.argument).is_some())
    }

    pub fn show(&self, ui: &Ui, id: Id, name: Rect) {
        let parts = self.signatures.iter().filter_map(|signature| split(signature, self.argument));
        let parts: Vec<[&str; 3]> = parts.take(MOST_SIGNATURES).collect();
        let popup = Popup::new(id, ui.ctx().clone(), name, ui.layer_id()).open(!parts.is_empty());
        popup.kind(PopupKind::Tooltip).align(RectAlign::TOP_START).width(WIDTH).show(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let palette = Palette::of(ui);
            for [before, parameter, after] in parts {
                let (mut job, plain) =
                    (LayoutJob::default(), TextFormat::simple(FontId::monospace(11.0), palette.weak));
                let lit = TextFormat {
                    color: palette.text,
                    underline: (1.0, palette.accent).into(),
                    ..plain.clone()
                };
                [(before, &plain), (parameter, &lit), (after, &plain)]
                    .into_iter()
                    .for_each(|(text, format)| job.append(text, 0.0, format.clone()));
                ui.label(job);
            }
        });
    }
}

/// What comes before the parameter at this place, the parameter, and the rest. `None` where there are not so many.
fn split(signature: &str, argument: usize) -> Option<[&str; 3]> {
    let (open, close) = (signature.find('(')?, signature.rfind(')')?);
    let mut marks = [open]
        .into_iter()
        .chain(signature.match_indices(',').map(|(at, _)| at))
        .chain([close])
        .skip(argument);
    let (before, end) = (marks.next()? + 1, marks.next()?);
    let start = end - signature.get(before..end)?.trim_start().len();
    Some([&signature[..start], &signature[start..end], &signature[end..]])
}
