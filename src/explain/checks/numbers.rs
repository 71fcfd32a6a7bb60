//! Mistakes in a buffer's text.

use crate::{
    counts::counted,
    explain::{Case, Finding, rule::rules},
    preset::{Field, FieldPath},
    scene::ProblemKind,
    vertex::Numbers,
};

rules! {
    "Buffers";
    Error NOT_A_NUMBER "not-a-number" "A buffer holds only numbers, apart by commas or spaces. Anything else keeps its place as 0, so that the rest does not shift.";
    Warning DOES_NOT_FIT "number-does-not-fit" "An integer type has a fixed range and no fractions. As in C or a typed array, what does not fit wraps round, and a fraction is cut off.";
    Warning RAGGED_ROW "row-has-wrong-length" "The GPU never sees line breaks, only a run of bytes. One number too few or too many shifts every number after it into the wrong column.";
}

pub fn unreadable(case: &Case<'_, '_>) -> Option<Finding> {
    case.problems()
        .find(|problem| matches!(problem.kind, ProblemKind::Unreadable | ProblemKind::NoData))
        .map(super::plain::finding)
}

pub fn ragged_row(case: &Case<'_, '_>) -> Option<Finding> {
    let draw = case.draw();
    let is_cut_short = case.problems().any(|problem| problem.kind == ProblemKind::PastTheEnd);
    case.scene.buffers().iter().enumerate().find_map(|(buffer, numbers)| {
        // Each way that it is read: from which byte, how many bytes to a row, and for how many rows.
        let arrays = case.plan.readers(&case.scene, case.index, buffer).into_iter().map(|reader| {
            // With no count of its own, the draw has already lost a vertex to a missing number.
            let rows = reader.elements.end + usize::from(draw.count.is_none());
            let pointer = reader.pointer;
            (pointer.offset_bytes, pointer.stride_bytes, rows, pointer.bytes_of(rows.max(1) - 1).end)
        });
        let indices = case.call().and_then(|call| call.indices);
        let indices = indices.filter(|indices| indices.buffer == buffer && draw.mode == draw.mode.list());
        // A row of indices is a primitive, or a face of two.
        let primitives = indices.into_iter().flat_map(|indices| {
            [1, 2].map(|each| {
                (0, each * draw.mode.arity() * indices.reader.index_type.bytes(), numbers.lines(), usize::MAX)
            })
        });
        // Indices that stop at the missing vertex say nothing of how many rows there are.
        let whole = arrays
            .clone()
            .filter(|_| is_cut_short)
            .map(|(offset, stride, ..)| (offset, stride, numbers.lines(), usize::MAX));
        let (line, width) = arrays
            .chain(whole)
            .chain(primitives)
            .find_map(|(offset, stride, rows, end)| odd_line(numbers, offset, stride, rows, end))?;

        let (name, length) = (&case.preset().buffers[buffer].name, numbers.line(line).len());
        let title = match length < width {
            true => format!("A number is missing from row {line} of `{name}`"),
            false => format!("Row {line} of `{name}` has a number too many"),
        };
        let detail = format!(
            "It has {}, where the other rows have {width}. Every number after it is read one place off.",
            counted(length, "number")
        );
        let finding = Finding::new(RAGGED_ROW, FieldPath::buffer(buffer).field(Field::DATA), title, detail);
        Some(finding.on_line(numbers.text_line(numbers.line(line).start)))
    })
}

/// The only line that is one number off, among lines that are otherwise one stride each, and their width.
fn odd_line(
    numbers: &Numbers,
    offset: usize,
    stride: usize,
    rows: usize,
    read_end: usize,
) -> Option<(usize, usize)> {
    let width = numbers.number_at(stride);
    if numbers.byte_offset(width) != stride || width < 2 || offset >= numbers.bytes().len() {
        return None;
    }
    let first = numbers.line_holding(numbers.number_at(offset));
    let lines = first..numbers.lines().min(first + rows);
    let odd: Vec<usize> = lines.clone().filter(|&line| numbers.line(line).len() != width).take(2).collect();
    let &[line] = odd.as_slice() else { return None };
    let length = numbers.line(line).len();
    // The last row may be the start of another block, or leave out padding that nothing reads.
    let is_excused = line + 1 == lines.end && (length > width || read_end <= numbers.bytes().len());
    // And the first may be the end of the block before.
    let is_excused = is_excused || (line == first && first > 0 && numbers.line(first - 1).len() == length);
    (lines.len() >= 3 && length.abs_diff(width) == 1 && !is_excused).then_some((line, width))
}
