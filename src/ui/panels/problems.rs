//! What is wrong with the preset: a card for each cause, with its fix.

use egui::{CursorIcon, Frame, Id, Label, Margin, Sense, TextureOptions, Ui};

use super::InputColors;
use crate::{
    explain::Finding,
    glsl::Severity,
    preset::Field,
    scene::Picture,
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

const MOST_CARDS: usize = 50;

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let explainer = cx.explainer;
    if explainer.is_withheld && cx.judge.has_passed() {
        return super::empty(ui, "The work passes every check.");
    }
    if explainer.is_withheld {
        return widgets::padded_scroll(ui, 0.0, |ui| {
            let hint = "In an exercise, finding the cause is your part. Asking may give the answer away.";
            widgets::hint(ui, hint);
            cx.view.study.wants_causes = ui.button("Tell me what is wrong").clicked();
        });
    }
    let allowed = cx.draft.draws.get(cx.view.tabs.draw).map_or(Vec::new(), |draw| draw.allow.clone());
    widgets::padded_scroll(ui, 0.0, |ui| {
        for (index, finding) in explainer.findings().iter().enumerate().take(MOST_CARDS) {
            ui.push_id(index, |ui| card(ui, cx, finding, explainer.is_current()));
        }
        if explainer.findings().is_empty() {
            without_findings(ui, cx, !allowed.is_empty());
        }
        if cx.view.study.is_solving(cx.draft) {
            cx.view.study.wants_causes = !widgets::quiet_button(ui, "Stop telling me").clicked();
        }
        for rule in &allowed {
            ui.horizontal_wrapped(|ui| {
                widgets::hint(ui, &format!("This draw allows `{rule}`."));
                if widgets::name(&ui.button("Check it again"), &format!("Check {rule} again")).clicked() {
                    cx.draft.draws[cx.view.tabs.draw].allow.retain(|other| other != rule);
                }
            });
        }
    });
}

/// What the pane says with no findings. It vouches only for what was looked at, and never against an exercise's verdict.
fn without_findings(ui: &mut Ui, cx: &PanelContext<'_>, allows_some: bool) {
    let (explainer, judge) = (cx.explainer, cx.judge);
    if let Some(why) = cx.why_no_picture() {
        widgets::hint(ui, why);
        return;
    }
    if let Some(fault) = judge.faults().next() {
        widgets::hint(ui, "OpenGL has no complaint, but the work is not the goal yet.");
        ui.add(Label::new(widgets::prose(ui, &fault.message, |_| None)).wrap());
        return;
    }
    let awaits_verdict = !judge.is_current() && !judge.has_passed();
    let text = match () {
        () if awaits_verdict || !(explainer.has_looked() || explainer.is_current()) => return,
        () if explainer.switched_off => {
            "OpenGL has no complaint. Explaining is switched off in the View menu."
        }
        () if !explainer.has_looked() => "OpenGL has no complaint. The picture is too slow to look for more.",
        () if allows_some => "Nothing else looks wrong.",
        () => "Nothing looks wrong.",
    };
    widgets::hint(ui, text);
}

/// The editor shows it too. `is_current` says whether the finding is about the preset as it is now.
pub(super) fn card(ui: &mut Ui, cx: &mut PanelContext<'_>, finding: &Finding, is_current: bool) {
    let (palette, preset) = (Palette::of(ui), cx.scene.preset());
    let draw = finding.at.index_in(Field::DRAWS).filter(|&draw| draw < preset.draws.len());
    let colors = InputColors::of(ui, cx.plan, draw.unwrap_or(cx.view.tabs.draw));
    let color_of = |word: &str| colors.get(word);
    let margin = Margin { left: 14, right: 10, top: 7, bottom: 9 };
    let frame = Frame::NONE.fill(palette.cell).corner_radius(theme::RADIUS).inner_margin(margin);
    let card = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        // The colour of the edge is never all that tells a note from a mistake.
        let kind = if finding.severity == Severity::Note { "Note: " } else { "" };
        let draw_label =
            draw.filter(|_| preset.draws.len() > 1).map(|draw| format!(" ({})", preset.draw_label(draw)));
        let title = format!("{kind}{}{}", finding.title, draw_label.unwrap_or_default());
        let title = widgets::prose_in(theme::bold(13.0), palette.strong, &title, color_of);
        let title = ui.add(Label::new(title).wrap().sense(Sense::click()));
        title.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Link, true, finding.title.replace('`', ""))
        });
        if title.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Go to where it is").clicked() {
            match call_of(cx, finding) {
                Some(row) => cx.view.go_to_call(row),
                None => cx.view.go_to(finding.at.clone(), finding.line),
            }
        }
        ui.add(Label::new(widgets::prose(ui, &finding.detail, color_of)).wrap().selectable(true));
        if cx.explainer.is_withheld {
            return;
        }
        ui.add_space(4.0);
        if buttons(ui, cx, finding, draw, is_current) {
            ui.add_space(4.0);
            ui.add(Label::new(widgets::prose(ui, finding.rule.why, color_of)).wrap());
            for consequence in &finding.consequences {
                widgets::hint(ui, &format!("It also causes this: {consequence}"));
            }
        }
    });
    let edge = card.response.rect.with_max_x(card.response.rect.left() + 3.0);
    ui.painter().rect_filled(edge, theme::RADIUS, palette.severity(finding.severity));
}

