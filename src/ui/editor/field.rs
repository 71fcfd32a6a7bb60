//! The text field itself. The draft owns the selection, which egui forgets along with the keyboard.

use egui::{
    EventFilter, Frame, Margin, Rect, ScrollArea, Shape, TextBuffer, TextEdit, Ui, UiBuilder,
    style::ScrollAnimation,
    text::{CCursor, CCursorRange},
    text_edit::TextEditOutput,
    vec2,
};

use super::{
    CodeEditor, Findings,
    action::Action,
    highlight::Style,
    hint::Hint,
    layout::Page,
    paint::Decorations,
    pointer::Pointer,
    state::{Reveal, State},
    text::brackets,
    wraps, zoom,
};
use crate::{
    course::steps::Spot,
    lines,
    ui::{study, widgets},
};

impl State {
    pub fn show_field(
        &mut self,
        ui: &mut Ui,
        editor: &CodeEditor<'_>,
        style: &Style<'_>,
        mut findings: Option<Findings<'_>>,
    ) {
        let room = ui.available_rect_before_wrap();
        let last_line = editor.first_line + lines::ends(&*self.draft.text);
        let gutter = 24.0 + 0.6 * style.font.size * last_line.to_string().len().max(2) as f32;
        let code = room.with_min_x(room.left() + gutter.round());
        let painter = ui.painter().with_clip_rect(room);
        let tints = painter.add(Shape::Noop);
        let factor = ui.input(|input| input.zoom_delta());
        if factor != 1.0 && ui.rect_contains_pointer(room) {
            zoom(ui, factor.sqrt());
        }

        let mut code_ui = ui.new_child(UiBuilder::new().id_salt("code").max_rect(code));
        code_ui.shrink_clip_rect(code);
        let area = ScrollArea::both().id_salt(editor.id).auto_shrink(false).animated(false);
        let area = match findings.as_ref().and_then(|findings| self.make_room(ui, editor, findings)) {
            Some(offset) => area.vertical_scroll_offset(offset),
            None => area,
        };
        let scrolled = area.show(&mut code_ui, |ui| {
            let backgrounds = ui.painter().add(Shape::Noop);
            let output = self.edit(ui, editor, style, code);
            let has_focus = ui.memory(|memory| memory.has_focus(editor.id));
            let page = Page { layout: &self.layout, galley: &output.galley, origin: output.galley_pos };
            let decorations = Decorations { editor, page: &page, style, room, code };
            painter.set(tints, decorations.marks(&painter, has_focus.then_some(self.draft.cursor)));
            ui.painter().set(backgrounds, self.backgrounds(ui, &decorations, has_focus));
            decorations.annotations(ui);
            if let Some(findings) = &mut findings {
                self.wants_focus |= self.cards.show(ui, findings, &page, code);
            }
            if std::mem::replace(&mut self.lit_line, editor.lit_line) != editor.lit_line
                && let Some(row) =
                    editor.lit_line.and_then(|line| page.row(line.checked_sub(editor.first_line)? as usize))
            {
                scroll_to(ui, row.rect_of(0..0), page.origin.x, Reveal::Jump);
            }
            if let Some(reveal) = self.reveal.take() {
                scroll_to(ui, page.rect(self.draft.cursor..self.draft.cursor), page.origin.x, reveal);
            }

            if let Some(at) = editor.look.pickable.clone().filter(|_| output.response.clicked()) {
                let line = editor.first_line + lines::ends(&self.draft.text[..self.draft.cursor]);
                study::pick(ui.ctx(), Spot::Line { at, line });
            }

            let list = self.completion.as_mut().filter(|list| list.is_shown());
            self.is_typing &= ui.input(|input| input.pointer.delta() == egui::Vec2::ZERO);
            let explains = list.is_none() && !self.is_typing;
            let accepts = list.is_some_and(|list| {
                let word = page.rect(list.start..self.draft.cursor);
                word.intersects(code) && list.show(ui, editor.id.with("suggestions"), word)
            });
            let name = self.hint.as_ref().map(|hint| (hint, page.rect(hint.name.clone())));
            if let Some((hint, name)) = name.filter(|(_, name)| name.intersects(code)) {
                hint.show(ui, editor.id.with("parameters"), name);
            }
            let mut pointer =
                Pointer { editor, page: &page, field: &output.response, draft: &mut self.draft };
            pointer.swatches(ui, style);
            let mut action = pointer.follow(ui, &mut self.drag, explains);
            output.response.context_menu(|ui| action = Action::menu(ui, style.is_glsl));
            if accepts {
                self.accept_completion();
                self.wants_focus = true;
            }
            if let Some(action) = action {
                self.run(ui, editor, action);
                ui.request_repaint();
            }
        });
        self.scrolled = scrolled.state.clamped_offset().y;
        if editor.look.is_pointed_at {
            widgets::spotlight(ui, room.shrink(2.0));
        }
        if editor.look.is_locked {
            widgets::lock_sign(ui, egui::Align2::RIGHT_TOP, room);
        }
    }

    /// Lets cards come and go. Gives how far to be scrolled then, so that the cursor's line stays where it is.
    fn make_room(&mut self, ui: &Ui, editor: &CodeEditor<'_>, findings: &Findings<'_>) -> Option<f32> {
        // The gaps have yet to follow an edit.
        if !self.layout.holds(&self.draft.text) {
            ui.request_repaint();
            return None;
        }
        let has_focus = ui.memory(|memory| memory.has_focus(editor.id));
        let before = self.layout.gaps_above(self.draft.cursor);
        self.cards.follow(ui, findings, &mut self.layout, has_focus);
        let shift = self.layout.gaps_above(self.draft.cursor) - before;
        (has_focus && shift != 0.0).then_some((self.scrolled + shift).max(0.0))
    }

