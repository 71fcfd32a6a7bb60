//! What there is to show: every draw's route, a sample of its vertices, the cameras, and how to frame them.

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use super::{
    arrows,
    causes::{Causes, QUICK_VERTICES},
    followed::of_corner,
    lens::{Framing, Map},
};
use crate::{
    driver::Driver,
    gpu::spaces::Survey,
    preset::{Draw, Space, Stage},
    scene::{Call, Plan, Scene, transform::vector, uniforms::Uses},
    trace::spaces::{Place, Route, Sample},
    ui::sketch::spread,
};

/// How many vertices and instances are sampled: of the draw whose spaces these are, and of each other.
const SAMPLED: [[usize; 2]; 2] = [[600, 24], [32, 4]];

/// Only so many draws count for the framing.
const SAMPLED_DRAWS: usize = 32;

pub struct Member {
    pub draw: usize,
    pub name: String,
    pub route: Route,
    pub samples: Vec<Sample>,
    /// Whether it has another camera or target than the lead. Then it is carried on from the world by the lead's matrices.
    pub is_foreign: bool,
    /// Whether it goes into another target, and so never reaches the lead's clip space.
    pub is_elsewhere: bool,
}

/// What a camera sees.
pub struct Frustum {
    /// The entry of `cameras` that it is of.
    pub camera: Option<String>,
    /// The space that its points are given in.
    pub home: Space,
    pub eye: Option<DVec4>,
    /// The near face's, then the far face's, each from the bottom left and anticlockwise.
    pub corners: [DVec4; 8],
}

pub struct Surveyed {
    /// The draw whose spaces these are.
    pub lead: Member,
    pub others: Vec<Member>,
    pub vectors: Vec<(String, Space)>,
    /// The lead's clip volume.
    pub volume: Frustum,
    pub cameras: Vec<Frustum>,
    /// The size of the lead's viewport.
    pub window: [u32; 2],
    /// By space.
    pub framings: Vec<Framing>,
}

impl Surveyed {
    pub fn new(driver: &mut Driver, scene: &Scene, plan: &Plan, causes: &Causes) -> Option<Self> {
        let (preset, moment) = (scene.preset(), &causes.moment);
        let (draw, route) = (&preset.draws[causes.draw], Route::new(scene, plan, causes.draw, moment)?);
        let (vectors, camera) =
            (arrows::chosen(&route, Stage::Vertex, &causes.arrows), camera_of(&route, draw));
        let mut sampled = |index: usize, route: &Route, [most, most_instances]: [usize; 2]| {
            let call = plan.draws[index].call.as_ref()?;
            if route.is_emitted() {
                let trace = (call.total_vertices() <= QUICK_VERTICES)
                    .then(|| driver.trace(scene, plan, index, moment))??;
                return Some(
                    spread(trace.rasterized().len(), most).map(|corner| of_corner(&trace, corner)).collect(),
                );
            }
            let instances: Vec<u32> =
                spread(call.instances as usize, most_instances).map(|it| it as u32).collect();
            let names = vectors.iter().filter(|_| index == causes.draw).map(|(name, _)| name.clone());
            let (vertices, vectors) =
                (some_vertices(scene, call, most / instances.len().max(1)), Vec::from_iter(names));
            let slots = route.slots(vectors.len());
            driver.survey(scene, plan, moment, Survey { draw: index, vertices, instances, vectors, slots })
        };
        let samples = sampled(causes.draw, &route, SAMPLED[0]).unwrap_or_default();
        let mut others = Vec::new();
        for (index, other) in
            preset.draws.iter().enumerate().filter(|(_, other)| !other.state.rasterizer_discard)
        {
            let Some(route) = Route::new(scene, plan, index, moment).filter(|_| index != causes.draw) else {
                continue;
            };
            let samples =
                (others.len() < SAMPLED_DRAWS).then(|| sampled(index, &route, SAMPLED[1])).flatten();
            let own_camera = camera_of(&route, other);
            let is_elsewhere = other.target != draw.target;
            let is_foreign = is_elsewhere || own_camera.zip(camera.clone()).is_some_and(|(a, b)| a != b);
            others.push(Member {
                draw: index,
                name: preset.draw_label(index),
                route,
                samples: samples.unwrap_or_default(),
                is_foreign,
                is_elsewhere,
            });
        }
        let lead = Member {
            draw: causes.draw,
            name: preset.draw_label(causes.draw),
            route,
            samples,
            is_foreign: false,
            is_elsewhere: false,
        };

        let has_main = Uses::of(scene, plan, 0..plan.draws.len()).camera;
        let names = preset.cameras.keys().map(|name| Some(name.clone())).chain(has_main.then_some(None));
        let cameras = names.filter(|name| Some(name) != camera.as_ref()).filter_map(|name| {
            let camera = preset.camera_named(name.as_deref())?;
            let size = preset.viewport(preset.first_to_use(name.as_deref()).unwrap_or(draw), moment.size);
            let corners = corners(camera.clip_from_view(size) * camera.view_from_world());
            let eye = Some(vector(camera.eye).extend(1.0));
            Some(Frustum { camera: name, home: Space::World, eye, corners })
        });
        let (cameras, volume) = (cameras.collect(), lead.volume(camera.flatten()));
        let window = preset.viewport(draw, moment.size);
        let mut surveyed = Self { lead, others, vectors, volume, cameras, window, framings: Vec::new() };
        surveyed.framings = Space::ALL.map(|space| surveyed.framing(space)).into();
        Some(surveyed)
    }

