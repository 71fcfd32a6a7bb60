//! Who gets a connection when there are too many: whoever has the most gives one up, so a flood locks nobody out.

use std::{
    collections::{BTreeMap, HashMap},
    net::IpAddr,
    sync::{Arc, Mutex},
};

use tokio::sync::watch;

use crate::class::lock;

#[derive(Clone, Copy)]
pub enum Oldest {
    /// A request that has waited longest is the likeliest never to end.
    Goes,
    /// Students who have joined are not put out for a newcomer from their own address, which a proxy gives to all.
    Stays,
}

/// By the order in which they came. Dropping a sender ends its connection.
type Open = BTreeMap<u64, (IpAddr, watch::Sender<()>)>;

pub struct Connections {
    open: Arc<Mutex<(Open, u64)>>,
    most: usize,
    oldest: Oldest,
}

/// One connection's place. Dropping it frees that.
pub struct Slot {
    open: Arc<Mutex<(Open, u64)>>,
    number: u64,
    evicted: watch::Receiver<()>,
}

impl Connections {
    pub fn new(most: usize, oldest: Oldest) -> Self {
        Self { open: Arc::default(), most, oldest }
    }

    /// `None` where the newcomer is the one to go.
    pub fn admit(&self, address: IpAddr) -> Option<Slot> {
        let (eviction, evicted) = watch::channel(());
        let (open, count) = &mut *lock(&self.open);
        *count += 1;
        open.insert(*count, (address, eviction));
        if open.len() > self.most {
            let mut held: HashMap<IpAddr, usize> = HashMap::new();
            open.values().for_each(|(address, _)| *held.entry(*address).or_default() += 1);
            let most = held.values().max();
            let mut of_busiest = open.iter().filter(|(_, (address, _))| held.get(address) == most);
            let chosen = match self.oldest {
                Oldest::Goes => of_busiest.next(),
                Oldest::Stays => of_busiest.next_back(),
            };
            chosen.map(|(number, _)| *number).and_then(|number| open.remove(&number));
        }
        open.contains_key(count).then(|| Slot { open: Arc::clone(&self.open), number: *count, evicted })
    }
}

impl Slot {
    pub async fn evicted(&mut self) {
        self.evicted.changed().await.ok();
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        lock(&self.open).0.remove(&self.number);
    }
}
