//! The bar over the text: find, replace, rename and go to line.

use egui::{
    Align, Button, Event, Frame, Id, Key, Layout, Margin, Modifiers, Response, RichText, TextEdit, Ui,
    text::CCursorRange, vec2,
};

use super::{
    CodeEditor, Request,
    action::Action,
    state::{Reveal, State},
    text::{Draft, Search},
};
use crate::{
    glsl::include::Position,
    lines,
    rename::{Cursor, RenameError, rename},
    ui::{
        theme::{self, Palette},
        widgets,
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Find,
    Replace,
    Line,
    Rename,
}

#[derive(Default)]
pub struct Bar {
    /// `None` while it is closed.
    pub mode: Option<Mode>,
    pub search: Search,
    replacement: String,
    /// What is typed for a line or for a new name.
    entry: String,
    refusal: Option<RenameError>,
    is_opening: bool,
}

impl Bar {
    pub fn open(&mut self, mode: Mode, draft: &Draft) {
        if matches!(mode, Mode::Find | Mode::Replace)
            && !draft.selected().is_empty()
            && !draft.selected().contains('\n')
        {
            self.search.text = draft.selected().to_owned();
        }
        (self.mode, self.is_opening) = (Some(mode), true);
        (self.entry, self.refusal) =
            (if mode == Mode::Rename { draft.selected() } else { "" }.to_owned(), None);
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.mode, Some(Mode::Find | Mode::Replace))
    }
}

