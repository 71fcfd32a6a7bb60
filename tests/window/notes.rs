//! The Lesson pane's predictions, tries, formulas and images, writing them, and what a step points at.

use egui::{Color32, Key, Rect, Shape, epaint::ClippedShape};
use vertexlab::preset::{LayoutKind, Prediction, Task, Until, Value};

use crate::support::*;

fn with_steps(steps: &str) -> String {
    TRIANGLE.replace("\n    draws:", &format!("\n    steps: [{steps}],\n    draws:"))
}

/// What the last frame painted, each with its clip rectangle.
fn painted(lab: &Lab) -> Vec<(Rect, Shape)> {
    fn flatten(clip: Rect, shape: &Shape) -> Vec<(Rect, Shape)> {
        match shape {
            Shape::Vec(shapes) => shapes.iter().flat_map(|shape| flatten(clip, shape)).collect(),
            _ => vec![(clip, shape.clone())],
        }
    }
    let shapes = lab.harness.output().shapes.iter();
    shapes.flat_map(|ClippedShape { clip_rect, shape, .. }| flatten(*clip_rect, shape)).collect()
}

const ASKED: &str =
    r#"predict: (question: "Which colour?", choices: ["red", "`blue`"], answer: 2, why: "Swapped.")"#;

#[test]
fn a_prediction_is_asked_on_the_step_before_and_answered_on_its_own() {
    let mut lab = Lab::with(&with_steps(&format!("(), ({ASKED})")));
    assert!(lab.shows("Which colour?") && !lab.shows("Swapped."));
    lab.click("Go on to the next step");
    assert!(lab.shows("The answer: blue") && lab.shows("Swapped.") && !lab.shows("Your guess"));
    lab.choose(&["Previous step", "red"]);
    assert!(!lab.shows("Swapped."));
    lab.click("Next step");
    lab.assert_shows("Your guess: red\nThe answer: blue");
    lab.choose(&["Previous step", "blue", "Next step"]);
    lab.assert_shows("✓ You predicted it");
    assert!(!lab.is_edited());
}

#[test]
fn the_first_steps_prediction_is_answered_in_place_and_a_bad_one_is_named() {
    let mut lab = Lab::with(&with_steps(&format!(
        "({ASKED}), ({})",
        ASKED.replace('2', "7").replace("`blue`", "green")
    )));
    assert!(!lab.shows("Swapped."));
    lab.click("blue");
    assert!(lab.shows("✓ You predicted it") && lab.shows("Swapped."));
    lab.click("Next step");
    lab.assert_shows("answer is 7, but it has 2 choices");
}

#[test]
fn a_try_notices_that_it_was_done_and_stays_done() {
    let mut lab = Lab::with(&with_steps(
        r#"(try: (text: "Draw two.", until: Is("draws[0].count", 2), then: "Too few.")),
        (try: (text: "Pick one.", until: Selected, then: "Picked.")),
        (try: (text: "Pick again.", until: Selected, then: "Picked again.")),
        (view: (vertex: 1), try: (text: "And again.", until: Selected, then: "Picked a third.")),
        (try: (text: "Look.", then: "Seen."))"#,
    ));
    lab.enter("count", "1");
    assert!(lab.shows("Draw two.") && !lab.shows("Too few."));
    lab.enter("count", "2");
    assert!(lab.shows("✓ Tried") && lab.shows("Too few."));
    lab.choose(&["Reset the step", "Next step"]);
    assert!(!lab.shows("Picked."));
    lab.click("Previous step");
    lab.assert_shows("Too few.");
    lab.click("Next step");
    lab.rest();
    lab.click("Vertices");
    lab.click("Vertex row 2");
    lab.assert_shows("Picked.");
    // Neither what was left selected counts, nor what the step selects.
    for _ in 0..2 {
        lab.click("Next step");
        lab.rest();
        assert!(!lab.shows("✓ Tried"));
    }
    lab.choose(&["Next step", "I have tried it"]);
    lab.assert_shows("Seen.");
}

