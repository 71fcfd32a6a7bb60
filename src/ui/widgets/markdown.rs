//! Markdown in the window's own type, with shader inputs in their attributes' colours.

use std::ops::Range;

use egui::{
    Align, Color32, CursorIcon, FontId, Label, OpenUrl, Rect, Sense, Stroke, TextFormat, Ui, text::LayoutJob,
    vec2,
};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::ui::theme::{self, Palette};

const SIZE: f32 = 13.5;
const INDENT: f32 = 22.0;
const GAP: f32 = 7.0;

/// Images are never loaded; their description stands in for them.
pub fn markdown(ui: &mut Ui, text: &str, color_of: &dyn Fn(&str) -> Option<Color32>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut writer = Writer {
        palette: Palette::of(ui),
        ui,
        color_of,
        open: Vec::new(),
        block: Block::default(),
        row: Vec::new(),
    };
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        writer.event(event);
    }
    writer.flush();
}

/// The text of one paragraph, heading, item or table cell.
#[derive(Default)]
struct Block {
    job: LayoutJob,
    /// A list item's bullet or number.
    marker: Option<String>,
    /// Characters, and where they lead.
    links: Vec<(Range<usize>, String)>,
}

struct Writer<'a> {
    ui: &'a mut Ui,
    palette: &'static Palette,
    color_of: &'a dyn Fn(&str) -> Option<Color32>,
    open: Vec<Tag<'a>>,
    block: Block,
    row: Vec<Block>,
}

impl<'a> Writer<'a> {
    fn event(&mut self, event: Event<'a>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(end) => {
                match end {
                    TagEnd::TableCell => self.row.push(std::mem::take(&mut self.block)),
                    TagEnd::TableHead | TagEnd::TableRow => self.table_row(),
                    TagEnd::Paragraph
                    | TagEnd::Heading(_)
                    | TagEnd::Item
                    | TagEnd::CodeBlock
                    | TagEnd::HtmlBlock => self.flush(),
                    _ => {}
                }
                self.open.pop();
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.append(&text, false),
            Event::Code(text) => self.append(&text, true),
            Event::SoftBreak => self.append(" ", false),
            Event::HardBreak => self.append("\n", false),
            Event::Rule => _ = self.ui.add(egui::Separator::default().spacing(2.0 * GAP)),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'a>) {
        if matches!(tag, Tag::List(_) | Tag::CodeBlock(_) | Tag::BlockQuote(_)) {
            self.flush();
        }
        if tag == Tag::Item {
            self.block.marker = Some(match self.open.last_mut() {
                Some(Tag::List(Some(next))) => {
                    format!("{}.", std::mem::replace(next, next.saturating_add(1)))
                }
                _ => "•".to_owned(),
            });
        }
        self.open.push(tag);
    }

    fn append(&mut self, text: &str, code: bool) {
        let mut format = self.plain();
        let characters = |job: &LayoutJob| job.text.chars().count();
        for tag in &self.open {
            match tag {
                Tag::Heading { level, .. } => {
                    let size = if *level == HeadingLevel::H1 { 19.0 } else { 16.5 };
                    (format.font_id, format.color, format.line_height) =
                        (theme::bold(size), self.palette.strong, Some(size * 1.5));
                }
                Tag::Strong | Tag::TableHead => format.font_id = theme::bold(format.font_id.size),
                Tag::Emphasis | Tag::Image { .. } => format.italics = true,
                Tag::Strikethrough => format.strikethrough = Stroke::new(1.0, format.color),
                Tag::BlockQuote(_) => format.color = self.palette.weak,
                Tag::CodeBlock(_) => format.font_id = theme::mono(),
                // A stranger's notes may lead to a web page, but not to a file or a program.
                Tag::Link { dest_url, .. }
                    if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
                {
                    format.color = self.palette.accent;
                    let start = characters(&self.block.job);
                    self.block.links.push((start..start + text.chars().count(), dest_url.to_string()));
                }
                _ => {}
            }
        }
        if code {
            format.font_id = FontId::monospace(format.font_id.size - 1.0);
            format.color = (self.color_of)(text).unwrap_or(self.palette.strong);
        }
        self.block.job.append(text, 0.0, format);
    }

    fn plain(&self) -> TextFormat {
        let simple = TextFormat::simple(FontId::proportional(SIZE), self.palette.text);
        TextFormat { line_height: Some(21.0), valign: Align::Center, ..simple }
    }

    fn flush(&mut self) {
        if self.block.job.is_empty() {
            return;
        }
        let nesting = self
            .open
            .iter()
            .filter(|tag| matches!(tag, Tag::List(_) | Tag::BlockQuote(_) | Tag::CodeBlock(_)));
        let indent = nesting.count().min(6) as f32 * INDENT;
        let block = std::mem::take(&mut self.block);
        let height = self.show(block, indent, self.ui.available_width() - indent);
        self.ui.allocate_space(vec2(0.0, height + GAP));
    }

    fn table_row(&mut self) {
        let width = self.ui.available_width() / self.row.len().max(1) as f32;
        let cells = std::mem::take(&mut self.row).into_iter().enumerate();
        let height = cells
            .map(|(column, cell)| self.show(cell, column as f32 * width, width - GAP))
            .fold(0.0, f32::max);
        self.ui.allocate_space(vec2(0.0, height));
        self.ui.add(egui::Separator::default().spacing(GAP));
    }

    /// Gives its height.
    fn show(&mut self, Block { mut job, marker, links }: Block, left: f32, width: f32) -> f32 {
        let corner = self.ui.cursor().min + vec2(left, 0.0);
        if let Some(marker) = marker {
            let format = TextFormat { color: self.palette.weak, ..self.plain() };
            let galley = self.ui.painter().layout_job(LayoutJob::single_section(marker, format));
            self.ui.painter().galley(corner - vec2(galley.size().x + 6.0, 0.0), galley, self.palette.weak);
        }
        job.wrap.max_width = width;
        let galley = self.ui.painter().layout_job(job);
        let label = Label::new(galley.clone()).selectable(true).sense(Sense::CLICK);
        let response = self.ui.place(Rect::from_min_size(corner, galley.size()), label);
        let character = response.hover_pos().map(|pointer| galley.cursor_from_pos(pointer - corner).index.0);
        if let Some((_, url)) = links.iter().find(|(span, _)| character.is_some_and(|at| span.contains(&at)))
            && response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(url).clicked()
        {
            self.ui.open_url(OpenUrl::new_tab(url));
        }
        galley.size().y
    }
}
