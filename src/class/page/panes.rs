//! The notes, the poll, the data and the code, as HTML.

use std::fmt::Write;

use super::{entry, notes::Notes};
use crate::{
    class::{
        protocol::{self, Poll, Screen},
        sync::Entries,
    },
    counts::counted,
    course::steps::Spot,
    glsl::{self, TokenKind, include, words::Role},
    grading::escaped,
    preset::{Attribute, Choice, Draw, Field, FieldPath, Preset, Stage, Text},
    scene::Scene,
    vertex::{Pointer, Rows},
};

/// A phone has no use for more, and the download has all.
const MOST_BUFFERS: usize = 8;
const MOST_ROWS: usize = 64;
const MOST_COLUMNS: usize = 24;
const MOST_LINES: usize = 2000;

/// As many as the window has.
const COLORS: usize = 7;

/// The CSS class of an attribute's row.
pub fn color_of(row: usize) -> String {
    format!("attribute{}", row % COLORS)
}

pub fn entries(scene: &Scene, screen: &Screen, live: &Entries) -> Entries {
    let preset = scene.preset();
    let index = screen.view.draw.map_or(preset.canvas_draw().unwrap_or(0), |draw| draw as usize);
    let draw = preset.draws.get(index);
    let inputs = draw.map(|draw| inputs(preset, draw)).unwrap_or_default();
    let point = preset.steps.get(screen.step.wrapping_sub(1)).and_then(|step| step.point.as_ref());
    let spot = point.and_then(|point| Spot::of(point, preset).ok());
    let mut notes = Notes { preset, live, inputs: &inputs, files: Entries::new() };
    let panes = [
        entry("title", escaped(&preset.title)),
        entry("notes", lesson(&mut notes, screen)),
        entry("poll", poll(&mut notes, screen)),
        entry("data", draw.map(|draw| data(scene, draw, screen, spot.as_ref())).unwrap_or_default()),
        entry("attributes", draw.map(|draw| attributes(draw, &inputs)).unwrap_or_default()),
        entry("uniforms", uniforms(preset, index)),
        entry(
            "code",
            draw.map(|_| shaders(preset, index, screen, spot.as_ref(), &inputs)).unwrap_or_default(),
        ),
    ];
    notes.files.into_iter().chain(panes).collect()
}

/// The name of the input that each attribute feeds, with the attribute's row.
fn inputs(preset: &Preset, draw: &Draw) -> Vec<(String, usize)> {
    let declared =
        include::expand_stage(preset, draw, Stage::Vertex).map(|text| glsl::input_locations(&text));
    let name = |attribute: &Attribute| match attribute.location {
        Some(location) => {
            declared.iter().flatten().find(|(_, own)| *own == location).map(|(input, _)| input.name.clone())
        }
        None => attribute.name.clone(),
    };
    draw.attributes.iter().enumerate().filter_map(|(row, attribute)| Some((name(attribute)?, row))).collect()
}

