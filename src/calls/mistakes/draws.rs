//! Calls that had no effect, and state that was left over, as each shows in a draw.

use std::collections::HashSet;

use super::{Mistake, data};
use crate::{
    calls::{
        Frame, Names, Object,
        message::Variable,
        state::{Entry, Feed, Pointer, Shading, sampled_target},
    },
    glsl,
    preset::{Compare, Mode, nearest},
};

/// How alike two names must be for one to be taken as a slip for the other.
const LIKENESS: f64 = 0.7;

pub struct Case<'a> {
    pub frame: &'a Frame,
    pub names: &'a Names,
    /// The buffers and textures that any draw reads or writes.
    used: &'a HashSet<Object>,
    pub entry: &'a Entry,
    pub shading: &'a Shading,
}

const CHECKS: [fn(&Case<'_>) -> Option<Mistake>; 18] = [
    data::deleted_object,
    data::address_as_offset,
    data::size_of_pointer,
    data::length_as_data,
    idle_bind,
    replaced_pointer,
    leftover_divisor,
    no_element_buffer,
    misspelt_uniform,
    uniform_on_other_program,
    name_as_unit,
    unit_never_given,
    unbound_block,
    data::misaligned_rows,
    data::side_in_webgl_1,
    leftover_viewport,
    no_depth,
    ignored_point_size,
];

pub fn mistakes(frame: &Frame, names: &Names) -> Vec<Mistake> {
    let used = &frame.used_objects();
    let draws = frame.shadings().filter(|(_, shading)| shading.program.build.linked.has_worked);
    let cases = draws.map(|(entry, shading)| Case { frame, names, used, entry, shading });
    cases.flat_map(|case| CHECKS.iter().filter_map(move |check| check(&case))).collect()
}

impl Case<'_> {
    pub fn arrays(&self) -> impl Iterator<Item = (&Feed, &Pointer)> {
        let read = self.shading.feeds.iter().filter(|feed| feed.is_enabled() && feed.input.is_some());
        read.filter_map(|feed| Some((feed, feed.pointer.as_ref()?)))
    }

    /// The uniforms that no call has set, samplers too.
    fn unset(&self) -> impl Iterator<Item = &Variable> {
        let program = &self.shading.program;
        program.build.linked.uniforms.iter().filter(|uniform| !program.values.contains_key(&uniform.location))
    }

    /// Each sampler with its place among the uniforms, its texture target and its unit.
    fn samplers(&self) -> impl Iterator<Item = (usize, &Variable, u32, u32)> + Clone {
        let program = &self.shading.program;
        let all = program.build.linked.uniforms.iter().enumerate();
        all.filter_map(|(place, it)| Some((place, it, sampled_target(it.kind)??, program.unit(it))))
    }
}

fn idle_bind(case: &Case<'_>) -> Option<Mistake> {
    let (buffer, at) = case.shading.idle_bind.filter(|(it, _)| !case.used.contains(&Object::Buffer(*it)))?;
    let [bound, read] = [buffer, case.arrays().next()?.1.buffer].map(|it| case.names.of(Object::Buffer(it)));
    let detail = "An attribute reads the buffer that was bound when its pointer was set, and a later bind does not \
                  change that. Give each mesh a vertex array of its own, or set the pointers again after this bind.";
    Some(Mistake::new(at, format!("`{bound}` is bound for a draw, but that reads `{read}`"), detail))
}

fn replaced_pointer(case: &Case<'_>) -> Option<Mistake> {
    let unfed = case.shading.feeds.iter().find(|feed| feed.is_missing() && feed.column == 0)?;
    let (feed, pointer) = case.arrays().find(|(_, pointer)| pointer.replaced.is_some())?;
    let cause =
        format!("Location {} is given a second pointer, and `{}` none", feed.location, unfed.input.as_ref()?);
    let detail = format!(
        "The first is replaced before any draw. One of them may be meant for location {}.",
        unfed.location
    );
    Some(Mistake::new(pointer.at?, cause, detail))
}

