//! The colour and the texture of each material in an OBJ file's `.mtl` files.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, Vec2};

use crate::{
    mesh::{
        ColorMap, MapImage, Result, SideFile,
        builder::Builder,
        channel, portable,
        text::{self, Cursor},
    },
    preset::{FileKind, Wrap},
};

#[derive(Clone, Copy, Default)]
pub struct Material {
    diffuse: Option<[u8; 4]>,
    /// One of the builder's.
    pub map: Option<usize>,
    /// How the texture's options scale and shift the UVs, if they do.
    pub uv_transform: Option<Affine2>,
}

impl Material {
    /// A texture takes the place of the colour, if there are UVs to lay it on with.
    pub fn color(self, has_uvs: bool) -> Option<[u8; 4]> {
        match self.map {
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
    /// Which of the builder's maps each image is, clamped or not.
    maps: HashMap<(String, bool), usize>,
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
        materials
    }

    pub fn get(&self, name: &str) -> Material {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    fn add(&mut self, text: &[u8], path: &str, builder: &mut Builder) -> Result<()> {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let (mut cursor, mut name) = (Cursor::new(text, 0..text.len()), String::new());
        while !cursor.is_done() {
            match cursor.word().to_ascii_lowercase().as_slice() {
                b"newmtl" => name = cursor.rest_of_line(),
                b"kd" => {
                    // One number is a grey. `spectral` and `xyz` start colours that are not read.
                    let Ok(red) = cursor.real() else {
                        builder.notes.insert(format!("the colour of `{name}` in `{path}`, which is not RGB"));
                        cursor.next_line();
                        continue;
                    };
                    let color = if cursor.has_word() {
                        [red, cursor.real()?, cursor.real()?, 1.0]
                    } else {
                        [red, red, red, 1.0]
                    };
                    self.by_name.entry(name.clone()).or_default().diffuse = Some(color.map(channel));
                }
                word @ (b"d" | b"map_d")
                    if word == b"map_d" || cursor.real().is_ok_and(|opacity| opacity < 1.0) =>
                {
                    builder.notes.insert("its transparency".to_owned());
                }
                b"map_kd" => {
                    let line = cursor.rest_of_line();
                    let (options, file) = Options::read(&line);
                    for option in options.left_out {
                        builder
                            .notes
                            .insert(format!("the option `{option}` of the texture of `{name}` in `{path}`"));
                    }
                    let key = (format!("{folder}{}", portable(file)), options.is_clamped);
                    let map = *self.maps.entry(key).or_insert_with_key(|(image, is_clamped)| {
                        let wrap = [if *is_clamped { Wrap::ClampToEdge } else { Wrap::Repeat }; 2];
                        builder.maps.push(ColorMap { wrap, ..ColorMap::of(MapImage::Beside(image.clone())) });
                        builder.maps.len() - 1
                    });
                    let transform = Affine2::from_scale_angle_translation(options.scale, 0.0, options.offset);
                    let material = self.by_name.entry(name.clone()).or_default();
                    material.map = Some(map);
                    material.uv_transform =
                        Some(transform).filter(|transform| *transform != Affine2::IDENTITY);
                }
                _ => {}
            }
            cursor.next_line();
        }
        Ok(())
    }
}

/// What stands before a texture's file, as in `-s 4 4 1 -clamp on old wood.png`.
struct Options<'a> {
    scale: Vec2,
    offset: Vec2,
    is_clamped: bool,
    /// The options that change how the texture looks, and that a preset cannot hold.
    left_out: Vec<&'a str>,
}

impl<'a> Options<'a> {
    /// Also gives the file's name, which may have spaces in it.
    fn read(mut line: &'a str) -> (Self, &'a str) {
        let mut options =
            Self { scale: Vec2::ONE, offset: Vec2::ZERO, is_clamped: false, left_out: Vec::new() };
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
                // Exporters write these at their defaults, and `-bm` is for bump maps alone.
                ("-t", _) if pair(0.0) == Vec2::ZERO => {}
                ("-mm", _) if [0.0, 1.0].starts_with(&numbers) => {}
                ("-blendu" | "-blendv", Some("on")) | ("-cc", Some("off")) | ("-bm", _) => {}
                _ => options.left_out.push(option),
            }
        }
        (options, line)
    }
}
