//! Textures, renderbuffers and sampler objects.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{
    Followed, Refusal, State, choice,
    texels::{self, Layout, Unpacking},
};
use crate::{
    calls::{Argument, Call, Mark, Object, registry},
    preset::{Compare, Format, MagFilter, MinFilter, Real, TextureShape, Wrap, limits, with_defaults},
};

const FACES: std::ops::RangeInclusive<u32> =
    glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z;
const UNPACK_FLIP_Y_WEBGL: u32 = 0x9240;

/// The images of a texture or a renderbuffer.
#[derive(Clone)]
pub struct Storage {
    pub object: Object,
    /// The call that gave it its size, which tells it from what the object had before.
    pub at: Mark,
    pub size: [u32; 2],
    pub shape: TextureShape,
    pub format: Format,
    pub samples: u32,
    /// The mip levels that there are, each with all its layers. One that has no bytes is zeros.
    pub levels: BTreeMap<u32, Vec<u8>>,
    /// Whether its levels were all made at once, which makes it complete with any number.
    pub is_immutable: bool,
    pub generates_mipmaps: bool,
    /// An upload whose rows seem to lack the padding that OpenGL skips.
    pub misaligned: Option<Mark>,
}

with_defaults! {
    /// Of a texture, or of a sampler object.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Parameters {
        pub min_filter: MinFilter = MinFilter::NearestMipmapLinear,
        pub mag_filter: MagFilter,
        pub wrap: [Wrap; 3] = [Wrap::Repeat; 3],
        pub border: [Real; 4],
        pub compare: Compare = Compare::LessEqual,
        pub max_level: u32 = u32::MAX,
    }
}

#[derive(Default)]
pub struct Textures {
    pub storage: HashMap<Object, Arc<Storage>>,
    /// Each texture's target, and its parameters.
    objects: HashMap<u32, (u32, Parameters)>,
    samplers: HashMap<u32, Parameters>,
}

impl Storage {
    pub fn size_at(&self, level: u32) -> [usize; 3] {
        let [width, height] = self.size.map(|side| (side >> level.min(31)).max(1) as usize);
        [width, height, self.shape.layers_at(level.min(31)) as usize]
    }

    pub fn bytes_at(&self, level: u32) -> usize {
        self.size_at(level).into_iter().fold(self.format.texel_bytes(), usize::saturating_mul)
    }
}

impl Parameters {
    fn set(&mut self, name: u32, values: &[f64]) -> Followed {
        let value = values.first().copied().unwrap_or_default();
        // The `GL_CLAMP` of old.
        let wrap = || if value as u32 == 0x2900 { Ok(Wrap::ClampToEdge) } else { choice(value) };
        match name {
            glow::TEXTURE_MIN_FILTER => self.min_filter = choice(value)?,
            glow::TEXTURE_MAG_FILTER => self.mag_filter = choice(value)?,
            glow::TEXTURE_WRAP_S => self.wrap[0] = wrap()?,
            glow::TEXTURE_WRAP_T => self.wrap[1] = wrap()?,
            glow::TEXTURE_WRAP_R => self.wrap[2] = wrap()?,
            glow::TEXTURE_BORDER_COLOR => {
                self.border.iter_mut().zip(values).for_each(|(to, from)| to.0 = *from)
            }
            glow::TEXTURE_COMPARE_FUNC => self.compare = choice(value)?,
            glow::TEXTURE_MAX_LEVEL => self.max_level = value as u32,
            glow::TEXTURE_COMPARE_MODE => {}
            glow::TEXTURE_BASE_LEVEL | glow::TEXTURE_MAX_ANISOTROPY if value <= 1.0 => {}
            _ => return Err(Refusal::Gap(format!("`{}`", registry::spelt(name)))),
        }
        Ok(())
    }
}

