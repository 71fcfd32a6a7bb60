//! Beside the wall: the link, the poll, and where the class is.

use std::time::Duration;

use egui::{Align2, Color32, Frame, Label, Panel, Rect, RichText, Role, Sense, Ui, vec2};

use super::{ClassCommand, Display, Teacher, invitation, wall};
use crate::{
    class::{
        Wall,
        protocol::{self, Poll},
    },
    ui::{
        Workbench,
        command::Command,
        theme::{self, Palette},
        widgets,
    },
};

const WIDTH: f32 = 360.0;
const QR_SIDE: f32 = 124.0;

pub fn panel(ui: &mut Ui, teacher: &mut Teacher, bench: &Workbench) -> Option<Command> {
    let panel =
        Panel::right("class overview").exact_size(WIDTH.min(0.5 * ui.available_width())).resizable(false);
    let shown = panel.frame(Frame::NONE.fill(Palette::of(ui).panel)).show(ui, |ui| {
        let mut chosen = None;
        widgets::footer(ui, "class buttons", Palette::of(ui).bar, |ui| chosen = buttons(ui, teacher));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            wall::header(ui, "Join", |ui| {
                chosen = widgets::tool(ui, "End the class", false)
                    .clicked()
                    .then_some(ClassCommand::AskToEnd)
                    .or(chosen.take());
            });
            chosen = padded(ui, |ui| join(ui, teacher, bench)).or(chosen.take());
            if let Some(poll) =
                Poll::about(bench.own_document().preset(), bench.step() + 1).filter(|_| !bench.is_visiting())
            {
                wall::header(ui, "Predictions", |_| {});
                padded(ui, |ui| votes(ui, &poll, &teacher.host.tally(&poll)));
            }
            wall::header(ui, "Where the class is", |ui| time_since_handout(ui, teacher));
            chosen = padded(ui, |ui| groups(ui, teacher)).or(chosen.take());
        });
        chosen
    });
    shown.inner.map(Into::into)
}

fn buttons(ui: &mut Ui, teacher: &Teacher) -> Option<ClassCommand> {
    let has_answers = teacher.host.wall().seats.iter().any(|seat| seat.has_work);
    let row = ui.horizontal_wrapped(|ui| {
        let collect = ui.add_enabled(has_answers, egui::Button::new("Collect all answers…"));
        let back = ui.button("Back to my screen").clicked().then_some(ClassCommand::Back);
        collect.clicked().then_some(ClassCommand::Collect).or(back)
    });
    row.inner
}

fn padded<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    Frame::NONE.inner_margin(vec2(theme::PADDING, 6.0)).show(ui, content).inner
}

fn join(ui: &mut Ui, teacher: &mut Teacher, bench: &Workbench) -> Option<ClassCommand> {
    let (link, mut chosen) = (teacher.link().clone(), None);
    ui.horizontal_top(|ui| {
        let (_, room) = ui.allocate_space(vec2(QR_SIDE, QR_SIDE));
        invitation::qr_code(ui, &link.to_string(), room);
        ui.vertical(|ui| {
            widgets::hint(ui, "In a browser, or in Class › Join");
            let text =
                RichText::new(invitation::on_two_lines(&link.to_string())).font(theme::mono()).strong();
            widgets::describe_value(
                &ui.add(Label::new(text).wrap()),
                Role::Link,
                "The link",
                &link.to_string(),
            );
            if ui.button("Copy the link").clicked() {
                ui.ctx().copy_text(link.to_string());
            }
            if ui
                .button(if teacher.projects_link {
                    "Take off the projector"
                } else {
                    "Show on the projector"
                })
                .clicked()
            {
                teacher.projects_link = !teacher.projects_link && bench.view.projection.is_on;
                chosen = (!bench.view.projection.is_on).then_some(ClassCommand::Display(Display::Link));
                ui.request_repaint();
            }
        });
    });
    let (name, _) = link.host();
    if name == "localhost" || name.parse().is_ok_and(|address: std::net::IpAddr| address.is_loopback()) {
        widgets::paragraph(
            ui,
            "This link works only on this computer.",
            theme::small(),
            Palette::of(ui).warning,
        );
    } else if !link.is_encrypted() {
        widgets::hint(ui, "The link is not encrypted: others on this network could read what is sent.");
    }
    if teacher.host.links.len() > 1 {
        widgets::menu(&widgets::quiet_button(ui, "Another address of this computer ▾"), 200.0, |ui| {
            for (index, link) in teacher.host.links.iter().enumerate() {
                widgets::code_option(ui, &mut teacher.link, index, link.host().0);
            }
        });
    }
    chosen
}

