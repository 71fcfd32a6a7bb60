//! Patches. A flat patch that is cut up must cover what its triangle covers.

use vertexlab::{
    explain::explain,
    glsl::geometry,
    preset::{Mode, Preset, Stage},
    scene::{Moment, ProblemKind, Scene},
    trace::PixelReport,
};

use crate::support::{Lab, buffer, is_the_picture, on_both_drivers, single, text};

const VERTEX: &str = "#version 330 core
in vec2 place; out vec3 tint;
void main() { tint = vec3(place * 0.5 + 0.5, gl_InstanceID); gl_Position = vec4(place + vec2(0, gl_InstanceID), 0, 1); }";

const FRAGMENT: &str =
    "#version 330 core\nin vec3 tint; out vec4 color; void main() { color = vec4(tint, 1); }";

/// Two triangles in the lower half, and a second instance of them in the upper.
fn plain() -> Preset {
    let places = buffer("places", "F32", "-1 -1  0 -1  -1 0   0 -1  1 -1  1 0");
    single(
        &places,
        VERTEX,
        None,
        FRAGMENT,
        r#"instances: 2, attributes: [(name: "place", buffer: "places", size: 2)]"#,
    )
}

/// With a change to the text of both tessellation stages.
fn cut_up(old: &str, new: &str) -> Preset {
    let mut preset = plain();
    let [control, evaluation, fragment] =
        geometry::tessellation::insert(VERTEX, (Stage::Fragment, FRAGMENT), 3);
    let draw = &mut preset.draws[0];
    (draw.mode, draw.fragment) = (Mode::Patches(3), text(&fragment));
    [draw.tess_control, draw.tess_evaluation] =
        [control, evaluation].map(|own| Some(text(&own.replace(old, new))));
    preset
}

#[test]
fn patches_draw_where_the_driver_has_them_and_say_so_where_not() {
    on_both_drivers(|lab| {
        let preset = cut_up("", "");
        assert_eq!(vertexlab::preset::read(&vertexlab::preset::write(&preset)).unwrap(), preset);
        let (cut, whole) = (lab.draw(&preset, [200, 120]), lab.draw(&plain(), [200, 120]));
        match lab.is_33() {
            true => assert!(
                cut.problems[0].message.contains("tessellation needs OpenGL 4.0"),
                "{:?}",
                cut.problems
            ),
            false => assert!(
                cut.problems.is_empty() && is_the_picture(&cut.picture, &whole.picture),
                "{:?}",
                cut.problems
            ),
        }
    });
}

#[test]
fn a_pixel_is_traced_through_its_piece_to_its_patch() {
    let mut lab = Lab::new();
    let mut with_geometry = cut_up("4.0", "2.0");
    let evaluation =
        with_geometry.glsl(with_geometry.draws[0].tess_evaluation.as_ref().unwrap()).unwrap().to_string();
    let fragment = with_geometry.glsl(&with_geometry.draws[0].fragment).unwrap().to_string();
    let (middle, fragment) = geometry::insert(&evaluation, &fragment, vertexlab::glsl::Primitive::Triangles);
    (with_geometry.draws[0].geometry, with_geometry.draws[0].fragment) =
        (Some(text(&middle)), text(&fragment));
    for preset in [cut_up("4.0", "2.0"), with_geometry] {
        let opened = lab.open(&preset, [64, 64]);
        let trace = lab.trace(&opened, 0);
        // At level 2, a triangle becomes six round its centre.
        assert_eq!(
            trace.funnel.to_string(),
            "12 vertices › 4 patches › 24 triangles emitted › 0 clipped › 0 culled"
        );
        for (pixel, instance, vertices) in [
            ([3, 58], 0, [0, 1, 2]),
            ([20, 61], 0, [0, 1, 2]),
            ([60, 20], 1, [3, 4, 5]),
            ([45, 29], 1, [3, 4, 5]),
        ] {
            let hit = lab.pick(&opened, pixel).unwrap();
            let report = PixelReport::new(hit, &trace, pixel, [64, 64]).unwrap();
            assert_eq!((hit.instance, &report.vertices[..]), (instance, &vertices[..]));
            assert!(report.corners.iter().all(|(_, weight)| *weight > -1e-3), "{report:?}");
            assert!((report.inputs[0].1[0] - (f64::from(pixel[0]) + 0.5) / 64.0).abs() < 1e-3, "{report:?}");
        }
    }
}

#[test]
fn an_endless_loop_in_either_stage_is_stopped() {
    let mut lab = Lab::new();
    for (old, new, field) in [
        (
            "gl_TessLevelInner =",
            "float n = 0.0; while (gl_in[0].gl_Position.x < 5.0) n++; gl_TessLevelOuter[3] = n; gl_TessLevelInner =",
            "tess_control",
        ),
        ("gl_TessCoord;", "gl_TessCoord; while (at.z < 5.0) at.x++;", "tess_evaluation"),
    ] {
        let drawn = lab.draw(&cut_up(old, new), [8, 8]);
        assert_eq!(
            (drawn.problems[0].kind, drawn.blamed()),
            (ProblemKind::EndlessLoop, format!("draws[0].{field}"))
        );
    }
}

#[test]
fn patches_and_their_stages_need_each_other() {
    let mut lab = Lab::new();
    let with_mode = |mut preset: Preset, mode| {
        preset.draws[0].mode = mode;
        preset
    };
    let mut rules = |preset: Preset| {
        let findings = explain(&Scene::new(&preset), Moment::new([32, 32], 0.0), &mut lab.0);
        findings
            .iter()
            .map(|finding| format!("{} at {}", finding.rule.id, finding.at))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(rules(cut_up("", "")), "");
    assert_eq!(rules(with_mode(cut_up("", ""), Mode::Triangles)), "patches-and-stages at draws[0].mode");
    assert_eq!(rules(with_mode(plain(), Mode::Patches(3))), "patches-and-stages at draws[0].mode");
    assert_eq!(rules(with_mode(cut_up("", ""), Mode::Patches(0))), "illegal-call at draws[0].mode");
    assert_eq!(rules(cut_up("4.0", "0.0")), "tessellation-level at draws[0].tess_control");
}