#[test]
fn a_try_notices_the_stop_of_the_slider() {
    let mut lab = Lab::with(&with_steps(r#"(try: (text: "Slide.", until: Space(Window), then: "Pixels."))"#));
    lab.click("Scene layout");
    lab.rest();
    lab.click("NDC space");
    lab.harness.run_steps(30);
    assert!(!lab.shows("Pixels."));
    lab.click("Window space");
    lab.wait_for("Pixels.");
}

#[test]
fn a_formula_is_set_in_two_dimensions_and_a_bad_one_shows_as_typed() {
    let notes = r"Costs $5 and $6. $$\frac{\alpha}{\beta} = \gamma^{\delta}_{\mu}$$ Not $\alhpa$.";
    let lab = Lab::with(&with_steps(&format!("(notes: {notes:?})")));
    lab.assert_shows("Costs $5 and $6.");
    lab.assert_shows(r"$\alhpa$ (This formula cannot be read: there is no command \alhpa.)");
    let shapes = painted(&lab);
    let place = |letter: &str| {
        let is_it =
            |(_, shape): &&(Rect, Shape)| matches!(shape, Shape::Text(text) if text.galley.text() == letter);
        shapes.iter().find(is_it).unwrap().1.visual_bounding_rect()
    };
    let [over, under, base, above, below] = ["𝛼", "𝛽", "𝛾", "𝛿", "𝜇"].map(place);
    assert!(over.bottom() < under.top() && (over.center().x - under.center().x).abs() < 3.0);
    assert!(under.right() < base.left() && base.center().x < above.left());
    assert!(above.center().y < base.top() && base.center().y < below.center().y);
}

#[test]
fn the_font_of_formulas_has_their_signs() {
    let lab = Lab::new();
    let font = egui::FontId::new(16.0, egui::FontFamily::Name("math".into()));
    let signs = "𝑎𝑧𝐴ℎ𝛼𝜔𝜙𝜖𝜕Ω𝐚𝐙𝟎𝜶ℝ𝒪ℒ−⋅×≤≠≈→↦∑∫∞∇′∘⊤‖⟨⌊ˆ˜˙⋯⋮⋱";
    let missing: String =
        signs.chars().filter(|&c| !lab.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, c))).collect();
    assert_eq!(missing, "");
}

fn save_image(lab: &Lab, name: &str) {
    image::RgbImage::from_pixel(3000, 750, image::Rgb([255, 0, 0])).save(lab.path(name)).unwrap();
}

#[test]
fn an_image_fits_the_pane_and_one_that_cannot_be_shown_says_why() {
    let mut lab = Lab::new();
    save_image(&lab, "wide.png");
    let notes = "![A wide one](wide.png) ![Lost](lost.png) ![Far](https://example.org/a.png)";
    let path = lab.write("sample.ron", &with_steps(&format!("(notes: {notes:?})")));
    lab.open(&path);
    lab.wait_for("Lost (This image cannot be shown:");
    lab.assert_shows("Far (Images are never fetched from the web.)");
    let image = |lab: &Lab| {
        let room = lab.widget("A wide one").rect().expand(1.0);
        let meshes = painted(lab).into_iter().filter(|(_, shape)| matches!(shape, Shape::Mesh(_)));
        meshes
            .map(|(clip, mesh)| (clip, mesh.visual_bounding_rect()))
            .find(|(_, rect)| room.contains_rect(*rect))
    };
    let (clip, rect) = crate::xvfb::poll("the image", || {
        lab.settle();
        image(&lab)
    });
    assert!(clip.x_range().span() >= rect.width() && (rect.aspect_ratio() - 4.0).abs() < 0.05, "{rect:?}");
}

#[test]
fn a_question_a_try_and_a_view_are_written_in_the_panel() {
    let mut lab = Lab::with(&with_steps("()"));
    lab.choose(&["Edit the lesson", "Keep this view", "Add a question"]);
    lab.paste("Question", "Which?");
    lab.click("Add a choice");
    for (name, text) in [("Choice 1", "a"), ("Choice 2", "b"), ("Choice 3", "c")] {
        lab.enter(name, text);
    }
    lab.choose(&["Choice 3 is right", "Delete choice 1", "Add a try"]);
    lab.paste("What to try", "Draw two.");
    lab.choose(&["done when", "a field has a value", "count"]);
    lab.enter("the try's value", "2");
    lab.command(Key::S);
    let step = vertexlab::preset::read(&lab.read("sample.ron")).unwrap().steps.remove(0);
    let choices = vec!["b".to_owned(), "c".to_owned()];
    assert_eq!(
        step.predict,
        Some(Prediction { question: "Which?".into(), choices, answer: 2, why: "".into() })
    );
    let until = Some(Until::Is("draws[shaded].count".into(), Value("2".into())));
    assert_eq!(step.task, Some(Task { text: "Draw two.".into(), until, then: "".into() }));
    assert_eq!((step.view.layout, step.point), (Some(LayoutKind::Data), None));
}

