//! Dragging a vertex in the picture.

use glam::DVec2;
use vertexlab::{
    preset::Data,
    trace::drag::{Sample, Trial, VertexDrag},
};

use crate::support::{Lab, WHITE, assert_none, buffer, single};

const SIZE: [u32; 2] = [200, 100];

#[test]
fn a_dragged_corner_lands_under_the_pointer() {
    let flat = "vec4(a.xy, 0, 1)";
    let floats = ("F32", "0.5 0.5 0.123456  -0.5 0.25f 0.123456  0 -0.5 0.123456", "");
    let spread = "#version 330 core
        layout(triangles) in; layout(points, max_vertices = 3) out;
        void main() { for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[i].gl_Position * vec4(0.8, -1, 1, 1) + vec4(0.2 * gl_PrimitiveIDIn, 0, 0, 0);
            EmitVertex();
        } }";
    let twice = "indices: (buffer: \"i\", type: U8)";
    // In each, the corner belongs to vertex 1.
    let cases = [
        (flat, floats, "", None, 1),
        (flat, floats, twice, None, 3),
        (
            "projectionMatrix * viewMatrix * modelMatrix * vec4(a, 1)",
            floats,
            "model: (rotate: (30, 50, 0))",
            None,
            1,
        ),
        ("vec4(a.x * cos(a.y), a.x * sin(a.y), 0, 1)", floats, "", None, 1),
        ("vec4(a.xy / 500.0 - 1.0, 0, 1)", ("F32", "9 9 0  0 0 0  90 9 0", ""), "", None, 1),
        ("vec4(a.xy / 100.0, 0, 1)", ("I16", "9 9 0  -50 0 0  90 9 0", ""), "", None, 1),
        (flat, ("I16", "9 9 0  -32768 32767 0  90 9 0", "normalized: true"), "", None, 1),
        ("vec4(a.xy * 2.0 - 1.0, 0, 1)", ("U8", "9 9 0  255 0 0  90 9 0", "normalized: true"), "", None, 1),
        (flat, ("F16", floats.1, ""), "", None, 1),
        ("vec4(a.xy * 0.5 + shift + 0.1 * gl_InstanceID, 0, 1)", floats, "instances: 2", None, 4),
        (flat, floats, "", Some(spread), 1),
        (flat, floats, twice, Some(spread), 3),
    ];
    let mut lab = Lab::new();
    assert_none(cases.map(|(position, (types, numbers, format), fields, geometry, corner)| {
        let vertex = format!(
            "#version 330 core
            in vec2 shift; in vec3 a; uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
            void main() {{ gl_Position = {position}; }}"
        );
        let buffers = buffer("b", types, numbers)
            + &buffer("s", "F32", "0 0 0.3 -0.2")
            + &buffer("i", "U8", "0 2 0 1 2 0");
        let fields = format!(
            r#"attributes: [(name: "shift", buffer: "s", size: 2, divisor: 1),
            (name: "a", buffer: "b", size: 3, type: {types}, {format})], {fields}"#
        );
        let mut preset = single(&buffers, &vertex, geometry, WHITE, &fields);
        let opened = lab.open(&preset, SIZE);
        let (scene, trace, target) = (&opened.scene, lab.trace(&opened, 0), DVec2::new(60.3, 70.6));
        let mut locate = |sample: &Sample, trial: &Trial| {
            lab.0.locate(scene, &opened.plan, 0, &opened.moment, sample, trial)
        };
        let grip = VertexDrag::take(
            scene,
            opened.plan.draws[0].call.as_ref().unwrap(),
            &trace,
            corner,
            SIZE,
            &mut locate,
        )
        .unwrap();
        let text = grip.moved_to(scene, target, false, &mut locate).unwrap();
        assert_eq!(lab.redraw(scene, opened.moment).picture, opened.picture, "a trial was left behind");

        let pairs = text.split_whitespace().zip(numbers.split_whitespace()).enumerate();
        let moving = if position.contains("vec4(a, 1)") { 3..6 } else { 3..5 };
        let others_stay = pairs.into_iter().all(|(nth, (new, old))| new == old || moving.contains(&nth));
        preset.buffers[grip.feed.buffer].data = Data::Numbers(text.clone());
        let moved = lab.open(&preset, SIZE);
        let clip = lab.trace(&moved, 0).clip(corner);
        let landed = DVec2::new(100.0 + 100.0 * clip.x / clip.w, 50.0 - 50.0 * clip.y / clip.w);
        (landed.distance(target) > 1.0 || !others_stay)
            .then(|| format!("{position}, {geometry:?}, {fields}: {landed}, {text:?}"))
    }));
}

#[test]
fn a_corner_that_no_numbers_move_has_no_grip() {
    let vertex = "#version 330 core\nin vec2 a; out vec2 v; void main() { v = a; gl_Position = vec4(gl_VertexID, 0, 0, 1); }";
    let fragment = "#version 330 core\nin vec2 v; out vec4 c; void main() { c = v.xyxy; }";
    let fields = r#"attributes: [(name: "a", buffer: "b", size: 2)]"#;
    let mut lab = Lab::new();
    let opened = lab.open(&single(&buffer("b", "F32", "1 2 3 4 5 6"), vertex, None, fragment, fields), SIZE);
    let (scene, trace) = (&opened.scene, lab.trace(&opened, 0));
    let mut locate =
        |sample: &Sample, trial: &Trial| lab.0.locate(scene, &opened.plan, 0, &opened.moment, sample, trial);
    assert!(
        VertexDrag::take(scene, opened.plan.draws[0].call.as_ref().unwrap(), &trace, 0, SIZE, &mut locate)
            .is_none()
    );
}
