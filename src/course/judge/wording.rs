//! Saying where and how a picture differs from the goal, but not why.

use std::cmp::Ordering;

use super::{
    Fault, Viewpoint,
    compare::{Comparison, Pixel, color, distance},
    corners::MisplacedVertex,
    inputs::Inputs,
    viewpoint::Responses,
};
use crate::{
    counts::{counted, grouped},
    preset::Preset,
    trace::{shown, shown_all},
};

pub fn picture_check(responses: Responses) -> String {
    let ways = [
        (responses.time, "over time"),
        (responses.camera, "from several sides"),
        (responses.inputs, "with other values of its inputs"),
    ];
    let ways: Vec<&str> = ways.into_iter().filter_map(|(holds, way)| holds.then_some(way)).collect();
    if ways.is_empty() { "The picture".to_owned() } else { format!("The picture, {}", ways.join(" and ")) }
}

pub fn in_view(view: Viewpoint, first: Viewpoint, inputs: &Inputs, how: &str) -> String {
    let way = |degrees: f64, names: [&str; 2]| {
        format!("{}° {}", shown(degrees.abs()), names[usize::from(degrees < 0.0)])
    };
    let when = if view == first {
        return how.to_owned();
    } else if view.orbit != first.orbit {
        format!(
            "with the camera swung {} and {}",
            way(view.orbit[0], ["right", "left"]),
            way(view.orbit[1], ["up", "down"])
        )
    } else if view.sample != first.sample {
        with_inputs(inputs, view.sample)
    } else if view.mouse != first.mouse {
        "with the mouse elsewhere".to_owned()
    } else if view.seconds != first.seconds {
        format!("at {} s", view.shown_seconds())
    } else {
        format!("at a size of {}×{}", view.size[0], view.size[1])
    };
    format!("It looks right at first, but not {when}. {how}")
}

fn with_inputs(inputs: &Inputs, sample: usize) -> String {
    const MOST_NAMED: usize = 3;
    let named = |(name, value): (&str, &[f64])| {
        let short: Vec<f64> =
            value.iter().map(|number| format!("{number:.2e}").parse().unwrap_or(*number)).collect();
        match short[..] {
            [only] => format!("`{name}` = {}", shown(only)),
            _ if short.len() <= 4 => format!("`{name}` = {}", shown_all(&short)),
            _ => format!("another `{name}`"),
        }
    };
    let rest = if inputs.at(sample).count() > MOST_NAMED { ", and the other inputs changed" } else { "" };
    format!("with {}{rest}", inputs.at(sample).take(MOST_NAMED).map(named).collect::<Vec<_>>().join(", "))
}

fn rgb([r, g, b, _]: [u8; 4]) -> String {
    let part = |level: u8| (f64::from(level) / 2.55).round() / 100.0;
    shown_all(&[r, g, b].map(part))
}

/// A difference of the whole picture, which needs no place. The backgrounds are the goal's and the work's.
pub fn whole_picture(comparison: &Comparison<'_>, [wanted, found]: [[u8; 4]; 2]) -> Option<String> {
    let Comparison { goal, work, .. } = comparison;
    let [right, bottom] = goal.size.map(|side| side as usize - 1);
    let is_background = |pixel: &&Pixel| {
        distance(color(goal, **pixel), wanted) <= 1 && distance(color(work, **pixel), found) <= 1
    };
    let is_widespread = comparison.differing().len() * 200 > goal.pixels().len();
    Some(if comparison.differing().iter().filter(is_background).count() * 2 > comparison.differing().len() {
        format!("The background is {}, and the goal's is {}.", rgb(found), rgb(wanted))
    } else if work.is_plain() && distance(work.pixels()[0], found) <= 1 {
        "The picture is empty: nothing but the background shows.".to_owned()
    } else if is_widespread && comparison.matches_when(|[x, y]| [x, bottom - y]) {
        "The picture is the goal upside down.".to_owned()
    } else if is_widespread && comparison.matches_when(|[x, y]| [right - x, y]) {
        "The picture is the goal with left and right swapped.".to_owned()
    } else {
        return None;
    })
}

