//! An exercise's inputs: the uniforms to which its start and its solution give the same `Value`, shared or not.
//!
//! The task is to be right for any value of those. So the judge sets them itself, in the goal and in the work
//! alike, and it does not matter where the student has left the slider.

use glam::DMat4;
use serde::{Deserialize, Serialize};

use crate::{
    glsl::{Scalar, Type},
    preset::{Checks, Draw, Preset, Real, Uniform, Variation},
    scene::{Plan, uniforms},
};

/// How many other values an input takes. It is prime, so that each number can go through them in its own order.
pub const SAMPLES: usize = 5;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inputs(Vec<Input>);

#[derive(Clone, Serialize, Deserialize)]
struct Input {
    name: String,
    /// The exercise's own numbers, and then the samples.
    values: Vec<Vec<f64>>,
    /// The start's draws that have it, each with its place and its name.
    draws: Vec<(usize, Option<String>)>,
    /// Whether no draw of the solution gives that name another value.
    is_alone: bool,
}

fn value_in(scene: &Preset, draw: &Draw, name: &str) -> Option<Vec<f64>> {
    let numbers = match draw.uniforms.get(name)? {
        Uniform::Value(numbers) => numbers,
        Uniform::Shared(shared) => scene.values.get(shared)?,
        _ => return None,
    };
    Some(numbers.iter().map(|number| number.0).collect())
}

impl Inputs {
    /// With no samples yet.
    pub fn of(start: &Preset, solution: &Preset, checks: &Checks) -> Self {
        let mut inputs: Vec<Input> = Vec::new();
        for (index, draw) in start.draws.iter().enumerate() {
            let namesake = solution.draws.iter().find(|other| draw.name.is_some() && other.name == draw.name);
            let Some(solved) = namesake.or(solution.draws.get(index)) else { continue };
            for name in draw.uniforms.keys().filter(|name| checks.inputs.get(*name) != Some(&Variation::Off))
            {
                let is_kept = |value: &Vec<f64>| {
                    value.iter().all(|number| number.is_finite())
                        && value_in(solution, solved, name).as_ref() == Some(value)
                };
                let Some(value) = value_in(start, draw, name).filter(is_kept) else { continue };
                let place = (index, draw.name.clone());
                match inputs.iter_mut().find(|input| input.name == *name && input.values[0] == value) {
                    Some(input) => input.draws.push(place),
                    None => {
                        let mut entries = solution.draws.iter().filter_map(|other| other.uniforms.get(name));
                        let is_alone = entries.all(|entry| *entry == draw.uniforms[name]);
                        inputs.push(Input {
                            name: name.clone(),
                            values: vec![value],
                            draws: vec![place],
                            is_alone,
                        });
                    }
                }
            }
        }
        Self(inputs)
    }

    /// Chooses the samples, and drops the inputs that the solution's shaders do not read.
    pub(super) fn sampled(mut self, solution: &Preset, plan: &Plan, checks: &Checks) -> Self {
        let type_of = |name: &str| {
            solution.draws.iter().zip(&plan.draws).find_map(|(draw, planned)| {
                let is_set =
                    |uniform: &&_| uniforms::entry(draw, uniform).is_some_and(|(key, ..)| key == name);
                Some(planned.program.uniforms().iter().find(is_set)?.glsl_type)
            })
        };
        let mut numbers_before = 0;
        self.0.retain_mut(|input| {
            let Some(glsl_type) = type_of(&input.name).filter(|found| found.scalar != Scalar::Opaque) else {
                return false;
            };
            let range = match checks.inputs.get(&input.name) {
                Some(Variation::Range(low, high)) => Some([low.0.min(high.0), low.0.max(high.0)]),
                _ => usual_range(&input.name, &input.values[0]).filter(|_| glsl_type.columns == 1),
            };
            for sample in 0..SAMPLES {
                let parts = input.values[0].chunks(glsl_type.components()).enumerate();
                let varied = parts.flat_map(|(element, value)| {
                    let first = numbers_before + element * glsl_type.components();
                    varied(&input.name, value, glsl_type, range, |nth| share(sample, first + nth))
                });
                input.values.push(varied.collect());
            }
            numbers_before += input.values[0].len();
            true
        });
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|input| input.name.as_str())
    }

    /// Each input's name and value. Sample 0 is the exercise's own value.
    pub(super) fn at(&self, sample: usize) -> impl Iterator<Item = (&str, &[f64])> {
        self.0.iter().filter_map(move |input| Some((&*input.name, &**input.values.get(sample)?)))
    }

    pub(super) fn set(&self, scene: &mut Preset, sample: usize) {
        for (draw, input) in self.places(scene) {
            if let Some(value) = input.values.get(sample) {
                let numbers = value.iter().copied().map(Real).collect();
                scene.draws[draw].uniforms.insert(input.name.clone(), Uniform::Value(numbers));
            }
        }
    }

    /// Gives the goal's inputs the values that they have in the work.
    pub fn follow(&self, goal: &mut Preset, work: &Preset) {
        let in_work = self.places(work);
        for (draw, input) in self.places(goal) {
            let same = in_work.iter().find(|(_, other)| std::ptr::eq(*other, input));
            if let Some(source) = same.and_then(|&(draw, _)| work.draws[draw].uniforms.get(&input.name)) {
                let shared = if let Uniform::Shared(name) = source { work.values.get(name) } else { None };
                let source = shared.map_or(source.clone(), |numbers| Uniform::Value(numbers.clone()));
                goal.draws[draw].uniforms.insert(input.name.clone(), source);
            }
        }
    }

    /// Which draws have which inputs, in a scene whose draws may have been renamed, moved or added to.
    fn places(&self, scene: &Preset) -> Vec<(usize, &Input)> {
        let mut places: Vec<(usize, &Input)> = Vec::new();
        let holds =
            |draw: &Draw, input: &Input| value_in(scene, draw, &input.name).as_ref() == input.values.first();
        // The surest sign comes first, and a draw's uniform goes to the first input that claims it.
        type Sign<'a> = &'a dyn Fn(usize, &Draw, &Input) -> bool;
        let signs: [Sign<'_>; 4] = [
            &|_, draw, input| draw.name.is_some() && input.draws.iter().any(|(_, name)| *name == draw.name),
            &|_, draw, input| holds(draw, input),
            &|_, draw, input| input.is_alone && draw.uniforms.contains_key(&input.name),
            &|index, _, input| {
                let is_moved =
                    || scene.draws.iter().filter(|draw| holds(draw, input)).count() < input.draws.len();
                input.draws.iter().any(|(place, name)| *place == index && name.is_none()) && is_moved()
            },
        ];
        for (index, draw) in scene.draws.iter().enumerate() {
            let first = places.len();
            for sign in signs {
                for input in self.0.iter().filter(|input| sign(index, draw, input)) {
                    if places[first..].iter().all(|(_, other)| other.name != input.name) {
                        places.push((index, input));
                    }
                }
            }
        }
        places
    }
}

