//! `-o OUT.ron` and `--force`, for every command that writes a preset.

use std::path::PathBuf;

use super::{Failure, say, say_written};
use crate::{document::write_atomically, import::Kind};

#[derive(clap::Args)]
pub struct NewPreset {
    /// The preset to write
    #[arg(short = 'o', long = "output", value_name = "OUT.ron")]
    pub path: PathBuf,
    /// Replace OUT.ron if it exists
    #[arg(long)]
    pub force: bool,
}

impl NewPreset {
    /// Before any work is done.
    pub(super) fn check(&self) -> Result<(), Failure> {
        let path = self.path.display();
        if Kind::of_name(&self.path) != Some(Kind::Preset) {
            return Err(Failure::Call(format!(
                "the result is a preset, so the name `{path}` must end in .ron"
            )));
        }
        if self.path.symlink_metadata().is_ok() && !self.force {
            return Err(Failure::Call(format!("{path} exists already; add --force to replace it")));
        }
        Ok(())
    }

    pub(super) fn write(&self, text: &str) -> Result<(), Failure> {
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            let (path, line) = (self.path.display(), crate::lines::number_after(&text[..at]));
            if std::fs::read(&self.path).is_ok_and(|old| str::from_utf8(&old).is_err()) {
                let why = "has letters that are not UTF-8, which this would lose. Write to another file";
                return Err(Failure::Call(format!("{path} {why}")));
            }
            say(&format!("note: {path}:{line}: letters that were not saved as UTF-8 could not be copied"));
        }
        write_atomically(&self.path, text.as_bytes())
            .map_err(|error| Failure::unwritable(&self.path, &error))?;
        say_written(&self.path);
        Ok(())
    }
}
