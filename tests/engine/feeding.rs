//! Giving data to an input that nothing feeds.

use proptest::sample::select;
use vertexlab::{
    explain::{Finding, explain},
    glsl::Severity,
    preset::Preset,
    scene::{Moment, Scene},
};

use crate::support::*;

const SIZE: [u32; 2] = [32, 32];

/// Each is a buffer's types and numbers, and the draw's fields. All draw one shape, and leave no data unread.
const LAYOUTS: [(&str, &str, &str); 7] = [
    ("F32", "0, 0.5,\n-0.5, -0.5,\n0.5, -0.5,", r#"attributes: [(name: "p", buffer: "b", size: 2)]"#),
    ("F32", "0 0.5 -0.5 -0.5 0.5 -0.5", r#"attributes: [(name: "p", buffer: "b", size: 2)], count: 3"#),
    (
        "F32",
        "// x y z\n0 .5 0 // a\n-.5 -.5 0\n.5 -.5 0",
        r#"attributes: [(name: "p", buffer: "b", size: 3, stride: 12)]"#,
    ),
    (
        "F32",
        "0 .5  -.5 -.5  .5 -.5\n0 .5  -.5 -.5  .5 -.5",
        r#"attributes: [(name: "p", buffer: "b", size: 2)]"#,
    ),
    ("F16", "0 .5 0\n-.5 -.5 0\n.5 -.5 0", r#"attributes: [(name: "p", buffer: "b", size: 3, type: F16)]"#),
    (
        "I16",
        "0 16384\n-16384 -16384\n16384 -16384",
        r#"attributes: [(name: "p", buffer: "b", size: 2, type: I16, normalized: true)]"#,
    ),
    (
        "F32",
        "0 .5\n-.5 -.5\n.5 -.5",
        r#"attributes: [(name: "p", buffer: "b", size: 2)], instances: 2, mode: TriangleFan"#,
    ),
];

/// Each is a declaration, and a float that is made from it.
const INPUTS: [(&str, &str); 8] = [
    ("vec3 a_color", "a_color.r"),
    ("vec4 tint", "tint.a"),
    ("vec2 a_uv", "a_uv.x"),
    ("float weight", "weight"),
    ("vec3 a_tangent", "a_tangent.x"),
    ("int a_id", "float(a_id)"),
    ("uvec2 a_bits", "float(a_bits.y)"),
    ("mat4 a_model", "a_model[0][0] + a_model[1][1] + a_model[2][2] + a_model[3][3]"),
];

/// The input is read, and cannot change the picture.
fn declaring((declaration, value): (&str, &str), buffers: &str, fields: &str) -> Preset {
    let vertex = format!(
        "#version 330 core\nin vec3 p; in {declaration};
        void main() {{ gl_Position = vec4(p.xy, 0.01 * sin({value}), 1); }}"
    );
    single(buffers, &vertex, None, WHITE, fields)
}

fn findings(lab: &mut Lab, preset: &Preset) -> Vec<Finding> {
    explain(&Scene::new(preset), Moment::new(SIZE, 0.0), &mut lab.0)
}

fn fixed(preset: &Preset, finding: &Finding) -> Preset {
    let mut fixed = preset.clone();
    finding.fix.as_ref().unwrap().apply(&mut fixed);
    fixed
}

#[test]
fn a_new_input_is_one_finding_whose_fix_keeps_the_shape_and_leaves_nothing_wrong() {
    let lab = std::cell::RefCell::new(Lab::new());
    for_all(40, (select(&LAYOUTS[..]), select(&INPUTS[..])), |((types, numbers, fields), input)| {
        let (lab, preset) = (&mut *lab.borrow_mut(), declaring(input, &buffer("b", types, numbers), fields));
        let found = findings(lab, &preset);
        assert_eq!(found.iter().map(|own| own.rule.id).collect::<Vec<_>>(), ["input-not-fed"]);
        let fixed = fixed(&preset, &found[0]);
        let left = findings(lab, &fixed);
        assert!(
            left.iter().all(|own| own.severity == Severity::Note && own.rule.id != "webgl-alignment"),
            "{left:?}"
        );
        assert!(lab.draw(&fixed, SIZE).picture == lab.draw(&preset, SIZE).picture, "{fixed:?}");
    });
}

#[test]
fn a_column_keeps_the_comments_and_the_other_draws() {
    let (types, numbers, fields) = LAYOUTS[2];
    let mut preset = declaring(INPUTS[0], &buffer("b", types, numbers), fields);
    preset.draws.push(draw(
        "#version 330\nin vec3 p; void main() { gl_Position = vec4(-p, 1); }",
        WHITE,
        fields,
    ));
    let mut lab = Lab::new();
    let fixed = fixed(&preset, &findings(&mut lab, &preset)[0]);
    let text = Scene::new(&fixed).buffers()[0].text().unwrap().to_string();
    assert_eq!(text, "// x y z  r  g  b\n0 .5 0 1 0 0 // a\n-.5 -.5 0 0 1 0\n.5 -.5 0 0 0 1");
    assert!(lab.draw(&fixed, SIZE).picture == lab.draw(&preset, SIZE).picture);
}

#[test]
fn a_tangent_is_not_fed_from_normals_and_uvs() {
    let fields = r#"attributes: [(name: "p", buffer: "b", size: 3, stride: 32)]"#;
    let typed = buffer("b", "F32", "0 .5 0  0 0 1  .5 1\n-.5 -.5 0  0 0 1  0 0\n.5 -.5 0  0 0 1  1 0");
    let mut lab = Lab::new();
    for buffers in [&*typed, r#"(name: "b", data: Vertices(Cube))"#] {
        for input in [INPUTS[4], ("vec4 tangent", "tangent.w"), ("vec3 a_binormal", "a_binormal.x")] {
            let preset = declaring(input, buffers, fields);
            let label = findings(&mut lab, &preset).remove(0).fix.unwrap().label;
            // A shape has tangents of its own.
            let has_own = buffers != typed && input.0.contains("tangent");
            let expected = if has_own { "Read the tangents of `cube`" } else { "starter value" };
            assert!(label.contains(expected), "{input:?}: {label}");
        }
    }
}

#[test]
fn no_finding_speaks_of_a_line_that_a_trial_repair_has_moved() {
    let geometry = "#version 330 core\nlayout(points) in; layout(triangle_strip, max_vertices = 4) out;
        out vec3 tint;
        void main() {
            tint = vec3(1);
            gl_Position = vec4(0, 0, 0, 1); EmitVertex();
            gl_Position = vec4(1, 0, 0, 1);
            EmitVertex();
            gl_Position = vec4(0, 1, 0, 1);
            EmitVertex();
            gl_Position = vec4(1, 1, 0, 1);
            EmitVertex();
        }";
    let fragment = "#version 330 core\nin vec3 tint; out vec4 color; void main() { color = vec4(tint, 1); }";
    let found =
        findings(&mut Lab::new(), &single("", COVER, Some(geometry), fragment, "mode: Points, count: 1"));
    assert_eq!(found[0].line, Some(8));
    for finding in found {
        let line = geometry.lines().nth(finding.line.unwrap() as usize - 1);
        assert!(line.is_some_and(|line| line.contains("EmitVertex")), "{finding:?}");
    }
}

#[test]
fn columns_that_are_headed_as_something_else_or_are_texels_are_left_alone() {
    let fields = r#"attributes: [(name: "p", buffer: "b", size: 2, stride: 24)]"#;
    let headed = buffer("b", "F32", "// x y z nx ny nz\n0 .5 1 0 0 1\n-.5 -.5 1 0 0 1\n.5 -.5 1 0 0 1");
    let mut lab = Lab::new();
    for input in [INPUTS[0], INPUTS[3]] {
        let label = findings(&mut lab, &declaring(input, &headed, fields)).remove(0).fix.unwrap().label;
        assert!(label.contains("starter values"), "{input:?}: {label}");
    }
    let (types, numbers, fields) = LAYOUTS[0];
    let textures = preset(r#"textures: [(name: "t", image: Buffer("b", 2))]"#).textures;
    let texels = Preset { textures, ..declaring(INPUTS[0], &buffer("b", types, numbers), fields) };
    assert_eq!(fixed(&texels, &findings(&mut lab, &texels)[0]).buffers[0], texels.buffers[0]);
}
