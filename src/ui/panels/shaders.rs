//! Pane 4: the chosen draw's GLSL, a stage to a tab, and under those a tab for each included file.

use egui::{Event, Id, Label, RichText, Ui, UiBuilder};

use super::{InputColors, problems, why_no_vertices};
use crate::{
    explain::{self, Finding},
    glsl::{Dialect, Severity},
    import,
    preset::{Choice, FieldPath, LayoutKind, Mode, Preset, Source, Stage},
    ui::{
        editor::{self, CodeEditor, Findings, Home, Mark, Request, Shader},
        live,
        panel_context::PanelContext,
        stages, starter,
        theme::{self, Palette},
        widgets::{self, Tab},
    },
};

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return };
    let (preset, palette) = (cx.scene.preset(), Palette::of(ui));
    for &stage in Stage::ALL {
        let draw = &preset.draws[index];
        if draw.source(stage).is_none() {
            let label = match stage {
                _ if draw.source(Stage::Vertex).is_none() => continue,
                Stage::Geometry if draw.tess_evaluation.is_none() => "+ Geometry",
                Stage::TessEvaluation if matches!(draw.mode, Mode::Patches(_)) => "+ Tessellation",
                _ => continue,
            };
            if widgets::tool(ui, label, false)
                .on_hover_text("Start with one that hands everything on")
                .clicked()
            {
                stages::add(cx.draft, index, stage);
                cx.view.tabs.stage = stage;
            }
            continue;
        }
        let worst = plan
            .program
            .latest
            .messages
            .iter()
            .filter(|message| message.stage == Some(stage))
            .map(|message| message.severity)
            .min();
        let tab = Tab {
            badge: worst.map(|severity| ("!".to_owned(), palette.severity(severity))),
            ..Tab::new(stage.label(), stage == cx.view.tabs.stage)
        };
        if tab.show(ui).clicked() {
            (cx.view.tabs.stage, cx.view.tabs.included) = (stage, None);
        }
        if !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute) && cx.view.tabs.stage == stage {
            let label =
                if stage == Stage::Geometry { "Remove the geometry shader" } else { "Remove tessellation" };
            if widgets::name(&widgets::tool(ui, "×", false).on_hover_text(label), label).clicked() {
                stages::remove(cx.draft, index, stage);
            }
        }
    }
    let Some(source) = preset.draws[index].source(cx.view.tabs.stage) else { return };
    let dialect = plan.program.latest.sources.get(cx.view.tabs.stage).and_then(|text| Dialect::of(text));
    let home = match (source, preset.follow(source)) {
        (_, Source::File(path)) => format!("This shader is the file {path}"),
        (Source::Shared(name), _) => format!("This shader is shared between draws, as {name}"),
        _ => "This shader is stored in the preset".to_owned(),
    };
    widgets::tools(ui, |ui| {
        ui.add_space(widgets::TAB_PADDING);
        // Data has the draws' own tabs in sight.
        if preset.draws.len() > 1 && cx.view.layout != LayoutKind::Data {
            draw_menu(ui, preset, &mut cx.view.tabs.draw);
        }
        if let Some(dialect) = dialect.filter(|_| ui.available_width() > 140.0) {
            ui.add(Label::new(RichText::new(dialect.to_string()).color(palette.weak))).on_hover_text(home);
            ui.add_space(widgets::TAB_PADDING);
        }
        let wraps = editor::wraps(ui.ctx());
        if ui.available_width() > 46.0
            && widgets::tool(ui, "Wrap", wraps).on_hover_text("Wrap long lines").clicked()
        {
            editor::set_wraps(ui.ctx(), !wraps);
        }
    });
}

