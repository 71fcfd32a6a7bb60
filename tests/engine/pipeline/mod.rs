//! Shared values, targets, state, textures, blocks and buffers that the GPU writes.

mod following;
mod mistakes;
#[cfg(target_os = "linux")]
mod plain_gl;
mod refusals;
mod spaces;

use std::collections::BTreeMap;

use vertexlab::preset::{Preset, Source};

use crate::support::{preset, text};

const SIZE: [u32; 2] = [32, 32];

/// A rectangle of four vertices, as a strip, with its depth going from left to right.
const QUAD: &str =
    "uniform vec4 rect = vec4(-1, -1, 1, 1); uniform vec2 z; uniform mat4 matrix = mat4(1); out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = matrix * vec4(mix(rect.xy, rect.zw, uv), mix(z.x, z.y, uv.x), 1);
}";

/// By name, without their `#version` lines.
const SHADERS: &[(&str, &str)] = &[
    ("quad", QUAD),
    ("clipped", "out vec2 uv; void main() {
        uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
        gl_ClipDistance[0] = uv.x - uv.y; gl_ClipDistance[1] = 0.8 - uv.x; }"),
    ("points", "in vec2 p; out vec2 uv; void main() { uv = 0.5 * p + 0.5; gl_Position = vec4(p, 0, 1); gl_PointSize = 3.0; }"),
    ("move", "in vec2 p; out vec2 q; flat out int id; out float unused;
        void main() { q = vec2(p.y, -p.x) * 0.9 + 0.05; id = 7 * gl_VertexID; gl_Position = vec4(q, 0, 1); }"),
    ("twice", "layout(points) in; layout(points, max_vertices = 2) out; in vec2 q[]; out vec2 r;
        void main() { r = q[0]; EmitVertex(); r = -q[0]; EmitVertex(); }"),
    ("layers", "layout(triangles) in; layout(triangle_strip, max_vertices = 6) out; out vec2 uv;
        void main() { for (int l = 0; l < 2; l++) { for (int i = 0; i < 3; i++) {
            gl_Layer = 4 * l + 1; gl_Position = gl_in[i].gl_Position; uv = gl_Position.xy * float(1 - 2 * l); EmitVertex();
        } EndPrimitive(); } }"),
    ("paint", "uniform vec4 paint = vec4(1); out vec4 c; void main() { c = paint; }"),
    ("nothing", "void main() {}"),
    ("uv", "in vec2 uv; out vec4 c; void main() { c = vec4(uv, 0.5, uv.x); }"),
    ("depth", "out vec4 c; void main() { c = vec4(gl_FragCoord.z, 0, 1, 1); }"),
    ("three", "in vec2 uv; layout(location = 0) out vec4 a; layout(location = 1) out vec2 b; layout(location = 2) out uint n;
        void main() { a = vec4(uv, 0, 1); b = 4.0 * uv - 2.0; n = uint(uv.y * 1000.0); }"),
    ("of_three", "in vec2 uv; uniform sampler2D a, b; uniform usampler2D n; out vec4 c;
        void main() { c = vec4(texture(a, uv).y, texture(b, uv).x / 4.0 + 0.5, float(texture(n, uv).x) / 1000.0, 1); }"),
    ("flat", "in vec2 uv; uniform sampler2D t; uniform float zoom = 1.0; out vec4 c;
        void main() { c = texture(t, (uv - 0.5) * zoom + 0.5); }"),
    ("alpha", "in vec2 uv; uniform sampler2D t; out vec4 c; void main() { c = texture(t, uv).argb; }"),
    ("two", "in vec2 uv; uniform sampler2D t, u; out vec4 c;
        void main() { c = vec4(texture(t, 3.0 * uv - 1.0).r, texture(u, 3.0 * uv - 1.0).rg, 1); }"),
    ("levels", "in vec2 uv; uniform sampler2D t; out vec4 c; void main() { c = textureLod(t, uv.yy, 3.0 * uv.x); }"),
    ("signed", "in vec2 uv; uniform isampler2D t; out vec4 c; void main() { c = vec4(texture(t, uv)) / 128.0 + 0.5; }"),
    ("unsigned", "in vec2 uv; uniform usampler2D t; out vec4 c; void main() { c = vec4(texture(t, uv)) / 128.0; }"),
    ("shadow", "in vec2 uv; uniform sampler2DShadow t; out vec4 c; void main() { c = vec4(texture(t, vec3(uv, uv.y))); }"),
    ("array", "in vec2 uv; uniform sampler2DArray t; out vec4 c; void main() { c = texture(t, vec3(uv, 3.0 * uv.x - 0.5)); }"),
    ("volume", "in vec2 uv; uniform sampler3D t; out vec4 c; void main() { c = texture(t, vec3(uv, 2.0 * uv.x * uv.y)); }"),
    ("cube", "in vec2 uv; uniform samplerCube t; out vec4 c;
        void main() { c = texture(t, vec3(cos(6.3 * uv.x), 4.0 * uv.y - 2.0, sin(6.3 * uv.x))); }"),
    ("block", "in vec2 uv; layout(std140) uniform Light { vec3 tint; float gain; vec3 shift; float weights[2]; }; out vec4 c;
        void main() { c = vec4(tint * gain * uv.x + shift * weights[int(uv.y * 2.0)], 1); }"),
    ("stored", "in vec2 uv; layout(std430) buffer Cells { float cells[]; }; out vec4 c; void main() { c = vec4(cells[int(uv.x * 4.0)]); }"),
    ("spin", "layout(local_size_x = 2) in; struct P { vec2 at; vec3 spare; };
        layout(std430) buffer Points { P points[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            vec2 was = points[i].at;
            points[i].at = vec2(was.y, -was.x) * 0.9 + 0.05;
        }"),
    ("brighten", "layout(local_size_x = 4, local_size_y = 4) in;
        layout(rgba8) uniform image2D canvas;
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            vec4 was = imageLoad(canvas, at);
            imageStore(canvas, at, was + vec4(at, gl_WorkGroupID.x, 0) / 32.0);
        }"),
];

fn shaders() -> BTreeMap<String, String> {
    let version = |glsl: &str| if glsl.contains("std430") || glsl.contains("local_size") { 430 } else { 330 };
    SHADERS
        .iter()
        .map(|(name, glsl)| (name.to_string(), format!("#version {} core\n{glsl}", version(glsl))))
        .collect()
}

/// A preset with these fields and all the shaders. `@name` is a shader, and `QUAD @name` the start of a draw of the
/// rectangle with that fragment shader.
fn scene(fields: &str) -> Preset {
    let mut fields = fields.replace("QUAD ", "vertex: @quad, mode: TriangleStrip, count: 4, fragment: ");
    for name in shaders().keys().rev() {
        fields = fields.replace(&format!("@{name}"), &format!("Shared({name:?})"));
    }
    let shaders: BTreeMap<String, Source> =
        shaders().into_iter().map(|(name, glsl)| (name, text(&glsl))).collect();
    Preset { shaders, ..preset(&fields) }
}

/// Four points that transform feedback turns a little in each frame.
const FEEDBACK: &str = r#"
    buffers: [(name: "now", data: Numbers("0.8 0  0 0.5  -0.3 -0.3  0.1 -0.7")), (name: "old", data: Previous("now"))],
    draws: [
        (vertex: @move, mode: Points, attributes: [(name: "p", buffer: "old", size: 2)],
            transform_feedback: (outputs: ["q"], buffers: ["now"]), state: (rasterizer_discard: true)),
        (vertex: @points, fragment: @uv, mode: Points, attributes: [(name: "p", buffer: "now", size: 2)]),
    ]"#;

/// The same by a compute shader. An element has 32 bytes.
const COMPUTE: &str = r#"
    buffers: [(name: "now", data: Numbers("0.8 0 0 0 0.1 0 0 0  0 0.5 0 0 0.2 0 0 0  -0.3 -0.3 0 0 0.3 0 0 0  0.1 -0.7 0 0 0.4 0 0 0"))],
    draws: [
        (compute: @spin, groups: (2, 1, 1), blocks: {"Points": (buffer: "now")}),
        (vertex: @points, fragment: @uv, mode: Points, attributes: [(name: "p", buffer: "now", size: 2, stride: 32)]),
    ]"#;

const IMAGE: &str = r#"
    targets: [(name: "t", size: (8, 8), keep: true)],
    draws: [
        (compute: @brighten, groups: (2, 2, 1), uniforms: {"canvas": Texture("t")}),
        (QUAD @flat, uniforms: {"t": Texture("t")}),
    ]"#;

const THREE_TARGETS: &str = r#"
    targets: [(name: "a"), (name: "b", format: Rg16F), (name: "n", format: R32UI, min_filter: Nearest, mag_filter: Nearest, clear: (500, 0, 0, 0))],
    draws: [
        (QUAD @three, target: "a", more_targets: ["b", "n"], uniforms: {"rect": Value([-0.5, -1, 1, 1])}),
        (QUAD @of_three, uniforms: {"a": Texture("a"), "b": Texture("b"), "n": Texture("n")}),
    ]"#;
