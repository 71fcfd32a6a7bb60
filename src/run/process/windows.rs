//! A program's processes are those of a job, which ends them when it is closed, even if Vertexlab crashes.

#![allow(unsafe_code, reason = "the standard library cannot resume a process")]

#[path = "../../../recorder/inject.rs"]
mod inject;

use std::{
    io,
    os::windows::{io::AsRawHandle, process::CommandExt},
    path::PathBuf,
    process::{Child, Command},
};

use win32job::{ExtendedLimitInfo, Job};

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: usize) -> i32;
}

pub struct Family(Option<Job>);

impl Family {
    pub fn start(mut command: Command, _key: &str) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let library = command.get_envs().find(|(name, _)| *name == super::LIBRARY_VARIABLE);
        let library = library.and_then(|(_, path)| path).map(PathBuf::from);
        let child = command.creation_flags(inject::CREATE_SUSPENDED).spawn()?;
        let handle = child.as_raw_handle() as usize;
        job.assign_process(handle as isize)?;
        // SAFETY: the handle is that of a process which has been suspended from its start.
        unsafe {
            library.map(|library| inject::inject(handle, &library)).transpose()?;
            NtResumeProcess(handle);
        }
        Ok((child, Self(Some(job))))
    }

    pub fn is_running(&self) -> bool {
        self.0.iter().flat_map(Job::query_process_id_list).any(|ids| !ids.is_empty())
    }

    pub fn end(&mut self) {
        self.0 = None;
    }
}
