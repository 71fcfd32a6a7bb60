//! The preset's buffers: one for each upload that a draw reads.

use std::{fs, rc::Rc};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Assembly, DrawSeries, draws};
use crate::{
    import::{
        code::{Span, hints},
        program::gl::{Content, Id, Raw, Upload},
    },
    preset::{Aspect, Buffer, Data, FieldPath, FileKind, IndexType, Indices, free_name, limits},
};

impl Assembly<'_, '_> {
    /// Carries a buffer object over, and gives its name in the preset. `row_bytes` is for numbers that have no rows of
    /// their own.
    pub(super) fn buffer(&mut self, series: &DrawSeries<'_>, id: Id, row_bytes: Option<usize>) -> String {
        let upload = series.frames[0].contents.get(&id);
        let key = (id, upload.map_or(0, |upload| Rc::as_ptr(upload) as usize));
        if let Some(name) = self.buffers.get(&key) {
            return name.clone();
        }
        let at = upload.map_or(series.frames[0].at, |upload| upload.at);
        let differs = |other: &&draws::Draw| !is_alike(upload, other.contents.get(&id));
        if series.frames.iter().any(differs) {
            self.gl.left_out(Aspect::Values, at, "how this data changes from frame to frame");
        }
        if series.resized.as_ref().is_some_and(differs) {
            self.note_size(at, "this data");
        }
        let object = self.gl.names.get(&id).cloned();
        if let Some(Content::Numbers(stored)) = upload.map(|upload| &upload.content)
            && stored.bytes == 0
        {
            let text = "any data for this buffer, since none was found that could be followed";
            self.gl.left_out(Aspect::Vertices, at, text);
        }
        if upload.is_none() && (!self.gl.window.is_made || self.gl.gaps.may_miss_calls) {
            let subject = object.as_deref().unwrap_or("the buffer");
            let text = format!("the data of `{subject}`, which is not in the source");
            self.gl.left_out(Aspect::Vertices, at, text);
        }
        let content = upload.map_or(&Content::Unknown, |upload| &upload.content);
        let name = self.add_buffer(content, object, row_bytes, at);
        self.buffers.insert(key, name.clone());
        name
    }

    /// Adds a buffer to the preset. It is called after its array, or where that has no telling name, after its buffer
    /// object.
    pub(super) fn add_buffer(
        &mut self,
        content: &Content,
        name: Option<String>,
        row_bytes: Option<usize>,
        at: Span,
    ) -> String {
        let (mut buffer, mut name) = (Buffer::default(), name);
        match content {
            Content::Numbers(stored) => {
                let is_telling =
                    |array: &&str| name.is_none() || !hints(array, "data bytes items") || array.len() > 5;
                name = stored.name.as_deref().filter(is_telling).map(str::to_owned).or(name);
                (buffer.types, buffer.data) =
                    (stored.types(), Data::Numbers(stored.text(&self.gl.files.source, row_bytes).into()));
            }
            Content::Raw(Raw::Base64(base64)) => buffer.data = Data::File(self.embed("data", "bin", base64)),
            Content::Raw(Raw::File(path)) => match self.raw_file(path) {
                Some(file) => {
                    let text = format!("all of `{path}` as this data, since that was opened last");
                    self.gl.assumed(Aspect::Vertices, at, text);
                    buffer.data = Data::File(file);
                }
                None => self.gl.left_out(
                    Aspect::Vertices,
                    at,
                    format!("the data in `{path}`, which is not beside the program"),
                ),
            },
            Content::Unknown => {}
        }
        buffer.name = self.preset().free_buffer_name(name.as_deref().unwrap_or("vertices"));
        let (name, index) = (buffer.name.clone(), self.preset().buffers.len());
        self.came_from(FieldPath::buffer(index), at);
        self.preset().buffers.push(buffer);
        name
    }

    /// A preset names only `.bin` files, so a copy of any other goes inside it.
    fn raw_file(&mut self, path: &str) -> Option<String> {
        let file = self.gl.files.find(path)?;
        if FileKind::Raw.fits(path) {
            return self.import.path_to(&file);
        }
        self.import.borrowed.extend(self.gl.files.outside(&file));
        let metadata = fs::symlink_metadata(&file).ok()?;
        let bytes = (metadata.is_file() && metadata.len() <= limits::FILE_BYTES / 2)
            .then(|| fs::read(file).ok())??;
        Some(self.embed("texels", "bin", &BASE64_STANDARD.encode(bytes)))
    }

    /// Puts a file that the page holds into the preset, and gives its path there.
    pub(super) fn embed(&mut self, stem: &str, extension: &str, base64: &str) -> String {
        let embedded = &mut self.preset().embedded;
        let file = |stem: &str| format!("{stem}.{extension}");
        let path = file(&free_name(stem, |stem| embedded.contains_key(&file(stem))));
        embedded.insert(path.clone(), base64.trim().into());
        path
    }

    pub(super) fn note_size(&mut self, at: Span, what: &str) {
        let [width, height] = self.gl.window.size;
        self.gl.added(at, format!("a canvas of {width} × {height} pixels, on whose size {what} depends"));
    }
}

fn values(upload: &Upload) -> impl Iterator<Item = u64> {
    let numbers = if let Content::Numbers(stored) = &upload.content { &stored.numbers[..] } else { &[] };
    numbers.iter().map(|number| number.value.to_bits())
}

fn is_alike(a: Option<&Rc<Upload>>, b: Option<&Rc<Upload>>) -> bool {
    a.zip(b).is_none_or(|(a, b)| Rc::ptr_eq(a, b) || values(a).eq(values(b)))
}

pub fn may_restart(upload: &Upload, index_type: IndexType) -> bool {
    let Content::Numbers(stored) = &upload.content else { return true };
    let is_largest = |value: f64| value < 0.0 || value >= index_type.largest().into();
    stored.types() != [index_type.component()] || stored.numbers.iter().any(|number| is_largest(number.value))
}

/// Indices of the type that a buffer holds.
pub fn indices_in(upload: &Upload) -> Option<Indices> {
    let Content::Numbers(stored) = &upload.content else { return None };
    let index_type = match stored.types()[0].bytes() {
        1 => IndexType::U8,
        2 => IndexType::U16,
        _ => IndexType::U32,
    };
    Some(Indices { index_type, ..Indices::default() })
}
