//! Whose work a file is, going by the names that Moodle and Canvas give to what they hand out.
//!
//! | system | a file's or a folder's name |
//! | --- | --- |
//! | Moodle | `Full Name_ID_assignsubmission_PLUGIN`, and without folders then `_FILE` |
//! | Canvas | `name_ID_ATTACHMENT_FILE`, `name_ID_text.html` or `name_ID_link.html`. `_LATE` may come before the ID |
//! | Canvas, anonymous | the same, with `anon_CODE` for the ID and no name |

use std::{collections::HashSet, path::Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    Moodle,
    Canvas,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Student {
    pub name: String,
    /// Empty where no system has named the work.
    pub id: String,
    /// The system that can take marks under that id.
    pub system: Option<System>,
}

/// For each name in one folder or zip: whose it is, and the name that the student gave the file, if it is a file's.
pub fn identify<'a>(folder: &Path, names: &[&'a str]) -> Vec<Option<(Student, &'a str)>> {
    let of_canvas: Vec<_> = names.iter().map(|name| from_canvas(name)).collect();
    // `lab_1_1001_ada.ron` and `lab_1_1002_ben.ron` are not two files of a student named `lab`.
    let named: HashSet<&str> = of_canvas.iter().flatten().map(|(student, _)| &*student.name).collect();
    let is_download = folder.file_name().is_some_and(|name| name.to_string_lossy().contains("submissions"));
    let is_canvas = (named.len() > 1 || (is_download && names.len() == 1))
        && 2 * of_canvas.iter().flatten().count() > names.len();
    names
        .iter()
        .zip(of_canvas)
        .map(|(name, canvas)| from_moodle(name).or(canvas.filter(|_| is_canvas)))
        .collect()
}

fn from_moodle(name: &str) -> Option<(Student, &str)> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let system = (!id.is_empty()).then_some(System::Moodle);
    Some((
        Student { name: name.to_owned(), id: id.to_owned(), system },
        rest.split_once('_').map_or("", |(_, file)| file),
    ))
}

fn from_canvas(name: &str) -> Option<(Student, &str)> {
    if let Some(rest) = name.strip_prefix("LATE_").unwrap_or(name).strip_prefix("anon_") {
        let (code, rest) = rest.split_once('_')?;
        return Some((
            Student { name: format!("anon {code}"), id: code.to_owned(), system: None },
            canvas_file(rest)?,
        ));
    }
    name.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = name[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
        let name = name[..at].strip_suffix("_LATE").unwrap_or(&name[..at]).to_owned();
        Some((Student { name, id: id.to_owned(), system: Some(System::Canvas) }, canvas_file(rest)?))
    })
}

/// From what follows the student's id.
fn canvas_file(rest: &str) -> Option<&str> {
    let attachment = rest.split_once('_').filter(|(id, _)| is_number(id)).map(|(_, file)| file);
    attachment.or(matches!(rest, "text.html" | "link.html").then_some(rest))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
