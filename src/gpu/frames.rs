//! The surfaces that a frame's passes draw into and the buffers that it writes, and those of the frames before it.

use std::rc::Rc;

use super::{
    Gl, GlError,
    buffers::{Buffer, Buffers},
    look, state,
    target::Target,
};
use crate::{
    preset::{Format, TextureShape},
    scene::{Canvas, Contents, DrawPlan, Look, Moment, Pass, Plan, Sampled, Scene, Write},
};

/// What one pass draws into.
struct Surface {
    canvas: Canvas,
    /// What samplers read.
    resolved: Target,
    multisampled: Option<Target>,
    /// Whether `resolved` and its mipmaps have caught up with the last draw.
    is_settled: bool,
}

impl Surface {
    fn new(gl: &Rc<Gl>, canvas: Canvas, has_depth: bool) -> Result<Self, GlError> {
        let target = || Target::shaped(gl, canvas.format, canvas.shape, has_depth);
        let multisampled =
            (canvas.samples > 0).then(target).transpose()?.map(|target| target.with_samples(canvas.samples));
        Ok(Self { canvas, resolved: target()?, multisampled, is_settled: false })
    }

    fn drawn_into(&mut self) -> &mut Target {
        self.is_settled = false;
        self.multisampled.as_mut().unwrap_or(&mut self.resolved)
    }

    fn drawn(&self) -> &Target {
        self.multisampled.as_ref().unwrap_or(&self.resolved)
    }

    fn clear(&mut self) -> Result<(), GlError> {
        let canvas = self.canvas;
        self.drawn_into().begin(canvas.size, &canvas.clearing())
    }

    fn settle(&mut self) -> Result<(), GlError> {
        if !std::mem::replace(&mut self.is_settled, true) {
            self.multisampled.iter().try_for_each(|drawn| self.resolved.copy_from(drawn))?;
            let mipmapped = self.resolved.color.iter().filter(|_| self.canvas.sampling.mipmaps);
            mipmapped.for_each(|color| color.make_mipmaps(self.canvas.shape));
        }
        Ok(())
    }
}

/// The result of one write.
struct Written {
    write: Write,
    /// That of the buffer's data, which it started from.
    revision: u64,
    buffer: Buffer,
}

#[derive(Default)]
struct Frame {
    passes: Vec<(Pass, Surface)>,
    writes: Vec<Written>,
    /// The frame's number and the revision of its scene, once the frame is whole.
    made: Option<(u64, u64)>,
}

impl Frame {
    /// Gives it a surface for each pass. `needs_clear` is told the pass, its canvas, and whether the surface is new.
    fn fit_passes(
        &mut self,
        gl: &Rc<Gl>,
        (scene, plan, moment): (&Scene, &Plan, &Moment),
        needs_clear: impl Fn(Pass, &Canvas, bool) -> bool,
    ) -> Result<(), GlError> {
        let mut old = std::mem::take(&mut self.passes).into_iter();
        for &pass in &plan.passes {
            let canvas @ Canvas { clear, clear_depth, .. } = scene.preset().canvas(pass.target, moment.size);
            let kept = old.next().filter(|(old, surface)| {
                (old.target, old.has_depth) == (pass.target, pass.has_depth)
                    && Canvas { clear, clear_depth, ..surface.canvas } == canvas
            });
            let is_new = kept.is_none();
            let mut surface =
                kept.map_or_else(|| Surface::new(gl, canvas, pass.has_depth), |(_, surface)| Ok(surface))?;
            surface.canvas = canvas;
            if needs_clear(pass, &canvas, is_new) {
                surface.clear()?;
            }
            self.passes.push((pass, surface));
        }
        Ok(())
    }

