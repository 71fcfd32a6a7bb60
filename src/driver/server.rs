//! The child: it answers one request at a time, with the one renderer that it has.

use std::{
    env, io,
    process::ExitCode,
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::Duration,
};

use ipc_channel::ipc::{self, IpcSender};
use serde_bytes::ByteBuf;
use signal_hook::low_level::exit;

use super::{
    frame::Writable,
    mirror::Received,
    packet::Packet,
    protocol::{Action, Drawn, FLAG, FromChild, OUT_OF_MEMORY, Query, Request},
};
use crate::{
    gpu::{
        self, Gl, GlError, Renderer,
        slices::{Order, Past, SliceResult, Work},
    },
    scene::Moment,
};

const SLICE: Duration = Duration::from_millis(60);

const MEMORY_POLL: Duration = Duration::from_millis(50);

/// After this many polls with no request, the memory that was freed goes back to the system.
const IDLE_POLLS: u32 = 6;

/// The cap of the request under way, and 0 between requests.
static MEMORY_CAP: AtomicU64 = AtomicU64::new(0);
static REQUESTS: AtomicU64 = AtomicU64::new(0);

pub fn is_child() -> bool {
    env::args_os().nth(1).is_some_and(|argument| argument == FLAG)
}

pub fn serve() -> ExitCode {
    // Whatever the driver is doing, this process ends with the one that started it.
    thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        exit(0)
    });
    let mut arguments = env::args().skip(2);
    if let Some(parent) = arguments.next().and_then(|address| IpcSender::connect(address).ok()) {
        std::panic::set_hook(Box::new(|_| exit(1)));
        gpu::with_context(arguments.next(), move |gl| exit(answer_all(gl, &parent).map_or(1, |()| 0)));
    }
    ExitCode::FAILURE
}

fn answer_all(gl: Result<Gl, GlError>, parent: &IpcSender<FromChild>) -> Option<()> {
    let (renderer, (sender, requests)) = (gl.and_then(Renderer::new), ipc::channel::<Packet>().ok()?);
    let about = renderer.as_ref().map(|renderer| renderer.gl().about()).map_err(GlError::clone);
    parent.send(FromChild::Hello(sender, about)).ok()?;
    let mut server = Server {
        renderer: renderer.ok()?,
        mirror: Received::default(),
        work: None,
        frames: Writable::default(),
    };
    let watcher = thread::spawn(watch_memory);
    while let Ok(packet) = requests.recv() {
        let Request { update, memory_cap, action } = packet.read().ok()?;
        MEMORY_CAP.store(memory_cap, Ordering::Relaxed);
        REQUESTS.fetch_add(1, Ordering::Relaxed);
        watcher.thread().unpark();
        if server.mirror.apply(update, &mut server.renderer) {
            server.work = None;
        }
        drop(packet);
        let answer = server.answer(action).ok()?;
        MEMORY_CAP.store(0, Ordering::Relaxed);
        // To the parent this is a crash, and so it starts another child.
        (!server.renderer.gl().is_lost()).then_some(())?;
        parent.send(FromChild::Answer(answer)).ok()?;
    }
    Some(())
}

fn watch_memory() {
    let (mut seen, mut idle_polls) = (0, 0);
    loop {
        thread::sleep(MEMORY_POLL);
        let (cap, requests) = (MEMORY_CAP.load(Ordering::Relaxed), REQUESTS.load(Ordering::Relaxed));
        // Reading the memory's size is not free, so only a request that lasts is looked at.
        let is_same = std::mem::replace(&mut seen, requests) == requests;
        if cap > 0
            && is_same
            && memory_stats::memory_stats().is_some_and(|used| used.physical_mem as u64 > cap)
        {
            exit(OUT_OF_MEMORY);
        }
        idle_polls = if cap == 0 && is_same { idle_polls + 1 } else { 0 };
        if idle_polls >= IDLE_POLLS {
            gpu::release_freed_memory();
            thread::park();
        }
    }
}

struct Server {
    renderer: Renderer,
    mirror: Received,
    work: Option<Work>,
    frames: Writable,
}

impl Server {
    fn answer(&mut self, action: Action) -> postcard::Result<Packet> {
        if let Action::Inspect(moment, _) = action {
            self.draw_what_is_sampled(moment);
        }
        let (renderer, Received { scene, plan, .. }) = (&mut self.renderer, &self.mirror);
        match action {
            Action::Compile(sources) => Packet::new(&*renderer.compile(sources)),
            Action::Advance { order, time, slot } => self.advance(order, time, slot),
            Action::Inspect(moment, query) => match query {
                Query::Capture { draw } => Packet::new(&renderer.capture(scene, plan, draw, &moment)),
                Query::Pick { pixel } => {
                    let floats = renderer.floats_at(&moment, pixel);
                    Packet::new(&(renderer.pick(scene, plan, &moment, pixel), floats))
                }
                Query::Locate { draw, sample, trial } => {
                    let place = renderer.locate(scene, plan, draw, &moment, &sample, &trial);
                    Packet::new(&place.map(|place| place.to_array()))
                }
                Query::Bytes { buffer, draw } => {
                    Packet::new(&renderer.bytes(scene, plan, buffer, draw).map(ByteBuf::from))
                }
                Query::Values(inquiry) => Packet::new(&renderer.values(scene, plan, &moment, &inquiry)),
                Query::Survey(survey) => Packet::new(&renderer.survey(scene, plan, &moment, &survey)),
                Query::Shoot(shot) => Packet::new(&renderer.shoot(scene, plan, &moment, &shot)),
                Query::WatchAsColor { draw, watch } => {
                    Packet::new(&renderer.watch_as_color(scene, plan, &moment, draw, &watch))
                }
            },
            Action::Thumbnail { target, layer, size } => {
                Packet::new(&renderer.thumbnail(target, layer, size))
            }
            Action::Audit { highest_name } => Packet::new(&renderer.gl().audit(highest_name)),
        }
    }

    fn advance(&mut self, order: Order, time: Duration, slot: usize) -> postcard::Result<Packet> {
        let (renderer, Received { scene, plan, .. }) = (&mut self.renderer, &self.mirror);
        let begun = self.work.take().filter(|work| work.order == order);
        let (mut work, mut frames) = (begun.unwrap_or_else(|| renderer.begin(order, plan)), None);
        let drawn = renderer.advance(&mut work, scene, plan, time).map(|progress| match progress {
            SliceResult::Partial(share) => {
                self.work = Some(work);
                Drawn::Partial(share)
            }
            SliceResult::Stopped(problem) => Drawn::Stopped(problem.into()),
            SliceResult::Whole(refused) => {
                let (size, refused) = (renderer.size(), refused.into_iter().map(Into::into).collect());
                frames = self.frames.write(slot, size, |pixels| renderer.read_into(pixels));
                Drawn::Whole { moment: work.moment, size, fragments: renderer.fragments(), refused }
            }
        });
        let mut answer = Packet::new(&drawn)?;
        answer.frames = frames;
        Ok(answer)
    }

    /// For a child that is new, and so lacks the passes of the picture that it is asked about.
    fn draw_what_is_sampled(&mut self, moment: Moment) {
        let (renderer, Received { scene, plan, .. }) = (&mut self.renderer, &self.mirror);
        if (plan.samples_passes() || moment.target.is_some()) && !renderer.has_frames() && self.work.is_none()
        {
            let moment = plan.with_short_past(moment);
            let order = Order { moment, stop: None, past: Past::Continued, slice: SLICE };
            let mut work = renderer.begin(order, plan);
            renderer.advance(&mut work, scene, plan, Duration::MAX).ok();
        }
    }
}
