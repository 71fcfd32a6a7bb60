//! Random use while the driver's processes are killed. `KILLS` makes it longer, and `SEED` gives another.

use std::{env, process::Command, sync::mpsc, thread, time::Duration};

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use proptest::{prelude::Rng, test_runner::TestRng};
use vertexlab::{
    explain::{Finding, explain},
    scene::{Moment, Problem, Scene},
    trace::Trace,
};

use crate::{
    endurance::{User, number, stored},
    support::*,
    xvfb::{kill, processes_in},
};

/// Kills one of this process's children every so often, until it is told to stop. Gives how many.
fn kill_children(stop: mpsc::Receiver<()>, mut dice: TestRng) -> usize {
    let (folder, mut kills) = (env::current_dir().unwrap(), 0);
    while stop.recv_timeout(Duration::from_millis(dice.next_u64() % 400))
        == Err(mpsc::RecvTimeoutError::Timeout)
    {
        let ids = processes_in(&folder).flat_map(|own| own.file_name()?.to_str()?.parse().ok());
        let children: Vec<u32> = ids.filter(|&id| id != std::process::id()).collect();
        if let Some(&child) = children.get(dice.next_u32() as usize % children.len().max(1)) {
            kill(child);
            kills += 1;
        }
    }
    kills
}

/// Compares what the window has with what a driver of its own gives. Says whether there was anything to compare.
fn assert_up_to_date(lab: &Lab) -> bool {
    let bench = lab.harness.state().bench();
    let (scene, mut driver) = (Scene::new(bench.shown()), driver());
    let plan = driver.plan(&scene);
    // Work that two children in a row have died of is given up, and that is said.
    let gave_up = lab.shows("The graphics driver gave no")
        || lab.shows("the graphics driver crashed")
        || bench.findings().iter().any(|own| own.rule.id == "not-finished");
    if gave_up || plan.obstacle().is_some() || plan.has_feedback() {
        return false;
    }
    let moment = bench.last_picture().unwrap().moment;
    if driver.draw(&scene, &plan, &moment).unwrap().iter().any(Problem::stops_picture) {
        return false;
    }
    let picture = driver.read();
    let rules = |findings: &[Finding]| findings.iter().map(|own| own.rule.id).collect::<Vec<_>>();
    let broken = rules(&explain(&scene, Moment { target: None, ..moment }, &mut driver));
    // OpenGL leaves these colours undefined, so two drivers need not agree.
    if broken.iter().any(|rule| ["target-without-output", "output-type"].contains(rule)) {
        return false;
    }
    assert!(lab.picture() == picture, "the picture is stale: {:?}", lab.names());
    let rows: Vec<_> =
        (0..plan.draws.len()).map(|draw| Some(driver.trace(&scene, &plan, draw, &moment)?.rows())).collect();
    assert!(
        rows.is_empty() || rows.contains(&bench.trace().map(Trace::rows)),
        "the trace is stale: {:?}",
        lab.names()
    );
    if !lab.shows("Tell me what is wrong") && !lab.shows("passes every check") {
        assert_eq!(rules(bench.findings()), broken);
    }
    true
}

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
        // The menu and the editor take their turns first, and only then is a partly drawn picture let go.
        (0..5).for_each(|_| user.press(Modifiers::NONE, Key::Escape));
        // The clock shows only once the shaders are compiled, and the findings can catch up before a picture whose
        // process was killed.
        for _ in 0..5000 {
            if user.lab.harness.query_by_label("Pause").is_some() {
                user.lab.click("Pause");
            }
            user.lab.click("Problems");
            user.lab.rest();
            if !user.lab.harness.state().bench().is_drawing() && !user.lab.has("Pause") {
                break;
            }
            thread::sleep(Duration::from_millis(5));
        }
        compared += usize::from(assert_up_to_date(&user.lab));
        user.undo_everything();
        assert!(user.lab.file() != file || stored(&user.lab) == first, "on {}", lesson.display());
    }
}
