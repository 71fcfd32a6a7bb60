//! A PLY file's header: which elements follow, and what each of their rows holds.

use std::collections::BTreeSet;

use crate::{
    mesh::{NORMAL, POSITION, Result, UV, listed, portable, text::Cursor},
    preset::Component,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    pub textures: Vec<String>,
    /// Where the rows start.
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vertex,
    Face,
    Strips,
    Edge,
    Other,
}

pub struct Element {
    pub name: String,
    pub kind: Kind,
    pub rows: usize,
    pub properties: Vec<Property>,
    /// The names of those that have no role.
    unread: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub struct Property {
    /// The type of a list's length.
    pub list: Option<Component>,
    pub component: Component,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// This number of a vertex.
    Number(usize),
    Channel(usize),
    Corners,
    CornerUvs,
    /// Which of the header's textures a face has.
    Texture,
    Unused,
}

impl Element {
    pub fn has(&self, role: Role) -> bool {
        self.properties.iter().any(|property| property.role == role)
    }

    /// What of it is left out.
    pub fn note(&self) -> Option<String> {
        match self.kind {
            Kind::Other => Some(format!("its `{}` rows", self.name)),
            _ => listed(&format!("its `{}` rows'", self.name), &self.unread),
        }
    }
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let cursor = &mut Cursor::new(bytes, 0..bytes.len());
        if !cursor.word().eq_ignore_ascii_case(b"ply") {
            return Err("line 1: a PLY file starts with `ply`, and this does not".into());
        }
        let mut header =
            Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), end: 0 };
        loop {
            cursor.next_line();
            if cursor.is_done() {
                return Err(cursor.fault("the header has no `end_header`"));
            }
            match cursor.word() {
                b"format" => header.encoding = encoding(cursor)?,
                b"element" => header.elements.push(element(cursor)?),
                b"property" => {
                    let element = header.elements.last_mut();
                    let element =
                        element.ok_or_else(|| cursor.fault("this property comes before any element"))?;
                    let (name, property) = property(cursor, element.kind)?;
                    element.unread.extend((property.role == Role::Unused).then_some(name));
                    element.properties.push(property);
                }
                b"comment" if cursor.word().eq_ignore_ascii_case(b"TextureFile") => {
                    header.textures.push(portable(&cursor.rest_of_line()));
                }
                b"end_header" => break,
                _ => {}
            }
        }
        cursor.next_line();
        // Rows of nothing take neither bytes nor lines.
        header.elements.retain(|element| element.rows > 0 && !element.properties.is_empty());
        match header.vertices() {
            Some(row) if row.has(Role::Number(0)) && row.has(Role::Number(1)) => {
                Ok(Self { end: cursor.at, ..header })
            }
            Some(_) => Err("its vertices have no `x` and `y`".into()),
            None => Err("it has no vertices".into()),
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices().map_or(0, |element| element.rows)
    }

    pub fn vertices(&self) -> Option<&Element> {
        self.elements.iter().find(|element| element.kind == Kind::Vertex)
    }
}

fn encoding(cursor: &mut Cursor<'_>) -> Result<Encoding> {
    match (cursor.at, cursor.word()) {
        (_, b"ascii") => Ok(Encoding::Text),
        (_, b"binary_little_endian") => Ok(Encoding::LittleEndian),
        (_, b"binary_big_endian") => Ok(Encoding::BigEndian),
        (start, _) => Err(cursor.expected("`ascii`, `binary_little_endian` or `binary_big_endian`", start)),
    }
}

fn element(cursor: &mut Cursor<'_>) -> Result<Element> {
    let name = String::from_utf8_lossy(cursor.word()).into_owned();
    let kind = match name.as_str() {
        "vertex" => Kind::Vertex,
        "face" => Kind::Face,
        "tristrips" => Kind::Strips,
        "edge" => Kind::Edge,
        _ => Kind::Other,
    };
    let start = cursor.at;
    let rows = str::from_utf8(cursor.word()).ok().and_then(|word| word.parse::<u32>().ok());
    let rows = rows.ok_or_else(|| cursor.expected("a count", start))? as usize;
    Ok(Element { name, kind, rows, properties: Vec::new(), unread: BTreeSet::new() })
}

fn property(cursor: &mut Cursor<'_>, kind: Kind) -> Result<(String, Property)> {
    let start = cursor.at;
    let list = if cursor.word() == b"list" {
        Some(component(cursor)?)
    } else {
        cursor.at = start;
        None
    };
    let component = component(cursor)?;
    let written = String::from_utf8_lossy(cursor.word()).into_owned();
    let name = written.to_lowercase();
    let role = match (kind, list, name.trim_start_matches("diffuse_").trim_start_matches("texture_")) {
        (Kind::Vertex, None, "x") => Role::Number(POSITION),
        (Kind::Vertex, None, "y") => Role::Number(POSITION + 1),
        (Kind::Vertex, None, "z") => Role::Number(POSITION + 2),
        (Kind::Vertex, None, "nx" | "normal_x") => Role::Number(NORMAL),
        (Kind::Vertex, None, "ny" | "normal_y") => Role::Number(NORMAL + 1),
        (Kind::Vertex, None, "nz" | "normal_z") => Role::Number(NORMAL + 2),
        (Kind::Vertex, None, "s" | "u") => Role::Number(UV),
        (Kind::Vertex, None, "t" | "v") => Role::Number(UV + 1),
        (Kind::Vertex | Kind::Face, None, "red" | "r") => Role::Channel(0),
        (Kind::Vertex | Kind::Face, None, "green" | "g") => Role::Channel(1),
        (Kind::Vertex | Kind::Face, None, "blue" | "b") => Role::Channel(2),
        (Kind::Vertex | Kind::Face, None, "alpha" | "a") => Role::Channel(3),
        (Kind::Face | Kind::Strips, Some(_), "vertex_indices" | "vertex_index") => Role::Corners,
        (Kind::Edge, None, "vertex1" | "vertex2") => Role::Corners,
        (Kind::Face, Some(_), "texcoord") => Role::CornerUvs,
        (Kind::Face, None, "texnumber") => Role::Texture,
        _ => Role::Unused,
    };
    Ok((written, Property { list, component, role }))
}

fn component(cursor: &mut Cursor<'_>) -> Result<Component> {
    let start = cursor.at;
    Ok(match cursor.word() {
        b"char" | b"int8" => Component::I8,
        b"uchar" | b"uint8" => Component::U8,
        b"short" | b"int16" => Component::I16,
        b"ushort" | b"uint16" => Component::U16,
        b"int" | b"int32" => Component::I32,
        b"uint" | b"uint32" => Component::U32,
        b"float" | b"float32" => Component::F32,
        b"double" | b"float64" => Component::F64,
        _ => return Err(cursor.expected("a type such as `float` or `uchar`", start)),
    })
}
