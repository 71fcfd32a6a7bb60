//! Why joining failed, in words that say what to try.

use std::io::{self, ErrorKind};

use tokio_tungstenite::tungstenite::Error;

use super::Link;

pub fn unknown_name(link: &Link) -> String {
    format!(
        "No computer named `{}` was found. Check the link, and that you are on the network.",
        link.host().0
    )
}

pub fn no_answer(link: &Link) -> String {
    format!(
        "`{}` does not answer. You may be on another network than the teacher, a firewall may be in the way, or this \
         Wi-Fi keeps laptops apart. Then the teacher needs a tunnel or a proxy.",
        link.host().0
    )
}

pub fn of_connecting(link: &Link, error: &io::Error) -> String {
    let (name, port) = link.host();
    match error.kind() {
        ErrorKind::ConnectionRefused => format!(
            "`{name}` has no class on port {port}. It has ended, the teacher's program is not running, or the link is mistyped."
        ),
        ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown => {
            format!("This computer is on no network that leads to `{name}`. Check its Wi-Fi.")
        }
        _ => no_answer(link),
    }
}

pub fn of_handshake(link: &Link, error: &Error) -> String {
    let name = link.host().0;
    let of_tls = |error: &io::Error| error.get_ref()?.downcast_ref::<rustls::Error>().cloned();
    match error {
        Error::Http(response) => match response.status().as_u16() {
            404 => format!("`{name}` has no class with this code. Check it, or ask for today's link."),
            426 => {
                "The proxy does not pass WebSockets on. Its `Upgrade` and `Connection` headers must be set."
                    .into()
            }
            400 if !link.is_encrypted() => {
                "The request was refused. The link may have to start with `https://`.".into()
            }
            429 => "The class is full.".into(),
            502..=504 => {
                "The proxy cannot reach the teacher's program. That, or its tunnel, is not running.".into()
            }
            200..400 | 511 => {
                "Another page answered. Sign in to this Wi-Fi in a browser, and check the link.".into()
            }
            status => format!("`{name}` answered with the error {status}."),
        },
        Error::Io(error) if let Some(error) = of_tls(error) => match error {
            rustls::Error::InvalidCertificate(why) => {
                format!("This computer does not trust the certificate of `{name}` ({why}). Tell the teacher.")
            }
            _ => {
                format!("`{name}` does not encrypt on this port. The link may have to start with `http://`.")
            }
        },
        _ => format!(
            "`{name}` closed the connection. If a tunnel leads to the class, the class may not be running."
        ),
    }
}
