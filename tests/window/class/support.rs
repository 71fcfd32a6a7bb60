//! A class with no window, students with none, and a network that can be cut.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use vertexlab::{
    class::{
        Code, Connection, Follower, Host, Link, Settings, Showing, Store, bundle,
        protocol::{Screen, Wishes},
    },
    course,
    document::Document,
    preset::Preset,
    ui::page_style,
};

use crate::support::{Lab, TRIANGLE, driver};

pub const SECRET: &str = "only the teacher knows this";

/// [`TRIANGLE`] with a wrong offset, whose solution also holds [`SECRET`].
pub fn exercise() -> String {
    let solution = format!(
        r#"Set("draws[0].attributes[1].offset", 8), Replace("draws[0].fragment", "out vec4 color;", "out vec4 color; // {SECRET}")"#
    );
    TRIANGLE
        .replace("offset: 8", "offset: 4")
        .replace("title:", &format!("exercise: (solution: [{solution}]), title:"))
}

/// Two steps. The second makes the triangle green, and asks first.
pub fn lesson() -> String {
    let steps = r#"steps: [(title: "First", notes: "Look at `a_color`: $x^2$"), (title: "Second",
        predict: (question: "Which colour?", choices: ["Red", "Green"], answer: 2, why: "It says so."),
        changes: [Replace("draws[0].fragment", "vec4(v_color, 1.0)", "vec4(0, 1, 0, 1)")])], title:"#;
    TRIANGLE.replace("title:", steps)
}

#[track_caller]
pub fn until<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Runs a frame of each window, until something holds of them.
#[track_caller]
pub fn together<const N: usize>(what: &str, mut labs: [&mut Lab; N], holds: impl Fn(&[&mut Lab; N]) -> bool) {
    until(what, || {
        labs.iter_mut().for_each(|lab| lab.harness.step());
        holds(&labs).then_some(())
    });
}

pub fn on_loopback() -> Settings {
    Settings { listen: "127.0.0.1:0".parse().unwrap(), public_url: None }
}

pub fn start_host(home: Option<&Path>) -> Host {
    driver();
    let store = home.map(|home| Store::open(home).unwrap());
    Host::start(on_loopback(), Code::random().unwrap(), store, &page_style(), Arc::new(|| {})).unwrap()
}

pub fn showing(ron: &str, step: usize) -> Showing {
    let screen = Screen { document: 1, step, is_led: true, ..Screen::default() };
    Showing {
        document: Document::from_text(ron).unwrap(),
        screen,
        checkpoints: Vec::new(),
        shows_work: false,
        allowed: Vec::new(),
    }
}

pub fn show(host: &mut Host, ron: &str, step: usize) {
    host.show(showing(ron, step));
    until("the preset to be published", || host.is_up_to_date().then_some(()));
    assert_eq!(host.publication().withheld, None);
}

pub fn hand_out(host: &mut Host, ron: &str) {
    host.hand_out(showing(ron, 0));
    show(host, ron, 0);
}

/// One who shares their work.
pub fn student(link: &Link, name: &str) -> Follower {
    let wishes = Wishes { name: name.to_owned(), is_sharing: true, ..Wishes::default() };
    Follower::join(link.clone(), format!("{name:_<20.20}"), wishes, Arc::new(|| {})).unwrap()
}

#[track_caller]
pub fn wait_for_title(student: &Follower, title: &str) {
    until(title, || {
        student.followed().live.as_ref()?.as_ref().ok().filter(|live| live.name() == title).map(drop)
    });
}

#[track_caller]
pub fn why_lost(student: &Follower) -> String {
    until("a reason", || if let Connection::Lost(why) = student.connection() { Some(why) } else { None })
}

/// Shares the exercise that is handed out, with a change.
pub fn answer(student: &Follower, change: impl FnOnce(&mut Preset)) {
    let handout = until("the exercise", || bundle::read(&student.followed().entries, "handout").ok());
    let mut work = handout.clone();
    change(&mut work);
    student.offer(Document::untitled(&course::with_work(&handout, &work)));
}

/// The titles of the wall's groups and their sizes, once so many answers have been judged.
#[track_caller]
pub fn groups(host: &Host, answers: usize) -> Vec<(String, usize)> {
    let is_judged = |wall: &vertexlab::class::Wall| {
        wall.seats.iter().filter(|seat| seat.has_work && seat.is_current).count() == answers
    };
    let wall = until("the wall", || Some(host.wall()).filter(is_judged));
    wall.groups.into_iter().map(|group| (group.title, group.members.len())).collect()
}

pub fn code_of(link: &Link) -> String {
    link.to_string().rsplit('/').next().unwrap().to_owned()
}

pub fn address_of(link: &Link) -> SocketAddr {
    SocketAddr::new(link.host().0.parse().unwrap(), link.host().1)
}

/// The status and the body.
pub fn get(address: SocketAddr, path: &str) -> (u16, String) {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), Vec::new());
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n").unwrap();
    stream.read_to_end(&mut answer).unwrap();
    let answer = String::from_utf8_lossy(&answer);
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
}

/// Nothing listens there, for now.
pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

/// Passes bytes on, as a tunnel does.
pub struct Relay {
    pub link: Link,
    state: Arc<RelayState>,
}

#[derive(Default)]
struct RelayState {
    is_cut: AtomicBool,
    streams: Mutex<Vec<TcpStream>>,
    downloaded: AtomicUsize,
}

impl Relay {
    pub fn to(class: &Link) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<RelayState>::default());
        let link = format!("{}/{}", listener.local_addr().unwrap(), code_of(class)).parse().unwrap();
        let (shared, target) = (Arc::clone(&state), address_of(class));
        thread::spawn(move || {
            for near in listener.incoming().flatten().filter(|_| !shared.is_cut.load(Ordering::SeqCst)) {
                let Ok(far) = TcpStream::connect(target) else { continue };
                shared.streams.lock().unwrap().extend([near.try_clone().unwrap(), far.try_clone().unwrap()]);
                let pairs = [(near.try_clone().unwrap(), far.try_clone().unwrap(), 0), (far, near, 1)];
                for (from, to, counts) in pairs {
                    let shared = Arc::clone(&shared);
                    thread::spawn(move || {
                        pass_on(from, to, |bytes| {
                            _ = shared.downloaded.fetch_add(counts * bytes, Ordering::SeqCst)
                        })
                    });
                }
            }
        });
        Self { link, state }
    }

    pub fn set_cut(&self, is_cut: bool) {
        self.state.is_cut.store(is_cut, Ordering::SeqCst);
        self.state.streams.lock().unwrap().drain(..).for_each(|stream| _ = stream.shutdown(Shutdown::Both));
    }

    pub fn downloaded(&self) -> usize {
        self.state.downloaded.load(Ordering::SeqCst)
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, count: impl Fn(usize)) -> io::Result<()> {
    let mut buffer = [0; 16 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        count(length);
        to.write_all(&buffer[..length])?;
    }
    to.shutdown(Shutdown::Write)
}

impl Lab {
    pub fn host(&self) -> &Host {
        self.harness.state().host().expect("no class is held")
    }

    pub fn start_class(&mut self) -> Link {
        self.choose(&["Class", "Start behind a proxy or a tunnel…"]);
        self.paste("Listen on", "127.0.0.1:0");
        self.click("Start the class");
        let link = self.value("The link").parse().unwrap();
        self.click("Back to my screen");
        link
    }

    pub fn join(&mut self, link: &Link) {
        self.choose(&["Class", "Join…"]);
        self.paste("Link", &link.to_string());
        self.click("Join");
    }
}
