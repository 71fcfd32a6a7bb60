//! The class's code, and the link that ends in it.

use std::{fmt, io, net::IpAddr, str::FromStr};

use serde::{Deserialize, Serialize};
use url::Url;

pub const USUAL_PORT: u16 = 7420;

/// Crockford's base 32, which has no letters that look like digits.
const SIGNS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// 60 bits. A million guesses a second, for three hours, find the code once in a hundred million classes.
const LENGTH: usize = 12;

/// How the names of interfaces start that lead to containers, virtual machines or a VPN.
const VIRTUAL: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vmware", "virtualbox", "tun", "utun", "wg", "bridge"];

#[derive(Clone, Copy, Debug, Eq, Serialize, Deserialize)]
pub struct Code([u8; LENGTH]);

impl Code {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; LENGTH];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(bytes.map(|byte| SIGNS[usize::from(byte) % SIGNS.len()])))
    }

    /// As it is typed from a projector: in any case, with or without dashes, and with `O` for `0`.
    pub fn parse(text: &str) -> Option<Self> {
        let signs = text.bytes().filter(|&byte| byte != b'-').map(|byte| match byte.to_ascii_uppercase() {
            b'O' => b'0',
            b'I' | b'L' => b'1',
            other => other,
        });
        let signs: [u8; LENGTH] = signs.collect::<Vec<_>>().try_into().ok()?;
        signs.iter().all(|sign| SIGNS.contains(sign)).then_some(Self(signs))
    }
}

/// It looks at every sign, so that the time that it takes does not say how near a guess was.
impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.chunks(4).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-"))
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("`{0}` is not a web address, such as `http://192.168.1.20:7420`")]
    NoAddress(String),
    #[error(
        "the link must end in the class's code, which has 12 letters and digits, such as `K7QF-2MXD-9TWA`"
    )]
    NoCode,
    #[error("this is only the code. The link has the teacher's address in front of it")]
    OnlyCode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// It ends in `/`.
    base: Url,
    code: Code,
}

impl Link {
    /// `base` is where the teacher's program is reached, and may have a path.
    pub fn new(base: &str, code: Code) -> Result<Self, LinkError> {
        let mut base = web_address(base)?;
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        Ok(Self { base, code })
    }

    /// Whether a command's argument is meant as a link, and not as a file.
    pub fn is_meant_by(text: &str) -> bool {
        text.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].contains(&&*scheme.to_lowercase()))
    }

    pub fn is_encrypted(&self) -> bool {
        self.base.scheme() == "https"
    }

    /// The name or the address to connect to, and the port.
    pub fn host(&self) -> (&str, u16) {
        let name = self.base.host_str().unwrap_or_default().trim_matches(['[', ']']);
        (name, self.base.port_or_known_default().unwrap_or_default())
    }

    pub(super) fn socket(&self) -> String {
        format!("{self}/socket").replacen("http", "ws", 1)
    }
}

impl FromStr for Link {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        // Chat programs and slides put it in brackets or quotes, break it, or end a sentence with it.
        let text: String = text.split_whitespace().collect();
        let text = text.replace(['‑', '–', '—'], "-");
        let text = text.trim_matches(['<', '>', '"', '\'', '“', '”', '(', ')', '.', ',', '/']);
        if Code::parse(text).is_some() {
            return Err(LinkError::OnlyCode);
        }
        let mut url = web_address(text)?;
        let path = url.path().trim_end_matches('/').to_owned();
        let (base, code) = path.rsplit_once('/').unwrap_or_default();
        url.set_path(base);
        Self::new(url.as_str(), Code::parse(code).ok_or(LinkError::NoCode)?)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.base, self.code)
    }
}

fn web_address(text: &str) -> Result<Url, LinkError> {
    let text = text.trim();
    let whole = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    let url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| LinkError::NoAddress(text.to_owned()))?;
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}

/// Where students may find a program that listens on `bound`, the likeliest first. Nothing is sent to find out.
pub fn reachable_addresses(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| interface.ip().is_ipv4() == bound.is_ipv4() && !interface.is_link_local());
    interfaces.sort_by_key(|interface| {
        let is_virtual = VIRTUAL.iter().any(|start| interface.name.to_lowercase().starts_with(start));
        (interface.is_loopback(), !interface.is_oper_up(), is_virtual)
    });
    let has_network = interfaces.first().is_some_and(|first| !first.is_loopback());
    interfaces.retain(|interface| interface.is_loopback() != has_network);
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}
