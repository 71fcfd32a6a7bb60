//! Starter values for an input that no data is meant for yet, so that there is something to see and to change.

use super::fit::{Evidence, whole};
use crate::{
    explain::Fix,
    glsl::{Input, Scalar},
    preset::{Attribute, Buffer, Component, Data, Draw, Preset, Real, Rgba},
    vertex::{Pointer, Rows},
};

/// Nobody edits more rows than this by hand, so such a draw gets one constant.
const MOST_ROWS: usize = 4096;

/// How many vertices a draw with no data at all is given.
const FIRST_ROWS: usize = 3;

/// What an input stands for, going by its name.
struct Kind {
    words: &'static [&'static str],
    headings: [&'static str; 4],
    /// These values repeat, for as many rows as there are.
    rows: &'static [[f64; 4]],
}

const XYZW: [&str; 4] = ["x", "y", "z", "w"];

const COLORS: Kind = Kind {
    words: &["col", "rgb", "tint"],
    headings: ["r", "g", "b", "a"],
    rows: &[[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 0.0, 1.0]],
};
/// Adding these moves nothing.
const ZEROS: Kind = Kind {
    words: &["offset", "shift", "move", "transl", "vel", "angle", "rot", "phase"],
    headings: XYZW,
    rows: &[[0.0; 4]],
};
/// Multiplying by these changes nothing.
const ONES: Kind = Kind { words: &["scale", "weight"], headings: XYZW, rows: &[[1.0; 4]] };

const TANGENTS: Kind =
    Kind { words: &["tangent"], headings: ["tx", "ty", "tz", "tw"], rows: &[[1.0, 0.0, 0.0, 1.0]] };

const KINDS: &[Kind] = &[
    COLORS,
    ZEROS,
    ONES,
    Kind {
        words: &["bitangent", "binorm"],
        headings: ["bx", "by", "bz", "bw"],
        rows: &[[0.0, 1.0, 0.0, 1.0]],
    },
    TANGENTS,
    Kind { words: &["norm"], headings: ["nx", "ny", "nz", "nw"], rows: &[[0.0, 0.0, 1.0, 0.0]] },
    Kind {
        words: &["pos", "vert", "corner"],
        headings: XYZW,
        rows: &[[0.0, 0.5, 0.0, 1.0], [-0.5, -0.5, 0.0, 1.0], [0.5, -0.5, 0.0, 1.0]],
    },
    Kind {
        words: &["uv", "tex", "coord"],
        headings: ["u", "v", "s", "t"],
        rows: &[[0.5, 1.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]],
    },
];

/// The new data of one input.
struct Starter {
    kind: &'static Kind,
    /// One for each column of a matrix. They have no buffer yet.
    attributes: Vec<Attribute>,
    /// A matrix is the identity.
    is_matrix: bool,
}

/// A column in the draw's own rows where that can be had, and otherwise a buffer of its own, or a constant.
pub fn values(
    evidence: &Evidence<'_>,
    index: usize,
    input: Option<&Input>,
    blanks: Vec<Attribute>,
) -> Option<Fix> {
    let (starter, preset) = (Starter::new(input, blanks)?, evidence.scene.preset());
    let draw = &preset.draws[index];
    if let Some(fix) = starter.as_tangents(preset, index) {
        return Some(fix);
    }
    let held = evidence.vertices_held(draw);
    let rows = match starter.is_matrix {
        true => whole(draw.instances).max(1),
        false => held.unwrap_or(FIRST_ROWS).max(evidence.vertices(draw).0.end),
    };
    if rows > MOST_ROWS {
        return Some(starter.as_constant(index));
    }
    starter.as_column(evidence, index).or_else(|| Some(starter.as_buffer(preset, index, rows)))
}

impl Starter {
    fn new(input: Option<&Input>, mut attributes: Vec<Attribute>) -> Option<Self> {
        let (name, size) = (attributes.first()?.label().to_lowercase(), attributes[0].size);
        let component = match input.map_or(Scalar::Float, |input| input.glsl_type.scalar) {
            Scalar::Float => Component::F32,
            Scalar::Int => Component::I32,
            Scalar::Uint => Component::U32,
            _ => return None,
        };
        attributes.iter_mut().for_each(|attribute| attribute.component = component);
        let named = KINDS.iter().find(|kind| kind.words.iter().any(|word| name.contains(word)));
        let kind = match (component, size) {
            (Component::F32, 1) => named.unwrap_or(&ONES),
            (Component::F32, 2) => named.unwrap_or(&ZEROS),
            (Component::F32, _) => named.unwrap_or(&COLORS),
            _ => &ZEROS,
        };
        Some(Self { kind, attributes, is_matrix: input.is_some_and(|input| input.glsl_type.columns > 1) })
    }

    fn element(&self, attribute: &Attribute, row: usize) -> [f64; 4] {
        match self.is_matrix {
            true => std::array::from_fn(|axis| f64::from(axis == attribute.column as usize)),
            false => self.kind.rows[row % self.kind.rows.len()],
        }
    }

    /// `x` and `y` are the position's, so others that go by them have their input's name.
    fn headings(&self) -> Vec<String> {
        let (name, size) = (self.attributes[0].label().replace(' ', ""), self.attributes[0].size as usize);
        let (name, is_plain) =
            (name.trim_start_matches("a_"), self.kind.headings == XYZW && self.kind.rows.len() == 1);
        let heading = |axis: &&str| match (is_plain, size) {
            (false, _) => axis.to_string(),
            (true, 1) => name.to_owned(),
            (true, _) => format!("{name}.{axis}"),
        };
        self.kind.headings[..size].iter().map(heading).collect()
    }

