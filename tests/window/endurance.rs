//! Seeded random use of whatever the panes show, with undos and changes of lesson.
//!
//! `CHANGES=100000 scripts/test --release --test window endurance` is the long run; `SEED` gives another.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    env, fs,
    path::PathBuf,
    process::Command,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    sync::mpsc,
    thread,
    time::Duration,
};

use egui::{Event, Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use vertexlab::{
    explain::{Finding, explain},
    gpu::Audit,
    scene::{Moment, Problem, Scene},
    trace::Trace,
};

use crate::support::*;

const ACTIONS_A_LESSON: usize = 100;

const TYPED: [&str; 16] =
    ["0", "1", "2", "3", "7", "12", "-1", "0.5", "1e39", "NaN", "99999999999", "", "é", "}", ";", "a_color"];

struct User {
    lab: Lab,
    dice: TestRng,
    /// The edits, undos, redos and changes of lesson so far. Much else that is done changes nothing.
    changes: usize,
    /// Copies of the built-in ones.
    lessons: Vec<PathBuf>,
}

impl User {
    fn new(seed: u8) -> Self {
        let lab = Lab::start([1280.0, 720.0], 1.0, None);
        let copy = |path: PathBuf, folder: &str| {
            let name = format!("{folder}/{}", path.file_name().unwrap().display());
            lab.write(&name, &fs::read_to_string(&path).unwrap())
        };
        fs::read_dir(in_repository("shaders"))
            .unwrap()
            .for_each(|entry| _ = copy(entry.unwrap().path(), "shaders"));
        let lessons = presets_in("presets").into_iter().map(|path| copy(path, "presets")).collect();
        Self { lab, dice: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]), changes: 0, lessons }
    }

    fn some_lesson(&mut self) -> PathBuf {
        let index = self.below(self.lessons.len());
        self.lessons[index].clone()
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.next_u32() as usize % count
    }

    fn frames(&mut self, events: impl IntoIterator<Item = Event>) {
        let before = self.lab.preset();
        self.lab.harness.input_mut().events.extend(events);
        self.lab.harness.step();
        self.changes += usize::from(self.lab.preset() != before);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.frames([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            pressed,
            button: egui::PointerButton::Primary,
            modifiers: Modifiers::NONE,
        };
        self.frames([Event::PointerMoved(from)]);
        if from != to {
            self.frames([button(from, true)]);
            self.frames([Event::PointerMoved(to)]);
        }
        self.frames((from == to).then(|| button(from, true)).into_iter().chain([button(to, false)]));
    }

    /// Anything below the menu bar, which is where files are written from.
    fn some_widget(&mut self) -> Pos2 {
        let is_widget = |role| {
            !matches!(
                role,
                Role::Label | Role::Heading | Role::TextRun | Role::GenericContainer | Role::Unknown
            )
        };
        let nodes = self
            .lab
            .harness
            .root()
            .children_recursive()
            .filter(|node| is_widget(node.accesskit_node().role()));
        let named =
            nodes.filter(|node| node.accesskit_node().label().is_some_and(|name| !name.starts_with("Next")));
        let places: Vec<_> = named.map(|node| node.rect()).filter(|rect| rect.top() > 40.0).collect();
        // Dragged tabs can end up hiding every pane.
        if places.len() < 10 {
            self.lab.choose(&["View", "Reset the panes"]);
            return Pos2::ZERO;
        }
        let rect = places[self.below(places.len())];
        rect.lerp_inside(vec2(0.1 + self.below(9) as f32 / 10.0, 0.1 + self.below(9) as f32 / 10.0))
    }

    /// Takes a number up and down with the arrow keys, an edit to each frame.
    fn nudge(&mut self) {
        let cells = self
            .lab
            .harness
            .root()
            .children_recursive()
            .filter(|node| node.accesskit_node().role() == Role::TextInput);
        let places: Vec<Pos2> = cells.map(|node| node.rect().center()).collect();
        let Some(&place) = places.get(self.below(places.len().max(1))) else { return };
        self.drag(place, place);
        for _ in 0..self.below(24) {
            let key = [Key::ArrowUp, Key::ArrowDown][self.below(2)];
            self.press(Modifiers::NONE, key);
        }
    }

    fn act(&mut self) {
        let (place, typed) = (self.some_widget(), TYPED[self.below(TYPED.len())]);
        match self.below(25) {
            0..=2 => self.press(Modifiers::COMMAND, Key::Z),
            3 => self.press(Modifiers::COMMAND, Key::Y),
            4 => self.press(
                Modifiers::NONE,
                [Key::PageDown, Key::PageUp, Key::Escape, Key::Backspace][typed.len() % 4],
            ),
            5..=7 => {
                let by = vec2(self.below(120) as f32 - 60.0, self.below(20) as f32 - 10.0);
                self.drag(place, place + by);
            }
            8..=12 => self.drag(place, place),
            13..=17 => self.nudge(),
            _ => {
                self.drag(place, place);
                self.close_dialogs();
                self.frames([Event::Text(typed.to_owned())]);
                self.press(Modifiers::NONE, Key::Enter);
            }
        }
        self.close_dialogs();
    }

    /// A dialog may offer to save, and opens a frame or two after its button.
    fn close_dialogs(&mut self) {
        self.lab.harness.run_steps(2);
        while self.lab.harness.ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            self.press(Modifiers::NONE, Key::Escape);
        }
    }

    fn undo_everything(&mut self) {
        self.press(Modifiers::NONE, Key::Escape);
        while self.lab.harness.state().bench().document().history().can_undo() {
            self.press(Modifiers::COMMAND, Key::Z);
        }
    }
}

