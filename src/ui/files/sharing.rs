//! Copies of the preset with their files inside, and the consent that those may need.

use std::path::PathBuf;

use egui::Context;

use super::{Access, Files, Task, saving};
use crate::{
    course::{exercise, judge},
    document::{Document, Embedding, Progress, write_atomically},
    driver::Driver,
    export::Language,
    preset::{self, Text},
    ui::{Workbench, dialogs::Dialog},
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
    pub fn ask_to_send(&mut self, ctx: &Context, bench: &mut Workbench, destination: Destination) {
        let embeddings = match (bench.document(), &destination) {
            (document, Destination::SaveAs(path)) if document.is_at(path) => Vec::new(),
            (document, Destination::SaveAs(path)) => document.embeddings(path),
            (document, _) => document.files_used(),
        };
        match embeddings.iter().all(|embedding| embedding.outside.is_none()) {
            true => self.send(ctx, bench, destination, &embeddings),
            false => self.tell(Dialog::Embed(destination, embeddings)),
        }
    }

    pub(super) fn send(
        &mut self,
        ctx: &Context,
        bench: &mut Workbench,
        destination: Destination,
        embeddings: &[Embedding],
    ) {
        let names: Vec<&str> = embeddings.iter().filter_map(|file| file.name.rsplit('/').next()).collect();
        let inside =
            if names.is_empty() { String::new() } else { format!(", with {} inside", names.join(", ")) };
        let document = bench.document().snapshot();
        let subject = document.name();
        let packing = |failure| Task { access: Access::Makes, doing: "Packing", subject, failure };
        let pack = move |progress: &Progress| document.packed(progress);
        match destination {
            Destination::SaveAs(path) => self.save_as(ctx, bench, path, inside),
            Destination::Export(language, folder) => self.export(ctx, bench, language, folder),
            Destination::Packed(path) => {
                self.run(ctx, bench, packing(saving::FAILURE), pack, move |files, ctx, bench, text| {
                    files.save_copy(ctx, bench, path, text, &inside);
                })
            }
            Destination::Clipboard => {
                // What is copied would go with the window, so closing need not wait for it.
                let task = Task { access: Access::Reads, ..packing("Not copied") };
                self.run(ctx, bench, task, pack, move |files, ctx, _, text| {
                    ctx.copy_text(text.to_string());
                    files.note(format!("Copied the preset{inside}"));
                })
            }
            Destination::Students(path) => {
                let strip = move |backend: &mut Driver, progress: &Progress| {
                    let teachers =
                        Document::from_text(&pack(progress)?).map_err(|error| error.to_string())?;
                    progress.report("Drawing the goal", None).map_err(|error| error.to_string())?;
                    Ok(preset::write(&judge::strip(teachers.preset(), backend)?).into())
                };
                let start = exercise::start(bench.document().preset()).unwrap_or_default();
                let remark = match exercise::unread_parts(&start).join(", ") {
                    unread if unread.is_empty() => ", without the solution".to_owned(),
                    unread => {
                        format!(", without the solution. It holds {unread}, which the start does not read")
                    }
                };
                let remark = match exercise::withheld_shaders(&start).join(", ") {
                    withheld if withheld.is_empty() => remark,
                    withheld => format!("{remark}. Left out, since the start does not use it: {withheld}"),
                };
                self.run_with_driver(
                    ctx,
                    bench,
                    packing("No copy was made"),
                    strip,
                    move |files, ctx, bench, text| {
                        files.save_copy(ctx, bench, path, text, &remark);
                    },
                )
            }
        }
    }

    /// `remark` ends the notice.
    fn save_copy(&mut self, ctx: &Context, bench: &mut Workbench, path: PathBuf, text: Text, remark: &str) {
        let subject = path.display().to_string();
        let done = format!("Saved {subject}{remark}");
        let task = Task { access: Access::Writes, doing: "Saving", subject, failure: saving::FAILURE };
        let write = move |_: &Progress| {
            write_atomically(&path, text.as_bytes())
                .map_err(|error| format!("cannot write {}: {error}", path.display()))
        };
        self.run(ctx, bench, task, write, |files, _, _, ()| files.note(done));
    }
}
