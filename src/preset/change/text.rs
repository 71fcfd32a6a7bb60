//! Small replacements in long texts.

use std::ops::Range;

use crate::preset::EditError;

/// Between the first and the last difference, more pairs of lines than this are replaced in one piece.
const MOST_PAIRS: usize = 1 << 20;

/// A piece takes in the rest of its line, if that is no more bytes than this.
const CONTEXT: usize = 100;

pub fn replace(text: &str, old: &str, new: &str) -> Result<String, EditError> {
    let first_line = old.trim().lines().next().unwrap_or_default();
    let shown: String = first_line.chars().take(CONTEXT).collect();
    match text.find(old) {
        None => Err(EditError::BadValue(format!("the text has no `{shown}`"))),
        Some(_) if !occurs_once(text, old) => {
            Err(EditError::BadValue(format!("the text has `{shown}` more than once")))
        }
        Some(_) => Ok(text.replacen(old, new, 1)),
    }
}

fn occurs_once(text: &str, piece: &str) -> bool {
    text.find(piece) == text.rfind(piece)
}

/// The pieces to [`replace`], one after another, to make `old` into `new`.
pub fn replacements(old: &str, new: &str) -> Vec<(String, String)> {
    if old == new {
        return Vec::new();
    }
    let (mut text, mut pieces) = (old.to_owned(), Vec::new());
    for (had, wanted) in differing_lines(old, new) {
        // What comes before is as in `new` by now.
        let (start, end) = common_ends(&old[had.clone()], &new[wanted.clone()]);
        let gone = wanted.start + start..wanted.start + had.len() - end;
        let come = &new[wanted.start + start..wanted.end - end];
        let piece = unique_around(&text, gone.clone());
        let after = format!("{}{come}{}", &text[piece.start..gone.start], &text[gone.end..piece.end]);
        pieces.push((text[piece].to_owned(), after));
        text.replace_range(gone, come);
    }
    pieces
}

/// How many bytes both start with, and how many more both end with.
fn common_ends(old: &str, new: &str) -> (usize, usize) {
    let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let end = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
    (start, old.len() - old.ceil_char_boundary(old.len() - end))
}

/// Whole lines round `range`, less their indentation, and enough of them to occur only once.
fn unique_around(text: &str, range: Range<usize>) -> Range<usize> {
    let mut reach = 0;
    loop {
        let start = text.floor_char_boundary(range.start.saturating_sub(reach));
        let end = text.ceil_char_boundary(range.end + reach);
        let (least, most) =
            (text.floor_char_boundary(start.saturating_sub(CONTEXT)), text.ceil_char_boundary(end + CONTEXT));
        let line_start = text[least..start].rfind('\n').map_or(least, |at| least + at + 1);
        let line_end = text[end..most].find('\n').map_or(most, |at| end + at);
        let piece = start - text[line_start..start].trim_start().len()..line_end;
        if piece.len() == text.len()
            || (!text[piece.clone()].trim().is_empty() && occurs_once(text, &text[piece.clone()]))
        {
            return piece;
        }
        reach = 1 + 2 * reach;
    }
}

/// The runs of lines that differ, as the bytes of each text.
fn differing_lines(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (start, end) = common_ends(old, new);
    let start = old[..start].rfind('\n').map_or(0, |at| at + 1);
    let end = old[old.len() - end..].find('\n').map_or(0, |at| end - at - 1);
    let [had, wanted] =
        [old, new].map(|text| text[start..text.len() - end].split_inclusive('\n').collect::<Vec<_>>());
    let width = wanted.len() + 1;
    if (had.len() + 1).saturating_mul(width) > MOST_PAIRS {
        return vec![(start..old.len() - end, start..new.len() - end)];
    }
    // How many lines the rest of each have in common, from each pair of lines on.
    let mut common = vec![0u32; (had.len() + 1) * width];
    for (from, to) in (0..had.len()).flat_map(|from| (0..wanted.len()).map(move |to| (from, to))).rev() {
        let at = from * width + to;
        common[at] = if had[from] == wanted[to] {
            common[at + width + 1] + 1
        } else {
            common[at + width].max(common[at + 1])
        };
    }
    let mut runs = vec![(start..start, start..start)];
    let (mut from, mut to) = (0, 0);
    while let Some((gone, come)) = runs.last_mut().filter(|_| from < had.len() || to < wanted.len()) {
        let at = from * width + to;
        if had.get(from) == wanted.get(to) {
            let [here, there] = [gone.end, come.end].map(|end| end + had[from].len());
            runs.push((here..here, there..there));
            (from, to) = (from + 1, to + 1);
        } else if to == wanted.len() || (from < had.len() && common[at + width] >= common[at + 1]) {
            gone.end += had[from].len();
            from += 1;
        } else {
            come.end += wanted[to].len();
            to += 1;
        }
    }
    runs.retain(|(gone, come)| !gone.is_empty() || !come.is_empty());
    runs
}
