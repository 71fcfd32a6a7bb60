//! Which primitive won a pixel, and pictures that stop part of the way through a draw.

use proptest::{collection::vec, prelude::*};
use vertexlab::{
    glsl::{Primitive, geometry},
    gpu::Stop,
    preset::{Choice, Mode, Preset},
    trace::PixelReport,
};

use crate::support::{
    COVER, Lab, Opened, WHITE, assert_none, buffer, draw, on_both_drivers, preset, samples, single, spaced,
    text,
};

const SIDE: u32 = 24;

/// Red and green are interpolated, and blue tells the provoking vertex and the instance.
const VERTEX: &str = "#version 330 core
    in vec4 a; in vec2 tint; in float shift; out vec2 v; flat out float id;
    void main() {
        v = tint; id = (gl_VertexID + 100 * gl_InstanceID) / 255.0;
        gl_PointSize = 5.0;
        gl_Position = a + vec4(shift + 0.1 * gl_InstanceID, 0, 0, 0);
    }";
const FRAGMENT: &str = "#version 330 core
    in vec2 v; flat in float id; out vec4 color; void main() { color = vec4(v, id, 1); }";

/// Each record is a position and a tint.
fn tinted(records: &str, mode: Mode, with_geometry: bool, fields: &str) -> Preset {
    let buffers = buffer("b", "F32", records)
        + &buffer("s", "F32", "0 0.2")
        + &buffer("i", "U8", "11 10 9 8 7 6 5 255 255 0 255 1 3 5 7 9 11 2 4");
    let fields = format!(
        r#"mode: {mode:?}, attributes: [(name: "a", buffer: "b", size: 4, stride: 24),
        (name: "tint", buffer: "b", size: 2, stride: 24, offset: 16), (name: "shift", buffer: "s", size: 1, divisor: 1)], {fields}"#
    );
    let (geometry, fragment) = geometry::insert(VERTEX, FRAGMENT, Primitive::of(mode));
    let mut preset = match with_geometry {
        true => single(&buffers, VERTEX, Some(&geometry), &fragment, &fields),
        false => single(&buffers, VERTEX, None, FRAGMENT, &fields),
    };
    preset.clear.0[2].0 = 1.0;
    preset
}

fn random_records() -> impl Iterator<Item = String> {
    let record = (vec(-0.9..0.9f32, 3), 1.0..3f32, vec(0.0..1f32, 2));
    let record =
        record.prop_map(|(ndc, w, tint)| spaced([ndc[0] * w, ndc[1] * w, ndc[2] * w, w, tint[0], tint[1]]));
    samples(vec(record, 12).prop_map(spaced))
}

/// The first of some pixels whose report does not add up to its colour, within `slack`.
fn misreported(lab: &mut Lab, opened: &Opened, slack: f64) -> Option<String> {
    let Opened { scene, moment, picture, .. } = opened;
    let trace = lab.trace(opened, 0);
    let pixels = (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE]);
    let (drawn, clear): (Vec<_>, Vec<_>) = pixels.partition(|&[x, y]| picture.pixel(x, y)[2] < 255);
    assert!(!drawn.is_empty(), "{:?}", scene.preset());
    let tried = drawn.iter().step_by(drawn.len().div_ceil(16)).chain(clear.get(clear.len() / 2));
    let failure = tried.into_iter().find_map(|&pixel| {
        let hit = lab.pick(opened, pixel);
        let report = hit.and_then(|hit| PixelReport::new(hit, &trace, pixel, moment.size));
        let inputs = report.iter().flat_map(|report| &report.inputs).flat_map(|(_, value)| value.clone());
        let ours: Vec<f64> =
            inputs.chain([0.0, 0.0, 1.0]).map(|value| value.clamp(0.0, 1.0) * 255.0).collect();
        let color = picture.pixel(pixel[0], pixel[1]);
        let close = (0..3).all(|at| (ours[at] - f64::from(color[at])).abs() <= [slack, slack, 0.1][at]);
        (!close).then(|| format!("{pixel:?} is {color:?}, not {:?}: {hit:?}", &ours[..3]))
    });
    assert_eq!(&lab.0.read(), picture);
    assert_eq!(&lab.redraw(scene, *moment).picture, picture);
    failure
}

