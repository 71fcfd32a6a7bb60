//! Textures for samplers: the user's own images where there are any, and else built-in stand-ins.

use std::path::Path;

use super::{body, parts::Shader};
use crate::{
    glsl::Declaration,
    import::{Import, Input, Kind},
    preset::{Buffer, Component, Data, Draw, Image, MinFilter, Texture, Uniform},
    scene::conventions::{self, Meaning, Playground},
};

/// The images that came with the shaders, each with the sampler that has taken it.
pub struct Images(Vec<(Input, Option<String>)>);

impl Images {
    pub fn new(images: Vec<Input>) -> Self {
        Self(images.into_iter().map(|image| (image, None)).collect())
    }

    /// The one of that name, with or without its extension, or else the next that is free.
    pub fn take(&mut self, name: &str, import: &Import) -> Option<Image> {
        let is_its = |(image, taker): &(Input, Option<String>)| {
            taker.as_deref() == Some(name) || image.title() == name || image.file_name() == name
        };
        let nth = self
            .0
            .iter()
            .position(is_its)
            .or_else(|| self.0.iter().position(|(_, taker)| taker.is_none()))?;
        let (image, taker) = &mut self.0[nth];
        let path = import.path_to(image.path.as_deref()?)?;
        *taker = Some(name.to_owned());
        Some(Image::File(path))
    }

    pub fn unused(self) -> impl Iterator<Item = Input> {
        self.0.into_iter().filter(|(_, taker)| taker.is_none()).map(|(image, _)| image)
    }
}

pub fn source(
    draw: &mut Draw,
    shader: &Shader,
    uniform: &Declaration,
    playground: Option<Playground>,
    images: &mut Images,
    import: &mut Import,
) -> Option<Uniform> {
    let (name, line) = (uniform.name.as_str(), shader.line_of(&uniform.name));
    let stand_in = match (uniform.type_name.as_str(), conventions::meaning(name, playground)) {
        ("sampler2D", Some(Meaning::Source(source @ Uniform::Backbuffer))) => return Some(source.clone()),
        // Every sampler there is on the one unit that has a texture.
        ("sampler2D", _) if playground == Some(Playground::Sandbox) && images.0.is_empty() => {
            return Some(Uniform::Backbuffer);
        }
        ("sampler1D", Some(Meaning::Samples(Image::Silence))) => {
            import.left_out(&shader.input, line, stands_in(name, &Image::Silence));
            // No texture fits it, and with none it reads 0.
            draw.allow = vec!["sampler-without-texture".to_owned()];
            return None;
        }
        // Every row there is a spectrum, in alpha too, whereas `Silence` has a row of wave.
        ("sampler2D", Some(Meaning::Samples(Image::Silence)))
            if playground == Some(Playground::VertexShaderArt) =>
        {
            let what = if name == "touch" {
                "the history of `touch`, which is 0".to_owned()
            } else {
                stands_in(name, &Image::Silence)
            };
            import.left_out(&shader.input, line, what);
            return Some(Uniform::Texture(add(zeros("silence", [1, 1], import), import)));
        }
        ("sampler2D", meaning) => {
            let named = shader.comment_on(name).and_then(|path| beside(&shader.input, path, import));
            if let Some(image) = named.map(Image::File).or_else(|| images.take(name, import)) {
                let flip = playground != Some(Playground::Bonzomatic);
                return Some(Uniform::Texture(add(Texture { flip, ..texture(image) }, import)));
            }
            match meaning {
                Some(Meaning::Samples(image)) if !image.is_cube() && playground.is_some() => image.clone(),
                _ if name.to_lowercase().contains("noise") => Image::Noise,
                _ => Image::UvGrid,
            }
        }
        ("samplerCube", _) => Image::Sky,
        (type_name, _) => {
            let what = format!("a texture for `{name}`, as there is none for a `{type_name}` here");
            import.left_out(&shader.input, line, what);
            return None;
        }
    };
    import.left_out(&shader.input, line, stands_in(name, &stand_in));
    Some(Uniform::Texture(add(texture(stand_in), import)))
}

/// The remark on a sampler whose own image is not there.
pub fn stands_in(sampler: &str, image: &Image) -> String {
    match image {
        Image::Silence => format!("the sound of `{sampler}`, which reads as silence"),
        _ => format!("the image of `{sampler}`; the built-in `{image:?}` stands in"),
    }
}

/// The preset's name for an image that a shader names, if it is there.
pub fn beside(input: &Input, path: &str, import: &Import) -> Option<String> {
    let file = input.path.as_deref()?.with_file_name(path.trim_start_matches('/'));
    import.path_to(&file).filter(|_| Kind::of_name(&file) == Some(Kind::Image) && file.is_file())
}

pub fn texture(image: Image) -> Texture {
    let name = match image.files().first() {
        Some(path) => {
            Path::new(path).file_stem().unwrap_or_default().to_string_lossy().chars().take(24).collect()
        }
        None => format!("{image:?}").to_lowercase(),
    };
    // Mipmaps would mix the row of the spectrum with the row of the wave.
    let plain = Texture { name, image, ..Texture::default() };
    match plain.image {
        Image::Silence => Texture { min_filter: MinFilter::Linear, mipmaps: false, ..plain },
        _ => plain,
    }
}

/// Gives the texture's name, or that of an equal one which the preset has already.
pub fn add(texture: Texture, import: &mut Import) -> String {
    let textures = &import.preset.textures;
    if let Some(same) =
        textures.iter().find(|known| Texture { name: known.name.clone(), ..texture.clone() } == **known)
    {
        return same.name.clone();
    }
    let name = import.preset.free_texture_name(&texture.name);
    import.preset.textures.push(Texture { name: name.clone(), ..texture });
    name
}

/// A texture that is 0 in every channel of every texel.
pub fn zeros(name: &str, [width, height]: [u32; 2], import: &mut Import) -> Texture {
    let rows = ("0 ".repeat(width as usize) + "\n").repeat(height as usize);
    let data = Data::Numbers(format!("\n{rows}").into());
    let buffer =
        body::add_buffer(Buffer { name: name.to_owned(), types: vec![Component::U32], data }, import);
    let (name, image) = (name.to_owned(), Image::Buffer(buffer, width));
    Texture { name, image, min_filter: MinFilter::Linear, mipmaps: false, ..Texture::default() }
}
