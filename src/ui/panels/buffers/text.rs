//! A buffer as the text that the user wrote.

use egui::{Id, Ui};

use crate::{
    lines,
    preset::{Data, Field, FieldPath},
    ui::{
        editor::{Annotations, CodeEditor, Mark},
        panel_context::PanelContext,
        widgets::{self, Cell},
    },
};

/// Laying text out costs time for all of it, seen or not, so a long text is edited a page at a time.
const PAGE_BYTES: usize = 40_000;

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, text: &str) {
    let at = FieldPath::buffer(index).field(Field::DATA);
    let go_to_line = cx.marks.destination(&at).and_then(|place| place.line);
    let pages = (text.len() / PAGE_BYTES).max(1);
    let page_start = |page: usize| match page {
        0 => 0,
        _ if page >= pages => text.len(),
        _ => {
            let from = text.ceil_char_boundary(page * PAGE_BYTES);
            let near = &text[from..text.floor_char_boundary(from + 1000)];
            from + near.find('\n').or_else(|| near.find([' ', ','])).map_or(0, |gap| gap + 1)
        }
    };

    let id = Id::unique(&at);
    let mut page = ui.data(|data| data.get_temp::<u32>(id)).unwrap_or(1);
    if let Some(line) = go_to_line {
        let offset: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        page = (1..pages).take_while(|&page| page_start(page) <= offset).count() as u32 + 1;
    }
    if pages > 1 {
        widgets::row(ui, |ui| {
            widgets::caption(ui, "page", 52.0, egui::Align::Max);
            Cell::new("page", 56.0).unsigned(ui, &mut page);
            widgets::caption(ui, &format!("of {pages}"), 80.0, egui::Align::Min);
        });
    }
    page = page.clamp(1, pages as u32);
    ui.data_mut(|data| data.insert_temp(id, page));

    let (start, end) = (page_start(page as usize - 1), page_start(page as usize));
    let marks: Vec<Mark<'_>> =
        cx.marks.findings.iter().filter(|finding| finding.at == at).filter_map(Mark::of).collect();
    let first_line = lines::number_after(&text[..start]);
    let editor = CodeEditor {
        id: id.with(page),
        name: "Buffer text",
        shader: None,
        annotations: &Annotations::default(),
        colored_names: &[],
        first_line,
        marks: &marks,
        go_to_line: go_to_line.filter(|_| cx.marks.destination.is_some_and(|place| place.takes_keyboard)),
        lit_line: None,
        look: cx.marks.guide.look(&at),
        is_over_picture: false,
    };
    if let Some(edited) = editor.show(ui, &text[start..end], None) {
        cx.draft.buffers[index].data = Data::Numbers([&text[..start], &edited, &text[end..]].concat().into());
    }
}
