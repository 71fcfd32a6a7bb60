//! Each feature against the picture of plain OpenGL calls, which `plain_gl.py` runs.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use vertexlab::{
    preset::{Choice, Format},
    scene::{Moment, Picture, Scene},
};

use super::{COMPUTE, FEEDBACK, IMAGE, SIZE, THREE_TARGETS, scene, shaders};
use crate::support::{Lab, assert_none, in_repository, spaced};

/// Where there is feedback, the calls draw four frames.
const FRAME: u64 = 3;

/// Each case is a preset's fields, and the calls that they stand for.
fn compare(cases: &[(impl AsRef<str>, impl AsRef<str>)]) {
    let calls: Vec<&str> = cases.iter().map(|(_, calls)| calls.as_ref()).collect();
    let mut python = Command::new("/usr/bin/python3");
    let python = python.arg(in_repository("tests/engine/pipeline/plain_gl.py")).stdin(Stdio::piped());
    let mut python = python.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    python.stdin.take().unwrap().write_all(&serde_json::to_vec(&(shaders(), calls)).unwrap()).unwrap();
    let output = python.wait_with_output().unwrap();
    let pictures = output.stdout.chunks(4 * (SIZE[0] * SIZE[1]) as usize);
    assert_eq!(pictures.len(), cases.len(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut lab = Lab::new();
    lab.0.audit(0).unwrap();
    assert_none(cases.iter().zip(pictures).map(|((fields, _), pixels)| {
        let (fields, expected) = (fields.as_ref(), Picture::from_bottom(SIZE, pixels));
        let drawn =
            lab.redraw(&Scene::new(&scene(fields)), Moment { frame: FRAME, ..Moment::new(SIZE, 0.05) });
        let wrong =
            expected.rgba.iter().zip(&drawn.picture.rgba).filter(|(a, b)| a.abs_diff(**b) > 1).count();
        let errors = lab.0.audit(0).unwrap().errors;
        let is_right = wrong == 0 && !expected.is_plain() && drawn.problems.is_empty() && errors.is_empty();
        (!is_right).then(|| format!("{wrong} bytes differ; {:?} {errors:?}\n{fields}", drawn.problems))
    }));
}

#[test]
fn values_and_cameras_are_shared() {
    compare(&[
        (
            r#"values: {"gold": [1, 0.7, 0.2, 1]}, draws: [
                (QUAD @paint, uniforms: {"paint": Shared("gold"), "rect": Value([-1, -1, 0, 0])}),
                (QUAD @paint, uniforms: {"paint": Shared("gold"), "rect": Value([0, 0, 1, 1])})]"#,
            " quad('paint', paint=(1, .7, .2, 1), rect=(-1, -1, 0, 0)); quad('paint', paint=(1, .7, .2, 1), rect=(0, 0, 1, 1))",
        ),
        // With +X up, +Y is to the left.
        (
            r#"cameras: {"side": (eye: (0, 0, 2), up: (1, 0, 0), orthographic: 4, near: 1, far: 5)},
                draws: [(QUAD @uv, camera: "side", uniforms: {"matrix": ViewProjection})]"#,
            " quad('uv', matrix=[[0, -.5, 0, 0], [.5, 0, 0, 0], [0, 0, -.5, -.5], [0, 0, 0, 1]])",
        ),
        // The first draw's viewport gives the camera its aspect of 2, also in the second.
        (
            r#"cameras: {"wide": (eye: (0, 0, 2), fov: 90, near: 1, far: 3)}, targets: [(name: "t", size: (16, 8))], draws: [
                (QUAD @uv, target: "t", uniforms: {"matrix": Camera("wide", ViewProjection)}),
                (QUAD @uv, uniforms: {"matrix": Camera("wide", ModelViewProjection)})]"#,
            " quad('uv', matrix=[[.5, 0, 0, 0], [0, 1, 0, 0], [0, 0, -2, 1], [0, 0, -1, 2]])",
        ),
    ]);
}

