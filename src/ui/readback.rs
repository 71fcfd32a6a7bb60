//! The bytes that the GPU has written, fetched for as long as some pane shows them.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc, time::Duration};

use super::{
    painter::Painter,
    scheduler::{Derived, Lane, Start},
};
use crate::scene::{Plan, Scene};

/// Up to this many bytes are fetched for every picture.
const QUICK_BYTES: usize = 256 << 10;

/// More are fetched only at this rate while the clock runs, since only the picture's driver has them.
const BYTES_PER_SECOND: f64 = 8e6;

/// They also wait for this long a pause in editing.
const PAUSE_SECONDS: f64 = 0.4;

#[derive(Clone, PartialEq)]
struct Key {
    /// The number of the picture's frame.
    frame: u64,
    draw: usize,
    buffers: BTreeSet<usize>,
    /// The revision of every buffer's data.
    data: Vec<u64>,
}

#[derive(Default)]
pub struct Readback {
    /// The written buffers that panes have asked for in this frame of the window.
    asked: RefCell<BTreeSet<usize>>,
    fetched: Derived<Key, Option<Scene>>,
    /// By the window's clock.
    fetched_at: f64,
}

impl Readback {
    /// A scene in which `buffers` are as they were just after a draw, or `None` until they have come. It may be from
    /// before the last edit, so only its buffers are of use.
    pub fn after_draw<'a>(
        &'a self,
        (scene, plan): (&'a Scene, &Plan),
        draw: usize,
        buffers: impl IntoIterator<Item = usize>,
    ) -> Option<&'a Scene> {
        let written: BTreeSet<usize> =
            buffers.into_iter().filter(|&buffer| plan.is_written(buffer)).collect();
        if written.is_empty() {
            return Some(scene);
        }
        self.asked.borrow_mut().extend(&written);
        let (key, fetched) = self.fetched.last()?;
        let is_usable = key.draw == draw && key.buffers.is_superset(&written) && key.data == revisions(scene);
        fetched.as_ref().filter(|_| is_usable)
    }

    /// At the end of a frame, fetches what was asked for in it. Says whether new bytes have come.
    pub fn update(
        &mut self,
        lane: &Lane,
        (scene, plan): (&Arc<Scene>, &Arc<Plan>),
        painter: &Painter,
        (draw, is_playing): (usize, bool),
    ) -> bool {
        let mut buffers = self.asked.take();
        // A later pane may have edited the preset.
        buffers.retain(|&buffer| plan.is_written(buffer));
        let Some(shown) = painter.shown.as_ref().filter(|_| !buffers.is_empty()) else {
            self.fetched.clear();
            return false;
        };
        let bytes: usize = buffers.iter().map(|&buffer| scene.buffers()[buffer].bytes().len()).sum();
        let key = Key { frame: shown.frame.number, draw, buffers, data: revisions(scene) };
        let is_resting =
            self.fetched.last().is_some_and(|(last, _)| Key { frame: key.frame, ..last.clone() } == key)
                && lane.now() < self.fetched_at + bytes as f64 / BYTES_PER_SECOND;
        let start = match () {
            () if !painter.is_fresh() => Start::NotYet,
            () if bytes <= QUICK_BYTES => Start::Now,
            () if !is_playing => Start::WhenStill(PAUSE_SECONDS),
            () if is_resting => Start::NotYet,
            () => Start::AfterEdits(PAUSE_SECONDS),
        };
        // Taken in first, or the next fetch would begin before the rest that this one earns.
        let has_come = self.fetched.receive(Duration::ZERO) || {
            let (scene, plan, moment) = (Arc::clone(scene), Arc::clone(plan), shown.moment);
            self.fetched.update(lane, key, start, move |driver, key| {
                let after = driver.after_draw(&scene, &plan, &moment, key.draw, key.buffers.iter().copied());
                driver.loss().is_none().then_some(after)
            })
        };
        if has_come {
            self.fetched_at = lane.now();
        }
        has_come
    }
}

fn revisions(scene: &Scene) -> Vec<u64> {
    scene.buffers().iter().map(|numbers| numbers.revision()).collect()
}
