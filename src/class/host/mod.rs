//! The teacher's side. The window only hands over what it shows, and looks at the room; threads do the rest.
//!
//! ```text
//! Showing ──publisher──▶ Board ──server──▶ students ──server──▶ Room ──judging──▶ Wall
//!                        ▲   │
//!                        page◀
//! ```

mod answers;
pub(super) mod board;
mod connections;
mod judging;
mod publisher;
mod room;
mod server;
mod store;
mod wall;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

pub use answers::is_collected_answer;
use board::{Board, Groups};
use judging::Pace;
use publisher::Request;
pub use publisher::{Publication, Showing, Withheld};
use room::{Room, Shows};
use store::Record;
pub use store::{Store, lasting_code};
pub use wall::{Group, SeatView, Standing, Verdict, Wall};

use super::{
    Code, Link, LinkError, Notify, PageStyle, USUAL_PORT, bundle, lock, page,
    protocol::{self, Handout, Poll, Screen},
    reachable_addresses,
    sync::Entries,
};
use crate::{
    course,
    document::{Document, Progress},
    preset::Preset,
};

const STORING_PAUSE: Duration = Duration::from_secs(1);

/// The record is written this often even if nothing has changed, since its age decides whether the class goes on.
const STORING_LATEST: Duration = Duration::from_secs(300);

