//! The colour and the texture of each material in an OBJ file's `.mtl` files.

use std::collections::{BTreeSet, HashMap};

use crate::{
    mesh::{
        ColorMap, SideFile,
        builder::Builder,
        channel, portable,
        text::{self, Cursor},
    },
    preset::FileKind,
};

#[derive(Clone, Copy, Default)]
pub struct Material {
    diffuse: Option<[u8; 4]>,
    /// One of the builder's.
    pub map: Option<usize>,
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
    maps: HashMap<String, usize>,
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
                materials
                    .add(&text::plain(bytes), &path, builder)
                    .map_err(|why| format!("in `{path}`, {why}"))
            });
            builder.notes.extend(read.err().map(|why| format!("its materials: {why}")));
        }
        materials
    }

    pub fn get(&self, name: &str) -> Material {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    fn add(&mut self, text: &[u8], path: &str, builder: &mut Builder) -> Result<(), String> {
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
                b"map_kd" => {
                    let image = format!("{folder}{}", portable(after_options(&cursor.rest_of_line())));
                    let map = *self.maps.entry(image).or_insert_with_key(|image| {
                        builder.maps.push(ColorMap::beside(image.clone()));
                        builder.maps.len() - 1
                    });
                    self.by_name.entry(name.clone()).or_default().map = Some(map);
                }
                _ => {}
            }
            cursor.next_line();
        }
        Ok(())
    }
}

/// The name in `-s 1 1 1 -clamp on old wood.png`.
fn after_options(mut line: &str) -> &str {
    let has_options = line.starts_with('-');
    while let Some((word, rest)) = line.split_once([' ', '\t'])
        && has_options
        && (word.starts_with('-') || matches!(word, "on" | "off") || word.parse::<f32>().is_ok())
    {
        line = rest.trim_start();
    }
    line
}
