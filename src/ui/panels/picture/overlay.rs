//! Marks over the picture. They are the window's, and never part of what is rendered.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::{DVec2, DVec4};

use super::draws_in_view;
use crate::{
    trace::{Fate, Focus, Trace, clipped_to_view, why_unplaced, window, winds_counter_clockwise},
    ui::{panel_context::PanelContext, sketch::Sketch, theme::Palette, tracer::Traced},
};

/// The colour behind every mark, so that it shows on any picture.
const SHADOW: Color32 = Color32::from_black_alpha(170);

pub struct Overlay<'a> {
    painter: &'a Painter,
    /// The whole picture, and its size in pixels.
    rect: Rect,
    pub size: [u32; 2],
    /// Where NDC lies: the chosen draw's viewport.
    viewport: Rect,
    /// As much of the viewport as is in the picture.
    bounds: Rect,
    palette: &'static Palette,
}

impl<'a> Overlay<'a> {
    /// Also gives the trace to mark. That of a draw into something else would be in the wrong places.
    pub fn new<'t>(
        painter: &'a Painter,
        cx: &PanelContext<'t>,
        rect: Rect,
        picture: [u32; 2],
    ) -> (Self, Option<&'t Traced>) {
        let size = cx.scene.preset().canvas(cx.view.viewport.target, picture).size;
        let is_in_view = draws_in_view(cx).any(|draw| draw == cx.view.tabs.draw);
        let mut overlay =
            Self { painter, rect, size, viewport: rect, bounds: rect, palette: Palette::over_picture() };
        if let Some(Traced { trace, .. }) = cx.tracer.traced().filter(|_| is_in_view) {
            let corner = |side: f64| overlay.place(trace.placed(DVec4::new(side, side, 0.0, 1.0), size));
            let viewport = Rect::from_two_pos(corner(-1.0), corner(1.0));
            if viewport.intersect(rect).is_positive() {
                (overlay.viewport, overlay.bounds) = (viewport, viewport.intersect(rect));
            } else {
                return (overlay, None);
            }
        }
        (overlay, cx.tracer.for_marks().filter(|_| is_in_view))
    }

    pub fn show(&self, cx: &PanelContext<'_>, traced: Option<&Traced>) {
        if cx.view.viewport.overlays.axes {
            self.axes();
        }
        if let Some([x, y]) = cx.view.viewport.pixel {
            let center = self.point(DVec2::new(x.into(), y.into()) + 0.5, self.rect);
            for arm in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                self.line([center + arm * 3.0, center + arm * 9.0], Stroke::new(1.0, Color32::WHITE));
            }
        }
        let taken = traced.map(|traced| self.geometry(cx, traced)).unwrap_or_default();
        if cx.view.viewport.overlays.axes {
            self.corner_names(&taken);
        }
    }

    /// Marks the traced draw, and gives the room that its dots and numbers take.
    fn geometry(&self, cx: &PanelContext<'_>, Traced { trace, sketch }: &Traced) -> Vec<Rect> {
        let on = cx.view.viewport.overlays;
        let (corners, shapes) = super::partial::reached(cx, trace);
        for &shape in sketch.shapes.iter().filter(|&&shape| shape < shapes) {
            match trace.fates[shape] {
                Fate::Culled if on.culled => self.dashed_outline(trace, shape),
                Fate::Drawn if on.edges => {
                    self.outline(trace, shape, Stroke::new(1.0, Color32::from_white_alpha(150)))
                }
                _ => continue,
            }
        }
        let has_winding = |&&shape: &&usize| {
            on.winding && shape < shapes && (trace.fates[shape] == Fate::Drawn || on.culled)
        };
        sketch.shapes.iter().filter(has_winding).for_each(|&shape| self.winding(trace, shape));

        let picked = cx.view.viewport.pixel.and(cx.tracer.picked()).and_then(|picked| picked.report.as_ref());
        let picked = picked.filter(|report| report.hit.draw == cx.view.tabs.draw).map(|report| report.shape);
        let highlighted = super::partial::just_completed(cx, trace).take(64).chain(picked);
        for shape in highlighted.filter(|&shape| shape < trace.fates.len()) {
            self.outline(trace, shape, Stroke::new(2.0, self.palette.accent));
        }
        let dots = sketch.dots.iter().filter(|dot| dot.corner < corners);
        let dots: Vec<(DVec4, &str)> = dots.map(|dot| (trace.clip(dot.corner), dot.label.as_str())).collect();
        let taken = self.dots(&dots, on.vertices || cx.view.viewport.step.is_some(), on.off_screen, sketch);
        if let Some(focus) = cx.view.selection.focus() {
            for place in
                corners_in(focus, trace).into_iter().filter_map(|corner| self.marker(trace.clip(corner)))
            {
                self.ring(place);
            }
        }
        taken
    }

    /// Where a position is shown: at its place, or at the border if that is off screen.
    pub fn marker(&self, clip: DVec4) -> Option<Pos2> {
        let place = why_unplaced(clip).is_none().then(|| self.place(clip))?;
        let (from_center, half) = (place - self.bounds.center(), self.bounds.size() / 2.0);
        let beyond = (from_center.abs() / half).max_elem();
        Some(if beyond > 1.0 + 1e-4 {
            self.bounds.center() + from_center / beyond * (half - Vec2::splat(9.0)) / half
        } else {
            place
        })
    }

    pub fn is_on_screen(&self, clip: DVec4) -> bool {
        why_unplaced(clip).is_none() && self.bounds.expand(0.1).contains(self.place(clip))
    }

    /// A point of the window in the draw's NDC.
    pub fn ndc(&self, point: Pos2) -> DVec2 {
        let share = (point - self.viewport.center()) / self.viewport.size();
        DVec2::new(share.x.into(), (-share.y).into()) * 2.0
    }

    /// A point of the window in pixels of the picture, from its top left.
    pub fn pixel(&self, point: Pos2) -> DVec2 {
        let share = (point - self.rect.min) / self.rect.size();
        DVec2::new(f64::from(share.x) * f64::from(self.size[0]), f64::from(share.y) * f64::from(self.size[1]))
    }

    /// Where a pixel would be, if the picture filled `rect`.
    fn point(&self, pixel: DVec2, rect: Rect) -> Pos2 {
        // Scaled down as a whole, so that a far point keeps its direction.
        let pixel = pixel.clamp_length_max(1e9);
        rect.min
            + vec2(pixel.x as f32 / self.size[0] as f32, pixel.y as f32 / self.size[1] as f32) * rect.size()
    }

    fn place(&self, clip: DVec4) -> Pos2 {
        self.point(window(clip, self.size), self.viewport)
    }

    fn axes(&self) {
        let stroke = Stroke::new(1.0, Color32::from_rgba_unmultiplied(128, 134, 150, 80));
        self.painter.hline(self.bounds.x_range(), self.viewport.center().y, stroke);
        self.painter.vline(self.viewport.center().x, self.bounds.y_range(), stroke);
    }

    /// The corners' coordinates, which give way to a vertex and its number.
    fn corner_names(&self, taken: &[Rect]) {
        for (corner, text) in [(Align2::RIGHT_TOP, "1,1"), (Align2::LEFT_BOTTOM, "-1,-1")] {
            let spot = corner.align_size_within_rect(label_size(text), self.viewport.shrink(6.0));
            if is_free(spot, taken) {
                self.label(spot, text, self.palette.weak);
            }
        }
    }

    /// The part of a shape that is in view.
    fn polygon(&self, trace: &Trace, shape: usize) -> Vec<Pos2> {
        let corners: Vec<DVec4> = trace.positions(shape).collect();
        clipped_to_view(&corners)
            .into_iter()
            .filter(|clip| clip.w > 0.0)
            // Clipping huge numbers can leave a point far outside, and a dashed line to there would never end.
            .map(|clip| self.viewport.clamp(self.place(clip)))
            .collect()
    }

    fn outline(&self, trace: &Trace, shape: usize, stroke: Stroke) {
        let points = self.polygon(trace, shape);
        // One segment at a time: a closed path would put long spikes on the corners of a thin triangle.
        let edges = if points.len() > 2 { points.len() } else { 1 };
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)).take(edges) {
            self.painter.line_segment([from, to], stroke);
        }
    }

    fn dashed_outline(&self, trace: &Trace, shape: usize) {
        let mut points = self.polygon(trace, shape);
        points.extend(points.first().copied());
        if points.len() > 1 {
            self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.0, self.palette.weak), 5.0, 5.0));
        }
    }

    /// An arrow that goes round the way that the corners do.
    fn winding(&self, trace: &Trace, shape: usize) {
        let (points, corners) = (self.polygon(trace, shape), Vec::from_iter(trace.positions(shape)));
        if corners.len() < 3 || points.len() < 3 {
            return;
        }
        let center = (points.iter().fold(Vec2::ZERO, |sum, point| sum + point.to_vec2())
            / points.len() as f32)
            .to_pos2();
        let nearest = points.iter().map(|point| point.distance(center)).fold(f32::INFINITY, f32::min);
        let radius = (nearest * 0.3).min(16.0);
        if radius < 4.0 {
            return;
        }
        let turn = if winds_counter_clockwise(&corners) { -1.0 } else { 1.0 };
        let arc: Vec<Pos2> =
            (0..=14).map(|step| center + Vec2::angled(turn * step as f32 * 0.35) * radius).collect();
        self.painter.line(arc.clone(), Stroke::new(3.5, SHADOW));
        self.painter.line(arc.clone(), Stroke::new(1.5, Color32::WHITE));
        self.arrowhead(arc[14], (arc[14] - arc[13]).normalized(), Color32::WHITE);
    }

    fn dots(&self, dots: &[(DVec4, &str)], on_screen: bool, off_screen: bool, sketch: &Sketch) -> Vec<Rect> {
        let placed: Vec<(Pos2, bool, &str)> = dots
            .iter()
            .filter_map(|&(clip, label)| Some((self.marker(clip)?, self.is_on_screen(clip), label)))
            .collect();
        let middle =
            placed.iter().fold(Vec2::ZERO, |sum, (place, ..)| sum + place.to_vec2()) / placed.len() as f32;
        let shown = placed.iter().filter(|(_, is_inside, _)| if *is_inside { on_screen } else { off_screen });
        let mut numbers: Vec<Rect> = Vec::new();
        for &(place, is_inside, label) in shown.clone() {
            let outward = (place - middle.to_pos2()).normalized();
            let mut away = if outward == Vec2::ZERO { Vec2::X } else { outward };
            if is_inside {
                let radius = if dots.len() > 40 { 2.5 } else { 4.0 };
                self.painter.circle(place, radius, Color32::WHITE, (1.0, SHADOW));
            } else {
                away = (self.bounds.center() - place).normalized();
                self.arrowhead(place, -away, self.palette.warning);
            }
            let size = label_size(label);
            let beside =
                |side: Vec2| Rect::from_center_size(place + side * (size / 2.0 + Vec2::splat(13.0)), size);
            let inward = (self.bounds.center() - place).normalized();
            let sides = [away, -away, vec2(-away.x, away.y), vec2(away.x, -away.y), inward];
            // A number is left out where it would lie on another.
            let fits = |&spot: &Rect| self.rect.contains_rect(spot) && is_free(spot, &numbers);
            if !label.is_empty()
                && numbers.len() < 80
                && let Some(spot) = sides.into_iter().map(beside).find(fits)
            {
                self.label(spot, label, Color32::WHITE);
                numbers.push(spot);
            }
        }
        let sample = (sketch.is_sample && on_screen).then_some("a sample of the vertices");
        if let Some(note) = sketch.unplaced.as_deref().filter(|_| off_screen).or(sample) {
            let spot =
                Align2::RIGHT_BOTTOM.anchor_size(self.rect.shrink(6.0).right_bottom(), label_size(note));
            self.label(spot, note, self.palette.warning);
        }
        shown.map(|&(place, ..)| Rect::from_center_size(place, Vec2::splat(8.0))).chain(numbers).collect()
    }

    fn label(&self, spot: Rect, text: &str, color: Color32) {
        self.painter.rect_filled(spot.expand2(vec2(2.0, 0.0)), 3, SHADOW);
        self.painter.text(spot.center(), Align2::CENTER_CENTER, text, FontId::monospace(12.0), color);
    }

    fn line(&self, ends: [Pos2; 2], stroke: Stroke) {
        self.painter.line_segment(ends, Stroke::new(stroke.width + 2.0, SHADOW));
        self.painter.line_segment(ends, stroke);
    }

    fn arrowhead(&self, at: Pos2, direction: Vec2, color: Color32) {
        let corners = vec![
            at + direction * 6.0,
            at - direction * 3.0 - direction.rot90() * 4.5,
            at - direction * 3.0 + direction.rot90() * 4.5,
        ];
        self.painter.add(Shape::convex_polygon(corners, color, (1.0, SHADOW)));
    }

    fn ring(&self, place: Pos2) {
        self.painter.circle_stroke(place, 8.0, (4.0, SHADOW));
        self.painter.circle_stroke(place, 8.0, (2.0, Color32::WHITE));
    }
}

fn label_size(text: &str) -> Vec2 {
    vec2(7.2 * text.chars().count() as f32, 14.0)
}

fn is_free(spot: Rect, taken: &[Rect]) -> bool {
    !taken.iter().any(|other| other.expand(2.0).intersects(spot))
}

/// The corners that a focus stands for.
pub fn corners_in(focus: &Focus, trace: &Trace) -> Vec<usize> {
    let slots = focus.vertices.iter().filter_map(|&vertex| Some(trace.uses_of(vertex)?.0));
    match (trace.has_geometry(), focus.emitted) {
        (true, Some(corner)) => vec![corner],
        // What the geometry shader made of the first primitive that the vertex is in.
        (true, None) => {
            let slot = focus.row(trace).map(|row| trace.place(row).1);
            let shapes = slot.map(|slot| trace.shapes_of(focus.instance, trace.assembly.completed_by(slot)));
            shapes.into_iter().flatten().take(8).flat_map(|shape| trace.corners(shape)).collect()
        }
        (false, _) => {
            slots.map(|slot| trace.row(focus.instance, slot)).filter(|&row| row < trace.rows()).collect()
        }
    }
}
