//! No text brings the readers down, and numbers that are written out come back.

use proptest::{prelude::*, sample::select};
use vertexlab::{
    document::Progress,
    import::{self, paste},
    preset::Component,
    vertex::Numbers,
};

use super::programs::PROGRAMS;
use crate::support::*;

const PIECES: &str = "( ) [ ] { } < > , ; : :: . .. = + - * / & | ! ? # \\ \" ' ` \"\"\" r#\" R\"( ${ /* */ // \n \t é − 0 1 \
    .5f 0x 1e9 a b float vec3 struct class fn def function let var const if else for while in return match new sizeof \
    #define #if #endif => -> <script> </script> glVertexAttribPointer( glDrawArrays( gl.bufferData( GL_FLOAT np.array(";

/// Read as each language in turn.
fn read_in_every_way(text: &str) {
    if let Ok(pasted) = paste::numbers(text, "a") {
        let numbers = Numbers::new(&pasted.text.as_str().into(), &[Component::F64]);
        assert_eq!((numbers.count(), numbers.faults()), (pasted.count, &[][..]), "{text:?} gives {pasted:?}");
    }
    _ = paste::calls(text, &single("", "", None, "", ""), 0, "a");
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.c", "a.java", "a.js", "a.py", "a.rs", "a.html"] {
        std::fs::write(folder.path().join(name), text).unwrap();
        _ = import::files(&[folder.path().join(name)], None, &Progress::default());
    }
}

fn soup(most: usize) -> impl Strategy<Value = String> {
    let piece = (select(PIECES.split(' ').collect::<Vec<_>>()), select(vec!["", " "]));
    prop::collection::vec(piece, 0..most)
        .prop_map(|pieces| pieces.iter().flat_map(|(piece, gap)| [*piece, *gap]).collect())
}

#[test]
fn any_text_is_read_or_refused() {
    for_all(150, prop_oneof![soup(40), "\\PC{0,40}", "[-0-9.,; \t\nx/*#\"]{0,30}"], |text| {
        read_in_every_way(&text)
    });
}

#[test]
fn a_damaged_program_is_read_or_refused() {
    for_all(
        60,
        (select(&PROGRAMS[..]), 0..2000usize, 0..30usize, soup(3)),
        |((name, text), at, length, new)| {
            let start = at % text.len();
            let damaged = [&text[..start], &new, &text[text.len().min(start + length)..]].concat();
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join(name), damaged.replace("$N", "1, 2, 3, 4, 5")).unwrap();
            _ = import::files(&[folder.path().join(name)], None, &Progress::default());
        },
    );
}

#[test]
fn depth_and_growth_without_end_are_cut_short() {
    let doubling: String = (0..60).map(|n| format!("#define A{n} A{} A{}\n", n + 1, n + 1)).collect();
    let texts = [
        "([{".repeat(3000),
        "-".repeat(3000) + "1",
        "a".to_owned() + &".b(c[".repeat(1000),
        "if (a) ".repeat(3000),
        "struct A { A a; A b; }; A a; function f() { f(); f(); } f(); fn g() -> (A,) {}".to_owned(),
        "a = [1]; a[0] = a; a[1] = a; b = new Float32Array(1e12); gl.bufferData(gl.ARRAY_BUFFER, a, 0);"
            .to_owned(),
    ];
    texts.iter().for_each(|text| read_in_every_way(text));
    _ = paste::numbers(&(doubling + "float a[] = {A0};"), "a");
}

#[test]
fn written_numbers_come_back_from_every_wrapper() {
    let wrappers =
        ["float v[] = {@};", "new Float32Array([@])", "np.array([@], 'f4')", "let v: &[f32] = &[@];", "@"];
    let gaps = select(vec![",", ", ", ",\n", ", /* 7 */ "]);
    for_all(
        100,
        (select(wrappers.to_vec()), prop::collection::vec((-1e9f32..1e9, gaps), 1..20)),
        |(wrapper, items)| {
            let written: String = items.iter().map(|(number, gap)| format!("{number:?}{gap}")).collect();
            let pasted = paste::numbers(&wrapper.replace('@', &written), "").unwrap();
            let bytes: Vec<u8> = items.iter().flat_map(|(number, _)| number.to_le_bytes()).collect();
            assert_eq!(Numbers::new(&pasted.text.into(), &[Component::F32]).bytes(), bytes);
        },
    );
}
