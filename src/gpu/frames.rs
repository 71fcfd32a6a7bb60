//! The surfaces that a frame's passes draw into, and those of the frames before it.

use std::rc::Rc;

use super::{Gl, GlError, state, target::Target};
use crate::{
    preset::Choice,
    scene::{Canvas, Moment, Pass, Plan, Sampled, Scene},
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
    fn new(gl: &Rc<Gl>, canvas: Canvas) -> Result<Self, GlError> {
        let target = || Target::new(gl, canvas.format.gl());
        let multisampled =
            (canvas.samples > 0).then(target).transpose()?.map(|target| target.with_samples(canvas.samples));
        Ok(Self { canvas, resolved: target()?, multisampled, is_settled: false })
    }

    fn drawn_into(&mut self) -> &mut Target {
        self.is_settled = false;
        self.multisampled.as_mut().unwrap_or(&mut self.resolved)
    }

    fn clear(&mut self) -> Result<(), GlError> {
        let Canvas { size, clear, .. } = self.canvas;
        self.drawn_into().begin(size, clear)
    }

    fn settle(&mut self) -> Result<(), GlError> {
        if !std::mem::replace(&mut self.is_settled, true) {
            self.multisampled
                .iter()
                .try_for_each(|drawn| self.resolved.copy_from(drawn, Target::EVERYTHING))?;
            self.resolved.color.sample_as(glow::TEXTURE_2D, self.canvas.sampling);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Frame {
    passes: Vec<(Pass, Surface)>,
    /// The frame's number and the revision of its scene, once the frame is whole.
    made: Option<(u64, u64)>,
}

impl Frame {
    /// Gives it a surface for each pass. Those that are new, or all with `afresh`, are cleared.
    fn fit(
        &mut self,
        gl: &Rc<Gl>,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        afresh: bool,
    ) -> Result<(), GlError> {
        let mut old = std::mem::take(&mut self.passes).into_iter();
        for &pass in &plan.passes {
            let canvas = scene.preset().canvas(pass.target, moment.size);
            let kept = old.next().filter(|(old_pass, surface)| {
                old_pass.target == pass.target && Canvas { clear: canvas.clear, ..surface.canvas } == canvas
            });
            let is_new = kept.is_none();
            let mut surface = kept.map_or_else(|| Surface::new(gl, canvas), |(_, surface)| Ok(surface))?;
            surface.canvas = canvas;
            if is_new || afresh {
                surface.clear()?;
            }
            self.passes.push((pass, surface));
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), GlError> {
        self.passes.iter_mut().try_for_each(|(_, surface)| surface.settle())
    }

    fn last(&self, target: Option<usize>) -> Option<&Target> {
        self.passes.iter().rfind(|(pass, _)| pass.target == target).map(|(_, surface)| &surface.resolved)
    }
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
    /// The passes of `drawing` that have begun.
    begun: usize,
    /// Whether samplers read `drawing`, as they do while the picture itself is drawn.
    pub is_drawing: bool,
}

impl Frames {
    pub fn begin(&mut self, gl: &Rc<Gl>, scene: &Scene, plan: &Plan, moment: &Moment) -> Result<(), GlError> {
        plan.passes_over_limit(scene, moment).map_or(Ok(()), |why| Err(GlError::OverLimit(why)))?;
        self.drawing.fit(gl, scene, plan, moment, true)?;
        self.begun = plan.passes.iter().filter(|pass| pass.continues.is_none()).count();
        self.advances =
            plan.has_feedback() && self.shown.made.is_some_and(|(number, _)| number < moment.frame);
        if !plan.has_feedback() {
            self.before = Frame::default();
            return Ok(());
        }
        let previous = if self.advances { &mut self.shown } else { &mut self.before };
        previous.fit(gl, scene, plan, moment, moment.frame == 0)?;
        previous.settle()
    }

    /// Makes ready whatever the draws from this one on may sample, or go on drawing into.
    pub fn reach(&mut self, gl: &Gl, draw: usize, pass: Option<usize>) -> Result<(), GlError> {
        state::isolate(gl);
        let passes = &mut self.drawing.passes;
        while let Some((Pass { continues: Some(source), .. }, _)) =
            passes.get(self.begun).filter(|(next, _)| next.first_draw <= draw)
        {
            let (source, (done, rest)) = (*source, passes.split_at_mut(self.begun));
            let source = &done[source].1;
            rest[0]
                .1
                .drawn_into()
                .copy_from(source.multisampled.as_ref().unwrap_or(&source.resolved), Target::EVERYTHING)?;
            self.begun += 1;
        }
        let others = passes.iter_mut().enumerate().filter(|(index, _)| Some(*index) != pass);
        others.map(|(_, (_, surface))| surface).try_for_each(Surface::settle)
    }

    /// Binds a pass's surface, to go on drawing.
    pub fn resume(&mut self, pass: usize) -> Result<(), GlError> {
        self.drawing.passes[pass].1.drawn_into().resume()
    }

    /// A pass's pixels so far, unless they have yet to be resolved.
    pub fn readable(&self, pass: usize) -> Option<&Target> {
        let (_, surface) = self.drawing.passes.get(pass)?;
        surface.multisampled.is_none().then_some(&surface.resolved)
    }

    /// How many samples a pixel of a pass has.
    pub fn samples(&self, pass: usize) -> usize {
        self.drawing.passes[pass].1.multisampled.as_ref().map_or(1, Target::samples)
    }

    /// Ends the frame, and copies what the moment looks at into `picture`.
    pub fn finish(
        &mut self,
        gl: &Gl,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        picture: &mut Target,
    ) -> Result<(), GlError> {
        self.reach(gl, usize::MAX, None)?;
        let looked_at = self.drawing.last(moment.target).or(self.drawing.last(None));
        looked_at.into_iter().try_for_each(|source| picture.copy_from(source, glow::COLOR_BUFFER_BIT))?;
        self.drawing.made = Some((moment.frame, scene.revision()));
        if self.advances {
            std::mem::swap(&mut self.before, &mut self.shown);
        }
        // A lone pass that nothing samples is not worth a second surface.
        match plan.passes.len() > 1 || plan.has_feedback() {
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

    /// What a target has in the frame on show.
    pub fn shown(&self, target: usize) -> Option<&Target> {
        self.shown.last(Some(target))
    }

    /// `None` for what is not a pass's.
    pub fn texture(&self, read: Sampled) -> Option<glow::Texture> {
        let (now, previous) = match self.is_drawing {
            true => (&self.drawing, if self.advances { &self.shown } else { &self.before }),
            false => (&self.shown, &self.before),
        };
        let pass = |index: usize| now.passes.get(index).map(|(_, surface)| &surface.resolved);
        match read {
            Sampled::Color(index) => Some(pass(index)?.color.id),
            Sampled::Depth(index) => Some(pass(index)?.depth.id),
            Sampled::Previous(target) => Some(previous.last(target)?.color.id),
            Sampled::Texture(_) => None,
        }
    }
}
