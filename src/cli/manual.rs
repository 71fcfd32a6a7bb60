//! `vertexlab manual` and `vertexlab completions`, both made from the commands' own definitions.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::CommandFactory;

use super::{Cli, Failure, say_written};

#[derive(clap::Args)]
pub struct Manual {
    /// The folder to write the pages into, such as ~/.local/share/man/man1
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

impl Manual {
    pub(super) fn run(&self) -> Result<(), Failure> {
        fs::create_dir_all(&self.output)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.output))
            .map_err(|error| Failure::unwritable(&self.output, &error))?;
        say_written(&self.output.join("vertexlab*.1"));
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(&self) -> Result<(), Failure> {
        // The generator panics where it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "vertexlab", &mut script);
        io::stdout().write_all(&script).map_err(|error| Failure::unwritable(Path::new("the script"), &error))
    }
}
