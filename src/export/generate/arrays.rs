//! The preset's buffers as arrays, and the buffer objects that they are copied into.

use super::{Generator, names};
use crate::{
    counts::counted,
    export::{
        code::{Array, Attachment, Form, LazyBytes, Statement, Value, bind, comment, constant, gl},
        table::{Field, Table},
    },
    preset::{Attribute, Component, Data, FieldPath, Image, Preset},
    vertex::Pointer,
};

/// More numbers than this are not for reading, and slow a compiler down, so they go into a file.
const MOST_NUMBERS: usize = 20_000;

/// The limit for all arrays together, beyond which only the smallest are listed.
const MOST_IN_ALL: usize = 50_000;
const FEW_NUMBERS: usize = 256;

pub const VERTICES: &str = "ARRAY_BUFFER";
pub const INDICES: &str = "ELEMENT_ARRAY_BUFFER";

/// Numbers that are worked out from a buffer's or an image's, where those cannot be given as they are.
pub struct DerivedArray<'a> {
    pub component: Component,
    pub rows: usize,
    pub columns: usize,
    pub bytes: LazyBytes<'a>,
}

impl<'a> Generator<'a> {
    /// Indices and texels wait until they are needed.
    pub(super) fn create_buffers(&mut self) {
        for index in 0..self.preset.buffers.len() {
            let is_it = |name: &str| is_buffer(self.preset, index, name);
            let mut indices = self.preset.draws.iter().flat_map(|draw| &draw.indices);
            let mut images = self.preset.textures.iter().map(|texture| &texture.image);
            let has_other_use = indices.any(|indices| is_it(&indices.buffer))
                || images.any(|image| matches!(image, Image::Buffer(name, _) if is_it(name)));
            let is_needed =
                self.attributes_on(index).next().is_some() || self.preset.is_shader_storage(index);
            if is_needed || !has_other_use {
                self.setup([Statement::Blank]);
                self.bind_buffer(index, VERTICES);
            }
        }
    }

    /// The first time, it is made and filled. WebGL lets no buffer object serve two targets.
    pub(super) fn bind_buffer(&mut self, index: usize, target: &'static str) {
        if let Some(name) = self.buffers.get(&(index, target)) {
            return self.setup([bind("Buffer", target, name)]);
        }
        let at = self.at.replace(FieldPath::buffer(index));
        let (array, name) = (self.array(index), self.names.claim(&self.preset.buffers[index].name, "buffer"));
        let usage = if self.plan.is_written(index) { "DYNAMIC_COPY" } else { "STATIC_DRAW" };
        self.upload(&name, target, array.as_ref(), usage);
        self.buffers.insert((index, target), name);
        self.at = at;
    }

    /// Declares a buffer's numbers, if it has any.
    pub(super) fn array(&mut self, index: usize) -> Option<Array> {
        if !self.arrays.contains_key(&index) {
            let array = self.new_array(index);
            self.arrays.insert(index, array);
        }
        self.arrays[&index].clone()
    }

    fn new_array(&mut self, index: usize) -> Option<Array> {
        let (buffer, numbers) = (&self.preset.buffers[index], &self.scene.buffers()[index]);
        if numbers.bytes().is_empty() {
            self.setup([comment(format!("`{}` is empty.", buffer.name))]);
            return None;
        }
        if let Some(&(_, source)) = self.plan.previous_buffers.iter().find(|(copy, _)| *copy == index) {
            return self.array(source);
        }
        let name = self.names.claim_array(&buffer.name);
        if let Data::Zeros(_) = buffer.data {
            self.setup([Statement::Zeros(name.clone(), numbers.bytes().len())]);
            return Some(Array { name, form: Form::Numbers(Component::U8) });
        }
        // No number gives the payload of a NaN, or the odd bytes at a raw file's end.
        let is_inexact = || {
            numbers.byte_offset(numbers.count()) < numbers.bytes().len()
                || (0..numbers.count()).any(|number| numbers.value(number).is_nan())
        };
        if !self.has_room_for(numbers.count()) || (numbers.is_raw() && is_inexact()) {
            return Some(self.attach_bytes(name, numbers.count(), Box::new(|| numbers.bytes().into())));
        }
        let pointers = self.attributes_on(index).filter_map(|attribute| Pointer::new(attribute).ok());
        let stride = pointers.map(|pointer| pointer.stride_bytes).next();
        let table = Table::new(name, numbers, self.fields(index), stride);
        Some(self.declare(Table { buffer: Some(index), ..table }))
    }