    /// Keeps each earlier framing that still serves, or all, so that the view holds still while things move.
    pub fn keep_framings(&mut self, before: &Self, keeps_all: bool) {
        if self.vectors.is_empty() != before.vectors.is_empty() {
            return;
        }
        for (new, old) in self.framings.iter_mut().zip(&before.framings) {
            let reach = (new.center.distance(old.center) + new.radius) / old.radius;
            if keeps_all || (0.45..1.3).contains(&reach) {
                *new = *old;
            }
        }
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.others.iter().chain([&self.lead])
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.window[0]) / f64::from(self.window[1])
    }

    /// How long an arrow of length 1 is drawn in a space: short beside the lead's own size there.
    pub fn arrow_unit(&self, space: Space) -> f64 {
        let first =
            self.lead.samples.iter().take_while(|sample| sample.instance == self.lead.samples[0].instance);
        let points = first.filter_map(|sample| self.lead.route.point(sample, space)).map(|point| point.xyz());
        let [low, high] =
            [DVec3::min, DVec3::max].map(|pick| points.clone().reduce(pick).unwrap_or_default());
        let radius = self.framings[space as usize].radius;
        (0.2 * low.distance(high)).min(0.25 * radius).max(0.05 * radius)
    }

    /// Each draw has an object space of its own, so only the lead is shown in that.
    pub fn place(&self, member: &Member, space: Space) -> Option<Place> {
        match space {
            Space::Object if member.draw != self.lead.draw => None,
            Space::Object | Space::World => member.route.place(space),
            Space::Clip | Space::Ndc | Space::Window if member.is_elsewhere => None,
            _ if member.is_foreign => {
                let world = self.lead.route.place(Space::World).and(member.route.place(Space::World))?;
                Some(world.then(self.lead.carry(Space::World, space)))
            }
            _ => member.route.place(space),
        }
    }

    fn framing(&self, space: Space) -> Framing {
        let map = Map::showing(space, self.aspect());
        let shown = |point: DVec4| Some(map.of(point)).filter(|it| it.w > 0.0).map(|it| it.xyz() / it.w);
        let vertices = self.members().flat_map(|member| {
            let place = self.place(member, space);
            member.samples.iter().filter_map(move |sample| Some(place?.of(sample)))
        });
        let carried = |frustum: &Frustum, point| self.lead.carry(frustum.home, space) * point;
        let cameras = self.cameras.iter().filter(|_| space == Space::World).chain([&self.volume]);
        let eyes = cameras.filter_map(|frustum| Some(carried(frustum, frustum.eye?)));
        let volume = self.volume.corners.map(|corner| carried(&self.volume, corner));
        let is_close_up = !self.vectors.is_empty() && space < Space::Clip;
        // A far plane may lie very far out, and what is off screen must not make the clip volume too small to see.
        let points: Vec<DVec3> = match space {
            Space::Object => vertices.chain([DVec4::W]).filter_map(shown).collect(),
            // Arrows at the vertices are small, so they get the room that the cameras would.
            _ if is_close_up => vertices.filter_map(shown).collect(),
            Space::Window => volume.into_iter().filter_map(shown).collect(),
            _ if space == Space::Ndc || self.volume.eye.is_none() => {
                let reach = if self.volume.eye.is_some() { 1.5 } else { 5.0 };
                let volume: Vec<DVec3> = volume.into_iter().filter_map(shown).collect();
                let limit =
                    reach * volume.iter().map(|corner| corner.abs().max_element()).fold(1.0, f64::max);
                let near = vertices.filter_map(shown).filter(|point| point.abs().max_element() <= limit);
                near.chain(volume).collect()
            }
            _ => vertices.chain(eyes).filter_map(shown).collect(),
        };
        let points = points.into_iter().filter(|point| point.abs().max_element() < 1e12 && point.is_finite());
        let [low, high] =
            [DVec3::min, DVec3::max].map(|pick| points.clone().reduce(pick).unwrap_or_default());
        let center = low.midpoint(high);
        let radius = points.map(|point| point.distance(center)).fold(0.0, f64::max);
        let margin = if space == Space::Object || is_close_up { 1.7 } else { 1.15 };
        Framing { center, radius: if radius > 1e-9 { margin * radius } else { 1.0 } }
    }
}

