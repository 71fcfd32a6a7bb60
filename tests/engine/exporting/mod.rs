//! Exported programs are run for real, and must draw what `render` draws. `run` must make a preset of each again.

mod browser;
mod code;
mod command;
mod desktop;
mod pipeline;
mod shaders;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use vertexlab::{
    document::Document,
    export::{self, Language},
    scene::{Moment, Picture, Scene},
};

use crate::support::Lab;

const SIZE: [u32; 2] = [250, 200];

/// The frame that is compared, at 60 a second.
const FRAME: u32 = 15;

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/export/{name}.ron"))
}

/// The cases and the presets that every language can draw.
fn for_all_languages() -> Vec<PathBuf> {
    let presets = ["5h-normal-map", "8d-shadow-map", "8f-deferred-shading", "8h-particles-by-feedback"];
    let cases = ["data", "uniforms", "passes", "state", "formats", "feedback"];
    cases.map(case).into_iter().chain(presets.map(preset)).collect()
}

fn preset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("presets/{name}.ron"))
}

/// Writes a preset's export into a folder, and gives the picture that it should draw.
fn export_into(lab: &mut Lab, preset: &Path, language: Language, folder: &Path) -> Picture {
    let scene = Scene::new(Document::open(preset).unwrap().preset());
    lab.0.start_afresh();
    let drawn = lab.redraw(&scene, Moment::new(SIZE, f64::from(FRAME) / 60.0));
    let name = preset.display();
    assert!(drawn.plan.draws.iter().all(|draw| !draw.program.is_broken()), "{name}: {:?}", drawn.problems);
    export::check(&mut lab.0, &scene, &drawn.plan, language).unwrap_or_else(|why| panic!("{name}: {why}"));
    export::write(folder, &export::export(&scene, &drawn.plan, language, SIZE).unwrap()).unwrap();
    drawn.picture
}

const VERTEXLAB: &str = env!("CARGO_BIN_EXE_vertexlab");

/// What goes wrong when an exported program is recorded back into a preset.
fn unrecorded(mut vertexlab: Command, folder: &Path, program: &[PathBuf]) -> Option<String> {
    vertexlab.current_dir(folder).args(["run", "-o", "recorded.ron", "--"]).args(program);
    let output = vertexlab.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    (!output.status.success() || !said.contains("same picture")).then(|| format!("when recorded, {said}"))
}

/// The cells of a 5 by 5 grid, from the bottom left, in which the pictures differ. One draw has each, so no
/// draw's mistake is lost among the pixels of the others. Rasterizers may put an edge `slack` pixels apart.
fn differences(picture: &Picture, expected: &Picture, slack: u32) -> Option<String> {
    assert_eq!(picture.size, expected.size);
    let [width, height] = SIZE;
    let is_found = |one: &Picture, other: &Picture, x: u32, y: u32| {
        let around = |at: u32, end: u32| at.saturating_sub(slack)..end.min(at + slack + 1);
        let near: Vec<[u8; 3]> =
            around(x, width).flat_map(|x| around(y, height).map(move |y| other.pixel(x, y))).collect();
        one.pixel(x, y).into_iter().enumerate().all(|(channel, level)| {
            near.iter().any(|other| other[channel] <= level.saturating_add(3))
                && near.iter().any(|other| other[channel] >= level.saturating_sub(3))
        })
    };
    let mut wrong = [0; 25];
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let is_right = is_found(picture, expected, x, y) && is_found(expected, picture, x, y);
        wrong[(5 * (4 - 5 * y / height) + 5 * x / width) as usize] += u32::from(!is_right);
    }
    let cells: Vec<_> =
        wrong.into_iter().enumerate().filter(|(_, wrong)| 100 * wrong > width * height / 25).collect();
    (!cells.is_empty()).then(|| format!("cells and their wrong pixels: {cells:?}"))
}
