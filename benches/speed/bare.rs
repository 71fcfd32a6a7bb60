//! The baselines. Each is this program run again, so that it pays for a process of its own.

#![allow(unsafe_code)]

use std::{path::Path, process::Command, time::Instant};

use glow::HasContext;
use glutin::{
    api::egl::{device::Device, display::Display},
    config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder},
    context::{ContextApi, ContextAttributesBuilder, GlProfile, Version},
    display::GlDisplay,
};

use crate::{
    subject::{FRAGMENT, TRIANGLE, VERTEX},
    table::{medians, milliseconds},
    xvfb::{Screen, isolated},
};

pub const WINDOW: &str = "a bare eframe window";

/// A window of this size with one label.
pub fn window(screen: &Screen, size: [u32; 2]) -> Command {
    again(screen.command(std::env::current_exe().unwrap()), "--bare-window", size)
}

/// Makes an EGL context, draws the RGB triangle and reads it back.
pub fn triangle(home: &Path, size: [u32; 2]) -> Command {
    again(isolated(std::env::current_exe().unwrap(), home), "--bare-triangle", size)
}

/// Prints the milliseconds that a warm driver takes to compile and draw with this fragment shader.
pub fn recompile(home: &Path, size: [u32; 2], fragment: &str) -> Command {
    let mut command = again(isolated(std::env::current_exe().unwrap(), home), "--bare-recompile", size);
    command.arg(fragment);
    command
}

/// Prints the milliseconds that the window's paint callback takes to upload a frame.
pub fn upload(home: &Path, size: [u32; 2]) -> Command {
    again(isolated(std::env::current_exe().unwrap(), home), "--bare-upload", size)
}

pub fn printed_time(command: &mut Command) -> f64 {
    String::from_utf8_lossy(&command.output().unwrap().stdout).trim().parse().expect("the baseline failed")
}

fn again(mut command: Command, role: &str, size: [u32; 2]) -> Command {
    command.arg(role).args(size.map(|side| side.to_string()));
    command
}

/// Says whether the arguments asked for a baseline.
pub fn run(arguments: &[&str]) -> bool {
    let [role, width, height, rest @ ..] = arguments else { return false };
    let (Ok(width), Ok(height)) = (width.parse(), height.parse()) else { return false };
    match (*role, rest) {
        ("--bare-window", []) => show_label([width as f32, height as f32]),
        ("--bare-triangle", []) => draw_triangle([width, height], None),
        ("--bare-recompile", [fragment]) => draw_triangle([width, height], Some(fragment)),
        ("--bare-upload", []) => upload_frames([width as u32, height as u32]),
        _ => return false,
    }
    true
}

struct Label;

impl eframe::App for Label {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        ui.label("Hello");
    }
}

fn show_label(size: [f32; 2]) {
    // Like Vertexlab, it spares itself decoding eframe's icon, and dithering.
    let viewport =
        egui::ViewportBuilder::default().with_inner_size(size).with_icon(egui::IconData::default());
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native("bare", options, Box::new(|_| Ok(Box::new(Label)))).unwrap();
}

/// The context stays current until the process ends.
fn context() -> glow::Context {
    let device = Device::query_devices().unwrap().next().expect("EGL lists no device");
    let template = ConfigTemplateBuilder::new()
        .with_api(Api::OPENGL)
        .with_surface_type(ConfigSurfaceTypes::empty())
        .build();
    let attributes = ContextAttributesBuilder::new()
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
        .with_profile(GlProfile::Core)
        .build(None);
    // SAFETY: the context is current before it is loaded.
    unsafe {
        let display = Display::with_device(&device, None).unwrap();
        let config = display.find_configs(template).unwrap().next().unwrap();
        std::mem::forget(
            display.create_context(&config, &attributes).unwrap().make_current_surfaceless().unwrap(),
        );
        glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
    }
}

fn upload_frames(size: [u32; 2]) {
    let (gl, mut screen) = (context(), vertexlab::gpu::Screen::default());
    let rgba = vec![1; 4 * (size[0] * size[1]) as usize];
    let [time] = medians(|number| {
        let start = Instant::now();
        screen.paint(&gl, number as u64, size, &rgba);
        [milliseconds(start.elapsed())]
    });
    println!("{time}");
}

fn draw_triangle([width, height]: [i32; 2], next_fragment: Option<&str>) {
    let gl = context();
    // SAFETY: the context is current, and the three vertices lie inside their buffer.
    unsafe {
        let color = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, color);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, width, height);
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, color);
        gl.viewport(0, 0, width, height);
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        gl.bind_buffer(glow::ARRAY_BUFFER, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&TRIANGLE), glow::STATIC_DRAW);

        let compile_and_draw = |fragment: &str| {
            let program = gl.create_program().unwrap();
            for (stage, source) in [(glow::VERTEX_SHADER, VERTEX), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(stage).unwrap();
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
            gl.use_program(Some(program));
            for (name, size, offset) in [("a_position", 2, 0), ("a_color", 3, 8)] {
                let location = gl.get_attrib_location(program, name).unwrap();
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, size, glow::FLOAT, false, 20, offset);
            }
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.finish();
        };
        compile_and_draw(FRAGMENT);
        if let Some(fragment) = next_fragment {
            let start = Instant::now();
            compile_and_draw(fragment);
            println!("{}", milliseconds(start.elapsed()));
        }
        let mut rgba = vec![0; 4 * (width * height) as usize];
        let pixels = glow::PixelPackData::Slice(Some(&mut rgba));
        gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        assert_ne!(rgba[4 * (height / 2 * width + width / 2) as usize], 0, "nothing was drawn");
    }
}
