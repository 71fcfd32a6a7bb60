//! The clip volume seen from outside, with the geometry that misses it.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, vec2};
use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use super::{overlay::corners_in, pointer::orbit};
use crate::{
    preset::{Camera, Real, Uniform, reals},
    scene::uniforms::built_in,
    trace::{Fate, Focus},
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        tracer::Traced,
    },
};

pub fn camera() -> Camera {
    Camera { eye: reals([2.5, 1.4, 1.9]), fov: Real(36.0), ..Camera::default() }
}

/// The space that clip coordinates are shown in.
struct DisplaySpace {
    /// The inverse of the camera's projection, if the draw uses that. It shows what is behind the eye as behind it.
    view_from_clip: Option<DMat4>,
}

impl DisplaySpace {
    /// NDC's z points into the screen, so it is flipped for the front of the volume to face the viewer.
    fn place(&self, clip: DVec4) -> Option<DVec3> {
        let place = match self.view_from_clip {
            // A projection keeps the distance in w, far more exactly than in z.
            Some(inverse) => (inverse * clip).xy().extend(-clip.w),
            None => clip.xyz() / clip.w.abs() * DVec3::new(1.0, 1.0, -1.0),
        };
        place.is_finite().then_some(place)
    }

    /// The near face's corners, then the far face's. A frustum is cut off soon after the geometry ends.
    fn volume(&self, camera: &Camera, deepest: f64) -> [DVec3; 8] {
        let depths = [camera.near.0, camera.far.0.min(1.3 * deepest.max(2.0 * camera.near.0))];
        std::array::from_fn(|corner| {
            let (x, y) = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)][corner % 4];
            let w = if self.view_from_clip.is_some() { depths[corner / 4] } else { 1.0 };
            self.place(DVec4::new(x * w, y * w, [-w, w][corner / 4], w)).unwrap_or_default()
        })
    }
}

/// Paints points, lines and labels of the 3D space through the outside camera.
struct Painter3d<'a> {
    painter: &'a Painter,
    rect: Rect,
    clip_from_space: DMat4,
    /// Where there is a label already.
    texts: Vec<Rect>,
}

impl Painter3d<'_> {
    fn point(&self, place: DVec3) -> Option<Pos2> {
        let clip = self.clip_from_space * place.extend(1.0);
        let ndc = (clip.xy() / clip.w).clamp_length_max(30.0);
        (clip.w > 0.02 && ndc.is_finite())
            .then(|| self.rect.center() + vec2(ndc.x as f32, -ndc.y as f32) * self.rect.size() / 2.0)
    }

    fn line(&self, from: DVec3, to: DVec3, stroke: Stroke) {
        if let Some((from, to)) = self.point(from).zip(self.point(to)) {
            self.painter.line_segment([from, to], stroke);
        }
    }

    /// A label is left out where it would lie on another.
    fn text(&mut self, place: DVec3, text: &str, color: Color32) {
        let Some(point) = self.point(place) else { return };
        let galley = self.painter.layout_no_wrap(text.to_owned(), egui::FontId::monospace(12.0), color);
        let spot = Align2::LEFT_BOTTOM.anchor_size(point + vec2(7.0, -2.0), galley.size());
        if !self.texts.iter().any(|other| other.intersects(spot)) {
            self.painter.galley(spot.min, galley, color);
            self.texts.push(spot);
        }
    }
}

