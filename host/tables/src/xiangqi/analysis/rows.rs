//! A table's results by row number, with little memory.
//!
//! The plain form takes a few rows from each of many blocks in turn, so the decoded planes are cut
//! into *slips* that are small enough for many to stay open.

use canju_core::xiangqi::Squares;
use canju_core::xiangqi::codec::{self, Copies, ResultPlanes};
use canju_core::xiangqi::work::{
    Blocks, Desk, Host, Key, Needs, Room, SLOTS, Shelf, Stop, Tally, view,
};

use crate::Color;

pub const PLANES: ResultPlanes = ResultPlanes { won: Shelf::cold(200), lost: Shelf::cold(201) };
/// The won and the lost cells of each row. A slip of draws has no bytes.
const SLIPS: Shelf = Shelf::warm(202);
const SLIP_ROWS: usize = 512;

type Row = [u128; 2];

/// What [`decode`] and a [`Reader`] take.
pub fn needs(blocks: Blocks<'_>) -> Needs {
    let rows = blocks.layout().rows();
    let all_bytes = rows.saturating_mul(size_of::<Row>() as u64);
    let mut needs = codec::needs(blocks);
    needs.open = needs.open.max(all_bytes.min((SLOTS * SLIP_ROWS * size_of::<Row>()) as u64));
    // Red's palace changes most slowly, and with its mirror image is in up to a fifth of the frames.
    needs.warm = all_bytes / 5;
    needs.shelved = all_bytes.saturating_mul(2);
    needs.keys += rows / SLIP_ROWS as u64 + 3 * blocks.count() as u64;
    needs
}

/// Decodes the results with one side to move, in place of any before.
pub fn decode(host: &mut dyn Host, blocks: Blocks<'_>, turn: Color) -> Result<(), Stop> {
    host.clear(SLIPS);
    codec::decode_results(host, blocks, turn, Copies::Stored, PLANES)?;
    host.pass("cut slips", blocks.count(), Room::size::<Row>(SLIP_ROWS), &|block, desk, room| {
        let rows = Room::new(room).take::<Row>(SLIP_ROWS)?;
        desk.open(0, PLANES.won.key(block))?;
        desk.open(1, PLANES.lost.key(block))?;
        let planes = [view::<u128>(desk.bytes(0))?, view::<u128>(desk.bytes(1))?];
        for (slip, first) in (0..blocks.rows()).step_by(SLIP_ROWS).enumerate() {
            let rows = &mut rows[..SLIP_ROWS.min(blocks.rows() - first)];
            for (row, place) in rows.iter_mut().zip(first..) {
                *row = planes.map(|plane| plane.get(place).copied().unwrap_or(0));
            }
            if rows.iter().any(|&row| row != [0; 2]) {
                desk.write(SLIPS.part(block, slip), bytemuck::cast_slice(rows))?;
            }
        }
        desk.write(PLANES.won.key(block), &[])?;
        desk.write(PLANES.lost.key(block), &[]).map(|()| Tally::NONE)
    })?;
    Ok(())
}

/// Reads the decoded rows in any order. It has all slots of a desk to itself.
pub struct Reader<'a> {
    blocks: Blocks<'a>,
    desk: &'a mut dyn Desk,
    open: [Option<Key>; SLOTS],
}

impl<'a> Reader<'a> {
    pub fn new(blocks: Blocks<'a>, desk: &'a mut dyn Desk) -> Self {
        Self { blocks, desk, open: [None; SLOTS] }
    }

    /// A row's won and lost cells.
    pub fn row(&mut self, row: u64) -> Result<[Squares; 2], Stop> {
        let (block, place) = self.blocks.find(row);
        let key = SLIPS.part(block, place / SLIP_ROWS);
        let slot = (key.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % SLOTS;
        if self.open[slot] != Some(key) {
            self.desk.open(slot, key)?;
            self.open[slot] = Some(key);
        }
        let rows = view::<Row>(self.desk.bytes(slot))?;
        Ok(rows.get(place % SLIP_ROWS).copied().unwrap_or_default().map(Squares::from_bits))
    }
}
