//! Draws, dispatches, clears and copies, each with all that it reads.

use std::sync::Arc;

use super::{
    Attachments, Bound, BufferRange, Followed, Note, Parameters, Pointer, Program, Refusal, State, Storage,
    Upload, choice,
};
use crate::{
    calls::{Call, Mark, Object, message::Api, registry},
    preset::{self, Blit, Clear, Indices, MagFilter, Mode, Real, Rgba, limits},
};

/// Calls that draw, and that no preset can hold.
const LOST: [&str; 6] = ["Begin", "CallList", "CallLists", "DrawPixels", "Bitmap", "Rectf"];

#[derive(Clone)]
pub struct Entry {
    pub at: Mark,
    pub output: Attachments,
    pub bound: Bound,
    pub work: Work,
}

#[derive(Clone)]
pub enum Work {
    /// Of one colour output, or of all.
    Clear(Clear, Option<usize>),
    /// With the rectangle that it goes to.
    Copy(Attachments, Blit, [i64; 4]),
    Shade(Arc<Shading>),
}

/// A draw or a dispatch.
#[derive(Default)]
pub struct Shading {
    /// Its mode, counts and groups. Its indices name no buffer yet.
    pub call: preset::Draw,
    pub is_dispatch: bool,
    pub is_instanced: bool,
    /// What OpenGL refused it with.
    pub error: u32,
    pub program: Arc<Program>,
    pub feeds: Vec<Feed>,
    pub indices: Option<Arc<Upload>>,
    /// By the sampler's or the image's place among the program's uniforms. One with no texture is not listed.
    pub textures: Vec<(usize, Arc<Storage>, Parameters)>,
    /// What each uniform block, and then each storage block, is given.
    pub blocks: Vec<Option<BufferRange>>,
    /// The binding points of uniform blocks that have a buffer.
    pub block_bindings: Vec<u32>,
    pub recorded: Vec<BufferRange>,
    /// A bind of `GL_ARRAY_BUFFER` since the last draw that no call has made use of.
    pub idle_bind: Option<(u32, Mark)>,
    /// An object that it would have read, and the call that deleted that.
    pub deleted: Option<(Object, Mark)>,
}

impl Entry {
    pub fn shading(&self) -> Option<&Shading> {
        if let Work::Shade(shading) = &self.work { Some(shading) } else { None }
    }

    pub fn clears_window(&self) -> bool {
        self.output.framebuffer == 0
            && matches!(&self.work, Work::Clear(clear, _) if clear.color.is_some())
            && !self.bound.render.is_on(glow::SCISSOR_TEST)
    }
}

impl Shading {
    /// All the buffers that it reads.
    pub fn uploads(&self) -> impl Iterator<Item = &Arc<Upload>> {
        let arrays = self.feeds.iter().filter(|feed| feed.is_enabled()).flat_map(|feed| &feed.upload);
        arrays.chain(&self.indices).chain(self.blocks.iter().flatten().map(|range| &range.upload))
    }
}

impl Feed {
    pub fn is_enabled(&self) -> bool {
        self.pointer.as_ref().is_some_and(|pointer| pointer.attribute.enabled)
    }

    /// Whether no call has given the input anything to read.
    pub fn is_missing(&self) -> bool {
        self.constant.is_none() && self.pointer.as_ref().is_none_or(|pointer| pointer.at.is_none())
    }
}

/// One input, or one column of it.
pub struct Feed {
    /// `None` for a pointer that may have been meant for an input that has none.
    pub input: Option<String>,
    pub column: u32,
    pub location: u32,
    pub pointer: Option<Pointer>,
    pub upload: Option<Arc<Upload>>,
    pub constant: Option<[f64; 4]>,
}

/// What a uniform of this type samples: a texture target, or `None` for an image. Other types give nothing.
pub fn sampled_target(kind: u32) -> Option<Option<u32>> {
    let name = registry::constant(kind)?;
    let Some((_, shape)) = name.split_once("SAMPLER_") else {
        return name.contains("IMAGE_").then_some(None);
    };
    Some(Some(match shape.trim_end_matches("_SHADOW") {
        "2D" => glow::TEXTURE_2D,
        "CUBE" => glow::TEXTURE_CUBE_MAP,
        "2D_ARRAY" => glow::TEXTURE_2D_ARRAY,
        "3D" => glow::TEXTURE_3D,
        _ => glow::NONE,
    }))
}

