use std::fmt::Write;

use glam::{Vec2, Vec3};
use proptest::collection::vec;
use vertexlab::{
    mesh::{self, MapImage, UV},
    preset::Mode,
};

use super::*;
use crate::support::{for_all, spaced};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

pub fn cube() -> String {
    let vertices = CORNERS.map(|corner| format!("v {}\n", spaced(corner))).concat();
    "# A cube\no cube\n".to_owned()
        + &vertices
        + &FACES.map(|face| format!("f {}\n", spaced(face.map(|n| n + 1)))).concat()
}

#[test]
fn a_cube_without_normals_keeps_its_edges_sharp() {
    let mesh = read("cube.OBJ", cube());
    assert_is_the_cube(&mesh);
    assert_eq!((mesh.vertices.len(), mesh.has_normals, mesh.has_uvs), (24, false, false));
    assert_eq!((0..8).map(|vertex| mesh.position(vertex).to_array()).collect::<Vec<_>>(), CORNERS);
}

#[test]
fn however_the_text_is_saved_it_is_the_same_cube() {
    let text = cube();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " # why\n\n  ").replace(' ', " \t"),
        text.replace("f 4 3", "f 4 \\\r\n3").replace("v 1 ", "v +1.e0 "),
        format!("\u{feff}{}", text.trim_end()),
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read("cube.obj", bytes), read("cube.obj", &text));
    }
}

#[test]
fn corners_pick_their_own_uv_and_normal() {
    let lists = "vt 0 0\nvt 1 0.5 0\nvn 0 0 1\nvn -nan(ind) 1.#IND 0\n";
    let mesh = read("a.obj", format!("{TRIANGLE}{lists}f 1/1/1 2/2/1 3/1/2\nf -3/-1/1 -2/2/-2 3//1\n"));
    assert_eq!(mesh.indices, [0, 1, 2, 3, 1, 4]);
    assert_eq!(mesh.vertices[3], [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.5]);
    assert_eq!(normal(&mesh, 2), Vec3::Z);
    assert!(mesh.has_normals && mesh.has_uvs);
}

#[test]
fn computed_normals_are_smooth_across_a_uv_seam() {
    let text = "v 0 0 0\nv 0 1 0\nv -1 0 -0.2\nv 1 0 -0.2\nvt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/2 4/2 2/2\n";
    let mesh = read("roof.obj", text);
    assert_eq!((mesh.indices[3], mesh.vertices[4][UV]), (4, 1.0));
    assert!([0, 4].iter().all(|&vertex| normal(&mesh, vertex).abs_diff_eq(Vec3::Z, 1e-6)));
}

#[test]
fn a_concave_polygon_is_covered_once() {
    // Corners in order round a centre, at any distances, make a simple polygon.
    for_all(300, (vec(1..9, 4..24), 0..24usize, proptest::bool::ANY), |(radii, start, is_clockwise)| {
        let step = std::f32::consts::TAU / radii.len() as f32 * if is_clockwise { -1.0 } else { 1.0 };
        let points: Vec<Vec2> =
            (0..).zip(&radii).map(|(nth, &r)| Vec2::from_angle(nth as f32 * step) * r as f32).collect();
        let text: String = points.iter().map(|point| format!("v {} 5 {}\n", point.y, point.x)).collect();
        let count = points.len();
        let mesh = read(
            "star.obj",
            format!("{text}f {}\n", spaced((0..count).map(|nth| (nth + start) % count + 1))),
        );
        let area: f32 = (0..count).map(|nth| points[nth].perp_dot(points[(nth + 1) % count])).sum();
        let covered: f32 = triangles(&mesh).iter().map(|&[a, b, c]| (b - a).cross(c - a).length()).sum();
        assert!((covered - area.abs()).abs() < 1e-2, "{covered} for {area}");
        assert!(triangles(&mesh).iter().all(|&[a, b, c]| (b - a).cross(c - a).y * area.signum() > -1e-3));
    });
}

