//! The maps of a mesh's materials as textures, and the parts that are drawn with them.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;

use super::texture;
use crate::{
    counts::counted,
    document::assets,
    glsl::include,
    import::{Import, Input},
    mesh::{
        Effect, Map, MapImage, MapTexture, Material, Mesh, listed,
        showing::{Look, Part},
    },
    preset::{Bitmap, Format, Texture, limits},
};

/// Materials that take turns could ask for a draw for every triangle.
const MOST_PARTS: usize = limits::DRAWS / 4;

/// The textures that one mesh has brought into the preset.
pub struct Maps<'a> {
    input: &'a Input,
    mesh: &'a Mesh,
    /// `None` for one that cannot be loaded.
    brought: Vec<(&'a MapTexture, Option<Brought>)>,
}

struct Brought {
    name: String,
    holds_normals: bool,
}

impl<'a> Maps<'a> {
    /// `path` is what the preset calls the mesh.
    pub fn bring(import: &mut Import, input: &'a Input, path: &str, mesh: &'a Mesh) -> Self {
        let drawn: HashSet<usize> = mesh.runs.iter().filter_map(|(_, material)| *material).collect();
        let materials = mesh.materials.iter().enumerate();
        let mut all: Vec<_> =
            materials.flat_map(|(nth, own)| own.maps.iter().map(move |map| (nth, map))).collect();
        // What shows most comes first, in case a limit is reached.
        all.sort_by_key(|(material, map)| (!drawn.contains(material), rank(map.effect)));

        let (mut maps, mut too_many) = (Self { input, mesh, brought: Vec::new() }, 0);
        for (material, map) in all {
            match maps.brought.iter().any(|(known, _)| **known == map.texture) {
                true => {}
                false if maps.brought.len() == limits::MESH_TEXTURES => too_many += 1,
                false => maps.add(import, path, &mesh.materials[material], &map.texture),
            }
        }
        if too_many > 0 {
            let text =
                format!("{} past the limit of {} textures", counted(too_many, "map"), limits::MESH_TEXTURES);
            import.left_out(input, None, text);
        }
        maps
    }

    fn add(&mut self, import: &mut Import, path: &str, material: &Material, map: &'a MapTexture) {
        let &MapTexture { ref image, wrap: [wrap_s, wrap_t], mag_filter, min_filter } = map;
        // One image may serve several ends, each in a channel of its own.
        let uses = material.maps.iter().filter(|own| own.texture == *map).map(|own| own.name.as_str());
        let name = joined([material.name.as_str()].into_iter().chain(uses));
        let file = match image {
            MapImage::Beside(relative) => include::joined(path, relative),
            MapImage::Inside(bytes) => embed(import, path, bytes),
        };
        let settings = Texture { name, wrap_s, wrap_t, mag_filter, min_filter, ..Texture::default() };
        let brought = texture(import, self.input, file.clone(), settings).map(|name| Brought {
            name,
            holds_normals: import.preset.image(&file).is_ok_and(|bitmap| holds_normals(bitmap)),
        });
        self.brought.push((map, brought));
    }

    fn brought(&self, map: &Map) -> Option<&Brought> {
        self.brought.iter().find(|(known, _)| **known == map.texture)?.1.as_ref()
    }

    /// A part for each stretch of indices that is drawn alike.
    pub fn parts(&self, import: &mut Import) -> Vec<Part> {
        let mut looks: Vec<Look> = self.mesh.materials.iter().map(|material| self.look(material)).collect();
        let parts = self.parts_with(&looks);
        if parts.len() <= MOST_PARTS {
            return parts;
        }
        let why = format!("the use of all maps but its colours, which would take {} draws", parts.len());
        import.left_out(self.input, None, why);
        // The triangles of each base-colour texture lie together.
        looks.iter_mut().for_each(|look| *look = Look { texture: look.texture.take(), ..Look::default() });
        self.parts_with(&looks)
    }

    fn parts_with(&self, looks: &[Look]) -> Vec<Part> {
        let (mut parts, plain) = (Vec::<Part>::new(), Look::default());
        for (run, material) in &self.mesh.runs {
            let look = material.map_or(&plain, |material| &looks[material]);
            match parts.last_mut() {
                Some(last) if last.look == *look => last.indices.end = run.end,
                _ => {
                    let name = material.map(|material| joined([self.mesh.materials[material].name.as_str()]));
                    parts.push(Part {
                        indices: run.clone(),
                        name: name.filter(|name| !name.is_empty()),
                        look: look.clone(),
                    });
                }
            }
        }
        if parts.is_empty() { vec![Part::whole(self.mesh)] } else { parts }
    }