impl State {
    pub fn show_bar(&mut self, ui: &mut Ui, editor: &CodeEditor<'_>) {
        let [first, second] = ["first field", "second field"].map(|salt| editor.id.with(salt));
        // egui takes the keyboard away at an Escape, before the frame begins.
        let has_keyboard =
            ui.memory(|memory| memory.had_focus_last_frame(first) || memory.had_focus_last_frame(second));
        // While nothing has the keyboard, a search is meant for the shader.
        let is_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        // A text that cannot be edited takes no keys of its own.
        let is_read = editor.look.is_inert() && ui.memory(|memory| memory.has_focus(editor.id));
        if has_keyboard || is_read || (is_free && editor.shader.is_some()) {
            self.take_bar_keys(ui, editor);
        }
        let Some(mode) = self.bar.mode else { return };
        if std::mem::take(&mut self.bar.is_opening) {
            let mut field = TextEdit::load_state(ui.ctx(), first).unwrap_or_default();
            let text = if self.bar.is_searching() { &self.bar.search.text } else { &self.bar.entry };
            field.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
            field.store(ui.ctx(), first);
            ui.memory_mut(|memory| memory.request_focus(first));
        }
        let frame = Frame::NONE.fill(Palette::of(ui).bar).inner_margin(Margin::symmetric(8, 5));
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 4.0);
            ui.spacing_mut().button_padding = vec2(6.0, 3.0);
            let mut width = 0.0;
            row(ui, |ui| {
                if button(ui, "×", "Close", false) {
                    (self.bar.mode, self.wants_focus) = (None, true);
                }
                match mode {
                    Mode::Line => self.line_row(ui, first, editor.first_line),
                    Mode::Rename => self.rename_row(ui, first, editor),
                    _ => width = self.find_row(ui, first),
                }
            });
            if mode == Mode::Replace {
                ui.horizontal(|ui| self.replace_row(ui, second, width));
            }
            if let Some(refusal) = &self.bar.refusal {
                let text =
                    widgets::prose_in(theme::small(), Palette::of(ui).error, &refusal.to_string(), |_| None);
                ui.label(text);
            }
        });
    }

    fn take_bar_keys(&mut self, ui: &Ui, editor: &CodeEditor<'_>) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
            match Action::of(key, modifiers).filter(|action| action.is_search()) {
                Some(action) => self.run(ui, editor, action),
                None if key == Key::Escape && self.bar.mode.is_some() => {
                    (self.bar.mode, self.wants_focus) = (None, true)
                }
                None => return true,
            }
            false
        });
        ui.input_mut(|input| input.events = events);
    }

    fn line_row(&mut self, ui: &mut Ui, id: Id, first_line: u32) {
        let last = first_line + lines::ends(&*self.draft.text);
        ui.label(RichText::new(format!("  {first_line} to {last} ")).color(Palette::of(ui).weak));
        let field = field(ui, id, &mut self.bar.entry, "Go to line", ui.available_width());
        if let Some(line) = self.bar.entry.trim().parse::<usize>().ok().filter(|_| field.changed()) {
            self.draft.go_to_line(line.saturating_sub(first_line as usize));
            self.reveal = Some(Reveal::Jump);
        }
        if is_entered(&field, Modifiers::NONE) {
            (self.bar.mode, self.wants_focus) = (None, true);
        }
    }

    fn rename_row(&mut self, ui: &mut Ui, id: Id, editor: &CodeEditor<'_>) {
        let is_clicked = ui.button("Rename").clicked();
        let field = field(ui, id, &mut self.bar.entry, "New name", ui.available_width());
        let shader = editor.shader.filter(|_| is_clicked || is_entered(&field, Modifiers::NONE));
        let Some((stage, home)) = shader.and_then(|shader| Some((shader.stage, shader.home?))) else {
            return;
        };
        let (text, word, new) =
            (&self.draft.text, self.draft.word_at(self.draft.selection().start), self.bar.entry.trim());
        let cursor =
            Cursor { draw: home.draw, stage, file: home.file, position: Position::of(text, word.start) };
        if new != &text[word.clone()] {
            match rename(&home.with_text(stage, text), cursor, &text[word], new) {
                Ok(preset) => self.request = Some(Request::Edit(preset.into())),
                Err(refusal) => return self.bar.refusal = Some(refusal),
            }
        }
        (self.bar.mode, self.wants_focus) = (None, true);
    }

    /// Gives the width of its field.
    fn find_row(&mut self, ui: &mut Ui, id: Id) -> f32 {
        let (search, palette) = (&mut self.bar.search, Palette::of(ui));
        let before = search.clone();
        let next = button(ui, "↓", "Next match", false);
        let previous = button(ui, "↑", "Previous match", false);
        search.whole_words ^= button(ui, "Word", "Whole words", search.whole_words);
        search.match_case ^= button(ui, "Aa", "Match case", search.match_case);
        let matches = search.matches(&self.draft.text);
        let (count, color) = match matches.iter().position(|found| *found == self.draft.selection()) {
            Some(index) => (format!("{} of {}", index + 1, matches.len()), palette.weak),
            None if search.text.is_empty() => (String::new(), palette.weak),
            None if matches.is_empty() => ("none".to_owned(), palette.error),
            None => (format!("{} found", matches.len()), palette.weak),
        };
        ui.add_sized([64.0, theme::CELL_HEIGHT], egui::Label::new(RichText::new(count).small().color(color)));
        let field = field(ui, id, &mut search.text, "Find", ui.available_width());
        if previous || is_entered(&field, Modifiers::SHIFT) {
            self.draft.find_previous(search);
        } else if next || is_entered(&field, Modifiers::NONE) {
            self.draft.find_next(search);
        } else if *search != before {
            self.draft.find_from(search, self.draft.selection().start);
        } else {
            return field.rect.width();
        }
        self.reveal = Some(Reveal::Jump);
        if !field.has_focus() {
            field.request_focus();
        }
        ui.request_repaint();
        field.rect.width()
    }

    fn replace_row(&mut self, ui: &mut Ui, id: Id, width: f32) {
        let field = field(ui, id, &mut self.bar.replacement, "Replace with", width);
        ui.add_space(4.0);
        if ui.button("Replace").clicked() || is_entered(&field, Modifiers::NONE) {
            self.draft.replace_match(&self.bar.search, &self.bar.replacement);
            self.reveal = Some(Reveal::Jump);
            field.request_focus();
        }
        ui.add_space(2.0);
        if ui.button("Replace all").clicked() {
            self.draft.replace_all(&self.bar.search, &self.bar.replacement);
            field.request_focus();
        }
    }
}

/// Filled from the right, so that the field can take what is left.
fn row(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), theme::CELL_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), content);
}

fn field(ui: &mut Ui, id: Id, text: &mut String, name: &str, width: f32) -> Response {
    let frame =
        Frame::NONE.fill(Palette::of(ui).cell).corner_radius(theme::RADIUS).inner_margin(vec2(6.0, 4.0));
    let edit = TextEdit::singleline(text).id(id).font(theme::mono()).hint_text(name).return_key(None);
    let response = ui.add(edit.frame(frame).align(egui::Align2::LEFT_CENTER).desired_width(width));
    widgets::name(&response, name);
    response
}

/// Takes the key, or the text would get it along with the keyboard.
fn is_entered(field: &Response, modifiers: Modifiers) -> bool {
    field.has_focus() && field.ctx.input_mut(|input| input.consume_key(modifiers, Key::Enter))
}

fn button(ui: &mut Ui, sign: &str, name: &str, is_on: bool) -> bool {
    let response = ui.add(Button::selectable(is_on, sign).min_size(vec2(24.0, 22.0))).on_hover_text(name);
    widgets::name(&response, name).clicked()
}
