//! The parent's side: each call waits for the child's answer, and a child that has gone is replaced.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use glam::DVec4;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use super::{
    Cancel, Frame, Loss,
    frame::Readable,
    mirror::{Sent, Update},
    packet::Packet,
    process::{Patience, Process},
    protocol::{Action, Drawn, Query, Request},
};
use crate::{
    glsl::{Build, Sources, values::ValuesError},
    gpu::{
        About, Audit, GlError, Stop,
        slices::{Order, Past},
        values::Inquiry,
    },
    preset::{limits, with_defaults},
    scene::{Call, Moment, Picture, Plan, Problem, Programs, Scene},
    trace::{
        Capture, Hit, Trace,
        drag::{Sample, Trial},
        values::Run,
    },
};

/// Well short of a graphics card's watchdog.
const LONG_SLICE: Duration = Duration::from_millis(600);

/// A child may die of something else than the work in hand, so the work gets a second one.
const MOST_CRASHES: u32 = 2;

with_defaults! {
    /// After a [`Loss`], every call gives nothing at once, until [`Self::begin`].
    /// A driver has no child until it needs one.
    pub struct Driver {
        child: Option<Child>,
        programs: Programs,
        /// The last picture that [`Self::draw`] finished.
        last: Option<Finished>,
        cancel: Cancel,
        crashes: u32,
        loss: Option<Loss>,
        /// How long one request may take, such as a compile.
        pub timeout: Option<Duration>,
        /// When the work was begun, and how long all of it may take.
        pub deadline: Option<(Instant, Duration)>,
        /// How long one call to a graphics card should take.
        pub slice: Duration = LONG_SLICE,
        /// The memory that a child may take, beyond what the scene's data and targets need.
        pub spare_bytes: u64 = limits::DRIVER_BYTES,
        /// For each child that is started.
        pub environment: &'static [(&'static str, &'static str)],
        pub statistics: Statistics,
    }
}

/// A process, and what the parent knows it to have.
struct Child {
    process: Process,
    sent: Sent,
    frames: Readable,
    /// The most memory that any of its scenes has needed.
    needed_bytes: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub buffer_bytes_sent: u64,
    pub buffer_bytes_read: u64,
    pub captures: u64,
    pub pictures: u64,
    pub processes: u64,
}

pub enum Advance {
    /// The share that is done, from 0 to 1.
    Partial(f32),
    Whole(Finished),
    /// There is no new picture, because of this.
    Stopped(Problem),
}

#[derive(Clone)]
pub struct Finished {
    pub frame: Frame,
    pub moment: Moment,
    /// By draw: how many fragments the draw wrote.
    pub fragments: HashMap<usize, usize>,
    /// The draws that the driver itself refused.
    pub refused: Vec<Problem>,
}

pub struct Pick {
    /// `None` is the background. The error is a draw that may have won, but whose copy the driver will not link.
    pub hit: Result<Option<Hit>, usize>,
    /// What the target really holds there, where the picture cannot show that.
    pub floats: Option<[f32; 4]>,
}

impl Driver {
    /// Starts the child now, so that it loads the driver while the caller does something else.
    pub fn start(&mut self) {
        self.child().ok();
    }

    /// Ends the child, to free its memory.
    pub fn stop(&mut self) {
        (self.child, self.last) = (None, None);
    }

    pub fn process_id(&self) -> Option<u32> {
        self.child.as_ref().map(|child| child.process.id())
    }

    /// Begins another piece of work, which no earlier loss is held against.
    pub fn begin(&mut self, cancel: Cancel) {
        (self.cancel, self.crashes, self.loss) = (cancel, 0, None);
        self.programs.forget_abandoned();
    }

    /// Why some call since [`Self::begin`] has given nothing.
    pub fn loss(&self) -> Option<&Loss> {
        self.loss.as_ref()
    }

    pub fn about(&mut self) -> Result<About, Loss> {
        self.with_child(|child, patience| child.process.about(patience).cloned())
    }

    pub fn compile(&mut self, sources: Sources) -> Arc<Build> {
        let abandoned = |loss: Loss| Build {
            sources: sources.clone(),
            abandoned: Some(loss.sentence("compiling the shaders")),
            ..Build::default()
        };
        let build = self.ask(None, Action::Compile(sources.clone()));
        // The same texts, and not copies, compare at once.
        Arc::new(build.map_or_else(abandoned, |build| Build { sources: sources.clone(), ..build }))
    }

    /// The next scene is no edit of the last one, so no last good program may stand in for its own.
    pub fn start_afresh(&mut self) {
        self.programs.start_afresh();
    }

    /// Compiles the shaders that are new, and works out what to draw.
    pub fn plan(&mut self, scene: &Scene) -> Plan {
        let all: Vec<Sources> = scene.all_sources().flatten().collect();
        for sources in self.programs.missing(all.iter()) {
            let build = self.compile(sources);
            self.programs.add(build);
        }
        self.programs.plan(scene)
    }

