//! Built-in shapes, and buffers that have no text.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use vertexlab::{
    mesh::{NORMAL, UV},
    preset::{self, Choice, Component, Data, Shape},
    scene::Scene,
    vertex::FaultKind,
};

#[test]
fn shapes_have_the_area_and_volume_of_their_formulas() {
    let expected = [
        (Shape::Quad, 4.0, 0.0),
        (Shape::Grid, 4.0, 0.0),
        (Shape::Cube, 6.0, 1.0),
        (Shape::Sphere, 4.0 * PI, 4.0 / 3.0 * PI),
        (Shape::Torus, 4.0 * PI * PI * 0.7 * 0.3, 2.0 * PI * PI * 0.7 * 0.09),
        (Shape::Cylinder, 1.5 * PI, 0.25 * PI),
    ];
    for (shape, area, volume) in expected {
        let mesh = shape.mesh(Some(64)).unwrap();
        let triangles = mesh.indices.chunks(3).map(|own| [0, 1, 2].map(|corner| mesh.position(own[corner])));
        let own_area: f32 = triangles.clone().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        // It is positive only if the triangles go counter-clockwise from outside.
        let own_volume: f32 = triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((own_area - area).abs() <= 0.01 * area, "{shape:?} has an area of {own_area}");
        assert!((own_volume - volume).abs() <= 0.01 * volume, "{shape:?} has a volume of {own_volume}");
    }
}

#[test]
fn normals_point_outwards_and_no_texture_is_mirrored() {
    for (&shape, detail) in Shape::ALL.iter().flat_map(|shape| [None, Some(5)].map(|own| (shape, own))) {
        let mesh = shape.mesh(detail).unwrap();
        for triangle in mesh.indices.chunks(3) {
            let vertices = [0, 1, 2].map(|corner| mesh.vertices[triangle[corner] as usize]);
            let [a, b, c] = vertices.map(|vertex| Vec3::from_slice(&vertex));
            for normal in vertices.map(|vertex| Vec3::from_slice(&vertex[NORMAL..])) {
                assert!(normal.is_normalized() && normal.dot((b - a).cross(c - a)) > 0.0, "{shape:?}");
            }
            let [a, b, c] = vertices.map(|vertex| Vec2::from_slice(&vertex[UV..]));
            assert!((b - a).perp_dot(c - a) > 0.0 && a.min_element() >= 0.0 && a.max_element() <= 1.0);
        }
    }
}

#[test]
fn the_manual_gives_each_shapes_counts() {
    let page = include_str!("../../docs/meshes.md").replace(',', "");
    for &shape in Shape::ALL {
        let mesh = shape.mesh(None).unwrap();
        let line = page.lines().find(|line| line.starts_with(&format!("| `{shape:?}`"))).unwrap();
        let counts =
            format!("| {} | {} | {} |", shape.usual_detail(), mesh.vertices.len(), mesh.indices.len());
        assert!(line.ends_with(&counts), "{line} should end in {counts}");
    }
}

fn scene(buffers: &str) -> Scene {
    Scene::new(&preset::read(&format!("Preset(format: 1, buffers: [{buffers}])")).unwrap())
}

#[test]
fn a_shape_is_stored_in_the_buffers_types() {
    let scene = scene(
        r#"(name: "a", data: Vertices(Quad)), (name: "b", types: [U8], data: Indices(Quad)),
        (name: "c", types: [U8], data: Indices(Detail(Grid, 20))), (name: "d", data: Vertices(Detail(Torus, 2)))"#,
    );
    let [vertices, indices, wrapped, _] = scene.buffers() else { panic!() };
    assert_eq!(
        vertices.bytes()[..32],
        *bytemuck::cast_slice::<f32, u8>(&[-1f32, -1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0])
    );
    assert_eq!(indices.bytes(), [0, 1, 3, 0, 3, 2]);
    assert_eq!((indices.lines(), indices.line(1)), (2, 3..6));
    let fault = wrapped.faults()[0];
    assert_eq!((fault.kind, &*wrapped.word(fault.number)), (FaultKind::Wrapped, "256"));
    assert_eq!(scene.buffer_error(3), Some(&"a torus's detail is from 3 to 512, not 2".into()));
    assert_eq!(preset::read(&preset::write(scene.preset())).as_ref(), Ok(scene.preset()));
}

#[test]
fn other_edits_neither_build_a_shape_again_nor_copy_it() {
    let mut scene = scene(r#"(name: "a", data: Vertices(Sphere))"#);
    let (before, mut preset) = (scene.clone(), scene.preset().clone());
    preset.buffers.insert(0, preset::Buffer::default());
    scene.update(&preset);
    assert!(std::ptr::eq(scene.buffers()[1].bytes(), before.buffers()[0].bytes()));
    assert_eq!(scene.buffers()[1].revision(), before.buffers()[0].revision());
}

#[test]
fn turning_a_shape_into_numbers_keeps_its_bytes() {
    for types in [Component::F32, Component::F16, Component::F64] {
        let mut scene = scene(&format!(r#"(name: "a", types: [{types:?}], data: Vertices(Torus))"#));
        let (before, mut preset) = (scene.buffers()[0].clone(), scene.preset().clone());
        let (types, text) = before.written_out(None);
        (preset.buffers[0].types, preset.buffers[0].data) = (types, Data::Numbers(text));
        scene.update(&preset);
        assert_eq!((scene.buffers()[0].bytes(), scene.buffers()[0].lines()), (before.bytes(), 561));
    }
}
