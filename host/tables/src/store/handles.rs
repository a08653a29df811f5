//! A few open files for the whole process, however many tables it has read.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Well below the 256 that macOS allows a process by default.
const MOST_OPEN: usize = 32;

/// The open files by their handles' numbers, the latest used last.
static OPEN: Mutex<Vec<(u64, Arc<File>)>> = Mutex::new(Vec::new());

fn open_files() -> MutexGuard<'static, Vec<(u64, Arc<File>)>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A claim on a file that is opened when it is read, and closed when others need the room.
#[derive(Debug)]
pub struct Handle(u64);

impl Handle {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// A number above 0 that no other handle has had.
    pub fn number(&self) -> u64 {
        self.0
    }

    /// The open file, which is opened at `path` if need be.
    pub fn file(&self, path: &Path) -> io::Result<Arc<File>> {
        let mut files = open_files();
        let file = match files.iter().position(|(number, _)| *number == self.0) {
            Some(place) => files.remove(place).1,
            // Opening a named pipe would wait for ever.
            None if !path.metadata()?.is_file() => return Err(io::Error::other("not a file")),
            None => Arc::new(File::open(path)?),
        };
        if files.len() == MOST_OPEN {
            files.remove(0);
        }
        files.push((self.0, Arc::clone(&file)));
        Ok(file)
    }

    /// Closes the file, so that the next read finds whatever has taken its name.
    pub fn close(&self) {
        open_files().retain(|(number, _)| *number != self.0);
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.close();
    }
}

/// Fills `into` from `offset` on. Any number of threads may read one file.
#[cfg(unix)]
pub fn read_at(file: &File, offset: u64, into: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, into, offset)
}

/// Fills `into` from `offset` on. Any number of threads may read one file.
#[cfg(not(unix))]
pub fn read_at(mut file: &File, offset: u64, into: &mut [u8]) -> io::Result<()> {
    use std::io::{Read, Seek};
    static CURSOR: Mutex<()> = Mutex::new(());
    let _cursor = CURSOR.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(into)
}