fn draw_menu(ui: &mut Ui, preset: &Preset, chosen: &mut usize) {
    let name: String = preset.draw_label(*chosen).chars().take(10).collect();
    let tool = widgets::tool(ui, &format!("{name} ▾"), true).on_hover_text("Whose shaders these are");
    widgets::menu(widgets::name(&tool, "Choose a draw"), 140.0, |ui| {
        (0..preset.draws.len())
            .for_each(|draw| _ = ui.selectable_value(chosen, draw, preset.draw_label(draw)));
    });
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else {
        return widgets::padded_scroll(ui, 0.0, |ui| {
            widgets::hint(ui, "Shaders belong to a draw, and there is none yet.");
            if widgets::quiet_button(ui, "+ Draw a triangle").clicked() {
                starter::add_draw(cx.draft);
            }
        });
    };
    let (preset, stage) = (cx.scene.preset(), cx.view.tabs.stage);
    let Some(source) = preset.draws[index].source(stage) else {
        return widgets::padded_scroll(ui, 0.0, |ui| {
            widgets::hint(ui, why_no_vertices(&preset.draws[index]).unwrap_or_default());
            if widgets::quiet_button(ui, "+ Draw a triangle after it").clicked() {
                starter::give_triangle(cx.draft, index);
            }
        });
    };
    let text = match preset.glsl(source) {
        Ok(text) => text,
        Err(why) => {
            return widgets::padded_scroll(ui, 0.0, |ui| {
                ui.label(widgets::prose(ui, &format!("This shader is missing: {why}."), |_| None));
                if ui.button("Write one here instead").clicked() {
                    cx.draft.set_glsl(index, stage, "".into());
                }
            });
        }
    };
    let shader = FieldPath::draw(index).field(stage.field());
    let uncompiled = cx.plan.is_uncompiled().then(|| cx.scene.sources(index).ok()).flatten();
    let sources = uncompiled.as_ref().unwrap_or(&plan.program.latest.sources);
    let file = file_tabs(ui, cx, &shader, source, &sources.included(stage));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(ui.available_rect_before_wrap()));
    let text = file.and_then(|file| preset.included(file).ok()).unwrap_or(text);
    let at = shader.including(file);
    let annotations = live::annotations(ui, cx, file, text);
    let earlier = preset.draws[index].stages().take_while(|(earlier, _)| *earlier != stage).last();
    let previous = earlier.and_then(|(earlier, source)| Some((earlier, &**preset.glsl(source).ok()?)));
    let editor = CodeEditor {
        id: Id::unique(&at),
        name: &file.map_or(format!("{} shader", stage.label()), |file| format!("Included file {file}")),
        shader: Some(Shader { stage, previous, home: Some(Home { preset, draw: index, file }) }),
        annotations: &annotations,
        colored_names: &if stage == Stage::Vertex {
            InputColors::of(ui, cx.plan, index).0
        } else {
            Vec::new()
        },
        first_line: 1,
        marks: &marks(cx, &at),
        go_to_line: cx
            .marks
            .destination(&at)
            .filter(|place| place.takes_keyboard)
            .map(|place| place.line.unwrap_or(1)),
        lit_line: cx.view.spaces.line().filter(|_| stage == Stage::Vertex && file.is_none()),
        look: cx.marks.guide.look(&at),
        is_over_picture: cx.view.projection.code_over_picture,
    };
    if let Some(edited) = show_with_cards(ui, cx, &editor, text, &at) {
        match file {
            Some(file) => cx.draft.set_included(file, edited.into()),
            None => match adopted(ui, preset, index, stage, &edited) {
                Some(preset) => {
                    *cx.draft = preset;
                    cx.view.show_canvas(cx.draft);
                }
                None => cx.draft.set_glsl(index, stage, edited.into()),
            },
        }
    }
    match editor.take_request(ui) {
        Some(Request::GoTo(file, line)) => cx.view.go_to(shader.including(file.as_deref()), Some(line)),
        Some(Request::Edit(preset)) => *cx.draft = *preset,
        None => {}
    }
}

/// The lines of the text at `at` that a finding or the compiler speaks of.
fn marks<'a>(cx: &PanelContext<'a>, at: &FieldPath) -> Vec<Mark<'a>> {
    let found = cx.marks.findings.iter().filter(|finding| finding.at == *at && cx.explainer.is_current());
    // The compiler often stumbles only at a later line, so its marks give way to a known cause.
    let has_cause = found.clone().any(|finding| finding.severity == Severity::Error && finding.fix.is_some());
    let said = cx.plan.shader_problems().filter(|problem| problem.at == *at && !has_cause);
    let said =
        said.filter_map(|problem| Some(Mark { line: problem.line?, severity: problem.severity, word: None }));
    found.filter_map(Mark::of).chain(said).collect()
}

