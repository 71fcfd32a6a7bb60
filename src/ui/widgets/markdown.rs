//! Markdown in the window's own typeface, with formulas, images, and shader inputs in their attributes' colours.

use egui::{
    Align, Color32, FontId, Response, Role, Sense, Stroke, TextFormat, Ui, WidgetInfo, text::LayoutJob, vec2,
};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use pulldown_latex::event::Style;

use super::{formula::Setting, note_image::note_image, rich_text::RichText};
use crate::{
    course::formula,
    preset::{FileKind, Preset, notes},
    ui::theme::{self, Palette},
};

const SIZE: f32 = 13.5;
const INDENT: f32 = 22.0;
const GAP: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Markdown<'a> {
    pub color_of: &'a dyn Fn(&str) -> Option<Color32>,
    /// What holds the images.
    pub preset: &'a Preset,
}

impl Markdown<'_> {
    pub fn show(self, ui: &mut Ui, text: &str) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut writer = Writer::new(ui, self);
        notes::events(text).for_each(|(event, place)| writer.event(event, &text[place]));
        writer.flush();
    }

    /// A button whose label is a few words, with code or formulas among them.
    pub fn button(self, ui: &mut Ui, text: &str, is_chosen: bool) -> Response {
        let (palette, padding) = (Palette::of(ui), vec2(9.0, 2.0));
        // Otherwise a label such as "-" or "1." would begin a list.
        let text = format!("\u{200b}{}", text.replace('\n', " "));
        let mut writer = Writer::new(ui, self);
        for (event, place) in notes::events(&text) {
            match event {
                Event::DisplayMath(tex) => writer.event(Event::InlineMath(tex), &text[place]),
                Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image | TagEnd::Paragraph) => {}
                event => writer.event(event, &text[place]),
            }
        }
        let label = writer.block.text.lay_out(ui, ui.max_rect().width() - 2.0 * padding.x);
        let (rect, response) = ui.allocate_exact_size(label.size() + 2.0 * padding, Sense::click());
        let fill = match () {
            () if is_chosen => palette.lit(palette.accent),
            () if response.hovered() => palette.hover.lerp_to_gamma(palette.strong, 0.08),
            () => palette.hover,
        };
        let outline = if is_chosen { Stroke::new(1.5, palette.accent) } else { Stroke::NONE };
        ui.painter().rect(rect, theme::RADIUS, fill, outline, egui::StrokeKind::Inside);
        let name = label.spoken().trim_start_matches('\u{200b}');
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, name));
        label.paint(ui, rect.min + padding);
        response
    }
}

/// The text of one paragraph, heading, item, table cell or displayed formula.
#[derive(Default)]
struct Block {
    text: RichText,
    /// A list item's bullet or number.
    marker: Option<String>,
    is_centered: bool,
}

struct Writer<'a> {
    ui: &'a mut Ui,
    palette: &'static Palette,
    markdown: Markdown<'a>,
    open: Vec<Tag<'a>>,
    block: Block,
    row: Vec<Block>,
}

impl<'a> Writer<'a> {
    fn new(ui: &'a mut Ui, markdown: Markdown<'a>) -> Self {
        Self {
            palette: Palette::of(ui),
            ui,
            markdown,
            open: Vec::new(),
            block: Block::default(),
            row: Vec::new(),
        }
    }

