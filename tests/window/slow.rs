//! Endless loops, slow pictures and large draws in the window.

use std::time::{Duration, SystemTime};

use egui::{Event, Key};

use crate::{support::*, watching::until};

/// Red, after a loop that ends if `step` moves `x` on.
fn looping(step: &str) -> String {
    let function =
        format!("float count() {{ float x = 0.0 * v_color.r;\nwhile (x < 1.0) {step};\nreturn x; }}");
    triangle_colored(&function, "vec4(count(), 0, 0, 1)")
}

/// Every picture counts as slow, and gets one slice a frame.
fn make_slow(lab: &mut Lab) {
    lab.harness.state().bench().set_patience(Duration::ZERO);
    lab.harness.step();
}

fn is_drawing(lab: &Lab) -> bool {
    lab.harness.state().bench().is_drawing()
}

#[test]
fn an_endless_loop_leaves_the_last_picture_up_until_it_is_mended() {
    let mut lab = Lab::with(&looping("x += 0.25"));
    lab.click("Fragment");
    lab.replace_in("Fragment shader", "x += 0.25", "x + 0.25");
    lab.rest();
    lab.assert_color(INSIDE, RED);
    lab.assert_shows("The loop on line 5 of the fragment shader had to be stopped");
    let findings = lab.harness.state().bench().findings();
    assert_eq!(
        findings.iter().map(|own| (own.rule.id, own.line)).collect::<Vec<_>>(),
        [("endless-loop", Some(5))]
    );

    lab.replace_in("Fragment shader", "x + 0.25;\nreturn x", "x += 0.25;\nreturn 0.2 * x");
    lab.rest();
    lab.assert_color(INSIDE, [51, 0, 0]);
    assert!(!lab.shows("had to be stopped") && lab.problems().is_empty());
}

#[test]
fn a_slow_picture_says_so_and_shows_only_when_whole() {
    let mut lab = Lab::with(&looping("x += 0.25"));
    let before = lab.picture();
    make_slow(&mut lab);
    lab.click("Fragment");
    lab.replace_in("Fragment shader", "vec4(count(), 0, 0, 1)", "vec4(0, count(), 0, 1)");
    while !lab.shows("drawn in slices") {
        assert!(is_drawing(&lab));
        lab.harness.step();
    }
    lab.harness.run_steps(20);
    assert!(is_drawing(&lab) && lab.picture() == before);

    // An edit starts it over, so that nothing green is left.
    lab.replace_in("Fragment shader", "vec4(0, count(), 0, 1)", "vec4(0, 0, count(), 1)");
    lab.harness.state().bench().set_patience(Duration::MAX);
    lab.rest();
    assert!(pixels(&lab.picture()).eq(pixels(&before).map(|[red, ..]| [0, 0, red])));
    assert!(!lab.shows("drawn in slices"));
}

#[test]
fn a_slow_shader_is_compiled_once_typing_pauses() {
    let mut lab = Lab::with(TRIANGLE);
    lab.click("Fragment");
    lab.widget("Fragment shader").focus();
    lab.settle();
    lab.command(Key::End);
    make_slow(&mut lab);
    for _ in 0..20 {
        lab.harness.event(Event::Text("x".to_owned()));
        lab.harness.run_steps(2);
    }
    lab.assert_shows("waits for a pause in typing");
    assert!(lab.value("Fragment shader").contains(&"x".repeat(20)) && lab.problems().is_empty());
    lab.harness.run_steps((1.0 / FRAME_SECONDS) as usize);
    assert!(!lab.shows("waits for a pause in typing"));
    until(&mut lab, |lab| !lab.problems().is_empty());
}

#[test]
fn a_large_draw_is_traced_and_picked_away_from_the_window() {
    // Only the last instance is in sight.
    let moved =
        TRIANGLE.replace("0.0, 1.0);\n    v_color", "9999 - gl_InstanceID > 0 ? 9 : 0, 1.0);\n    v_color");
    let mut lab = Lab::with(&moved.replace("name: \"shaded\",", "instances: 10000,"));
    lab.rest();
    lab.assert_color(INSIDE, MIXED);
    assert_eq!(lab.harness.state().bench().trace().map(|trace| trace.rows()), Some(30_000));
    lab.click("The picture");
    lab.rest();
    lab.assert_shows("instance 9999, triangle 0");
}

/// Green, after a function `f{doublings}` that takes twice as long to compile as the one before.
pub fn long_to_compile(doublings: usize) -> String {
    // The driver has a cache of what it has compiled before.
    let unseen = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_micros();
    let twice = |n: usize| format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}\n", n - 1);
    let functions = format!(
        "float f0(float x) {{ return abs(x - 2.{unseen}); }}\n{}",
        (1..=doublings).map(twice).collect::<String>()
    );
    triangle_colored(&functions, &format!("vec4(0, 1.0 + f{doublings}(v_color.r), 0, 1)"))
}

pub fn as_users_have_it(lab: &Lab) {
    lab.harness.state().bench().set_patience(Duration::from_millis(16));
}

#[test]
fn a_preset_that_is_slow_to_compile_opens_at_once_and_unedited() {
    let mut lab = Lab::new();
    as_users_have_it(&lab);
    let text = long_to_compile(9).replace("out vec4 color;", "out vec4 color; uniform float u_time;");
    let path = lab.write("slow.ron", &text.replace("1.0 + f9", "1.0 + u_time + f9"));
    lab.harness.state_mut().open(&path);
    while lab.file().is_none() {
        lab.harness.step();
    }
    until(&mut lab, |lab| {
        assert!(!lab.shows("has an error") && !lab.shows("skipped"), "{:?}", lab.names());
        !is_drawing(lab)
    });
    lab.rest();
    lab.assert_color(INSIDE, GREEN);
    assert!(!lab.is_edited() && lab.draw().uniforms.is_empty());
    lab.click("The picture");
    lab.wait_for("triangle 0");
}

#[test]
fn an_edit_that_is_slow_to_compile_leaves_the_last_picture_up_meanwhile() {
    let mut lab = Lab::with(TRIANGLE);
    as_users_have_it(&lab);
    lab.click("Fragment");
    let slow = vertexlab::preset::read(&long_to_compile(9)).unwrap();
    let text = slow
        .glsl(&slow.draws[0].fragment)
        .unwrap()
        .replace("out vec4 color;", "out vec4 color; uniform float u_time;");
    lab.widget("Fragment shader").focus();
    lab.settle();
    lab.command(Key::A);
    lab.harness.event(Event::Paste(text.replace("1.0 + f9", "1.0 + u_time + f9")));
    lab.harness.step();
    assert!(lab.value("Fragment shader").contains("f9") && is_drawing(&lab));
    lab.assert_color(INSIDE, MIXED);
    lab.rest();
    lab.assert_color(INSIDE, GREEN);
    assert!(lab.draw().uniforms.contains_key("u_time"));

    lab.command(Key::Z);
    lab.rest();
    lab.assert_color(INSIDE, MIXED);
    assert!(!lab.is_edited() && lab.harness.state().bench().document().history().can_redo());
}