    fn edit(
        &mut self,
        ui: &mut Ui,
        editor: &CodeEditor<'_>,
        style: &Style<'_>,
        code: Rect,
    ) -> TextEditOutput {
        if std::mem::take(&mut self.wants_focus) && !ui.memory(|memory| memory.has_focus(editor.id)) {
            ui.memory_mut(|memory| memory.request_focus(editor.id));
        }
        self.hand_over_selection(ui, editor);
        // Tab is not for the field, which would type the very one that brought the keyboard here.
        // With nothing to close, Escape leaves the editor, for those who move about by keyboard.
        let escape = self.bar.mode.is_some()
            || self.hint.as_ref().is_some_and(Hint::is_shown)
            || self.completion.as_ref().is_some_and(|list| list.is_shown());
        let width = if wraps(ui.ctx()) { (code.width() - 24.0).max(60.0) } else { f32::INFINITY };
        let mut layouter =
            |ui: &Ui, text: &dyn TextBuffer, _| self.layout.of(ui, text.as_str(), style, width);
        let fixed = editor.look.is_inert().then(|| self.draft.text.clone());
        let mut fixed = fixed.as_deref();
        let text = fixed.as_mut().map_or(&mut self.draft.text as &mut dyn TextBuffer, |fixed| fixed);
        let mut output = TextEdit::multiline(text)
            .id(editor.id)
            .font(style.font.clone())
            .event_filter(EventFilter { tab: false, horizontal_arrows: true, vertical_arrows: true, escape })
            .frame(Frame::NONE.inner_margin(Margin { left: 2, right: 12, top: 8, bottom: 8 }))
            .desired_width(f32::INFINITY)
            .desired_rows(1)
            .min_size(code.size())
            .layouter(&mut layouter)
            .show(ui);
        widgets::name(&output.response, editor.name);
        // The history is the app's, and egui's would keep a hundred copies of the text.
        output.state.clear_undoer();
        self.take_back_selection(ui, editor, &output);
        output
    }

    fn hand_over_selection(&self, ui: &Ui, editor: &CodeEditor<'_>) {
        let mut field = TextEdit::load_state(ui.ctx(), editor.id).unwrap_or_default();
        let [anchor, cursor] = [self.draft.anchor, self.draft.cursor]
            .map(|at| CCursor::new(self.draft.text[..at].chars().count()));
        // Setting it again would lose the column that the arrow keys keep to.
        if field.cursor.char_range().is_none_or(|range| (range.secondary, range.primary) != (anchor, cursor))
        {
            field.cursor.set_char_range(Some(CCursorRange::two(anchor, cursor)));
            field.store(ui.ctx(), editor.id);
        }
    }

    fn take_back_selection(&mut self, ui: &Ui, editor: &CodeEditor<'_>, output: &TextEditOutput) {
        let (draft, has_focus) = (&mut self.draft, ui.memory(|memory| memory.has_focus(editor.id)));
        let mut ends = draft.anchor..draft.cursor;
        if let Some(range) = output.state.cursor.char_range().filter(|_| has_focus) {
            let byte = |at: CCursor| match draft.text.is_ascii() {
                true => at.index.0,
                false => draft.text.char_indices().nth(at.index.0).map_or(draft.text.len(), |(byte, _)| byte),
            };
            let (anchor, cursor) = (byte(range.secondary), byte(range.primary));
            // A right click on the selection opens the menu for it.
            let opens_menu =
                ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
            if !(opens_menu && draft.selection().contains(&cursor)) {
                ends = anchor..cursor;
            }
        }
        let has_moved = ends.end != draft.cursor || output.response.changed();
        draft.select(ends);
        self.hint.take_if(|_| has_moved || !has_focus);
        // A click on the list takes the keyboard away for a moment.
        let pointer = ui.input(|input| input.pointer.interact_pos());
        self.completion.take_if(|list| {
            has_moved
                || !list.is_at_cursor(draft)
                || !(has_focus || pointer.is_some_and(|point| list.rect.contains(point)))
        });
    }

    fn backgrounds(&self, ui: &Ui, decorations: &Decorations<'_>, has_focus: bool) -> Vec<Shape> {
        let (draft, palette, mut shapes) = (&self.draft, decorations.style.palette, Vec::new());
        if self.bar.is_searching() {
            shapes.extend(
                decorations.spans(&self.bar.search.matches(&draft.text), palette.tint(palette.warning)),
            );
        }
        if !has_focus && draft.anchor != draft.cursor {
            shapes.extend(decorations.spans(&[draft.selection()], ui.visuals().selection.bg_fill));
        } else if has_focus && let Some([bracket, partner]) = brackets::matching(&draft.text, draft.cursor) {
            let pair = [bracket.min(partner), bracket.max(partner)].map(|at| at..at + 1);
            shapes.extend(decorations.spans(&pair, palette.lit(palette.faint)));
        }
        shapes
    }
}

fn scroll_to(ui: &Ui, cursor: Rect, line_start: f32, reveal: Reveal) {
    let (sight, mut wanted) = (ui.clip_rect(), cursor.expand2(vec2(12.0, 4.0)));
    if wanted.right() - line_start < sight.width() - 2.0 {
        wanted.min.x = line_start - 2.0;
    }
    if reveal == Reveal::Jump && !(sight.top() <= cursor.top() && cursor.bottom() <= sight.bottom()) {
        wanted = wanted.expand2(vec2(0.0, (sight.height() / 2.0 - wanted.height()).max(0.0)));
    }
    ui.scroll_to_rect_animation(wanted, None, ScrollAnimation::none());
}
