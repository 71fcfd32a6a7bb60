//! One message between the two processes. A long one goes through shared memory.

#![allow(unsafe_code)]

use ipc_channel::ipc::IpcSharedMemory;
use postcard::ser_flavors::Size;
use serde::{Deserialize, Serialize};

/// This much always fits into the channel, so sending never waits for a process that has died.
const MOST_INLINE_BYTES: usize = 32 << 10;

#[derive(Serialize, Deserialize)]
pub struct Packet {
    body: Body,
    /// New memory for frames.
    pub frames: Option<IpcSharedMemory>,
}

#[derive(Serialize, Deserialize)]
enum Body {
    Inline(#[serde(with = "serde_bytes")] Vec<u8>),
    Shared(IpcSharedMemory),
}

impl Packet {
    pub fn new(value: &impl Serialize) -> postcard::Result<Self> {
        let body = match postcard::serialize_with_flavor(value, Size::default())? {
            ..=MOST_INLINE_BYTES => Body::Inline(postcard::to_stdvec(value)?),
            length => {
                let mut memory = IpcSharedMemory::from_byte(0, length);
                // SAFETY: nothing else has this memory yet.
                postcard::to_slice(value, unsafe { memory.deref_mut() })?;
                Body::Shared(memory)
            }
        };
        Ok(Self { body, frames: None })
    }

    pub fn read<'a, T: Deserialize<'a>>(&'a self) -> postcard::Result<T> {
        postcard::from_bytes(match &self.body {
            Body::Inline(bytes) => bytes,
            Body::Shared(memory) => memory,
        })
    }
}
