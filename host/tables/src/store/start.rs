//! The first bytes of a file, which tell its kind.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use canju_core::file::PAGE_SIZE;

/// Opens a plain file, and reads as much of a first page as it has.
pub(crate) fn start_of(path: &Path) -> io::Result<(File, Vec<u8>)> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let file = File::open(path)?;
    let mut start = Vec::new();
    (&file).take(PAGE_SIZE as u64).read_to_end(&mut start)?;
    Ok((file, start))
}
