use glam::DVec3;
use serde_json::json;
use vertexlab::mesh::showing;

use super::*;
use crate::support::spaced;

const SURVEYED: DVec3 = DVec3::new(4_500_000.123, 612_345.678, 301.5);

/// The corners of a triangle with sides of `size`.
fn corners(at: DVec3, size: f64) -> [String; 3] {
    [DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| spaced((at + corner * size).to_array()))
}

fn obj(at: DVec3, size: f64) -> Mesh {
    let [a, b, c] = corners(at, size);
    read("a.obj", format!("v {a}\nv {b}\nv {c}\nf 1 2 3\n"))
}

#[test]
fn surveyed_positions_keep_their_millimetres_in_every_format() {
    let [a, b, c] = corners(SURVEYED, 1.0);
    let ply = |format: &str| {
        let properties = "property double x\nproperty double y\nproperty double z";
        format!("ply\nformat {format} 1.0\nelement vertex 3\n{properties}\nend_header\n")
    };
    let numbers = [SURVEYED, SURVEYED + DVec3::X, SURVEYED + DVec3::Y].map(|own| own.to_array());
    let meshes = [
        obj(SURVEYED, 1.0),
        read("a.ply", format!("{}{a}\n{b}\n{c}\n", ply("ascii"))),
        read("a.ply", [ply("binary_little_endian").as_bytes(), bytemuck::cast_slice(&numbers)].concat()),
        read("a.stl", format!("solid\nvertex {a}\nvertex {b}\nvertex {c}\nendfacet\nendsolid\n")),
        read("a.gltf", gltf::changed(|root| root["nodes"][0]["translation"] = json!(numbers[0]))),
    ];
    for mesh in meshes {
        for (vertex, wanted) in (0..).zip(numbers) {
            assert!((mesh.origin + mesh.position(vertex).as_dvec3()).abs_diff_eq(wanted.into(), 1e-6));
        }
        assert_eq!(mesh.origin, DVec3::new(4_500_000.0, 612_346.0, 302.0));
    }
}

#[test]
fn what_floats_hold_well_enough_stays_where_it_is() {
    let (near, exact) = (DVec3::new(12.3, 0.1, -4.0), DVec3::splat(4_500_000.0));
    for (at, size) in [(near, 1.0), (exact, 1.0), (SURVEYED, 1e6), (SURVEYED, 0.0), (DVec3::ZERO, 0.0)] {
        let mesh = obj(at, size);
        assert_eq!((mesh.origin, mesh.position(0)), (DVec3::ZERO, at.as_vec3()));
    }
}

#[test]
fn meshes_that_are_shown_together_keep_their_distance() {
    let meshes = [obj(SURVEYED, 1.0), obj(SURVEYED + 7.0 * DVec3::X, 1.0)];
    let models = showing::fitting(&meshes.each_ref(), false);
    let scale = models[0].scale[0].0;
    let [a, b] = [0, 1].map(|nth| f64::from(meshes[nth].position(0).x) * scale + models[nth].translate[0].0);
    assert!((b - a - 7.0 * scale).abs() < 2e-3 && (a + 1.0).abs() < 0.02, "{a} and {b}");
}
