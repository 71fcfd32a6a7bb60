//! The presets in `tests/cases`, through `vertexlab render`.

use std::path::Path;

use vertexlab::{document::Document, gpu::Picture};

use crate::support::{OPENGL_33, assert_none, cases, read_png, vertexlab};

fn render(preset: &Path, environment: &[(&str, &str)]) -> (Option<i32>, String, Option<Picture>) {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["render", preset.to_str().unwrap(), "-o", "out.png", "--size", "256x256"];
    let (code, said) = vertexlab(folder.path(), &arguments, environment);
    let png = folder.path().join("out.png");
    (code, said, png.exists().then(|| read_png(&png)))
}

/// Within 2 levels a channel, on all but 1% of the drawn pixels.
fn check(preset: &Path, environment: &[(&str, &str)]) -> Option<String> {
    let (code, said, picture) = render(preset, environment);
    let Some(picture) = picture.filter(|_| code == Some(0) && said.is_empty()) else {
        return Some(format!("{preset:?} exits with {code:?}: {said}"));
    };
    let expected = read_png(&preset.with_extension("png"));
    assert_eq!(picture.size, expected.size);
    let drawn = expected.rgba.chunks(4).filter(|pixel| *pixel != &expected.rgba[..4]).count();
    let pairs = picture.rgba.chunks(4).zip(expected.rgba.chunks(4));
    let wrong = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
    (wrong * 100 > drawn).then(|| format!("{preset:?}: {wrong} pixels differ, of {drawn} drawn"))
}

#[test]
fn correct_presets_give_their_pictures() {
    assert_none(cases("correct").iter().map(|preset| check(preset, &[])));
}

#[test]
fn correct_presets_give_their_pictures_on_opengl_33() {
    assert_none(cases("correct").iter().map(|preset| check(preset, &OPENGL_33)));
}

#[test]
fn mistaken_presets_open_and_draw_unless_they_do_not_compile() {
    for preset in cases("mistaken") {
        Document::open(&preset).unwrap();
        let (code, said, picture) = render(&preset, &[]);
        let compiles = !preset.ends_with("no-break-space.ron");
        assert_eq!((code, picture.is_some()), (Some(i32::from(!compiles)), compiles), "{preset:?}: {said}");
    }
}