fn leftover_divisor(case: &Case<'_>) -> Option<Mistake> {
    let instanced = case.frame.shadings().filter(|(_, other)| other.is_instanced);
    let (feed, pointer) = case.arrays().find(|(_, pointer)| pointer.attribute.divisor > 0)?;
    let meant = instanced.flat_map(|(_, other)| &other.feeds).flat_map(|feed| &feed.pointer);
    let is_others =
        meant.into_iter().any(|other| other.divisor_at == pointer.divisor_at && other.at != pointer.at);
    (!case.shading.is_instanced && is_others).then_some(())?;
    let cause = format!("`{}` still has the divisor of an instanced draw", feed.input.as_ref()?);
    let detail = "So every vertex of the other draw reads the first value. Set the divisor back to 0, or give each \
                  draw a vertex array of its own.";
    Some(Mistake::new(pointer.divisor_at, cause, detail))
}

fn no_element_buffer(case: &Case<'_>) -> Option<Mistake> {
    let array = &case.entry.bound.array;
    (case.shading.call.indices.is_some() && case.shading.indices.is_none() && array.indices == 0)
        .then_some(())?;
    Some(match array.lost_indices {
        Some(at) => Mistake::new(
            at,
            "The element buffer is unbound from its vertex array",
            "That binding is part of the vertex array, so the draw has no indices. Unbind the vertex array first.",
        ),
        None => Mistake::new(
            case.entry.at,
            "The draw has no element buffer",
            "That binding is part of the vertex array. Bind `GL_ELEMENT_ARRAY_BUFFER` after the vertex array.",
        ),
    })
}

fn misspelt_uniform(case: &Case<'_>) -> Option<Mistake> {
    let program = &case.shading.program;
    let unset = || case.unset().filter(|it| sampled_target(it.kind).is_none()).map(|it| it.name.as_str());
    unset().next()?;
    program.unknown_names.iter().find_map(|(name, at)| {
        // The compiler drops a uniform that is declared and not used.
        let word = name.rsplit('.').next()?.split('[').next()?;
        program.build.shaders.iter().all(|shader| !glsl::mentions(&shader.text, word)).then_some(())?;
        let meant = nearest(name, unset()).filter(|meant| strsim::jaro_winkler(name, meant) > LIKENESS)?;
        let detail = format!(
            "Its location is -1, where setting does nothing. The shader has `{meant}`, which is never set."
        );
        Some(Mistake::new(*at, format!("The program has no uniform `{name}`"), detail))
    })
}

fn uniform_on_other_program(case: &Case<'_>) -> Option<Mistake> {
    let (uniform, at) =
        case.unset().find_map(|it| Some((it, case.shading.program.strayed.get(&it.location)?)))?;
    let detail = "A uniform is set on the program in use, whichever its location came from. Call `glUseProgram` first.";
    Some(Mistake::new(*at, format!("`{}` is set while another program is in use", uniform.name), detail))
}

fn name_as_unit(case: &Case<'_>) -> Option<Mistake> {
    let bound = &case.entry.bound.textures;
    case.samplers().find_map(|(_, uniform, target, unit)| {
        let (_, at) = case.shading.program.values.get(&uniform.location)?;
        let is_unread = !bound.contains_key(&(unit, target)) && !case.used.contains(&Object::Texture(unit));
        let ((meant, _), _) = bound.iter().find(|(key, texture)| is_unread && key.1 == target && **texture == unit)?;
        let detail = format!("A sampler takes the number of a texture unit. The texture is on unit {meant}, and unit {unit} has none.");
        Some(Mistake::new(*at, format!("`{}` is given a texture's name", uniform.name), detail))
    })
}

fn unit_never_given(case: &Case<'_>) -> Option<Mistake> {
    let is_unset = |uniform: &Variable| case.unset().any(|it| it.location == uniform.location);
    let shares = |place, unit| case.samplers().any(|other| other.0 < place && other.3 == unit);
    let (_, uniform, target, unit) = case.samplers().find(|it| is_unset(it.1) && shares(it.0, it.3))?;
    let mut bound = case.entry.bound.textures.iter();
    let ((meant, _), _) =
        bound.find(|(key, it)| key.1 == target && !case.used.contains(&Object::Texture(**it)))?;
    let detail = format!(
        "So it reads unit {unit}, as another sampler does, and nothing reads unit {meant}. Set it with `glUniform1i`."
    );
    Some(Mistake::new(case.entry.at, format!("`{}` is never given a texture unit", uniform.name), detail))
}

