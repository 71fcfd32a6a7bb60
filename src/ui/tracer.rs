//! Keeps the chosen draw's trace up to date, and does no more work for it than it must.

use std::sync::Arc;

use super::{
    painter::Painter,
    scheduler::{Derived, Scheduler, Start},
    sketch::Sketch,
};
use crate::{
    driver::{Driver, Loss, Pick},
    glsl::{ActiveUniform, guard},
    preset::{Attribute, Face, Mode, Stage, Text, Uniform, Winding},
    scene::{BlockFeed, Call, Look, Moment, Plan, Scene, uniforms},
    trace::{InputColumn, PixelReport, Trace},
};

/// A draw with no more vertices than this is traced in the same frame as every change.
const QUICK_VERTICES: u64 = 20_000;

/// Slower tracing waits until nothing has changed for this long, so that it never holds up an edit.
const SETTLE_SECONDS: f64 = 0.2;

/// Everything that a trace depends on.
#[derive(PartialEq)]
struct TraceKey {
    draw: usize,
    stages: Vec<Text>,
    /// Whether any of `stages` has a loop that may run long.
    has_loops: bool,
    /// The lines of the fragment shader that may say how an output is interpolated.
    qualified: Vec<String>,
    call: Call,
    attributes: Vec<Attribute>,
    assembly: (Mode, Option<Face>, Winding),
    /// The viewport, and whether nothing is rasterized.
    placement: (Option<[i64; 4]>, bool),
    blocks: Vec<BlockFeed>,
    revisions: Vec<u64>,
    entries: Vec<Uniform>,
    uniform_bits: Vec<u64>,
    /// Where vertices sample anything, or read what the GPU writes: the last picture, which was drawn with that.
    picture: Option<u64>,
}

/// With this, `Arc` compares addresses first. A NaN among the constants equals itself there.
impl Eq for TraceKey {}

impl TraceKey {
    fn of(scene: &Scene, plan: &Plan, index: usize, moment: &Moment, picture: Option<u64>) -> Option<Self> {
        let (preset, planned) = (scene.preset(), plan.draws.get(index)?);
        let (draw, build, call) =
            (&preset.draws[index], planned.program.working.as_ref()?, planned.call.clone()?);
        let early = build.sources.stages.iter().filter(|(stage, _)| *stage != Stage::Fragment);
        let stages: Vec<Text> = early.map(|(_, text)| text.clone()).collect();
        let is_named = |name: &str| stages.iter().any(|text| text.contains(uniforms::root(name)));
        let value = |uniform: &ActiveUniform| uniforms::value(uniform, draw, scene, call.asked, moment);
        let active = planned.program.uniforms().iter().filter(|uniform| is_named(&uniform.name));
        let entries = draw.uniforms.iter().filter(|(name, _)| is_named(name));
        let buffers = draw.buffers(|_| true).filter_map(|name| preset.buffer_index(name));
        let buffers = buffers.chain(planned.read_buffers());
        let needs_picture = plan.reads_written(index) || plan.vertices_sample(index).next().is_some();
        let fragment = build.sources.get(Stage::Fragment)?.lines();
        let qualified = fragment.filter(|line| line.contains("flat") || line.contains("noperspective"));
        Some(Self {
            draw: index,
            has_loops: stages.iter().any(|text| guard::may_run_long(text)),
            qualified: qualified.map(str::to_owned).collect(),
            attributes: draw.attributes.clone(),
            assembly: (draw.mode, draw.state.cull, draw.state.front),
            placement: (draw.state.viewport, draw.state.rasterizer_discard),
            blocks: planned.resources.blocks.clone(),
            revisions: buffers.map(|buffer| scene.buffers()[buffer].revision()).collect(),
            entries: entries.map(|(_, source)| source.clone()).collect(),
            uniform_bits: active.flat_map(value).map(f64::to_bits).collect(),
            picture: picture.filter(|_| needs_picture),
            stages,
            call,
        })
    }
}

pub struct Traced {
    pub trace: Trace,
    pub sketch: Sketch,
}

