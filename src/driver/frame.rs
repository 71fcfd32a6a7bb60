//! Pictures in memory that both processes have mapped, so that handing one over copies nothing.
//!
//! The child writes into the slot that the parent names, and the parent names only one that no [`Frame`] holds.

#![allow(unsafe_code)]

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use ipc_channel::ipc::IpcSharedMemory;

use crate::scene::Picture;

/// A slot with more room to spare than this is made anew.
const MOST_SPARE_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Frame {
    /// No two frames share one.
    pub number: u64,
    pub size: [u32; 2],
    memory: Arc<IpcSharedMemory>,
}

impl Frame {
    /// RGBA from the bottom left. The alpha is whatever was drawn.
    pub fn pixels(&self) -> &[u8] {
        &self.memory[..length(self.size)]
    }

    pub fn picture(&self) -> Picture {
        Picture::from_bottom(self.size, self.pixels())
    }

    /// From the top left.
    pub fn color_at(&self, [x, y]: [u32; 2]) -> Option<[u8; 3]> {
        let row = self.size[1].checked_sub(y)?.checked_sub(1).filter(|_| x < self.size[0])?;
        self.pixels()[length([self.size[0], row]) + 4 * x as usize..].first_chunk().copied()
    }
}

fn length([width, height]: [u32; 2]) -> usize {
    4 * width as usize * height as usize
}

/// The parent's side.
#[derive(Default)]
pub struct Readable(Vec<Option<Arc<IpcSharedMemory>>>);

impl Readable {
    pub fn free_slot(&self) -> usize {
        let is_free =
            |slot: &Option<Arc<_>>| slot.as_ref().is_none_or(|memory| Arc::strong_count(memory) == 1);
        self.0.iter().position(is_free).unwrap_or(self.0.len())
    }

    /// `new` is the slot's memory, if the child has just made that.
    pub fn frame(&mut self, slot: usize, size: [u32; 2], new: Option<IpcSharedMemory>) -> Option<Frame> {
        static NUMBERS: AtomicU64 = AtomicU64::new(0);
        self.0.resize(self.0.len().max(slot + 1), None);
        self.0[slot] = new.map(Arc::new).or(self.0[slot].take());
        let memory = self.0[slot].clone().filter(|memory| memory.len() >= length(size))?;
        Some(Frame { number: NUMBERS.fetch_add(1, Ordering::Relaxed), size, memory })
    }
}

/// The child's side.
#[derive(Default)]
pub struct Writable(Vec<Option<IpcSharedMemory>>);

impl Writable {
    /// Gives the slot's memory if it is new, for the parent to map.
    pub fn write(
        &mut self,
        slot: usize,
        size: [u32; 2],
        write: impl FnOnce(&mut [u8]),
    ) -> Option<IpcSharedMemory> {
        self.0.resize(self.0.len().max(slot + 1), None);
        let (length, slot) = (length(size).max(1), &mut self.0[slot]);
        slot.take_if(|memory| !(length..=length + MOST_SPARE_BYTES).contains(&memory.len()));
        let is_new = slot.is_none();
        let memory = slot.get_or_insert_with(|| IpcSharedMemory::from_byte(0, length));
        // SAFETY: see the module.
        write(unsafe { memory.deref_mut() });
        is_new.then(|| memory.clone())
    }
}
