//! Networks that fail, and students who take more than their share.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
use vertexlab::{
    class::{Connection, Host, Link, Store, limits},
    document::assets,
    preset::{self, Data, Source},
    ui::page_style,
};

use super::support::*;
use crate::support::TRIANGLE;

/// With so many bytes in a file of its own.
fn with_file(title: &str, bytes: usize) -> String {
    let embedded = assets::encode(&vec![7; bytes]);
    let more =
        format!(r#"embedded: {{"a.bin": "{}"}}, buffers: [(name: "raw", data: File("a.bin")), "#, &*embedded);
    TRIANGLE.replace("buffers: [", &more).replace("Sample", title)
}

/// It has said hello, and reads nothing.
fn bare_socket(link: &Link, key: usize) -> WebSocket<TcpStream> {
    let url = format!("{link}/socket").replacen("http", "ws", 1);
    let (mut socket, _) = tungstenite::client(url, TcpStream::connect(address_of(link)).unwrap()).unwrap();
    socket.send(Message::text(format!(r#"{{"version": 1, "key": "{key:020}"}}"#))).unwrap();
    socket
}

#[test]
fn after_a_drop_each_side_gets_what_it_missed_and_no_file_again() {
    let mut host = start_host(None);
    hand_out(&mut host, &exercise());
    show(&mut host, &with_file("Before", 3 << 20), 0);
    let relay = Relay::to(&host.links[0]);
    let student = student(&relay.link, "a");
    wait_for_title(&student, "Before");
    let downloaded = relay.downloaded();
    assert!(downloaded > 4 << 20);

    relay.set_cut(true);
    why_lost(&student);
    answer(&student, |work| work.draws[0].attributes[1].offset = 8);
    show(&mut host, &with_file("After", 3 << 20), 0);
    relay.set_cut(false);
    wait_for_title(&student, "After");
    assert_eq!(groups(&host, 1), [("Solved".to_owned(), 1)]);
    assert!(relay.downloaded() - downloaded < 20_000);
}

#[test]
fn a_connection_that_falls_silent_is_given_up_on_both_sides() {
    let mut host = start_host(None);
    show(&mut host, TRIANGLE, 0);
    let (_silent, healthy) = (bare_socket(&host.links[0], 1), student(&host.links[0], "a"));
    until("both", || (host.joined() == 2).then_some(()));

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("{}/{}", listener.local_addr().unwrap(), code_of(&host.links[0])).parse().unwrap();
    let waiting = student(&link, "b");
    let _asleep = tungstenite::accept(listener.accept().unwrap().0).unwrap();
    assert_eq!(why_lost(&waiting), "The connection was lost.");
    until("the silent one to go", || (host.joined() == 1).then_some(()));
    assert_eq!(healthy.connection(), Connection::Live);
}

#[test]
fn the_class_and_its_answers_outlive_the_teachers_program() {
    let home = tempfile::tempdir().unwrap();
    let mut host = start_host(Some(home.path()));
    hand_out(&mut host, &exercise());
    let link = host.links[0].clone();
    let [gone, staying] = ["gone", "staying"].map(|name| student(&link, name));
    answer(&gone, |work| work.draws[0].attributes[1].offset = 8);
    groups(&host, 1);
    drop((gone, host));
    why_lost(&staying);
    answer(&staying, |work| work.draws[0].attributes[1].offset = 2);

    let host =
        Host::resume(Store::open(home.path()).unwrap(), &page_style(), Arc::new(|| {})).unwrap().unwrap();
    let expected =
        [("Solved".to_owned(), 1), ("The offset of `a_color` counts floats, not bytes".to_owned(), 1)];
    assert_eq!((&host.links[0], groups(&host, 2)), (&link, expected.to_vec()));
    until("the pause", || staying.followed().screen.is_paused.then_some(()));

    let kept = host.end()().unwrap().unwrap();
    drop(host);
    until("the end", || matches!(staying.connection(), Connection::Ended(_)).then_some(()));
    assert_eq!(kept.join("answers").read_dir().unwrap().count(), 2);
    assert!(kept.join("exercise.ron").exists() && !Store::has_class(home.path()));
    assert!(TcpStream::connect(address_of(&link)).is_err());
}

#[test]
fn joining_says_why_it_fails() {
    let host = start_host(None);
    let (code, address) = (code_of(&host.links[0]), address_of(&host.links[0]));
    let why = |link: String| why_lost(&student(&link.parse().unwrap(), "a"));
    assert!(why(format!("{}/{code}", free_address())).contains("has no class on port"));
    assert!(why(format!("{address}/0000-0000-0000")).contains("no class with this code"));
    assert!(why(format!("https://{address}/{code}")).contains("start with `http://`"));

    let portal = TcpListener::bind("127.0.0.1:0").unwrap();
    let link = format!("{}/{code}", portal.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in portal.incoming().flatten() {
            _ = stream.read(&mut [0; 2000]);
            _ = stream.write_all(b"HTTP/1.1 302 Found\r\nLocation: /sign-in\r\nContent-Length: 0\r\n\r\n");
        }
    });
    assert!(why(link).contains("Sign in to this Wi-Fi"));
}

#[test]
fn one_who_reads_nothing_or_floods_or_hoards_connections_holds_up_nobody() {
    let mut host = start_host(None);
    show(&mut host, &with_file("Large", 20 << 20), 0);
    let link = host.links[0].clone();
    let (_stalled, mut flooding) = (bare_socket(&link, 1), bare_socket(&link, 2));
    thread::spawn(move || while flooding.send(Message::text(r#"{"is_whole": true}"#)).is_ok() {});
    let idle: Vec<TcpStream> =
        (0..limits::STUDENTS + 20).map(|_| TcpStream::connect(address_of(&link)).unwrap()).collect();

    let student = student(&link, "a");
    wait_for_title(&student, "Large");
    show(&mut host, &with_file("Edited", 20 << 20), 0);
    wait_for_title(&student, "Edited");
    assert!(matches!((&idle[0]).read(&mut [0]), Ok(0) | Err(_)), "the oldest has made room");
}

#[test]
fn a_student_who_sends_too_much_or_nonsense_is_dropped() {
    let host = start_host(None);
    let grow = |at: usize| {
        let text = "x".repeat(400_000);
        format!(
            r#"{{"changes": [{{"name": "work", "bytes": {{"start": {at}, "end": {at}}}, "text": "{text}"}}]}}"#
        )
    };
    for messages in [
        vec!["[1, 2".to_owned()],
        vec!["x".repeat(limits::MESSAGE_BYTES + 1)],
        vec![grow(0), grow(0), grow(0)],
    ] {
        let mut socket = bare_socket(&host.links[0], 1);
        until("the student", || (host.joined() == 1).then_some(()));
        let start = std::time::Instant::now();
        messages.into_iter().for_each(|message| _ = socket.send(Message::text(message)));
        while socket.read().is_ok() {}
        assert!(start.elapsed() < limits::SILENCE);
        until("their seat to be free", || (host.joined() == 0).then_some(()));
    }
}

#[test]
fn work_that_hangs_or_asks_for_much_or_names_a_file_holds_up_no_other() {
    // On a busy machine even honest work may once be taken for slow.
    assert!((0..3).any(|_| honest_work_overtakes_slow_work()));
}

fn honest_work_overtakes_slow_work() -> bool {
    let mut host = start_host(None);
    hand_out(&mut host, &exercise());
    let [slow, large, prying, honest] =
        ["slow", "large", "prying", "honest"].map(|name| student(&host.links[0], name));
    let heavy = "#version 330 core\nout vec4 c; void main() { float x = gl_FragCoord.x; for (int i = 0; i < 60000; i++) x = sin(x) + 1.0; c = vec4(x); }";
    answer(&slow, |work| {
        (work.draws[0].fragment, work.draws[0].instances) = (Source::Text(heavy.into()), 2000)
    });
    until("the slow one", || host.wall().seats.iter().any(|seat| seat.has_work).then_some(()));
    let zeros = preset::Buffer { name: "zeros".into(), data: Data::Zeros(100 << 20), ..Default::default() };
    answer(&large, |work| work.buffers.push(zeros));
    // The tests run in the project's folder, where this is a shader that would solve it.
    answer(&prying, |work| {
        (work.draws[0].attributes[1].offset, work.draws[0].fragment) =
            (8, Source::File("shaders/colored.frag".into()))
    });
    answer(&honest, |work| work.draws[0].attributes[1].offset = 8);

    let standing = |name: &str| {
        let seats = host.wall().seats;
        Some(
            seats
                .iter()
                .find(|seat| seat.label == name)?
                .standing()
                .filter(|it| it.id() != "not begun")?
                .id()
                .to_owned(),
        )
    };
    assert_eq!(until("the honest one", || standing("honest")), "solved");
    let is_ahead = standing("slow").is_none();
    assert_eq!(until("the large one", || standing("large")), "not judged");
    assert_ne!(until("the prying one", || standing("prying")), "solved");
    is_ahead
}

#[test]
fn a_student_gets_nothing_of_the_others_and_cannot_change_what_they_get() {
    let mut host = start_host(None);
    hand_out(&mut host, &exercise());
    let [ada, watching] = ["a name of her own", "b"].map(|name| student(&host.links[0], name));
    answer(&ada, |work| work.draws[0].name = Some("her own words".into()));
    let mut forging = bare_socket(&host.links[0], 1);
    let change = |name: &str, text: &str| {
        format!(r#"{{"name": "{name}", "bytes": {{"start": 0, "end": 0}}, "text": "{text}"}}"#)
    };
    let changes = ["live", "handout", "end"].map(|name| change(name, "forged")).join(",");
    let wishes = change("wishes", r#"{\"asks_for_help\": true}"#);
    forging
        .send(Message::text(format!(r#"{{"changes": [{changes}, {wishes}], "is_whole": true}}"#)))
        .unwrap();
    until("the forger's message", || (host.asking_for_help() == 1).then_some(()));
    groups(&host, 1);

    show(&mut host, &exercise().replace("Sample", "Later"), 0);
    wait_for_title(&watching, "Later");
    let all: String = watching.followed().entries.values().map(|text| &**text).collect();
    assert!(["her own", "forged", SECRET].iter().all(|text| !all.contains(text)));
}

#[test]
fn a_record_that_cannot_be_read_is_kept_and_named() {
    let home = tempfile::tempdir().unwrap();
    drop(start_host(Some(home.path())));
    std::fs::write(home.path().join("held/class.json"), "{ answers").unwrap();
    let resumed = Host::resume(Store::open(home.path()).unwrap(), &page_style(), Arc::new(|| {}));
    let Err(vertexlab::class::HostError::Unreadable(folder, _)) = resumed else { panic!("it went on") };
    assert_eq!(std::fs::read_to_string(folder.join("class.json")).unwrap(), "{ answers");
}

#[test]
fn a_student_waits_while_the_class_is_full() {
    let mut host = start_host(None);
    show(&mut host, TRIANGLE, 0);
    let mut others: Vec<_> = (0..limits::STUDENTS).map(|key| bare_socket(&host.links[0], key)).collect();
    let late = student(&host.links[0], "late");
    assert_eq!(why_lost(&late), "The class is full.");
    others.pop();
    wait_for_title(&late, "Sample");
}
