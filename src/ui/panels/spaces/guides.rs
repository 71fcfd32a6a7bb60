//! The lines that are drawn among the solids: the ground, the axes, the frustums, and the arrows at the vertices.

use egui::Color32;
use glam::{DVec2, DVec3, DVec4, Vec4Swizzles};

use super::{
    arrows, brief,
    lens::Lens,
    shot::Key,
    survey::{Frustum, Surveyed},
};
use crate::{
    preset::Space,
    trace::clipped_to_view,
    ui::{sketch::spread, theme::Palette},
};

/// Up to so many vertices each get a dot.
const DOTTED: usize = 12;
/// Up to so many draws each get their name.
const NAMED: usize = 6;
const MOST_ARROWS: usize = 150;

pub const MAIN_CAMERA: &str = "camera";

/// `camera` is an entry of `cameras`, or `None` for any other.
pub fn camera_color(palette: &Palette, camera: Option<&str>) -> Color32 {
    if camera.is_some() { palette.warning } else { palette.accent }
}

/// A point of the lens's clip space, and how opaque what is there is. `None` where it is not shown.
type Point = Option<(DVec4, f64)>;

pub struct Guides<'a> {
    /// See [`crate::gpu::spaces::Shot::guides`].
    pub corners: Vec<[f32; 8]>,
    pub labels: Vec<(DVec4, String, Color32)>,
    lens: &'a Lens,
    surveyed: &'a Surveyed,
    palette: &'a Palette,
    /// The size of a point of the screen, in NDC.
    point_size: DVec2,
}

impl<'a> Guides<'a> {
    pub fn of(key: &Key, lens: &'a Lens, surveyed: &'a Surveyed, palette: &'a Palette) -> Self {
        let point_size = 2.0 * f64::from(key.scale) / DVec2::from(key.size.map(f64::from));
        let mut guides =
            Self { corners: Vec::new(), labels: Vec::new(), lens, surveyed, palette, point_size };
        if key.has_grid {
            guides.grid();
        }
        guides.volume();
        for camera in &surveyed.cameras {
            guides.frustum(camera, 0.6, |space| matches!(space, Space::World | Space::View));
        }
        let spaces = Space::ALL.into_iter().filter(|space| lens.between.spaces.contains(space));
        spaces.for_each(|space| guides.axes(space));
        guides.vertices(&key.arrow_colors);
        guides.names();
        guides
    }

    /// A point of one space, as the lead's matrices carry it into those that `is_in` accepts.
    fn carried(&self, point: DVec4, home: Space, is_in: impl Fn(Space) -> bool) -> Point {
        self.lens.point(|space| is_in(space).then(|| self.surveyed.lead.carry(home, space) * point))
    }

    fn grid(&mut self) {
        let framing = self.surveyed.framings[Space::World as usize];
        let power = 10f64.powf((framing.radius / 3.0).log10().floor());
        let step =
            power * [5.0, 2.0].into_iter().find(|by| by * power <= framing.radius / 3.0).unwrap_or(1.0);
        let lines = (0.9 * framing.radius / step).ceil() as i32;
        let middle = (framing.center * DVec3::new(1.0, 0.0, 1.0) / step).round();
        let has_world = self.surveyed.lead.route.place(Space::World).is_some();
        for (along, across) in [(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::X)] {
            for line in -lines..=lines {
                let [from, to] = [-lines, lines].map(|end| {
                    let point = step * (middle + along * f64::from(end) + across * f64::from(line));
                    let is_in = |space| has_world && matches!(space, Space::World | Space::View);
                    self.carried(point.extend(1.0), Space::World, is_in)
                });
                self.line([from, to], self.palette.faint.gamma_multiply(0.3), 1.0);
            }
        }
    }

