//! What a word means, as shown under the pointer and beside a suggestion.

use egui::{FontId, Label, Ui};

use super::highlight::Style;
use crate::{
    glsl::reference::Entry,
    ui::{
        theme::{self, Palette},
        widgets,
    },
};

pub const WIDTH: f32 = 410.0;

pub fn describe(ui: &mut Ui, entry: &Entry) {
    let palette = Palette::of(ui);
    let style = Style { is_glsl: true, names: &[], palette, font: FontId::monospace(11.0) };
    ui.spacing_mut().item_spacing.y = 1.0;
    for code in &entry.code {
        let mut job = style.highlight(code, false).job;
        // There are no swatches here.
        job.sections.iter_mut().for_each(|section| section.leading_space = 0.0);
        ui.add(Label::new(job).wrap());
    }
    for (line, color) in entry.help.lines().zip([palette.text, palette.faint]) {
        ui.add(Label::new(widgets::prose_in(theme::small(), color, line, |_| None)).wrap());
    }
}