/// A clicked pixel, and what drew it.
pub struct Picked {
    pub color: [u8; 3],
    /// What the pixel was asked about in.
    pub moment: Moment,
    /// What is really stored there, where the colour cannot show that.
    pub floats: Option<[f32; 4]>,
    /// The draw that won it.
    pub draw: Option<usize>,
    pub report: Option<PixelReport>,
    /// A draw that may have won it, but whose fragments the driver cannot trace.
    pub untraceable: Option<usize>,
    pub loss: Option<Loss>,
}

#[derive(Default)]
pub struct Tracer {
    pub inputs: Vec<InputColumn>,
    /// What `key` and `inputs` were worked out from: the scene's revision, the draw, the moment and the frame.
    seen: Option<(u64, usize, Option<Moment>, Option<u64>)>,
    key: Option<Arc<TraceKey>>,
    traced: Derived<Arc<TraceKey>, Result<Option<Arc<Traced>>, Loss>>,
    /// By the frame's number and the pixel.
    picked: Derived<(u64, [u32; 2]), Option<Picked>>,
}

impl Tracer {
    /// The last trace, which may be a moment behind the preset.
    pub fn traced(&self) -> Option<&Traced> {
        self.traced.value()?.as_ref().ok()?.as_deref()
    }

    /// Why there is no trace, if the driver failed at it.
    pub fn loss(&self) -> Option<&Loss> {
        self.traced.value()?.as_ref().err()
    }

    pub fn is_current(&self) -> bool {
        self.traced.is_current()
            || (self.key.is_none() && self.seen.is_some_and(|(_, _, moment, _)| moment.is_some()))
    }

    pub fn current(&self) -> Option<&Traced> {
        self.traced().filter(|_| self.is_current())
    }

    /// The trace to draw marks from. Those from before an edit would be in the wrong places, unless the next are as
    /// near as the next picture is.
    pub fn for_marks(&self) -> Option<&Traced> {
        let is_near = self.traced.running_for().is_some_and(|time| time.as_secs_f64() < SETTLE_SECONDS);
        self.traced()
            .filter(|_| self.is_current() || (is_near && !self.key.iter().any(|key| is_large(&key.call))))
    }

    pub fn shared(&self) -> Option<Arc<Traced>> {
        self.traced.value()?.clone().ok()?
    }

    pub fn picked(&self) -> Option<&Picked> {
        self.picked.value()?.as_ref()
    }

    /// Whether the clicked pixel has no answer yet, for any frame.
    pub fn is_picking(&self) -> bool {
        self.picked
            .wanted()
            .is_some_and(|(_, pixel)| self.picked.last().is_none_or(|((_, done), _)| done != pixel))
            || self.picked.running_for().is_some()
    }

