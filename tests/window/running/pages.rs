//! Pages, in headless Chromium, and what their server gives out.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    os::unix::fs::{PermissionsExt, symlink},
    process::Stdio,
};

use super::{Change, HOUSE, Project, assert_none};
use crate::xvfb::{Process, poll};

const PAGE: &str = "site/house/index.html";

/// A change to the page, words of the first finding, and code on its line.
#[rustfmt::skip]
const MISTAKES: [(Change<'_>, &str, &str); 6] = [
    (("new Float32Array([-0.5, -0.8, 0.5, -0.8, -0.5, 0, 0.5, 0])", "[0, 1, 1, 0]"), "A plain array", "[0, 1, 1, 0]"),
    (("Array([-0.5, -0.8, 0.5, -0.8, -0.5, 0, 0.5, 0])", "Array(1, -0.8, 0.5)"), "square brackets", "Array(1,"),
    (("gl.useProgram(program);", ""), "no program is in use", "uniform3fv"),
    (("gl.TRIANGLE_STRIP", "gl.TRIANGLES_STRIP"), "`mode` is `undefined`", "drawArrays"),
    (("gl.clearColor", "gl.clearColour"), "clearColour is not a function", "clearColour"),
    (("color * texture2D", "colour * texture2D"), "colour", "colour *"),
];

#[test]
fn a_page_is_recorded_to_its_own_picture_in_webgl_1_and_2() {
    let project = Project::new();
    project.assert_draws(&[PAGE], &HOUSE);
    project.change(PAGE, &[("webgl2", "webgl"), ("requestAnimationFrame(frame);", "")]);
    project.assert_draws(&[PAGE], &HOUSE);
    poll("the browser to end", || project.0.processes().next().is_none().then_some(()));
}

#[test]
fn a_page_keeps_the_precision_that_it_has_in_the_browser() {
    let project = Project::new();
    // With 16 bits, adding 4096 loses the colour.
    let lossy =
        "vec3 sum = color + 4096.0 * texture2D(image, vec2(0.5)).a; gl_FragColor = vec4(mod(sum, 2.0) *";
    project.change(PAGE, &[("gl_FragColor = vec4(color *", lossy)]);
    project.assert_draws(&[PAGE], &HOUSE);
}

#[test]
fn webgl_1_needs_sides_that_are_powers_of_2() {
    let project = Project::new();
    let image = ("new Uint8ClampedArray([255, 255, 0, 255]), 1, 1", "3, 1");
    project.change(PAGE, &[("webgl2", "webgl"), image, ("gl.generateMipmap(gl.TEXTURE_2D);", "")]);
    assert_none([project.misjudged(&[PAGE], "not powers of 2", "texImage2D")]);
}

#[test]
fn a_first_draw_on_a_timer_is_waited_for() {
    let project = Project::new();
    project.change(PAGE, &[("\nframe();", "\nsetTimeout(frame, 1500);")]);
    project.assert_draws(&[PAGE], &HOUSE);
}

#[test]
fn a_page_has_each_mistake_found_first_and_at_its_line() {
    let project = Project::new();
    assert_none(MISTAKES.map(|(change, words, code)| {
        project.change(PAGE, &[change]);
        project.misjudged(&[PAGE], words, code)
    }));
}

#[test]
fn the_server_gives_only_the_project_to_only_its_browser() {
    let project = Project::new();
    let path = |name: &str| project.folder().join(name);
    // This browser only says what it was to open.
    fs::write(
        path("browser"),
        "#!/bin/sh\nfor url; do :; done\necho $url > told; mv told url\nexec sleep 20\n",
    )
    .unwrap();
    fs::set_permissions(path("browser"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(path("site/.secret"), "").unwrap();
    symlink(path("house.py"), path("site/link.py")).unwrap();
    let mut command = project.command(&["--check", "--timeout", "5", PAGE]);
    let mut run =
        Process(command.env("VERTEXLAB_BROWSER", path("browser")).stderr(Stdio::null()).spawn().unwrap());
    let url = poll("the address", || fs::read_to_string(path("url")).ok());
    let (host, entrance) = url.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
    assert!(host.starts_with("127.0.0.1:"));
    let get = |path: &str, named_host: &str, cookie: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        write!(
            stream,
            "GET /{path} HTTP/1.1\r\nHost: {named_host}\r\nCookie: {cookie}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let welcome = get(entrance, host, "");
    let cookie = welcome.split_once("Set-Cookie: ").unwrap().1.split_once(';').unwrap().0;
    assert!(get("common/link.js", host, cookie).contains("function link"));
    let outside = [".secret", "%2Esecret", "../house.py", "house/%2e%2e/%2e%2e/house.py", "link.py", "house"];
    let strangers =
        [(entrance, host, ""), ("common/link.js", host, "a=b"), ("common/link.js", "other.test", cookie)];
    for (path, host, cookie) in outside.map(|path| (path, host, cookie)).into_iter().chain(strangers) {
        assert!(get(path, host, cookie).starts_with("HTTP/1.1 404"), "{path} {host} {cookie}");
    }
    assert_eq!(run.0.wait().unwrap().code(), Some(3));
}
