//! Included files in the window, and files that another editor saves while it is open.

use std::{fs, io::Write, path::Path, thread::sleep, time::Duration};

use egui::{Event, Key};

use crate::{
    files::{type_path, with_shader_file},
    live::click_picture,
    support::*,
    xvfb::{Screen, poll},
};

const QUESTION: &str = "Changed here and on disk";

/// Runs frames until the window has heard from the system.
#[track_caller]
pub fn until(lab: &mut Lab, is_so: impl Fn(&Lab) -> bool) {
    poll("the window to notice", || {
        lab.harness.step();
        is_so(lab).then_some(())
    });
    lab.settle();
}

#[track_caller]
fn until_color(lab: &mut Lab, color: [u8; 3]) {
    until(lab, |lab| color_at(&lab.picture(), INSIDE) == color);
}

fn tint([red, green, blue]: [u8; 3]) -> String {
    format!("// The tint.\nconst vec3 tint = vec3({red}, {green}, {blue}) / 255.0;\n")
}

/// A preset, and its fragment shader, which takes its colour from `lib/tint.glsl`.
fn tinted_files() -> (String, String) {
    let (preset, shader) = with_shader_file("own.frag");
    let shader = shader.replace("void main", "#include \"lib/tint.glsl\"\nvoid main");
    (preset, shader.replace("vec4(v_color", "vec4(tint + 0.0 * v_color"))
}

fn tinted() -> Lab {
    let (mut lab, (preset, shader)) = (Lab::new(), tinted_files());
    lab.write("own.frag", &shader);
    lab.write("lib/tint.glsl", &tint(RED));
    lab.open(&lab.write("preset.ron", &preset));
    lab.assert_color(INSIDE, RED);
    lab
}

/// In place, by renaming over it, by deleting it first, and by moving it to a backup first.
const SAVES: [fn(&Path, &str); 4] = [
    |path, text| fs::write(path, text).unwrap(),
    |path, text| {
        fs::write(path.with_extension("tmp"), text).unwrap();
        fs::rename(path.with_extension("tmp"), path).unwrap();
    },
    |path, text| {
        fs::remove_file(path).unwrap();
        fs::write(path, text).unwrap();
    },
    |path, text| {
        fs::rename(path, path.with_extension("bak")).unwrap();
        fs::write(path, text).unwrap();
    },
];

#[test]
fn an_error_in_an_include_is_reached_from_the_log_mended_and_saved() {
    let mut lab = tinted();
    lab.write("lib/tint.glsl", &tint(GREEN).replace("255.0", "most"));
    until(&mut lab, |lab| !lab.problems().is_empty());
    lab.assert_color(INSIDE, RED);
    lab.click(&lab.name_with("Compile log"));
    lab.click(&lab.name_with("fragment, lib/tint.glsl line 2"));
    lab.type_keys("const float most = 255.0; ");
    lab.assert_color(INSIDE, GREEN);
    lab.command(Key::S);
    assert!(lab.read("lib/tint.glsl").starts_with("// The tint.\nconst float most = 255.0; const vec3"));
    assert_eq!((lab.read("preset.ron"), lab.read("own.frag")), tinted_files());
}

#[test]
fn a_typed_include_shows_as_soon_as_its_file_exists() {
    let mut lab = tinted();
    lab.click("Fragment");
    lab.replace_in("Fragment shader", "lib/tint", "new/folder/blue");
    assert!(lab.problems()[0].contains("cannot read `new/folder/blue.glsl`"));
    lab.write("new/folder/blue.glsl", &tint(BLUE));
    until_color(&mut lab, BLUE);
    lab.click("blue.glsl");
    assert_eq!(lab.value("Included file new/folder/blue.glsl"), tint(BLUE));
}

#[test]
fn a_geometry_shader_leaves_the_includes_where_they_were() {
    let (mut lab, (preset, shader)) = (Lab::new(), tinted_files());
    lab.write("glsl/own.frag", &shader);
    lab.write("glsl/lib/tint.glsl", &tint(RED));
    lab.open(&lab.write("preset.ron", &preset.replace("own.frag", "glsl/own.frag")));
    lab.click("+ Geometry");
    assert!(lab.draw().geometry.is_some() && lab.problems().is_empty(), "{:?}", lab.problems());
}

#[test]
fn every_way_of_saving_shows_as_one_undo_step() {
    let mut lab = tinted();
    let (preset, shader) = tinted_files();
    for (round, save) in (1..).zip(SAVES) {
        save(
            &lab.path("own.frag"),
            &shader.replace("tint + ", &format!("tint * 0.0 + {round}.0 / 255.0 + ")),
        );
        until_color(&mut lab, [round; 3]);
        save(&lab.path("preset.ron"), &preset.replace("Sample", &round.to_string()));
        until(&mut lab, |lab| lab.preset().title == round.to_string());
        assert!(!lab.is_edited() && lab.shows("Reloaded preset.ron"));
    }
    lab.command(Key::Z);
    assert_eq!((lab.preset().title.as_str(), color_at(&lab.picture(), INSIDE)), ("3", [4; 3]));
    lab.command(Key::Z);
    assert_eq!(color_at(&lab.picture(), INSIDE), [3; 3]);
}