/// How long the server stays after the end, to tell the students.
const FAREWELL: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub listen: SocketAddr,
    /// Where a proxy or a tunnel makes the class be found.
    pub public_url: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::UNSPECIFIED, USUAL_PORT).into(), public_url: None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{0}")]
    PublicUrl(#[from] LinkError),
    #[error("another window of Vertexlab is holding a class")]
    HeldElsewhere,
    #[error("cannot write to {}: {}", .0.display(), .1)]
    Store(PathBuf, io::Error),
    #[error("the last class cannot be read ({}). What there is of it has been moved to {}", .1, .0.display())]
    Unreadable(PathBuf, io::Error),
    #[error("{0}")]
    System(#[from] io::Error),
}

/// What the threads share.
pub(super) struct Class {
    code: Code,
    settings: Settings,
    pub board: Board,
    room: Mutex<Room>,
    room_changed: Condvar,
    publication: Mutex<Publication>,
    store: Option<Store>,
    /// Why the record was not written. Whoever writes or clears the record holds this.
    store_failure: Mutex<Option<String>>,
    has_unstored_room: AtomicBool,
    is_wall_in_sight: AtomicBool,
    /// It is cancelled when the host goes.
    pub progress: Progress,
    notify: Notify,
}

impl Class {
    fn change_room(&self, change: impl FnOnce(&mut Room) -> Shows) {
        let shows = change(&mut lock(&self.room));
        if shows > Shows::Nowhere {
            self.has_unstored_room.store(true, Ordering::Relaxed);
            self.room_changed.notify_all();
        }
        if shows == Shows::Everywhere
            || (shows == Shows::OnTheWall && self.is_wall_in_sight.load(Ordering::Relaxed))
        {
            (self.notify)();
        }
    }

    /// How many browsers have joined, and how many of them want stills.
    pub fn browsers(&self) -> (usize, usize) {
        let room = lock(&self.room);
        (room.browsers, room.wanting_stills)
    }

    fn write_record(&self) {
        let mut failure = lock(&self.store_failure);
        let mut groups = self.board.groups();
        let Some(store) = self.store.as_ref().filter(|_| !groups.contains_key(protocol::END)) else { return };
        groups.retain(|name, _| !name.starts_with(protocol::PAGE));
        let (settings, room) = (self.settings.clone(), lock(&self.room).clone());
        let record = Record { settings, code: self.code, written: protocol::now(), groups, room };
        *failure = store.write(record).err().map(|error| error.to_string());
    }
}

/// Dropping it stops the class without ending it: students wait, and [`Host::resume`] goes on.
pub struct Host {
    class: Arc<Class>,
    /// The ways to reach the class, the likeliest first.
    pub links: Vec<Link>,
    /// After a restart: the title of the preset that students saw, unless the teacher's screen was hidden.
    pub was_showing: Option<String>,
    requests: mpsc::Sender<Request>,
    requested: u64,
    runtime: Option<tokio::runtime::Runtime>,
    storing: Option<thread::JoinHandle<()>>,
}

impl Host {
    /// Answers that an earlier class has left in the store are archived.
    pub fn start(
        settings: Settings,
        code: Code,
        store: Option<Store>,
        style: &PageStyle,
        notify: Notify,
    ) -> Result<Self, HostError> {
        let archived = store.as_ref().map(close).transpose()?.flatten();
        let record = Record { settings, code, written: 0.0, groups: Groups::new(), room: Room::default() };
        let host = Self::open(record, store, style, notify)?;
        lock(&host.class.publication).archived = archived;
        Ok(host)
    }

    /// Goes on with the class in the store, paused, unless that is too old.
    pub fn resume(store: Store, style: &PageStyle, notify: Notify) -> Result<Option<Self>, HostError> {
        let Some(mut record) = store.read()?.filter(|record| !record.has_expired()) else {
            return close(&store).map(|_| None);
        };
        record.room.exercise.clone().into_iter().for_each(|exercise| record.room.hand_out(exercise));
        let mut host = Self::open(record, Some(store), style, notify)?;
        let live = host.class.board.group(protocol::LIVE);
        let was_hidden =
            protocol::from_json::<Screen>(&live, protocol::SCREEN).is_none_or(|screen| screen.is_paused);
        host.was_showing =
            bundle::read(&live, protocol::LIVE).ok().filter(|_| !was_hidden).map(|shown| shown.title);
        host.pause();
        Ok(Some(host))
    }

    fn open(
        record: Record,
        store: Option<Store>,
        style: &PageStyle,
        notify: Notify,
    ) -> Result<Self, HostError> {
        let Record { mut settings, code, groups, room, .. } = record;
        let public = settings.public_url.as_ref().map(|url| Link::new(url, code)).transpose()?;
        let listener =
            TcpListener::bind(settings.listen).map_err(|error| HostError::Listen(settings.listen, error))?;
        listener.set_nonblocking(true)?;
        settings.listen = listener.local_addr()?;
        let link =
            |address| Link::new(&SocketAddr::new(address, settings.listen.port()).to_string(), code).ok();
        let own = || reachable_addresses(settings.listen.ip()).into_iter().filter_map(link).collect();
        let mut links: Vec<Link> = public.map_or_else(own, |public| vec![public]);
        if links.is_empty() {
            links.extend(link(Ipv4Addr::LOCALHOST.into()));
        }
        allow_many_connections();
        let class = Arc::new(Class {
            code,
            settings,
            board: Board::new(groups),
            room: Mutex::new(room),
            room_changed: Condvar::new(),
            publication: Mutex::default(),
            store,
            store_failure: Mutex::default(),
            has_unstored_room: AtomicBool::new(true),
            is_wall_in_sight: AtomicBool::new(false),
            progress: Progress::default(),
            notify,
        });
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(server::serve(listener, Arc::clone(&class), page::Site::new(code, style)));
        let (requests, due) = mpsc::channel();
        spawn(&class, move |class| publisher::run(class, &due));
        spawn(&class, |class| judging::run(class, Pace::Quick));
        spawn(&class, |class| judging::run(class, Pace::Patient));
        spawn(&class, page::run);
        let storing = class.store.is_some().then(|| spawn(&class, keep_storing));
        Ok(Self { class, links, was_showing: None, requests, requested: 0, runtime: Some(runtime), storing })
    }

    pub fn address(&self) -> SocketAddr {
        self.class.settings.listen
    }

    pub fn show(&mut self, showing: Showing) {
        self.request(Request::Show(Box::new(showing)));
    }

    pub fn pause(&mut self) {
        self.request(Request::Pause);
    }

    pub fn hand_out(&mut self, showing: Showing) {
        self.request(Request::HandOut(Box::new(showing)));
    }

    fn request(&mut self, request: Request) {
        self.requested += u64::from(self.requests.send(request).is_ok());
    }

    pub fn publication(&self) -> Publication {
        lock(&self.class.publication).clone()
    }

    /// Whether all that was asked for has been published or withheld.
    pub fn is_up_to_date(&self) -> bool {
        lock(&self.class.publication).done == self.requested
    }

    pub fn handout(&self) -> Option<Handout> {
        protocol::from_json(&self.class.board.entries(), &protocol::about(protocol::HANDOUT))
    }

    pub fn joined(&self) -> usize {
        lock(&self.class.room).joined()
    }

    pub fn asking_for_help(&self) -> usize {
        let room = lock(&self.class.room);
        room.seats.iter().filter(|seat| seat.asks_for_help && room.is_present(seat)).count()
    }

    pub fn tally(&self, poll: &Poll<'_>) -> Vec<usize> {
        lock(&self.class.room).tally(poll)
    }

    pub fn wall(&self) -> Wall {
        Wall::of(&lock(&self.class.room))
    }

    /// A change that shows only on the wall is told of only while that is in sight.
    pub fn set_wall_in_sight(&self, is_in_sight: bool) {
        self.class.is_wall_in_sight.store(is_in_sight, Ordering::Relaxed);
    }

    /// Why the class would not survive a restart.
    pub fn store_failure(&self) -> Option<String> {
        self.class.store_failure.try_lock().ok()?.clone()
    }

    /// For another thread: a seat's work within the teacher's exercise, so that the same checks judge it.
    pub fn answer(
        &self,
        seat: usize,
        title: String,
    ) -> impl FnOnce() -> Result<Document, bundle::BundleError> + use<> {
        let room = lock(&self.class.room);
        let found = room.seats.get(seat).and_then(|seat| seat.work.clone()).zip(room.exercise.clone());
        move || {
            let (sent, exercise) = found.ok_or(bundle::BundleError::Missing)?;
            let teachers = bundle::read(&exercise.teachers, protocol::HANDOUT)?;
            let mut work = answers::work_of(&sent, &exercise)?;
            work.embedded = teachers.embedded.clone().into_iter().chain(work.embedded).collect();
            Ok(Document::untitled(&Preset { title, ..course::with_work(&teachers, &work) }))
        }
    }

    /// For another thread: writes all answers into a new folder within `parent`, and gives that and their number.
    pub fn collect(&self, parent: &Path) -> impl FnOnce() -> io::Result<(PathBuf, usize)> + use<> {
        let (class, parent) = (Arc::clone(&self.class), parent.to_owned());
        move || {
            let room = lock(&class.room).clone();
            let collected = answers::collect(&room, &parent)?;
            let now = &mut *lock(&class.room);
            now.has_uncollected =
                !now.seats.iter().map(|seat| &seat.work).eq(room.seats.iter().map(|seat| &seat.work));
            Ok(collected)
        }
    }

    /// For another thread: tells the students, and forgets the class. It gives the folder in which answers are kept
    /// that nobody has collected. If they cannot be kept, the class goes on.
    pub fn end(&self) -> impl FnOnce() -> io::Result<Option<PathBuf>> + use<> {
        let class = Arc::clone(&self.class);
        move || {
            let room = lock(&class.room).clone();
            let archived =
                class.store.as_ref().map(|store| answers::archive(&room, &store.archive)).transpose()?;
            let end = Entries::from([(protocol::END.to_owned(), "The class has ended.".into())]);
            class.board.replace(protocol::END, end);
            let _writing = lock(&class.store_failure);
            class.store.as_ref().map(Store::clear);
            thread::sleep(FAREWELL);
            Ok(archived.flatten())
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // The listener is closed before this returns, so that its port is free again.
        self.runtime.take().into_iter().for_each(|runtime| runtime.shutdown_timeout(FAREWELL));
        self.class.change_room(|_| {
            self.class.progress.cancel();
            Shows::OnTheWall
        });
        self.class.board.wake();
        if let Some(storing) = self.storing.take() {
            storing.thread().unpark();
            storing.join().ok();
        }
        self.class.store.iter().for_each(Store::release);
    }
}

fn spawn(class: &Arc<Class>, work: impl FnOnce(&Class) + Send + 'static) -> thread::JoinHandle<()> {
    let class = Arc::clone(class);
    thread::spawn(move || work(&class))
}

fn keep_storing(class: &Class) {
    let (mut board, mut last) = (class.board.subscribe(), Instant::now());
    loop {
        let is_over = class.progress.is_cancelled();
        let has_changed =
            board.borrow_and_update().has_changed() | class.has_unstored_room.swap(false, Ordering::Relaxed);
        if has_changed || is_over || last.elapsed() > STORING_LATEST {
            class.write_record();
            last = Instant::now();
        }
        if is_over {
            return;
        }
        thread::park_timeout(STORING_PAUSE);
    }
}

/// Empties the store. Gives the folder of the answers that were in it.
fn close(store: &Store) -> Result<Option<PathBuf>, HostError> {
    let archived = store.read()?.map(|record| answers::archive(&record.room, &store.archive)).transpose();
    let closed = archived.and_then(|archived| store.clear().map(|()| archived.flatten()));
    closed.map_err(|error| HostError::Store(store.archive.clone(), error))
}

/// macOS starts a program with room for 256 open files, and Linux with 1,024.
fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let wanted = (4 * super::limits::STUDENTS as u64).min(maximum.unwrap_or(u64::MAX));
        setrlimit(Resource::Nofile, Rlimit { current: current.map(|current| current.max(wanted)), maximum })
            .ok();
    }
}
