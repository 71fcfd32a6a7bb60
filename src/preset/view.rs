//! How a preset or a step asks to be looked at. None of it changes the picture.

use serde::{Deserialize, Serialize};

use super::Real;

/// What is `None` stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredView {
    pub layout: Option<LayoutKind>,
    /// The stop of the slider in Spaces.
    pub space: Option<Space>,
    /// Degrees to the right and up that Spaces is seen from, starting on the positive z axis.
    pub orbit: Option<[Real; 2]>,
    /// The names of what Spaces draws as arrows.
    pub arrows: Option<Vec<String>>,
    /// The chosen draw, from 0.
    pub draw: Option<u32>,
    /// The selected vertex of that draw.
    pub vertex: Option<u32>,
    /// The picked pixel, by its x and y in NDC.
    pub pixel: Option<[Real; 2]>,
    /// The chosen call in the Calls layout, by the number that it has there.
    pub call: Option<u32>,
}

impl StoredView {
    /// This view, with what it leaves open taken from the one before. What was selected is not carried over.
    pub fn after(&self, before: &Self) -> Self {
        Self {
            layout: self.layout.or(before.layout),
            space: self.space.or(before.space),
            orbit: self.orbit.or(before.orbit),
            arrows: self.arrows.clone().or_else(|| before.arrows.clone()),
            ..self.clone()
        }
    }
}

/// The arrangements of panes, one for each kind of task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LayoutKind {
    #[default]
    Data,
    Shader,
    Scene,
    Calls,
}

impl LayoutKind {
    pub const ALL: [Self; 4] = [Self::Data, Self::Shader, Self::Scene, Self::Calls];
}

/// The spaces that a vertex goes through, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Space {
    Object,
    World,
    View,
    Clip,
    Ndc,
    Window,
}

impl Space {
    pub const ALL: [Self; 6] = [Self::Object, Self::World, Self::View, Self::Clip, Self::Ndc, Self::Window];
}
