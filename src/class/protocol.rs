//! What the entries of a class hold. A student's first message is a [`Hello`], and all others are updates.
//!
//! | from | entry | holds |
//! | --- | --- | --- |
//! | teacher | `screen`, `live` | a [`Screen`], and its preset |
//! | | `checkpoint/N/about`, `checkpoint/N` | a [`CheckpointInfo`], and its preset |
//! | | `handout/about`, `handout` | a [`Handout`], and its preset |
//! | | `page/…` | all that a browser shows |
//! | | `end` | why the class is over for this student |
//! | student | `wishes`, `work` | their [`Wishes`], and the preset that they share |

use std::time::SystemTime;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{bundle, sync::Entries};
use crate::preset::{Prediction, Preset, Stage, StoredView, Text};

pub const VERSION: u32 = 1;

pub const SCREEN: &str = "screen";
pub const LIVE: &str = "live";
pub const CHECKPOINT: &str = "checkpoint/";
pub const HANDOUT: &str = "handout";
pub const PAGE: &str = "page/";
/// A still of a picture that also has a script. It goes only to browsers that ask.
pub const SPARE_STILL: &str = "page/spare-still";
pub const END: &str = "end";
pub const WISHES: &str = "wishes";
pub const WORK: &str = "work";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: u32,
    /// The student's own secret, by which they get their seat back.
    pub key: String,
    pub is_browser: bool,
    /// The files that they have already.
    pub kept: Vec<String>,
}

/// How the teacher looks at the preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    /// Another for each preset that the teacher opens.
    pub document: u64,
    pub step: usize,
    /// Whether somebody turns the pages, which with `serve` nobody does.
    pub is_led: bool,
    pub is_paused: bool,
    pub view: StoredView,
    pub buffer: usize,
    pub stage: Stage,
    pub included: Option<String>,
    /// The selected attribute, and the selected byte with its buffer.
    pub attribute: Option<usize>,
    pub byte: Option<(usize, usize)>,
    /// `None` where nothing moves.
    pub clock: Option<Clock>,
    /// For each choice, how many predicted it of this step.
    pub votes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    pub seconds: f64,
    /// When it showed that, by [`now`], if it has been running since.
    pub since: Option<f64>,
}

impl Clock {
    pub fn seconds_at(&self, now: f64) -> f64 {
        self.seconds + self.since.map_or(0.0, |since| now - since)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CheckpointInfo {
    /// The entry of its preset.
    pub entry: String,
    pub name: String,
    pub step: usize,
    pub view: StoredView,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Handout {
    pub title: String,
    pub id: String,
    /// By [`now`].
    pub since: f64,
}

impl Handout {
    /// The same for a students' copy and for all work on it, wherever that has been saved in between.
    pub fn id_of(copy: &Preset) -> Option<String> {
        let goal = copy.exercise.as_ref()?.goal.as_ref()?;
        Some(bundle::digest(&format!("{}\n{}", copy.title, &**goal)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wishes {
    pub name: String,
    pub is_sharing: bool,
    /// The id of the handout that the work is for.
    pub exercise: String,
    pub asks_for_help: bool,
    /// A poll's id, and an index into its choices.
    pub vote: Option<(String, usize)>,
    /// From a browser that could not draw the picture.
    pub wants_stills: bool,
}

/// A step's question to predict, which is open while the step before it is shown.
pub struct Poll<'a> {
    pub id: String,
    pub asked: &'a Prediction,
}

impl<'a> Poll<'a> {
    pub fn about(stored: &'a Preset, step: usize) -> Option<Self> {
        let asked = stored.steps.get(step.wrapping_sub(1))?.predict.as_ref().filter(|_| step > 1)?;
        let words = format!("{}\n{step}\n{}\n{:?}", stored.title, &*asked.question, asked.choices);
        Some(Self { id: bundle::digest(&words), asked })
    }
}

/// Seconds since 1970.
pub fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// The entry that describes the preset under `name`.
pub fn about(name: &str) -> String {
    format!("{name}/about")
}

pub fn to_json(value: &impl Serialize) -> Text {
    serde_json::to_string(value).unwrap_or_default().into()
}

pub fn from_json<T: DeserializeOwned>(entries: &Entries, name: &str) -> Option<T> {
    serde_json::from_str(entries.get(name)?).ok()
}

/// The oldest first.
pub fn checkpoints(entries: &Entries) -> Vec<CheckpointInfo> {
    let names = entries.keys().filter(|name| name.starts_with(CHECKPOINT) && name.ends_with("/about"));
    names.filter_map(|name| from_json(entries, name)).take(super::limits::CHECKPOINTS).collect()
}

/// Another person's words, as one short line.
pub fn label(text: &str, most_characters: usize) -> String {
    let words = crate::export::sanitized(text).split_whitespace().collect::<Vec<_>>().join(" ");
    words.chars().take(most_characters).collect()
}
