//! The class's links and messages. The tests that need a network are in `tests/window/class/`.

use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::select,
};
use vertexlab::{
    class::{
        Code, Link, LinkError, bundle, limits,
        sync::{Entries, Receiver, Sender, SyncError},
    },
    course::lessons::Course,
    document::Packer,
    preset::{Data, Preset},
};

use crate::support::{buffer, for_all, preset};

fn receiver() -> Receiver {
    Receiver::new(Entries::new(), limits::CLASS_BYTES, limits::CLASS_ENTRIES)
}

/// Gives what the other side then has, and the bytes that were sent.
fn carry(sender: &mut Sender, receiver: &mut Receiver, entries: &Entries) -> (Entries, usize) {
    let (mut whole, mut bytes) = (None, 0);
    for update in sender.updates(entries.clone()) {
        let message = serde_json::to_string(&update).unwrap();
        assert!(whole.is_none() && message.len() <= limits::MESSAGE_BYTES);
        bytes += message.len();
        whole = receiver.take(&message).unwrap().map(|(entries, _)| entries.clone());
    }
    (whole.unwrap(), bytes)
}

/// Few pieces, so that versions share their starts and ends, and letters that share some of their bytes.
fn text() -> impl Strategy<Value = String> {
    let piece = (
        select(vec!["a", "é", "è", "ĩ", "語", "😀", "😁", "\n", "\0", "\""]),
        select(vec![1, 1, 1, 2, 30_000]),
    );
    vec(piece, 0..5).prop_map(|pieces| pieces.iter().map(|(piece, times)| piece.repeat(*times)).collect())
}

#[test]
fn any_series_of_versions_arrives_as_it_was() {
    let version = btree_map("[a-e][0-5]", text().prop_map(Into::into), 0..24);
    for_all(12, vec(version, 1..5), |versions: Vec<Entries>| {
        let (mut sender, mut receiver) = (Sender::default(), receiver());
        for version in &versions {
            assert!(carry(&mut sender, &mut receiver, version).0 == *version);
        }
    });
    for_all(2000, vec("[aéèĩ語😀😁]{0,4}", 2..6), |texts| {
        let (mut sender, mut receiver) = (Sender::default(), receiver());
        for version in texts.iter().map(|text| Entries::from([("a".to_owned(), text.into())])) {
            assert_eq!(carry(&mut sender, &mut receiver, &version).0, version);
        }
    });
}

#[test]
fn no_message_takes_a_receiver_past_its_limits_or_into_a_letter() {
    let place = || select(vec![0, 1, 2, 3, 50, u64::MAX]);
    let change = ("[a-f]", place(), place(), select(vec!["null", r#""é""#, r#""twenty letters, or so""#]));
    for_all(2000, vec(change, 1..12), |changes| {
        let mut receiver = Receiver::new(Entries::new(), 60, 3);
        for (name, start, end, text) in changes {
            let change =
                format!(r#"{{"name":"{name}","bytes":{{"start":{start},"end":{end}}},"text":{text}}}"#);
            let Ok(whole) = receiver.take(&format!(r#"{{"changes":[{change}],"is_whole":true}}"#)) else {
                break;
            };
            let (entries, _) = whole.unwrap();
            assert!(entries.len() <= 3 && entries.values().map(|text| text.len()).sum::<usize>() <= 60);
        }
    });
    let insert =
        |at| format!(r#"{{"changes":[{{"name":"a","bytes":{{"start":{at},"end":{at}}},"text":"é"}}]}}"#);
    let mut receiver = receiver();
    assert_eq!(receiver.take(&insert(0)), Ok(None));
    assert_eq!(receiver.take(&insert(1)), Err(SyncError::Malformed));
}

#[test]
fn an_edit_sends_little_and_a_file_goes_once() {
    let numbers = "0.5, ".repeat(100_000);
    let mut shown = preset(&format!("buffers: [{}]", buffer("v", "F32", &numbers)));
    shown.embedded.insert("a.bin".into(), "QUJD".repeat(250_000).into());
    let (mut writer, mut sender, mut other) = (bundle::Writer::default(), Sender::default(), receiver());
    let mut send = |shown: &Preset| {
        let (arrived, bytes) = carry(&mut sender, &mut other, &writer.changing("live", shown));
        assert!(bundle::read(&arrived, "live").unwrap() == *shown);
        (arrived, bytes)
    };
    assert!(send(&shown).1 > 1_500_000);
    (shown.title, shown.buffers[0].data) =
        ("New".into(), Data::Numbers(numbers.replacen("0.5", "0.25", 2).into()));
    let (arrived, bytes) = send(&shown);
    assert!(bytes < 400, "{bytes}");

    let kept = bundle::files(&arrived);
    let mut sender = Sender::new(kept.keys().cloned().chain(["file/gone".to_owned()]));
    let mut other = Receiver::new(kept, limits::CLASS_BYTES, limits::CLASS_ENTRIES);
    let (again, bytes) = carry(&mut sender, &mut other, &arrived);
    assert!(again == arrived && bytes < 600_000, "{bytes}");
}

#[test]
fn every_lesson_comes_out_of_its_bundle_whole() {
    for lesson in Course::built_in().lessons() {
        let packed = lesson.open().unwrap().self_contained(&mut Packer::default()).unwrap();
        let opened = bundle::open(&bundle::Writer::default().fixed("a", &packed), "a", None).unwrap();
        assert!(opened.preset().without_files() == packed.without_files(), "{}", lesson.name());
        assert!(opened.missing_files().is_empty() && opened.folder().is_none(), "{}", lesson.name());
    }
}

#[test]
fn a_link_is_read_as_people_type_it() {
    let plain = "http://10.0.0.7:7420/K7QF-2MXD-9T01";
    let typed = [
        plain,
        "10.0.0.7:7420/k7qf2mxd9tol",
        " <HTTP://10.0.0.7:7420/K7QF-2MXD-9T01/>.\n",
        "http://10.0.0.7:7420/\nK7QF–2MXD–9TOI",
        "http://10.0.0.7:7420/K7QF-2MXD-9T01?utm_source=chat#top",
    ];
    for text in typed {
        assert_eq!(text.parse::<Link>().map(|link| link.to_string()).as_deref(), Ok(plain), "{text}");
    }
    let behind: Link = "https://example.org/graphics/K7QF-2MXD-9T01".parse().unwrap();
    assert_eq!((behind.host(), behind.is_encrypted()), (("example.org", 443), true));
    assert_eq!("http://[::1]:9/K7QF-2MXD-9T01".parse::<Link>().unwrap().host(), ("::1", 9));
    assert_eq!("K7QF-2MXD-9T01".parse::<Link>(), Err(LinkError::OnlyCode));
    for text in ["http://10.0.0.7:7420", "http://10.0.0.7/K7QF-2MXD", "http://K7QF-2MXD-9T01"] {
        assert_eq!(text.parse::<Link>(), Err(LinkError::NoCode), "{text}");
    }
    assert!(matches!("file:///K7QF-2MXD-9T01".parse::<Link>(), Err(LinkError::NoAddress(_))));
}

#[test]
fn codes_use_every_sign_in_every_place() {
    let codes: Vec<String> =
        (0..2000).map(|_| Code::random().unwrap().to_string().replace('-', "")).collect();
    for place in 0..12 {
        let signs: std::collections::BTreeSet<u8> = codes.iter().map(|code| code.as_bytes()[place]).collect();
        assert_eq!(signs.len(), 32);
    }
}
