//! Which run of the shader on show the selection stands for.

use super::invocation;
use crate::{preset::Stage, trace::values::Subject, ui::panel_context::PanelContext};

/// The run, and what to call it. A vertex comes before a pixel, which stands for its nearest corner.
pub fn selected(cx: &PanelContext<'_>) -> Option<(Subject, String)> {
    if cx.view.tabs.stage == Stage::Compute {
        let subject =
            Subject { draw: cx.view.tabs.draw, invocation: invocation::chosen(cx)?, ..Subject::default() };
        return Some((subject, "invocation".to_owned()));
    }
    let (view, trace) = (&cx.view, &cx.tracer.traced()?.trace);
    let report = cx.tracer.picked().and_then(|picked| picked.report.as_ref());
    let picked = view.viewport.pixel().zip(report.filter(|report| report.hit.draw == view.tabs.draw));
    let fragment = || picked.map(|(pixel, report)| Subject::of_hit(report.hit, trace, pixel));
    let focus = view.selection.focus().filter(|focus| focus.row(trace).is_some());
    let (subject, name) = match view.tabs.stage {
        Stage::Compute => return None,
        Stage::Vertex => {
            let nearest = || {
                let (corner, _) = picked?.1.corners.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
                trace.rows_behind(*corner).first().copied()
            };
            let row = focus.and_then(|focus| focus.row(trace)).or_else(nearest)?;
            let vertex = trace.vertex(row);
            (Subject::vertex(view.tabs.draw, trace.place(row).0, vertex), format!("vertex {vertex}"))
        }
        Stage::TessControl | Stage::TessEvaluation | Stage::Geometry => {
            let mut subject = focus
                .and_then(|focus| Subject::of_primitive(view.tabs.draw, focus, trace))
                .or_else(fragment)?;
            let mut name = format!("{} {}", trace.funnel.primitives.1.noun(), subject.primitive);
            if view.tabs.stage == Stage::TessControl {
                let vertex = focus.and_then(|focus| focus.row(trace)).map(|row| trace.vertex(row));
                subject.emit =
                    subject.vertices.iter().position(|&corner| Some(corner) == vertex).unwrap_or(0) as u32;
                name += &format!(", invocation {}", subject.emit);
            }
            (subject, name)
        }
        Stage::Fragment => {
            let [x, y] = view.viewport.pixel()?;
            return Some((fragment()?, format!("pixel {x}, {y}")));
        }
    };
    let name = if trace.is_instanced() { format!("{name}, instance {}", subject.instance) } else { name };
    Some((subject, name))
}
