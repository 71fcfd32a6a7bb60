//! One common mistake at a time: the first finding names it, and its fix leaves nothing else to find.

use vertexlab::{
    explain::{Finding, explain},
    glsl::Severity,
    preset::{Change, Data, Preset},
    scene::{Moment, Scene},
};

use super::{COMPUTE, FEEDBACK, IMAGE, SIZE, THREE_TARGETS, scene};
use crate::support::{Lab, assert_none};

const BLOCK: &str = r#"buffers: [(name: "b", data: Numbers("1 0.5 0 0.8  0 0.2 1 0  0.25 0 0 0  0.75 0 0 0"))],
    draws: [(QUAD @block, blocks: {"Light": (buffer: "b")})]"#;

const SHADOW: &str = r#"cameras: {"sun": (orthographic: 3, near: 1, far: 5)}, targets: [(name: "d", format: Depth)], draws: [
    (QUAD @paint, target: "d", uniforms: {"matrix": Camera("sun", ViewProjection)}, state: (depth: Less)),
    (QUAD @shadow, uniforms: {"t": Texture("d")})]"#;

const PLAIN: &str =
    r#"values: {"half": [0, 0, 1, 1]}, draws: [(QUAD @uv, uniforms: {"rect": Shared("half")})]"#;

const LEVELS: &str = r#"buffers: [(name: "b", types: [U8], data: Numbers("9 99 199 255 50"))],
    textures: [(name: "t", image: Buffer("b", 2), format: R8, levels: 2, mipmaps: false)],
    draws: [(QUAD @levels, uniforms: {"t": Texture("t")})]"#;

