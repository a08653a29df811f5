//! Telling a file by its first bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use canju_core::file::{Game, Header, PAGE_SIZE};

/// The kind of a hypergammon table, in canju's header.
pub(super) const HYPERGAMMON: u8 = 5;

/// Opens a file and reads as much of a first page as it has.
pub(super) fn start_of(path: &Path) -> io::Result<(File, Vec<u8>)> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let file = File::open(path)?;
    let mut start = Vec::new();
    (&file).take(PAGE_SIZE as u64).read_to_end(&mut start)?;
    Ok((file, start))
}

/// The header of a hypergammon table in canju's format.
pub(super) fn hypergammon_header(start: &[u8]) -> Option<Header> {
    let header = Header::parse(start.first_chunk()?).ok()?;
    (header.game == Game::BACKGAMMON && header.kind == HYPERGAMMON).then_some(header)
}

/// Whether a file that starts so is a hypergammon table, sound or not.
pub(super) fn is_hypergammon(start: &[u8]) -> bool {
    start.starts_with(b"gnubg-H") || hypergammon_header(start).is_some()
}

pub(super) fn is_hypergammon_file(path: &Path) -> bool {
    start_of(path).is_ok_and(|(_, start)| is_hypergammon(&start))
}
