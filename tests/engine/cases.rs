//! The presets in `tests/cases`, through `vertexlab render`.

use std::path::Path;

use vertexlab::{document::Document, scene::Picture};

use crate::support::{OPENGL_33, assert_none, cases, is_the_picture, read_png, vertexlab};

fn render(preset: &Path, environment: &[(&str, &str)]) -> (Option<i32>, String, Option<Picture>) {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["render", preset.to_str().unwrap(), "-o", "out.png", "--size", "256x256"];
    let (code, said) = vertexlab(folder.path(), &arguments, environment);
    let png = folder.path().join("out.png");
    (code, said, png.exists().then(|| read_png(&png)))
}

fn check(preset: &Path, environment: &[(&str, &str)]) -> Option<String> {
    let (code, said, picture) = render(preset, environment);
    let Some(picture) = picture.filter(|_| code == Some(0) && said == "wrote out.png\n") else {
        return Some(format!("{preset:?} exits with {code:?}: {said}"));
    };
    let expected = read_png(&preset.with_extension("png"));
    // Some of its points end on the middles of pixels, and OpenGL leaves those to the driver.
    let may_differ = preset.ends_with("no-data.ron") && std::env::var_os("GALLIUM_DRIVER").is_some();
    (!is_the_picture(&picture, &expected) && !may_differ).then(|| format!("{preset:?} draws another picture"))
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
