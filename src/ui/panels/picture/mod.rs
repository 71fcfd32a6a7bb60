//! Pane 5: the viewport, what is drawn over it, and what the pointer does there.

mod clock;
mod compare;
mod look;
mod overlay;
mod partial;
mod pointer;
mod presenting;
mod viewport;
mod welcome;

use egui::{
    Align, Align2, Color32, Layout, Popup, PopupCloseBehavior, Rect, Sense, Ui, UiBuilder,
    emath::GuiRounding, vec2,
};
use overlay::Overlay;
pub(super) use overlay::corners_in;
pub use presenting::projected;
pub use viewport::{Overlays, Viewport};

use crate::{
    glsl::Severity,
    preset::{Field, FieldPath, LayoutKind, limits},
    scene::ProblemKind,
    ui::{
        funnel::work_without_vertices,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    look::menu(ui, cx);
    let Overlays { vertices, edges, axes, winding, off_screen, culled } = &mut cx.view.viewport.overlays;
    widgets::tools(ui, |ui| {
        let more = widgets::tool(ui, "⋯", false).on_hover_text("More overlays");
        Popup::menu(widgets::name(&more, "More overlays"))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                widgets::menu_style(ui, 200.0);
                ui.checkbox(vertices, "Vertex dots and numbers");
                ui.checkbox(edges, "Edges of primitives");
                ui.checkbox(axes, "Axes of the picture");
                ui.checkbox(winding, "Winding");
                ui.checkbox(off_screen, "Vertices off screen");
                ui.checkbox(culled, "Culled triangles");
            });
        for (label, on) in [("Axes", axes), ("Edges", edges), ("Vertices", vertices)] {
            if ui.available_width() > 66.0 {
                *on ^= widgets::name(&widgets::tool(ui, label, *on), &format!("{label} overlay")).clicked();
            }
        }
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let mut room = ui.max_rect();
    // In a full-screen shader the vertices are of no interest.
    let is_all_fragments = cx.view.layout == LayoutKind::Shader && cx.draft.canvas_draw().is_some();
    if !is_all_fragments || cx.view.viewport.step.is_some() {
        partial::controls(&mut bar(ui, &mut room, "vertices drawn"), cx);
    }
    if cx.judge.uses(cx.scene, cx.plan).time {
        clock::controls(&mut bar(ui, &mut room, "clock"), cx);
    }
    let whole = compare::bar(ui, cx, room);
    let room = compare::learner_room(cx, whole);
    let size = cx.draft.fixed_size().or(cx.view.projection.size).unwrap_or_else(|| pixels(ui, room));
    let rect = fitted(ui, room, size);
    cx.view.viewport.size = Some(size);
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The picture"));
    let outer = &mut ui.new_child(UiBuilder::new().id_salt("around").max_rect(whole));
    outer.shrink_clip_rect(whole);
    ui.shrink_clip_rect(rect);
    if cx.view.is_paused {
        return paused_notice(ui, cx, rect);
    }

    if let Some((_, preview, caption)) = &cx.view.viewport.preview {
        widgets::image(ui.painter(), preview, rect);
        return banner(ui, rect, caption, Palette::of(ui).accent);
    }
    if !compare::shows_still(cx) {
        cx.painter.paint(ui, rect);
        crate::ui::live::cover(ui, cx, rect);
        let (overlay, traced) = Overlay::new(ui.painter(), cx, rect, size);
        overlay.show(cx, traced);
        pointer::act(ui, cx, &response, &overlay, traced);
    }
    compare::goal(outer, cx, whole, rect);
    partial::caption(ui, cx, rect);
    if cx.view.viewport.is_dragging() {
        let text = "It snaps to round numbers. Hold Shift to move it freely.";
        widgets::text_box(ui, (rect, Align2::CENTER_BOTTOM), Palette::of(ui).hover, text, |_| None);
    }
    if cx.view.projection.code_over_picture {
        presenting::code(outer, cx, whole);
    } else if cx.view.study.is_welcoming && cx.view.viewport.step.is_none() && !cx.view.viewport.is_dragging()
    {
        welcome::show(ui, cx, rect);
    }
    // Code starts at the top, so over code the banner goes to the bottom.
    let rect =
        if cx.view.projection.code_over_picture { whole.with_min_y(whole.bottom() - 60.0) } else { whole };
    let ui = outer;
    if let Some(text) = &cx.view.study.refusal {
        banner(ui, rect, text, Palette::of(ui).warning);
    } else if cx.judge.has_passed() && cx.view.study.is_solving(cx.draft) {
        ui.painter().rect_stroke(whole, 0, (3.0, Palette::of(ui).success), egui::StrokeKind::Inside);
        banner(ui, rect, "✓ This matches the goal.", Palette::of(ui).success);
    } else if let Some(text) = compiling_notice(cx) {
        banner(ui, rect, text, Palette::of(ui).accent);
    } else if let Some(text) = caveat(cx).filter(|_| !cx.plan.is_uncompiled()) {
        banner(ui, rect, &text, Palette::of(ui).error);
    } else if let Some(text) = slow_notice(cx) {
        banner(ui, rect, &text, Palette::of(ui).accent);
    }
}

/// Takes a row off the bottom of `room`.
fn bar(ui: &mut Ui, room: &mut Rect, name: &str) -> Ui {
    let rect;
    (*room, rect) = room.split_top_bottom_at_y((room.bottom() - theme::HEADER_HEIGHT).max(room.top()));
    ui.painter().rect_filled(rect, 0, Palette::of(ui).bar);
    let builder = UiBuilder::new().id_salt(name).max_rect(rect.shrink2(vec2(theme::PADDING, 0.0)));
    ui.new_child(builder.layout(Layout::left_to_right(Align::Center)))
}

/// The draws whose fragments go into what is looked at.
fn draws_in_view<'a>(cx: &PanelContext<'a>) -> impl Iterator<Item = usize> + use<'a> {
    let (preset, plan, viewport) = (cx.scene.preset(), cx.plan, &cx.view.viewport);
    let draws = plan.draws_into(preset, viewport.target, viewport.look.layer);
    draws.filter(|&draw| plan.draws[draw].call.is_some() && !preset.draws[draw].state.rasterizer_discard)
}

