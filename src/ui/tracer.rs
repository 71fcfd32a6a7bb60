//! Keeps the chosen draw's trace up to date, and does no more work for it than it must.

use std::time::Duration;

use egui::Context;

use super::{
    desk::View,
    pacing::{
        Pacing,
        rehearsal::Rehearsal,
        worker::{Errand, Worker},
    },
    sketch::Sketch,
};
use crate::{
    glsl::ActiveUniform,
    gpu::Renderer,
    preset::{Attribute, Face, Mode, Stage, Text, Uniform, Winding},
    scene::{Call, Moment, Plan, Sampled, Scene, uniforms},
    trace::{InputColumn, PixelReport, Trace},
};

/// A draw with no more vertices than this is traced in the same frame as every change.
const QUICK_VERTICES: u64 = 20_000;

/// Slower tracing waits until nothing has changed for this long, so that it never holds up an edit.
const SETTLE_SECONDS: f64 = 0.2;

/// Everything that a trace depends on.
#[derive(PartialEq)]
struct Causes {
    stages: Vec<Text>,
    /// The lines of the fragment shader that may say how an output is interpolated.
    qualified: Vec<String>,
    call: Call,
    attributes: Vec<Attribute>,
    assembly: (Mode, Option<Face>, Winding),
    revisions: Vec<u64>,
    entries: Vec<Uniform>,
    uniform_bits: Vec<u64>,
    /// Where vertices sample anything: the last picture, which was drawn with what they sample.
    picture: Option<u64>,
}

impl Causes {
    fn of(scene: &Scene, plan: &Plan, index: usize, moment: &Moment, pictures: u64) -> Option<Self> {
        let (preset, planned) = (scene.preset(), plan.draws.get(index)?);
        let (draw, build, call) =
            (&preset.draws[index], planned.program.working.as_ref()?, planned.call.clone()?);
        let early = build.sources.0.iter().filter(|(stage, _)| *stage != Stage::Fragment);
        let stages: Vec<Text> = early.map(|(_, text)| text.clone()).collect();
        let is_named = |name: &str| stages.iter().any(|text| text.contains(uniforms::root(name)));
        let value = |uniform: &ActiveUniform| uniforms::value(uniform, draw, scene, call.asked, moment);
        let active = build
            .interface
            .iter()
            .flat_map(|interface| &interface.uniforms)
            .filter(|uniform| is_named(&uniform.name));
        let arrays = draw.attributes.iter().filter_map(|attribute| preset.buffer_index(&attribute.buffer));
        let fragment = build.sources.get(Stage::Fragment)?.lines();
        let qualified = fragment.filter(|line| line.contains("flat") || line.contains("noperspective"));
        Some(Self {
            qualified: qualified.map(str::to_owned).collect(),
            attributes: draw.attributes.clone(),
            assembly: (draw.mode, draw.state.cull, draw.state.front),
            revisions: arrays
                .chain(call.indices.map(|indices| indices.buffer))
                .map(|buffer| scene.buffers()[buffer].revision())
                .collect(),
            entries: draw
                .uniforms
                .iter()
                .filter(|(name, _)| is_named(name))
                .map(|(_, source)| source.clone())
                .collect(),
            uniform_bits: active.flat_map(value).map(f64::to_bits).collect(),
            picture: plan.vertices_sample(index).next().map(|_| pictures),
            stages,
            call,
        })
    }
}

pub struct Traced {
    pub trace: Trace,
    pub sketch: Sketch,
}

impl Traced {
    fn of(renderer: &mut Renderer, scene: &Scene, plan: &Plan, draw: usize, moment: &Moment) -> Option<Self> {
        renderer.trace(scene, plan, draw, moment).map(|trace| Self { sketch: Sketch::new(&trace), trace })
    }
}

/// The draw that won a pixel, if any, and the report on it.
type Winner = Option<(usize, Option<PixelReport>)>;

/// A clicked pixel, and what drew it.
pub struct Picked {
    pub color: [u8; 3],
    /// What a target of floats really holds there.
    pub floats: Option<[f32; 4]>,
    pub report: Option<PixelReport>,
}

