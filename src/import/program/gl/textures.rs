//! Texture objects, and the images that a program loads into them.

use std::collections::HashMap;

use ::image::{ImageDecoder, ImageReader};

use super::{Arguments, CallError, Content, DONE, Gl, Handled, Id, Raw, names};
use crate::{
    import::code::{Heap, Language, List, Span, Value, hints},
    preset::{self, FileKind, MinFilter},
};

#[derive(Clone)]
pub enum Texels {
    /// A file or a `data:` address, and whether its last row comes first.
    Image(String, bool),
    /// Raw texels, with its width, how many channels a texel has, and whether its last row comes first.
    Bytes(Content, u32, usize, bool),
    /// Room to draw into.
    Empty,
    Unknown,
}

#[derive(Clone, Default)]
pub struct Texture {
    /// The texture's filters, its wrapping and whether it has mipmaps.
    pub settings: preset::Texture,
    /// The images: one, or a cube's six.
    pub faces: Vec<Texels>,
    pub size: Option<[u32; 2]>,
    pub format: u32,
    pub samples: u32,
    pub at: Span,
}

#[derive(Default)]
pub struct Textures {
    pub all: HashMap<Id, Texture>,
    /// The bound textures, by unit and target.
    pub bound: HashMap<(usize, u32), Id>,
    unit: usize,
    flips: bool,
    /// What rows of texels start at a multiple of, once the program has said.
    pub alignment: Option<usize>,
    /// The records of a page's images whose sizes are still to come.
    pub loading: Vec<usize>,
    /// The image that was opened last.
    opened: Option<Texels>,
}

impl Textures {
    pub fn get(&mut self, id: Id, at: Span) -> &mut Texture {
        let min_filter = MinFilter::NearestMipmapLinear;
        let settings = preset::Texture { min_filter, mipmaps: false, ..Default::default() };
        self.all.entry(id).or_insert(Texture { settings, at, ..Texture::default() })
    }
}

/// An image is a record with a `src`, as it is in a page.
fn image(value: &Value, heap: &Heap) -> Option<(String, bool)> {
    let record = heap.list(value)?;
    let is_flipped = record.field("flipped").and_then(Value::index) == Some(1);
    Some((record.field("src")?.text()?.to_string(), is_flipped))
}