/// From 0 to 1. Over the samples, each number comes once into each fifth of its range, and never in step with the next.
fn share(sample: usize, number: usize) -> f64 {
    let fifth = (sample * (1 + number % (SAMPLES - 1)) + SAMPLES - 1 + number / (SAMPLES - 1)) % SAMPLES;
    let within = ((1 + sample + SAMPLES * number) as f64 * 0.618_034).fract();
    (fifth as f64 + 0.2 + 0.6 * within) / SAMPLES as f64
}

fn says(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

/// For a value that says nothing of its range, where the name does.
fn usual_range(name: &str, value: &[f64]) -> Option<[f64; 2]> {
    match value {
        [0.0] if says(name, &["deg"]) => Some([0.0, 360.0]),
        [0.0] if says(name, &["angle", "rot", "theta"]) => Some([0.0, std::f64::consts::TAU]),
        [1.0, ..] if says(name, &["scale", "zoom", "size", "speed"]) => Some([0.5, 1.5]),
        [0.0, ..] if says(name, &["off", "shift", "transl"]) => Some([-0.5, 0.5]),
        _ => None,
    }
}

/// Another value of the same kind, so that a shader may go on counting on what it counted on.
fn varied(
    name: &str,
    value: &[f64],
    glsl_type: Type,
    range: Option<[f64; 2]>,
    share: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let between = |[low, high]: [f64; 2], nth: usize| match glsl_type.scalar {
        Scalar::Float | Scalar::Double => ((low + share(nth) * (high - low)) as f32).into(),
        _ => (low.ceil() + share(nth) * (high.floor() - low.ceil() + 1.0)).floor(),
    };
    if glsl_type.columns > 1 {
        let shift = if says(name, &["rot"]) { 0.0 } else { between([-0.2, 0.2], 1) };
        return moved(value, glsl_type, between(range.unwrap_or([5.0, 60.0]), 0), shift);
    }
    if let Some(range) = range {
        return (0..value.len()).map(|nth| between(range, nth)).collect();
    }
    let usual = |(nth, &number): (usize, &f64)| match number.abs() {
        // A w or an alpha.
        0.0 | 1.0 if nth == 3 => number,
        size if glsl_type.scalar != Scalar::Float && size <= 1.0 => {
            between([0.0, 1.0], nth).copysign(number) + 0.0
        }
        // A larger integer may be past the end of an array.
        size if glsl_type.scalar != Scalar::Float => between([size / 2.0, size], nth).copysign(number),
        0.0 | 0.1..=1.0 => between([0.0, 1.0], nth).copysign(number),
        size => between([0.5 * size, 1.5 * size], nth).copysign(number),
    };
    let length = |numbers: &[f64]| numbers.iter().take(3).map(|number| number * number).sum::<f64>().sqrt();
    let is_direction = glsl_type.scalar == Scalar::Float
        && (length(value) - 1.0).abs() < 0.01
        && !says(name, &["col", "tint"])
        && (value.len() > 2 || (value.len() == 2 && says(name, &["dir", "light", "normal", "axis"])));
    if !is_direction {
        return value.iter().enumerate().map(usual).collect();
    }
    // An unnamed one may be a colour, such as pure red, and those have no negative parts.
    let is_signed =
        value.iter().any(|&number| number < 0.0) || says(name, &["dir", "light", "sun", "normal", "axis"]);
    let way: Vec<f64> =
        (0..value.len().min(3)).map(|nth| between([-f64::from(is_signed), 1.0], nth)).collect();
    way.iter().map(|number| number / length(&way)).chain(value.get(3).copied()).collect()
}

/// A matrix that first turns about Z by so many degrees and, if it has a column for that, moves along X and Y.
fn moved(value: &[f64], glsl_type: Type, degrees: f64, shift: f64) -> Vec<f64> {
    let mut matrix = DMat4::ZERO;
    for (nth, &number) in value.iter().enumerate() {
        matrix.col_mut(nth / glsl_type.rows)[nth % glsl_type.rows] = number;
    }
    let matrix = matrix
        * DMat4::from_translation([shift, shift, 0.0].into())
        * DMat4::from_rotation_z(degrees.to_radians());
    (0..value.len()).map(|nth| matrix.col(nth / glsl_type.rows)[nth % glsl_type.rows]).collect()
}
