//! Mesh files, lit and framed, with their buffers laid open.

mod maps;

use std::sync::Arc;

use glam::DVec3;
use maps::Maps;

use super::{Import, ImportError, Input, Kind, shaders};
use crate::{
    counts::counted,
    mesh::{
        Mesh, far,
        showing::{self, Look, Part},
    },
    preset::{
        Buffer, Content, Data, FieldPath, Geometry, Image, LoadError, Mode, Rgba, Texture, limits, reals,
    },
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
        let maps = Maps::bring(import, input, path, mesh);
        let parts = match given {
            Some(image) => {
                let (path, settings) =
                    (path_of(image, import)?, Texture { name: image.title(), ..Texture::default() });
                let look = Look { texture: texture(import, image, path, settings), ..Look::default() };
                vec![Part { look, ..Part::whole(mesh) }]
            }
            None if has_shaders => vec![Part::whole(mesh)],
            None => maps.parts(import),
        };
        maps.remark_on_unused(import, &parts);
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
        if parts.iter().any(|part| part.look.normal.is_some()) && !mesh.has_tangents {
            // Here, where the window does not wait for it.
            mesh.tangents();
            import.added(input, None, tangents_remark(mesh));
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

fn tangents_remark(mesh: &Mesh) -> String {
    let start = "tangents, computed from its UVs by MikkTSpace";
    match mesh.mirrored_vertices() {
        0 => start.to_owned(),
        count => format!(
            "{start}. Mirrored UVs meet in {}, where the light may show a seam; export it with tangents to mend that",
            counted(count, "vertex")
        ),
    }
}

/// The name of a new texture, which is that in `settings` if it is free. An image that cannot be loaded costs
/// only itself.
fn texture(import: &mut Import, input: &Input, file: String, settings: Texture) -> Option<String> {
    let name = import.preset.free_texture_name(&settings.name);
    let image = Image::File(file.clone());
    import.preset.textures.push(Texture { name: name.clone(), image, flip: true, ..settings });
    import.load_assets();
    // Past the limit, opening the preset again could cost the mesh itself.
    let contents = import.preset.assets.0.values().filter_map(|asset| asset.content.as_ref().ok());
    let (bytes, most) = (contents.map(Content::bytes).sum::<usize>() as u64, limits::ASSET_BYTES);
    let why = match import.preset.image(&file) {
        Ok(_) if bytes <= most => return Some(name),
        Ok(_) => format!("with `{file}` the files would take {bytes} bytes, and the limit is {most}"),
        Err(why) => why.to_string(),
    };
    import.left_out(input, None, format!("a texture: {why}"));
    import.preset.textures.pop();
    import.preset.embedded.remove(&file);
    import.preset.assets.0.remove(&file);
    None
}
