//! A preset as RON, laid out as a person would type it, with no field that is at its default.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{
    Aspect, Attribute, Blend, Blit, BlockSource, Buffer, Camera, Change, Checks, Choice, Clear, Data, Draw,
    Exercise, Geometry, Image, Indices, LayoutKind, Model, Point, Prediction, Preset, Real, Rgba, Sampler,
    Source, Space, State, Stencil, Step, StoredView, Target, Task, Text, Texture, TextureShape,
    TransformFeedback, Uniform, Unknown, Until, Value, Variation, Wrappers,
    change::{Part, Parts},
};

pub(super) const INDENT: &str = "    ";

/// Brackets whose content is longer than this get one line per item.
const LINE_WIDTH: usize = 110;

pub fn write(preset: &Preset) -> String {
    preset.node().to_ron("") + "\n"
}

/// A value as RON sees it. Unlike serde's view it knows which fields are at their defaults.
#[derive(Debug, PartialEq)]
pub(super) enum Node {
    Absent,
    Atom(String),
    Text(Text),
    Group(Group),
}

#[derive(Debug, PartialEq)]
pub(super) struct Group {
    pub name: &'static str,
    pub shape: Shape,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Record,
    Map,
    Tuple,
    List,
}

#[derive(Debug, PartialEq)]
pub(super) struct Item {
    pub key: Option<String>,
    pub value: Node,
    pub is_default: bool,
}

impl Node {
    /// `indent` is that of the line on which the value starts.
    pub fn to_ron(&self, indent: &str) -> String {
        match self {
            Self::Absent => "None".to_owned(),
            Self::Atom(atom) => atom.clone(),
            Self::Text(text) => quote(text),
            Self::Group(group) => group.to_ron(indent),
        }
    }

    fn tuple(name: &'static str, values: impl IntoIterator<Item = Self>) -> Self {
        Self::group(name, Shape::Tuple, values)
    }

    fn group(name: &'static str, shape: Shape, values: impl IntoIterator<Item = Self>) -> Self {
        let items = values.into_iter().map(|value| Item { key: None, value, is_default: false });
        Self::Group(Group { name, shape, items: items.collect() })
    }
}

impl Group {
    fn to_ron(&self, indent: &str) -> String {
        let (open, close) = match self.shape {
            Shape::Record | Shape::Tuple => ('(', ')'),
            Shape::Map => ('{', '}'),
            Shape::List => ('[', ']'),
        };
        let name = self.name;
        let inner = format!("{indent}{INDENT}");
        let items: Vec<&Item> = self.items.iter().filter(|item| !item.is_default).collect();
        let parts: Vec<String> = items.iter().map(|item| item.to_ron(self.shape, &inner)).collect();

        let short = parts.iter().map(|part| part.len() + 2).sum::<usize>() <= LINE_WIDTH
            && parts.iter().all(|part| !part.contains('\n'));
        let holds_groups = items.iter().any(|item| matches!(item.value, Node::Group(_)));
        let one_line = match self.shape {
            Shape::Tuple => true,
            Shape::List => !holds_groups,
            Shape::Record | Shape::Map => short && name.is_empty(),
        };
        if one_line {
            return format!("{name}{open}{}{close}", parts.join(", "));
        }
        let lines: String = parts.iter().map(|part| format!("{inner}{part},\n")).collect();
        format!("{name}{open}\n{lines}{indent}{close}")
    }
}

impl Item {
    pub fn to_ron(&self, within: Shape, indent: &str) -> String {
        let value = self.value.to_ron(indent);
        match &self.key {
            Some(key) if within == Shape::Map => format!("{}: {value}", quote(key)),
            Some(key) => format!("{key}: {value}"),
            None => value,
        }
    }
}

/// Raw where that keeps text readable, and escaped where raw text would not come back the same.
pub(super) fn quote(text: &str) -> String {
    // An embedded file is a hundred megabytes of such text.
    if text.as_bytes().chunks(4096).all(|part| part.iter().fold(true, |all, &byte| all & is_plain(byte))) {
        return ["\"", text, "\""].concat();
    }
    let readable_raw = text.contains(['\n', '"', '\\']) && !text.contains(['\r', '\0']);
    if !readable_raw {
        return format!("{text:?}");
    }
    let hashes_after = |(at, _)| text[at + 1..].bytes().take_while(|&byte| byte == b'#').count();
    match text.match_indices('"').map(hashes_after).max().unwrap_or(0) {
        longest @ ..100 => format!("r{0}\"{text}\"{0}", "#".repeat(longest + 1)),
        _ => format!("{text:?}"),
    }
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\')
}