#[test]
fn a_report_reproduces_its_pixel() {
    let (mut lab, mut records, mut failures) = (Lab::new(), random_records(), Vec::new());
    for (&mode, with_geometry) in Mode::ALL.iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let restart = "indices: (buffer: \"i\", type: U8, restart: true), instances: 2";
        for fields in ["first: 1, instances: 2, state: (depth: Less)", restart] {
            let opened = lab.open(&tinted(&records.next().unwrap(), mode, with_geometry, fields), [SIDE; 2]);
            // Drivers may interpolate a line along its major axis alone.
            let slack = if Primitive::of(mode).corners().len() == 2 { 40.0 } else { 2.0 };
            let failure = misreported(&mut lab, &opened, slack);
            failures.push(
                failure.map(|failure| format!("{mode:?}, geometry {with_geometry}, {fields}: {failure}")),
            );
        }
    }
    assert_none(failures);
}

#[test]
fn weights_hold_with_a_corner_behind_or_level_with_the_eye() {
    let mut lab = Lab::new();
    let cases = [
        (Mode::Triangles, "-0.8 -0.8 0 1 1 0   1.6 -1.6 1 2 0 1   0 2 -2 -1 0 0"),
        (Mode::Triangles, "-0.8 -0.8 0 1 1 0   1.6 -1.6 1 2 0 1   0 2 0 0 0 0"),
        (Mode::Lines, "-0.8 0.04 0 1 1 0   3 -0.04 0 -1 0 1"),
        (Mode::Lines, "-0.8 0.04 0 1 1 0   3 0 0 0 0 1"),
    ];
    assert_none(cases.map(|(mode, records)| {
        let opened = lab.open(&tinted(records, mode, false, ""), [SIDE; 2]);
        misreported(&mut lab, &opened, 2.0).map(|failure| format!("{records}: {failure}"))
    }));
}

#[test]
fn a_report_finds_the_shape_among_those_emitted() {
    let geometry = "#version 330 core
        layout(points) in; layout(triangle_strip, max_vertices = 6) out;
        in vec2 v[]; noperspective out vec2 mixed; flat out float nth;
        void main() {
            for (int i = 0; i < 3 + gl_PrimitiveIDIn % 4; i++) {
                mixed = v[0] * i / 5.0; nth = (10 * gl_PrimitiveIDIn + i) / 255.0;
                gl_Position = (gl_in[0].gl_Position + vec4(i / 2, i % 2, 0, 0) * 0.7) * (1 + i);
                EmitVertex();
            }
        }";
    let fragment = "#version 330 core
        noperspective in vec2 mixed; flat in float nth; out vec4 color; void main() { color = vec4(mixed, nth, 1); }";
    on_both_drivers(|lab| {
        let records = "-0.9 -0.9 0 1 1 0.5   -0.9 0 0 1 0.2 1   -0.8 -0.5 0 1 1 1";
        let mut preset = tinted(records, Mode::Points, false, "instances: 2");
        preset.draws[0].geometry = Some(text(geometry));
        preset.draws[0].fragment = text(fragment);
        let opened = lab.open(&preset, [SIDE; 2]);
        assert_eq!(misreported(lab, &opened, 2.0), None);
    });
}

#[test]
fn the_winner_is_the_last_fragment_that_was_written() {
    // The second of two draws that cover the picture at depth 0.5, and whether it wins.
    let cases = [
        ("out vec4 c;", "", "", true),
        ("out vec4 c;", "", "depth: Less", false),
        ("out vec4 c;", "", "cull: Front", false),
        ("out vec4 c;", "", "cull: Back, blend: (source: One, destination: One)", true),
        ("out vec4 c;", "if (gl_FragCoord.y > 2.0) discard;", "", false),
        ("out vec4 c;", "if (gl_FragCoord.y < 2.0) discard; return;", "", true),
        ("out vec4 c;", "gl_FragDepth = 0.2;", "depth: Less", true),
        ("out vec4 c;", "gl_FragDepth = 0.7;", "depth: LessEqual", false),
        ("layout(location = 0)\nout vec4 c; layout(location = 1) out vec4 d;", "d = c;", "", true),
        ("out vec4 c; void f(out float x) { x = 0.0; }", "f(c.g);", "", true),
        ("#define OUT out\nOUT vec4 c;", "", "", true),
        ("#define OUT(n) layout(location = n) out\nOUT(0) vec4 c;", "", "", true),
        ("#if 1\nlayout(location = 0)\n#endif\nout vec4 c;", "", "", true),
        (
            "#define OUT out\nout vec4 c; void f(OUT float x) { x = 0.2; }",
            "float z = 0.9; f(z); gl_FragDepth = z;",
            "depth: Less",
            true,
        ),
        (
            "#extension GL_ARB_conservative_depth : enable\nlayout(depth_less) out float gl_FragDepth; out vec4 c;",
            "gl_FragDepth = 0.2;",
            "depth: Less",
            true,
        ),
    ];
    on_both_drivers(|lab| {
        assert_none(cases.map(|(globals, body, state, wins)| {
            let fragment =
                format!("#version 330 core\n{globals}\nvoid main() {{ c = vec4(1, 0, 0, 1); {body} }}");
            let draws = vec![
                draw(COVER, &WHITE.replace("(1)", "(0, 1, 0, 1)"), "count: 3, state: (depth: Less)"),
                draw(COVER, &fragment, &format!("count: 3, state: ({state})")),
            ];
            let opened = lab.open(&Preset { draws, ..preset("") }, [4, 4]);
            assert_eq!(opened.picture.pixel(3, 0)[0] == 255, wins, "{fragment}");
            assert_eq!(lab.pick(&opened, [4, 0]), None);
            let winner = lab.pick(&opened, [3, 0]).map(|hit| hit.draw);
            (winner != Some(wins.into())).then(|| format!("{fragment}\n{state}: {winner:?}"))
        }));
    });
}

