//! Wavefront OBJ: lists of positions, UVs and normals, and faces whose corners pick one of each.

mod cut;
mod materials;
mod statements;

use std::collections::BTreeSet;

use glam::{DVec3, Vec2, Vec3};
use materials::Materials;
use statements::{ABSENT, Counts, Element, Piece};

use super::{
    NORMAL, Report, SideFile, UV,
    builder::{Builder, NO_COLOR, check_size},
    channel, far, listed, text, vertex_at,
};
use crate::mesh::Result;

pub fn read(bytes: Vec<u8>, side: &mut SideFile<'_>, report: &Report<'_>) -> Result<Builder> {
    let text = text::plain(bytes);
    let (mut pieces, origin) = far::read_precisely(
        |origin| read_pieces(&text, origin, report),
        |pieces| Box::new(pieces.iter().flat_map(|piece| &piece.positions).copied().map(Vec3::from)),
    )?;
    let cut = cut::in_text(&text, &pieces);
    drop(text);

    let positions = pieces.iter().map(|piece| piece.positions.len()).sum();
    let mut builder = Builder::new(Vec::with_capacity(positions), origin);
    let colors_go_to = if pieces.iter().flat_map(|piece| &piece.colors).flatten().any(|&level| level > 1.5) {
        255.0
    } else {
        1.0
    };
    let (mut uvs, mut normals) = (Vec::new(), Vec::new());
    for piece in &mut pieces {
        if !piece.colors.is_empty() {
            builder.colors.resize(builder.vertices.len(), NO_COLOR);
            let bytes = piece.colors.iter().map(|color| color.map(|level| channel(level / colors_go_to)));
            builder.colors.extend(bytes.map(|[red, green, blue]| [red, green, blue, 255]));
        }
        builder.vertices.extend(std::mem::take(&mut piece.positions).into_iter().map(vertex_at));
        uvs.extend(std::mem::take(&mut piece.uvs));
        normals.extend(std::mem::take(&mut piece.normals));
    }
    if pieces.iter().all(|piece| piece.corners.is_empty()) {
        if !uvs.is_empty() || ![0, positions].contains(&normals.len()) {
            return Err("it has UVs or normals for faces, but no face, so it may be cut short".into());
        }
        // A point cloud pairs its normals with its positions by their order.
        let pairs = builder.vertices.iter_mut().zip(&normals);
        pairs.for_each(|(vertex, normal)| vertex[NORMAL..UV].copy_from_slice(normal));
    }
    let libraries = pieces.iter().flat_map(|piece| &piece.libraries);
    let materials = Materials::read(libraries, side, &mut builder);
    if !builder.colors.is_empty() {
        // The vertices' colours have taken the place of the materials'.
        builder.materials.iter_mut().for_each(|material| material.stand_in = None);
    }
    note_unread(&mut builder, &pieces);
    add_faces(&mut builder, pieces, &uvs, &normals, &materials)?;
    let cut = cut.or_else(|| cut::in_mesh(&builder, positions));
    builder.notes.extend(cut);
    Ok(builder)
}

/// A negative index counts back from its own line, so each piece must know what comes before it.
fn read_pieces(text: &[u8], origin: DVec3, report: &Report<'_>) -> Result<Vec<Piece>> {
    let ranges = text::pieces(text, 0);
    let cursor = |piece: usize| text::Cursor::new(text, ranges[piece].clone());
    let mut before = vec![Counts::default()];
    for counts in text::each(ranges.len(), |piece| statements::count(cursor(piece))) {
        before.push([0, 1, 2].map(|list| before[before.len() - 1][list] + counts[list]));
    }
    let total = before[ranges.len()];
    check_size(total[0], 0)?;
    text::read_each(ranges.len(), report, |piece| Piece::read(cursor(piece), origin, before[piece], total))
}

fn note_unread(builder: &mut Builder, pieces: &[Piece]) {
    let mut unknown = BTreeSet::new();
    for word in pieces.iter().flat_map(|piece| &piece.unread) {
        let note = match word.as_slice() {
            b"o" | b"g" => "the names of its objects and groups",
            b"s" => "its smoothing groups",
            b"vt" => "the third numbers of its UVs",
            b"curv" | b"curv2" | b"surf" | b"vp" | b"cstype" | b"deg" | b"parm" | b"end" => {
                "its curves and free-form surfaces"
            }
            _ => {
                unknown.insert(String::from_utf8_lossy(word).into_owned());
                continue;
            }
        };
        builder.notes.insert(note.to_owned());
    }
    builder.notes.extend(listed("its lines that start with", &unknown));
}

fn add_faces(
    builder: &mut Builder,
    pieces: Vec<Piece>,
    uvs: &[[f32; 2]],
    normals: &[[f32; 3]],
    materials: &Materials,
) -> Result<()> {
    let vertex_colors = builder.colors.clone();
    let (mut color, mut uv_transform, mut indices) = (None, None, Vec::new());
    for piece in pieces {
        let mut corners = piece.corners.iter();
        for &element in &piece.elements {
            let count = match element {
                Element::Face(count) | Element::Line(count) | Element::Points(count) => count,
                Element::Material(name) => {
                    let material = materials.get(&piece.names[name as usize]);
                    builder.paint(material.paint);
                    (color, uv_transform) = (material.color(!uvs.is_empty()), material.uv_transform);
                    continue;
                }
            };
            indices.clear();
            for &[position, uv, normal] in corners.by_ref().take(count as usize) {
                let mut vertex = builder.vertices[position as usize];
                vertex[NORMAL..UV].copy_from_slice(normals.get(normal as usize).unwrap_or(&[0.0; 3]));
                let written = uvs.get(uv as usize).copied().map_or(Vec2::ZERO, Vec2::from);
                let laid = uv_transform.map_or(written, |transform| transform.transform_point2(written));
                laid.write_to_slice(&mut vertex[UV..]);
                builder.has_uvs |= uv != ABSENT;
                indices.push(builder.variant(
                    position,
                    vertex,
                    vertex_colors.get(position as usize).copied().or(color),
                ));
            }
            match element {
                Element::Face(_) => builder.face(&indices)?,
                Element::Line(_) => builder.line(&indices),
                _ => builder.has_points = true,
            }
        }
    }
    Ok(())
}
