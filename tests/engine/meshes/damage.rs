use proptest::{collection::vec, prelude::*, sample::Index, sample::select};

use super::*;
use crate::support::share_checked;

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let mut files = vec![
        ("a.obj", obj::cube().into_bytes()),
        ("a.stl", stl::text_cube().into_bytes()),
        ("a.stl", stl::binary_cube()),
        ("a.gltf", gltf::textured(b"png").into_bytes()),
        ("a.glb", gltf::glb(gltf::square())),
        ("a.obj", tangents::square(tangents::UPRIGHT).into_bytes()),
        ("a.gltf", tangents::gltf_square(Some([1.0, 0.0, 0.0, 1.0])).to_string().into_bytes()),
    ];
    files.extend(ply::FORMATS.map(|format| ("a.ply", ply::cube(format))));
    files
}

/// OBJ has no counts and no last word, so one that is cut between two lines is a whole file.
#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for (name, bytes) in files().into_iter().filter(|(name, _)| *name != "a.obj") {
        let whole = read(name, &bytes);
        for length in 0..bytes.len() {
            let cut = read_with(name, &bytes[..length], &[]);
            assert!(cut.is_err() || cut.as_ref() == Ok(&whole), "{name}, cut to {length} bytes: {cut:?}");
        }
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_sound_mesh() {
    let stray = prop_oneof![any::<u8>(), select(&b"0123456789-./ \n\\#e"[..])];
    let read = share_checked(
        6000,
        (select(files()), vec((any::<Index>(), vec(stray, 0..3)), 1..4)),
        |((name, mut bytes), edits)| {
            for (place, strays) in edits {
                let at = place.index(bytes.len());
                bytes.splice(at..=at, strays);
            }
            let Ok(mesh) = read_with(name, bytes, &[]) else { return false };
            let count = mesh.vertices.len();
            assert!(mesh.indices.iter().all(|&index| (index as usize) < count));
            assert!(
                mesh.indices.len().is_multiple_of(mesh.mode.arity())
                    && [0, count].contains(&mesh.colors.len())
            );
            assert!(
                mesh.vertices.iter().all(|vertex| vertex[NORMAL..].iter().all(|number| number.is_finite()))
            );
            assert_eq!(mesh.tangents().len(), if mesh.why_no_tangents().is_some() { 0 } else { count });
            assert!(
                mesh.tangents()
                    .iter()
                    .all(|tangent| Vec3::from_slice(tangent).is_normalized() && tangent[3].abs() == 1.0)
            );
            true
        },
    );
    assert!((0.1..0.5).contains(&read), "the share that gave a mesh is {read}");
}