#[test]
fn a_comb_and_a_frame_with_a_hole_keep_their_areas() {
    let teeth = (0..500).flat_map(|tooth| [[0, 1], [0, 3], [1, 3], [1, 1]].map(|[x, y]| [2 * tooth + x, y]));
    let comb: Vec<_> = teeth.chain([[999, 0], [0, 0]]).collect();
    let frame = vec![[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    for (points, area) in [(comb, 1999.0), (frame, 8.0)] {
        let text: String = points.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
        let mesh = read("a.obj", format!("{text}f {}\n", spaced(1..=points.len())));
        let covered: f32 =
            triangles(&mesh).iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert_eq!(covered, area);
    }
}

#[test]
fn materials_give_colours_and_textures() {
    let faces =
        "vt 0 0\nusemtl old wood\nf 1/1 2/1 3/1\nusemtl red\nf 3/1 2/1 1/1\nusemtl unknown\nf 1 2 3\n";
    let text = format!("mtllib .\\in\\my things.mtl gone.mtl\n{TRIANGLE}{faces}");
    let library =
        b"newmtl red\nKd 1 0 0.2\nnewmtl old wood\nKd 0 0 0\nmap_Kd -s 1 1 1 C:\\art\\old wood.png\n";
    let mesh = read_with("a.obj", text, &[("in/my things.mtl", library)]).unwrap();
    let colors: Vec<_> = mesh.indices.iter().step_by(3).map(|&index| mesh.colors[index as usize]).collect();
    assert_eq!(colors, [[255, 0, 51, 255], [204, 204, 204, 255], [255; 4]]);
    let [(_, None), (run, Some(material))] = &mesh.runs[..] else { panic!("{mesh:?}") };
    let map = &mesh.materials[*material].maps[0].texture;
    assert_eq!((run, &map.image), (&(6..9), &MapImage::Beside("in/old wood.png".to_owned())));
    assert_eq!(mesh.notes, ["its materials: there is no `gone.mtl`"]);
}

#[test]
fn points_lines_and_vertex_colours() {
    for (white, half) in [("1", "0.5"), ("255", "128")] {
        let mesh = read("a.obj", format!("v 0 0 0 {white} 0 0\nv 1 0 0 0 {half} 0\n"));
        assert_eq!((mesh.mode, mesh.colors), (Mode::Points, vec![[255, 0, 0, 255], [0, 128, 0, 255]]));
    }
    let mesh = read("a.obj", format!("{TRIANGLE}l 1 2 3\n"));
    assert_eq!((mesh.mode, mesh.indices), (Mode::Lines, vec![0, 1, 1, 2]));
}

/// Several megabytes, so that threads share it.
fn long() -> String {
    let mut text = String::new();
    for nth in 0..30_000 {
        writeln!(text, "v {nth} 0 0\nv {nth} 1 0\nv {nth} 0 1\n# {:40}\nf -3 \\\n -2 -1", "").unwrap();
    }
    text
}

#[test]
fn pieces_of_a_long_file_keep_count_of_each_other() {
    let mesh = read("long.obj", long());
    assert!(
        mesh.indices.iter().copied().eq(0..90_000) && mesh.position(89_999) == Vec3::new(29_999.0, 0.0, 1.0)
    );
    let damaged = long().replace("v 20000 1", "v 20000 l").replace("v 29000 1", "v");
    assert_eq!(error("long.obj", damaged), "line 120002: expected a number, not `l`");
    let stop = |share| if share > 0.0 { Err("cancelled".into()) } else { Ok(()) };
    let cancelled = mesh::read("long.obj", long().into_bytes(), &mut |_, _| Ok(Vec::new()), &stop);
    assert_eq!(cancelled.err(), Some("cancelled".into()));
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    let cut = "; the file ends here, so it may be cut short";
    for (last, expected) in [
        ("f 1 2 4\n", "there is no position 4, since the file has only 3".to_owned()),
        ("f 0 1 2\n", "there is no position 0, since OBJ counts from 1".to_owned()),
        ("f 1 2 -4\n", "there is no position -4, since only 3 come before this line".to_owned()),
        ("f 1 2 3x\n", "expected a corner such as `1` or `1/2/3`, not `3x`".to_owned()),
        ("v 1,5 0 0\n", "expected a number, not `1,5`".to_owned()),
        ("\0\0\0\n", "expected `v`, `f` or another word of OBJ, but this is not text".to_owned()),
        ("v 1 0", format!("a number is missing{cut}")),
        ("f 1 2", format!("this face is not whole{cut}")),
    ] {
        assert_eq!(error("a.obj", format!("{TRIANGLE}{last}")), format!("line 4: {expected}"));
    }
    // The second line goes on with the group's names, and is no position.
    let continued = error("a.obj", format!("g \\\n{TRIANGLE}f 1 2 3\n"));
    assert_eq!(continued, "line 5: there is no position 3, since the file has only 2");
    let cut = read("a.obj", cube().split("f 5").next().unwrap());
    assert_eq!(cut.notes[0], "4 of its 8 positions, which no face uses; it may be cut short");
    assert_eq!(error("a.obj", "# nothing\n"), "it has no vertices");
}

#[test]
fn a_colour_that_is_not_rgb_costs_only_itself() {
    let text = format!("mtllib a.mtl\n{TRIANGLE}usemtl green\nf 1 2 3\n");
    let library = b"newmtl odd\nKd spectral lamp.rfl\nnewmtl green\nKd 0 1 0\n";
    let mesh = read_with("a.obj", text, &[("a.mtl", library)]).unwrap();
    assert_eq!((mesh.colors[0], mesh.notes.len()), ([0, 255, 0, 255], 1));
}

#[test]
fn a_format_that_is_not_read_says_what_is() {
    for (name, advice) in [("a.FBX", "glTF, OBJ"), ("a.tiff", "a PNG or a JPEG")] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), [0xFF, 0]).unwrap();
        let (code, said) = crate::support::vertexlab(folder.path(), &["import", name, "-o", "a.ron"], &[]);
        assert!(code == Some(2) && said.contains(advice), "{said}");
    }
}

