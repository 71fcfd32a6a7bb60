//! The window's jobs, each from the gesture until the picture, the trace and the findings have caught up.
//!
//! They run in the tests' harness, which lays every pane out but paints none, in a process of their own.

use std::{
    path::Path,
    sync::{Arc, Mutex},
    thread::sleep,
    time::{Duration, Instant},
};

use egui::{Key, Modifiers};

use super::{Costs, peak_mebibytes, watched};
use crate::{lab::Lab, table::milliseconds};

pub const ROLE: &str = "--growth-window";

/// Says whether the input has anything to do it with.
type Job = fn(&mut Lab) -> bool;

const JOBS: [(&str, Job); 9] = [
    ("panes", |lab| {
        lab.choose(&["Vertices", "GL calls", "Uniforms", "Memory"]);
        true
    }),
    ("pixel", |lab| {
        lab.click("The picture");
        true
    }),
    ("step", |lab| lab.preset().steps.first().inspect(|_| lab.key(Key::PageDown)).is_some()),
    ("number", |lab| {
        let cell = lab.names().into_iter().find(|name| name.ends_with(" column 1"));
        let is_typed = lab.preset().buffers[0].data.text().is_some();
        cell.filter(|_| is_typed).inspect(|cell| lab.enter(cell, "0.123")).is_some()
    }),
    ("shader", |lab| {
        let editor =
            lab.names().into_iter().find(|name| ["Vertex shader", "Fragment shader"].contains(&&**name));
        lab.widget(&editor.unwrap()).focus();
        lab.settle();
        lab.command(Key::End);
        lab.type_keys(" ");
        true
    }),
    ("undo", |lab| {
        lab.command(Key::Z);
        true
    }),
    ("save", |lab| {
        lab.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        write(lab, "saved.ron", "saved.ron")
    }),
    ("pack", |lab| {
        choose(lab, "Share", "Save as one file…");
        write(lab, "packed.ron", "packed.ron")
    }),
    ("export", |lab| {
        choose(lab, "Export", "WebGL 2 page…");
        write(lab, "page", "page/index.html")
    }),
];

pub fn measure(home: &Path, file: &str) -> Costs {
    let output = watched(&std::env::current_exe().unwrap(), home).args([ROLE, file]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut costs: Costs = serde_json::from_slice(&output.stdout).unwrap();
    costs.push(peak_mebibytes(home));
    costs
}

/// Prints the costs, in the process that [`measure`] starts.
pub fn run(file: &str) {
    let mut lab = Lab::new();
    lab.harness.state().bench().set_patience(Duration::from_millis(20));
    catch_up(&mut lab);
    let longest_frame = watch_frames(&lab.harness.ctx);
    let mut time = |name: &str, job: &dyn Fn(&mut Lab) -> bool| {
        let start = Instant::now();
        let cost = job(&mut lab).then(|| {
            catch_up(&mut lab);
            milliseconds(start.elapsed())
        });
        (name.to_owned(), cost)
    };
    let mut costs = vec![time("open", &|lab| {
        lab.open(&std::path::absolute(file).unwrap());
        true
    })];
    costs.extend(JOBS.map(|(name, job)| time(name, &job)));
    costs.push(("longest frame".to_owned(), Some(milliseconds(*longest_frame.lock().unwrap()))));
    println!("{}", serde_json::to_string(&costs).unwrap());
}

pub fn catch_up(lab: &mut Lab) {
    wait(lab, |lab| {
        let bench = lab.harness.state().bench();
        bench.is_settled() && !bench.is_drawing() && !bench.document().preset().draws.is_empty()
    });
}

fn wait(lab: &mut Lab, is_done: impl Fn(&Lab) -> bool) {
    let start = Instant::now();
    while !is_done(lab) {
        assert!(start.elapsed() < Duration::from_secs(300), "stuck among {:?}", lab.names());
        lab.harness.step();
        sleep(Duration::from_millis(2));
    }
}

fn choose(lab: &mut Lab, submenu: &str, item: &str) {
    lab.click("File");
    lab.click(&lab.name_with(submenu));
    lab.click(item);
}

/// Answers the dialog with a path beside the input, and waits for `result` to be there.
fn write(lab: &mut Lab, path: &str, result: &str) -> bool {
    wait(lab, |lab| lab.names().iter().any(|name| name == "Path"));
    lab.paste("Path", std::path::absolute(path).unwrap().to_str().unwrap());
    lab.key(Key::Enter);
    wait(lab, |_| Path::new(result).exists());
    true
}

/// How long the window was ever held up.
pub fn watch_frames(ctx: &egui::Context) -> Arc<Mutex<Duration>> {
    let (start, longest) = (Arc::new(Mutex::new(Instant::now())), Arc::<Mutex<Duration>>::default());
    let (own_start, own_longest) = (Arc::clone(&start), Arc::clone(&longest));
    ctx.on_begin_pass("start", Arc::new(move |_| *own_start.lock().unwrap() = Instant::now()));
    let end = move |_: &mut egui::Ui| {
        let mut longest = own_longest.lock().unwrap();
        *longest = start.lock().unwrap().elapsed().max(*longest);
    };
    ctx.on_end_pass("end", Arc::new(end));
    longest
}
