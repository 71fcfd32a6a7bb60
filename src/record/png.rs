//! One PNG, or a folder of numbered ones.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use tempfile::TempDir;

use super::Sink;
use crate::{
    document::Replacement,
    scene::{Picture, Png},
};

/// Every frame says this of itself, so that a later recording can tell it from the user's other files.
const MARK: &str = "Vertexlab frame";

pub struct Still(Replacement);

impl Still {
    pub fn begin(path: &Path) -> io::Result<Self> {
        Replacement::begin(path).map(Self)
    }
}

impl Sink for Still {
    fn write(&mut self, pictures: Vec<Picture>) -> io::Result<()> {
        let png = Png::Fast { software: "Vertexlab" };
        pictures.iter().try_for_each(|picture| self.0.write_all(&picture.png(png)))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.finish()
    }
}

/// Takes the place of an earlier recording in the same folder, and touches nothing else there.
pub struct Numbered {
    /// Inside the folder. It comes first, so that it is gone before the folder is dropped.
    staging: TempDir,
    folder: Folder,
    written: usize,
}

/// One that was made for the recording goes again if it stays empty.
struct Folder {
    path: PathBuf,
    is_new: bool,
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_new {
            fs::remove_dir(&self.path).ok();
        }
    }
}

impl Numbered {
    pub fn begin(path: &Path, frames: u32) -> io::Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(io::Error::other("it is a file, and numbered PNGs need a folder"));
        }
        let folder = Folder { path: path.to_owned(), is_new: !path.exists() };
        fs::create_dir_all(path)?;
        check_room(path, frames as usize)?;
        Ok(Self {
            staging: tempfile::Builder::new().prefix(".vertexlab-").tempdir_in(path)?,
            folder,
            written: 0,
        })
    }
}

impl Sink for Numbered {
    fn write(&mut self, pictures: Vec<Picture>) -> io::Result<()> {
        let path = |index| self.staging.path().join(frame_name(self.written + index));
        let (png, numbered) = (Png::Fast { software: MARK }, pictures.par_iter().enumerate());
        numbered.try_for_each(|(index, picture)| fs::write(path(index), picture.png(png)))?;
        self.written += pictures.len();
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let folder = &self.folder.path;
        check_room(folder, self.written)?;
        for name in (0..self.written).map(frame_name) {
            fs::rename(self.staging.path().join(&name), folder.join(&name))?;
        }
        // The end of a longer recording would pass for the end of this one.
        frames_from(folder, self.written).try_for_each(fs::remove_file)
    }
}

fn frames_from(folder: &Path, first: usize) -> impl Iterator<Item = PathBuf> {
    (first..).map(|index| folder.join(frame_name(index))).take_while(|path| is_frame(path))
}

/// The files that a recording of so many frames writes or removes.
pub fn replaced(folder: &Path, frames: usize) -> Vec<PathBuf> {
    (0..frames).map(|index| folder.join(frame_name(index))).chain(frames_from(folder, frames)).collect()
}

/// Whether recording into the folder would replace an earlier recording.
pub fn holds_frames(folder: &Path) -> bool {
    is_frame(&folder.join(frame_name(0)))
}

pub fn frame_name(index: usize) -> String {
    format!("{index:05}.png")
}

fn check_room(folder: &Path, frames: usize) -> io::Result<()> {
    let is_taken = |path: &Path| path.symlink_metadata().is_ok() && !is_frame(path);
    match (0..frames).map(frame_name).find(|name| is_taken(&folder.join(name))) {
        Some(name) => Err(io::Error::other(format!("it holds a {name} that Vertexlab did not record"))),
        None => Ok(()),
    }
}

fn is_frame(path: &Path) -> bool {
    let mut start = Vec::new();
    path.symlink_metadata().is_ok_and(|file| file.is_file())
        && File::open(path).and_then(|file| file.take(128).read_to_end(&mut start)).is_ok()
        && memchr::memmem::find(&start, MARK.as_bytes()).is_some()
}