#[derive(Default)]
pub struct Tracer {
    /// It may be a moment behind the preset; `is_current` says.
    pub traced: Option<Traced>,
    pub is_current: bool,
    pub inputs: Vec<InputColumn>,
    pub picked: Option<Picked>,
    /// The draw, moment and picture last looked at; `None` after an edit.
    seen: Option<(usize, Moment, u64)>,
    causes: Option<Causes>,
    draw: Option<usize>,
    changed_at: f64,
    edited_at: f64,
    /// What a pick has found, until it is taken, and the pixel's colour.
    winner: Option<Winner>,
    color: Option<[u8; 3]>,
    floats: Option<[f32; 4]>,
    picking_at: Option<[u32; 2]>,
    picking: Option<Errand<Winner>>,
    /// For the first trace and the first pick of programs that were slow to compile.
    trace_rehearsal: Rehearsal,
    pick_rehearsal: Rehearsal,
    tracing: Option<Errand<Option<Traced>>>,
    worker: Worker,
}

impl Tracer {
    /// Nothing that was traced so far is about the new document.
    pub fn forget(&mut self) {
        *self = Self { worker: std::mem::take(&mut self.worker), ..Self::default() };
    }

    pub fn notice_edit(&mut self, scene: &Scene, plan: &Plan, draw: usize) {
        (self.seen, self.edited_at, self.picking) = (None, f64::NAN, None);
        self.inputs =
            plan.draws.get(draw).map(|planned| InputColumn::all(scene, draw, planned)).unwrap_or_default();
    }

    pub fn notice_slow_programs(&mut self) {
        (self.trace_rehearsal, self.pick_rehearsal) = (Rehearsal::Due, Rehearsal::Due);
    }

    /// Says whether there is a new trace.
    pub fn refresh(
        &mut self,
        ctx: &Context,
        renderer: &mut Renderer,
        scene: &Scene,
        plan: &Plan,
        view: &View,
        pacing: &Pacing,
    ) -> bool {
        let now = ctx.input(|input| input.time);
        self.trace_rehearsal.follow(&mut self.worker);
        self.pick_rehearsal.follow(&mut self.worker);
        if self.draw.replace(view.draw) != Some(view.draw) {
            (self.traced, self.causes) = (None, None);
            self.notice_edit(scene, plan, view.draw);
        }
        let Some(moment) = view.moment().filter(|_| !view.held) else { return false };
        if self.edited_at.is_nan() {
            self.edited_at = now;
        }
        let seen = (view.draw, moment, renderer.pictures());
        if self.seen.replace(seen) != Some(seen) {
            let causes = Causes::of(scene, plan, view.draw, &moment, renderer.pictures());
            if causes != self.causes {
                (self.causes, self.is_current, self.changed_at, self.tracing) = (causes, false, now, None);
            }
        }
        let Some(Causes { call, .. }) = &self.causes else {
            (self.traced, self.is_current, self.tracing) = (None, true, None);
            return false;
        };
        if let Some(traced) = self.worker.receive(&mut self.tracing) {
            (self.traced, self.is_current) = (traced, true);
            return true;
        }
        if self.is_current || self.tracing.is_some() || self.trace_rehearsal.is_under_way() {
            return false;
        }
        let (is_large, has_loops) = (is_large(call), renderer.loops_over_vertices(plan, view.draw));
        // Only the picture can tell whether those loops end, and how long they take.
        if (has_loops || is_large) && !pacing.is_fresh {
            self.traced.take_if(|_| pacing.stopped.is_some());
            return false;
        }
        let since = match () {
            () if is_large => self.changed_at,
            () if renderer.must_compile_to_trace(plan, view.draw) => self.edited_at,
            () => f64::NEG_INFINITY,
        };
        if now - since < SETTLE_SECONDS {
            ctx.request_repaint_after(Duration::from_secs_f64(SETTLE_SECONDS - (now - since)));
            return false;
        }
        let draw = view.draw;
        if (is_large || (has_loops && pacing.is_slow()))
            && !plan.vertices_sample(view.draw).any(Sampled::is_drawn)
        {
            self.tracing = self.worker.send_with_plan(ctx, scene, plan, move |own, scene, plan| {
                Traced::of(own, scene, plan, draw, &moment)
            });
        } else if self.trace_rehearsal.is_due() && renderer.must_compile_to_trace(plan, view.draw) {
            self.trace_rehearsal.begin(ctx, &mut self.worker, (scene, plan), move |own, scene, plan| {
                own.trace(scene, plan, draw, &moment);
            });
            return false;
        }
        if self.tracing.is_none() {
            (self.traced, self.is_current) = (Traced::of(renderer, scene, plan, view.draw, &moment), true);
        }
        self.is_current
    }