    /// Declares and uploads the array, and gives the buffer object's variable. That is left bound.
    pub(super) fn derived_buffer(
        &mut self,
        name: &str,
        target: &'static str,
        derived: DerivedArray<'a>,
    ) -> String {
        let (array, buffer) = (self.names.claim(name, "copy"), self.names.claim(name, "copy_buffer"));
        let array = (derived.rows * derived.columns > 0).then(|| self.derived_array(array, derived));
        self.upload(&buffer, target, array.as_ref(), "STATIC_DRAW");
        buffer
    }

    pub(super) fn derived_array(&mut self, name: String, derived: DerivedArray<'a>) -> Array {
        let DerivedArray { component, rows, columns, bytes } = derived;
        match self.has_room_for(rows * columns) {
            true => self.declare(Table::of_bytes(name, &bytes(), component, columns)),
            false => self.attach_bytes(name, rows * columns, bytes),
        }
    }

    fn has_room_for(&mut self, count: usize) -> bool {
        let has_room =
            count <= FEW_NUMBERS || (count <= MOST_NUMBERS && self.numbers_listed + count <= MOST_IN_ALL);
        self.numbers_listed += if has_room { count } else { 0 };
        has_room
    }

    fn declare(&mut self, table: Table) -> Array {
        let array =
            Array { name: table.name.clone(), form: table.component().map_or(Form::Records, Form::Numbers) };
        self.setup([Statement::Table(table)]);
        array
    }

    pub(super) fn attach_bytes(&mut self, name: String, count: usize, bytes: LazyBytes<'a>) -> Array {
        self.code.attachments.push((name.clone(), Attachment::Bytes(bytes)));
        let array = Array { name, form: Form::File };
        let why = format!("An export stores these {} as bytes.", counted(count, "number"));
        self.setup([comment(why), Statement::Load(array.clone())]);
        array
    }

    fn upload(&mut self, name: &str, target: &'static str, array: Option<&Array>, usage: &'static str) {
        self.create_bound("Buffer", target, name);
        let data = |array: &Array| [constant(target), Value::Data(array.clone()), constant(usage)];
        self.setup(array.map(|array| gl("BufferData", data(array))));
    }

    fn attributes_on(&self, buffer: usize) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let (preset, attributes) = (self.preset, self.preset.draws.iter().flat_map(|draw| &draw.attributes));
        attributes.filter(move |attribute| attribute.enabled && is_buffer(preset, buffer, &attribute.buffer))
    }

    /// A record's runs of one type, split where an attribute starts, and named after it.
    fn fields(&self, buffer: usize) -> Vec<Field> {
        let numbers = &self.scene.buffers()[buffer];
        if let Some(component) = self.only_type(buffer) {
            return vec![Field::lone(component)];
        }
        let (mut fields, mut names): (Vec<Field>, _) = (Vec::new(), names::Names::default());
        for (number, &component) in numbers.types().iter().enumerate() {
            let reader = self
                .attributes_on(buffer)
                .find(|attribute| attribute.offset == numbers.byte_offset(number) as i64);
            match fields.last_mut().filter(|last| last.component == component && reader.is_none()) {
                Some(last) => last.count += 1,
                None => {
                    let input =
                        reader.and_then(|attribute| attribute.name.as_deref()).map(names::without_prefix);
                    let name = names.claim_field(input.as_deref().unwrap_or_default());
                    fields.push(Field { name, component, count: 1 });
                }
            }
        }
        fields
    }

    /// The type of all a buffer's numbers, if they have one.
    pub(super) fn only_type(&self, buffer: usize) -> Option<Component> {
        let (first, others) = self.scene.buffers()[buffer].types().split_first()?;
        others.iter().all(|other| other == first).then_some(*first)
    }
}

/// Whether `name` means this buffer. Of several with one name, it means the first.
fn is_buffer(preset: &Preset, index: usize, name: &str) -> bool {
    preset.buffers[index].name == name && preset.buffer_index(name) == Some(index)
}
