//! `vertexlab pack`

use std::{error::Error, path::PathBuf};

use super::{
    DriverArgs, Failure, Input, NewPreset,
    consent::{self, Consent},
    say, wait_for,
};
use crate::{
    course::{exercise, judge::strip},
    document::{Document, Progress},
    preset,
};

#[derive(clap::Args)]
pub struct Pack {
    /// The preset to pack, or anything that `import` takes
    file: PathBuf,
    #[command(flatten)]
    output: NewPreset,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    driver: DriverArgs,
    /// Make the students' copy of an exercise, which has the goal's pictures in place of the solution
    #[arg(long)]
    strip_solution: bool,
}

impl Pack {
    pub(super) fn run(&self) -> Result<(), Failure> {
        self.output.check()?;
        let driver = &mut self.driver.driver();
        let input = Input::open(&self.file)?;
        let mut files = self.consent.check(&input.document)?;
        let refused =
            |why: &dyn Error| Failure::Preset(format!("{} was not packed: {why}", self.file.display()));
        let mut text = input.document.packed(&Progress::default()).map_err(|why| refused(&why))?;
        // Only the compiler knows whether a missing include is in a branch that is taken.
        if input.document.preset().files.values().any(Result::is_err) {
            input.plan(driver)?;
        }
        if self.strip_solution {
            let packed = Document::from_text(&text).map_err(|error| refused(&error))?;
            wait_for(driver)?;
            let copy = strip(packed.preset(), driver).map_err(|why| refused(&why))?;
            text = preset::write(&copy).into();
            let in_notes = copy.note_images();
            let handed_out =
                exercise::handout(input.document.preset()).map(|start| input.document.with_scene(&start));
            files.retain(|file| {
                in_notes.contains(&file.name)
                    || handed_out.iter().any(|start| start.files_used().contains(file))
            });
            for name in exercise::start(packed.preset()).iter().flat_map(exercise::withheld_shaders) {
                say(&format!(
                    "note: students do not get `{name}`, which the start does not use. Lock it to hand it out"
                ));
            }
            for name in exercise::unread_parts(&copy) {
                say(&format!("note: students get `{name}`, though the start does not read it"));
            }
        }
        self.output.write(&text)?;
        consent::list(&files, &self.output.path);
        Ok(())
    }
}
