//! The built program on an X server, with real input and the pixels that reach the screen.

use std::{fs, path::Path, process::Stdio, thread::sleep, time::Duration};

use vertexlab::scene::Picture;
use x11rb::{
    connection::Connection,
    protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask},
};

use crate::{
    freezes,
    support::*,
    xvfb::{Process, Screen, Window, is_under_wine, isolated, poll},
};

/// The real window, and a twin in a harness that knows where its widgets are.
struct Real<'a> {
    window: Window<'a>,
    twin: Lab,
}

impl<'a> Real<'a> {
    fn start(screen: &'a Screen, file: Option<&Path>) -> Self {
        let window = screen.launch(screen.command(window_program()).args(file));
        let mut twin = Lab::start(window.size.map(|side| side as f32), 1.0, None);
        twin.fit_layouts();
        file.inspect(|file| twin.open(file));
        window.rest();
        Self { window, twin }
    }

    fn click(&mut self, name: &str) {
        self.window.click(self.twin.widget(name).rect().center());
        self.twin.widget(name).click();
        self.twin.settle();
    }

    fn key(&self, keys: &str) {
        self.window.xdotool(&["key", keys]);
    }

    fn enter(&mut self, name: &str, text: &str) {
        self.window.click(self.twin.widget(name).rect().center());
        self.type_line(text);
        self.twin.enter(name, text);
    }

    fn type_line(&self, text: &str) {
        self.window.xdotool(&["type", "--delay", "1", text]);
        self.key("Return");
    }

    /// `open` brings up a file dialog. Wine has one of its own, and with no desktop there is the one for typing.
    fn choose_path(&mut self, path: &Path, open: impl FnOnce(&mut Self)) {
        let (undimmed, screen) = (color_at(&self.viewport(), INSIDE), self.window.screen);
        let mut text = format!("{}\r", path.display());
        open(self);
        if is_under_wine() {
            screen.focus(poll("Wine's dialog", || screen.mapped().find(|&id| id != self.window.id)));
            sleep(Duration::from_secs(2));
            self.window.send(&["key", "Home", "shift+End"]);
            text = format!("Z:{}", text.replace('/', "\\"));
        } else {
            poll("a dialog", || (color_at(&self.viewport(), INSIDE) != undimmed).then_some(()));
            self.window.rest();
            self.key("ctrl+a");
        }
        self.window.send(&["type", "--delay", "5", &text]);
    }

    fn viewport(&self) -> Picture {
        let corner = self.twin.widget("The picture").rect().min.round();
        self.window.grab([corner.x as u32, corner.y as u32], self.twin.picture().size)
    }

    fn png_of(&self, preset: &Path) -> Picture {
        render(preset, self.twin.picture().size, &[])
    }

    #[track_caller]
    fn expect(&self, what: &str, png: &Picture) {
        assert!(drawn(png) > 1000, "{what} is next to blank");
        poll(what, || looks_like(&self.viewport(), png).then_some(()));
    }
}

/// Marks over the picture may cover a little of what is drawn, and of the background.
fn looks_like(viewport: &Picture, png: &Picture) -> bool {
    let background = png.pixel(0, 0);
    [(true, 10), (false, 5)].into_iter().all(|(is_drawn, percent)| {
        let part = pixels(png).zip(pixels(viewport)).filter(|&(png, _)| (png != background) == is_drawn);
        let (all, differing) = part.fold((0, 0), |(all, differing), (png, shown)| {
            (all + 1, differing + usize::from(png != shown && !is_near(png, shown, 2)))
        });
        differing * 100 <= all * percent
    })
}

