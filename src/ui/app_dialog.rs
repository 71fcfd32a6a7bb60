//! The dialogs that are not about files: Help, the test of the driver, and moving a pane.

use std::time::Duration;

use egui::Context;

use super::{
    Workbench,
    command::Command,
    job::{Access, Job, PATIENCE},
    layout::Move,
    prompt::{self, Prompt, Reply},
};
use crate::{
    doctor::{self, Report},
    driver::Driver,
};

pub enum AppDialog {
    Help,
    Testing(Job<Report>),
    Tested(Report),
    NotTested(String),
    MovePane(Move),
}

impl AppDialog {
    pub fn test_driver(ctx: &Context) -> Self {
        let job = Job::start(ctx, Access::Reads, |progress| {
            Ok(doctor::examine(&mut Driver::default(), &progress.cancelled.clone().into()))
        });
        Self::Testing(job).updated(PATIENCE)
    }

    /// Gives the dialog back for as long as it stays open.
    pub fn show(self, ctx: &Context, bench: &mut Workbench) -> Option<Self> {
        let mut dialog = self.updated(Duration::ZERO);
        let reply = dialog.prompt(bench).show(ctx, |ui, _| {
            match &mut dialog {
                Self::Testing(job) => prompt::progress(ui, &job.progress),
                Self::MovePane(chosen) => chosen.show(ui, bench),
                _ => {}
            }
            false
        });
        match (dialog, reply) {
            (dialog, None) => return Some(dialog),
            (Self::Tested(report), Some(Reply::Yes)) => ctx.copy_text(report.text),
            (Self::MovePane(chosen), Some(Reply::Yes)) => bench.view.requests.ask(Command::MovePane(chosen)),
            _ => {}
        }
        ctx.request_repaint();
        None
    }

    /// Waits so long for a test that is under way.
    fn updated(self, patience: Duration) -> Self {
        let Self::Testing(job) = &self else { return self };
        let Some(result) = job.result_within(patience) else { return self };
        result.map_or_else(|why| Self::NotTested(why.to_string()), Self::Tested)
    }

    fn prompt(&self, bench: &Workbench) -> Prompt {
        match self {
            Self::Help => {
                let driver = bench.about().map(|about| format!("\n{} on {}", about.name, about.device));
                let text = format!("{}{}", include_str!("help.txt"), driver.unwrap_or_default());
                Prompt::new(format!("Vertexlab {}", env!("CARGO_PKG_VERSION")), text, ["Close", "", ""])
            }
            Self::Testing(_) => {
                let text = "The graphics driver is given some small pictures to draw.";
                Prompt::new("Testing", text, ["", "", "Cancel"])
            }
            Self::Tested(Report { text, failures, .. }) => {
                let title = if *failures == 0 { "This computer passes the tests" } else { "A test failed" };
                Prompt::new(title, text, ["Copy the report", "", "Close"])
            }
            Self::NotTested(why) => Prompt::new("Nothing was tested", why, ["OK", "", ""]),
            Self::MovePane(_) => {
                let text = "With a mouse, you can also drag it by its title.";
                Prompt::new("Move a pane", text, ["Move", "", "Cancel"])
            }
        }
    }
}
