use vertexlab::{mesh::UV, preset::Mode};

use super::*;
use crate::support::spaced;

pub const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// With a property and an element that mean nothing here.
pub fn cube(format: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\r\nformat {format} 1.0\r\ncomment a cube\r\nelement vertex 8\r\nproperty float x\r\nproperty float y\r\n\
         property double z\r\nproperty short quality\r\nproperty uchar red\r\nelement camera 1\r\nproperty list uchar short lens\r\n\
         element face 6\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
    )
    .into_bytes();
    let mut row = |text: String, numbers: Vec<Vec<u8>>| match format {
        "ascii" => bytes.extend((text + "\r\n").bytes()),
        "binary_little_endian" => bytes.extend(numbers.concat()),
        _ => bytes.extend(numbers.iter().flat_map(|number| number.iter().rev())),
    };
    for [x, y, z] in CORNERS {
        let numbers = [&x.to_le_bytes()[..], &y.to_le_bytes(), &f64::from(z).to_le_bytes(), &[7, 0], &[10]];
        row(format!("{x} {y} {z} 7 10"), numbers.map(<[u8]>::to_vec).into());
    }
    row("1 5".to_owned(), vec![vec![1], vec![5, 0]]);
    for face in FACES {
        let corners = face.map(|corner| (corner as i32).to_le_bytes().to_vec());
        row(format!("4 {}", spaced(face)), [vec![4]].into_iter().chain(corners).collect());
    }
    bytes
}

fn text(vertex: &str, more: &str, rows: &str) -> String {
    let properties: String = vertex.split(' ').map(|name| format!("property float {name}\n")).collect();
    format!("ply\nformat ascii 1.0\nelement vertex 4\n{properties}{more}end_header\n{rows}")
}

const SQUARE: &str = "0 0 0\n1 0 0\n\n0 1 0\n1 1 0\n";

#[test]
fn text_and_both_byte_orders_give_one_cube() {
    for format in FORMATS {
        let mesh = read("cube.ply", cube(format));
        assert_is_the_cube(&mesh);
        assert_eq!(mesh.colors, [[10, 255, 255, 255]; 24]);
    }
}

#[test]
fn a_point_cloud_keeps_all_that_its_rows_hold() {
    let mesh =
        read("a.ply", text("s t red green blue nx ny nz x y z", "", &"7 8 1 0.5 0 4 5 6 1 2 3\n".repeat(4)));
    assert_eq!((mesh.vertices[3], mesh.colors[3]), ([1., 2., 3., 4., 5., 6., 7., 8.], [255, 128, 0, 255]));
    assert!(mesh.mode == Mode::Points && mesh.has_normals && mesh.has_uvs);
}

#[test]
fn faces_may_have_colours_and_uvs_of_their_own() {
    let faces = "comment TextureFile skin.png\nelement face 2\nproperty list uchar uint vertex_index\n\
                 property list uchar float texcoord\nproperty uchar blue\n";
    let mesh = read(
        "a.ply",
        text("x y z", faces, &format!("{SQUARE}3 0 1 2 6 0 0 1 0 0 1 9\n3 2 1 3 6 .5 .5 1 0 1 1 0")),
    );
    let corner = |nth: usize| mesh.indices[nth] as usize;
    assert_eq!(
        [2, 3].map(|nth| (mesh.vertices[corner(nth)][UV], mesh.colors[corner(nth)][2])),
        [(0.0, 9), (0.5, 0)]
    );
    assert_eq!(mesh.runs[0].0, 0..6);
}

#[test]
fn strips_and_edges() {
    let strips = "element tristrips 1\nproperty list int int vertex_indices\n";
    let mesh = read("a.ply", text("x y z", strips, &format!("{SQUARE}8 0 1 2 3 -1 0 1 2\n")));
    assert_eq!(mesh.indices, [0, 1, 2, 2, 1, 3, 0, 1, 2]);
    let edges = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    let mesh = read("a.ply", text("x y z", edges, &format!("{SQUARE}3 1\n")));
    assert_eq!((mesh.mode, mesh.indices), (Mode::Lines, vec![3, 1]));
}

#[test]
fn an_error_names_its_place_and_its_cause() {
    let faces = "element face 2\nproperty list uchar int vertex_indices\n";
    for (rows, expected) in [
        ("3 0 1 4\n", "line 15: there is no vertex 4, since the file has 4, counted from 0"),
        ("3 0 1\n3 0 1 2\n", "line 15: a number is missing"),
        (
            "3 0 1 2\n",
            "line 16: there are only 1 of the header's 2 `face` rows; the file ends here, so it may be cut short",
        ),
    ] {
        assert_eq!(error("a.ply", text("x y z", faces, &format!("{SQUARE}{rows}"))), expected);
    }
    let lying = text("x y z", "", SQUARE).replace("vertex 4", "vertex 4000000000");
    assert_eq!(error("a.ply", lying), "it has 4000000000 vertices, and the limit is 16000000");
    let cut = &cube(FORMATS[1])[..400];
    assert_eq!(error("a.ply", cut), "byte 400: the file ends before all its rows, so it is cut short");
}

#[test]
fn each_face_has_the_texture_that_it_names() {
    let text = "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 3
property float x\nproperty float y\nelement face 3\nproperty list uchar int vertex_indices
property list uchar float texcoord\nproperty int texnumber\nend_header\n0 0\n1 0\n0 1\n";
    let faces = [1, 0, 1].map(|texture| format!("3 0 1 2 6 0 0 1 0 0 1 {texture}\n")).concat();
    let mesh = read("a.ply", text.to_owned() + &faces);
    let image = |material: usize| mesh.materials[material].maps[0].texture.image.clone();
    let mut runs: Vec<_> =
        mesh.runs.iter().filter_map(|(run, material)| Some((run.len(), image((*material)?)))).collect();
    runs.sort_by_key(|(length, _)| *length);
    let beside = |name: &str| mesh::MapImage::Beside(name.to_owned());
    assert_eq!(runs, [(3, beside("a.png")), (6, beside("b.png"))]);
}
