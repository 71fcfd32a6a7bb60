//! The user's text inside comments, strings and pages, where it must stay text.

use crate::export::Language::{self, C, Python, Rust, WebGl};

const COMMENT_COLUMNS: usize = 100;

/// The text without the characters that end a line for some compilers only, or that hide or reorder what is around
/// them.
pub fn sanitized(text: &str) -> String {
    let is_unsafe = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    text.replace("\r\n", "\n").replace(is_unsafe, " ")
}

/// What can follow a comment's mark and a space, and ends with its line.
pub fn one_line(language: Language, text: &str) -> String {
    let line = sanitized(text).replace('\n', " ");
    let line = line.trim_end();
    match language {
        WebGl => in_script(line),
        // Either would join the next line to the comment.
        C if line.ends_with('\\') || line.ends_with("??/") => format!("{line} ."),
        C | Rust => line.to_owned(),
        // Python's tools take these for orders.
        Python if ["///", "type:", "mypy:"].iter().any(|order| line.trim_start().starts_with(order)) => {
            format!("- {line}")
        }
        Python => line.to_owned(),
    }
}

/// Long lines are broken between words.
pub fn comment(language: Language, text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in sanitized(text).trim_end().split('\n') {
        let mut line = String::new();
        for word in paragraph.split_inclusive(' ') {
            if line.len() + word.len() > COMMENT_COLUMNS && !line.is_empty() {
                lines.push(std::mem::take(&mut line));
            }
            line += word;
        }
        lines.push(line);
    }
    let marked = |line: String| {
        format!("{} {}", language.comment_mark(), one_line(language, &line)).trim_end().to_owned()
    };
    lines.into_iter().map(marked).collect()
}

/// A constant that holds a shader.
pub fn shader(language: Language, name: &str, glsl: &str) -> String {
    let glsl = sanitized(glsl);
    let escaped = glsl.replace('\\', r"\\");
    match language {
        WebGl => {
            format!("const {name} = `{}`;", in_script(&escaped.replace('`', r"\`").replace("${", r"\${")))
        }
        C => {
            let escaped = escaped.replace('"', "\\\"").replace("??", r"?\?").replace("??", r"?\?");
            let line = |line: &str| format!("\n    \"{line}\\n\"");
            format!("static const char *{name} ={};", escaped.lines().map(line).collect::<String>())
        }
        Rust if glsl.contains("\"#") => format!("const {name}: &str = \"{}\";", escaped.replace('"', "\\\"")),
        Rust => format!("const {name}: &str = r#\"{glsl}\"#;"),
        Python => format!("{name} = \"\"\"{}\"\"\"", escaped.replace("\"\"\"", r#"\"\"\""#)),
    }
}

/// A page's script ends at `</script`, and `<!--` can keep it from ending. In a string, `\/` is just `/`.
fn in_script(text: &str) -> String {
    text.replace("</", r"<\/").replace("<!", r"<\!")
}

pub fn in_page(text: &str) -> String {
    sanitized(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// One line as a string, for C, Rust and Python alike.
pub fn quoted(language: Language, text: &str) -> String {
    let text = sanitized(text).replace(['\n', '\t'], " ").replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", if language == C { text.replace('?', r"\?") } else { text })
}
