//! The part of glTF 2's JSON that says what a model looks like at rest.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use crate::mesh::Result;

macro_rules! objects {
    ($($(#[$more:meta])* $name:ident { $($(#[$mark:meta])* $field:ident: $type:ty),+ $(,)? })+) => {$(
        #[derive(Default, Deserialize)]
        $(#[$more])*
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$mark])* pub $field: $type),+
        }
    )+};
}

objects! {
    Outline { asset: Asset, materials: Value }
    Asset { version: String }
    Root {
        extensions_required: Vec<String>,
        extensions_used: Vec<String>,
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        animations: Vec<IgnoredAny>,
        cameras: Vec<IgnoredAny>,
        skins: Vec<Skin>,
        extras: Option<IgnoredAny>,
    }
    Scene { nodes: Vec<usize> }
    Node {
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extras: Option<IgnoredAny>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Mesh { primitives: Vec<Primitive>, extras: Option<IgnoredAny> }
    Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<IgnoredAny>,
    }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: u32,
        component_type: u32,
        normalized: bool,
        count: u32,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: u32, indices: Place, values: Place }
    Place { buffer_view: usize, byte_offset: u32, component_type: u32 }
    View { buffer: usize, byte_offset: u32, byte_length: u32, byte_stride: u32 }
    Buffer { uri: Option<String> }
    Material {
        pbr_metallic_roughness: Surface,
        alpha_mode: Option<String>,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureUse>,
        extensions: MaterialExtensions,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        glossy: Option<Surface>,
    }
    Surface {
        #[serde(alias = "diffuseFactor")]
        base_color_factor: Option<[f32; 4]>,
        #[serde(alias = "diffuseTexture")]
        base_color_texture: Option<TextureUse>,
    }
    TextureUse { index: usize, tex_coord: u32, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: Transform,
    }
    Transform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<u32> }
    Texture { source: Option<usize>, sampler: Option<usize> }
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    Sampler { wrap_s: u32, wrap_t: u32, mag_filter: u32, min_filter: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }
}

impl Material {
    /// Its colour and its texture. One that is black and glows, as shadeless ones are exported, gives its glow.
    pub fn look(&self) -> (Option<[f32; 4]>, Option<&TextureUse>) {
        let ([red, green, blue], base) = (self.emissive_factor, self.base());
        match base.base_color_factor {
            Some([.., alpha]) if self.is_black() => {
                (Some([red, green, blue, alpha]), self.emissive_texture.as_ref())
            }
            color => (color, base.base_color_texture.as_ref()),
        }
    }

    /// The name of that texture's property, less `Texture`.
    pub fn color_map(&self) -> &'static str {
        match self.extensions.glossy {
            _ if self.is_black() => "emissive",
            Some(_) => "diffuse",
            None => "baseColor",
        }
    }

    /// Whether it glows all over, beside having a colour.
    pub fn loses_glow(&self) -> bool {
        self.emissive_factor != [0.0; 3] && self.emissive_texture.is_none() && !self.is_black()
    }

    fn base(&self) -> &Surface {
        self.extensions.glossy.as_ref().unwrap_or(&self.pbr_metallic_roughness)
    }

    fn is_black(&self) -> bool {
        matches!(self.base().base_color_factor, Some([0.0, 0.0, 0.0, _]))
    }
}

impl TextureUse {
    /// Which of a primitive's `TEXCOORD_` attributes it is laid on with.
    pub fn uv_set(&self) -> u32 {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }
}

/// An item that another names by its number.
pub fn item<'a, T>(list: &'a [T], name: &str, index: usize) -> Result<&'a T> {
    let missing = || format!("it names `{name}[{index}]`, but has only {} of those", list.len());
    Ok(list.get(index).ok_or_else(missing)?)
}
