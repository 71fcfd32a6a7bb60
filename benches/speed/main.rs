//! Vertexlab against the least that could do the same job, as ratios from one run.
//!
//! Arguments choose measurements by name. A new one is a module and a line in `MEASUREMENTS`. `growth` has tables
//! of its own, and may be followed by the inputs to take.

mod bare;
mod calls;
mod class;
mod compiling;
mod editing;
mod explain;
mod freezes;
mod grade;
mod growth;
mod handover;
mod idle;
mod keystroke;
#[path = "../../tests/window/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod lab;
mod large;
#[path = "../../tests/window/class/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod live;
mod meshes;
mod pasting;
mod pipeline;
mod record;
mod reload;
mod render;
mod running;
mod slow;
mod spaces;
mod start;
mod subject;
mod table;
#[path = "../../tests/window/xvfb.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod xvfb;

// The class's test helpers know it by this name.
use lab as support;
use table::Row;

type Measure = fn() -> Vec<Row>;

const MEASUREMENTS: [(&str, Measure); 21] = [
    ("start", start::measure),
    ("keystroke", keystroke::measure),
    ("large", large::measure),
    ("explain", explain::measure),
    ("idle", idle::measure),
    ("render", render::measure),
    ("record", record::measure),
    ("grade", grade::measure),
    ("meshes", meshes::measure),
    ("slow", slow::measure),
    ("freezes", freezes::measure),
    ("handover", handover::measure),
    ("compiling", compiling::measure),
    ("reload", reload::measure),
    ("editing", editing::measure),
    ("pasting", pasting::measure),
    ("calls", calls::measure),
    ("pipeline", pipeline::measure),
    ("running", running::measure),
    ("spaces", spaces::measure),
    ("class", class::measure),
];

fn main() {
    // `cargo bench` adds `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        [growth::window::ROLE, file] => return growth::window::run(file),
        ["growth", ref inputs @ ..] => return growth::report(inputs),
        _ if bare::run(&arguments) => return,
        _ => {}
    }
    let names = MEASUREMENTS.map(|(name, _)| name);
    if let Some(unknown) = arguments.iter().find(|argument| !names.contains(argument)) {
        eprintln!("error: there is no measurement `{unknown}`; there are growth, {}", names.join(", "));
        std::process::exit(2);
    }
    println!("{}", table::HEADER);
    for (name, measure) in MEASUREMENTS {
        if arguments.is_empty() || arguments.contains(&name) {
            measure().iter().for_each(|row| println!("{row}"));
        }
    }
    if arguments.is_empty() {
        growth::report(&[]);
    }
}
