//! File › Export. The program is made first, since only then is it known what it would replace.

use std::path::PathBuf;

use super::{Dialog, Files, Task};
use crate::{
    document::Progress,
    export::{self, File, Language},
    ui::{
        Workbench,
        job::{Access, with_driver},
        picker::Purpose,
    },
};

const FAILURE: &str = "Not exported";

/// An export that is ready to be written.
pub struct Project {
    language: Language,
    folder: PathBuf,
    files: Vec<File>,
    /// The files in the folder that it would replace.
    pub existing: Vec<PathBuf>,
}

impl Files {
    /// What cannot be exported is no reason to ask for a folder.
    pub fn ask_to_export(&mut self, bench: &mut Workbench, language: Language) {
        let scene = bench.scene().clone();
        let check = with_driver(move |driver, _| {
            let plan = driver.plan(&scene);
            Ok(export::check(driver, &scene, &plan, language)?)
        });
        self.run(bench, task(Access::Reads, language), check, move |files, bench, ()| {
            files.pick(bench, Purpose::Export(language));
        });
    }

    pub(super) fn export(&mut self, bench: &mut Workbench, language: Language, folder: PathBuf) {
        let scene = bench.scene().clone();
        let size = bench.view.viewport.size().unwrap_or(crate::preset::USUAL_SIZE);
        let make = with_driver(move |driver, _| {
            // The window's own plan may still be that of the shaders before the last edit.
            let files = export::export(&scene, &driver.plan(&scene), language, size)?;
            Ok(Project { existing: export::existing(&folder, &files), language, folder, files })
        });
        self.run(bench, task(Access::Makes, language), make, |files, bench, project| {
            match project.existing.is_empty() {
                true => files.write_export(bench, project),
                false => files.tell(Dialog::ReplaceExport(project)),
            }
        });
    }

    pub(super) fn write_export(&mut self, bench: &mut Workbench, project: Project) {
        let Project { language, folder, files, .. } = project;
        let done = format!("Exported to {}. To run it: {}", folder.display(), language.how_to_run());
        let write = move |_: &Progress| Ok(export::write(&folder, &files)?);
        self.run(bench, task(Access::Writes, language), write, |files, _, ()| files.note(done));
    }
}

fn task(access: Access, language: Language) -> Task {
    Task { access, doing: "Exporting", subject: language.product().to_owned(), failure: FAILURE }
}
