//! Shaders from other playgrounds, and from none. The colours are worked out by hand.

mod conventions;
mod shadertoy;
mod wrappers;

use std::fs;

use vertexlab::{
    document::Progress,
    import::{self, Opened},
    preset,
    scene::{Moment, Picture, Scene},
};

use crate::support::Lab;

const SIZE: [u32; 2] = [40, 20];

/// Imports these files, from a folder of their own.
#[track_caller]
fn files(files: &[(&str, &str)]) -> Opened {
    let folder = tempfile::tempdir().unwrap();
    let paths = files.iter().map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    import::files(&paths.collect::<Vec<_>>(), None, &Progress::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn pasted(text: &str) -> Opened {
    import::pasted(text, &Progress::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// As the preset that `import` writes draws it, which must be with no problem.
#[track_caller]
fn picture(lab: &mut Lab, opened: &Opened, moment: Moment) -> Picture {
    let preset = preset::read(&preset::write(&opened.document.with_shaders_inside())).unwrap();
    lab.0.start_afresh();
    let drawn = lab.redraw(&Scene::new(&preset), moment);
    assert!(drawn.problems.is_empty(), "{:?}\n{}", drawn.problems, preset::write(&preset));
    drawn.picture
}

/// `x` and `y` count from the bottom left, as a shader's do.
#[track_caller]
fn assert_color(picture: &Picture, [x, y]: [u32; 2], expected: [f64; 3]) {
    let at = 4 * ((picture.size[1] - 1 - y) * picture.size[0] + x) as usize;
    let found = &picture.rgba[at..at + 3];
    let is_near =
        found.iter().zip(expected).all(|(&own, share)| (f64::from(own) - 255.0 * share).abs() <= 1.5);
    assert!(is_near, "at {x}, {y} it is {found:?}, not {:?}", expected.map(|share| 255.0 * share));
}

fn says(opened: &Opened, words: &str) -> bool {
    opened.remarks.iter().any(|remark| remark.to_string().contains(words))
}
