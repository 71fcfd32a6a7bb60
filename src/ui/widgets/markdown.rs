//! Markdown in the window's own typeface, with shader inputs in their attributes' colours.

use std::ops::Range;

use egui::{
    Align, Color32, CursorIcon, FontId, Galley, Label, OpenUrl, Rect, Response, Role, Sense, Stroke,
    TextFormat, Ui, WidgetInfo,
    text::{CCursor, LayoutJob},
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
                // Notes from anyone may lead to a web page, but not to a file or a program.
                Tag::Link { dest_url, .. }
                    if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
                {
                    format.color = self.palette.accent;
                    let start = self.block.job.text.chars().count();
                    let end = start + text.chars().count();
                    match self.block.links.last_mut() {
                        Some((span, url)) if span.end == start && *url == **dest_url => span.end = end,
                        _ => self.block.links.push((start..end, dest_url.to_string())),
                    }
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

    /// Paints a block, and gives its height.
    fn show(&mut self, Block { mut job, marker, links }: Block, left: f32, width: f32) -> f32 {
        let corner = self.ui.cursor().min + vec2(left, 0.0);
        if let Some(marker) = marker {
            let format = TextFormat { color: self.palette.weak, ..self.plain() };
            let galley = self.ui.painter().layout_job(LayoutJob::single_section(marker, format));
            self.ui.painter().galley(corner - vec2(galley.size().x + 6.0, 0.0), galley, self.palette.weak);
        }
        job.wrap.max_width = width;
        let galley = self.ui.painter().layout_job(job);
        let label = self
            .ui
            .place(Rect::from_min_size(corner, galley.size()), Label::new(galley.clone()).selectable(true));
        for (span, url) in links {
            link(self.ui, &label, &galley, span, &url);
        }
        galley.size().y
    }
}

/// A link lies over its words, with a piece for each row that they run through.
fn link(ui: &Ui, label: &Response, galley: &Galley, span: Range<usize>, url: &str) {
    let [start, end] = [span.start, span.end].map(CCursor::new);
    let [start, end] =
        [CCursor { prefer_next_row: true, ..start }, end].map(|at| galley.layout_from_cursor(at));
    for (index, row) in galley.rows.iter().enumerate().take(end.row + 1).skip(start.row) {
        let left = if index == start.row { row.x_offset(start.column) } else { 0.0 };
        let right = if index == end.row { row.x_offset(end.column) } else { row.size.x };
        let rect =
            Rect::from_x_y_ranges(left..=right, row.rect().y_range()).translate(label.rect.min.to_vec2());
        let piece = ui.interact(rect, label.id.with((span.start, index)), Sense::click());
        let words = || galley.text().chars().skip(span.start).take(span.len()).collect::<String>();
        piece.widget_info(|| WidgetInfo::labeled(Role::Link, true, words()));
        if piece.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(url).clicked() {
            ui.open_url(OpenUrl::new_tab(url));
        }
    }
}