#[test]
fn state_is_that_of_the_same_calls() {
    compare(&[
        (r#"draws: [(QUAD @uv, state: (viewport: (-4, 8, 24, 12)))]"#, " glViewport(-4, 8, 24, 12); quad('uv')"),
        (
            r#"draws: [(QUAD @uv, state: (scissor: (20, -3, 40, 12))), (QUAD @paint, uniforms: {"rect": Value([-1, 0, 0, 1])})]"#,
            " glEnable(GL_SCISSOR_TEST); glScissor(20, -3, 40, 12); quad('uv'); glDisable(GL_SCISSOR_TEST); quad('paint', rect=(-1, 0, 0, 1))",
        ),
        (
            r#"draws: [(QUAD @uv, uniforms: {"z": Value([-1, 1])}, state: (depth: Less)),
                (QUAD @paint, uniforms: {"z": Value([0, 0.5])}, state: (depth: Less, polygon_offset: (-9, -500000)))]"#,
            " glEnable(GL_DEPTH_TEST); quad('uv', z=(-1, 1)); glEnable(GL_POLYGON_OFFSET_FILL); glPolygonOffset(-9, -500000); quad('paint', z=(0, .5))",
        ),
        (
            r#"targets: [(name: "t", clear: (0.2, 0.4, 0.6, 0.9))], draws: [
                (QUAD @uv, target: "t", state: (blend: (source: ConstantColor, destination: OneMinusConstantAlpha,
                    source_alpha: SrcAlpha, destination_alpha: One, equation_alpha: ReverseSubtract, color: (1, 0.5, 0, 0.25)))),
                (QUAD @alpha, uniforms: {"t": Texture("t")})]"#,
            " framebuffer(texture(GL_RGBA8)); glClearColor(.2, .4, .6, .9); glClear(GL_COLOR_BUFFER_BIT); glEnable(GL_BLEND)
 glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_ALPHA, GL_SRC_ALPHA, GL_ONE)
 glBlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT); glBlendColor(1, .5, 0, .25)
 quad('uv'); glDisable(GL_BLEND); to_picture(); quad('alpha')",
        ),
        (r#"draws: [(QUAD @uv, state: (color_mask: (false, true, false, true)))]"#, " glColorMask(0, 1, 0, 1); quad('uv')"),
        (
            r#"clear_depth: 0.5, draws: [(QUAD @depth, uniforms: {"z": Value([-1, 1])}, state: (depth: Less, depth_range: (0.9, 0.2)))]"#,
            " glClearDepth(.5); glClear(GL_DEPTH_BUFFER_BIT); glEnable(GL_DEPTH_TEST); glDepthRange(.9, .2); quad('depth', z=(-1, 1))",
        ),
        (
            r#"draws: [
                (QUAD @uv, uniforms: {"rect": Value([-1, -1, 0.5, 0.5])}, state: (stencil: (pass: IncrementWrap), stencil_back: (pass: DecrementWrap))),
                (QUAD @uv, uniforms: {"rect": Value([1, -0.5, -0.5, 1])}, state: (stencil: (pass: IncrementWrap), stencil_back: (pass: DecrementWrap))),
                (QUAD @paint, state: (stencil: (func: Equal, reference: 255)))]"#,
            " glEnable(GL_STENCIL_TEST); glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP)
 glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_DECR_WRAP); quad('uv', rect=(-1, -1, .5, .5)); quad('uv', rect=(1, -.5, -.5, 1))
 glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP); glStencilFunc(GL_EQUAL, 255, 255); quad('paint')",
        ),
        (
            r#"buffers: [(name: "p", data: Numbers("9 9  9 9  -1 -1  1 -0.5  0 1")), (name: "i", types: [U8], data: Numbers("3 4 5"))],
                draws: [(vertex: @points, fragment: @uv, attributes: [(name: "p", buffer: "p", size: 2)],
                    indices: (buffer: "i", type: U8, base_vertex: -1))]"#,
            " points(buffer([9, 9, 9, 9, -1, -1, 1, -.5, 0, 1]), 0); buffer([3, 4, 5], 'u1', GL_ELEMENT_ARRAY_BUFFER)
 glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, None, -1)",
        ),
        (
            r#"draws: [(vertex: @clipped, fragment: @uv, mode: TriangleStrip, count: 4, state: (clip_distances: 2))]"#,
            " glEnable(GL_CLIP_DISTANCE0); glEnable(GL_CLIP_DISTANCE1); quad('uv', vertex='clipped')",
        ),
        (
            r#"draws: [(QUAD @uv), (QUAD @paint, state: (rasterizer_discard: true))]"#,
            " quad('uv'); glEnable(GL_RASTERIZER_DISCARD); quad('paint')",
        ),
    ]);
}