    /// Draws at least one slice of a picture, and then more for as long as there is `time`.
    pub fn advance(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        order: &Order,
        time: Duration,
    ) -> Result<Advance, GlError> {
        let (spare_bytes, mut sent) = (self.spare_bytes, 0);
        let advance = self.with_child(|child, patience| {
            let slot = child.frames.free_slot();
            child.needed_bytes =
                child.needed_bytes.max(3 * plan.target_bytes(scene, &order.moment).min(limits::TARGET_BYTES));
            let action = Action::Advance { order: order.clone(), time, slot };
            let mut answer = child.exchange(Some((scene, plan)), action, spare_bytes, &mut sent, patience)?;
            Ok(match read(&answer)? {
                Ok(Drawn::Whole { moment, size, fragments, refused }) => {
                    let frame = child.frames.frame(slot, size, answer.frames.take()).ok_or(Loss::Crashed)?;
                    let refused = refused.into_iter().map(Into::into).collect();
                    Ok(Advance::Whole(Finished { frame, moment, fragments, refused }))
                }
                Ok(Drawn::Partial(share)) => Ok(Advance::Partial(share)),
                Ok(Drawn::Stopped(refusal)) => Ok(Advance::Stopped(refusal.into())),
                Err(error) => Err(error),
            })
        });
        self.statistics.buffer_bytes_sent += sent;
        self.statistics.pictures += u64::from(matches!(advance, Ok(Ok(Advance::Whole(_)))));
        advance.unwrap_or_else(|loss| Ok(Advance::Stopped(loss.problem("drawing the picture"))))
    }

    /// Draws a whole picture, after the frames before it if it has feedback. Gives the draws that the driver refused,
    /// or what stopped the picture; then the last one stays.
    pub fn draw(&mut self, scene: &Scene, plan: &Plan, moment: &Moment) -> Result<Vec<Problem>, GlError> {
        self.draw_until(scene, plan, moment, None)
    }

    pub fn draw_until(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        stop: Option<&Stop>,
    ) -> Result<Vec<Problem>, GlError> {
        let order = Order { moment: *moment, stop: stop.cloned(), past: Past::Continued, slice: self.slice };
        loop {
            match self.advance(scene, plan, &order, self.slice)? {
                Advance::Partial(_) => {}
                Advance::Stopped(problem) => return Ok(vec![problem]),
                Advance::Whole(finished) => return Ok(self.last.insert(finished).refused.clone()),
            }
        }
    }

    /// The last picture that [`Self::draw`] finished.
    pub fn read(&self) -> Picture {
        self.last.as_ref().map(|last| last.frame.picture()).unwrap_or_default()
    }

    /// One pixel of that, from its top left.
    pub fn color_at(&self, pixel: [u32; 2]) -> Option<[u8; 3]> {
        self.last.as_ref()?.frame.color_at(pixel)
    }

    /// How many fragments a draw of that wrote.
    pub fn fragments(&self, draw: usize) -> Option<usize> {
        self.last.as_ref()?.fragments.get(&draw).copied()
    }

    /// `None` for a draw that is skipped.
    pub fn trace(&mut self, scene: &Scene, plan: &Plan, draw: usize, moment: &Moment) -> Option<Trace> {
        plan.draws.get(draw)?.call.as_ref()?;
        let captured: Option<(Call, Capture)> =
            self.ask(Some((scene, plan)), Action::Inspect(*moment, Query::Capture { draw })).ok()?;
        self.statistics.captures += 1;
        captured.map(|(call, capture)| Trace::new(scene, &scene.preset().draws[draw], &call, capture))
    }

    /// The scene with the bytes that those of `buffers` which the GPU writes had in the last picture, just after a draw.
    pub fn after_draw(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        draw: usize,
        buffers: impl IntoIterator<Item = usize>,
    ) -> Scene {
        let written: BTreeSet<usize> =
            buffers.into_iter().filter(|&buffer| plan.is_written(buffer)).collect();
        scene.with_bytes(written.into_iter().filter_map(|buffer| {
            let action = Action::Inspect(*moment, Query::Bytes { buffer, draw: draw.saturating_add(1) });
            let bytes = self.ask::<Option<ByteBuf>>(Some((scene, plan)), action).ok()??;
            self.statistics.buffer_bytes_read += bytes.len() as u64;
            Some((buffer, bytes.into_vec()))
        }))
    }

    /// What drew a pixel, which counts from the top left.
    pub fn pick(&mut self, scene: &Scene, plan: &Plan, moment: &Moment, pixel: [u32; 2]) -> Pick {
        let answer = self.ask(Some((scene, plan)), Action::Inspect(*moment, Query::Pick { pixel }));
        let (hit, floats) = answer.unwrap_or((Ok(None), None));
        Pick { hit, floats }
    }

    /// Where one corner would be in clip space, if a buffer held a trial's bytes.
    pub fn locate(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        draw: usize,
        moment: &Moment,
        sample: &Sample,
        trial: &Trial,
    ) -> Option<DVec4> {
        let action =
            Action::Inspect(*moment, Query::Locate { draw, sample: sample.clone(), trial: trial.clone() });
        self.ask::<Option<[f64; 4]>>(Some((scene, plan)), action).ok()?.map(DVec4::from)
    }

