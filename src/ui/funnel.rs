//! What the chosen draw did, in a line.

use super::Workbench;
use crate::{
    counts::{counted, grouped},
    preset::Preset,
    scene::Plan,
};

/// How much of the chosen draw got through each stage.
pub fn funnel(bench: &Workbench) -> String {
    let (preset, draw) = (bench.shown(), bench.view.tabs.draw);
    if bench.view.is_paused {
        return "drawing is paused".to_owned();
    } else if bench.plan().is_uncompiled() {
        return "compiling".to_owned();
    } else if let Some(loss) = bench.tracer.loss() {
        return loss.sentence("tracing the vertices");
    }
    let Some(plan) = bench.plan().draws.get(draw) else { return "no draws".to_owned() };
    let owner = if preset.draws.len() > 1 { preset.draw_label(draw) + ": " } else { String::new() };
    if let Some(work) = work_without_vertices(preset, bench.plan(), draw) {
        return owner + &work;
    }
    let Some(call) = &plan.call else { return owner + "the draw is skipped" };
    let fragments = match bench.painter.shown.as_ref() {
        Some(shown) => counted(shown.fragments.get(&draw).copied().unwrap_or(0), "fragment"),
        None => "…".to_owned(),
    };
    let vertices = counted(call.total_vertices(), "vertex");
    match bench.trace() {
        _ if preset.draws[draw].state.rasterizer_discard => format!("{owner}{vertices} › not rasterized"),
        _ if bench.view.viewport.step().is_some() => format!("{owner}{fragments} so far"),
        Some(trace) if trace.capture.cut_short => {
            format!("{owner}{vertices} › {fragments}. Only the start is traced: {}", trace.funnel)
        }
        Some(trace) => format!("{owner}{} › {fragments}", trace.funnel),
        None => format!("{owner}{vertices} › … › {fragments}"),
    }
}

/// What a dispatch does, or an entry that is only a clear or a copy. `None` for a draw, and for whatever is skipped.
pub fn work_without_vertices(preset: &Preset, plan: &Plan, index: usize) -> Option<String> {
    let (draw, planned) = preset.draws.get(index).zip(plan.draws.get(index))?;
    if let Some(groups) = planned.resources.dispatch {
        let groups: u64 = groups.into_iter().map(u64::from).product();
        let size: u64 = planned.program.interface()?.group_size?.into_iter().map(u64::from).product();
        let (groups, invocations) =
            (counted(groups, "work group"), counted(planned.invocations(), "invocation"));
        return Some(format!("a dispatch of {groups} × {} = {invocations}", grouped(size)));
    }
    let steps = [draw.clear.map(|_| "a clear"), draw.copy.as_ref().map(|_| "a copy")];
    let steps: Vec<&str> = steps.into_iter().flatten().collect();
    (draw.has_no_shaders() && planned.resources.prepares).then(|| steps.join(" and "))
}
