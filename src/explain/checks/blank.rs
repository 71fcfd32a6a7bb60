//! A draw that leaves no visible pixel: at which stage it was lost. This covers those up to clipping.

use glam::{DVec3, DVec4};

use super::{
    camera::Viewer,
    counts, emitting, fragments,
    positions::{self, blaming, corners, in_shader},
    source::{self, code},
    winding,
};
use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Token, TokenKind},
    preset::{Camera, Field, FieldPath, Model, Real, Stage},
    scene::Feed,
    trace::{Fate, ndc, shown, shown_all},
};

rules! {
    "Nothing in view";
    Warning ONE_PLACE "vertices-in-one-place" "A triangle or a line whose corners coincide covers no pixel.";
    Warning INT_DIVISION "integer-division" "Dividing an int by an int drops the remainder, so `gl_VertexID / numVerts` is 0 for every vertex. Convert both to float first.";
    Warning BEHIND "behind-the-camera" "A projection puts the distance in front of the eye into w. What has w below 0 is behind it, and is clipped.";
    Warning DEPTH_RANGE "outside-near-or-far" "Only what has z between -w and w is drawn: with a camera, what lies between its near and far planes.";
    Note ONLY_BACKGROUND "only-background" "Every draw runs and writes fragments, and yet nothing of them is left in the picture.";
    Warning OFF_SCREEN "off-screen" "Only what has x and y between -w and w is drawn.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    if case.index == 0
        && case.preset().draws.iter().all(|draw| !draw.state.color_write)
        && case.preset().targets.is_empty()
    {
        let (index, at) = (case.index, case.at_state(Field::COLOR_WRITE));
        let fix = Fix::draw("Write colour", index, |draw| draw.state.color_write = true);
        let detail = "Only the background shows.";
        let finding = Finding::new(super::plain::NO_EFFECT, at, "No draw writes colour", detail);
        return Some(finding.with_fix(fix));
    }
    if case.call().is_none() || case.draw().state.rasterizer_discard || case.is_visible() {
        return None;
    }
    let finding = before_the_rasterizer(case).or_else(|| winding::all_culled(case));
    let finding = finding.unwrap_or_else(|| fragments::lost(case));
    // In a scene that shows, one thing may well be placed out of view, or be a shadow that falls on nothing.
    let is_placed = finding.at == case.at(Field::MODEL).field(Field::TRANSLATE);
    let is_shadow = finding.rule.id == fragments::SAME_COLOR.id && finding.at == case.at(Field::FRAGMENT);
    let may_be_meant = (is_placed || is_shadow) && !case.is_plain();
    Some(if may_be_meant { Finding { fix: None, ..finding }.into_note() } else { finding })
}

/// For a picture that is all background, where no check has found why.
pub fn unexplained(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, picture) = (case.preset(), &case.drawn().picture);
    let is_meant = preset.draws.iter().any(|draw| !draw.allow.is_empty())
        || !preset.unknowns.is_empty()
        || preset.draws.is_empty();
    let bare = || case.trying(|preset| preset.draws.clear());
    (!is_meant && case.is_plain() && !picture.rgba.is_empty() && bare().drawn().picture == *picture).then(
        || {
            let detail = "No cause was found. Look at each target, and at the live values of the last draw.";
            Finding::new(
                ONLY_BACKGROUND,
                FieldPath::root(Field::DRAWS),
                "The picture is all background",
                detail,
            )
        },
    )
}

/// Where a blank draw is lost, for a cause that ends the search and does not say so itself.
pub fn stage_behind(case: &Case<'_, '_>, cause: &Finding) -> Option<String> {
    let families =
        [RULES, positions::RULES, winding::RULES, fragments::RULES, emitting::RULES, super::patches::RULES];
    let says_so = families.iter().flat_map(|(_, rules)| *rules).any(|rule| rule.id == cause.rule.id);
    (!says_so).then(|| check(case))?.map(|lost| format!("Nothing shows. {}.", lost.title))
}

fn before_the_rasterizer(case: &Case<'_, '_>) -> Option<Finding> {
    let (trace, corners) = (case.trace()?, corners(case));
    if trace.fates.is_empty() {
        let detail =
            format!("The draw has {}, which make no whole primitive.", counted(trace.rows(), "vertex"));
        let title = "There is nothing to draw";
        return Some(case.finding(counts::NOTHING_ASKED, Field::COUNT, title, detail));
    }
    let is_clipped = trace.fates.iter().all(|&fate| fate == Fate::Clipped);
    let is_collapsed = |shape: usize| {
        let places: Vec<DVec3> = trace.positions(shape).map(ndc).collect();
        places.len() > 1 && places.iter().all(|place| place.truncate().distance(places[0].truncate()) < 1e-6)
    };
    let in_one_place = (0..trace.fates.len().min(1000)).all(is_collapsed);
    let no_fragments = case.fragments() == 0;
    (no_fragments
        .then(|| integer_division(case, PILED_UP).or_else(|| lost_in_model(case, in_one_place, is_clipped)))
        .flatten())
    .or_else(|| in_one_place.then(|| one_place(case, corners[0])))
    .or_else(|| is_clipped.then(|| clipped(case, &corners, "Everything")))
}

