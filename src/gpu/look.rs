//! Turning what a target holds into colours to look at.

use super::{GlError, region::Region, target::Target};
use crate::{
    preset::{Camera, Preset},
    scene::{Look, Plane},
};

/// Makes `picture` show `source` at its size. `camera` is the one that it was drawn through.
pub fn show(source: &Target, look: Look, camera: &Camera, picture: &mut Target) -> Result<(), GlError> {
    let size = source.size();
    if is_as_stored(source, look) {
        return picture.scale_from(source, look.layer, size);
    }
    let [black, white] = look.range;
    let level = |value: f32| (255.0 * (value - black) / (white - black) + 0.5) as u8;
    let color = |mut texel: [f32; 4]| {
        if look.plane == Plane::LinearDepth {
            texel = [camera.linear_depth(texel[0].into()) as f32; 4];
        }
        look.channel.and_then(|channel| texel.get(channel)).map_or(texel, |&grey| [grey; 4]).map(level)
    };
    let colors: Vec<[u8; 4]> =
        source.read_values(look.plane, look.layer, Region::whole(size)).into_iter().map(color).collect();
    picture.fill(size, colors.as_flattened())
}

/// Whether the driver can copy it, with no need to read it.
pub fn is_as_stored(source: &Target, look: Look) -> bool {
    Look { layer: 0, ..look } == Look::default() && source.color.is_some() && !source.format.is_integer()
}

/// The camera of the first draw into a target, or into the picture.
pub fn camera_of(preset: &Preset, target: Option<usize>) -> &Camera {
    let name = target.and_then(|index| preset.targets.get(index)).map(|target| &*target.name);
    let draws = preset.draws.iter().filter(|draw| draw.target.as_deref() == name);
    let mut names = draws.flat_map(|draw| {
        let of_uniforms = draw.uniforms.values().map(|source| source.through_camera(draw));
        let projecting = of_uniforms.filter(|(_, source)| source.uses_camera()).map(|(camera, _)| camera);
        // The picture's draws may take a light's matrix too, and `None` is the least.
        draw.camera.as_deref().map(Some).into_iter().chain(projecting.min().filter(|_| name.is_some()))
    });
    preset.camera_named(names.next().flatten()).unwrap_or(&preset.camera)
}
