//! Positions that are wrong whether or not something still shows.

use glam::{DVec4, Vec4Swizzles};

use super::source::{self, spliced};
use crate::{
    counts::counted,
    explain::{Case, Finding, Rule, rule::rules},
    glsl::{
        Primitive,
        tree::{Kind, Lexeme, Node, Tree},
    },
    preset::{Field, FieldPath, Real, Stage, State, Uniform},
    scene::Feed,
    trace::{Fate, shown, shown_all},
};

rules! {
    "Positions";
    Warning NO_POSITION "position-not-written" "The last stage before the rasterizer must write `gl_Position`. Nothing else places a vertex.";
    Warning NO_POINT_SIZE "point-size-not-written" "A point's size comes from `gl_PointSize`. Left unwritten it is undefined: one pixel on some drivers, and nothing at all on others.";
    Warning NOT_FINITE "position-is-nan" "0 ÷ 0, `normalize` of a zero vector and `sqrt` of a negative number give NaN, and a primitive with one such corner is dropped.";
    Warning W_ZERO "w-is-zero" "x, y and z are divided by w. A position has w = 1; with w = 0 it is a direction, infinitely far away.";
    Warning IN_PIXELS "pixel-coordinates" "The picture runs from -1 to 1 both ways, whatever its size. Pixels must be mapped onto that: `position / resolution * 2.0 - 1.0`.";
}

/// Enough corners to judge a draw by.
const SAMPLE: usize = 50_000;

pub fn corners(case: &Case<'_, '_>) -> Vec<DVec4> {
    let Some(trace) = case.trace() else { return Vec::new() };
    let count = trace.rasterized().len();
    (0..count).step_by(count.div_ceil(SAMPLE).max(1)).map(|corner| trace.clip(corner)).collect()
}

/// The feed that has this `component`, and reaches the vertex shader's `gl_Position` untouched.
fn raw_feed(case: &Case<'_, '_>, component: usize) -> Option<Feed> {
    let trace = case.trace().filter(|_| placed_by(case) == Stage::Vertex)?;
    case.call()?.feeds.iter().copied().find(|feed| {
        let (pointer, bytes) = (feed.pointer, case.scene.buffers()[feed.buffer].bytes());
        let is_untouched = |row: usize| {
            let fetched = pointer.fetch(bytes, pointer.element(trace.vertex(row), trace.place(row).0));
            let placed = trace.capture.vertices.position(row);
            fetched.is_some_and(|value| (0..pointer.size).all(|at| Real(value[at]) == Real(placed[at])))
        };
        component.max(1) < pointer.size && (0..trace.rows().min(100)).all(is_untouched)
    })
}

/// The stage to blame for bad positions. What a geometry shader is given may be wrong already.
fn placed_by(case: &Case<'_, '_>) -> Stage {
    let (Some(trace), Some(geometry)) = (case.trace(), case.glsl(Stage::Geometry)) else {
        return case.placing_stage();
    };
    let given: Vec<DVec4> =
        (0..trace.rows().min(100)).map(|row| trace.capture.vertices.position(row)).collect();
    let is_outside = |clip: &DVec4| Fate::of(&[*clip], &State::default()) == Fate::Clipped;
    let is_wrong = given.iter().any(|clip| clip.is_nan() || clip.w == 0.0)
        || (given.len() > 1 && given.iter().all(|clip| clip.xy() == given[0].xy()))
        // One that has a matrix expects positions in some other space.
        || (given.iter().all(is_outside) && !source::mentions(geometry, "mat4"));
    let writes = case.mentions(Stage::Vertex, "gl_Position");
    if writes && is_wrong { Stage::Vertex } else { Stage::Geometry }
}

