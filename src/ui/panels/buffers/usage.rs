//! What reads a buffer, and which of its numbers the selection is about.

use crate::{
    glsl::Primitive,
    preset::Image,
    scene::{Call, Reader},
    trace::Focus,
    ui::panel_context::PanelContext,
    vertex::Numbers,
};

/// How the chosen draw uses a buffer, or else how the first draw that reads it does.
pub struct BufferUsage<'a> {
    pub buffer: usize,
    pub numbers: &'a Numbers,
    pub draw: usize,
    call: Option<&'a Call>,
    readers: Vec<Reader>,
    holds_indices: bool,
    holds_texels: bool,
}

impl<'a> BufferUsage<'a> {
    pub fn of(cx: &PanelContext<'a>, buffer: usize) -> Self {
        let (scene, plan, preset) = (cx.scene, cx.plan, cx.scene.preset());
        let is_this_buffer = |name: &str| preset.buffer_index(name) == Some(buffer);
        let mut images = preset.textures.iter().map(|texture| &texture.image);
        let holds_texels =
            images.any(|image| matches!(image, Image::Buffer(name, _) if is_this_buffer(name)));
        let of_draw = |draw: usize| {
            let indices = preset.draws.get(draw).and_then(|draw| draw.indices.as_ref());
            Self {
                buffer,
                numbers: &scene.buffers()[buffer],
                draw,
                call: plan.draws.get(draw).and_then(|draw| draw.call.as_ref()),
                readers: plan.readers(scene, draw, buffer),
                holds_indices: indices.is_some_and(|indices| is_this_buffer(&indices.buffer)),
                holds_texels,
            }
        };
        let mut draws = [cx.view.tabs.draw].into_iter().chain(0..preset.draws.len()).map(of_draw);
        draws
            .find(|usage| usage.holds_indices || !usage.readers.is_empty())
            .unwrap_or_else(|| of_draw(cx.view.tabs.draw))
    }

    /// The attribute rows that read a number.
    pub fn attributes(&self, number: usize) -> impl Iterator<Item = usize> {
        let bytes = self.numbers.bytes_of(number);
        let readers = self.readers.iter().filter(move |reader| reader.element_over(bytes.clone()).is_some());
        readers.map(|reader| reader.attribute)
    }

    /// What the numbers are that no attribute reads, if they are read at all.
    pub fn other_use(&self) -> Option<&'static str> {
        self.holds_indices.then_some("indices").or(self.holds_texels.then_some("texels"))
    }

    /// What makes a row where the text does not say: a stride, or one primitive's indices.
    pub fn row_bytes(&self, cx: &PanelContext<'_>) -> Option<usize> {
        let corners = || Primitive::of(cx.scene.preset().draws[self.draw].mode).corners().len();
        let primitive = self.holds_indices.then(|| self.numbers.byte_offset(corners()));
        self.readers.first().map(|reader| reader.pointer.stride_bytes).or(primitive)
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
