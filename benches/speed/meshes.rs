//! A mesh of a million triangles, from starting the process to the PNG on disk.
//!
//! The baseline is the glslViewer that `GLSLVIEWER` names, or else `render` of a single triangle.

use std::{
    f32::consts::TAU,
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use glam::{Vec2, Vec3};

use crate::{
    subject::VERTEXLAB,
    table::{Goal, Row, medians, milliseconds},
    xvfb::Screen,
};

/// The cells of a torus, each of two triangles.
const AROUND: u32 = 1000;
const ACROSS: u32 = 500;

/// The peer's own shader draws a floor and shadows too, which takes half as long again.
const PEER_SHADER: &str = "#ifdef GL_ES\nprecision highp float;\n#endif\nvarying vec3 v_normal;
void main() { gl_FragColor = vec4(vec3(abs(normalize(v_normal).z)), 1.0); }\n";

/// GNU time, which reports a program's peak memory.
const TIME: &str = "/usr/bin/time";

pub fn measure() -> Vec<Row> {
    let (screen, peer) = (Screen::start(), std::env::var_os("GLSLVIEWER"));
    let home = screen.home.path();
    fs::write(home.join("one.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    fs::write(home.join("lit.frag"), PEER_SHADER).unwrap();
    let timed = || {
        let mut command = screen.command(TIME);
        command.current_dir(home).args(["-f", "%M", "-o", "peak"]);
        command
    };
    let render = |file: &str| cost(timed().args([VERTEXLAB, "render", file, "-o", "out.png"]), home);
    let mut rows = Vec::new();
    let files = [
        ("OBJ", "a.obj", obj(), "a.obj", "glslViewer"),
        ("text PLY", "text.ply", ply(false), "text.ply", "glslViewer"),
        ("binary PLY", "binary.ply", ply(true), "text.ply", "glslViewer on the text PLY; it reads no binary"),
    ];
    for (kind, file, bytes, peer_file, peer_is) in files {
        fs::write(home.join(file), &bytes).unwrap();
        let baseline = || match &peer {
            Some(program) => {
                let options =
                    "lit.frag --headless --noncurses -w 512 -h 512 -E screenshot,out.png".split(' ');
                cost(timed().arg(std::path::absolute(program).unwrap()).arg(peer_file).args(options), home)
            }
            None => render("one.obj"),
        };
        let [time, memory, other_time, other_memory] = medians(|_| {
            let ([time, memory], [other_time, other_memory]) = (render(file), baseline());
            [time, memory, other_time, other_memory]
        });
        let row = |what: &str, unit, own, baseline, most| Row {
            what: format!("`render`, 1,000,000 triangles in {} MB of {kind}{what}", bytes.len() / 1_000_000),
            unit,
            own,
            baseline,
            baseline_is: peer.as_ref().map_or("one triangle (GLSLVIEWER is not set)", |_| peer_is).to_owned(),
            goal: peer.as_ref().map_or(Goal::None, |_| Goal::RatioAtMost(most)),
        };
        rows.push(row("", " ms", time, other_time, 0.5));
        rows.push(row(": largest process", " MiB", memory, other_memory, 1.0));
    }
    rows
}

/// Milliseconds and MiB.
fn cost(command: &mut Command, home: &Path) -> [f64; 2] {
    let start = Instant::now();
    // glslViewer takes commands from its input, which must stay open.
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect(TIME);
    let _input = child.stdin.take();
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    let time = milliseconds(start.elapsed());
    fs::remove_file(home.join("out.png")).expect("no picture was written");
    let kibibytes: f64 = fs::read_to_string(home.join("peak")).unwrap().trim().parse().unwrap();
    [time, kibibytes / 1024.0]
}

/// Position and normal.
fn vertices() -> impl Iterator<Item = [[f32; 3]; 2]> {
    (0..AROUND * ACROSS).map(|vertex| {
        let outwards = Vec2::from_angle((vertex / ACROSS) as f32 / AROUND as f32 * TAU).extend(0.0);
        let tube = Vec2::from_angle((vertex % ACROSS) as f32 / ACROSS as f32 * TAU);
        let normal = outwards * tube.x + Vec3::Z * tube.y;
        [(outwards + normal * 0.4).to_array(), normal.to_array()]
    })
}

fn triangles() -> impl Iterator<Item = [u32; 3]> {
    (0..AROUND * ACROSS).flat_map(|cell| {
        let corner = |on: u32, up: u32| (cell / ACROSS + on) % AROUND * ACROSS + (cell + up) % ACROSS;
        [[corner(0, 0), corner(1, 0), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(0, 1)]]
    })
}

fn obj() -> Vec<u8> {
    let mut bytes = Vec::new();
    for (list, keyword) in ["v", "vn"].into_iter().enumerate() {
        for [x, y, z] in vertices().map(|vertex| vertex[list]) {
            writeln!(bytes, "{keyword} {x:.6} {y:.6} {z:.6}").unwrap();
        }
    }
    for [a, b, c] in triangles().map(|triangle| triangle.map(|index| index + 1)) {
        writeln!(bytes, "f {a}//{a} {b}//{b} {c}//{c}").unwrap();
    }
    bytes
}

pub fn ply(is_binary: bool) -> Vec<u8> {
    let (format, count) = (if is_binary { "binary_little_endian" } else { "ascii" }, AROUND * ACROSS);
    let properties =
        ["x", "y", "z", "nx", "ny", "nz"].map(|name| format!("property float {name}\n")).concat();
    let faces = format!("element face {}\nproperty list uchar int vertex_indices", 2 * count);
    let mut bytes =
        format!("ply\nformat {format} 1.0\nelement vertex {count}\n{properties}{faces}\nend_header\n")
            .into_bytes();
    for vertex @ [[x, y, z], [nx, ny, nz]] in vertices() {
        match is_binary {
            true => bytes.extend(bytemuck::bytes_of(&vertex)),
            false => writeln!(bytes, "{x:.6} {y:.6} {z:.6} {nx:.6} {ny:.6} {nz:.6}").unwrap(),
        }
    }
    for triangle @ [a, b, c] in triangles() {
        match is_binary {
            true => bytes.extend([3].iter().chain(bytemuck::bytes_of(&triangle))),
            false => writeln!(bytes, "3 {a} {b} {c}").unwrap(),
        }
    }
    bytes
}