    fn axes(&mut self, space: Space) {
        let at = |point: DVec3| self.lens.point(|other| (other == space).then_some(point.extend(1.0)));
        let radius = self.surveyed.framings[space as usize].radius;
        let (origin, lengths) = match space {
            Space::Object => (DVec3::ZERO, DVec3::splat(0.95 * radius)),
            Space::World | Space::Clip => (DVec3::ZERO, DVec3::splat(0.6 * radius)),
            Space::View => (DVec3::ZERO, DVec3::new(0.4, 0.4, 0.2) * radius),
            Space::Ndc => (DVec3::ZERO, DVec3::splat(1.45)),
            Space::Window => (DVec3::new(-1.0, 1.0, -1.0), DVec3::new(2.15, -2.25, 2.9)),
        };
        let names = ["x", "y", if space == Space::Window { "depth" } else { "z" }];
        let (start, ends) = (at(origin), DVec3::AXES.map(|axis| at(origin + axis * lengths)));
        let colors = [self.palette.error, self.palette.success, self.palette.attribute(0)];
        for ((end, name), color) in ends.into_iter().zip(names).zip(colors) {
            self.line([start, end], color, 1.5);
            self.label(end, name, color);
        }
    }

    fn volume(&mut self) {
        let volume = &self.surveyed.volume;
        let corners = self.frustum(volume, 1.0, |space| space != Space::Object || space == volume.home);
        let [width, height] = self.surveyed.window;
        let distance = |corner: usize| brief(-volume.corners[corner].z);
        let names = match self.lens.between.stop() {
            Some(Space::Window) => [(3, "0, 0".to_owned()), (1, format!("{width}, {height}"))],
            Some(space) if space == Space::Ndc || (space == Space::Clip && volume.eye.is_none()) => {
                [(0, "-1, -1, -1".to_owned()), (6, "1, 1, 1".to_owned())]
            }
            Some(Space::World | Space::View) if volume.home == Space::View && volume.corners[3].z < 0.0 => {
                [(3, format!("near {}", distance(3))), (7, format!("far {}", distance(7)))]
            }
            _ if volume.eye.is_some() => [(3, "near".to_owned()), (7, "far".to_owned())],
            _ => return,
        };
        names.into_iter().for_each(|(corner, name)| self.label(corners[corner], &name, self.palette.weak));
    }

    /// Gives its corners.
    fn frustum(&mut self, frustum: &Frustum, opacity: f32, is_in: impl Fn(Space) -> bool) -> [Point; 8] {
        let color = camera_color(self.palette, frustum.camera.as_deref()).gamma_multiply(opacity);
        let corners = frustum.corners.map(|corner| self.carried(corner, frustum.home, &is_in));
        // The division takes the eye infinitely far away.
        let eye =
            frustum.eye.and_then(|eye| self.carried(eye, frustum.home, |it| is_in(it) && it < Space::Ndc));
        self.dot(eye, color, 8.0);
        self.label(eye, frustum.camera.as_deref().unwrap_or(MAIN_CAMERA), self.palette.text);
        for corner in 0..4 {
            let next = (corner + 1) % 4;
            self.line([corners[corner], corners[next]], color, 1.3);
            for ends in [[corners[corner + 4], corners[next + 4]], [corners[corner], corners[corner + 4]]] {
                self.line(ends, color.gamma_multiply(0.55), 1.0);
            }
            self.line([eye, corners[corner]], color.gamma_multiply(0.3), 1.0);
        }
        let near: Option<Vec<_>> = [0, 1, 2, 0, 2, 3].into_iter().map(|corner| corners[corner]).collect();
        for (clip, opacity) in near.into_iter().flatten() {
            self.corner(clip, DVec2::ZERO, color.gamma_multiply(0.07 * opacity as f32));
        }
        corners
    }