    fn event(&mut self, event: Event<'a>, typed: &str) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(end) => {
                match end {
                    TagEnd::Image => self.image(),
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
            // What follows a displayed formula begins a block of its own.
            Event::Text(text) if self.block.text.is_empty() && self.open.last() == Some(&Tag::Paragraph) => {
                self.append(text.trim_start(), false);
            }
            Event::SoftBreak if self.block.text.is_empty() => {}
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.append(&text, false),
            Event::Code(text) => self.append(&text, true),
            Event::DisplayMath(tex) if !self.is_in_table() => {
                self.flush();
                self.formula(&tex, typed, Style::Display);
                self.block.is_centered = true;
                self.flush();
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => self.formula(&tex, typed, Style::Text),
            Event::SoftBreak => self.append(" ", false),
            Event::HardBreak => self.append("\n", false),
            Event::Rule => _ = self.ui.add(egui::Separator::default().spacing(2.0 * GAP)),
            _ => {}
        }
    }

    fn is_in_table(&self) -> bool {
        self.open.contains(&Tag::TableCell)
    }

    fn start(&mut self, tag: Tag<'a>) {
        let is_image = matches!(tag, Tag::Image { .. }) && !self.is_in_table();
        if is_image || matches!(tag, Tag::List(_) | Tag::CodeBlock(_) | Tag::BlockQuote(_)) {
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
        let mut format = self.format();
        // Notes from anyone may lead to a web page, but not to a file or a program.
        let url = self.open.iter().find_map(|tag| match tag {
            Tag::Link { dest_url, .. }
                if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
            {
                Some(&**dest_url)
            }
            _ => None,
        });
        if url.is_some() {
            format.color = self.palette.accent;
        }
        if code {
            format.font_id = FontId::monospace(format.font_id.size - 1.0);
            format.color = (self.markdown.color_of)(text).unwrap_or(self.palette.strong);
        }
        self.block.text.append(text, format, url);
    }

    fn formula(&mut self, tex: &str, typed: &str, style: Style) {
        let format = self.format();
        match formula::parse(tex) {
            Ok(nodes) => {
                // The letters of the formulas' font are smaller than those of the text's.
                let size = format.font_id.size * if style == Style::Display { 1.3 } else { 1.18 };
                let setting = Setting { painter: self.ui.painter(), color: format.color, size, style };
                let pieces = setting.pieces(&nodes, self.ui.max_rect().width() - self.indent());
                self.block.text.append_formula(self.ui, tex, pieces, &format);
            }
            Err(why) => {
                self.append(typed, true);
                self.trouble(&format!("This formula cannot be read: {why}."));
            }
        }
    }

    /// The block holds its description, which stands in for an image that cannot be shown.
    fn image(&mut self) {
        let Some(Tag::Image { dest_url: path, .. }) = self.open.last() else { return };
        let preset = self.markdown.preset;
        let is_loading = FileKind::Image.fits(path) && !preset.assets.0.contains_key(&**path);
        match preset.image(path) {
            _ if notes::is_remote(path) => self.trouble("Images are never fetched from the web."),
            _ if is_loading => {}
            Err(why) => self.trouble(&format!("This image cannot be shown: {why}.")),
            Ok(_) if self.is_in_table() => self.trouble("A table shows no images."),
            Ok(bitmap) => {
                let description = std::mem::take(&mut self.block).text;
                note_image(self.ui, bitmap, description.spoken());
                self.ui.add_space(GAP);
            }
        }
    }

    fn trouble(&mut self, sentence: &str) {
        let format = TextFormat { color: self.palette.warning, ..self.plain() };
        self.block.text.append(&format!(" ({})", sentence.replace('`', "")), format, None);
    }

    /// That of the text within the open tags.
    fn format(&self) -> TextFormat {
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
                _ => {}
            }
        }
        format
    }

    fn plain(&self) -> TextFormat {
        let simple = TextFormat::simple(FontId::proportional(SIZE), self.palette.text);
        TextFormat { line_height: Some(21.0), valign: Align::Center, ..simple }
    }

    fn indent(&self) -> f32 {
        let is_indented =
            |tag: &&Tag<'_>| matches!(tag, Tag::List(_) | Tag::BlockQuote(_) | Tag::CodeBlock(_));
        self.open.iter().filter(is_indented).take(6).count() as f32 * INDENT
    }

    fn flush(&mut self) {
        if self.block.text.is_empty() {
            return;
        }
        let (block, indent) = (std::mem::take(&mut self.block), self.indent());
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
    fn show(&mut self, Block { text, marker, is_centered }: Block, left: f32, width: f32) -> f32 {
        let corner = self.ui.cursor().min + vec2(left, 0.0);
        if let Some(marker) = marker {
            let format = TextFormat { color: self.palette.weak, ..self.plain() };
            let galley = self.ui.painter().layout_job(LayoutJob::single_section(marker, format));
            self.ui.painter().galley(corner - vec2(galley.size().x + 6.0, 0.0), galley, self.palette.weak);
        }
        let text = text.lay_out(self.ui, width);
        let size = text.size();
        let inset = if is_centered { ((width - size.x) / 2.0).max(0.0).round() } else { 0.0 };
        text.show(self.ui, corner + vec2(inset, 0.0));
        size.y
    }
}