#[test]
fn a_draw_that_cannot_be_picked_never_lets_another_pass_for_the_winner() {
    // It takes the location that picking writes to, and covers the left half.
    let crowded = "#version 330 core
        layout(location = 0) out vec4 c; layout(location = 7) out vec4 d;
        void main() { if (gl_FragCoord.x > 2.0) discard; c = d = vec4(0.5); }";
    let lower =
        "#version 330 core\nout vec4 c; void main() { if (gl_FragCoord.y > 2.0) discard; c = vec4(0.2); }";
    let draws = [WHITE, crowded, lower].map(|fragment| draw(COVER, fragment, "count: 3")).into();
    let mut lab = Lab::new();
    let Opened { scene, plan, moment, .. } = lab.open(&Preset { draws, ..preset("") }, [4, 4]);
    let winners = [[0, 0], [3, 0], [0, 3]]
        .map(|pixel| lab.0.pick(&scene, &plan, &moment, pixel).hit.map(|hit| hit.unwrap().draw));
    assert_eq!(winners, [Err(1), Ok(0), Ok(2)]);
}

#[test]
fn the_fragment_shader_decides_what_is_flat() {
    let mut lab = Lab::new();
    for (vertex, fragment) in
        [(&*VERTEX.replace("flat ", ""), FRAGMENT), (&VERTEX.replace("out vec2", "flat out vec2"), FRAGMENT)]
    {
        let mut preset = tinted("-1 -1 0 1 1 0   1 -1 0 1 0 1   0 1 0 1 0.5 0.5", Mode::Triangles, false, "");
        [preset.draws[0].vertex, preset.draws[0].fragment] =
            [vertex, fragment].map(|glsl| text(&glsl.replace("330", "450")));
        let opened = lab.open(&preset, [SIDE; 2]);
        assert_eq!(misreported(&mut lab, &opened, 2.0), None, "{vertex}");
    }
}

#[test]
fn stopping_early_draws_what_a_smaller_count_would() {
    let (mut lab, mut records, mut failures) = (Lab::new(), random_records(), Vec::new());
    // A shorter loop would close, where one that is stopped does not.
    for &mode in Mode::ALL.iter().filter(|&&mode| mode != Mode::LineLoop) {
        for (with_geometry, order) in
            [(false, "first: 1"), (true, "indices: (buffer: \"i\", type: U8, restart: true)")]
        {
            let whole =
                tinted(&records.next().unwrap(), mode, with_geometry, &format!("{order}, instances: 2"));
            let opened = lab.open(&whole, [SIDE; 2]);
            let assembly = lab.trace(&opened, 0).assembly;
            let all = assembly.vertices.len();
            for (instance, slots) in [(0, 0), (0, 4), (0, 7), (0, all), (1, 0), (1, all), (2, 0)] {
                let stop =
                    Stop { draw: 0, instance, vertices: assembly.listed(0..assembly.completed_by(slots)) };
                lab.0.draw_until(&opened.scene, &opened.plan, &opened.moment, Some(&stop)).unwrap();
                let stopped = lab.0.read();
                let mut smaller = whole.clone();
                smaller.draws[0].instances = i64::from(instance) + i64::from(slots > 0);
                smaller.draws[0].count = (slots > 0).then(|| assembly.position(slots - 1) as i64 + 1);
                let expected = lab.open(&smaller, [SIDE; 2]).picture;
                let differs = stopped.rgba.iter().zip(&expected.rgba).any(|(a, b)| a.abs_diff(*b) > 1);
                failures.push(differs.then(|| format!("{mode:?}, {order}: {stop:?}")));
            }
        }
    }
    assert_none(failures);
}
