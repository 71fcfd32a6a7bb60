//! The selected vertex and the picked pixel, followed through the spaces. Matrices shows the vertex too.

use std::{sync::Arc, time::Duration};

use glam::DVec3;

use super::{arrows, causes::Causes};
use crate::{
    driver::Driver,
    glsl::values::{Goal, Instrumentation},
    gpu::{spaces::Survey, values::Inquiry},
    preset::{Space, Stage},
    scene::{Plan, Scene},
    trace::{
        Trace,
        spaces::{Route, Sample},
        values::Subject,
    },
    ui::panel_context::PanelContext,
};

/// The longest that reading a fragment's variables may take.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone, PartialEq)]
pub struct Key {
    causes: Causes,
    /// Until its slots are asked for, a sample has none, unless it is of an emitted vertex.
    vertex: Sample,
    /// The fragment, and its primitive's corners with their weights.
    pixel: Option<(Subject, Vec<(Sample, f64)>)>,
}

pub struct Followed {
    pub draw: usize,
    pub route: Route,
    pub vertex: Sample,
    /// The vertex shader's vectors that are drawn as arrows, in the order in which the samples have them.
    pub vectors: Vec<(String, Space)>,
    pub pixel: Option<Pixel>,
}

pub struct Pixel {
    /// The point of the surface that it shows.
    pub point: Sample,
    pub vectors: Vec<(String, Space, DVec3)>,
}

impl Followed {
    /// A picked pixel comes before the selected vertex.
    pub fn sample(&self) -> &Sample {
        self.pixel.as_ref().map_or(&self.vertex, |pixel| &pixel.point)
    }
}

/// It may be a moment behind the preset.
pub fn follow(cx: &mut PanelContext<'_>) -> Option<Arc<Followed>> {
    let Some(causes) = Causes::of(cx) else {
        cx.view.spaces.followed.clear();
        return None;
    };
    let before = cx.view.spaces.followed.last().map(|(key, _)| &key.causes);
    let (lane, start) = causes.schedule(cx, before);
    let (key, scene, plan) = (Key::of(cx, causes), Arc::clone(cx.scene), Arc::clone(cx.plan));
    let derived = &mut cx.view.spaces.followed;
    derived.update(lane, key, start, move |driver, key| key.follow(driver, &scene, &plan).map(Arc::new));
    derived.value()?.clone().filter(|followed| followed.draw < cx.plan.draws.len())
}

impl Key {
    /// With nothing selected, it is the draw's first vertex.
    fn of(cx: &PanelContext<'_>, causes: Causes) -> Self {
        let is_chosen = causes.draw == cx.view.tabs.draw;
        let trace = cx.tracer.traced().map(|traced| &traced.trace).filter(|_| is_chosen);
        let report = cx.tracer.picked().and_then(|picked| picked.report.as_ref());
        let picked =
            trace.zip(cx.view.viewport.pixel()).zip(report.filter(|report| report.hit.draw == causes.draw));
        let pixel = picked.map(|((trace, pixel), report)| {
            let corners = report.corners.iter().map(|&(corner, weight)| (of_corner(trace, corner), weight));
            (Subject::of_hit(report.hit, trace, pixel), corners.collect::<Vec<_>>())
        });
        let focus = cx.view.selection.focus().filter(|focus| is_chosen && !focus.vertices.is_empty());
        let selected = focus.map(|focus| match trace.filter(|trace| trace.has_geometry()) {
            Some(trace) => {
                let corner = super::super::picture::corners_in(focus, trace).first().copied();
                of_corner(trace, corner.unwrap_or(0))
            }
            None => Sample { instance: focus.instance, vertex: focus.vertices[0], ..Sample::default() },
        });
        let nearest = || Some(pixel.as_ref()?.1.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0.clone());
        let first = || match trace.filter(|trace| trace.has_geometry()) {
            Some(trace) => of_corner(trace, 0),
            None => {
                let call = cx.plan.draws[causes.draw].call.iter();
                let vertex = call.flat_map(|call| call.vertex_ids(cx.scene, 0)).flatten().next();
                Sample { vertex: vertex.unwrap_or(0), ..Sample::default() }
            }
        };
        Self { vertex: selected.or_else(nearest).unwrap_or_else(first), pixel, causes }
    }

    fn follow(&self, driver: &mut Driver, scene: &Scene, plan: &Plan) -> Option<Followed> {
        let Causes { draw, moment, .. } = self.causes;
        let route = Route::new(scene, plan, draw, &moment)?;
        let vectors = arrows::chosen(&route, Stage::Vertex, &self.causes.arrows);
        let mut fill = |sample: &Sample| {
            let survey = Survey {
                draw,
                vertices: vec![sample.vertex],
                instances: vec![sample.instance],
                vectors: vectors.iter().map(|(name, _)| name.clone()).collect(),
                slots: route.slots(vectors.len()),
            };
            let told = (!route.is_emitted()).then(|| driver.survey(scene, plan, &moment, survey)?.pop());
            told.flatten().unwrap_or_else(|| sample.clone())
        };
        let vertex = fill(&self.vertex);
        let pixel = self.pixel.as_ref().and_then(|(subject, corners)| {
            let corners: Vec<_> = corners.iter().map(|(corner, weight)| (fill(corner), *weight)).collect();
            Some((subject, Sample::between(&corners)?))
        });
        let pixel = pixel.map(|(subject, point)| {
            let wanted = arrows::chosen(&route, Stage::Fragment, &self.causes.arrows);
            let instrumentation = Instrumentation {
                stage: Stage::Fragment,
                goal: Goal::Values,
                watch: String::new(),
                file: None,
            };
            let inquiry =
                Inquiry { instrumentation, subject: subject.clone(), turn: None, patience: PATIENCE };
            let run =
                (!wanted.is_empty()).then(|| driver.values(scene, plan, &moment, inquiry).ok()).flatten();
            let with_value = |(name, space): (String, Space)| {
                let variable = run.as_ref()?.variables.iter().rfind(|variable| variable.name == name)?;
                Some((name, space, DVec3::from(*variable.value.numbers.first_chunk()?)))
            };
            Pixel { point, vectors: wanted.into_iter().filter_map(with_value).collect() }
        });
        Some(Followed { draw, route, vertex, vectors, pixel })
    }
}

pub fn of_corner(trace: &Trace, corner: usize) -> Sample {
    let row = trace.rows_behind(corner).first().copied().unwrap_or(0);
    let emitted = trace.has_geometry().then_some(corner);
    // NaN would keep a key from ever being equal to itself.
    let slots = emitted.map(|corner| trace.clip(corner)).filter(|clip| !clip.is_nan()).into_iter().collect();
    Sample { instance: trace.place(row).0, vertex: trace.vertex(row), emitted, slots }
}
