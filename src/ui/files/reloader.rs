//! Keeps the open document in step with what other programs write to its files.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use egui::Context;

use super::loader::Loader;
use crate::{
    document::{Change, Document, Part, Watcher},
    preset::LoadError,
    ui::{
        Workbench,
        input::has_key,
        job::{Access, Job},
        widgets,
    },
};

/// A question takes the keyboard away, so it waits for this long a pause in typing.
const TYPING_PAUSE_SECONDS: f64 = 1.5;

/// What a file holds that is new, or why it cannot be taken in.
type Look = Result<Option<Change>, LoadError>;

#[derive(Default)]
pub struct Reloader {
    watcher: Watcher,
    /// A large preset's file is read on another thread, and compared there with a snapshot.
    looking: Option<Job<(Document, Look)>>,
    pub loader: Loader,
    /// Why a file on the disk is not what the window shows.
    troubles: BTreeMap<Part, String>,
    /// What the user has been asked about, since one save can be heard of twice.
    asked: BTreeMap<Part, Change>,
    /// What has yet to be asked about, and the earliest time to ask.
    put_off: BTreeSet<Part>,
    ask_at: f64,
}

/// The names of the files that were taken in, and the changes that would replace edits made here.
#[derive(Default)]
pub struct Reloaded {
    pub reloaded: Vec<String>,
    pub conflicts: Vec<(Part, String)>,
}

impl Reloader {
    pub fn follow(&mut self, ctx: &Context, bench: &mut Workbench) -> Reloaded {
        let parts = bench.document().parts();
        self.troubles.retain(|part, _| parts.iter().any(|(other, _)| other == part));
        let (mut changes, mut conflicts) = (Vec::new(), Vec::new());
        let now = ctx.input(|input| input.time);
        if has_key(ctx) {
            self.ask_at = now + TYPING_PAUSE_SECONDS;
        }
        let may_ask = now >= self.ask_at;
        let mut touched = self.watcher.touched(waker(ctx), parts);
        if may_ask {
            touched.append(&mut self.put_off);
        }
        self.loader.is_touched |= touched.iter().any(|part| matches!(part, Part::Asset(_)));
        for (part, look) in self.look_at(ctx, bench.document(), touched) {
            match self.note_trouble(&part, look) {
                Some(change) if bench.document().conflicts_with(&change) => {
                    self.troubles.insert(part.clone(), format!("Not reloaded: {change} is edited here too"));
                    if !may_ask {
                        self.put_off.insert(part);
                    } else if self.asked.insert(part.clone(), change.clone()).as_ref() != Some(&change) {
                        conflicts.push((part, change.to_string()));
                    }
                }
                change => {
                    self.asked.remove(&part);
                    changes.extend(change);
                }
            }
        }
        if !self.put_off.is_empty() {
            ctx.request_repaint_after(Duration::from_secs_f64(self.ask_at - now));
        }
        Reloaded {
            reloaded: [reload(ctx, bench, changes), self.loader.follow(ctx, bench)].concat(),
            conflicts,
        }
    }

    /// Takes these files as they are now, whatever was edited here. Gives their names.
    pub fn take(&mut self, ctx: &Context, bench: &mut Workbench, parts: &[(Part, String)]) -> Vec<String> {
        let changes = parts
            .iter()
            .filter_map(|(part, _)| self.note_trouble(part, bench.document().look_at(part)))
            .collect();
        reload(ctx, bench, changes)
    }

    pub fn trouble(&self) -> Option<&str> {
        self.troubles
            .values()
            .chain(&self.watcher.failure)
            .next()
            .map(String::as_str)
            .or(self.loader.trouble())
    }

    /// Gives what can be told by now.
    fn look_at(
        &mut self,
        ctx: &Context,
        document: &Document,
        mut parts: BTreeSet<Part>,
    ) -> Vec<(Part, Look)> {
        let mut looks = Vec::new();
        if let Some(result) = self.looking.as_ref().and_then(Job::result) {
            self.looking = None;
            match result {
                // It was saved here meanwhile, so what was read may be gone.
                Ok((snapshot, _)) if !document.has_same_file(&snapshot) => _ = parts.insert(Part::Preset),
                _ if parts.contains(&Part::Preset) => {}
                Ok((_, look)) => looks.push((Part::Preset, look)),
                Err(why) => looks.push((Part::Preset, Err(why.to_string().into()))),
            }
        }
        if !document.is_small() && parts.remove(&Part::Preset) {
            let snapshot = document.snapshot();
            self.looking = Some(Job::start(ctx, Access::Reads, move |_| {
                let look = snapshot.look_at(&Part::Preset);
                Ok((snapshot, look))
            }));
        }
        self.looking.take_if(|_| parts.contains(&Part::Preset));
        looks.extend(parts.into_iter().map(|part| (part.clone(), document.look_at(&part))));
        looks
    }

    fn note_trouble(&mut self, part: &Part, look: Look) -> Option<Change> {
        self.troubles.remove(part);
        look.unwrap_or_else(|why| {
            self.troubles.insert(part.clone(), not_reloaded(&why));
            None
        })
    }
}

fn reload(ctx: &Context, bench: &mut Workbench, changes: Vec<Change>) -> Vec<String> {
    let names = changes.iter().map(Change::to_string).collect();
    if !changes.is_empty() {
        widgets::forget_typing(ctx);
        bench.change(|document| document.reload(changes));
        // The files that they name for the first time have yet to be watched.
        ctx.request_repaint();
    }
    names
}

pub fn not_reloaded(why: &LoadError) -> String {
    format!("Not reloaded: {}", why.to_string().replace('`', ""))
}

pub fn waker(ctx: &Context) -> impl Fn(Duration) + use<> {
    let ctx = ctx.clone();
    move |wait| ctx.request_repaint_after(wait)
}
