//! Lock files, which show that a process lives. The system frees a lock however its holder ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// A lock file that this process holds. It is removed when this is dropped.
#[derive(Debug)]
pub(crate) struct Lock {
    path: PathBuf,
    file: File,
}

/// What came of asking for a file's lock.
pub(super) enum Attempt {
    Got(File),
    HeldByAnother,
    /// The file system has no locks.
    Unsupported(File),
}

/// Opens a file and asks for its lock, without waiting.
pub(super) fn attempt(path: &Path, create: bool) -> io::Result<Attempt> {
    // NFS gives an exclusive lock only to a handle that can write.
    let file = File::options().read(true).write(true).create(create).truncate(false).open(path)?;
    Ok(match file.try_lock() {
        Ok(()) => Attempt::Got(file),
        Err(TryLockError::WouldBlock) => Attempt::HeldByAnother,
        Err(TryLockError::Error(_)) => Attempt::Unsupported(file),
    })
}

impl Lock {
    /// Creates and locks the file, unless another process holds it. Where there are no locks,
    /// every process gets it.
    pub(crate) fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let (Attempt::Got(file) | Attempt::Unsupported(file)) = attempt(path, true)? else {
            return Ok(None);
        };
        // Its last holder may have removed it between the opening and the locking.
        let locked = Handle::from_file(file.try_clone()?)?;
        let is_current = match Handle::from_path(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            current => current? == locked,
        };
        Ok(is_current.then(|| Self { path: path.to_owned(), file }))
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
