//! HTTP and WebSocket. Without the class's code there is only 404.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{
    Extension, Router,
    body::Bytes,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    http::{HeaderValue, StatusCode, Uri, header},
    response::{IntoResponse, Redirect, Response},
};
use futures_util::{SinkExt, StreamExt};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::TcpListener,
    time::{sleep, timeout},
};

use super::{
    Class,
    connections::{Connections, Oldest, Slot},
};
use crate::{
    class::{
        Code, bundle, limits, lock,
        page::{Resource, Site},
        protocol::{self, Hello},
        socket,
        sync::{Entries, Receiver, Sender},
    },
    preset,
};

const KEY_BYTES: std::ops::RangeInclusive<usize> = 16..=64;

struct Server {
    class: Arc<Class>,
    site: Site,
    students: Connections,
    /// The last download, and the entries that it was made of.
    download: tokio::sync::Mutex<(Entries, Bytes)>,
}

pub async fn serve(listener: TcpListener, class: Arc<Class>, site: Site) {
    let students = Connections::new(limits::STUDENTS, Oldest::Stays);
    let server = Arc::new(Server { class, site, students, download: Default::default() });
    let router = Router::new().fallback(answer).with_state(server);
    let requests = Connections::new(limits::STUDENTS, Oldest::Goes);
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // The system is out of handles, until a connection ends.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let address = peer.ip();
        let Some(mut slot) = requests.admit(address) else { continue };
        let service = TowerToHyperService::new(router.clone().layer(Extension(address)));
        tokio::spawn(async move {
            let mut http = hyper::server::conn::http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(limits::REQUEST_TIME).max_buf_size(32 << 10);
            let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
            tokio::select! {
                _ = timeout(limits::DOWNLOAD_TIME, connection) => {}
                () = slot.evicted() => {}
            }
        });
    }
}

async fn answer(
    State(server): State<Arc<Server>>,
    Extension(address): Extension<IpAddr>,
    uri: Uri,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let path = uri.path().trim_start_matches('/');
    let (code, rest) = path.split_once('/').map_or((path, None), |(code, rest)| (code, Some(rest)));
    let mut response = match (rest, upgrade) {
        _ if Code::parse(code) != Some(server.class.code) => StatusCode::NOT_FOUND.into_response(),
        (Some("socket"), Ok(upgrade)) if let Some(slot) = server.students.admit(address) => {
            let upgrade =
                upgrade.max_message_size(limits::MESSAGE_BYTES).max_frame_size(limits::MESSAGE_BYTES);
            return upgrade.read_buffer_size(4096).on_upgrade(move |socket| attend(server, slot, socket));
        }
        (Some("socket"), Ok(_)) => StatusCode::TOO_MANY_REQUESTS.into_response(),
        (Some("socket"), Err(_)) => StatusCode::UPGRADE_REQUIRED.into_response(),
        // A proxy may have put a path in front, so every address is relative.
        (Some(""), _) => Redirect::to(&format!("../{}", server.class.code)).into_response(),
        (Some("preset.ron"), _) => server.download().await.into_response(),
        (rest, _) => server
            .site
            .get(rest.unwrap_or_default())
            .map(resource)
            .ok_or(StatusCode::NOT_FOUND)
            .into_response(),
    };
    let always = [
        (header::CONNECTION, "close"),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in always {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn resource(Resource { kind, policy, bytes, is_lasting }: Resource) -> impl IntoResponse {
    let caching = if is_lasting { "private, max-age=86400" } else { "no-store" };
    (
        [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)],
        [(header::CONTENT_SECURITY_POLICY, policy)],
        bytes,
    )
}

impl Server {
    async fn download(&self) -> Result<impl IntoResponse, StatusCode> {
        let mut download = self.download.lock().await;
        let live = self.class.board.group(protocol::LIVE);
        if live != download.0 || live.is_empty() {
            let write = move || Some((preset::write(&bundle::read(&live, protocol::LIVE).ok()?), live));
            let written = tokio::task::spawn_blocking(write).await.ok().flatten();
            let (text, live) = written.ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
            *download = (live, text.into());
        }
        let headers = [
            (header::CONTENT_TYPE, "text/plain; charset=utf-8"),
            (header::CONTENT_DISPOSITION, "attachment; filename=\"preset.ron\""),
        ];
        Ok((headers, download.1.clone()))
    }
}

/// One student, for as long as they stay connected.
async fn attend(server: Arc<Server>, mut slot: Slot, socket: WebSocket) {
    let class = &server.class;
    let (mut sink, stream) = socket.split();
    let mut messages =
        stream.take_while(|message| std::future::ready(message.is_ok())).map(|message| match message {
            Ok(Message::Text(text)) => Some(text.to_string()),
            _ => None,
        });
    let first = timeout(limits::REQUEST_TIME, messages.next()).await.ok().flatten().flatten();
    let Some(hello) = first.and_then(|text| serde_json::from_str::<Hello>(&text).ok()) else { return };
    if hello.version != protocol::VERSION {
        return refuse(
            sink,
            "The teacher has another version of Vertexlab. Install that, or join in a browser.",
        )
        .await;
    }
    if !KEY_BYTES.contains(&hello.key.len()) {
        return;
    }
    let Hello { key, is_browser, kept, .. } = hello;
    let wants_stills = AtomicBool::new(false);
    let wanted = |name: &str| match name {
        protocol::SCREEN | protocol::END => true,
        protocol::SPARE_STILL => wants_stills.load(Ordering::Relaxed),
        _ => name.starts_with(protocol::PAGE) == is_browser,
    };
    class.change_room(|room| room.enter(&key, is_browser));
    if is_browser {
        class.board.wake();
    }
    let sending = socket::send(&mut sink, Sender::new(kept), class.board.subscribe(), wanted, Duration::ZERO);
    let receiver = Receiver::new(Entries::new(), limits::WORK_BYTES, limits::WORK_ENTRIES);
    let mut last = Entries::new();
    let receiving = socket::receive(messages, receiver, limits::READING_PAUSE, |entries, _| {
        if std::mem::replace(&mut last, entries.clone()) == *entries {
            return;
        }
        let Some(wishes) = protocol::from_json(entries, protocol::WISHES) else { return };
        class.change_room(|room| room.take(&key, &wishes, entries));
        if is_browser && wishes.wants_stills && !wants_stills.swap(true, Ordering::Relaxed) {
            lock(&class.room).wanting_stills += 1;
            class.board.wake();
        }
    });
    tokio::select! {
        _ = sending => {}
        _ = receiving => {}
        () = slot.evicted() => {}
    }
    class.change_room(|room| room.leave(&key, is_browser, wants_stills.into_inner()));
}

async fn refuse(mut sink: impl SinkExt<Message> + Unpin, why: &str) {
    let say = async {
        for update in Sender::default().updates(Entries::from([(protocol::END.to_owned(), why.into())])) {
            sink.send(Message::text(&*protocol::to_json(&update))).await.ok();
        }
        // Closing on a message that has not been read would throw the answer away.
        sleep(Duration::from_millis(200)).await;
    };
    timeout(limits::HEARTBEAT, say).await.ok();
}
