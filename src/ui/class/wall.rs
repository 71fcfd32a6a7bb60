//! A card for each student who shares their work or asks for help.

use std::{collections::HashMap, sync::Arc};

use egui::{
    Align2, CentralPanel, Color32, Frame, Id, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, vec2,
};

use super::{ClassCommand, Teacher};
use crate::{
    class::{SeatView, Standing, Verdict, Wall},
    course::natural_order,
    ui::{
        command::Command,
        theme::{self, Palette},
        widgets,
    },
};

const GAP: f32 = 10.0;
const CAPTION_HEIGHT: f32 = 44.0;
const CARD_WIDTHS: std::ops::RangeInclusive<f32> = 96.0..=190.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    #[default]
    Seat,
    Name,
    Cause,
}

const ORDERS: [(Order, &str); 3] =
    [(Order::Seat, "By seat"), (Order::Name, "By name"), (Order::Cause, "By cause")];

#[derive(Default)]
pub struct WallView {
    /// The id of the group that is marked.
    pub group: Option<String>,
    hides_names: bool,
    order: Order,
    /// By seat, with the verdict that each shows.
    thumbnails: HashMap<usize, (Arc<Verdict>, Option<TextureHandle>)>,
}

/// A pane's header, with tools that are laid out from the right.
pub fn header(ui: &mut Ui, title: &str, tools: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::HEADER_HEIGHT));
    ui.painter().rect_filled(rect, 0, Palette::of(ui).bar);
    ui.push_id(title, |ui| {
        let mut ui = widgets::header_ui(ui, rect);
        ui.label(egui::RichText::new(title).font(theme::bold(13.0)));
        widgets::tools(&mut ui, tools);
    });
}

pub fn color_of(ui: &Ui, standing: &Standing) -> Color32 {
    let palette = Palette::of(ui);
    match standing {
        Standing::Solved => palette.success,
        Standing::Stuck(_) | Standing::Differs { .. } | Standing::Unexplained => palette.error,
        Standing::NotBegun => palette.weak,
        Standing::NotJudged => palette.warning,
    }
}

pub fn show(ui: &mut Ui, teacher: &mut Teacher) -> Option<Command> {
    let (wall, view) = (teacher.host.wall(), &mut teacher.wall);
    let handout = teacher.host.handout();
    let shown = CentralPanel::default().frame(Frame::NONE.fill(Palette::of(ui).panel)).show(ui, |ui| {
        header(ui, &handout.as_ref().map_or("Wall".to_owned(), |it| format!("Wall: {}", it.title)), |ui| view.tools(ui));
        let hint = match (&handout, wall.seats.is_empty()) {
            (_, false) => "Click an answer to open a copy of it. Students' work shows here only while they share it.",
            (Some(_), true) => "Nobody shares yet. In Vertexlab, a student ticks “Share my work”.",
            (None, true) => "Students see what you have open. To see their work here, open an exercise and press Hand out.",
        };
        if wall.seats.is_empty() {
            ui.centered_and_justified(|ui| widgets::hint(ui, hint));
            return None;
        }
        widgets::footer(ui, "wall hint", Palette::of(ui).panel, |ui| _ = widgets::hint(ui, hint));
        view.grid(ui, &wall)
    });
    shown.inner.map(Into::into)
}

impl WallView {
    fn tools(&mut self, ui: &mut Ui) {
        let (_, name) = ORDERS[self.order as usize];
        widgets::menu(
            widgets::name(&widgets::tool(ui, &format!("{name} ▾"), false), "Order"),
            120.0,
            |ui| {
                ORDERS
                    .into_iter()
                    .for_each(|(order, name)| _ = ui.selectable_value(&mut self.order, order, name));
            },
        );
        self.hides_names ^=
            widgets::tool(ui, if self.hides_names { "Show names" } else { "Hide names" }, false).clicked();
    }

