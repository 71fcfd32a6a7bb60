//! The lines of one piece of an OBJ file.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::{
    mesh::{Result, text::Cursor},
    preset::LoadError,
};

/// Positions, UVs and normals, in the order in which a corner names them.
pub type Counts = [usize; 3];

const LISTS: [&str; 3] = ["position", "UV", "normal"];

/// In place of a UV or a normal that a corner does not name.
pub const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Element {
    /// A face, a line and points each take so many of the piece's corners.
    Face(u32),
    Line(u32),
    Points(u32),
    /// One of the piece's names.
    Material(u32),
}

#[derive(Default)]
pub struct Piece {
    pub positions: Vec<[f32; 3]>,
    /// The colour of each position, up to the last that has one.
    pub colors: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    /// Counted from 0 over the whole file, and known to exist.
    pub corners: Vec<[u32; 3]>,
    pub elements: Vec<Element>,
    pub names: Vec<String>,
    pub libraries: Vec<String>,
    /// The first words of the lines of which something is left out.
    pub unread: BTreeSet<Vec<u8>>,
}

pub fn count(mut cursor: Cursor<'_>) -> Counts {
    let mut counts = Counts::default();
    while !cursor.is_done() {
        match cursor.word() {
            b"v" => counts[0] += 1,
            b"vt" => counts[1] += 1,
            b"vn" => counts[2] += 1,
            b"f" => {}
            _ => cursor.skip_words(),
        }
        cursor.next_line();
    }
    counts
}

impl Piece {
    pub fn read(mut cursor: Cursor<'_>, origin: DVec3, before: Counts, total: Counts) -> Result<Self> {
        let (mut piece, cursor) = (Self::default(), &mut cursor);
        while !cursor.is_done() {
            let start = cursor.at;
            match cursor.word() {
                b"v" => piece.position(cursor, origin)?,
                b"vt" => {
                    piece.uvs.push([cursor.real()?, if cursor.has_word() { cursor.real()? } else { 0.0 }]);
                    if cursor.has_word() && is_not_zero(cursor.word()) {
                        piece.leave(b"vt");
                    }
                }
                b"vn" => piece.normals.push([cursor.real()?, cursor.real()?, cursor.real()?]),
                b"f" | b"fo" => piece.element(cursor, Element::Face, before, total)?,
                b"l" => piece.element(cursor, Element::Line, before, total)?,
                b"p" => piece.element(cursor, Element::Points, before, total)?,
                b"usemtl" => {
                    piece.elements.push(Element::Material(piece.names.len() as u32));
                    piece.names.push(cursor.rest_of_line());
                }
                b"mtllib" => piece.libraries.push(cursor.rest_of_line()),
                // `s off` and `s 0` start no group.
                b"s" if !is_not_zero(cursor.word()) => {}
                // 0x1A is the end of a file from DOS.
                [] | [0x1A] => {}
                word if word[0].is_ascii_alphabetic()
                    && word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') =>
                {
                    piece.leave(word);
                    cursor.skip_words()
                }
                _ => return Err(cursor.expected("`v`, `f` or another word of OBJ", start)),
            }
            cursor.next_line();
        }
        Ok(piece)
    }

    fn leave(&mut self, word: &[u8]) {
        if !self.unread.contains(word) {
            self.unread.insert(word.to_vec());
        }
    }

    /// After x, y and z may come w, or a colour.
    fn position(&mut self, cursor: &mut Cursor<'_>, origin: DVec3) -> Result<()> {
        self.positions.push(cursor.position(origin)?);
        let (mut color, mut count) = ([0.0; 3], 0);
        while count < 3 && cursor.has_word() {
            color[count] = cursor.real()?;
            count += 1;
        }
        if count == 3 {
            self.colors.resize(self.positions.len() - 1, [0.8; 3]);
            self.colors.push(color);
        }
        Ok(())
    }

    #[inline]
    fn element(
        &mut self,
        cursor: &mut Cursor<'_>,
        kind: fn(u32) -> Element,
        before: Counts,
        total: Counts,
    ) -> Result<()> {
        let in_piece = [self.positions.len(), self.uvs.len(), self.normals.len()];
        let (so_far, first) = ([0, 1, 2].map(|list| before[list] + in_piece[list]), self.corners.len());
        while cursor.has_word() {
            self.corners.push(corner(cursor, so_far, total)?);
        }
        let (corners, element) = (&self.corners[first..], kind((self.corners.len() - first) as u32));
        let form = |corner: Option<&[u32; 3]>| corner.map(|corner| corner.map(|index| index == ABSENT));
        let is_odd = corners.len() < 3 || form(corners.first()) != form(corners.last());
        if matches!(element, Element::Face(_)) && is_odd && cursor.is_cut_off() {
            return Err(cursor.fault("this face is not whole"));
        }
        self.elements.push(element);
        Ok(())
    }
}

fn is_not_zero(number: &[u8]) -> bool {
    number
        .iter()
        .take_while(|byte| !byte.eq_ignore_ascii_case(&b'e'))
        .any(|byte| (b'1'..=b'9').contains(byte))
}

/// `1`, `1/2`, `1//3` or `1/2/3`.
#[inline]
fn corner(cursor: &mut Cursor<'_>, so_far: Counts, total: Counts) -> Result<[u32; 3]> {
    let (start, mut corner) = (cursor.at, [ABSENT; 3]);
    for list in 0..3 {
        if let Some(written) = cursor.digits() {
            let index = if written < 0 { so_far[list] as i64 + written } else { written - 1 };
            if (0..total[list] as i64).contains(&index) {
                corner[list] = index as u32;
            // Some exporters name UVs or normals that they never write, or write 0 for none.
            } else if list == 0 || (total[list] > 0 && written != 0) {
                let count = if written < 0 { so_far[list] } else { total[list] };
                return Err(no_such(cursor, LISTS[list], written, count));
            }
        }
        if !cursor.take(b'/') {
            break;
        }
    }
    match cursor.ends_word() && corner[0] != ABSENT {
        true => Ok(corner),
        false => Err(cursor.expected("a corner such as `1` or `1/2/3`", start)),
    }
}

#[cold]
fn no_such(cursor: &Cursor<'_>, list: &str, written: i64, count: usize) -> LoadError {
    cursor.fault(&match written {
        0 => format!("there is no {list} 0, since OBJ counts from 1"),
        ..0 => format!("there is no {list} {written}, since only {count} come before this line"),
        _ => format!("there is no {list} {written}, since the file has only {count}"),
    })
}
