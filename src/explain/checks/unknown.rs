//! Saying what was not checked, in a program that could not be followed all the way.

use super::compile;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Dialect, fixed_function_name},
    preset::{Aspect, Field, FieldPath, Preset},
};

rules! {
    "Imported programs";
    Error SOURCE_MISTAKE "source-mistake" "The imported program has a mistake that a preset cannot hold, so the picture here may not show it. Mend it in the program.";
    Note NOT_CHECKED "not-checked" "Some of what a program does could not be read from its source, or cannot be held by a preset. Whatever builds on that is not checked, and the picture here may not be the program's.";
}

/// How many unknowns a finding lists. The notes list them all.
const MOST_LISTED: usize = 3;

pub fn source_mistake((index, text): (usize, &String)) -> Finding {
    let (title, detail) = text.split_once(". ").unwrap_or((text, ""));
    let (at, text) = (FieldPath::default().field(Field::SOURCE_MISTAKES).item(index), text.clone());
    let fix = Fix::new("Dismiss it once the program is mended", move |preset| {
        preset.source_mistakes.retain(|other| *other != text);
    });
    Finding::new(SOURCE_MISTAKE, at, title, detail).with_fix(fix)
}

pub fn not_checked(preset: &Preset) -> Option<Finding> {
    let first = preset.first_unknown()?;
    let checked = match first {
        Aspect::Shaders => "Next to nothing was checked.",
        Aspect::Linking | Aspect::Vertices => "Only the shaders were checked.",
        Aspect::Draw => "Only the shaders and the pointers were checked.",
        Aspect::State | Aspect::Values => {
            "The shaders, the pointers and the counts were checked, but not the picture."
        }
    };
    let listed: String =
        preset.unknowns.iter().take(MOST_LISTED).map(|unknown| format!("\n• {}", unknown.what)).collect();
    let more = match preset.unknowns.len().saturating_sub(MOST_LISTED) {
        0 => String::new(),
        count => format!("\n• And {count} more, which the notes list."),
    };
    let at = FieldPath::default().field(Field::UNKNOWNS).item(0);
    let fix = Fix::new("Check the preset as it stands", |preset| preset.unknowns.clear());
    let title = "Not all of the program could be followed";
    Some(Finding::new(NOT_CHECKED, at, title, format!("{checked}{listed}{more}")).with_fix(fix))
}

/// Where code that is not shown may put lines in front of a shader, only an error that no such lines could cure
/// is the shader's own. Any other is a note.
pub fn in_partial_shader(case: &Case<'_, '_>) -> Option<Finding> {
    let finding = compile::check(case)?;
    let source = finding.at.shader().and_then(|(_, stage)| case.glsl(stage));
    let is_for_webgl = source.and_then(Dialect::of).is_some_and(|dialect| dialect.es);
    let is_fixed_function = source.and_then(fixed_function_name).is_some();
    let is_sure = [compile::SEMICOLON.id, compile::STRAY_CHARACTER.id].contains(&finding.rule.id)
        || (is_for_webgl && is_fixed_function);
    Some(if is_sure { finding } else { Finding { fix: None, ..finding.into_note() } })
}
