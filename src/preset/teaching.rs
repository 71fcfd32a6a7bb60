//! What makes a preset a lesson or an exercise. Fields are named by their [addresses](super::change).

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Change, Real, Space, StoredView, Text, Value, with_defaults};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub title: String,
    pub notes: Text,
    /// From the scene of the step before.
    pub changes: Vec<Change>,
    pub point: Option<Point>,
    pub view: StoredView,
    /// Asked before this step's scene is shown.
    pub predict: Option<Prediction>,
    #[serde(rename = "try")]
    pub task: Option<Task>,
    /// The rules that this step's scene breaks in order to show them.
    pub expect: Vec<String>,
    /// The reader's own changes to this step's scene. Later steps do not build on them.
    pub edits: Vec<Change>,
}

/// What a step draws attention to.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Point {
    Field(String),
    /// A buffer's name, the first byte, and how many.
    Bytes(String, u32, u32),
    /// A shader's or a buffer's text, and a line of it, from 1.
    Line(String, u32),
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prediction {
    pub question: Text,
    pub choices: Vec<String>,
    /// The right choice, from 1.
    pub answer: u32,
    pub why: Text,
}

/// Something for the reader to try.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Task {
    pub text: Text,
    pub until: Option<Until>,
    /// Shown once it is done.
    pub then: Text,
}

/// How to tell that a task was done.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Until {
    /// Anything at or within this address differs from the step's own scene.
    Changed(String),
    /// The field at this address has this value.
    Is(String, Value),
    /// The slider in Spaces stands at this stop.
    Space(Space),
    /// A vertex, a pixel or a call is chosen that the step did not choose itself.
    Selected,
}

/// The preset's own scene is the student's work so far.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exercise {
    /// The gentlest first.
    pub hints: Vec<Text>,
    /// What must stay as it is at the start.
    pub locked: Vec<String>,
    pub checks: Checks,
    /// From the work back to the start.
    pub reset: Vec<Change>,
    /// From the start.
    pub solution: Vec<Change>,
    /// In place of the solution: what it draws, in base64.
    pub goal: Option<Text>,
}

with_defaults! {
    /// An empty list leaves the choice to the judge, which goes by what the pictures respond to.
    #[derive(Clone, Debug, PartialEq, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Checks {
        pub sizes: Vec<[u32; 2]>,
        /// In seconds.
        pub times: Vec<Real>,
        /// Degrees to the right and up that the camera swings round its target.
        pub orbits: Vec<[Real; 2]>,
        /// By a uniform's name: how the judge varies it, where the start and the solution give it the same `Value`.
        pub inputs: BTreeMap<String, Variation>,
        /// By how many of its 255 levels a channel may differ.
        pub tolerance: u32 = 2,
        /// The outputs whose values are compared, vertex for vertex in any order.
        pub outputs: Vec<String>,
        /// Over all buffers.
        pub most_bytes: Option<u32>,
        pub most_draws: Option<u32>,
        /// Whether an error or a warning fails work whose picture is right.
        pub no_problems: bool,
        /// What checks are worth, by their names.
        pub points: BTreeMap<String, u32>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Variation {
    /// Each of its numbers takes values between these.
    Range(Real, Real),
    /// The uniform is no input, so the student's own value counts.
    Off,
}