fn audit(lab: &Lab, highest_name: u32) -> Audit {
    lab.harness.state().bench().with_driver(move |driver| driver.audit(highest_name)).unwrap().unwrap()
}

/// What saving would write: the preset, and its shader files.
fn stored(lab: &Lab) -> Vec<String> {
    let preset = lab.preset();
    let shaders = preset.files.values().flatten().map(|text| text.to_string());
    shaders.chain([vertexlab::preset::write(&preset)]).collect()
}

/// Counts what the window's process holds.
struct Counting;

static HELD_BYTES: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator as it came.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD_BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

fn resident_megabytes() -> usize {
    fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse::<usize>().unwrap() / 256
}

fn number(name: &str, usual: usize) -> usize {
    env::var(name).map_or(usual, |text| text.parse().unwrap())
}

#[test]
fn random_use_breaks_nothing_leaks_nothing_and_can_all_be_undone() {
    let (changes, seed): (usize, usize) = (number("CHANGES", 500), number("SEED", 1));
    let mut user = User::new(seed as u8);
    let mut memory = Vec::new();
    while user.changes < changes {
        let round = memory.len();
        let lesson = &user.some_lesson();
        user.lab.open(lesson);
        user.changes += 1;
        assert_eq!(user.lab.file().as_ref(), Some(lesson), "in round {round}");
        let (mut file, mut first) = (user.lab.file(), stored(&user.lab));
        user.lab.choose(&["View", "Reset the panes"]);
        user.press(Modifiers::COMMAND, Key::P);
        for _ in 0..ACTIONS_A_LESSON {
            user.act();
            // The panes also lead to other lessons.
            while user.lab.harness.state().is_waiting() {
                user.lab.settle();
            }
            if user.lab.file() != file {
                (file, first) = (user.lab.file(), stored(&user.lab));
            }
            assert_eq!(audit(&user.lab, 0).errors, [""; 0], "in round {round}, on {}", lesson.display());
        }
        user.undo_everything();
        assert_eq!(stored(&user.lab), first, "in round {round}, on {}", lesson.display());
        assert!(!user.lab.is_edited(), "in round {round}, on {}", lesson.display());
        memory.push(HELD_BYTES.load(Relaxed) >> 10);
        if round % 20 == 0 {
            let (done, resident) = (user.changes, resident_megabytes());
            eprintln!("{done} changes, {} KiB held, {resident} MiB resident", memory[round]);
        }
    }
    // Spare programs and their instrumented copies are kept, but only so many.
    let objects = audit(&user.lab, 20 * (changes + memory.len() * ACTIONS_A_LESSON) as u32).objects;
    eprintln!("{} rounds, {objects} OpenGL objects", memory.len());
    assert!((5..200).contains(&objects), "{objects} objects");
    // A short run shares its process with other tests, and has not yet filled the caches.
    if let Some(early) = memory.get(50..100).and_then(|rounds| rounds.iter().max()) {
        let late = memory[memory.len() - 50..].iter().min().unwrap();
        assert!(*late < early + early / 4, "from {early} KiB to {late} KiB");
    }
}

