//! Each buffer's numbers, from its text, its shape or its file.

use std::sync::Arc;

use super::Scene;
use crate::{
    mesh::Mesh,
    preset::{Buffer, Data, Geometry, LoadError, Preset, Text, limits},
    vertex::{Block, Numbers},
};

/// What a buffer's `data` leads to.
enum Content<'a> {
    Text(&'a Text),
    Block(Block),
}

impl Content<'_> {
    fn is_in(&self, numbers: &Numbers) -> bool {
        match self {
            Self::Text(text) => numbers.text().is_some_and(|held| held.is(text)),
            Self::Block(block) => numbers.block().is_some_and(|held| held.is(block)),
        }
    }
}

impl Scene {
    /// Reads again only what changed since the present preset.
    pub(super) fn update_buffers(&mut self, preset: &Preset) {
        let known = self.preset.buffers.iter().zip(&self.buffers);
        let mut shapes: Vec<_> = known
            .filter_map(|(buffer, numbers)| Some((buffer.data.geometry()?, numbers.block()?.mesh()?.clone())))
            .collect();
        let mut bytes = 0;
        let mut within_limit = |data| {
            // Each buffer is sent to the GPU by itself, so a few lines could ask for any amount.
            if bytes > limits::ASSET_BYTES && !matches!(data, &Data::Numbers(_)) {
                let most = limits::ASSET_BYTES;
                let why =
                    format!("the shapes and files before it take {bytes} bytes, and the limit is {most}");
                return Err(LoadError::OverLimit(why));
            }
            let content = match data {
                &Data::Zeros(length) => Content::Block(self.zeros(length)?),
                _ => content(preset, data, &mut shapes)?,
            };
            if let Content::Block(block) = &content {
                bytes += block.mesh().map_or(block.bytes().len(), |mesh| mesh.bytes()) as u64;
            }
            Ok(content)
        };
        let (contents, errors): (Vec<_>, _) = (preset.buffers.iter())
            .map(|buffer| match within_limit(&buffer.data) {
                Ok(content) => (content, None),
                Err(why) => (Content::Block(Block::Raw(Arc::default())), Some(why)),
            })
            .unzip();
        self.buffer_errors = errors;

        let copies = self.preset.buffers.iter().zip(&self.buffers);
        let copies: Vec<Numbers> = copies
            .filter(|(buffer, _)| matches!(buffer.data, Data::Previous(_)))
            .map(|(_, old)| old.clone())
            .collect();
        let mut old: Vec<Option<Numbers>> = self.buffers.drain(..).map(Some).collect();
        let unchanged: Vec<Option<Numbers>> = (contents.iter())
            .map(|content| old.iter_mut().find_map(|old| old.take_if(|old| content.is_in(old))))
            .collect();
        for (index, (content, unchanged)) in contents.into_iter().zip(unchanged).enumerate() {
            let Buffer { types, .. } = &preset.buffers[index];
            self.buffers.push(match (content, unchanged) {
                (Content::Block(_), Some(numbers)) if numbers.types() == types => numbers,
                (Content::Block(block), _) => Numbers::of_block(block, types),
                (Content::Text(text), unchanged) => match unchanged.or_else(|| old.get_mut(index)?.take()) {
                    Some(mut numbers) => {
                        numbers.update(text, types);
                        numbers
                    }
                    None => Numbers::new(text, types),
                },
            });
        }
        self.fill_previous(preset, &copies);
    }

    /// Until a frame has been drawn, a `Previous` buffer holds its source's data. `old` are the last scene's.
    fn fill_previous(&mut self, preset: &Preset, old: &[Numbers]) {
        let mut room = limits::WRITTEN_BYTES;
        for (index, buffer) in preset.buffers.iter().enumerate() {
            let Data::Previous(name) = &buffer.data else { continue };
            let source =
                preset.buffer_index(name).ok_or_else(|| format!("there is no buffer named `{name}`").into());
            let copy = source.and_then(|source| {
                if matches!(preset.buffers[source].data, Data::Previous(_)) {
                    return Err(format!("`{name}` is itself a buffer of the frame before").into());
                }
                let (bytes, types) = (self.buffers[source].bytes(), self.buffers[source].types());
                let why =
                    || format!("such buffers would take more than the limit of {}", limits::WRITTEN_BYTES);
                room = room.checked_sub(bytes.len()).ok_or_else(|| LoadError::OverLimit(why()))?;
                let same = old.iter().find(|old| old.types() == types && old.bytes() == bytes).cloned();
                Ok(same.unwrap_or_else(|| Numbers::of_block(Block::Raw(Arc::new(bytes.to_vec())), types)))
            });
            match copy {
                Ok(numbers) => self.buffers[index] = numbers,
                Err(why) => self.buffer_errors[index] = Some(why),
            }
        }
    }

    /// The same memory as in the last scene, so that it is not uploaded again.
    fn zeros(&self, length: u32) -> Result<Block, LoadError> {
        if length as usize > limits::STORAGE_BYTES {
            let why = format!("it asks for {length} bytes, and the limit is {}", limits::STORAGE_BYTES);
            return Err(LoadError::OverLimit(why));
        }
        let mut known = self.preset.buffers.iter().zip(&self.buffers);
        let known = known.find(|(buffer, old)| buffer.data == Data::Zeros(length) && !old.bytes().is_empty());
        Ok(known
            .and_then(|(_, old)| old.block().cloned())
            .unwrap_or_else(|| Block::Raw(Arc::new(vec![0; length as usize]))))
    }

    /// Why a buffer is empty, if its shape or its file gives nothing.
    pub fn buffer_error(&self, buffer: usize) -> Option<&LoadError> {
        self.buffer_errors[buffer].as_ref()
    }
}

fn content<'a>(
    preset: &Preset,
    data: &'a Data,
    shapes: &mut Vec<(&'a Geometry, Arc<Mesh>)>,
) -> Result<Content<'a>, LoadError> {
    if let Some(("", _)) = data.file() {
        return Err("it names no file yet".into());
    }
    let mut mesh = |geometry: &'a Geometry| match geometry {
        Geometry::File(path) => preset.loaded_mesh(path).cloned(),
        Geometry::Shape(shape, detail) => {
            if let Some((_, mesh)) = shapes.iter().find(|(shape, _)| *shape == geometry) {
                return Ok(Arc::clone(mesh));
            }
            let mesh = Arc::new(shape.mesh(*detail)?);
            shapes.push((geometry, Arc::clone(&mesh)));
            Ok(mesh)
        }
    };
    Ok(Content::Block(match data {
        Data::Numbers(text) => return Ok(Content::Text(text)),
        Data::Vertices(geometry) => Block::Vertices(mesh(geometry)?),
        Data::Indices(geometry) => Block::Indices(mesh(geometry)?),
        Data::Normals(geometry) => Block::Normals(mesh(geometry)?),
        Data::Colors(geometry) => match mesh(geometry)? {
            mesh if mesh.colors.is_empty() => {
                return Err(format!("`{}` has no colours", geometry.label()).into());
            }
            mesh => Block::Colors(mesh),
        },
        Data::Tangents(geometry) => match mesh(geometry)? {
            mesh if let Some(why) = mesh.why_no_tangents() => {
                return Err(format!("`{}` can have no tangents, since {why}", geometry.label()).into());
            }
            mesh => Block::Tangents(mesh),
        },
        // The scene fills these.
        Data::Zeros(_) | Data::Previous(_) => Block::Raw(Arc::default()),
        Data::File(path) => Block::Raw(Arc::clone(preset.raw(path)?)),
    }))
}
