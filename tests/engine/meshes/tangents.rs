//! Expected tangents are worked out by hand, from each surface's own formula.

use std::{f32::consts::TAU, fmt::Write};

use glam::Vec4;
use serde_json::{Value, json};
use vertexlab::{
    mesh::UV,
    preset::{Attribute, Component, Shape},
    vertex::{Block, Numbers},
};

use super::*;

const RIGHT: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

#[track_caller]
fn assert_all_are(tangents: &[[f32; 4]], expected: [f32; 4]) {
    let is_near = |tangent: &[f32; 4]| Vec4::from(*tangent).abs_diff_eq(expected.into(), 1e-5);
    assert!(!tangents.is_empty() && tangents.iter().all(is_near), "{tangents:?}");
}

/// A unit square that faces +Z, with these UVs counter-clockwise from its corner at the origin.
pub fn square(uvs: [[i32; 2]; 4]) -> String {
    let uvs = uvs.map(|[u, v]| format!("vt {u} {v}\n")).concat();
    format!("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n{uvs}f 1/1 2/2 3/3 4/4\n")
}

pub const UPRIGHT: [[i32; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// The same square in glTF, with its image upright, and with normals and this tangent if there is one.
pub fn gltf_square(tangent: Option<[f32; 4]>) -> Value {
    let mut root = gltf::square();
    gltf::add_attribute(&mut root, "TEXCOORD_0", [[0., 1.], [1., 1.], [0., 0.], [1., 0.]]);
    if let Some(tangent) = tangent {
        gltf::add_attribute(&mut root, "NORMAL", [[0., 0., 1.]; 4]);
        gltf::add_attribute(&mut root, "TANGENT", [tangent; 4]);
    }
    root
}

#[test]
fn a_tangent_follows_u_and_its_bitangent_v() {
    for (uvs, expected) in [
        (UPRIGHT, RIGHT),
        ([[1, 0], [0, 0], [0, 1], [1, 1]], [-1.0, 0.0, 0.0, -1.0]),
        ([[0, 1], [1, 1], [1, 0], [0, 0]], [1.0, 0.0, 0.0, -1.0]),
        // u = y and v = 1 - x.
        ([[0, 1], [0, 0], [1, 0], [1, 1]], [0.0, 1.0, 0.0, 1.0]),
    ] {
        assert_all_are(read("a.obj", square(uvs)).tangents(), expected);
    }
    assert_all_are(read("a.gltf", gltf_square(None).to_string()).tangents(), RIGHT);
}

#[test]
fn round_shapes_have_the_derivatives_of_their_formulas() {
    // The larger is done in several patches.
    for (shape, detail) in [(Shape::Sphere, 64), (Shape::Torus, 64), (Shape::Torus, 200)] {
        let mesh = shape.mesh(Some(detail)).unwrap();
        for &index in &mesh.indices {
            let (sin, cos) = (mesh.vertices[index as usize][UV] * TAU).sin_cos();
            let along = if shape == Shape::Sphere { [-cos, 0.0, sin, 1.0] } else { [-sin, cos, 0.0, 1.0] };
            // On the seam it is that of the one cell beside it, half a segment further round.
            let tangent = Vec4::from(mesh.tangents()[index as usize]);
            assert!(tangent.abs_diff_eq(along.into(), 3.2 / detail as f32), "{shape:?} {index}: {tangent}");
        }
    }
}

#[test]
fn a_cube_has_its_right_on_each_face() {
    let mesh = Shape::Cube.mesh(None).unwrap();
    let rights = [Vec3::X, -Vec3::Z, -Vec3::X, Vec3::Z, Vec3::X, Vec3::X];
    for (face, right) in mesh.tangents().chunks(4).zip(rights) {
        assert_all_are(face, right.extend(1.0).into());
    }
}

#[test]
fn mirrored_uvs_split_no_vertex_and_do_not_cancel() {
    let mesh = read("a.obj", square(UPRIGHT) + "v 2 0 0\nv 2 1 0\nf 2/2 5/1 6/4 3/3\n");
    assert_all_are(&mesh.tangents()[..4], RIGHT);
    assert_all_are(&mesh.tangents()[4..], [-1.0, 0.0, 0.0, -1.0]);
    assert_eq!((mesh.vertices.len(), mesh.mirrored_vertices()), (6, 2));
}

#[test]
fn a_files_own_are_turned_stretched_and_mirrored_with_their_node() {
    let half = 0.5f32.sqrt();
    // It is not along u, so it cannot be taken for a generated one.
    let own = [0.6, 0.8, 0.0, 1.0];
    for (node, expected) in [
        (json!({"mesh": 0, "translation": [5, 5, 5]}), own),
        (json!({"mesh": 0, "rotation": [0, 0, half, half]}), [-0.8, 0.6, 0.0, 1.0]),
        (json!({"mesh": 0, "scale": [4, 3, 1]}), [half, half, 0.0, 1.0]),
        (json!({"mesh": 0, "scale": [-1, 1, 1]}), [-0.6, 0.8, 0.0, -1.0]),
    ] {
        let mut root = gltf_square(Some(own));
        root["nodes"][0] = node;
        assert_all_are(read("a.gltf", root.to_string()).tangents(), expected);
    }

    let mut root = gltf_square(Some([0.6, 0.8, 0.0, -1.0]));
    gltf::add_attribute(&mut root, "JOINTS_0", [[0.; 4]; 4]);
    gltf::add_attribute(&mut root, "WEIGHTS_0", [[1., 0., 0., 0.]; 4]);
    root["nodes"] = json!([{"mesh": 0, "skin": 0, "scale": [-1, 1, 1]}, {"rotation": [0, 0, half, half]}]);
    (root["scenes"][0]["nodes"], root["skins"]) = (json!([0, 1]), json!([{"joints": [1]}]));
    assert_all_are(read("a.gltf", root.to_string()).tangents(), [-0.8, 0.6, 0.0, -1.0]);
}

#[test]
fn those_that_a_file_lacks_are_generated() {
    let mut root = gltf_square(Some([0.0, 1.0, 0.0, 1.0]));
    // glTF has tangents ignored where there are no normals.
    let mut second = root["meshes"][0]["primitives"][0].clone();
    second["attributes"].as_object_mut().unwrap().remove("NORMAL");
    root["meshes"][0]["primitives"].as_array_mut().unwrap().push(second);
    let mesh = read("a.gltf", root.to_string());
    assert_all_are(&mesh.tangents()[..4], [0.0, 1.0, 0.0, 1.0]);
    assert_all_are(&mesh.tangents()[4..], RIGHT);
    assert_eq!(mesh.notes, ["its vertices' `TANGENT`"]);
    assert_all_are(read("a.gltf", gltf_square(Some([0.0; 4])).to_string()).tangents(), RIGHT);
}

#[test]
fn a_mesh_that_can_have_none_says_why() {
    for (last, why) in [("f 1 2 3", "it has no UVs"), ("vt 0 0\nl 1/1 2/1", "it has no triangles")] {
        let mesh = read("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{last}\n"));
        assert_eq!((mesh.why_no_tangents(), mesh.tangents().len()), (Some(why), 0));
    }
}

#[test]
fn a_point_with_very_many_triangles_round_it_is_no_trouble() {
    let (mut text, count) = ("v 0 0 0\nvt 0 0\n".to_owned(), 30_000);
    for nth in 0..count {
        let ((y, x), [this, next]) =
            ((nth as f32 / count as f32 * TAU).sin_cos(), [nth + 2, (nth + 1) % count + 2]);
        writeln!(text, "v {x} {y} 0\nvt {x} {y}\nf 1/1 {this}/{this} {next}/{next}").unwrap();
    }
    let mesh = read("a.obj", text);
    assert!(mesh.tangents().iter().all(|tangent| Vec4::from(*tangent).abs_diff_eq(RIGHT.into(), 0.01)));
}

#[test]
fn only_an_input_named_like_a_tangent_is_offered_them() {
    let numbers =
        Numbers::of_block(Block::Tangents(Shape::Quad.mesh(None).unwrap().into()), &[Component::F32]);
    let place = |name: &str| {
        let place =
            numbers.place_for(&Attribute { name: Some(name.to_owned()), size: 3, ..Attribute::default() });
        place.map(|place| (place.size, place.stride, place.offset))
    };
    assert_eq!(["aTangent", "a_bitangent", "a_normal"].map(place), [Some((3, 16, 0)), None, None]);
}
