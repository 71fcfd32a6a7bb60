//! The app in a harness, driven by the names that a screen reader would speak.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Vec2, accesskit::Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;
use vertexlab::{
    course::lessons::Lesson,
    driver::{self, Driver, Statistics},
    preset::{Draw, Preset},
    scene::Picture,
    ui::{App, Picker},
};

pub const VERTEXLAB: &str = env!("CARGO_BIN_EXE_vertexlab");
pub const FRAME_SECONDS: f32 = 0.05;

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// A point inside [`TRIANGLE`] and off its axes, where the corners weigh 0.3, 0.2 and 0.5.
pub const INSIDE: [f32; 2] = [0.15, -0.2];
pub const MIXED: [u8; 3] = [77, 51, 128];

pub const TRIANGLE: &str = r##"// A comment of the file's own.
Preset(
    format: 1,
    title: "Sample",
    buffers: [(name: "vertices", data: Numbers(r#"
// x y r g b
0.0, 0.5, 1, 0, 0, // top
-0.5, -0.5, 0, 1, 0, // left
0.5, -0.5, 0, 0, 1, // right
"#))],
    draws: [(
        name: "shaded",
        vertex: Text(r#"#version 300 es
in vec2 a_position;
in vec3 a_color;
out vec3 v_color;
void main() {
    gl_Position = vec4(a_position, 0.0, 1.0);
    v_color = a_color;
}"#),
        fragment: Text(r#"#version 300 es
precision highp float;
in vec3 v_color;
out vec4 color;
void main() {
    color = vec4(v_color, 1.0);
}"#),
        attributes: [
            (name: "a_position", buffer: "vertices", size: 2, stride: 20),
            (name: "a_color", buffer: "vertices", size: 3, stride: 20, offset: 8),
        ],
    )],
)
"##;

/// [`TRIANGLE`] with uniforms declared in its fragment shader, and another colour.
pub fn triangle_colored(declarations: &str, color: &str) -> String {
    TRIANGLE
        .replace("out vec4 color;", &format!("out vec4 color; {declarations}"))
        .replace("vec4(v_color, 1.0)", color)
}

/// Something that a user does, and what to call it when it fails.
pub type Action = (&'static str, fn(&mut Lab));

/// The harness's own stand-in keeps every texture that it is ever sent.
struct NoScreen;

impl egui_kittest::TestRenderer for NoScreen {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        delta.clear();
    }
}

/// What the real window's tests start. `scripts/test-windows` names a script that runs the Windows build.
pub fn window_program() -> PathBuf {
    std::env::var_os("VERTEXLAB_WINDOW_PROGRAM").unwrap_or(VERTEXLAB.into()).into()
}

pub fn driver() -> Driver {
    driver::set_program(VERTEXLAB);
    Driver::default()
}

pub struct Lab {
    pub harness: Harness<'static, App>,
    pub folder: TempDir,
}

impl Lab {
    pub fn new() -> Self {
        Self::start([1440.0, 900.0], 1.0, None)
    }

    pub fn start(size: [f32; 2], scale: f32, storage: Option<&dyn eframe::Storage>) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), size, scale, storage)
    }

    /// Closes the window with no questions, as a crash would, and opens it again.
    pub fn restart(self) -> Self {
        self.restart_with(|_| {})
    }

    pub fn restart_with(self, meanwhile: impl FnOnce(&Path)) -> Self {
        drop(self.harness);
        meanwhile(self.folder.path());
        Self::start_in(self.folder, [1440.0, 900.0], 1.0, None)
    }

    fn start_in(folder: TempDir, size: [f32; 2], scale: f32, storage: Option<&dyn eframe::Storage>) -> Self {
        let harness = Harness::builder()
            .with_size(size)
            .with_pixels_per_point(scale)
            .with_step_dt(FRAME_SECONDS)
            .with_max_steps(3)
            .with_accessibility_check(false)
            .renderer(NoScreen)
            .build_eframe(|cc| {
                let mut app = App::new(&cc.egui_ctx, storage, driver(), folder.path(), Picker::Typed);
                // However busy the machine is, each frame finishes its picture.
                app.bench().set_patience(Duration::MAX);
                // Most tests want the Data layout, whatever they open.
                app.bench_mut().set_keeps_layout(true);
                app
            });
        let mut lab = Self { harness, folder };
        while lab.harness.state().bench().is_drawing() {
            lab.harness.step();
        }
        lab
    }

    /// From now on, whatever is opened gets the layout that fits it, as it does for a user.
    pub fn fit_layouts(&mut self) {
        self.harness.state_mut().bench_mut().set_keeps_layout(false);
    }

    /// What File › New gives: a white triangle.
    pub fn empty() -> Self {
        let mut lab = Self::new();
        lab.command(Key::N);
        lab.key(Key::Enter);
        lab
    }

    /// Types over the chosen draw's vertex and fragment shaders, each after the same `#version` line.
    pub fn write_shaders(&mut self, vertex: &str, fragment: &str) {
        for (stage, code) in [("Vertex", vertex), ("Fragment", fragment)] {
            self.click(stage);
            self.paste(&format!("{stage} shader"), &format!("#version 330 core\n{code}"));
        }
    }

    /// Adds a line from the Draw pane's menu.
    #[track_caller]
    pub fn add_setting(&mut self, name: &str) {
        if !self.shows("More settings") {
            self.click("State");
        }
        self.choose(&["More settings", name]);
    }

    /// Opens this text as `sample.ron`.
    pub fn with(ron: &str) -> Self {
        let mut lab = Self::new();
        let path = lab.write("sample.ron", ron);
        lab.open(&path);
        assert_eq!(lab.file(), Some(path), "the sample did not open");
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn open(&mut self, path: &Path) {
        self.harness.state_mut().open(path);
        self.settle();
    }

    /// Runs until nothing moves, or for a few frames where the clock runs.
    pub fn settle(&mut self) {
        self.harness.run_ok();
        while self.harness.state().is_waiting() {
            std::thread::sleep(Duration::from_millis(5));
            self.harness.run_ok();
        }
    }

    /// Runs until the trace and the findings have caught up, which takes a pause and another thread.
    pub fn rest(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.harness.state().bench().is_settled() {
            assert!(Instant::now() < deadline, "the window never settled");
            self.harness.step();
            std::thread::sleep(Duration::from_millis(2));
        }
        self.settle();
    }

    /// Runs until another thread has made this text appear.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.shows(text) && Instant::now() < deadline {
            self.harness.step();
            std::thread::sleep(Duration::from_millis(5));
        }
        self.assert_shows(text);
    }

    /// Through the gallery's search.
    pub fn open_lesson(&mut self, lesson: &Lesson) {
        self.key(Key::F2);
        self.harness.event(Event::Paste(lesson.name().to_owned()));
        let card = format!("{}. {}", lesson.number().unwrap(), lesson.open().unwrap().name());
        self.wait_for(&card);
        self.click(&card);
    }

    /// Whatever is in front wins, and a caption never does.
    #[track_caller]
    pub fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        let is_caption =
            |node: &Node<'_>| matches!(node.accesskit_node().role(), Role::Label | Role::Heading);
        let found = self.harness.query_all_by_label(name).rfind(|node| !is_caption(node));
        found.unwrap_or_else(|| panic!("there is no “{name}” among {:?}", self.names()))
    }

    pub fn names(&self) -> Vec<String> {
        let name = |node: Node<'_>| node.accesskit_node().label().or_else(|| node.value());
        self.harness.root().children_recursive().filter_map(name).collect()
    }

    /// Whether a click would reach all of it, with no scrolling.
    pub fn is_in_sight(&self, name: &str) -> bool {
        let rect = self.widget(name).rect();
        self.harness.ctx.viewport(|viewport| {
            let mut widgets = viewport.prev_pass.widgets.get_layer(egui::LayerId::background());
            widgets.any(|own| own.rect == rect && own.interact_rect == rect)
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().iter().any(|own| own == name)
    }

    pub fn shows(&self, text: &str) -> bool {
        self.names().iter().any(|name| name.contains(text))
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "there is no “{text}” among {:?}", self.names());
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.reveal(name);
        self.widget(name).click();
        self.settle();
    }

    /// Clicks through a menu, or from a cell to one of its choices.
    #[track_caller]
    pub fn choose(&mut self, names: &[&str]) {
        for name in names {
            self.click(name);
        }
    }

    /// The whole name of the first widget whose name holds this text.
    #[track_caller]
    pub fn name_with(&self, text: &str) -> String {
        self.assert_shows(text);
        self.names().into_iter().find(|name| name.contains(text)).unwrap()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    pub fn command(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    /// A frame for each character.
    pub fn type_keys(&mut self, text: &str) {
        text.chars().for_each(|character| self.harness.event(Event::Text(character.into())));
        self.settle();
    }

    /// Types over a cell's value, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.type_keys(text);
        self.key(Key::Enter);
    }

    /// Pastes over all of a field's text.
    #[track_caller]
    pub fn paste(&mut self, name: &str, text: &str) {
        self.widget(name).focus();
        self.settle();
        self.command(Key::A);
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }

    #[track_caller]
    pub fn replace_in(&mut self, name: &str, old: &str, new: &str) {
        let text = self.value(name);
        assert!(text.contains(old), "there is no “{old}” in {text}");
        self.paste(name, &text.replace(old, new));
    }

    /// From the widget's middle, over several frames.
    #[track_caller]
    /// By the keyboard, in an editor.
    pub fn put_cursor_before(&mut self, name: &str, text: &str) {
        let before = self.value(name).find(text).expect(text);
        self.widget(name).focus();
        self.settle();
        self.command(Key::A);
        self.key(Key::ArrowLeft);
        (0..before).for_each(|_| self.harness.key_press(Key::ArrowRight));
        self.settle();
    }

    pub fn drag(&mut self, name: &str, by: Vec2) {
        self.reveal(name);
        self.drag_from(self.widget(name).rect().center(), by);
    }

    pub fn drag_from(&mut self, from: egui::Pos2, by: Vec2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.harness.hover_at(from);
        self.harness.event(button(from, true));
        (1..=4).for_each(|step| self.harness.hover_at(from + by * step as f32 / 4.0));
        self.harness.event(button(from + by, false));
        self.settle();
    }

    /// Turns the wheel over a widget, and lets the movement die down.
    #[track_caller]
    pub fn scroll(&mut self, name: &str, points_up: f32) {
        self.widget(name).hover();
        self.harness.event(Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: egui::vec2(0.0, points_up),
            phase: egui::TouchPhase::Move,
            modifiers: Modifiers::NONE,
            source: egui::MouseWheelSource::Wheel,
        });
        self.harness.run_steps(20);
    }

    #[track_caller]
    fn reveal(&mut self, name: &str) {
        self.widget(name).scroll_to_me();
        self.harness.run_steps(2);
        let mut before = None;
        while before.replace(self.widget(name).rect()) != Some(self.widget(name).rect()) {
            self.harness.step();
        }
    }

    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.widget(name).value().unwrap_or_default()
    }

    pub fn preset(&self) -> Preset {
        self.harness.state().bench().document().preset().clone()
    }

    pub fn draw(&self) -> Draw {
        self.preset().draws.swap_remove(0)
    }

    pub fn buffer_text(&self, index: usize) -> String {
        self.preset().buffers[index].data.text().unwrap().to_string()
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.harness.state().bench().document().path().map(Path::to_owned)
    }

    pub fn is_edited(&self) -> bool {
        self.harness.state().bench().document().is_edited()
    }

    pub fn problems(&self) -> Vec<String> {
        let plan = self.harness.state().bench().plan();
        plan.shader_problems().chain(plan.problems.iter().cloned()).map(|problem| problem.message).collect()
    }

    pub fn statistics(&self) -> Statistics {
        self.harness.state().bench().with_driver(|driver| driver.statistics).unwrap()
    }

    pub fn picture(&self) -> Picture {
        self.harness.state().bench().picture()
    }

    #[track_caller]
    pub fn assert_color(&self, point: [f32; 2], expected: [u8; 3]) {
        let found = color_at(&self.picture(), point);
        // Half a pixel along a gradient is worth a few levels in a small pane.
        assert!(is_near(found, expected, 4), "{point:?} is {found:?}, not {expected:?}");
    }
}

