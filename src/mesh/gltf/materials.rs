//! The maps of a glTF file's materials.
//!
//! Every extension names its maps alike, so they are found by their form, and new ones need no code.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, Vec2};
use serde::Deserialize;
use serde_json::Value;

use super::{
    file::{self, File},
    for_the_screen,
    json::{self, Sampler, TextureUse, item},
};
use crate::{
    mesh::{Effect, Map, MapImage, MapTexture, Material, Result, listed},
    preset::{Choice, LoadError, MagFilter, MinFilter, Wrap, limits},
};

/// Properties that are taken, or that have a note of their own.
const KNOWN: [&str; 6] =
    ["name", "baseColorFactor", "diffuseFactor", "doubleSided", "alphaMode", "alphaCutoff"];

#[derive(Default)]
pub struct Materials {
    pub all: Vec<Material>,
    /// By material: a number that those with the same base-colour texture share.
    pub groups: Vec<Option<usize>>,
    pub notes: BTreeSet<String>,
    /// The properties that are left out.
    unread: BTreeSet<String>,
    images: HashMap<usize, MapImage>,
    /// Many images may name the same bytes, and each takes a copy.
    image_bytes: u64,
}

impl Materials {
    /// A map that cannot be read costs only itself, and becomes a note.
    pub fn read(file: &File) -> Result<Self> {
        let (mut materials, mut groups) = (Self::default(), HashMap::new());
        for (json, whole) in file.root.materials.iter().zip(file.materials.as_array().into_iter().flatten()) {
            let name = whole["name"].as_str().unwrap_or_default().to_owned();
            let (mut material, mut group) = (Material { name, ..Material::default() }, None);
            for (key, value) in properties(whole) {
                let Some(name) = key.strip_suffix("Texture") else {
                    let is_taken = key == "emissiveFactor" && !json.loses_glow();
                    materials.unread.extend((!is_taken && !KNOWN.contains(&key)).then(|| key.to_owned()));
                    continue;
                };
                match materials.map(file, json, name, value) {
                    Ok((map, texture)) => {
                        if map.effect == Effect::Color {
                            let next = groups.len();
                            group = Some(*groups.entry(texture).or_insert(next));
                        }
                        material.maps.push(map);
                    }
                    Err(why @ LoadError::OverLimit(_)) => return Err(why),
                    Err(why) => _ = materials.notes.insert(format!("a `{key}`: {why}")),
                }
            }
            materials.all.push(material);
            materials.groups.push(group);
        }
        materials.notes.extend(listed("its materials'", &materials.unread));
        Ok(materials)
    }

    /// Also gives the number of its image, and its sampler.
    fn map(
        &mut self,
        file: &File,
        material: &json::Material,
        name: &str,
        value: &Value,
    ) -> Result<(Map, (usize, Sampler))> {
        let used = TextureUse::deserialize(value).map_err(|error| error.to_string())?;
        let texture = item(&file.root.textures, "textures", used.index)?;
        let source = texture.source.ok_or("it is neither a PNG nor a JPEG")?;
        let sampler = texture.sampler.and_then(|index| file.root.samplers.get(index));
        let sampler = sampler.copied().unwrap_or_default();
        let usual = MapTexture::of(self.image(file, source)?);
        // A sampler has OpenGL's numbers. One that is left out is 0.
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| Wrap::from_gl(code).unwrap_or(Wrap::Repeat));
        let mag_filter = MagFilter::from_gl(sampler.mag_filter).unwrap_or(usual.mag_filter);
        let min_filter = MinFilter::from_gl(sampler.min_filter).unwrap_or(usual.min_filter);

        let number = |key: &str| value[key].as_f64().unwrap_or(1.0) as f32;
        let effect = match name {
            _ if name == material.color_map() => Effect::Color,
            "normal" => Effect::Normal(number("scale")),
            "occlusion" => Effect::Occlusion(number("strength")),
            "emissive" if material.emissive_factor != [0.0; 3] => {
                let [red, green, blue] = material.emissive_factor;
                let [glow @ .., _] = for_the_screen([red, green, blue, 1.0]);
                Effect::Glow(glow)
            }
            _ => Effect::Other,
        };
        let laying =
            |texture: Option<&TextureUse>| (texture.map_or(0, TextureUse::uv_set), uv_transform(texture));
        let map = Map {
            name: snake_case(name),
            effect,
            texture: MapTexture { wrap, mag_filter, min_filter, ..usual },
            fits_uvs: effect == Effect::Color || laying(Some(&used)) == laying(material.look().1),
        };
        Ok((map, (source, sampler)))
    }

    fn image(&mut self, file: &File, index: usize) -> Result<MapImage> {
        if let Some(known) = self.images.get(&index) {
            return Ok(known.clone());
        }
        let image = item(&file.root.images, "images", index)?;
        let image = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => file::inline(uri)
                .transpose()?
                .map_or_else(|| MapImage::Beside(file::path(uri)), |bytes| MapImage::Inside(bytes.into())),
            (None, Some(view)) => MapImage::Inside(file.view(view)?.0.into()),
            (None, None) => return Err(format!("`images[{index}]` has no data").into()),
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
        Ok(image)
    }
}

/// A material's factors and maps, with those of its extensions. An extension that has none stands for itself.
fn properties(object: &Value) -> Vec<(&str, &Value)> {
    let mut found = Vec::new();
    for (key, value) in object.as_object().into_iter().flatten() {
        let is_section = ["pbrMetallicRoughness", "extensions"].contains(&key.as_str());
        let is_extension =
            key.starts_with("KHR_materials_") && value.as_object().is_some_and(|own| !own.is_empty());
        match is_section || is_extension {
            true => found.extend(properties(value)),
            false => found.push((key.as_str(), value)),
        }
    }
    found
}

fn snake_case(name: &str) -> String {
    let letters = name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_lowercase())]);
    letters.flatten().collect()
}

/// A texture's own transform, and then v turned over: in glTF it runs down, and in every other mesh up.
pub fn uv_transform(texture: Option<&TextureUse>) -> Affine2 {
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