const PILED_UP: &str = "the vertices fall on top of each other";

/// Tries each division of one plain operand by another as a division of floats. `result` says what it led to.
pub fn integer_division(case: &Case<'_, '_>, result: &str) -> Option<Finding> {
    let source = case.glsl(Stage::Vertex)?;
    let code = code(source);
    let is_integer = |token: &Token<'_>| match token.kind {
        TokenKind::Number => token.text.bytes().all(|byte| byte.is_ascii_digit()),
        _ => {
            matches!(token.text, "gl_VertexID" | "gl_InstanceID")
                || code
                    .windows(2)
                    .any(|pair| matches!(pair[0].text, "int" | "uint") && pair[1].text == token.text)
        }
    };
    let mut divisions = code
        .windows(3)
        .filter(|words| words[1].text == "/" && is_integer(&words[0]) && is_integer(&words[2]))
        .take(4);
    divisions.find_map(|words| {
        let as_float = |token: &Token<'_>| match token.kind {
            TokenKind::Number => format!("{}.0", token.text),
            _ => format!("float({})", token.text),
        };
        let new = format!("{} / {}", as_float(&words[0]), as_float(&words[2]));
        let text = source::spliced(source, words[0].start..words[2].span().end, &new);
        let fix = case.glsl_fix(format!("Write `{new}`"), Stage::Vertex, text);
        let fixed = case.with(&fix);
        let title = format!("`{} / {}` divides whole numbers", words[0].text, words[2].text);
        let detail = format!("The remainder is dropped, so {result}.");
        let finding = case.finding(INT_DIVISION, Field::VERTEX, title, detail);
        (fixed.visible_pixels().len() > 2 * case.visible_pixels().len())
            .then(|| finding.on_word(words[1].line, "/").with_fix(fix))
    })
}

fn lost_in_model(case: &Case<'_, '_>, in_one_place: bool, is_clipped: bool) -> Option<Finding> {
    let (model, plain) = (case.draw().model, Model::default());
    let reset = |label: &str, model: Model| {
        case.if_it_shows(Fix::draw(label, case.index, move |draw| draw.model = model))
    };
    if model.scale.contains(&Real(0.0)) {
        let scale = model.scale.map(|scale| if scale == Real(0.0) { Real(1.0) } else { scale });
        let fix = reset("Scale by 1 instead", Model { scale, ..model })?;
        let detail = if in_one_place {
            "That puts every vertex in one place."
        } else {
            "That flattens it, and it is seen edge on."
        };
        let at = case.at(Field::MODEL).field(Field::SCALE);
        return Some(Finding::new(ONE_PLACE, at, "The model is scaled by 0", detail).with_fix(fix));
    }
    let fix = (is_clipped && model.translate != plain.translate)
        .then(|| reset("Move it to the origin", Model { translate: plain.translate, ..model }))??;
    let cause = clipped(case, &corners(case), if case.is_plain() { "Everything" } else { "This draw" });
    let detail =
        format!("{} The model is moved by {}.", cause.detail, shown_all(&model.translate.map(|real| real.0)));
    // Where the camera's planes were set too, they are the likelier mistake.
    let camera = (Viewer::of(case).camera, Camera::default());
    let is_planes =
        cause.rule.id == DEPTH_RANGE.id && (camera.0.near, camera.0.far) != (camera.1.near, camera.1.far);
    (!is_planes).then(|| {
        Finding::new(cause.rule, case.at(Field::MODEL).field(Field::TRANSLATE), cause.title, detail)
            .with_fix(fix)
    })
}

fn one_place(case: &Case<'_, '_>, first: DVec4) -> Finding {
    let (title, place) = ("The vertices are all in one place", shown_all(&first.to_array()));
    let is_shrunk = |feed: &&Feed| {
        let first = feed.pointer.fetch(case.scene.buffers()[feed.buffer].bytes(), 0).unwrap_or_default();
        feed.pointer.normalized && first[..feed.pointer.size].iter().all(|number| number.abs() < 0.05)
    };
    if let Some(&Feed { attribute: row, .. }) = case.call().and_then(|call| call.feeds.iter().find(is_shrunk))
    {
        let fix =
            Fix::attribute("Turn normalized off", case.index, row, |attribute| attribute.normalized = false);
        if let Some(fix) = case.if_it_shows(fix) {
            let detail = "Normalizing shrinks these small integers to almost 0.";
            return Finding::new(ONE_PLACE, case.at_attribute(row, Field::NORMALIZED), title, detail)
                .with_fix(fix);
        }
    }
    let detail = format!("The first is at {place}, and the others land on the same spot of the picture.");
    blaming(case, 0, ONE_PLACE, title, detail)
}

