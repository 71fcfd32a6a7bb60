//! Mesh files, lit and framed, with their buffers laid open.

use std::sync::Arc;

use glam::DVec3;

use super::{Import, ImportError, Input, Kind, shaders};
use crate::{
    counts::counted,
    document::assets,
    glsl::include,
    mesh::{ColorMap, MapImage, Mesh, far, showing},
    preset::{Buffer, Data, FieldPath, Geometry, Image, LoadError, Mode, Rgba, Texture, limits, reals},
};

pub fn import(inputs: &[Input], import: &mut Import) -> Result<(), ImportError> {
    let of_kind = |kind| inputs.iter().filter(move |input| input.kind == kind);
    let loaded = of_kind(Kind::Mesh).map(|input| load(input, import)).collect::<Result<Vec<_>, _>>()?;
    let meshes: Vec<&Mesh> = loaded.iter().map(|(_, mesh)| &**mesh).collect();
    // STL comes from printing and machining, where Z is up.
    let has_z_up = loaded.iter().all(|(path, _)| path.to_lowercase().ends_with(".stl"));
    let models = showing::fitting(&meshes, has_z_up);
    (import.preset.camera, import.preset.clear) = (showing::camera(), Rgba(reals([0.2, 0.22, 0.25, 1.0])));

    // With shaders, the images are theirs, and so are the draws.
    let has_shaders = of_kind(Kind::Shader).next().is_some();
    let mut images = of_kind(Kind::Image).filter(|_| !has_shaders).peekable();
    for ((input, (path, mesh)), model) in of_kind(Kind::Mesh).zip(&loaded).zip(models) {
        let given = images.next_if(|_| mesh.has_uvs && mesh.mode == Mode::Triangles);
        let parts = match given {
            Some(image) => {
                let path = path_of(image, import)?;
                vec![(0..mesh.indices.len(), texture(import, image, path, Texture::default()))]
            }
            None if has_shaders => vec![(0..mesh.indices.len(), None)],
            None => parts(import, input, path, mesh),
        };
        let geometry = Geometry::File(path.clone());
        for draw in showing::add(&mut import.preset, &input.title(), &geometry, mesh, &parts) {
            import.preset.draws[draw].model = model;
            import.came_from(FieldPath::draw(draw), input, 1);
        }
        mesh.notes.iter().for_each(|note| import.left_out(input, None, note));
        if mesh.origin != DVec3::ZERO {
            import.added(input, None, far::remark(mesh.origin));
        }
        match mesh.mode {
            Mode::Triangles if !mesh.has_normals => {
                import.added(input, None, "normals, computed from its triangles")
            }
            Mode::Points => import.added(input, None, "a draw of points, since it has no faces"),
            _ => {}
        }
    }
    if has_shaders {
        return shaders::import(inputs, import);
    }
    let others = inputs.iter().filter(|input| !matches!(input.kind, Kind::Mesh | Kind::Image));
    images
        .chain(others)
        .for_each(|input| import.left_out(input, None, "this file, which no mesh has a use for"));
    Ok(())
}

fn path_of(input: &Input, import: &Import) -> Result<String, ImportError> {
    let path = input.path.as_deref().and_then(|path| import.path_to(path));
    path.ok_or_else(|| input.error(None, "a preset cannot name it, since its path has `:` or `\\` in it"))
}

/// What the preset calls it, and the mesh.
fn load(input: &Input, import: &mut Import) -> Result<(String, Arc<Mesh>), ImportError> {
    let path = path_of(input, import)?;
    // Only what a preset names is loaded.
    let data = Data::Vertices(Geometry::File(path.clone()));
    import.preset.buffers.push(Buffer { data, ..Buffer::default() });
    import.load_assets();
    import.preset.buffers.pop();
    // The error names the input already.
    let mesh = import.preset.loaded_mesh(&path).map_err(|error| match error {
        LoadError::Decoding { cause, .. } => input.error(None, cause),
        other => input.error(None, other),
    })?;
    Ok((path, Arc::clone(mesh)))
}

/// A part for the triangles without a texture, and one for each texture, whether it can be loaded or not.
fn parts(import: &mut Import, input: &Input, path: &str, mesh: &Mesh) -> Vec<showing::Part> {
    let plain = mesh.textured.first().map_or(mesh.indices.len(), |(run, _)| run.start);
    let mut parts = vec![(0..plain, None)];
    for (nth, (run, map)) in mesh.textured.iter().enumerate() {
        let &ColorMap { ref image, wrap: [wrap_s, wrap_t], mag_filter, min_filter, .. } = map;
        let settings = Texture { wrap_s, wrap_t, mag_filter, min_filter, ..Texture::default() };
        let file = match image {
            _ if nth >= limits::MESH_TEXTURES => None,
            MapImage::Beside(relative) => Some(include::joined(path, relative)),
            MapImage::Inside(bytes) => {
                let extension = if bytes.starts_with(b"\x89PNG") { "png" } else { "jpg" };
                let file = path.rsplit('/').next().unwrap_or(path);
                // Textures that differ only in their samplers share the image.
                let (text, embedded) = (assets::encode(bytes), &mut import.preset.embedded);
                let known = embedded.iter().find(|(_, other)| **other == text).map(|(name, _)| name.clone());
                let name = known.unwrap_or_else(|| format!("{file}.{}.{extension}", embedded.len()));
                embedded.insert(name.clone(), text);
                Some(name)
            }
        };
        match (file.and_then(|file| texture(import, input, file, settings)), parts.last_mut()) {
            (None, Some((before, None))) if nth >= limits::MESH_TEXTURES => before.end = run.end,
            (texture, _) => parts.push((run.clone(), texture)),
        }
    }
    if let Some(more @ 1..) = mesh.textured.len().checked_sub(limits::MESH_TEXTURES) {
        let text = format!("{} past the limit of {}", counted(more, "texture"), limits::MESH_TEXTURES);
        import.left_out(input, None, text);
    }
    parts.retain(|(run, _)| !run.is_empty() || mesh.indices.is_empty());
    parts
}

/// The name of a new texture. An image that cannot be loaded costs only itself.
fn texture(import: &mut Import, input: &Input, file: String, settings: Texture) -> Option<String> {
    let stem = file.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let name = import.preset.free_texture_name(stem);
    let image = Image::File(file.clone());
    import.preset.textures.push(Texture { name: name.clone(), image, flip: true, ..settings });
    import.load_assets();
    let Err(why) = import.preset.image(&file) else { return Some(name) };
    import.left_out(input, None, format!("a texture: {why}"));
    import.preset.textures.pop();
    import.preset.embedded.remove(&file);
    None
}
