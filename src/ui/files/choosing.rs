//! Asking for a path, and handing the answer to whatever it was for.

use std::path::{Path, PathBuf};

use super::{Destination, Dialog, Files, Given, saving};
use crate::{
    document::{Document, file_stem},
    record::{self, Format},
    ui::{
        Picker, Workbench,
        class::ClassCommand,
        picker::{Picking, Purpose},
    },
};

impl Files {
    pub fn pick(&mut self, bench: &Workbench, purpose: Purpose) {
        let preset = self.suggestion(bench.document());
        let suggestion = match purpose {
            Purpose::Export(language) => {
                let stem = preset.file_stem().unwrap_or_default().to_string_lossy();
                let language = language.label().to_lowercase();
                preset.with_file_name(format!("{stem}-{}", language.trim_end_matches(" 2")))
            }
            Purpose::Save if saving::has_become_an_exercise(bench.document()) => {
                preset.with_extension("exercise.ron")
            }
            Purpose::StudentsCopy => preset.with_extension("students.ron"),
            Purpose::Pack => preset.with_extension("packed.ron"),
            Purpose::Picture(format) => preset.with_extension(format.extension().unwrap_or_default()),
            _ => preset,
        };
        self.tell(match self.picker {
            Picker::System => {
                let picking = Picking::start(&self.ctx, purpose, &suggestion);
                Dialog::Picking(purpose, suggestion, picking)
            }
            Picker::Typed => Dialog::typed_path(purpose, &suggestion),
        });
    }

    /// The document's own file, or a name made from its title in the folder last used.
    fn suggestion(&self, document: &Document) -> PathBuf {
        if let Some(path) = document.path() {
            return path.to_owned();
        }
        let stem =
            Some(file_stem(&document.name())).filter(|stem| !stem.is_empty()).unwrap_or("untitled".into());
        let folder = document.folder().or_else(|| self.recent.first()?.parent()).map(Path::to_owned);
        folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default().join(stem + ".ron")
    }

    pub(super) fn typed(&mut self, bench: &mut Workbench, purpose: Purpose, text: &str) {
        // Windows' "Copy as path" puts it in quotes.
        let text = text.trim().trim_matches('"');
        let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| text.into());
        match purpose.is_to_read() {
            true => self.read(bench, purpose, vec![path]),
            false => self.chosen(bench, purpose, path, false),
        }
    }

    pub(super) fn read(&mut self, bench: &mut Workbench, purpose: Purpose, paths: Vec<PathBuf>) {
        match purpose {
            Purpose::Images => {
                let sampler = self.sampler.take();
                self.add_images(bench, paths, sampler);
            }
            Purpose::NoteImages => self.add_note_images(bench, paths),
            Purpose::Answers | Purpose::ZipOfAnswers => {
                paths.into_iter().for_each(|folder| self.grade(bench, folder))
            }
            Purpose::Collect => paths
                .into_iter()
                .for_each(|folder| self.carry_out(bench, ClassCommand::CollectInto(folder).into())),
            _ => self.open(bench, Given::Files(paths)),
        }
    }

    /// Writes to a path that the user chose. `confirmed` says that they agreed to replace this very path.
    pub(super) fn chosen(
        &mut self,
        bench: &mut Workbench,
        purpose: Purpose,
        mut path: PathBuf,
        mut confirmed: bool,
    ) {
        let is_wrong =
            |wanted: &&str| !path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        if let Some(extension) = purpose.extension().filter(is_wrong).filter(|_| !path.is_dir()) {
            path.add_extension(extension);
            confirmed = false;
        }
        let is_open = bench.document().is_at(&path);
        let replaces = match purpose {
            // That is known only once its files are made.
            Purpose::Export(_) => false,
            Purpose::Picture(Format::Frames) => record::holds_frames(&path),
            _ => path.is_file() && !is_open,
        };
        let destination = match purpose {
            _ if replaces && !confirmed => return self.tell(Dialog::Replace(purpose, path)),
            Purpose::Picture(_) => return self.render(bench, Some(&path)),
            Purpose::Pack | Purpose::StudentsCopy if is_open => {
                let why = "That is the open preset. Give the copy another name.";
                return self.fail(saving::FAILURE, why);
            }
            Purpose::Export(language) => Destination::Export(language, path),
            Purpose::StudentsCopy => Destination::Students(path),
            Purpose::Pack => Destination::Packed(path),
            _ => Destination::SaveAs(path),
        };
        self.ask_to_send(bench, destination);
    }
}
