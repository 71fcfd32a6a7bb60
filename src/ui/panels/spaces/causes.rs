//! What everything in Spaces depends on, and when and where it may be worked out.

use crate::{
    glsl::guard,
    scene::{Look, Moment, uniforms::Uses},
    ui::{
        panel_context::PanelContext,
        scheduler::{Lane, Start},
    },
};

/// Copies of new shaders wait for this long a pause in typing.
const PAUSE_SECONDS: f64 = 0.25;

/// A scene with more vertices lets the picture go first.
pub const QUICK_VERTICES: u64 = 100_000;

#[derive(Clone, PartialEq)]
pub struct Causes {
    revision: u64,
    programs: Vec<usize>,
    /// Where draws read what others made: the number of the picture on show.
    frame: Option<u64>,
    pub moment: Moment,
    /// The draw whose spaces these are: the chosen one, if that has vertices.
    pub draw: usize,
    pub arrows: Vec<String>,
}

impl Causes {
    pub fn of(cx: &PanelContext<'_>) -> Option<Self> {
        let mut draws = [cx.view.tabs.draw].into_iter().chain(0..cx.plan.draws.len());
        let draw =
            draws.find(|&draw| cx.plan.draws.get(draw).is_some_and(|planned| planned.call.is_some()))?;
        let shown = cx.painter.shown.as_ref().filter(|_| cx.plan.samples_passes());
        let now = Uses::of(cx.scene, cx.plan, 0..cx.plan.draws.len()).only(cx.view.moment()?);
        let (frame, moment) = shown.map_or((None, now), |shown| (Some(shown.frame.number), shown.moment));
        Some(Self {
            revision: cx.scene.revision(),
            programs: cx.plan.program_addresses(),
            frame,
            moment: Moment { target: None, look: Look::default(), ..moment },
            draw,
            arrows: cx.view.spaces.arrows.clone(),
        })
    }

    /// `before` is what the last value was worked out from.
    pub fn schedule<'a>(&self, cx: &PanelContext<'a>, before: Option<&Self>) -> (&'a Lane, Start) {
        let is_slow = cx.painter.is_slow();
        let may_be_slow =
            is_slow || vertices(cx) > QUICK_VERTICES || (0..cx.plan.draws.len()).any(|it| has_loops(cx, it));
        let start = match () {
            () if cx.view.is_paused || cx.compiler.is_waiting() || cx.painter.stopped().is_some() => {
                Start::NotYet
            }
            // Only the picture can tell whether loops end.
            () if may_be_slow && !cx.painter.is_fresh() => Start::NotYet,
            () if before.is_some_and(|before| before.programs != self.programs) => {
                Start::AfterEdits(PAUSE_SECONDS)
            }
            () => Start::Now,
        };
        // A second process would need a second copy of a large mesh.
        (cx.scheduler.inspecting(cx.plan, is_slow && vertices(cx) <= QUICK_VERTICES), start)
    }
}

pub fn vertices(cx: &PanelContext<'_>) -> u64 {
    cx.plan.draws.iter().flat_map(|draw| &draw.call).map(|call| call.total_vertices()).sum()
}

/// Whether any of a draw's shaders has a loop that may run long.
pub fn has_loops(cx: &PanelContext<'_>, draw: usize) -> bool {
    let mut stages = cx.plan.draws[draw].program.working.iter().flat_map(|build| &build.sources.stages);
    stages.any(|(_, text)| guard::may_run_long(text))
}
