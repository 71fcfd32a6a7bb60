//! Typed numbers and sums, and edits to a table's rows.

use proptest::{collection::vec, prelude::*, sample::select};
use vertexlab::{
    preset::{
        Choice,
        Component::{self, *},
        Text,
    },
    vertex::{FaultKind::*, Numbers, Rows, evaluate_integer},
};

use crate::support::{assert_none, for_all};

#[test]
fn numbers_become_little_endian_bytes() {
    let cases: [(&str, &[Component], &[u8], &[_]); 9] = [
        ("1.0f, -2", &[F32], &[0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0], &[]),
        ("1 −.5", &[F16, F64], &[0, 0x3c, 0, 0, 0, 0, 0, 0, 0xe0, 0xbf], &[]),
        ("0x1f 0x0102 3u 4", &[U8, U16], &[31, 2, 1, 3, 4, 0], &[]),
        ("-2 0xFFFFFFFF", &[I32, U32], &[0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff], &[]),
        ("1// 9\n2/* 9\n9 */3# 9\r\n4\u{a0}5,,\t6 /* 9", &[U8], &[1, 2, 3, 4, 5, 6], &[]),
        ("256 -1 1.9 1e40 NaN", &[U8], &[0, 255, 1, 0, 0], &[Wrapped, Wrapped, Truncated, Wrapped, Wrapped]),
        ("-1.9 32768", &[I8, I16], &[255, 0, 0x80], &[Truncated, Wrapped]),
        ("1 - 1e 2", &[U8], &[1, 0, 0, 2], &[NotANumber, NotANumber]),
        ("1 2", &[], &[], &[]),
    ];
    for (text, types, bytes, faults) in cases {
        let numbers = Numbers::new(&text.into(), types);
        let kinds: Vec<_> = numbers.faults().iter().map(|fault| fault.kind).collect();
        assert_eq!((numbers.bytes(), &kinds[..]), (bytes, faults), "{text}");
    }
}

#[test]
fn sums() {
    let cases = [
        ("5 * 4", Some(20)),
        ("5*sizeof(float)", Some(20)),
        ("3 * sizeof(GLfloat) + 4 * sizeof(unsigned char)", Some(16)),
        ("(3 + 2) × Float32Array.BYTES_PER_ELEMENT", Some(20)),
        ("sizeof(glm::vec3) - -0x10 / 2", Some(20)),
        ("10 - 4 - 3", Some(3)),
        ("2e+1", Some(20)),
        ("+4 * +5", Some(20)),
        ("5 / 2", None),
        ("1 / 0", None),
        ("5 *", None),
        ("(5", None),
        ("5 4", None),
        ("sizeof(Vertex)", None),
    ];
    for (sum, expected) in cases {
        assert_eq!(evaluate_integer(sum).ok(), expected, "{sum}");
    }
}

#[test]
fn row_edits() {
    let check = |(text, stride, edit, expected): (&str, Option<usize>, &str, &str)| {
        let numbers = Numbers::new(&text.into(), &[F32]);
        let rows = Rows::new(&numbers, stride);
        let found = match edit {
            "append" => rows.appended(),
            "duplicate" => rows.duplicated(0),
            _ => rows.without(0),
        };
        (&*found != expected).then(|| format!("{edit} on {text:?} gives {found:?}"))
    };
    let table = "// x y\n  1, 2, // tip\n  3, 4,\n";
    let cases = [
        (table, None, "append", "// x y\n  1, 2, // tip\n  3, 4,\n  0, 0,\n"),
        (table, None, "duplicate", "// x y\n  1, 2, // tip\n  1, 2,\n  3, 4,\n"),
        (table, None, "delete", "// x y\n  // tip\n  3, 4,\n"),
        ("1 2\n3 4\n5 6", None, "delete", "3 4\n5 6"),
        ("1, /* y */ 2,\n3, 4,", None, "delete", "/* y */\n3, 4,"),
        ("1, 2, 3, 4", Some(8), "append", "1, 2, 3, 4, 0, 0"),
        ("1, 2, 3, 4", Some(8), "delete", "3, 4"),
        ("// none", Some(8), "append", "// none\n0, 0,\n"),
    ];
    assert_none(cases.map(check));
}

