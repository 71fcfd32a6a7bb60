//! Pane 4: the chosen draw's GLSL, a stage to a tab.

use egui::{Id, Label, RichText, Ui};

use super::{InputColors, NO_DRAW, empty};
use crate::{
    glsl::{Dialect, Primitive, geometry},
    preset::{Choice, FieldPath, Preset, Source, Stage},
    ui::{
        desk::Desk,
        editor::{CodeEditor, Mark, Shader},
        live,
        theme::Palette,
        widgets::{self, Tab},
    },
};

pub fn header(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some((index, plan)) = desk.current_draw() else { return };
    let (preset, palette) = (desk.scene.preset(), Palette::of(ui));
    for &stage in Stage::ALL {
        if preset.draws[index].source(stage).is_none() {
            if widgets::tool(ui, "+ Geometry", false)
                .on_hover_text("Add a geometry shader that hands everything on")
                .clicked()
            {
                set_geometry(desk.draft, index, true);
                desk.view.stage = stage;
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
            ..Tab::new(stage.label(), stage == desk.view.stage)
        };
        if tab.show(ui).clicked() {
            desk.view.stage = stage;
        }
        if stage == Stage::Geometry && desk.view.stage == stage {
            let remove = widgets::tool(ui, "×", false).on_hover_text("Remove the geometry shader");
            if widgets::name(&remove, "Remove the geometry shader").clicked() {
                set_geometry(desk.draft, index, false);
            }
        }
    }
    let Some(source) = preset.draws[index].source(desk.view.stage) else { return };
    let dialect = preset.glsl(source).ok().and_then(|text| Dialect::of(text));
    let home = match (source, preset.follow(source)) {
        (_, Source::File(path)) => format!("This shader is the file {path}"),
        (Source::Shared(name), _) => format!("This shader is shared between draws, as {name}"),
        _ => "This shader is stored in the preset".to_owned(),
    };
    widgets::tools(ui, |ui| {
        ui.add_space(widgets::TAB_PADDING);
        if let Some(dialect) = dialect.filter(|_| ui.available_width() > 88.0) {
            ui.add(Label::new(RichText::new(dialect.to_string()).color(palette.weak))).on_hover_text(home);
        }
    });
}

pub fn body(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some((index, plan)) = desk.current_draw() else { return empty(ui, NO_DRAW) };
    let (preset, stage) = (desk.scene.preset(), desk.view.stage);
    let Some(source) = preset.draws[index].source(stage) else { return };
    let text = match preset.glsl(source) {
        Ok(text) => text,
        Err(why) => {
            return widgets::padded_scroll(ui, 0.0, |ui| {
                ui.label(widgets::prose(ui, &format!("This shader is missing: {why}."), |_| None));
                if ui.button("Write one here instead").clicked() {
                    desk.draft.set_glsl(index, stage, "".into());
                }
            });
        }
    };
    let at = FieldPath::draw(index).field(stage.field());
    let annotations = live::annotations(ui, desk);
    let earlier = preset.draws[index].stages().take_while(|(own, _)| *own != stage).last();
    let previous = earlier.and_then(|(own, source)| Some((own, &**preset.glsl(source).ok()?)));
    let found = desk
        .marks
        .findings
        .iter()
        .filter(|finding| finding.at == at && desk.explainer.is_current())
        .filter_map(Mark::of);
    let said = plan.program.latest.messages.iter().filter(|message| message.stage == Some(stage));
    let said =
        said.filter_map(|message| Some(Mark { line: message.line?, severity: message.severity, word: None }));
    let editor = CodeEditor {
        id: Id::unique(&at),
        name: &format!("{} shader", stage.label()),
        shader: Some(Shader { stage, previous }),
        annotations: &annotations,
        colored_names: &if stage == Stage::Vertex {
            InputColors::of(ui, desk.plan, index).0
        } else {
            Vec::new()
        },
        first_line: 1,
        marks: &found.chain(said).collect::<Vec<_>>(),
        go_to_line: desk.marks.arrival(&at).map(|place| place.line.unwrap_or(1)),
    };
    if let Some(edited) = editor.show(ui, text) {
        desk.draft.set_glsl(index, stage, edited.into());
    }
}

/// The fragment shader has to change with it, so it becomes this draw's own: other draws may share it.
fn set_geometry(preset: &mut Preset, index: usize, wanted: bool) {
    let draw = &preset.draws[index];
    let text = |source| preset.glsl(source).cloned().unwrap_or_default();
    let (vertex, fragment) = (text(&draw.vertex), text(&draw.fragment));
    let (new_geometry, new_fragment) = match wanted {
        true => {
            let (new_geometry, new_fragment) = geometry::insert(&vertex, &fragment, Primitive::of(draw.mode));
            (Some(Source::Text(new_geometry.into())), new_fragment)
        }
        false => (None, geometry::remove(&vertex, &fragment)),
    };
    let draw = &mut preset.draws[index];
    draw.geometry = new_geometry;
    if new_fragment != *fragment {
        draw.fragment = Source::Text(new_fragment.into());
    }
}
