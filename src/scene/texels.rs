//! A texture's texels, wherever they come from.

use std::sync::Arc;

use super::{Scene, images};
use crate::{
    counts::counted,
    preset::{Bitmap, Image, LoadError, limits},
};

/// One face, or the six of a cube map, all of one size. Each starts with the row that is uploaded first
/// without `flip`.
#[derive(Clone, Debug)]
pub struct Texels(pub Vec<Arc<Bitmap>>);

/// By address, which never reads a texel.
impl PartialEq for Texels {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Arc::as_ptr).eq(other.0.iter().map(Arc::as_ptr))
    }
}

impl Scene {
    pub(super) fn update_textures(&mut self) {
        let (mut textures, mut bytes, most) = (Vec::new(), 0, limits::ASSET_BYTES);
        for (index, texture) in self.preset.textures.iter().enumerate() {
            let texels =
                Texels::of(self, &texture.image, self.textures.get(index).and_then(|old| old.as_ref().ok()));
            // Each texture is sent to the GPU by itself, even where they share one image.
            bytes +=
                texels.iter().flat_map(|texels| &texels.0).map(|face| face.rgba.len() as u64).sum::<u64>();
            if bytes > most {
                let why = format!("the textures take {bytes} bytes or more, and the limit is {most}");
                textures = vec![Err(LoadError::OverLimit(why)); self.preset.textures.len()];
                break;
            }
            textures.push(texels);
        }
        self.textures = textures;
    }
}

impl Texels {
    pub fn size(&self) -> [u32; 2] {
        self.0[0].size
    }

    pub fn is_cube(&self) -> bool {
        self.0.len() > 1
    }

    /// The texels, or why there are none. `before` is kept if it is the same, so that it is not uploaded again.
    fn of(scene: &Scene, image: &Image, before: Option<&Self>) -> Result<Self, LoadError> {
        let single = |bitmap: &Arc<Bitmap>| Ok(Self(vec![Arc::clone(bitmap)]));
        match image {
            Image::File(path) => single(scene.preset().image(path)?),
            Image::Cube(paths) => cube(scene, paths),
            Image::Buffer(name, width) => {
                let bitmap = from_buffer(scene, name, *width)?;
                let is_same =
                    |old: &&Self| old.size() == bitmap.size && !old.is_cube() && old.0[0].rgba == bitmap.rgba;
                Ok(before.filter(is_same).cloned().unwrap_or_else(|| Self(vec![Arc::new(bitmap)])))
            }
            Image::Checker => single(&images::CHECKER),
            Image::UvGrid => single(&images::UV_GRID),
            Image::Noise => single(&images::NOISE),
            Image::Silence => single(&images::SILENCE),
            Image::Sky => Ok(Self(images::SKY.to_vec())),
        }
    }
}

fn cube(scene: &Scene, paths: &[String]) -> Result<Texels, LoadError> {
    if paths.len() != 6 {
        return Err(format!("a cube map has 6 faces, but this one lists {}", paths.len()).into());
    }
    let faces: Vec<Arc<Bitmap>> =
        paths.iter().map(|path| scene.preset().image(path).cloned()).collect::<Result<_, _>>()?;
    let side = faces[0].size[0];
    match paths.iter().zip(&faces).find(|(_, face)| face.size != [side; 2]) {
        Some((path, face)) => Err(format!(
            "a cube map's faces are squares of one size, but `{path}` is {} × {}, not {side} × {side}",
            face.size[0], face.size[1]
        )
        .into()),
        None => Ok(Texels(faces)),
    }
}

fn from_buffer(scene: &Scene, name: &str, width: u32) -> Result<Bitmap, LoadError> {
    let buffer =
        scene.preset().buffer_index(name).ok_or_else(|| format!("there is no buffer named `{name}`"))?;
    let (bytes, row) = (scene.buffers()[buffer].bytes(), 4 * width as usize);
    if bytes.is_empty() || !bytes.len().is_multiple_of(row) {
        let held = counted(bytes.len(), "byte");
        return Err(format!(
            "a row of {} takes {row} bytes, but `{name}` has {held}",
            counted(width, "texel")
        )
        .into());
    }
    let (height, most) = (bytes.len() / row, limits::IMAGE_SIDE);
    if height.max(width as usize) > most as usize {
        let why = format!("it would be {width} × {height} texels, and the limit is {most} a side");
        return Err(LoadError::OverLimit(why));
    }
    Ok(Bitmap { size: [width, height as u32], rgba: bytes.to_vec() })
}
