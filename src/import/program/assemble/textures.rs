//! The preset's textures and targets, and what each sampler reads.

use super::{Assembly, draws};
use crate::{
    import::{
        code::Span,
        program::gl::{Content, Id, Texels, Texture, UniformValue},
    },
    preset::{
        self, Aspect, Choice, Component, Draw, FieldPath, FileKind, Format, Image, Real, Target, Uniform,
    },
};

impl Assembly<'_, '_> {
    /// The framebuffer whose picture ends up in this one: itself, unless samples are averaged into it.
    fn origin(&self, framebuffer: Option<Id>) -> Option<Id> {
        let source = self.gl.targets.copies.get(&framebuffer).copied();
        source
            .filter(|source| self.attached(*source).is_some_and(|texture| texture.samples > 0))
            .unwrap_or(framebuffer)
    }

    fn attached(&self, framebuffer: Option<Id>) -> Option<&Texture> {
        let texture = self.gl.targets.all.get(&framebuffer?)?;
        self.gl.textures.all.get(&texture.color.or(texture.depth)?)
    }

    /// What is drawn into that is copied to the window, or else the window.
    fn shown(&self) -> Option<Id> {
        self.origin(self.gl.targets.copies.get(&None).copied().flatten())
    }

    /// The background and the multisampling.
    pub(super) fn picture(&mut self) {
        let (shown, source) = (self.shown(), &self.gl.files.source);
        self.import.preset.samples = self.attached(shown).map_or(0, |texture| texture.samples);
        self.import.preset.clear = self.gl.targets.background(shown);
        let lets_page_through =
            source.page.is_some() && !source.text.replace(' ', "").contains("alpha:false");
        match (shown, lets_page_through) {
            (None, false) => self.import.preset.clear.0[3] = Real(1.0),
            (None, true) if !self.gl.targets.clears.contains_key(&None) => {
                self.import.preset.clear.0[3] = Real(0.0)
            }
            _ => {}
        }
    }

    pub(super) fn size_of(&self, draw: &Draw) -> [u32; 2] {
        let preset = &self.import.preset;
        let target = draw.target.as_ref().and_then(|name| preset.target_index(name));
        target.and_then(|index| preset.targets[index].size).unwrap_or(self.gl.window.size)
    }

    /// `None` is the picture.
    pub(super) fn target(&mut self, framebuffer: Option<Id>) -> Option<String> {
        let id = framebuffer.filter(|_| framebuffer != self.shown())?;
        if let Some(name) = self.textures.get(&id) {
            return Some(name.clone());
        }
        let stem = self.gl.names.get(&id).map_or("target", |name| name);
        let clear = self.gl.targets.background(framebuffer);
        let mut target =
            Target { name: self.import.preset.free_texture_name(stem), clear, ..Target::default() };
        let mut all = self.gl.targets.all.keys().copied().map(Some);
        let resolved = all.find(|other| *other != framebuffer && self.origin(*other) == framebuffer);
        if let Some((drawn, read)) =
            self.attached(framebuffer).zip(self.attached(resolved.unwrap_or(framebuffer)))
        {
            let preset::Texture { min_filter, mag_filter, wrap_s, wrap_t, mipmaps, .. } = read.settings;
            target.format = Format::from_gl(drawn.format).unwrap_or_default();
            target.size = drawn.size.filter(|size| *size != self.gl.window.size);
            target.samples = drawn.samples;
            target = Target { min_filter, mag_filter, wrap_s, wrap_t, mipmaps, ..target };
        }
        self.textures.insert(id, target.name.clone());
        self.import.preset.targets.push(target);
        self.textures.get(&id).cloned()
    }

