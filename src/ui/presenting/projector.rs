//! The picture in a window of its own, to put on the projector, with copies of the panes chosen for it.

use egui::{
    Color32, Context, LayerId, Rect, Sense, Ui, ViewportBuilder, ViewportClass, ViewportId,
    emath::TSTransform, epaint::ClippedShape, vec2,
};

use super::Projection;
use crate::{
    preset::LayoutKind,
    ui::{
        Workbench,
        command::Command,
        layout::Layout,
        panels::{self, Pane},
    },
};

/// Panes take no more of the projector's width than this from the picture.
const MOST_FOR_PANES: f32 = 0.58;

/// The checkboxes that open the projector, and put the panes that are in sight on it.
pub fn choice(ui: &mut Ui, layout: &Layout, projection: &Projection) -> Option<Command> {
    let is_switched = ui.checkbox(&mut { projection.is_on }, "Projector window (F7)").changed();
    let mut chosen = is_switched.then_some(Command::Projector);
    let is_offered = |&pane: &Pane| {
        projection.is_on && pane != Pane::Picture && place_of(pane, layout, projection).is_some()
    };
    for pane in Pane::all_in(LayoutKind::Calls).filter(is_offered) {
        let label = format!("{} on the projector", pane.title());
        if ui.checkbox(&mut projection.panes.contains(&pane), label).changed() {
            chosen = Some(Command::Project(pane));
        }
    }
    chosen
}

fn place_of(pane: Pane, layout: &Layout, projection: &Projection) -> Option<Rect> {
    layout.rect(if pane == Pane::Shaders && projection.code_over_picture { Pane::Picture } else { pane })
}

/// What the main window has painted for some panes. A pane is worked in there, and so the class sees its cursor
/// and its scrolling too.
struct Mirror {
    panes: Vec<(Pane, Rect)>,
    shapes: Vec<ClippedShape>,
}

impl Mirror {
    fn of(ctx: &Context, layout: Option<&Layout>, projection: &Projection) -> Self {
        let placed = |&pane: &Pane| Some((pane, place_of(pane, layout?, projection)?));
        let panes: Vec<_> = projection.panes.iter().filter_map(placed).collect();
        let shapes = ctx.graphics(|layers| {
            let painted = layers.get(LayerId::background()).into_iter().flat_map(|list| list.all_entries());
            let within = |painted: &ClippedShape, pane: Rect| {
                let clip_rect = painted.clip_rect.intersect(pane.shrink(0.5));
                clip_rect.is_positive().then(|| ClippedShape { clip_rect, ..painted.clone() })
            };
            painted.flat_map(|shape| panes.iter().filter_map(move |(_, pane)| within(shape, *pane))).collect()
        });
        Self { panes, shapes }
    }

    fn bounds(&self) -> Option<Rect> {
        self.panes.iter().map(|(_, rect)| *rect).reduce(Rect::union)
    }

    /// As large as fits, with the panes standing to one another as they do in the main window.
    fn paint(&self, ui: &Ui, room: Rect) {
        let Some(bounds) = self.bounds() else { return };
        let scale = (room.size() / bounds.size()).min_elem();
        let transform = TSTransform::new(room.center() - scale * bounds.center(), scale);
        ui.painter().rect_filled(room, 0, ui.visuals().panel_fill);
        for ClippedShape { clip_rect, mut shape, .. } in self.shapes.iter().cloned() {
            shape.transform(transform);
            ui.painter().with_clip_rect(transform * clip_rect).add(shape);
        }
        for (pane, rect) in &self.panes {
            let name = format!("The projected {}", pane.title());
            let copy = ui.interact(transform * *rect, ui.scope_id().with(&name), Sense::hover());
            copy.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &name));
        }
    }
}

/// Gives the commands that were typed into it: a clicker's keys go to whichever window is in front.
pub fn show(ctx: &Context, bench: &mut Workbench, layout: Option<&Layout>) -> Vec<Command> {
    if !bench.view.projection.is_on {
        bench.view.projection.size = None;
        return Vec::new();
    }
    let window = ViewportBuilder::default().with_title("Picture").with_inner_size([800.0, 450.0]);
    let mirror = Mirror::of(ctx, layout, &bench.view.projection);
    let size_before = bench.view.projection.size;
    let commands = ctx.show_viewport_immediate(ViewportId::from_hash_of("projector"), window, |ui, class| {
        // Where the system gives no second window, egui makes one inside the first.
        let is_inside = class == ViewportClass::EmbeddedWindow;
        let size = if is_inside { vec2(480.0, 270.0) } else { ui.available_size() };
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The projected picture"));
        ui.painter().rect_filled(rect, 0, Color32::BLACK);
        fill(ui, bench, &mirror, rect);

        bench.view.projection.is_on &= is_inside || !ui.input(|input| input.viewport().close_requested());
        let mut commands = Command::take_shortcuts(ctx, true);
        if commands.contains(&Command::FullScreen) || response.double_clicked() {
            super::switch_full_screen(ctx);
        }
        commands.retain(|command| *command != Command::FullScreen);
        commands
    });
    if bench.view.projection.size != size_before || !bench.view.projection.is_on {
        ctx.request_repaint();
    }
    commands
}

fn fill(ui: &mut Ui, bench: &mut Workbench, mirror: &Mirror, room: Rect) {
    if let Some(link) = &bench.view.projection.invitation {
        return crate::ui::class::paint_invitation(ui, link, room);
    }
    let has_code = mirror.panes.iter().any(|(pane, _)| *pane == Pane::Shaders);
    let width = mirror.bounds().map_or(0.0, |bounds| room.height() * bounds.aspect_ratio());
    let (beside, picture) =
        room.split_left_right_at_x(room.left() + width.min(MOST_FOR_PANES * room.width()));
    // A picture that is taller than it is wide would cut off the sides of a scene.
    let picture = picture.shrink2(vec2(0.0, (picture.height() - picture.width()).max(0.0) / 2.0));
    // Code over the picture brings the picture along.
    let (beside, picture) =
        if has_code && bench.view.projection.code_over_picture { (room, room) } else { (beside, picture) };
    bench.lend(|cx| panels::projected(ui, cx, picture));
    mirror.paint(ui, beside);
    super::compile_error(ui, bench, room);
}
