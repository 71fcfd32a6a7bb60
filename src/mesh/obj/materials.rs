//! The colour and the maps of each material in an OBJ file's `.mtl` files.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, Vec2};

use crate::{
    mesh::{
        self, Effect, Map, MapImage, MapTexture, Result, SideFile,
        builder::{Builder, Paint},
        channel, listed, portable,
        text::{self, Cursor},
    },
    preset::{FileKind, Wrap},
};

const TRANSPARENCY: &str = "its transparency";

/// What the statements of maps stand for, less any `map_`. Others are named as they are written.
const MAP_NAMES: [(&str, &str); 15] = [
    ("kd", "base_color"),
    ("ka", "ambient"),
    ("ks", "specular"),
    ("ke", "emissive"),
    ("ns", "shininess"),
    ("d", "opacity"),
    ("tr", "transparency"),
    ("norm", "normal"),
    ("kn", "normal"),
    ("disp", "displacement"),
    ("refl", "reflection"),
    ("pr", "roughness"),
    ("pm", "metallic"),
    ("ps", "sheen"),
    ("ao", "occlusion"),
];

#[derive(Clone, Copy, Default)]
pub struct Material {
    diffuse: Option<[u8; 4]>,
    glow: Option<[u8; 3]>,
    pub paint: Paint,
    /// How the options of its base-colour map scale and shift the UVs, if they do.
    pub uv_transform: Option<Affine2>,
}

impl Material {
    /// A texture takes the place of the colour, if there are UVs to lay it on with.
    pub fn color(self, has_uvs: bool) -> Option<[u8; 4]> {
        match self.paint.group {
            Some(_) => Some(self.stand_in().filter(|_| !has_uvs).unwrap_or([255; 4])),
            None => self.diffuse,
        }
    }

    /// The colour to show where its texture cannot be. Beside one, many exporters write black for no colour.
    pub fn stand_in(self) -> Option<[u8; 4]> {
        self.diffuse.filter(|color| color[..3] != [0; 3])
    }
}

#[derive(Default)]
pub struct Materials {
    by_name: HashMap<String, Material>,
    /// The group of each base-colour image, clamped or not.
    groups: HashMap<(String, bool), usize>,
    /// For each of the builder's materials: its maps, each with its own scale and shift.
    maps: Vec<Vec<(Map, Option<Affine2>)>>,
    /// The statements that are left out.
    unread: BTreeSet<String>,
}

impl Materials {
    /// A file that cannot be read costs only the colours, and becomes a note.
    pub fn read<'a>(
        lines: impl Iterator<Item = &'a String>,
        side: &mut SideFile<'_>,
        builder: &mut Builder,
    ) -> Self {
        // A line may list several files, and a name may have spaces in it.
        let names = lines.flat_map(|line| line.split_inclusive(".mtl "));
        let names = names.flat_map(|line| line.split_inclusive(".MTL ")).map(|name| portable(name.trim()));
        let mut materials = Self::default();
        for path in names.filter(|path| !path.is_empty()).collect::<BTreeSet<_>>() {
            let read = side(&path, FileKind::Material).and_then(|bytes| {
                let added = materials.add(&text::plain(bytes), &path, builder);
                added.map_err(|why| format!("in `{path}`, {why}").into())
            });
            builder.notes.extend(read.err().map(|why| format!("its materials: {why}")));
        }
        materials.hand_over(builder);
        materials
    }

    /// Only now is it known what a material's other statements mean for each map.
    fn hand_over(&mut self, builder: &mut Builder) {
        builder.materials.resize(self.maps.len(), mesh::Material::default());
        for (name, material) in &self.by_name {
            let maps = material.paint.material.map(|index| std::mem::take(&mut self.maps[index]));
            let mut maps = maps.unwrap_or_default();
            for (map, transform) in &mut maps {
                map.fits_uvs = map.effect == Effect::Color || *transform == material.uv_transform;
                if let Effect::Glow(color) = &mut map.effect {
                    *color = material.glow.unwrap_or(*color);
                }
            }
            if material.glow.is_some() && !maps.iter().any(|(map, _)| matches!(map.effect, Effect::Glow(_))) {
                self.unread.insert("Ke".to_owned());
            }
            if let Some(index) = material.paint.material {
                let maps = maps.into_iter().map(|(map, _)| map).collect();
                let stand_in = material.paint.group.and(material.stand_in());
                builder.materials[index] = mesh::Material { name: name.clone(), maps, stand_in };
            }
        }
        builder.notes.extend(listed("its materials'", &self.unread));
    }

    pub fn get(&self, name: &str) -> Material {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    fn add(&mut self, text: &[u8], path: &str, builder: &mut Builder) -> Result<()> {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let (mut cursor, mut name) = (Cursor::new(text, 0..text.len()), String::new());
        while !cursor.is_done() {
            let written = String::from_utf8_lossy(cursor.word());
            let word = written.to_ascii_lowercase();
            match word.as_str() {
                "" => {}
                "newmtl" => name = cursor.rest_of_line(),
                "kd" => match color(&mut cursor)? {
                    Some(color) => self.by_name.entry(name.clone()).or_default().diffuse = Some(color),
                    None => {
                        _ = builder
                            .notes
                            .insert(format!("the colour of `{name}` in `{path}`, which is not RGB"))
                    }
                },
                // Exporters write black for no glow, even beside a map.
                "ke" => {
                    let glow = color(&mut cursor).ok().flatten().map(|[glow @ .., _]| glow);
                    self.by_name.entry(name.clone()).or_default().glow = glow.filter(|glow| *glow != [0; 3]);
                }
                "d" | "tr" => {
                    if cursor.real().is_ok_and(|share| if word == "d" { share < 1.0 } else { share > 0.0 }) {
                        builder.notes.insert(TRANSPARENCY.to_owned());
                    }
                }
                _ => match map_name(&word) {
                    Some(map) => {
                        let line = cursor.rest_of_line();
                        let (options, file) = Options::read(&line);
                        let note =
                            |option| format!("the option `{option}` of `{written}` of `{name}` in `{path}`");
                        builder.notes.extend(options.left_out.iter().map(note));
                        builder.notes.extend((map == "opacity").then(|| TRANSPARENCY.to_owned()));
                        self.add_map(&name, map, format!("{folder}{}", portable(file)), &options);
                    }
                    None => _ = self.unread.insert(written.chars().take(40).collect()),
                },
            }
            cursor.next_line();
        }
        Ok(())
    }

    fn add_map(&mut self, material: &str, name: &str, image: String, options: &Options<'_>) {
        let effect = match name {
            "base_color" => Effect::Color,
            "normal" => Effect::Normal(options.strength),
            "bump" => Effect::Bump(options.strength),
            "emissive" => Effect::Glow([255; 3]),
            "occlusion" => Effect::Occlusion(1.0),
            _ => Effect::Other,
        };
        let transform = Affine2::from_scale_angle_translation(options.scale, 0.0, options.offset);
        let transform = Some(transform).filter(|transform| *transform != Affine2::IDENTITY);
        let material = self.by_name.entry(material.to_owned()).or_default();
        if effect == Effect::Color {
            let next = self.groups.len();
            material.paint.group =
                Some(*self.groups.entry((image.clone(), options.is_clamped)).or_insert(next));
            material.uv_transform = transform;
        }
        let index = *material.paint.material.get_or_insert_with(|| {
            self.maps.push(Vec::new());
            self.maps.len() - 1
        });
        let wrap = [if options.is_clamped { Wrap::ClampToEdge } else { Wrap::Repeat }; 2];
        let texture = MapTexture { wrap, ..MapTexture::of(MapImage::Beside(image)) };
        // The last statement holds, but reflections come six to a cube.
        self.maps[index].retain(|(map, _)| map.name != name || name == "reflection");
        self.maps[index].push((Map { name: name.to_owned(), effect, texture, fits_uvs: true }, transform));
    }
}

