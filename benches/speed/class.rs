//! A class of 200 who all share, and each edit every 10 s. They run in this process, on the teacher's processors.

use std::{
    fs,
    path::Path,
    process::Command,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, sleep},
    time::{Duration, Instant},
};

use vertexlab::{
    class::{Follower, Host, Link, bundle, protocol::Wishes},
    course,
    document::{Document, Packer},
    preset::{self, Real},
};

use crate::{
    lab::in_repository,
    live::{hand_out, start_host},
    slow, start,
    subject::{self, FRAGMENT, Places, VERTEXLAB},
    table::{Goal, Row, median, milliseconds},
    xvfb::{Screen, Window, poll},
};

const STUDENTS: usize = 200;
const EDITING_PAUSE: Duration = Duration::from_secs(10);
const KEYS: u64 = 40;
const LECTURE: Duration = Duration::from_secs(180);

pub fn measure() -> Vec<Row> {
    let screen = Screen::start();
    let places = Places::find(&screen, None);
    let alone = median(slow::time_echoes(&open(&screen, &places), &places, KEYS));

    // The window goes on with a class that it finds in its folder.
    let screen = Screen::start();
    let link = host(Some(&screen.home.path().join("vertexlab/class"))).links[0].clone();
    let (window, began) = (open(&screen, &places), Instant::now());
    let students = Students::join(&link);
    let (in_class, deliveries) = students.while_editing(
        |_, _| {},
        || {
            sleep(EDITING_PAUSE);
            (median(slow::time_echoes(&window, &places, KEYS)), students.deliveries(&window))
        },
    );
    let early = start::megabytes(&screen);
    students.while_editing(|_, _| {}, || sleep(LECTURE.saturating_sub(began.elapsed())));
    let late = start::megabytes(&screen);
    drop((students, window));

    let row = |what: &str, unit, own, baseline, baseline_is: &str, most| Row {
        what: format!("a class of {STUDENTS}: {what}"),
        unit,
        own,
        baseline,
        baseline_is: baseline_is.to_owned(),
        goal: Goal::RatioAtMost(most),
    };
    vec![
        row("a keystroke to 95% of the students", " ms", median(deliveries), 100.0, "the budget", 1.0),
        row("the teacher's key to echo", " ms", in_class, alone, "with no class", 1.2),
        row(
            "an edit to its verdict on the wall, the longest",
            " ms",
            longest_wait(),
            2000.0,
            "the budget",
            1.0,
        ),
        row("the teacher's memory after three minutes", " MB", late, early, "after the first minute", 1.05),
    ]
}

fn typed_preset() -> String {
    subject::triangle(&FRAGMENT.replacen('\n', "\n//wwww\n", 1))
        .replace("format: 1,", r#"format: 1, title: "Typed","#)
}

/// With an exercise of the course handed out, and the preset that is typed in on show.
fn host(home: Option<&Path>) -> Host {
    let exercise = Document::open(&in_repository("presets/2d-colour-first.ron")).unwrap();
    let mut host = start_host(home);
    hand_out(&mut host, &preset::write(&exercise.self_contained(&mut Packer::default()).unwrap()));
    crate::live::show(&mut host, &typed_preset(), 0);
    host
}

/// With the caret in a comment.
fn open<'a>(screen: &'a Screen, places: &Places) -> Window<'a> {
    let file = screen.home.path().join("typed.ron");
    fs::write(&file, typed_preset()).unwrap();
    let window = screen.launch(screen.command(VERTEXLAB).arg(&file));
    window.rest();
    window.click(places.fragment_tab);
    window.click(places.editor);
    window.xdotool(&["key", "ctrl+Home", "Down", "End"]);
    window
}

/// Each with when they last had a new version of the teacher's preset ready to show.
struct Students(Vec<(Follower, Arc<Mutex<Instant>>)>);

