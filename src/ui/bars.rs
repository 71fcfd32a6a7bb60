//! The menu bar, and the status line.

use std::path::PathBuf;

use egui::{
    Align, Button, Frame, Label, Layout, Margin, Panel, Rect, RichText, Stroke, ThemePreference, Ui,
    UiBuilder, vec2,
};

use super::{
    Workbench,
    class::Classroom,
    command::Command,
    files::{Files, Given},
    funnel::funnel,
    layout, presenting,
    theme::{self, Palette},
    view::RunView,
    widgets,
};
use crate::{document::Status, export::Language};

/// In a narrower bar, the program's name gives its room to the buttons.
const LEAST_FOR_NAME: f32 = 800.0;

pub fn menu_bar(
    ui: &mut Ui,
    bench: &Workbench,
    panes: &layout::Layout,
    recent: &[PathBuf],
    class: &Classroom,
) -> Option<Command> {
    let palette = Palette::of(ui);
    let mut chosen = None;
    Panel::top("menu bar").exact_size(40.0).frame(bar_frame(palette)).show_separator_line(false).show(
        ui,
        |ui| {
            let bar = ui.max_rect();
            ui.painter().hline(
                bar.expand(theme::PADDING).x_range(),
                bar.bottom() - 0.5,
                Stroke::new(1.0, palette.line),
            );
            let mut row = ui.new_child(
                UiBuilder::new().max_rect(bar.shrink2(vec2(0.0, (bar.height() - theme::CELL_HEIGHT) / 2.0))),
            );
            egui::MenuBar::new().ui(&mut row, |ui| {
                if bar.width() > LEAST_FOR_NAME {
                    ui.label(RichText::new("Vertexlab").font(theme::bold(13.0)).strong());
                }
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.spacing_mut().button_padding.x = 8.0;
                ui.add_space(8.0);
                menus(ui, bench, panes, recent, class, &mut chosen);
                ui.add_space(12.0);
                chosen = layout::switch(ui, bench.view.layout).or(chosen.take());
                let left = ui.cursor().left();
                let right = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    // The checkpoints make do with the room that is left.
                    chosen = class.status(ui, ui.available_width() < 300.0).or(chosen.take());
                    ui.add_space(6.0);
                    chosen = presenting::controls(ui, panes, bench).or(chosen.take());
                    if let Some(run) = &bench.view.run {
                        chosen = run_controls(ui, run, bench.is_edited).or(chosen.take());
                    }
                    ui.cursor().right()
                });
                title(ui, bench, bar, left + 12.0..=right.inner - 12.0);
            });
        },
    );
    chosen
}

fn bar_frame(palette: &Palette) -> Frame {
    Frame::NONE.fill(palette.bar).inner_margin(Margin::symmetric(theme::PADDING as i8, 0))
}

