//! A whole class in real windows, with real input.

use std::fs;

use egui::{Key, Pos2};
use vertexlab::class::Link;

use super::{chromium::Page, support::*};
use crate::{
    support::*,
    xvfb::{Screen, Window, poll},
};

/// A class's window wakes now and then, so this waits only for a frame or two.
fn send(window: &Window<'_>, arguments: &[&str]) {
    window.send(&[arguments, &["sleep", "0.5"]].concat());
}

fn click(window: &Window<'_>, at: Pos2) {
    let [id, x, y] = [window.id, at.x as u32, at.y as u32].map(|number| number.to_string());
    send(window, &["mousemove", "--window", &id, &x, &y]);
    window.xdotool(&["click", "1"]);
}

fn type_over(window: &Window<'_>, text: &str) {
    window.xdotool(&["key", "ctrl+a"]);
    window.xdotool(&["type", "--delay", "1", text]);
}

fn place(twin: &Lab, name: &str) -> Pos2 {
    twin.widget(name).rect().center()
}

#[track_caller]
fn wait_for_color(window: &Window<'_>, twin: &Lab, color: [u8; 3]) {
    let point = twin.widget("The picture").rect().lerp_inside(egui::vec2(0.575, 0.6));
    poll(&format!("{color:?}"), || {
        is_near(window.pixel([point.x as u32, point.y as u32]), color, 12).then_some(())
    });
}

fn twin_of(window: &Window<'_>) -> Lab {
    let mut twin = Lab::start(window.size.map(|side| side as f32), 1.0, None);
    twin.fit_layouts();
    twin
}

#[test]
fn a_students_window_follows_votes_branches_off_and_hands_in_across_a_drop() {
    let (mut host, screen) = (start_host(None), Screen::start());
    show(&mut host, &lesson(), 1);
    let relay = Relay::to(&host.links[0]);
    let window = screen.launch(screen.command(VERTEXLAB).arg(relay.link.to_string()));
    // The twin knows where the widgets are, and never shares.
    let mut twin = twin_of(&window);
    twin.join(&host.links[0]);
    twin.wait_for("Which colour?");
    twin.rest();
    wait_for_color(&window, &twin, MIXED);
    window.rest();
    click(&window, place(&twin, "Green"));
    let stored = vertexlab::preset::read(&lesson()).unwrap();
    until("the vote", || {
        (host.tally(&vertexlab::class::protocol::Poll::about(&stored, 2).unwrap()) == [0, 1]).then_some(())
    });
    show(&mut host, &lesson(), 2);
    wait_for_color(&window, &twin, GREEN);

    let mut next = showing(&exercise(), 0);
    next.screen.document = 2;
    host.hand_out(showing(&exercise(), 0));
    host.show(next);
    twin.wait_for("Share my work");
    twin.wait_for("✗");
    window.rest();
    let [share, offset] = ["Share my work", "a_color offset"].map(|name| place(&twin, name));
    click(&window, share);
    click(&window, offset);
    type_over(&window, "2\n");
    until("the mistake", || groups(&host, 1)[0].0.contains("counts floats").then_some(()));

    click(&window, offset);
    relay.set_cut(true);
    type_over(&window, "8\n");
    relay.set_cut(false);
    until("the answer", || (groups(&host, 1)[0].0 == "Solved").then_some(()));
}

#[test]
fn a_teachers_window_is_followed_in_chromium_also_after_it_is_killed() {
    let screen = Screen::start();
    let file = screen.home.path().join("a.ron");
    fs::write(&file, lesson()).unwrap();
    let launch = || screen.launch(screen.command(VERTEXLAB).arg(&file));
    let window = launch();
    let mut twin = twin_of(&window);
    twin.open(&file);
    window.rest();
    for name in ["Class", "Start behind a proxy or a tunnel…", "Listen on"] {
        click(&window, place(&twin, name));
        twin.click(name);
    }
    let address = free_address();
    type_over(&window, &address.to_string());
    click(&window, place(&twin, "Start the class"));
    twin.key(Key::Escape);

    let link = read_qr_code(&window);
    assert_eq!(address_of(&link), address);
    let mut page = Page::open(&link, &[]);
    page.wait_for_color(INSIDE, MIXED);
    page.click("Red");
    send(&window, &["key", "Page_Down"]);
    page.wait_for_color(INSIDE, GREEN);

    poll("the class to be stored", || {
        let record = fs::read_to_string(screen.home.path().join("vertexlab/class/held/class.json")).ok()?;
        record.contains(r#"\"step\":2"#).then_some(())
    });
    drop(window);
    page.wait_for("does not answer");
    let window = launch();
    page.wait_for("● Live");
    window.rest();
    send(&window, &["key", "Page_Down", "Page_Down"]);
    page.wait_for("It says so.");
    assert_eq!(page.evaluate("[...document.querySelectorAll('meter')].map(it => it.value).join()"), "1,0");
}

/// With zbar, as a phone would.
fn read_qr_code(window: &Window<'_>) -> Link {
    let path = window.screen.home.path().join("screen.png");
    poll("a QR code", || {
        fs::write(&path, window.grab([0, 0], window.size).png(vertexlab::scene::Png::Level(1))).unwrap();
        let read =
            std::process::Command::new("zbarimg").args(["--raw", "--quiet", "--nodbus"]).arg(&path).output();
        String::from_utf8(read.expect("zbarimg is missing; scripts/test installs it").stdout)
            .ok()?
            .parse()
            .ok()
    })
}
