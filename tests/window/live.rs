use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::support::*;

fn looping() -> Lab {
    let body =
        "float sum = 0.0;\nfor (int i = 1; i <= 3; i++)\nsum += float(i);\ncolor = vec4(v_color, 1.0);";
    Lab::with(&TRIANGLE.replace("color = vec4(v_color, 1.0);", body))
}

/// Long enough for a pause in typing, and for any rest after slow work.
fn wait(lab: &mut Lab) {
    lab.rest();
    lab.harness.run_steps(30);
}

pub fn click_picture(lab: &mut Lab, [x, y]: [f32; 2]) {
    let picture = lab.widget("The picture").rect();
    let pos = picture.center() + vec2(x, -y) * picture.size() / 2.0;
    lab.harness.hover_at(pos);
    for pressed in [true, false] {
        lab.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    wait(lab);
}

pub fn value(lab: &Lab, name: &str) -> Option<String> {
    let run = lab.harness.state().bench().live_values()?;
    run.variables.iter().rfind(|own| own.name == name).map(|own| own.value.to_string())
}

#[test]
fn values_follow_the_selected_vertex_and_edits() {
    let mut lab = Lab::with(TRIANGLE);
    wait(&mut lab);
    assert!(value(&lab, "v_color").is_none() && !lab.shows("Watch"));
    click_picture(&mut lab, [0.5, -0.5]);
    assert_eq!(value(&lab, "gl_Position").unwrap(), "(0.5, -0.5, 0, 1)");
    lab.key(Key::ArrowUp);
    wait(&mut lab);
    assert_eq!(value(&lab, "v_color").unwrap(), "(0, 1, 0)");

    let edited = lab.value("Vertex shader").replace("= a_color", "= a_color * 2.0");
    lab.widget("Vertex shader").focus();
    lab.command(Key::A);
    lab.harness.event(Event::Paste(edited));
    lab.harness.run_steps(3);
    assert_eq!(value(&lab, "v_color"), None, "nothing is compiled until typing pauses");
    wait(&mut lab);
    assert_eq!(value(&lab, "v_color").unwrap(), "(0, 2, 0)");
    assert_eq!(lab.harness.run(), 1, "the window is idle");
}

#[test]
fn a_pixel_has_turns_a_watch_and_colors() {
    let mut lab = looping();
    lab.click("Fragment");
    click_picture(&mut lab, INSIDE);
    let (preset, picture) = (lab.preset(), lab.picture());
    assert_eq!(value(&lab, "sum").unwrap(), "6");
    lab.choose(&["Next turn", "Next turn"]);
    lab.paste("Watch", "sum * 111.0");
    wait(&mut lab);
    assert_eq!(value(&lab, "sum").unwrap(), "3");
    lab.assert_shows("2 / 3");
    lab.assert_shows("333");

    lab.click("As colour");
    wait(&mut lab);
    lab.assert_shows("Stripes are NaN");
    assert_eq!(lab.harness.run(), 1, "the window is idle");
    assert!(lab.preset() == preset && lab.picture() == picture);

    lab.paste("Watch", "missing");
    wait(&mut lab);
    lab.assert_shows("Cannot watch");
    assert!(value(&lab, "sum").is_some() && !lab.shows("Stripes are NaN"));
    lab.choose(&["As colour", "Let go"]);
    assert!(value(&lab, "sum").is_none() && !lab.shows("Watch"));
}

#[test]
fn sweeping_over_a_dense_mesh_reads_nothing_until_the_pointer_rests() {
    let mut lab = Lab::with(
        r##"Preset(format: 1, draws: [(mode: Points, count: 1000, fragment: Text("void main() {}"),
        vertex: Text("#version 330 core
            void main() { int id = gl_VertexID; gl_Position = vec4(id / 500.0 - 1.0, 0, 0, 1); }"))])"##,
    );
    wait(&mut lab);
    let middle = lab.widget("The picture").rect().center();
    for left in [60.0, 40.0, 20.0, 0.0] {
        lab.harness.hover_at(middle - vec2(left, 0.0));
        lab.harness.step();
        assert_eq!(value(&lab, "id"), None);
    }
    wait(&mut lab);
    assert!(value(&lab, "id").unwrap().parse::<i32>().unwrap().abs_diff(500) < 6);
}

#[test]
fn a_value_beside_a_declaration_with_a_layout_stands_alone() {
    let mut lab =
        Lab::with(&TRIANGLE.replace("in vec2 a_position", "layout(location = 0) in vec2 a_position"));
    click_picture(&mut lab, [0.0, 0.5]);
    assert!(lab.names().contains(&"(0, 0.5)".to_owned()), "{:?}", lab.names());
}

#[test]
fn a_long_shader_has_values_too() {
    let body = format!("float sum = 0.0;\n{}color = vec4(v_color, sum);", "sum += 0.5;\n".repeat(300));
    let mut lab = Lab::with(&TRIANGLE.replace("color = vec4(v_color, 1.0);", &body));
    click_picture(&mut lab, INSIDE);
    lab.widget("Fragment").click();
    crate::watching::until(&mut lab, |lab| value(lab, "sum").is_some());
    assert_eq!(value(&lab, "sum").unwrap(), "150");

    lab.widget("Watch").focus();
    lab.harness.step();
    lab.harness.event(Event::Paste("sum * 111.0".into()));
    crate::watching::until(&mut lab, |lab| {
        assert!(!lab.shows("not reached"), "the last run knows nothing of this expression");
        lab.shows("16650")
    });
}

#[test]
fn so_has_a_short_one_that_makes_many_calls_unless_they_pass_the_limit() {
    let mut lab = Lab::with(&crate::slow::long_to_compile(7));
    click_picture(&mut lab, INSIDE);
    lab.widget("Fragment").click();
    crate::watching::until(&mut lab, |lab| value(lab, "v_color").is_some());

    // The compiler drops this call, so the shader itself is quick.
    lab.open(
        &lab.write("more.ron", &crate::slow::long_to_compile(12).replace("1.0 + f12", "true ? 1.0 : f12")),
    );
    click_picture(&mut lab, INSIDE);
    lab.widget("Fragment").click();
    lab.wait_for("passes the limit of 60,000 words");
}
