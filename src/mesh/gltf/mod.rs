//! glTF 2 and GLB: every primitive of the scene, moved to where its node puts it.

mod accessor;
mod file;
mod json;
mod skin;

use std::collections::HashMap;

use accessor::Accessor;
use file::File;
use glam::{Affine2, DMat3, DMat4, DQuat, DVec3, Vec2};
use json::{Material, Primitive, Root, Sampler, TextureUse, item};
use skin::Pose;

use super::{
    ColorMap, MapImage, Report, SideFile,
    builder::{Builder, NO_COLOR, check_size},
    channel, far, places_of,
};
use crate::{
    mesh::Result,
    preset::{Choice, LoadError, MagFilter, MinFilter, Wrap, limits},
};

pub fn read(bytes: Vec<u8>, side: &mut SideFile<'_>, report: &Report<'_>) -> Result<Builder> {
    let file = File::read(bytes, side)?;
    let (mut parts, mut vertices, mut indices) = (Vec::new(), 0, 0);
    let Placed { meshes, worlds } = placed(&file.root)?;
    // A skin that cannot be read leaves its mesh where its node is.
    let poses: Vec<_> = file.root.skins.iter().map(|skin| Pose::new(&file, skin, &worlds).ok()).collect();
    // A small file can place a mesh many times, so the size is added up before anything is built.
    for (mesh, node) in meshes {
        let world = node.map_or(DMat4::IDENTITY, |node| worlds[node]);
        let pose = node.and_then(|node| poses.get(file.root.nodes[node].skin?)?.as_ref());
        for primitive in &item(&file.root.meshes, "meshes", mesh)?.primitives {
            let positions = primitive.attributes["POSITION"];
            let count = |index| {
                item(&file.root.accessors, "accessors", index).map(|accessor| accessor.count as usize)
            };
            vertices += count(positions)?.max(1);
            indices += count(primitive.indices.unwrap_or(positions))?;
            check_size(vertices, indices)?;
            parts.push((primitive, positions, world, pose));
        }
    }
    let build = |origin| {
        let builder = Builder::new(Vec::new(), origin);
        let mut model =
            Model { file: &file, builder, maps: HashMap::new(), images: HashMap::new(), image_bytes: 0 };
        for &(primitive, positions, world, pose) in &parts {
            report(0.8 * model.builder.vertices.len() as f32 / vertices as f32)?;
            model.add(primitive, &Accessor::new(&file, positions)?, world, pose)?;
        }
        Ok(model.builder)
    };
    let (mut builder, _) = far::read_precisely(build, |builder| Box::new(places_of(&builder.vertices)))?;
    let root = &file.root;
    let left_out = [
        (!root.animations.is_empty(), "its animations, so it is shown at rest"),
        (root.meshes.iter().flat_map(|mesh| &mesh.weights).any(|&weight| weight != 0.0), "its morph targets"),
        (
            root.materials
                .iter()
                .any(|material| material.alpha_mode.as_ref().is_some_and(|mode| mode != "OPAQUE")),
            "its transparency",
        ),
    ];
    builder.notes.extend(left_out.into_iter().filter(|(is_so, _)| *is_so).map(|(_, what)| what.to_owned()));
    Ok(builder)
}

struct Placed {
    /// The scene's meshes, each with its node. With no scene to say, every mesh by itself.
    meshes: Vec<(usize, Option<usize>)>,
    /// Each node's matrix.
    worlds: Vec<DMat4>,
}

fn placed(root: &Root) -> Result<Placed> {
    let tops = root.scenes.get(root.scene).map_or(&[][..], |scene| &scene.nodes);
    let mut waiting: Vec<_> = tops.iter().rev().map(|&node| (node, DMat4::IDENTITY)).collect();
    let (mut meshes, mut is_seen) = (Vec::new(), vec![false; root.nodes.len()]);
    let mut worlds = vec![DMat4::IDENTITY; root.nodes.len()];
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&root.nodes, "nodes", index)?;
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(format!("`nodes[{index}]` has two parents, or lies inside itself").into());
        }
        let (scale, turn) =
            (node.scale.map_or(DVec3::ONE, DVec3::from), node.rotation.map(DQuat::from_array));
        let parts =
            DMat4::from_scale_rotation_translation(scale, turn.unwrap_or_default(), node.translation.into());
        let world = parent * node.matrix.as_ref().map_or(parts, DMat4::from_cols_array);
        worlds[index] = world;
        meshes.extend(node.mesh.map(|mesh| (mesh, Some(index))));
        waiting.extend(node.children.iter().rev().map(|&child| (child, world)));
    }
    if meshes.is_empty() {
        meshes.extend((0..root.meshes.len()).map(|mesh| (mesh, None)));
    }
    Ok(Placed { meshes, worlds })
}