/// Shows the editor of the text at `at`, with a card under each line that has a mistake.
fn show_with_cards(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    editor: &CodeEditor<'_>,
    text: &str,
    at: &FieldPath,
) -> Option<String> {
    let explainer = cx.explainer;
    // An exercise withholds causes, but not what the compiler says.
    let has_errors = cx.plan.shader_problems().any(|problem| problem.at == *at);
    let said =
        (explainer.is_withheld && has_errors).then(|| explain::unexplained(cx.scene.preset(), cx.plan));
    let all = said.as_deref().unwrap_or(explainer.findings()).iter();
    let is_here = |it: &&Finding| it.at == *at && it.line.is_some() && it.severity != Severity::Note;
    // Findings that were forgotten, as at another step, leave no cards behind.
    let is_known = match explainer.is_withheld {
        true => !cx.compiler.is_waiting(),
        false => explainer.is_current() || explainer.findings().is_empty(),
    };
    let key = Id::unique((cx.scene.revision(), explainer.answered, explainer.is_withheld));
    let findings = Findings {
        key: is_known.then_some(key),
        list: all.filter(is_here).collect(),
        card: &mut |ui, finding, is_current| problems::card(ui, cx, finding, is_current),
    };
    editor.show(ui, text, Some(findings))
}

/// The preset made fit for another playground's shader, if one was just pasted in place of all the text.
fn adopted(ui: &Ui, preset: &Preset, draw: usize, stage: Stage, edited: &str) -> Option<Preset> {
    let is_all = |event: &Event| matches!(event, Event::Paste(text) if text.split_whitespace().eq(edited.split_whitespace()));
    (stage != Stage::Compute && ui.input(|input| input.raw.events.iter().any(is_all)))
        .then(|| import::pasted_shader(preset, draw, stage, edited))?
}

/// A tab for the shader at `shader` and one for each file that it includes, if it does. Gives the chosen file.
fn file_tabs<'a>(
    ui: &mut Ui,
    cx: &mut PanelContext<'_>,
    shader: &FieldPath,
    source: &Source,
    files: &[&'a str],
) -> Option<&'a str> {
    if files.is_empty() {
        return None;
    }
    let chosen = files.iter().copied().find(|&file| cx.view.tabs.included.as_deref() == Some(file));
    let (preset, palette) = (cx.scene.preset(), Palette::of(ui));
    let problems: Vec<_> = cx.plan.shader_problems().collect();
    let (_, row) = ui.allocate_space([ui.available_width(), theme::HEADER_HEIGHT].into());
    ui.painter().hline(row.x_range(), row.bottom() - 0.5, (1.0, palette.line));
    let row = row.with_min_x(row.left() - widgets::TAB_PADDING);
    widgets::tab_strip(&mut widgets::header_ui(ui, row), |ui| {
        for file in [None].into_iter().chain(files.iter().copied().map(Some)) {
            let (at, path) = (shader.including(file), file.unwrap_or(preset.home(source)));
            let name = path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("This shader");
            let worst =
                problems.iter().filter(|problem| problem.at == at).map(|problem| problem.severity).min();
            let badge = worst.map(|severity| ("!".to_owned(), palette.severity(severity)));
            let mut tab = Tab { badge, ..Tab::new(name, file == chosen) }.show(ui);
            if let Some(file) = file {
                let place = if preset.has_embedded(file) { "stored in the preset as" } else { "the file" };
                tab = tab.on_hover_text(format!("Included: {place} {file}"));
            }
            if cx.marks.destination(&at).is_some() {
                tab.scroll_to_me(None);
            }
            if tab.clicked() {
                cx.view.tabs.included = file.map(str::to_owned);
                ui.ctx().request_repaint();
            }
        }
    });
    chosen
}
