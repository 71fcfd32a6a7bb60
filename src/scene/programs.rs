//! What the driver has said of each program, and which program each draw gets.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Plan, Program, Scene};
use crate::{
    glsl::{Build, Interface, Message, Severity, Sources},
    preset::limits,
};

/// Builds that no draw uses any more are kept for a while, since an undo or a trial often returns to one.
const SPARE_BUILDS: usize = 16;

#[derive(Default)]
pub struct Programs {
    builds: HashMap<Sources, Arc<Build>>,
    /// Each draw's program in the last plan.
    last: Vec<Program>,
}

impl Programs {
    /// The shaders that must be compiled before [`Self::plan`], each once.
    pub fn missing<'a>(&self, all: impl Iterator<Item = &'a Sources>) -> Vec<Sources> {
        let mut seen = HashSet::new();
        all.filter(|&sources| !self.builds.contains_key(sources) && seen.insert(sources)).cloned().collect()
    }

    pub fn add(&mut self, build: Arc<Build>) {
        self.builds.insert(build.sources.clone(), build);
    }

    /// The next scene is no edit of the last one, so no last good program may stand in for its own.
    pub fn start_afresh(&mut self) {
        self.last.clear();
    }

    pub fn plan(&mut self, scene: &Scene) -> Plan {
        let program =
            |draw| if draw < limits::DRAWS { self.program(scene, draw) } else { Program::default() };
        let programs: Vec<Program> = (0..scene.preset().draws.len()).map(program).collect();
        let used = programs.iter().flat_map(|program| program.working.iter().chain([&program.latest]));
        let used: HashSet<*const Build> = used.map(Arc::as_ptr).collect();
        let has_room = self.builds.len() <= used.len() + SPARE_BUILDS;
        // What the driver did not get through is tried again when it next comes up.
        self.builds
            .retain(|_, build| used.contains(&Arc::as_ptr(build)) || (has_room && build.abandoned.is_none()));
        self.last.clone_from(&programs);
        Plan::new(scene, programs)
    }

    /// Works out what to draw with the programs of the last plan, if that had as many draws.
    pub fn plan_with_last(&self, scene: &Scene) -> Plan {
        let count = scene.preset().draws.len();
        let programs = Some(self.last.clone()).filter(|programs| programs.len() == count);
        Plan::new(scene, programs.unwrap_or_else(|| vec![Program::default(); count]))
    }

    pub fn forget_abandoned(&mut self) {
        self.builds.retain(|_, build| build.abandoned.is_none());
    }

    fn program(&self, scene: &Scene, draw: usize) -> Program {
        let latest = match scene.sources(draw) {
            Ok(sources) if sources.stages.is_empty() => {
                let latest = Arc::new(Build { interface: Some(Interface::default()), ..Build::default() });
                return Program { latest, working: None };
            }
            Ok(sources) => self.builds.get(&sources).cloned().unwrap_or_default(),
            Err((stage, why)) => {
                let text = why.to_string();
                let message = Message { severity: Severity::Error, stage: Some(stage), line: None, text };
                Arc::new(Build { messages: vec![message], ..Build::default() })
            }
        };
        if latest.interface.is_some() {
            return Program { working: Some(Arc::clone(&latest)), latest };
        }
        // A draw is known by its shaders where it moved, and by its place where they were edited.
        let moved = self.last.iter().find(|before| Arc::ptr_eq(&before.latest, &latest));
        let edited = self.last.get(draw).filter(|_| self.last.len() == scene.preset().draws.len());
        Program { working: moved.or(edited).and_then(|before| before.working.clone()), latest }
    }
}
