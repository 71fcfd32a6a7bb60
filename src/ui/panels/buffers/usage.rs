//! What reads and writes a buffer, and which of its numbers the selection is about.

use std::collections::BTreeSet;

use crate::{
    glsl::{Primitive, layout::Line},
    preset::{Data, Image},
    scene::{Call, Reader},
    trace::Focus,
    ui::{buffer_layout::BufferLayout, panel_context::PanelContext},
    vertex::Numbers,
};

/// How the chosen draw uses a buffer, or else how the first draw that reads it does.
pub struct BufferUsage<'a> {
    pub buffer: usize,
    pub numbers: &'a Numbers,
    pub draw: usize,
    call: Option<&'a Call>,
    readers: Vec<Reader>,
    /// Where no attribute reads the buffer: the draw's blocks in it, or its transform feedback.
    layouts: Vec<BufferLayout>,
    holds_indices: bool,
    holds_texels: bool,
}

impl<'a> BufferUsage<'a> {
    pub fn of(cx: &PanelContext<'a>, buffer: usize, numbers: &'a Numbers) -> Self {
        let (scene, plan, preset) = (cx.scene, cx.plan, cx.scene.preset());
        let is_this_buffer = |name: &str| preset.buffer_index(name) == Some(buffer);
        let mut images = preset.textures.iter().map(|texture| &texture.image);
        let holds_texels =
            images.any(|image| matches!(image, Image::Buffer(name, _) if is_this_buffer(name)));
        let of_draw = |draw: usize| {
            let indices = preset.draws.get(draw).and_then(|draw| draw.indices.as_ref());
            let (readers, mut layouts) =
                (plan.readers(scene, draw, buffer), BufferLayout::all(scene, plan, draw));
            layouts.retain(|layout| layout.buffer == buffer && readers.is_empty());
            Self {
                buffer,
                numbers,
                draw,
                call: plan.draws.get(draw).and_then(|draw| draw.call.as_ref()),
                readers,
                layouts,
                holds_indices: indices.is_some_and(|indices| is_this_buffer(&indices.buffer)),
                holds_texels,
            }
        };
        let mut draws = [cx.view.tabs.draw].into_iter().chain(0..preset.draws.len()).map(of_draw);
        draws
            .find(|usage| usage.holds_indices || !usage.readers.is_empty() || !usage.layouts.is_empty())
            .unwrap_or_else(|| of_draw(cx.view.tabs.draw))
    }

    /// The attribute rows that read a number.
    fn attributes(&self, number: usize) -> impl Iterator<Item = usize> {
        let bytes = self.numbers.bytes_of(number);
        let readers = self.readers.iter().filter(move |reader| reader.element_over(bytes.clone()).is_some());
        readers.map(|reader| reader.attribute)
    }

    fn member(&self, number: usize) -> Option<Line> {
        self.layouts.iter().find_map(|layout| layout.line_at((self.buffer, self.numbers.byte_offset(number))))
    }

    /// The places in the palette of the attributes, or the member, that a number belongs to.
    pub fn colors(&self, number: usize) -> impl Iterator<Item = usize> {
        self.attributes(number).chain(self.member(number).map(|line| line.vector.member))
    }

    /// The name and the place in the palette of the first of those.
    pub fn owner(&self, cx: &PanelContext<'_>, number: usize) -> Option<(String, usize)> {
        let of_attribute = |row: usize| (cx.scene.preset().draws[self.draw].attributes[row].label(), row);
        let of_member = |line: Line| (line.short_name().to_owned(), line.vector.member);
        self.attributes(number).next().map(of_attribute).or_else(|| self.member(number).map(of_member))
    }

