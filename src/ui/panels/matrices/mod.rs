//! Every matrix of the chosen draw as a grid, with the selected vertex multiplied out, and the fields that it is made of.

mod grid;
mod parts;

use egui::{CollapsingHeader, Ui};
use glam::DMat4;

use super::{
    empty,
    spaces::{self, Followed},
    uniforms::present_value,
};
use crate::{
    glsl::ActiveUniform,
    preset::{Space, Uniform},
    scene::uniforms,
    trace::spaces::Link,
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};
use grid::{Grid, Highlights};
use parts::Part;

#[derive(Default)]
pub struct State {
    highlights: Highlights,
    /// The stop of the slider in Spaces, when the sections were last opened to suit it.
    space: Option<Space>,
}

/// One matrix.
struct Section<'a> {
    name: &'a str,
    source: Option<Uniform>,
    link: Option<&'a Link>,
    uniform: Option<&'a ActiveUniform>,
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some(followed) = spaces::follow(cx) else { return empty(ui, spaces::why_nothing(cx)) };
    let (draw, links) = (&cx.scene.preset().draws[followed.draw], &followed.route.links);
    let active = cx.plan.draws[followed.draw].program.uniforms().iter().filter(|it| it.glsl_type.columns > 1);
    let on_the_way = links.iter().map(|link| Section {
        name: &link.name,
        source: link.source.clone(),
        link: Some(link),
        uniform: active.clone().find(|uniform| uniform.name == link.name),
    });
    let others =
        active.clone().filter(|uniform| links.iter().all(|link| link.name != uniform.name)).map(|uniform| {
            Section {
                name: &uniform.name,
                source: uniforms::built_in(draw, uniform),
                link: None,
                uniform: Some(uniform),
            }
        });
    let sections: Vec<Section<'_>> = on_the_way.chain(others).collect();

    let stop = cx.view.spaces.space().filter(|&space| space > Space::Object && space <= Space::Clip);
    let turned_to = stop.filter(|&stop| cx.view.panes.matrices.space.replace(stop) != Some(stop));
    widgets::padded_scroll(ui, 300.0, |ui| {
        // Fields stand once, under the first matrix that is made of them.
        let mut shown: Vec<Part> = Vec::new();
        let is_wanted =
            |part: &Part| cx.marks.destination.is_some_and(|place| part.has(&place.at, followed.draw));
        let wanted = Part::all(cx.scene.preset()).into_iter().find(is_wanted);
        for (nth, section) in sections.iter().enumerate() {
            let mut parts = section.source.as_ref().map_or(Vec::new(), |source| Part::of(source, draw));
            parts.retain(|part| !shown.contains(part));
            shown.extend(parts.clone());
            let open = match (&wanted, turned_to) {
                (Some(wanted), _) => Some(parts.contains(wanted)),
                (None, Some(space)) => Some(section.link.is_some_and(|link| link.to == space)),
                (None, None) => None,
            };
            let summary =
                parts.iter().map(|part| part.summary(cx.scene.preset(), draw)).collect::<Vec<_>>().join("; ");
            heading(ui, section.name, &summary)
                .id_salt((nth, section.name))
                .default_open(nth == 0)
                .open(open)
                .show_unindented(ui, |ui| {
                    matrix(ui, cx, section, &followed);
                    parts.iter().for_each(|part| part.show(ui, cx, followed.draw));
                    ui.add_space(4.0);
                });
        }
        if sections.is_empty() {
            widgets::hint(
                ui,
                "The shaders use no matrix. Declare `uniform mat4 modelMatrix;` and multiply the position by it.",
            );
        }
        // A step may point at a camera that only another draw uses.
        let cameras = Part::all(cx.scene.preset()).into_iter().filter(|part| part.is_of_named_camera());
        for part in cameras.filter(|part| !shown.contains(part)) {
            let summary = part.summary(cx.scene.preset(), draw);
            let header = heading(ui, &part.name(), &summary).id_salt(part.name());
            header
                .open(wanted.as_ref().map(|wanted| *wanted == part))
                .show_unindented(ui, |ui| part.show(ui, cx, followed.draw));
        }
    });
}

fn heading(ui: &Ui, name: &str, summary: &str) -> CollapsingHeader {
    let palette = Palette::of(ui);
    let mut job = widgets::prose_in(theme::body(), palette.weak, &format!("`{name}`  {summary}"), |_| {
        Some(palette.text)
    });
    job.wrap = egui::text::TextWrapping::truncate_at_width(ui.available_width() - 30.0);
    CollapsingHeader::new(ui.painter().layout_job(job))
}

fn matrix(ui: &mut Ui, cx: &mut PanelContext<'_>, section: &Section<'_>, followed: &Followed) {
    let (sample, draw) = (&followed.vertex, followed.draw);
    let mut grid = match section.uniform {
        Some(uniform) => Grid::new(uniform.glsl_type.rows, present_value(cx, draw, uniform)),
        None => Grid::new(
            4,
            section.link.map_or(DMat4::IDENTITY, |link| link.matrix(sample)).to_cols_array().into(),
        ),
    };
    if let Some(link) = section.link {
        let name = |space| match space {
            Space::World => "the world".to_owned(),
            other => format!("{other:?} space").to_lowercase(),
        };
        let way = match link.from == link.to {
            true => format!("within {}", name(link.to)),
            false => format!("from {} to {}", name(link.from), name(link.to)),
        };
        widgets::paragraph(
            ui,
            &format!("takes vertex {} {way}", sample.vertex),
            theme::small(),
            Palette::of(ui).weak,
        );
        grid.product = Some([link.input.of(sample), link.output.of(sample)]);
    }
    grid.show(ui, cx, (draw, section.name), section.uniform);
    ui.add_space(6.0);
}