fn lesson(notes: &mut Notes<'_>, screen: &Screen) -> String {
    let preset = notes.preset;
    let mut html = if screen.step <= 1 { notes.html(&preset.notes) } else { String::new() };
    let Some(step) = preset.steps.get(screen.step.wrapping_sub(1)) else { return html };
    write!(
        html,
        "<h3>{} <small>step {} of {}</small></h3>",
        escaped(&step.title),
        screen.step,
        preset.steps.len()
    )
    .ok();
    if let Some(Poll { id, asked }) = Poll::about(preset, screen.step) {
        write!(html, r#"<div class="card" data-poll="{id}">{}"#, notes.html(&asked.question)).ok();
        let voters = screen.votes.iter().sum::<usize>();
        for (index, choice) in asked.choices.iter().enumerate() {
            let (class, mark) = if index + 1 == asked.answer as usize { ("right", "✓") } else { ("", "") };
            let votes = screen.votes.get(index).filter(|_| voters > 0);
            let votes =
                votes.map(|votes| format!(r#"<meter max="{voters}" value="{votes}"></meter>{votes}"#));
            let (choice, votes) = (notes.html(choice), votes.unwrap_or_default());
            write!(html, r#"<div class="result {class}" data-choice="{index}"><b>{mark}</b><div>{choice}</div>{votes}</div>"#).ok();
        }
        write!(html, "{}</div>", notes.html(&asked.why)).ok();
    }
    html += &notes.html(&step.notes);
    let task = step
        .task
        .as_ref()
        .map(|task| format!(r#"<div class="card"><b>Try</b>{}</div>"#, notes.html(&task.text)));
    html + &task.unwrap_or_default()
}

fn poll(notes: &mut Notes<'_>, screen: &Screen) -> String {
    let Some(Poll { id, asked }) = Poll::about(notes.preset, screen.step + 1).filter(|_| screen.is_led)
    else {
        return String::new();
    };
    let question = notes.html(&asked.question);
    let button = |(index, choice): (usize, &String)| {
        format!(r#"<button data-choice="{index}">{}</button>"#, notes.html(choice))
    };
    let buttons: String = asked.choices.iter().enumerate().map(button).collect();
    format!(r#"<div class="card" data-poll="{id}">{question}<div class="choices">{buttons}</div></div>"#)
}

/// Each number has the colour of the attribute that reads it.
fn data(scene: &Scene, draw: &Draw, screen: &Screen, spot: Option<&Spot>) -> String {
    let preset = scene.preset();
    let mut html = String::new();
    for index in (0..preset.buffers.len()).filter(|&index| preset.reads(draw, index)).take(MOST_BUFFERS) {
        let reader = |(row, attribute): (usize, &Attribute)| {
            let is_own = attribute.enabled && preset.buffer_index(&attribute.buffer) == Some(index);
            Some((row, Pointer::new(attribute).ok().filter(|_| is_own)?))
        };
        let readers: Vec<(usize, Pointer)> = draw.attributes.iter().enumerate().filter_map(reader).collect();
        let numbers = &scene.buffers()[index];
        let rows = Rows::new(numbers, readers.first().map(|(_, pointer)| pointer.stride_bytes));
        let bytes = counted(numbers.bytes().len(), "byte");
        write!(html, "<h3>{} <small>{bytes}</small></h3><table>", escaped(&preset.buffers[index].name)).ok();
        if let Some(headings) = rows.headings() {
            let cells =
                headings.iter().take(MOST_COLUMNS).map(|heading| format!("<th>{}</th>", escaped(heading)));
            write!(html, "<tr><th></th>{}</tr>", cells.collect::<String>()).ok();
        }
        for row in 0..rows.count().min(MOST_ROWS) {
            write!(html, "<tr><th>{row}</th>").ok();
            for number in rows.row(row).take(MOST_COLUMNS) {
                let elements = |pointer: &Pointer| pointer.elements_over(numbers.bytes_of(number));
                let read = readers.iter().find(|(_, pointer)| !elements(pointer).is_empty());
                let is_selected = read.zip(screen.view.vertex).is_some_and(|((_, pointer), vertex)| {
                    elements(pointer).contains(&pointer.element(vertex, 0))
                });
                let color = read.map(|(row, _)| color_of(*row)).unwrap_or_default();
                let is_pointed_at = matches!(spot, Some(Spot::Bytes { buffer, bytes }) if *buffer == index && bytes.contains(&numbers.bytes_of(number).start));
                let selected = if is_selected {
                    " selected"
                } else if is_pointed_at {
                    " pointed"
                } else {
                    ""
                };
                write!(html, r#"<td class="{color}{selected}">{}</td>"#, escaped(&numbers.word(number))).ok();
            }
            html += if rows.row(row).len() > MOST_COLUMNS { "<th>…</th></tr>" } else { "</tr>" };
        }
        html += &format!("</table>{}", rest(rows.count(), MOST_ROWS, "more row"));
    }
    html
}

fn rest(count: usize, shown: usize, noun: &str) -> String {
    let more = count.checked_sub(shown).filter(|&more| more > 0);
    more.map(|more| format!("<p><small>The download has {}.</small></p>", counted(more, noun)))
        .unwrap_or_default()
}

fn attributes(draw: &Draw, inputs: &[(String, usize)]) -> String {
    let row = |(row, attribute): (usize, &Attribute)| {
        let Attribute { size, stride, offset, .. } = attribute;
        let name = inputs.iter().find(|(_, own)| *own == row).map(|(name, _)| escaped(name));
        let name =
            name.or(attribute.location.map(|location| format!("location {location}"))).unwrap_or_default();
        let flags = [
            (attribute.normalized, " normalized"),
            (attribute.integer, " integer"),
            (attribute.divisor > 0, " per instance"),
            (!attribute.enabled, " off"),
        ];
        let flags: String = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).collect();
        format!(
            r#"<tr><td class="{}">{name}</td><td>{}</td><td>{size}</td><td>{}{flags}</td><td>{stride}</td><td>{offset}</td></tr>"#,
            color_of(row),
            escaped(&attribute.buffer),
            attribute.component.label()
        )
    };
    let headings =
        ["input", "buffer", "size", "type", "stride", "offset"].map(|heading| format!("<th>{heading}</th>"));
    let rows: String = draw.attributes.iter().enumerate().take(MOST_ROWS).map(row).collect();
    if rows.is_empty() { rows } else { format!("<table><tr>{}</tr>{rows}</table>", headings.concat()) }
}

/// As the preset's file spells them, with the model and the camera that the matrices come from.
fn uniforms(preset: &Preset, draw: usize) -> String {
    let Some(own) = preset.draws.get(draw) else { return String::new() };
    let at = FieldPath::draw(draw);
    let uniforms =
        own.uniforms.keys().take(MOST_ROWS).map(|name| (&**name, at.field(Field::UNIFORMS).key(name)));
    let model = (own.model != Default::default()).then(|| ("the model", at.field(Field::MODEL)));
    let camera =
        (preset.camera != Default::default()).then(|| ("the camera", FieldPath::root(Field::CAMERA)));
    let row = |(name, at): (&str, FieldPath)| {
        let value = preset.value_at(&preset.address_of(&at)).ok()?;
        Some(format!(
            "<tr><th>{}</th><td>{}</td></tr>",
            escaped(name),
            escaped(&protocol::label(&value, 200))
        ))
    };
    let rows: String = uniforms.chain(model).chain(camera).filter_map(row).collect();
    if rows.is_empty() { rows } else { format!("<table>{rows}</table>") }
}

/// Every stage, and the included file that the teacher has open.
fn shaders(
    preset: &Preset,
    draw: usize,
    screen: &Screen,
    spot: Option<&Spot>,
    inputs: &[(String, usize)],
) -> String {
    let pointed = |stage| match spot {
        Some(Spot::Line { at, line })
            if [FieldPath::stage(draw, stage), preset.source_path(draw, stage)].contains(at) =>
        {
            *line
        }
        _ => 0,
    };
    let stages = preset.draws[draw]
        .stages()
        .map(|(stage, source)| (stage.label(), preset.glsl(source), pointed(stage)));
    let included = screen.included.iter().map(|file| (&**file, preset.included(file), 0));
    let shader = |(title, text, pointed): (&str, Result<&Text, _>, u32)| {
        Some(format!("<h3>{}</h3>{}", escaped(title), code(text.ok()?, pointed, inputs)))
    };
    stages.chain(included).filter_map(shader).collect()
}

/// `pointed` is a line, from 1.
fn code(text: &str, pointed: u32, inputs: &[(String, usize)]) -> String {
    let mut lines = vec![String::new()];
    for token in glsl::tokens(text.trim_end()) {
        let input = inputs.iter().find(|(name, _)| token.kind == TokenKind::Word && name == token.text);
        let class = input.map(|(_, row)| color_of(*row)).or(Role::of(&token).map(|role| format!("{role:?}")));
        for (nth, part) in token.text.split('\n').enumerate() {
            lines.extend((nth > 0).then(String::new));
            let Some(line) = lines.last_mut() else { continue };
            match &class {
                Some(class) => _ = write!(line, r#"<span class="{class}">{}</span>"#, escaped(part)),
                None => *line += &escaped(part),
            }
        }
    }
    let item = |(number, line)| {
        format!("<li{}>{line}</li>", if number == pointed { r#" class="pointed""# } else { "" })
    };
    let shown: String = (1..).zip(&lines).take(MOST_LINES).map(item).collect();
    format!("<ol>{shown}</ol>{}", rest(lines.len(), MOST_LINES, "more line"))
}
