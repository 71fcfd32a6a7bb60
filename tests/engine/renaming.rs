//! Renaming reaches all that means the same, and nothing else.

use vertexlab::{
    glsl::include::Position,
    preset::{self, Preset, Stage},
    rename::{Cursor, RenameError, rename},
};

use crate::support::*;

/// Each `@name` is where renaming that name must change it, and nowhere else.
const PRESET: &str = r##"Preset(format: 1,
    buffers: [(name: "b", data: Numbers("-1 -1  3 -1  -1 3"))],
    shaders: {"lib.glsl": Text("
struct @Light { vec3 @color; };
struct Paint { vec3 color; };
uniform float @gain;
#define SCALED(gain) (gain * 1.0)
#define @BRIGHT (@gain * 0.5)
float @half_of(float x) { return 0.5 * x; }
vec2 @half_of(vec2 x) { return 0.5 * x; }")},
    draws: [(
        vertex: Text("#version 330
#include \"lib.glsl\"
in vec2 @place; out vec2 @uv; uniform float @time;
void main() { @uv = @half_of(@place) + @time; gl_Position = vec4(@place, 0, 1); }"),
        fragment: Text("#version 330
#include \"lib.glsl\"
in vec2 @uv; out vec4 place; uniform @Light lights[1]; uniform Paint paint;
float shade(vec2 uv) { float gain = 2.0; return uv.x * gain; } // uv
void main() {
    float @k = @half_of(@uv.y);
#if 0
    @k *= @gain;
#endif
    place = vec4(lights[0].@color * paint.color * @BRIGHT, 1) + SCALED(@k) * shade(@uv);
}"),
        attributes: [(name: "@place", buffer: "b", size: 2)],
        uniforms: {"@gain": Value([1.5]), "lights[0].@color": Value([1, 0.5, 0.2]), "paint.color": Value([1, 1, 0.5])},
    ), (
        count: 0,
        vertex: Text("#version 330
#include \"lib.glsl\"
void main() { gl_Position = vec4(@gain); }"),
        fragment: Text("#version 330\nout vec4 uv; void main() { uv = vec4(1); }"),
        uniforms: {"@gain": Value([3])},
    )])"##;

fn read(text: &str) -> Preset {
    preset::read(&text.replace('@', "")).unwrap()
}

/// From each marked place in the first draw.
fn renamings(old: &str, new: &str) -> Vec<Result<Preset, RenameError>> {
    let (marked, plain) =
        (preset::read(&PRESET.replace(&format!("@{old}"), "$").replace('@', "")).unwrap(), read(PRESET));
    let places = [(Stage::Vertex, None), (Stage::Fragment, None), (Stage::Fragment, Some("lib.glsl"))];
    let from = |(stage, file): (Stage, Option<&str>)| {
        let text = file
            .map_or(marked.glsl(marked.draws[0].source(stage).unwrap()), |file| marked.included(file))
            .unwrap();
        let starts = text.match_indices('$').map(|(at, _)| text[..at].replace('$', old));
        let cursors = starts.map(|before| Cursor {
            draw: 0,
            stage,
            file,
            position: Position::of(&before, before.len()),
        });
        cursors.map(|cursor| rename(&plain, cursor, old, new)).collect::<Vec<_>>()
    };
    places.into_iter().flat_map(from).collect()
}

#[test]
fn a_name_changes_wherever_it_means_the_same() {
    let mut lab = Lab::new();
    let before = lab.draw(&read(PRESET), [16, 16]).picture;
    assert!(before.pixels().iter().any(|pixel| pixel[0] > 100));
    for old in ["Light", "color", "gain", "BRIGHT", "half_of", "place", "uv", "k", "time"] {
        let mut expected = read(&PRESET.replace(&format!("@{old}"), "fresh"));
        expected.draws[0]
            .uniforms
            .extend((old == "time").then(|| ("fresh".to_owned(), preset::Uniform::Time)));
        let all = renamings(old, "fresh");
        assert!(all.len() >= 2, "{old}");
        for renamed in all {
            assert_eq!(preset::write(&renamed.expect(old)), preset::write(&expected), "{old}");
        }
        assert!(lab.draw(&expected, [16, 16]).picture == before, "{old}");
    }
}

#[test]
fn a_name_that_would_change_the_meaning_is_refused() {
    for (new, refusal) in [
        ("paint", RenameError::Taken("paint".to_owned())),
        ("SCALED", RenameError::Taken("SCALED".to_owned())),
        ("sin", RenameError::Reserved("sin".to_owned())),
        ("half", RenameError::Reserved("half".to_owned())),
        ("2d", RenameError::NotAName),
        ("a b", RenameError::NotAName),
        ("", RenameError::NotAName),
    ] {
        assert_eq!(renamings("uv", new).swap_remove(0).err(), Some(refusal));
    }
    // Only the other stage has this one.
    assert_eq!(renamings("time", "paint").swap_remove(0).err(), Some(RenameError::Taken("paint".to_owned())));
}
