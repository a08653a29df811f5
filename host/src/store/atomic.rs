//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::Error;

const PREFIX: &str = ".canju-";
const SUFFIX: &str = ".partial";

/// A writer creates its file and then locks it, and some shared folders keep locks per machine.
/// So a file that can be locked is taken for abandoned only once it has lain still for this long.
const GRACE: Duration = Duration::from_secs(600);

/// Writes a temporary file beside `path`, syncs it and renames it. On failure nothing is left, and
/// an older file of that name is untouched. Any number of processes may write one path at once.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Error> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(dir).map_err(Error::io("create the folder", dir))?;
    let attempt = || {
        // Opened by hand, the file gets the permissions of any other that the user creates.
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let mut partial =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(dir, create)?;
        // The lock only tells `sweep` that the writer lives; some file systems have none.
        let _ = partial.as_file().try_lock();
        write(partial.as_file_mut())?;
        partial.as_file().sync_all()?;
        let _ = partial.as_file().unlock();
        partial.persist(path).map_err(|failure| failure.error)
    };
    attempt().map_err(Error::io("write", path))?;
    // Makes the new name last through a power cut, where folders can be synced at all.
    let _ = File::open(dir).and_then(|dir| dir.sync_all());
    sweep_once(dir);
    Ok(())
}

/// Sweeps unless this process has just done so there: a folder may hold thousands of files.
fn sweep_once(dir: &Path) {
    static LAST: std::sync::Mutex<Option<(std::path::PathBuf, std::time::Instant)>> =
        std::sync::Mutex::new(None);
    let Ok(mut last) = LAST.try_lock() else { return };
    if !last.as_ref().is_some_and(|(swept, when)| swept == dir && when.elapsed() < GRACE) {
        *last = Some((dir.to_owned(), std::time::Instant::now()));
        sweep(dir);
    }
}

/// Removes the temporary files of writers that were killed.
fn sweep(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let ours = name.to_str().is_some_and(|n| n.starts_with(PREFIX) && n.ends_with(SUFFIX));
        if ours && is_abandoned(&entry.path()).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(path: &Path) -> io::Result<bool> {
    let still = fs::metadata(path)?.modified()?.elapsed().is_ok_and(|age| age > GRACE);
    Ok(still && !matches!(File::open(path)?.try_lock(), Err(fs::TryLockError::WouldBlock)))
}
