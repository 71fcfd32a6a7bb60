//! What a draw's samplers read, and how.

use std::sync::Arc;

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

use super::Assembly;
use crate::{
    calls::{
        registry,
        state::{Parameters, Shading, Storage},
    },
    preset::{
        Buffer, Compare, Data, Draw, FieldPath, Format, Image, MinFilter, Sampler, Sampling, Texture,
        TextureShape, Uniform, Wrap,
    },
};

impl Assembly<'_> {
    /// The source of the program's uniform at this place. `None` where its unit has no texture, or one of no size.
    pub(super) fn sampler(
        &mut self,
        shading: &Shading,
        place: usize,
        is_image: bool,
        draw: &mut Draw,
    ) -> Option<Uniform> {
        let uniform = &shading.program.build.linked.uniforms[place];
        let (_, storage, parameters) =
            shading.textures.iter().find(|it| it.0 == place && !it.1.size.contains(&0))?;
        let is_empty = storage.levels.values().all(Vec::is_empty);
        if is_image && (is_empty || self.targets.holder(storage).is_some()) {
            return self.target(storage).map(Uniform::Texture);
        }
        let wanted = sampling(storage, parameters);
        let (source, own) = match self.targets.holder(storage) {
            Some((name, true)) => (Uniform::Depth(name), Sampling::NEAREST),
            Some((name, false)) => {
                let index = self.preset().target_index(&name)?;
                let target = &mut self.result.preset.targets[index];
                if self.targets.sampled.insert(name.clone()) {
                    (target.min_filter, target.mag_filter) = (wanted.min_filter, wanted.mag_filter);
                    [target.wrap_s, target.wrap_t, _] = wanted.wrap;
                }
                target.mipmaps |= wanted.mipmaps;
                (Uniform::Texture(name), target.sampling())
            }
            None => {
                let index = self.texture(storage, wanted);
                let texture = &self.preset().textures[index];
                (Uniform::Texture(texture.name.clone()), texture.sampling())
            }
        };
        let is_shadow = registry::constant(uniform.kind).is_some_and(|name| name.ends_with("_SHADOW"));
        let [wrap_s, wrap_t, wrap_r] = [0, 1, 2].map(|axis| other(wanted.wrap[axis], own.wrap[axis]));
        let sampler = Sampler {
            min_filter: other(wanted.min_filter, own.min_filter),
            mag_filter: other(wanted.mag_filter, own.mag_filter),
            wrap_s,
            wrap_t,
            wrap_r: wrap_r.filter(|_| matches!(storage.shape, TextureShape::Volume(_))),
            border: other(wanted.border, own.border).filter(|_| wanted.wrap.contains(&Wrap::ClampToBorder)),
            compare: other(parameters.compare, Compare::LessEqual).filter(|_| is_shadow),
        };
        draw.samplers.extend(
            other(sampler, Sampler::default()).filter(|_| !is_image).map(|it| (uniform.name.clone(), it)),
        );
        Some(source)
    }

    /// Gives its index in the preset.
    pub(super) fn texture(&mut self, storage: &Arc<Storage>, sampling: Sampling) -> usize {
        let next = self.preset().textures.len();
        let index = *self.textures.entry(Arc::as_ptr(storage).addr()).or_insert(next);
        if index < next {
            return index;
        }
        let name = self.result.preset.free_texture_name(&self.names.of(storage.object));
        let (levels, Sampling { min_filter, mag_filter, mipmaps, .. }) = (own_levels(storage), sampling);
        let image = self.image(storage, &name, levels);
        let shape = if matches!(image, Image::Cube(_)) { TextureShape::Flat } else { storage.shape };
        let (format, [wrap_s, wrap_t, _]) = (other(storage.format, Format::Rgba8), sampling.wrap);
        self.came_from(FieldPath::texture(index), storage.at);
        let texture = Texture {
            name,
            image,
            format,
            shape,
            levels,
            min_filter,
            mag_filter,
            wrap_s,
            wrap_t,
            mipmaps,
            flip: false,
        };
        self.preset().textures.push(texture);
        index
    }

    fn image(&mut self, storage: &Storage, name: &str, levels: u32) -> Image {
        let given = |level: u32| storage.levels.get(&level).filter(|bytes| !bytes.is_empty());
        let layer_bytes = storage.bytes_at(0) / storage.shape.layers().max(1) as usize;
        let is_picture = levels == 1 && matches!(storage.shape, TextureShape::Flat | TextureShape::Cube);
        let layers = given(0).filter(|_| is_picture).map(|bytes| bytes.chunks(layer_bytes.max(1)));
        if let Some(files) =
            layers.and_then(|all| all.map(|layer| png(storage, layer)).collect::<Option<Vec<_>>>())
        {
            let mut paths: Vec<String> = files.iter().map(|file| self.embed(name, "png", file)).collect();
            return if paths.len() == 1 { Image::File(paths.remove(0)) } else { Image::Cube(paths) };
        }
        let data = if given(0).is_none() {
            Data::Zeros((0..levels).map(|level| storage.bytes_at(level)).sum::<usize>() as u32)
        } else {
            let level = |level| given(level).cloned().unwrap_or_else(|| vec![0; storage.bytes_at(level)]);
            Data::File(self.embed(name, "bin", &(0..levels).map(level).collect::<Vec<_>>().concat()))
        };
        let (preset, types) = (self.preset(), vec![storage.format.layout().1]);
        let name = preset.free_buffer_name(&format!("{name} texels"));
        preset.buffers.push(Buffer { name: name.clone(), types, data });
        Image::Buffer(name, storage.size[0])
    }
}