/// What a statement's map is for, if it names one. `map_aat` is only a switch.
fn map_name(word: &str) -> Option<&str> {
    let bare = ["bump", "norm", "disp", "decal", "refl"].contains(&word).then_some(word);
    let short = word.strip_prefix("map_").or(bare).filter(|short| *short != "aat")?;
    Some(MAP_NAMES.iter().find(|(own, _)| *own == short).map_or(short, |(_, name)| name))
}

/// One number is a grey. `spectral` and `xyz` start colours that are not read.
fn color(cursor: &mut Cursor<'_>) -> Result<Option<[u8; 4]>> {
    let Ok(red) = cursor.real() else { return Ok(None) };
    let color =
        if cursor.has_word() { [red, cursor.real()?, cursor.real()?, 1.0] } else { [red, red, red, 1.0] };
    Ok(Some(color.map(channel)))
}

/// What stands before a texture's file, as in `-s 4 4 1 -clamp on old wood.png`.
struct Options<'a> {
    scale: Vec2,
    offset: Vec2,
    is_clamped: bool,
    /// Of a bump map.
    strength: f32,
    /// The options that change how the texture looks, and that a preset cannot hold.
    left_out: Vec<&'a str>,
}

impl<'a> Options<'a> {
    /// Also gives the file's name, which may have spaces in it.
    fn read(mut line: &'a str) -> (Self, &'a str) {
        let mut options = Self {
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            is_clamped: false,
            strength: 1.0,
            left_out: Vec::new(),
        };
        // The last word is always the file's.
        let mut next_if = |is_wanted: &dyn Fn(&str) -> bool| {
            let (word, rest) = line.split_once([' ', '\t']).filter(|(word, _)| is_wanted(word))?;
            line = rest.trim_start();
            Some(word)
        };
        while let Some(option) = next_if(&|word| word.starts_with('-')) {
            let most_numbers = match option {
                "-s" | "-o" | "-t" => 3,
                "-mm" => 2,
                _ => 0,
            };
            let word = if most_numbers == 0 { next_if(&|_| true) } else { None };
            let numbers = std::iter::from_fn(|| next_if(&|word| word.parse::<f32>().is_ok())?.parse().ok());
            let numbers: Vec<f32> = numbers.take(most_numbers).collect();
            let pair =
                |missing: f32| Vec2::from([0, 1].map(|nth| numbers.get(nth).copied().unwrap_or(missing)));
            match (option, word) {
                ("-s", _) => options.scale = pair(1.0),
                ("-o", _) => options.offset = pair(0.0),
                ("-clamp", _) => options.is_clamped = word == Some("on"),
                ("-bm", Some(word)) => {
                    options.strength =
                        word.parse().ok().filter(|number: &f32| number.is_finite()).unwrap_or(1.0)
                }
                // Exporters write these at their defaults.
                ("-t", _) if pair(0.0) == Vec2::ZERO => {}
                ("-mm", _) if [0.0, 1.0].starts_with(&numbers) => {}
                ("-blendu" | "-blendv", Some("on")) | ("-cc", Some("off")) => {}
                _ => options.left_out.push(option),
            }
        }
        (options, line)
    }
}
