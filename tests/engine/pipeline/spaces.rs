//! A vertex in each space, against the textbook's formulas, worked out here with no matrix.

use glam::{DMat4, DVec3};
use proptest::prelude::*;
use vertexlab::{
    gpu::spaces::{Shot, Solid, Survey},
    preset::{Preset, Space, Stage, State},
    trace::spaces::{Place, Route, Sample},
};

use crate::support::{Lab, Opened, WHITE, buffer, draw, for_all, on_both_drivers, preset, spaced, text};

const SIZE: [u32; 2] = [96, 64];

/// Ways to write one transform, and the uniforms that each needs.
const WAYS: [(&str, &str); 12] = [
    (
        "vec4 world = modelMatrix * p; vec4 seen = viewMatrix * world; gl_Position = projectionMatrix * seen;",
        "",
    ),
    ("gl_Position = projectionMatrix * viewMatrix * modelMatrix * p;", ""),
    ("gl_Position = (projectionMatrix * viewMatrix) * (modelMatrix * p);", ""),
    ("p = modelMatrix * p; p = viewMatrix * p; gl_Position = projectionMatrix * p;", ""),
    ("mat4 all = projectionMatrix * viewMatrix * modelMatrix; gl_Position = all * p;", ""),
    ("vec3 world = vec3(modelMatrix * p); gl_Position = a * vec4(world, 1.0);", r#""a": ViewProjection"#),
    ("gl_Position = a * p;", r#""a": ModelViewProjection"#),
    ("gl_Position = b * (a * p);", r#""a": ModelView, "b": Projection"#),
    ("gl_Position = hidden(p);", ""),
    ("mat4 m = projectionMatrix; m *= viewMatrix; m *= modelMatrix; gl_Position = m * p;", ""),
    ("mat4 mv = viewMatrix * modelMatrix; mat4 mvp = projectionMatrix * mv; gl_Position = mvp * p;", ""),
    ("gl_Position = projectionMatrix * mat4(viewMatrix) * modelMatrix * p;", ""),
];

#[derive(Clone, Debug)]
struct Case {
    point: [f64; 3],
    scale: [f64; 3],
    rotate: [f64; 3],
    translate: [f64; 3],
    eye: [f64; 3],
    target: [f64; 3],
    fov: f64,
    near: f64,
    far: f64,
    orthographic: Option<f64>,
}

fn cases() -> impl Strategy<Value = Case> {
    let three = |low: f64, high: f64| prop::array::uniform3(low..high);
    let model = (three(-1.0, 1.0), three(0.2, 2.0), three(-180.0, 180.0), three(-1.0, 1.0));
    let lens = (20.0..100.0, 0.1..2.0, 15.0..60.0, prop::option::weighted(0.3, 2.0..9.0));
    (model, three(5.0, 8.0), three(-1.0, 1.0), lens, prop::array::uniform3(any::<bool>())).prop_map(
        |((point, scale, rotate, translate), eye, target, (fov, near, far, orthographic), flips)| {
            let eye = [0, 1, 2].map(|axis| if flips[axis] { -eye[axis] } else { eye[axis] });
            Case { point, scale, rotate, translate, eye, target, fov, near, far, orthographic }
        },
    )
}

impl Case {
    fn plain() -> Self {
        Self {
            point: [0.5, 0.25, -0.5],
            scale: [1.0, 2.0, 1.0],
            rotate: [0.0, 90.0, 0.0],
            translate: [1.0, 0.0, 0.0],
            eye: [0.0, 0.0, 5.0],
            target: [0.0; 3],
            fov: 90.0,
            near: 1.0,
            far: 9.0,
            orthographic: None,
        }
    }

    fn preset(&self, body: &str, uniforms: &str) -> Preset {
        let Self { scale, rotate, translate, eye, target, fov, near, far, orthographic, .. } = self;
        let [scale, rotate, translate, eye, target] =
            [scale, rotate, translate, eye, target].map(|[x, y, z]| format!("({x}, {y}, {z})"));
        let vertex = format!(
            "#version 330 core\nin vec3 a_position; uniform mat4 modelMatrix, viewMatrix, projectionMatrix, a, b; out vec3 handed;
            vec4 hidden(vec4 q) {{ return projectionMatrix * viewMatrix * modelMatrix * q; }}
            void main() {{ vec4 p = vec4(a_position, 1.0);\n{body} }}"
        );
        let fields = format!(
            r#"mode: Points, attributes: [(name: "a_position", buffer: "points", size: 3)], uniforms: {{{uniforms}}},
            model: (scale: {scale}, rotate: {rotate}, translate: {translate})"#
        );
        let points = buffer("points", "F32", &spaced(self.point));
        let camera = format!(
            "eye: {eye}, target: {target}, fov: {fov}, near: {near}, far: {far}, orthographic: {orthographic:?}"
        );
        Preset {
            draws: vec![draw(&vertex, WHITE, &fields)],
            ..preset(&format!("buffers: [{points}], camera: ({camera})"))
        }
    }

    /// By space.
    fn expected(&self) -> [Vec<f64>; 6] {
        let mut world = [0, 1, 2].map(|axis| self.point[axis] * self.scale[axis]);
        for axis in 0..3 {
            let ((sine, cosine), first, second) =
                (self.rotate[axis].to_radians().sin_cos(), (axis + 1) % 3, (axis + 2) % 3);
            (world[first], world[second]) =
                (world[first] * cosine - world[second] * sine, world[first] * sine + world[second] * cosine);
        }
        let (world, eye) = (DVec3::from(world) + DVec3::from(self.translate), DVec3::from(self.eye));
        let back = (eye - DVec3::from(self.target)).normalize();
        let right = DVec3::Y.cross(back).normalize();
        let view @ [x, y, z] = [right, back.cross(right), back].map(|axis| axis.dot(world - eye));
        let ([width, height], near, far) = (SIZE.map(f64::from), self.near, self.far);
        let (half, depth, w) = match self.orthographic {
            Some(height) => (height / 2.0, (2.0 * z + far + near) / (near - far), 1.0),
            None => (
                (self.fov.to_radians() / 2.0).tan(),
                (z * (far + near) + 2.0 * far * near) / (near - far),
                -z,
            ),
        };
        let clip = [x / half * height / width, y / half, depth, w];
        let ndc = [0, 1, 2].map(|axis| clip[axis] / w);
        let window = [(1.0 + ndc[0]) * width / 2.0, (1.0 - ndc[1]) * height / 2.0];
        [self.point.into(), world.to_array().into(), view.into(), clip.into(), ndc.into(), window.into()]
    }
}

fn follow(lab: &mut Lab, preset: &Preset, vectors: &[&str]) -> (Route, Sample) {
    let opened = lab.open(preset, SIZE);
    let Opened { scene, plan, moment, .. } = &opened;
    let route = Route::new(scene, plan, 0, moment).unwrap();
    if route.is_emitted() {
        return (route, Sample { slots: vec![lab.trace(&opened, 0).clip(0)], ..Sample::default() });
    }
    let (slots, vectors) =
        (route.slots(vectors.len()), vectors.iter().map(|&name| name.to_owned()).collect());
    let survey = Survey { draw: 0, vertices: vec![0], instances: vec![0], vectors, slots };
    let sample = lab.0.survey(scene, plan, moment, survey).unwrap_or_else(|| panic!("{preset:?}")).remove(0);
    (route, sample)
}

#[track_caller]
fn assert_at((route, sample): &(Route, Sample), space: Space, expected: &[f64]) {
    let numbers = route
        .numbers(sample, space, (&State::default(), SIZE))
        .unwrap_or_else(|| panic!("no {space:?}"))
        .unwrap();
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 2e-3 * (1.0 + b.abs());
    assert!(
        numbers.len() == expected.len() && numbers.iter().zip(expected).all(is_near),
        "{space:?}: {numbers:?} is not {expected:?}\n{route:?}"
    );
}

#[test]
fn every_stop_has_the_textbooks_numbers_however_the_shader_is_written() {
    on_both_drivers(|lab| {
        let lab = std::cell::RefCell::new(lab);
        for_all(25, cases(), |case| {
            for (body, uniforms) in WAYS {
                let followed = follow(&mut lab.borrow_mut(), &case.preset(body, uniforms), &[]);
                Space::ALL
                    .into_iter()
                    .zip(case.expected())
                    .for_each(|(space, it)| assert_at(&followed, space, &it));
            }
        });
    });
}

#[test]
fn a_geometry_shaders_vertices_are_carried_back_through_its_matrices() {
    let (mut lab, case) = (Lab::new(), Case::plain());
    let mut preset = case.preset("gl_Position = modelMatrix * p;", "");
    preset.draws[0].geometry = Some(text(
        "#version 330 core\nlayout(points) in; layout(points, max_vertices = 1) out; uniform mat4 viewMatrix, projectionMatrix;
        void main() { gl_Position = projectionMatrix * viewMatrix * gl_in[0].gl_Position; EmitVertex(); }",
    ));
    let followed = follow(&mut lab, &preset, &[]);
    Space::ALL.into_iter().zip(case.expected()).for_each(|(space, it)| assert_at(&followed, space, &it));
}

#[test]
fn the_stops_are_what_the_shader_does_and_not_what_it_should() {
    let (mut lab, case) = (Lab::new(), Case::plain());
    // The view only moves things 5 away. The model doubles y, turns x into -z, and moves 1 to the right.
    let swapped = follow(
        &mut lab,
        &case.preset("gl_Position = projectionMatrix * modelMatrix * viewMatrix * p;", ""),
        &[],
    );
    assert_at(&swapped, Space::World, &[0.5, 0.25, -5.5]);
    assert_eq!(swapped.0.out_of_order, Some(("viewMatrix".to_owned(), "modelMatrix".to_owned())));
    assert_at(&swapped, Space::View, &[-4.5, 0.5, -0.5]);

    let body = "vec4 world = modelMatrix * p;\nworld.y += 2.0;\nvec4 seen = viewMatrix * world;\ngl_Position = projectionMatrix * seen;";
    let lifted = follow(&mut lab, &case.preset(body, ""), &[]);
    assert_at(&lifted, Space::World, &[0.5, 2.5, -0.5]);
    assert_eq!(
        Space::ALL.map(|space| lifted.0.line(space)),
        [Some(4), Some(5), Some(7), Some(8), None, None]
    );
}

#[test]
fn a_draw_stops_only_in_the_spaces_that_can_be_known() {
    use Space::*;
    let (mut lab, case) = (Lab::new(), Case::plain());
    let perspective = "Value([1, 0, 0, 0,  0, 1, 0, 0,  0, 0, -1, -1,  0, 0, 1, 2])";
    for (body, uniforms, stops) in [
        ("gl_Position = 0.5 * p;", String::new(), &[Object][..]),
        ("gl_Position = vec4(0, 0, 0, 1);", String::new(), &[]),
        ("gl_Position = modelMatrix * p;", String::new(), &[Object, World]),
        ("gl_Position = a * p;", format!(r#""a": {perspective}"#), &[Object]),
        ("gl_Position = a * modelMatrix * p;", format!(r#""a": {perspective}"#), &[Object, World]),
        (
            "if (p.x > 0.0) gl_Position = modelMatrix * p; else gl_Position = p;",
            String::new(),
            &[Object, World],
        ),
    ] {
        let followed = follow(&mut lab, &case.preset(body, &uniforms), &[]);
        assert_eq!(followed.0.spaces(), [stops, &[Clip, Ndc, Window]].concat(), "{body}");
        stops.first().into_iter().for_each(|&object| assert_at(&followed, object, &case.point));
    }
}

#[test]
fn a_vector_is_in_the_space_of_the_matrices_that_reach_it() {
    let body = "gl_Position = projectionMatrix * viewMatrix * modelMatrix * p; vec3 own = 2.0 * a_position;
        vec3 placed = mat3(modelMatrix) * own; vec3 seen = (viewMatrix * vec4(placed, 1)).xyz; vec3 sun = vec3(0, 1, 0);
        handed = own;";
    let names = ["a_position", "handed", "own", "placed", "seen", "sun"];
    let (route, sample) = follow(&mut Lab::new(), &Case::plain().preset(body, ""), &names);
    assert_eq!(route.vectors(Stage::Vertex), names);
    let expected = [
        (Space::Object, [0.5, 0.25, -0.5]),
        (Space::World, [1.0, 0.5, -1.0]),
        (Space::Object, [1.0, 0.5, -1.0]),
        (Space::World, [-1.0, 1.0, -1.0]),
        (Space::View, [-1.0, 1.0, -6.0]),
        (Space::World, [0.0, 1.0, 0.0]),
    ];
    for (nth, (space, vector)) in expected.into_iter().enumerate() {
        assert_eq!(route.space_of(Stage::Vertex, names[nth]), space, "{}", names[nth]);
        assert!(route.vector(&sample, nth).abs_diff_eq(vector.into(), 1e-5), "{}", names[nth]);
    }
}

/// Seen through its own camera from each stop, a draw must look as it does in the picture.
#[test]
fn the_drawing_copy_puts_the_vertices_where_the_stops_are() {
    on_both_drivers(|lab| {
        let mut preset = Case::plain().preset(WAYS[0].0, "");
        let corners = buffer("points", "F32", "0 -1 -1  0 -1 2  0 1 0");
        (preset.buffers, preset.draws[0].mode) =
            (super::preset(&format!("buffers: [{corners}]")).buffers, Default::default());
        let (route, sample) = follow(lab, &preset, &[]);
        let Opened { scene, plan, moment, picture } = lab.open(&preset, SIZE);
        assert!(!picture.is_plain());
        for space in [Space::Object, Space::World, Space::View, Space::Clip] {
            let place = route.place(space).unwrap().then(route.carry(&sample, space, Space::Clip));
            let places = [place, place.then(DMat4::ZERO), Place::CLIP];
            let solid = Solid {
                draw: 0,
                slots: places.map(|place| place.slot),
                matrices: places.map(|place| place.matrix.to_cols_array()),
                offset: [0.0; 4],
                color: None,
                opacity: 1.0,
                is_behind: false,
            };
            let shot = Shot {
                size: SIZE,
                background: [0.0; 3],
                is_multisampled: false,
                cutoff: 0.0,
                pixel_angle: 0.01,
                solids: vec![solid],
                guides: Vec::new(),
            };
            let (shot, left_out) = lab.0.shoot(&scene, &plan, &moment, shot).unwrap();
            let differing = shot.pixels().iter().zip(picture.pixels()).filter(|(a, b)| a != b).count();
            assert!(left_out.is_empty() && differing <= 2, "{space:?}: {differing}");
        }
    });
}
