//! Having the driver draw the scene from outside.

use std::sync::Arc;

use egui::{Color32, Context, Rect, TextureHandle, TextureOptions, Ui};
use glam::DVec4;

use super::{
    arrows,
    causes::{self, Causes, QUICK_VERTICES},
    guides::Guides,
    lens::{Between, Lens, Orbit},
    survey::{Member, Surveyed},
};
use crate::{
    driver::Driver,
    gpu::spaces::{Shot, Solid},
    preset::{Space, Stage, limits},
    scene::{Plan, Scene},
    trace::spaces::Place,
    ui::{panel_context::PanelContext, theme::Palette, widgets},
};

/// Everything that the drawing depends on.
#[derive(Clone, PartialEq)]
pub struct Key {
    causes: Causes,
    reframings: u32,
    is_handle_held: bool,
    between: Between,
    orbit: Orbit,
    /// In pixels, and how many of those make a point.
    pub size: [u32; 2],
    pub scale: f32,
    is_multisampled: bool,
    pub has_grid: bool,
    /// For each draw: whether it gets a flat colour.
    plain: Vec<bool>,
    pub arrow_colors: Vec<(String, Color32)>,
    /// It stands for the whole palette.
    background: Color32,
}

pub struct Shown {
    pub texture: TextureHandle,
    pub surveyed: Arc<Surveyed>,
    pub lens: Lens,
    /// What the guides are called, each at a point of the lens's clip space.
    pub labels: Vec<(DVec4, String, Color32)>,
    /// What it lacks.
    pub notice: Option<String>,
}

/// The last that was drawn, which may be a moment behind.
pub fn update(
    ui: &Ui,
    cx: &mut PanelContext<'_>,
    room: Rect,
    between: Between,
    orbit: Orbit,
) -> Option<Arc<Shown>> {
    let (causes, view, palette, scale) =
        (Causes::of(cx)?, &cx.view.spaces, Palette::of(ui), ui.pixels_per_point());
    let key = Key {
        reframings: view.reframings,
        is_handle_held: view.is_handle_held,
        between,
        orbit,
        size: [room.width(), room.height()]
            .map(|side| ((side * scale).round() as u32).clamp(1, limits::PICTURE_SIDE)),
        scale,
        is_multisampled: causes::vertices(cx) <= QUICK_VERTICES,
        has_grid: view.has_grid,
        plain: (0..cx.plan.draws.len()).map(|draw| view.is_plain || needs_plain_color(cx, draw)).collect(),
        arrow_colors: arrows::colors(ui, cx, causes.draw),
        background: background(ui),
        causes,
    };
    let last =
        view.shown.last().and_then(|(key, shown)| Some((key.clone(), Arc::clone(&shown.as_ref()?.surveyed))));
    let (lane, start) = key.causes.schedule(cx, last.as_ref().map(|(key, _)| &key.causes));
    let (scene, plan, ctx) = (Arc::clone(cx.scene), Arc::clone(cx.plan), ui.ctx().clone());
    let shown = &mut cx.view.spaces.shown;
    shown.update(lane, key, start, move |driver, key| {
        let surveyed = key.survey(driver, &scene, &plan, last)?;
        key.shoot(driver, (&scene, &plan), surveyed, (&ctx, palette)).map(Arc::new)
    });
    shown.value()?.clone()
}

/// In the light theme it is grey, or a white surface would vanish.
pub fn background(ui: &Ui) -> Color32 {
    let palette = Palette::of(ui);
    palette.bar.lerp_to_gamma(Color32::BLACK, if ui.visuals().dark_mode { 0.0 } else { 0.13 })
}