pub(super) trait ToNode {
    fn node(&self) -> Node;

    /// What a [`Change`] can reach inside it.
    fn parts(&mut self) -> Parts<'_> {
        Parts::None
    }
}

/// Lists a struct's fields in file order. The pattern names every field, so one that is added to
/// the struct and forgotten here does not compile. `always` fields are written even at their default.
macro_rules! record {
    ($type:ident $name:literal, always $always:expr, { $($field:ident $(as $key:literal)?),+ } $(, not $skipped:ident)*) => {
        impl ToNode for $type {
            fn node(&self) -> Node {
                let Self { $($field,)+ $($skipped: _,)* } = self;
                let default = Self::default();
                let always: &[&str] = &$always;
                let items = vec![$({
                    let key = [$($key,)? stringify!($field)][0];
                    let is_default = *$field == default.$field && !always.contains(&key);
                    Item { key: Some(key.to_owned()), value: $field.node(), is_default }
                }),+];
                Node::Group(Group { name: $name, shape: Shape::Record, items })
            }

            fn parts(&mut self) -> Parts<'_> {
                Parts::Fields(vec![$(([$($key,)? stringify!($field)][0], &mut self.$field as &mut dyn Part)),+])
            }
        }
    };
}

record!(Preset "Preset", always ["format"], {
    format, title, notes, view, source_mistakes, unknowns, recorded, clear, clear_depth, keep, srgb, camera, cameras,
    values, size, samples, buffers, textures, targets, shaders, draws, steps, exercise, embedded
}, not files, not assets);
record!(Camera "", always [], { eye, target, up, fov, orthographic, near, far });
record!(Buffer "", always ["name", "data"], { name, types, data });
record!(Texture "", always ["name", "image"], {
    name, image, format, shape, levels, min_filter, mag_filter, wrap_s, wrap_t, mipmaps, flip
});
record!(Target "", always ["name"], {
    name, format, shape, size, clear, clear_depth, keep, samples, min_filter, mag_filter, wrap_s, wrap_t, mipmaps
});
record!(Draw "", always [], {
    name, target, more_targets, layer, clear, copy, vertex, tess_control, tess_evaluation, geometry, fragment, compute,
    groups, wrappers, attributes, indices, mode, first, count, instances, transform_feedback, camera, model, uniforms,
    samplers, blocks, state, allow
});
record!(Clear "", always [], { color, depth, stencil });
record!(Blit "", always [], { from, layer, color, depth, stencil, filter });
record!(TransformFeedback "", always ["outputs", "buffers"], { outputs, buffers });
record!(BlockSource "", always ["buffer"], { buffer, offset });
record!(Sampler "", always [], { min_filter, mag_filter, wrap_s, wrap_t, wrap_r, border, compare });
record!(Unknown "", always ["affects", "what"], { affects, what });
record!(Wrappers "", always [], { vertex, fragment });
record!(Attribute "", always ["buffer", "size"], {
    name, location, buffer, size, component as "type", normalized, integer, stride, offset,
    divisor, column, enabled, constant
});
record!(Indices "", always ["buffer", "type"], { buffer, index_type as "type", offset, restart, base_vertex });
record!(Model "", always [], { scale, rotate, spin, translate });
record!(State "", always [], {
    depth, depth_write, cull, front, blend, wireframe, stencil, stencil_back, color_write, color_mask, viewport, scissor,
    polygon_offset, depth_range, clip_distances, rasterizer_discard
});
record!(Stencil "", always [], { func, reference, mask, fail, depth_fail, pass, write_mask });
record!(Blend "", always [], {
    source, destination, equation, source_alpha, destination_alpha, equation_alpha, color
});
record!(Step "", always [], { title, notes, changes, point, view, predict, task as "try", expect, edits });
record!(StoredView "", always [], { layout, space, orbit, arrows, draw, vertex, pixel, call });
record!(Prediction "", always ["question", "choices", "answer"], { question, choices, answer, why });
record!(Task "", always ["text"], { text, until, then });
record!(Exercise "", always [], { hints, locked, checks, reset, solution, goal });
record!(Checks "", always [], {
    sizes, times, orbits, inputs, tolerance, outputs, most_bytes, most_draws, no_problems, points
});