impl Member {
    /// See [`Route::carry`]. It goes by the first vertex.
    pub fn carry(&self, from: Space, to: Space) -> DMat4 {
        self.route.carry(self.samples.first().unwrap_or(&Sample::default()), from, to)
    }

    /// Its clip volume, in the last space before the projection.
    fn volume(&self, camera: Option<String>) -> Frustum {
        let home = self.route.spaces().into_iter().rfind(|&space| space < Space::Clip).unwrap_or(Space::Clip);
        let projection = self.carry(home, Space::Clip);
        // The eye is the one point whose x, y and w all become 0.
        let eye = projection.inverse() * DVec4::Z;
        let has_view = self.route.links.iter().any(|link| link.to == Space::View) && home == Space::View;
        let eye = if has_view { Some(DVec4::W) } else { Some(eye / eye.w).filter(|_| eye.w.abs() > 1e-9) };
        Frustum { camera, home, eye, corners: corners(projection) }
    }
}

/// The preset's camera that a route goes through, if it does: its name, or `None` for the main one.
fn camera_of(route: &Route, draw: &Draw) -> Option<Option<String>> {
    let sources = route.links.iter().flat_map(|link| &link.source).map(|source| source.through_camera(draw));
    sources.filter(|(_, source)| source.uses_camera()).map(|(name, _)| name.map(str::to_owned)).next()
}

/// The points that a matrix takes to the corners of the clip volume.
fn corners(projection: DMat4) -> [DVec4; 8] {
    std::array::from_fn(|corner| {
        let (x, y) = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)][corner % 4];
        // A far plane may be infinitely far.
        let point = projection.inverse() * DVec4::new(x, y, [-1.0, 1.0 - 1e-7][corner / 4], 1.0);
        point / point.w
    })
}

/// All that a call draws, or so many from all over it.
fn some_vertices(scene: &Scene, call: &Call, most: usize) -> Vec<u32> {
    let few = call.count as usize <= 8 * most;
    let mut vertices: Vec<u32> = match few {
        true => call.vertex_ids(scene, 0).flatten().collect(),
        false => {
            spread(call.count as usize, most).filter_map(|at| call.vertex_ids(scene, at).next()?).collect()
        }
    };
    vertices.sort_unstable();
    vertices.dedup();
    spread(vertices.len(), most).map(|nth| vertices[nth]).collect()
}