/// Whether a draw's own colours would show nothing from outside, or take too long.
fn needs_plain_color(cx: &PanelContext<'_>, draw: usize) -> bool {
    let (own, build) = (&cx.scene.preset().draws[draw], cx.plan.draws[draw].program.working.as_ref());
    let fragment = build.and_then(|build| build.sources.get(Stage::Fragment)).map_or("", |text| text);
    let is_seen = own.target.is_none()
        && own.state.written_channels()[..3].contains(&true)
        && own.state.blend.is_none();
    let is_slow = cx.painter.is_slow() && causes::vertices(cx) <= QUICK_VERTICES;
    let goes_by_screen = ["gl_FragCoord", "gl_FragDepth"].iter().any(|word| fragment.contains(word));
    !is_seen || is_slow || goes_by_screen || cx.explainer.is_blank() || causes::has_loops(cx, draw)
}

impl Key {
    /// Orbiting and sliding need no new survey.
    fn survey(
        &self,
        driver: &mut Driver,
        scene: &Scene,
        plan: &Plan,
        last: Option<(Self, Arc<Surveyed>)>,
    ) -> Option<Arc<Surveyed>> {
        let last =
            last.filter(|(key, _)| key.reframings == self.reframings && key.causes.draw == self.causes.draw);
        if let Some((key, surveyed)) = &last
            && (&key.causes, key.is_handle_held) == (&self.causes, self.is_handle_held)
        {
            return Some(Arc::clone(surveyed));
        }
        let mut surveyed = Surveyed::new(driver, scene, plan, &self.causes)?;
        last.into_iter().for_each(|(_, before)| surveyed.keep_framings(&before, self.is_handle_held));
        Some(Arc::new(surveyed))
    }

    fn shoot(
        &self,
        driver: &mut Driver,
        (scene, plan): (&Scene, &Plan),
        surveyed: Arc<Surveyed>,
        (ctx, palette): (&Context, &Palette),
    ) -> Option<Shown> {
        let (spaces @ [from, to], [width, height]) = (self.between.spaces, self.size);
        let framings = spaces.map(|space| surveyed.framings[space as usize]);
        let aspects = [f64::from(width) / f64::from(height), surveyed.aspect()];
        let lens = Lens::new(self.between, self.orbit, framings, surveyed.lead.carry(from, to), aspects);
        let Guides { corners, labels, .. } = Guides::of(self, &lens, &surveyed, palette);
        let channels =
            |color: Color32| [color.r(), color.g(), color.b()].map(|level| f64::from(level) / 255.0);
        let solid = |member: &Member| {
            let ([first, second], offset, opacity) = lens.places(|space| surveyed.place(member, space))?;
            let places = [first, second, surveyed.place(member, Space::Clip).unwrap_or(Place::CLIP)];
            Some(Solid {
                draw: member.draw,
                slots: places.map(|place| place.slot),
                matrices: places.map(|place| place.matrix.to_cols_array()),
                offset: offset.to_array(),
                color: self.plain[member.draw]
                    .then(|| channels(Palette::over_picture().attribute(member.draw))),
                opacity,
                // A shadow's caster lies just where the surface that is seen does.
                is_behind: scene.preset().draws[member.draw].target.is_some(),
            })
        };
        let mut solids: Vec<Solid> = surveyed.members().filter_map(solid).collect();
        solids.sort_by_key(|solid| solid.opacity < 1.0);
        // After the division, what is near the eye would fill the view. In the window only what is not clipped is left.
        let cutoff = self.between.weight(|space| match space {
            Space::Ndc if surveyed.volume.eye.is_some() => 0.5,
            Space::Window => 1.0,
            _ => 0.0,
        });
        let shot = Shot {
            size: self.size,
            background: channels(self.background),
            is_multisampled: self.is_multisampled,
            cutoff,
            pixel_angle: Lens::pixel_angle(width.min(height)),
            solids,
            guides: corners,
        };
        let (picture, left_out) = driver.shoot(scene, plan, &self.causes.moment, shot)?;
        let notice = left_out.first().map(|&draw| {
            format!("`{}` is left out: its shaders cannot be followed.", scene.preset().draw_label(draw))
        });
        let texture = widgets::texture(ctx, &picture, TextureOptions::LINEAR)?;
        Some(Shown { texture, surveyed, lens, labels, notice })
    }
}