/// `shapes` is how many points, lines and triangles the goal has in sight, and the work.
pub fn pixels(comparison: &Comparison<'_>, background: [u8; 4], shapes: [[usize; 3]; 2]) -> Fault {
    let (Comparison { goal, work, .. }, differing) = (comparison, comparison.differing());
    let is_bare = |picture, pixel| distance(color(picture, pixel), background) <= 1;
    let those =
        |holds: &dyn Fn(Pixel) -> bool| differing.iter().copied().filter(|&at| holds(at)).collect::<Vec<_>>();
    let (missing, extra) = (those(&|pixel| is_bare(work, pixel)), those(&|pixel| is_bare(goal, pixel)));
    let recolored = those(&|pixel| !is_bare(work, pixel) && !is_bare(goal, pixel));
    let is_nearly_all = |count: usize| count * 10 >= differing.len() * 8;
    // The example must be of the kind that the sentence names.
    let (what, pixels) = match () {
        () if is_nearly_all(missing.len()) => ("Something is missing", &missing[..]),
        () if is_nearly_all(extra.len()) => ("Something extra is drawn", &extra[..]),
        () if is_nearly_all(recolored.len()) => ("The colour is wrong", &recolored[..]),
        () if is_nearly_all(missing.len() + extra.len()) => ("The shape is wrong", differing),
        () => ("The shape and the colours differ", differing),
    };
    let most = pixels.iter().map(|&pixel| comparison.distance_at(pixel)).max().unwrap_or(0);
    let worst: Vec<Pixel> =
        pixels.iter().copied().filter(|&at| comparison.distance_at(at) >= most / 5 * 4).collect();
    let example = innermost(&worst);
    // The judged picture has another size than the one on show, so the place is given as a vertex's is.
    let from_middle = |axis: usize| (2 * example[axis] + 1) as f64 / f64::from(goal.size[axis]) - 1.0;
    let place = [from_middle(0), -from_middle(1)];
    let [x, y] = place.map(|place| shown((place * 100.0).round() / 100.0 + 0.0));
    let message = format!(
        "{}{what} {}: at x = {x}, y = {y} the colour is {}, and the goal's is {}.",
        tally(shapes, missing.len().cmp(&extra.len())).unwrap_or_default(),
        region(&worst, goal.size),
        rgb(color(work, example)),
        rgb(color(goal, example))
    );
    Fault { message, at: None, place: Some(place.map(|number| number as f32)) }
}

/// The middle of the longest run in a row, of pixels that come row by row.
fn innermost(pixels: &[Pixel]) -> Pixel {
    let runs: Vec<&[Pixel]> = pixels.chunk_by(|a, b| [a[0] + 1, a[1]] == *b).collect();
    let length = runs.iter().map(|run| run.len()).max().unwrap_or(0);
    let longest: Vec<&[Pixel]> = runs.into_iter().filter(|run| run.len() == length).collect();
    longest.get(longest.len() / 2).map_or([0; 2], |run| run[length / 2])
}

/// A shape can be built of more triangles or fewer, so a count is told only where the picture bears it out.
/// `missing` compares how many pixels are missing with how many are extra.
fn tally([wanted, found]: [[usize; 3]; 2], missing: Ordering) -> Option<String> {
    let only_kind = |counts: [usize; 3]| {
        let mut kinds = counts.into_iter().zip(["point", "line", "triangle"]).filter(|(count, _)| *count > 0);
        kinds.next().filter(|_| kinds.next().is_none())
    };
    let ((wanted, wanted_kind), (found, kind)) = (only_kind(wanted)?, only_kind(found)?);
    let goal = match kind == wanted_kind {
        true if wanted != found && (kind == "point" || wanted.cmp(&found) == missing) => grouped(wanted),
        true => return None,
        false => counted(wanted, wanted_kind),
    };
    Some(format!("You have {}; the goal has {goal}. ", counted(found, kind)))
}

fn region(pixels: &[Pixel], size: [u32; 2]) -> String {
    // The third of the picture that holds the middle of them, unless they spread over half of it.
    let third = |axis: usize| {
        let (places, side) = (pixels.iter().map(|pixel| pixel[axis]), size[axis] as usize);
        let spread = places.clone().max()? - places.clone().min()?;
        (spread * 2 < side).then(|| places.sum::<usize>() / pixels.len() * 3 / side)
    };
    let name = |axis: usize, names: [&'static str; 3]| third(axis).map(|third| names[third]);
    match (name(1, ["top", "", "bottom"]), name(0, ["left", "", "right"])) {
        (Some(""), Some("")) => "in the middle".to_owned(),
        (None | Some(""), None | Some("")) => "across the picture".to_owned(),
        (row, column) => {
            format!("at the {}", format!("{} {}", row.unwrap_or_default(), column.unwrap_or_default()).trim())
        }
    }
}

pub fn misplaced(
    MisplacedVertex { draw, vertex, position, wanted, is_in_place }: &MisplacedVertex,
    work: &Preset,
) -> String {
    let mut who = vertex.map_or("An emitted vertex".to_owned(), |vertex| format!("Vertex {vertex}"));
    if work.draws.len() > 1 {
        who += &format!(" of `{}`", work.draw_label(*draw));
    }
    let rounded = |number: f32| (f64::from(number) * 1000.0).round() / 1000.0;
    if *is_in_place {
        return format!(
            "{who} is a point of size {}, and the goal's has size {}.",
            shown(rounded(position[2])),
            shown(rounded(wanted[2]))
        );
    }
    let ways = [["right", "left"], ["high", "low"]].into_iter().enumerate().filter_map(|(axis, names)| {
        let by = rounded(position[axis] - wanted[axis]);
        let far = if axis == 0 { "far " } else { "" };
        (by != 0.0).then(|| format!("{} too {far}{}", shown(by.abs()), names[usize::from(by < 0.0)]))
    });
    let place = shown_all(&[position[0], position[1]].map(rounded));
    format!("{who} lands at {place}, which is {}.", ways.collect::<Vec<_>>().join(" and "))
}

pub const NOISE: &str = "This cannot be judged here. The goal has noise made with `sin`, which differs between graphics \
                         drivers, and was drawn by another one. The teacher's own file can judge it.";