/// A scene and changes to it; and the rule, its field, and whether it has a fix.
const CASES: &[(&str, &str, &str, &str, bool)] = &[
    (
        FEEDBACK,
        r#"Set("draws[0].attributes[0].buffer", "now")"#,
        "reads-what-it-writes",
        "draws[0].attributes[0].buffer",
        true,
    ),
    (
        FEEDBACK,
        r#"Set("draws[0].transform_feedback.outputs", ["qq"])"#,
        "feedback-output",
        "draws[0].transform_feedback.outputs",
        true,
    ),
    (
        FEEDBACK,
        r#"Set("draws[0].transform_feedback.outputs", ["q", "id"]), Set("buffers[0].data", Numbers("0.8 0 0  0 0.5 0"))"#,
        "written-in-another-layout",
        "draws[0].attributes[0].stride",
        true,
    ),
    (
        FEEDBACK,
        r#"Set("buffers[1].data", Numbers("0.8 0  0 0.5  0.3 0.3")), Set("buffers[0].data", Zeros(16))"#,
        "feedback-buffer-full",
        "draws[0].transform_feedback.buffers[0]",
        true,
    ),
    (
        FEEDBACK,
        r#"Set("draws[1].state.rasterizer_discard", true)"#,
        "hidden-by-state",
        "draws[1].state.rasterizer_discard",
        true,
    ),
    (
        COMPUTE,
        r#"Set("draws[1].attributes[0].stride", 20)"#,
        "written-in-another-layout",
        "draws[1].attributes[0].stride",
        true,
    ),
    (
        COMPUTE,
        r#"Set("draws[1].attributes[0].offset", 8)"#,
        "written-in-another-layout",
        "draws[1].attributes[0].offset",
        true,
    ),
    (COMPUTE, r#"Set("draws[0].groups", (1, 1, 1))"#, "too-few-groups", "draws[0].groups", true),
    (COMPUTE, r#"Set("draws[0].groups", (4, 1, 1))"#, "too-many-groups", "draws[0].groups", true),
    (COMPUTE, r#"Set("draws[0].blocks", {})"#, "block-without-buffer", r#"draws[0].blocks["Points"]"#, true),
    (
        COMPUTE,
        r#"Set("draws[0].blocks", {"points": (buffer: "now")})"#,
        "block-name",
        r#"draws[0].blocks["points"]"#,
        true,
    ),
    (IMAGE, r#"Set("targets[0].format", Rgba16F)"#, "image-format", "draws[0].compute", true),
    (
        IMAGE,
        r#"Set("draws[1].samplers", {"t": (border: (1, 1, 1, 1))})"#,
        "sampler-setting-unused",
        r#"draws[1].samplers["t"].border"#,
        true,
    ),
    (
        IMAGE,
        r#"Set("draws[1].samplers", {"t": (compare: Less)})"#,
        "sampler-setting-unused",
        r#"draws[1].samplers["t"].compare"#,
        false,
    ),
    (
        IMAGE,
        r#"Set("draws[1].samplers", {"t": (min_filter: LinearMipmapLinear)})"#,
        "texture-incomplete",
        "targets[0].mipmaps",
        true,
    ),
    (
        BLOCK,
        r#"Set("buffers[0].data", Numbers("1 0.5 0 0.8  0 0.2 1  0.25 0.75"))"#,
        "block-padding",
        "buffers[0].data",
        true,
    ),
    (
        BLOCK,
        r#"Set("buffers[0].types", [I32]), Set("buffers[0].data", Numbers("1 1 0 1  0 1 1 0  1 0 0 0  1 0 0 0"))"#,
        "block-member-type",
        "buffers[0].data",
        false,
    ),
    (
        BLOCK,
        r#"Replace("shaders[block]", "layout(std140) ", "")"#,
        "block-without-layout",
        "draws[0].fragment",
        true,
    ),
    (
        THREE_TARGETS,
        r#"Set("targets[2].mag_filter", Linear)"#,
        "integers-filtered",
        "targets[2].min_filter",
        true,
    ),
    (THREE_TARGETS, r#"Set("targets[2].format", R32F)"#, "output-type", "draws[0].fragment", false),
    (
        THREE_TARGETS,
        r#"Replace("shaders[three]", "location = 1", "location = 3")"#,
        "target-without-output",
        "draws[0].more_targets[0]",
        false,
    ),
    (
        THREE_TARGETS,
        r#"Set("draws[1].uniforms[b]", Texture("n"))"#,
        "sampler-without-texture",
        r#"draws[1].uniforms["b"]"#,
        false,
    ),
    (PLAIN, r#"Add("draws", (QUAD @nothing))"#, "target-without-output", "draws[1].fragment", true),
    (SHADOW, r#"Set("draws[0].state.depth", None)"#, "depth-not-written", "draws[0].state.depth", true),
    (
        SHADOW,
        r#"Set("targets[0].format", Rgba8)"#,
        "sampler-without-texture",
        r#"draws[1].uniforms["t"]"#,
        true,
    ),
    (SHADOW, r#"Set("targets[0].keep", true)"#, "depth-never-cleared", "targets[0].keep", true),
    (SHADOW, r#"Set("cameras[sun].up", (0, 0, 1))"#, "unusable-camera", r#"cameras["sun"].up"#, true),
    (
        SHADOW,
        r#"Set("cameras[sun].orthographic", 0)"#,
        "unusable-camera",
        r#"cameras["sun"].orthographic"#,
        true,
    ),
    (SHADOW, r#"Set("cameras[sun].far", 2)"#, "outside-near-or-far", r#"cameras["sun"].far"#, true),
    (LEVELS, r#"Set("textures[0].mipmaps", true)"#, "levels-replaced", "textures[0].mipmaps", true),
    (PLAIN, r#"Set("values", {})"#, "no-effect", r#"draws[0].uniforms["rect"]"#, false),
    (
        PLAIN,
        r#"Set("draws[0].state.viewport", (40, 0, 32, 32))"#,
        "hidden-by-state",
        "draws[0].state.viewport",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state.scissor", (0, 0, 8, 8))"#,
        "hidden-by-state",
        "draws[0].state.scissor",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state.color_mask", (false, false, false, true))"#,
        "hidden-by-state",
        "draws[0].state.color_mask",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state.blend", (source: ConstantColor))"#,
        "hidden-by-state",
        "draws[0].state.blend",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state", (depth: Less, depth_range: (1, 1)))"#,
        "hidden-by-state",
        "draws[0].state.depth_range",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state.depth", Less), Set("clear_depth", 0)"#,
        "hidden-by-state",
        "clear_depth",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state.polygon_offset", (1, 1))"#,
        "offset-without-depth-test",
        "draws[0].state.polygon_offset",
        false,
    ),
    (
        PLAIN,
        r#"Set("draws[0].state.clip_distances", 1)"#,
        "clip-distances",
        "draws[0].state.clip_distances",
        true,
    ),
    (
        PLAIN,
        r#"Set("draws[0].vertex", Shared("clipped"))"#,
        "clip-distances",
        "draws[0].state.clip_distances",
        true,
    ),
    (
        PLAIN,
        r#"Add("draws", (clear: (color: (0, 0, 1, 1))))"#,
        "cleared-after-drawing",
        "draws[1].clear",
        true,
    ),
];

fn findings(lab: &mut Lab, preset: &Preset) -> Vec<Finding> {
    let mut found = explain(&Scene::new(preset), Moment::new(SIZE, 0.0), &mut lab.0);
    found.retain(|finding| finding.severity != Severity::Note);
    found
}

#[test]
fn right_scenes_have_no_finding() {
    let lab = &mut Lab::new();
    assert_none([FEEDBACK, COMPUTE, IMAGE, THREE_TARGETS, BLOCK, SHADOW, PLAIN, LEVELS].map(|fields| {
        explain(&Scene::new(&scene(fields)), Moment::new(SIZE, 0.0), &mut lab.0)
            .iter()
            // The shader `uv` does write an alpha, for the tests of blending.
            .find(|finding| finding.rule.id != "alpha-without-blending")
            .map(|finding| format!("{}\n{fields}", finding.message()))
    }));
}

#[test]
fn the_first_finding_is_the_cause() {
    let lab = &mut Lab::new();
    assert_none(CASES.iter().map(|&(fields, changes, rule, at, has_fix)| {
        let (mut preset, step) =
            (scene(fields), scene(&format!("steps: [(changes: [{changes}])]")).steps.remove(0));
        step.changes.iter().for_each(|change: &Change| change.apply(&mut preset).unwrap());
        let found = findings(lab, &preset);
        let first = found.first().map(|first| (first.rule.id, first.at.to_string(), first.fix.is_some()));
        if first != Some((rule, at.to_owned(), has_fix)) {
            return Some(format!("{changes}: {first:?} {:?}", found.first().map(|first| first.message())));
        }
        found.iter().filter_map(|finding| finding.fix.as_ref()).for_each(|fix| fix.apply(&mut preset));
        findings(lab, &preset)
            .first()
            .filter(|_| has_fix)
            .map(|left| format!("{changes}, mended: {}", left.message()))
    }));
}

fn mended(mut preset: Preset) -> Preset {
    findings(&mut Lab::new(), &preset)[0].fix.as_ref().unwrap().apply(&mut preset);
    preset
}

#[test]
fn an_open_array_of_small_elements_is_counted_by_its_stride() {
    let dispatch = |member: &str, fields: &str| {
        let shader = format!(
            "#version 430\nlayout(local_size_x = 1) in; layout(std430) buffer B {{ {member} }};
            void main() {{ v[gl_GlobalInvocationID.x] += 1.0; }}"
        );
        format!(r#"draws: [(compute: Text({shader:?}), groups: (100, 1, 1), {fields})]"#)
    };
    for (member, bytes) in [("float v[];", 400), ("vec2 v[];", 800), ("int n; vec2 v[];", 808)] {
        assert_eq!(mended(scene(&dispatch(member, ""))).buffers[0].data, Data::Zeros(bytes), "{member}");
    }
    let fed = dispatch("float v[];", r#"blocks: {"B": (buffer: "b")}"#);
    let short = scene(&format!(r#"buffers: [(name: "b", data: Zeros(1024))], {fed}"#));
    assert_eq!(mended(short).draws[0].groups, [256, 1, 1]);
}

#[test]
fn a_draw_into_several_targets_is_not_sent_into_the_picture() {
    let mut preset = scene(THREE_TARGETS);
    preset.draws.truncate(1);
    let found = findings(&mut Lab::new(), &preset);
    let found: Vec<_> = found.iter().map(|finding| (finding.rule.id, finding.fix.is_some())).collect();
    assert_eq!(found, [("target-never-shown", false)]);
}

#[test]
fn an_unfed_tangent_gets_those_of_the_shape() {
    let preset = mended(scene(
        r##"buffers: [(name: "ring", data: Vertices(Torus))], draws: [(mode: Points,
            vertex: Text("#version 330\nin vec3 p; in vec4 a_tangent; out vec4 t;
                void main() { t = a_tangent; gl_Position = vec4(p, 1); }"),
            fragment: Text("#version 330\nin vec4 t; out vec4 c; void main() { c = t; }"),
            attributes: [(name: "p", buffer: "ring", size: 3, stride: 32)])]"##,
    ));
    let buffer = preset.buffer_index(&preset.draws[0].attributes[1].buffer).unwrap();
    assert!(matches!(preset.buffers[buffer].data, Data::Tangents(_)));
}
