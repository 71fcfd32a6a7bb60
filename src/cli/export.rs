//! `vertexlab export`

use std::path::PathBuf;

use super::{
    DriverArgs, Failure, Input,
    consent::{self, Consent},
    parse_size, say, wait_for,
};
use crate::export::{self, Language};

#[derive(clap::Args)]
pub struct Export {
    /// The preset to export, or anything that `import` takes
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "TARGET", ignore_case = true)]
    to: Language,
    /// The folder to write into, which is made if need be
    #[arg(short, long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// Width and height of the program's window or canvas, in pixels [default: the preset's own size, or 512x512]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    step: super::step::StepArg,
    #[command(flatten)]
    driver: DriverArgs,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

impl Export {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let driver = &mut self.driver.start();
        let input = Input::open(&self.file)?.at_step(&self.step)?;
        let moment = super::MomentArgs { size: self.size, time: 0.0 }.moment(&input)?;
        let embedded = self.consent.check(&input.document)?;
        let refused = |why| Failure::Preset(format!("{} was not exported: {why}", self.file.display()));
        wait_for(driver)?;
        let plan = driver.plan(&input.scene);
        input.report(plan.shader_problems().chain(plan.problems.iter().cloned()));
        export::check(driver, &input.scene, &plan, self.to).map_err(refused)?;
        let files = export::export(&input.scene, &plan, self.to, moment.size).map_err(refused)?;
        let existing = export::existing(&self.output, &files);
        if !existing.is_empty() && !self.force {
            let list = consent::listed(&existing);
            return Err(Failure::Call(format!(
                "nothing was written, because this would replace:{list}\nChoose another folder, or add --force"
            )));
        }
        export::write(&self.output, &files).map_err(|error| Failure::Call(error.to_string()))?;
        consent::list(&embedded, &self.output);
        let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
        say(&format!(
            "{}: wrote {}. To run it: {}",
            self.output.display(),
            names.join(", "),
            self.to.how_to_run()
        ));
        Ok(())
    }
}
