//! Presenting: large type, high contrast, and only the chosen panes.

mod checkpoints;
mod controls;
pub mod projector;

use egui::{Align2, Context, LayerId, Order, Rect, Ui, UiBuilder};
use serde::{Deserialize, Serialize};

pub use controls::controls;

use super::{
    Workbench,
    layout::{Layout, Layouts},
    panels::Pane,
    theme::{self, Palette},
    view::Reveal,
    widgets,
};
use crate::{glsl::Severity, preset::LayoutKind};

/// Type is made as large as leaves the window this many points high.
const PRESENTATION_HEIGHT: f32 = 600.0;

/// How the teacher likes to present. It is remembered from one run to the next.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct PresentationSettings {
    code_over_picture: bool,
    /// `None` until the teacher zooms: then it suits the window.
    zoom: Option<f32>,
    layouts: Layouts,
    /// Code over the picture wants the room, so it has a layout of its own.
    beside_code: Layout,
    /// The choice of panes as it was stored before there were layouts to present in.
    #[serde(skip_serializing)]
    panes: Vec<Pane>,
    #[serde(skip_serializing)]
    panes_beside_code: Vec<Pane>,
}

impl Default for PresentationSettings {
    fn default() -> Self {
        Self {
            code_over_picture: false,
            zoom: None,
            layouts: Layouts::new(true),
            beside_code: Layout::for_code_over_picture(),
            panes: Vec::new(),
            panes_beside_code: Vec::new(),
        }
    }
}

pub struct Presenter {
    pub staging: PresentationSettings,
    presentation: Option<Presentation>,
}

struct Presentation {
    everyday_zoom: f32,
    first_zoom: f32,
}

impl Presenter {
    pub fn new(mut staging: PresentationSettings) -> Self {
        staging.layouts.complete(true);
        for pane in Pane::all_in(LayoutKind::Data).filter(|_| !staging.panes.is_empty()) {
            staging.layouts.get(LayoutKind::Data).set_open(pane, staging.panes.contains(&pane));
        }
        staging.panes_beside_code.iter().for_each(|&pane| staging.beside_code.set_open(pane, true));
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
                self.presentation = Some(Presentation { everyday_zoom, first_zoom });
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

    /// Tells the panes how they are being presented.
    pub fn describe(&self, projection: &mut Projection) {
        projection.is_presenting = self.is_on();
        projection.code_over_picture = self.is_on() && self.staging.code_over_picture;
    }

    /// The layout on show: the presentation's, or else an everyday one.
    pub fn layout<'a>(&'a mut self, everyday: &'a mut Layouts, kind: LayoutKind) -> &'a mut Layout {
        match (self.is_on(), self.staging.code_over_picture) {
            (false, _) => everyday.get(kind),
            (true, false) => self.staging.layouts.get(kind),
            (true, true) => &mut self.staging.beside_code,
        }
    }

    pub fn reset_layout(&mut self, everyday: &mut Layouts, kind: LayoutKind) {
        *self.layout(everyday, kind) = match self.is_on() && self.staging.code_over_picture {
            true => Layout::for_code_over_picture(),
            false => Layout::new(kind, self.is_on()),
        };
    }

    /// Whoever chooses a layout wants to see it, and not the code over the picture.
    pub fn leave_code_over_picture(&mut self) {
        self.staging.code_over_picture &= !self.is_on();
    }

    /// Shows the layout, with the panes of `to_reveal` in front.
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench, everyday: &mut Layouts, to_reveal: &[Reveal]) {
        let (is_on, room) = (self.is_on(), ui.available_rect_before_wrap());
        if is_on && bench.checkpoints().is_empty() {
            bench.set_checkpoint(true);
            ui.request_repaint();
        }
        let layout = self.layout(everyday, bench.view.layout);
        to_reveal.iter().for_each(|&reveal| layout.reveal(reveal, &mut bench.view));
        layout.show(ui, bench);
        if is_on {
            compile_error(ui, bench, room);
        }
    }
}

/// The first compile error, along the bottom of `room`. In large type, its card may well be out of sight.
fn compile_error(ui: &mut Ui, bench: &Workbench, room: Rect) {
    let Some(error) = bench.plan().shader_problems().find(|problem| problem.severity == Severity::Error)
    else {
        return;
    };
    let (shader, file) = (error.at.shader(), error.at.included());
    let place = match (file, shader) {
        (Some(file), _) => format!("`{file}`"),
        (None, Some((_, stage))) => format!("the {} shader", stage.field()),
        (None, None) => "the shaders".to_owned(),
    };
    let line = error.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let text = format!("Error in {place}{line}: {}", error.message);
    let over_panes = LayerId::new(Order::Middle, ui.scope_id().with("compile error"));
    let ui = ui.new_child(UiBuilder::new().layer_id(over_panes).max_rect(room));
    widgets::text_box(&ui, (room, Align2::CENTER_BOTTOM), Palette::of(&ui).error, &text, |_| None);
}

/// For whichever window is being laid out.
pub fn switch_full_screen(ctx: &Context) {
    let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
    ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
}

/// Where the picture is shown during a presentation.
#[derive(Clone, Default)]
pub struct Projection {
    /// Whether the picture has a window of its own, and that window's size in pixels.
    pub is_on: bool,
    pub size: Option<[u32; 2]>,
    pub code_over_picture: bool,
    pub is_presenting: bool,
    /// What the projector shows beside the picture, whenever it is in sight in the main window.
    pub panes: Vec<Pane>,
    /// A class's link, which the projector shows in the picture's place.
    pub invitation: Option<String>,
}

impl Projection {
    pub fn switch(&mut self, pane: Pane) {
        match self.panes.iter().position(|other| *other == pane) {
            Some(index) => _ = self.panes.remove(index),
            None => self.panes.push(pane),
        }
    }
}
