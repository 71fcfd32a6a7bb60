//! Numbers of things, as a sentence gives them.

/// `43,822`
pub fn grouped(count: impl TryInto<u64>) -> String {
    let digits = count.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 vertex`, `43,822 fragments`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match grouped(count) {
        one if one == "1" => format!("1 {noun}"),
        number => format!("{number} {}", plural(noun)),
    }
}

pub fn plural(noun: &str) -> String {
    match noun.strip_suffix("ex") {
        Some(stem) => format!("{stem}ices"),
        None if ["ch", "sh", "ss"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}
