//! Seeded random use of whatever the panes show, with undos and changes of lesson.
//!
//! `CHANGES=100000 scripts/test --release --test window endurance` is the long run; `SEED` gives another.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    env, fs,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use egui::{Event, Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::{Node, kittest::NodeT};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use vertexlab::gpu::Audit;

use crate::support::*;

const ACTIONS_A_LESSON: usize = 100;

const TYPED: [&str; 16] =
    ["0", "1", "2", "3", "7", "12", "-1", "0.5", "1e39", "NaN", "99999999999", "", "é", "}", ";", "a_color"];

/// Besides the cells that open a menu.
const MENUS: [&str; 6] =
    ["Add a draw", "State", "More settings", "Uniforms", "Textures", "Add a texture or a target"];

pub struct User {
    pub lab: Lab,
    pub dice: TestRng,
    /// The edits, undos, redos and changes of lesson so far. Much else that is done changes nothing.
    changes: usize,
    /// Copies of the built-in ones.
    lessons: Vec<PathBuf>,
}

impl User {
    pub fn new(seed: u8) -> Self {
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

    pub fn some_lesson(&mut self) -> PathBuf {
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

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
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

    /// Opens one of the menus that hold most of the controls, and chooses something from it.
    fn choose(&mut self) {
        let takes_cell = self.below(2) == 0;
        let is_menu = |node: &Node<'_>| {
            let node = node.accesskit_node();
            (takes_cell && node.role() == Role::ComboBox)
                || node.label().is_some_and(|name| MENUS.contains(&&*name))
        };
        let (before, [menu, item]) = (self.lab.names(), [0; 2].map(|_| self.below(1 << 20)));
        if self.click_one(is_menu, menu) {
            let is_new = |node: &Node<'_>| {
                let node = node.accesskit_node();
                node.role() == Role::Button && node.label().is_some_and(|name| !before.contains(&name))
            };
            self.click_one(is_new, item);
        }
    }

    /// As a screen reader does, which also reaches what is scrolled out of sight. Says whether there was any.
    fn click_one(&mut self, is_wanted: impl Fn(&Node<'_>) -> bool, chance: usize) -> bool {
        let wanted: Vec<_> = self.lab.harness.root().children_recursive().filter(is_wanted).collect();
        let found = wanted.get(chance % wanted.len().max(1)).map(Node::click_accesskit).is_some();
        self.frames([]);
        self.frames([]);
        found
    }

    pub fn act(&mut self) {
        let (place, typed) = (self.some_widget(), TYPED[self.below(TYPED.len())]);
        match self.below(33) {
            25.. => self.choose(),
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

    pub fn undo_everything(&mut self) {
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
pub fn stored(lab: &Lab) -> Vec<String> {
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

pub fn number(name: &str, usual: usize) -> usize {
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
            let errors = audit(&user.lab, 0).errors;
            assert!(errors.is_empty(), "{errors:?} in round {round}, on {}", stored(&user.lab).concat());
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

#[test]
fn random_choices_in_the_menus_of_a_new_preset_give_the_driver_nothing_illegal() {
    let mut user = User::new(number("SEED", 1) as u8);
    user.lab.command(Key::N);
    user.lab.click("Triangle");
    let first = stored(&user.lab);
    while user.changes < number("CHANGES", 500) / 5 {
        for _ in 0..ACTIONS_A_LESSON {
            user.choose();
            user.close_dialogs();
            let errors = audit(&user.lab, 0).errors;
            assert!(errors.is_empty(), "{errors:?} on {}", stored(&user.lab).concat());
        }
        user.undo_everything();
        assert_eq!(stored(&user.lab), first);
    }
}
