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
    course::steps::Spot,
    glsl::ActiveUniform,
    preset::{FieldPath, Space, Uniform},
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
    /// The section that is folding or unfolding after a click.
    clicked: Option<usize>,
    /// The stop of the slider in Spaces that the sections were last opened to suit.
    stop: Option<Space>,
    /// Likewise the part that a step or an exercise is about, with the draw and how many links it had.
    subject: Option<(Part, usize, usize)>,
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

    let (wanted, turned_to) = to_open(cx, &followed);
    widgets::padded_scroll(ui, 300.0, |ui| {
        // Fields stand once, under the first matrix that is made of them.
        let mut shown: Vec<Part> = Vec::new();
        for (nth, section) in sections.iter().enumerate() {
            let mut parts = section.source.as_ref().map_or(Vec::new(), |source| Part::of(source, draw));
            parts.retain(|part| !shown.contains(part));
            shown.extend(parts.clone());
            let leads_there = turned_to.map(|space| section.link.is_some_and(|link| link.to == space));
            let open = wanted.as_ref().map(|wanted| parts.contains(wanted)).or(leads_there);
            let summary =
                parts.iter().map(|part| part.summary(cx.scene.preset(), draw)).collect::<Vec<_>>().join("; ");
            let fold = heading(ui, section.name, &summary)
                .id_salt((nth, section.name))
                .default_open(nth == 0)
                .open(open)
                .show_unindented(ui, |ui| {
                    matrix(ui, cx, section, &followed);
                    parts.iter().for_each(|part| part.show(ui, cx, followed.draw));
                    ui.add_space(4.0);
                });
            // What unfolds at the pane's lower edge would stay out of sight.
            let clicked = &mut cx.view.panes.matrices.clicked;
            *clicked = fold.header_response.clicked().then_some(nth).or(*clicked);
            if !fold.header_response.clicked()
                && clicked.take_if(|it| *it == nth && (fold.fully_open() || fold.fully_closed())).is_some()
            {
                fold.body_response.into_iter().for_each(|body| body.scroll_to_me(None));
            }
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

/// The part whose section is to open in this frame, or else the space whose sections are.
fn to_open(cx: &mut PanelContext<'_>, followed: &Followed) -> (Option<Part>, Option<Space>) {
    let (parts, guide, draw) = (Part::all(cx.scene.preset()), cx.marks.guide, followed.draw);
    let part_at = |at: &FieldPath| parts.iter().find(|part| part.has(at, draw)).cloned();
    let locks = |part: &&Part| part.fields(draw).filter(|field| guide.is_locked(field)).count();
    let subject = match &guide.spot {
        Some(Spot::Field(at)) => part_at(at),
        // An exercise is about what it leaves most open.
        _ => parts.iter().min_by_key(locks).filter(|_| parts.iter().any(|part| locks(&part) > 0)).cloned(),
    };
    let state = &mut cx.view.panes.matrices;
    let stop = cx.view.spaces.space().map(|space| space.clamp(Space::World, Space::Clip)).or(state.stop);
    let has_turned = std::mem::replace(&mut state.stop, stop) != stop;
    let now = subject.clone().map(|part| (part, draw, followed.route.links.len()));
    let is_new = std::mem::replace(&mut state.subject, now.clone()) != now;
    let turned_to = stop.filter(|&stop| {
        has_turned && subject.is_none() && followed.route.links.iter().any(|link| link.to == stop)
    });
    (cx.marks.destination.and_then(|place| part_at(&place.at)).or(subject.filter(|_| is_new)), turned_to)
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
    let (sample, draw) = (followed.sample(), followed.draw);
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
        let subject = if followed.pixel.is_some() {
            "the point at the picked pixel".to_owned()
        } else {
            format!("vertex {}", sample.vertex)
        };
        let peers: Vec<_> = followed.route.links.iter().filter(|other| other.to == link.to).collect();
        let way = match peers.iter().position(|other| std::ptr::eq(*other, link)).filter(|_| peers.len() > 1)
        {
            Some(nth) => format!("towards {}: move {} of {}", name(link.to), nth + 1, peers.len()),
            None => format!("from {} to {}", name(link.from), name(link.to)),
        };
        widgets::paragraph(ui, &format!("takes {subject} {way}"), theme::small(), Palette::of(ui).weak);
        grid.product = Some([link.input.of(sample), link.output.of(sample)]);
    }
    grid.show(ui, cx, (draw, section.name), section.uniform);
    ui.add_space(6.0);
}
