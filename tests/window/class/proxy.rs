//! Through a real nginx, set up as the manual says.

use std::{
    fs,
    net::{SocketAddr, TcpStream},
    path::Path,
    process::{Command, Stdio},
};

use super::{chromium::Page, serving::Served, support::*};
use crate::{
    support::*,
    xvfb::{Process, Screen, poll},
};

/// `location` is the block that passes requests on.
fn start_nginx(folder: &Path, listen: SocketAddr, options: &str, location: &str) -> Process {
    let temporary: String = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let configuration = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {temporary} server {{ listen {listen} {options};
            ssl_certificate certificate.pem; ssl_certificate_key key.pem; {location} }} }}"
    );
    fs::write(folder.join("nginx.conf"), configuration).unwrap();
    let mut command = Command::new("/usr/sbin/nginx");
    command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "errors.log"]);
    let nginx = Process(command.spawn().expect("nginx is missing; scripts/test installs it"));
    until("nginx", || TcpStream::connect(listen).ok());
    nginx
}

/// A folder with a certificate for loopback, and the manual's block for a class at that address.
fn prepare(class: SocketAddr) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=class \
        -keyout key.pem -out certificate.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made = Command::new("openssl")
        .current_dir(folder.path())
        .args(arguments.split_whitespace())
        .stderr(Stdio::null())
        .status();
    assert!(made.unwrap().success());
    let manual = fs::read_to_string(in_repository("docs/class.md")).unwrap();
    let block = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    (folder, block.replace("127.0.0.1:7420", &class.to_string()))
}

#[test]
fn a_page_and_a_real_window_follow_through_tls() {
    let [class, proxy] = [free_address(), free_address()];
    let (folder, location) = prepare(class);
    let _nginx = start_nginx(folder.path(), proxy, "ssl", &location);
    let write = |color: &str| {
        fs::write(folder.path().join("a.ron"), TRIANGLE.replace("title:", &format!("clear: {color}, title:")))
            .unwrap()
    };
    write("(1, 0, 0, 1)");
    let public = format!("https://{proxy}/class");
    let served =
        Served::start(folder.path(), &["a.ron", "--listen", &class.to_string(), "--public-url", &public]);
    assert!(served.link.to_string().starts_with(&format!("{public}/")));
    assert!(why_lost(&student(&served.link, "a")).contains("does not trust the certificate"));

    let mut page = Page::open(&served.link, &["--ignore-certificate-errors"]);
    let screen = Screen::start();
    let mut command = screen.command(VERTEXLAB);
    let window = screen.launch(
        command.arg(served.link.to_string()).env("SSL_CERT_FILE", folder.path().join("certificate.pem")),
    );
    for (clear, color) in [("(1, 0, 0, 1)", RED), ("(0, 0, 1, 1)", BLUE)] {
        write(clear);
        page.wait_for_color([-0.9, 0.9], color);
        poll("the window's picture", || {
            (pixels(&window.grab([0, 0], window.size)).filter(|&own| own == color).count() > 50_000)
                .then_some(())
        });
    }
}

#[test]
fn a_proxy_that_is_set_up_wrongly_is_named_as_the_reason() {
    let host = start_host(None);
    let (folder, location) = prepare(address_of(&host.links[0]));
    let without_upgrade: String = location.lines().filter(|line| !line.contains("pgrade")).collect();
    let to_nothing = location.replace(&host.address().to_string(), &free_address().to_string());
    let cases = [
        ("", without_upgrade, "does not pass WebSockets"),
        ("", to_nothing, "cannot reach"),
        ("ssl", location, "`https://`"),
    ];
    for (options, location, reason) in cases {
        let proxy = free_address();
        let _nginx = start_nginx(folder.path(), proxy, options, &location);
        let why =
            why_lost(&student(&format!("{proxy}/class/{}", code_of(&host.links[0])).parse().unwrap(), "a"));
        assert!(why.contains(reason), "{why}");
    }
}
