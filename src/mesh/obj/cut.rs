//! OBJ has no counts and no last word, so a file that was cut short still reads. These are the signs of that.

use super::statements::{ABSENT, Element, Piece};
use crate::mesh::builder::Builder;

/// An exporter's own counts stand within so many bytes of the start.
const HEAD_BYTES: usize = 2048;

/// A note, if the file says that it has more faces, or stops in one.
pub fn in_text(text: &[u8], pieces: &[Piece]) -> Option<String> {
    let faces = || {
        pieces.iter().flat_map(|piece| &piece.elements).filter_map(|element| match element {
            Element::Face(corners) => Some(*corners),
            _ => None,
        })
    };
    if let Some(stated) = stated_faces(text)
        && let missing @ 1.. = stated.saturating_sub(faces().count())
    {
        return Some(format!("{missing} of the {stated} faces that its comment counts; it may be cut short"));
    }
    // A last line with no end is common, and matters only where the face on it could well have gone on.
    let last_line = text.rsplit(|byte| matches!(byte, b'\n' | b'\r')).next()?;
    last_line.last().filter(|byte| byte.is_ascii_digit() && last_line.starts_with(b"f "))?;
    let corner = pieces.last()?.corners.last()?;
    let list = corner.iter().rposition(|&index| index != ABSENT)?;
    let count: usize =
        pieces.iter().map(|piece| [piece.positions.len(), piece.uvs.len(), piece.normals.len()][list]).sum();
    let (last, fewest_before) = (faces().next_back()?, faces().rev().skip(1).min().unwrap_or(0));
    (10 * (corner[list] as usize + 1) <= count || last < fewest_before).then(|| {
        "the end of its last face, if it has more; that line has no end, so it may be cut short".into()
    })
}

/// Exporters write positions in the order in which faces use them, so a cut leaves the last ones over.
pub fn in_mesh(builder: &Builder, positions: usize) -> Option<String> {
    let unused = builder.unasked().filter(|is_unused| *is_unused).count();
    (unused > positions / 20 || builder.unasked().nth(positions.checked_sub(1)?)?)
        .then(|| format!("{unused} of its {positions} positions, which no face uses; it may be cut short"))
}

/// From `# Faces: 12`, `# face count = 12` or `# 12 faces`, among the comments that the file starts with.
fn stated_faces(text: &[u8]) -> Option<usize> {
    let head = String::from_utf8_lossy(&text[..text.len().min(HEAD_BYTES)]).to_lowercase();
    let mut comments = head.lines().take_while(|line| line.starts_with('#') || line.trim().is_empty());
    comments.find_map(|line| {
        let words = line.split(['#', ':', '=', ' ', '\t']).filter(|word| !word.is_empty());
        match words.collect::<Vec<_>>()[..] {
            ["faces", count] | ["face", "count", count] | [count, "faces"] => count.parse().ok(),
            _ => None,
        }
    })
}
