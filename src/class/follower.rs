//! A student's side: it joins, comes back by itself, and turns what arrives into documents.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::{
    net::{TcpStream, lookup_host},
    sync::watch,
    time::{sleep, timeout},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, client_async_tls_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use super::{
    Code, Link, Notify, bundle, limits, lock,
    protocol::{self, CheckpointInfo, Handout, Hello, Screen, Wishes},
    receive_all, refusal, socket,
    sync::{self, Entries, Receiver, Sender},
};
use crate::document::{Document, Packer, write_atomically};

const CONNECTING_TIME: Duration = Duration::from_secs(6);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(3);

/// A drag changes the work in every frame, and the wall needs far fewer versions.
const SENDING_PAUSE: Duration = Duration::from_millis(250);

/// What a student's program remembers, so that they get their seat back.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Membership {
    pub link: String,
    pub key: String,
    pub name: String,
    pub is_sharing: bool,
    /// A handout's id, and the file that holds the answer to it.
    pub answer: Option<(String, PathBuf)>,
}

impl Membership {
    pub fn load(file: &Path) -> Self {
        fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn store(&self, file: &Path) -> io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        write_atomically(file, &serde_json::to_vec(self)?)
    }

    /// In another class, a student has another key, and shares nothing until they say so.
    pub fn for_class(self, link: &Link) -> io::Result<Self> {
        if self.link == link.to_string() {
            return Ok(self);
        }
        let key = format!("{}-{}", Code::random()?, Code::random()?);
        Ok(Self { link: link.to_string(), key, name: self.name, ..Self::default() })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Connection {
    #[default]
    Joining,
    Live,
    /// Why, with code in backticks. It is being tried again.
    Lost(String),
    Ended(String),
}

/// The class as it was last heard of.
#[derive(Default)]
pub struct Followed {
    pub entries: Arc<Entries>,
    pub screen: Screen,
    /// The teacher's preset, or why it cannot be opened.
    pub live: Option<Result<Document, String>>,
    pub checkpoints: Vec<CheckpointInfo>,
    pub handout: Option<Handout>,
    /// How far the teacher's clock is ahead of this computer's, in seconds.
    pub clock_offset: f64,
}

#[derive(Default)]
struct Status {
    connection: Connection,
    followed: Arc<Followed>,
    /// Why the work is not shared.
    unshared: Option<String>,
}

enum Event {
    Arrived(Arc<Entries>, f64),
    Wishes(Wishes),
    Work(Box<Document>),
}

/// Dropping it leaves the class.
pub struct Follower {
    pub link: Link,
    status: Arc<Mutex<Status>>,
    events: mpsc::Sender<Event>,
    _stop: watch::Sender<()>,
}

impl Follower {
    pub fn join(link: Link, key: String, wishes: Wishes, notify: Notify) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (status, (events, due)) = (Arc::<Mutex<Status>>::default(), mpsc::channel());
        let (outgoing, to_send) = watch::channel(Arc::new(with_wishes(Entries::new(), &wishes)));
        let (stop, mut stopped) = watch::channel(());
        let mut network = Network {
            link: link.clone(),
            key,
            to_send,
            last: Arc::default(),
            status: Arc::clone(&status),
            events: events.clone(),
            notify: Arc::clone(&notify),
        };
        thread::spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = network.run() => {}
                    _ = stopped.changed() => {}
                }
            });
        });
        let shared = Arc::clone(&status);
        thread::spawn(move || convert(&due, &shared, &outgoing, wishes, &notify));
        Ok(Self { link, status, events, _stop: stop })
    }

    pub fn connection(&self) -> Connection {
        lock(&self.status).connection.clone()
    }

    pub fn followed(&self) -> Arc<Followed> {
        Arc::clone(&lock(&self.status).followed)
    }

    pub fn why_unshared(&self) -> Option<String> {
        lock(&self.status).unshared.clone()
    }

    pub fn wish(&self, wishes: Wishes) {
        self.events.send(Event::Wishes(wishes)).ok();
    }

    /// It is sent only while the wishes say so, and only if it is work on the exercise that is handed out.
    pub fn offer(&self, work: Document) {
        self.events.send(Event::Work(Box::new(work))).ok();
    }
}

/// Reading and packing presets takes time that neither the window nor the connection has.
fn convert(
    due: &mpsc::Receiver<Event>,
    status: &Mutex<Status>,
    outgoing: &watch::Sender<Arc<Entries>>,
    mut wishes: Wishes,
    notify: &Notify,
) {
    let (mut packer, mut writer, mut work) = (Packer::default(), bundle::Writer::default(), None);
    while let Some(events) = receive_all(due) {
        let (mut arrived, mut edited) = (None, None);
        for event in events {
            match event {
                Event::Arrived(entries, offset) => arrived = Some((entries, offset)),
                Event::Wishes(new) => wishes = new,
                Event::Work(document) => edited = Some(document),
            }
        }
        let mut followed = Arc::clone(&lock(status).followed);
        if let Some((entries, clock_offset)) = arrived {
            followed = Arc::new(read(entries, clock_offset, &followed));
            lock(status).followed = Arc::clone(&followed);
            notify();
        }
        if let Some(document) = edited {
            work =
                Handout::id_of(document.preset()).map(|id| (id, pack(&document, &mut packer, &mut writer)));
        }
        wishes.exercise = followed.handout.as_ref().map(|handout| handout.id.clone()).unwrap_or_default();
        let shared = work.clone().filter(|(id, _)| wishes.is_sharing && *id == wishes.exercise);
        let shared =
            shared.map_or(Ok(Entries::new()), |(_, packed)| without_handout(packed?, &followed.entries));
        let unshared = shared.as_ref().err().cloned();
        if std::mem::replace(&mut lock(status).unshared, unshared.clone()) != unshared {
            notify();
        }
        let entries = Arc::new(with_wishes(shared.unwrap_or_default(), &wishes));
        outgoing.send_if_modified(|old| std::mem::replace(old, entries) != *old);
    }
}

