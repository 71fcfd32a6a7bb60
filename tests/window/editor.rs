//! Editing text, with no window. `|` marks the cursor, and `^` the other end of a selection.

use std::fs;

use proptest::{
    collection::vec,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use vertexlab::ui::editor::text::{Draft, Search, brackets, colors::Color, numbers::Number};

use crate::support::in_repository;

#[track_caller]
fn check(before: &str, edit: impl FnOnce(&mut Draft), after: &str) {
    let mut draft = Draft::new(&before.replace(['|', '^'], ""));
    let cursor = before.replace('^', "").find('|').unwrap();
    draft.select(before.replace('|', "").find('^').unwrap_or(cursor)..cursor);
    edit(&mut draft);
    let mut marked = draft.text.clone();
    marked.insert(draft.cursor, '|');
    if draft.anchor != draft.cursor {
        marked.insert(draft.anchor + usize::from(draft.anchor > draft.cursor), '^');
    }
    assert_eq!(marked, after);
}

fn type_keys(draft: &mut Draft, keys: &str) {
    for key in keys.chars() {
        match key {
            '\n' => draft.new_line(),
            '\t' => draft.tab(),
            '⌫' => draft.backspace(),
            _ => draft.type_text(&key.to_string()),
        }
    }
}

#[test]
fn keys_indent_and_close_brackets() {
    for (before, keys, after) in [
        ("|", "f(a[", "f(a[|])"),
        ("|", "f(a[1])", "f(a[1])|"),
        ("|", "f(⌫", "f|"),
        ("|x", "(", "(|x"),
        ("f|)", "(", "f(|)"),
        ("f(a|)", ")", "f(a)|)"),
        ("^a + b|", "(", "(^a + b|)"),
        ("// |", ":(", "// :(|"),
        ("|", "f() {\n", "f() {\n    |\n}"),
        ("|", "f() { // why\n", "f() { // why\n    |\n}"),
        ("|", "f() {\na; // }\n}", "f() {\n    a; // }\n}|"),
        ("|", "f() {\na; }", "f() {\n    a; }|"),
        ("|", "if (a &&\nb) {\nc;\n} else {\n", "if (a &&\n    b) {\n    c;\n} else {\n    |\n}"),
        ("f() {\n  a;|\n}", "\n\n{\n", "f() {\n  a;\n\n  {\n    |\n  }\n}"),
        ("f() {\n\ta;\n\t|", "}", "f() {\n\ta;\n}|"),
        ("      |a", "⌫", "    |a"),
        ("|    a", "\n", "\n    |a"),
        ("é|", "⌫⌫", "|"),
        ("a|", "\t", "a   |"),
    ] {
        check(before, |draft| type_keys(draft, keys), after);
    }
}

#[test]
fn typing_each_shipped_shader_gives_that_shader() {
    let unindented = |text: &str| text.split('\n').map(str::trim).collect::<Vec<_>>().join("\n");
    for file in fs::read_dir(in_repository("shaders")).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        for keys in [source.clone(), unindented(&source)] {
            let mut draft = Draft::default();
            type_keys(&mut draft, &keys);
            assert_eq!(unindented(&draft.text), unindented(&source));
        }
    }
}

#[test]
fn lines_are_indented_commented_moved_and_duplicated() {
    check("^a\n\nb\n|c", Draft::indent, "^    a\n\n    b\n|c");
    check("  ^  a\n\tb\n c|", Draft::outdent, "^a\nb\nc|");
    check("  a^\n\n    b|", Draft::toggle_comment, "  // a^\n\n  //   b|");
    check("  // a^\n  //b|", Draft::toggle_comment, "  a^\n  b|");
    check("^// a\nb|", Draft::toggle_comment, "^// // a\n// b|");
    check("  |", Draft::toggle_comment, "  // |");
    check("a\né^b\nc|", Draft::move_lines_up, "é^b\nc|\na");
    check("a|\nb", Draft::move_lines_up, "a|\nb");
    check("a|\nb", Draft::move_lines_down, "b\na|");
    check("^a\n|b\nc", Draft::move_lines_down, "b\n^a\n|c");
    check("a\n|b", Draft::duplicate_lines, "a\nb\n|b");
    check("  a|", |draft| draft.home(false), "  |a");
    check("  |a", |draft| draft.home(true), "|  ^a");
    check("|a\n  b", |draft| draft.go_to_line(9), "a\n  |b");
}