fn unbound_block(case: &Case<'_>) -> Option<Mistake> {
    let (program, blocks) = (&case.shading.program, &case.shading.program.build.linked.blocks);
    let binding = |block: &Variable| program.given_binding(false, block).unwrap_or(block.binding);
    let idle =
        case.shading.block_bindings.iter().find(|&&point| blocks.iter().all(|it| binding(it) != point));
    blocks.iter().zip(&case.shading.blocks).enumerate().find_map(|(nth, (block, range))| {
        let (name, point) = (&block.name, binding(block));
        let is_shared = blocks[..nth].iter().any(|other| binding(other) == point);
        let (cause, detail) = match (range, idle) {
            (_, Some(idle)) if program.given_binding(false, block).is_none() && (range.is_none() || is_shared) => (
                format!("The block `{name}` is never given a binding point"),
                format!("So it reads point {point}, and nothing reads the buffer at point {idle}. Call `glUniformBlockBinding`."),
            ),
            (None, _) => (
                format!("The block `{name}` has no buffer"),
                format!("It reads binding point {point}. Put its buffer there with `glBindBufferBase`."),
            ),
            _ => return None,
        };
        Some(Mistake::new(case.entry.at, cause, detail))
    })
}

fn leftover_viewport(case: &Case<'_>) -> Option<Mistake> {
    let (frame, entry) = (case.frame, case.entry);
    let ([0, 0, width, height], size) = (frame.viewport_of(entry), frame.size_of(entry)) else { return None };
    let is_for = |other: &Entry| {
        other.bound.render.viewport_at == entry.bound.render.viewport_at
            && frame.size_of(other) == [width, height]
    };
    let has_pixels = !case.shading.is_dispatch && !entry.bound.state().rasterizer_discard;
    (has_pixels && size != [width, height] && frame.shadings().any(|(other, _)| is_for(other)))
        .then_some(())?;
    let detail = format!(
        "It is {width} × {height}, and this draw's target is {} × {}. Binding a framebuffer does not change it, so call \
         `glViewport` each time.",
        size[0], size[1]
    );
    Some(Mistake::new(entry.at, "The viewport is still that of another framebuffer", detail))
}

/// Passes over the whole picture often leave the test on, and one shape with culling needs none.
fn no_depth(case: &Case<'_>) -> Option<Mistake> {
    let (entry, state) = (case.entry, case.entry.bound.state());
    let is_solid = |shading: &Shading| shading.call.mode == Mode::Triangles && shading.call.count > Some(6);
    let is_tested = matches!(state.depth, Some(Compare::Less | Compare::LessEqual)) && state.depth_write;
    (is_tested && is_solid(case.shading) && !case.frame.has_depth(entry)).then_some(())?;
    let image =
        |entry: &Entry| entry.output.colors.first().map(|surface| (surface.storage.at, surface.layer));
    let solids =
        case.frame.shadings().filter(|(other, shading)| image(other) == image(entry) && is_solid(shading));
    let is_cube_face = entry.output.colors.iter().any(|surface| surface.layer.is_some());
    (solids.count() > 1 || (state.cull.is_none() && !is_cube_face)).then_some(())?;
    let (subject, advice) = match entry.output.framebuffer {
        0 => ("window", "Ask for one when the window is made."),
        _ => ("framebuffer", "Attach a renderbuffer to `GL_DEPTH_ATTACHMENT`."),
    };
    let detail =
        format!("So the depth test lets everything pass, and what is drawn last is in front. {advice}");
    Some(Mistake::new(entry.at, format!("The {subject} has no depth buffer"), detail))
}

fn ignored_point_size(case: &Case<'_>) -> Option<Mistake> {
    let (render, shaders) = (&case.entry.bound.render, &case.shading.program.build.shaders);
    let is_ignored = case.frame.context.api.is_desktop() && !render.is_on(glow::PROGRAM_POINT_SIZE);
    let has_geometry = shaders.iter().any(|shader| shader.stage == crate::preset::Stage::Geometry);
    (is_ignored && case.shading.call.mode == Mode::Points && render.point_size == 1.0 && !has_geometry)
        .then_some(())?;
    shaders.iter().any(|shader| glsl::mentions(&shader.text, "gl_PointSize")).then(|| {
        let detail = "So each point is one pixel. Call `glEnable(GL_PROGRAM_POINT_SIZE)`.";
        Mistake::new(case.entry.at, "The shader's `gl_PointSize` is ignored", detail)
    })
}
