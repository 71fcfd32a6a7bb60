use glow::HasContext;
#[derive(Clone, Copy)]
struct Vertex { pos: [f32; 2], color: [f32; 3] }
impl Vertex { fn new(x: f32, y: f32, color: [f32; 3]) -> Self { Self { pos: [x, y], color } } }
fn main() {
    let sdl = sdl2::init().unwrap();
    let video = sdl.video().unwrap();
    let window = video.window("Hi", 640, 480).opengl().build().unwrap();
    let _context = window.gl_create_context().unwrap();
    let gl = unsafe { glow::Context::from_loader_function(|s| video.gl_get_proc_address(s) as *const _) };
    let mut events = sdl.event_pump().unwrap();
    unsafe {
        let program = gl.create_program().unwrap();
        for (kind, source) in [
            (glow::VERTEX_SHADER, "#version 330\nlayout(location=0) in vec2 p; layout(location=1) in vec3 k; out vec3 c; void main() { gl_Position = vec4(p, 0, 1); c = k; }"),
            (glow::FRAGMENT_SHADER, "#version 330\nin vec3 c; out vec4 o; void main() { o = vec4(c, 1); }"),
        ] {
            let shader = gl.create_shader(kind).unwrap();
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        let vertices = [Vertex::new(0.0, 0.5, [1.0, 0.0, 0.0]), Vertex::new(-0.5, -0.5, [0.0, 1.0, 0.0]), Vertex::new(0.5, -0.5, [0.0, 0.0, 1.0])];
        let bytes = std::slice::from_raw_parts(vertices.as_ptr() as *const u8, std::mem::size_of_val(&vertices));
        let vao = gl.create_vertex_array().unwrap();
        gl.bind_vertex_array(Some(vao));
        let vbo = gl.create_buffer().unwrap();
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(vbo));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
        gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 20, 0);
        gl.vertex_attrib_pointer_f32(1, 3, glow::FLOAT, false, 20, 8);
        gl.enable_vertex_attrib_array(0);
        gl.enable_vertex_attrib_array(1);
        'main: loop {
            for event in events.poll_iter() { if let Event::Quit { .. } = event { break 'main; } }
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.use_program(Some(program));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            window.gl_swap_window();
        }
    }
}
