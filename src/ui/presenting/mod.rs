//! Presenting: large type, high contrast, and only the chosen panes.

mod controls;
pub mod projector;

use egui::{Context, Ui};
use serde::{Deserialize, Serialize};

pub use controls::controls;

use super::{Workbench, layout::Layout, panels::Pane, theme};

/// Type is made as large as leaves the window this many points high.
const PRESENTATION_HEIGHT: f32 = 600.0;

/// How the teacher likes to present. It is remembered from one run to the next.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct PresentationSettings {
    panes: Vec<Pane>,
    code_over_picture: bool,
    /// Code over the picture wants the room, so it has a choice of its own.
    panes_beside_code: Vec<Pane>,
    /// `None` until the teacher zooms: then it suits the window.
    zoom: Option<f32>,
}

impl Default for PresentationSettings {
    fn default() -> Self {
        let panes = vec![Pane::Buffers, Pane::Attributes, Pane::Shaders, Pane::Picture, Pane::Lesson];
        Self { panes, code_over_picture: false, panes_beside_code: Vec::new(), zoom: None }
    }
}

impl PresentationSettings {
    fn chosen(&mut self) -> &mut Vec<Pane> {
        if self.code_over_picture { &mut self.panes_beside_code } else { &mut self.panes }
    }

    /// What a step points at is shown for as long as that step lasts, chosen or not.
    fn panes_with(&self, pointed: Option<Pane>) -> Vec<Pane> {
        let is_chosen = |pane: &Pane| match pane {
            Pane::Picture | Pane::Shaders if self.code_over_picture => *pane == Pane::Picture,
            _ if self.code_over_picture => self.panes_beside_code.contains(pane),
            _ => self.panes.contains(pane),
        };
        let mut panes: Vec<Pane> = Pane::ALL.into_iter().filter(is_chosen).collect();
        let is_shown = |pane: &Pane| is_chosen(pane) || (self.code_over_picture && *pane == Pane::Shaders);
        if let Some(guest) = pointed.filter(|pane| !is_shown(pane)) {
            // A fourth in the column would leave none of them legible.
            let is_full = panes.iter().filter(|pane| !pane.shows_result()).count() >= 3;
            panes.splice(..usize::from(is_full), [guest]);
        }
        panes
    }
}

pub struct Presenter {
    pub staging: PresentationSettings,
    presentation: Option<Presentation>,
}

struct Presentation {
    /// The panes on show, and where they stand.
    panes: Vec<Pane>,
    layout: Layout,
    everyday_zoom: f32,
    first_zoom: f32,
}

impl Presenter {
    pub fn new(staging: PresentationSettings) -> Self {
        Self { staging, presentation: None }
    }

    pub fn is_on(&self) -> bool {
        self.presentation.is_some()
    }

    pub fn switch(&mut self, ctx: &Context) {
        match self.presentation.take() {
            Some(presentation) => {
                self.staging.zoom = Some(ctx.zoom_factor())
                    .filter(|&zoom| zoom != presentation.first_zoom)
                    .or(self.staging.zoom);
                ctx.set_zoom_factor(presentation.everyday_zoom);
            }
            None => {
                let everyday_zoom = ctx.zoom_factor();
                let suiting =
                    (everyday_zoom * ctx.content_rect().height() / PRESENTATION_HEIGHT * 4.0).round() / 4.0;
                let first_zoom = self.staging.zoom.unwrap_or(suiting.clamp(1.25, 2.5)).max(everyday_zoom);
                self.presentation = Some(Presentation {
                    panes: Vec::new(),
                    layout: Layout::for_presentation(&[]),
                    everyday_zoom,
                    first_zoom,
                });
                ctx.set_zoom_factor(first_zoom);
            }
        }
        theme::set_contrast(ctx, self.is_on());
    }

    /// Code over the picture is a way of presenting, so this starts a presentation if there is none.
    pub fn switch_code_over_picture(&mut self, ctx: &Context) {
        self.staging.code_over_picture = !(self.staging.code_over_picture && self.is_on());
        if !self.is_on() {
            self.switch(ctx);
        }
    }

    /// The zoom to start with next time, which is never that of a presentation.
    pub fn everyday_zoom(&self, ctx: &Context) -> f32 {
        self.presentation.as_ref().map_or(ctx.zoom_factor(), |presentation| presentation.everyday_zoom)
    }

    /// Shows the presentation's panes, or else the everyday ones, with those of `to_reveal` in front.
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench, everyday: &mut Layout, to_reveal: &[Pane]) {
        bench.view.projection.code_over_picture = self.is_on() && self.staging.code_over_picture;
        to_reveal.iter().for_each(|&pane| everyday.reveal(pane));
        let Some(presentation) = &mut self.presentation else { return everyday.show(ui, bench) };

        if bench.document().history().checkpoints().is_empty() {
            bench.set_checkpoint(true);
            ui.request_repaint();
        }
        let panes = self.staging.panes_with(bench.pointed_pane());
        if panes != presentation.panes {
            (presentation.layout, presentation.panes) = (Layout::for_presentation(&panes), panes);
        }
        to_reveal.iter().for_each(|&pane| presentation.layout.reveal(pane));
        presentation.layout.show(ui, bench);
    }
}

/// For whichever window is being laid out.
pub fn switch_full_screen(ctx: &Context) {
    let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
    ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
}

/// Where the picture is shown during a presentation.
#[derive(Clone, Copy, Default)]
pub struct Projection {
    /// Whether the picture has a window of its own, and that window's size in pixels.
    pub is_on: bool,
    pub size: Option<[u32; 2]>,
    pub code_over_picture: bool,
}
