//! Live values: what the selected vertex, pixel or invocation made of each line of a shader.

mod bar;
mod color;
mod invocation;
mod reading;
mod subject;

use std::time::Duration;

pub use color::cover;
use egui::Ui;
use reading::{Causes, Reader};

use super::{Workbench, editor::Annotations, panel_context::PanelContext};
use crate::{
    glsl::values::{Goal, Instrumentation, ValuesError},
    gpu::values::Inquiry,
    preset::{Choice, Stage},
    trace::values::{Run, Subject, Turn, Variable},
};

/// The longest that reading a slow shader's values may take.
const PATIENCE: Duration = Duration::from_millis(300);

const DWELL_SECONDS: f64 = 0.06;

#[derive(Default)]
pub struct Live {
    /// The draw and stage that the choices below belong to.
    shader: (usize, Stage),
    file: Option<String>,
    /// The watched expression of each stage.
    watches: [String; Stage::ALL.len()],
    as_color: bool,
    /// The invocation of a compute shader that was typed.
    invocation: Option<[u32; 3]>,
    /// The loop that the slider is for, and its turn.
    chosen_loop: usize,
    turn: Option<u32>,
    /// The last run that was selected, and when it may be read.
    pointed: (Subject, f64),
    reading: Reader<(Subject, Option<Turn>), Reading>,
    colors: Reader<(), Result<egui::TextureHandle, ValuesError>>,
}

struct Reading {
    run: Result<Run, ValuesError>,
    /// The expression that was watched, which may have been edited since.
    watch: String,
    /// Why the watched expression has no value.
    complaint: Option<ValuesError>,
}

impl Live {
    fn watch(&self) -> &str {
        self.watches[self.shader.1 as usize].trim()
    }

    fn shows_color(&self) -> bool {
        self.as_color && self.shader.1 == Stage::Fragment
    }

    fn run(&self) -> Option<&Run> {
        self.reading.result()?.run.as_ref().ok()
    }
}

impl Workbench {
    /// The run whose values stand beside the shader on show.
    pub fn live_values(&self) -> Option<&Run> {
        self.view.live.run()
    }
}

/// For the text on show: the shader, or a file that it includes. It may take a bar off the bottom of `ui`.
pub fn annotations(ui: &mut Ui, cx: &mut PanelContext<'_>, file: Option<&str>, text: &str) -> Annotations {
    let shader = (cx.view.tabs.draw, cx.view.tabs.stage);
    let live = &mut cx.view.live;
    if (live.shader, live.file.as_deref()) != (shader, file) {
        (live.shader, live.file) = (shader, file.map(str::to_owned));
        (live.chosen_loop, live.turn) = (0, None);
        live.reading.forget();
    }
    let selected = subject::selected(cx);
    match selected.as_ref().filter(|(subject, _)| !is_in_passing(ui, cx, subject)) {
        Some((subject, _)) => read(ui, cx, subject),
        None => cx.view.live.reading.forget(),
    }
    // Mere pointing brings up no bar, which could not be reached anyway.
    let is_held = cx.view.viewport.pixel().is_some() || cx.view.selection.pinned.is_some();
    if (selected.is_some() && is_held) || cx.view.live.shows_color() || shader.1 == Stage::Compute {
        let (subject, obstacle) = (selected.as_ref().map(|(_, name)| name.as_str()), obstacle(cx));
        bar::show(ui, cx, subject, obstacle);
    }
    let Some(run) = cx.view.live.run() else { return Annotations::default() };
    let lines: Vec<&str> = text.lines().collect();
    let beside = |variables: &[Variable]| {
        let line = variables[0].line;
        (line, describe(variables, lines.get(line as usize - 1).unwrap_or(&"")))
    };
    Annotations {
        values: run.variables.chunk_by(|a, b| a.line == b.line).map(beside).collect(),
        dimmed: run.skipped.clone(),
    }
}

/// Why the text on show cannot be run at all.
fn obstacle(cx: &PanelContext<'_>) -> Option<&'static str> {
    let is_broken = cx.current_draw().is_some_and(|(_, planned)| planned.program.is_broken());
    match () {
        () if cx.plan.is_uncompiled() => cx.why_no_picture(),
        () if is_broken => Some("No values: a shader has an error"),
        () if cx.painter.stopped().is_some() => Some("No values: the picture was stopped"),
        () if cx.view.live.reading.is_slow() => Some("Compiling this long shader for its values…"),
        () => None,
    }
}

/// On a dense mesh the pointer crosses another vertex in every frame, so it must rest on one first.
fn is_in_passing(ui: &Ui, cx: &mut PanelContext<'_>, subject: &Subject) -> bool {
    let (now, is_moving) = ui.input(|input| (input.time, input.pointer.delta() != egui::Vec2::ZERO));
    let is_dense = cx.tracer.traced().is_some_and(|traced| traced.sketch.is_sample);
    let (last, due) = &mut cx.view.live.pointed;
    if std::mem::replace(last, subject.clone()) != *subject && is_dense && is_moving {
        *due = now + DWELL_SECONDS;
    }
    if now < *due {
        ui.ctx().request_repaint_after(Duration::from_secs_f64(*due - now));
    }
    now < *due
}

fn read(ui: &Ui, cx: &mut PanelContext<'_>, subject: &Subject) {
    let live = &cx.view.live;
    let turn = live.turn.map(|nth| Turn { of_loop: live.chosen_loop, nth });
    let instrumentation = Instrumentation {
        stage: cx.view.tabs.stage,
        goal: Goal::Values,
        file: live.file.clone(),
        watch: live.watch().to_owned(),
    };
    let Some(causes) = Causes::of(cx, instrumentation, (subject.clone(), turn)) else {
        return cx.view.live.reading.forget();
    };
    let (lane, subject) = (reading::lane(cx, &causes), (cx.scene, cx.plan));
    cx.view.live.reading.update(ui.ctx(), lane, subject, causes, |driver, scene, plan, causes| {
        let (ref subject, turn) = causes.rest;
        let mut run = |instrumentation: &Instrumentation| {
            let inquiry = Inquiry {
                instrumentation: instrumentation.clone(),
                subject: subject.clone(),
                turn,
                patience: PATIENCE,
            };
            driver.values(scene, plan, &causes.moment, inquiry)
        };
        let (run, complaint) = match run(&causes.instrumentation) {
            Err(why) if !causes.instrumentation.watch.is_empty() => {
                (run(&Instrumentation { watch: String::new(), ..causes.instrumentation.clone() }), Some(why))
            }
            run => (run, None),
        };
        Reading { run, watch: causes.instrumentation.watch.clone(), complaint }
    });
}

/// A value stands alone where the line leaves no doubt whose it is.
fn describe(variables: &[Variable], line: &str) -> String {
    let has_layout = line.trim_start().starts_with("layout");
    let line = line.split_once(')').filter(|_| has_layout).map_or(line, |(_, declaration)| declaration);
    let start = line.split(['=', ';']).next().unwrap_or(line).trim_end_matches([' ', '+', '-', '*', '/']);
    match variables {
        [only] if only.name == "return" => only.value.to_string(),
        [only]
            if start.rsplit([' ', '\t']).next() == Some(&only.name)
                && !start.trim_start().starts_with("for") =>
        {
            only.value.to_string()
        }
        _ => variables
            .iter()
            .map(|variable| format!("{} = {}", variable.name, variable.value))
            .collect::<Vec<_>>()
            .join(", "),
    }
}
