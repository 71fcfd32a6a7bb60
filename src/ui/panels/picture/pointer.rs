//! The pointer and the keys in the picture: pointing at vertices and dragging them, picking pixels, and orbiting.

use std::{sync::Arc, time::Duration};

use egui::{CursorIcon, PointerButton, Pos2, Response, Ui};
use glam::DVec2;

use super::{draws_in_view, overlay::Overlay};
use crate::{
    preset::{Camera, Data},
    scene::{Moment, Plan, Scene, uniforms::Uses},
    trace::{
        Focus,
        drag::{Locate, VertexDrag},
    },
    ui::{keyboard, panel_context::PanelContext, scheduler::Lane, tracer::Traced},
};

/// How near to a vertex the pointer must be, in points.
const REACH: f32 = 9.0;

/// How long a drag waits for the driver: enough for the compile that its start may need.
const DRAG_PATIENCE: Duration = Duration::from_millis(200);

pub fn act(
    ui: &Ui,
    cx: &mut PanelContext<'_>,
    response: &Response,
    overlay: &Overlay<'_>,
    traced: Option<&Traced>,
) {
    let (scene, plan, draw, lane) = (cx.scene, cx.plan, cx.view.tabs.draw, &cx.scheduler.picture);
    follow_drag(ui, cx, response, overlay);
    if response.has_focus() && follow_keys(ui, cx, response, overlay.size) {
        return;
    }
    let (Some(moment), Some(pointer)) =
        (cx.view.moment(), response.interact_pointer_pos().or(response.hover_pos()))
    else {
        return;
    };
    let pixel = overlay.pixel(pointer);
    cx.view.viewport.mouse = [pixel.x, f64::from(overlay.size[1]) - pixel.y];

    // On a dense mesh some vertex is always near, so there they are taken only while their dots are shown.
    let can_grab =
        traced.is_some_and(|traced| cx.view.viewport.overlays.vertices || !traced.sketch.is_sample);
    if response.drag_started_by(PointerButton::Primary) && can_grab {
        let pressed = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        cx.view.viewport.dragged_vertex = cx.tracer.shared().and_then(|traced| {
            let (mut call, size) = (plan.draws[draw].call.clone()?, overlay.size);
            // What the GPU writes is not in the buffer's numbers.
            call.feeds.retain(|feed| !plan.is_written(feed.buffer));
            let corner = corner_at(cx, overlay, &traced, pressed)?;
            let focus = Focus::of_corner(&traced.trace, corner);
            let take = move |scene: &Scene, locate: &mut Locate<'_>| {
                VertexDrag::take(scene, &call, &traced.trace, corner, size, locate)
            };
            Some((locating(lane, (scene, plan), (draw, moment), take)?, focus))
        });
    }
    cx.view.viewport.dragged_vertex.take_if(|_| !response.dragged());
    if let Some((drag, focus)) = &cx.view.viewport.dragged_vertex {
        ui.set_cursor_icon(CursorIcon::Grabbing);
        cx.view.selection.point(Focus {
            vertices: vec![drag.vertex],
            attribute: Some(drag.feed.attribute),
            ..focus.clone()
        });
        cx.view.tabs.buffer = drag.feed.buffer;
        let (held, snaps) = (drag.clone(), !ui.input(|input| input.modifiers.shift));
        let moved = move |scene: &Scene, locate: &mut Locate<'_>| held.moved_to(scene, pixel, snaps, locate);
        let text = (response.drag_delta() != egui::Vec2::ZERO)
            .then(|| locating(lane, (scene, plan), (draw, moment), moved))
            .flatten();
        if let Some(text) = text {
            cx.draft.buffers[drag.feed.buffer].data = Data::Numbers(text);
        }
        return;
    }
    if let Some(camera) = camera_in_view(cx) {
        orbit(ui, response, camera);
    }

    let corner = traced
        .filter(|_| !response.dragged())
        .and_then(|traced| Some((traced, corner_at(cx, overlay, traced, pointer)?)));
    if let Some((traced, corner)) = corner {
        cx.view.selection.offer(response, || Focus::of_corner(&traced.trace, corner));
    }
    // A vertex's own dot is for pinning it; anywhere else a click asks about the pixel.
    if response.clicked()
        && !(corner.is_some()
            && cx.view.viewport.overlays.vertices
            && traced.is_some_and(|traced| !traced.sketch.is_sample))
    {
        cx.view.pick(pixel.max(DVec2::ZERO).as_uvec2().min(glam::UVec2::from(overlay.size) - 1).to_array());
    }
}

