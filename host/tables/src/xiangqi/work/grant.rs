//! The memory and the scratch folder that one piece of work is given.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::Error;

/// The folder of the scratch files.
#[derive(Clone, Debug)]
pub struct ScratchFolder {
    pub path: PathBuf,
    pub is_chosen: bool,
}

impl ScratchFolder {
    /// A file with no name, which the system removes however the process ends.
    pub fn create_file(&self) -> Result<File, Error> {
        let created =
            fs::create_dir_all(&self.path).and_then(|()| tempfile::tempfile_in(&self.path));
        // Tables that are only read may lie in a folder that cannot be written.
        let created = match created {
            Err(error) if !self.is_chosen => tempfile::tempfile().or(Err(error)),
            created => created,
        };
        created.map_err(Error::io("create a scratch file in", &self.path))
    }
}

/// What one workshop may use.
#[derive(Clone, Debug)]
pub struct Grant {
    /// The most bytes of memory, apart from the program's own.
    pub memory: u64,
    /// Whether cold data is paged out early, although there is memory for it.
    pub is_thrifty: bool,
    /// The machine's memory beyond the budget, in which the system caches the scratch file.
    pub system_cache: u64,
    pub scratch: ScratchFolder,
}