/// The point is in clip space.
pub fn color_at(picture: &Picture, [x, y]: [f32; 2]) -> [u8; 3] {
    let [width, height] = picture.size.map(|side| side as f32);
    picture.pixel(((1.0 + x) / 2.0 * width) as u32, ((1.0 - y) / 2.0 * height) as u32)
}

pub fn is_near(a: [u8; 3], b: [u8; 3], levels: u8) -> bool {
    (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= levels)
}

pub fn pixels(picture: &Picture) -> impl Iterator<Item = [u8; 3]> {
    picture.rgba.as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| [red, green, blue])
}

/// How many pixels differ from the top left one.
pub fn drawn(picture: &Picture) -> usize {
    let background = picture.pixel(0, 0);
    pixels(picture).filter(|&pixel| pixel != background).count()
}

/// Within 2 levels a channel, on all but 1% of the drawn pixels.
pub fn is_same(a: &Picture, b: &Picture) -> bool {
    let differing = || pixels(a).zip(pixels(b)).filter(|&(a, b)| a != b && !is_near(a, b, 2)).count();
    a.size == b.size && (a == b || differing() * 100 <= drawn(a))
}

pub fn in_repository(path: &str) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// A folder's presets, in order.
pub fn presets_in(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|e| e == "ron")).collect();
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no presets");
    paths
}

/// What `vertexlab render` makes of a preset that it has nothing to say about.
pub fn render(preset: &Path, size: [u32; 2], environment: &[(&str, &str)]) -> Picture {
    render_with(preset, size, &[], environment)
}

pub fn render_with(
    preset: &Path,
    [width, height]: [u32; 2],
    options: &[&str],
    environment: &[(&str, &str)],
) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("out.png");
    let mut command = Command::new(VERTEXLAB);
    command.arg("render").arg(preset).arg("-o").arg(&png).args(["--size", &format!("{width}x{height}")]);
    let output = command.args(options).envs(environment.iter().copied()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains(".ron:"), "{}: {said}", preset.display());
    read_png(&png)
}

pub fn read_png(path: &Path) -> Picture {
    let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgba).unwrap();
    Picture { size: [frame.width, frame.height], rgba }
}

/// What eframe keeps between starts.
#[derive(Default)]
pub struct Memory(pub HashMap<String, String>);

impl eframe::Storage for Memory {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}
