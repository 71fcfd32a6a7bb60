//! Draw calls, each with all that it reads, and the clears between them.

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use super::{Arguments, AttributeState, CallError, DONE, Gl, Glsl, Handled, Id, Program, Slot, Upload};
use crate::{
    import::code::{Language, Span, Value},
    preset::{self, Aspect, Choice, IndexType, Indices, Mode, Rgba, Stage, reals},
};

/// A scene of more is not a lesson, and each draw has a tab.
const MOST_DRAWS: usize = 500;

#[derive(Clone)]
pub struct Draw {
    /// The draw's mode, its counts and its state. Its indices name no buffer yet.
    pub call: preset::Draw,
    pub program: Program,
    pub feeds: Vec<(Slot, AttributeState)>,
    pub indices: Option<Id>,
    /// What the buffers that it reads held at the time.
    pub contents: HashMap<Id, Rc<Upload>>,
    pub blocks: HashMap<usize, Id>,
    /// The bound textures, by unit and target.
    pub textures: HashMap<(usize, u32), Id>,
    pub framebuffer: Option<Id>,
    pub at: Span,
    /// The clear that wipes it out.
    pub wiped_by: Option<Span>,
}

#[derive(Default)]
pub struct Draws {
    pub frames: Vec<Vec<Draw>>,
    frame: Vec<Draw>,
    clears_depth: bool,
    patch_vertices: Option<u32>,
    /// The call that has left the viewport without pixels.
    empty_viewport: Option<Span>,
    /// This frame's last clear of each framebuffer, with the colour if one had been set.
    clears: BTreeMap<Option<Id>, (Option<Rgba>, Span)>,
}

