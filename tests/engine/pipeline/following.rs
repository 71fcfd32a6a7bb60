//! Tracing, picking, live values, looking at targets, judging and saving, against numbers worked out by hand.

use std::time::Duration;

use vertexlab::{
    course::judge::Judge,
    glsl::{
        include::Position,
        values::{Goal, Instrumentation},
    },
    gpu::values::Inquiry,
    preset::{self, Data, Exercise, Preset, Real, Stage, Uniform},
    rename::{Cursor, rename},
    scene::{Look, Moment, Plane, ProblemKind, Scene},
    trace::{
        PixelReport,
        values::{Run, Subject},
    },
};

use super::{COMPUTE, FEEDBACK, IMAGE, SIZE, THREE_TARGETS, scene};
use crate::support::{Lab, Opened, on_both_drivers, text};

fn at_frame(lab: &mut Lab, preset: &Preset, frame: u64) -> Opened {
    let (scene, moment) = (Scene::new(preset), Moment { frame, ..Moment::new(SIZE, frame as f64 / 60.0) });
    let drawn = lab.redraw(&scene, moment);
    assert_eq!(drawn.problems, []);
    Opened { scene, plan: drawn.plan, moment, picture: drawn.picture }
}

/// Where the first point is after so many turns.
fn turned(turns: usize) -> [f32; 2] {
    (0..turns).fold([0.8, 0.0], |[x, y], _| [y * 0.9 + 0.05, -x * 0.9 + 0.05])
}

#[track_caller]
fn assert_near(found: &[f64], expected: [f32; 2]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - f64::from(b)).abs() < 1e-5),
        "{found:?} is not {expected:?}"
    );
}

fn first_point(
    lab: &mut Lab,
    Opened { scene, plan, moment, .. }: &Opened,
    draw: usize,
    buffer: usize,
) -> [f64; 2] {
    let written = lab.0.after_draw(scene, plan, moment, draw, [buffer]);
    [0, 1].map(|number| written.buffers()[buffer].value(number))
}

fn run(lab: &mut Lab, opened: &Opened, stage: Stage, subject: Subject) -> Run {
    let instrumentation = Instrumentation { stage, goal: Goal::Values, file: None, watch: String::new() };
    let inquiry = Inquiry { instrumentation, subject, turn: None, patience: Duration::MAX };
    lab.0.values(&opened.scene, &opened.plan, &opened.moment, inquiry).unwrap()
}

fn value<'a>(run: &'a Run, name: &str) -> &'a [f64] {
    &run.variables
        .iter()
        .rfind(|variable| variable.name == name)
        .unwrap_or_else(|| panic!("{run:?}"))
        .value
        .numbers
}

#[test]
fn each_draw_is_traced_with_the_bytes_that_it_read() {
    on_both_drivers(|lab| {
        let opened = at_frame(lab, &scene(FEEDBACK), 4);
        assert_eq!(lab.0.statistics.buffer_bytes_read, 0);
        assert_near(&first_point(lab, &opened, 0, 1), turned(4));
        assert_near(&first_point(lab, &opened, 0, 0), turned(5));
        for draw in 0..2 {
            assert_near(&lab.trace(&opened, draw).clip(0).to_array(), turned(5));
        }
        assert_near(value(&run(lab, &opened, Stage::Vertex, Subject::vertex(0, 0, 0)), "p"), turned(4));
        let [x, y] = turned(5);
        let hit = lab.pick(&opened, [(16.0 + 16.0 * x) as u32, (16.0 - 16.0 * y) as u32]).unwrap();
        assert_eq!((hit.draw, hit.primitive), (1, 0));
        // Neither looking into a frame nor drawing it again moves anything.
        assert_eq!(lab.redraw(&opened.scene, opened.moment).picture, opened.picture);
    });
}

#[test]
fn an_invocation_is_run_again_on_what_it_found_and_changes_nothing() {
    let lab = &mut Lab::new();
    let opened = at_frame(lab, &scene(COMPUTE), 2);
    let subject = |invocation| Subject { invocation, ..Subject::default() };
    assert_near(value(&run(lab, &opened, Stage::Compute, subject([0; 3])), "was"), turned(2));
    assert_eq!(value(&run(lab, &opened, Stage::Compute, subject([3, 0, 0])), "i"), [3.0]);
    assert_near(&first_point(lab, &opened, 0, 0), turned(3));
    let next = Moment { frame: 3, ..opened.moment };
    assert_eq!(lab.redraw(&opened.scene, next).picture, at_frame(lab, &scene(COMPUTE), 3).picture);

    let opened = at_frame(lab, &scene(IMAGE), 1);
    let found = run(lab, &opened, Stage::Compute, subject([6, 3, 0]));
    assert_eq!(value(&found, "at"), [6.0, 3.0]);
    assert_near(value(&found, "was"), [48.0 / 255.0, 24.0 / 255.0]);
    let next = Moment { frame: 2, ..opened.moment };
    assert_eq!(lab.redraw(&opened.scene, next).picture, at_frame(lab, &scene(IMAGE), 2).picture);
}