fn menus(
    ui: &mut Ui,
    bench: &Workbench,
    panes: &layout::Layout,
    recent: &[PathBuf],
    class: &Classroom,
    chosen: &mut Option<Command>,
) {
    let mut of_panes = None;
    let mut item = |ui: &mut Ui, label: &str, command: Command, enabled: bool| {
        let button = Button::new(label).shortcut_text(command.shortcut(ui.ctx()).unwrap_or_default());
        if widgets::name(&ui.add_enabled(enabled, button), label).clicked() {
            *chosen = Some(command);
            ui.close();
        }
    };
    let weak = Palette::of(ui).weak;
    let menu = |ui: &mut Ui, title: &str, content: &mut dyn FnMut(&mut Ui)| {
        ui.menu_button(RichText::new(title).color(weak), |ui| {
            widgets::menu_style(ui, 200.0);
            content(ui);
        });
    };
    menu(ui, "File", &mut |ui| {
        item(ui, "New", Command::New, true);
        item(ui, "Open…", Command::Open, true);
        item(ui, "Open a folder as a course…", Command::OpenCourse, true);
        item(ui, "Run a program…", Command::AskToRun, true);
        ui.add_enabled_ui(!recent.is_empty(), |ui| {
            submenu(ui, "Open recent", |ui| {
                for path in recent {
                    let command = Command::OpenGiven(Given::Files(vec![path.clone()]));
                    item(ui, &path.display().to_string(), command, true);
                }
            });
        });
        item(ui, "Add an image…", Command::PickImages(None), true);
        ui.separator();
        item(ui, "Save", Command::Save, true);
        item(ui, "Save As…", Command::SaveAs, true);
        submenu(ui, "Share", |ui| {
            item(ui, "Save as one file…", Command::Pack, true);
            item(ui, "Copy the preset as text", Command::CopyPreset, true);
            ui.separator();
            item(ui, "Save or copy the picture…", Command::SavePicture, true);
            item(ui, "Record…", Command::Record, true);
        });
        submenu(ui, "Export", |ui| {
            for language in Language::ALL {
                item(ui, &format!("{}…", language.product()), Command::Export(language), true);
            }
        });
        item(ui, "Grade a folder of answers…", Command::Grade, true);
        item(ui, "Grade a zip of answers…", Command::GradeZip, true);
        ui.separator();
        item(ui, "Quit", Command::Quit, true);
    });
    menu(ui, "Edit", &mut |ui| {
        item(ui, "Undo", Command::Undo, bench.document().history().can_undo());
        item(ui, "Redo", Command::Redo, bench.document().history().can_redo());
        ui.separator();
        item(ui, "Set a checkpoint", Command::SetCheckpoint, true);
        item(ui, "Back to the last checkpoint", Command::LastCheckpoint, !bench.checkpoints().is_empty());
        item(ui, "Turn the checkpoints into steps", Command::MakeSteps, bench.can_make_steps());
        ui.separator();
        item(ui, "Notes, steps and exercise", Command::Write, bench.view.study.may_write);
    });
    menu(ui, "View", &mut |ui| {
        let themes = [
            (ThemePreference::System, "System theme"),
            (ThemePreference::Dark, "Dark"),
            (ThemePreference::Light, "Light"),
        ];
        for (theme, label) in themes {
            if ui.radio(ui.ctx().options(|options| options.theme_preference) == theme, label).clicked() {
                ui.ctx().set_theme(theme);
                ui.close();
            }
        }
        ui.separator();
        item(ui, "Zoom in", Command::ZoomIn, true);
        item(ui, "Zoom out", Command::ZoomOut, true);
        item(ui, "Actual size", Command::ActualSize, true);
        ui.separator();
        let explaining =
            if bench.explainer.switched_off { "Explain mistakes" } else { "Stop explaining mistakes" };
        item(ui, explaining, Command::SwitchExplaining, true);
        item(ui, "Play or pause", Command::PlayOrPause, true);
        ui.separator();
        submenu(ui, "Panes", |ui| of_panes = layout::pane_choice(ui, panes, &bench.view));
        item(ui, "Move a pane…", Command::AskToMovePane, !bench.view.projection.code_over_picture);
        item(ui, "Reset the panes", Command::ResetLayout, true);
        if ui.checkbox(&mut !bench.view.keeps_layout, "Choose the layout that fits").changed() {
            of_panes = Some(Command::SwitchKeepingLayout);
        }
        ui.separator();
        item(ui, "Start or stop presenting", Command::Present, true);
        item(ui, "Code over the picture", Command::CodeOverPicture, true);
        submenu(ui, "Projector", |ui| {
            of_panes = presenting::projector::choice(ui, panes, &bench.view.projection).or(of_panes.take());
        });
        item(ui, "Full screen", Command::FullScreen, true);
    });
    let wants_gallery = ui.button(RichText::new("Lessons").color(weak)).clicked();
    menu(ui, "Class", &mut |ui| {
        class.menu().into_iter().for_each(|(label, command)| item(ui, label, command.into(), true));
    });
    menu(ui, "Help", &mut |ui| {
        item(ui, "How Vertexlab works", Command::Help, true);
        item(ui, "Test this computer", Command::Doctor, true);
    });
    *chosen = wants_gallery.then_some(Command::Gallery).or(of_panes).or(chosen.take());
}

fn submenu(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    egui::containers::menu::SubMenuButton::from_button(Button::new(title).right_text("▸")).ui(ui, |ui| {
        widgets::menu_style(ui, 200.0);
        content(ui);
    });
}

