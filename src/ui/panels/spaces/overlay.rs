//! The selected vertex and the picked pixel over the scene, and selecting by pointing.

use egui::{Color32, Pos2, Response, Shape, Stroke, Ui};
use glam::DVec3;

use super::{Followed, arrows, labels::Labels, lens::on_screen, shot::Shown};
use crate::{
    preset::Space,
    trace::{Focus, spaces::Sample},
    ui::{panel_context::PanelContext, theme::Palette},
};

/// How near to a vertex the pointer must be, in points.
const REACH: f32 = 9.0;

pub fn show(
    ui: &Ui,
    cx: &mut PanelContext<'_>,
    response: &Response,
    (shown, followed): (&Shown, &Followed),
    labels: &mut Labels,
) {
    let (lens, surveyed, route, room) = (&shown.lens, &shown.surveyed, &followed.route, response.rect);
    if surveyed.lead.draw != followed.draw {
        return;
    }
    let (palette, colors) = (Palette::of(ui), arrows::colors(ui, cx, followed.draw));
    let place = |sample: &Sample| on_screen(room, lens.point(|space| route.point(sample, space))?.0);
    let arrow = |labels: &mut Labels, sample: &Sample, name: &str, vector: (DVec3, Space), length: f64| {
        let ends = arrows::ends(lens, (route, sample), vector, length * surveyed.arrow_unit(vector.1));
        if let Some([Some(foot), Some(tip)]) = ends.map(|ends| ends.map(|end| on_screen(room, end))) {
            paint_arrow(ui, foot, tip, arrows::color_of(&colors, name));
            let home = format!(", from {:?} space", vector.1).to_lowercase();
            let label = name.to_owned() + if lens.between.stop() == Some(vector.1) { "" } else { &home };
            labels.add(tip, &label, arrows::color_of(&colors, name));
        }
    };
    let (sample, vectors) =
        (followed.sample(), followed.pixel.as_ref().map_or(&[][..], |pixel| &pixel.vectors));
    if let Some(point) = place(sample) {
        let eye =
            surveyed.volume.eye.filter(|_| matches!(lens.between.stop(), Some(Space::World | Space::View)));
        let eye = eye
            .and_then(|eye| lens.point(|space| Some(surveyed.lead.carry(surveyed.volume.home, space) * eye)));
        if let Some(eye) = eye.and_then(|(clip, _)| on_screen(room, clip)) {
            ui.painter().extend(Shape::dashed_line(&[eye, point], (1.0, palette.weak), 4.0, 4.0));
        }
        ui.painter().circle(point, 4.0, palette.strong, (1.5, palette.bar));
        let name =
            if followed.pixel.is_some() { "pixel".to_owned() } else { followed.vertex.vertex.to_string() };
        labels.add(point, &name, palette.strong);
    }
    for (name, home, vector) in vectors {
        arrow(labels, sample, name, (*vector, *home), 2.2);
    }
    for (nth, (name, home)) in followed.vectors.iter().enumerate() {
        if vectors.iter().all(|(other, ..)| other != name) {
            arrow(labels, sample, name, (route.vector(sample, nth), *home), 1.0);
        }
    }
    select(cx, response, shown);
}

fn paint_arrow(ui: &Ui, foot: Pos2, tip: Pos2, color: Color32) {
    let back = (foot - tip).normalized() * foot.distance(tip).min(9.0);
    let head = vec![tip, tip + back + 0.4 * back.rot90(), tip + back - 0.4 * back.rot90()];
    ui.painter().line_segment([foot, tip + back], (2.2, color));
    ui.painter().add(Shape::convex_polygon(head, color, Stroke::NONE));
}

/// Pointing at a vertex of the chosen draw selects it, and a click on one of another draw chooses that draw.
fn select(cx: &mut PanelContext<'_>, response: &Response, Shown { lens, surveyed, .. }: &Shown) {
    let Some(pointer) = response.hover_pos().filter(|_| !response.dragged()) else { return };
    let near = surveyed.members().flat_map(|member| {
        member.samples.iter().filter_map(move |sample| {
            let (clip, _) = lens.point(|space| Some(surveyed.place(member, space)?.of(sample)))?;
            let distance = on_screen(response.rect, clip)?.distance(pointer);
            (distance < REACH).then_some((member.draw, sample, distance))
        })
    });
    let rank =
        |&(draw, _, distance): &(usize, &Sample, f32)| (draw != cx.view.tabs.draw, distance.round() as u32);
    match near.min_by_key(rank) {
        Some((draw, &Sample { vertex, instance, emitted, .. }, _)) if draw == cx.view.tabs.draw => {
            cx.view.selection.offer(response, || Focus {
                vertices: vec![vertex],
                instance,
                emitted,
                ..Focus::default()
            });
            if response.clicked() {
                cx.view.unpick();
            }
        }
        Some((draw, ..)) if response.clicked() => cx.view.tabs.draw = draw,
        _ => {}
    }
}
