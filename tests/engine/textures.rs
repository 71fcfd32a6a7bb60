//! Textures, passes, feedback, stencil, multisampling and uniform blocks. Expected colours are worked out by hand.

use std::fs;

use vertexlab::{
    explain::explain,
    preset::{Draw, Preset},
    scene::{Moment, Scene},
};

use crate::support::{COVER, Lab, assert_none, draw, on_both_drivers, preset, read_png, vertexlab, wrote};

const BLACK: [u8; 3] = [0, 0, 0];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];

/// Red and green in the first row, blue and white in the second.
const TEXELS: &str = r#"buffers: [(name: "texels", types: [U8], data: Numbers("255 0 0 255  0 255 0 255  0 0 255 255  255 255 255 255"))],"#;

/// Covers its target with a colour. `uv` runs from 0 to 1 over it.
fn cover(declarations: &str, color: &str, fields: &str) -> Draw {
    let fragment = format!(
        "#version 330 core\nuniform vec2 resolution; {declarations}\nout vec4 color;\n\
         void main() {{ vec2 uv = gl_FragCoord.xy / resolution; color = {color}; }}"
    );
    draw(COVER, &fragment, &format!("count: 3, {fields}"))
}

fn sampling(source: &str, fields: &str) -> Draw {
    cover(
        "uniform sampler2D image;",
        "texture(image, uv)",
        &format!(r#"uniforms: {{"image": {source}}}, {fields}"#),
    )
}

fn with(fields: &str, draws: impl IntoIterator<Item = Draw>) -> Preset {
    Preset { draws: draws.into_iter().collect(), ..preset(fields) }
}

/// Top left, top right, bottom left, bottom right.
#[track_caller]
fn quarters(lab: &mut Lab, preset: &Preset) -> [[u8; 3]; 4] {
    let drawn = lab.draw(preset, [2, 2]);
    assert!(drawn.problems.is_empty(), "{:?}", drawn.problems);
    [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| drawn.picture.pixel(x, y))
}

fn two_by_two(settings: &str) -> String {
    format!(r#"{TEXELS} textures: [(name: "t", image: Buffer("texels", 2), {settings})],"#)
}

#[test]
fn a_texture_is_read_as_its_settings_say() {
    on_both_drivers(|lab| {
        let mut check = |settings: &str, place: &str, expected| {
            let reading = cover(
                "uniform sampler2D image;",
                &format!("texture(image, {place})"),
                r#"uniforms: {"image": Texture("t")}"#,
            );
            assert_eq!(
                quarters(lab, &with(&two_by_two(settings), [reading])),
                expected,
                "{settings} at {place}"
            );
        };
        check("", "uv", [BLUE, WHITE, RED, GREEN]);
        check("flip: true", "uv", [RED, GREEN, BLUE, WHITE]);
        check("", "uv + vec2(1, 0)", [BLUE, WHITE, RED, GREEN]);
        check("wrap_s: MirroredRepeat", "uv + vec2(1, 0)", [WHITE, BLUE, GREEN, RED]);
        check("wrap_t: ClampToEdge", "uv + vec2(0, 1)", [BLUE, WHITE, BLUE, WHITE]);
        check("mag_filter: Nearest", "vec2(0.49, 0.25)", [RED; 4]);
        check("mipmaps: false", "uv", [BLACK; 4]);
        check("mipmaps: false, min_filter: Nearest", "uv", [BLUE, WHITE, RED, GREEN]);
    });
}

#[test]
fn the_smallest_mipmap_is_the_average() {
    let reading =
        cover("uniform sampler2D image;", "textureLod(image, uv, 1)", r#"uniforms: {"image": Texture("t")}"#);
    let [color, ..] = quarters(&mut Lab::new(), &with(&two_by_two(""), [reading]));
    assert!(color.iter().all(|channel| channel.abs_diff(128) <= 1), "{color:?}");
}

#[test]
fn a_cube_maps_faces_are_in_opengls_order() {
    let folder = tempfile::tempdir().unwrap();
    let colors = [RED, GREEN, BLUE, WHITE, [255, 255, 0], [0, 255, 255]];
    for (face, color) in colors.into_iter().enumerate() {
        image::RgbImage::from_pixel(4, 4, color.into())
            .save(folder.path().join(format!("{face}.png")))
            .unwrap();
    }
    let towards = "int face = int(gl_FragCoord.x); vec3 way = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (1 - face % 2 * 2);";
    let fragment = format!(
        "#version 330\nuniform samplerCube sky; out vec4 c; void main() {{ {towards} c = texture(sky, way); }}"
    );
    let faces = r#"textures: [(name: "sky", mipmaps: false, min_filter: Linear, image: Cube(["0.png", "1.png", "2.png", "3.png", "4.png", "5.png"]))]"#;
    let sky = with(faces, [draw(COVER, &fragment, r#"count: 3, uniforms: {"sky": Texture("sky")}"#)]);
    fs::write(folder.path().join("sky.ron"), vertexlab::preset::write(&sky)).unwrap();
    assert_eq!(
        vertexlab(folder.path(), &["render", "sky.ron", "-o", "out.png", "--size", "6x1"], &[]),
        wrote("out.png")
    );
    let picture = read_png(&folder.path().join("out.png"));
    assert_eq!([0, 1, 2, 3, 4, 5].map(|x| picture.pixel(x, 0)), colors);

    // A face that is gone costs the texture, and nothing else.
    fs::remove_file(folder.path().join("3.png")).unwrap();
    let (code, said) = vertexlab(folder.path(), &["render", "sky.ron", "-o", "out.png"], &[]);
    assert!(code == Some(0) && said.contains("textures[0].image") && said.contains("3.png"), "{said}");
}

#[test]
fn later_draws_sample_what_earlier_ones_drew() {
    on_both_drivers(|lab| {
        let corners = || cover("", "vec4(step(0.5, uv), 0, 1)", r#"target: "a""#);
        let targets =
            r#"targets: [(name: "a"), (name: "b", size: (4, 6), format: Rgba32F, clear: (0, 0, 1, 1))]"#;
        let mut check =
            |draws: Vec<Draw>, expected| assert_eq!(quarters(lab, &with(targets, draws)), expected);
        check(vec![corners()], [BLACK; 4]);
        check(vec![corners(), sampling(r#"Texture("a")"#, "")], [GREEN, [255, 255, 0], BLACK, RED]);
        check(vec![sampling(r#"Texture("b")"#, "")], [BLUE; 4]);
        // Floats keep what bytes cannot, and a target has its own resolution.
        let scaled = cover(
            "uniform sampler2D image; uniform vec2 size;",
            "vec4(texture(image, uv).rg / -size, 0, 1)",
            r#"uniforms: {"image": Texture("b"), "size": SizeOf("b")}"#,
        );
        check(vec![cover("", "vec4(-resolution, 0, 1)", r#"target: "b""#), scaled], [[255, 255, 0]; 4]);
        // Drawing into a target again goes on from what it held, and leaves alone what was sampled of it.
        let add = |source, target| sampling(source, &format!("{target} state: (blend: (destination: One))"));
        let blue = cover("", "vec4(0, 0, 1, 1)", r#"target: "a", state: (blend: (destination: One))"#);
        check(vec![corners(), add(r#"Texture("a")"#, ""), blue.clone()], [GREEN, [255, 255, 0], BLACK, RED]);
        check(
            vec![corners(), add(r#"Texture("a")"#, r#"target: "b","#), blue, sampling(r#"Texture("a")"#, "")],
            [[0, 255, 255], WHITE, BLUE, [255, 0, 255]],
        );
    });
}

#[test]
fn a_targets_depth_can_be_read_and_compared() {
    // The cover lies at depth 0.5.
    let first = || cover("", "vec4(1)", r#"target: "a", state: (depth: Less)"#);
    let reading = |declaration, color| {
        with(
            r#"targets: [(name: "a")]"#,
            [first(), cover(declaration, color, r#"uniforms: {"depth": Depth("a")}"#)],
        )
    };
    on_both_drivers(|lab| {
        assert_eq!(
            quarters(lab, &reading("uniform sampler2D depth;", "vec4(texture(depth, uv).r * 0.4, 0, 0, 1)")),
            [[51, 0, 0]; 4]
        );
        assert_eq!(
            quarters(lab, &reading("uniform sampler2DShadow depth;", "vec4(texture(depth, uv.xyx))")),
            [WHITE, BLACK, WHITE, BLACK]
        );
    });
}

/// Each frame adds one level of red, through a target or through the picture.
fn counters() -> [Preset; 2] {
    let adding = |source: &str, fields: &str| {
        cover(
            "uniform sampler2D old;",
            "texture(old, uv) + vec4(1.0 / 255.0, 0, 0, 0)",
            &format!(r#"uniforms: {{"old": {source}}}, {fields}"#),
        )
    };
    [
        with("", [adding("Backbuffer", "")]),
        with(
            r#"targets: [(name: "a")]"#,
            [adding(r#"Previous("a")"#, r#"target: "a""#), sampling(r#"Texture("a")"#, "")],
        ),
    ]
}

#[test]
fn with_feedback_one_time_always_gives_one_picture() {
    let mut lab = Lab::new();
    for preset in counters() {
        let scene = Scene::new(&preset);
        for (seconds, frames) in
            [(0.0, 1), (0.5, 31), (0.5, 31), (31.0 / 60.0, 32), (1.0, 61), (0.1, 7), (0.0, 1)]
        {
            assert_eq!(
                lab.redraw(&scene, Moment::new([2, 2], seconds)).picture.pixel(0, 0),
                [frames, 0, 0],
                "at {seconds}"
            );
        }
        lab.redraw(&scene, Moment::new([2, 2], 0.1));
        assert_eq!(lab.redraw(&scene, Moment::new([3, 3], 0.1)).picture.pixel(0, 0), [7, 0, 0]);
        let refusal = {
            let plan = lab.0.plan(&scene);
            lab.0.draw(&scene, &plan, &Moment::new([2, 2], 1e6))
        };
        assert!(refusal.unwrap_err().to_string().contains("the limit is 3,600"));
    }
}

#[test]
fn a_pixel_of_a_target_is_traced_to_the_draw_that_made_it() {
    let mut lab = Lab::new();
    let draws = [cover("", "vec4(1, 0, 0, 1)", r#"target: "a""#), sampling(r#"Texture("a")"#, "")];
    let mut opened = lab.open(&with(r#"targets: [(name: "a", size: (8, 8))]"#, draws), [2, 2]);
    assert_eq!(lab.pick(&opened, [1, 1]).unwrap().draw, 1);
    opened.moment.target = Some(0);
    assert_eq!(lab.redraw(&opened.scene, opened.moment).picture.size, [8, 8]);
    assert_eq!(lab.pick(&opened, [7, 7]).unwrap().draw, 0);
}

#[test]
fn the_stencil_keeps_a_draw_within_a_mask() {
    let left = "#version 330\nout vec4 c; void main() { if (gl_FragCoord.x > 1) discard; c = vec4(1); }";
    let mask =
        draw(COVER, left, "count: 3, state: (color_write: false, stencil: (reference: 1, pass: Replace))");
    let preset =
        with("", [mask, cover("", "vec4(1, 0, 0, 1)", "state: (stencil: (func: NotEqual, reference: 1))")]);
    on_both_drivers(|lab| assert_eq!(quarters(lab, &preset), [BLACK, RED, BLACK, RED]));
    assert!(explain(&Scene::new(&preset), Moment::new([8, 8], 0.0), &mut Lab::new().0).is_empty());
}

#[test]
fn multisampling_softens_an_edge_only_when_asked_for() {
    // The left half of the one pixel.
    let half = "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 2 ? -9 : 0, gl_VertexID == 2 ? 0 : gl_VertexID * 18 - 9, 0, 1); }";
    let half = |fields: &str| draw(half, crate::support::WHITE, &format!("count: 3, {fields}"));
    on_both_drivers(|lab| {
        let mut red = |preset: Preset| lab.draw(&preset, [1, 1]).picture.pixel(0, 0)[0];
        assert!([0, 255].contains(&red(with("", [half("")]))));
        assert!(red(with("samples: 4", [half("")])).abs_diff(128) <= 1);
        assert!(
            red(with(
                r#"targets: [(name: "a", samples: 4)]"#,
                [half(r#"target: "a""#), sampling(r#"Texture("a")"#, "")]
            ))
            .abs_diff(128)
                <= 1
        );
    });
}

#[test]
fn members_of_uniform_blocks_are_set_like_any_uniform() {
    let blocks = "layout(std140) uniform Light { float skipped; vec3 tint; float levels[3]; bool on; } light;\n\
                  uniform Shape { layout(row_major) mat3x2 rows; mat2 columns; ivec2 whole; };";
    let color = "vec4(light.on ? light.tint.b * light.levels[2] : 0.0, rows[2][0] + columns[1][0], whole.y / 255.0, 1)";
    let values = r#"uniforms: {"Light.tint": Value([0, 0, 0.5]), "Light.levels": Value([0, 0, 0.4]), "Light.on": Value([1]),
        "rows": Value([0, 0, 0, 0, 0.2, 0]), "columns": Value([0, 0, 0.4, 0]), "whole": Value([0, 7])}"#;
    on_both_drivers(|lab| {
        assert_eq!(quarters(lab, &with("", [cover(blocks, color, values)])), [[51, 153, 7]; 4])
    });
}

#[test]
fn each_mistake_is_named_and_its_fix_mends_it() {
    let (a, grid) = (r#"targets: [(name: "scene")],"#, r#"textures: [(name: "grid", image: UvGrid)],"#);
    let white = |fields| cover("", "vec4(1)", fields);
    let brighter = cover(
        "uniform sampler2D image;",
        "texture(image, uv) + 0.5",
        r#"target: "scene", uniforms: {"image": Texture("scene")}"#,
    );
    let cases = [
        (
            "sampler-without-texture",
            "draws[0].uniforms[\"image\"]",
            with("", [cover("uniform sampler2D image;", "texture(image, uv)", "")]),
        ),
        ("sampler-without-texture", "draws[0].uniforms[\"image\"]", with(grid, [sampling("Value([0])", "")])),
        (
            "sampler-without-texture",
            "draws[0].uniforms[\"image\"]",
            with(grid, [sampling(r#"Texture("gird")"#, "")]),
        ),
        (
            "texture-incomplete",
            "textures[0].mipmaps",
            with(&two_by_two("mipmaps: false"), [sampling(r#"Texture("t")"#, "")]),
        ),
        (
            "samples-own-target",
            "draws[0].uniforms[\"image\"]",
            with(a, [brighter, sampling(r#"Texture("scene")"#, "")]),
        ),
        (
            "no-such-target",
            "draws[0].target",
            with(a, [white(r#"target: "scnee""#), sampling(r#"Texture("scene")"#, "")]),
        ),
        (
            "sampled-before-drawn",
            "draws[0].uniforms[\"image\"]",
            with(a, [sampling(r#"Texture("scene")"#, ""), white(r#"target: "scene""#)]),
        ),
        ("target-never-shown", "draws[0].target", with(a, [white(r#"target: "scene""#)])),
    ];
    let (mut lab, moment) = (Lab::new(), Moment::new([16, 16], 0.1));
    assert_none(cases.map(|(rule, at, mut preset)| {
        let findings = explain(&Scene::new(&preset), moment, &mut lab.0);
        let [finding] = &findings[..] else { return Some(format!("{rule}: {findings:?}")) };
        finding.fix.iter().for_each(|fix| fix.apply(&mut preset));
        let scene = Scene::new(&preset);
        let (left, color) =
            (explain(&scene, moment, &mut lab.0), lab.redraw(&scene, moment).picture.pixel(5, 5));
        ((finding.rule.id, &*finding.at.to_string()) != (rule, at) || !left.is_empty() || color == BLACK)
            .then(|| format!("{rule}: {finding:?}, then {left:?} and {color:?}"))
    }));
}

#[test]
fn too_many_or_too_large_targets_are_refused() {
    let mut lab = Lab::new();
    for (fields, at) in [
        (r#"targets: [(name: "a", size: (9000, 1))]"#, "targets[0].size"),
        (r#"targets: [(name: "a", size: (0, 1))]"#, "targets[0].size"),
        ("samples: 64", "samples"),
    ] {
        let plan = lab.0.plan(&Scene::new(&preset(fields)));
        assert!(plan.is_over_limit() && plan.problems[0].at.to_string() == at, "{:?}", plan.problems);
    }
    let huge = |name| format!(r#"(name: "{name}", size: (8192, 8192), format: Rgba32F),"#);
    let scene = Scene::new(&preset(&format!("targets: [{}]", ["a", "b", "c"].map(huge).concat())));
    let plan = lab.0.plan(&scene);
    assert!(
        lab.0
            .draw(&scene, &plan, &Moment::new([1, 1], 0.0))
            .unwrap_err()
            .to_string()
            .contains("the limit is")
    );
}

#[test]
fn a_coordinate_that_is_partly_unset_does_not_crash_the_driver() {
    let vertex = COVER.replace("330 core", "300 es");
    let fragment = "#version 300 es\nprecision highp float; uniform sampler2D image; uniform float time; out vec4 color;
        void main() { vec2 at; at.x = gl_FragCoord.x / 48.0; at += time * vec2(0.3, 0.2); color = texture(image, 3.3 * at); }";
    let textures = r#"textures: [(name: "noise", image: Noise, min_filter: Nearest, mag_filter: Nearest)]"#;
    let draws = vec![draw(&vertex, fragment, r#"count: 3, uniforms: {"image": Texture("noise")}"#)];
    let picture = Lab::new().draw(&Preset { draws, ..preset(textures) }, [48, 30]).picture;
    assert!(picture.rgba.chunks(4).any(|pixel| pixel[..3] != BLACK));
}

#[test]
fn an_image_passes_a_limit_by_its_error_and_not_by_its_words() {
    let is_over_limit = |image: &str, texels: usize| {
        let data = format!(r#"(name: "b", types: [U32], data: Numbers("{}"))"#, "0 ".repeat(texels));
        let scene =
            Scene::new(&preset(&format!(r#"buffers: [{data}], textures: [(name: "a", image: {image})]"#)));
        assert!(scene.textures()[0].is_err());
        vertexlab::scene::Plan::new(&scene, Vec::new()).is_over_limit()
    };
    assert!(is_over_limit(r#"Buffer("b", 1)"#, 9000));
    assert!(!is_over_limit(r#"File("the limit is.png")"#, 1));
}

#[test]
fn a_shadow_sampler_with_no_depth_reads_black_whatever_was_drawn_before() {
    let fragment = "#version 330 core\nuniform sampler2DShadow t; out vec4 c; void main() { c = vec4(texture(t, vec3(0))); }";
    let reading = |source: &str| Preset {
        draws: vec![draw(COVER, fragment, &format!(r#"count: 3, uniforms: {{"t": {source}}}"#))],
        ..preset(r#"targets: [(name: "depth", format: Depth), (name: "color")]"#)
    };
    let mut lab = Lab::new();
    let colors = [r#"Texture("color")"#, r#"Texture("depth")"#, r#"Texture("color")"#]
        .map(|source| lab.draw(&reading(source), [4, 4]).picture.pixel(1, 1));
    assert_eq!(colors, [[0; 3], [255; 3], [0; 3]]);
}
