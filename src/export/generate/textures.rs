//! Making textures, and uploading their texels.

use std::{borrow::Cow, sync::Arc};

use super::{Generator, arrays::DerivedArray, webgl};
use crate::{
    export::code::{Array, Attachment, Form, Statement, Value, comment, constant, gl, int},
    preset::{Bitmap, Choice, Component, FieldPath, Format, Image, Sampling, Texture, TextureShape},
    scene::{Sampled, Texels},
};

const FACES: [&str; 6] = ["POSITIVE_X", "NEGATIVE_X", "POSITIVE_Y", "NEGATIVE_Y", "POSITIVE_Z", "NEGATIVE_Z"];

/// A texture's variable, and the parameters that it has been given.
#[derive(Clone)]
pub struct TextureObject {
    pub name: String,
    pub sampling: Sampling,
}

/// One mip level of a texture.
pub struct Level {
    pub shape: TextureShape,
    pub number: u32,
    pub size: [Value; 2],
    /// The texture's own format, and then the layout and the type of the texels that it is given.
    pub formats: [&'static str; 3],
}

impl Level {
    /// The call that defines one face of a cube, or the whole of any other shape.
    pub fn define(&self, face: usize, texels: Option<(Array, Component)>) -> Statement {
        let [format, layout, component] = self.formats;
        let whole = constant(self.shape.binding().0);
        let (function, target, depth) = match self.shape {
            TextureShape::Flat => ("TexImage2D", whole, None),
            TextureShape::Cube => ("TexImage2D", cube_face(face), None),
            TextureShape::Array(_) | TextureShape::Volume(_) => {
                ("TexImage3D", whole, Some(int(self.shape.layers_at(self.number))))
            }
        };
        let level = [target, int(self.number), Value::Parameter(format)];
        let data = [int(0), constant(layout), constant(component), Value::Texels(texels)];
        gl(function, level.into_iter().chain(self.size.clone()).chain(depth).chain(data))
    }
}

pub fn cube_face(face: usize) -> Value {
    Value::Constant(format!("TEXTURE_CUBE_MAP_{}", FACES[face]).into())
}

pub fn formats(format: Format) -> [&'static str; 3] {
    [format.gl_name(), format.pixel_format().0, format.layout().1.gl_name()]
}

impl<'a> Generator<'a> {
    pub(super) fn create_textures(&mut self) {
        for (index, texels) in self.scene.textures().iter().enumerate() {
            if let Some(texels) = texels.as_ref().ok().filter(|_| self.is_read(Sampled::Texture(index))) {
                self.create_texture(index, texels);
            }
        }
    }

    fn create_texture(&mut self, index: usize, texels: &'a Texels) {
        let (texture, shape, kind) = (&self.preset.textures[index], texels.shape, texels.shape.binding().0);
        let name = self.names.claim(&texture.name, "texture");
        self.at = Some(FieldPath::texture(index));
        self.setup([Statement::Blank, comment(format!("The texture {}.", texture.name))]);
        self.create_bound("Texture", kind, &name);

        let (mut format, mipmaps) = (texels.format(), texture.mipmaps && texels.format().can_make_mipmaps());
        if self.is_web && mipmaps {
            if let Some(wider) = webgl::with_alpha(format) {
                self.setup([comment(format!(
                    "WebGL makes no mipmaps of {}, so this has alpha.",
                    format.label()
                ))]);
                format = wider;
            }
            self.extensions.extend(webgl::extensions_to_draw(format, mipmaps));
        }
        if texels.bitmaps().any(|bitmap| !(bitmap.size[0] as usize * format.texel_bytes()).is_multiple_of(4))
        {
            let unpadded = gl("PixelStorei", [constant("UNPACK_ALIGNMENT"), int(1)]);
            self.setup([comment("Its rows are not padded to a multiple of 4 bytes."), unpadded]);
        }
        for (number, layers) in (0..).zip(&texels.levels) {
            let level = Level { shape, number, size: layers[0].size.map(int), formats: formats(format) };
            for (face, bitmaps) in layers.chunks(if texels.is_cube() { 1 } else { layers.len() }).enumerate()
            {
                let face_name =
                    if texels.is_cube() { FACES[face].to_lowercase() + "_" } else { String::new() };
                let level_name = if number > 0 { format!("level{number}_") } else { String::new() };
                let is_all = bitmaps.len() == texels.bitmaps().count();
                let array = self
                    .buffer_as_texels(texture, is_all && format == texels.format())
                    .unwrap_or_else(|| {
                        self.copy_of_texels(
                            texture,
                            &format!("{face_name}{level_name}image"),
                            bitmaps,
                            format,
                        )
                    });
                self.setup([level.define(face, Some((array, format.layout().1)))]);
            }
        }
        let is_image = self.is_image(|read| read == Sampled::Texture(index));
        let object = self.set_parameters(name, shape, texture.sampling(), is_image);
        if mipmaps {
            self.setup([gl("GenerateMipmap", [constant(kind)])]);
        } else if let last @ 1.. = texels.levels.len() - 1 {
            self.setup([gl("TexParameteri", [constant(kind), constant("TEXTURE_MAX_LEVEL"), int(last)])]);
        }
        self.textures.insert(index, object);
    }

    /// The array of the texture's buffer, if it has one and its bytes are wanted just as they are.
    fn buffer_as_texels(&mut self, texture: &Texture, is_unchanged: bool) -> Option<Array> {
        let Image::Buffer(buffer, _) = &texture.image else { return None };
        self.array(self.preset.buffer_index(buffer).filter(|_| is_unchanged && !texture.flip)?)
    }

    /// Declares the texels of these layers, one after another.
    fn copy_of_texels(
        &mut self,
        texture: &Texture,
        role: &str,
        bitmaps: &'a [Arc<Bitmap>],
        format: Format,
    ) -> Array {
        let (name, flip) = (self.names.claim(&texture.name, role), texture.flip);
        self.setup(flip.then(|| comment("Its rows are stored from the bottom up, as OpenGL takes them.")));
        if let [bitmap] = bitmaps
            && matches!(bitmap.format, Format::Rgba8 | Format::Srgb8Alpha8)
        {
            self.code.attachments.push((name.clone(), Attachment::Image(Arc::clone(bitmap), flip)));
            let array = Array { name, form: Form::Image };
            self.setup([Statement::Load(array.clone())]);
            return array;
        }
        let ((channels, component), [width, height]) = (format.layout(), bitmaps[0].size);
        let (rows, columns) = (height as usize * bitmaps.len(), width as usize * channels);
        let bytes =
            Box::new(move || Cow::from_iter(bitmaps.iter().flat_map(|it| texel_bytes(it, flip, format))));
        match texture.image {
            Image::Buffer(..) => self.derived_array(name, DerivedArray { component, rows, columns, bytes }),
            _ => self.attach_bytes(name, rows * columns, bytes),
        }
    }
}

/// `format` is the bitmap's own, or the same with alpha.
fn texel_bytes(bitmap: &Bitmap, flip: bool, format: Format) -> Vec<u8> {
    let bytes = if flip { bitmap.upside_down() } else { bitmap.bytes.clone() };
    if format == bitmap.format {
        return bytes;
    }
    let mut opaque = Vec::new();
    format.layout().1.encode(if format.is_normalized() { 255.0 } else { 1.0 }, &mut opaque);
    bytes.chunks(bitmap.format.texel_bytes()).flat_map(|texel| texel.iter().chain(&opaque)).copied().collect()
}