    fn words(&self, row: usize) -> Vec<String> {
        let numbers =
            |attribute: &Attribute| self.element(attribute, row).into_iter().take(attribute.size as usize);
        self.attributes.iter().flat_map(numbers).map(|number| Real(number).to_string()).collect()
    }

    /// The attributes, one after another from this byte of a row on, and the row's new length.
    fn placed(&self, buffer: &str, mut offset: i64) -> (Vec<Attribute>, i64) {
        let stride = offset + self.attributes.iter().map(|attribute| 4 * attribute.size).sum::<i64>();
        let place = |attribute: &Attribute| {
            offset += 4 * attribute.size;
            Attribute {
                buffer: buffer.to_owned(),
                stride,
                offset: offset - 4 * attribute.size,
                ..attribute.clone()
            }
        };
        (self.attributes.iter().map(place).collect(), stride)
    }

    fn as_column(&self, evidence: &Evidence<'_>, index: usize) -> Option<Fix> {
        let preset = evidence.scene.preset();
        let first = preset.draws[index]
            .attributes
            .iter()
            .find(|attribute| attribute.enabled && attribute.divisor == 0)?;
        let (buffer, numbers) = evidence.numbers(first).filter(|_| self.attributes.len() == 1)?;
        let row_bytes = Pointer::new(first).ok()?.stride_bytes;
        let (rows, width) = (Rows::new(numbers, Some(row_bytes)), numbers.number_at(row_bytes));
        // Every reader must step by whole rows, so that only its stride has to change.
        let steps_by_rows = |attribute: &Attribute| {
            Pointer::new(attribute).is_ok_and(|pointer| {
                pointer.stride_bytes == row_bytes && pointer.bytes_of(0).end <= row_bytes
            })
        };
        let can_follow = |draw: &Draw| {
            draw.attributes.iter().filter(|attribute| attribute.buffer == first.buffer).all(steps_by_rows)
                && draw.indices.as_ref().is_none_or(|indices| indices.buffer != first.buffer)
        };
        let is_table = numbers.text().is_some()
            && numbers.byte_offset(width) == row_bytes
            && row_bytes.is_multiple_of(4)
            && width.is_multiple_of(numbers.types().len())
            && (1..=MOST_ROWS).contains(&rows.count())
            && (0..rows.count()).all(|row| rows.row(row).len() == width);
        if !is_table || preset.holds_texels(&first.buffer) || !preset.draws.iter().all(can_follow) {
            return None;
        }
        let (name, size) = (first.buffer.clone(), self.attributes[0].size as usize);
        let text = rows.widened(&self.headings(), |row| self.words(row));
        let mut types: Vec<Component> = (0..width).map(|number| numbers.component(number)).collect();
        types.extend(vec![self.attributes[0].component; size]);
        if types.iter().all(|&other| other == types[0]) {
            types.truncate(1);
        }
        let (new, stride) = self.placed(&name, row_bytes as i64);
        Some(Fix::new(format!("Add starter values to `{name}`"), move |preset| {
            (preset.buffers[buffer].data, preset.buffers[buffer].types) =
                (Data::Numbers(text.clone()), types.clone());
            let readers = preset.draws.iter_mut().flat_map(|draw| &mut draw.attributes);
            readers
                .filter(|attribute| attribute.buffer == name)
                .for_each(|attribute| attribute.stride = stride);
            preset.draws[index].attributes.extend(new.iter().cloned());
        }))
    }

    /// A shape or a mesh has real tangents.
    fn as_tangents(&self, preset: &Preset, index: usize) -> Option<Fix> {
        (self.kind.words == TANGENTS.words && !self.is_matrix).then_some(())?;
        let mut read =
            preset.draws[index].attributes.iter().filter_map(|row| preset.buffer_index(&row.buffer));
        let geometry = read.find_map(|buffer| preset.buffers[buffer].data.geometry())?;
        let data = Data::Tangents(geometry.clone());
        let held = preset.buffers.iter().find(|buffer| buffer.data == data).map(|buffer| buffer.name.clone());
        let name = held.clone().unwrap_or_else(|| preset.free_buffer_name("tangents"));
        let buffer = held.is_none().then(|| Buffer { name: name.clone(), data, ..Buffer::default() });
        let attribute = Attribute { buffer: name, stride: 16, ..self.attributes[0].clone() };
        Some(Fix::new(format!("Read the tangents of `{}`", geometry.label()), move |preset| {
            preset.buffers.extend(buffer.clone());
            preset.draws[index].attributes.push(attribute.clone());
        }))
    }

    fn as_buffer(&self, preset: &Preset, index: usize, rows: usize) -> Fix {
        let input = self.attributes[0].name.as_deref().unwrap_or("values");
        let name = preset.free_buffer_name(input.strip_prefix("a_").unwrap_or(input));
        let text: String = (0..rows).map(|row| self.words(row).join(", ") + ",\n").collect();
        let buffer = Buffer {
            name: name.clone(),
            types: vec![self.attributes[0].component],
            data: Data::Numbers(text.into()),
        };
        let (mut new, _) = self.placed(&name, 0);
        new.iter_mut().for_each(|attribute| attribute.divisor = self.is_matrix.into());
        Fix::new(format!("Add a buffer `{name}` of starter values"), move |preset| {
            preset.buffers.push(buffer.clone());
            preset.draws[index].attributes.extend(new.iter().cloned());
        })
    }

    fn as_constant(&self, index: usize) -> Fix {
        let constant = |attribute: &Attribute| Attribute {
            enabled: false,
            constant: Rgba(self.element(attribute, 0).map(Real)),
            ..attribute.clone()
        };
        let new: Vec<Attribute> = self.attributes.iter().map(constant).collect();
        Fix::draw("Give it one starter value for all vertices", index, move |draw| {
            draw.attributes.extend(new.iter().cloned());
        })
    }
}