impl State {
    pub(super) fn texture_call(&mut self, name: &str, call: &Call) -> Followed {
        let values: Vec<f64> = if call.has("pname") { call.numbers_from(2).collect() } else { Vec::new() };
        let names = |parameter| call.numbers(parameter).iter().map(|&name| name as u32);
        match name {
            "ActiveTexture" => self.context.unit = call.unsigned("texture").wrapping_sub(glow::TEXTURE0),
            "BindTexture" => {
                self.bind_texture(self.context.unit, Some(call.unsigned("target")), call.unsigned("texture"))
            }
            "BindTextureUnit" => self.bind_texture(call.unsigned("unit"), None, call.unsigned("texture")),
            "BindTextures" => (call.unsigned("first")..u32::MAX)
                .zip(names("textures"))
                .for_each(|(unit, it)| self.bind_texture(unit, None, it)),
            "CreateTextures" => self
                .textures
                .objects
                .extend(names("textures").map(|it| (it, (call.unsigned("target"), Parameters::default())))),
            "BindSampler" => {
                _ = self.context.samplers.insert(call.unsigned("unit"), call.unsigned("sampler"))
            }
            "BindImageTexture" => {
                _ = self.context.images.insert(call.unsigned("unit"), call.unsigned("texture"))
            }
            "BindRenderbuffer" => self.context.renderbuffer = call.unsigned("renderbuffer"),
            "DeleteTextures" => {
                for texture in names("textures") {
                    if let Some((&(unit, _), _)) =
                        self.context.bound.textures.iter().find(|it| *it.1 == texture)
                    {
                        self.context.deleted = Some((Object::Texture(texture), self.mark, unit));
                    }
                    self.textures.objects.remove(&texture);
                    self.textures.storage.remove(&Object::Texture(texture));
                    Arc::make_mut(&mut self.context.bound.textures).retain(|_, bound| *bound != texture);
                }
            }
            "PixelStorei" => _ = self.context.pixel_store.insert(call.unsigned("pname"), call.size("param")),
            "GenerateMipmap" | "GenerateTextureMipmap" => {
                self.change_storage(call, |it| it.generates_mipmaps = true)
            }
            _ if name.starts_with("SamplerParameter") => self
                .textures
                .samplers
                .entry(call.unsigned("sampler"))
                .or_default()
                .set(call.unsigned("pname"), &values)?,
            _ if name.starts_with("TexParameter") || name.starts_with("TextureParameter") => self
                .textures
                .objects
                .entry(self.texture(call))
                .or_default()
                .1
                .set(call.unsigned("pname"), &values)?,
            _ if !call.has("height") || name.starts_with("Copy") || name.starts_with("Clear") => {
                return Err(Refusal::Other);
            }
            _ if call.has("internalformat") => {
                self.allocate(call)?;
                self.upload(call)?
            }
            _ if call.has("xoffset") && call.has("format") => self.upload(call)?,
            _ => return Err(Refusal::Other),
        }
        Ok(())
    }

    /// With no `target`, the texture's own.
    fn bind_texture(&mut self, unit: u32, target: Option<u32>, texture: u32) {
        let own = &mut self.textures.objects.entry(texture).or_default().0;
        *own = target.unwrap_or(*own);
        let bound = Arc::make_mut(&mut self.context.bound.textures);
        bound.retain(|key, _| key.0 != unit || (key.1 != *own && (texture != 0 || target.is_some())));
        bound.extend((texture != 0).then_some(((unit, *own), texture)));
    }

    /// The one that a call names, or else the bound one.
    pub fn texture(&self, call: &Call) -> u32 {
        let target =
            Some(call.unsigned("target")).filter(|it| !FACES.contains(it)).unwrap_or(glow::TEXTURE_CUBE_MAP);
        let bound = self.context.bound.textures.get(&(self.context.unit, target)).copied();
        call.either(&["texture"]).or(bound).unwrap_or(0)
    }

    /// The texture on a unit, and how it is read there.
    pub(super) fn sampled(&self, unit: u32, target: u32) -> Option<(Arc<Storage>, Parameters)> {
        let texture = self.context.bound.textures.get(&(unit, target)).copied().unwrap_or(0);
        let own = self.textures.objects.get(&texture).map(|(_, own)| *own).unwrap_or_default();
        let sampler = self.context.samplers.get(&unit).filter(|&&sampler| sampler != 0);
        let sampler = sampler.map(|sampler| self.textures.samplers.get(sampler).copied().unwrap_or_default());
        let storage = self.textures.storage.get(&Object::Texture(texture))?;
        Some((Arc::clone(storage), Parameters { max_level: own.max_level, ..sampler.unwrap_or(own) }))
    }

    fn object(&self, call: &Call) -> Object {
        match call.name().contains("Renderbuffer") {
            true => Object::Renderbuffer(call.either(&["renderbuffer"]).unwrap_or(self.context.renderbuffer)),
            false => Object::Texture(self.texture(call)),
        }
    }

    fn change_storage<T: Default>(&mut self, call: &Call, change: impl FnOnce(&mut Storage) -> T) -> T {
        self.textures.storage.get_mut(&self.object(call)).map(Arc::make_mut).map(change).unwrap_or_default()
    }

    fn allocate(&mut self, call: &Call) -> Followed {
        let (object, internal, level) =
            (self.object(call), call.unsigned("internalformat"), call.unsigned("level"));
        let unknown = |value| Refusal::Gap(format!("a texture of `{}`", registry::spelt(value)));
        let own = || self.textures.objects.get(&call.unsigned("texture")).map_or(glow::TEXTURE_2D, |it| it.0);
        let shape = match call.either(&["target"]).unwrap_or_else(own) {
            glow::TEXTURE_2D | glow::TEXTURE_2D_MULTISAMPLE | glow::RENDERBUFFER => TextureShape::Flat,
            glow::TEXTURE_2D_ARRAY => TextureShape::Array(call.unsigned("depth")),
            glow::TEXTURE_3D => TextureShape::Volume(call.unsigned("depth")),
            target if target == glow::TEXTURE_CUBE_MAP || FACES.contains(&target) => TextureShape::Cube,
            other => return Err(unknown(other)),
        };
        // On the desktop, a format with no size has bytes, whatever is uploaded.
        let kind = if self.context.facts.api.is_desktop() { 0 } else { call.unsigned("type") };
        let new = Storage {
            object,
            at: self.mark,
            size: ["width", "height"].map(|side| call.unsigned(side)),
            shape,
            format: texels::format_of(internal, kind).ok_or_else(|| unknown(internal))?,
            samples: call.unsigned("samples"),
            levels: (0..call.unsigned("levels").clamp(1, 32)).map(|level| (level, Vec::new())).collect(),
            is_immutable: call.has("levels"),
            generates_mipmaps: false,
            misaligned: None,
        };
        let is_face = |old: &Arc<Storage>| {
            shape == TextureShape::Cube && (old.size, old.format) == (new.size, new.format)
        };
        match new.bytes_at(0) {
            _ if level > 0 => self.change_storage(call, |it| _ = it.levels.entry(level).or_default()),
            _ if self.textures.storage.get(&object).is_some_and(is_face) => {}
            bytes if bytes > 4 * limits::UPLOAD_BYTES => return Err(Refusal::TooLarge(bytes as u64)),
            _ => _ = self.textures.storage.insert(object, new.into()),
        }
        Ok(())
    }

