//! What is exported imports back to the same picture.

use vertexlab::{
    course::lessons::Course,
    document::{Document, Progress},
    export::{self, Language},
    import,
    preset::{Draw, Format, Preset, Stage},
    scene::{Moment, Scene},
};

use super::remarks;
use crate::support::*;

const SIZE: [u32; 2] = [96, 64];
/// Late enough for what moves to have moved.
const SECONDS: f64 = 0.5;

/// WebGL 2 has no stages between the vertex and the fragment shader.
fn can_draw(language: Language, preset: &Preset) -> bool {
    let mut stages = preset.draws.iter().flat_map(|draw| draw.stages());
    language != Language::WebGl || stages.all(|(stage, _)| matches!(stage, Stage::Vertex | Stage::Fragment))
}

/// Of such a preset's export, the reader must say that it has left something out.
fn is_beyond_the_reader(preset: &Preset) -> bool {
    let is_too_much = |draw: &Draw| {
        draw.compute.is_some() || draw.transform_feedback.is_some() || !draw.more_targets.is_empty()
    };
    preset.draws.iter().any(is_too_much) || preset.targets.iter().any(|target| target.format == Format::Depth)
}

/// An export must be refused if a shader is broken or the language lacks a stage, and at no other time.
fn differences(lab: &mut Lab, name: &str, preset: &Preset, languages: &[Language]) -> Vec<Option<String>> {
    let moment = Moment::new(SIZE, SECONDS);
    let scene = Scene::new(preset);
    lab.0.start_afresh();
    let Drawn { picture: expected, plan, .. } = lab.redraw(&scene, moment);
    let difference = |&language: &Language| {
        let is_broken = plan.draws.iter().any(|draw| draw.program.is_broken());
        let must_be_refused = is_broken || !can_draw(language, preset);
        let files = match (export::export(&scene, &plan, language, SIZE), must_be_refused) {
            (Ok(files), false) => files,
            (Err(_), true) => return None,
            (Ok(_), true) => {
                return Some(format!("{name} is exported as {language:?}, which cannot draw it"));
            }
            (Err(why), false) => return Some(format!("{name} is not exported as {language:?}: {why}")),
        };
        let folder = tempfile::tempdir().unwrap();
        export::write(folder.path(), &files).unwrap();
        let opened =
            import::files(&[folder.path().join(&files[0].name)], None, &Progress::default()).unwrap();
        lab.0.start_afresh();
        let picture = lab.redraw(&Scene::new(opened.document.preset()), moment).picture;
        let found = opened.document.preset();
        let is_admitted = is_beyond_the_reader(preset) && !found.unknowns.is_empty();
        let is_blamed =
            !found.source_mistakes.is_empty() && plan.problems.is_empty() && !name.contains("mistaken");
        (is_blamed || !(is_admitted || is_the_picture(&picture, &expected)))
            .then(|| format!("{name} as {language:?}: {:?}", remarks(&opened)))
    };
    languages.iter().map(difference).collect()
}

fn of_cases(kind: &str) -> impl Iterator<Item = (String, Preset)> {
    cases(kind)
        .into_iter()
        .map(|path| (path.display().to_string(), Document::open(&path).unwrap().preset().clone()))
}

#[test]
fn blending_masks_and_depth_settings_come_back() {
    let fragment =
        "#version 330 core\nout vec4 color; void main() { color = vec4(gl_FragCoord.z, 1, 1, 0.5); }";
    let state = "count: 3, state: (depth: Always, depth_range: (0.2, 0.9), polygon_offset: (0, 900000), color_mask: (true, true, false, true),
        blend: (source: ConstantColor, source_alpha: Zero, equation_alpha: Max, color: (1, 0.5, 1, 1)))";
    let preset = crate::support::single("", crate::support::COVER, None, fragment, state);
    assert_none(differences(&mut Lab::new(), "state", &preset, &Language::ALL));
}

#[test]
fn the_correct_cases_come_back_from_every_language() {
    let mut lab = Lab::new();
    assert_none(
        of_cases("correct").flat_map(|(name, preset)| differences(&mut lab, &name, &preset, &Language::ALL)),
    );
}

/// The languages take turns, which keeps this quick. C takes the turns that WebGL cannot.
#[test]
fn the_lessons_and_the_mistaken_cases_come_back() {
    let mut lab = Lab::new();
    let course = Course::built_in();
    let lessons =
        course.lessons().map(|lesson| (lesson.name().to_owned(), lesson.open().unwrap().preset().clone()));
    let all = lessons.chain(of_cases("mistaken")).zip(Language::ALL.into_iter().cycle());
    assert_none(all.flat_map(|((name, preset), language)| {
        let language = if can_draw(language, &preset) { language } else { Language::C };
        differences(&mut lab, &name, &preset, &[language])
    }));
}

#[test]
fn textures_targets_feedback_blocks_and_large_buffers_come_back() {
    let vertex = "#version 300 es
        in vec2 place; out vec2 uv; uniform mat4 mvp; uniform mat3 normals;
        void main() { uv = place + (normals * vec3(0.0, 0.0, 0.1)).xy; gl_Position = mvp * vec4(place, 0.0, 1.0); }";
    let fragment = "#version 300 es
        precision highp float; in vec2 uv; out vec4 color; uniform sampler2D first, second; uniform vec2 size;
        layout(std140) uniform Look { float gain; vec3 tint; };
        void main() { color = vec4(gain * tint * (texture(first, uv) + texture(second, gl_FragCoord.xy / size)).rgb, 1.0); }";
    let pass = |first: &str, second: &str, fields: &str| {
        let fields = format!(
            r#"{fields} attributes: [(name: "place", buffer: "quad", size: 2)], mode: TriangleStrip, count: 4,
            model: (rotate: (10, 20, 0), spin: (0, 0, 40)), uniforms: {{"mvp": ModelViewProjection, "normals": NormalMatrix,
            "size": Resolution, "gain": Value([0.6]), "tint": Value([1, 0.8, 0.5]), "first": {first}, "second": {second}}}"#
        );
        draw(vertex, fragment, &fields)
    };
    let buffers = buffer("quad", "F32", &format!("-1 -1 1 -1 -1 1 1 1 {}", spaced(0..20_000)))
        + &buffer("texels", "U8", "255 0 0 255 0 255 0 255");
    let rest = preset(&format!(
        r#"buffers: [{buffers}], samples: 4, camera: (eye: (1, 2, 3)), targets: [(name: "trail")],
        textures: [(name: "grid", image: UvGrid), (name: "two", image: Buffer("texels", 2), min_filter: Nearest)]"#
    ));
    let draws = vec![
        pass(r#"Texture("grid")"#, r#"Previous("trail")"#, r#"target: "trail","#),
        pass(r#"Texture("two")"#, r#"Texture("trail")"#, ""),
    ];
    assert_none(differences(&mut Lab::new(), "passes", &Preset { draws, ..rest }, &Language::ALL));
}