    /// Gives it a buffer for each write. One that is new, or whose data was edited, starts from the data, and so do
    /// all with `afresh`.
    fn fit_writes(
        &mut self,
        gl: &Rc<Gl>,
        scene: &Scene,
        plan: &Plan,
        data: &Buffers,
        afresh: bool,
    ) -> Result<(), GlError> {
        let mut old = std::mem::take(&mut self.writes).into_iter();
        for &write in &plan.writes {
            let revision = scene.buffers()[write.buffer].revision();
            let kept = old
                .next()
                .filter(|old| (old.write.buffer, old.revision) == (write.buffer, revision) && !afresh);
            let buffer =
                kept.map_or_else(|| Buffer::copy_of(gl, data.get(write.buffer)), |kept| Ok(kept.buffer))?;
            self.writes.push(Written { write, revision, buffer });
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), GlError> {
        self.passes.iter_mut().try_for_each(|(_, surface)| surface.settle())
    }

    fn last_surface(&self, target: Option<usize>) -> Option<&Surface> {
        self.passes.iter().rfind(|(pass, _)| pass.target == target).map(|(_, surface)| surface)
    }

    fn last(&self, target: Option<usize>) -> Option<&Target> {
        self.last_surface(target).map(|surface| &surface.resolved)
    }

    /// Makes a pass a copy of the one that it continues.
    fn continue_pass(&mut self, index: usize) -> Result<(), GlError> {
        let (done, rest) = self.passes.split_at_mut(index);
        let (pass, surface) = &mut rest[0];
        pass.continues.map_or(Ok(()), |source| surface.drawn_into().copy_from(done[source].1.drawn()))
    }
}

/// What one draw wrote in the frame on show, while it is run again.
pub struct SetAside {
    passes: Vec<(usize, Surface)>,
    writes: Vec<(usize, Buffer)>,
}

/// A frame that is drawn in slices takes a while, and meanwhile the one on show can still be looked into.
#[derive(Default)]
pub struct Frames {
    drawing: Frame,
    shown: Frame,
    /// What `shown` took for the frame before.
    before: Frame,
    /// Whether `drawing` comes after `shown`. Otherwise it takes its place.
    advances: bool,
    /// The passes and the writes of `drawing` that have begun.
    begun: usize,
    written: usize,
    /// Whether samplers read `drawing`, as they do while the picture itself is drawn.
    pub is_drawing: bool,
}

impl Frames {
    pub fn begin(
        &mut self,
        gl: &Rc<Gl>,
        about: (&Scene, &Plan, &Moment),
        data: &Buffers,
    ) -> Result<(), GlError> {
        let (scene, plan, moment) = about;
        plan.passes_over_limit(scene, moment).map_or(Ok(()), |why| Err(GlError::OverLimit(why)))?;
        self.drawing.fit_passes(gl, about, |pass, canvas, is_new| {
            is_new || (pass.continues.is_none() && !canvas.keep)
        })?;
        self.drawing.fit_writes(gl, scene, plan, data, false)?;
        (self.begun, self.written) = (plan.passes.iter().filter(|pass| pass.continues.is_none()).count(), 0);
        self.advances =
            plan.has_feedback() && self.shown.made.is_some_and(|(number, _)| number < moment.frame);
        if !plan.has_feedback() {
            self.before = Frame::default();
            return Ok(());
        }
        let previous = if self.advances { &mut self.shown } else { &mut self.before };
        previous.fit_passes(gl, about, |_, _, is_new| is_new || moment.frame == 0)?;
        previous.fit_writes(gl, scene, plan, data, moment.frame == 0)?;
        for (pass, surface) in
            self.drawing.passes[..self.begun].iter_mut().filter(|(_, surface)| surface.canvas.keep)
        {
            previous
                .last_surface(pass.target)
                .map_or(Ok(()), |last| surface.drawn_into().copy_from(last.drawn()))?;
        }
        previous.settle()
    }

