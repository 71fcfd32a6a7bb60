//! Loads the open document's images and meshes when an edit names them or another program writes them.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use egui::Context;

use crate::{
    document::Progress,
    preset::Assets,
    ui::{
        Workbench,
        job::{Access, Job},
    },
};

/// How often the window looks at a load that is under way.
const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Loader {
    /// Whether a file may have changed since the last reload began.
    pub is_touched: bool,
    /// The revision of the last scene that had all its assets.
    complete: u64,
    running: Option<Job<Assets>>,
    /// The assets whose load the user called off, and whether they have asked for them after all.
    cancelled: BTreeSet<String>,
    is_resumed: Cell<bool>,
    /// Why an asset is not what its file holds now.
    troubles: BTreeMap<String, String>,
    /// A load that brought its thread down would only do so again.
    has_failed: bool,
}

impl Loader {
    /// Gives the names of the assets that were reloaded.
    pub fn follow(&mut self, ctx: &Context, bench: &mut Workbench) -> Vec<String> {
        let loaded = self.end().or_else(|| self.begin(ctx, bench));
        if self.running.is_some() {
            ctx.request_repaint_after(POLL);
        }
        let Some(loaded) = loaded else {
            let assets = &bench.document().preset().assets.0;
            self.troubles.retain(|name, _| assets.contains_key(name));
            self.cancelled.retain(|name| assets.contains_key(name));
            return Vec::new();
        };
        // More may be due by now, and new files have yet to be watched.
        ctx.request_repaint();
        let mut reloaded = Vec::new();
        for (name, outcome) in bench.change(|document| document.take_loaded(loaded)) {
            self.troubles.remove(&name);
            match outcome {
                Ok(()) => reloaded.push(name),
                Err(why) => drop(self.troubles.insert(name, super::reloader::not_reloaded(&why))),
            }
        }
        reloaded
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.running.as_ref().map(|job| &job.progress)
    }

    pub fn was_cancelled(&self) -> bool {
        !self.cancelled.is_empty()
    }

    /// Has what was cancelled loaded in the next frame.
    pub fn resume(&self) {
        self.is_resumed.set(true);
    }

    pub fn trouble(&self) -> Option<&str> {
        let failure = self.has_failed.then_some("Loading failed; open the preset again");
        failure.or(self.troubles.values().next().map(String::as_str))
    }

    /// What the load that was under way gave, once it has ended.
    fn end(&mut self) -> Option<Assets> {
        let result = self.running.as_ref()?.result()?;
        let is_cancelled = self.running.take()?.progress.is_cancelled();
        self.has_failed |= result.is_err();
        let loaded = result.ok()?;
        let missed = loaded.0.iter().filter(|(_, asset)| is_cancelled && asset.content.is_err());
        self.cancelled.extend(missed.map(|(name, _)| name.clone()));
        Some(loaded)
    }

    /// Gives at once what is quick to load.
    fn begin(&mut self, ctx: &Context, bench: &Workbench) -> Option<Assets> {
        let revision = bench.scene().revision();
        let may_be_due = self.complete != revision || self.is_touched || self.is_resumed.get();
        if self.running.is_some() || self.has_failed || !may_be_due {
            return None;
        }
        let document = bench.document();
        let reload = || std::mem::take(&mut self.is_touched).then(|| document.reload_due())?;
        let resume = || self.is_resumed.take().then(|| document.load_again(&self.cancelled))?;
        let Some(load) = document.load_due().or_else(reload).or_else(resume) else {
            self.complete = revision;
            return None;
        };
        for name in load.names() {
            self.cancelled.remove(name);
        }
        if load.is_small() {
            return Some(load.run(&Progress::default()));
        }
        self.running = Some(Job::start(ctx, Access::Reads, move |progress| Ok(load.run(progress))));
        None
    }
}
