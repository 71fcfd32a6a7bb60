//! Other layouts for the same picture.

use std::collections::BTreeSet;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use vertexlab::{
    arrange,
    preset::{self, Choice, Component, Mode, Preset},
    scene::Scene,
    trace::InputColumn,
};

use crate::support::{Lab, Opened, WHITE, buffer, samples, single, spaced};

const SIZE: [u32; 2] = [24, 24];
const ELEMENTS: usize = 9;
const VERTEX: &str = "#version 330 core
    in vec4 a, b, c; flat out vec3 v;
    void main() {
        v = fract(a.zwx * 0.37 + b.xyz * 0.59 + b.w * 0.13 + c.xyz * 0.71 + c.w * 0.23) * 0.8 + 0.2;
        gl_PointSize = 3.0;
        gl_Position = vec4(sin(a.xy * 7.0 + b.yx * 3.0 + c.xx * 5.0), 0, 1);
    }";
const FRAGMENT: &str =
    "#version 330 core\nflat in vec3 v; out vec4 color; void main() { color = vec4(v, 1); }";

/// Three attributes in one of several layouts, with repeated vertices, and sometimes a second draw.
fn layouts() -> impl Strategy<Value = Preset> {
    let attribute = (
        select(Component::PLAIN),
        1..=4usize,
        any::<bool>(),
        select(&[1.0, 0.013, 0.25, 37.5][..]),
        vec(-60..60i32, 24),
    );
    let indices = proptest::option::of((select(&["U8", "U16", "U32"][..]), vec(0..=ELEMENTS, 14)));
    let call = (select(Mode::ALL), 0..3usize, proptest::option::of(4..7), select(&[0, 0, 1, 2][..]));
    (vec(attribute, 3), 0..3, 0..3usize, indices, call, any::<bool>()).prop_map(
        |(attributes, layout, padding, indices, (mode, first, count, divisor), shared)| {
            // The attribute and the element of each record, in buffer order.
            let mut order: Vec<(usize, usize)> = (0..3).flat_map(|row| (0..ELEMENTS).map(move |nth| (row, nth))).collect();
            order.sort_by_key(|&(_, nth)| if layout == 0 { nth } else { 0 });
            let home = |row: usize| if layout == 2 { row } else { 0 };
            let (mut stored, mut starts) = ([const { Vec::<(Component, f64)>::new() }; 3], [const { Vec::new() }; 3]);
            for (row, nth) in order {
                let (component, size, _, scale, values) = &attributes[row];
                let numbers = &mut stored[home(row)];
                starts[row].push(numbers.iter().map(|(component, _)| component.bytes()).sum::<usize>());
                numbers.extend(values[nth % 6 * 4..][..*size].iter().map(|&value| match component.range() {
                    Some(range) => (*component, f64::from(if *range.start() < 0.0 { value } else { value.abs() })),
                    None => (*component, f64::from(value) * scale),
                }));
                numbers.extend(vec![(Component::U8, 99.0); padding]);
            }
            let list = |(nth, numbers): (usize, &Vec<(Component, f64)>)| {
                let types: String = numbers.iter().map(|(component, _)| format!("{component:?},")).collect();
                buffer(&format!("b{nth}"), &types, &spaced(numbers.iter().map(|(_, value)| value)))
            };
            let mut buffers: String = stored.iter().filter(|numbers| !numbers.is_empty()).enumerate().map(list).collect();
            let attribute = |row: usize| {
                let (component, size, normalized, ..) = attributes[row];
                format!(
                    "(name: {:?}, buffer: \"b{}\", size: {size}, type: {component:?}, normalized: {normalized}, stride: {}, offset: {}, divisor: {}),",
                    ["a", "b", "c"][row], home(row), starts[row][1] - starts[row][0], starts[row][0], if row == 2 { divisor } else { 0 }
                )
            };
            let mut fields = format!("mode: {mode:?}, instances: 3, count: {count:?}, attributes: [{}], ", (0..3).map(attribute).collect::<String>());
            match indices {
                Some((name, indices)) => {
                    let bytes = name[1..].parse::<usize>().unwrap() / 8;
                    let index = |&index: &usize| if index == ELEMENTS { (1 << (8 * bytes)) - 1 } else { index };
                    buffers += &buffer("i", name, &spaced(indices.iter().map(index)));
                    fields += &format!("indices: (buffer: \"i\", type: {name}, offset: {}, restart: true)", first * bytes);
                }
                None => fields += &format!("first: {first}"),
            }
            let mut preset = single(&buffers, VERTEX, None, FRAGMENT, &fields);
            preset.draws.extend(shared.then(|| preset::Draw { mode: Mode::Points, ..preset.draws[0].clone() }));
            preset
        },
    )
}

