//! All of the codec's memory: what lies on each shelf, and what a task needs beside it.

use super::post::{PIECE_BYTES, Post};
use super::record::{Numbers, Record, Results};
use super::tiles::{MOST_CHUNK, share};
use super::{decode, encode, train};
use crate::xiangqi::table::Part;
use crate::xiangqi::table::order::radices;
use crate::xiangqi::work::{Blocks, Grid, Host, Needs, Shelf, Stop};

/// Post: rows, from one order to the other.
pub const ROWS: Shelf = Shelf::cold(64);
/// Post: the cells that have a distance, from the order of the results to that of the distances.
pub const MASKS: Shelf = Shelf::cold(65);
/// Post: the coded lanes of a section.
pub const LANES: Shelf = Shelf::cold(66);
/// Post: the key of each data page.
pub const KEYS: Shelf = Shelf::warm(67);
/// Post: the extremes of the values that each task has met.
pub const EXTREMES: Shelf = Shelf::warm(68);
/// Post: the rows that training asks for, and the excerpts that it gets.
pub const REQUESTS: Shelf = Shelf::warm(69);
pub const REPLIES: Shelf = Shelf::warm(70);
/// The windows of the sample, for each task.
pub const WINDOWS: Shelf = Shelf::warm(71);
/// What each trial has cost; or as post, the tokens of the sample.
pub const FINDINGS: Shelf = Shelf::warm(72);
/// Planes of a symmetric table, from which the cells of its wins are found.
pub const WON: Shelf = Shelf::cold(73);
pub const LOST: Shelf = Shelf::cold(74);

/// Post: the pages of a finished section. Only these outlast a call.
pub const fn section_shelf(part: Part) -> Shelf {
    Shelf::cold(100 + part.index() as u8)
}

/// Does work that starts with nothing on the codec's working shelves, and leaves nothing there.
pub fn with_clear_shelves<T>(
    host: &mut dyn Host,
    work: impl FnOnce(&mut dyn Host) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let outcome = work(host);
    for shelf in [ROWS, MASKS, LANES, EXTREMES, REQUESTS, REPLIES, WINDOWS, FINDINGS, WON, LOST] {
        host.clear(shelf);
    }
    outcome
}

/// The most room for posting rows to bands, and for coding one.
fn encoding_room<R: Record>(places: u64) -> usize {
    let chunk = places.min(MOST_CHUNK as u64) as usize;
    let share = share(places, size_of::<R>());
    let bands = places.div_ceil(share as u64) as usize;
    let posting = Post::<R>::new(ROWS, 1, bands).room() + PIECE_BYTES;
    let posting = posting + train::Sample::picker_room(bands);
    posting.max(encode::band_room::<R>(share + MOST_CHUNK, chunk))
}

/// What encoding or decoding any section of a table takes, beside the planes or the grid.
pub fn needs(blocks: Blocks<'_>) -> Needs {
    let layout = blocks.layout();
    let places = radices(layout).iter().rev().skip(1).map(|&radix| u64::from(radix)).product();
    let rooms = [
        encoding_room::<Results>(places),
        encoding_room::<Numbers<u16>>(places),
        decode::most_room(blocks, places),
        train::MOST_ROOM,
    ];
    let posted = layout.rows().saturating_mul(size_of::<Numbers<u8>>() as u64);
    let two_planes = 2 * size_of::<u128>() as u64 * blocks.rows() as u64;
    let sheets = train::OPEN_UNITS as u64 * Grid::SHEET_BYTES as u64 / 2;
    Needs {
        room: rooms.into_iter().max().unwrap_or(0) as u64,
        open: two_planes.max(sheets.min(posted)),
        warm: 0,
        shelved: posted.saturating_add(posted / 6),
        keys: 64 + 4 * posted / PIECE_BYTES as u64,
    }
}
