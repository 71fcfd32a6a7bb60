//! Copies of the preset with their files inside, and the consent that those may need.

use std::path::PathBuf;

use super::{Dialog, Files, Task, saving};
use crate::{
    course::{exercise, judge},
    document::{Document, Embedding, Progress, write_atomically},
    export::Language,
    preset::{self, Preset, Text},
    ui::{
        Workbench,
        job::{Access, JobResult, with_driver},
    },
};

/// Where a copy of the preset goes.
pub enum Destination {
    /// The work carries on in the new file.
    SaveAs(PathBuf),
    Packed(PathBuf),
    Students(PathBuf),
    Clipboard,
    Export(Language, PathBuf),
}

impl Files {
    /// Goes ahead, unless a file from outside the preset's folder would go too.
    pub fn ask_to_send(&mut self, bench: &mut Workbench, destination: Destination) {
        let embeddings = match (bench.document(), &destination) {
            (document, Destination::SaveAs(path)) if document.is_at(path) => Vec::new(),
            (document, Destination::SaveAs(path)) => document.embeddings(path),
            (document, _) => document.files_used(),
        };
        match embeddings.iter().all(|embedding| embedding.outside.is_none()) {
            true => self.send(bench, destination, &embeddings),
            false => self.tell(Dialog::Embed(destination, embeddings)),
        }
    }

    pub(super) fn send(&mut self, bench: &mut Workbench, destination: Destination, embeddings: &[Embedding]) {
        let names: Vec<&str> = embeddings.iter().filter_map(|file| file.name.rsplit('/').next()).collect();
        let inside =
            if names.is_empty() { String::new() } else { format!(", with {} inside", names.join(", ")) };
        let document = bench.document().snapshot();
        let subject = document.name();
        let packing = |failure| Task { access: Access::Makes, doing: "Packing", subject, failure };
        let pack = move |progress: &Progress| -> JobResult<Text> { Ok(document.packed(progress)?) };
        match destination {
            Destination::SaveAs(path) => self.save_as(bench, path, inside),
            Destination::Export(language, folder) => self.export(bench, language, folder),
            Destination::Packed(path) => {
                self.run(bench, packing(saving::FAILURE), pack, move |files, bench, text| {
                    files.save_copy(bench, path, text, &inside);
                })
            }
            Destination::Clipboard => {
                // What is copied would go with the window, so closing need not wait for it.
                let task = Task { access: Access::Reads, ..packing("Not copied") };
                self.run(bench, task, pack, move |files, _, text| {
                    files.ctx.copy_text(text.to_string());
                    files.note(format!("Copied the preset{inside}"));
                })
            }
            Destination::Students(path) => {
                let strip = with_driver(move |driver, progress| {
                    let teachers = Document::from_text(&pack(progress)?)?;
                    progress.report("Drawing the goal", None)?;
                    Ok(preset::write(&judge::strip(teachers.preset(), driver)?).into())
                });
                let remark = students_remark(bench.document().preset());
                self.run(bench, packing("No copy was made"), strip, move |files, bench, text| {
                    files.save_copy(bench, path, text, &remark);
                })
            }
        }
    }

    /// `remark` ends the notice.
    fn save_copy(&mut self, bench: &mut Workbench, path: PathBuf, text: Text, remark: &str) {
        let subject = path.display().to_string();
        let done = format!("Saved {subject}{remark}");
        let task = Task { access: Access::Writes, doing: "Saving", subject, failure: saving::FAILURE };
        let write = move |_: &Progress| {
            write_atomically(&path, text.as_bytes())
                .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
        };
        self.run(bench, task, write, |files, _, ()| files.note(done));
    }
}

/// What a students' copy lacks and holds, to end the notice with.
fn students_remark(stored: &Preset) -> String {
    let start = exercise::start(stored).unwrap_or_default();
    let mut remark = ", without the solution".to_owned();
    let (unread, withheld) = (exercise::unread_parts(&start), exercise::withheld_shaders(&start));
    if !unread.is_empty() {
        remark += &format!(". It holds {}, which the start does not read", unread.join(", "));
    }
    if !withheld.is_empty() {
        remark += &format!(". Left out, since the start does not use it: {}", withheld.join(", "));
    }
    remark
}