macro_rules! atoms {
    ($($type:ty),+) => {$(
        impl ToNode for $type {
            fn node(&self) -> Node {
                Node::Atom(self.to_string())
            }
        }
    )+};
}

atoms!(bool, u32, i64, Real);

impl<T: Choice> ToNode for T {
    fn node(&self) -> Node {
        Node::Atom(format!("{self:?}"))
    }
}

impl ToNode for Text {
    fn node(&self) -> Node {
        Node::Text(self.clone())
    }
}

impl ToNode for String {
    fn node(&self) -> Node {
        Node::Text(self.into())
    }
}

impl ToNode for Rgba {
    fn node(&self) -> Node {
        self.0.node()
    }
}

/// Lists the variants that hold values, which are written as `Name(values)`. Any other is written as its name.
macro_rules! variants {
    ($type:ident { $($variant:ident($($value:ident),+)),* }) => {
        impl ToNode for $type {
            fn node(&self) -> Node {
                $(if let Self::$variant($($value),+) = self {
                    return Node::tuple(stringify!($variant), [$($value.node()),+]);
                })*
                Node::Atom(format!("{self:?}"))
            }
        }
    };
}
variants!(Data { Numbers(text), Vertices(of), Indices(of), Normals(of), Tangents(of), Colors(of), File(path), Zeros(bytes), Previous(name) });
variants!(Source { Text(glsl), File(path), Shared(name) });
variants!(Image { File(path), Cube(paths), Layers(paths), Buffer(name, width) });
variants!(TextureShape { Array(layers), Volume(depth) });
variants!(Uniform {
    Value(numbers), Texture(name), Previous(name), Depth(name), SizeOf(name), Shared(name), Camera(name, source)
});
variants!(Variation { Range(low, high) });
variants!(Point { Field(at), Line(at, line), Bytes(buffer, start, length) });
variants!(Until { Changed(at), Is(at, value), Space(space) });
variants!(Aspect {});
variants!(LayoutKind {});
variants!(Space {});

impl ToNode for Geometry {
    fn node(&self) -> Node {
        match self {
            Self::Shape(shape, None) => shape.node(),
            Self::Shape(shape, Some(detail)) => Node::tuple("Detail", [shape.node(), detail.node()]),
            Self::File(path) => Node::tuple("File", [path.node()]),
        }
    }
}

impl ToNode for Value {
    fn node(&self) -> Node {
        Node::Atom(self.0.to_string())
    }
}

impl ToNode for Change {
    fn node(&self) -> Node {
        let (name, values) = match self {
            Self::Set(_, value) => ("Set", vec![value.node()]),
            Self::Add(_, value) => ("Add", vec![value.node()]),
            Self::Insert(_, value) => ("Insert", vec![value.node()]),
            Self::Remove(_) => ("Remove", Vec::new()),
            Self::Replace(_, old, new) => ("Replace", vec![old.node(), new.node()]),
        };
        Node::tuple(name, [Node::Text(self.address().into())].into_iter().chain(values))
    }
}

impl<T: ToNode> ToNode for Option<T> {
    fn node(&self) -> Node {
        self.as_ref().map_or(Node::Absent, T::node)
    }

    fn parts(&mut self) -> Parts<'_> {
        self.as_mut().map_or(Parts::None, T::parts)
    }
}

impl<T: ToNode, const N: usize> ToNode for [T; N] {
    fn node(&self) -> Node {
        Node::tuple("", self.iter().map(T::node))
    }
}

impl<T: ToNode + DeserializeOwned> ToNode for Vec<T> {
    fn parts(&mut self) -> Parts<'_> {
        Parts::List(self)
    }

    fn node(&self) -> Node {
        Node::group("", Shape::List, self.iter().map(T::node))
    }
}

impl<T: ToNode + DeserializeOwned> ToNode for BTreeMap<String, T> {
    fn parts(&mut self) -> Parts<'_> {
        Parts::Map(self)
    }

    fn node(&self) -> Node {
        let item = |(key, value): (&String, &T)| Item {
            key: Some(key.clone()),
            value: value.node(),
            is_default: false,
        };
        Node::Group(Group { name: "", shape: Shape::Map, items: self.iter().map(item).collect() })
    }
}
