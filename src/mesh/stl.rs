//! STL: loose triangles, as text or in records of 50 bytes.

use glam::{DVec3, Vec3};

use super::{
    NORMAL, Report, Result, Vertex,
    builder::{Builder, check_size},
    far, places_of,
    text::{self, Cursor},
    vertex_at,
};

const HEADER: usize = 84;
const RECORD: usize = 50;

pub fn read(bytes: Vec<u8>, report: &Report<'_>) -> Result<Builder> {
    // Many binary files start with "solid" too, but a count below 16 million has a zero byte.
    let is_text =
        encoding_rs::Encoding::for_bom(&bytes).is_some() || !bytes.iter().take(HEADER).any(|&byte| byte == 0);
    let ((mut vertices, has_colors), origin) = if is_text {
        let text = text::plain(bytes);
        far::read_precisely(|origin| read_text(&text, origin, report), |(read, _)| Box::new(places_of(read)))?
    } else {
        (read_binary(&bytes)?, DVec3::ZERO)
    };
    // The stored normal is often zero or stale, and the format says that the winding gives the same.
    for triangle in vertices.chunks_exact_mut(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from_slice(&triangle[corner]).as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Z).as_vec3();
        triangle.iter_mut().for_each(|vertex| normal.write_to_slice(&mut vertex[NORMAL..]));
    }
    let count = vertices.len() as u32;
    let mut builder = Builder::new(vertices, origin);
    builder.notes.extend(has_colors.then(|| "its colours".to_owned()));
    (0..count).step_by(3).try_for_each(|first| builder.face(&[first, first + 1, first + 2]))?;
    Ok(builder)
}

/// The vertices, and whether the file has colours.
type Read = (Vec<Vertex>, bool);

fn read_binary(bytes: &[u8]) -> Result<Read> {
    let ends =
        |place: String| format!("byte {}: the file ends {place}, so it is cut short", bytes.len()).into();
    let Some((&[.., a, b, c, d], records)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(ends("in its header".to_owned()));
    };
    let (records, _) = records.as_chunks::<RECORD>();
    let count = match u32::from_le_bytes([a, b, c, d]) as usize {
        // A program that writes as it goes may never come back to the count.
        0 => records.len(),
        count if count > records.len() => {
            return Err(ends(format!("after {} of {count} triangles", records.len())));
        }
        count => count,
    };
    check_size(3 * count, 0)?;
    let corners = records[..count].iter().flat_map(|record| record[12..48].as_chunks::<12>().0);
    let number = |corner: &[u8; 12], axis: usize| f32::from_le_bytes(corner.as_chunks().0[axis]);
    let mut vertices = Vec::with_capacity(3 * count);
    vertices.extend(corners.map(|corner| vertex_at([0, 1, 2].map(|axis| number(corner, axis)))));
    // Some programs keep a colour in the two spare bytes, and others pad them with spaces.
    Ok((vertices, records[..count].iter().any(|record| !matches!(record, [.., 0, 0] | [.., b' ', b' ']))))
}

fn read_text(text: &[u8], origin: DVec3, report: &Report<'_>) -> Result<Read> {
    let (mut cursor, mut vertices) = (Cursor::new(text, 0..text.len()), Vec::new());
    let (mut corners, mut is_open, mut has_colors) = (0, false, false);
    while !cursor.is_done() {
        let (start, word) = (cursor.at, cursor.word());
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        match () {
            () if word.is_empty() => cursor.next_line(),
            () if is("solid") || is("endsolid") => {
                is_open = is("solid");
                cursor.next_line();
            }
            () if !is_open => return Err(cursor.expected("`solid`", start)),
            () if is("vertex") => {
                vertices.push(vertex_at(cursor.position(origin)?));
                corners += 1;
                if vertices.len() % 100_000 == 0 {
                    report(0.8 * cursor.at as f32 / text.len() as f32)?;
                }
            }
            () if is("normal") => (0..3).try_for_each(|_| cursor.real().map(drop))?,
            () if is("endfacet") => match std::mem::take(&mut corners) {
                0 | 3 => {}
                count => return Err(cursor.fault(&format!("this facet has {count} corners, not 3"))),
            },
            () if is("color") => {
                has_colors = true;
                cursor.next_line();
            }
            () if ["facet", "outer", "loop", "endloop"].into_iter().any(is) => {}
            () => return Err(cursor.expected("`facet`, `vertex` or another word of STL", start)),
        }
    }
    if is_open || corners > 0 {
        return Err(cursor.fault("`endfacet` or `endsolid` is missing"));
    }
    Ok((vertices, has_colors))
}