    fn grid(&mut self, ui: &mut Ui, wall: &Wall) -> Option<ClassCommand> {
        let mut places: Vec<usize> = (0..wall.seats.len()).collect();
        match self.order {
            Order::Seat => {}
            Order::Name => places.sort_by_cached_key(|&place| natural_order(&wall.seats[place].label)),
            Order::Cause => places
                .sort_by_cached_key(|place| wall.groups.iter().position(|it| it.members.contains(place))),
        }
        self.thumbnails
            .retain(|index, _| wall.seats.iter().any(|seat| seat.index == *index && seat.has_work));
        let room = ui.available_size() - vec2(2.0 * theme::PADDING, GAP);
        let width = |columns: usize| (room.x + GAP) / columns as f32 - GAP;
        let height = |columns: usize| width(columns) + CAPTION_HEIGHT + GAP;
        let fits = |&columns: &usize| {
            width(columns) <= *CARD_WIDTHS.end()
                && places.len().div_ceil(columns) as f32 * height(columns) <= room.y
        };
        let most = (((room.x + GAP) / (CARD_WIDTHS.start() + GAP)) as usize).max(1);
        let columns = (1..most).find(fits).unwrap_or(most);
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows: Vec<&[usize]> = places.chunks(columns).collect();
        let shown = ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            height(columns),
            rows.len(),
            |ui, range| {
                let mut chosen = None;
                for row in &rows[range] {
                    let (_, line) = ui.allocate_space(vec2(ui.available_width(), height(columns)));
                    for (column, seat) in row.iter().map(|&place| &wall.seats[place]).enumerate() {
                        let corner = line.min
                            + vec2(theme::PADDING + column as f32 * (width(columns) + GAP), GAP / 2.0);
                        let rect = Rect::from_min_size(corner, vec2(width(columns), height(columns) - GAP));
                        chosen = self.card(ui, seat, rect).or(chosen);
                    }
                }
                chosen
            },
        );
        shown.inner
    }

    fn card(&mut self, ui: &mut Ui, seat: &SeatView, rect: Rect) -> Option<ClassCommand> {
        let sense = if seat.has_work { Sense::click() } else { Sense::hover() };
        let (palette, response) =
            (Palette::of(ui), ui.interact(rect, Id::unique(("seat", seat.index)), sense));
        let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
        let mut painter = ui.painter().clone();
        painter.multiply_opacity(if seat.is_present { 1.0 } else { 0.5 });
        painter.rect_filled(
            rect,
            theme::RADIUS,
            if response.hovered() { palette.hover } else { palette.cell },
        );
        painter.rect_filled(picture, egui::CornerRadius { sw: 0, se: 0, ..theme::RADIUS }, palette.bar);
        if let Some(texture) = self.thumbnail(ui, seat) {
            let size = texture.size_vec2() * (picture.size() / texture.size_vec2()).min_elem();
            widgets::image(&painter, texture, Rect::from_center_size(picture.center(), size));
        }
        if seat.standing().is_some_and(|standing| Some(standing.id()) == self.group.as_deref()) {
            painter.rect_stroke(rect, theme::RADIUS, Stroke::new(2.0, palette.accent), StrokeKind::Outside);
        }
        let caption = caption.shrink2(vec2(8.0, 5.0));
        let flag = if seat.asks_for_help {
            "asks"
        } else if seat.is_present {
            ""
        } else {
            "away"
        };
        let flag_width = painter
            .text(caption.right_top(), Align2::RIGHT_TOP, flag, theme::bold(12.0), palette.warning)
            .width();
        let name = if self.hides_names { format!("Seat {}", seat.index + 1) } else { seat.label.clone() };
        let (word, color) = match seat.standing() {
            Some(Standing::Solved) => ("✓ solved".to_owned(), palette.success),
            Some(standing) => (standing.word().replace('_', " "), color_of(ui, standing)),
            None => (if seat.has_work { "judging…" } else { "not sharing" }.to_owned(), palette.weak),
        };
        let color = if seat.is_current { color } else { color.gamma_multiply(0.6) };
        let first =
            widgets::one_line(ui, &name, theme::body(), palette.text, caption.width() - flag_width - 4.0);
        painter.galley(caption.min, first, palette.text);
        let second = widgets::one_line(ui, &word, theme::small(), color, caption.width());
        painter.galley(caption.min + vec2(0.0, 18.0), second, color);

        let faults = seat.verdict.iter().flat_map(|verdict| &verdict.faults).cloned();
        let details =
            seat.standing().map(Standing::title).into_iter().chain(faults).collect::<Vec<_>>().join("\n");
        widgets::describe_value(
            &response,
            Role::Button,
            &format!("The work of {name}"),
            format!("{word} {flag}").trim(),
        );
        let response = response.on_hover_ui(widgets::prose_tooltip(format!("{name}\n{details}").trim()));
        response.clicked().then_some(ClassCommand::OpenAnswer { seat: seat.index, name: Some(name) })
    }

    fn thumbnail(&mut self, ui: &Ui, seat: &SeatView) -> Option<&TextureHandle> {
        let verdict = seat.verdict.as_ref()?;
        if self.thumbnails.get(&seat.index).is_none_or(|(shown, _)| !Arc::ptr_eq(shown, verdict)) {
            let texture = verdict
                .thumbnail
                .as_ref()
                .and_then(|it| widgets::texture(ui.ctx(), it, TextureOptions::LINEAR));
            self.thumbnails.insert(seat.index, (Arc::clone(verdict), texture));
        }
        self.thumbnails[&seat.index].1.as_ref()
    }
}
