//! What a glTF file holds beside its meshes at rest and their materials.

use std::collections::BTreeSet;

use super::json::Root;
use crate::{counts::counted, mesh::listed};

const LIGHTS: &str = "KHR_lights_punctual";

/// `placed` are the meshes that the scene shows.
pub fn notes(root: &Root, placed: &BTreeSet<usize>) -> Vec<String> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let is_clear = root
        .materials
        .iter()
        .any(|material| material.alpha_mode.as_ref().is_some_and(|mode| mode != "OPAQUE"));
    let has_extras = root.extras.is_some()
        || root.nodes.iter().any(|node| node.extras.is_some())
        || root.meshes.iter().any(|mesh| mesh.extras.is_some());
    let features = [
        (!root.animations.is_empty(), "its animations, so it is shown at rest"),
        (primitives().any(|primitive| !primitive.targets.is_empty()), "its morph targets"),
        (!root.skins.is_empty(), "its joints and weights, but for the pose that they give it"),
        (!root.cameras.is_empty(), "its cameras"),
        (root.extensions_used.iter().any(|name| name == LIGHTS), "its lights"),
        (root.scenes.len() > 1, "its other scenes"),
        (is_clear, "its transparency"),
        (has_extras, "its `extras`"),
    ];
    let features = features.into_iter().filter(|(is_so, _)| *is_so).map(|(_, what)| what.to_owned());
    let unplaced = root.meshes.len().saturating_sub(placed.len());
    let unplaced =
        (unplaced > 0).then(|| format!("{} that its scene does not show", counted(unplaced, "mesh")));
    let extensions = root.extensions_used.iter().filter(|name| !is_accounted_for(name)).cloned().collect();
    features.chain(unplaced).chain(listed("its use of", &extensions)).collect()
}

/// A material's extension is listed by its properties.
fn is_accounted_for(extension: &str) -> bool {
    ["KHR_texture_transform", "KHR_mesh_quantization", LIGHTS].contains(&extension)
        || extension.strip_prefix("KHR_materials_").is_some_and(|name| name != "variants")
}
