//! `vertexlab doctor`

use std::io::{self, Write};

use super::{DriverArgs, Failure};
use crate::{counts::counted, doctor, driver::Cancel};

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    driver: DriverArgs,
}

impl Doctor {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let report = doctor::examine(&mut self.driver.start(), &Cancel::default());
        writeln!(io::stdout(), "{}", report.text).ok();
        match report.failures {
            0 => Ok(()),
            _ if !report.has_driver => Err(Failure::Call("there is no OpenGL to test".to_owned())),
            failures => Err(Failure::Preset(format!("{} failed", counted(failures, "test")))),
        }
    }
}