#[test]
fn a_compute_shader_needs_a_driver_that_has_them_and_loops_that_end() {
    on_both_drivers(|lab| {
        let mut preset = scene(COMPUTE);
        let endless = "#version 430\nlayout(local_size_x = 1) in; layout(std430) buffer Points { float x; };
            void main() { for (int i = 0; i < 3; i++) x += 1.0;\nwhile (x > 0.0) x = abs(x) + 1.0; }";
        preset.draws[0].compute = Some(text(endless));
        let problem = &lab.draw(&preset, SIZE).problems[0];
        match lab.is_33() {
            true => assert!(problem.message.starts_with("a compute shader needs OpenGL 4.3"), "{problem:?}"),
            false => assert_eq!((problem.kind, problem.line), (ProblemKind::EndlessLoop, Some(4))),
        }
    });
}

#[test]
fn blocks_have_the_offsets_of_the_specification() {
    let glsl = "#version 430\nlayout(local_size_x = 1) in; struct S { float a; vec3 b; float c[2]; };
        layout(std140) uniform U { vec3 u; float v[2]; layout(row_major) mat2x3 m; };
        layout(std430) buffer B { uint count; S all[]; } named;
        layout(std430) buffer R { float seen[3]; };
        void main() { atomicAdd(named.count, uint(u.x + v[1] + m[0].x + named.all[1].c[1] + seen[0])); }";
    let plan = Lab::new().draw(&scene(&format!("draws: [(compute: Text({glsl:?}))]")), SIZE).plan;
    let blocks = &plan.draws[0].program.interface().unwrap().blocks;
    let block = |name: &str| blocks.iter().find(|block| block.name == name).unwrap();
    let named = |name: &str, byte| {
        let place = block(name).place_of(byte);
        place.map_or("padding".to_owned(), |place| {
            format!("{} {}", block(name).members[place.member].name_at(&place.indices), place.component)
        })
    };
    let uniform = [
        (8, "u 2"),
        (12, "padding"),
        (20, "padding"),
        (32, "v[1] 0"),
        (52, "m 3"),
        (56, "padding"),
        (64, "m 1"),
    ];
    uniform.into_iter().for_each(|(byte, name)| assert_eq!(named("U", byte), name));
    let storage = [
        (0, "B.count 0"),
        (4, "padding"),
        (16, "B.all[0].a 0"),
        (36, "B.all[0].b 1"),
        (96, "B.all[1].c[1] 0"),
        (100, "padding"),
    ];
    storage.into_iter().for_each(|(byte, name)| assert_eq!(named("B", byte), name));
    assert_eq!(
        (block("B").open_stride(), block("B").is_written, block("R").is_written),
        (Some(48), true, false)
    );
    assert_eq!(
        [block("U"), block("B")].map(|block| block.packing.as_deref()),
        [Some("std140"), Some("std430")]
    );
}

#[test]
fn picking_follows_viewports_clears_and_copies() {
    let fields = r#"targets: [(name: "t")], draws: [
        (QUAD @paint, target: "t", uniforms: {"rect": Value([-1, 0.5, 1, 1]), "z": Value([-1, -1])}, state: (depth: Always)),
        (QUAD @uv, copy: (from: "t", color: false, depth: true), state: (depth: Less)),
        (clear: (color: (0, 0, 1, 1)), state: (scissor: (0, 0, 8, 8))),
        (QUAD @uv, state: (viewport: (16, 0, 16, 8), scissor: (0, 0, 28, 32), color_mask: (false, true, false, false)))]"#;
    on_both_drivers(|lab| {
        let opened = lab.open(&scene(fields), SIZE);
        let winners = [[4, 2], [4, 16], [4, 28], [20, 29], [30, 29]]
            .map(|pixel| lab.pick(&opened, pixel).map(|hit| hit.draw));
        assert_eq!(winners, [None, Some(1), None, Some(3), Some(1)]);
        let (hit, trace) = (lab.pick(&opened, [20, 29]).unwrap(), lab.trace(&opened, 3));
        let uv = [4.5 / 16.0, 2.5 / 8.0];
        assert_near(&PixelReport::new(hit, &trace, [20, 29], SIZE).unwrap().inputs[0].1, uv);
        assert_near(
            value(&run(lab, &opened, Stage::Fragment, Subject::of_hit(hit, &trace, [20, 29])), "uv"),
            uv,
        );
    });
}

