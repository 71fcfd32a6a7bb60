//! A texture's texels, wherever they come from.

use std::sync::Arc;

use super::{Scene, images};
use crate::{
    counts::counted,
    preset::{Bitmap, Choice, Format, Image, LoadError, Texture, TextureShape, limits},
};

#[derive(Clone, Debug)]
pub struct Texels {
    pub shape: TextureShape,
    /// Each mip level's faces or layers. Each starts with the row that is uploaded first without `flip`.
    pub levels: Vec<Vec<Arc<Bitmap>>>,
}

/// By address, which never reads a texel.
impl PartialEq for Texels {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.bitmaps().map(Arc::as_ptr).eq(other.bitmaps().map(Arc::as_ptr))
    }
}

/// What texels were made from. While that stays the same they are kept, and so are not uploaded again.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Origin {
    source: Source,
    format: Option<Format>,
    shape: TextureShape,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Images(Texels),
    Buffer { index: usize, name: String, revision: u64, width: u32, levels: u32 },
}

impl Scene {
    pub(super) fn update_textures(&mut self) {
        let (mut textures, mut origins, mut bytes, most) = (Vec::new(), Vec::new(), 0, limits::ASSET_BYTES);
        for (index, texture) in self.preset.textures.iter().enumerate() {
            let origin = self.origin(texture);
            let texels = origin.clone().and_then(|origin| match self.texture_origins.get(index) {
                Some(Some(old)) if *old == origin => self.textures[index].clone(),
                _ => self.texels(origin),
            });
            // Each texture is sent to the GPU by itself, even where they share one image.
            bytes += texels.as_ref().map_or(0, Texels::bytes) as u64;
            if bytes > most {
                let why = format!("the textures take {bytes} bytes or more, and the limit is {most}");
                (textures, origins) =
                    (vec![Err(LoadError::OverLimit(why)); self.preset.textures.len()], Vec::new());
                break;
            }
            textures.push(texels);
            origins.push(origin.ok());
        }
        (self.textures, self.texture_origins) = (textures, origins);
    }

    fn origin(&self, texture: &Texture) -> Result<Origin, LoadError> {
        let &Texture { format, shape, levels, .. } = texture;
        let images =
            |shape, bitmaps: &[Arc<Bitmap>]| Source::Images(Texels { shape, levels: vec![bitmaps.to_vec()] });
        let single = |bitmap: &Arc<Bitmap>| images(TextureShape::Flat, std::slice::from_ref(bitmap));
        let source = match &texture.image {
            Image::Buffer(name, width) => {
                let index = self
                    .preset
                    .buffer_index(name)
                    .ok_or_else(|| format!("there is no buffer named `{name}`"))?;
                let revision = self.buffers[index].revision();
                Source::Buffer { index, name: name.clone(), revision, width: *width, levels }
            }
            _ if levels != 1 => return Err("only a buffer can hold mip levels, so `levels` must be 1".into()),
            Image::File(path) => single(self.preset.image(path)?),
            Image::Cube(paths) if paths.len() != 6 => {
                return Err(format!("a cube map has 6 faces, but this one lists {}", paths.len()).into());
            }
            Image::Cube(paths) => images(TextureShape::Cube, &self.alike(paths, true)?),
            Image::Layers(paths) => {
                let count = paths.len() as u32;
                let is_volume = matches!(shape, TextureShape::Volume(_));
                let shape = if is_volume { TextureShape::Volume(count) } else { TextureShape::Array(count) };
                images(shape, &self.alike(paths, false)?)
            }
            Image::Checker => single(&images::CHECKER),
            Image::UvGrid => single(&images::UV_GRID),
            Image::Noise => single(&images::NOISE),
            Image::Silence => single(&images::SILENCE),
            Image::Sky => images(TextureShape::Cube, &*images::SKY),
        };
        Ok(Origin { source, format, shape })
    }

