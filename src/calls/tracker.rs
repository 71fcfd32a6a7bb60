//! Follows one process's messages, and keeps the last frame that came with a picture.

use std::{collections::HashSet, sync::Arc};

use super::{
    Call, Mark, Message, StackFrame,
    frame::{Faults, Frame, Logged, Refused},
    history::History,
    message::FrameEnd,
    state::{Entry, Gap, State},
};
use crate::{
    counts::grouped,
    preset::limits::{self, OverLimit},
    scene::Picture,
};

/// The calls that are listed: of the set-up, and of one frame.
const MOST_LOGGED: usize = 20_000;
const MOST_STACKS: usize = 100_000;
/// Refused calls, exceptions and missing files, of each.
const MOST_FAULTS: usize = 50;
/// A program that clears its window so often without an end of the frame does not swap.
const MOST_CLEARS: usize = 100;
/// The memory is measured after so many messages, and after each large one.
const MEASURE_EVERY: u64 = 4096;

/// How far a process has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Starting,
    /// It has shown a picture that may be only a first try.
    Provisional,
    /// It is past a frame, and in the middle of another.
    Drawing,
    BetweenFrames,
    /// There is nothing more to wait for.
    Done,
}

#[derive(Default)]
pub struct Tracker {
    state: State,
    wanted: u32,
    /// The number of the last frame that has ended.
    ended: u32,
    messages: u64,
    /// This process's own, when following began.
    memory_before: usize,
    history: History,
    last: Option<Frame>,
    /// The calls of ended frames, but for those from a place that an earlier frame has called from.
    set_up: Vec<Logged>,
    known_stacks: HashSet<u32>,
    calls: Vec<Logged>,
    pending: Option<Call>,
    window_clears: usize,
    is_resting: bool,
    faults: Faults,
    stacks: Vec<Arc<[StackFrame]>>,
}

fn memory() -> usize {
    memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem)
}

fn has_drawn(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.shading().is_some())
}

impl Tracker {
    pub fn new(wanted: u32) -> Self {
        Self { wanted, memory_before: memory(), ..Self::default() }
    }

    /// Waits for the next frame that comes with a picture.
    pub fn want_another(&mut self) {
        (self.wanted, self.is_resting) = (self.ended.saturating_add(1), false);
        self.state.is_window_unseen = false;
    }

    /// Grows with each message.
    pub fn activity(&self) -> u64 {
        self.messages
    }

    pub fn status(&self) -> Status {
        match &self.last {
            _ if self.is_resting || self.window_clears > MOST_CLEARS => Status::Done,
            None => Status::Starting,
            Some(frame) if frame.number >= self.wanted => Status::Done,
            // A toolkit clears its new window, and the program may then take long to load its files.
            Some(frame) if frame.number == 0 && !has_drawn(&frame.entries) => Status::Starting,
            Some(frame) if frame.number == 0 => Status::Provisional,
            Some(_) if self.calls.is_empty() => Status::BetweenFrames,
            Some(_) => Status::Drawing,
        }
    }

    /// `bytes` is the message's length.
    pub fn take(&mut self, message: Message, bytes: usize) -> Result<(), OverLimit> {
        self.messages += 1;
        self.is_resting = matches!(message, Message::Rest);
        let faults = &mut self.faults;
        match message {
            Message::Call(call) if !call.has_returned => self.pending = Some(call),
            Message::Call(call) => self.follow(call)?,
            Message::Stack(frames) if self.stacks.len() < MOST_STACKS => self.stacks.push(frames.into()),
            Message::Context(facts) => self.state.make_current(facts),
            Message::Linked(linked) => self.state.link(linked),
            Message::Memory(address, bytes) => self.state.take_memory(address, bytes),
            Message::Frame(end) => self.end_frame(end),
            Message::Failure(text, stack) if faults.exceptions.iter().all(|(known, _)| *known != text) => {
                faults.exceptions.push((text, Mark { stack, ..self.state.mark }));
                faults.exceptions.truncate(MOST_FAULTS);
            }
            Message::Missing(file) if faults.missing_files.len() < MOST_FAULTS => {
                faults.missing_files.push(file)
            }
            _ => {}
        }
        let is_due = bytes > 1 << 16 || self.state.has_grown() || self.messages.is_multiple_of(MEASURE_EVERY);
        match is_due && memory().saturating_sub(self.memory_before) > limits::RECORDING_BYTES {
            true => Err(OverLimit(format!(
                "its buffers and textures, with a copy for each change between two draws, take more than {} MiB",
                grouped(limits::RECORDING_BYTES >> 20)
            ))),
            false => Ok(()),
        }
    }

