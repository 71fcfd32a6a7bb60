//! `--allow` and `--force`: what a command may not copy or write over unless the user says so.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Failure, say};
use crate::document::{Document, Embedding, same_file};

#[derive(clap::Args)]
pub struct Consent {
    /// Also copy in files from this folder, which is outside the preset's own; may be repeated
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    pub(super) allow: Vec<PathBuf>,
}

impl Consent {
    /// The files that a copy of the preset would hold. Fails if any of them is not allowed.
    pub(super) fn check(&self, document: &Document) -> Result<Vec<Embedding>, Failure> {
        let files = document.files_used();
        let refused =
            not_allowed(files.iter().filter_map(|file| file.outside.clone()).collect(), &self.allow)?;
        if refused.is_empty() {
            return Ok(files);
        }
        Err(Failure::Call(format!(
            "nothing was written, because the preset uses files outside its folder:{}\n\
             Whoever gets the result could read them. If that is fine, name their folder with --allow FOLDER",
            listed(&refused)
        )))
    }
}

/// The `files`, which are real paths, that lie in none of the `folders`.
pub(super) fn not_allowed(mut files: Vec<PathBuf>, folders: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    for folder in folders {
        let real = fs::canonicalize(folder).ok().filter(|real| real.is_dir());
        let real = real.ok_or_else(|| {
            Failure::Call(format!("--allow takes a folder, and {} is none", folder.display()))
        })?;
        files.retain(|file| !file.starts_with(&real));
    }
    Ok(files)
}

/// Fails if writing `output` would destroy one of the command's own inputs.
pub(super) fn spare_inputs(output: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    match output.exists() && inputs.iter().any(|input| same_file(input, output)) {
        true => Err(Failure::Call(format!(
            "nothing was written, because {} is one of the files that this command reads. \
             Choose another name, or add --force to replace it",
            output.display()
        ))),
        false => Ok(()),
    }
}

/// Each on a line of its own, to follow a colon.
pub(super) fn listed(files: &[PathBuf]) -> String {
    files.iter().map(|file| format!("\n  {}", file.display())).collect()
}

/// Says what went into `output`.
pub(super) fn list(files: &[Embedding], output: &Path) {
    for Embedding { name, outside } in files {
        let from = outside.as_ref().map(|path| format!(", from {}", path.display()));
        say(&format!("{}: embedded {name}{}", output.display(), from.unwrap_or_default()));
    }
}
