//! From a band's rows to lanes.
//!
//! A coded lane is posted as the number of its cells, in four bytes, and then its bytes of a page.

use crate::file::PAGE_SIZE;
use crate::file::page::PAYLOAD;
use crate::xiangqi::Square;
use crate::xiangqi::codec::memory::LANE_COUNTS;
use crate::xiangqi::codec::parse::{BEFORE_LANE, Parser, periods};
use crate::xiangqi::codec::post::{Outbox, PIECE_BYTES, Post};
use crate::xiangqi::codec::record::Record;
use crate::xiangqi::codec::tiles::{Bands, Tiles};
use crate::xiangqi::codec::train::Plan;
use crate::xiangqi::codec::transpose::{MOST_STRIP, SLACK, scatter, strip_rows};
use crate::xiangqi::codec::vector::{Vector, with_vectors};
use crate::xiangqi::table::codec::lane_bytes;
use crate::xiangqi::work::{Desk, Host, Room, Stop, Tally};

pub const COUNT_BYTES: usize = size_of::<u32>();
/// A token takes at least a bit.
const MOST_TOKENS: usize = 8 * PAYLOAD;
/// A token's bits wait in a word, with their number from this bit on.
const COUNT_SHIFT: u32 = 56;

/// The room for coding a band and chunks of so many places.
pub fn band_room<R: Record>(band: usize, chunk: usize) -> usize {
    let rows = Room::size::<R>(band) + Room::size::<u8>(band);
    let cells = Room::size::<R::Cell>(chunk * Square::COUNT + SLACK);
    rows + 2 * cells
        + Room::size::<R::Cell>(BEFORE_LANE)
        + Room::size::<u64>(MOST_TOKENS)
        + 2 * PIECE_BYTES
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
        let rows = room.take::<R>(self.bands.length)?;
        let has_come = room.take::<u8>(self.bands.length)?;
        has_come.fill(0);
        self.rows.collect(band, 0).for_each(desk, |row| {
            *rows.get_mut(row.address()).ok_or(Stop::Memory)? = *row;
            has_come[row.address()] = 1;
            Ok(())
        })?;

        let most_cells = self.tiles.chunk_places() * Square::COUNT + SLACK;
        let cells = room.take(most_cells)?;
        let periods = periods::<R::Cell>(&self.plan.offsets).next().ok_or(Stop::Memory)?;
        let lane = room.take(BEFORE_LANE + most_cells)?;
        let tokens = room.take(MOST_TOKENS)?;
        let mut outbox = self.coded.outbox(band, room)?;
        let mut lanes = 0;
        for chunk in self.bands.chunks(band) {
            let cells = &mut cells[..chunk.len() * Square::COUNT + SLACK];
            fill_chunk(&rows[chunk.clone()], &has_come[chunk], self.tiles.width, cells);
            lanes += with_vectors!(V => {
                let parser = Parser { lane, periods: core::slice::from_ref(&periods) };
                self.code_chunk::<V>(desk, cells, parser, tokens, &mut outbox)
            })?;
        }
        desk.write(LANE_COUNTS.key(band), bytemuck::bytes_of::<u64>(&lanes))?;
        outbox.finish(desk)
    }

    /// Counts the lanes.
    #[inline(always)]
    fn code_chunk<V: Vector>(
        &self,
        desk: &dyn Desk,
        mut cells: &[R::Cell],
        mut parser: Parser<'_, R::Cell>,
        tokens: &mut [u64],
        outbox: &mut Outbox<'_, u8>,
    ) -> Result<u64, Stop> {
        let mut lanes = 0;
        let lane_bytes = lane_bytes(self.lanes);
        while cells.len() > SLACK {
            let end = cells.len() - SLACK;
            let mut at = 0;
            let mut count = 0;
            let mut free_bits = 8 * lane_bytes;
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
            lanes += 1;
        }
        Ok(lanes)
    }
}

/// Lays out a chunk's cells. In the rows that have not come, none matters.
fn fill_chunk<R: Record>(rows: &[R], has_come: &[u8], width: usize, cells: &mut [R::Cell]) {
    cells.fill(R::Cell::default());
    with_vectors!(V => scatter_strips::<V, R>(rows, has_come, width, cells));
}

#[inline(always)]
fn scatter_strips<V: Vector, R: Record>(
    rows: &[R],
    has_come: &[u8],
    width: usize,
    cells: &mut [R::Cell],
) {
    let side = strip_rows::<R::Cell>(width);
    let empty = R::zeroed();
    for tile in (0..rows.len()).step_by(width) {
        for strip in (0..width.div_ceil(side)).rev().map(|strip| strip * side) {
            let places = tile + strip..tile + width.min(strip + side);
            let mut lines = [&empty; MOST_STRIP];
            let mut any = 0;
            for (line, place) in lines.iter_mut().zip(places) {
                *line =
                    core::hint::select_unpredictable(has_come[place] != 0, &rows[place], &empty);
                any |= has_come[place];
            }
            if any != 0 {
                scatter::<V, R>(&lines, &mut cells[tile * Square::COUNT + strip..], width);
            }
        }
    }
}

/// The bits of a lane's tokens, last first, and then zeros.
#[inline(always)]
fn pack(tokens: &[u64]) -> [u8; PAGE_SIZE + 8] {
    let mut bytes = [0; PAGE_SIZE + 8];
    let mut at = 0;
    let mut pending = 0;
    let mut used = 0;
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
