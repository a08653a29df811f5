//! The last pass of decoding: from posted rows to planes and grids.

use crate::xiangqi::Square;
use crate::xiangqi::codec::ResultPlanes;
use crate::xiangqi::codec::memory::ROWS;
use crate::xiangqi::codec::post::{Outbox, Post};
use crate::xiangqi::codec::record::{Numbers, Record, Results};
use crate::xiangqi::codec::tiles::share;
use crate::xiangqi::codec::vector::Cell;
use crate::xiangqi::work::{Blocks, Desk, Grid, Host, Room, Shelf, Stop, Tally};

/// A table's blocks in *batches*, each of which one task receives, and the rows on their way there.
#[derive(Clone, Copy)]
pub struct Batches<'a, R> {
    blocks: Blocks<'a>,
    /// The blocks of each but the last.
    length: usize,
    pub post: Post<R>,
}

impl<'a, R: Record> Batches<'a, R> {
    pub fn new(blocks: Blocks<'a>, senders: usize) -> Self {
        let length = share(blocks.layout().rows(), size_of::<R>()).div_ceil(blocks.rows());
        let length = length.min(blocks.count());
        Self { blocks, length, post: Post::new(ROWS, senders, blocks.count().div_ceil(length)) }
    }

    #[inline(always)]
    fn rows(&self) -> usize {
        self.length * self.blocks.rows()
    }

    /// Each of a batch's blocks, and the address of its first row.
    fn blocks_of(&self, batch: usize) -> impl Iterator<Item = (usize, usize)> {
        let blocks = batch * self.length..self.blocks.count().min((batch + 1) * self.length);
        blocks.zip((0..).step_by(self.blocks.rows()))
    }

    /// Posts a row to its batch.
    #[inline(always)]
    pub fn send(
        &self,
        desk: &dyn Desk,
        outbox: &mut Outbox<'_, R>,
        row: u64,
        record: &R,
    ) -> Result<(), Stop> {
        let batch = row / self.rows() as u64;
        let address = row % self.rows() as u64;
        outbox.send_row(desk, batch as usize, address as usize, record)
    }
}

impl Batches<'_, Results> {
    pub fn planes_room(&self) -> usize {
        2 * Room::size::<u128>(self.rows())
    }

    pub fn write_planes(&self, host: &mut dyn Host, into: ResultPlanes) -> Result<Tally, Stop> {
        host.pass(
            "decode: planes",
            self.post.receivers(),
            self.planes_room(),
            &|batch, desk, room| {
                let mut room = Room::new(room);
                let won = room.take::<u128>(self.rows())?;
                let lost = room.take::<u128>(self.rows())?;
                won.fill(0);
                lost.fill(0);
                self.post.collect(batch, 0).for_each(desk, |row| {
                    *won.get_mut(row.address()).ok_or(Stop::Memory)? = row.won().bits();
                    lost[row.address()] = row.lost().bits();
                    Ok(())
                })?;
                for (block, first) in self.blocks_of(batch) {
                    for (shelf, plane) in [(into.won, &*won), (into.lost, &*lost)] {
                        let plane = &plane[first..][..self.blocks.rows()];
                        if plane.iter().any(|&cells| cells != 0) {
                            desk.write(shelf.key(block), bytemuck::cast_slice(plane))?;
                        }
                    }
                }
                Ok(Tally::NONE)
            },
        )
    }
}

impl<C: Cell> Batches<'_, Numbers<C>> {
    pub fn grid_room(&self) -> usize {
        let cells = Room::size::<C>(self.rows() * Square::COUNT);
        cells + Room::size::<u8>(self.rows()) + Room::size::<u8>(Grid::SHEET_BYTES)
    }

    pub fn write_grid(&self, host: &mut dyn Host, into: Shelf) -> Result<Tally, Stop> {
        let grid = Grid { blocks: self.blocks, shelf: into };
        host.pass("decode: grid", self.post.receivers(), self.grid_room(), &|batch, desk, room| {
            let mut room = Room::new(room);
            let rows = room.take::<[C; Square::COUNT]>(self.rows())?;
            // Rows that have not come are only cleared in the sheets that are written.
            let has_come = room.take::<u8>(self.rows())?;
            has_come.fill(0);
            self.post.collect(batch, 0).for_each(desk, |row| {
                *has_come.get_mut(row.address()).ok_or(Stop::Memory)? = 1;
                rows[row.address()].copy_from_slice(&row.0[..Square::COUNT]);
                Ok(())
            })?;
            let spare = room.take::<u8>(Grid::SHEET_BYTES)?;
            for (block, first) in self.blocks_of(batch) {
                for sheet in 0..grid.sheets() {
                    let has_come = &has_come[first..][grid.places(sheet)];
                    if !has_come.contains(&1) {
                        continue;
                    }
                    let rows = &mut rows[first..][grid.places(sheet)];
                    for (row, _) in rows.iter_mut().zip(has_come).filter(|&(_, &has)| has == 0) {
                        row.fill(C::default());
                    }
                    match size_of::<C>() {
                        1 => desk.write(into.part(block, sheet), bytemuck::cast_slice(rows))?,
                        _ => grid.write(desk, block, sheet, bytemuck::cast_slice(rows), spare)?,
                    }
                }
            }
            Ok(Tally::NONE)
        })
    }
}
