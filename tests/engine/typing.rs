//! Half-typed, mangled and very long text gets an answer: no panic, and no long wait.

use std::{fs, time::Instant};

use proptest::{collection::vec, prelude::*, sample::select};
use vertexlab::{
    glsl::{self, Primitive, Severity, Sources, Support, geometry},
    preset::{self, Component, Stage},
    vertex::{Numbers, Rows, evaluate},
};

use crate::support::{assert_none, cases, for_all};

const PIECES: &str = "( ) [ ] { } ; , . : = \" r#\" \"# ' \\ / * /* */ // # - + 0 1 0x 1e 4294967296 é \u{a0} 🎨 \0 \
    #version #if #ifdef #else #elif #endif #define #extension #line defined es 300 330 in out uniform varying struct \
    layout location vec4 mat4 texture texture2D gl_FragColor __VERSION__ sizeof( float ERROR: error 0:1 Some( None";

const SHADER: &str = "#version 300 es
#define N 2
#if __VERSION__ >= 300
layout(location = N) in vec3 a[N], b; // é
#endif
struct S { vec2 p; }; uniform S s[2];
out B { flat int n; } block;
void main() { gl_Position = vec4(a[0], 1.0e+0); }";

/// Text made of loose pieces, or `original` with a few stretches typed over.
fn mangled(original: String) -> impl Strategy<Value = String> {
    let pieces: Vec<&str> = PIECES.split(' ').chain([" ", "\n", "\r"].repeat(8)).collect();
    let typed = |most| vec(select(pieces.clone()), 0..most).prop_map(|pieces| pieces.concat());
    let edited = vec((any::<usize>(), 0..12usize, typed(3)), 1..5).prop_map(move |edits| {
        let mut text: Vec<char> = original.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at % (text.len() + 1);
            text.splice(at..text.len().min(at + removed), inserted.chars());
        }
        text.into_iter().collect()
    });
    prop_oneof![2 => typed(30), 4 => edited, 1 => any::<String>()]
}

fn check_shader(source: &str) {
    assert_eq!(glsl::tokens(source).map(|token| token.text).collect::<String>(), source);
    let lines = 1..=source.split('\n').count() as u32;
    assert!(glsl::declarations(source, Stage::Fragment).iter().all(|found| lines.contains(&found.line)));
    assert!(glsl::input_locations(source).iter().all(|(input, at)| input.location.is_some() || *at < 16));
    let (inserted, renamed) = geometry::insert(source, source, Primitive::Lines);
    assert!(inserted.contains("EmitVertex") && geometry::remove(source, &renamed).len() <= renamed.len());

    let sources = Sources::from_iter(vec![(Stage::Vertex, source.into()), (Stage::Fragment, source.into())]);
    for stage in glsl::prepare(&sources, &Support { desktop: 330, ..Support::default() }).unwrap() {
        assert!(!stage.text.contains('\0'));
        let messages = stage.messages("0:1(1): error: first\n0:99999999(1): error: last", false);
        assert!(messages[..2].iter().all(|message| lines.contains(&message.line.unwrap())));
    }
}

fn check_log(log: &str) {
    assert!(glsl::parse_log(log, false).iter().any(|message| message.severity == Severity::Error));
}

fn check_preset(text: &str) {
    match preset::read(text) {
        Ok(old) => {
            let mut new = old.clone();
            new.title += "!";
            let saved = preset::patch(text, &old, &new);
            assert!(preset::read(&saved) == Ok(new) && saved.contains("// kept") == text.contains("// kept"));
        }
        Err(error) => assert!((1..=text.split('\n').count()).contains(&error.line), "{error}"),
    }
}

fn check_numbers(text: &str) {
    let types = [Component::F32, Component::U8];
    let numbers = Numbers::new(&text.into(), &types);
    assert_eq!(numbers.bytes().len(), numbers.count() / 2 * 5 + numbers.count() % 2 * 4);
    let rows = Rows::new(&numbers, None);
    assert!(Numbers::new(&rows.appended(), &types).count() >= numbers.count());
    if let Some(last) = rows.count().checked_sub(1) {
        assert_eq!(Numbers::new(&rows.without(last), &types).count(), rows.row(last).start);
    }
}

#[test]
fn shaders() {
    for_all(1200, mangled(SHADER.into()), |source| check_shader(&source));
}

#[test]
fn logs() {
    let log = "0(3) : error C1008: a\n0:4(2): warning: b\nERROR: 0:5: error(#1) c\nWARNING: 0:? : d";
    for_all(2000, mangled(log.into()), |log| check_log(&log));
}

#[test]
fn presets() {
    let file = fs::read_to_string(&cases("correct")[0]).unwrap();
    for_all(2000, mangled(format!("// kept\n{file}")), |text| check_preset(&text));
}

#[test]
fn numbers() {
    for_all(2000, mangled("// x y\n1, 2.5f, /* a */ 0xF\n-3 4 # b\n".into()), |text| check_numbers(&text));
}

#[test]
fn sums() {
    for_all(2000, mangled("(3 + 2) * sizeof(float) - 1e+1".into()), |sum| match evaluate(&sum) {
        Ok(value) => {
            assert!(evaluate(&format!(" {sum} ")).is_ok_and(|again| again.total_cmp(&value).is_eq()))
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    });
}

/// Sixteen times the text may take sixteen times as long, give or take a busy machine, but not 256 times.
#[test]
fn time_grows_in_step_with_the_text() {
    type Case<'a> = (fn(&str), &'a str, &'a str, &'a str);
    let check = |(run, before, repeated, after): Case<'_>| {
        let seconds = |count: usize| {
            let body: String = (0..count).map(|n| repeated.replace('@', &n.to_string())).collect();
            let (text, start) = (format!("{before}{body}{after}"), Instant::now());
            run(&text);
            start.elapsed().as_secs_f64()
        };
        let is_slow = |_| seconds(4000) > 48.0 * seconds(250) + 0.02;
        (0..3).all(is_slow).then(|| format!("{before}{repeated}…"))
    };
    let draw = "Preset(format: 1, draws: [(vertex: Text(\"\"), fragment: Text(\"\"), ";
    let cases: &[Case<'_>] = &[
        (check_shader, "", "uniform float u@;\n", ""),
        (check_shader, "", "varying float v@;\n", ""),
        (check_shader, "void main() {", "texture2D(s);\n", "}"),
        (check_shader, "", "#if 1\n", ""),
        (check_shader, "", "({[", ""),
        (check_log, "0:1(1): error: a\n", "    candidate @\n", ""),
        (check_numbers, "", "@, ", ""),
        (check_numbers, "", "x /* @ */ // @\n", ""),
        (check_preset, "Preset(format: 1, notes: \"", "line @\\n", "\")"),
        (check_preset, &format!("{draw}uniforms: {{\"u\": Value(["), "@.5, ", "])})])"),
        (check_preset, &format!("{draw}uniforms: {{"), "\"u@\": Time,\n", "})])"),
        (check_preset, "Preset(format: 1, draws: ", "[(", ""),
    ];
    assert_none(cases.iter().copied().map(check));
}