/// The locations that an input of this type takes.
fn columns(kind: u32) -> u32 {
    let size = registry::constant(kind).and_then(|name| name.split_once("_MAT"));
    size.and_then(|(_, size)| size.chars().next()?.to_digit(10)).unwrap_or(1)
}

impl State {
    pub(super) fn draw_call(&mut self, name: &str, call: &Call) -> Followed {
        let is_draw = call.has("mode") && name.contains("Draw");
        match name {
            "DispatchCompute" => {
                let groups = call.first().map(|count| count as u32);
                self.shade(call, preset::Draw { groups, ..preset::Draw::default() });
            }
            _ if is_draw && call.has("count") && call.integer("baseinstance") == 0 => self.draw(call)?,
            _ if call.error != 0 => return Err(Refusal::Other),
            _ if is_draw || name.starts_with("Dispatch") || LOST.contains(&name) => {
                self.gap(format!("`{}`", call.name()), true)
            }
            "BindTransformFeedback" => self.context.feedback = call.unsigned("id"),
            "BeginTransformFeedback" | "ResumeTransformFeedback" => self.context.is_recording_feedback = true,
            "EndTransformFeedback" | "PauseTransformFeedback" => self.context.is_recording_feedback = false,
            "BlitFramebuffer" | "BlitNamedFramebuffer" => self.blit(call)?,
            _ if name == "Clear" || (name.starts_with("Clear") && call.has("drawbuffer")) => self.clear(call),
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }

    fn push(&mut self, framebuffer: Option<u32>, work: Work) {
        let entry = Entry {
            at: self.mark,
            output: self.attachments(framebuffer, false),
            bound: self.context.bound.clone(),
            work,
        };
        match self.entries.len() < 2 * limits::DRAWS {
            true => self.entries.push(entry),
            false => self.gap(format!("the draws after a frame's first {}", limits::DRAWS), true),
        }
    }

    /// A call that makes several draws has lists for its numbers.
    fn draw(&mut self, call: &Call) -> Followed {
        let render = &self.context.bound.render;
        let mode = match call.unsigned("mode") {
            glow::PATCHES => Ok(Mode::Patches(render.patch_vertices)),
            mode => choice(mode.into()),
        };
        let restart =
            [glow::PRIMITIVE_RESTART, glow::PRIMITIVE_RESTART_FIXED_INDEX].iter().any(|it| render.is_on(*it))
                || self.context.facts.api == Api::WebGl2;
        let index_type = call.number("type").map(choice).transpose();
        let (Ok(mode), Ok(index_type)) = (mode, index_type) else {
            if call.error == 0 {
                self.gap(format!("a draw of `{}`", registry::spelt(call.unsigned("mode"))), true);
            }
            return Ok(());
        };
        for nth in
            0..call.number("drawcount").map_or(1, |count| count as usize).min(call.numbers("count").len())
        {
            let number = |name| call.numbers(name).get(nth).map(|&number| number as i64);
            let (offset, base_vertex) = (number("indices").unwrap_or(0), number("basevertex").unwrap_or(0));
            let indices = index_type.map(|index_type| Indices {
                buffer: String::new(),
                index_type,
                offset,
                restart,
                base_vertex,
            });
            let (first, instances) = (number("first").unwrap_or(0), number("instancecount").unwrap_or(1));
            self.shade(
                call,
                preset::Draw {
                    mode,
                    first,
                    count: number("count"),
                    instances,
                    indices,
                    ..preset::Draw::default()
                },
            );
        }
        self.buffers.forget_client_arrays();
        Ok(())
    }

    fn shade(&mut self, call: &Call, mut draw: preset::Draw) {
        self.last_draw = self.mark.call;
        let context = &mut self.context;
        if self.is_window_unseen
            && context.bound.framebuffer == 0
            && !context.is_recording_feedback
            && call.has("mode")
        {
            return context.idle_bind = None;
        }
        let program = self.programs.get(self.context.bound.program).cloned().unwrap_or_default();
        if program.name == 0 && call.error == 0 {
            return self.gap("a draw with no program in use, which old OpenGL allows".to_owned(), true);
        }
        let (linked, recorded) = (&program.build.linked, &program.build.recorded);
        let indices = draw.indices.as_mut().and_then(|indices| match self.context.bound.array.indices {
            0 => self.buffers.client_array(std::mem::take(&mut indices.offset)),
            buffer => self.buffers.get(buffer),
        });
        let blocks = [
            (false, glow::UNIFORM_BUFFER, &linked.blocks),
            (true, glow::SHADER_STORAGE_BUFFER, &linked.storage_blocks),
        ];
        let blocks = blocks
            .into_iter()
            .flat_map(|(is_storage, target, all)| all.iter().map(move |it| (is_storage, target, it)));
        let outputs =
            if recorded.1 { recorded.0.len() } else { 1 } * usize::from(self.context.is_recording_feedback);
        let shading = Shading {
            call: draw,
            is_dispatch: !call.has("mode"),
            is_instanced: call.has("instancecount"),
            error: call.error,
            feeds: self.feeds(&program),
            indices,
            textures: self.textures_of(&program),
            blocks: blocks
                .map(|(is_storage, target, block)| {
                    self.range(target, program.given_binding(is_storage, block).unwrap_or(block.binding))
                })
                .collect(),
            block_bindings: if linked.blocks.is_empty() { Vec::new() } else { self.block_bindings() },
            recorded: self.recorded_ranges(outputs as u32),
            idle_bind: self.context.idle_bind.take(),
            deleted: self.deleted_for(&program, call.has("indices")),
            program: Arc::clone(&program),
        };
        self.push(None, Work::Shade(shading.into()));
    }

    fn deleted_for(&self, program: &Program, is_indexed: bool) -> Option<(Object, Mark)> {
        let ((object, at, unit), linked) = (self.context.deleted?, &program.build.linked);
        let array = &self.context.bound.array;
        let is_missed = match object {
            Object::Buffer(name) => {
                let mut pointers = linked.inputs.iter().filter_map(|input| array.pointer(input.location));
                let is_read = pointers.any(|it| it.buffer == name && it.attribute.enabled);
                (is_read || (is_indexed && array.indices == name)) && self.buffers.get(name).is_none()
            }
            _ => linked.uniforms.iter().any(|uniform| {
                let target = sampled_target(uniform.kind).flatten().filter(|_| program.unit(uniform) == unit);
                target.is_some_and(|target| self.sampled(unit, target).is_none())
            }),
        };
        is_missed.then_some((object, at))
    }

    fn feeds(&self, program: &Program) -> Vec<Feed> {
        let feed = |input: Option<&String>, column, location| {
            let mut pointer = self.context.bound.array.pointer(location);
            let upload = pointer.as_mut().and_then(|pointer| match pointer.buffer {
                0 => self.buffers.client_array(std::mem::take(&mut pointer.attribute.offset)),
                buffer => self.buffers.get(buffer),
            });
            let constant = self.context.constants.get(&location).copied();
            Feed { input: input.cloned(), column, location, pointer, upload, constant }
        };
        let inputs = program.build.linked.inputs.iter();
        let inputs = inputs.flat_map(|input| (0..columns(input.kind)).map(move |column| (input, column)));
        let mut feeds: Vec<Feed> = inputs
            .map(|(input, column)| feed(Some(&input.name), column, input.location.saturating_add(column)))
            .collect();
        if feeds.iter().any(Feed::is_missing) {
            let others = self.context.bound.array.pointers().map(|(location, _)| feed(None, 0, location));
            let is_stray =
                |other: &Feed| other.is_enabled() && feeds.iter().all(|it| it.location != other.location);
            feeds.extend(others.filter(is_stray).collect::<Vec<_>>());
        }
        feeds
    }

    fn textures_of(&self, program: &Program) -> Vec<(usize, Arc<Storage>, Parameters)> {
        let of = |(place, uniform): (usize, _)| {
            let (storage, parameters) =
                match (sampled_target(program.build.linked.uniforms[place].kind)?, program.unit(uniform)) {
                    (Some(target), unit) => self.sampled(unit, target)?,
                    (None, unit) => {
                        let storage =
                            self.textures.storage.get(&Object::Texture(*self.context.images.get(&unit)?))?;
                        (Arc::clone(storage), Parameters { max_level: 0, ..Parameters::default() })
                    }
                };
            Some((place, storage, parameters))
        };
        program.build.linked.uniforms.iter().enumerate().filter_map(of).collect()
    }

    /// Write masks hold for a clear too.
    fn clear(&mut self, call: &Call) {
        let render = &self.context.bound.render;
        let (mut color, mut depth, mut stencil) =
            (render.clear_color, render.clear_depth, render.clear_stencil);
        let bits = match (call.unsigned("buffer"), call.numbers("value")) {
            _ if call.has("mask") => call.unsigned("mask"),
            (glow::COLOR, &[red, green, blue, alpha, ..]) => {
                color = [red, green, blue, alpha];
                glow::COLOR_BUFFER_BIT
            }
            (glow::DEPTH, &[value, ..]) => {
                depth = value;
                glow::DEPTH_BUFFER_BIT
            }
            (glow::STENCIL, &[value, ..]) => {
                stencil = value as u32;
                glow::STENCIL_BUFFER_BIT
            }
            _ => {
                (depth, stencil) = (call.number("depth").unwrap_or(1.0), call.unsigned("stencil"));
                glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT
            }
        };
        let (state, has) = (render.settings, |bit: u32| bits & bit != 0);
        let clear = Clear {
            color: (has(glow::COLOR_BUFFER_BIT) && state.color_write).then(|| Rgba(color.map(Real))),
            depth: (has(glow::DEPTH_BUFFER_BIT) && state.depth_write).then_some(Real(depth)),
            stencil: (has(glow::STENCIL_BUFFER_BIT) && render.stencils[0].write_mask != 0).then_some(stencil),
        };
        if has(glow::COLOR_BUFFER_BIT) != clear.color.is_some()
            || has(glow::DEPTH_BUFFER_BIT) != clear.depth.is_some()
        {
            self.notes.insert(self.mark.call, Note::Masked);
        }
        if clear.color.is_some() && state.color_mask[..3] != [true; 3] {
            self.gap("the colour mask of a clear".to_owned(), false);
        }
        let output =
            call.has("drawbuffer").then(|| call.size("drawbuffer")).filter(|_| clear.color.is_some());
        self.push(call.either(&["framebuffer"]), Work::Clear(clear, output));
    }

    fn blit(&mut self, call: &Call) -> Followed {
        let source = self.attachments(call.either(&["readFramebuffer"]), true);
        let [from, to] = ["src", "dst"].map(|end| {
            ["X0", "Y0", "X1", "Y1"].map(|part| i64::from(call.integer(&format!("{end}{part}")) as i32))
        });
        let [width, height] = source.size().unwrap_or(self.context.facts.size).map(i64::from);
        if from != [0, 0, width, height] || to[2] < to[0] || to[3] < to[1] {
            self.gap(
                "the rectangles of a `glBlitFramebuffer` that flips, or copies only a part".to_owned(),
                false,
            );
        }
        let has = |bit: u32| call.unsigned("mask") & bit != 0;
        let blit = Blit {
            color: has(glow::COLOR_BUFFER_BIT),
            depth: has(glow::DEPTH_BUFFER_BIT),
            stencil: has(glow::STENCIL_BUFFER_BIT),
            filter: choice::<MagFilter>(call.unsigned("filter").into())?,
            ..Blit::default()
        };
        let rectangle = [to[0].min(to[2]), to[1].min(to[3]), (to[2] - to[0]).abs(), (to[3] - to[1]).abs()];
        self.push(call.either(&["drawFramebuffer"]), Work::Copy(source, blit, rectangle));
        Ok(())
    }
}