    /// Makes ready whatever the draws from this one on may read, or go on drawing or writing into.
    pub fn reach(&mut self, gl: &Gl, plan: &Plan, data: &Buffers, draw: usize) -> Result<(), GlError> {
        state::isolate(gl);
        while self.drawing.passes.get(self.begun).is_some_and(|(next, _)| next.first_draw <= draw) {
            self.drawing.continue_pass(self.begun)?;
            self.begun += 1;
        }
        while let Some(next) = self.drawing.writes.get(self.written).filter(|next| next.write.draw <= draw) {
            next.buffer.copy_from(self.buffer(plan, data, next.write.buffer, next.write.draw));
            self.written += 1;
        }
        let own: Vec<usize> = plan.draws.get(draw).into_iter().flat_map(DrawPlan::written_passes).collect();
        let others = self.drawing.passes.iter_mut().enumerate().filter(|(index, _)| !own.contains(index));
        others.map(|(_, (_, surface))| surface).try_for_each(Surface::settle)
    }

    /// Binds the surfaces of a draw's passes as one framebuffer, and hands them to `then`.
    pub fn resume(
        &mut self,
        draw: &DrawPlan,
        layer: Option<u32>,
        then: impl FnOnce(&Target, &[&Target]),
    ) -> Result<(), GlError> {
        let (mut first, mut more) = (None, Vec::new());
        for (index, (_, surface)) in self.drawing.passes.iter_mut().enumerate() {
            match draw.resources.more_passes.iter().position(|&pass| pass == index) {
                Some(place) => more.push((place, &*surface.drawn_into())),
                None if index == draw.pass => first = Some(surface.drawn_into()),
                None => {}
            }
        }
        more.sort_by_key(|(place, _)| *place);
        let more: Vec<&Target> = more.into_iter().map(|(_, target)| target).collect();
        first.map_or(Ok(()), |first| first.resume(layer, &more).map(|()| then(first, &more)))
    }

    /// A pass's pixels so far, if they can be read as colours with no more ado.
    pub fn readable(&self, pass: usize) -> Option<&Target> {
        let (_, Surface { canvas, resolved, .. }) = self.drawing.passes.get(pass)?;
        let is_plain = matches!(canvas.format, Format::Rgba8 | Format::Rgba16F | Format::Rgba32F);
        (is_plain && canvas.samples == 0 && canvas.shape == TextureShape::Flat).then_some(resolved)
    }

    /// How many samples a pixel of a pass has.
    pub fn samples(&self, pass: usize) -> usize {
        self.drawing.passes[pass].1.multisampled.as_ref().map_or(1, Target::samples)
    }

    /// Ends the frame, which must have been reached to its end, and shows in `picture` what the moment looks at.
    pub fn finish(
        &mut self,
        (scene, plan, moment): (&Scene, &Plan, &Moment),
        picture: &mut Target,
    ) -> Result<(), GlError> {
        if let Some(source) = self.drawing.last(moment.target).or(self.drawing.last(None)) {
            look::show(source, moment.look, look::camera_of(scene.preset(), moment.target), picture)?;
        }
        self.drawing.made = Some((moment.frame, scene.revision()));
        if self.advances {
            std::mem::swap(&mut self.before, &mut self.shown);
        }
        // A lone pass that nothing samples is not worth a second surface.
        match plan.passes.len() > 1
            || plan.has_feedback()
            || !plan.writes.is_empty()
            || moment.look != Look::default()
        {
            true => std::mem::swap(&mut self.shown, &mut self.drawing),
            false => self.shown = Frame::default(),
        }
        Ok(())
    }

    /// The number of the frame on show, if it is one of this very scene at this size.
    pub fn number(&self, scene: &Scene, size: [u32; 2]) -> Option<u64> {
        let (number, revision) = self.shown.made?;
        (revision == scene.revision() && self.shown.last(None)?.size() == size).then_some(number)
    }

    pub fn is_shown(&self) -> bool {
        self.shown.made.is_some()
    }

