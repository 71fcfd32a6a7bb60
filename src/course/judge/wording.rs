//! Saying where and how a picture differs from the goal, but not why.

use super::{
    View,
    compare::{Comparison, Pixel, color, distance},
    corners::Stray,
    view::Responses,
};
use crate::{
    preset::Preset,
    trace::{shown, shown_all},
};

pub fn picture_check(responses: Responses) -> &'static str {
    match (responses.time, responses.camera) {
        (true, true) => "The picture, over time and from several sides",
        (true, false) => "The picture, over time",
        (false, true) => "The picture, from several sides",
        (false, false) => "The picture",
    }
}

pub fn in_view(view: View, first: View, how: &str) -> String {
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
    } else if view.mouse != first.mouse {
        "with the mouse elsewhere".to_owned()
    } else if view.seconds != first.seconds {
        format!("at {} s", shown(view.seconds))
    } else {
        format!("at a size of {}×{}", view.size[0], view.size[1])
    };
    format!("It looks right at first, but not {when}. {how}")
}

fn rgb([r, g, b, _]: [u8; 4]) -> String {
    let part = |level: u8| (f64::from(level) / 2.55).round() / 100.0;
    shown_all(&[r, g, b].map(part))
}

/// A difference of the whole picture, which needs no place. The backgrounds are the goal's and the work's.
pub fn at_a_glance(comparison: &Comparison<'_>, [wanted, own]: [[u8; 4]; 2]) -> Option<String> {
    let Comparison { goal, work, .. } = comparison;
    let [right, bottom] = goal.size.map(|side| side as usize - 1);
    let is_background = |pixel: &&Pixel| {
        distance(color(goal, **pixel), wanted) <= 1 && distance(color(work, **pixel), own) <= 1
    };
    let is_widespread = comparison.differing().len() * 200 > goal.pixels().len();
    Some(if comparison.differing().iter().filter(is_background).count() * 2 > comparison.differing().len() {
        format!("The background is {}, and the goal's is {}.", rgb(own), rgb(wanted))
    } else if work.is_plain() && distance(work.pixels()[0], own) <= 1 {
        "The picture is empty: nothing but the background shows.".to_owned()
    } else if is_widespread && comparison.matches_when(|[x, y]| [x, bottom - y]) {
        "The picture is the goal upside down.".to_owned()
    } else if is_widespread && comparison.matches_when(|[x, y]| [right - x, y]) {
        "The picture is the goal with left and right swapped.".to_owned()
    } else {
        return None;
    })
}

pub fn pixels(comparison: &Comparison<'_>, background: [u8; 4]) -> String {
    let (Comparison { goal, work, .. }, differing) = (comparison, comparison.differing());
    let bare =
        |picture| differing.iter().filter(|&&pixel| distance(color(picture, pixel), background) <= 1).count();
    let (missing, extra, all) = (bare(work), bare(goal), differing.len());
    let what = match [missing, extra, all.saturating_sub(missing + extra), missing + extra]
        .map(|count| count * 10 >= all * 8)
    {
        [true, ..] => "Something is missing",
        [_, true, ..] => "Something extra is drawn",
        [_, _, true, _] => "The colour is wrong",
        [.., true] => "The shape is wrong",
        _ => "The shape and the colours differ",
    };
    let worst =
        differing.iter().copied().max_by_key(|&pixel| comparison.distance_at(pixel)).unwrap_or_default();
    let is_among_the_worst =
        |&pixel: &Pixel| comparison.distance_at(pixel) >= comparison.distance_at(worst) / 5 * 4;
    // The judged picture has another size than the one on show, so the place is given as a vertex's is.
    let from_middle = |axis: usize| (2 * worst[axis] + 1) as f64 / f64::from(goal.size[axis]) - 1.0;
    let [x, y] = [from_middle(0), -from_middle(1)].map(|place| shown((place * 100.0).round() / 100.0 + 0.0));
    format!(
        "{what} {}: at x = {x}, y = {y} the colour is {}, and the goal's is {}.",
        region(&differing.iter().copied().filter(is_among_the_worst).collect::<Vec<_>>(), goal.size),
        rgb(color(work, worst)),
        rgb(color(goal, worst))
    )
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

pub fn stray(Stray { draw, vertex, landing, wanted, is_in_place }: &Stray, work: &Preset) -> String {
    let mut who = vertex.map_or("An emitted vertex".to_owned(), |vertex| format!("Vertex {vertex}"));
    if work.draws.len() > 1 {
        who += &format!(" of `{}`", work.draw_label(*draw));
    }
    let rounded = |number: f32| (f64::from(number) * 1000.0).round() / 1000.0;
    if *is_in_place {
        return format!(
            "{who} is a point of size {}, and the goal's has size {}.",
            shown(rounded(landing[2])),
            shown(rounded(wanted[2]))
        );
    }
    let ways = [["right", "left"], ["high", "low"]].into_iter().enumerate().filter_map(|(axis, names)| {
        let by = rounded(landing[axis] - wanted[axis]);
        let far = if axis == 0 { "far " } else { "" };
        (by != 0.0).then(|| format!("{} too {far}{}", shown(by.abs()), names[usize::from(by < 0.0)]))
    });
    let place = shown_all(&[landing[0], landing[1]].map(rounded));
    format!("{who} lands at {place}, which is {}.", ways.collect::<Vec<_>>().join(" and "))
}
