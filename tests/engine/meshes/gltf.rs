use base64::{Engine, engine::general_purpose::STANDARD};
use glam::Vec3;
use serde_json::{Value, json};
use vertexlab::{
    mesh::{MapImage, UV},
    preset::{MagFilter, Mode, Wrap},
};

use super::*;

/// A square's corners in strip order as floats, then as normalized bytes with a stride, then indices.
fn bytes() -> Vec<u8> {
    let floats = [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    [
        bytemuck::cast_slice(&floats),
        &[0, 0, 0, 9, 255, 0, 0, 9, 0, 255, 0, 9, 255, 255, 0, 9][..],
        &[0, 1, 3, 2],
    ]
    .concat()
}

pub fn square() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 4, "type": "VEC3", "normalized": true},
            {"bufferView": 2, "componentType": 5121, "count": 4, "type": "SCALAR"},
            {"bufferView": 1, "componentType": 5121, "count": 4, "type": "VEC2", "normalized": true},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": 16, "byteStride": 4},
            {"buffer": 0, "byteOffset": 64, "byteLength": 4},
        ],
        "buffers": [{"uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes()))}],
    })
}

pub fn glb(mut root: Value) -> Vec<u8> {
    root["buffers"] = json!([{}]);
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [json, binary, whole] = [text.len(), 68, text.len() + 96].map(|length| (length as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &whole, &json, b"JSON", &text, &binary, b"BIN\0", &bytes()].concat()
}

pub fn changed(change: impl FnOnce(&mut Value)) -> String {
    let mut root = square();
    change(&mut root);
    root.to_string()
}

/// Gives the square's four vertices so many floats more.
pub fn add_attribute<const N: usize>(root: &mut Value, name: &str, values: [[f32; N]; 4]) {
    let mut push = |list: &str, item| {
        let list = root[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    };
    let bytes: &[u8] = bytemuck::cast_slice(values.as_flattened());
    let buffer = push("buffers", json!({"uri": format!("data:;base64,{}", STANDARD.encode(bytes))}));
    let view = push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
    let accessor = json!({"bufferView": view, "componentType": 5126, "count": 4, "type": format!("VEC{N}")});
    root["meshes"][0]["primitives"][0]["attributes"][name] = push("accessors", accessor).into();
}

fn with_primitive(primitive: Value) -> Mesh {
    read("a.gltf", changed(|root| root["meshes"][0]["primitives"][0] = primitive))
}

#[test]
fn the_bytes_may_be_inline_beside_or_in_a_glb() {
    let inline = read("a.gltf", square().to_string());
    assert_eq!(
        (&inline.indices[..], inline.position(2), normal(&inline, 3)),
        (&[0, 1, 2, 2, 1, 3][..], Vec3::Y, Vec3::Z)
    );
    assert_eq!(read("a.glb", glb(square())), inline);
    let beside = changed(|root| root["buffers"][0]["uri"] = json!("my%20square.bin"));
    assert_eq!(read_with("a.gltf", &beside, &[("my square.bin", &bytes())]), Ok(inline));
    assert_eq!(error("a.gltf", beside), "there is no `my square.bin`");
}

#[test]
fn fans_loops_quantized_and_sparse() {
    let fan = with_primitive(json!({"attributes": {"POSITION": 1}, "indices": 2, "mode": 6}));
    assert_eq!((&fan.indices[..], fan.position(3)), (&[0, 1, 3, 0, 3, 2][..], Vec3::new(1.0, 1.0, 0.0)));
    let outline = with_primitive(json!({"attributes": {"POSITION": 0}, "indices": 2, "mode": 2}));
    assert_eq!((outline.mode, outline.indices), (Mode::Lines, vec![0, 1, 1, 3, 3, 2, 2, 0]));
    // Vertex 3 takes the place of vertex 1.
    let sparse = json!({"count": 1, "indices": {"bufferView": 2, "byteOffset": 2, "componentType": 5121},
                        "values": {"bufferView": 0, "byteOffset": 12}});
    let mesh = read("a.gltf", changed(|root| root["accessors"][0]["sparse"] = sparse));
    assert_eq!([2, 3].map(|vertex| mesh.position(vertex)), [Vec3::Y, Vec3::X]);
}

#[test]
fn nodes_place_turn_and_mirror_their_meshes() {
    let half = 0.5f64.sqrt();
    let nodes = json!([
        {"children": [1, 2], "translation": [0, 0, 5], "rotation": [0, 0, half, half]},
        {"mesh": 0, "scale": [2, 2, 2]},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1]},
    ]);
    let mesh = read("a.gltf", changed(|root| root["nodes"] = nodes));
    assert!(mesh.position(1).abs_diff_eq(Vec3::new(0.0, 2.0, 5.0), 1e-6));
    assert!(mesh.position(5).abs_diff_eq(Vec3::new(0.0, -1.0, 6.0), 1e-6));
    assert!(triangles(&mesh).iter().all(|&[a, b, c]| (b - a).cross(c - a).z > 0.0));
}

