//! A draw that reaches the rasterizer, and still leaves no visible pixel.

use super::{blank::integer_division, losses, positions::blaming, source};
use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, rule::rules},
    glsl,
    preset::{Choice, Compare, Field, FieldPath, Rgba, Source, Stage, State, reals},
    trace::{Fate, shown_all},
};

rules! {
    "Fragments";
    Warning NO_AREA "covers-no-pixel" "A pixel is drawn only where its centre lies inside a primitive. A triangle whose corners are in a line, or one smaller than a pixel, covers none.";
    Warning DEPTH_TEST "fails-depth-test" "Depth is cleared to 1, the farthest. A fragment is kept only if its depth passes the test against what is there, so GREATER passes nothing at first.";
    Warning DISCARDED "all-discarded" "`discard` throws a fragment away. If its condition always holds, nothing is left.";
    Warning TRANSPARENT "fully-transparent" "With blending on, alpha says how much of a fragment shows. At 0 it leaves the picture as it was.";
    Warning SAME_COLOR "same-as-background" "The draw is there, but in the colour that was there already. An output that is never written, or NaN, often comes out black.";
    Note COVERED "drawn-over" "Without a depth test, or where it is nearer, a later draw replaces an earlier one.";
    Note INSIDE_OUT "no-depth-test" "Without a depth test, whichever triangle comes last wins a pixel, however far away it is. A solid then looks inside out.";
}

pub fn lost(case: &Case<'_, '_>) -> Finding {
    if case.fragments() == 0 { before_writing(case) } else { after_writing(case) }
}

/// A solid in perspective whose far side is drawn over its near one. Blending and culling have ways of their own.
pub fn inside_out(case: &Case<'_, '_>) -> Option<Finding> {
    let state = case.draw().state;
    if state != State::default() {
        return None;
    }
    let trace = case.trace().filter(|trace| trace.fates.len() > 1 && trace.corners(0).count() == 3)?;
    (1..trace.rasterized().len()).find(|&corner| trace.clip(corner).w != trace.clip(0).w)?;
    // Unlike LESS, this leaves layers at one depth as they are.
    let tested = case.with(&case.state_fix("", State { depth: Some(Compare::LessEqual), ..state }));
    let pairs = case.drawn().picture.pixels().iter().zip(tested.drawn().picture.pixels());
    let hidden = pairs.filter(|(now, tested)| now != tested).count();
    (hidden * 10 > case.fragments()).then(|| {
        let detail =
            "The depth test is off, so each pixel shows the last triangle there, and not the nearest.";
        let fix = case.state_fix("Test depth with LESS", State { depth: Some(Compare::Less), ..state });
        Finding::new(INSIDE_OUT, case.at_state(Field::DEPTH), "Far triangles cover near ones", detail)
            .with_fix(fix)
    })
}

fn before_writing(case: &Case<'_, '_>) -> Finding {
    let (state, fragment) = (case.draw().state, case.glsl(Stage::Fragment).unwrap_or_default());
    let untested = state
        .depth
        .map(|compare| (compare, case.with(&case.state_fix("", State { depth: None, ..state })).fragments()));
    if let Some((compare, fragments @ 1..)) = untested {
        let testing = |other: Compare| {
            case.state_fix(&format!("Test with {}", other.label()), State { depth: Some(other), ..state })
        };
        let others = [Compare::Less, Compare::LessEqual].into_iter().filter(|&other| other != compare);
        let fix = others.map(testing).find_map(|fix| case.if_it_shows(fix));
        let against = match case.index {
            0 => format!("the cleared depth of {}", case.preset().canvas(case.target(), [1, 1]).clear_depth),
            _ => "what the earlier draws left".to_owned(),
        };
        let detail = format!(
            "None of its {} passes {} against {against}.",
            counted(fragments, "fragment"),
            compare.label()
        );
        let title = "The depth test rejects everything";
        let finding = Finding::new(DEPTH_TEST, case.at_state(Field::DEPTH), title, detail);
        // Being behind something else is what the test is for.
        return if fix.is_none() && case.index > 0 { finding.into_note() } else { finding.with_fix(fix) };
    }
    if let Some(discard) = source::code(fragment).into_iter().find(|token| token.text == "discard") {
        let keeping = Source::Text(source::renamed(fragment, "discard", "true").into());
        if let fragments @ 1.. = case.trying(|preset| preset.draws[case.index].fragment = keeping).fragments()
        {
            let detail = format!(
                "The rasterizer makes {}, and the shader reaches `discard` in each.",
                counted(fragments, "fragment")
            );
            return case
                .finding(DISCARDED, Field::FRAGMENT, "Every fragment is discarded", detail)
                .on_word(discard.line, "discard");
        }
    }
    let reached =
        case.trace().map_or(0, |trace| trace.fates.iter().filter(|&&fate| fate != Fate::Clipped).count());
    let detail = format!(
        "{} in view, but too thin or too small to hold the centre of any pixel.",
        counted(reached, "primitive") + if reached == 1 { " is" } else { " are" }
    );
    blaming(case, 0, NO_AREA, "The primitives cover no pixel", detail)
}

