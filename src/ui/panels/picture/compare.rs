//! An exercise's goal beside the picture: in a corner, side by side, under a wipe, or as their difference.

use egui::{
    Align2, Color32, CursorIcon, Rect, Role, Sense, StrokeKind, TextureHandle, Ui, UiBuilder, Vec2,
    WidgetInfo, vec2,
};

use crate::ui::{
    keyboard,
    panel_context::PanelContext,
    study::Comparison,
    theme::{self, Palette},
    widgets::{self, Tab},
};

const GAP: f32 = 6.0;

/// Shows the ways to compare, in an exercise, and gives the room under them.
pub fn bar(ui: &mut Ui, cx: &mut PanelContext<'_>, room: Rect) -> Rect {
    if cx.draft.exercise.is_none() || room.height() < 3.0 * theme::HEADER_HEIGHT {
        return room;
    }
    let (bar, rest) = room.split_top_bottom_at_y(room.top() + theme::HEADER_HEIGHT);
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("compare").max_rect(bar));
    let ui = &mut widgets::header_ui(ui, bar);
    if bar.width() > 335.0 {
        widgets::caption(ui, "Goal:", 42.0, egui::Align::Min);
    }
    let ways = [
        (Comparison::Corner, "Corner"),
        (Comparison::SideBySide, "Side by side"),
        (Comparison::Wipe, "Wipe"),
        (Comparison::Difference, "Difference"),
    ];
    for (way, label) in ways {
        if Tab::new(label, cx.view.study.comparison == way).show(ui).clicked() {
            cx.view.study.comparison = way;
        }
    }
    rest
}

fn way(cx: &PanelContext<'_>) -> Option<Comparison> {
    cx.draft.exercise.as_ref().map(|_| cx.view.study.comparison)
}

/// The part of the room that is the learner's picture.
pub fn learner_room(cx: &PanelContext<'_>, whole: Rect) -> Rect {
    if way(cx) == Some(Comparison::SideBySide) { halves(whole)[0] } else { whole }
}

/// Two squares, beside or above each other as they come out larger.
fn halves(whole: Rect) -> [Rect; 2] {
    let along = if whole.width() >= whole.height() { vec2(1.0, 0.0) } else { vec2(0.0, 1.0) };
    let side = ((whole.size().max_elem() - GAP) / 2.0).min(whole.size().min_elem()).floor().max(1.0);
    [-0.5, 0.5]
        .map(|way| Rect::from_center_size(whole.center() + way * (side + GAP) * along, vec2(side, side)))
}

/// Whether the judge's picture of the work stands in for the live one, so that like is compared with like.
pub fn shows_still(cx: &PanelContext<'_>) -> bool {
    let has_still = cx.judge.stills().is_some_and(|stills| stills.work.is_some());
    match way(cx) {
        None | Some(Comparison::Corner) => false,
        Some(Comparison::Difference) => has_still,
        Some(_) => has_still && cx.judge.live_goal().is_none(),
    }
}

