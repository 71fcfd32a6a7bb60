//! The chosen draw, drawn only up to one of its vertices.

use std::ops::Range;

use egui::{Align2, Label, Rect, RichText, Ui};

use super::super::InputColors;
use crate::{
    trace::{Fate, Focus, Trace, shown_all},
    ui::{funnel::work_without_vertices, panel_context::PanelContext, theme::Palette, widgets},
};

/// Fills a row.
pub fn controls(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let palette = Palette::of(ui);
    if let Some(work) = work_without_vertices(cx.scene.preset(), cx.plan, cx.view.tabs.draw) {
        ui.add(Label::new(RichText::new(format!("This is {work}.")).color(palette.faint)).truncate());
        return;
    }
    let trace = cx.tracer.traced().map(|traced| &traced.trace).filter(|_| cx.tracer.is_current());
    let call = cx.current_draw().and_then(|(_, plan)| plan.call.as_ref()).filter(|_| !cx.tracer.is_current());
    let rows = trace.map(Trace::rows).or(call.map(|call| call.total_vertices() as usize)).unwrap_or(0);
    if rows == 0 {
        ui.disable();
    }
    // One past the last vertex is the finished picture.
    let before = cx.view.viewport.step.map_or(rows + 1, |step| step.min(rows));
    ui.label(RichText::new("Vertices drawn").color(palette.weak));
    let stepper = widgets::Stepper { name: "Vertices drawn", noun: "vertex", count: rows, first: 1 };
    let step = stepper.show(ui, before);
    if step != before {
        cx.view.viewport.step = (step <= rows).then_some(step);
        let row = cx.view.viewport.step.and_then(|step| step.checked_sub(1));
        cx.view.selection.pinned = trace.zip(row).map(|(trace, row)| Focus::of_rows(trace, &[row]));
        // A large draw is traced only once it stands still.
        cx.view.clock.playing &= trace.is_some();
        cx.view.viewport.pixel = None;
        ui.request_repaint();
    }
}

/// The last vertex that has come, with its instance and the primitives that it completes.
fn latest(cx: &PanelContext<'_>, trace: &Trace) -> Option<(usize, u32, Range<usize>)> {
    let row = cx.view.viewport.step?.min(trace.rows()).checked_sub(1)?;
    let (instance, slot) = trace.place(row);
    Some((row, instance, trace.assembly.completed_by(slot)..trace.assembly.completed_by(slot + 1)))
}

/// How many corners and shapes there are so far.
pub fn reached(cx: &PanelContext<'_>, trace: &Trace) -> (usize, usize) {
    let Some((row, instance, primitives)) = latest(cx, trace) else {
        let is_partial = cx.view.viewport.step.is_some();
        return if is_partial { (0, 0) } else { (trace.rasterized().len(), trace.fates.len()) };
    };
    let shapes = trace.shapes_of(instance, primitives.end).start;
    (trace.funnel.emitted.map_or(row + 1, |(_, kind)| shapes * kind.corners().len()), shapes)
}

pub fn just_completed(cx: &PanelContext<'_>, trace: &Trace) -> Range<usize> {
    let start = |instance, primitive| trace.shapes_of(instance, primitive).start;
    latest(cx, trace).map_or(0..0, |(_, instance, primitives)| {
        start(instance, primitives.start)..start(instance, primitives.end)
    })
}

/// Says why the picture is not whole: a call is chosen, or what the latest vertex read, wrote and completed.
pub fn caption(ui: &Ui, cx: &PanelContext<'_>, room: Rect) {
    if cx.view.draws_done().is_some_and(|done| done < cx.plan.draws.len()) && cx.view.viewport.step.is_none()
    {
        let text = "This is the picture up to the chosen call. Choose the last call to see all of it.";
        return widgets::text_box(ui, (room, Align2::LEFT_BOTTOM), Palette::of(ui).hover, text, |_| None);
    }
    let Some(trace) = cx.tracer.traced().map(|traced| &traced.trace) else { return };
    let text = match (cx.view.viewport.step, latest(cx, trace)) {
        (None, _) => return,
        (_, None) => "No vertex has come yet. Escape shows the whole picture again.".to_owned(),
        (_, Some((row, instance, primitives))) => describe_row(cx, trace, row, instance, primitives),
    };
    let colors = InputColors::of(ui, cx.plan, cx.view.tabs.draw);
    widgets::text_box(ui, (room, Align2::LEFT_BOTTOM), Palette::of(ui).hover, &text, |word| colors.get(word));
}

fn describe_row(
    cx: &PanelContext<'_>,
    trace: &Trace,
    row: usize,
    instance: u32,
    primitives: Range<usize>,
) -> String {
    let (vertex, slot) = (trace.vertex(row), trace.place(row).1);
    let is_indexed = cx.scene.preset().draws[cx.view.tabs.draw].indices.is_some();
    let mut first = if trace.is_instanced() { format!("Instance {instance}. ") } else { String::new() };
    if trace.assembly.follows_restart(slot) {
        first += "After a restart. ";
    }
    let mut lines = vec![match is_indexed {
        true => format!("{first}Index {} names vertex {vertex}.", trace.assembly.position(slot)),
        false => format!("{first}Vertex {vertex}."),
    }];
    if let Some(scene) = cx.written_inputs() {
        let inputs = cx.tracer.inputs.iter().take(3);
        lines.extend(
            inputs.map(|input| format!("`{}` = {}", input.name, input.fetch(scene, vertex, instance))),
        );
    }
    lines.push(format!("`gl_Position` = {}", shown_all(&trace.capture.vertices.position(row).to_array())));

    let noun = trace.funnel.primitives.1.noun();
    if primitives.is_empty() {
        lines.push(format!("It completes no {noun}."));
    }
    for primitive in primitives {
        let vertices: Vec<String> =
            trace.rows_of(instance, primitive).iter().map(|&row| trace.vertex(row).to_string()).collect();
        let shapes = trace.shapes_of(instance, primitive);
        let outcome = match (trace.funnel.emitted, trace.fates.get(shapes.start)) {
            (Some((_, kind)), _) => {
                format!(", which becomes {}", crate::counts::counted(shapes.len(), kind.noun()))
            }
            (None, Some(Fate::Clipped)) => ", which is clipped".to_owned(),
            (None, Some(Fate::Culled)) => ", which is culled".to_owned(),
            (None, _) => String::new(),
        };
        lines.push(format!("It completes {noun} {primitive} ({}){outcome}.", vertices.join(", ")));
    }

    lines.join("\n")
}