    /// What a target, or the picture, has in the frame on show.
    pub fn shown(&self, target: Option<usize>) -> Option<&Target> {
        self.shown.last(target)
    }

    /// The frame that draws read, and the one before it.
    fn in_use(&self) -> (&Frame, &Frame) {
        match self.is_drawing {
            true => (&self.drawing, if self.advances { &self.shown } else { &self.before }),
            false => (&self.shown, &self.before),
        }
    }

    pub fn pass(&self, index: usize) -> Option<&Target> {
        self.in_use().0.passes.get(index).map(|(_, surface)| &surface.resolved)
    }

    /// `None` for what is not a pass's.
    pub fn texture(&self, read: Sampled) -> Option<glow::Texture> {
        let texture = match read {
            Sampled::Color(index) => self.pass(index)?.color.as_ref(),
            Sampled::Depth(index) => self.pass(index)?.depth.as_ref(),
            Sampled::Previous(target) => {
                self.in_use().1.last(target).and_then(|last| last.color.as_ref().or(last.depth.as_ref()))
            }
            Sampled::Texture(_) => None,
        };
        texture.map(|texture| texture.id)
    }

    /// A buffer as a draw finds it. A frame of an older scene may lack it, and then it is the data.
    pub fn buffer<'a>(&'a self, plan: &Plan, data: &'a Buffers, buffer: usize, draw: usize) -> &'a Buffer {
        let (now, previous) = self.in_use();
        let written = match plan.contents(buffer, draw) {
            Contents::Data => None,
            Contents::Written(index) => {
                now.writes.get(index).filter(|written| written.write == plan.writes[index])
            }
            Contents::Before(source) => {
                previous.writes.iter().rfind(|written| written.write.buffer == source)
            }
        };
        let data = data.get(buffer);
        written.map(|written| &written.buffer).filter(|written| written.length == data.length).unwrap_or(data)
    }

    /// Gives a dispatch of the frame on show other places to write to. `None` if that frame is not of this plan.
    pub fn set_aside(&mut self, gl: &Rc<Gl>, plan: &Plan, draw: usize) -> Option<SetAside> {
        let Frame { passes, writes, .. } = &mut self.shown;
        let is_of_plan = passes.iter().map(|(pass, _)| pass).eq(&plan.passes)
            && writes.iter().map(|written| &written.write).eq(&plan.writes);
        is_of_plan.then_some(())?;
        let surface = |index: usize| {
            Some((index, Surface::new(gl, passes[index].1.canvas, passes[index].0.has_depth).ok()?))
        };
        let own = writes.iter().enumerate().filter(|(_, written)| written.write.draw == draw);
        let buffers = own.map(|(index, written)| Some((index, Buffer::copy_of(gl, &written.buffer).ok()?)));
        let mut aside = SetAside {
            passes: plan.draws[draw].stored_passes().map(surface).collect::<Option<_>>()?,
            writes: buffers.collect::<Option<_>>()?,
        };
        self.swap(&mut aside);
        Some(aside)
    }

    /// Fills those other places with what the dispatch found.
    pub fn rewind(&mut self, aside: &SetAside, plan: &Plan, data: &Buffers) -> Result<(), GlError> {
        for Written { write, buffer, .. } in aside.writes.iter().map(|(index, _)| &self.shown.writes[*index])
        {
            buffer.copy_from(self.buffer(plan, data, write.buffer, write.draw));
        }
        aside.passes.iter().try_for_each(|(index, _)| self.shown.continue_pass(*index))
    }

    /// A second time, it puts back what was set aside.
    pub fn swap(&mut self, aside: &mut SetAside) {
        aside
            .passes
            .iter_mut()
            .for_each(|(index, surface)| std::mem::swap(surface, &mut self.shown.passes[*index].1));
        aside
            .writes
            .iter_mut()
            .for_each(|(index, buffer)| std::mem::swap(buffer, &mut self.shown.writes[*index].buffer));
    }
}
