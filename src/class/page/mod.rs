//! The class in a browser. Its entries are made from those that every student gets, and so can hold nothing more.
//!
//! The page itself never changes. `page.js` puts the entries into it, and hands the picture's script to a frame that
//! can reach neither the page nor the network.

mod notes;
mod panes;
mod picture;
mod site;

use std::{
    sync::{Arc, mpsc},
    thread,
};

pub use site::{PageStyle, Resource, Site};

use super::{
    bundle,
    host::Class,
    protocol::{self, Screen},
    sync::Entries,
};
use crate::{course, document::Document, preset::Text, scene::Scene};

/// Keeps the entries up to date for as long as any browser has joined.
pub fn run(class: &Class) {
    let (to_draw, due) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || picture::run(class, &due));
        follow(class, to_draw);
    });
}

fn follow(class: &Class, to_draw: mpsc::Sender<picture::Subject>) {
    let (mut board, mut scene) = (class.board.subscribe(), Arc::<Scene>::default());
    let (mut document, mut last): (Option<Document>, _) = (None, None);
    board.mark_changed();
    while pollster::block_on(board.changed()).is_ok() && !class.progress.is_cancelled() {
        let (browsers, wanting_stills) = class.browsers();
        let live = class.board.group(protocol::LIVE);
        let wanted = (browsers > 0).then(|| (live.clone(), wanting_stills > 0));
        if std::mem::replace(&mut last, wanted) == last || browsers == 0 {
            continue;
        }
        let Ok(opened) = bundle::open(&live, protocol::LIVE, document.as_ref()) else { continue };
        let screen: Screen = protocol::from_json(&live, protocol::SCREEN).unwrap_or_default();
        let shown = course::shown(document.insert(opened).preset(), screen.step);
        if shown != *scene.preset() {
            Arc::make_mut(&mut scene).update(&shown);
        }
        class.board.replace("page/panes", panes::entries(&scene, &screen, &live));
        to_draw
            .send(picture::Subject { scene: Arc::clone(&scene), screen, wants_stills: wanting_stills > 0 })
            .ok();
    }
}

fn entry(name: &str, text: impl Into<Text>) -> (String, Text) {
    (format!("{}{name}", protocol::PAGE), text.into())
}

/// Adds a file in base64, and gives the name of its entry.
fn add_file(entries: &mut Entries, digest: &str, base64: Text) -> String {
    let (name, text) = entry(&format!("file/{digest}"), base64);
    entries.insert(name.clone(), text);
    name
}