fn after_writing(case: &Case<'_, '_>) -> Finding {
    let (state, index, fragments) = (case.draw().state, case.index, counted(case.fragments(), "fragment"));
    if index + 1 < case.preset().draws.len()
        && case.trying(|preset| preset.draws.truncate(index + 1)).is_visible()
    {
        // What covers it may be meant to be see-through.
        let mut later = case.trying(|_| {});
        later.index += 1;
        if let Some(opaque) = losses::alpha(&later).filter(|finding| !later.allows(finding)) {
            return opaque;
        }
        let detail = format!("Its {fragments} are all drawn over.");
        return Finding::new(COVERED, FieldPath::draw(index), "A later draw covers this one", detail);
    }
    let source = case.glsl(Stage::Fragment).unwrap_or_default();
    let whole = case.expanded(Stage::Fragment).unwrap_or_default();
    let output = glsl::outputs(whole, Stage::Fragment)
        .first()
        .map_or("gl_FragColor".to_owned(), |output| output.name.clone());
    let line = source::line_writing(source, &output);
    let in_shader = |rule, title: &str, detail: String| {
        case.finding(rule, Field::FRAGMENT, title, detail).on_line(line.or(Some(1)))
    };

    if state.blend.is_some() && case.with(&case.state_fix("", State { blend: None, ..state })).is_visible() {
        let usual = crate::preset::Blend::over();
        if let Some(fix) =
            case.if_it_shows(case.state_fix("Blend by alpha", State { blend: Some(usual), ..state }))
        {
            let detail = format!("These factors keep nothing of its {fragments}.");
            let title = "Blending leaves the picture as it was";
            return Finding::new(TRANSPARENT, case.at_state(Field::BLEND), title, detail).with_fix(fix);
        }
        let code = source::code(source);
        let zero = code.windows(3).find(|words| {
            Some(words[0].line) == line
                && crate::vertex::parse_number(words[0].text) == Some(0.0)
                && words[1].text == ")"
                && words[2].text == ";"
        });
        let fix = zero.and_then(|words| {
            let text = source::spliced(source, words[0].span(), "1.0");
            case.if_it_shows(case.glsl_fix("Make alpha 1.0", Stage::Fragment, text))
        });
        let detail = format!("Blending is on, and all {fragments} have alpha 0.");
        return in_shader(TRANSPARENT, "Every fragment is transparent", detail).with_fix(fix);
    }
    if source::line_writing(whole, &output).is_none() && !source::mentions(whole, "gl_FragData") {
        let detail = format!("Its {fragments} come out as the background. Assign to `{output}`.");
        return in_shader(SAME_COLOR, "The fragment shader writes no colour", detail);
    }
    let clear = case.preset().clear;
    let color = shown_all(&clear.0.map(|channel| channel.0)[..3]);
    let other = if clear == Rgba::default() { Rgba(reals([0.2, 0.2, 0.25, 1.0])) } else { Rgba::default() };
    let Some(fix) = case.if_it_shows(Fix::new("Clear to another colour", move |preset| preset.clear = other))
    else {
        let detail = format!("Its {fragments} have the colours that an earlier draw left.");
        return in_shader(SAME_COLOR, "The draw repeats what is there already", detail).into_note();
    };
    let (title, detail) =
        ("The draw has the background's own colour", format!("It writes {fragments}, all of them {color}."));
    if clear.0[3].0 == 0.0 {
        let detail = format!("{detail} The background is transparent, so a web page would show through it.");
        return Finding::new(SAME_COLOR, FieldPath::default().field(Field::CLEAR), title, detail)
            .with_fix(fix)
            .into_note();
    }
    if let Some((buffer, cause)) = lost_in_data(case) {
        let finding = Finding::new(
            SAME_COLOR,
            FieldPath::buffer(buffer).field(Field::DATA),
            title,
            format!("{detail} {cause}"),
        );
        return finding.on_line(case.scene.buffers()[buffer].text_line(0));
    }
    if let Some(finding) = integer_division(case, &format!("every fragment is {color}")) {
        return finding;
    }
    // On the default black it is the colour that was lost; a background that was chosen is the likelier mistake.
    match clear == Rgba::default() {
        true => in_shader(SAME_COLOR, title, detail),
        false => {
            Finding::new(SAME_COLOR, FieldPath::default().field(Field::CLEAR), title, detail).with_fix(fix)
        }
    }
}

/// A buffer of colours that the vertex shader hands straight on, and that are all 0 or far above 1.
fn lost_in_data(case: &Case<'_, '_>) -> Option<(usize, String)> {
    let trace = case.trace()?;
    let (records, rows) = (&trace.capture.vertices, 0..trace.rows().min(1000));
    case.call()?.feeds.iter().filter(|feed| feed.pointer.size >= 3).find_map(|feed| {
        let (bytes, name) =
            (case.scene.buffers()[feed.buffer].bytes(), case.draw().attributes[feed.attribute].label());
        let values: Vec<[f64; 4]> = rows
            .clone()
            .map(|row| feed.pointer.fetch(bytes, feed.pointer.element(trace.vertex(row), trace.place(row).0)))
            .collect::<Option<_>>()?;
        let mut declared = records.outputs().filter(|(_, output)| !output.name.starts_with("gl_"));
        declared.find(|&(column, _)| {
            rows.clone().all(|row| records.value(column, row).starts_with(&values[row][..3]))
        })?;
        let channels = || values.iter().flat_map(|value| &value[..3]);
        let cause = match channels().fold(0.0, |most, &channel| f64::max(most, channel)) {
            _ if channels().all(|&channel| channel == 0.0) => format!("`{name}` is 0 for every vertex."),
            most if most > 8.0 && channels().all(|&channel| channel >= 0.0) => {
                format!("`{name}` goes up to {most}, but a colour is already full at 1.")
            }
            _ => return None,
        };
        Some((feed.buffer, cause))
    })
}