#[test]
fn an_image_is_added_in_the_panel_and_survives_being_moved_to_another_step() {
    let mut lab = Lab::with(&with_steps("(), ()"));
    let elsewhere = tempfile::tempdir().unwrap();
    let file = elsewhere.path().join("plot.png");
    image::RgbImage::new(8, 8).save(&file).unwrap();
    lab.choose(&["Edit the lesson", "Add an image…"]);
    lab.paste("Path", file.to_str().unwrap());
    lab.key(Key::Enter);
    crate::xvfb::poll("the new notes", || {
        lab.settle();
        lab.is_edited().then_some(())
    });
    assert_eq!(&*lab.preset().steps[0].notes, "![plot](plot.png)\n");
    lab.paste("Step notes", "Gone.");
    assert!(lab.preset().embedded.is_empty());
    lab.click("Step 2");
    lab.paste("Step notes", "![plot](plot.png)");
    crate::xvfb::poll("the image", || {
        lab.settle();
        lab.preset().image("plot.png").ok().map(|bitmap| assert_eq!(bitmap.size, [8, 8]))
    });
}

/// Whether the outline of what the step points at is in sight from top to bottom.
fn shows_spotlight(lab: &Lab) -> bool {
    let spotlights = [Color32::from_rgb(0xff, 0x7d, 0xf0), Color32::from_rgb(0xc7, 0x13, 0xb4)];
    painted(lab).iter().any(|(clip, shape)| match shape {
        Shape::Rect(outline) if spotlights.contains(&outline.stroke.color) => {
            let rect = outline.rect.shrink(2.0);
            clip.intersects(rect) && clip.top() <= rect.top() && rect.bottom() <= clip.bottom()
        }
        _ => false,
    })
}

#[test]
fn what_a_step_points_at_is_scrolled_into_sight_on_a_laptop() {
    let points = [
        r#"Field("draws[0].attributes[a11].offset")"#,
        r#"Field("draws[0].attributes[a0]")"#,
        r#"Field("draws[0].attributes[a10]")"#,
        r#"Field("draws[0].attributes[a11].divisor")"#,
        r#"Field("draws[0].state.stencil")"#,
        r#"Field("draws[0].count")"#,
        r#"Field("draws[0].state.blend")"#,
        r#"Field("draws[0].state.blend.destination")"#,
        r#"Field("draws[0].mode")"#,
        r#"Field("draws[0].state")"#,
        r#"Field("clear")"#,
        r#"Field("draws[0].uniforms[u29]")"#,
        r#"Field("draws[0].uniforms[u0]")"#,
        r#"Bytes("many", 3600, 8)"#,
        r#"Bytes("many", 0, 8)"#,
        r#"Line("draws[0].vertex", 70)"#,
        r#"Line("draws[0].vertex", 2)"#,
        r#"Line("buffers[many].data", 400)"#,
    ];
    let each = |count: usize, text: &str| -> String {
        (0..count).map(|index| text.replace('@', &index.to_string())).collect()
    };
    let vertex = format!(
        "#version 330 core\n{}{}void main() {{\nvec2 p = vec2(0);\n{}{}gl_Position = vec4(p, 0, 1);\n}}",
        each(12, "in vec2 a@;\n"),
        each(30, "uniform float u@;\n"),
        each(12, "p += a@;\n"),
        each(30, "p += u@;\n"),
    );
    let preset = format!(
        r##"Preset(format: 1, buffers: [(name: "many", data: Numbers({:?}))], steps: [{}],
        draws: [(vertex: Text({vertex:?}), fragment: Text("#version 330 core\nout vec4 c; void main() {{ c = vec4(1); }}"),
            attributes: [{}], uniforms: {{{}}}, state: (blend: ()))])"##,
        each(500, "0, 0,\n"),
        points.map(|point| format!("(point: {point}),")).concat(),
        each(12, r#"(name: "a@", buffer: "many", size: 2),"#),
        each(30, r#""u@": Value([0]),"#),
    );
    let mut lab = Lab::start([1366.0, 768.0], 1.0, None);
    lab.open(&lab.write("sample.ron", &preset));
    let is_hidden = |_: &&str| {
        lab.rest();
        lab.harness.run_steps(30);
        let is_shown = shows_spotlight(&lab);
        lab.key(Key::PageDown);
        !is_shown
    };
    assert_eq!(Vec::from_iter(points.into_iter().filter(is_hidden)), [""; 0]);
}