#[test]
fn a_lesson_is_broken_mended_saved_and_sent() {
    let screen = Screen::start();
    let mut real = Real::start(&screen, None);
    let whole = real.png_of(&in_repository("presets/2e-two-triangles.ron"));
    real.click("Lessons");
    real.type_line("two-triangles");
    real.twin.type_keys("two-triangles");
    real.twin.key(egui::Key::Enter);
    real.expect("the lesson", &whole);

    real.enter("a_position stride", "8");
    assert!(!looks_like(&real.viewport(), &whole), "the wrong stride changed nothing");
    real.enter("a_position stride", "5 * 4");
    real.expect("the mended picture", &whole);

    // An edit that stays, so that the file cannot pass by being the lesson.
    real.enter("vertices row 0 column 4", "1");
    let mine = real.viewport();
    assert!(!looks_like(&mine, &whole));
    let saved = screen.home.path().join("mine.ron");
    real.choose_path(&saved, |real| real.window.send(&["key", "ctrl+s"]));
    poll("the saved file", || saved.exists().then_some(()));
    drop(real);

    let other_screen = Screen::start();
    let received = other_screen.home.path().join("received.ron");
    fs::copy(&saved, &received).unwrap();
    drop(screen);
    let friend = Real::start(&other_screen, Some(&received));
    let png = friend.png_of(&received);
    friend.expect("the received picture", &png);
    assert!(looks_like(&mine, &png));
    // The first corner is now magenta, and weighs 0.7 here beside 0.2 of green and 0.1 of blue.
    assert!(is_near(color_at(&png, [0.25, 0.1]), [179, 51, 204], 4));
}

/// Weston shows its screen in a window of the X server, and the program knows of no display but Weston.
#[test]
fn under_wayland_it_draws_takes_input_and_saves() {
    let screen = Screen::start();
    let (home, options) =
        (screen.home.path(), "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so");
    let [file, expected] = ["work.ron", "expected.ron"].map(|name| home.join(name));
    let edited = TRIANGLE.replace("0.0, 0.5,", "0.0, 0.875,");
    fs::write(&file, TRIANGLE).unwrap();
    fs::write(&expected, &edited).unwrap();
    // Under Wayland a program repeats keys itself, and on a busy machine a release comes late.
    fs::write(home.join("weston.ini"), "[keyboard]\nrepeat-rate=0\n").unwrap();
    let mut weston = screen.command("/usr/bin/weston");
    weston.args(options.split(' ')).args(["--width=1440", "--height=900", "--socket=wayland"]);
    weston.env("XDG_CONFIG_HOME", home);
    let mut window = screen.launch(weston.env("XDG_RUNTIME_DIR", home).stderr(Stdio::null()));
    poll("Weston's socket", || home.join("wayland").exists().then_some(()));
    let mut program = isolated(VERTEXLAB, home);
    program.arg(&file).env("XDG_RUNTIME_DIR", home).env("WAYLAND_DISPLAY", "wayland");
    // From here on, it is the program that must come to rest after each click and key.
    let _weston = std::mem::replace(&mut window.process, Process(program.spawn().unwrap()));

    let mut real = Real { window, twin: Lab::new() };
    real.twin.open(&file);
    real.expect("the preset", &real.png_of(&file));
    // Weston moves its pointer by the X pointer's steps, so the two must first meet in a corner.
    real.window.xdotool(&["mousemove", "0", "0", "mousemove", "700", "20"]);
    real.enter("vertices row 0 column 1", "0.875");
    real.expect("the edit", &real.png_of(&expected));
    real.key("ctrl+s");
    poll("the save", || (fs::read_to_string(&file).unwrap() == edited).then_some(()));
}

#[test]
fn the_viewport_shows_the_colours_of_the_png() {
    let folder = tempfile::tempdir().unwrap();
    // Mid tones would show a gamma step, and alpha would let the pane through.
    let translucent = folder.path().join("translucent.ron");
    let text = triangle_colored("", "vec4(v_color, 0.25)");
    fs::write(&translucent, text.replace("format: 1,", "format: 1, clear: (0.2, 0.5, 0.7, 0.5),")).unwrap();
    let cases = ["byte-colours", "doubler", "indexed"]
        .map(|name| in_repository(&format!("tests/cases/correct/{name}.ron")));
    for preset in cases.iter().chain([&translucent]) {
        // The window would remember that the overlays were switched off.
        let screen = Screen::start();
        let mut real = Real::start(&screen, Some(preset));
        // Under a depth test only the axes start out on.
        let overlays = ["Axes overlay", "Edges overlay", "Vertices overlay"];
        for overlay in &overlays[..if preset.ends_with("doubler.ron") { 1 } else { 3 }] {
            real.click(overlay);
        }
        let png = real.png_of(preset);
        poll(&preset.display().to_string(), || is_same(&png, &real.viewport()).then_some(()));
    }
}

