//! The helpers of twgl and `webglUtils`, which make buffers, pointers and draws of plain arrays.

use super::{Arguments, CallError, DONE, Gl, Handled, Slot, UniformValue};
use crate::{
    import::code::{List, Name, Value, hints},
    preset::{Attribute, Component, Draw, IndexType, Indices, Mode},
};

type Fields = Vec<(Name, Value)>;

impl Gl<'_> {
    pub(super) fn twgl_call(&mut self, arguments: &mut Arguments<'_>) -> Handled {
        let last = arguments.all().len().saturating_sub(1);
        match arguments.call.plain {
            "setdefaults" | "setattributeprefix" => {
                let options = fields(arguments, 0).unwrap_or_default();
                self.arrays.prefix =
                    field(&options, "attribPrefix").unwrap_or(arguments.get(0)?).text().cloned();
            }
            "createbufferinfofromarrays" => return self.buffer_info(arguments).map(Some),
            "setbuffersandattributes" => self.point(arguments, last)?,
            "createvaofrombufferinfo" => {
                let (array, outer) = (self.create(), self.arrays.bound);
                self.arrays.bound = Some(array);
                let outcome = self.point(arguments, last);
                self.arrays.bound = outer;
                return outcome.map(|()| Some(Value::Handle(array, 0)));
            }
            "createuniformsetters" | "createattributesetters" => {
                return Ok(Some(arguments.get(last)?.clone()));
            }
            "setuniforms" => {
                let program = self.current_program().ok_or(CallError::Impossible("no program is in use"))?;
                for (name, value) in
                    (1..=last).map(|nth| fields(arguments, nth)).collect::<Result<Vec<_>, _>>()?.concat()
                {
                    let numbers = arguments.heap.numbers(&value);
                    let is_texture = numbers.is_none();
                    let texture = is_texture.then(|| self.object(&value, arguments.heap)).flatten();
                    texture.into_iter().for_each(|texture| self.adopt_image(texture, &value, arguments));
                    let given = UniformValue { texture, ..UniformValue::new(numbers, arguments.at()) };
                    self.set_uniform(program, name.to_string(), given);
                }
            }
            "drawbufferinfo" => self.draw_buffer_info(arguments)?,
            _ => return Ok(None),
        }
        DONE
    }

    /// `drawBufferInfo(gl, info, mode, count, offset, instances)`, whose last four may be left out.
    fn draw_buffer_info(&mut self, arguments: &Arguments<'_>) -> Result<(), CallError> {
        let info = fields(arguments, 1)?;
        let given = |nth: usize| match arguments.all().get(nth) {
            None | Some(Value::Null) => Ok(None),
            Some(_) => arguments.integer(nth).map(Some),
        };
        let is_wide =
            field(&info, "elementType").map(|kind| kind.index() == Some(glow::UNSIGNED_INT as usize));
        let index_type = is_wide.map(|is_wide| if is_wide { IndexType::U32 } else { IndexType::U16 });
        let (offset, restart) = (given(4)?.unwrap_or(0), self.window.is_webgl_2);
        let all = field(&info, "numElements").and_then(Value::number).map(|count| count as i64);
        let call = Draw {
            mode: if given(2)?.is_some() { arguments.choice(2)? } else { Mode::Triangles },
            count: given(3)?.or(all),
            first: if index_type.is_some() { 0 } else { offset },
            instances: given(5)?.unwrap_or(1),
            indices: index_type.map(|index_type| Indices {
                index_type,
                offset,
                restart,
                ..Indices::default()
            }),
            ..Draw::default()
        };
        let indices = self.arrays.current().indices;
        self.draw(call, indices, 0, arguments.at());
        Ok(())
    }

    /// What `createBufferInfoFromArrays` gives. Its `attribs` is a vertex array here, whose inputs go by name.
    fn buffer_info(&mut self, arguments: &mut Arguments<'_>) -> Result<Value, CallError> {
        let (array, at, mut count) = (self.create(), arguments.at(), None);
        let mut info: Fields = vec![("attribs".into(), Value::Handle(array, 0))];
        let usual_prefix = if arguments.call.qualifier() == "twgl" { "" } else { "a_" };
        let prefix = self.arrays.prefix.clone().unwrap_or(usual_prefix.into());
        for (name, value) in fields(arguments, 1)? {
            let field = |key| arguments.heap.list(&value).and_then(|options| options.field(key));
            let unknown = |_| CallError::UnknownArray(name.clone());
            let mut stored = arguments.heap.stored(field("data").unwrap_or(&value)).map_err(unknown)?;
            let is_indices = &*name == "indices";
            stored.settle(|_| if is_indices { Component::U16 } else { Component::F32 });
            stored.name = Some(name.clone());
            let sizes = [("coord texture", 2), ("color colour", 4)];
            let usual = sizes.iter().find(|(parts, _)| hints(&name, parts)).map_or(3, |(_, size)| *size);
            let size =
                field("numComponents").or(field("size")).and_then(Value::index).unwrap_or(usual).max(1);
            let (component, length) = (stored.types()[0], stored.numbers.len());
            let normalized =
                field("normalize").map_or(component.bytes() == 1, |flag| flag.index() == Some(1));
            let divisor = field("divisor").and_then(Value::index).unwrap_or(0) as u32;
            let buffer = self.buffer_of(stored, at);
            if is_indices {
                let kind =
                    if component == Component::U32 { glow::UNSIGNED_INT } else { glow::UNSIGNED_SHORT };
                info.extend([
                    ("indices".into(), Value::Handle(buffer, 0)),
                    ("elementType".into(), Value::count(kind as usize)),
                ]);
                count = Some(length);
                continue;
            }
            count.get_or_insert(length / size);
            let feed = self.arrays.feed(Some(array), Slot::Name(format!("{prefix}{name}"), 0));
            feed.attribute =
                Attribute { size: size as i64, component, normalized, divisor, ..Attribute::default() };
            (feed.buffer, feed.at, feed.goes_by_input) = (Some(buffer), Some(at), true);
        }
        info.push(("numElements".into(), Value::count(count.unwrap_or(0))));
        Ok(arguments.heap.add(List::record(info)))
    }

    /// Gives the bound vertex array the pointers and the indices of a buffer info.
    fn point(&mut self, arguments: &Arguments<'_>, nth: usize) -> Result<(), CallError> {
        self.arrays.has_enable_calls = true;
        for (key, value) in fields(arguments, nth)? {
            match (&*key, value) {
                ("indices", Value::Handle(buffer, _)) => self.arrays.current().indices = Some(buffer),
                ("attribs", Value::Handle(array, _)) => {
                    for (slot, feed) in self.arrays.feeds(Some(array)) {
                        *self.arrays.feed(self.arrays.bound, slot) = feed;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn fields(arguments: &Arguments<'_>, nth: usize) -> Result<Fields, CallError> {
    let record = arguments.heap.list(arguments.get(nth)?).ok_or_else(|| arguments.unknown(nth))?;
    Ok(record.keys.iter().cloned().zip(record.items.iter().cloned()).collect())
}

fn field<'f>(fields: &'f Fields, name: &str) -> Option<&'f Value> {
    fields.iter().find(|(key, _)| &**key == name).map(|(_, value)| value)
}