    fn look(&self, material: &Material) -> Look {
        let mut look = Look::default();
        for map in material.maps.iter().filter(|map| map.fits_uvs) {
            let Some(brought) = self.brought(map) else { continue };
            let name = brought.name.clone();
            match map.effect {
                Effect::Color => look.texture = Some(name),
                Effect::Normal(scale) => look.normal = Some((name, scale)),
                Effect::Bump(scale) if brought.holds_normals => _ = look.normal.get_or_insert((name, scale)),
                Effect::Glow(color) => look.glow = Some((name, color)),
                Effect::Occlusion(strength) => look.occlusion = Some((name, strength)),
                Effect::Bump(_) | Effect::Other => {}
            }
        }
        let stand_in = material.stand_in.filter(|_| look.texture.is_none());
        Look { tint: stand_in.map(|[color @ .., _]| color), ..look }
    }

    /// Names the textures that none of these parts samples, with the reason where there is one.
    pub fn remark_on_unused(&self, import: &mut Import, parts: &[Part]) {
        let mut named: HashSet<&String> = parts.iter().flat_map(|part| part.look.textures()).collect();
        let mut unused = BTreeSet::new();
        for map in self.mesh.materials.iter().flat_map(|material| &material.maps) {
            let Some(brought) = self.brought(map).filter(|brought| named.insert(&brought.name)) else {
                continue;
            };
            let why = match map.effect {
                _ if !self.mesh.has_uvs => "the mesh has no UVs",
                _ if !map.fits_uvs => "it is laid on with other UVs than the mesh has",
                Effect::Bump(_) if !brought.holds_normals => "it holds heights, not normals",
                _ => {
                    unused.insert(brought.name.clone());
                    continue;
                }
            };
            import.left_out(
                self.input,
                None,
                format!("the use of the texture `{}`, since {why}", brought.name),
            );
        }
        if let Some(text) = listed("textures to choose, which the shaders do not use:", &unused) {
            import.added(self.input, None, text);
        }
    }
}

fn rank(effect: Effect) -> u8 {
    match effect {
        Effect::Color => 0,
        Effect::Normal(_) | Effect::Bump(_) => 1,
        Effect::Glow(_) | Effect::Occlusion(_) => 2,
        Effect::Other => 3,
    }
}

/// `Old wood.001` and `normal` give `Old_wood_001_normal`.
fn joined<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let words = names.into_iter().flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Gives the image's path. Textures that differ only in their samplers share it.
fn embed(import: &mut Import, mesh: &str, bytes: &[u8]) -> String {
    let extension = if bytes.starts_with(b"\x89PNG") { "png" } else { "jpg" };
    let file = mesh.rsplit('/').next().unwrap_or(mesh);
    let (text, embedded) = (assets::encode(bytes), &mut import.preset.embedded);
    let known = embedded.iter().find(|(_, other)| **other == text).map(|(name, _)| name.clone());
    let name = known.unwrap_or_else(|| format!("{file}.{}.{extension}", embedded.len()));
    embedded.insert(name.clone(), text);
    name
}

/// Heights are greys, or the colour map over again. Normals are unit vectors that point outwards, though the
/// space between their islands may be black or white.
fn holds_normals(bitmap: &Bitmap) -> bool {
    // An HDR file holds light, and never directions.
    let texels = if bitmap.format == Format::Rgba8 { bitmap.bytes.as_chunks::<4>().0 } else { return false };
    // An odd step, so as not to stay in a few columns.
    let sampled = texels.iter().step_by((texels.len() >> 12) | 1);
    let vectors = sampled.map(|&[color @ .., _]| Vec3::from(color.map(f32::from)) / 127.5 - 1.0);
    let colored: Vec<Vec3> =
        vectors.filter(|vector| vector.max_element() - vector.min_element() > 0.1).collect();
    let is_normal = |vector: &&Vec3| vector.z > 0.0 && (0.8..1.3).contains(&vector.length());
    4 * colored.iter().filter(is_normal).count() > 3 * colored.len()
}