/// Why the picture is behind the shaders.
fn compiling_notice(cx: &PanelContext<'_>) -> Option<&'static str> {
    match cx.compiler.waits_for_pause() {
        true => Some("This shader is slow, so it waits for a pause in typing."),
        false => (cx.compiler.is_slow() || cx.painter.is_compiling()).then_some("Compiling the shaders…"),
    }
}

fn slow_notice(cx: &PanelContext<'_>) -> Option<String> {
    let percent = 100.0 * cx.painter.share()?;
    Some(match cx.view.is_replaying() {
        true => format!("Drawing the frames up to {:.2} s: {percent:.0}%", cx.view.clock.seconds),
        false => format!("Slow picture, drawn in slices: {percent:.0}%"),
    })
}

/// One pixel of the picture is one pixel of the screen, at any scale.
fn pixels(ui: &Ui, room: Rect) -> [u32; 2] {
    let (scale, rect) = (ui.pixels_per_point(), room.round_to_pixels(ui.pixels_per_point()));
    [rect.width(), rect.height()].map(|side| ((side * scale).round() as u32).clamp(1, limits::PICTURE_SIDE))
}

/// The most of the room that a picture of this size can fill without being stretched.
fn fitted(ui: &Ui, room: Rect, size: [u32; 2]) -> Rect {
    let natural = vec2(size[0] as f32, size[1] as f32);
    let scaled = Rect::from_center_size(room.center(), natural * (room.size() / natural).min_elem());
    if pixels(ui, room) == size { room } else { scaled }.round_to_pixels(ui.pixels_per_point())
}

/// The notice in place of the picture of restored work, which may be what brought the program down.
fn paused_notice(ui: &mut Ui, cx: &mut PanelContext<'_>, picture: Rect) {
    let room = Rect::from_center_size(picture.center(), vec2(picture.width().min(340.0) - 24.0, 90.0));
    ui.scope_builder(UiBuilder::new().max_rect(room).layout(Layout::top_down(Align::Center)), |ui| {
        ui.label("This work is paused, in case drawing it is what closed Vertexlab. You can edit it first.");
        ui.add_space(6.0);
        cx.view.is_paused = !widgets::primary_button(ui, "Draw it").clicked();
    });
}

/// Why the picture is blank, or not what the panes describe.
fn caveat(cx: &PanelContext<'_>) -> Option<String> {
    let has_error = cx.plan.draws.iter().any(|draw| draw.program.is_broken());
    let has_picture = cx.painter.shown.as_ref().is_some_and(|shown| !shown.fragments.is_empty());
    let shown = if has_picture { " This is the last picture that was finished." } else { "" };
    if let Some(problem) = cx.plan.problems.iter().find(|problem| problem.kind == ProblemKind::DriverStopped)
    {
        return Some(format!("{}{shown}", problem.message));
    }
    if let Some((problem, _)) = cx.painter.stopped().filter(|_| !has_error) {
        let place =
            problem.line.zip(problem.at.shader()).map(|(line, (_, stage))| match problem.at.included() {
                Some(file) => format!(" on line {line} of `{file}`"),
                None => format!(" on line {line} of the {} shader", stage.field()),
            });
        return Some(format!("The loop{} had to be stopped.{shown}", place.unwrap_or_default()));
    }
    let (mut draws, explainer) = (cx.plan.draws.iter(), cx.explainer);
    // What is only so in an imported program does nothing to this picture.
    let is_the_programs = |at: &FieldPath| {
        [Field::SOURCE_MISTAKES, Field::UNKNOWNS].into_iter().any(|field| at.index_in(field).is_some())
    };
    let causes = explainer.findings().iter().filter(|finding| !is_the_programs(&finding.at));
    let preset = cx.scene.preset();
    let has_only_notes = causes.clone().all(|finding| finding.severity == Severity::Note);
    if !preset.unknowns.is_empty() && has_only_notes {
        return Some("Not all of the program could be followed.".to_owned());
    }
    if !preset.source_mistakes.is_empty() && has_only_notes {
        let here = if preset.recorded { ". See Problems" } else { " that this picture does not show" };
        return Some(format!("The program has a mistake{here}."));
    }
    // Only an error keeps a draw from running.
    let cause = causes
        .min_by_key(|finding| finding.severity)
        .filter(|_| explainer.is_current() && !explainer.switched_off);
    let is_skipped = |draw: usize| {
        cx.plan.draws[draw].call.is_none() && work_without_vertices(preset, cx.plan, draw).is_none()
    };
    let state = match draws.clone().find(|draw| draw.program.is_broken()) {
        Some(draw) if draw.program.working.is_some() => {
            return Some("A shader has an error. This is the last one that worked.".to_owned());
        }
        Some(_) => "A shader has an error, so its draw is left out.",
        None if (0..cx.plan.draws.len()).any(is_skipped) => "A draw is skipped.",
        None if draws.any(|draw| draw.call.as_ref().is_some_and(|call| call.count < call.asked)) => {
            "A draw stops early."
        }
        // A picture that moves may have filled since it was explained.
        None if explainer.is_blank()
            && (cause?.severity != Severity::Note || !cx.view.clock.playing || cx.plan.draws.is_empty()) =>
        {
            "Nothing shows."
        }
        None => return None,
    };
    Some(cause.map_or(state.to_owned(), |cause| format!("{state} {}.", cause.title)))
}

fn banner(ui: &Ui, room: Rect, text: &str, outline: Color32) {
    widgets::text_box(ui, (room, Align2::CENTER_TOP), outline, text, |_| None);
}
