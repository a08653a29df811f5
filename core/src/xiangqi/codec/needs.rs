//! The memory that the codec takes.

use super::memory::ROWS;
use super::post::{PIECE_BYTES, Post};
use super::record::{Numbers, Record, Results};
use super::tiles::{MOST_CHUNK, share};
use super::{decode, encode, train};
use crate::xiangqi::table::order::radices;
use crate::xiangqi::work::{Blocks, Grid, Needs};

/// The most room for posting rows to bands, and for coding one.
fn encoding_room<R: Record>(places: u64) -> usize {
    let chunk = places.min(MOST_CHUNK as u64) as usize;
    let share = share(places, size_of::<R>());
    let bands = places.div_ceil(share as u64) as usize;
    let posting = Post::<R>::new(ROWS, 1, bands).room() + PIECE_BYTES;
    let posting = posting + train::Sample::picker_room(bands);
    posting.max(encode::band_room::<R>(share + MOST_CHUNK, chunk))
}

fn places(blocks: Blocks<'_>) -> u64 {
    radices(blocks.layout()).iter().rev().skip(1).map(|&radix| u64::from(radix)).product()
}

/// What encoding or decoding a section of results takes, beside the planes.
pub fn needs_of_results(blocks: Blocks<'_>) -> Needs {
    let places = places(blocks);
    let rooms =
        [encoding_room::<Results>(places), decode::results_room(blocks, places), train::MOST_ROOM];
    let posted = blocks.layout().rows().saturating_mul(size_of::<Results>() as u64);
    let open_rows = blocks.rows().max(train::CLERK_ROWS) as u64;
    Needs {
        room: rooms.into_iter().max().unwrap_or(0) as u64,
        open: posted.min(open_rows.saturating_mul(size_of::<Results>() as u64)),
        warm: 0,
        shelved: posted.saturating_add(posted / 2),
        keys: 64 + 4 * posted / PIECE_BYTES as u64,
    }
}

/// What encoding or decoding any section of a table takes, beside the planes or the grid.
pub fn needs(blocks: Blocks<'_>) -> Needs {
    let layout = blocks.layout();
    let places = places(blocks);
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
