//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::partial::Partial;
use super::rename::replace;
use crate::Error;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that writing to a path would change, at the end of any links. It need not exist.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links lead in a circle"))
}

/// Waits until a file is on the disk, if its file system can tell. Some network shares cannot.
fn sync(file: &File) -> io::Result<()> {
    /// The codes for that which `ErrorKind` does not name: Windows' ERROR_INVALID_FUNCTION and
    /// ERROR_NOT_SUPPORTED, and macOS's ENOTTY and ENOTSUP.
    const CANNOT: &[i32] = if cfg!(windows) {
        &[1, 50]
    } else if cfg!(target_vendor = "apple") {
        &[25, 45]
    } else {
        &[]
    };
    file.sync_all().or_else(|error| {
        let cannot = matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| CANNOT.contains(&code));
        if cannot { Ok(()) } else { Err(error) }
    })
}

/// Writes a temporary file, syncs it and renames it to `path`, or to where that links. On failure
/// nothing is left, and an older file is untouched. Any number of processes may write one path at
/// once.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Error> {
    let target = destination(path).map_err(Error::io("write", path))?;
    let older = target.metadata().ok();
    if older.as_ref().is_some_and(|older| !older.is_file()) {
        return Err(Error::io("write", path)(io::Error::other("it is not a plain file")));
    }
    let dir = folder_of(&target);
    fs::create_dir_all(dir).map_err(Error::io("create the folder", dir))?;
    let attempt = || {
        let partial = Partial::reserve(dir)?;
        let mut file =
            File::options().read(true).write(true).create_new(true).open(partial.path())?;
        if let Some(older) = older {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(older.permissions());
        }
        write(&mut file)?;
        sync(&file)?;
        drop(file);
        replace(partial.path(), &target)
    };
    attempt().map_err(Error::io("write", path))?;
    // Makes the new name last through a power cut, where folders can be synced at all.
    let _ = File::open(dir).and_then(|dir| dir.sync_all());
    Ok(())
}
