//! Live values: what the selected vertex or pixel made of each line of a shader.

use egui::{Rect, Ui};

use super::{desk::Desk, editor::Annotations};

#[derive(Default)]
pub struct Live {}

/// For the shader on show. It may take a bar off the bottom of `ui`.
pub fn annotations(_ui: &mut Ui, _desk: &mut Desk<'_>) -> Annotations {
    Annotations::default()
}

/// Paints over the picture, where a value is shown as colour.
pub fn cover(_ui: &mut Ui, _desk: &mut Desk<'_>, _picture: Rect) {}