#[cfg(unix)]
#[test]
fn links_and_replaced_folders_are_followed() {
    let mut lab = tinted();
    fs::remove_file(lab.path("lib/tint.glsl")).unwrap();
    lab.write("far/green.glsl", &tint(GREEN));
    std::os::unix::fs::symlink("../far/green.glsl", lab.path("lib/tint.glsl")).unwrap();
    until_color(&mut lab, GREEN);
    SAVES[1](&lab.path("far/green.glsl"), &tint(BLUE));
    until_color(&mut lab, BLUE);

    fs::rename(lab.path("lib"), lab.path("old")).unwrap();
    lab.write("lib/tint.glsl", &tint(WHITE));
    until_color(&mut lab, WHITE);
    lab.write("lib/tint.glsl", &tint(RED));
    until_color(&mut lab, RED);
}

#[cfg(target_os = "linux")]
#[test]
fn a_half_written_or_malformed_file_replaces_nothing() {
    let mut lab = tinted();
    let (work, (preset, _)) = (lab.preset(), tinted_files());
    lab.write("preset.ron", &preset.replace("title", "titel"));
    until(&mut lab, |lab| lab.shows("Not reloaded: preset.ron, line 4: unknown field titel"));
    lab.write("preset.ron", &preset);
    lab.write("lib/tint.glsl", "");
    until(&mut lab, |lab| lab.shows("Not reloaded: lib/tint.glsl is empty"));
    fs::remove_file(lab.path("lib/tint.glsl")).unwrap();
    until(&mut lab, |lab| lab.shows("Not reloaded: cannot read lib/tint.glsl"));

    let (mut file, text) = (fs::File::create(lab.path("lib/tint.glsl")).unwrap(), tint(GREEN));
    file.write_all(&text.as_bytes()[..20]).unwrap();
    sleep(Duration::from_millis(150));
    lab.settle();
    assert!(lab.preset() == work && !lab.is_edited());
    file.write_all(&text.as_bytes()[20..]).unwrap();
    drop(file);
    until_color(&mut lab, GREEN);
    assert!(!lab.shows("Not reloaded"));
}

#[test]
fn when_both_sides_changed_neither_is_lost() {
    let asked = || {
        let mut lab = tinted();
        lab.choose(&["Fragment", "tint.glsl"]);
        lab.paste("Included file lib/tint.glsl", &tint(GREEN));
        lab.write("lib/tint.glsl", &tint(BLUE));
        until(&mut lab, |lab| lab.shows(QUESTION));
        lab.assert_color(INSIDE, GREEN);
        lab
    };
    let mut lab = asked();
    lab.click("Load theirs");
    lab.assert_color(INSIDE, BLUE);
    assert!(!lab.is_edited());
    lab.command(Key::Z);
    lab.assert_color(INSIDE, GREEN);
    drop(lab);

    let mut lab = asked();
    lab.click("Keep mine");
    lab.assert_shows("Not reloaded: lib/tint.glsl is edited here too");
    lab.command(Key::S);
    lab.assert_shows("Changed by another program");
    assert_eq!(lab.read("lib/tint.glsl"), tint(BLUE));
    drop(lab);

    let mut lab = asked();
    lab.click("Save As…");
    type_path(&mut lab, "mine.ron");
    for (preset, color) in [("preset.ron", BLUE), ("mine.ron", GREEN)] {
        lab.open(&lab.path(preset));
        lab.assert_color(INSIDE, color);
    }
}

#[test]
fn the_question_waits_for_typing_and_keys_do_not_answer_it() {
    let mut lab = tinted();
    lab.choose(&["Fragment", "tint.glsl"]);
    lab.paste("Included file lib/tint.glsl", &(tint(GREEN) + "//"));
    lab.write("lib/tint.glsl", &tint(BLUE));
    poll("the window to notice", || {
        lab.harness.event(Event::Text("x".into()));
        lab.harness.step();
        assert!(!lab.shows(QUESTION));
        lab.shows("is edited here too").then_some(())
    });
    until(&mut lab, |lab| lab.shows(QUESTION));
    for key in [Key::Space, Key::Enter] {
        lab.key(key);
        lab.assert_shows(QUESTION);
    }
}

