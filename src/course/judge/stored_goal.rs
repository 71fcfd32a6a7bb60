//! A students' copy: the goal's outcome in place of the solution that draws it.
//!
//! It is base64 of chunks, each after its length: a table of contents in JSON, then PNGs, then rows of floats.

use std::{io::Cursor, sync::Arc};

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use serde::{Deserialize, Serialize};

use super::{
    Judge, JudgeError, Result, Viewpoint,
    corners::Corners,
    goal::{Facts, Goal},
    vertex_set::VertexSet,
    viewpoint::Responses,
};
use crate::{
    course::{exercise, limits},
    explain::Backend,
    preset::Preset,
    scene::{Picture, Png},
};

/// Past this, no more is kept than the views themselves, and a second look at the first. The time samples get as much again.
const ENOUGH_BYTES: usize = 1 << 20;

const MOST_CORNERS: usize = 4096;

#[derive(Serialize, Deserialize)]
struct Contents {
    facts: Facts,
    pictures: Vec<Viewpoint>,
    corners: Vec<Viewpoint>,
    /// For each of `corners`.
    #[serde(default)]
    shapes: Vec<[usize; 3]>,
    /// Each with the length of its rows.
    outputs: Vec<(String, usize)>,
}

/// The exercise at its start, with the goal in place of the solution. Write it as a new file: the comments of
/// the teacher's may give the answer away.
pub fn strip(stored: &Preset, backend: &mut dyn Backend) -> Result<Preset> {
    let copy = exercise::handout(stored);
    let mut copy = copy.ok_or_else(|| JudgeError::Unusable("this preset is not an exercise".into()))?;
    if let Some(exercise) = copy.exercise.as_mut().filter(|_| !exercise::is_stripped(stored)) {
        let mut judge = Judge::new(stored, backend)?;
        judge.try_solution(stored, backend)?;
        exercise.goal = Some(encode(judge, backend)?.into());
    }
    Ok(copy)
}

fn encode(Judge { mut goal, checks, .. }: Judge, backend: &mut dyn Backend) -> Result<String> {
    let responses = goal.facts.responses;
    let views: Vec<Viewpoint> =
        Viewpoint::all(&checks, responses).into_iter().map(|view| view.only(responses)).collect();
    // A goal that stands still needs one time sample too, for work that moves.
    let time_samples = Viewpoint::time_samples(&checks, Responses { time: true, ..responses });
    let mut time_samples: Vec<Viewpoint> =
        time_samples.into_iter().map(|view| view.only(responses)).collect();
    time_samples.dedup();
    let (mut chunks, mut pictures, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
    for group in [&views, &time_samples] {
        let (second_looks, mut bytes) = (group.iter().map(|view| view.nudged().to_vec()), 0);
        for (round, batch) in [group.clone()].into_iter().chain(second_looks).enumerate() {
            if round > 1 && bytes > ENOUGH_BYTES {
                break;
            }
            for view in batch {
                let Some(picture) = goal.picture(view, backend)? else { continue };
                let png = picture.png(Png::Level(6));
                bytes += png.len();
                chunks.push(png);
                pictures.push(view);
            }
        }
    }
    let floats =
        |cloud: &VertexSet| cloud.rows().iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
    let (mut corners, mut shapes) = (Vec::new(), Vec::new());
    for (nth, &view) in views.iter().chain(&time_samples).enumerate() {
        let landed = goal.corners(view, backend);
        // Of a time sample, only points matter: they may lie on the border.
        if landed.cloud.rows().len() <= MOST_CORNERS && (nth < views.len() || landed.shapes[0] > 0) {
            chunks.push(floats(&landed.cloud));
            corners.push(view);
            shapes.push(landed.shapes);
        }
    }
    for name in checks.outputs {
        let cloud = goal.outputs(&name, views[0], backend)?;
        chunks.push(floats(&cloud));
        outputs.push((name, cloud.rows()[0].len()));
    }
    let contents = Contents { facts: goal.facts, pictures, corners, shapes, outputs };
    chunks.insert(0, serde_json::to_vec(&contents).expect("it is plain data, with no map"));
    let framed = chunks.iter().flat_map(|chunk| [&(chunk.len() as u32).to_le_bytes()[..], chunk].concat());
    Ok(BASE64.encode(framed.collect::<Vec<u8>>()))
}

pub(super) fn open(text: &str) -> Result<Goal> {
    read(text)
        .ok_or_else(|| JudgeError::Unusable("the exercise's `goal` is damaged; ask for a new copy".into()))
}

fn read(text: &str) -> Option<Goal> {
    let bytes = BASE64.decode(text.split_ascii_whitespace().collect::<String>()).ok()?;
    let mut rest = &bytes[..];
    let mut chunk = || {
        let (length, after) = rest.split_first_chunk()?;
        let (chunk, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(chunk)
    };
    let cloud = |bytes: &[u8], width: usize| {
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        VertexSet::new(numbers.chunks_exact(width).map(<[f32]>::to_vec))
    };
    let Contents { facts, pictures, corners, shapes, outputs } = serde_json::from_slice(chunk()?).ok()?;
    let pixels =
        pictures.iter().map(|view| u128::from(view.size[0]) * u128::from(view.size[1])).sum::<u128>();
    if pixels > limits::GOAL_PIXELS {
        return None;
    }
    let mut goal = Goal::with_facts(facts);
    for view in pictures {
        goal.pictures.push((view, Arc::new(decode(chunk()?, view.size)?)));
    }
    for (nth, view) in corners.into_iter().enumerate() {
        let shapes = shapes.get(nth).copied().unwrap_or_default();
        goal.corners.push((view, Arc::new(Corners { cloud: cloud(chunk()?, 3), shapes })));
    }
    for (name, width) in outputs {
        goal.outputs.insert(name, Arc::new(cloud(chunk()?, width.max(4))));
    }
    Some(goal)
}

fn decode(bytes: &[u8], size: [u32; 2]) -> Option<Picture> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut rgba = vec![0; 4 * size[0] as usize * size[1] as usize];
    let is_as_listed = reader.info().size() == size.into() && reader.output_buffer_size() == Some(rgba.len());
    (is_as_listed && reader.next_frame(&mut rgba).is_ok()).then_some(Picture { size, rgba })
}
