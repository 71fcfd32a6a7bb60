//! Textures, targets, feedback and tessellation, set up with nothing but the panels.

use egui::Key;
use vertexlab::{
    driver::Driver,
    preset::{Choice, Format},
};

use crate::support::*;

const SAMPLING: (&str, &str) = ("uniform sampler2D image;", "texture(image, vec2(0.03))");

#[test]
fn a_sampler_is_given_a_texture_and_the_pane_appears_only_then() {
    let mut lab = Lab::new();
    assert!(!lab.names().contains(&"Textures".to_owned()));
    lab.open(&lab.write("sampler.ron", &triangle_colored(SAMPLING.0, SAMPLING.1)));
    lab.rest();
    lab.assert_shows("image has no texture");
    lab.choose(&["Uniforms", "image source", "New texture: Checker"]);
    lab.assert_color(INSIDE, [64; 3]);
    lab.click("flip");
    lab.assert_color(INSIDE, [230; 3]);
    lab.enter("texture name", "tiles");
    lab.assert_color(INSIDE, [230; 3]);
    lab.click("mipmaps");
    lab.assert_color(INSIDE, [0; 3]);
    lab.click("Problems");
    lab.rest();
    lab.assert_shows("tiles is incomplete");
}

#[test]
fn a_draw_is_sent_to_a_target_which_can_be_looked_at() {
    let mut lab = Lab::with(&triangle_colored("", "vec4(0, 0, 1, 1)"));
    lab.choose(&["State", "draw into", "New target"]);
    lab.assert_color(INSIDE, [0; 3]);
    lab.choose(&["Look at", "scene"]);
    lab.assert_color(INSIDE, BLUE);
    lab.enter("target size", "40 x 30");
    assert_eq!(lab.picture().size, [40, 30]);
    lab.click("Delete scene");
    lab.assert_color(INSIDE, BLUE);
}

#[test]
fn feedback_moves_on_with_the_clock_alone_and_rewinding_starts_it_again() {
    let mut lab = Lab::with(&triangle_colored(
        "uniform sampler2D image;",
        "texelFetch(image, ivec2(gl_FragCoord.xy), 0) + 1.0 / 255.0",
    ));
    lab.choose(&["Uniforms", "image source", "the picture before"]);
    lab.command(Key::P);
    let level = |lab: &Lab| color_at(&lab.picture(), INSIDE)[0];
    let paused = level(&lab);
    assert!(paused > 1);
    lab.choose(&["State", "write depth"]);
    assert_eq!(level(&lab), paused);
    lab.enter("time", "0");
    assert_eq!(level(&lab), 1);
}

#[test]
fn tessellation_is_added_and_removed_without_changing_the_picture() {
    let mut lab = Lab::new();
    let before = lab.picture();
    lab.choose(&["mode", "PATCHES", "+ Tessellation"]);
    lab.rest();
    assert!(lab.problems().is_empty(), "{:?}", lab.problems());
    assert!(is_near(color_at(&lab.picture(), INSIDE), color_at(&before, INSIDE), 1));
    lab.assert_shows("1 patch › 24 triangles emitted");
    lab.click("Remove tessellation");
    assert!(is_same(&lab.picture(), &before));
}

#[test]
fn a_shape_takes_the_place_of_a_new_presets_triangle_but_of_no_edited_one() {
    let mut lab = Lab::new();
    lab.command(Key::N);
    lab.click("Triangle");
    lab.choose(&["Add a buffer", "Cube"]);
    assert_eq!((lab.preset().buffers.len(), lab.preset().draws.len()), (2, 1));
    lab.command(Key::Z);
    lab.enter("instances", "2");
    lab.choose(&["Add a buffer", "Cube"]);
    assert_eq!((lab.preset().buffers.len(), lab.preset().draws.len()), (3, 2));
}

#[test]
fn each_kind_of_sampler_is_offered_something_new_that_it_can_read() {
    let mut lab = Lab::new();
    for (kind, read, offer) in [
        ("sampler2DArray", "texture(image, vec3(0.03))", "New texture: Checker"),
        ("sampler3D", "texture(image, vec3(0.03))", "New texture: Checker"),
        ("usampler2D", "vec4(texture(image, vec2(0.03))) / 255.0", "New texture: Checker"),
        ("isampler2DArray", "vec4(texture(image, vec3(0.03))) / 255.0", "New texture: Checker"),
        ("samplerCube", "texture(image, vec3(1.0))", "New texture: Sky (cube map)"),
        ("samplerCubeShadow", "vec4(texture(image, vec4(0.5)))", "New target"),
        ("sampler2DArrayShadow", "vec4(texture(image, vec4(0.5)))", "New target"),
    ] {
        lab.open(&lab.write("kind.ron", &triangle_colored(&format!("uniform highp {kind} image;"), read)));
        lab.choose(&["Uniforms", "image source", offer]);
        assert_eq!(lab.problems(), [""; 0], "{kind}");
        assert!(color_at(&lab.picture(), INSIDE)[2] > 40, "{kind}");
        lab.command(Key::S);
    }
}

#[test]
fn one_sampler_reads_a_border_that_the_texture_does_not_have() {
    let mut lab = Lab::with(&triangle_colored(SAMPLING.0, "texture(image, vec2(1.03, 0.03))"));
    lab.choose(&["Uniforms", "image source", "New texture: Checker", "Uniforms", "More of image"]);
    lab.choose(&["image wrap s", "CLAMP_TO_BORDER"]);
    lab.enter("image border red", "1");
    lab.assert_color(INSIDE, RED);
    lab.choose(&["image wrap s", "the texture's"]);
    lab.assert_color(INSIDE, [64; 3]);
    lab.choose(&["Textures", "texture format", "R8"]);
    lab.assert_color(INSIDE, [64, 0, 0]);
}

#[test]
fn every_format_and_shape_has_a_thumbnail_that_the_driver_makes_without_complaint() {
    let mut lab = Lab::with(TRIANGLE);
    for shape in ["Flat", "Cube", "Array(2)", "Volume(2)"] {
        let formats = Format::ALL.iter().filter(|&&format| format != Format::Depth || shape != "Volume(2)");
        let targets: Vec<String> = formats
            .map(|format| format!(r#"(name: "{format:?}", format: {format:?}, shape: {shape}, size: (4, 4), clear: (0, 1, 1, 1), clear_depth: 0.5),"#))
            .collect();
        let ron = format!("format: 1, targets: [{}],", targets.concat());
        lab.open(&lab.write("formats.ron", &TRIANGLE.replace("format: 1,", &ron)));
        lab.click("Textures");
        for (index, target) in lab.preset().targets.into_iter().enumerate() {
            let ask = move |driver: &mut Driver| {
                (driver.thumbnail(index, 0, [2, 2]), driver.audit(0).unwrap().errors)
            };
            let (picture, errors) = lab.harness.state().bench().with_driver(ask).unwrap();
            let expected = match target.format.layout().0 {
                _ if target.format == Format::Depth => [128; 3],
                1 => BLACK,
                2 => GREEN,
                _ => [0, 255, 255],
            };
            assert!(is_near(picture.unwrap().pixel(0, 0), expected, 1), "{shape} {}", target.name);
            assert_eq!(errors, [""; 0], "{shape} {}", target.name);
        }
    }
}