/// Whether the work that would be offered after a crash holds this text.
fn is_kept(screen: &Screen, part: &str) -> bool {
    let mut kept = fs::read_dir(screen.home.path().join("vertexlab/unsaved")).into_iter().flatten().flatten();
    kept.any(|entry| {
        let is_whole = !entry.file_name().to_string_lossy().starts_with('.');
        is_whole && fs::read_to_string(entry.path()).is_ok_and(|text| text.contains(part))
    })
}

#[test]
fn being_killed_in_the_middle_of_a_save_loses_nothing() {
    let (screen, folder) = (Screen::start(), tempfile::tempdir().unwrap());
    let (file, old) = (folder.path().join("work.ron"), format!("{TRIANGLE}// {}", "long ".repeat(400_000)));
    let new = old.replace("0.0, 0.5,", "0.0, 0.875,");
    fs::write(&file, &old).unwrap();
    let mut real = Real::start(&screen, Some(&file));
    real.enter("vertices row 0 column 1", "0.875");
    poll("the work to be kept", || is_kept(&screen, "0.875").then_some(()));
    real.window.send(&["key", "ctrl+s"]);
    poll("the save to begin", || {
        let has_ended = fs::metadata(&file).unwrap().len() != old.len() as u64;
        (has_ended || fs::read_dir(folder.path()).unwrap().count() > 1).then_some(())
    });
    drop(real);
    let found = fs::read_to_string(&file).unwrap();
    assert!(found == new || (found == old && is_kept(&screen, "0.875")), "{} bytes are left", found.len());
}

#[test]
fn unsaved_work_survives_being_killed() {
    let screen = Screen::start();
    let (file, expected) = (screen.home.path().join("work.ron"), screen.home.path().join("expected.ron"));
    let edited = TRIANGLE.replace("0.0, 0.5,", "0.0, 0.875,");
    fs::write(&file, TRIANGLE).unwrap();
    fs::write(&expected, &edited).unwrap();

    let mut real = Real::start(&screen, Some(&file));
    let png = real.png_of(&expected);
    real.enter("vertices row 0 column 1", "0.875");
    real.expect("the edit", &png);
    poll("the work to be kept", || is_kept(&screen, "0.875").then_some(()));
    drop(real);
    assert_eq!(fs::read_to_string(&file).unwrap(), TRIANGLE);

    let real = Real::start(&screen, None);
    assert!(!looks_like(&real.viewport(), &png), "the work came back unasked");
    real.key("Return");
    assert!(!looks_like(&real.viewport(), &png), "restored work was drawn unasked");
    // The twin has restored nothing, so it does not know the button.
    real.window.click(real.twin.widget("The picture").rect().center() + egui::vec2(0.0, 10.0));
    real.expect("the restored work", &png);
    real.key("ctrl+s");
    poll("the save", || (fs::read_to_string(&file).unwrap() == edited).then_some(()));
}

/// The harness stops the cursor's blinking itself, so only the real window can show this.
#[test]
fn a_focused_editor_does_not_repaint() {
    let screen = Screen::start();
    let mut real = Real::start(&screen, None);
    real.click("Vertex shader");
    poll("a second and a half with no repaint", || {
        real.window.mark();
        sleep(Duration::from_millis(1500));
        (!real.window.has_repainted()).then_some(())
    });
    let before = real.viewport();
    real.key("at");
    assert!(real.viewport() != before, "the editor had no focus, or a stray @ brought no banner");
}

