//! A page in Chromium, driven through its debugging protocol.

use std::{
    fs,
    net::TcpStream,
    os::unix::fs::MetadataExt,
    process::{Command, Stdio},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
use vertexlab::{class::Link, scene::Picture};

use super::support::until;
use crate::{
    support::{color_at, is_near},
    xvfb::Process,
};

const FLAGS: &str = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --remote-debugging-port=0 \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic \
    --disable-crash-reporter --disable-dev-shm-usage --no-proxy-server --window-size=1000,900";

pub struct Page {
    socket: WebSocket<TcpStream>,
    session: Value,
    calls: u64,
    _browser: Process,
    _profile: TempDir,
}

impl Page {
    pub fn open(link: &Link, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromium");
        command
            .args(FLAGS.split_whitespace())
            .args(flags)
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        // It will not start as root with its sandbox.
        command.args((fs::metadata(folder.path()).unwrap().uid() == 0).then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", folder.path().display())).env("HOME", folder.path());
        let browser = command.arg("about:blank").stderr(Stdio::null()).spawn();
        let browser = Process(browser.expect("Chromium is missing; scripts/test installs it"));
        let (port, path) = until("Chromium", || {
            let text = fs::read_to_string(folder.path().join("DevToolsActivePort")).ok()?;
            text.split_once('\n').map(|(port, path)| (port.to_owned(), path.to_owned()))
        });
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream).unwrap();
        let mut page = Self { socket, session: Value::Null, calls: 0, _browser: browser, _profile: folder };
        let target = page.call("Target.createTarget", json!({ "url": link.to_string() }))["targetId"].take();
        page.session =
            page.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))["sessionId"]
                .take();
        page
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": parameters });
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        self.socket.send(Message::text(call.to_string())).unwrap();
        loop {
            let mut answer: Value =
                serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap();
            if answer["id"] == self.calls {
                return answer["result"].take();
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }))["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        until(text, || self.evaluate("document.body.innerText").as_str()?.contains(text).then_some(()));
    }

    pub fn click(&mut self, text: &str) {
        self.wait_for(text);
        self.evaluate(&format!(
            "[...document.querySelectorAll('button')].find(it => it.innerText.trim() == {text:?}).click()"
        ));
    }

    /// What is on the screen, at a point of the picture in clip space.
    pub fn color_at(&mut self, point: [f32; 2]) -> Option<[u8; 3]> {
        let clip = self.evaluate(
            "(({ x, y, width, height }) => ({ x: x + (width - height) / 2, y, width: height, height, scale: 1 }))
            (document.getElementById('picture').getBoundingClientRect())",
        );
        (clip["height"].as_f64()? > 0.0).then_some(())?;
        let png = BASE64_STANDARD
            .decode(self.call("Page.captureScreenshot", json!({ "clip": clip }))["data"].as_str()?);
        let image = image::load_from_memory(&png.unwrap()).unwrap().into_rgba8();
        Some(color_at(&Picture { size: image.dimensions().into(), rgba: image.into_raw() }, point))
    }

    #[track_caller]
    pub fn wait_for_color(&mut self, point: [f32; 2], color: [u8; 3]) {
        until(&format!("{color:?}"), || is_near(self.color_at(point)?, color, 4).then_some(()));
    }
}