/// What the first draw's shader is given, primitive by primitive.
fn received(lab: &mut Lab, opened: &Opened) -> Vec<f64> {
    let (scene, assembly) = (&opened.scene, lab.trace(opened, 0).assembly);
    let (inputs, mut values) = (InputColumn::all(scene, 0, &opened.plan.draws[0]), Vec::new());
    for (vertex, instance) in
        assembly.listed(0..assembly.primitives()).into_iter().flat_map(|id| [(id, 0), (id, 2)])
    {
        values.extend(inputs.iter().flat_map(|input| input.fetch(scene, vertex, instance).value.unwrap()));
    }
    values
}

#[test]
fn arranging_keeps_the_picture() {
    let (mut lab, mut tried) = (Lab::new(), BTreeSet::new());
    for (mut preset, picks) in samples((layouts(), vec(any::<Index>(), 4))).take(50) {
        for pick in picks {
            let before = lab.open(&preset, SIZE);
            let values = received(&mut lab, &before);
            let choices = arrange::choices(&before.scene, 0, &before.plan.draws[0]).unwrap();
            let mut results = Vec::new();
            for arrange::Choice { label, lossless, arrangement } in choices {
                let Ok(arrangement) = arrangement else { continue };
                let arranged = arrangement.apply(&before.scene);
                let (old, new) = (preset::write(&preset), preset::write(&arranged));
                let case = format!("{label}\n{old}\n{new}");
                for saved in [&new, &preset::patch(&old, &preset, &arranged)] {
                    assert_eq!(preset::write(&preset::read(saved).unwrap()), new, "{case}");
                }
                let scene = Scene::new(&arranged);
                assert_eq!(arrangement.bytes(&before.scene), arrange::bytes_read(&scene, 0), "{case}");
                tried.insert((label.split(" `").next().unwrap().to_owned(), lossless));
                results.push((arranged, lossless, case));
            }
            // Each new vertex format costs the driver a compilation, so only one is drawn.
            let (arranged, lossless, case) = match results.len() {
                0 => break,
                count => results.swap_remove(pick.index(count)),
            };
            let after = lab.open(&arranged, SIZE);
            assert_eq!(after.plan.problems, [], "{case}");
            let now = received(&mut lab, &after);
            let close = |(a, b): (&f64, &f64)| {
                a == b
                    || (a.is_nan() && b.is_nan())
                    || (!lossless && (a - b).abs() <= 0.004 * a.abs().max(1.0))
            };
            assert!(values.len() == now.len() && values.iter().zip(&now).all(close), "{case}");
            assert!(!lossless || after.picture == before.picture, "{case}");
            preset = arranged;
        }
    }
    assert_eq!(tried.len(), 8, "{tried:?}");
}

/// Each choice's label, and the preset that it leads to.
fn outcomes(
    input: &str,
    buffers: &str,
    fields: &str,
) -> Result<Vec<(String, Preset)>, arrange::ArrangeError> {
    let vertex = format!("#version 330 core\n{input}; void main() {{ gl_Position = vec4(a); }}");
    let Opened { scene, plan, .. } = Lab::new().open(&single(buffers, &vertex, None, WHITE, fields), SIZE);
    let choices = arrange::choices(&scene, 0, &plan.draws[0])?.into_iter();
    Ok(choices.filter_map(|choice| Some((choice.label, choice.arrangement.ok()?.apply(&scene)))).collect())
}