#[test]
fn a_folder_of_answers_is_graded_by_the_exercise_as_it_stands() {
    let screen = Screen::start();
    let class = screen.home.path().join("class");
    let (file, (task, shader)) = (class.join("task.ron"), crate::files::with_shader_file("../library.frag"));
    fs::create_dir(&class).unwrap();
    fs::write(&file, &task).unwrap();
    fs::write(screen.home.path().join("library.frag"), shader).unwrap();
    fs::write(class.join("a.ron"), TRIANGLE).unwrap();
    fs::write(class.join("b.ron"), task.replace("0.0, 0.5,", "0.0, 0.875,")).unwrap();
    fs::write(class.join("marks.csv"), "the teacher's own").unwrap();

    let mut real = Real::start(&screen, Some(&file));
    real.enter("vertices row 0 column 1", "0.875");
    real.click("File");
    real.choose_path(&class, |real| {
        real.window.point_at(real.twin.widget("Grade a folder of answers…").rect().center());
        real.window.send(&["click", "1"]);
    });
    poll("the report", || class.join("marks2.html").exists().then_some(()));
    let marks = fs::read_to_string(class.join("marks2.csv")).unwrap();
    assert!(marks.contains("a.ron,fail") && marks.contains("b.ron,pass"), "{marks}");
    assert!(!marks.contains("task.ron"), "the exercise is no answer: {marks}");
    assert_eq!(fs::read_to_string(class.join("marks.csv")).unwrap(), "the teacher's own");
}

#[test]
fn the_projectors_close_button_closes_only_that_window() {
    let screen = Screen::start();
    let (real, x) = (Real::start(&screen, None), &screen.connection);
    let projector = || {
        let windows = x.query_tree(x.setup().roots[0].root).unwrap().reply().unwrap().children;
        windows.into_iter().find(|&id| {
            let name = x.get_property(false, id, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 64).unwrap().reply();
            name.is_ok_and(|name| name.value == b"Picture")
        })
    };
    let pane = real.viewport();
    real.window.send(&["key", "F7"]);
    let id = poll("the projector", projector);

    // What a window manager sends for the button.
    let [protocols, delete] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"]
        .map(|name| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom);
    let message = ClientMessageEvent::new(32, id, protocols, [delete, 0, 0, 0, 0]);
    x.send_event(false, id, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    poll("the projector to close", || projector().is_none().then_some(()));
    poll("the picture to fill its pane again", || is_same(&real.viewport(), &pane).then_some(()));
}

const NO_EGL: (&str, &str) = ("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json");

#[test]
fn the_window_answers_and_closes_whatever_holds_the_driver_up() {
    let screen = Screen::start();
    let settings = if is_under_wine() { &[None][..] } else { &[None, Some(NO_EGL)] };
    for (file, environment) in
        freezes::files().iter().flat_map(|file| settings.iter().map(move |own| (file, *own)))
    {
        let mut window = screen.launch(screen.command(window_program()).arg(file).envs(environment));
        poll("the first frame", || (window.pixel([0, 0]) != BLACK).then_some(()));
        sleep(Duration::from_millis(700));
        let heading = || window.grab([10, 45], [70, 20]);
        let before = heading();
        window.send(&["key", "F2"]);
        poll("the gallery", || (heading() != before).then_some(()));
        window.send(&["key", "Escape"]);
        poll("the gallery to close", || (heading() == before).then_some(()));
        window.send(&["key", "ctrl+q"]);
        assert!(poll("the program to end", || window.process.0.try_wait().unwrap()).success());
        poll("its children to end", || (screen.processes().count() == 0).then_some(()));
    }
}

#[test]
fn with_no_egl_a_hidden_window_gives_the_same_picture_and_the_same_findings() {
    let screen = Screen::start();
    let file = in_repository("tests/cases/correct/indexed.ron");
    let window = screen.launch(screen.command(window_program()).arg(&file).envs([NO_EGL]));
    let mut real = Real { twin: Lab::start(window.size.map(|side| side as f32), 1.0, None), window };
    real.twin.open(&file);
    real.expect("the preset", &real.png_of(&file));

    let mut check = screen.command(VERTEXLAB);
    check
        .arg("check")
        .arg(in_repository("tests/cases/freezes/slow-and-mistaken.ron"))
        .args(["--size", "16x16"]);
    let [with, without] = [None, Some(NO_EGL)].map(|environment| check.envs(environment).output().unwrap());
    assert!(with.status.code() == Some(1) && with == without, "{with:?}\n{without:?}");
}

#[test]
fn with_no_display_it_says_so() {
    let home = tempfile::tempdir().unwrap();
    let output = isolated(VERTEXLAB, home.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{said}");
    assert!(said.contains("no display") && said.contains("vertexlab render"), "{said}");
    assert!(!said.contains("panicked"), "{said}");
}