/// `wanted`, unless that is what there is already.
fn other<T: PartialEq>(wanted: T, own: T) -> Option<T> {
    (wanted != own).then_some(wanted)
}

/// How many mip levels the program has given itself.
fn own_levels(storage: &Storage) -> u32 {
    let given = (1..32).take_while(|level| storage.levels.get(level).is_some_and(|bytes| !bytes.is_empty()));
    if storage.generates_mipmaps { 1 } else { 1 + given.count() as u32 }
}

fn sampling(storage: &Storage, parameters: &Parameters) -> Sampling {
    let Parameters { min_filter, mag_filter, wrap, border, max_level, .. } = *parameters;
    // Such a texture is complete with its one level, which a preset's is only under a filter that needs no more.
    let is_single =
        max_level == 0 || storage.size == [1, 1] || (storage.is_immutable && storage.levels.len() == 1);
    let is_drawn_levels = storage.levels.len() > 1 && !storage.generates_mipmaps && own_levels(storage) == 1;
    let min_filter = match min_filter {
        _ if !is_single && !is_drawn_levels => min_filter,
        MinFilter::Nearest | MinFilter::NearestMipmapNearest | MinFilter::NearestMipmapLinear => {
            MinFilter::Nearest
        }
        _ => MinFilter::Linear,
    };
    let mipmaps = storage.generates_mipmaps && storage.format.can_make_mipmaps();
    Sampling { min_filter, mag_filter, wrap, border, compare: None, mipmaps }
}

/// `None` for a format that a PNG does not hold.
fn png(storage: &Storage, texels: &[u8]) -> Option<Vec<u8>> {
    let color = match storage.format {
        Format::Rgb8 | Format::Srgb8 => ExtendedColorType::Rgb8,
        Format::Rgba8 | Format::Srgb8Alpha8 => ExtendedColorType::Rgba8,
        _ => return None,
    };
    let (mut file, [width, height]) = (Vec::new(), storage.size);
    (texels.len() == width as usize * height as usize * storage.format.texel_bytes()).then_some(())?;
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Sub);
    encoder.write_image(texels, width, height, color).ok()?;
    Some(file)
}