#[test]
fn saving_over_an_undone_reload_asks_first() {
    let (z, y) = (|lab: &mut Lab| lab.command(Key::Z), |lab: &mut Lab| lab.command(Key::Y));
    let edit = |lab: &mut Lab| lab.replace_in("Included file lib/tint.glsl", "The tint", "My tint");
    type Step = fn(&mut Lab);
    let cases: [(&[Step], bool); 4] =
        [(&[z], true), (&[z, edit], true), (&[edit], false), (&[z, y, edit], false)];
    for (steps, asks) in cases {
        let mut lab = tinted();
        lab.choose(&["Fragment", "tint.glsl"]);
        lab.write("lib/tint.glsl", &tint(BLUE));
        until_color(&mut lab, BLUE);
        steps.iter().for_each(|step| step(&mut lab));
        lab.command(Key::S);
        assert_eq!(lab.shows("Changed by another program"), asks);
        assert_eq!(lab.read("lib/tint.glsl") == tint(BLUE), asks);
    }
}

#[test]
fn an_endless_loop_in_an_included_file_is_put_there() {
    let mut lab = tinted();
    let endless = "float count() { float x = 0.0 * gl_FragCoord.x;\nwhile (x < 1.0) x * 2.0;\nreturn x; }";
    lab.write("lib/tint.glsl", &format!("{endless}\n#define tint vec3(count())\n"));
    until(&mut lab, |lab| lab.shows("line 2 of lib/tint.glsl had to be stopped"));
}

#[test]
fn the_watch_bar_and_the_file_tabs_leave_the_code_its_room() {
    let mut lab = tinted();
    lab.click("Fragment");
    click_picture(&mut lab, INSIDE);
    let [tab, code, watch] = ["tint.glsl", "Fragment shader", "Watch"].map(|name| lab.widget(name).rect());
    assert!(tab.bottom() <= code.top() && code.top() < watch.top(), "{tab} {code} {watch}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hundred_quick_saves_end_on_the_last() {
    let (screen, (preset, shader)) = (Screen::start(), tinted_files());
    let path = |name| screen.home.path().join(name);
    fs::create_dir(path("lib")).unwrap();
    for (name, text) in [("preset.ron", preset), ("own.frag", shader), ("lib/tint.glsl", tint(RED))] {
        fs::write(path(name), text).unwrap();
    }
    let window = screen.launch(screen.command(window_program()).arg(path("preset.ron")));
    let twin = Lab::start(window.size.map(|side| side as f32), 1.0, None);
    let inside = twin.widget("The picture").rect().lerp_inside([0.575, 0.6]);
    let shown = || window.pixel([inside.x as u32, inside.y as u32]);
    window.rest();
    for (way, save) in (1..).zip(SAVES) {
        for count in 1..=100 {
            save(&path("lib/tint.glsl"), &tint([count, 50 * way, 0]));
            sleep(Duration::from_millis(u64::from(count % 4)));
        }
        poll("the last save", || (shown() == [100, 50 * way, 0]).then_some(()));
        window.rest();
        assert_eq!(shown(), [100, 50 * way, 0]);
    }
    // Between saves it does not wake, not even for another file in the same folder.
    poll("a second with no repaint", || {
        window.mark();
        let before = window.cpu_time();
        fs::write(path("lib/other.glsl"), "").unwrap();
        sleep(Duration::from_secs(1));
        (!window.has_repainted() && window.cpu_time().saturating_sub(before) < Duration::from_millis(2))
            .then_some(())
    });
}

/// On Windows, its folder is then known by a path that starts with `\\?\`.
#[test]
fn a_shader_that_was_opened_by_itself_follows_its_file() {
    let shader = |color: &str| format!("void mainImage(out vec4 c, in vec2 p) {{ c = vec4({color}, 1); }}");
    let mut lab = Lab::new();
    lab.open(&lab.write("own.glsl", &shader("1, 0, 0")));
    lab.assert_color(INSIDE, RED);
    lab.write("own.glsl", &shader("0, 0, 1"));
    until_color(&mut lab, BLUE);
}

#[test]
fn an_included_file_has_suggestions_definitions_fixes_and_values() {
    const NAME: &str = "Included file lib/tint.glsl";
    let mut lab = tinted();
    lab.click("Fragment");
    lab.put_cursor_before("Fragment shader", "tint + 0.0");
    lab.key(Key::F12);
    assert_eq!(lab.value(NAME), tint(RED));

    // `v_color` is the shader's, above the `#include`.
    lab.paste(NAME, "vec3 half_color() {\n    vec3 dim = v_color * 0.5\n    return dim;\n}\nconst vec3 tint = vec3(0, 0.5, 1);\n");
    lab.put_cursor_before(NAME, "\n    return");
    lab.type_keys(" + v_c");
    lab.assert_shows("Suggestion v_color");
    lab.key(Key::Tab);
    lab.rest();
    lab.choose(&["Problems", "Add it"]);
    assert!(lab.value(NAME).contains("* 0.5 + v_color;\n"), "{}", lab.value(NAME));

    click_picture(&mut lab, INSIDE);
    lab.rest();
    let run = lab.harness.state().bench().live_values().unwrap().clone();
    let values: Vec<_> =
        run.variables.iter().map(|variable| (variable.line, variable.value.to_string())).collect();
    assert_eq!((values, run.skipped), (vec![(5, "(0, 0.5, 1)".to_owned())], vec![1, 2, 3, 4]));
}