/// The row of the recorded call that a finding is about.
fn call_of(cx: &PanelContext<'_>, finding: &Finding) -> Option<usize> {
    let rows = &cx.view.run.as_ref()?.report.calls.rows;
    rows.iter().position(|row| row.mistake.as_ref() == Some(&finding.title))
}

/// The recorded call that has set a finding's field, and its place in the program. A shader has lines of its own.
fn origin_of(cx: &PanelContext<'_>, finding: &Finding) -> Option<(usize, String)> {
    let calls = &cx
        .view
        .run
        .as_ref()
        .filter(|_| finding.at.shader().is_none() && call_of(cx, finding).is_none())?
        .report
        .calls;
    let row = calls.row_giving(&finding.at)?;
    let place = calls.rows[row].place.as_ref()?;
    let file = place.file.label.rsplit(['/', '\\']).next()?;
    Some((row, format!("{file}:{}", place.line)))
}

/// A card's buttons: its fix, Why? and I meant it. Says whether Why? has unfolded the reason.
fn buttons(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    finding: &Finding,
    draw: Option<usize>,
    is_current: bool,
) -> bool {
    let why = ui.scope_id().with(("why", finding.rule.id, &finding.at));
    let mut is_open = ui.data(|data| data.get_temp(why)).unwrap_or(false);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Palette::of(ui).hover;
        // A fix belongs to the preset that was explained. It greys out only under the pointer, so that it does not blink.
        if !is_current && ui.rect_contains_pointer(ui.max_rect()) {
            ui.disable();
        }
        // A program's mistake is mended in the program, and gone after the next run.
        if let Some(row) = call_of(cx, finding) {
            if widgets::primary_button(ui, "Go to the call").clicked() {
                cx.view.go_to_call(row);
            }
        } else if let Some(fix) = &finding.fix {
            let button = widgets::primary_button(ui, &fix.label.replace('`', ""));
            if button.clicked() && is_current {
                fix.apply(cx.draft);
                cx.view.tabs.show_change(cx.scene.preset(), cx.draft);
            } else if (button.hovered() || button.has_focus()) && is_current {
                preview(ui, cx, fix.preview.as_ref(), "With the fix, it looks like this.", button.id);
            }
        }
        if let Some((row, place)) = origin_of(cx, finding)
            && ui.button(format!("Go to {place}")).on_hover_text("Where your program does this").clicked()
        {
            cx.view.go_to_call(row);
        }
        if finding.pixels.is_some() {
            let button = ui.button("Show those pixels");
            if button.clicked() {
                button.request_focus();
            }
            if (button.hovered() || button.has_focus()) && is_current {
                preview(ui, cx, finding.pixels.as_ref(), "It reaches the pixels in magenta.", button.id);
            }
        }
        is_open = !cx.explainer.switched_off && (is_open ^ ui.button("Why?").clicked());
        // A finding at a buffer or the camera is allowed by the draw on show.
        let owner = cx.draft.draws.get_mut(draw.unwrap_or(cx.view.tabs.draw));
        if let Some(owner) =
            owner.filter(|_| finding.severity == Severity::Warning && !cx.explainer.switched_off)
            && widgets::quiet_button(ui, "I meant it").on_hover_text("Allow this in this draw").clicked()
            && !owner.allow.iter().any(|rule| rule == finding.rule.id)
        {
            owner.allow.push(finding.rule.id.to_owned());
        }
    });
    ui.data_mut(|data| data.insert_temp(why, is_open));
    is_open
}

fn preview(ui: &Ui, cx: &mut PanelContext<'_>, picture: Option<&Picture>, caption: &'static str, button: Id) {
    let Some(picture) = picture else { return };
    let key = button.with(cx.explainer.answered);
    cx.view.viewport.preview(key, caption, || {
        ui.request_repaint();
        widgets::texture(ui.ctx(), picture, TextureOptions::NEAREST)
    });
}