const PIECES: &[&str] = &[
    "0", "1", "25", "-", ".", "e", "300", "x", " ", " ", ", ", ",", "\n", "\n", "\r\n", "/", "*", "//", "/*",
    "*/", "#", "é", "\u{a0}", "\u{2003}", "\u{2013}",
];

fn typed(most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    vec(select(PIECES), 0..most)
}

fn words(numbers: &Numbers) -> Vec<String> {
    (0..numbers.count()).map(|number| numbers.word(number).into_owned()).collect()
}

#[test]
fn following_an_edit_equals_reading_anew() {
    let view = |n: &Numbers| {
        let spans: Vec<_> = (0..n.count()).map(|number| n.span(number)).collect();
        let lines: Vec<_> = (0..n.lines()).map(|line| n.line(line)).collect();
        (n.text().cloned(), n.bytes().to_vec(), n.faults().to_vec(), spans, lines, n.longest_line())
    };
    let check = |numbers: &mut Numbers, text: &str| {
        let (before, types, text) = (numbers.clone(), numbers.types().to_vec(), Text::from(text));
        numbers.update(&text, &types);
        assert_eq!(view(numbers), view(&Numbers::new(&text, &types)), "from {:?}", before.text());
        // What a renderer holds after uploading only what it is told to.
        let mut held = before.bytes().to_vec();
        match numbers.changed_since(before.revision()) {
            Some(range) => held[range.clone()].copy_from_slice(&numbers.bytes()[range]),
            None if numbers.revision() != before.revision() => held = numbers.bytes().to_vec(),
            None => {}
        }
        assert_eq!(held, numbers.bytes());
    };
    // A dash and a wide space start with the same two bytes.
    check(&mut Numbers::new(&"1 \u{2013} 2".into(), &[F32]), "1 \u{2003}\n3 2");

    let edits = vec((0..30usize, 0..3usize, typed(3)), 1..8);
    for_all(3000, (typed(30), vec(select(Component::ALL), 0..3), edits), |(mut pieces, types, edits)| {
        let mut numbers = Numbers::new(&pieces.concat().into(), &types);
        for (at, removed, inserted) in edits {
            let at = at % (pieces.len() + 1);
            pieces.splice(at..pieces.len().min(at + removed), inserted);
            check(&mut numbers, &pieces.concat());
        }
    });
}

#[test]
fn a_row_edit_changes_only_its_row_and_keeps_every_comment() {
    let gap = select(
        &[" ", ", ", ",", " , ", "\n", ",\n  ", " // @\n", ", # @\n", "/*@*/", " /* @\n */ ", "\t"][..],
    );
    let cells = vec((select(&["1", "-2.5", "x", "0x7"][..]), gap), 0..14);
    for_all(1500, (cells, proptest::option::of(0..20usize), 0..9usize), |(cells, stride, row)| {
        let text: String = cells.iter().flat_map(|(word, gap)| [*word, *gap]).collect();
        let numbers = Numbers::new(&text.as_str().into(), &[F32]);
        let (rows, old) = (Rows::new(&numbers, stride), words(&numbers));
        let check = |edited: Text, expected: Vec<String>| {
            assert_eq!(words(&Numbers::new(&edited, &[F32])), expected, "{text:?} became {edited:?}");
            assert!(edited.matches('@').count() >= text.matches('@').count(), "{text:?} became {edited:?}");
        };
        let added = Numbers::new(&rows.appended(), &[F32]).count() - old.len();
        assert!((1..=rows.columns()).contains(&added));
        check(rows.appended(), [old.clone(), vec!["0".to_owned(); added]].concat());
        if let Some(row) = row.checked_rem(rows.count()) {
            let cells = rows.row(row);
            check(rows.duplicated(row), [&old[..cells.end], &old[cells.start..]].concat());
            check(rows.without(row), [&old[..cells.start], &old[cells.end..]].concat());
        }
    });
}
