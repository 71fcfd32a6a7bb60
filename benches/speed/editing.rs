//! What a keystroke costs the editor in a long shader, without the compile.

use std::time::Instant;

use egui::{
    Context, Event, Id, Key, Modifiers, RawInput, Rect, ScrollArea, TextEdit, Ui, text::CCursor, vec2,
};
use vertexlab::{
    preset::Stage,
    ui::{
        editor::{Annotations, CodeEditor, Shader},
        install_theme,
    },
};

use crate::table::{Goal, Row, medians, milliseconds};

const LINES: usize = 5000;
const CURSOR_LINE: usize = 2503;
/// Words that open the list of suggestions, a swizzle, brackets, a colour and a new line.
const TYPED: &str = "tone += mix(tone.rgb, vec3(0.2, 0.4, 0.9), smoothstep(0.0, 1.0, length(place)));\n";
const VERTEX: &str = "#version 330 core\nout vec2 place;\nvoid main() { place = vec2(0); }";

pub fn measure() -> Vec<Row> {
    let [own, baseline] = medians(|_| [keystroke(with_aids), keystroke(plain)]);
    vec![Row {
        what: "a keystroke in a 5,000-line shader, all aids on".to_owned(),
        unit: " µs",
        own,
        baseline,
        baseline_is: "a plain `TextEdit` with the same text".to_owned(),
        goal: Goal::RatioAtMost(2.0),
    }]
}

/// No two lines are alike, since egui would lay such lines out only once.
fn shader() -> String {
    let function = |n: usize| {
        format!(
            "vec3 layer{n}(vec2 place, float depth) {{\n    vec3 tone = vec3(0.{n}, 0.5, 0.25); // layer {n}\n    \
             tone *= sin(place.x * {n}.0 + depth) * cos(place.y);\n    return clamp(tone, 0.0, 1.{n});\n}} // {n}\n"
        )
    };
    (0..LINES / 5).map(function).fold("#version 330 core\n".to_owned(), |all, function| all + &function)
}

fn with_aids(ui: &mut Ui, text: &mut String, is_first: bool) {
    let editor = CodeEditor {
        id: Id::unique("editor"),
        name: "Fragment shader",
        shader: Some(Shader { stage: Stage::Fragment, previous: Some((Stage::Vertex, VERTEX)), home: None }),
        annotations: &Annotations::default(),
        colored_names: &[],
        first_line: 1,
        marks: &[],
        lit_line: None,
        go_to_line: is_first.then_some(CURSOR_LINE as u32 + 1),
        look: Default::default(),
        is_over_picture: false,
    };
    if let Some(edited) = editor.show(ui, text, None) {
        *text = edited;
    }
}

fn plain(ui: &mut Ui, text: &mut String, is_first: bool) {
    ScrollArea::both().show(ui, |ui| {
        let mut output = TextEdit::multiline(text).code_editor().desired_width(f32::INFINITY).show(ui);
        if is_first {
            let before: usize = text.split_inclusive('\n').take(CURSOR_LINE).map(str::len).sum();
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::one(CCursor::new(before + 4))));
            output.state.store(ui.ctx(), output.response.id);
            output.response.request_focus();
        }
    });
}

/// The mean over a typed line, in microseconds, from the key to the triangles.
fn keystroke(editor: fn(&mut Ui, &mut String, bool)) -> f64 {
    let (ctx, mut text) = (Context::default(), shader());
    install_theme(&ctx);
    let mut frame = |events: Vec<Event>, is_first| {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, vec2(900.0, 900.0)));
        let input = RawInput { events, screen_rect, ..RawInput::default() };
        let mut output = ctx.run_ui(input, |ui| editor(ui, &mut text, is_first));
        output.textures_delta.clear();
        std::hint::black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
    };
    (0..3).for_each(|index| frame(Vec::new(), index == 0));
    let start = Instant::now();
    for character in TYPED.chars() {
        let enter = Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        frame(vec![if character == '\n' { enter } else { Event::Text(character.into()) }], false);
    }
    let elapsed = start.elapsed();
    assert_eq!(text.lines().nth(CURSOR_LINE).map(str::trim), Some(TYPED.trim()));
    milliseconds(elapsed) * 1e3 / TYPED.len() as f64
}
