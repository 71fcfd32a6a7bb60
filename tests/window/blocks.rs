//! Uniform blocks and their buffers.

use egui::Key;

use crate::support::*;

const BLOCK: &str =
    "layout(std140) uniform Paint { float red; vec3 more; int fifths; bool lit; mat2 turn; };";
const COLOR: &str = "vec4(red + turn[1][0], more.z, lit ? float(fifths) / -5.0 : 0.0, 1)";

#[test]
fn a_new_buffer_holds_the_present_values_where_std140_puts_them() {
    let mut lab = Lab::with(&triangle_colored(BLOCK, COLOR));
    lab.choose(&["Uniforms", "lit"]);
    for (cell, value) in [("red", "0.2"), ("more 2", "0.8"), ("fifths", "-3"), ("turn 2", "0.2")] {
        lab.enter(cell, value);
    }
    let (before, color) = (lab.preset(), [102, 204, 153]);
    lab.choose(&["Paint buffer", "New buffer of 80 bytes"]);
    let lines = [
        "0.2, 0, 0, 0, // red",
        "0, 0, 0.8, -3, // more, fifths",
        "1, 0, 0, 0, // lit",
        "0, 0, 0, 0, // turn",
        "0.2, 0, 0, 0, // turn",
    ];
    assert_eq!(lab.buffer_text(1).trim(), lines.join("\n"));
    lab.assert_color(INSIDE, color);
    assert_eq!((lab.value("more"), lab.problems()), ("0, 0, 0.8".to_owned(), Vec::new()));
    assert!(!lab.shows("more 2"));

    lab.enter("Paint offset", "4");
    lab.assert_color(INSIDE, BLACK);
    lab.enter("Paint offset", "0");
    lab.choose(&["Paint buffer", "set below"]);
    assert_eq!(lab.draw(), before.draws[0]);
    lab.command(Key::Z);
    assert!(lab.draw().uniforms.is_empty());
    lab.assert_color(INSIDE, color);
}
