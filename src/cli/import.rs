//! `vertexlab import`

use std::path::{Path, PathBuf};

use super::{Failure, NewPreset, say};
use crate::{document::Progress, import, preset};

#[derive(clap::Args)]
pub struct Import {
    /// Shaders, a mesh, a table of numbers or a tutorial's source, with the files that go with it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: NewPreset,
}

impl Import {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.output.check()?;
        let opened = import::files(&self.files, self.output.path.parent(), &Progress::default())?;
        if opened.document.path().is_some() {
            let file = self.files[0].display();
            return Err(Failure::Call(format!("{file} is a preset already; `vertexlab pack` makes a copy")));
        }
        self.output.write(&preset::write(&opened.document.with_shaders_inside()))?;
        opened.remarks.iter().for_each(|remark| say(&remark.to_string()));
        let read = opened.document.preset().files.iter().filter(|(_, content)| content.is_ok());
        let is_given =
            |name: &str| self.files.iter().any(|file| file.file_name() == Path::new(name).file_name());
        let names = read.map(|(name, _)| name.clone()).filter(|name| !is_given(name));
        for name in names.chain(opened.document.borrowed().iter().map(|file| file.display().to_string())) {
            say(&format!("{}: copied in {name}", self.output.path.display()));
        }
        if opened.lacks_draw { Err(Failure::no_draw(&self.files[0])) } else { Ok(()) }
    }
}
