//! Telling a file by its first bytes.

use std::path::Path;

use canju_core::file::{Game, Header};

use crate::store::start_of;

/// The kind of a hypergammon table, in canju's header.
pub(super) const HYPERGAMMON: u8 = 5;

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