struct Model<'a> {
    file: &'a File,
    builder: Builder,
    /// By image and sampler: which of the builder's maps it is.
    maps: HashMap<(usize, Sampler), usize>,
    images: HashMap<usize, MapImage>,
    /// Many images may name the same bytes, and each takes a copy.
    image_bytes: u64,
}

impl Model<'_> {
    fn add(
        &mut self,
        primitive: &Primitive,
        positions: &Accessor<'_>,
        world: DMat4,
        pose: Option<&Pose>,
    ) -> Result<()> {
        let file = self.file;
        let material =
            primitive.material.map(|index| item(&file.root.materials, "materials", index)).transpose()?;
        let (factor, texture) = material.map_or((None, None), Material::look);
        let attribute =
            |name: &str| match primitive.attributes.get(name).map(|&index| Accessor::new(file, index)) {
                Some(Ok(values)) if values.count < positions.count => Err(format!(
                    "a primitive has {} positions, but only {} of `{name}`",
                    positions.count, values.count
                )
                .into()),
                accessor => accessor.transpose(),
            };
        let (normals, colors) = (attribute("NORMAL")?, attribute("COLOR_0")?);
        let uvs = attribute(&format!("TEXCOORD_{}", texture.map_or(0, TextureUse::uv_set)))?;

        let first = self.builder.vertices.len();
        let skin = match pose {
            Some(_) => attribute("JOINTS_0")?.zip(attribute("WEIGHTS_0")?),
            None => None,
        };
        let skinned = |nth: usize| {
            let (joints, weights) = skin.as_ref()?;
            pose?.matrix(joints.get(nth), weights.get(nth))
        };
        let with_normals = |matrix: DMat4| (matrix, DMat3::from_mat4(matrix).inverse().transpose());
        let (rigid, for_uvs, origin) = (with_normals(world), uv_transform(texture), self.builder.origin);
        self.builder.has_uvs |= uvs.is_some();
        self.builder.vertices.extend((0..positions.count).map(|nth| {
            let vector = |accessor: &Accessor<'_>| DVec3::from_slice(&accessor.get(nth));
            let (matrix, for_normals) = skinned(nth).map_or(rigid, with_normals);
            let position = ((matrix * vector(positions).extend(1.0)).truncate() - origin).as_vec3();
            let normal = normals
                .as_ref()
                .map_or(DVec3::ZERO, |normals| (for_normals * vector(normals)).normalize_or_zero())
                .as_vec3();
            let uv = uvs
                .as_ref()
                .map_or(Vec2::ZERO, |uvs| for_uvs.transform_point2(vector(uvs).truncate().as_vec2()));
            [position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y]
        }));
        if colors.is_some() || factor.is_some() || texture.is_some() {
            let factor = factor.unwrap_or([1.0; 4]);
            let color = |nth: usize| {
                let linear = colors.as_ref().map_or([1.0; 4], |colors| colors.get(nth));
                for_the_screen([0, 1, 2, 3].map(|at| linear[at] as f32 * factor[at]))
            };
            self.builder.colors.resize(first, NO_COLOR);
            match colors {
                Some(_) => self.builder.colors.extend((0..positions.count).map(color)),
                None => self.builder.colors.resize(first + positions.count, color(0)),
            }
        }
        let map = texture.filter(|_| uvs.is_some()).map(|texture| self.map(texture.index)).transpose()?;
        self.builder.use_map(map.flatten());

        let before = self.builder.triangle_indices();
        self.connect(primitive, first, positions.count)?;
        if skinned(0).unwrap_or(world).determinant() < 0.0 {
            self.builder.mirror_from(before);
        }
        Ok(())
    }

    fn connect(&mut self, primitive: &Primitive, first: usize, count: usize) -> Result<()> {
        let mut corners = Vec::new();
        let indices = primitive.indices.map(|index| Accessor::new(self.file, index)).transpose()?;
        for nth in 0..indices.as_ref().map_or(count, |indices| indices.count) {
            match indices.as_ref().map_or(nth, |indices| indices.get(nth)[0] as usize) {
                vertex if vertex < count => corners.push((first + vertex) as u32),
                vertex => {
                    let index = primitive.indices.unwrap_or_default();
                    let why = format!(
                        "`accessors[{index}]` names vertex {vertex}, of a primitive that has {count}"
                    );
                    return Err(why.into());
                }
            }
        }
        let builder = &mut self.builder;
        match primitive.mode.unwrap_or(glow::TRIANGLES) {
            glow::POINTS => {}
            glow::LINES => corners.chunks_exact(2).for_each(|line| builder.line(line)),
            glow::LINE_LOOP => {
                builder.line(&corners.iter().chain(corners.first()).copied().collect::<Vec<_>>())
            }
            glow::LINE_STRIP => builder.line(&corners),
            glow::TRIANGLES => corners.chunks_exact(3).try_for_each(|triangle| builder.face(triangle))?,
            glow::TRIANGLE_STRIP => builder.strip(&corners),
            glow::TRIANGLE_FAN => builder.fan(&corners),
            mode => return Err(format!("a primitive has the unknown mode {mode}").into()),
        }
        Ok(())
    }

    /// Which of the builder's maps a texture is.
    fn map(&mut self, texture: usize) -> Result<Option<usize>> {
        let root = &self.file.root;
        let texture = item(&root.textures, "textures", texture)?;
        let Some(source) = texture.source else {
            self.builder.notes.insert("a texture that is neither a PNG nor a JPEG".to_owned());
            return Ok(None);
        };
        let sampler = texture.sampler.and_then(|index| root.samplers.get(index)).copied().unwrap_or_default();
        if let Some(&known) = self.maps.get(&(source, sampler)) {
            return Ok(Some(known));
        }
        let Some(image) = self.image(source)? else { return Ok(None) };
        let usual = ColorMap::of(image);
        // A sampler has OpenGL's numbers. One that is left out is 0.
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| Wrap::from_gl(code).unwrap_or(Wrap::Repeat));
        let mag_filter = MagFilter::from_gl(sampler.mag_filter).unwrap_or(usual.mag_filter);
        let min_filter = MinFilter::from_gl(sampler.min_filter).unwrap_or(usual.min_filter);
        self.maps.insert((source, sampler), self.builder.maps.len());
        self.builder.maps.push(ColorMap { wrap, mag_filter, min_filter, ..usual });
        Ok(Some(self.builder.maps.len() - 1))
    }

    fn image(&mut self, index: usize) -> Result<Option<MapImage>> {
        if let Some(known) = self.images.get(&index) {
            return Ok(Some(known.clone()));
        }
        let image = item(&self.file.root.images, "images", index)?;
        let image = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => file::inline(uri)
                .transpose()?
                .map_or_else(|| MapImage::Beside(file::path(uri)), |bytes| MapImage::Inside(bytes.into())),
            (None, Some(view)) => MapImage::Inside(self.file.view(view)?.0.into()),
            (None, None) => return Ok(None),
        };
        if let MapImage::Inside(bytes) = &image {
            self.image_bytes += bytes.len() as u64;
            let (size, most) = (self.image_bytes, limits::ASSET_BYTES);
            if size > most {
                let why = format!("its images take {size} bytes or more, and the limit is {most}");
                return Err(LoadError::OverLimit(why));
            }
        }
        self.images.insert(index, image.clone());
        Ok(Some(image))
    }
}

/// A texture's own transform, and then v turned over: in glTF it runs down, and in every other mesh up.
fn uv_transform(texture: Option<&TextureUse>) -> Affine2 {
    let transform =
        texture.map(|texture| &texture.extensions.transform).map_or(Affine2::IDENTITY, |transform| {
            Affine2::from_scale_angle_translation(
                transform.scale.map_or(Vec2::ONE, Vec2::from),
                -transform.rotation,
                transform.offset.into(),
            )
        });
    Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y) * transform
}

/// glTF's colours are linear, and a picture here has no gamma step, so they become sRGB.
fn for_the_screen([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let encoded = |linear: f32| {
        if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
    };
    [encoded(red), encoded(green), encoded(blue), alpha].map(channel)
}
