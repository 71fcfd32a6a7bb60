//! The program under measurement, and where things are in its window.

use std::{fmt::Write, path::Path};

use egui::{Pos2, Rect, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use vertexlab::ui::{App, Picker};
use x11rb::{
    connection::Connection,
    protocol::xproto::{ConnectionExt, EventMask, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyPressEvent},
};

use crate::xvfb::{Screen, Window};

pub const VERTEXLAB: &str = env!("CARGO_BIN_EXE_vertexlab");

/// A preset of one buffer of `x y r g b` rows.
pub fn preset(rows: &str, fragment: &str) -> String {
    format!(
        r#"Preset(format: 1, buffers: [(name: "vertices", data: Numbers("{rows}"))], draws: [(
            vertex: Text("{VERTEX}"), fragment: Text("{fragment}"), attributes: [
                (name: "a_position", buffer: "vertices", size: 2, stride: 20),
                (name: "a_color", buffer: "vertices", size: 3, stride: 20, offset: 8)])])"#
    )
}

pub const TRIANGLE: [f32; 15] =
    [0.0, 0.5, 1.0, 0.0, 0.0, -0.5, -0.5, 0.0, 1.0, 0.0, 0.5, -0.5, 0.0, 0.0, 1.0];
pub const VERTEX: &str = include_str!("../../shaders/colored.vert");
pub const FRAGMENT: &str = include_str!("../../shaders/colored.frag");

pub fn triangle(fragment: &str) -> String {
    preset(&TRIANGLE.map(|number| number.to_string()).join(" "), fragment)
}

/// The app without a window.
pub fn harness(size: [u32; 2], home: &Path, file: Option<&Path>) -> Harness<'static, App> {
    Harness::builder().with_size(size.map(|side| side as f32)).with_step_dt(0.05).build_eframe(|cc| {
        let driver = crate::lab::driver();
        let mut app = App::new(&cc.egui_ctx, None, driver, &home.join("unsaved"), Picker::Typed);
        file.inspect(|file| app.open(file));
        app
    })
}

/// Found by laying the same app out in a harness.
pub struct Places {
    pub window_size: [u32; 2],
    pub picture: Rect,
    pub fragment_tab: Pos2,
    pub editor: Pos2,
}

impl Places {
    pub fn find(screen: &Screen, file: Option<&Path>) -> Self {
        let window_size = screen.launch(screen.command(VERTEXLAB).args(file)).size;
        let harness = harness(window_size, screen.home.path(), file);
        let rect = |name| harness.get_by_label(name).rect();
        Self {
            window_size,
            picture: rect("The picture"),
            fragment_tab: rect("Fragment").center(),
            editor: rect("Vertex shader").center(),
        }
    }

    /// A pixel inside the RGB triangle, away from any mark on its edges or axes.
    pub fn in_triangle(&self) -> [u32; 2] {
        let point = self.picture.lerp_inside(vec2(0.575, 0.6));
        [point.x as u32, point.y as u32]
    }
}

/// A grid of triangles that covers the picture once, as a fine mesh would.
pub fn small_triangles(vertices: usize) -> String {
    let side = (vertices / 3).isqrt() + 1;
    let mut rows = String::new();
    for vertex in 0..vertices {
        let (cell, corner) = (vertex / 3, vertex % 3);
        let [u, v] = [cell % side + corner % 2, cell / side + corner / 2].map(|at| at as f32 / side as f32);
        writeln!(rows, "{:.4}, {:.4}, {u:.3}, {v:.3}, 0.5,", 2.0 * u - 1.0, 2.0 * v - 1.0).unwrap();
    }
    rows
}

/// Straight to the window, since starting xdotool takes longer than what is measured.
pub fn press(window: &Window<'_>, keysym: u32) {
    let connection = &window.screen.connection;
    let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
    let map = connection.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
    let index = map.keysyms.chunks(map.keysyms_per_keycode.into()).position(|keysyms| keysyms[0] == keysym);
    let detail = first + index.expect("the keyboard has no such key") as u8;
    for response_type in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
        let event = KeyPressEvent { response_type, detail, event: window.id, ..Default::default() };
        connection.send_event(false, window.id, EventMask::KEY_PRESS, event).unwrap().check().unwrap();
    }
}
