//! The point of view from outside, at one position of the slider.

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Ui, vec2};
use glam::{DMat4, DQuat, DVec2, DVec3, DVec4, Vec4Swizzles};

use crate::{
    preset::Space,
    trace::spaces::{Place, Route},
    ui::keyboard,
};

/// Half the angle that the view spans, across its shorter side.
const HALF_ANGLE: f64 = 0.26;

/// How deep the window is drawn, beside its height of 1.
const WINDOW_DEPTH: f64 = 0.35;

#[derive(Clone, Copy, PartialEq)]
pub struct Orbit {
    /// In degrees.
    pub right: f64,
    pub up: f64,
    zoom: f64,
    /// In radii of the scene.
    pan: DVec2,
}

impl Orbit {
    pub fn new(right: f64, up: f64) -> Self {
        let finite = |degrees: f64| if degrees.is_finite() { degrees } else { 0.0 };
        Self { right: finite(right) % 360.0, up: finite(up).clamp(-90.0, 90.0), zoom: 1.0, pan: DVec2::ZERO }
    }

    /// A camera's frustum is best seen from the side, and a flat picture from nearly in front.
    pub fn suiting(route: &Route) -> Self {
        let has_camera = route.links.iter().any(|link| link.to > Space::World);
        if has_camera { Self::new(60.0, 22.0) } else { Self::new(28.0, 16.0) }
    }

    /// Dragging and the arrow keys orbit, dragging with Shift or another button pans, and the wheel zooms.
    pub fn moved(mut self, ui: &Ui, response: &Response) -> Self {
        let drag = response.drag_delta() / response.rect.size().min_elem().max(1.0);
        let mut turn = DVec2::from(keyboard::arrows(response).map(|presses| 6.0 * presses as f64));
        match response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            true => turn += 200.0 * DVec2::new(drag.x.into(), drag.y.into()),
            false => self.pan += 2.0 / self.zoom * DVec2::new(drag.x.into(), (-drag.y).into()),
        }
        if response.dragged() {
            ui.set_cursor_icon(CursorIcon::Grabbing);
        }
        if response.hovered() {
            let zoom = ui.input(|input| (input.smooth_scroll_delta.y / 400.0).exp() * input.zoom_delta());
            self.zoom = (self.zoom * f64::from(zoom)).clamp(0.02, 50.0);
        }
        Self { zoom: self.zoom, pan: self.pan, ..Self::new(self.right - turn.x, self.up + turn.y) }
    }

    pub fn rotation(self) -> DQuat {
        DQuat::from_rotation_x(self.up.to_radians()) * DQuat::from_rotation_y(-self.right.to_radians())
    }
}

/// The ball that a view is to hold.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub center: DVec3,
    pub radius: f64,
}

/// Two neighbouring stops, and the share of the way from the first to the second.
#[derive(Clone, Copy, PartialEq)]
pub struct Between {
    pub spaces: [Space; 2],
    pub share: f64,
}

impl Between {
    pub fn stop(self) -> Option<Space> {
        (self.share == 0.0).then_some(self.spaces[0])
    }

    /// How much of the view is of those spaces, from 0 to 1.
    pub fn weight(self, of: impl Fn(Space) -> f64) -> f64 {
        of(self.spaces[0]) * (1.0 - self.share) + of(self.spaces[1]) * self.share
    }
}

/// `matrix * point + offset`.
#[derive(Clone, Copy)]
pub struct Map {
    pub matrix: DMat4,
    pub offset: DVec4,
}

impl Map {
    /// From a space's coordinates to where they are shown. From clip space on, z points away, as depth does, and only
    /// NDC and the window divide by w. `aspect` is the window's.
    pub fn showing(space: Space, aspect: f64) -> Self {
        let (scale, offset) = match space {
            Space::Object | Space::World | Space::View => (DVec4::new(1.0, 1.0, 1.0, 0.0), DVec4::W),
            Space::Clip => (DVec4::new(1.0, 1.0, -1.0, 0.0), DVec4::W),
            Space::Ndc => (DVec4::new(1.0, 1.0, -1.0, 1.0), DVec4::ZERO),
            Space::Window => (DVec4::new(aspect, 1.0, -WINDOW_DEPTH, 1.0), DVec4::ZERO),
        };
        Self { matrix: DMat4::from_diagonal(scale), offset }
    }

    pub fn of(self, point: DVec4) -> DVec4 {
        self.matrix * point + self.offset
    }

    fn then(self, matrix: DMat4) -> Self {
        Self { matrix: matrix * self.matrix, offset: matrix * self.offset }
    }
}

/// Takes points to the clip space of the view from outside.
pub struct Lens {
    pub between: Between,
    pub orbit: Orbit,
    /// For what is in only one of the two spaces.
    alone: [Map; 2],
    /// For what is in both: it is at the sum of these.
    mixed: [Map; 2],
    clip_from_shown: DMat4,
}

