//! The list of words that could follow. It takes Enter only from someone who has chosen from it.

use egui::{Align2, Id, Popup, PopupKind, Rect, RectAlign, Role, Sense, Ui, WidgetInfo, vec2};

use super::{
    CodeEditor,
    help::{WIDTH, describe},
    text::{Draft, brackets, is_in_word},
};
use crate::{
    glsl::reference::Entry,
    ui::{
        theme::{self, Palette},
        widgets,
    },
};

const ROWS: usize = 7;

pub struct Completion {
    /// Where the word begins.
    pub start: usize,
    /// Gathered once for each word, since that reads the whole shader.
    entries: Vec<Entry>,
    typed: String,
    /// Those that suit what was typed, the best first.
    matches: Vec<usize>,
    selected: usize,
    /// Whether the user asked for the list, or has moved in it.
    pub is_chosen: bool,
    /// Where it was last shown.
    pub rect: Rect,
}

impl Completion {
    pub fn asked_for(editor: &CodeEditor<'_>, draft: &Draft) -> Option<Self> {
        Some(Self { is_chosen: true, ..Self::open(editor, draft)? })
    }

    pub fn after_typing(
        open: Option<Self>,
        editor: &CodeEditor<'_>,
        draft: &Draft,
        typed: &str,
    ) -> Option<Self> {
        let word = match typed {
            "." => draft.word_at(draft.cursor - 1),
            _ if typed.ends_with(is_in_word) => draft.word_at(draft.cursor),
            _ => return None,
        };
        let is_number = draft.text[word.clone()].starts_with(|c: char| c.is_ascii_digit());
        if is_number || word.end > draft.cursor {
            return None;
        }
        open.and_then(|open| open.follow(draft)).or_else(|| Self::open(editor, draft))
    }

    fn open(editor: &CodeEditor<'_>, draft: &Draft) -> Option<Self> {
        let start = draft.word_at(draft.cursor).start;
        if brackets::ends_in_comment(&draft.text[..start]) {
            return None;
        }
        let mut list = Self {
            start,
            entries: editor.reference(&draft.text)?.completions(start),
            typed: String::new(),
            matches: Vec::new(),
            selected: 0,
            is_chosen: false,
            rect: Rect::NOTHING,
        };
        list.narrow(&draft.text[start..draft.cursor]);
        Some(list)
    }

    /// It ends when the cursor leaves the end of its word.
    pub fn follow(mut self, draft: &Draft) -> Option<Self> {
        let typed = draft.text.get(self.start..draft.cursor).filter(|typed| typed.chars().all(is_in_word))?;
        if typed != self.typed {
            self.narrow(Some(typed).filter(|typed| !typed.is_empty())?);
        }
        (draft.anchor == draft.cursor).then_some(self)
    }

    /// False once something other than typing has moved the cursor or the word.
    pub fn is_at_cursor(&self, draft: &Draft) -> bool {
        draft.text.get(self.start..draft.cursor) == Some(&self.typed)
    }

    fn narrow(&mut self, typed: &str) {
        let lower = typed.to_ascii_lowercase();
        let rank = |entry: &Entry| {
            let word = entry.word.to_ascii_lowercase();
            let name = entry.word.rsplit(' ').next().unwrap_or_default();
            let inside = typed.len() > 2 && word.contains(&lower);
            [
                name == typed,
                entry.word.starts_with(typed),
                name.starts_with(typed),
                word.starts_with(&lower),
                inside,
            ]
            .iter()
            .position(|&holds| holds)
        };
        let mut ranked: Vec<_> = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((rank(entry)?, index)))
            .collect();
        ranked.sort_unstable();
        self.matches = ranked.into_iter().map(|(_, index)| index).collect();
        (self.typed, self.selected, self.is_chosen) = (typed.to_owned(), 0, false);
    }

    fn entry(&self) -> Option<&Entry> {
        self.matches.get(self.selected).map(|&index| &self.entries[index])
    }

    pub fn would_add(&self) -> bool {
        self.entry().is_some_and(|entry| entry.word != self.typed)
    }

    /// A finished word needs no list, and the arrow keys are then free again.
    pub fn is_shown(&self) -> bool {
        self.would_add() || (self.is_chosen && !self.matches.is_empty())
    }

    pub fn step(&mut self, by: isize) {
        self.selected = (self.selected as isize + by).rem_euclid(self.matches.len() as isize) as usize;
        self.is_chosen = true;
    }

    pub fn accept(&self, draft: &mut Draft) {
        if let Some(entry) = self.entry().filter(|_| self.is_at_cursor(draft)) {
            draft.write(self.start..draft.cursor, &entry.word);
        }
    }

    /// Says whether a word was clicked.
    pub fn show(&mut self, ui: &Ui, id: Id, word: Rect) -> bool {
        let first = (self.selected + 1).saturating_sub(ROWS);
        let popup = Popup::new(id, ui.ctx().clone(), word.translate(vec2(-13.0, 0.0)), ui.layer_id())
            .kind(PopupKind::Popup)
            .align(RectAlign::BOTTOM_START)
            .width(WIDTH);
        let shown = popup.show(|ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            let rows = first..self.matches.len().min(first + ROWS);
            let clicked = rows.fold(None, |clicked, index| self.row(ui, index).then_some(index).or(clicked));
            if let Some(entry) = self.entry().filter(|entry| !entry.code.is_empty()) {
                ui.separator();
                egui::Frame::NONE.inner_margin(vec2(6.0, 3.0)).show(ui, |ui| describe(ui, entry));
            }
            clicked
        });
        let Some(shown) = shown else { return false };
        (self.rect, self.selected) = (shown.response.rect, shown.inner.unwrap_or(self.selected));
        shown.inner.is_some()
    }

    fn row(&self, ui: &mut Ui, index: usize) -> bool {
        let (palette, entry, is_selected) =
            (Palette::of(ui), &self.entries[self.matches[index]], index == self.selected);
        let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, 21.0), Sense::CLICK);
        let name = format!("Suggestion {}", entry.word);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &name));
        if is_selected || response.hovered() {
            let fill = if is_selected && self.is_chosen { palette.lit(palette.accent) } else { palette.cell };
            ui.painter().rect_filled(rect, theme::RADIUS, fill);
        }
        let inner = rect.shrink2(vec2(6.0, 0.0));
        let brief = if is_selected { format!("{}  ·  Tab", entry.brief) } else { entry.brief.clone() };
        let brief = widgets::one_line(ui, &brief, theme::small(), palette.weak, WIDTH / 2.0);
        let word = widgets::one_line(
            ui,
            &entry.word,
            theme::mono(),
            palette.text,
            inner.width() - brief.size().x - 8.0,
        );
        for (galley, align) in [(word, Align2::LEFT_CENTER), (brief, Align2::RIGHT_CENTER)] {
            ui.painter().galley(align.align_size_within_rect(galley.size(), inner).min, galley, palette.text);
        }
        response.clicked()
    }
}
