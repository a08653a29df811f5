//! From a band's rows to lanes, and from lanes to data pages.
//!
//! A coded lane is posted as the number of its cells, in four bytes, and then its bytes of a page.

use bytemuck::Zeroable;

use super::parse::{Parser, periods};
use crate::file::page::{PAYLOAD, u32_at};
use crate::file::{PAGE_SIZE, Page};
use crate::xiangqi::Square;
use crate::xiangqi::codec::post::{Outbox, PIECE_BYTES, Post};
use crate::xiangqi::codec::record::Record;
use crate::xiangqi::codec::section::SectionWriter;
use crate::xiangqi::codec::tiles::{Bands, Tiles};
use crate::xiangqi::codec::train::Plan;
use crate::xiangqi::codec::transpose::{MOST_STRIP, SLACK, scatter, strip_rows};
use crate::xiangqi::codec::vector::{Vector, with_vectors};
use crate::xiangqi::table::codec::{lane_bytes, put_lane};
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally};

const COUNT_BYTES: usize = size_of::<u32>();
/// A token takes at least a bit.
const MOST_TOKENS: usize = 8 * PAYLOAD;
/// A token's bits wait in a word, with their number from this bit on.
const COUNT_SHIFT: u32 = 56;

/// The room for coding a band and chunks of so many places.
pub fn band_room<R: Record>(band: usize, chunk: usize) -> usize {
    let rows = Room::size::<R>(band + 1) + Room::size::<u32>(band);
    let cells = Room::size::<R::Cell>(chunk * Square::COUNT + SLACK);
    rows + 2 * cells + Room::size::<u64>(MOST_TOKENS) + 2 * PIECE_BYTES
}

/// The pass that codes a section's bands.
pub struct Coder<'a, R> {
    pub tiles: &'a Tiles<'a>,
    pub bands: Bands,
    pub plan: &'a Plan,
    /// The lanes of a page.
    pub lanes: u8,
    pub rows: Post<R>,
    pub coded: Post<u8>,
}

impl<R: Record> Coder<'_, R> {
    pub fn run(&self, host: &mut dyn Host) -> Result<Tally, Stop> {
        let room = band_room::<R>(self.bands.length, self.tiles.chunk_places());
        host.pass("encode: code bands", self.bands.count(), room, &|band, desk, room| {
            self.code_band(desk, &mut Room::new(room), band).map(|()| Tally::NONE)
        })
    }

    fn code_band(&self, desk: &mut dyn Desk, room: &mut Room<'_>, band: usize) -> Result<(), Stop> {
        // The rows stay in the order in which they arrive, after an empty one for all that do not.
        let rows = room.take::<R>(self.bands.length + 1)?;
        let by_address = room.take::<u32>(self.bands.length)?;
        rows[0] = R::zeroed();
        by_address.fill(0);
        let (mut inbox, mut count) = (self.rows.collect(band, 0), 1);
        while inbox.advance(desk)? {
            let piece = inbox.records(desk)?;
            rows.get_mut(count..count + piece.len()).ok_or(Stop::Memory)?.copy_from_slice(piece);
            for row in piece {
                *by_address.get_mut(row.address()).ok_or(Stop::Memory)? = count as u32;
                count += 1;
            }
        }

        let most_cells = self.tiles.chunk_places() * Square::COUNT + SLACK;
        let cells = room.take(most_cells)?;
        let periods = periods::<R::Cell>(&self.plan.offsets).next().ok_or(Stop::Memory)?;
        let lane = room.take(most_cells)?;
        let tokens = room.take(MOST_TOKENS)?;
        let mut outbox = self.coded.outbox(band, room)?;
        for chunk in self.bands.chunks(band) {
            let cells = &mut cells[..chunk.len() * Square::COUNT + SLACK];
            fill_chunk(rows, &by_address[chunk], self.tiles.width, cells);
            with_vectors!(V => {
                let parser = Parser { lane, periods: core::slice::from_ref(&periods) };
                self.code_chunk::<V>(desk, cells, parser, tokens, &mut outbox)
            })?;
        }
        outbox.finish(desk)
    }

    #[inline(always)]
    fn code_chunk<V: Vector>(
        &self,
        desk: &dyn Desk,
        mut cells: &[R::Cell],
        mut parser: Parser<'_, R::Cell>,
        tokens: &mut [u64],
        outbox: &mut Outbox<'_, u8>,
    ) -> Result<(), Stop> {
        let lane_bytes = lane_bytes(self.lanes);
        while cells.len() > SLACK {
            let end = cells.len() - SLACK;
            let (mut at, mut count, mut free_bits) = (0, 0, 8 * lane_bytes);
            while at < end {
                let token = parser.token::<V>(cells, at, end);
                let (bits, length) = self.plan.code.bits(token);
                let Some(left) = free_bits.checked_sub(length.into()) else { break };
                tokens[count] = bits | u64::from(length) << COUNT_SHIFT;
                count += 1;
                at += token.cells();
                free_bits = left;
            }
            let record = outbox.reserve(desk, 0, COUNT_BYTES + lane_bytes)?;
            record[..COUNT_BYTES].copy_from_slice(&(at as u32).to_le_bytes());
            record[COUNT_BYTES..].copy_from_slice(&pack(&tokens[..count])[..lane_bytes]);
            cells = &cells[at..];
        }
        Ok(())
    }
}

