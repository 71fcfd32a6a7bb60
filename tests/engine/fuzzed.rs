//! What fuzzing starts from, and the inputs that it has found faults with.

#[path = "../../fuzz/parsers.rs"]
mod parsers;

use std::{fs, path::Path};

use vertexlab::{document::Progress, glsl, import, preset::Stage};

fn feed(parser: &str, input: &str) {
    parsers::ALL.iter().find(|(name, _)| *name == parser).unwrap().1(input.as_bytes());
}

/// Each of these took all memory, or hours.
#[test]
fn small_inputs_do_not_multiply() {
    feed("preset", &format!("(a: {}", "[".repeat(200)));
    let members: String = (0..250).map(|nth| format!("int m{nth};")).collect();
    let declared = format!("struct S {{ {members} }}; uniform S {}z;", "a,".repeat(50_000));
    assert_eq!(glsl::declarations(&declared, Stage::Vertex).len(), 2);
    let nested: String = (1..9).map(|nth| format!("struct S{nth} {{ S{} a[99]; }};", nth - 1)).collect();
    assert_eq!(glsl::outputs(&format!("struct S0 {{ double d; }}; {nested} out S8 s;"), Stage::Vertex), []);
}

#[test]
fn a_range_in_a_change_does_not_cost_the_comments() {
    feed("preset", r#"(format: 1, steps: [(changes: [Set("samples", ..=16)])])"#);
}

#[test]
fn a_rule_of_dashes_does_not_use_up_the_importers_steps() {
    let dashes = "-".repeat(60);
    let text = format!("x{dashes};\n{dashes}x;\ngl.drawArrays(gl.POINTS, 0, 7);");
    let opened = import::pasted(&text, &Progress::default()).unwrap();
    assert_eq!(opened.document.preset().draws[0].count, Some(7));
}

#[test]
fn every_parser_takes_its_seeds() {
    for (name, parser) in parsers::ALL {
        for seed in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name)).unwrap()
        {
            parser(&fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