impl Gl<'_> {
    pub(super) fn texture_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        match name {
            "activetexture" => {
                self.textures.unit = arguments.constant(0)?.wrapping_sub(glow::TEXTURE0) as usize
            }
            "bindtexture" => {
                let (target, texture) = (arguments.constant(0)?, self.named_object(arguments, 1)?);
                self.bind_texture((self.textures.unit, target), texture, arguments);
            }
            "bindtextureunit" => {
                let texture = self.named_object(arguments, 1)?;
                self.bind_texture((arguments.index(0)?, glow::TEXTURE_2D), texture, arguments);
            }
            "pixelstorei" | "pixelstorei32" | "pixelstorebool" => match arguments.constant(0)? {
                names::UNPACK_FLIP_Y_WEBGL => self.textures.flips = arguments.flag(1)?,
                glow::UNPACK_ALIGNMENT => self.textures.alignment = Some(arguments.index(1).unwrap_or(1)),
                _ => return Err(arguments.unsupported(0)),
            },
            "generatemipmap" | "generatetexturemipmap" => {
                self.addressed(name, arguments)?.settings.mipmaps = true
            }
            _ if name.starts_with("texparameter") || name.starts_with("textureparameter") => {
                let settings = &mut self.addressed(name, arguments)?.settings;
                match arguments.constant(1)? {
                    glow::TEXTURE_MIN_FILTER => settings.min_filter = arguments.choice(2)?,
                    glow::TEXTURE_MAG_FILTER => settings.mag_filter = arguments.choice(2)?,
                    glow::TEXTURE_WRAP_S => settings.wrap_s = arguments.choice(2)?,
                    glow::TEXTURE_WRAP_T => settings.wrap_t = arguments.choice(2)?,
                    _ => {}
                }
            }
            "texstorage2d" | "texturestorage2d" => {
                let (size, format) = (size(arguments, 3), arguments.constant(2).unwrap_or_default());
                let texture = self.addressed(name, arguments)?;
                (texture.faces, texture.size, texture.format) = (vec![Texels::Empty], size, format);
            }
            "teximage2d" | "texsubimage2d" | "texturesubimage2d" => self.fill(name, arguments)?,
            _ => return Ok(None),
        }
        DONE
    }

    /// `binding` is a unit and a target, and the second argument is the texture.
    fn bind_texture(&mut self, binding: (usize, u32), id: Option<Id>, arguments: &Arguments<'_>) {
        let Some(id) = id else {
            self.textures.bound.remove(&binding);
            return;
        };
        self.textures.bound.insert(binding, id);
        self.adopt_image(id, &arguments.all()[1], arguments);
    }

    /// What a helper that is not shown has loaded is a texture already.
    pub(super) fn adopt_image(&mut self, id: Id, value: &Value, arguments: &Arguments<'_>) {
        let texture = self.textures.get(id, arguments.at());
        if let Some((path, flips)) = image(value, arguments.heap).filter(|_| texture.faces.is_empty()) {
            (texture.faces, texture.settings) =
                (vec![Texels::Image(path, flips)], preset::Texture::default());
        }
    }

    /// The texture that is bound to the first argument, or with direct state access, that it names.
    fn addressed(&mut self, name: &str, arguments: &Arguments<'_>) -> Result<&mut Texture, CallError> {
        let id = match name.contains("texture") {
            true => self.named_object(arguments, 0)?,
            false => {
                let target =
                    if face(arguments).is_some() { glow::TEXTURE_CUBE_MAP } else { arguments.constant(0)? };
                self.textures.bound.get(&(self.textures.unit, target)).copied()
            }
        };
        let id = id.ok_or(CallError::Impossible("no texture is bound to its target"))?;
        Ok(self.textures.get(id, arguments.at()))
    }

    fn fill(&mut self, name: &str, arguments: &Arguments<'_>) -> Result<(), CallError> {
        let last = arguments.all().len().saturating_sub(1);
        let (data, is_part) = (arguments.get(last)?, name.contains("sub"));
        if arguments.index(1)? != 0 || (is_part && (arguments.index(2)?, arguments.index(3)?) != (0, 0)) {
            return Err(CallError::Impossible("the reader takes only textures that are one whole image"));
        }
        let size = size(arguments, 3 + usize::from(is_part)).filter(|_| last > 6);
        let channels =
            match (arguments.constant(last.saturating_sub(2)), arguments.constant(last.saturating_sub(1))) {
                (Ok(glow::RGBA), Ok(glow::UNSIGNED_BYTE)) => Some(4),
                (Ok(glow::RGB), Ok(glow::UNSIGNED_BYTE)) => Some(3),
                _ => None,
            };
        let flips = self.textures.flips;
        let texels = match (image(data, arguments.heap), arguments.heap.stored(data), size.zip(channels)) {
            (Some((path, is_flipped)), ..) => {
                self.check_image(arguments, channels);
                Texels::Image(path, is_flipped != flips)
            }
            _ if data.number().is_some() => Texels::Empty,
            (_, Ok(stored), Some(([width, height], channels))) if stored.bytes > 0 => {
                let row_bytes = width as usize * channels;
                if height > 1 && row_bytes.checked_mul(height as usize) == Some(stored.bytes) {
                    self.check_alignment(arguments.at(), row_bytes);
                }
                let flips = flips && arguments.call.language() == Language::JavaScript;
                Texels::Bytes(Content::Numbers(stored), width, channels, flips)
            }
            (_, Ok(stored), None) if stored.bytes > 0 => Texels::Unknown,
            (.., shape) => match (self.buffers.raw.take(), shape) {
                (Some(raw), Some(([width, _], 4))) => Texels::Bytes(Content::Raw(raw), width, 4, false),
                _ => self.textures.opened.take().unwrap_or(Texels::Unknown),
            },
        };
        let (face, format) = (face(arguments).unwrap_or(0), arguments.constant(2).unwrap_or_default());
        let side = |name| Some(arguments.heap.list(data)?.field(name)?.index()? as u32);
        let size = size.or_else(|| Some([side("width")?, side("height")?]));
        let texture = self.addressed(name, arguments)?;
        texture.faces.resize(texture.faces.len().max(face + 1), Texels::Unknown);
        (texture.faces[face], texture.size, texture.at) = (texels, size, arguments.at());
        texture.format = if is_part { texture.format } else { format };
        Ok(())
    }

    /// Libraries that open images, and what they do to one before it is uploaded.
    pub(super) fn image_call(&mut self, arguments: &mut Arguments<'_>) -> Option<Value> {
        let call = arguments.call;
        if call.plain == "stbisetflipverticallyonload" {
            self.textures.flips = arguments.flag(0).ok()?;
            return Some(Value::Null);
        }
        let values = || call.receiver.into_iter().chain(call.arguments);
        if let Some((path, is_flipped)) = values().find_map(|value| image(value, arguments.heap)) {
            let turns = hints(call.plain, "flipv flipud")
                || call.arguments.iter().filter_map(Value::word).any(|word| word == "FLIP_TOP_BOTTOM")
                || (hints(call.plain, "tostring flip") && arguments.flag(2) == Ok(true));
            let is_event = call.arguments.iter().any(|value| matches!(value, Value::Function(_)));
            return (!is_event).then(|| self.open_image(&path, is_flipped != turns, arguments));
        }
        let paths = call.arguments.iter().filter_map(Value::text).filter(|text| text.len() < 500);
        let path =
            paths.clone().find(|path| FileKind::Image.fits(path) || hints(path, ".bmp .tga .dds .gif .webp"));
        if let Some(raw) = paths.clone().find(|path| FileKind::Raw.fits(path) || path.ends_with(".rgba")) {
            self.buffers.raw = Some(Raw::File(raw.to_string()));
        }
        if let ("atob", [Value::Text(base64, _)]) = (call.plain, call.arguments) {
            self.buffers.raw = Some(Raw::Base64(base64.clone()));
        }
        let image = self.open_image(path?, false, arguments);
        // `load_texture("wood.png", texture)` fills one that is there.
        for value in call.arguments {
            if let Value::Handle(id, _) = value {
                self.adopt_image(*id, &image, arguments);
            }
        }
        Some(image)
    }

    /// An image file's width, its height and how many channels it has.
    fn image_size(&self, path: &str, heap: &Heap) -> Option<[Value; 3]> {
        heap.spend(1000)?;
        let file = self.files.find(path).filter(|_| FileKind::Image.fits(path))?;
        let decoder = ImageReader::open(file).ok()?.with_guessed_format().ok()?.into_decoder().ok()?;
        let (width, height) = decoder.dimensions();
        let channels = decoder.color_type().channel_count().into();
        Some([width, height, channels].map(|count| Value::count(count as usize)))
    }

    pub(super) fn measure_images(&mut self, heap: &mut Heap) {
        for record in std::mem::take(&mut self.textures.loading) {
            let sides = image(&Value::List(record), heap).and_then(|(path, _)| self.image_size(&path, heap));
            for (field, side) in heap.lists[record].items.iter_mut().zip(sides.into_iter().flatten().take(2))
            {
                *field = side;
            }
        }
    }

    fn open_image(&mut self, path: &str, is_flipped: bool, arguments: &mut Arguments<'_>) -> Value {
        let unknown = || Value::unknown("the image's size", arguments.at());
        let sides =
            self.image_size(path, arguments.heap).unwrap_or_else(|| [unknown(), unknown(), unknown()]);
        arguments.write_out(sides.clone());
        self.textures.opened = Some(Texels::Image(path.to_owned(), is_flipped != self.textures.flips));
        let [width, height, in_file] = sides;
        // stb_image gives as many as its last argument asks for, or else the file's own. Other libraries convert.
        let channels = match (arguments.call.plain, arguments.index(4)) {
            ("stbiload", Ok(0)) => in_file,
            ("stbiload", Ok(asked)) => Value::count(asked),
            _ => Value::unknown("channels", arguments.at()),
        };
        let fields = [
            ("src", Value::Text(path.into(), arguments.at())),
            ("flipped", is_flipped.into()),
            ("width", width),
            ("height", height),
            ("channels", channels),
        ];
        arguments.heap.add(List::record(fields))
    }
}

fn face(arguments: &Arguments<'_>) -> Option<usize> {
    Some(arguments.constant(0).ok()?.checked_sub(glow::TEXTURE_CUBE_MAP_POSITIVE_X)? as usize)
        .filter(|face| *face < 6)
}

pub(super) fn size(arguments: &Arguments<'_>, first: usize) -> Option<[u32; 2]> {
    Some([arguments.integer(first).ok()? as u32, arguments.integer(first + 1).ok()? as u32])
}