impl Gl<'_> {
    pub(super) fn draw_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        let mut call = preset::Draw::default();
        let (mut indices, mut base_vertex) = (self.arrays.current().indices, 0);
        let next = match name.trim_end_matches("basevertex").trim_end_matches("instanced") {
            "clear" if arguments.all().len() == 1 => {
                return self.clear(arguments.constant(0)?, self.state.clear, arguments.at());
            }
            "clearbufferfv" | "clearbufferf32slice" | "clearbuffer" => {
                let numbers =
                    arguments.heap.numbers(arguments.get(2)?).ok_or_else(|| arguments.unknown(2))?;
                return match (arguments.constant(0)?, &numbers[..]) {
                    (glow::COLOR, &[r, g, b, a]) => {
                        self.clear(glow::COLOR_BUFFER_BIT, Some(Rgba(reals([r, g, b, a]))), arguments.at())
                    }
                    (glow::DEPTH, [1.0]) => self.clear(glow::DEPTH_BUFFER_BIT, None, arguments.at()),
                    _ => Err(arguments.unsupported(2)),
                };
            }
            "viewport" => return self.viewport(arguments),
            "patchparameteri" | "patchparameteri32" => {
                self.draws.patch_vertices = Some(arguments.integer(1)? as u32);
                return DONE;
            }
            "drawarrays" => {
                (call.first, call.count) = (arguments.integer(1)?, self.count(arguments, 2)?);
                3
            }
            function @ ("drawelements" | "drawrangeelements") => {
                let first = if function == "drawelements" { 1 } else { 3 };
                let index_type = IndexType::from_gl(arguments.constant(first + 1)?);
                let offset = match arguments.get(first + 2)? {
                    Value::List(_) if indices.is_none() => {
                        let stored = self.stored(arguments, first + 2)?;
                        indices = Some(self.buffer_of(stored, arguments.at()));
                        0
                    }
                    Value::List(_) => {
                        let detail = "While an index buffer is bound, OpenGL takes it for an offset. Pass 0.";
                        self.mistake(arguments.at(), "The draw is given the indices' address", detail);
                        0
                    }
                    _ => arguments.integer(first + 2)?,
                };
                let restart = self.state.restarts() || self.window.is_webgl_2;
                let index_type = index_type.ok_or_else(|| arguments.unsupported(first + 1))?;
                call.indices =
                    Some(Indices { buffer: String::new(), index_type, offset, restart, base_vertex: 0 });
                call.count = self.count(arguments, first)?;
                first + 3
            }
            _ => return Ok(None),
        };
        call.mode = match arguments.constant(0) {
            Ok(glow::PATCHES) => Mode::Patches(self.draws.patch_vertices.unwrap_or(3)),
            _ => arguments.choice(0).inspect_err(|_| self.check_mode(arguments.call))?,
        };
        if name.contains("instanced") {
            call.instances = arguments.integer(next)?;
        }
        if name.ends_with("basevertex") {
            base_vertex = arguments.integer(arguments.all().len() - 1)?;
        }
        self.draw(call, indices, base_vertex, arguments.at());
        arguments.heap.spend(
            self.draws.frame.last().map_or(0, |draw| 20 + draw.program.uniforms.len() + draw.feeds.len()),
        );
        DONE
    }

    fn count(&mut self, arguments: &Arguments<'_>, nth: usize) -> Result<Option<i64>, CallError> {
        arguments.get(nth)?;
        let count = arguments.integer(nth);
        if let Err(why) = &count {
            let text = format!("the count, since {why}; all the data is drawn");
            self.left_out(Aspect::Draw, arguments.at(), text);
        }
        Ok(count.ok())
    }

    pub fn draw(&mut self, call: preset::Draw, indices: Option<Id>, base_vertex: i64, at: Span) {
        self.call_counts.draws += 1;
        if self.draws.frame.len() >= MOST_DRAWS {
            return self.left_out(Aspect::State, at, format!("the draws after the first {MOST_DRAWS}"));
        }
        if self.arrays.bound.is_none() && self.window.is_core {
            self.omission(at, "No vertex array is bound", "A core profile draws nothing without one.");
        }
        let id = self.current_program().or_else(|| {
            let last = *self.programs.all.keys().next_back()?;
            self.omission(at, "No program is in use", "Nothing is drawn before `useProgram`.");
            Some(last)
        });
        let last = self.programs.all.values().next_back();
        if self.programs.current.is_none()
            && last.is_some_and(|last| last.is_from_helper || !self.window.is_made)
        {
            self.assumed(Aspect::Values, at, "the last program that was made, since no `useProgram` was met");
        }
        let program = id.and_then(|id| self.programs.all.get(&id)).cloned().unwrap_or_default();
        id.into_iter().for_each(|id| self.check_built(id, &program, at));
        self.check_sizes_of_textures();
        self.checks.window.has_picture = true;
        if let Some(at) = self.draws.empty_viewport {
            self.mistake(at, "The viewport has no pixels", "Its last two numbers are a width and a height.");
        }
        let sizes_points = |glsl: Rc<Glsl>| glsl.text.contains("gl_PointSize");
        if call.mode == Mode::Points && self.stage_of(&program, Stage::Vertex).is_some_and(sizes_points) {
            self.check_point_size(at);
        }
        let mut feeds = self.arrays.feeds(self.arrays.bound);
        let are_all_on = !self.arrays.has_enable_calls && !self.window.is_made && !feeds.is_empty();
        if are_all_on {
            let text = "`enableVertexAttribArray` for each pointer, since the snippet has none";
            self.assumed(Aspect::Values, at, text);
        }
        for (_, AttributeState { attribute, .. }) in &mut feeds {
            attribute.enabled |= are_all_on;
            let tight = attribute.component.length(attribute.size.clamp(0, 4) as usize) as i64;
            let stride = if attribute.stride == 0 { tight } else { attribute.stride };
            let skipped = if attribute.divisor == 0 { base_vertex.saturating_mul(stride) } else { 0 };
            attribute.offset = attribute.offset.saturating_add(skipped);
        }
        let blocks = self.buffers.blocks.clone();
        let read =
            feeds.iter().filter_map(|(_, feed)| feed.buffer).chain(indices).chain(blocks.values().copied());
        let contents = read.filter_map(|id| Some((id, self.buffers.contents.get(&id)?.clone()))).collect();
        let (textures, framebuffer) = (self.textures.bound.clone(), self.targets.drawn);
        let call = preset::Draw { state: self.state.state(), ..call };
        let draw = Draw {
            call,
            program,
            feeds,
            indices,
            contents,
            blocks,
            textures,
            framebuffer,
            at,
            wiped_by: None,
        };
        self.draws.frame.push(draw);
    }

    fn clear(&mut self, bits: u32, color: Option<Rgba>, at: Span) -> Handled {
        let target = self.targets.drawn;
        self.draws.clears_depth |= bits & glow::DEPTH_BUFFER_BIT != 0;
        let mut earlier =
            self.draws.frame.iter_mut().filter(|draw| draw.framebuffer == target && draw.wiped_by.is_none());
        if bits & glow::COLOR_BUFFER_BIT == 0 {
            return earlier.next().map_or(DONE, |_| {
                Err(CallError::Impossible("the reader takes only clears before the first draw"))
            });
        }
        earlier.for_each(|draw| draw.wiped_by = Some(at));
        self.checks.window.has_picture &= target.is_some();
        self.draws.clears.insert(target, (color, at));
        DONE
    }

    fn viewport(&mut self, arguments: &Arguments<'_>) -> Handled {
        let corner = [0, 1].map(|nth| arguments.integer(nth).unwrap_or(0));
        let size = super::textures::size(arguments, 2)
            .filter(|_| self.targets.drawn.is_none() && self.window.is_sized);
        let is_zero = |nth| arguments.call.argument_text(nth) == "0";
        self.draws.empty_viewport = (is_zero(2) || is_zero(3)).then(|| arguments.at());
        match corner == [0, 0] && size.is_none_or(|size| size == self.window.size) {
            true => DONE,
            false => Err(CallError::Impossible("the reader takes only draws over the whole picture")),
        }
    }

    /// A colour that is set only after the clear shows from the second frame on.
    fn keep_clear_colors(&mut self) {
        for (target, (color, at)) in std::mem::take(&mut self.draws.clears) {
            match self.targets.clears.get(&target) {
                Some(Some(first)) if !self.draws.frames.is_empty() => {
                    if color != Some(*first) {
                        self.left_out(Aspect::Values, at, "how the background changes from frame to frame");
                    }
                }
                None if !self.draws.frames.is_empty() => {}
                _ => _ = self.targets.clears.insert(target, color),
            }
        }
    }

    /// Draws that a clear wipes out go, unless they are all there is and so are a mistake.
    pub fn end_frame(&mut self) {
        self.keep_clear_colors();
        let mut frame = std::mem::take(&mut self.draws.frame);
        let are_all_wiped = frame.iter().all(|draw| draw.wiped_by.is_some());
        match frame.last().and_then(|last| last.wiped_by).filter(|_| are_all_wiped) {
            Some(at) => self.omission(at, "The clear comes after the draws", "It wipes them out."),
            None => frame.retain(|draw| draw.wiped_by.is_none()),
        }
        let tests_depth = frame.iter().find(|draw| draw.call.state.depth.is_some());
        let needs_clear = self.window.is_made && !self.targets.clears.is_empty() && !self.draws.clears_depth;
        if let Some(at) = tests_depth
            .map(|draw| draw.at)
            .filter(|&at| needs_clear && self.files.source.language(at) != Language::JavaScript)
        {
            let detail = "The depth test needs `GL_DEPTH_BUFFER_BIT` in `glClear`.";
            self.omission(at, "The depth buffer is never cleared", detail);
        }
        self.draws.frames.extend((!frame.is_empty()).then_some(frame));
    }
}