    /// The images of one texture, which must have one size.
    fn alike(&self, paths: &[String], is_cube: bool) -> Result<Vec<Arc<Bitmap>>, LoadError> {
        let bitmaps: Vec<Arc<Bitmap>> =
            paths.iter().map(|path| self.preset.image(path).cloned()).collect::<Result<_, _>>()?;
        let [width, height] = bitmaps.first().ok_or("it lists no layers")?.size;
        let (height, rule) = match is_cube {
            true => (width, "a cube map's faces are squares of one size"),
            false => (height, "its layers must have one size"),
        };
        match paths.iter().zip(&bitmaps).find(|(_, bitmap)| bitmap.size != [width, height]) {
            Some((path, bitmap)) => {
                let [x, y] = bitmap.size;
                Err(format!("{rule}, but `{path}` is {x} × {y}, not {width} × {height}").into())
            }
            None => Ok(bitmaps),
        }
    }

    fn texels(&self, Origin { source, format, shape }: Origin) -> Result<Texels, LoadError> {
        check_layers(shape)?;
        let texels = match source {
            Source::Buffer { index, name, width, levels, .. } => {
                cut(self.buffers[index].bytes(), &name, format.unwrap_or_default(), shape, width, levels)?
            }
            Source::Images(images) => {
                let format = format.unwrap_or(images.format());
                check_layers(images.shape)?;
                check_bytes(&images, format)?;
                let layers: Vec<_> = images.bitmaps().map(|bitmap| converted(bitmap, format)).collect();
                match images.shape == TextureShape::Flat && shape != TextureShape::Flat {
                    true => cut(&layers[0].bytes, "the image", format, shape, layers[0].size[0], 1)?,
                    false => Texels { shape: images.shape, levels: vec![layers] },
                }
            }
        };
        let [width, height] = texels.size();
        match texels.shape {
            TextureShape::Cube if width != height => {
                Err(format!("a cube map's faces are squares, but these would be {width} × {height}").into())
            }
            TextureShape::Volume(_) if texels.format() == Format::Depth => {
                Err("a volume cannot hold depth".into())
            }
            TextureShape::Volume(_) if width.max(height) > limits::LAYERS => {
                Err(too_large(width, height, limits::LAYERS))
            }
            _ => Ok(texels),
        }
    }
}

impl Texels {
    pub fn size(&self) -> [u32; 2] {
        self.levels[0][0].size
    }

    pub fn format(&self) -> Format {
        self.levels[0][0].format
    }

    pub fn is_cube(&self) -> bool {
        self.shape == TextureShape::Cube
    }

    pub fn bitmaps(&self) -> impl Iterator<Item = &Arc<Bitmap>> {
        self.levels.iter().flatten()
    }

    pub fn bytes(&self) -> usize {
        self.bitmaps().map(|bitmap| bitmap.bytes.len()).sum()
    }
}

impl Format {
    pub fn texel_bytes(self) -> usize {
        self.layout().0 * self.layout().1.bytes()
    }
}

impl Bitmap {
    /// What a shader reads of the texel with that number, before any sRGB is decoded.
    pub fn texel(&self, number: usize) -> [f64; 4] {
        let ((channels, component), mut texel) = (self.format.layout(), [0.0, 0.0, 0.0, 1.0]);
        let bytes = &self.bytes[number * self.format.texel_bytes()..];
        for (channel, value) in texel.iter_mut().enumerate().take(channels) {
            let stored = component.decode_nth(bytes, channel).unwrap_or_default();
            *value = if self.format.is_normalized() { stored / 255.0 } else { stored };
        }
        texel
    }
}

fn check_layers(shape: TextureShape) -> Result<(), LoadError> {
    match (shape.layers(), limits::LAYERS) {
        (layers, most) if (1..=most).contains(&layers) => Ok(()),
        (layers, most) => {
            Err(LoadError::OverLimit(format!("it has {layers} layers, and the limit is 1 to {most}")))
        }
    }
}