/// Lays out a chunk's cells, from the place in `rows` of each of its rows.
fn fill_chunk<R: Record>(rows: &[R], places: &[u32], width: usize, cells: &mut [R::Cell]) {
    cells.fill(R::Cell::default());
    with_vectors!(V => {
        for (tile, places) in places.chunks(width).enumerate() {
            let side = strip_rows::<R::Cell>(width);
            for (strip, places) in places.chunks(side).enumerate().rev() {
                if places.iter().any(|&place| place != 0) {
                    let mut strip_rows = [&rows[0]; MOST_STRIP];
                    for (row, &place) in strip_rows.iter_mut().zip(places) {
                        *row = &rows[place as usize];
                    }
                    let first = tile * width * Square::COUNT + strip * side;
                    scatter::<V, R>(&strip_rows, &mut cells[first..], width);
                }
            }
        }
    });
}

/// The bits of a lane's tokens, last first, and then zeros.
#[inline(always)]
fn pack(tokens: &[u64]) -> [u8; PAGE_SIZE + 8] {
    let mut bytes = [0; PAGE_SIZE + 8];
    let (mut at, mut pending, mut used) = (0, 0, 0);
    for &token in tokens.iter().rev() {
        pending |= (token & ((1 << COUNT_SHIFT) - 1)) << used;
        used += (token >> COUNT_SHIFT) as usize;
        bytes[at % PAGE_SIZE..][..8].copy_from_slice(&pending.to_le_bytes());
        at += used / 8;
        pending >>= used & !7;
        used %= 8;
    }
    bytes
}

/// Puts all coded lanes into data pages.
pub fn fill_pages(
    desk: &mut dyn Desk,
    coded: Post<u8>,
    lanes: u8,
    writer: &mut SectionWriter<'_>,
) -> Result<(), Stop> {
    let mut page = Page::zeroed();
    let (mut lane, mut first_cell, mut cells) = (0, 0, 0);
    let mut inbox = coded.collect(0, 0);
    while inbox.advance(desk)? {
        for record in inbox.records(desk)?.chunks_exact(COUNT_BYTES + lane_bytes(lanes)) {
            cells += u32_at(record, 0);
            put_lane(&mut page, lanes, lane, &record[COUNT_BYTES..], cells);
            lane += 1;
            if lane == usize::from(lanes) {
                writer.push(desk, first_cell, page)?;
                first_cell += u64::from(cells);
                (page, lane, cells) = (Page::zeroed(), 0, 0);
            }
        }
    }
    if lane > 0 { writer.push(desk, first_cell, page) } else { Ok(()) }
}