#[test]
fn targets_are_those_of_the_same_calls() {
    compare(&[
        (
            THREE_TARGETS,
            " framebuffer(texture(GL_RGBA8), texture(GL_RG16F, unit=1), texture(GL_R32UI, unit=2, filter=GL_NEAREST))
 glClearBufferuiv(GL_COLOR, 2, [500, 0, 0, 0]); quad('three', rect=(-.5, -1, 1, 1)); to_picture(); quad('of_three', a=0, b=1, n=2)",
        ),
        (
            r#"targets: [(name: "d", format: Depth)], draws: [
                (QUAD @paint, target: "d", uniforms: {"z": Value([-0.5, 0.5])}, state: (depth: Less)),
                (QUAD @shadow, uniforms: {"t": Texture("d")}, samplers: {"t": (compare: Greater)})]"#,
            " depth = texture(GL_DEPTH24_STENCIL8); glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE)
 glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GREATER); framebuffer(depth=depth)
 glEnable(GL_DEPTH_TEST); quad('paint', z=(-.5, .5)); to_picture(); quad('shadow')",
        ),
        (
            r#"targets: [(name: "t", format: Srgb8Alpha8, clear: (0.2, 0.2, 0.2, 1))], draws: [
                (QUAD @uv, target: "t", state: (blend: (source: SrcAlpha, destination: OneMinusSrcAlpha))),
                (QUAD @flat, uniforms: {"t": Texture("t")})]"#,
            " glEnable(GL_FRAMEBUFFER_SRGB); framebuffer(texture(GL_SRGB8_ALPHA8)); glClearColor(.2, .2, .2, 1); glClear(GL_COLOR_BUFFER_BIT)
 glEnable(GL_BLEND); glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA); quad('uv'); glDisable(GL_BLEND); to_picture(); quad('flat')",
        ),
        (
            r#"srgb: true, draws: [(QUAD @uv)]"#,
            " picture = framebuffer(texture(GL_SRGB8_ALPHA8)); glEnable(GL_FRAMEBUFFER_SRGB); quad('uv'); glDisable(GL_FRAMEBUFFER_SRGB)",
        ),
        (
            r#"targets: [(name: "t", shape: Cube, size: (8, 8), clear: (0, 0, 1, 1))], draws: [
                (QUAD @paint, target: "t", layer: 2), (QUAD @uv, geometry: @layers, target: "t"),
                (QUAD @cube, uniforms: {"t": Texture("t")})]"#,
            " cube = texture(GL_RGBA8, (8, 8), kind=GL_TEXTURE_CUBE_MAP); framebuffer(cube, depth=False, size=(8, 8))
 glClearColor(0, 0, 1, 1); glClear(GL_COLOR_BUFFER_BIT); quad('uv', geometry='layers')
 glFramebufferTexture2D(FB, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_Y, cube, 0); quad('paint'); to_picture(); quad('cube')",
        ),
        // The second draw into it comes after it has been sampled, and must find every layer as it was.
        (
            r#"targets: [(name: "t", shape: Array(3), format: Rg8)], draws: [
                (QUAD @uv, target: "t", layer: 2), (QUAD @array, uniforms: {"t": Texture("t")}),
                (target: "t", layer: 1, clear: (color: (0, 1, 0, 1))), (QUAD @array, uniforms: {"t": Texture("t")})]"#,
            " layers = texture(GL_RG8, (32, 32, 3), kind=GL_TEXTURE_2D_ARRAY); framebuffer(layers, depth=False)
 glFramebufferTextureLayer(FB, GL_COLOR_ATTACHMENT0, layers, 0, 2); quad('uv')
 glFramebufferTextureLayer(FB, GL_COLOR_ATTACHMENT0, layers, 0, 1); glClearColor(0, 1, 0, 1); glClear(GL_COLOR_BUFFER_BIT)
 to_picture(); quad('array')",
        ),
        (
            r#"targets: [(name: "t", shape: Volume(2), size: (4, 4))], draws: [
                (QUAD @uv, target: "t", layer: 1), (QUAD @volume, uniforms: {"t": Texture("t")})]"#,
            " volume = texture(GL_RGBA8, (4, 4, 2), kind=GL_TEXTURE_3D); framebuffer(volume, depth=False, size=(4, 4))
 glFramebufferTextureLayer(FB, GL_COLOR_ATTACHMENT0, volume, 0, 1); quad('uv'); to_picture(); quad('volume')",
        ),
        (
            r#"targets: [(name: "t", size: (4, 4))], draws: [(QUAD @uv, target: "t"),
                (copy: (from: "t", filter: Linear), state: (viewport: (4, 4, 24, 16), scissor: (0, 0, 20, 32)))]"#,
            " framebuffer(texture(GL_RGBA8, (4, 4)), size=(4, 4)); quad('uv'); glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture)
 glEnable(GL_SCISSOR_TEST); glScissor(0, 0, 20, 32); glBlitFramebuffer(0, 0, 4, 4, 4, 4, 28, 20, GL_COLOR_BUFFER_BIT, GL_LINEAR)",
        ),
        (
            r#"targets: [(name: "t")], draws: [(QUAD @paint, target: "t", uniforms: {"z": Value([-1, 1])}, state: (depth: Less)),
                (QUAD @uv, copy: (from: "t", color: false, depth: true), state: (depth: Less))]"#,
            " framebuffer(texture(GL_RGBA8)); glEnable(GL_DEPTH_TEST); quad('paint', z=(-1, 1)); glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture)
 glBlitFramebuffer(0, 0, 32, 32, 0, 0, 32, 32, GL_DEPTH_BUFFER_BIT, GL_NEAREST); quad('uv')",
        ),
        (
            r#"draws: [(QUAD @uv, state: (depth: Less)),
                (clear: (color: (1, 0, 0, 1), depth: 1, stencil: 3), state: (scissor: (8, 8, 16, 16))),
                (QUAD @paint, uniforms: {"z": Value([0.5, 0.5]), "rect": Value([0, -1, 1, 1])}, state: (depth: Less, stencil: (func: Equal, reference: 3)))]"#,
            " glEnable(GL_DEPTH_TEST); quad('uv'); glEnable(GL_SCISSOR_TEST); glScissor(8, 8, 16, 16); glClearColor(1, 0, 0, 1); glClearStencil(3)
 glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT); glDisable(GL_SCISSOR_TEST)
 glEnable(GL_STENCIL_TEST); glStencilFunc(GL_EQUAL, 3, 255); quad('paint', z=(.5, .5), rect=(0, -1, 1, 1))",
        ),
        (
            r#"keep: true, draws: [(QUAD @uv, state: (blend: (source: ConstantAlpha, destination: One, color: (0, 0, 0, 0.2))))]"#,
            " glEnable(GL_BLEND); glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE); glBlendColor(0, 0, 0, .2)
 for frame in range(4): quad('uv')",
        ),
    ]);
}

