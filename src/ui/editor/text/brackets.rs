//! Brackets and comments, found by bytes: this runs over the whole text at a keystroke.

const PAIRS: [(u8, u8); 3] = [(b'(', b')'), (b'[', b']'), (b'{', b'}')];

pub fn closer_of(opener: u8) -> Option<u8> {
    PAIRS.iter().find(|pair| pair.0 == opener).map(|pair| pair.1)
}

pub fn is_closer(byte: u8) -> bool {
    matches!(byte, b')' | b']' | b'}')
}

/// Calls `found` with each bracket outside comments, and says whether the text ends inside one.
pub fn scan(text: &str, mut found: impl FnMut(usize, u8)) -> bool {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'(' | b')' | b'[' | b']' | b'{' | b'}' => found(at, byte),
            b'/' if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => {
                let end = if bytes[at + 1] == b'/' { "\n" } else { "*/" };
                let Some(length) = text[at + 2..].find(end) else { return true };
                at += 1 + length + end.len();
            }
            _ => {}
        }
        at += 1;
    }
    false
}

pub fn ends_in_comment(text: &str) -> bool {
    scan(text, |_, _| {})
}

/// Calls `found` with the places of each pair, and gives those of the brackets that are left open.
pub fn pairs(text: &str, mut found: impl FnMut(usize, usize)) -> Vec<usize> {
    let mut open: Vec<usize> = Vec::new();
    scan(text, |at, byte| {
        if !is_closer(byte) {
            return open.push(at);
        }
        // A brace also ends the round brackets that were left open inside it.
        let reach = if byte == b'}' { 16 } else { 1 };
        let is_opener = |&opener: &usize| closer_of(text.as_bytes()[opener]) == Some(byte);
        if let Some(depth) = open.iter().rev().take(reach).position(is_opener) {
            found(open[open.len() - 1 - depth], at);
            open.truncate(open.len() - 1 - depth);
        }
    });
    open
}

/// The bracket beside the cursor, and its partner.
pub fn matching(text: &str, cursor: usize) -> Option<[usize; 2]> {
    let is_bracket = |&byte: &u8| is_closer(byte) || closer_of(byte).is_some();
    let mut beside = [cursor, cursor.wrapping_sub(1)].into_iter();
    let bracket = beside.find(|&at| text.as_bytes().get(at).is_some_and(is_bracket))?;
    let mut partner = None;
    pairs(text, |opener, closer| {
        if bracket == opener || bracket == closer {
            partner = Some([bracket, opener + closer - bracket]);
        }
    });
    partner
}