/// Before converting, which could otherwise take any amount of memory.
fn check_bytes(images: &Texels, format: Format) -> Result<(), LoadError> {
    let ([width, height], most) = (images.size().map(u64::from), limits::ASSET_BYTES);
    match width * height * u64::from(images.shape.layers()) * format.texel_bytes() as u64 {
        bytes if bytes > most => {
            Err(LoadError::OverLimit(format!("it would take {bytes} bytes, and the limit is {most}")))
        }
        _ => Ok(()),
    }
}

fn too_large(width: u32, height: u32, most: u32) -> LoadError {
    LoadError::OverLimit(format!("it would be {width} × {height} texels, and the limit is {most} a side"))
}

/// In an integer format, a channel of 0 to 1 becomes 0 to 255.
fn converted(bitmap: &Arc<Bitmap>, format: Format) -> Arc<Bitmap> {
    let ((channels, component), from) = (format.layout(), bitmap.format);
    if from == format {
        return Arc::clone(bitmap);
    }
    let mut bytes = Vec::new();
    for (number, texel) in bitmap.bytes.chunks_exact(from.texel_bytes()).enumerate() {
        if component == from.layout().1 {
            bytes.extend_from_slice(&texel[..format.texel_bytes()]);
            continue;
        }
        for value in bitmap.texel(number).into_iter().take(channels) {
            let whole = (value.clamp(0.0, 1.0) * 255.0).round();
            component.encode(if component.is_integer() { whole } else { value }, &mut bytes);
        }
    }
    Arc::new(Bitmap { size: bitmap.size, format, bytes })
}

/// Bytes as every layer of the first level, then of the second, and so on. Their number gives the height.
fn cut(
    bytes: &[u8],
    name: &str,
    format: Format,
    shape: TextureShape,
    width: u32,
    levels: u32,
) -> Result<Texels, LoadError> {
    let size_at =
        |height: u32, level: u32| [width, height].map(|side| side.checked_shr(level).unwrap_or(0).max(1));
    let bytes_of = |[x, y]: [u32; 2]| x as usize * y as usize * format.texel_bytes();
    let most_levels = limits::IMAGE_SIDE.ilog2() + 1;
    if !(1..=most_levels).contains(&levels) {
        return Err(LoadError::OverLimit(format!(
            "it has {levels} levels, and the limit is 1 to {most_levels}"
        )));
    }
    let total = |height| -> usize {
        (0..levels).map(|level| bytes_of(size_at(height, level)) * shape.layers_at(level) as usize).sum()
    };
    let row = bytes_of([width, 1]);
    let rows = (bytes.len().checked_div(row).unwrap_or(0) / shape.layers() as usize) as u32;
    if width > limits::IMAGE_SIDE || (rows > 0 && bytes.len() > total(limits::IMAGE_SIDE)) {
        return Err(too_large(width, rows, limits::IMAGE_SIDE));
    }
    let Some(height) = (1..=rows).find(|&height| total(height) == bytes.len()) else {
        let parts =
            [(shape.layers(), "layer"), (levels, "level")].into_iter().filter(|(count, _)| *count > 1);
        let parts: String = parts.map(|(count, noun)| format!(", in {}", counted(count, noun))).collect();
        let format = if format == Format::Rgba8 { String::new() } else { format!(" of {}", format.label()) };
        let (texels, held) = (counted(width, "texel"), counted(bytes.len(), "byte"));
        return Err(
            format!("a row of {texels}{format} takes {row} bytes{parts}, but `{name}` has {held}").into()
        );
    };
    let depth = if let TextureShape::Volume(depth) = shape { depth } else { 1 };
    let whole = width.max(height).max(depth).ilog2() + 1;
    if levels > whole {
        return Err(format!("{width} × {height} texels have at most {}", counted(whole, "level")).into());
    }
    let mut rest = bytes;
    let mut take = |size| {
        let bytes = rest.split_off(..bytes_of(size)).unwrap_or_default().to_vec();
        Arc::new(Bitmap { size, format, bytes })
    };
    let level = |level| (0..shape.layers_at(level)).map(|_| take(size_at(height, level))).collect();
    Ok(Texels { shape, levels: (0..levels).map(level).collect() })
}