/// It does not say which is right, since the class may be looking.
fn votes(ui: &mut Ui, poll: &Poll<'_>, tally: &[usize]) {
    widgets::paragraph(ui, &poll.asked.question, theme::body(), Palette::of(ui).text);
    for (choice, &count) in poll.asked.choices.iter().zip(tally) {
        count_row(ui, choice, [count, tally.iter().sum()], Palette::of(ui).accent, None);
    }
}

fn time_since_handout(ui: &mut Ui, teacher: &Teacher) {
    let Some(handout) = teacher.host.handout() else { return };
    let seconds = (protocol::now() - handout.since) as u64;
    ui.add_space(widgets::TAB_PADDING);
    ui.label(
        RichText::new(format!("{}:{:02} since handed out", seconds / 60, seconds % 60))
            .color(Palette::of(ui).weak),
    );
    ui.ctx().request_repaint_after(Duration::from_secs(1));
}

fn groups(ui: &mut Ui, teacher: &mut Teacher) -> Option<ClassCommand> {
    let (Wall { seats, groups }, view, mut chosen) = (teacher.host.wall(), &mut teacher.wall, None);
    let sharing = groups.iter().map(|group| group.members.len()).sum();
    for group in &groups {
        let color = seats[group.members[0]].standing().map_or(Color32::GRAY, |it| wall::color_of(ui, it));
        let is_chosen = view.group.as_ref() == Some(&group.id);
        if count_row(ui, &group.title, [group.members.len(), sharing], color, Some(is_chosen)) {
            view.group = Some(group.id.clone()).filter(|_| !is_chosen);
        }
    }
    let joined = teacher.host.joined();
    widgets::hint(ui, &format!("{joined} joined, and {sharing} share their work."));
    ui.add_space(4.0);
    if let Some(group) = groups.iter().find(|group| Some(&group.id) == view.group.as_ref()) {
        let with_work: Vec<_> =
            group.members.iter().map(|&place| &seats[place]).filter(|seat| seat.has_work).collect();
        let label = if with_work.len() > 1 {
            format!("Show one of the {}, unnamed", with_work.len())
        } else {
            "Show it, unnamed".into()
        };
        if !with_work.is_empty() && widgets::primary_button(ui, &label).clicked() {
            // The order of the seats would tell the class whose it is.
            let seat = with_work[getrandom::u32().unwrap_or(0) as usize % with_work.len()].index;
            chosen = Some(ClassCommand::OpenAnswer { seat, name: None });
        }
    }
    chosen
}

/// Words, a count, and a bar of its share. With `is_chosen` it is a button, and says whether it was clicked.
fn count_row(
    ui: &mut Ui,
    title: &str,
    [count, total]: [usize; 2],
    color: Color32,
    is_chosen: Option<bool>,
) -> bool {
    let palette = Palette::of(ui);
    let mut job = widgets::prose_in(theme::body(), palette.text, title, |_| None);
    (job.wrap.max_width, job.wrap.max_rows) = (ui.available_width() - 56.0, 3);
    let galley = ui.painter().layout_job(job);
    let sense = if is_chosen.is_some() { Sense::click() } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), galley.size().y + 22.0), sense);
    if is_chosen.is_some_and(|is_chosen| is_chosen || response.hovered()) {
        ui.painter().rect_filled(rect, theme::RADIUS, palette.tint(palette.accent));
    }
    let inner = rect.shrink2(vec2(10.0, 6.0));
    ui.painter().galley(inner.min, galley, palette.text);
    ui.painter().text(inner.right_top(), Align2::RIGHT_TOP, count, theme::bold(13.0), palette.strong);
    let bar = inner.with_min_y(inner.bottom() - 5.0);
    ui.painter().rect_filled(bar, 2, palette.hover);
    let filled = vec2(bar.width() * count as f32 / total.max(1) as f32, bar.height());
    ui.painter().rect_filled(Rect::from_min_size(bar.min, filled), 2, color);
    let role = if is_chosen.is_some() { Role::Button } else { Role::Meter };
    widgets::describe_value(&response, role, &format!("{count}: {title}"), "");
    response.clicked()
}
