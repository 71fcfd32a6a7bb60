//! Reads a driver's compile or link log, in every vendor's shape.
//!
//! | vendor | shape |
//! | --- | --- |
//! | NVIDIA | `0(38) : error C1008: …`, `(0) : error …` |
//! | Mesa | `0:114(12): error: …`, also `warning:` and `preprocessor error:` |
//! | AMD | `ERROR: 0:89: error(#143) …` |
//! | Intel, Apple, ANGLE, Adreno | `ERROR: 0:24: …`, `WARNING: 0:? : …` |
//! | Mali | `0:55: S0032: …` |

use super::{Message, Severity};

/// The messages, at the driver's own lines. A failure always has at least one error.
pub fn parse_log(log: &str, succeeded: bool) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for raw in log.lines().map(|line| line.trim_end_matches('\0')) {
        let (loud, rest) = severity(raw.trim());
        let (line, rest) = place(rest).map_or((None, rest), |(line, rest)| (Some(line), rest));
        let (quiet, rest) = severity(rest.trim_start());
        let text = without_code(rest.trim()).trim_start_matches("'' :").trim();
        let stated = loud.or(quiet);
        let bare = stated.is_none() && line.is_none();
        if is_noise(text, bare) {
            continue;
        }
        let line = line.flatten().filter(|&line| line > 0);
        match messages.last_mut() {
            // The candidates of an overloaded function come indented, under their message.
            Some(last)
                if (bare && raw.starts_with([' ', '\t']))
                    || (last.line == line && rest.starts_with("   ")) =>
            {
                last.text.extend(["\n    ", text]);
            }
            _ if bare && succeeded => {}
            _ => {
                let severity = stated.unwrap_or(if succeeded { Severity::Warning } else { Severity::Error });
                messages.push(Message { severity, stage: None, line, text: text.to_owned() });
            }
        }
    }
    if !succeeded && !messages.iter().any(|message| message.severity == Severity::Error) {
        let text = "the driver refused this without saying why".to_owned();
        messages.push(Message { severity: Severity::Error, stage: None, line: None, text });
    }
    messages
}

fn severity(text: &str) -> (Option<Severity>, &str) {
    let unqualified = text.strip_prefix("preprocessor ").or(text.strip_prefix("fatal ")).unwrap_or(text);
    for (word, severity) in [("error", Severity::Error), ("warning", Severity::Warning)] {
        if let Some((start, rest)) = unqualified.split_at_checked(word.len())
            && start.eq_ignore_ascii_case(word)
            && rest.starts_with([':', ' ', '('])
        {
            return (Some(severity), rest.strip_prefix(':').unwrap_or(rest));
        }
    }
    (None, text)
}

/// The line, which a place may leave open, and the text after the place.
fn place(text: &str) -> Option<(Option<u32>, &str)> {
    let skip_digits =
        |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit() || c == '?' || c == '-');
    let after_file = skip_digits(text.trim_start());
    let from_line = after_file.strip_prefix([':', '('])?;
    let rest = skip_digits(from_line);
    let line = from_line.strip_suffix(rest).filter(|line| !line.is_empty())?;
    let rest = rest.strip_prefix('(').map_or(rest, skip_digits);
    let rest = rest.strip_prefix(')').unwrap_or(rest).trim_start().strip_prefix(':')?;
    Some((line.parse().ok(), rest))
}

/// Drops a vendor's number for the message: `C1008:`, `S0032:` or `(#143)`.
fn without_code(text: &str) -> &str {
    let lettered = || text.strip_prefix(|c: char| c.is_ascii_uppercase())?.split_once(':');
    let numbered = || text.strip_prefix("(#")?.split_once(')');
    match lettered().or_else(numbered) {
        Some((digits, rest)) if digits.parse::<u32>().is_ok() => rest.trim_start(),
        _ => text,
    }
}

/// Headers, rules and totals.
fn is_noise(text: &str, bare: bool) -> bool {
    let text = text.to_lowercase();
    text.chars().all(|c| c == '-')
        || (bare && text.ends_with(" info") && text.split(' ').count() <= 3)
        || (text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(" compilation error"))
        || text.ends_with("with the following errors:")
        || text.starts_with("compilation terminated")
}
