//! PLY: a header that describes its own rows, which follow as text or as bytes in either order.

mod header;
mod rows;

use glam::DVec3;
use header::{Encoding, Header, Kind, Role};
use rows::{Binary, Piece, RESTART};

use super::{
    Effect, Map, MapImage, MapTexture, Material, Report, UV,
    builder::{Builder, Paint, check_size},
    far, places_of,
    text::{self, Cursor},
};
use crate::mesh::Result;

/// How many binary rows are read between two reports.
const STEP_ROWS: usize = 1 << 16;

pub fn read(bytes: Vec<u8>, report: &Report<'_>) -> Result<Builder> {
    let bytes = text::plain(bytes);
    let header = Header::read(&bytes)?;
    check_size(header.vertex_count(), 0)?;
    let read = |origin| match header.encoding {
        Encoding::Text => read_text(&bytes, &header, origin, report),
        _ => Ok(vec![read_binary(&bytes, &header, origin, report)?]),
    };
    let (mut pieces, origin) = far::read_precisely(read, |pieces| {
        Box::new(pieces.iter().flat_map(|piece| places_of(&piece.vertices)))
    })?;
    drop(bytes);

    let mut builder = Builder::new(Vec::with_capacity(header.vertex_count()), origin);
    builder.has_uvs = header.vertices().is_some_and(|element| element.has(Role::Number(UV)));
    for piece in &mut pieces {
        builder.vertices.extend(std::mem::take(&mut piece.vertices));
        builder.colors.extend(std::mem::take(&mut piece.colors));
    }
    builder.notes.extend(header.elements.iter().filter_map(header::Element::note));
    builder.materials.extend(header.textures.into_iter().map(material));
    let colors = builder.colors.clone();
    if !colors.is_empty()
        && header.elements.iter().any(|element| element.kind == Kind::Face && element.has(Role::Channel(0)))
    {
        builder.notes.insert("its faces' colours, since its vertices have their own".to_owned());
    }
    pieces.into_iter().try_for_each(|piece| add_faces(&mut builder, piece, &colors))?;
    Ok(builder)
}

/// PLY has only textures, so each is named for its file.
fn material(path: String) -> Material {
    let name = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default().to_owned();
    let texture = MapTexture::of(MapImage::Beside(path));
    let map = Map { name: "base_color".to_owned(), effect: Effect::Color, texture, fits_uvs: true };
    Material { name, maps: vec![map], stand_in: None }
}

fn read_binary(bytes: &[u8], header: &Header, origin: DVec3, report: &Report<'_>) -> Result<Piece> {
    let mut values = Binary { bytes, at: header.end, is_big_endian: header.encoding == Encoding::BigEndian };
    let (mut piece, vertices) = (Piece::new(origin), header.vertex_count());
    for element in &header.elements {
        for row in 0..element.rows {
            if row % STEP_ROWS == 0 {
                report(0.8 * values.at as f32 / bytes.len() as f32)?;
            }
            piece.add_row(element, &mut values, vertices)?;
        }
    }
    Ok(piece)
}

/// Each row is a line, so counting lines tells a piece which rows it has.
fn read_text(text: &[u8], header: &Header, origin: DVec3, report: &Report<'_>) -> Result<Vec<Piece>> {
    let (ranges, vertices) = (text::pieces(text, header.end), header.vertex_count());
    let cursor = |piece: usize| Cursor::new(text, ranges[piece].clone());
    let count_rows = |piece| {
        let (mut cursor, mut rows) = (cursor(piece), 0);
        while to_row(&mut cursor) {
            rows += 1;
            cursor.next_line();
        }
        rows
    };
    let firsts = running_totals(text::each(ranges.len(), count_rows));
    let starts = running_totals(header.elements.iter().map(|element| element.rows));
    let element_of = |row: usize| starts.partition_point(|&start| start <= row) - 1;

    let pieces = text::read_each(ranges.len(), report, |nth| {
        let (mut cursor, mut piece, mut row) = (cursor(nth), Piece::new(origin), firsts[nth]);
        while to_row(&mut cursor)
            && let Some(element) = header.elements.get(element_of(row))
        {
            piece.add_row(element, &mut cursor, vertices)?;
            cursor.next_line();
            row += 1;
        }
        Ok(piece)
    })?;
    let (rows, short) = (firsts[ranges.len()], element_of(firsts[ranges.len()]));
    match header.elements.get(short) {
        Some(header::Element { name, rows: wanted, .. }) => {
            let cause =
                format!("there are only {} of the header's {wanted} `{name}` rows", rows - starts[short]);
            Err(Cursor::new(text, text.len()..text.len()).fault(&cause))
        }
        None => Ok(pieces),
    }
}

/// Passes blank lines, and says whether there is another row.
fn to_row(cursor: &mut Cursor<'_>) -> bool {
    while !cursor.has_word() && !cursor.is_done() {
        cursor.next_line();
    }
    !cursor.is_done()
}

/// From 0 to the sum of all.
fn running_totals(counts: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut totals = vec![0];
    counts.into_iter().for_each(|count| totals.push(totals[totals.len() - 1] + count));
    totals
}

fn add_faces(builder: &mut Builder, mut piece: Piece, colors: &[[u8; 4]]) -> Result<()> {
    let (mut rest, mut uvs) = (&mut piece.corners[..], piece.uvs.as_chunks::<2>().0.iter());
    for face in &piece.faces {
        let corners = rest.split_off_mut(..face.corners as usize).unwrap_or_default();
        // Colours of the vertices are finer than those of the faces.
        if face.has_uvs || (face.color.is_some() && colors.is_empty()) {
            for corner in corners.iter_mut() {
                let mut vertex = builder.vertices[*corner as usize];
                if let Some(uv) = face.has_uvs.then(|| uvs.next()).flatten() {
                    vertex[UV..].copy_from_slice(uv);
                    builder.has_uvs = true;
                }
                *corner =
                    builder.variant(*corner, vertex, colors.get(*corner as usize).copied().or(face.color));
            }
        }
        let material = Some(usize::from(face.texture)).filter(|&nth| nth < builder.materials.len());
        builder.paint(Paint { material, group: material });
        match face.kind {
            Kind::Strips => corners.split(|&corner| corner == RESTART).for_each(|strip| builder.strip(strip)),
            _ => builder.face(corners)?,
        }
    }
    Ok(())
}
