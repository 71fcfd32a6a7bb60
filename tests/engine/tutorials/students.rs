//! Whole programs as beginners write them, correct and with one mistake each.

use std::{collections::BTreeMap, fs, path::Path};

use vertexlab::{
    document::Progress,
    explain::explain,
    glsl::Severity,
    import::{self, Opened},
    preset::{Uniform, reals},
    scene::{Moment, Scene},
};

use super::remarks;
use crate::support::*;

/// The mistake that must be named, and the texts to replace.
type Change = (String, Vec<(String, String)>);

fn read(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/students").join(name)).unwrap()
}

fn changes() -> BTreeMap<String, Vec<Change>> {
    let changes: BTreeMap<_, _> = ron::from_str(&read("changes.ron")).unwrap();
    assert!(!changes.is_empty());
    changes
}

fn changed(name: &str, replacements: &[(impl AsRef<str>, impl AsRef<str>)]) -> Opened {
    let (folder, mut text) = (tempfile::tempdir().unwrap(), read(name));
    for (old, new) in replacements {
        assert!(text.contains(old.as_ref()), "{name} lacks {}", old.as_ref());
        text = text.replacen(old.as_ref(), new.as_ref(), 1);
    }
    let path = |name| folder.path().join(name);
    image::RgbImage::from_pixel(8, 8, [200; 3].into()).save(path("rgb.png")).unwrap();
    image::RgbImage::from_pixel(6, 5, [200; 3].into()).save(path("odd.png")).unwrap();
    image::RgbaImage::from_pixel(8, 8, [200; 4].into()).save(path("rgba.png")).unwrap();
    fs::write(path(name), text).unwrap();
    import::files(&[path(name)], None, &Progress::default()).unwrap()
}

#[test]
fn a_correct_program_has_no_problem_and_shows_something() {
    let mut lab = Lab::new();
    assert_none(changes().keys().map(|name| {
        let opened = changed(name, &[("", "")]);
        let preset = opened.document.preset();
        let findings = explain(&Scene::new(preset), Moment::new([32, 32], 0.0), &mut lab.0);
        let rgba = lab.draw(preset, [32, 32]).picture.rgba;
        let is_shown = rgba[4 * (16 * 32 + 16)..][..3] != rgba[..3];
        (!is_shown || findings.iter().any(|finding| finding.severity != Severity::Note))
            .then(|| format!("{name}: {findings:?}"))
    }));
}

#[test]
fn each_mistake_is_named_and_no_correct_change_is_blamed() {
    assert_none(changes().iter().flat_map(|(name, changes)| {
        changes.iter().map(move |(expected, replacements)| {
            let opened = changed(name, replacements);
            let found = &opened.document.preset().source_mistakes;
            let is_right = match expected.as_str() {
                "" => found.is_empty(),
                cause => found.iter().any(|mistake| mistake.starts_with(cause)),
            };
            (!is_right).then(|| format!("{name} {replacements:?}: {found:?}, not {expected:?}"))
        })
    }));
}

#[test]
fn what_a_loop_sets_too_late_for_its_first_frame_still_shows() {
    let opened = changed("texture.cpp", &[("", "")]);
    assert_eq!(opened.document.preset().clear.0.map(|channel| channel.0 as f32), [0.1, 0.2, 0.9, 1.0]);

    let set = r#"glUniform3f(glGetUniformLocation(program, "tint"), 1.0f, 0.5f, 0.25f);"#;
    let opened = changed("quad.cpp", &[("glUniform3f(", "// "), ("glfwPollEvents();", set)]);
    let tint = Uniform::Value(reals([1.0, 0.5, 0.25]).into());
    assert_eq!(opened.document.preset().draws[0].uniforms["tint"], tint);
}

#[test]
fn a_background_that_changes_is_listed() {
    let remarks = remarks(&changed("quad.cpp", &[("0.2f, 0.3f", "glfwGetTime(), 0.3f")]));
    assert_eq!(remarks, ["50: how the background changes from frame to frame"]);
}

#[test]
fn a_page_s_bytes_are_flipped_as_its_images_are() {
    let upload = "gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(8)); //";
    assert!(changed("texture.html", &[("gl.texImage2D", upload)]).document.preset().textures[0].flip);
}

#[test]
fn a_vector_times_a_matrix_goes_by_its_columns() {
    let product = "glm::vec3 v = glm::vec3(1, 2, 3) * glm::mat3(1, 0, 0, 1, 1, 0, 0, 0, 2); glUniform3f(";
    let opened = changed("quad.cpp", &[("glUniform3f(", product), ("1.0f, 0.5f, 0.2f", "v.x, v.y, v.z")]);
    let tint = Uniform::Value(reals([1.0, 3.0, 6.0]).into());
    assert_eq!(opened.document.preset().draws[0].uniforms["tint"], tint);
}
