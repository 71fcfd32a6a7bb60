//! A glTF or GLB file's JSON, and the bytes that it points to.

use std::{collections::HashMap, rc::Rc};

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64};
use serde_json::Value;

use super::json::{Asset, Outline, Root, item};
use crate::{
    mesh::{Result, SideFile, portable, text},
    preset::{FileKind, LoadError},
};

/// Extensions without which the geometry cannot be read, and what people call them.
const UNREADABLE: [(&str, &str); 4] = [
    ("KHR_draco_mesh_compression", "Draco compression"),
    ("EXT_meshopt_compression", "meshopt compression"),
    ("KHR_meshopt_compression", "meshopt compression"),
    ("EXT_mesh_gpu_instancing", "GPU instancing"),
];

pub struct File {
    /// Only the primitives that have positions are left in it.
    pub root: Root,
    /// Its materials again, with all that they hold.
    pub materials: Value,
    /// One that only animations use may be missing.
    buffers: Vec<Result<Rc<Vec<u8>>>>,
}

impl File {
    pub fn read(bytes: Vec<u8>, side: &mut SideFile<'_>) -> Result<Self> {
        let (json, mut chunk) =
            if bytes.starts_with(b"glTF") { split(bytes)? } else { (text::plain(bytes), None) };
        let json = String::from_utf8_lossy(&json);
        // Some exporters pad a GLB's JSON with zeros.
        let json = json.trim_end_matches('\0');
        let Outline { asset: Asset { version }, materials } = parse(json)?;
        if !version.starts_with('2') {
            return Err(old_version(&version));
        }
        let mut root: Root = parse(json)?;
        if let Some((id, name)) =
            UNREADABLE.iter().find(|(id, _)| root.extensions_required.iter().any(|required| required == id))
        {
            let why = format!("it needs {name} (`{id}`), which Vertexlab does not read; export it without");
            return Err(why.into());
        }
        for mesh in &mut root.meshes {
            mesh.primitives.retain(|primitive| primitive.attributes.contains_key("POSITION"));
        }
        // Any number of buffers may name one large file.
        let mut files = HashMap::new();
        let buffers = root.buffers.iter_mut().enumerate().map(|(index, buffer)| match buffer.uri.take() {
            Some(uri) => inline(&uri).map(|bytes| bytes.map(Rc::new)).unwrap_or_else(|| {
                files
                    .entry(path(&uri))
                    .or_insert_with_key(|path| side(path, FileKind::Raw).map(Rc::new))
                    .clone()
            }),
            None => chunk.take().map(Rc::new).ok_or_else(|| format!("`buffers[{index}]` has no data").into()),
        });
        Ok(Self { buffers: buffers.collect(), root, materials })
    }

    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = item(&self.root.buffer_views, "bufferViews", index)?;
        let buffer = item(&self.buffers, "buffers", view.buffer)?.as_ref().map_err(LoadError::clone)?;
        let end = view.byte_offset as usize + view.byte_length as usize;
        let bytes = buffer.get(view.byte_offset as usize..end).ok_or_else(|| {
            let (nth, length) = (view.buffer, buffer.len());
            format!("`bufferViews[{index}]` runs to byte {end}, but `buffers[{nth}]` has {length}, so it may be cut short")
        })?;
        Ok((bytes, view.byte_stride as usize))
    }
}

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| match error.is_eof() {
        true => format!("line {}: its JSON stops midway, so it is cut short", error.line()).into(),
        false => format!("its JSON is not glTF: {error}").into(),
    })
}

fn old_version(version: &str) -> LoadError {
    match version {
        "" => "it has no `asset.version`, so it is not glTF 2".into(),
        _ => format!("it is glTF {version}, and Vertexlab reads glTF 2").into(),
    }
}

/// A GLB's JSON and its binary chunk.
fn split(mut bytes: Vec<u8>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let part = |start: usize, length: usize| {
        let (end, held) = (start + length, bytes.len());
        bytes
            .get(start..end)
            .ok_or_else(|| format!("byte {held}: the file should go on to byte {end}, so it is cut short"))
    };
    let number = |at: usize| part(at, 4).map(|word| u32::from_le_bytes(word.as_chunks().0[0]) as usize);
    if number(4)? != 2 {
        return Err(old_version(&number(4)?.to_string()));
    }
    part(0, number(8)?)?;
    let json = part(20, number(12)?)?.to_vec();
    let next = 20 + json.len();
    if part(next + 4, 4) != Ok(b"BIN\0") {
        return Ok((json, None));
    }
    bytes.truncate(next + 8 + part(next + 8, number(next)?)?.len());
    bytes.drain(..next + 8);
    Ok((json, Some(bytes)))
}

/// The bytes of a `data:` URI; `None` for any other.
pub fn inline(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(BASE64.decode(data).map_err(|error| format!("a data URI in it is damaged ({error})").into()))
}

/// `old%20wood.png` is `old wood.png`.
pub fn path(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    portable(&String::from_utf8_lossy(&bytes))
}