impl Lens {
    /// `step` takes points from the first space to the second, and `aspects` are of the view and of the window.
    pub fn new(
        between: Between,
        orbit: Orbit,
        framings: [Framing; 2],
        step: DMat4,
        aspects: [f64; 2],
    ) -> Self {
        let ([from, to], share, [aspect, window]) = (framings, between.share, aspects);
        let radius = from.radius * (to.radius / from.radius).powf(share);
        let half_height = HALF_ANGLE.tan() / aspect.min(1.0);
        // The window is flat, and turns towards the viewer to be compared with the picture.
        let facing = between.weight(|space| if space == Space::Window { 0.6 } else { 0.0 });
        let rotation = orbit.rotation().slerp(DQuat::IDENTITY, facing);
        let distance = 1.0 / HALF_ANGLE.sin() / orbit.zoom;
        let clip_from_shown =
            DMat4::perspective_rh_gl(2.0 * half_height.atan(), aspect, 0.05 * distance, distance + 200.0)
                * DMat4::from_rotation_translation(rotation, orbit.pan.extend(-distance))
                * DMat4::from_scale(DVec3::splat(1.0 / radius))
                * DMat4::from_translation(-from.center.lerp(to.center, share));
        let showing = between.spaces.map(|space| Map::showing(space, window));
        let turned = turning(step, share).filter(|_| between.spaces[1] < Space::Clip);
        let turns = turned.map_or([DMat4::IDENTITY; 2], |turn| [turn, turn * step.inverse()]);
        let mixed =
            [0, 1].map(|end| showing[end].then(clip_from_shown * turns[end] * [1.0 - share, share][end]));
        Self { between, orbit, alone: showing.map(|map| map.then(clip_from_shown)), mixed, clip_from_shown }
    }

    /// For something that is in those of the two spaces: the map for each, and how opaque it is.
    fn maps(&self, is_in: [bool; 2]) -> Option<([Option<Map>; 2], f64)> {
        let (maps, opacity) = match is_in {
            [true, true] if self.between.share > 0.0 => (self.mixed.map(Some), 1.0),
            [true, _] => ([Some(self.alone[0]), None], 1.0 - self.between.share),
            [false, true] => ([None, Some(self.alone[1])], self.between.share),
            [false, false] => return None,
        };
        (opacity > 0.0).then_some((maps, opacity))
    }

    /// Where a point is, given its coordinates in each space that it is in, and how opaque.
    pub fn point(&self, at: impl Fn(Space) -> Option<DVec4>) -> Option<(DVec4, f64)> {
        let points = self.between.spaces.map(at);
        let (maps, opacity) = self.maps(points.map(|point| point.is_some()))?;
        let sum: DVec4 = maps.into_iter().zip(points).filter_map(|(map, point)| Some(map?.of(point?))).sum();
        sum.is_finite().then_some((sum, opacity))
    }

    /// The same for every vertex of a draw: two places to add, an offset, and how opaque.
    pub fn places(&self, at: impl Fn(Space) -> Option<Place>) -> Option<([Place; 2], DVec4, f64)> {
        let places = self.between.spaces.map(at);
        let (maps, opacity) = self.maps(places.map(|place| place.is_some()))?;
        let nothing = places[0].or(places[1])?.then(DMat4::ZERO);
        let mapped =
            [0, 1].map(|end| maps[end].zip(places[end]).map_or(nothing, |(map, it)| it.then(map.matrix)));
        Some((mapped, maps.iter().flatten().map(|map| map.offset).sum(), opacity))
    }

    /// The angle that one of so many pixels of the shorter side spans.
    pub fn pixel_angle(pixels: u32) -> f64 {
        2.0 * HALF_ANGLE.tan() / f64::from(pixels)
    }

    /// At a stop before clip space: the point under the pointer in the plane through `point` that faces along `normal`.
    pub fn in_plane(&self, rect: Rect, pointer: Pos2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let ndc = (pointer - rect.center()) / rect.size() * vec2(2.0, -2.0);
        let back = self.clip_from_shown.inverse();
        let [near, far] = [-1.0, 0.9].map(|z| back.project_point3(DVec3::new(ndc.x.into(), ndc.y.into(), z)));
        let along = (point - near).dot(normal) / (far - near).dot(normal);
        Some(near.lerp(far, along)).filter(|found| along > 0.0 && found.is_finite())
    }
}

/// Part of the way through a matrix that scales, turns and moves. Mixing the two ends in a straight line would flatten a
/// shape that turns far.
fn turning(step: DMat4, share: f64) -> Option<DMat4> {
    let (scale, rotation, translation) = step.to_scale_rotation_translation();
    let is_so = DMat4::from_scale_rotation_translation(scale, rotation, translation).abs_diff_eq(step, 1e-3);
    (is_so && scale.min_element() > 1e-6).then(|| {
        let (scale, rotation) = (DVec3::ONE.lerp(scale, share), DQuat::IDENTITY.slerp(rotation, share));
        DMat4::from_scale_rotation_translation(scale, rotation, translation * share)
    })
}

/// Where on the screen a point of the lens's clip space is, unless it is behind the viewer.
pub fn on_screen(rect: Rect, clip: DVec4) -> Option<Pos2> {
    let ndc = (clip.xy() / clip.w).clamp_length_max(30.0);
    (clip.w > 0.0 && clip.z > -clip.w && ndc.is_finite())
        .then(|| rect.center() + vec2(ndc.x as f32, -ndc.y as f32) * rect.size() / 2.0)
}
