//! A program's processes are known by a variable that they inherit, and by their parents. A process group would keep
//! them from the terminal, and any of them can leave one.

use std::{
    collections::HashSet,
    fs, io,
    process::{Child, Command},
};

use rustix::process::{Pid, Signal, kill_process};

const VARIABLE: &str = "VERTEXLAB_RUN";
/// Processes that are stopped start no more, so this is only against one that cannot be stopped.
const MOST_ROUNDS: usize = 100;

pub struct Family {
    /// As it stands in a process's environment.
    mark: String,
    first: i32,
}

impl Family {
    pub fn start(mut command: Command, key: &str) -> io::Result<(Child, Self)> {
        let child = command.env(VARIABLE, key).spawn()?;
        let family = Self { mark: format!("{VARIABLE}={key}"), first: child.id() as i32 };
        Ok((child, family))
    }

    pub fn is_running(&self) -> bool {
        !self.members().is_empty()
    }

    /// All are stopped first, so that none is lost as an orphan.
    pub fn end(&self) {
        let send = |id: &i32, signal| _ = Pid::from_raw(*id).map(|id| kill_process(id, signal));
        let mut stopped = HashSet::new();
        for _ in 0..MOST_ROUNDS {
            let new = &self.members() - &stopped;
            if new.is_empty() {
                break;
            }
            new.iter().for_each(|id| send(id, Signal::STOP));
            stopped.extend(new);
        }
        stopped.iter().for_each(|id| send(id, Signal::KILL));
    }

    /// A system with no `/proc` has none to give.
    fn members(&self) -> HashSet<i32> {
        let with_parent = |entry: fs::DirEntry| {
            let (id, stat) =
                (entry.file_name().to_str()?.parse().ok()?, fs::read(entry.path().join("stat")).ok()?);
            let stat = String::from_utf8_lossy(&stat);
            let mut fields = stat.rsplit_once(") ")?.1.split(' ');
            Some((id, fields.next().filter(|state| *state != "Z").and(fields.next())?.parse().ok()?))
        };
        let all: Vec<(i32, i32)> =
            fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(with_parent).collect();
        let is_marked = |id: i32| {
            let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
            memchr::memmem::find(&variables, self.mark.as_bytes()).is_some()
        };
        let is_first = |process| process == (self.first, std::process::id() as i32);
        let mut members: HashSet<i32> =
            all.iter().filter(|it| is_first(**it) || is_marked(it.0)).map(|it| it.0).collect();
        while let Some((id, _)) =
            all.iter().find(|(id, parent)| members.contains(parent) && !members.contains(id))
        {
            members.insert(*id);
        }
        members
    }
}
