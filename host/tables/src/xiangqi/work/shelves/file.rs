//! The scratch file, which is made when it is first written.

use std::fs::File;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;
use crate::xiangqi::work::grant::ScratchFolder;

pub struct ScratchFile {
    folder: ScratchFolder,
    file: OnceLock<File>,
    /// The bytes that have been written to it, and how far it reaches.
    pub written: AtomicU64,
    pub length: AtomicU64,
}

impl ScratchFile {
    pub fn new(folder: ScratchFolder) -> Self {
        Self { folder, file: OnceLock::new(), written: 0.into(), length: 0.into() }
    }

    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        let file = match self.file.get() {
            Some(file) => file,
            None => self.folder.create_file().map(|file| self.file.get_or_init(|| file))?,
        };
        self.written.fetch_add(bytes.len() as u64, Relaxed);
        self.length.fetch_max(offset + bytes.len() as u64, Relaxed);
        write_at(file, offset, bytes)
            .map_err(Error::io("write a scratch file in", &self.folder.path))
    }

    pub fn read(&self, offset: u64, into: &mut [u8]) -> Result<(), Error> {
        let file = self.file.get().ok_or_else(|| self.changed())?;
        read_at(file, offset, into).map_err(|error| self.unreadable(error))
    }

    /// The error for bytes that cannot be those that were written.
    pub fn changed(&self) -> Error {
        self.unreadable(io::Error::other("it does not hold what was written"))
    }

    fn unreadable(&self, error: io::Error) -> Error {
        Error::io("read a scratch file in", &self.folder.path)(error)
    }
}

#[cfg(unix)]
fn read_at(file: &File, offset: u64, into: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, into, offset)
}

#[cfg(unix)]
fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

/// Elsewhere the threads share the file's position, and so take turns.
#[cfg(not(unix))]
fn at(mut file: &File, offset: u64, act: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = crate::xiangqi::work::lock(&TURN);
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    act(file)
}

#[cfg(not(unix))]
fn read_at(file: &File, offset: u64, into: &mut [u8]) -> io::Result<()> {
    at(file, offset, |mut file| io::Read::read_exact(&mut file, into))
}

#[cfg(not(unix))]
fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    at(file, offset, |mut file| io::Write::write_all(&mut file, bytes))
}
