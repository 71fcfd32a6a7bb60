//! How long the window is held up by a large shader that the driver has never seen.

use std::time::{Duration, SystemTime};

use egui::Key;

use crate::{
    growth::window::{catch_up, watch_frames},
    lab::Lab,
    slow::time_picture,
    subject,
    table::{Goal, Row, medians, milliseconds},
};

/// Ray marching with a shadow and a normal, which calls its noise 56 times. The clock seeds it.
fn landscape() -> String {
    let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_micros();
    format!(
        "#version 330
in vec3 v_color;
out vec4 color;
float hash(vec2 p) {{ return fract(sin(dot(p, vec2(12.{seed}, 71.3))) * 4375.5); }}
float noise(vec2 p) {{
    vec2 i = floor(p), f = smoothstep(0.0, 1.0, fract(p)), e = vec2(1, 0);
    return mix(mix(hash(i), hash(i + e), f.x), mix(hash(i + e.yx), hash(i + e.xx), f.x), f.y);
}}
float ridge(vec2 p) {{ return noise(p) + 0.5 * noise(2.1 * p) + 0.25 * noise(4.3 * p) + 0.125 * noise(8.7 * p); }}
float gap(vec3 p) {{ return p.y - ridge(p.xz + ridge(p.xz + 3.0)); }}
void main() {{
    if (v_color.r < 0.9) {{ color = vec4(v_color, 1); return; }}
    vec3 p = vec3(0, 3, 0), way = normalize(v_color - vec3(0, 0.5, 0));
    for (int i = 0; i < 40; i++) p += 0.5 * gap(p) * way;
    vec2 e = vec2(0.01, 0);
    vec3 normal = normalize(vec3(gap(p + e.xyy), gap(p + e.yxy), gap(p + e.yyx)) - gap(p));
    color = vec4(normal * gap(p + normal) * gap(p + 2.0 * normal), 1);
}}
"
    )
}

pub fn measure() -> Vec<Row> {
    let mut lab = Lab::new();
    lab.harness.state().bench().set_patience(Duration::from_millis(20));
    let longest = watch_frames(&lab.harness.ctx);
    let mut held_up = |job: &dyn Fn(&mut Lab)| {
        *longest.lock().unwrap() = Duration::ZERO;
        job(&mut lab);
        catch_up(&mut lab);
        milliseconds(*longest.lock().unwrap())
    };
    let in_one_go = || time_picture(&mut crate::lab::driver(), &landscape(), [6, 6]);
    let [baseline, times @ ..] = medians(|_| {
        [
            in_one_go(),
            held_up(&|lab| lab.open(&lab.write("large.ron", &subject::triangle(&landscape())))),
            held_up(&|lab| {
                lab.click("Fragment");
                lab.paste("Fragment shader", &landscape());
                lab.command(Key::S);
            }),
            held_up(&|lab| lab.click("The picture")),
        ]
    });
    let row = |(doing, own)| Row {
        what: format!("the longest frame while {doing} a large, new shader"),
        unit: " ms",
        own,
        baseline,
        baseline_is: "compiling it".to_owned(),
        goal: Goal::None,
    };
    ["opening", "pasting", "clicking a pixel of"].into_iter().zip(times).map(row).collect()
}
