//! The bar under the shader: whose values these are, the watched expression, and a loop's turns.

use egui::{Align, Label, Layout, RichText, TextEdit, Ui, UiBuilder, vec2};

use super::{Live, invocation};
use crate::{
    counts::counted,
    preset::Stage,
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, subject: Option<&str>, obstacle: Option<&str>) {
    row(ui, "watch", |ui| {
        let is_compute = cx.view.tabs.stage == Stage::Compute && invocation::counts(cx).is_some();
        if let Some(subject) = subject.or(is_compute.then_some("invocation")) {
            ui.label(RichText::new(subject).color(Palette::of(ui).weak));
        }
        if is_compute {
            invocation::cell(ui, cx);
        }
        watch(ui, &mut cx.view.live);
    });
    let live = &mut cx.view.live;
    let loops: Vec<(usize, (u32, u32))> = live.run().map_or(Vec::new(), |run| {
        run.loops.iter().copied().enumerate().filter(|(_, (_, turns))| *turns > 0).collect()
    });
    if !loops.is_empty() {
        row(ui, "turns", |ui| turns(ui, live, &loops));
    }
    if let Some(text) = obstacle.map(str::to_owned).or_else(|| trouble(live)) {
        row(ui, "trouble", |ui| {
            let job = widgets::prose_in(theme::small(), Palette::of(ui).warning, &text, |_| None);
            ui.add(Label::new(job).truncate());
        });
    }
}

/// Takes a row off the bottom of `ui`.
fn row(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) {
    let whole = ui.max_rect();
    let (above, rect) = whole.split_top_bottom_at_y((whole.bottom() - theme::HEADER_HEIGHT).max(whole.top()));
    ui.painter().rect_filled(rect, 0, Palette::of(ui).bar);
    let inner = UiBuilder::new().id_salt(name).max_rect(rect.shrink2(vec2(theme::PADDING, 0.0)));
    content(&mut ui.new_child(inner.layout(Layout::left_to_right(Align::Center))));
    ui.set_max_height(above.height());
}

fn trouble(live: &Live) -> Option<String> {
    let of_colors = live.colors.result().and_then(|colors| colors.as_ref().err());
    let reading = live.reading.result();
    let text = match reading.map(|reading| (&reading.run, &reading.complaint)) {
        Some((Err(why), _)) => format!("No values: {why}"),
        Some((_, Some(why))) => format!("Cannot watch: {why}"),
        Some((Ok(run), _)) if run.cut_short => {
            "This shader is slow, so only its first values are shown".into()
        }
        _ => format!("Cannot watch: {}", of_colors?),
    };
    // Drivers open a quotation with a backtick, and close it with an apostrophe.
    Some(text.replace('\'', "`"))
}

fn watch(ui: &mut Ui, live: &mut Live) {
    let palette = Palette::of(ui);
    let field = TextEdit::singleline(&mut live.watches[live.shader.1 as usize])
        .id(egui::Id::unique("watch"))
        .font(theme::mono())
        .background_color(palette.cell)
        .hint_text(RichText::new("watch an expression").font(theme::body()).color(palette.faint))
        .desired_width((0.45 * ui.available_width()).max(ui.available_width().clamp(20.0, 160.0)));
    widgets::name(&ui.add(field), "Watch");
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if live.shader.1 == Stage::Fragment && (live.as_color || !live.watch().is_empty()) {
            let tip = "Show the expression at every pixel of the picture";
            live.as_color ^= widgets::tool(ui, "As colour", live.as_color).on_hover_text(tip).clicked();
        }
        let is_watched = !live.watch().is_empty()
            && live.reading.result().is_some_and(|r| r.watch == live.watch() && r.complaint.is_none());
        if let Some(run) = live.run().filter(|_| is_watched) {
            let text = run.watched.as_ref().map_or("not reached".to_owned(), ToString::to_string);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(text).font(theme::mono())).truncate());
            });
        }
    });
}

/// `loops` are those that ran: each one's place among all, its line and its turns.
fn turns(ui: &mut Ui, live: &mut Live, loops: &[(usize, (u32, u32))]) {
    let (chosen, (line, count)) =
        *loops.iter().find(|(place, _)| *place == live.chosen_loop).unwrap_or(&loops[0]);
    let mut choice = (chosen, live.turn.filter(|&nth| chosen == live.chosen_loop && nth < count));
    let title = format!("loop at line {line}");
    if loops.len() == 1 {
        ui.label(RichText::new(title).color(Palette::of(ui).weak));
    } else {
        let button = widgets::quiet_button(ui, &format!("{title} ▾"));
        widgets::menu(widgets::name(&button, "Choose a loop"), 160.0, |ui| {
            for &(place, (line, count)) in loops {
                if ui.button(format!("line {line}, {}", counted(count as usize, "turn"))).clicked() {
                    choice = (place, None);
                }
            }
        });
    }
    let stepper =
        widgets::Stepper { name: "Turn of the loop", noun: "turn", count: count as usize, first: 0 };
    let place = stepper.show(ui, choice.1.unwrap_or(count) as usize) as u32;
    choice.1 = Some(place).filter(|&place| place < count);
    if (live.chosen_loop, live.turn) != choice {
        (live.chosen_loop, live.turn) = choice;
        ui.request_repaint();
    }
}