impl Students {
    fn join(link: &Link) -> Self {
        let join = |number: usize| {
            let heard = Arc::new(Mutex::new(Instant::now()));
            let (note, wishes) = (
                Arc::clone(&heard),
                Wishes { name: number.to_string(), is_sharing: true, ..Wishes::default() },
            );
            let notify = Arc::new(move || *note.lock().unwrap() = Instant::now());
            (Follower::join(link.clone(), format!("{number:020}"), wishes, notify).unwrap(), heard)
        };
        // Real students have processors of their own, so these give way to the teacher.
        let join_all = || {
            let thread = fs::read_link("/proc/thread-self").unwrap();
            let idle =
                Command::new("chrt").args(["--idle", "--pid", "0"]).arg(thread.file_name().unwrap()).status();
            assert!(idle.unwrap().success());
            (0..STUDENTS).map(join).collect()
        };
        let students = Self(thread::scope(|scope| scope.spawn(join_all).join().unwrap()));
        poll("the exercise", || {
            students.0.iter().all(|(student, _)| student.followed().handout.is_some()).then_some(())
        });
        students
    }

    /// No two edits give the same work, and most are wrong. `edited` gets each student's number, and their edit's.
    fn while_editing<T>(&self, edited: impl Fn(usize, u64) + Sync, meanwhile: impl FnOnce() -> T) -> T {
        let (is_over, handout) =
            (AtomicBool::new(false), bundle::read(&self.0[0].0.followed().entries, "handout").unwrap());
        thread::scope(|scope| {
            scope.spawn(|| {
                let start = Instant::now();
                for count in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    let mut work = handout.clone();
                    let (stride, offsets) = [
                        (24, [16, 0]),
                        (6, [16, 0]),
                        (24, [4, 0]),
                        (24, [16, 4]),
                        (20, [0, 8]),
                        (0, [16, 0]),
                        (24, [0, 8]),
                    ][count % 7];
                    work.draws[0]
                        .attributes
                        .iter_mut()
                        .zip(offsets)
                        .for_each(|(it, offset)| (it.stride, it.offset) = (stride, offset));
                    work.values.insert("edit".into(), vec![Real(count as f64)]);
                    edited(count % STUDENTS, count as u64);
                    self.0[count % STUDENTS].0.offer(Document::untitled(&course::with_work(&handout, &work)));
                    sleep(
                        (EDITING_PAUSE * (count as u32 + 1) / STUDENTS as u32)
                            .saturating_sub(start.elapsed()),
                    );
                }
            });
            let result = meanwhile();
            is_over.store(true, Ordering::Relaxed);
            result
        })
    }

    fn deliveries(&self, window: &Window<'_>) -> Vec<f64> {
        let deliver = |_| {
            let start = Instant::now();
            subject::press(window, u32::from(b'w'));
            sleep(Duration::from_millis(700));
            let wait = |(_, heard): &(_, Arc<Mutex<Instant>>)| {
                heard.lock().unwrap().checked_duration_since(start).map_or(f64::INFINITY, milliseconds)
            };
            let mut waits: Vec<f64> = self.0.iter().map(wait).collect();
            waits.sort_by(f64::total_cmp);
            waits[STUDENTS * 95 / 100 - 1]
        };
        (0..21).map(deliver).collect()
    }
}

/// The host is in this process here, since the window's cannot be asked what it has judged.
fn longest_wait() -> f64 {
    let host = host(None);
    let (students, waiting) = (Students::join(&host.links[0]), Mutex::new(Vec::new()));
    let edited = |student: usize, edit: u64| {
        waiting.lock().unwrap().push((student.to_string(), format!("\"edit\": [{edit}]"), Instant::now()))
    };
    students.while_editing(edited, || {
        let (start, mut longest) = (Instant::now(), 0.0_f64);
        while start.elapsed() < 4 * EDITING_PAUSE {
            sleep(Duration::from_millis(20));
            let wall = host.wall();
            waiting.lock().unwrap().retain(|(name, mark, since)| {
                longest = longest.max(milliseconds(since.elapsed()));
                let verdict =
                    wall.seats.iter().find(|seat| seat.label == *name).and_then(|seat| seat.verdict.as_ref());
                !verdict
                    .is_some_and(|verdict| verdict.work["work"].contains(mark) && verdict.thumbnail.is_some())
            });
        }
        longest
    })
}
