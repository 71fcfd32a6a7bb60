use proptest::{collection::vec, sample::select};
use vertexlab::{
    document::Progress,
    glsl::{
        include::{self, expand_as_written},
        reference::Reference,
    },
    import,
    preset::{self, Stage},
    scene::{Moment, Scene},
};

use super::{SIZE, assert_color, pasted, picture};
use crate::support::{COVER, Lab, preset, share_checked};

fn wrapped(wrapper: &str, own: &str) -> Result<String, String> {
    let preset = preset(&format!(
        r#"shaders: {{"w": Text({wrapper:?})}},
        draws: [(vertex: Text({COVER:?}), fragment: Text({own:?}), wrappers: (fragment: "w"))]"#
    ));
    let text = include::expand_stage(&preset, &preset.draws[0], Stage::Fragment)?;
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    Ok(lines.collect::<Vec<_>>().join("|"))
}

#[test]
fn a_wrapper_goes_round_the_shader_whose_version_wins() {
    let wrapper = "#version 120\nA\n#include <shader>\nB";
    assert_eq!(wrapped(wrapper, "own").unwrap(), "#version 120|A|own|B");
    assert_eq!(wrapped(wrapper, "#version 330\nown").unwrap(), "#version 330|A|own|B");
    assert!(wrapped("A", "own").unwrap_err().contains("lacks the line `#include <shader>`"));
}

#[test]
fn only_variables_with_no_value_are_zeroed() {
    let zeroed = |own| wrapped("#pragma zero_variables\n#include <shader>", own).unwrap();
    assert_eq!(
        zeroed("highp vec2 a, b = vec2(1, 2), c[2], d;"),
        "highp vec2 a = vec2(0), b = vec2(1, 2), c[2], d = vec2(0);"
    );
    assert_eq!(
        zeroed("void f(out int n, float x) { if (x > 0.) for (int i; ;) {} }"),
        "void f(out int n, float x) { n = int(0); if (x > 0.) for (int i = int(0); ;) {} }"
    );
    for same in [
        "struct S { float a; vec2 b; } s;",
        "uniform float a, b;",
        "float f(out float a, float b);",
        "in vec2 a;",
    ] {
        assert_eq!(zeroed(same), same);
    }
}

#[test]
fn the_editor_knows_what_the_wrapper_declares() {
    let text = "void mainImage(out vec4 o, vec2 p) { o.x = iResolution.; }";
    let whole = expand_as_written(pasted(text).document.preset(), 0, Stage::Fragment).unwrap();
    let reference = Reference::new(text, Stage::Fragment, None).within(whole, None);
    let words = |at| reference.completions(at).into_iter().map(|entry| entry.word).collect::<Vec<_>>();
    let anywhere = words(text.find("iRes").unwrap());
    assert!(["iTime", "iChannel3", "texelFetch"].iter().all(|word| anywhere.iter().any(|own| own == word)));
    let members = words(text.find(".;").unwrap() + 1);
    assert!(members.iter().any(|own| own == "z") && !members.iter().any(|own| own == "w"), "{members:?}");
}

#[test]
fn a_shader_pasted_over_another_takes_its_draw_and_leaves_the_rest() {
    let white = "#version 330\nout vec4 c; void main() { c = vec4(1); }";
    let before = preset(&format!(
        r#"title: "Mine", notes: "Mine", buffers: [(name: "kept", data: Numbers("1"))],
        draws: [(vertex: Text({COVER:?}), fragment: Text({white:?}), count: 3)]"#
    ));
    let paste = |text| import::pasted_shader(&before, 0, Stage::Fragment, text);
    let after = paste("void mainImage(out vec4 o, vec2 p) { o = vec4(0, 1, 0, 1); }").unwrap();
    assert_eq!(
        (&after.title, &after.notes, &after.buffers[0]),
        (&before.title, &before.notes, &before.buffers[0])
    );
    assert_color(
        &picture(&mut Lab::new(), &pasted(&preset::write(&after)), Moment::new(SIZE, 0.0)),
        [0, 0],
        [0.0, 1.0, 0.0],
    );
    assert_eq!(
        paste("#version 330\nuniform float u_time; out vec4 c; void main() { c = vec4(u_time); }"),
        None
    );
    assert_eq!(paste("void main() { gl_FragColor = vec4(1); }"), None, "it is from no playground");
}

#[test]
fn any_text_gives_a_preset_or_an_error() {
    let pieces = "void main|mainImage|(|)|{|}|[|]|;|,|.|=|\n|\n| |#version 300 es|#if |#endif|#define |#include <|>|\"|//|/*|\
        uniform |in |out |attribute |varying |layout|struct |for|float |vec3 |vec4 |sampler2D |é|4|x|position|vertexId|\
        gl_Position|EmitVertex|texture(iChannel0,|u_buffer0|BUFFER_0|u_time|projectionMatrix|\n[Pixel_Shader]\n|\
        \n#shader vertex|{\"renderpass\":[|{\"code\":|\"inputs\":|{\"settings\":{\"shader\":";
    let starts = ["", "void main() { vec4 a; }", "void mainImage() {}", "void main() { gl_Position"];
    let opened = share_checked(
        400,
        (select(starts.to_vec()), vec(select(pieces.split('|').collect::<Vec<_>>()), 0..40)),
        |(start, rest)| {
            let Ok(opened) = import::pasted(&[start, &rest.concat()].concat(), &Progress::default()) else {
                return false;
            };
            let preset = opened.document.preset();
            assert_eq!(preset::read(&preset::write(preset)).unwrap().draws, preset.draws);
            (0..preset.draws.len()).for_each(|draw| drop(Scene::new(preset).sources(draw)));
            true
        },
    );
    assert!((0.4..0.9).contains(&opened), "the share that gave a preset is {opened}");
}