/// A finding at whatever is to blame for a component of the positions: the data, or else the shader.
pub fn blaming(
    case: &Case<'_, '_>,
    component: usize,
    rule: &'static Rule,
    title: impl Into<String>,
    detail: impl Into<String>,
) -> Finding {
    match raw_feed(case, component) {
        Some(feed) => {
            let numbers = &case.scene.buffers()[feed.buffer];
            Finding::new(rule, FieldPath::buffer(feed.buffer).field(Field::DATA), title, detail)
                .on_line(numbers.text_line(numbers.number_at(feed.pointer.offset_bytes)))
        }
        None => in_shader(case, rule, title, detail),
    }
}

pub fn in_shader(
    case: &Case<'_, '_>,
    rule: &'static Rule,
    title: impl Into<String>,
    detail: impl Into<String>,
) -> Finding {
    let stage = placed_by(case);
    case.finding(rule, stage.field(), title, detail)
        .on_line(case.glsl(stage).and_then(|source| source::line_writing(source, "gl_Position")))
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let (stage, corners) = (case.placing_stage(), corners(case));
    let source = case.glsl(stage).filter(|_| !corners.is_empty())?;
    if !case.mentions(stage, "gl_Position") {
        let title = format!("The {} shader never writes `gl_Position`", stage.field());
        let detail = "Its vertices have no place, so nothing is drawn.";
        let finding = case.finding(NO_POSITION, stage.field(), title, detail);
        return Some(finding.on_line(1));
    }
    not_finite(case, &corners)
        .or_else(|| w_zero(case, &corners))
        .or_else(|| in_pixels(case, &corners))
        .or_else(|| no_point_size(case, stage, source))
}

fn not_finite(case: &Case<'_, '_>, corners: &[DVec4]) -> Option<Finding> {
    let bad: Vec<&DVec4> = corners.iter().filter(|clip| !clip.is_finite()).collect();
    let component = bad.first()?.to_array().iter().position(|number| !number.is_finite())?;
    let what = if bad[0].is_nan() { "NaN" } else { "infinite" };
    let title = if bad.len() == corners.len() {
        format!("Every position is {what}")
    } else {
        format!("{} of {} positions came out {what}", bad.len(), corners.len())
    };
    let in_data = case.call()?.feeds.iter().find_map(|feed| {
        let numbers = &case.scene.buffers()[feed.buffer];
        Some((feed.buffer, numbers, (0..numbers.count()).find(|&number| !numbers.value(number).is_finite())?))
    });
    let in_uniform = case.draw().uniforms.iter().find(|(_, source)| matches!(source, Uniform::Value(numbers) if numbers.iter().any(|number| !number.0.is_finite())));
    Some(match (in_data, in_uniform) {
        (Some((buffer, numbers, number)), _) => {
            let detail =
                format!("`{}` holds `{}`.", case.preset().buffers[buffer].name, numbers.word(number));
            Finding::new(NOT_FINITE, FieldPath::buffer(buffer).field(Field::DATA), title, detail)
                .on_word(numbers.text_line(number), &numbers.word(number))
        }
        (_, Some((name, _))) => {
            Finding::new(NOT_FINITE, case.at_uniform(name), title, format!("`{name}` holds such a number."))
        }
        _ => {
            let detail = format!(
                "The first is {}. Look for a division by zero, `normalize` of a zero vector, or `sqrt` or `pow` of a negative number.",
                shown_all(&bad[0].to_array())
            );
            blaming(case, component, NOT_FINITE, title, detail)
        }
    })
}

