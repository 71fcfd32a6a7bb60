// The helpers of an exported Rust program. project/helpers.rs says how this file is read.
use glow::HasContext;

// -- compile_shader
unsafe fn compile_shader(gl: &glow::Context, kind: u32, source: &str) -> glow::Shader {
    let shader = gl.create_shader(kind).expect("OpenGL should make a shader");
    gl.shader_source(shader, source);
    gl.compile_shader(shader);
    assert!(gl.get_shader_compile_status(shader), "{}", gl.get_shader_info_log(shader));
    shader
}

// -- link_program
unsafe fn link_program(gl: &glow::Context, program: glow::Program) {
    gl.link_program(program);
    assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
}

// -- storage_block_binding
unsafe fn storage_block_binding(gl: &glow::Context, program: glow::Program, name: &str, binding: u32) {
    if let Some(index) = gl.get_shader_storage_block_index(program, name) {
        gl.shader_storage_block_binding(program, index, binding);
    }
}

// -- most_samples
unsafe fn most_samples(gl: &glow::Context, wanted: i32) -> i32 {
    wanted.min(gl.get_parameter_i32(glow::MAX_SAMPLES))
}

// -- primitive_restart_index
/// glow lacks this call.
unsafe fn primitive_restart_index(index: u32) {
    let address = glfw::ffi::glfwGetProcAddress(c"glPrimitiveRestartIndex".as_ptr());
    std::mem::transmute::<glfw::ffi::GLFWglproc, extern "system" fn(u32)>(address)(index);
}

// -- as_bytes
/// `T` must have no padding.
unsafe fn as_bytes<T>(items: &[T]) -> &[u8] {
    std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items))
}

// -- vec4
fn vec4(x: f32, y: f32, z: f32, w: f32) -> [f32; 4] {
    [x, y, z, w]
}

// -- mouse_share
/// From 0 to 1. Until the mouse has been over the picture it is in the middle.
fn mouse_share(x: f32, y: f32, width: f32, height: f32) -> [f32; 2] {
    if x == 0. && y == 0. { [0.5, 0.5] } else { [x / width, y / height] }
}

// -- follow_drag
/// Shadertoy's mouse: the third number is negative once it is let go, and the fourth after the press.
fn follow_drag(drag: [f32; 4], x: f32, y: f32, is_down: bool) -> [f32; 4] {
    match is_down {
        false => [drag[0], drag[1], -drag[2].abs(), -drag[3].abs()],
        true if drag[2] > 0. => [x, y, drag[2], -drag[3].abs()],
        true => [x, y, x, y],
    }
}

// -- date_now
/// In UTC: the year, the month from 0, the day from 1, and the seconds since midnight. Right until 2100.
fn date_now() -> [f32; 4] {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let (mut year, mut month, mut day) = (1970, 0, (now / 86400.) as i32);
    loop {
        let length = [31, 28 + i32::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if day < length {
            return [year as f32, month as f32, day as f32 + 1., (now % 86400.) as f32];
        }
        (year, month, day) = (year + i32::from(month == 11), (month + 1) % 12, day - length);
    }
}

// -- radians
fn radians(degrees: f32) -> f32 {
    degrees.to_radians()
}

// -- Mat4
/// Column by column.
type Mat4 = [f32; 16];

// -- identity
fn identity() -> Mat4 {
    [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.]
}

// -- multiply
fn multiply(a: Mat4, b: Mat4) -> Mat4 {
    std::array::from_fn(|at| (0..4).map(|i| a[4 * i + at % 4] * b[at / 4 * 4 + i]).sum())
}

// -- translate
fn translate(m: Mat4, x: f32, y: f32, z: f32) -> Mat4 {
    multiply(m, [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, y, z, 1.])
}

// -- scale
fn scale(m: Mat4, x: f32, y: f32, z: f32) -> Mat4 {
    multiply(m, [x, 0., 0., 0., 0., y, 0., 0., 0., 0., z, 0., 0., 0., 0., 1.])
}

// -- rotate_x
fn rotate_x(m: Mat4, angle: f32) -> Mat4 {
    let (s, c) = angle.sin_cos();
    multiply(m, [1., 0., 0., 0., 0., c, s, 0., 0., -s, c, 0., 0., 0., 0., 1.])
}

// -- rotate_y
fn rotate_y(m: Mat4, angle: f32) -> Mat4 {
    let (s, c) = angle.sin_cos();
    multiply(m, [c, 0., -s, 0., 0., 1., 0., 0., s, 0., c, 0., 0., 0., 0., 1.])
}

// -- rotate_z
fn rotate_z(m: Mat4, angle: f32) -> Mat4 {
    let (s, c) = angle.sin_cos();
    multiply(m, [c, s, 0., 0., -s, c, 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.])
}

// -- dot
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

// -- cross
fn cross(a: &[f32], b: &[f32]) -> [f32; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

// -- normalize
fn normalize(v: [f32; 3]) -> [f32; 3] {
    v.map(|part| part / dot(&v, &v).sqrt())
}

// -- look_at
fn look_at(eye: &[f32; 3], target: &[f32; 3], up: &[f32; 3]) -> Mat4 {
    let z = normalize([eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]]);
    let x = normalize(cross(up, &z));
    let y = cross(&z, &x);
    let [tx, ty, tz] = [x, y, z].map(|axis| -dot(&axis, eye));
    [x[0], y[0], z[0], 0., x[1], y[1], z[1], 0., x[2], y[2], z[2], 0., tx, ty, tz, 1.]
}

// -- perspective
fn perspective(fov: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    let f = 1. / (fov / 2.).tan();
    let (a, b) = ((near + far) / (near - far), 2. * near * far / (near - far));
    [f / aspect, 0., 0., 0., 0., f, 0., 0., 0., 0., a, -1., 0., 0., b, 0.]
}

// -- orthographic
fn orthographic(height: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    let (f, depth) = (2. / height, near - far);
    [f / aspect, 0., 0., 0., 0., f, 0., 0., 0., 0., 2. / depth, 0., 0., 0., (near + far) / depth, 1.]
}

// -- normal_matrix
/// The inverse transpose of the upper left 3 by 3, which keeps normals at right angles to their surface.
fn normal_matrix(m: Mat4) -> Mat4 {
    let columns = [cross(&m[4..], &m[8..]), cross(&m[8..], &m), cross(&m, &m[4..])];
    let determinant = dot(&m, &columns[0]);
    let [x, y, z] = columns.map(|column| column.map(|part| part / determinant));
    [x[0], x[1], x[2], 0., y[0], y[1], y[2], 0., z[0], z[1], z[2], 0., 0., 0., 0., 1.]
}

// -- inverse
/// Each entry is a cofactor, divided by the determinant.
fn inverse(m: Mat4) -> Mat4 {
    let cofactors: Mat4 = std::array::from_fn(|at| {
        let (row, column) = (at / 4, at % 4);
        let [a, b, c] = [1, 2, 3].map(|j| [1, 2, 3].map(|i| m[4 * ((column + j) % 4) + (row + i) % 4]));
        dot(&a, &cross(&b, &c)) * if (row + column) % 2 == 0 { 1. } else { -1. }
    });
    let determinant: f32 = (0..4).map(|column| m[4 * column] * cofactors[column]).sum();
    cofactors.map(|cofactor| cofactor / determinant)
}

// -- upper_left
fn upper_left(m: Mat4) -> [f32; 9] {
    [m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]]
}
