use glfw::Context;
use std::{ffi::CString, mem, ptr};
const VS: &str = r#"#version 330 core
layout(location = 0) in vec3 pos;
layout(location = 1) in vec4 col;
out vec4 c;
void main() { gl_Position = vec4(pos, 1.0); c = col; }"#;
const FS: &str = r#"#version 330 core
in vec4 c; out vec4 color;
void main() { color = c; }"#;

#[repr(C)]
#[derive(Clone, Copy)]
struct Vertex { pos: [f32; 3], col: [f32; 4] }

unsafe fn shader(src: &str, kind: u32) -> u32 {
    let s = gl::CreateShader(kind);
    let c = CString::new(src).unwrap();
    gl::ShaderSource(s, 1, &c.as_ptr(), ptr::null());
    gl::CompileShader(s);
    s
}

fn main() {
    let mut glfw = glfw::init(glfw::fail_on_errors).unwrap();
    glfw.window_hint(glfw::WindowHint::OpenGlProfile(glfw::OpenGlProfileHint::Core));
    let (mut window, events) = glfw.create_window(800, 600, "Lab", glfw::WindowMode::Windowed).expect("window");
    window.make_current();
    gl::load_with(|s| window.get_proc_address(s) as *const _);
    let vertices = vec![
        Vertex { pos: [-0.5, -0.5, 0.0], col: [1.0, 0.0, 0.0, 1.0] },
        Vertex { pos: [0.5, -0.5, 0.0], col: [0.0, 1.0, 0.0, 1.0] },
        Vertex { pos: [0.0, 0.5, 0.0], col: [0.0, 0.0, 1.0, 1.0] },
    ];
    let (mut vao, mut vbo) = (0, 0);
    let program = unsafe {
        let p = gl::CreateProgram();
        gl::AttachShader(p, shader(VS, gl::VERTEX_SHADER));
        gl::AttachShader(p, shader(FS, gl::FRAGMENT_SHADER));
        gl::LinkProgram(p);
        gl::GenVertexArrays(1, &mut vao);
        gl::BindVertexArray(vao);
        gl::GenBuffers(1, &mut vbo);
        gl::BindBuffer(gl::ARRAY_BUFFER, vbo);
        gl::BufferData(gl::ARRAY_BUFFER, (vertices.len() * mem::size_of::<Vertex>()) as isize, vertices.as_ptr() as *const _, gl::STATIC_DRAW);
        let stride = mem::size_of::<Vertex>() as i32;
        gl::VertexAttribPointer(0, 3, gl::FLOAT, gl::FALSE, stride, ptr::null());
        gl::EnableVertexAttribArray(0);
        gl::VertexAttribPointer(1, 4, gl::FLOAT, gl::FALSE, stride, 12 as *const _);
        gl::EnableVertexAttribArray(1);
        p
    };
    while !window.should_close() {
        unsafe {
            gl::Clear(gl::COLOR_BUFFER_BIT);
            gl::UseProgram(program);
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
        }
        window.swap_buffers();
        glfw.poll_events();
    }
}