/// Kills one of this process's children every so often, until it is told to stop. Gives how many.
#[cfg(target_os = "linux")]
fn kill_children(stop: mpsc::Receiver<()>, mut dice: TestRng) -> usize {
    let (folder, mut kills) = (env::current_dir().unwrap(), 0);
    while stop.recv_timeout(Duration::from_millis(dice.next_u64() % 400))
        == Err(mpsc::RecvTimeoutError::Timeout)
    {
        let ids = crate::xvfb::processes_in(&folder).flat_map(|own| own.file_name()?.to_str()?.parse().ok());
        let children: Vec<u32> = ids.filter(|&id| id != std::process::id()).collect();
        if let Some(&child) = children.get(dice.next_u32() as usize % children.len().max(1)) {
            crate::xvfb::kill(child);
            kills += 1;
        }
    }
    kills
}

/// Compares what the window has with what a driver of its own gives. Says whether there was anything to compare.
#[cfg(target_os = "linux")]
fn assert_up_to_date(lab: &Lab) -> bool {
    let bench = lab.harness.state().bench();
    let (scene, mut driver) = (Scene::new(bench.shown()), driver());
    let plan = driver.plan(&scene);
    // Work that two children in a row have died of is given up, and that is said.
    let gave_up = lab.shows("The graphics driver gave no") || lab.shows("the graphics driver crashed");
    if gave_up || plan.obstacle().is_some() || plan.has_feedback() {
        return false;
    }
    let moment = bench.last_picture().unwrap().moment;
    if driver.draw(&scene, &plan, &moment).unwrap().iter().any(Problem::stops_picture) {
        return false;
    }
    assert!(lab.picture() == driver.read(), "the picture is stale: {:?}", lab.names());
    let rows: Vec<_> =
        (0..plan.draws.len()).map(|draw| Some(driver.trace(&scene, &plan, draw, &moment)?.rows())).collect();
    assert!(
        rows.is_empty() || rows.contains(&bench.trace().map(Trace::rows)),
        "the trace is stale: {:?}",
        lab.names()
    );
    if !lab.shows("Tell me what is wrong") && !lab.shows("passes every check") {
        let rules = |findings: &[Finding]| findings.iter().map(|own| own.rule.id).collect::<Vec<_>>();
        assert_eq!(
            rules(bench.findings()),
            rules(&explain(&scene, Moment { target: None, ..moment }, &mut driver))
        );
    }
    true
}

#[cfg(target_os = "linux")]
#[test]
fn killing_children_at_random_loses_nothing_and_leaves_nothing_stale() {
    const ALONE: &str = "VERTEXLAB_TEST_RUNS_ALONE";
    // Other tests have children too, so this one runs again in a process and a folder of its own.
    if env::var_os(ALONE).is_none() {
        let (folder, mut again) = (tempfile::tempdir().unwrap(), Command::new(env::current_exe().unwrap()));
        again.args(["--exact", thread::current().name().unwrap()]).env(ALONE, "").current_dir(&folder);
        let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
        return assert!(report.contains(" 1 passed"), "{report}");
    }
    let (mut user, mut kills, mut compared) = (User::new(number("SEED", 1) as u8), 0, 0);
    crate::slow::as_users_have_it(&user.lab);
    while kills < number("KILLS", 40) || compared < 5 {
        let (lesson, (stop, stopped), dice) = (user.some_lesson(), mpsc::channel(), user.dice.clone());
        let killer = thread::spawn(move || kill_children(stopped, dice));
        user.lab.open(&lesson);
        let (file, first) = (user.lab.file(), stored(&user.lab));
        (0..15).for_each(|_| user.act());
        drop(stop);
        kills += killer.join().unwrap();
        user.lab.choose(&["View", "Reset the panes"]);
        (0..2).for_each(|_| user.press(Modifiers::NONE, Key::Escape));
        if user.lab.harness.query_by_label("Pause").is_some() {
            user.lab.click("Pause");
        }
        user.lab.click("Problems");
        user.lab.rest();
        compared += usize::from(assert_up_to_date(&user.lab));
        user.undo_everything();
        assert!(user.lab.file() != file || stored(&user.lab) == first, "on {}", lesson.display());
    }
}
