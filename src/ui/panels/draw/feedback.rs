//! Transform feedback: which outputs are recorded, and the buffers that take them.

use egui::{RichText, Ui};

use crate::{
    counts::counted,
    glsl::{self, Output},
    preset::{Buffer, Component, Data, Field, Preset, Stage, TransformFeedback},
    scene::Recorded,
    ui::{
        panel_context::PanelContext,
        starter,
        widgets::{self, Extras, Form},
    },
};

const MODES: [&str; 2] = ["INTERLEAVED_ATTRIBS", "SEPARATE_ATTRIBS"];

pub fn show(ui: &mut Ui, extras: &mut Extras, cx: &mut PanelContext<'_>, form: &Form<'_>, index: usize) {
    let help = "`glTransformFeedbackVaryings`: the outputs that are written into a buffer for each vertex";
    let field = form.field(Field::TRANSFORM_FEEDBACK, "feedback", help).known_as("transform feedback");
    let (form, before) = (
        form.within(Field::TRANSFORM_FEEDBACK).named("feedback"),
        &cx.scene.preset().draws[index].transform_feedback,
    );
    let mut feedback = before.clone();
    let start = || {
        let offered = offered_outputs(cx, index);
        let first = offered.iter().find(|output| !output.name.starts_with("gl_")).or(offered.first());
        TransformFeedback {
            outputs: first.iter().map(|output| output.name.clone()).collect(),
            buffers: Vec::new(),
        }
    };
    extras.option(ui, &field, &mut feedback, start, |ui, feedback| {
        let outputs = form.field(Field::OUTPUTS, "outputs", help);
        let cell = outputs.rest().also_at(&field.at, form.marks);
        cell.menu(ui, &feedback.outputs.join(", "), |ui| {
            output_options(ui, &offered_outputs(cx, index), feedback)
        });
    });
    if let Some(feedback) = &mut feedback {
        let was_separate = before.as_ref().is_some_and(|before| before.buffers.len() > 1);
        let mut is_separate = was_separate;
        if feedback.outputs.len() > 1 || is_separate {
            let mode = form.field(
                Field::BUFFERS,
                "mode",
                "All outputs side by side in one buffer, or each in its own",
            );
            mode.line(ui, |ui| {
                mode.cell(190.0).menu(ui, MODES[usize::from(is_separate)], |ui| {
                    for choice in [false, true] {
                        widgets::code_option(ui, &mut is_separate, choice, MODES[usize::from(choice)]);
                    }
                })
            });
        }
        if Some(&*feedback) != before.as_ref() || is_separate != was_separate {
            fit_buffers(cx, index, feedback, is_separate);
        }
        for nth in 0..feedback.buffers.len().max(1) {
            buffer_line(ui, cx, &form, index, feedback, nth);
        }
    }
    cx.draft.draws[index].transform_feedback = feedback;
}

/// Those of the last stage before the rasterizer.
fn offered_outputs(cx: &PanelContext<'_>, index: usize) -> Vec<Output> {
    let sources = &cx.plan.draws[index].program.latest.sources;
    let stage = sources.emitter().unwrap_or(Stage::Vertex);
    sources.get(stage).map_or(Vec::new(), |source| glsl::outputs(source, stage))
}

/// A click adds an output or takes it out. One that the shader no longer has can only be taken out.
fn output_options(ui: &mut Ui, offered: &[Output], feedback: &mut TransformFeedback) {
    let mut names: Vec<String> = offered.iter().map(|output| output.name.clone()).collect();
    names.extend(
        feedback.outputs.iter().filter(|name| offered.iter().all(|output| output.name != **name)).cloned(),
    );
    for name in names {
        let place = feedback.outputs.iter().position(|listed| *listed == name);
        match (ui.selectable_label(place.is_some(), RichText::new(&name).monospace()).clicked(), place) {
            (true, None) => feedback.outputs.push(name),
            (true, Some(place)) => {
                feedback.outputs.remove(place);
                if feedback.buffers.len() > place.max(1) {
                    feedback.buffers.remove(place);
                }
            }
            (false, _) => {}
        }
    }
}