fn with_wishes(mut work: Entries, wishes: &Wishes) -> Entries {
    work.insert(protocol::WISHES.to_owned(), protocol::to_json(wishes));
    work
}

fn read(entries: Arc<Entries>, clock_offset: f64, last: &Followed) -> Followed {
    let before = last.live.as_ref().and_then(|live| live.as_ref().ok());
    let open = || bundle::open(&entries, protocol::LIVE, before).map_err(|why| why.to_string());
    Followed {
        screen: protocol::from_json(&entries, protocol::SCREEN).unwrap_or_default(),
        live: entries.contains_key(protocol::LIVE).then(open),
        checkpoints: protocol::checkpoints(&entries),
        handout: protocol::from_json(&entries, &protocol::about(protocol::HANDOUT)),
        clock_offset,
        entries,
    }
}

fn pack(work: &Document, packer: &mut Packer, writer: &mut bundle::Writer) -> Result<Entries, String> {
    if let Some(file) = work.files_used().into_iter().find(|file| file.outside.is_some()) {
        return Err(format!("it uses `{}`, from outside its folder", file.name));
    }
    let scene = work.self_contained(packer).map_err(|why| why.to_string())?.scene();
    Ok(writer.fixed(protocol::WORK, &scene))
}

/// The teacher has the files that were handed out.
fn without_handout(mut entries: Entries, class: &Entries) -> Result<Entries, String> {
    let handout = class.get(protocol::HANDOUT).map_or("", |text| text);
    entries.retain(|name, _| !(bundle::is_file(name) && handout.contains(name)));
    // The wishes need room too.
    match sync::bytes(&entries) + 1024 > limits::WORK_BYTES || entries.len() >= limits::WORK_ENTRIES {
        true => Err(format!(
            "it adds over {} MiB, or over {} buffers and files, to the exercise",
            limits::WORK_BYTES >> 20,
            limits::WORK_ENTRIES - 2
        )),
        false => Ok(entries),
    }
}

struct Network {
    link: Link,
    key: String,
    to_send: watch::Receiver<Arc<Entries>>,
    /// The last whole state, whose files need not come again.
    last: Arc<Entries>,
    status: Arc<Mutex<Status>>,
    events: mpsc::Sender<Event>,
    notify: Notify,
}

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

impl Network {
    async fn run(&mut self) {
        let mut retry = FIRST_RETRY;
        loop {
            let connected = timeout(CONNECTING_TIME, connect(&self.link)).await;
            let why = match connected.unwrap_or_else(|_| Err(refusal::no_answer(&self.link))) {
                Ok(socket) => self.exchange(socket).await,
                Err(why) => why,
            };
            if let Some(end) = self.last.get(protocol::END) {
                return self.report(Connection::Ended(protocol::label(end, 300)));
            }
            if lock(&self.status).connection == Connection::Live {
                retry = FIRST_RETRY;
            }
            self.report(Connection::Lost(why));
            sleep(retry).await;
            retry = LONGEST_RETRY.min(2 * retry);
        }
    }

    fn report(&self, connection: Connection) {
        if std::mem::replace(&mut lock(&self.status).connection, connection.clone()) != connection {
            (self.notify)();
        }
    }

    /// Says why it has ended.
    async fn exchange(&mut self, socket: Socket) -> String {
        let (mut sink, stream) = socket.split();
        let kept = bundle::files(&self.last);
        let names = kept.keys().cloned().collect();
        let hello =
            Hello { version: protocol::VERSION, key: self.key.clone(), is_browser: false, kept: names };
        sink.send(Message::text(&*protocol::to_json(&hello))).await.ok();
        let messages =
            stream.take_while(|message| std::future::ready(message.is_ok())).map(|message| match message {
                Ok(Message::Text(text)) => Some(text.to_string()),
                _ => None,
            });
        let sending = socket::send(sink, Sender::default(), self.to_send.clone(), |_| true, SENDING_PAUSE);
        let receiver = Receiver::new(kept, limits::CLASS_BYTES, limits::CLASS_ENTRIES);
        let receiving = socket::receive(messages, receiver, Duration::ZERO, |entries, now| {
            if *entries != *self.last {
                self.last = Arc::new(entries.clone());
                self.events.send(Event::Arrived(Arc::clone(&self.last), now - protocol::now())).ok();
            }
            self.report(Connection::Live);
        });
        let error = tokio::select! {
            biased;
            result = receiving => result.err(),
            _ = sending => None,
        };
        error.map_or("The connection was lost.".to_owned(), |why| {
            format!("The connection was dropped: {why}.")
        })
    }
}

async fn connect(link: &Link) -> Result<Socket, String> {
    let addresses: Vec<_> =
        lookup_host(link.host()).await.map_err(|_| refusal::unknown_name(link))?.collect();
    let stream =
        TcpStream::connect(&*addresses).await.map_err(|error| refusal::of_connecting(link, &error))?;
    stream.set_nodelay(true).ok();
    let most = Some(limits::MESSAGE_BYTES);
    let config =
        WebSocketConfig::default().max_message_size(most).max_frame_size(most).read_buffer_size(16 << 10);
    let connected = client_async_tls_with_config(link.socket(), stream, Some(config), None).await;
    connected.map(|(socket, _)| socket).map_err(|error| refusal::of_handshake(link, &error))
}
