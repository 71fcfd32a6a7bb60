//! What is fetched once: the page, the picture's frame, and the fonts.

use axum::body::Bytes;
use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};

use crate::class::Code;

/// The frame runs what the WebGL export has made. Its sandbox gives it no origin, and this no way out.
const FRAME_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; \
    style-src 'unsafe-inline'; img-src data:; sandbox allow-scripts";

/// The window's look.
pub struct PageStyle {
    /// Declarations of CSS variables.
    pub dark: String,
    pub light: String,
    /// By the family that `page.css` names.
    pub fonts: [(&'static str, &'static [u8]); 3],
}

#[derive(Clone)]
pub struct Resource {
    pub kind: &'static str,
    pub policy: String,
    pub bytes: Bytes,
    /// Whether a browser may keep it.
    pub is_lasting: bool,
}

pub struct Site(Vec<(&'static str, Resource)>);

impl Site {
    pub fn new(code: Code, PageStyle { dark, light, fonts }: &PageStyle) -> Self {
        let face = |(family, _): &(&str, _)| {
            format!(
                "@font-face {{ font-family: {family}; src: url({code}/{family}); font-display: swap; }}\n"
            )
        };
        let style = format!(
            ":root {{ {dark} }}\n@media (prefers-color-scheme: light) {{ :root {{ {light} }} }}\n{}{}",
            fonts.iter().map(face).collect::<String>(),
            include_str!("page.css")
        );
        // A browser makes every line end `\n` before it takes the hash.
        let [style, script] = [&*style, include_str!("page.js")].map(|text| text.replace('\r', ""));
        let hash = |text: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)));
        // Safari does not count a WebSocket as `'self'`.
        let policy = format!(
            "default-src 'none'; script-src {}; style-src {}; img-src data:; font-src 'self'; frame-src 'self'; \
             connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'",
            hash(&script),
            hash(&style)
        );
        let page = include_str!("page.html").replace("{code}", &code.to_string());
        let page = page.replace("{style}", &style).replace("{script}", &script);
        let frame = include_str!("frame.html").replace("{script}", include_str!("frame.js"));
        let html = |text: String, policy: &str| Resource {
            kind: "text/html; charset=utf-8",
            policy: policy.to_owned(),
            bytes: text.into(),
            is_lasting: false,
        };
        let font = |&(family, bytes): &(_, &'static [u8])| {
            let policy = "default-src 'none'".to_owned();
            (family, Resource { kind: "font/otf", policy, bytes: bytes.into(), is_lasting: true })
        };
        let pages = [("", html(page, &policy)), ("frame", html(frame, FRAME_POLICY))];
        Self(pages.into_iter().chain(fonts.iter().map(font)).collect())
    }

    /// `path` is what follows the code.
    pub fn get(&self, path: &str) -> Option<Resource> {
        self.0.iter().find(|(own, _)| *own == path).map(|(_, resource)| resource.clone())
    }
}
