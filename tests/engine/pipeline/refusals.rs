//! What OpenGL would refuse, or what passes a limit, is blamed on its field and never reaches the driver.

use proptest::{prelude::*, sample::select};
use vertexlab::{
    explain::explain,
    preset::{Change, Preset, Value},
    scene::{Moment, Scene},
};

use super::{COMPUTE, FEEDBACK, IMAGE, SIZE, THREE_TARGETS, scene};
use crate::support::{Lab, assert_none, for_all};

const TEXTURE: &str = r#"buffers: [(name: "b", data: Zeros(64))], textures: [(name: "t", image: Buffer("b", 4))],
    draws: [(QUAD @flat, uniforms: {"t": Texture("t")})]"#;

/// A scene, a field and its new value; and the field that is blamed, with words of the message.
const CASES: &[(&str, &str, &str, &str, &str)] = &[
    (FEEDBACK, "buffers[0].data", "Zeros(4000000000)", "buffers[0].data", "limit is 134217728"),
    (
        FEEDBACK,
        "buffers[1].data",
        r#"Previous("old")"#,
        "buffers[1].data",
        "itself a buffer of the frame before",
    ),
    (
        FEEDBACK,
        "draws[0].transform_feedback.buffers",
        r#"["now", "old"]"#,
        "draws[0].transform_feedback.buffers",
        "2 buffers for 1 output",
    ),
    (
        FEEDBACK,
        "draws[0].transform_feedback.outputs",
        r#"["q", "q"]"#,
        "draws[0].transform_feedback.outputs",
        "twice",
    ),
    (
        FEEDBACK,
        "draws[0].transform_feedback.outputs",
        "[]",
        "draws[0].transform_feedback.outputs",
        "no outputs",
    ),
    (
        FEEDBACK,
        "draws[1].indices",
        r#"(buffer: "now", type: U8, offset: 31, base_vertex: -191)"#,
        "draws[1].indices",
        "cannot hold indices",
    ),
    (
        FEEDBACK,
        "draws[1].indices",
        r#"(buffer: "now", base_vertex: 3000000000)"#,
        "draws[1].indices.base_vertex",
        "32 bits",
    ),
    (FEEDBACK, "draws[1].state.viewport", "(0, 0, -1, 4)", "draws[1].state.viewport", "negative"),
    (
        FEEDBACK,
        "draws[1].state.scissor",
        "(9223372036854775807, 0, 1, 4)",
        "draws[1].state.scissor",
        "limit is 16,384",
    ),
    (FEEDBACK, "draws[1].state.clip_distances", "9", "draws[1].state.clip_distances", "limit is 8"),
    (FEEDBACK, "draws[1].camera", r#""sun""#, "draws[1].camera", "no entry named `sun`"),
    (COMPUTE, "draws[0].groups", "(70000, 1, 1)", "draws[0].groups", "limit is 65,535"),
    (
        COMPUTE,
        "draws[0].groups",
        "(65535, 65535, 65535)",
        "draws[0].groups",
        "limit is 30,000,000 invocations",
    ),
    (COMPUTE, "draws[0].blocks[Points].offset", "16", r#"draws[0].blocks["Points"].offset"#, "0, 256, 512"),
    (
        COMPUTE,
        "draws[0].blocks[Points].offset",
        "256",
        r#"draws[0].blocks["Points"]"#,
        "only 0 after the offset",
    ),
    (
        IMAGE,
        "draws[0].uniforms[canvas]",
        r#"Previous("t")"#,
        r#"draws[0].uniforms["canvas"]"#,
        "a target of this frame",
    ),
    (IMAGE, "targets[0].samples", "4", r#"draws[0].uniforms["canvas"]"#, "cannot be multisampled"),
    (IMAGE, "targets[0].shape", "Array(257)", "targets[0].shape", "limit is 1 to 256"),
    (IMAGE, "draws[1].copy", "()", "draws[1].copy.from", "into itself"),
    (
        IMAGE,
        "draws[1].copy",
        r#"(from: "t", depth: true, filter: Linear)"#,
        "draws[1].copy.filter",
        "only with NEAREST",
    ),
    (IMAGE, "draws[1].copy", r#"(from: "t", layer: 1)"#, "draws[1].copy.layer", "no layer 1"),
    (THREE_TARGETS, "draws[1].copy", r#"(from: "n")"#, "draws[1].copy.from", "cannot convert"),
    (THREE_TARGETS, "draws[1].copy", r#"(from: "b", depth: true)"#, "draws[1].copy.depth", "no depth"),
    (THREE_TARGETS, "draws[1].more_targets", r#"["b"]"#, "draws[1].more_targets[0]", "with the picture"),
    (THREE_TARGETS, "draws[0].more_targets", r#"["b", "b"]"#, "draws[0].more_targets[1]", "twice"),
    (THREE_TARGETS, "targets[1].size", "(8, 8)", "draws[0].more_targets[0]", "differs from `a`"),
    (THREE_TARGETS, "targets[1].format", "Depth", "draws[0].more_targets[0]", "no colour"),
    (THREE_TARGETS, "targets[2].samples", "4", "targets[2].samples", "holds no integers"),
    (THREE_TARGETS, "targets[0].shape", "Cube", "targets[0].shape", "equal sides"),
    (THREE_TARGETS, "targets[0].shape", "Volume(4)", "targets[0].shape", "needs a `size`"),
    (TEXTURE, "textures[0].shape", "Array(3)", "textures[0].image", "in 3 layers"),
    (TEXTURE, "textures[0].shape", "Volume(4000000000)", "textures[0].image", "limit is 1 to 256"),
    (TEXTURE, "textures[0].levels", "40", "textures[0].image", "limit is 1 to 14"),
    (TEXTURE, "textures[0].format", "Rgb8", "textures[0].image", "4 texels of RGB8 takes 12 bytes"),
    (TEXTURE, "textures[0].image", "Layers([])", "textures[0].image", "no layers"),
];

/// A change that does not apply is passed over.
fn set(mut preset: Preset, address: &str, value: &str) -> Preset {
    Change::Set(address.to_owned(), Value(value.into())).apply(&mut preset).ok();
    preset
}

#[test]
fn each_is_blamed_on_its_field() {
    let mut lab = Lab::new();
    lab.0.audit(0).unwrap();
    assert_none(CASES.iter().map(|&(fields, address, value, at, words)| {
        let problems = lab.draw(&set(scene(fields), address, value), SIZE).problems;
        let is_said =
            problems.iter().any(|problem| problem.at.to_string() == at && problem.message.contains(words));
        let errors = lab.0.audit(0).expect(value).errors;
        (!is_said || !errors.is_empty()).then(|| format!("{address}: {value} gives {problems:?} {errors:?}"))
    }));
}

#[test]
fn no_mix_of_fields_upsets_the_driver() {
    let legal = [
        ("draws[0].clear", "(color: (1, 2, 3, 4), depth: -1, stencil: 999)"),
        ("draws[1].clear", "(depth: NaN)"),
        ("draws[0].layer", "1"),
        ("draws[0].target", r#""t""#),
        ("draws[0].compute", r#"Shared("spin")"#),
        ("draws[0].groups", "(0, 1, 1)"),
        ("draws[0].copy", "(color: false, stencil: true)"),
        ("draws[1].copy", r#"(from: "a", depth: true)"#),
        (
            "draws[0].state",
            "(viewport: (-9, 0, 0, 5), scissor: (40, 40, 1, 1), blend: (), clip_distances: 8)",
        ),
        ("draws[1].state.rasterizer_discard", "true"),
        ("draws[0].mode", "LineStripAdjacency"),
        ("targets[0].shape", "Array(2)"),
        ("targets[0].shape", "Volume(2)"),
        ("targets[0].shape", "Cube"),
        ("targets[0].format", "Depth"),
        ("targets[0].format", "Rg8I"),
        ("targets[0].format", "Srgb8Alpha8"),
        ("targets[0].mipmaps", "true"),
        ("targets[0].keep", "true"),
        ("textures[0].format", "Depth"),
        ("textures[0].image", "Sky"),
        ("buffers[0].data", "Zeros(3)"),
        ("samples", "4"),
        ("keep", "true"),
        ("srgb", "true"),
    ];
    let changes: Vec<(&str, &str)> =
        legal.into_iter().chain(CASES.iter().map(|case| (case.1, case.2)).step_by(3)).collect();
    let strategy = (
        select(&[FEEDBACK, COMPUTE, IMAGE, THREE_TARGETS, TEXTURE][..]),
        prop::collection::vec(select(changes), 2..7),
    );
    let lab = std::cell::RefCell::new(Lab::new());
    lab.borrow_mut().0.audit(0).unwrap();
    for_all(200, strategy, |(fields, changes)| {
        let preset =
            changes.iter().fold(scene(fields), |preset, (address, value)| set(preset, address, value));
        let (lab, scene, moment) = (&mut *lab.borrow_mut(), Scene::new(&preset), Moment::new(SIZE, 0.02));
        lab.0.start_afresh();
        let plan = lab.redraw(&scene, moment).plan;
        lab.0.pick(&scene, &plan, &Moment { target: preset.targets.first().map(|_| 0), ..moment }, [3, 3]);
        explain(&scene, moment, &mut lab.0);
        assert_eq!((lab.0.audit(0).unwrap().errors, lab.0.statistics.processes), (Vec::new(), 1));
    });
}
