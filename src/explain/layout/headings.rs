//! What a comment such as `// r g b x y` above a buffer's rows says of where an attribute starts.

use super::fit::Evidence;
use crate::{preset::Attribute, vertex::Rows};

/// A part of an input's name, and the headings of its first two components.
const ROLES: [(&str, [&str; 2]); 4] =
    [("pos", ["x", "y"]), ("col", ["r", "g"]), ("norm", ["nx", "ny"]), ("uv", ["u", "v"])];

/// The offset within a row, where the headings leave no doubt.
pub fn offset(evidence: &Evidence<'_>, attribute: &Attribute) -> Option<i64> {
    let (buffer, numbers) = evidence.numbers(attribute)?;
    let headings = evidence.row_bytes[buffer].and_then(|_| Rows::new(numbers, None).headings())?;
    let (input, _) = evidence.interface.input_at(attribute.location_in(evidence.interface)?)?;
    let name = input.name.to_lowercase();
    let (_, role) = ROLES.iter().find(|(part, _)| name.contains(part))?;
    let mut columns = headings.windows(2).enumerate().filter(|(_, pair)| pair == role);
    let (column, _) = columns.next().filter(|_| columns.next().is_none())?;
    Some(numbers.byte_offset(column) as i64)
}

/// Whether an attribute starts in another column than its own. It may start in any row.
pub fn disagree(evidence: &Evidence<'_>, attribute: &Attribute) -> bool {
    let row = evidence.numbers(attribute).and_then(|(buffer, _)| evidence.row_bytes[buffer]);
    offset(evidence, attribute).zip(row).is_some_and(|(offset, row)| attribute.offset % row as i64 != offset)
}

/// Whether the headings give the columns that a new attribute would read to something else.
pub fn are_for_another(evidence: &Evidence<'_>, new: &Attribute) -> bool {
    let heading = evidence.numbers(new).and_then(|(buffer, numbers)| {
        let headings = evidence.row_bytes[buffer].and_then(|_| Rows::new(numbers, None).headings())?;
        Some(headings[numbers.number_at(new.offset as usize) % headings.len()])
    });
    let name = new.label().to_lowercase();
    let named = ROLES.iter().find(|(part, _)| name.contains(part));
    let starting = ROLES.iter().find(|(_, [first, _])| Some(*first) == heading);
    let is_within_one =
        heading.is_some_and(|heading| ["y", "z", "g", "b", "ny", "nz", "v"].contains(&heading));
    is_within_one || starting.is_some_and(|role| new.size == 1 || named.is_some_and(|named| named != role))
}
