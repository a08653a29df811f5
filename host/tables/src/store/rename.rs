//! Renaming a file over another, on systems that sometimes refuse.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use super::partial::Partial;

/// A refusal is tried again after 1 ms, 2 ms and so on, for two seconds in all.
const PAUSES: u32 = 11;

/// Whether another program may have the file open. Virus scanners and indexers do, for a moment.
fn is_held(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

fn rename_patiently(from: &Path, to: &Path) -> io::Result<()> {
    for pause in 0..PAUSES {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(1 << pause)),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Renames a file over another, which other processes may have open.
pub(super) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    match (rename_patiently(new, target), target.file_name()) {
        // Windows does that in one step only on NTFS, and so do its shares. Elsewhere an open file
        // can still be moved aside. It keeps its name, so that it can be put back whatever happens.
        (Err(refusal), Some(name)) if is_held(&refusal) && target.exists() => {
            let aside = Partial::refuge_beside(target)?;
            rename_patiently(target, &aside.path().join(name)).or(Err(refusal))?;
            rename_patiently(new, target)
        }
        (outcome, _) => outcome,
    }
}
