//! File › Export. The program is made first, since only then is it known what it would replace.

use std::path::PathBuf;

use egui::Context;

use super::{Access, Files, Task};
use crate::{
    document::Progress,
    driver::Driver,
    export::{self, File, Language},
    ui::{Workbench, dialogs::Dialog, picker::Purpose},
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
    pub fn ask_to_export(&mut self, ctx: &Context, bench: &mut Workbench, language: Language) {
        let scene = bench.scene().clone();
        let check = move |driver: &mut Driver, _: &Progress| {
            let plan = driver.plan(&scene);
            export::check(driver, &scene, &plan, language)
        };
        self.run_with_driver(
            ctx,
            bench,
            task(Access::Reads, language),
            check,
            move |files, ctx, bench, ()| files.pick(ctx, bench, Purpose::Export(language)),
        );
    }

    pub(super) fn export(
        &mut self,
        ctx: &Context,
        bench: &mut Workbench,
        language: Language,
        folder: PathBuf,
    ) {
        let scene = bench.scene().clone();
        let size = bench.view.viewport.size().unwrap_or(crate::preset::USUAL_SIZE);
        let make = move |driver: &mut Driver, _: &Progress| {
            // The window's own plan may still be that of the shaders before the last edit.
            let files = export::export(&scene, &driver.plan(&scene), language, size)?;
            Ok(Project { existing: export::existing(&folder, &files), language, folder, files })
        };
        self.run_with_driver(
            ctx,
            bench,
            task(Access::Makes, language),
            make,
            |files, ctx, bench, project| match project.existing.is_empty() {
                true => files.write_export(ctx, bench, project),
                false => files.tell(Dialog::ReplaceExport(project)),
            },
        );
    }

    pub(super) fn write_export(&mut self, ctx: &Context, bench: &mut Workbench, project: Project) {
        let Project { language, folder, files, .. } = project;
        let done = format!("Exported to {}. To run it: {}", folder.display(), language.how_to_run());
        let write = move |_: &Progress| export::write(&folder, &files);
        self.run(ctx, bench, task(Access::Writes, language), write, |files, _, _, ()| files.note(done));
    }
}

fn task(access: Access, language: Language) -> Task {
    Task { access, doing: "Exporting", subject: language.product().to_owned(), failure: FAILURE }
}
