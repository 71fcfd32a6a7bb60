//! Serves a page's project on loopback, with the recorder as the page's first script.
//!
//! The address that the browser is given works once, and sets a cookie that every other request must have.

use std::{
    fs::{self, File},
    io,
    net::Ipv4Addr,
    path::{Component, Path, PathBuf},
    sync::Arc,
    thread,
};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tempfile::TempDir;
use tiny_http::{Header, Request, Response, ResponseBox};

use super::{browser, inbox::Inbox, new_key, process::Process};
use crate::{document::TextFile, preset::limits};

const RECORDER: &str = include_str!("../../recorder/page.js");
const SCRIPT: &str = "/.vertexlab/recorder.js";
const CALLS: &str = "/.vertexlab/calls";
/// How many folders above its own a page's project may start.
const MOST_LEVELS: usize = 4;

/// The files that are given out.
#[derive(Clone)]
pub struct Site {
    /// With links followed, as is `root`.
    pub page: PathBuf,
    root: PathBuf,
    /// `127.0.0.1:PORT`
    host: String,
}

pub struct Server {
    pub site: Site,
    server: Arc<tiny_http::Server>,
    /// A headless browser's.
    _profile: Option<TempDir>,
}

struct Handler {
    site: Site,
    inbox: Arc<Inbox>,
    /// The path that sets the cookie, until it has been asked for.
    entrance: Option<String>,
    cookie: String,
    link: Option<usize>,
}

pub fn start(file: &Path, is_headless: bool, inbox: &Arc<Inbox>) -> io::Result<(Server, Option<Process>)> {
    let page = fs::canonicalize(file)?;
    let root = root_of(&page, &TextFile::read(&page, limits::FILE_BYTES)?.text);
    let server = Arc::new(tiny_http::Server::http((Ipv4Addr::LOCALHOST, 0)).map_err(io::Error::other)?);
    let site = Site { page, root, host: server.server_addr().to_string() };
    let (entrance, port) =
        (format!("/.vertexlab/{}", new_key()?), site.host.rsplit(':').next().unwrap_or_default());
    let (url, cookie) =
        (format!("http://{}{entrance}", site.host), format!("vertexlab{port}={}", new_key()?));
    let mut handler = Handler {
        site: site.clone(),
        inbox: Arc::clone(inbox),
        entrance: Some(entrance),
        cookie,
        link: None,
    };
    let requests = Arc::clone(&server);
    thread::spawn(move || {
        for mut request in requests.incoming_requests() {
            let response = handler.answer(&mut request).unwrap_or_else(|| Response::empty(404).boxed());
            // A large file must not hold up the calls.
            thread::spawn(move || request.respond(with_header(response, "Cache-Control", "no-store")));
        }
    });
    let server = Server { site, server, _profile: is_headless.then(tempfile::tempdir).transpose()? };
    let process = match &server._profile {
        Some(profile) => Some(browser::start_headless(&url, profile.path())?),
        None => webbrowser::open(&url).map(|()| None)?,
    };
    Ok((server, process))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// The page's folder, or as far above it as the page's own paths reach. That is never a folder of everything.
fn root_of(page: &Path, text: &str) -> PathBuf {
    let levels = (1..=MOST_LEVELS).take_while(|&levels| text.contains(&"../".repeat(levels))).count();
    let above = page.ancestors().skip(2).take(levels).take_while(|folder| !holds_everything(folder));
    above.last().or(page.parent()).unwrap_or(page).to_owned()
}

/// The user's home, or a folder above it.
fn holds_everything(folder: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| fs::canonicalize(home).ok());
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}

impl Site {
    /// The file that a request's path, or a whole address, stands for. `None` if it is not given out.
    pub fn file(&self, url: &str) -> Option<PathBuf> {
        let path = url.strip_prefix(&format!("http://{}", self.host)).unwrap_or(url).strip_prefix('/')?;
        let path = percent_decode_str(path.split(['?', '#']).next()?).decode_utf8().ok()?;
        let is_plain = |path: &Path| {
            path.components().all(
                |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")),
            )
        };
        let file =
            fs::canonicalize(self.root.join(Some(&*path).filter(|path| is_plain(Path::new(path)))?)).ok()?;
        let inside = file.strip_prefix(&self.root).ok().filter(|inside| is_plain(inside))?;
        // Beside a page that lies in the home folder itself, the other folders are no part of its project.
        let is_project = !holds_everything(&self.root) || inside.iter().count() == 1;
        (is_project && file.is_file()).then_some(file)
    }

    fn page_path(&self) -> String {
        let names = self
            .page
            .strip_prefix(&self.root)
            .unwrap_or(&self.page)
            .iter()
            .map(|name| name.to_string_lossy());
        let encoded =
            |name: &str| utf8_percent_encode(name, NON_ALPHANUMERIC).to_string().replace("%2E", ".");
        names.map(|name| format!("/{}", encoded(&name))).collect()
    }
}

fn with_header(mut response: ResponseBox, name: &str, value: &str) -> ResponseBox {
    Header::from_bytes(name, value).into_iter().for_each(|header| response.add_header(header));
    response
}

impl Handler {
    fn answer(&mut self, request: &mut Request) -> Option<ResponseBox> {
        let header =
            |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
        // Another site's name may be made to lead here.
        (header("Host")? == self.site.host).then_some(())?;
        if self.entrance.take_if(|entrance| entrance == request.url()).is_some() {
            let redirect = with_header(Response::empty(303).boxed(), "Location", &self.site.page_path());
            return Some(with_header(
                redirect,
                "Set-Cookie",
                &format!("{}; Path=/; HttpOnly; SameSite=Strict", self.cookie),
            ));
        }
        header("Cookie")?.split("; ").find(|cookie| *cookie == self.cookie)?;
        let (response, kind) = match request.url() {
            SCRIPT => {
                // The page has been loaded again, and what it did before is over.
                self.inbox.links().clear();
                self.link = self.inbox.open();
                (Response::from_data(RECORDER).boxed(), "text/javascript")
            }
            CALLS => {
                let mut answer = "";
                self.inbox.receive(self.link?, request.as_reader(), || answer = "another");
                (Response::from_data(answer).boxed(), "text/plain")
            }
            url => match self.site.file(url)? {
                file if file == self.site.page => {
                    (Response::from_data(self.page()?).boxed(), "text/html; charset=utf-8")
                }
                file => {
                    let kind = mime_guess::from_path(&file).first_raw().unwrap_or("application/octet-stream");
                    (
                        Response::from_file(File::open(file).ok()?)
                            .with_chunked_threshold(usize::MAX)
                            .boxed(),
                        kind,
                    )
                }
            },
        };
        Some(with_header(response, "Content-Type", kind))
    }

    /// The recorder goes after the doctype, which must come first, and on its line, so that all lines stay as they are.
    fn page(&self) -> Option<String> {
        let mut text = TextFile::read(&self.site.page, limits::FILE_BYTES).ok()?.text.to_string();
        let doctype =
            text.to_ascii_lowercase().find("<!doctype").filter(|&at| !text[..at].contains("<script"));
        let at = doctype.and_then(|start| Some(start + text[start..].find('>')? + 1)).unwrap_or(0);
        text.insert_str(
            at,
            &format!(r#"<script src="{SCRIPT}" data-frame="{}"></script>"#, self.inbox.wanted),
        );
        Some(text)
    }
}
