//! What is bound to what after the chosen call: cards for the context and the vertex array, with a line to each buffer.

use egui::{Color32, Pos2, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::{ROW, buffer_color};
use crate::{
    calls::{Bound, Object},
    counts::counted,
    run::Calls,
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

const GAP: f32 = 10.0;
const MOST_TEXTURES: usize = 8;

/// A line of a card, and the buffer that it leads to, or 0.
type Line = (String, u32);

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let count = cx.view.calls.all.rows.len();
    let before = cx.view.calls.row.unwrap_or(count);
    let row = widgets::Stepper { name: "Calls made", noun: "call", count, first: 0 }.show(ui, before);
    if row != before {
        cx.view.choose_call((row < count).then_some(row));
        ui.request_repaint();
    }
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, row)) = cx.view.calls.current() else { return };
    let (calls, bound, palette) = (&cx.view.calls.all, &row.logged.bound, Palette::of(ui));
    widgets::padded_scroll(ui, 340.0, |ui| {
        let (area, array) =
            (ui.available_rect_before_wrap(), named(calls, bound.array_name, Object::VertexArray));
        let width = 0.62 * area.width();
        let mut corner = area.min;
        let mut links: Vec<(Pos2, u32, bool)> = Vec::new();
        let array = if bound.array_name == 0 { "The default vertex array".to_owned() } else { array };
        for (title, lines, is_read) in
            [("Bound now", bindings(calls, bound), false), (&array, pointers(calls, bound), true)]
        {
            let texts: Vec<&str> = lines.iter().map(|(text, _)| text.as_str()).collect();
            let rect = card(ui, (corner, width), title, &texts, palette.line);
            let ends = lines.iter().enumerate().filter(|(_, (_, buffer))| *buffer != 0);
            links.extend(
                ends.map(|(nth, line)| (pos2(rect.right(), line_middle(rect, nth + 1)), line.1, is_read)),
            );
            corner.y = rect.bottom() + GAP;
        }
        // Each buffer stands beside the first line that leads to it, as far as there is room.
        let (mut placed, mut top) = (Vec::<(u32, Rect)>::new(), area.top());
        for &(start, buffer, is_read) in &links {
            let color = buffer_color(palette, buffer);
            let rect =
                placed.iter().find(|(other, _)| *other == buffer).map(|(_, rect)| *rect).unwrap_or_else(
                    || {
                        let bytes = calls
                            .buffer_bytes(buffer, index)
                            .map_or("no data yet".to_owned(), |it| counted(it, "byte"));
                        let is_used = links.iter().any(|link| link.1 == buffer && link.2);
                        let lines = [bytes.as_str(), "not read"];
                        let corner = pos2(area.left() + width + 2.5 * GAP, top.max(start.y - 1.5 * ROW));
                        let name = named(calls, buffer, Object::Buffer);
                        let rect = card(
                            ui,
                            (corner, area.right() - corner.x),
                            &name,
                            &lines[..2 - usize::from(is_used)],
                            color,
                        );
                        placed.push((buffer, rect));
                        top = rect.bottom() + GAP;
                        rect
                    },
                );
            let (ends, stroke) = ([start, rect.left_center()], Stroke::new(1.5, color));
            ui.painter().extend(if is_read {
                vec![Shape::line_segment(ends, stroke)]
            } else {
                Shape::dashed_line(&ends, stroke, 4.0, 3.0)
            });
            ui.painter().circle_filled(ends[1], 3.0, color);
        }
        ui.allocate_rect(area.with_max_y(corner.y.max(top) - GAP), Sense::hover());
        widgets::hint(ui, &switches(bound));
    });
}

fn named(calls: &Calls, name: u32, kind: fn(u32) -> Object) -> String {
    if name == 0 { "none".to_owned() } else { calls.names.of(kind(name)) }
}

fn bindings(calls: &Calls, bound: &Bound) -> Vec<Line> {
    let buffer = bound.buffer(glow::ARRAY_BUFFER);
    let mut lines = vec![
        (format!("ARRAY_BUFFER {}", named(calls, buffer, Object::Buffer)), buffer),
        (format!("VERTEX_ARRAY {}", named(calls, bound.array_name, Object::VertexArray)), 0),
        (format!("PROGRAM      {}", named(calls, bound.program, Object::Program)), 0),
    ];
    let framebuffer = Some(bound.framebuffer).filter(|&name| name != 0);
    lines.extend(
        framebuffer.map(|name| (format!("FRAMEBUFFER  {}", named(calls, name, Object::Framebuffer)), 0)),
    );
    let textures = bound.textures.iter().take(MOST_TEXTURES);
    lines.extend(
        textures.map(|((unit, _), &name)| {
            (format!("TEXTURE{unit:<5} {}", named(calls, name, Object::Texture)), 0)
        }),
    );
    lines
}

fn pointers(calls: &Calls, bound: &Bound) -> Vec<Line> {
    let mut lines = Vec::new();
    for (location, pointer) in bound.array.pointers() {
        let (input, attribute) = (calls.inputs.get(&(bound.program, location)), &pointer.attribute);
        let off = if attribute.enabled { "" } else { " (disabled)" };
        lines.push((format!("{location} {}{off}", input.map_or("", String::as_str)), pointer.buffer));
        let kind = format!("{} × {:?}", attribute.size, attribute.component).to_lowercase();
        let divisor =
            if attribute.divisor == 0 { String::new() } else { format!(", divisor {}", attribute.divisor) };
        let layout = format!("  {kind}, stride {}, at {}{divisor}", attribute.stride, attribute.offset);
        lines.push((if pointer.at.is_some() { layout } else { "  no pointer yet".to_owned() }, 0));
    }
    lines.push((
        format!("indices: {}", named(calls, bound.array.indices, Object::Buffer)),
        bound.array.indices,
    ));
    lines
}

fn switches(bound: &Bound) -> String {
    let (state, word) = (bound.state(), |is_on: bool| if is_on { "on" } else { "off" });
    let viewport =
        state.viewport.map_or("as at the start".to_owned(), |area| area.map(|it| it.to_string()).join(", "));
    let [depth, culling, blending] =
        [state.depth.is_some(), state.cull.is_some(), state.blend.is_some()].map(word);
    format!("depth {depth} · culling {culling} · blending {blending} · viewport {viewport}")
}

/// The title is line 0.
fn line_middle(card: Rect, line: usize) -> f32 {
    card.top() + 4.0 + (line as f32 + 0.5) * ROW
}

fn card(ui: &Ui, (corner, width): (Pos2, f32), title: &str, lines: &[&str], outline: Color32) -> Rect {
    let (palette, rect) =
        (Palette::of(ui), Rect::from_min_size(corner, vec2(width, 8.0 + (lines.len() + 1) as f32 * ROW)));
    ui.painter().rect(rect, theme::RADIUS, palette.cell, (1.0, outline), StrokeKind::Inside);
    let all = [(title, theme::bold(13.0), palette.strong)]
        .into_iter()
        .chain(lines.iter().map(|it| (*it, theme::mono(), palette.weak)));
    for (nth, (text, font, color)) in all.enumerate() {
        let galley = widgets::one_line(ui, text, font, color, width - 16.0);
        ui.painter().galley(
            pos2(rect.left() + 8.0, line_middle(rect, nth) - galley.size().y / 2.0),
            galley,
            color,
        );
    }
    let text = format!("{title}: {}", lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("; "));
    let response =
        ui.interact(rect, ui.scope_id().with((title, corner.x as i32, corner.y as i32)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    response.on_hover_text(lines.join("\n"));
    rect
}
