//! What a panel is given to work with.

use std::sync::Arc;

use super::{
    compiler::Compiler,
    explainer::Explainer,
    painter::Painter,
    readback::Readback,
    scheduler::Scheduler,
    study::{Guide, LiveJudge},
    tracer::Tracer,
    view::{Place, View},
};
use crate::{
    document::Document,
    explain::Finding,
    glsl::Severity,
    preset::{FieldPath, Preset},
    scene::{DrawPlan, Plan, ProblemKind, Scene},
};

/// A panel edits by changing `draft`, the preset as it stands at the lesson's step. The workbench makes whatever differs
/// into an undo step, and brings `scene` and `plan` up to date before the next panel runs.
pub struct PanelContext<'a> {
    pub draft: &'a mut Preset,
    pub view: &'a mut View,
    pub document: &'a Document,
    pub judge: &'a LiveJudge,
    pub scene: &'a Arc<Scene>,
    pub plan: &'a Arc<Plan>,
    pub tracer: &'a Tracer,
    pub readback: &'a Readback,
    pub explainer: &'a Explainer,
    pub compiler: &'a Compiler,
    pub painter: &'a Painter,
    pub scheduler: &'a Scheduler,
    pub marks: Marks<'a>,
}

impl<'a> PanelContext<'a> {
    /// Why the picture on show is not the preset's, where that lasts long enough to be said.
    pub fn why_no_picture(&self) -> Option<&'static str> {
        match () {
            () if self.view.is_paused => Some("Drawing is paused."),
            () if self.plan.is_uncompiled() => Some("Waiting for the compiler."),
            () if let Some((problem, _)) = self.painter.stopped() => Some(match problem.kind {
                ProblemKind::EndlessLoop => "A loop was stopped, so there is no new picture.",
                _ => "The graphics driver gave no new picture.",
            }),
            () if self.compiler.is_slow() || self.compiler.waits_for_pause() => {
                Some("Waiting for the compiler.")
            }
            () if self.painter.is_slow() && !self.painter.is_fresh() => Some("Waiting for the picture."),
            () => None,
        }
    }

    /// A scene to take these buffers' bytes from, with what the GPU had written just after the chosen draw. They are
    /// fetched for as long as this is asked in every frame, and it is `None` until they have come.
    pub fn written(&self, buffers: impl IntoIterator<Item = usize>) -> Option<&'a Scene> {
        self.readback.after_draw((self.scene, self.plan), self.view.tabs.draw, buffers)
    }

    /// Likewise for all that the chosen draw's attributes read.
    pub fn written_inputs(&self) -> Option<&'a Scene> {
        let preset = self.scene.preset();
        let names =
            preset.draws.get(self.view.tabs.draw).into_iter().flat_map(|draw| draw.buffers(|it| it.enabled));
        self.written(names.filter_map(|name| preset.buffer_index(name)))
    }

    /// The draw whose tab is chosen, if there is any.
    pub fn current_draw(&self) -> Option<(usize, &'a DrawPlan)> {
        Some((self.view.tabs.draw, self.plan.draws.get(self.view.tabs.draw)?))
    }
}

/// Which fields to outline, and which to move to in this frame.
#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub findings: &'a [Finding],
    pub destination: Option<&'a Place>,
    pub guide: &'a Guide,
}

impl<'a> Marks<'a> {
    /// The findings that count against the preset.
    pub fn problems(&self) -> impl Iterator<Item = &'a Finding> + use<'a> {
        self.findings.iter().filter(|finding| finding.severity != Severity::Note)
    }

    pub fn problem(&self, at: &FieldPath) -> Option<&'a Finding> {
        self.problems().find(|problem| problem.at == *at)
    }

    pub fn destination(&self, at: &FieldPath) -> Option<&'a Place> {
        self.destination.filter(|place| place.at == *at)
    }
}