pub fn textured(png: &[u8]) -> String {
    changed(|root| {
        root["meshes"][0]["primitives"][0] =
            json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 3}, "mode": 5, "material": 0});
        root["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 0.2158, 1], "baseColorTexture": {"index": 0}}}]);
        (root["textures"], root["samplers"]) =
            (json!([{"source": 0, "sampler": 0}]), json!([{"wrapT": 33071}]));
        root["images"] = json!([{"uri": format!("data:image/png;base64,{}", STANDARD.encode(png))}]);
    })
}

#[test]
fn colours_become_srgb_and_v_runs_up() {
    let mesh = read("a.gltf", textured(b"png"));
    assert_eq!((mesh.colors[0], &mesh.vertices[1][UV..]), ([255, 255, 128, 255], &[1.0, 1.0][..]));
    let map = &mesh.materials[0].maps[0].texture;
    assert_eq!(
        (&map.image, map.wrap),
        (&MapImage::Inside(b"png"[..].into()), [Wrap::Repeat, Wrap::ClampToEdge])
    );
}

#[test]
fn an_error_names_its_place_and_its_cause() {
    for (place, value, expected) in [
        ("/asset/version", json!("1.0"), "it is glTF 1.0, and Vertexlab reads glTF 2"),
        ("/accessors/0/count", json!(5), "`accessors[0]` has 5 elements, but bytes for only 4"),
        ("/accessors/0/count", json!(u32::MAX), "it has 4294967295 vertices, and the limit is 16000000"),
        ("/nodes/0", json!({"children": [0]}), "`nodes[0]` has two parents, or lies inside itself"),
        ("/nodes/0/mesh", json!(1), "it names `meshes[1]`, but has only 1 of those"),
    ] {
        assert_eq!(error("a.gltf", changed(|root| *root.pointer_mut(place).unwrap() = value)), expected);
    }
    // Its lists are objects.
    assert!(
        error("a.gltf", r#"{"asset": {"version": "1.0"}, "materials": {}}"#).starts_with("it is glTF 1.0")
    );
    let draco = changed(|root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    assert!(error("a.gltf", draco).starts_with("it needs Draco compression"));
}

#[test]
fn a_skinned_mesh_goes_by_its_joints_and_not_by_its_node() {
    let moved = |x| glam::Mat4::from_translation(Vec3::X * x).to_cols_array();
    let binds = [moved(-1.0), moved(0.0)].concat();
    let bytes =
        [bytemuck::cast_slice(&binds), &[0, 1, 0, 0].repeat(4)[..], &[51, 204, 0, 0].repeat(4)[..]].concat();
    let text = changed(|root| {
        let mut push = |list: &str, item| root[list].as_array_mut().unwrap().push(item);
        push("buffers", json!({"uri": "skin.bin"}));
        push("bufferViews", json!({"buffer": 1, "byteLength": 160}));
        push("accessors", json!({"bufferView": 3, "componentType": 5126, "count": 2, "type": "MAT4"}));
        for (at, normalized) in [(128, false), (144, true)] {
            push(
                "accessors",
                json!({"bufferView": 3, "byteOffset": at, "componentType": 5121, "count": 4, "type": "VEC4", "normalized": normalized}),
            );
        }
        root["meshes"][0]["primitives"][0]["attributes"] =
            json!({"POSITION": 0, "JOINTS_0": 5, "WEIGHTS_0": 6});
        root["nodes"] = json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [1, 0, 0]}, {"translation": [0, 0, 5]}]);
        root["scenes"][0]["nodes"] = json!([0, 1, 2]);
        root["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": 4}]);
    });
    // The first joint is where it was bound, and the second, which weighs 0.8, has moved by 5.
    let mesh = read_with("a.gltf", text, &[("skin.bin", &bytes)]).unwrap();
    assert!(mesh.position(3).abs_diff_eq(Vec3::new(1.0, 1.0, 4.0), 1e-5), "{mesh:?}");
}

#[test]
fn pixel_art_stays_sharp_and_a_black_material_shows_its_glow() {
    let mut root: Value = serde_json::from_str(&textured(b"png")).unwrap();
    root["samplers"] = json!([{"magFilter": 9728}]);
    root["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
                                "emissiveFactor": [1, 1, 0], "emissiveTexture": {"index": 0}}]);
    let mesh = read("a.gltf", root.to_string());
    assert_eq!(
        (mesh.colors[0], mesh.materials[0].maps[0].texture.mag_filter),
        ([255, 255, 0, 255], MagFilter::Nearest)
    );
}

#[test]
fn a_file_that_many_buffers_name_is_read_once() {
    let text = changed(|root| root["buffers"] = vec![json!({"uri": "a.bin"}); 50].into());
    let mut reads = 0;
    let mut side = |_: &str, _| {
        reads += 1;
        Ok(bytes())
    };
    assert!(mesh::read("a.gltf", text.into_bytes(), &mut side, &|_| Ok(())).is_ok());
    assert_eq!(reads, 1);
}
