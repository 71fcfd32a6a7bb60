//! Keeps the chosen draw's trace up to date, and does no more work for it than it must.

use std::time::Duration;

use egui::Context;

use super::{desk::View, sketch::Sketch};
use crate::{
    glsl::ActiveUniform,
    gpu::Renderer,
    preset::{Attribute, Face, Mode, Stage, Text, Uniform, Winding},
    scene::{Call, Moment, Plan, Scene, uniforms},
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
    call: Call,
    attributes: Vec<Attribute>,
    assembly: (Mode, Option<Face>, Winding),
    revisions: Vec<u64>,
    entries: Vec<Uniform>,
    uniform_bits: Vec<u64>,
}

impl Causes {
    fn of(scene: &Scene, plan: &Plan, index: usize, moment: &Moment) -> Option<Self> {
        let (preset, planned) = (scene.preset(), plan.draws.get(index)?);
        let (draw, build, call) =
            (&preset.draws[index], planned.program.working.as_ref()?, planned.call.clone()?);
        let stages: Vec<Text> = [Stage::Vertex, Stage::Geometry]
            .iter()
            .filter_map(|&stage| build.sources.get(stage).cloned())
            .collect();
        let is_named = |name: &str| {
            stages.iter().any(|text| text.contains(name.split(['[', '.']).next().unwrap_or(name)))
        };
        let value =
            |uniform: &ActiveUniform| uniforms::value(uniform, draw, &preset.camera, call.asked, moment);
        let active = build
            .interface
            .iter()
            .flat_map(|interface| &interface.uniforms)
            .filter(|uniform| is_named(&uniform.name));
        let arrays = draw.attributes.iter().filter_map(|attribute| preset.buffer_index(&attribute.buffer));
        Some(Self {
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
    pub report: Option<PixelReport>,
}

#[derive(Default)]
pub struct Tracer {
    /// It may be a moment behind the preset; `is_current` says.
    pub traced: Option<Traced>,
    pub is_current: bool,
    pub inputs: Vec<InputColumn>,
    pub picked: Option<Picked>,
    /// The draw and moment last looked at; `None` after an edit.
    seen: Option<(usize, Moment)>,
    causes: Option<Causes>,
    draw: Option<usize>,
    changed_at: f64,
    edited_at: f64,
}

impl Tracer {
    pub fn notice_edit(&mut self, scene: &Scene, plan: &Plan, draw: usize) {
        (self.seen, self.edited_at) = (None, f64::NAN);
        self.inputs =
            plan.draws.get(draw).map(|planned| InputColumn::all(scene, draw, planned)).unwrap_or_default();
    }

    /// Says whether it used the renderer.
    pub fn refresh(
        &mut self,
        ctx: &Context,
        renderer: &mut Renderer,
        scene: &Scene,
        plan: &Plan,
        view: &View,
    ) -> bool {
        let now = ctx.input(|input| input.time);
        if self.draw.replace(view.draw) != Some(view.draw) {
            (self.traced, self.causes) = (None, None);
            self.notice_edit(scene, plan, view.draw);
        }
        let Some(moment) = view.moment() else { return false };
        if self.edited_at.is_nan() {
            self.edited_at = now;
        }
        if self.seen.replace((view.draw, moment)) != Some((view.draw, moment)) {
            let causes = Causes::of(scene, plan, view.draw, &moment);
            if causes != self.causes {
                (self.causes, self.is_current, self.changed_at) = (causes, false, now);
            }
        }
        let Some(Causes { call, .. }) = &self.causes else {
            (self.traced, self.is_current) = (None, true);
            return false;
        };
        if self.is_current {
            return false;
        }
        let is_large = u64::from(call.count) * u64::from(call.instances) > QUICK_VERTICES;
        let since = match () {
            () if is_large => self.changed_at,
            () if renderer.must_compile_to_trace(plan, view.draw) => self.edited_at,
            () => f64::NEG_INFINITY,
        };
        if now - since < SETTLE_SECONDS {
            ctx.request_repaint_after(Duration::from_secs_f64(SETTLE_SECONDS - (now - since)));
            return false;
        }
        self.traced = renderer
            .trace(scene, plan, view.draw, &moment)
            .map(|trace| Traced { sketch: Sketch::new(&trace), trace });
        self.is_current = true;
        true
    }

    /// Finds what drew the clicked pixel of the picture that the renderer holds, and gives that draw.
    pub fn pick(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        plan: &Plan,
        moment: &Moment,
        pixel: [u32; 2],
    ) -> Option<usize> {
        let hit = renderer.pick(scene, plan, moment, pixel);
        let report = hit.and_then(|hit| {
            match self.traced.as_ref().filter(|_| self.is_current && self.draw == Some(hit.draw)) {
                Some(traced) => PixelReport::new(hit, &traced.trace, pixel, moment.size),
                None => {
                    PixelReport::new(hit, &renderer.trace(scene, plan, hit.draw, moment)?, pixel, moment.size)
                }
            }
        });
        self.picked = renderer.color_at(pixel).map(|color| Picked { color, report });
        hit.map(|hit| hit.draw)
    }
}