#[test]
fn a_file_that_was_cut_says_so_where_anything_shows_it() {
    let positions: String = (0..40).map(|nth| format!("v {} {} 0\n", nth / 2, nth % 2)).collect();
    let quad = |nth: usize| format!("f {}\n", spaced([1, 3, 4, 2].map(|corner| 2 * nth + corner)));
    let whole = positions + &(0..19).map(quad).collect::<String>();
    let notes = |text: &str| read("a.obj", text).notes.concat();
    for text in [&whole, whole.trim_end(), &format!("# Faces: 19\n{whole}"), &format!("{whole}f 4 2 1 3\n")] {
        assert_eq!(notes(text), "");
    }
    assert!(notes(&whole.replace(&quad(18), "")).starts_with("2 of its 40 positions"));
    for comment in ["# Faces: 25", "# by hand\r\n\r\n# face count = 25", "#25 faces"] {
        assert!(notes(&format!("{comment}\n{whole}")).starts_with("6 of the 25 faces"));
    }
    for last in ["f 37 39 40 3", "f 37 39 40"] {
        assert!(notes(&whole.replace(&quad(18), last)).starts_with("the end of its last face"));
    }
}

#[test]
fn a_texture_that_has_no_uvs_leaves_the_colour() {
    let text = format!("mtllib a.MTL b.mtl\n{TRIANGLE}usemtl m\nf 1 2 3\n");
    let mesh = read_with("a.obj", text, &[("a.MTL", b"newmtl m\nKd 0 1 0\nmap_Kd a.png\n")]).unwrap();
    assert_eq!(mesh.colors, [[0, 255, 0, 255]; 3]);
}
