//! The two halves of a connection, which are the same for the teacher and for a student.

use std::{sync::Arc, time::Duration};

use futures_util::{Sink, SinkExt, Stream, StreamExt};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::{
    limits,
    sync::{Entries, Receiver, Sender, SyncError},
};

/// Sends those of the entries that are `wanted` whenever they change, until the connection or the source ends.
/// A slow reader skips versions, so nothing piles up for it.
pub async fn send<M: From<String>>(
    mut sink: impl Sink<M> + Unpin,
    mut sender: Sender,
    mut source: watch::Receiver<Arc<Entries>>,
    wanted: impl Fn(&str) -> bool,
    pause: Duration,
) -> Option<()> {
    let mut latest = async |sender: &Sender, is_first: bool| {
        let changed = async {
            loop {
                let entries = chosen(&source.borrow_and_update(), &wanted);
                if is_first || !sender.is_up_to_date(&entries) {
                    return Some(entries);
                }
                source.changed().await.ok()?;
            }
        };
        // With no change, an empty update says that this side is still there.
        timeout(limits::HEARTBEAT, changed).await.unwrap_or_else(|_| Some(chosen(&source.borrow(), &wanted)))
    };
    let mut entries = latest(&sender, true).await?;
    loop {
        for update in sender.updates(entries) {
            sink.send(serde_json::to_string(&update).ok()?.into()).await.ok()?;
            // A large file must not keep the other connections waiting.
            tokio::task::yield_now().await;
        }
        if !pause.is_zero() {
            sleep(pause).await;
        }
        entries = latest(&sender, false).await?;
    }
}

fn chosen(entries: &Entries, wanted: impl Fn(&str) -> bool) -> Entries {
    entries.iter().filter(|(name, _)| wanted(name)).map(|(name, text)| (name.clone(), text.clone())).collect()
}

/// Hands each whole state to `take`, until the connection ends or falls silent. `None` among the messages is one
/// with no text, such as a ping.
pub async fn receive(
    mut messages: impl Stream<Item = Option<String>> + Unpin,
    mut receiver: Receiver,
    pause: Duration,
    mut take: impl FnMut(&Entries, f64),
) -> Result<(), SyncError> {
    while let Ok(Some(message)) = timeout(limits::SILENCE, messages.next()).await {
        if let Some(message) = message
            && let Some((entries, now)) = receiver.take(&message)?
        {
            take(entries, now);
        }
        if !pause.is_zero() {
            sleep(pause).await;
        }
    }
    Ok(())
}