pub fn show(ui: &Ui, cx: &mut PanelContext<'_>, response: &Response, traced: Option<&Traced>) {
    let (palette, rect) = (Palette::of(ui), response.rect);
    let perspective = traced.and_then(|_| perspective(cx));
    let (Some(camera), Some(size)) = (&mut cx.view.viewport.outside, cx.view.viewport.size) else {
        return;
    };
    orbit(ui, response, camera);
    let inverse = perspective.map(|(_, projection)| projection.inverse());
    let space = DisplaySpace { view_from_clip: inverse.filter(|inverse| inverse.is_finite()) };
    let drawn_through = perspective.map_or(&cx.scene.preset().camera, |(camera, _)| camera);
    let dots = traced
        .into_iter()
        .flat_map(|Traced { trace, sketch }| sketch.dots.iter().map(|dot| (dot, trace.clip(dot.corner))));
    let dots: Vec<_> = dots.filter_map(|(dot, clip)| Some((dot, clip, space.place(clip)?))).collect();

    // Framed by the volume and the geometry, but never so widely that the volume is lost.
    let volume = space.volume(drawn_through, dots.iter().map(|(.., place)| -place.z).fold(0.0, f64::max));
    let center = volume.iter().sum::<DVec3>() / 8.0;
    let volume_radius = volume.iter().map(|corner| corner.distance(center)).fold(1e-6, f64::max);
    let radius = dots
        .iter()
        .map(|(.., place)| place.distance(center))
        .fold(volume_radius, f64::max)
        .min(8.0 * volume_radius);
    // In steps, so that the view holds still while the geometry moves.
    let radius = volume_radius * 1.5f64.powf((radius / volume_radius).log(1.5).ceil());
    let clip_from_space = camera.clip_from_view(size)
        * camera.view_from_world()
        * DMat4::from_scale(DVec3::splat(1.0 / radius))
        * DMat4::from_translation(-center);
    let mut view = Painter3d { painter: ui.painter(), rect, clip_from_space, texts: Vec::new() };

    view.painter.rect_filled(rect, 0, palette.bar);
    for corner in 0..4 {
        let next = (corner + 1) % 4;
        view.line(volume[corner], volume[next], Stroke::new(1.5, palette.text));
        view.line(volume[corner + 4], volume[next + 4], Stroke::new(1.0, palette.faint));
        view.line(volume[corner], volume[corner + 4], Stroke::new(1.0, palette.faint));
    }
    let is_cut_off = space.view_from_clip.is_some() && -volume[7].z < drawn_through.far.0;
    let names = if space.view_from_clip.is_some() {
        ["eye", if is_cut_off { "on to far" } else { "far" }]
    } else {
        ["near, z = -1", "far, z = 1"]
    };
    view.text(volume[3], names[0], palette.weak);
    view.text(volume[7], names[1], palette.weak);
    let title = if space.view_from_clip.is_some() {
        "The camera's view, from outside. Drag to orbit."
    } else {
        "The clip volume in NDC. Drag to orbit."
    };
    let note = |y: f32, text: &str, color| {
        ui.painter().text(
            rect.left_top() + vec2(theme::PADDING, y),
            Align2::LEFT_TOP,
            text,
            theme::small(),
            color,
        )
    };
    note(8.0, title, palette.faint);
    let Some(Traced { trace, sketch }) = traced else { return };

    if let Some(unplaced) = sketch.unplaced.as_ref().filter(|_| dots.len() < sketch.dots.len()) {
        note(26.0, unplaced, palette.warning);
    }
    let (corners, shapes) = super::step::reached(cx, trace);
    for &shape in sketch.shapes.iter().filter(|&&shape| shape < shapes) {
        let places: Option<Vec<_>> = trace.positions(shape).map(|clip| space.place(clip)).collect();
        let Some(places) = places else { continue };
        let color = color_of(trace.fates[shape], palette);
        if let Some(&[a, b, c]) =
            places.iter().map(|&place| view.point(place)).collect::<Option<Vec<_>>>().as_deref()
        {
            let mut mesh = Mesh::default();
            [a, b, c].into_iter().for_each(|point| mesh.colored_vertex(point, color.gamma_multiply(0.12)));
            mesh.add_triangle(0, 1, 2);
            view.painter.add(Shape::mesh(mesh));
        }
        for (&from, &to) in places.iter().zip(places.iter().cycle().skip(1)) {
            view.line(from, to, Stroke::new(1.0, color));
        }
    }
    let mut nearest = None;
    for &(dot, clip, place) in dots.iter().filter(|(dot, ..)| dot.corner < corners) {
        let Some(point) = view.point(place) else { continue };
        let is_inside = Fate::of(&[clip], &Default::default()) == Fate::Drawn;
        let color = if is_inside { palette.strong } else { palette.error };
        view.painter.circle_filled(point, if dots.len() > 40 { 1.5 } else { 3.0 }, color);
        if dots.len() <= 24 {
            view.text(place, &format!("{}{}", dot.label, if clip.w < 0.0 { " (w < 0)" } else { "" }), color);
        }
        nearest = Some(dot.corner)
            .filter(|_| response.hover_pos().is_some_and(|pointer| pointer.distance(point) < 8.0))
            .or(nearest);
    }
    let in_focus = cx.view.selection.focus().map(|focus| corners_in(focus, trace)).unwrap_or_default();
    for point in in_focus.into_iter().filter_map(|corner| view.point(space.place(trace.clip(corner))?)) {
        view.painter.circle_stroke(point, 8.0, (2.0, palette.strong));
    }
    if let Some(corner) = nearest.filter(|_| !response.dragged() && !response.has_focus()) {
        cx.view.selection.offer(response, || Focus::of_corner(trace, corner));
    }
    let mut corner = rect.right_bottom() - vec2(theme::PADDING, 8.0);
    for (fate, name) in [(Fate::Culled, "culled"), (Fate::Clipped, "clipped"), (Fate::Drawn, "drawn")] {
        let key =
            ui.painter().text(corner, Align2::RIGHT_BOTTOM, name, theme::small(), color_of(fate, palette));
        corner.x -= key.width() + 12.0;
    }
}

/// The camera that the chosen draw projects through, and its projection. An orthographic one's volume is that of NDC.
fn perspective<'a>(cx: &PanelContext<'a>) -> Option<(&'a Camera, DMat4)> {
    let (preset, (index, planned)) = (cx.scene.preset(), cx.current_draw()?);
    let draw = &preset.draws[index];
    let sources: Vec<Uniform> =
        planned.program.uniforms().iter().filter_map(|it| built_in(draw, it)).collect();
    let projecting = sources.iter().map(|source| source.through_camera(draw)).filter(|(_, source)| {
        matches!(source, Uniform::Projection | Uniform::ViewProjection | Uniform::ModelViewProjection)
    });
    // A draw may take a light's matrix besides its own.
    let (name, _) = projecting.min_by_key(|(name, _)| *name != draw.camera.as_deref())?;
    let camera = preset.camera_named(name).filter(|camera| camera.orthographic.is_none())?;
    let size = preset.viewport(preset.first_to_use(name).unwrap_or(draw), cx.view.viewport.size?);
    Some((camera, camera.clip_from_view(size)))
}

fn color_of(fate: Fate, palette: &Palette) -> Color32 {
    match fate {
        Fate::Drawn => palette.accent,
        Fate::Clipped => palette.error,
        Fate::Culled => palette.faint,
    }
}
