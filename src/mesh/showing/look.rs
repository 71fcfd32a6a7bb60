//! What the shaders that show a mesh take from a material.

use crate::preset::{Real, Uniform};

/// Each map is the name of one of the preset's textures, with how strongly it works.
#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub texture: Option<String>,
    pub tint: Option<[u8; 3]>,
    pub normal: Option<(String, f32)>,
    pub occlusion: Option<(String, f32)>,
    pub glow: Option<(String, [u8; 3])>,
}

impl Look {
    pub fn textures(&self) -> impl Iterator<Item = &String> {
        let scaled = self.normal.iter().chain(&self.occlusion).map(|(name, _)| name);
        self.texture.iter().chain(scaled).chain(self.glow.iter().map(|(name, _)| name))
    }

    pub(super) fn uniforms(&self) -> Vec<(&'static str, Uniform)> {
        let texture = |name: &String| Uniform::Texture(name.clone());
        let mut uniforms = Vec::from_iter(self.tint.map(|tint| ("u_color", color(tint))));
        uniforms.extend(self.texture.as_ref().map(|name| ("u_texture", texture(name))));
        if let Some((map, scale)) = &self.normal {
            uniforms.extend([("u_normalMap", texture(map)), ("u_normalScale", value([*scale]))]);
        }
        if let Some((map, strength)) = &self.occlusion {
            uniforms.extend([("u_occlusionMap", texture(map)), ("u_occlusion", value([*strength]))]);
        }
        if let Some((map, glow)) = &self.glow {
            uniforms.extend([("u_glowMap", texture(map)), ("u_glow", color(*glow))]);
        }
        uniforms
    }
}

fn color(channels: [u8; 3]) -> Uniform {
    value(channels.map(|channel| f32::from(channel) / 255.0))
}

/// Rounded to three places.
fn value<const N: usize>(numbers: [f32; N]) -> Uniform {
    Uniform::Value(numbers.iter().map(|&number| Real((f64::from(number) * 1e3).round() / 1e3)).collect())
}
