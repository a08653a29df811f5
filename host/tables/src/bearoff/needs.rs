//! What a generator needs of the machine: memory, and threads.

use std::io;
use std::path::Path;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;
use crate::machine::installed_memory;
use crate::units::BinaryBytes;

/// Any machine has so many bytes, so the system is not asked about less.
const SURELY_INSTALLED: u64 = 1 << 28;

/// Refuses a table whose making takes more bytes of memory than this machine has.
pub(super) fn check_memory(table: impl std::fmt::Display, needed: u64) -> Result<(), Error> {
    let reason = match (needed > SURELY_INSTALLED).then(installed_memory).flatten() {
        Some(installed) if needed > installed => {
            let [needed, installed] = [needed, installed].map(BinaryBytes);
            format!("it is too large: it needs {needed} of memory, and there is {installed}")
        }
        _ if needed > isize::MAX as u64 => "it is too large for this machine's addresses".into(),
        _ => return Ok(()),
    };
    Err(Error::NoSuchTable(format!("cannot build {table}: {reason}")))
}

/// The threads that write a file: as many as are `wanted`, or with 0 one for each core, but no more
/// than are `useful`.
pub(super) fn threads_for(path: &Path, wanted: usize, useful: usize) -> Result<ThreadPool, Error> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if wanted == 0 { cores } else { wanted.min(4 * cores) };
    let pool = ThreadPoolBuilder::new().num_threads(threads.min(useful)).build();
    pool.map_err(|error| Error::io("start threads for", path)(io::Error::other(error)))
}