/// `subject` begins the title.
fn clipped(case: &Case<'_, '_>, corners: &[DVec4], subject: &str) -> Finding {
    let viewer = Viewer::of(case);
    let (camera, at_camera) = (viewer.camera, |field| viewer.at.field(field));
    let set_camera = |label: String, new: Camera| case.if_it_shows(viewer.fix(label, new));
    let range = |number: fn(&DVec4) -> f64| {
        let numbers = corners.iter().map(number);
        numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), n| (least.min(n), most.max(n)))
    };
    let between = |(least, most): (f64, f64)| {
        if least == most { shown(least) } else { format!("{} to {}", shown(least), shown(most)) }
    };
    let aim = || {
        (viewer.views && camera.target != Camera::default().target).then(|| {
            set_camera("Look at the origin".to_owned(), Camera { target: Camera::default().target, ..camera })
        })?
    };
    let distances = range(|clip| clip.w);

    if distances.1 <= 0.0 {
        let title = &format!("{subject} is behind the camera");
        let detail = format!("w is the distance in front of the eye, and it is {}.", between(distances));
        return match aim() {
            Some(fix) => Finding::new(BEHIND, at_camera(Field::TARGET), title, detail).with_fix(fix),
            None if viewer.views => Finding::new(BEHIND, at_camera(Field::EYE), title, detail),
            None => blaming(case, 3, BEHIND, title, detail),
        };
    }
    let ahead = || corners.iter().filter(|clip| clip.w > 0.0);
    let (too_near, too_far) = (ahead().all(|clip| clip.z < -clip.w), ahead().all(|clip| clip.z > clip.w));
    if too_near || too_far {
        let place = if too_near { "nearer than the near plane" } else { "beyond the far plane" };
        let title = &format!("{subject} is {place}");
        if !viewer.projects {
            let depths = between(range(|clip| clip.z / clip.w));
            let detail = format!("z ÷ w is {depths}, and only -1 to 1 is drawn.");
            return blaming(case, 2, DEPTH_RANGE, title, detail);
        }
        let round = |distance: f64, up: f64| 10f64.powf(distance.max(1e-6).log10().floor() + up);
        let (field, new) = match too_near {
            true => (Field::NEAR, Camera { near: Real(round(distances.0, -1.0).min(0.1)), ..camera }),
            false => (Field::FAR, Camera { far: Real(round(distances.1, 2.0).max(100.0)), ..camera }),
        };
        let (old, value) = if too_near { (camera.near, new.near) } else { (camera.far, new.far) };
        let detail = format!("It is {} from the eye, and `{field}` is {old}.", between(distances));
        return Finding::new(DEPTH_RANGE, at_camera(field), title, detail)
            .with_fix(set_camera(format!("Set {field} to {value}"), new));
    }
    let (x, y) = (range(|clip| clip.x / clip.w), range(|clip| clip.y / clip.w));
    let title = &format!("{subject} is off screen");
    let is_beside = |(least, most): (f64, f64)| least > 1.0 || most < -1.0;
    let detail = match is_beside(x) || is_beside(y) {
        true => format!(
            "On screen, x is {} and y is {}, but the picture runs from -1 to 1.",
            between(x),
            between(y)
        ),
        false => {
            let order = if viewer.projects {
                " Matrices apply from the right: `projection * view * model * position`."
            } else {
                ""
            };
            format!(
                "The primitives lie around the clip volume, but none reaches into it: z ÷ w is {}, and w is {}.{order}",
                between(range(|clip| clip.z / clip.w)),
                between(distances)
            )
        }
    };
    match aim() {
        Some(fix) => Finding::new(OFF_SCREEN, at_camera(Field::TARGET), title, detail).with_fix(fix),
        None if viewer.views => in_shader(case, OFF_SCREEN, title, detail),
        None => blaming(case, usize::from(x.0 < 1.0 && x.1 > -1.0), OFF_SCREEN, title, detail),
    }
}

/// Points that fall on top of each other still show, as one.
pub fn points_in_one_place(case: &Case<'_, '_>) -> Option<Finding> {
    // Particles often start from one place, and only their first frames are looked at.
    let are_particles = case.plan.has_feedback() && case.plan.reads_written(case.index);
    let corners = corners(case);
    (corners.len() > 2
        && corners.iter().all(|clip| *clip == corners[0])
        && !are_particles
        && case.is_visible())
    .then(|| integer_division(case, PILED_UP).unwrap_or_else(|| one_place(case, corners[0])))
}