    /// Where the rows of an upload lie in its bytes.
    pub fn rows(&self, call: &Call) -> Option<texels::Rows> {
        let setting = |name| {
            self.context.pixel_store.get(&name).copied().unwrap_or(if name == Unpacking::ALIGNMENT {
                4
            } else {
                0
            })
        };
        Unpacking::from(setting).rows(
            call.unsigned("format"),
            call.unsigned("type"),
            extent(call),
            call.has("depth"),
        )
    }

    fn upload(&mut self, call: &Call) -> Followed {
        let (size @ [width, height, depth], mark) = (extent(call), self.mark);
        let unknown = || Refusal::Gap(format!("the texels of `{}`", call.name()));
        let buffer = self.buffers.get(self.bound_buffer(glow::PIXEL_UNPACK_BUFFER));
        let (given, unpacked) = (call.get("pixels").or(call.get("data")), self.rows(call));
        let bytes = match (given, &buffer) {
            (Some(Argument::Omitted(bytes)), _) => return Err(Refusal::TooLarge(*bytes)),
            (Some(Argument::Bytes(bytes, _) | Argument::Texels(bytes)), _) => bytes,
            (Some(Argument::Number(offset)), Some(buffer)) => {
                buffer.bytes.get(*offset as usize..).ok_or_else(unknown)?
            }
            _ => return Ok(()),
        };
        let internal = call.either(&["internalformat", "format"]).unwrap_or(0);
        let sides = [width, height].map(|side| side.min(limits::IMAGE_SIDE as usize) as u32);
        let decompressed = call
            .has("imageSize")
            .then(|| texels::decompressed(internal, sides, bytes).ok_or_else(unknown))
            .transpose()?;
        let is_plain = decompressed.is_some() || matches!(given, Some(Argument::Texels(_)));
        let (bytes, layout, rows) = match is_plain {
            true => {
                let rows = Unpacking::from(|_| 0).rows(glow::RGBA, glow::UNSIGNED_BYTE, size, true);
                (decompressed.as_deref().unwrap_or(bytes), Layout(glow::RGBA, glow::UNSIGNED_BYTE), rows)
            }
            false => (bytes, Layout(call.unsigned("format"), call.unsigned("type")), unpacked),
        };
        let rows = rows.filter(|rows| rows.end() <= bytes.len()).ok_or_else(unknown)?;
        let flips =
            !is_plain && self.context.pixel_store.get(&UNPACK_FLIP_Y_WEBGL).is_some_and(|&it| it != 0);
        let is_misaligned = !self.context.pixel_store.contains_key(&Unpacking::ALIGNMENT)
            && texels::is_packed_tightly(bytes, &rows, height);
        let face =
            Some(call.unsigned("target")).filter(|it| FACES.contains(it)).map_or(0, |it| it - FACES.start());
        let (level, [x, y, z]) = (
            call.unsigned("level"),
            ["xoffset", "yoffset", "zoffset"].map(|name| call.size(name).min(1 << 16)),
        );
        let is_written = self.change_storage(call, |storage| {
            let ([columns, lines, _], format, length) =
                (storage.size_at(level), storage.format, storage.bytes_at(level));
            storage.misaligned = storage.misaligned.or(is_misaligned.then_some(mark));
            let all = storage.levels.entry(level).or_default();
            all.resize(length, 0);
            (0..depth).flat_map(|layer| (0..height).map(move |row| (layer, row))).try_for_each(
                |(layer, row)| {
                    let start = (((z + face as usize + layer) * lines + y + row) * columns + x)
                        * format.texel_bytes();
                    let from = &bytes[rows.row(if flips { height - 1 - row } else { row }, layer)];
                    layout.convert(from, format, all.get_mut(start..start + width * format.texel_bytes())?)
                },
            )
        });
        is_written.ok_or_else(unknown)
    }
}

/// An upload with no texels has no rows.
fn extent(call: &Call) -> [usize; 3] {
    let size = ["width", "height", "depth"].map(|side| call.number(side).map_or(1, |it| it as usize));
    if size.contains(&0) { [0; 3] } else { size }
}