    /// Has the driver's cache filled with what a pick compiles. Says whether that is still under way.
    pub fn rehearse_pick(&mut self, ctx: &Context, scene: &Scene, plan: &Plan, moment: Moment) -> bool {
        if self.pick_rehearsal.is_due() {
            self.pick_rehearsal.begin(ctx, &mut self.worker, (scene, plan), move |own, scene, plan| {
                own.draw_what_is_sampled(scene, plan, &plan.with_short_past(moment));
                own.pick(scene, plan, &moment, [0, 0]);
            });
        }
        self.pick_rehearsal.is_under_way()
    }

    /// Sets out to find what drew the clicked pixel of the picture that the renderer holds.
    pub fn pick(
        &mut self,
        ctx: &Context,
        renderer: &mut Renderer,
        scene: &Scene,
        plan: &Plan,
        moment: Moment,
        pixel: [u32; 2],
    ) {
        self.color = renderer.color_at(pixel);
        self.floats = moment.target.and_then(|target| renderer.floats_at(scene, target, pixel));
        // Even for one pixel, every vertex runs.
        if plan.draws.iter().filter_map(|draw| draw.call.as_ref()).any(is_large) && !plan.has_feedback() {
            // An animation must not call off each pick with the next.
            if self.picking.is_some() && self.picking_at == Some(pixel) {
                return;
            }
            self.picking = self.worker.send_with_plan(ctx, scene, plan, move |own, scene, plan| {
                own.draw_what_is_sampled(scene, plan, &moment);
                winner(own, scene, plan, &moment, pixel, None)
            });
            self.picking_at = Some(pixel);
        }
        if self.picking.is_none() {
            let traced = self.traced.as_ref().filter(|_| self.is_current);
            let known = self.draw.zip(traced.map(|traced| &traced.trace));
            self.winner = Some(winner(renderer, scene, plan, &moment, pixel, known));
        }
    }

    pub fn is_picking(&self) -> bool {
        self.picking.is_some() || self.pick_rehearsal.is_under_way()
    }

    /// Once a pick is done: the draw that won, or `None` for the background.
    pub fn take_winner(&mut self) -> Option<Option<usize>> {
        let (draw, report) = self.winner.take().or_else(|| self.worker.receive(&mut self.picking))?.unzip();
        self.picked = self.color.map(|color| Picked { color, floats: self.floats, report: report.flatten() });
        Some(draw)
    }
}

fn is_large(call: &Call) -> bool {
    call.total_vertices() > QUICK_VERTICES
}

/// `known` is a draw whose trace there is already.
fn winner(
    renderer: &mut Renderer,
    scene: &Scene,
    plan: &Plan,
    moment: &Moment,
    pixel: [u32; 2],
    known: Option<(usize, &Trace)>,
) -> Winner {
    let hit = renderer.pick(scene, plan, moment, pixel)?;
    let report = |trace: &Trace| PixelReport::new(hit, trace, pixel, moment.size_in_view(scene.preset()));
    Some(match known.filter(|(draw, _)| *draw == hit.draw) {
        Some((_, trace)) => (hit.draw, report(trace)),
        None => (hit.draw, renderer.trace(scene, plan, hit.draw, moment).as_ref().and_then(report)),
    })
}
