//! Saving changes only what was edited, and keeps the comments.

use std::fs;

use proptest::{collection::vec, sample::select};
use vertexlab::preset::{
    Attribute, Blend, Buffer, Compare, Component, Data, Draw, Indices, LayoutKind, Mode, Prediction, Preset,
    Real, Source, Space, Step, StoredView, Task, Uniform, Until, Value, patch, read, write,
};

use crate::support::{assert_none, cases, for_all, text};

const TIDY: &str = r##"// top
Preset(
    format: 1, // never changes
    buffers: [(name: "b", data: Numbers(r#"
        1, 2, // a row
    "#))],
    draws: [
        // the only draw
        (
            vertex: Text("v"),
            fragment: Text("f"),
            attributes: [
                // where
                (name: "a", buffer: "b", size: 2, stride: 0x14), // two floats
                (name: "c", buffer: "b", size: 3 /* rgb */, offset: 8),
            ],
            count: Some(3),
            uniforms: {"u": Value([1.50, 2e0])},
        ),
    ],
)
// end
"##;

/// Other habits: no trailing commas, commas first, struct names, odd order and spellings.
const UNTIDY: &str = r##"#![enable(implicit_some)]
/* @1 /* nested */ */ Preset ( draws : [ Draw ( fragment : Shared ( "s" ) /* @2 */ , vertex : File ( "a.vert" ) // @3
  , attributes : [ /* @4 */ ] , state : ( /* @5 */ ) , count : None , indices : Some ( ( buffer : "b" ) )
  , uniforms : { // @6
	"z1.y" : Time , "a" : Value ( [ +1. , .5 , -inf , NaN , 1_0 ] ) // @7
  } ) , (vertex:Text("\u{e9}\n"),fragment:Text(r"\"),model:(),attributes:[(location:0,buffer:"b",size:0b1,r#type:U8),
	(name:"é",buffer:"b",size:2)// @8
	],allow:["x"]/* @9 */)]
  , shaders : { "s" : Text ( "// in text" ) } , /* @10 */ format : 1 // @11
  , buffers : [
	// @12
  ]
  , camera : Camera ( fov : 45.0 ) /* @13
  */ )"##;

/// A fresh write, which is the last resort, would lose even these.
const OUTSIDE_DRAWS: [&str; 9] =
    ["// top", "// end", "never changes", "the only draw", "@1 ", "@10", "@11", "@12", "@13"];
const IN_DRAWS: [&str; 11] =
    ["// where", "two floats", "/* rgb", "@2", "@3", "@4", "@5", "@6", "@7", "@8", "@9"];

type Edit = fn(&mut Preset);

fn check((edit, from, to): (Edit, &str, &str)) -> Option<String> {
    assert!(TIDY.contains(from), "{from}");
    let old = read(TIDY).unwrap();
    let mut new = old.clone();
    edit(&mut new);
    let found = patch(TIDY, &old, &new);
    (found != TIDY.replacen(from, to, 1)).then(|| format!("expected {to:?} in\n{found}"))
}

fn attribute(name: &str) -> Attribute {
    Attribute { name: Some(name.into()), buffer: "b".into(), size: 1, ..Attribute::default() }
}

#[test]
fn typical_edits_give_this_text() {
    let a = "                // where\n                (name: \"a\", buffer: \"b\", size: 2, stride: 0x14), // two floats\n";
    let c = "                (name: \"c\", buffer: \"b\", size: 3 /* rgb */, offset: 8),\n";
    let n = "                (name: \"n\", buffer: \"b\", size: 1),\n";
    let cases: &[(Edit, &str, &str)] = &[
        (|_| {}, "", ""),
        (|p| p.draws[0].attributes[0].stride = 24, "0x14", "24"),
        (|p| p.draws[0].attributes[1].offset = 0, "offset: 8", "offset: 0"),
        (|p| p.draws[0].attributes[1].stride = 20, "3 /* rgb */,", "3 /* rgb */, stride: 20,"),
        (|p| p.draws[0].attributes[0].divisor = 1, "0x14", "0x14, divisor: 1"),
        (|p| p.draws[0].count = Some(6), "Some(3)", "Some(6)"),
        (|p| p.draws[0].count = None, "            count: Some(3),\n", ""),
        (|p| p.title = "T".into(), "changes\n", "changes\n    title: \"T\",\n"),
        (|p| p.draws[0].vertex = text("a\n\"b\""), "Text(\"v\")", "Text(r#\"a\n\"b\"\"#)"),
        (
            |p| p.buffers[0].data = Data::Numbers(p.buffers[0].data.text().unwrap().replace('2', "7").into()),
            "1, 2,",
            "1, 7,",
        ),
        (|p| p.draws[0].attributes.push(attribute("n")), c, &format!("{c}{n}")),
        (|p| p.draws[0].attributes.insert(1, attribute("n")), c, &format!("{n}{c}")),
        (|p| _ = p.draws[0].attributes.pop(), c, ""),
        (|p| p.draws[0].attributes[1].divisor = 1, "offset: 8", "offset: 8, divisor: 1"),
        (|p| p.draws[0].attributes.swap(0, 1), &format!("{a}{c}"), &format!("{c}{a}")),
        (|p| p.draws.push(Draw::default()), "        ),\n", "        ),\n        (),\n"),
        (|p| _ = p.draws[0].uniforms.insert("w".into(), Uniform::Time), "2e0])", "2e0]), \"w\": Time"),
        (
            |p| _ = p.draws[0].uniforms.insert("u".into(), Uniform::Value(vec![Real(1.5), Real(3.0)])),
            "2e0",
            "3",
        ),
        (|p| p.draws[0].uniforms.clear(), "\"u\": Value([1.50, 2e0])", ""),
        (
            |p| p.draws[0].state.depth = Some(Compare::Less),
            "])},\n",
            "])},\n            state: (depth: Less),\n",
        ),
    ];
    assert_none(cases.iter().copied().map(check));
}

/// Makes one edit, and gives the comments that may have gone with an item that it removed.
fn edit(preset: &mut Preset, kind: usize, [a, b]: [usize; 2], word: &str) -> &'static [&'static str] {
    fn reorder<T: Clone>(list: &mut Vec<T>, action: usize, [a, b]: [usize; 2], new: T) {
        let length = list.len();
        match action {
            0 => list.insert(a % (length + 1), new),
            _ if length == 0 => {}
            1 => list.swap(a % length, b % length),
            2 => list.insert(b % length, list[a % length].clone()),
            _ => _ = list.remove(a % length),
        }
    }
    let real = Real([0.0, 1.0, -0.25, 1e300, 1e-9, f64::INFINITY, f64::NAN, 45.0][b % 8]);
    let draws = preset.draws.len();
    let view = StoredView {
        layout: LayoutKind::ALL.get(a).copied(),
        space: Space::ALL.get(b).copied(),
        orbit: (a < 4).then_some([real; 2]),
        arrows: (b < 4).then(|| vec![word.into(); b]),
        draw: (a % 2 == 0).then_some(b as u32),
        vertex: (b % 2 == 0).then_some(a as u32),
        pixel: (a > 4).then_some([real; 2]),
        call: (b > 4).then_some(a as u32),
    };
    let conditions = [
        Until::Changed(word.into()),
        Until::Is(word.into(), Value(["1.50", "Back", "(1, 2)", "Value([0])"][a % 4].into())),
        Until::Space(Space::ALL[a % 6]),
        Until::Selected,
    ];
    let task =
        Task { text: word.into(), until: conditions.get(b % 5).cloned(), then: word.repeat(a % 2).into() };
    let predict = Prediction {
        question: word.into(),
        choices: vec![word.into(); b],
        answer: a as u32,
        why: word.into(),
    };
    let step = Step {
        view: view.clone(),
        predict: (a > 1).then_some(predict),
        task: (b > 0).then_some(task),
        ..Step::default()
    };
    match (kind, preset.draws.get_mut(a % draws.max(1))) {
        (0, _) => preset.title = word.into(),
        (1, _) => preset.camera.fov = real,
        (2, _) => preset.clear.0[a % 4] = real,
        (3, _) => _ = preset.shaders.insert(word.into(), text(word)),
        (4..8, _) => {
            let types = vec![Component::U8; b % 3];
            let buffer = Buffer { name: word.into(), types, data: Data::Numbers(word.into()) };
            reorder(&mut preset.buffers, kind - 4, [a, b], buffer);
        }
        (8..12, _) => reorder(&mut preset.draws, kind - 8, [a, b], Draw::default()),
        (32, _) => preset.view = view,
        (33..37, _) => reorder(&mut preset.steps, kind - 33, [a, b], step),
        (37.., _) => preset.steps = vec![step],
        (_, None) => {}
        (12..16, Some(draw)) => reorder(&mut draw.attributes, kind - 12, [b, a / 2], attribute(word)),
        (16..20, Some(draw)) => reorder(&mut draw.allow, kind - 16, [b, a / 2], word.into()),
        (20, Some(draw)) => draw.count = b.checked_sub(4).map(|count| count as i64),
        (21, Some(draw)) => draw.mode = [Mode::Triangles, Mode::Points][b % 2],
        (22, Some(draw)) => draw.geometry = (b < 4).then(|| text(word)),
        (23, Some(draw)) => draw.vertex = Source::Shared(word.into()),
        (24, Some(draw)) => draw.indices = (b < 4).then(Indices::default),
        (25, Some(draw)) => draw.state.blend = (b < 4).then(Blend::default),
        (26, Some(draw)) => draw.model.spin[b % 3] = real,
        (27, Some(draw)) => _ = draw.uniforms.insert(word.into(), Uniform::Value(vec![real; b])),
        (28, Some(draw)) => _ = draw.uniforms.pop_first(),
        (29, Some(draw)) => _ = draw.uniforms.pop_last(),
        (_, Some(draw)) => {
            for attribute in draw.attributes.iter_mut().skip(b % 2) {
                (attribute.stride, attribute.location) = (b as i64 - 2, b.checked_sub(5).map(|at| at as u32));
            }
        }
    }
    match kind {
        11 => &IN_DRAWS,
        15 => &["/* rgb"],
        _ => &[],
    }
}

#[test]
fn random_edits_read_back_and_keep_the_comments() {
    let mut files = vec![TIDY.to_owned(), UNTIDY.to_owned(), UNTIDY.to_owned()];
    files.push(format!("// top\n{}// end", fs::read_to_string(&cases("correct")[0]).unwrap()));
    let words = select(&["", "a", "u", "z", "é\n", "\"#", "\\", "\r\0", "// no"][..]);
    let edits = vec((0..40usize, [0..8usize, 0..8usize], words), 1..5);
    for_all(700, (select(files), vec(edits, 1..3)), |(mut file, saves)| {
        for edits in saves {
            let old = read(&file).unwrap();
            let mut new = old.clone();
            let removed: Vec<_> =
                edits.iter().flat_map(|(kind, at, word)| edit(&mut new, *kind, *at, word)).collect();
            let saved = patch(&file, &old, &new);
            assert_eq!(read(&saved).as_ref(), Ok(&new), "{saved}");
            assert_eq!(read(&write(&new)).as_ref(), Ok(&new));
            for comment in OUTSIDE_DRAWS.iter().chain(&IN_DRAWS).filter(|comment| !removed.contains(comment))
            {
                assert_eq!(
                    saved.matches(comment).count(),
                    file.matches(comment).count(),
                    "{comment}: {saved}"
                );
            }
            file = saved;
        }
    });
}

#[test]
fn what_is_not_edited_stays_as_it_is() {
    let files = [cases("correct"), cases("mistaken")]
        .concat()
        .into_iter()
        .map(|path| fs::read_to_string(path).unwrap());
    let spellings =
        ["20i64", "+20", "2_0", "0o24", "20 , /**/ divisor : 0"].map(|stride| TIDY.replace("0x14", stride));
    for file in files.chain(spellings).chain([UNTIDY.to_owned(), TIDY.replace("2e0", "2f64")]) {
        let preset = read(&file).unwrap();
        assert_eq!(patch(&file, &preset, &preset), file);
        let edited = Preset { notes: "n".into(), ..preset.clone() };
        let saved = patch(&file, &preset, &edited);
        assert_eq!(saved.replace("\n    notes: \"n\",", "").replace(", notes: \"n\"", ""), file);
    }
}

#[test]
fn a_fresh_write_has_lines_and_no_defaults() {
    let draw = Draw { vertex: text("a\nb"), attributes: vec![attribute("n")], ..Draw::default() };
    let expected = r##"Preset(
    format: 1,
    draws: [
        (
            vertex: Text(r#"a
b"#),
            attributes: [
                (name: "n", buffer: "b", size: 1),
            ],
        ),
    ],
)
"##;
    assert_eq!(write(&Preset { format: 1, draws: vec![draw], ..Preset::default() }), expected);
}