#[test]
fn textures_are_those_of_the_same_calls() {
    let ramp = |count: u32| spaced((0..count).map(|nth| nth * 37 % 256));
    let from_bytes = |count, texture: &str, draw: &str| {
        format!(
            r#"buffers: [(name: "b", types: [U8], data: Numbers("{}"))], textures: [(name: "t", {texture})],
                draws: [(QUAD {draw}, uniforms: {{"t": Texture("t"), "u": Texture("t")}})]"#,
            ramp(count)
        )
    };
    let bytes = " data = (np.arange(99) * 37 % 256).astype('u1')\n";
    compare(&[
        (
            from_bytes(18, r#"image: Buffer("b", 3), format: R8, shape: Array(3), min_filter: Linear"#, "@array"),
            format!("{bytes} texture(GL_R8, (3, 2, 3), kind=GL_TEXTURE_2D_ARRAY, wrap=GL_REPEAT)
 glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, 3, 2, 3, GL_RED, GL_UNSIGNED_BYTE, data); quad('array')"),
        ),
        (
            from_bytes(24, r#"image: Buffer("b", 2), format: Rgb8, shape: Volume(2), min_filter: Linear"#, r#"@volume, samplers: {"t": (wrap_r: MirroredRepeat)}"#),
            format!("{bytes} texture(GL_RGB8, (2, 2, 2), kind=GL_TEXTURE_3D, wrap=GL_REPEAT); glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_WRAP_R, GL_MIRRORED_REPEAT)
 glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 2, 2, 2, GL_RGB, GL_UNSIGNED_BYTE, data); quad('volume')"),
        ),
        (
            from_bytes(24, r#"image: Buffer("b", 1), shape: Cube"#, "@cube"),
            format!("{bytes} texture(GL_RGBA8, (1, 1), kind=GL_TEXTURE_CUBE_MAP)
 for face in range(6): glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, data[4 * face:])
 quad('cube')"),
        ),
        (
            from_bytes(80, r#"image: Buffer("b", 4), levels: 2, mipmaps: false"#, "@levels"),
            format!("{bytes} texture(GL_RGBA8, (4, 4), levels=2, wrap=GL_REPEAT); glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR)
 for level, side, start in (0, 4, 0), (1, 2, 64): glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, data[start:])
 quad('levels')"),
        ),
        // One texture, read in two ways by one draw.
        (
            from_bytes(16, r#"image: Buffer("b", 2)"#, r#"@two, samplers: {"u": (mag_filter: Nearest, wrap_s: ClampToBorder, wrap_t: MirroredRepeat, border: (1, 0.5, 0, 1))}"#),
            format!("{bytes} for unit in 0, 1:
  texture(GL_RGBA8, (2, 2), unit, filter=[GL_LINEAR, GL_NEAREST][unit], wrap=[GL_REPEAT, GL_MIRRORED_REPEAT][unit])
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, data)
 glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER); glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, [1, .5, 0, 1])
 quad('two', t=0, u=1)"),
        ),
    ]);
}

/// All that the calls know of a format they take from its name.
#[test]
fn every_format_is_read_from_a_buffer() {
    let case = |format: &Format| {
        let name = format.gl_name();
        let letters = name.trim_start_matches('S').split(char::is_numeric).next().unwrap();
        let (channels, layout) = match letters {
            "DEPTH_COMPONENT" => (1, letters),
            "R" => (1, "RED"),
            _ if name.contains("ALPHA") => (4, "RGBA"),
            _ => (letters.len(), letters),
        };
        let bits = ["8", "16", "32"].into_iter().find(|bits| name.contains(bits)).unwrap();
        let (letter, scale, shader, suffix) = match name {
            _ if name.ends_with('F') => ('F', 1.0 / 128.0, "flat", ""),
            _ if name.ends_with("UI") => ('U', 1.0, "unsigned", "_INTEGER"),
            _ if name.ends_with('I') => ('I', -1.0, "signed", "_INTEGER"),
            _ => ('U', 2.0, "flat", ""),
        };
        let numbers: Vec<String> =
            (0..6 * channels).map(|nth| ((nth * 37 % 64) as f64 * scale + 0.0).to_string()).collect();
        let (numbers, (dtype, component)) = (
            numbers.join(", "),
            match letter {
                'F' => ("f4", "FLOAT"),
                'I' => ("i4", "INT"),
                _ if suffix.is_empty() => ("u1", "UNSIGNED_BYTE"),
                _ => ("u4", "UNSIGNED_INT"),
            },
        );
        let fields = format!(
            r#"buffers: [(name: "b", types: [{letter}{bits}], data: Numbers("{numbers}"))],
                textures: [(name: "t", image: Buffer("b", 3), format: {format:?}, min_filter: Nearest, mag_filter: Nearest)],
                draws: [(QUAD @{shader}, uniforms: {{"t": Texture("t")}})]"#
        );
        let calls = format!(
            " texture(GL_{name}, (3, 2), filter=GL_NEAREST)
 glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 3, 2, GL_{layout}{suffix}, GL_{component}, np.array([{numbers}], '{dtype}')); quad('{shader}')"
        );
        (fields, calls)
    };
    compare(&Format::ALL.iter().map(case).collect::<Vec<_>>());
}

#[test]
fn blocks_and_written_buffers_are_those_of_the_same_calls() {
    let light = "1, 0.5, 0, 0.8,  0, 0.2, 1, 0,  0.25, 0, 0, 0,  0.75, 0, 0, 0";
    let block = format!(
        r#"buffers: [(name: "b", data: Numbers("{} {light}"))], draws: [(QUAD @block, blocks: {{"Light": (buffer: "b", offset: 256)}})]"#,
        spaced([9; 64])
    );
    let block_calls = format!(
        " glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer([9] * 64 + [{light}]), 256, 64); quad('block')"
    );
    compare(&[
        (&*block, &*block_calls),
        (
            r#"buffers: [(name: "b", data: Numbers("0.1 0.9 0.3 0.6"))], draws: [(QUAD @stored, blocks: {"Cells": (buffer: "b")})]"#,
            " glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer([.1, .9, .3, .6])); quad('stored')",
        ),
        (
            FEEDBACK,
            " old, now = [buffer([.8, 0, 0, .5, -.3, -.3, .1, -.7]) for _ in range(2)]
 for frame in range(4):
  points(old, 0); use(['q'], vertex='move'); glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, now); glEnable(GL_RASTERIZER_DISCARD)
  glBeginTransformFeedback(GL_POINTS); glDrawArrays(GL_POINTS, 0, 4); glEndTransformFeedback(); glDisable(GL_RASTERIZER_DISCARD)
  old, now = now, old
 points(old, 4)",
        ),
        // Separate buffers, from a draw that is rasterized too.
        (
            r#"buffers: [(name: "p", data: Numbers("0.8 0  0 0.5  -0.3 -0.3")), (name: "ids", data: Zeros(12)), (name: "q", data: Zeros(24))], draws: [
                (vertex: @move, fragment: @paint, attributes: [(name: "p", buffer: "p", size: 2)], transform_feedback: (outputs: ["id", "q"], buffers: ["ids", "q"])),
                (vertex: @points, fragment: @uv, mode: Points, attributes: [(name: "p", buffer: "q", size: 2)])]"#,
            " ids, q = buffer([0] * 3), buffer([0] * 6); points(buffer([.8, 0, 0, .5, -.3, -.3]), 0)
 use(['id', 'q'], GL_SEPARATE_ATTRIBS, vertex='move', fragment='paint')
 glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, ids); glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 1, q)
 glBeginTransformFeedback(GL_TRIANGLES); glDrawArrays(GL_TRIANGLES, 0, 3); glEndTransformFeedback(); points(q, 3)",
        ),
        (
            r#"buffers: [(name: "p", data: Numbers("0.8 0  0 0.5")), (name: "r", data: Zeros(32))], draws: [
                (vertex: @move, geometry: @twice, mode: Points, attributes: [(name: "p", buffer: "p", size: 2)],
                    transform_feedback: (outputs: ["r"], buffers: ["r"]), state: (rasterizer_discard: true)),
                (vertex: @points, fragment: @uv, mode: Points, attributes: [(name: "p", buffer: "r", size: 2)])]"#,
            " r = buffer([0] * 8); points(buffer([.8, 0, 0, .5]), 0); use(['r'], vertex='move', geometry='twice')
 glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, r); glEnable(GL_RASTERIZER_DISCARD); glBeginTransformFeedback(GL_POINTS)
 glDrawArrays(GL_POINTS, 0, 2); glEndTransformFeedback(); glDisable(GL_RASTERIZER_DISCARD); points(r, 4)",
        ),
        (
            COMPUTE,
            " now = buffer([[x, y] + [0] * 6 for x, y in [(.8, 0), (0, .5), (-.3, -.3), (.1, -.7)]])
 use(compute='spin'); glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, now)
 for frame in range(4): glDispatchCompute(2, 1, 1); glMemoryBarrier(GL_ALL_BARRIER_BITS)
 points(now, 4, stride=32)",
        ),
        (
            IMAGE,
            " canvas = texture(GL_RGBA8, (8, 8)); framebuffer(canvas, size=(8, 8)); to_picture()
 use(compute='brighten'); glBindImageTexture(0, canvas, 0, False, 0, GL_READ_WRITE, GL_RGBA8)
 for frame in range(4): glDispatchCompute(2, 2, 1); glMemoryBarrier(GL_ALL_BARRIER_BITS)
 quad('flat')",
        ),
    ]);
}
