//! Has new shaders compiled, while the plan goes on with the last ones.

use std::{sync::Arc, time::Duration};

use super::scheduler::{Derived, Lane, Start};
use crate::{
    glsl::{Build, Sources},
    scene::{Plan, Programs, Scene},
};

/// A quicker compile is not worth a word.
const SLOW: Duration = Duration::from_millis(250);

const TYPING_PAUSE_SECONDS: f64 = 0.5;

#[derive(Default)]
pub struct Compiler {
    programs: Programs,
    /// The scene's shaders, and those of them that the driver has not been asked about.
    sources: Vec<Option<Sources>>,
    missing: Vec<Sources>,
    builds: Derived<Vec<Sources>, Vec<Arc<Build>>>,
    waits_for_pause: bool,
}

impl Compiler {
    /// The next scene is no edit of the last one.
    pub fn start_afresh(&mut self) {
        self.programs.start_afresh();
        self.programs.forget_abandoned();
    }

    /// Says whether the scene has other shaders than the last one.
    pub fn follow(&mut self, scene: &Scene) -> bool {
        let sources: Vec<_> = scene.all_sources().collect();
        self.missing = self.programs.missing(sources.iter().flatten());
        std::mem::replace(&mut self.sources, sources) != self.sources
    }

    /// Asks for what is missing. Says whether all has now come.
    pub fn update(&mut self, lane: &Lane, is_paused: bool, is_typed: bool, is_picture_slow: bool) -> bool {
        if self.missing.is_empty() {
            self.builds.clear();
            return false;
        }
        // Each key would otherwise end one process and start another.
        self.waits_for_pause =
            is_typed && (is_picture_slow || self.builds.took() > SLOW.max(lane.patience.get()));
        let start = match (is_paused, self.waits_for_pause) {
            (true, _) => Start::NotYet,
            (_, true) => Start::AfterEdits(TYPING_PAUSE_SECONDS),
            _ => Start::Now,
        };
        self.builds.update(lane, self.missing.clone(), start, |driver, missing| {
            missing.iter().map(|sources| driver.compile(sources.clone())).collect()
        });
        self.receive(Duration::ZERO)
    }

    /// As [`Self::update`], with no new compile begun.
    pub fn receive(&mut self, patience: Duration) -> bool {
        self.builds.receive(patience);
        let Some((_, builds)) = self.builds.take() else { return false };
        self.missing.retain(|sources| builds.iter().all(|build| build.sources != *sources));
        builds.into_iter().for_each(|build| self.programs.add(build));
        self.missing.is_empty()
    }

    pub fn plan(&mut self, scene: &Scene) -> Plan {
        if self.is_waiting() { self.programs.plan_with_last(scene) } else { self.programs.plan(scene) }
    }

    /// Whether the scene has shaders that are yet to be compiled.
    pub fn is_waiting(&self) -> bool {
        !self.missing.is_empty()
    }

    pub fn is_running(&self) -> bool {
        self.builds.running_for().is_some()
    }

    pub fn is_slow(&self) -> bool {
        self.builds.running_for().is_some_and(|time| time >= SLOW)
    }

    pub fn waits_for_pause(&self) -> bool {
        self.is_waiting() && self.waits_for_pause && !self.is_running()
    }

    /// When to look again, so that a compile is seen to have become slow.
    pub fn becomes_slow_in(&self) -> Option<Duration> {
        SLOW.checked_sub(self.builds.running_for()?)
    }
}
