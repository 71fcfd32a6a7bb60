//! What works on this driver, but fails in a browser or on another one.

use super::source;
use crate::{
    explain::{Case, Finding, rule::rules},
    glsl::{Dialect, tokens},
    preset::{Choice, Component, Field, Stage},
};

rules! {
    "Works here, fails elsewhere";
    Note UNALIGNED "webgl-alignment" "WebGL refuses a stride or an offset that is not a multiple of the type's size, and other drivers read such data slowly.";
    Note LONG_STRIDE "webgl-stride-limit" "WebGL refuses a stride above 255 bytes.";
    Note NOT_IN_WEBGL "not-in-webgl" "WebGL has no doubles, geometry shaders, adjacency modes or wireframe mode, so a preset in GLSL ES that uses them cannot move to a browser as it is.";
    Note LATE_VERSION "version-not-first" "Browsers demand that `#version 300 es` is the very first line, with not even an empty line or a comment before it.";
    Note RESERVED "reserved-word" "Some words are kept for later versions of GLSL, or have a meaning there. A name that compiles here stops compiling when the version or the driver changes.";
}

const RESERVED_WORDS: [&str; 14] = [
    "sample",
    "filter",
    "active",
    "common",
    "partition",
    "patch",
    "buffer",
    "shared",
    "precise",
    "resource",
    "smooth",
    "flat",
    "layout",
    "texture",
];

pub fn notes(case: &Case<'_, '_>) -> Vec<Finding> {
    let (draw, mut notes) = (case.draw(), Vec::new());
    let Some(call) = case.call() else { return notes };
    let is_es = case.expanded(Stage::Vertex).and_then(Dialect::of).is_some_and(|dialect| dialect.es);
    for feed in &call.feeds {
        let (attribute, bytes) = (&draw.attributes[feed.attribute], feed.pointer.component.bytes() as i64);
        let (name, at) = (case.name_of(feed.attribute), |field| case.at_attribute(feed.attribute, field));
        if let Some((field, value)) = [(Field::OFFSET, attribute.offset), (Field::STRIDE, attribute.stride)]
            .into_iter()
            .find(|(_, value)| value % bytes != 0)
        {
            let detail = format!(
                "It is {value}, and WebGL wants a multiple of {bytes} for {}.",
                attribute.component.label()
            );
            let title = format!("The {field} of `{name}` is not aligned");
            notes.push(Finding::new(UNALIGNED, at(field), title, detail));
        }
        if attribute.stride > 255 {
            let detail = format!("It is {}, and the limit there is 255.", attribute.stride);
            let title = format!("The stride of `{name}` is too long for WebGL");
            notes.push(Finding::new(LONG_STRIDE, at(Field::STRIDE), title, detail));
        }
        if is_es && attribute.component == Component::F64 {
            let detail = format!("Store `{name}` as f32 there.");
            notes.push(Finding::new(NOT_IN_WEBGL, at(Field::TYPE), "WebGL cannot read doubles", detail));
        }
    }
    let desktop_only = [
        (draw.geometry.is_some(), case.at(Field::GEOMETRY), "geometry shaders"),
        (draw.state.wireframe, case.at_state(Field::WIREFRAME), "wireframe mode"),
    ];
    for (_, at, what) in desktop_only.into_iter().filter(|(is_used, ..)| is_es && *is_used) {
        let detail = "The shaders are GLSL ES, but this draw needs desktop OpenGL.";
        notes.push(Finding::new(NOT_IN_WEBGL, at, format!("WebGL has no {what}"), detail));
    }
    for (stage, text) in draw.stages().filter_map(|(stage, _)| Some((stage, case.glsl(stage)?))) {
        let at = case.at(stage.field());
        let is_es_3 = Dialect::of(text).is_some_and(|dialect| dialect.es && dialect.version >= 300);
        if let Some(version) = tokens(text)
            .find(|token| token.directive() == Some("version"))
            .filter(|version| is_es_3 && version.line > 1)
        {
            let detail = format!("It is on line {}, which a browser rejects.", version.line);
            notes.push(
                Finding::new(LATE_VERSION, at.clone(), "`#version` is not on the first line", detail)
                    .on_line(version.line),
            );
        }
        let code = source::code(text);
        let is_reserved =
            |word: &str| RESERVED_WORDS.contains(&word) || word.contains("__") || word.starts_with("webgl_");
        if let Some(name) = code
            .windows(2)
            .find(|pair| crate::glsl::words::is_type(pair[0].text) && is_reserved(pair[1].text))
            .map(|pair| pair[1])
        {
            let title = format!("`{}` is reserved in other versions of GLSL", name.text);
            let finding = Finding::new(RESERVED, at, title, "Another name will compile everywhere.");
            notes.push(finding.on_token(&name));
        }
    }
    notes
}
