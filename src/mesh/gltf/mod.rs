//! glTF 2 and GLB: every primitive of the scene, moved to where its node puts it.

mod accessor;
mod file;
mod json;
mod materials;
mod skin;
mod unread;

use std::collections::BTreeSet;

use accessor::Accessor;
use file::File;
use glam::{DMat3, DMat4, DQuat, DVec3, Vec2};
use json::{Material, Primitive, Root, TextureUse, item};
use materials::{Materials, uv_transform};
use skin::Pose;

use super::{
    Report, SideFile,
    builder::{Builder, NO_COLOR, Paint, check_size},
    channel, far, listed, places_of,
};
use crate::mesh::Result;

pub fn read(bytes: Vec<u8>, side: &mut SideFile<'_>, report: &Report<'_>) -> Result<Builder> {
    let file = File::read(bytes, side)?;
    let (mut parts, mut vertices, mut indices) = (Vec::new(), 0, 0);
    let Placed { meshes, worlds } = placed(&file.root)?;
    let left_out = unread::notes(&file.root, &meshes.iter().map(|&(mesh, _)| mesh).collect());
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
    let materials = Materials::read(&file)?;
    let build = |origin| {
        let builder = Builder::new(Vec::new(), origin);
        let mut model = Model { file: &file, builder, groups: &materials.groups, unread: BTreeSet::new() };
        for &(primitive, positions, world, pose) in &parts {
            report(0.8 * model.builder.vertices.len() as f32 / vertices as f32)?;
            model.add(primitive, &Accessor::new(&file, positions)?, world, pose)?;
        }
        model.builder.notes.extend(listed("its vertices'", &model.unread));
        Ok(model.builder)
    };
    let (mut builder, _) = far::read_precisely(build, |builder| Box::new(places_of(&builder.vertices)))?;
    builder.notes.extend(left_out.into_iter().chain(materials.notes));
    builder.materials = materials.all;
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
    /// By material.
    groups: &'a [Option<usize>],
    /// The attributes that some primitive has in vain.
    unread: BTreeSet<String>,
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
        let uv_set = format!("TEXCOORD_{}", texture.map_or(0, TextureUse::uv_set));
        let uvs = attribute(&uv_set)?;
        // glTF has them ignored where there are no normals. Damaged ones can be generated, like missing ones.
        let tangents = normals.as_ref().and_then(|_| attribute("TANGENT").ok()?);
        let is_read = |name: &str| match name {
            "POSITION" | "NORMAL" | "COLOR_0" => true,
            "TANGENT" => tangents.is_some(),
            "JOINTS_0" | "WEIGHTS_0" => pose.is_some(),
            _ => name == uv_set,
        };
        self.unread.extend(primitive.attributes.keys().filter(|name| !is_read(name)).cloned());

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
        let vertices = (0..positions.count).map(|nth| {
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
        });
        let Builder { vertices: all_vertices, tangents: all_tangents, .. } = &mut self.builder;
        if let Some(tangents) = &tangents {
            let tangent = |nth| placed_tangent(tangents.get(nth), skinned(nth).unwrap_or(world));
            all_tangents.resize(first, [0.0; 4]);
            // Side by side, since they may never be asked for and so should not be waited for.
            rayon::join(
                || all_vertices.extend(vertices),
                || all_tangents.extend((0..positions.count).map(tangent)),
            );
        } else {
            all_vertices.extend(vertices);
        }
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
        let material = primitive.material.filter(|_| uvs.is_some());
        self.builder.paint(Paint { material, group: material.and_then(|material| self.groups[material]) });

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
            glow::POINTS => builder.has_points = true,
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
}

/// A tangent lies in the surface, so it moves as positions do, and a mirror changes its handedness. Turning v
/// over does not: glTF's bitangent already points up the image, against its own v. Zeros where it has no
/// direction.
fn placed_tangent([x, y, z, w]: [f64; 4], matrix: DMat4) -> [f32; 4] {
    let matrix = DMat3::from_mat4(matrix);
    let sign = if (w < 0.0) == (matrix.determinant() < 0.0) { 1.0 } else { -1.0 };
    let along = (matrix * DVec3::new(x, y, z)).try_normalize();
    along.map_or([0.0; 4], |along| (along.as_vec3() + 0.0).extend(sign).to_array())
}

/// glTF's colours are linear, and a picture here has no gamma step, so they become sRGB.
fn for_the_screen([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    let encoded = |linear: f32| {
        if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
    };
    [encoded(red), encoded(green), encoded(blue), alpha].map(channel)
}