#[test]
fn any_plane_of_any_target_can_be_looked_at() {
    let lab = &mut Lab::new();
    let mut look = |fields: &str, target, look: Look, pixel @ [x, y]: [u32; 2]| {
        let (scene, moment) = (Scene::new(&scene(fields)), Moment { target, look, ..Moment::new(SIZE, 0.0) });
        let drawn = lab.redraw(&scene, moment);
        let pick = lab.0.pick(&scene, &drawn.plan, &moment, pixel);
        (
            drawn.picture.pixel(x, y),
            pick.floats.map(|floats| floats[0]),
            pick.hit.unwrap().map(|hit| hit.draw),
        )
    };
    let usual = Look::default();
    // v is 15.5 / 32 there.
    let integers = Look { channel: Some(0), range: [0.0, 1000.0], ..usual };
    assert_eq!(look(THREE_TARGETS, Some(2), integers, [20, 16]), ([123; 3], Some(484.0), Some(0)));
    assert_eq!(look(THREE_TARGETS, Some(2), integers, [2, 16]), ([128; 3], Some(500.0), None));

    // 3 from the eye, between planes at 1 and 5: half way, and at a depth of 5/6.
    let wall = r#"camera: (near: 1, far: 5), draws: [(QUAD @uv, uniforms: {"matrix": ViewProjection},
        state: (depth: Less, stencil: (reference: 51, pass: Replace)))]"#;
    let plane = |plane, range| Look { plane, range, ..usual };
    assert_eq!(look(wall, None, plane(Plane::Depth, [0.5, 1.0]), [16, 16]).0, [170; 3]);
    assert_eq!(look(wall, None, plane(Plane::LinearDepth, [0.0, 2.5]), [16, 16]).0, [51; 3]);
    assert_eq!(
        look(wall, None, plane(Plane::Stencil, [0.0, 255.0]), [16, 16]),
        ([51; 3], Some(51.0), Some(0))
    );

    let layers = r#"targets: [(name: "t", shape: Array(2))], draws: [(QUAD @paint, target: "t", layer: 1)]"#;
    assert_eq!(look(layers, Some(0), Look { layer: 1, ..usual }, [9, 9]), ([255; 3], None, Some(0)));
    assert_eq!(look(layers, Some(0), usual, [9, 9]), ([0; 3], None, None));
}

#[test]
fn a_shared_value_is_an_input_of_an_exercise() {
    let solution = scene(
        r#"values: {"gold": [1, 0.7, 0.2, 1]}, draws: [(QUAD @paint, uniforms: {"paint": Shared("gold")})]"#,
    );
    let with_fragment = |preset: &Preset, color: &str| {
        let mut changed = preset.clone();
        changed.draws[0].fragment = text(&format!(
            "#version 330 core\nuniform vec4 paint; out vec4 c; void main() {{ c = {color}; }}"
        ));
        changed
    };
    let mut task = with_fragment(&solution, "paint.gbra");
    task.exercise = Some(Exercise { solution: task.changes_to(&solution), ..Exercise::default() });
    let mut lab = Lab::new();
    let mut judge = Judge::new(&task, &mut lab.0).unwrap();
    let mut fault =
        |work: &Preset| judge.judge(work, &mut lab.0).faults().next().map(|fault| fault.message.clone());
    let mut moved = with_fragment(&task, "paint");
    moved.values.insert("gold".to_owned(), vec![Real(0.5); 4]);
    assert_eq!(fault(&moved), None);
    assert!(fault(&with_fragment(&task, "vec4(1, 0.7, 0.2, 1) + 0.0001 * paint")).is_some());
}

#[test]
fn new_fields_are_saved_changed_by_steps_and_renamed() {
    let all = [FEEDBACK, COMPUTE, IMAGE, THREE_TARGETS].map(scene);
    for (preset, other) in all.iter().zip(all.iter().cycle().skip(1)) {
        assert_eq!(preset::read(&preset::write(preset)).as_ref(), Ok(preset));
        let mut misfits = Vec::new();
        assert_eq!(preset.changed(&preset.changes_to(other), &Default::default(), &mut misfits), *other);
    }
    let renamed = |preset: &Preset, draw: usize, stage, old: &str| {
        let glsl = preset.glsl(preset.draws[draw].source(stage).unwrap()).unwrap();
        let position = Position::of(glsl, glsl.find(&format!(" {old}")).unwrap() + 1);
        rename(preset, Cursor { draw, stage, file: None, position }, old, "other").unwrap()
    };
    assert_eq!(
        renamed(&all[0], 0, Stage::Vertex, "q").draws[0].transform_feedback.as_ref().unwrap().outputs,
        ["other"]
    );
    assert!(renamed(&all[1], 0, Stage::Compute, "Points").draws[0].blocks.contains_key("other"));
    assert_eq!(
        renamed(&all[2], 0, Stage::Compute, "canvas").draws[0].uniforms["other"],
        Uniform::Texture("t".to_owned())
    );

    let mut preset = all[0].clone();
    preset.rename_buffer(0, "new");
    assert_eq!(preset.buffers[1].data, Data::Previous("new".to_owned()));
    assert_eq!(preset.draws[0].transform_feedback.as_ref().unwrap().buffers, ["new"]);
}