    /// What one run of a shader did, or why that cannot be told.
    pub fn values(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        inquiry: Inquiry,
    ) -> Result<Run, ValuesError> {
        self.ask(Some((scene, plan)), Action::Inspect(*moment, Query::Values(inquiry)))
            .map_err(ValuesError::driver)?
    }

    /// The picture with one draw's watched expression in place of its colour, and all else black.
    pub fn watch_as_color(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        draw: usize,
        watch: &str,
    ) -> Result<Picture, ValuesError> {
        let action = Action::Inspect(*moment, Query::WatchAsColor { draw, watch: watch.to_owned() });
        self.ask(Some((scene, plan)), action).map_err(ValuesError::driver)?
    }

    /// What a target had in the last picture, scaled to a size.
    pub fn thumbnail(&mut self, target: usize, layer: u32, size: [u32; 2]) -> Option<Picture> {
        self.ask(None, Action::Thumbnail { target, layer, size }).ok()?
    }

    pub fn audit(&mut self, highest_name: u32) -> Result<Audit, Loss> {
        self.ask(None, Action::Audit { highest_name })
    }

    pub(super) fn ask<T: DeserializeOwned>(
        &mut self,
        about: Option<(&Scene, &Plan)>,
        action: Action,
    ) -> Result<T, Loss> {
        let (spare_bytes, mut sent) = (self.spare_bytes, 0);
        let answer = self.with_child(|child, patience| {
            read(&child.exchange(about, action.clone(), spare_bytes, &mut sent, patience)?)
        });
        self.statistics.buffer_bytes_sent += sent;
        answer
    }

    /// Does `work` with a child that has a context, and with a new one if that dies.
    fn with_child<T>(
        &mut self,
        mut work: impl FnMut(&mut Child, Patience<'_>) -> Result<T, Loss>,
    ) -> Result<T, Loss> {
        let (cancel, timeout, deadline) = (self.cancel.clone(), self.timeout, self.deadline);
        let is_late = || {
            deadline.filter(|(start, limit)| start.elapsed() > *limit).map(|(_, limit)| Loss::TimedOut(limit))
        };
        let patience = |waited: Duration| {
            let is_cancelled = cancel.grace().filter(|&grace| waited >= grace).map(|_| Loss::Cancelled);
            is_cancelled.or(timeout.filter(|&limit| waited > limit).map(Loss::TimedOut)).or_else(is_late)
        };
        // Ending a child that is only starting would gain nothing, unless it is wanted at once.
        let while_starting = |waited| {
            patience(waited).filter(|loss| *loss != Loss::Cancelled || cancel.grace() == Some(Duration::ZERO))
        };
        loop {
            self.loss = self.loss.take().or(cancel.grace().map(|_| Loss::Cancelled)).or_else(is_late);
            self.loss.clone().map_or(Ok(()), Err)?;
            let ready = self.child().and_then(|child| child.process.about(&while_starting).map(drop));
            self.child.take_if(|child| child.process.is_on_wrong_device());
            let loss = match (ready, &mut self.child) {
                (Ok(()), None) => continue,
                (Ok(()), Some(_)) if cancel.grace().is_some() => continue,
                (Ok(()), Some(child)) => match work(child, &patience) {
                    Ok(value) => return Ok(value),
                    Err(loss) => loss,
                },
                (Err(loss), _) => loss,
            };
            self.child = None;
            self.crashes += u32::from(loss == Loss::Crashed);
            self.loss = Some(loss).filter(|loss| *loss != Loss::Crashed || self.crashes >= MOST_CRASHES);
        }
    }

    fn child(&mut self) -> Result<&mut Child, Loss> {
        let child = match self.child.take() {
            Some(child) => child,
            None => {
                let failed = |error| Loss::NoContext(GlError::Refused(format!("be started: {error}")));
                let process = Process::start(self.environment).map_err(failed)?;
                self.statistics.processes += 1;
                Child { process, sent: Sent::default(), frames: Readable::default(), needed_bytes: 0 }
            }
        };
        Ok(self.child.insert(child))
    }
}

impl Child {
    /// `sent` counts the bytes of buffers.
    fn exchange(
        &mut self,
        about: Option<(&Scene, &Plan)>,
        action: Action,
        spare_bytes: u64,
        sent: &mut u64,
        patience: Patience<'_>,
    ) -> Result<Packet, Loss> {
        let update = about.map_or(Update::default(), |(scene, plan)| self.sent.update(scene, plan));
        *sent += update.buffer_bytes() as u64;
        // The child, the driver and the message each have a copy of the data.
        self.needed_bytes = self.needed_bytes.max(about.map_or(0, |(scene, _)| 4 * scene.bytes()));
        let request = Request { update, memory_cap: spare_bytes + self.needed_bytes, action };
        self.process.exchange(Packet::new(&request).map_err(|_| Loss::Panicked)?, patience)
    }
}

fn read<T: DeserializeOwned>(answer: &Packet) -> Result<T, Loss> {
    answer.read().map_err(|_| Loss::Crashed)
}