/// After a change to the list or the mode: as many buffers as that takes, and room enough in those that are zeros.
fn fit_buffers(cx: &mut PanelContext<'_>, index: usize, feedback: &mut TransformFeedback, is_separate: bool) {
    let count = if is_separate { feedback.outputs.len().max(1) } else { 1 };
    feedback.buffers.truncate(count);
    for nth in 0..count {
        let need = Need::of(cx, index, feedback, is_separate.then_some(nth));
        match feedback.buffers.get(nth).map(|name| cx.draft.buffer_index(name)) {
            None => feedback.buffers.push(need.add_buffer(cx.draft)),
            Some(Some(buffer)) => {
                let Buffer { types, data, .. } = &mut cx.draft.buffers[buffer];
                if let Data::Zeros(held) = *data {
                    (*types, *data) = (need.types, starter::zeros(need.bytes.max(held.into())));
                }
            }
            Some(None) => {}
        }
    }
}

fn buffer_line(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    form: &Form<'_>,
    index: usize,
    feedback: &mut TransformFeedback,
    nth: usize,
) {
    let (list, only) = (form.at.field(Field::BUFFERS), (feedback.buffers.len() > 1).then_some(nth));
    let caption = only.and_then(|nth| feedback.outputs.get(nth)).map_or("into", String::as_str);
    let help = "`GL_TRANSFORM_FEEDBACK_BUFFER`: the buffer that is written, from its start";
    let field = form.field_at(list.item(nth), caption, help).known_as(&format!("feedback buffer {nth}"));
    let before = feedback.buffers.get(nth).cloned();
    let mut chosen = before.clone();
    field.line(ui, |ui| {
        field.cell(190.0).also_at(&list, form.marks).menu(ui, before.as_deref().unwrap_or("none"), |ui| {
            for Buffer { name, .. } in &cx.scene.preset().buffers {
                widgets::code_option(ui, &mut chosen, Some(name.clone()), name);
            }
            ui.separator();
            let need = Need::of(cx, index, feedback, only);
            if ui.button(format!("New buffer of {}", counted(need.bytes, "byte"))).clicked() {
                chosen = Some(need.add_buffer(cx.draft));
            }
        })
    });
    if chosen != before {
        feedback.buffers.splice(nth..feedback.buffers.len().min(nth + 1), chosen);
    }
}

/// What a buffer must be to hold all that a draw records there.
struct Need {
    types: Vec<Component>,
    bytes: u64,
}

impl Need {
    /// For all the listed outputs, or `only` for one.
    fn of(cx: &PanelContext<'_>, index: usize, feedback: &TransformFeedback, only: Option<usize>) -> Self {
        let offered = offered_outputs(cx, index);
        let listed =
            feedback.outputs.iter().enumerate().filter(|(nth, _)| only.is_none_or(|only| only == *nth));
        let outputs = listed.filter_map(|(_, name)| offered.iter().find(|output| output.name == *name));
        let recorded = Recorded { buffer: 0, outputs: outputs.cloned().collect() };
        let components =
            |output: &Output| std::iter::repeat_n(output.glsl_type.scalar.component(), output.components());
        let types = starter::repeating(recorded.outputs.iter().flat_map(components).collect());
        Self { types, bytes: recorded_vertices(cx, index).saturating_mul(recorded.stride() as u64) }
    }

    fn add_buffer(self, preset: &mut Preset) -> String {
        starter::add_zeros(preset, "recorded", self.types, self.bytes)
    }
}

/// Strips and fans are recorded as separate primitives. Without a trace, this allows a primitive for each vertex.
fn recorded_vertices(cx: &PanelContext<'_>, index: usize) -> u64 {
    if let Some(traced) = cx.tracer.current().filter(|traced| !traced.trace.capture.cut_short) {
        let (count, primitive) = traced.trace.funnel.emitted.unwrap_or(traced.trace.funnel.primitives);
        return (count * primitive.corners().len()) as u64;
    }
    let draw = &cx.scene.preset().draws[index];
    let count = draw.count.unwrap_or(cx.plan.draws[index].natural_count.unwrap_or(0) as i64);
    let repeats = if draw.mode.list() == draw.mode { 1 } else { draw.mode.arity() as i64 };
    count.saturating_mul(draw.instances).saturating_mul(repeats).max(1) as u64
}