/// Enter picks the middle pixel, and the arrow keys move the picked one or else orbit. Says whether they did.
fn follow_keys(ui: &Ui, cx: &mut PanelContext<'_>, picture: &Response, size: [u32; 2]) -> bool {
    let (arrows, is_fine) = (keyboard::arrows(picture), ui.input(|input| input.modifiers.shift));
    let moved = |pixel: [u32; 2]| {
        let by = arrows.map(|presses| presses as i32 * if is_fine { 1 } else { 10 });
        [0, 1].map(|axis| pixel[axis].saturating_add_signed(by[axis]).min(size[axis] - 1))
    };
    match cx.view.viewport.pixel {
        pixel if picture.clicked() && !picture.clicked_by(PointerButton::Primary) => {
            cx.view.pick(pixel.unwrap_or(size.map(|side| side / 2)))
        }
        _ if arrows == [0; 2] => return false,
        Some(pixel) => cx.view.pick(moved(pixel)),
        None => camera_in_view(cx).into_iter().for_each(|camera| orbit(ui, picture, camera)),
    }
    ui.request_repaint();
    true
}

/// The camera that the picture is seen through: the chosen draw's, or else that of the first draw in view.
fn camera_in_view<'a>(cx: &'a mut PanelContext<'_>) -> Option<&'a mut Camera> {
    let draw = draws_in_view(cx).min_by_key(|&draw| draw != cx.view.tabs.draw);
    match draw.and_then(|draw| cx.scene.preset().draws[draw].camera.as_ref()) {
        Some(name) => cx.draft.cameras.get_mut(name),
        None => Uses::of(cx.scene, cx.plan, 0..cx.plan.draws.len()).camera.then_some(&mut cx.draft.camera),
    }
}

/// Keeps the numbers of `MouseDrag`.
fn follow_drag(ui: &Ui, cx: &mut PanelContext<'_>, response: &Response, overlay: &Overlay<'_>) {
    let [x, y, from_x, from_y] = cx.view.viewport.drag;
    let (from_x, from_y) = (from_x.abs(), from_y.abs());
    let held = response
        .interact_pointer_pos()
        .filter(|_| response.is_pointer_button_down_on() || response.clicked());
    // A click may be over within one frame, and its end needs another.
    if response.clicked() {
        ui.request_repaint();
    }
    let held = held.zip(cx.view.viewport.size).map(|(pointer, [_, height])| {
        let pixel = overlay.pixel(pointer);
        [pixel.x.floor(), (f64::from(height) - pixel.y).floor()]
    });
    cx.view.viewport.drag = match held {
        Some([x, y]) if ui.input(|input| input.pointer.any_pressed()) => [x, y, x, y],
        Some([x, y]) => [x, y, from_x, -from_y],
        None => [x, y, 0.0 - from_x, 0.0 - from_y],
    };
}

/// The corner under the pointer; where several share a place, the one that is pinned.
fn corner_at(
    cx: &PanelContext<'_>,
    overlay: &Overlay<'_>,
    Traced { trace, sketch }: &Traced,
    pointer: Pos2,
) -> Option<usize> {
    let pinned = cx.view.selection.pinned.iter().flat_map(|focus| super::overlay::corners_in(focus, trace));
    let near = pinned.chain(sketch.near(overlay.ndc(pointer)));
    let shown = near
        .filter(|&corner| cx.view.viewport.overlays.off_screen || overlay.is_on_screen(trace.clip(corner)));
    let distances =
        shown.filter_map(|corner| Some((overlay.marker(trace.clip(corner))?.distance(pointer), corner)));
    distances
        .filter(|(distance, _)| *distance < REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, corner)| corner)
}

pub fn orbit(ui: &Ui, response: &Response, camera: &mut Camera) {
    let drag = response.drag_delta() / response.rect.height();
    if let [right, down] = keyboard::arrows(response)
        && (right, down) != (0, 0)
    {
        return camera.orbit(-0.1 * right as f64, 0.1 * down as f64);
    }
    let (right, down) = (f64::from(drag.x), f64::from(drag.y));
    if response.dragged() {
        ui.set_cursor_icon(CursorIcon::Grabbing);
    }
    if drag != egui::Vec2::ZERO {
        match response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            true => camera.orbit(-4.0 * right, 4.0 * down),
            false => camera.pan(-right, down),
        }
    }
    let zoom = ui.input(|input| (input.smooth_scroll_delta.y / 400.0).exp() * input.zoom_delta());
    if response.hovered() && zoom != 1.0 {
        camera.dolly(1.0 / f64::from(zoom));
    }
}

/// Does `work` where it can run the shaders. A vertex of shaders that are slow to answer stays where it is.
fn locating<T: Send + 'static>(
    lane: &Lane,
    (scene, plan): (&Arc<Scene>, &Arc<Plan>),
    (draw, moment): (usize, Moment),
    work: impl FnOnce(&Scene, &mut Locate<'_>) -> Option<T> + Send + 'static,
) -> Option<T> {
    let (scene, plan) = (Arc::clone(scene), Arc::clone(plan));
    lane.wait_for(DRAG_PATIENCE, move |driver| {
        work(&scene, &mut |sample, trial| driver.locate(&scene, &plan, draw, &moment, sample, trial))
    })?
}