    /// Says whether there is a new trace. `moment` is `None` while nothing may be drawn.
    pub fn update(
        &mut self,
        scheduler: &Scheduler,
        (scene, plan): (&Arc<Scene>, &Arc<Plan>),
        painter: &Painter,
        draw: usize,
        (moment, is_playing): (Option<Moment>, bool),
    ) -> bool {
        // The written bytes are those of the picture on show, and so the uniforms must be too.
        let reads_written = plan.reads_written(draw);
        let of_bytes = painter.shown.as_ref().filter(|_| reads_written).map(|shown| shown.moment);
        let moment = moment.map(|now| of_bytes.unwrap_or(now));
        let frame = painter.shown.as_ref().map(|shown| shown.frame.number);
        let seen = (scene.revision(), draw, moment, frame);
        let before = self.seen.replace(seen);
        if before.is_none_or(|(revision, old_draw, ..)| (revision, old_draw) != (seen.0, draw)) {
            self.inputs = plan
                .draws
                .get(draw)
                .map(|planned| InputColumn::all(scene, draw, planned))
                .unwrap_or_default();
        }
        if before != Some(seen) {
            let key = moment.and_then(|moment| TraceKey::of(scene, plan, draw, &moment, frame)).map(Arc::new);
            // Kept where it is equal, so that it compares by its address from then on.
            self.key = self.key.take().filter(|old| Some(old) == key.as_ref()).or(key);
        }
        let is_of_no_use = |key: &Arc<TraceKey>| {
            key.draw != draw || (painter.stopped().is_some() && !self.traced.is_current() && may_be_slow(key))
        };
        if self.key.is_none() || self.traced.wanted().is_some_and(is_of_no_use) {
            self.traced.clear();
        }
        let Some((key, moment)) = self.key.clone().zip(moment) else { return false };
        let has_new_shaders = self.traced.last().is_none_or(|(old, _)| old.stages != key.stages);
        let start = match () {
            // Only the picture can tell whether loops end, and how long they take.
            () if !painter.is_fresh() && may_be_slow(&key) => Start::NotYet,
            () if reads_written && (!painter.is_fresh() || (is_playing && is_large(&key.call))) => {
                Start::NotYet
            }
            () if is_large(&key.call) => Start::WhenStill(SETTLE_SECONDS),
            () if has_new_shaders => Start::AfterEdits(SETTLE_SECONDS),
            () => Start::Now,
        };
        let lane = scheduler.inspecting(plan, is_large(&key.call) || painter.is_slow());
        let (scene, plan) = (Arc::clone(scene), Arc::clone(plan));
        self.traced.update(lane, key, start, move |driver, _| {
            let trace = driver.trace(&scene, &plan, draw, &moment);
            let traced = trace.map(|trace| Arc::new(Traced { sketch: Sketch::new(&trace), trace }));
            driver.loss().cloned().map_or(Ok(traced), Err)
        })
    }

    /// Follows the clicked pixel of the picture on show. Says whether there is a new answer.
    pub fn pick(
        &mut self,
        scheduler: &Scheduler,
        (scene, plan): (&Arc<Scene>, &Arc<Plan>),
        painter: &Painter,
        pixel: Option<[u32; 2]>,
        may_start: bool,
    ) -> bool {
        let Some((pixel, shown)) = pixel.zip(painter.shown.as_ref()) else {
            self.picked.clear();
            return false;
        };
        let (color, moment) = (shown.frame.color_at(pixel), shown.moment);
        let known = self.key.as_ref().filter(|_| self.is_current()).map(|key| key.draw).zip(self.shared());
        // Even for one pixel, every vertex runs.
        let is_slow =
            plan.draws.iter().filter_map(|draw| draw.call.as_ref()).any(is_large) || painter.is_slow();
        let is_plain_picture = moment.target.is_none() && moment.look == Look::default();
        let lane = scheduler.inspecting(plan, is_slow && is_plain_picture);
        let start = if may_start && painter.is_fresh() { Start::Now } else { Start::NotYet };
        let (scene, plan) = (Arc::clone(scene), Arc::clone(plan));
        self.picked.update(lane, (shown.frame.number, pixel), start, move |driver, _| {
            Some(picked(driver, (&scene, &plan), &moment, (pixel, color?), known))
        })
    }
}

fn is_large(call: &Call) -> bool {
    call.total_vertices() > QUICK_VERTICES
}

fn may_be_slow(key: &TraceKey) -> bool {
    is_large(&key.call) || key.has_loops
}

/// `known` is a draw whose trace there is already.
fn picked(
    driver: &mut Driver,
    (scene, plan): (&Scene, &Plan),
    moment: &Moment,
    (pixel, color): ([u32; 2], [u8; 3]),
    known: Option<(usize, Arc<Traced>)>,
) -> Picked {
    let Pick { hit, floats } = driver.pick(scene, plan, moment, pixel);
    let report = hit.ok().flatten().and_then(|hit| {
        let report = |trace: &Trace| PixelReport::new(hit, trace, pixel, moment.size_in_view(scene.preset()));
        match known.filter(|(draw, _)| *draw == hit.draw) {
            Some((_, traced)) => report(&traced.trace),
            None => report(&driver.trace(scene, plan, hit.draw, moment)?),
        }
    });
    let (untraceable, loss) = (hit.err(), driver.loss().cloned());
    Picked {
        color,
        moment: *moment,
        floats,
        draw: hit.ok().flatten().map(|hit| hit.draw),
        report,
        untraceable,
        loss,
    }
}
