//! The page, in Chromium.

use vertexlab::{
    class::protocol::{self, Clock, Poll},
    document::assets,
    preset,
    scene::Png,
};

use super::{chromium::Page, support::*};
use crate::support::*;

#[test]
fn a_page_follows_votes_and_comes_back_after_a_drop() {
    let mut host = start_host(None);
    show(&mut host, &lesson(), 1);
    let relay = Relay::to(&host.links[0]);
    let mut page = Page::open(&relay.link, &[]);
    page.wait_for_color(INSIDE, MIXED);
    for text in ["● Live", "First", "v_color = a_color;", "-0.5", "stride"] {
        page.wait_for(text);
    }
    assert_eq!(page.evaluate("document.querySelectorAll('#notes math msup').length"), 1);
    assert_eq!(page.evaluate("document.getElementById('kind').textContent"), "");
    let mut color = |selector: &str| {
        page.evaluate(&format!("getComputedStyle(document.querySelector('{selector}')).color"))
    };
    let of_color = [
        "#data td:last-child",
        "#attributes tr:last-child td",
        "#notes code",
        "#code li:nth-child(3) span:last-of-type",
    ]
    .map(&mut color);
    assert!(
        of_color.iter().all(|own| *own == of_color[0]) && color("#data td") != of_color[0],
        "{of_color:?}"
    );

    relay.set_cut(true);
    page.wait_for("does not answer");
    page.click("Red");
    relay.set_cut(false);
    let stored = preset::read(&lesson()).unwrap();
    until("the vote", || (host.tally(&Poll::about(&stored, 2).unwrap()) == [1, 0]).then_some(()));
    page.click("Green");
    until("the changed vote", || (host.tally(&Poll::about(&stored, 2).unwrap()) == [0, 1]).then_some(()));
    show(&mut host, &lesson(), 2);
    page.wait_for("It says so.");
    page.wait_for_color(INSIDE, GREEN);

    // A broken shader and an endless loop leave the last picture.
    show(&mut host, &lesson().replace("vec4(0, 1, 0, 1)", "vec4(é"), 2);
    page.wait_for("Error in the fragment shader, line 6");
    page.wait_for("vec4(é");
    show(
        &mut host,
        &lesson().replace("vec4(0, 1, 0, 1)", "vec4(v_color, 1); while (color.a > 0.0) color.r += 1.0"),
        2,
    );
    page.wait_for("loop");
    page.wait_for_color(INSIDE, GREEN);

    let own =
        format!("performance.getEntriesByType('resource').every(it => it.name.startsWith('{}'))", relay.link);
    assert_eq!(page.evaluate(&own), true);
    host.end()().unwrap();
    page.wait_for("The class has ended");
}

#[test]
fn the_picture_moves_by_the_teachers_clock_and_has_its_texture() {
    let mut host = start_host(None);
    let png = assets::encode(&Png::Level(1).encode([1, 1], &[0, 0, 255, 255]));
    let ron = triangle_colored("uniform float t; uniform sampler2D s;", "texture(s, vec2(0.5)) + vec4(step(100.0, t), fract(t), 0, 1)")
        .replace("attributes:", r#"uniforms: {"t": Time, "s": Texture("blue")}, attributes:"#)
        .replace("title:", &format!(r#"textures: [(name: "blue", image: File("a.png"))], embedded: {{"a.png": "{}"}}, notes: "![](a.png)", title:"#, &*png));
    let mut page = Page::open(&host.links[0], &[]);
    let mut set_clock = |seconds, since| {
        let mut showing = showing(&ron, 0);
        showing.screen.clock = Some(Clock { seconds, since });
        host.show(showing);
    };
    set_clock(0.5, None);
    page.wait_for_color(INSIDE, [0, 128, 255]);
    assert_eq!(page.evaluate("document.querySelector('#notes img').naturalWidth"), 1);
    set_clock(0.0, Some(protocol::now() - 200.0));
    let first = until("the later time", || page.color_at(INSIDE).filter(|color| color[0] == 255));
    until("the picture to move", || page.color_at(INSIDE).filter(|color| *color != first));
}

#[test]
fn what_webgl_cannot_draw_comes_as_stills() {
    let mut host = start_host(None);
    let geometry = r##"geometry: Text("#version 330 core
layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }"), attributes:"##;
    let ron = triangle_colored("", "vec4(1, 0, 0, 1)")
        .replace("300 es", "330 core")
        .replace("attributes:", geometry);
    show(&mut host, &ron, 0);
    let mut page = Page::open(&host.links[0], &[]);
    page.wait_for("stills from the teacher");
    page.wait_for_color(INSIDE, RED);
    drop(page);

    show(&mut host, TRIANGLE, 0);
    let mut page = Page::open(&host.links[0], &["--disable-3d-apis"]);
    page.wait_for("stills from the teacher");
    page.wait_for_color(INSIDE, MIXED);
}

#[test]
fn whatever_the_preset_says_stays_text() {
    let markup = "</script><img src=x onerror='document.title=1'><i>";
    let notes = format!(
        "{markup}\\n\\n[link](javascript:alert(1)) ![{markup}](http://127.0.0.1:9/a.png) $\\\\text{{<i>}}$ `{markup}`"
    );
    let ron = lesson()
        .replace("Sample", markup)
        .replace("\"First\"", &format!("\"{markup}\""))
        .replace("Look at", &notes)
        .replace("\"Red\"", &format!("\"{markup}\""))
        .replace("\"vertices\"", &format!("\"{markup}\""))
        .replace("// x y r g b", "// <i> <i> <i> <i> <i>")
        .replace("in vec2 a_position;", &format!("in vec2 a_position; // ` ${{ {markup}"));
    let mut host = start_host(None);
    show(&mut host, &ron, 1);
    let mut page = Page::open(&host.links[0], &[]);
    page.wait_for_color(INSIDE, MIXED);
    for pane in ["title", "notes", "poll", "data", "attributes", "code"] {
        let shown = page.evaluate(&format!("document.getElementById('{pane}').textContent"));
        assert!(shown.as_str().unwrap().contains(markup), "{pane}: {shown}");
    }
    assert_eq!(
        page.evaluate("document.querySelectorAll('i, img:not(#still), main script, main a[href]').length"),
        0
    );
    assert_eq!(page.evaluate("document.getElementById('kind').textContent"), "");
}