#[test]
fn an_integer_input_keeps_its_sign() {
    for (input, stored, expected) in [("in int a", "I32", ["i16", "i8"]), ("in uint a", "U32", ["u16", "u8"])]
    {
        let fields =
            format!(r#"attributes: [(name: "a", buffer: "b", size: 1, type: {stored}, integer: true)]"#);
        let outcomes = outcomes(input, &buffer("b", stored, "1 2 3"), &fields).unwrap();
        let packs: Vec<String> = outcomes
            .iter()
            .filter_map(|(label, _)| Some(label.strip_prefix("Pack `a` as ")?.to_lowercase()))
            .collect();
        assert_eq!(packs, expected);
    }
}

#[test]
fn a_disabled_attribute_keeps_its_data() {
    let fields = r#"attributes: [(name: "a", buffer: "b", size: 1, stride: 8),
        (name: "off", buffer: "b", size: 1, stride: 8, offset: 4, enabled: false)]"#;
    let outcomes = outcomes("in float a", &buffer("b", "F32", "1 7  2 8  3 9"), fields).unwrap();
    assert!(!outcomes.is_empty());
    for (label, preset) in outcomes {
        let buffer = preset.buffer_index(&preset.draws[0].attributes[1].buffer).unwrap();
        assert_eq!(&**preset.buffers[buffer].data.text().unwrap(), "1 7  2 8  3 9", "{label}");
    }
}

#[test]
fn a_texture_keeps_its_buffer_through_arranging_and_renaming() {
    let vertex = "#version 330 core\nin float a; void main() { gl_Position = vec4(a); }";
    let fields = r#"attributes: [(name: "a", buffer: "b", size: 1)]"#;
    let mut preset = single(&buffer("b", "F32", "1 1 1"), vertex, None, WHITE, fields);
    preset
        .textures
        .push(preset::Texture { image: preset::Image::Buffer("b".into(), 3), ..Default::default() });
    preset.rename_buffer(0, "renamed");
    let Opened { scene, plan, .. } = Lab::new().open(&preset, SIZE);
    let choices = arrange::choices(&scene, 0, &plan.draws[0]).unwrap();
    let arranged: Vec<_> =
        choices.iter().flat_map(|choice| &choice.arrangement).map(|new| new.apply(&scene)).collect();
    assert!(!arranged.is_empty());
    for preset in arranged {
        let texels = Scene::new(&preset).textures()[0].clone().unwrap();
        assert_eq!(texels.levels[0][0].bytes, 1f32.to_le_bytes().repeat(3));
    }
}

#[test]
fn what_would_change_the_picture_or_invent_data_is_not_offered() {
    let data = buffer("b", "F32", "1 2 2") + &buffer("i", "U8", "0 1 2 255 2 1 0");
    let strip = r#"mode: LineStrip, indices: (buffer: "i", type: U8, restart: true), attributes: [(name: "b", buffer: "b", size: 1)]"#;
    for (input, expected) in [
        ("in float b;\n#define a b\nconst int n = 1", true),
        ("in float b;\n#define a b + gl_VertexID\nconst int n = 1", false),
        ("in float b;\n#define a b + numVerts\nuniform float numVerts", false),
    ] {
        assert_eq!(
            outcomes(input, &data, strip).unwrap().iter().any(|(label, _)| label == "Un-index"),
            expected,
            "{input}"
        );
    }
    // The shader ignores the attribute, so nothing stops the draw at the end of its data.
    for call in ["count: 900", "first: 2000000000, count: 3"] {
        let fields = format!(r#"{call}, attributes: [(name: "b", buffer: "b", size: 1)]"#);
        assert!(outcomes("in float b; const float a = 1.0", &data, &fields).is_err(), "{call}");
    }
}

#[test]
fn every_arrangement_keeps_the_comments() {
    let numbers = "// the roof\n// x y r g b\n// v0\n0 .5 1 0 0 // top\n-.5 -.5 0 1 0 /* left */\n.5 -.5 0 0 1 // right\n0 .5 1 0 0 // again\n.5 -.5 0 0 1\n.9 .9 1 1 1\n// the end";
    let fields = r#"attributes: [(name: "a", buffer: "b", size: 2, stride: 20), (name: "b", buffer: "b", size: 3, stride: 20, offset: 8)]"#;
    let opened = Lab::new().open(&single(&buffer("b", "F32", numbers), VERTEX, None, FRAGMENT, fields), SIZE);
    let choices = arrange::choices(&opened.scene, 0, &opened.plan.draws[0]).unwrap();
    let possible: Vec<_> =
        choices.into_iter().filter_map(|choice| Some((choice.label, choice.arrangement.ok()?))).collect();
    assert!(possible.len() >= 3);
    for (label, arrangement) in possible {
        let text = preset::write(&arrangement.apply(&opened.scene));
        for comment in ["the roof", "v0", "top", "left", "right", "again", "the end"] {
            assert!(text.contains(comment), "{label} drops `{comment}`: {text}");
        }
    }
}
