//! The picture for browsers: the WebGL export's script, or stills where that will not do.

use std::{
    collections::BTreeMap,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{add_file, entry};
use crate::{
    class::{
        bundle,
        host::Class,
        lower_priority,
        protocol::{self, Screen},
        sync::Entries,
    },
    document::assets,
    driver::Driver,
    export,
    glsl::Severity,
    grading::{escaped, thumbnail},
    preset::USUAL_SIZE,
    scene::{Moment, Plan, Png, Problem, Scene, uniforms::Uses},
};

const GROUP: &str = "page/picture";
const STILL: &str = "page/still";

/// Between two pictures, and at least as long as the last one took, since the teacher's own comes first.
const PAUSE: Duration = Duration::from_millis(100);
const STILLS_PAUSE: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(10);

/// More data than this would keep a phone waiting.
const MOST_BYTES: u64 = 12 << 20;
const STILL_SIDE: u32 = 768;

/// A script is first drawn here at this size, since a browser has no guard against a loop that never ends.
const TRIAL_SIZE: [u32; 2] = [64, 64];

pub struct Subject {
    pub scene: Arc<Scene>,
    pub screen: Screen,
    pub wants_stills: bool,
}

/// What `frame.js` takes.
#[derive(Serialize)]
struct Script {
    code: String,
    size: [u32; 2],
    moves: bool,
    /// The entry of each file that the code loads.
    files: BTreeMap<String, String>,
}

pub fn run(class: &Class, due: &mpsc::Receiver<Subject>) {
    lower_priority();
    let (mut driver, mut subject, mut last) = (Driver::default(), None, None);
    let mut has_moving_still = false;
    loop {
        match due.recv_timeout(if has_moving_still { STILLS_PAUSE } else { Duration::MAX }) {
            Ok(first) => subject = Some(due.try_iter().last().unwrap_or(first)),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
        let Some(subject @ Subject { scene, screen, wants_stills }) =
            subject.as_ref().filter(|_| class.browsers().0 > 0)
        else {
            (has_moving_still, last) = (false, None);
            continue;
        };
        let page = (screen.document, screen.step);
        let before = last.replace((page, scene.revision(), *wants_stills, screen.clock));
        if before == last && !has_moving_still {
            continue;
        }
        // As in the window, the last picture stays while a shader is broken, but not from one step to the next.
        if before.is_none_or(|(other, ..)| other != page) {
            driver.start_afresh();
        }
        let start = Instant::now();
        driver.begin(Arc::clone(&class.progress.cancelled).into());
        driver.deadline = Some((start, TIMEOUT));
        let plan = driver.plan(scene);
        let uses = Uses::of(scene, &plan, 0..plan.draws.len());
        let entries =
            draw(&mut driver, subject, &plan, uses.time || plan.has_feedback()).unwrap_or_else(|why| {
                let is_same_page = before.is_some_and(|(other, ..)| other == page);
                let mut kept = if is_same_page { class.board.group(GROUP) } else { Entries::new() };
                kept.extend([entry("problem", escaped(&why))]);
                kept
            });
        has_moving_still = uses.time
            && screen.clock.is_some_and(|clock| clock.since.is_some())
            && [STILL, protocol::SPARE_STILL].iter().any(|name| entries.contains_key(*name));
        class.board.replace(GROUP, entries);
        thread::sleep(PAUSE.max(start.elapsed()));
    }
}

fn draw(driver: &mut Driver, subject: &Subject, plan: &Plan, moves: bool) -> Result<Entries, String> {
    let Subject { scene, screen, wants_stills } = subject;
    if let Some(obstacle) = plan.obstacle() {
        let error = plan.shader_problems().find(|problem| problem.severity == Severity::Error);
        return Err(error.map_or(format!("There is no new picture, since {obstacle}."), |error| {
            let stage = error.at.shader().map(|(_, stage)| format!(" in the {} shader", stage.field()));
            let line = error.line.map(|line| format!(", line {line}"));
            format!("Error{}{}: {}", stage.unwrap_or_default(), line.unwrap_or_default(), error.message)
        }));
    }
    let size = scene.preset().fixed_size().unwrap_or(USUAL_SIZE);
    let script = (scene.bytes() <= MOST_BYTES).then(|| export::script(scene, plan).ok()).flatten();
    let script = script.filter(|(code, files)| {
        code.len() + files.iter().map(|file| file.bytes.len()).sum::<usize>() <= MOST_BYTES as usize
    });
    let needs_still = *wants_stills || script.is_none();
    let moment = Moment::new(
        if needs_still { size } else { TRIAL_SIZE },
        screen.clock.unwrap_or_default().seconds_at(protocol::now()),
    );
    let problems =
        driver.draw(scene, plan, &plan.with_short_past(moment)).map_err(|error| error.to_string())?;
    if let Some(problem) = problems.into_iter().find(Problem::stops_picture) {
        return Err(problem.message);
    }
    let mut entries = Entries::new();
    if needs_still {
        let still = thumbnail(&driver.read(), STILL_SIDE.min(size[0].max(size[1])));
        let name = if script.is_some() { protocol::SPARE_STILL } else { STILL };
        entries.insert(name.to_owned(), assets::encode(&still.png(Png::Level(3))));
    }
    if let Some((code, files)) = script {
        let add = |file: export::File| {
            let base64 = assets::encode(&file.bytes);
            (file.name, add_file(&mut entries, &bundle::digest(&base64), base64))
        };
        let files = files.into_iter().map(add).collect();
        entries.extend([entry("script", protocol::to_json(&Script { code, size, moves, files }))]);
    }
    Ok(entries)
}