    /// The letter of the component that a number is to its attribute: `y`, or `g` in a colour.
    pub fn component(&self, cx: &PanelContext<'_>, number: usize) -> Option<char> {
        let bytes = self.numbers.bytes_of(number);
        let of_attribute = |reader: &Reader| {
            let (pointer, element) = (reader.pointer, reader.element_over(bytes.clone())?);
            let is_whole = !pointer.component.is_packed();
            is_whole.then(|| (pointer.bytes_of(element).start, pointer.component.bytes(), pointer.size))
        };
        let (start, width, size) = self.readers.iter().find_map(of_attribute)?;
        let name = self.owner(cx, number)?.0.to_lowercase();
        let letters = match () {
            () if name.contains("colo") => "rgba",
            () if size == 2 && (name.ends_with("uv") || name.contains("texcoord")) => "uv",
            () => "xyzw",
        };
        // A number that is read in pieces, or across two components, is no one of them.
        let offset =
            bytes.start.checked_sub(start).filter(|offset| offset % width == 0 && bytes.len() == width)?;
        letters.chars().nth(offset / width).filter(|_| size > 1)
    }

    pub fn has_components(&self) -> bool {
        self.readers.iter().any(|reader| reader.pointer.size > 1 && !reader.pointer.component.is_packed())
    }

    /// What the numbers are that no attribute reads, if they are read at all.
    pub fn other_use(&self) -> Option<&'static str> {
        self.holds_indices.then_some("indices").or(self.holds_texels.then_some("texels"))
    }

    /// What makes a row where the text does not say: a stride, a block's `vec4`, or one primitive's indices.
    pub fn row_bytes(&self, cx: &PanelContext<'_>) -> Option<usize> {
        let corners = || Primitive::of(cx.scene.preset().draws[self.draw].mode).corners().len();
        let primitive = self.holds_indices.then(|| self.numbers.byte_offset(corners()));
        let of_layout = self.layouts.first().map(|shown| shown.layout.open_stride().unwrap_or(16));
        self.readers.first().map(|reader| reader.pointer.stride_bytes).or(of_layout).or(primitive)
    }

    /// The selection, unless it belongs to another draw.
    fn focus<'d>(&self, cx: &'d PanelContext<'_>) -> Option<&'d Focus> {
        cx.view.selection.focus().filter(|_| self.draw == cx.view.tabs.draw)
    }

    /// The first byte that the selection is about.
    pub fn byte_in_focus(&self, cx: &PanelContext<'_>) -> Option<usize> {
        let (focus, readers) = (self.focus(cx)?, &self.readers);
        let reader =
            readers.iter().find(|reader| Some(reader.attribute) == focus.attribute).or(readers.first());
        let index = || {
            let indices = self.call?.indices.filter(|indices| indices.buffer == self.buffer)?;
            Some(indices.reader.bytes_of(focus.position?).start)
        };
        focus.byte_in(self.buffer).or_else(|| focus.start(reader?)).or_else(index)
    }

    pub fn is_lit(&self, cx: &PanelContext<'_>, number: usize) -> bool {
        let Some(focus) = self.focus(cx) else { return false };
        let bytes = self.numbers.bytes_of(number);
        focus.byte_in(self.buffer).is_some_and(|byte| bytes.contains(&byte))
            || focus.highlights_bytes(cx.scene, self.call, self.buffer, &self.readers, bytes)
    }
}

/// Which bytes are on show, which draws write the buffer and which blocks read it. `None` if none do.
pub fn sentence(cx: &PanelContext<'_>, buffer: usize, is_live: bool) -> Option<String> {
    let (preset, plan) = (cx.scene.preset(), cx.plan);
    let label = |draw: usize| format!("`{}`", preset.draw_label(draw));
    let writers = plan.writes.iter().filter(|write| write.buffer == buffer).map(|write| label(write.draw));
    let feeds =
        plan.draws.iter().flat_map(|draw| &draw.resources.blocks).filter(|feed| feed.buffer == buffer);
    let blocks: BTreeSet<String> = feeds.map(|feed| format!("`{}`", feed.block)).collect();

    let mut parts = Vec::new();
    match &preset.buffers[buffer].data {
        _ if plan.is_written(buffer) && !is_live => parts.push("Starting data.".to_owned()),
        Data::Previous(source) => parts.push(format!("`{source}` as the frame before left it.")),
        _ => {}
    }
    for (verb, names) in [("Written by", Vec::from_iter(writers)), ("Read by block", Vec::from_iter(blocks))]
    {
        parts.extend((!names.is_empty()).then(|| format!("{verb} {}.", names.join(", "))));
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}
