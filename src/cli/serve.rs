//! `vertexlab serve`

use std::{
    fs,
    io::{self, Write},
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use super::{
    Failure, Input, StepArg,
    consent::{self, Consent},
    say,
};
use crate::{
    class::{
        self, Code, Host, Settings, Showing, Withheld,
        protocol::{self, Clock, Screen},
    },
    document::{Part, Watcher},
    ui,
};

#[derive(clap::Args)]
pub struct Serve {
    /// The preset to show, or anything that `import` takes. Students see each save of it
    file: PathBuf,
    /// Where to listen; port 0 takes a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = Settings::default().listen)]
    listen: SocketAddr,
    /// The address at which students reach a proxy or a tunnel that leads here
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Do not keep the code that this file last had on this port
    #[arg(long)]
    new_code: bool,
    #[command(flatten)]
    step: StepArg,
    #[command(flatten)]
    consent: Consent,
}

impl Serve {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let (first, mut parts) = self.read(Some(protocol::now()))?;
        let since = first.screen.clock.and_then(|clock| clock.since);
        let settings = Settings { listen: self.listen, public_url: self.public_url.clone() };
        let code =
            self.code().map_err(|error| Failure::Call(format!("there is no code for the class: {error}")))?;
        let started = Host::start(settings, code, None, &ui::page_style(), Arc::new(|| {}));
        let mut host = started.map_err(|error| Failure::Call(error.to_string()))?;
        self.show(&mut host, first)?;
        announce(&host).map_err(|error| Failure::Call(format!("cannot print the link: {error}")))?;

        let (mut watcher, (sender, waits)) = (Watcher::default(), mpsc::channel::<Duration>());
        loop {
            let sender = sender.clone();
            if watcher.touched(move |wait| _ = sender.send(wait), parts.clone()).is_empty() {
                watcher.failure.take().iter().for_each(|failure| say(&format!("warning: {failure}")));
                waits.recv().into_iter().for_each(thread::sleep);
                waits.try_iter().for_each(drop);
                continue;
            }
            let shown = self.read(since).and_then(|(showing, now)| {
                parts = now;
                self.show(&mut host, showing)
            });
            if let Err(Failure::Preset(why) | Failure::Call(why) | Failure::Unchecked(why)) = shown {
                say(&format!("error: {why}\nStudents keep the version before."));
            }
        }
    }

    /// After a restart, students come back by themselves only if the link is the same.
    fn code(&self) -> io::Result<Code> {
        let folder = ui::class_folder().filter(|_| self.listen.port() != 0);
        let lasting =
            folder.map(|folder| class::lasting_code(&folder, &self.file, self.listen.port(), self.new_code));
        lasting.unwrap_or_else(Code::random).or_else(|error| {
            say(&format!(
                "warning: the link will be another after a restart, since its code cannot be kept: {error}"
            ));
            Code::random()
        })
    }

    /// Also gives the files to watch. The clock has run `since` then.
    fn read(&self, since: Option<f64>) -> Result<(Showing, Vec<(Part, PathBuf)>), Failure> {
        let input = Input::open(&self.file)?.at_step(&self.step)?;
        let mut parts = input.document.parts();
        parts.extend(std::path::absolute(&self.file).map(|file| (Part::Preset, file)));
        parts.sort();
        let step = input.step.max(1).min(input.document.preset().steps.len());
        let screen =
            Screen { document: 1, step, clock: Some(Clock { seconds: 0.0, since }), ..Screen::default() };
        consent::not_allowed(Vec::new(), &self.consent.allow)?;
        let allowed = self.consent.allow.iter().flat_map(fs::canonicalize).collect();
        Ok((
            Showing { document: input.document, screen, checkpoints: Vec::new(), shows_work: false, allowed },
            parts,
        ))
    }

    fn show(&self, host: &mut Host, showing: Showing) -> Result<(), Failure> {
        let missing = showing.document.missing_files();
        host.show(showing);
        while !host.is_up_to_date() {
            thread::sleep(Duration::from_millis(1));
        }
        let file = self.file.display();
        missing.iter().for_each(|why| say(&format!("warning: {file}: {why}")));
        host.publication().withheld.map_or(Ok(()), |why| {
            Err(match why {
                Withheld::Outside(files) => Failure::Call(format!(
                    "{file} is not shown, because it uses files outside its folder:{}\n\
                     Students could read them. If that is fine, name their folder with --allow FOLDER",
                    consent::listed(&files)
                )),
                _ => Failure::Preset(format!("{file} is not shown: {why}")),
            })
        })
    }
}

fn announce(host: &Host) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{}", host.links[0]).and_then(|()| out.flush())?;
    host.links[1..].iter().for_each(|link| say(&format!("also at {link}")));
    say(&format!("listening on {}. Ctrl+C stops it", host.address()));
    if !host.links[0].is_encrypted() {
        say("note: the link is not encrypted, so others on the network could read what is sent");
    }
    Ok(())
}