#[test]
fn text_is_found_and_replaced() {
    let search = |match_case, whole_words| Search { text: "uv".to_owned(), match_case, whole_words };
    check("é UV |uvs", |draft| draft.find_next(&search(false, true)), "é ^UV| uvs");
    check("|UV uvs", |draft| draft.find_next(&search(true, false)), "UV ^uv|s");
    check("^uv| a uv", |draft| draft.find_previous(&search(true, false)), "uv a ^uv|");
    check("^uv| a uv", |draft| draft.replace_match(&search(true, false), "uv2"), "uv2 a ^uv|");
    check("|uv v_uv uv;", |draft| draft.replace_all(&search(true, true), "uv.x"), "uv.x v_uv uv.x|;");
}

#[test]
fn brackets_match_across_comments() {
    let text = "f(a /* ) */ [1]) {";
    assert_eq!(
        [1, 16, 17].map(|cursor| brackets::matching(text, cursor)),
        [Some([1, 15]), Some([15, 1]), None]
    );
}

#[test]
fn a_dragged_number_keeps_its_type() {
    for (line, points, after) in [
        ("x = |0.5;", 15.0, "x = 0.60;"),
        ("x = -|0.5f;", 150.0, "x = 0.50f;"),
        ("a - |0.5", -150.0, "a - -0.50"),
        ("a-|1.", -300.0, "a- -1.00"),
        ("return -|1.0", 150.0, "return 0.00"),
        ("|3.14159", 1.5, "3.15159"),
        ("|250.0", 15.0, "260.0"),
        ("|0.002", 1.5, "0.0021"),
        ("|1e-3", 15.0, "1.10e-3"),
        ("i < |4;", 16.0, "i < 6;"),
        ("|1u", -80.0, "0u"),
        ("|0x0F", 8.0, "0x10"),
        ("|07", 8.0, "010"),
        ("|.5", 0.0, ".5"),
    ] {
        let (at, mut line) = (line.find('|').unwrap(), line.replace('|', ""));
        let number = Number::at(&line, at, true).unwrap();
        line.replace_range(number.span.clone(), &number.dragged(points, false));
        assert_eq!(line, after);
    }
    assert!(Number::at("vec3 a1; // 5", 3, true).or(Number::at("vec3 a1; // 5", 12, true)).is_none());
}

#[test]
fn only_what_looks_like_a_colour_is_one() {
    for (line, after) in [
        ("c = vec4(1, 0.25,0.0, .5);", Some("c = vec4(1, 0.2,0.502, .5);")),
        ("vec3 color = vec3(0.5);", Some("vec3 color = vec3(1.0, 0.2, 0.502);")),
        ("vec3 sum = vec3(0.0);", None),
        ("gl_Position = vec4(0.0, 0.0, 0.0, 1.0);", None),
        ("vec3 up = vec3(0, 1, 0);", None),
        ("color = vec3(2.0, 0.0, 0.0) + vec3(-1.0, 0.0, 0.0) + vec3(a, 1.0); // vec3(1, 0, 0)", None),
    ] {
        let changed = Color::all_in(line).first().map(|color| {
            let (part, new) = color.changed(line, [255, 51, 128]);
            [&line[..part.start], &new, &line[part.end..]].concat()
        });
        assert_eq!(changed.as_deref(), after);
    }
}

#[test]
fn any_edits_leave_the_selection_inside_the_text() {
    let pieces: Vec<_> = "(|)|{|}|[|]|\n|\t|⌫| |//|/*|*/|é|\u{a0}|\r|1.|-|vec3(|,".split('|').collect();
    let steps = vec((select(pieces), 0..16, 0..40usize, 0..40usize), 0..60);
    let config =
        Config { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&steps, |steps| {
        let mut draft = Draft::default();
        for (keys, operation, from, to) in steps {
            type_keys(&mut draft, keys);
            match operation {
                0 | 1 => draft.select(from..to),
                2 => draft.indent(),
                3 => draft.outdent(),
                4 => draft.toggle_comment(),
                5 => draft.move_lines_up(),
                6 => draft.move_lines_down(),
                7 => draft.duplicate_lines(),
                8 => {
                    let other = draft.text.replacen('é', "ê", 1).replacen('(', keys, 1);
                    draft.follow(&other);
                    assert_eq!(draft.text, other);
                }
                _ => {}
            }
            assert!(draft.text.get(draft.selection()).is_some());
            brackets::matching(&draft.text, draft.cursor);
            Color::all_in(&draft.text);
            Number::at(&draft.text, from, true).map(|number| number.dragged(to as f64 - 20.0, true));
        }
        Ok(())
    });
    result.unwrap();
}
