//! The marks in the form that the system which handed the work out takes them back in.

use std::io;

use super::{Marks, Row, students::System, table::as_text};

/// Those of Moodle's grading worksheet that its upload needs, as a site in English has them.
const MOODLE: [&str; 5] = ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"];
/// The assignment's name follows these.
const CANVAS: [&str; 3] = ["Student", "ID", "Section"];

pub(super) fn is_gradebook(cells: &[&str]) -> bool {
    cells.starts_with(&MOODLE[..3]) || cells.starts_with(&CANVAS)
}

/// Work that was not graded is left out, so that it stays unmarked there.
pub fn csv(marks: &Marks) -> io::Result<Vec<u8>> {
    let why = "no work is named as Moodle or Canvas names it, so there are no ids for a gradebook";
    let system = marks.rows.iter().find_map(|row| row.student.system).ok_or_else(|| io::Error::other(why))?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    match system {
        System::Moodle => writer.write_record(MOODLE)?,
        System::Canvas => {
            writer.write_record([&CANVAS[..], &[&as_text(&marks.task.title)]].concat())?;
            writer.write_record(["Points Possible", "", "", &marks.most_points().to_string()])?;
        }
    }
    for row @ Row { student, mark, .. } in &marks.rows {
        let (name, id) = (as_text(&student.name), student.id.clone());
        match student.system.filter(|own| *own == system && mark.is_judged) {
            Some(System::Moodle) => {
                // Moodle shows a comment as HTML.
                let comment = as_text(&super::html::escaped(&mark.faults.join(" ")));
                writer.write_record([
                    format!("Participant {id}"),
                    name,
                    row.points(),
                    String::new(),
                    comment,
                ])?
            }
            Some(System::Canvas) => writer.write_record([name, id, String::new(), row.points()])?,
            None => {}
        }
    }
    writer.into_inner().map_err(|error| error.into_error())
}