fn w_zero(case: &Case<'_, '_>, corners: &[DVec4]) -> Option<Finding> {
    let is_zero = corners.iter().all(|clip| clip.w == 0.0);
    // Through a camera, a w of 0 comes out as some other w, but the translation is lost.
    let suspects = [Stage::Vertex, Stage::Geometry]
        .into_iter()
        .filter_map(|stage| Some((stage, case.glsl(stage)?)))
        .flat_map(|(stage, source)| {
            let tree = Tree::of(source);
            // A vector that is added to a position rightly has a w of 0.
            let is_added = |call: Node<'_>| {
                call.ancestors().any(|outer| matches!(outer.text(), "+" | "-" | "+=" | "-="))
            };
            let vectors =
                tree.all(Kind::Call).filter(|&call| call.text() == "vec4" && (is_zero || !is_added(call)));
            let zeros = vectors
                .filter_map(|call| call.children().skip(2).next_back())
                .filter(|w| w.kind() == Kind::Literal && w.value() == Some(0.0));
            zeros.map(|zero| (stage, source, zero.lexeme().clone())).collect::<Vec<_>>()
        });
    let places = |source, zero: &Lexeme| {
        // A sky is placed by direction on purpose.
        source::line_writing(source, "gl_Position") == Some(zero.line) && !source::mentions(source, "xyww")
    };
    let cure = suspects.take(4).find_map(|(stage, source, zero)| {
        let is_directions = corners.iter().any(|clip| clip.w <= 0.0) && places(source, &zero);
        let text = source.get(zero.spelling.clone())?;
        let fix = case.glsl_fix("Make w 1.0", stage, spliced(source, zero.spelling, "1.0"));
        (is_zero || is_directions || !case.is_visible())
            .then(|| case.if_it_shows(fix))?
            .map(|fix| (stage, zero.line, text, fix))
    });
    match cure {
        Some((stage, line, text, fix)) => {
            let detail = "The last number of this `vec4` is w, and a position needs 1.0 there.";
            let finding = case.finding(W_ZERO, stage.field(), "The positions have w = 0", detail);
            Some(finding.on_word(line, text).with_fix(fix))
        }
        None => is_zero.then(|| {
            let detail = format!(
                "The first is {}. A position needs w = 1. After a perspective matrix, w is its \
                 distance in front of the eye, which must be more than 0.",
                shown_all(&corners[0].to_array())
            );
            blaming(case, 3, W_ZERO, "Every position has w = 0", detail)
        }),
    }
}

fn in_pixels(case: &Case<'_, '_>, corners: &[DVec4]) -> Option<Finding> {
    let (least, most) =
        corners.iter().fold((DVec4::INFINITY, DVec4::NEG_INFINITY), |(least, most), &clip| {
            (least.min(clip), most.max(clip))
        });
    let outside = corners.iter().filter(|clip| clip.x.abs().max(clip.y.abs()) > 4.0).count();
    let is_flat = least.w == 1.0 && most.w == 1.0;
    if !is_flat
        || least.x.min(least.y) < 0.0
        || most.x.max(most.y) < 16.0
        || most.x.min(most.y) < 4.0
        || 2 * outside < corners.len()
    {
        return None;
    }
    let detail = format!(
        "x goes up to {} and y to {}, but the picture ends at 1. That puts {} outside it.",
        shown(most.x),
        shown(most.y),
        counted(outside, "vertex")
    );
    Some(blaming(case, 0, IN_PIXELS, "The positions are in pixels", detail))
}

fn no_point_size(case: &Case<'_, '_>, stage: Stage, source: &str) -> Option<Finding> {
    let funnel = case.trace()?.funnel;
    if funnel.emitted.unwrap_or(funnel.primitives).1 != Primitive::Points
        || case.mentions(stage, "gl_PointSize")
    {
        return None;
    }
    let tree = Tree::of(source);
    let position = source::writes(&tree, "gl_Position").first().map(|name| name.lexeme());
    let fix = position.map(|position| {
        let text = source::inserted_before(source, position.span.start, "gl_PointSize = 8.0;");
        case.glsl_fix("Write `gl_PointSize = 8.0;`", stage, text)
    });
    let title = format!("The {} shader never writes `gl_PointSize`", stage.field());
    let detail = "The draw makes points, so their size is undefined: at best one pixel.";
    let finding = case.finding(NO_POINT_SIZE, stage.field(), title, detail);
    let fix = fix.and_then(|fix| case.if_it_shows(fix));
    Some(finding.on_line(position.map(|position| position.line)).with_fix(fix))
}