    fn vertices(&mut self, colors: &[(String, Color32)]) {
        let Surveyed { lead, vectors, .. } = self.surveyed;
        for sample in lead.samples.iter().filter(|_| lead.samples.len() <= DOTTED) {
            self.dot(self.lens.point(|space| lead.route.point(sample, space)), self.palette.text, 4.0);
        }
        for (nth, (name, home)) in vectors.iter().enumerate() {
            let (unit, color) = (self.surveyed.arrow_unit(*home), arrows::color_of(colors, name));
            for sample in
                spread(lead.samples.len(), MOST_ARROWS / vectors.len()).map(|nth| &lead.samples[nth])
            {
                let vector = (lead.route.vector(sample, nth), *home);
                let ends = arrows::ends(self.lens, (&lead.route, sample), vector, unit);
                ends.into_iter().for_each(|ends| self.arrow(ends, color));
            }
        }
    }

    /// Each of a few draws is named under its lowest vertex on the screen.
    fn names(&mut self) {
        let surveyed = self.surveyed;
        for member in surveyed.members().filter(|_| (1..NAMED).contains(&surveyed.others.len())) {
            let place = |sample| self.lens.point(|space| Some(surveyed.place(member, space)?.of(sample)));
            let points = member.samples.iter().filter_map(place).filter(|(clip, _)| clip.w > 0.0);
            let lowest = points.min_by(|(a, _), (b, _)| (a.y / a.w).total_cmp(&(b.y / b.w)));
            let below = (-22.0 * self.point_size * DVec2::Y).extend(0.0).extend(0.0);
            let lowest = lowest.map(|(clip, opacity)| (clip + below * clip.w, opacity));
            self.label(lowest, &member.name, self.palette.weak);
        }
    }

    fn arrow(&mut self, [foot, tip]: [DVec4; 2], color: Color32) {
        self.line([Some((foot, 1.0)), Some((tip, 1.0))], color, 1.2);
        let along = (tip.xy() / tip.w - foot.xy() / foot.w) / self.point_size;
        let back = -along.clamp_length_max(18.0) / 3.0;
        for shift in [DVec2::ZERO, back + 0.4 * back.perp(), back - 0.4 * back.perp()] {
            self.corner(tip, shift, color);
        }
    }

    fn label(&mut self, point: Point, text: &str, color: Color32) {
        let point = point.filter(|(_, opacity)| *opacity > 0.5);
        self.labels.extend(point.map(|(clip, _)| (clip, text.to_owned(), color)));
    }

    fn dot(&mut self, point: Point, color: Color32, width: f64) {
        let Some((clip, opacity)) = point else { return };
        let rim = |nth: u32| DVec2::from_angle(f64::from(nth) * std::f64::consts::TAU / 12.0) * width / 2.0;
        for shift in (0..12).flat_map(|nth| [DVec2::ZERO, rim(nth), rim(nth + 1)]) {
            self.corner(clip - DVec4::Z * 1e-3 * clip.w, shift, color.gamma_multiply(opacity as f32));
        }
    }

    /// Two triangles, since not every driver has wide lines.
    fn line(&mut self, ends: [Point; 2], color: Color32, width: f64) {
        let [Some((from, first)), Some((to, second))] = ends else { return };
        let (inside, on_screen) =
            (clipped_to_view(&[from, to]), |clip: DVec4| clip.xy() / clip.w / self.point_size);
        let Some(&from) = inside.first() else { return };
        let reach = |clip: DVec4| on_screen(clip).distance(on_screen(from));
        let to = inside
            .into_iter()
            .fold(from, |best, other| if reach(other) > reach(best) { other } else { best });
        let side = (on_screen(to) - on_screen(from)).normalize_or_zero().perp() * width / 2.0;
        for (clip, shift) in [(from, side), (from, -side), (to, side), (to, side), (from, -side), (to, -side)]
        {
            self.corner(clip, shift, color.gamma_multiply(first.min(second) as f32));
        }
    }

    /// `shift` is in points of the screen.
    fn corner(&mut self, clip: DVec4, shift: DVec2, color: Color32) {
        let [x, y, z, w] =
            (clip + (shift * self.point_size * clip.w).extend(0.0).extend(0.0)).as_vec4().to_array();
        let [red, green, blue, alpha] = color.to_normalized_gamma_f32();
        self.corners.push([x, y, z, w, red, green, blue, alpha]);
    }
}