/// In the middle of the bar where there is room, and otherwise in whatever room there is.
fn title(ui: &mut Ui, bench: &Workbench, bar: Rect, room: std::ops::RangeInclusive<f32>) {
    let document = bench.document();
    let text = format!("{}{}", document.name(), if bench.is_edited { " •" } else { "" });
    let (left, right) = room.into_inner();
    if right - left < theme::CELL_HEIGHT {
        return;
    }
    let galley = widgets::one_line(ui, &text, theme::bold(13.0), Palette::of(ui).text, right - left);
    let x = (bar.center().x - galley.size().x / 2.0).min(right - galley.size().x).max(left);
    let rect = Rect::from_min_size([x, bar.center().y - galley.size().y / 2.0].into(), galley.size());
    let label = ui.place(rect, Label::new(galley));
    if let Some(path) = document.path() {
        label.on_hover_text(path.display().to_string());
    }
}

/// Laid out from the right.
fn run_controls(ui: &mut Ui, run: &RunView, is_edited: bool) -> Option<Command> {
    let palette = Palette::of(ui);
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.x = 6.0;
    let again = if run.is_outdated {
        widgets::primary_button(ui, "Run again")
    } else {
        widgets::quiet_button(ui, "Run again")
    };
    let another = widgets::quiet_button(ui, "Take another frame");
    let (verdict, color, tip) = match &run.report.verdict {
        _ if run.is_outdated => {
            ("The program has changed", palette.warning, "Run it again to see what it does now".to_owned())
        }
        _ if is_edited => ("Edited here", palette.weak, "Your edits do not reach the program".to_owned()),
        Ok(()) => (
            "✓ Same picture as the program",
            palette.success,
            "The program's own frame looks the same".to_owned(),
        ),
        Err(why) => {
            ("Not the same picture", palette.warning, format!("Compared with the program's own frame: {why}"))
        }
    };
    ui.add(Label::new(RichText::new(verdict).color(color)).truncate()).on_hover_text(tip);
    again.clicked().then_some(Command::RunAgain).or(another.clicked().then_some(Command::AnotherFrame))
}

pub fn has_message(bench: &Workbench, files: &Files) -> bool {
    let failure = bench.journal.failure().or(bench.autosave.failure());
    failure.is_some()
        || files.loader().was_cancelled()
        || files.loader().progress().is_some()
        || files.trouble().or(files.notice()).is_some()
}

pub fn reserve_status_bar(ui: &mut Ui) -> Rect {
    let panel = Panel::bottom("status bar").exact_size(26.0).frame(bar_frame(Palette::of(ui)));
    panel.show_separator_line(false).show(ui, |ui| ui.max_rect()).inner
}

pub fn status_bar(ui: &mut Ui, bar: Rect, bench: &Workbench, files: &Files) {
    let palette = Palette::of(ui);
    let mut ui = ui.new_child(
        UiBuilder::new().id_salt("status").max_rect(bar).layout(Layout::left_to_right(Align::Center)),
    );
    ui.set_clip_rect(bar.expand2(vec2(theme::PADDING, 0.0)));
    ui.painter().hline(ui.clip_rect().x_range(), bar.top() + 0.5, Stroke::new(1.0, palette.line));
    let text = |text: &str, color| Label::new(RichText::new(text).small().color(color)).truncate();
    ui.add(text(&funnel(bench), if bench.tracer.is_current() { palette.weak } else { palette.faint }));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 24.0;
        ui.add(text(bench.about().map_or("", |about| &about.name), palette.weak));
        if let Some(failure) = bench.journal.failure() {
            ui.add(text(&format!("Progress is not remembered. Cannot write to {failure}"), palette.error));
        } else if let Some(failure) = bench.autosave.failure() {
            ui.add(text(
                &format!("Edits would not survive a crash. Cannot write to {failure}"),
                palette.error,
            ));
        } else if let Some(progress) = files.loader().progress() {
            let Status { doing, share } = progress.status();
            let cancel = ui.add(Button::new(RichText::new("Cancel").small()).small());
            if widgets::name(&cancel, "Cancel loading").clicked() {
                progress.cancel();
            }
            ui.add(text(
                &share.map_or(format!("{doing}…"), |share| format!("{doing}: {:.0}%", 100.0 * share)),
                palette.text,
            ));
        } else if files.loader().was_cancelled() {
            if ui.add(Button::new(RichText::new("Load again").small()).small()).clicked() {
                files.loader().resume();
                ui.ctx().request_repaint();
            }
            ui.add(text("Loading was cancelled", palette.text));
        } else if let Some(trouble) = files.trouble() {
            ui.add(text(trouble, palette.error));
        } else if let Some(notice) = files.notice() {
            ui.add(text(notice, palette.text));
        }
    });
}