    fn follow(&mut self, call: Call) -> Result<(), OverLimit> {
        let (at, entries) =
            (Mark { call: self.state.mark.call + 1, stack: call.stack }, self.state.entries.len());
        (self.state.mark, self.pending) = (at, None);
        let has_context = self.state.context.facts.handle != 0;
        if has_context {
            self.state.follow(&call).map_err(|bytes| {
                let [bytes, most] = [bytes >> 20, limits::UPLOAD_BYTES as u64 >> 20].map(grouped);
                OverLimit(format!(
                    "`{}` takes {bytes} MiB at once, and a recording holds at most {most} MiB",
                    call.name()
                ))
            })?;
        }
        self.window_clears += usize::from(self.state.entries.get(entries).is_some_and(Entry::clears_window));
        let is_listed =
            self.calls.is_empty() || self.last.as_ref().is_none_or(|last| last.number < self.wanted);
        if !is_listed && call.error == 0 {
            return Ok(());
        }
        let logged =
            Logged { at, call: call.abridged(), bound: self.state.context.bound.clone(), note: None };
        let (call, faults) = (&logged.call, &mut self.faults);
        let is_known = |other: &Refused| {
            other.logged.call.name() == call.name() && [0, other.logged.at.stack].contains(&at.stack)
        };
        if call.error != 0 && faults.refused.len() < MOST_FAULTS && !faults.refused.iter().any(is_known) {
            let program = self.state.program(call.either(&["program"]).unwrap_or(logged.bound.program));
            faults.refused.push(Refused { logged: logged.clone(), program: program.cloned() });
        }
        if !has_context && ["glGen", "glCreate"].iter().any(|start| call.name().starts_with(start)) {
            faults.too_early.get_or_insert_with(|| logged.clone());
        }
        if self.calls.len() < MOST_LOGGED {
            self.calls.push(logged);
        }
        Ok(())
    }

    /// Takes what has been done since the last frame ended.
    fn cut(&mut self, is_kept: bool) -> Frame {
        let (entries, mut calls) = (std::mem::take(&mut self.state.entries), std::mem::take(&mut self.calls));
        let mut notes = std::mem::take(&mut self.state.notes);
        calls.iter_mut().for_each(|logged| logged.note = notes.remove(&logged.at.call));
        let is_new = |logged: &&Logged| logged.at.stack != 0 && !self.known_stacks.contains(&logged.at.stack);
        self.set_up.extend(calls.iter().filter(is_new).take(MOST_LOGGED - self.set_up.len()).cloned());
        self.known_stacks
            .extend(calls.iter().map(|logged| logged.at.stack).filter(|&it| it as usize <= MOST_STACKS));
        let (context, earlier) = (self.state.context.facts, self.history.behind(&entries, is_kept));
        Frame { context, size: context.size, earlier, entries, calls, ..Frame::default() }
    }

    fn end_frame(&mut self, end: FrameEnd) {
        (self.ended, self.window_clears) = (end.number, 0);
        let is_whole = end.pixels.len() as u128 == 4 * u128::from(end.size[0]) * u128::from(end.size[1]);
        if end.pixels.is_empty() || !is_whole {
            // A page may yet add to a frame that seems to have ended.
            let is_swapped = !end.is_kept && !self.state.context.facts.api.is_web();
            self.state.is_window_unseen =
                is_swapped && self.last.as_ref().is_some_and(|last| last.number >= self.wanted);
            self.calls.clear();
            self.state.notes.clear();
            return self.history.push(std::mem::take(&mut self.state.entries), end.is_kept);
        }
        let shown =
            end.is_read.then(|| self.state.attachments(None, true).colors.into_iter().next()).flatten();
        let picture = Some(Picture::from_bottom(end.size, &end.pixels).into());
        let frame = Frame { number: end.number, size: end.size, picture, shown, ..self.cut(end.is_kept) };
        self.history.push(frame.entries.clone(), end.is_kept);
        self.last = Some(frame);
    }

    /// The last frame with a picture, or else all that there is so far.
    pub fn frame(&mut self) -> Frame {
        let unreturned = self.pending.take().filter(|call| self.follow(call.clone()).is_ok());
        let unreturned = unreturned.and_then(|_| self.calls.last().cloned());
        // A picture from before the program's first frame is not its own, if it has gone on to set things up.
        let has_gone_on = self.calls.iter().any(|logged| !logged.call.name().starts_with("glDelete"));
        let is_better = |last: &Frame| {
            has_drawn(&last.entries) || !(has_drawn(&self.state.entries) || (last.number == 0 && has_gone_on))
        };
        let mut frame = self.last.clone().filter(is_better).unwrap_or_else(|| self.unended_frame());
        let stacks: HashSet<u32> = frame.calls.iter().map(|logged| logged.at.stack).collect();
        let first = frame.calls.first().map_or(u64::MAX, |logged| logged.at.call);
        let is_set_up = |logged: &&Logged| logged.at.call < first && !stacks.contains(&logged.at.stack);
        frame.set_up = self.set_up.iter().filter(is_set_up).cloned().collect();
        frame.gaps = self.state.gaps.clone();
        if self.history.is_cut && !frame.earlier.is_empty() {
            let what = "the oldest of the earlier frames that this one builds on".to_owned();
            frame.gaps.push(Gap { at: frame.earlier[0].at, what, loses_draw: false });
        }
        let suspect_builds = self.state.suspect_builds();
        Frame {
            unreturned,
            has_clashing_names: self.state.has_clashing_names,
            suspect_builds,
            faults: self.faults.clone(),
            stacks: self.stacks.clone(),
            ..frame
        }
    }

    /// Of a loop that never swaps, only the first turn.
    fn unended_frame(&mut self) -> Frame {
        let mut frame = Frame { never_swaps: self.window_clears > MOST_CLEARS, ..self.cut(false) };
        let drawn = frame
            .entries
            .iter()
            .skip_while(|entry| entry.shading().is_none() || entry.output.framebuffer != 0);
        if let Some(again) = drawn.clone().find(|entry| frame.never_swaps && entry.clears_window()) {
            let end = again.at;
            frame.entries.retain(|entry| entry.at < end);
            frame.calls.retain(|logged| logged.at < end);
        }
        frame
    }
}