    /// `set` is what gives its unit, and which of those numbers.
    pub(super) fn sampler(
        &mut self,
        name: &str,
        kind: &str,
        set: Option<(&UniformValue, usize)>,
        draw: &draws::Draw,
    ) -> Option<Uniform> {
        if !["sampler2D", "samplerCube", "sampler2DShadow"].contains(&kind) {
            self.gl.left_out(Aspect::State, draw.at, format!("the texture of `{name}`, which is a `{kind}`"));
        }
        let is_cube = kind.contains("Cube");
        let unit =
            set.and_then(|(given, nth)| given.numbers.as_ref()?.get(nth).copied()).unwrap_or(0.0) as usize;
        let bound =
            draw.textures.get(&(unit, if is_cube { glow::TEXTURE_CUBE_MAP } else { glow::TEXTURE_2D }));
        let id = match set.and_then(|(given, _)| given.texture).or(bound.copied()) {
            Some(id) => id,
            // A whole program that has its textures on other units samples black, and that is its mistake.
            None if self.gl.window.is_made && !self.gl.textures.all.is_empty() => return None,
            None => usize::MAX - usize::from(is_cube),
        };
        let mut all = self.gl.targets.all.iter();
        let holder = all.find(|(_, attachments)| [attachments.color, attachments.depth].contains(&Some(id)));
        let Some((&holder, attachments)) = holder else {
            return Some(Uniform::Texture(self.texture(id, name, is_cube, draw.at)));
        };
        let (is_depth, origin) = (attachments.depth == Some(id), self.origin(Some(holder)));
        Some(match self.gl.targets.copies.get(&origin).map(|source| self.origin(*source)) {
            Some(source) => self.target(source).map_or(Uniform::Backbuffer, Uniform::Previous),
            None if is_depth => Uniform::Depth(self.target(origin)?),
            None => Uniform::Texture(self.target(origin)?),
        })
    }

    fn texture(&mut self, id: Id, sampler: &str, is_cube: bool, drawn_at: Span) -> String {
        if let Some(name) = self.textures.get(&id) {
            return name.clone();
        }
        let recorded = self.gl.textures.get(id, drawn_at).clone();
        let stem = self.gl.names.get(&id).map_or(sampler, |name| name).to_owned();
        let mut texture = preset::Texture {
            name: self.import.preset.free_texture_name(&stem),
            ..recorded.settings.clone()
        };
        let files: Option<Vec<String>> =
            recorded.faces.iter().map(|face| self.file(face, &stem, recorded.at)).collect();
        texture.flip =
            matches!(recorded.faces.first(), Some(Texels::Image(_, true) | Texels::Bytes(.., true)));
        texture.image = match (&recorded.faces[..], files) {
            ([_], Some(mut files)) if !is_cube => Image::File(files.remove(0)),
            ([_, _, _, _, _, _], Some(files)) => Image::Cube(files),
            ([Texels::Bytes(content, width, channels, _)], _) => {
                let row_bytes = Some(4 * (*width as usize).min(4));
                let (content, name) = (opaque(content, *channels), Some(format!("{stem}_texels")));
                Image::Buffer(self.add_buffer(&content, name, row_bytes, recorded.at), *width)
            }
            (faces, _) => {
                let what = match faces.first() {
                    Some(Texels::Image(path, _)) if path.len() < 500 => {
                        format!("`{path}`, which is not an image beside the program")
                    }
                    _ => format!("the image of `{stem}`, which could not be followed"),
                };
                let is_picture = matches!(faces.first(), Some(Texels::Image(..)));
                let affects = if is_picture { Aspect::Values } else { Aspect::State };
                self.gl.left_out(affects, recorded.at, format!("{what}; a built-in one stands in"));
                let settings = if faces.is_empty() { Default::default() } else { recorded.settings.clone() };
                texture = preset::Texture { name: texture.name, ..settings };
                if is_cube { Image::Sky } else { Image::UvGrid }
            }
        };
        let (name, index) = (texture.name.clone(), self.preset().textures.len());
        self.came_from(FieldPath::texture(index), recorded.at);
        self.textures.insert(id, name.clone());
        self.preset().textures.push(texture);
        name
    }

    /// What the preset calls an image.
    fn file(&mut self, texels: &Texels, stem: &str, at: Span) -> Option<String> {
        let Texels::Image(path, _) = texels else { return None };
        match path.strip_prefix("data:image/").and_then(|rest| rest.split_once(";base64,")) {
            Some((kind @ ("png" | "jpeg"), base64)) => Some(self.embed(stem, kind, base64)),
            _ if FileKind::Image.fits(path) => self.import.path_to(&self.gl.find_file(path, at)?),
            _ => None,
        }
    }
}

/// The texels, with an alpha after each texel that has only three channels.
fn opaque(content: &Content, channels: usize) -> Content {
    let mut content = content.clone();
    if let (Content::Numbers(stored), 3) = (&mut content, channels) {
        let with_alpha = stored.numbers.chunks(3).flat_map(|texel| {
            let alpha = texel[0].with(255.0).stored_as(Component::U8);
            texel.iter().copied().chain([alpha.unplaced()])
        });
        stored.numbers = with_alpha.collect();
    }
    content
}