pub fn goal(ui: &mut Ui, cx: &mut PanelContext<'_>, whole: Rect, mut picture: Rect) {
    let (stills, live) = (cx.judge.stills(), cx.judge.live_goal());
    let (Some(way), Some(goal)) = (way(cx), live.or(stills.map(|stills| &stills.goal))) else { return };
    let when = stills.filter(|_| live.is_none() || way == Comparison::Difference).map(|stills| stills.view);
    let when = when.map_or(String::new(), |view| {
        let time =
            if view.seconds == 0.0 { String::new() } else { format!(" at {} s", view.shown_seconds()) };
        let side = if view.orbit == [0.0; 2] { "" } else { " from another side" };
        format!("{time}{side}{}", if view.sample == 0 { "" } else { " with other inputs" })
    });
    if let Some([work, difference]) =
        stills.and_then(|stills| stills.work.as_ref()).filter(|_| shows_still(cx))
    {
        let is_difference = way == Comparison::Difference;
        picture = image(ui, if is_difference { difference } else { work }, learner_room(cx, whole));
        mark_fault(ui, cx, picture);
        if is_difference {
            return tag(ui, picture, Align2::LEFT_BOTTOM, &format!("Magenta differs from the goal{when}"));
        }
    } else if stills.is_some_and(|stills| stills.is_fixed) && cx.view.viewport.target.is_none() {
        mark_fault(ui, cx, picture);
    }
    let place = match way {
        Comparison::Corner | Comparison::Difference => {
            let size = goal.size_vec2() * (0.28 * picture.size() / goal.size_vec2()).min_elem();
            inset(ui, goal, size, picture, stills.map_or(Align2::RIGHT_TOP, |stills| stills.emptiest_corner))
        }
        Comparison::SideBySide => image(ui, goal, halves(whole)[1]),
        Comparison::Wipe => wipe(ui, goal, picture, &mut cx.view.study.wipe),
    };
    if matches!(way, Comparison::SideBySide | Comparison::Wipe) {
        tag(ui, picture, Align2::LEFT_TOP, "Yours");
    }
    tag(ui, place, Align2::RIGHT_TOP, &format!("Goal{when}"));
    let response = ui.interact(place, ui.scope_id().with("goal"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The goal"));
}

/// A ring round the place that the verdict speaks of.
fn mark_fault(ui: &Ui, cx: &PanelContext<'_>, picture: Rect) {
    let place = cx.judge.faults().find_map(|fault| fault.place);
    let Some([x, y]) = place.filter(|_| cx.judge.is_current()) else { return };
    let (middle, radius) = (picture.center() + vec2(x, -y) * picture.size() / 2.0, 13.0);
    let painter = ui.painter_at(picture);
    painter.circle_stroke(middle, radius - 1.0, (4.0, Color32::from_black_alpha(160)));
    painter.circle_stroke(middle, radius, (2.0, Palette::over_picture().warning));
    let response =
        ui.interact(Rect::from_pos(middle).expand(radius), ui.scope_id().with("fault"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Where it differs from the goal"));
}

/// The goal in a corner of the picture. Gives its place, with a strip for its name along the top.
fn inset(ui: &Ui, goal: &TextureHandle, size: Vec2, picture: Rect, corner: Align2) -> Rect {
    let strip = 19.0;
    // It gets out of the pointer's way.
    let [usual, other] = [corner, corner.flipped_x()]
        .map(|corner| corner.align_size_within_rect(size + vec2(0.0, strip), picture.shrink(8.0)));
    let place = if ui.rect_contains_pointer(usual) { other } else { usual };
    ui.painter().rect(place, 0, Color32::BLACK, (1.0, Palette::over_picture().faint), StrokeKind::Outside);
    image(ui, goal, place.with_min_y(place.top() + strip));
    place
}

/// Paints a texture as large as fits, and gives the part of the room that it fills.
fn image(ui: &Ui, texture: &TextureHandle, room: Rect) -> Rect {
    let rect = super::fitted(ui, room, texture.size().map(|side| side as u32));
    widgets::image(ui.painter(), texture, rect);
    rect
}

/// The goal covers the right of the picture, up to a line that can be dragged. Gives that part.
fn wipe(ui: &Ui, goal: &TextureHandle, picture: Rect, from_middle: &mut f32) -> Rect {
    let x = picture.center().x + *from_middle * picture.width();
    let handle = Rect::from_x_y_ranges(x - 8.0..=x + 8.0, picture.y_range());
    let response = ui.interact(handle, ui.scope_id().with("wipe"), Sense::drag() | Sense::FOCUSABLE);
    response.widget_info(|| WidgetInfo::slider(true, f64::from(*from_middle + 0.5), "Position of the wipe"));
    *from_middle += response.drag_delta().x / picture.width() + 0.05 * keyboard::arrows(&response)[0] as f32;
    *from_middle = from_middle.clamp(-0.48, 0.48);

    let covered = picture.with_min_x(x);
    widgets::image(&ui.painter_at(covered), goal, picture);
    let color = Color32::WHITE;
    ui.painter().vline(x, picture.y_range(), (1.5, color));
    ui.painter().circle(handle.center(), 10.0, Color32::from_black_alpha(200), (1.5, color));
    ui.painter().text(handle.center(), Align2::CENTER_CENTER, "‹›", theme::bold(12.0), color);
    response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    covered
}

fn tag(ui: &Ui, picture: Rect, corner: Align2, text: &str) {
    let galley = widgets::one_line(ui, text, theme::small(), Color32::WHITE, picture.width() - 10.0);
    let rect = corner.align_size_within_rect(galley.size() + vec2(10.0, 4.0), picture);
    ui.painter().rect_filled(rect, 0, Color32::from_black_alpha(190));
    ui.painter().galley(rect.min + vec2(5.0, 2.0), galley, Color32::WHITE);
    let response = ui.interact(rect, ui.scope_id().with(text), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}
