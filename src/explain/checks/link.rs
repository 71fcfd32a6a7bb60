//! Stages that each compile, but do not agree on what passes between them.

use super::{compile, source};
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Declaration, Storage, declarations, tokens},
    preset::{Stage, nearest},
};

rules! {
    "Linking";
    Error NAMES_DIFFER "varying-name" "An output of one stage reaches the input of the next that has exactly the same name. With a geometry shader between, it must hand each one on.";
    Warning NOT_WRITTEN "varying-not-written" "Declaring an output gives it no value, and an attribute does not reach the fragment shader by itself. Each stage must assign to what it hands on.";
    Error TYPES_DIFFER "varying-type" "An output and the input that it feeds must have the same type. Nothing is converted between stages.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let stages: Vec<Stage> = case.draw().stages().map(|(stage, _)| stage).collect();
    let mismatch = stages.windows(2).find_map(|pair| between(case, pair[0], pair[1]));
    if !case.planned().program.is_broken() {
        return mismatch;
    }
    mismatch
        .or_else(|| super::emitting::too_many_vertices(case))
        .or_else(|| compile::drivers_words(&case.plan, case.index, true))
}

/// Some drivers link an input that nothing writes, so this is asked of working programs too.
fn between(case: &Case<'_, '_>, from: Stage, to: Stage) -> Option<Finding> {
    let (writer, reader) = (case.glsl(from)?, case.glsl(to)?);
    let declared = |source, stage, storage| -> Vec<Declaration> {
        declarations(source, stage)
            .into_iter()
            .filter(|variable| {
                variable.storage == storage && !variable.is_block && variable.location.is_none()
            })
            .collect()
    };
    let (outputs, inputs) = (declared(writer, from, Storage::Out), declared(reader, to, Storage::In));
    let is_broken = case.planned().program.is_broken();
    let uses = |source, name: &str| source::code(source).iter().filter(|token| token.text == name).count();
    // A macro may write or hide anything.
    if !is_broken && [writer, reader].iter().any(|source| source.contains("#if") || source.contains("##")) {
        return None;
    }
    let (from_name, to_name) = (from.field(), to.field());
    let links = |fix: &Fix| !case.with(fix).planned().program.is_broken();
    let is_located = |name: &str| {
        declarations(writer, from).iter().any(|output| output.storage == Storage::Out && output.name == name)
    };
    inputs.iter().find_map(|input| {
        let name = &input.name;
        if let Some(output) = outputs.iter().find(|output| output.name == *name) {
            if !is_broken {
                let mentions = tokens(writer).filter(|token| token.text == name).count();
                return (mentions == 1 && uses(reader, name) > 1).then(|| {
                    let title = format!("The {from_name} shader never writes `{name}`");
                    let detail =
                        format!("The {to_name} shader reads it, and gets an undefined value, often 0.");
                    case.finding(NOT_WRITTEN, from_name, title, detail).on_word(output.line, name)
                });
            }
            // Whichever declaration can change without breaking its own shader is the one that is out of step.
            let retyped = |stage: Stage, source: &str, variable: &Declaration, new: &str| {
                let text = source::rewritten(source, |token| {
                    (token.line == variable.line && token.text == variable.type_name).then(|| new.to_owned())
                });
                let label = format!("Declare it `{new}` in the {} shader", stage.field());
                let fix = case.glsl_fix(label, stage, text);
                links(&fix).then_some((stage, variable.line, fix))
            };
            let detail = format!(
                "The {from_name} shader writes a `{}`, and the {to_name} shader reads a `{}`.",
                output.type_name, input.type_name
            );
            return (output.type_name != input.type_name).then(|| {
                let repair = retyped(to, reader, input, &output.type_name)
                    .or_else(|| retyped(from, writer, output, &input.type_name));
                let (stage, line) =
                    repair.as_ref().map_or((to, input.line), |(stage, line, _)| (*stage, *line));
                let title = format!("`{name}` has two different types");
                let finding = case.finding(TYPES_DIFFER, stage.field(), title, detail);
                finding.on_word(line, name).with_fix(repair.map(|(.., fix)| fix))
            });
        }
        let all_outputs = declared(case.expanded(from)?, from, Storage::Out);
        if all_outputs.iter().any(|included| included.name == *name) {
            return None;
        }
        // An input that is never read needs no partner.
        if uses(reader, name) < 2 || (!is_broken && is_located(name)) {
            return None;
        }
        let spare = outputs.iter().filter(|output| {
            output.type_name == input.type_name && inputs.iter().all(|input| input.name != output.name)
        });
        let meant = nearest(name, spare.map(|output| output.name.as_str()));
        let renaming = |meant| {
            case.glsl_fix(format!("Rename it to `{meant}`"), to, source::renamed(reader, name, meant))
        };
        let fix = meant.map(renaming).filter(links);
        let detail = match meant {
            Some(meant) => format!("The {from_name} shader writes `{meant}`, which nothing reads."),
            None => format!("The {from_name} shader must declare an output of that name, and write to it."),
        };
        let title = format!("The {to_name} shader reads `{name}`, but nothing writes it");
        let finding = case.finding(NAMES_DIFFER, to_name, title, detail);
        Some(finding.on_word(input.line, name).with_fix(fix))
    })
}
