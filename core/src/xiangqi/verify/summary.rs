//! Counting the positions at each distance, to check the stored summary.

use super::levels::{Levels, for_each_cell, loss_plies};
use super::shelves::{COUNTS, SUMMARY};
use crate::xiangqi::Squares;
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, view};

/// A summary of more distances than levels can number is wrong, and is not counted that far.
pub const MOST_PLIES: usize = 2 << u16::BITS;

/// The numbers before the counts: the level of the longest win, and its slot plus one.
const HEAD: usize = 2;

/// The summary of one block, or of all. Its last count is of all that is longer than the stored
/// summary goes.
pub struct Counts<'a>(&'a mut [u64]);

impl<'a> Counts<'a> {
    pub const fn room(plies: usize) -> usize {
        Room::size::<u64>(HEAD + plies + 1)
    }

    pub fn new(plies: usize, room: &mut Room<'a>) -> Result<Self, Stop> {
        let numbers = room.take(HEAD + plies + 1)?;
        numbers.fill(0);
        Ok(Self(numbers))
    }

    #[inline(always)]
    fn add(&mut self, levels: &Levels, cells: Squares, extra_ply: usize) {
        let counts = &mut self.0[HEAD..];
        let last = counts.len() - 1;
        for_each_cell(cells, |cell| {
            counts[(loss_plies(levels[cell]) as usize + extra_ply).min(last)] += 1;
        });
    }

    #[inline(always)]
    pub fn add_losses(&mut self, levels: &Levels, cells: Squares) {
        self.add(levels, cells, 0);
    }

    /// Rows must come in ascending order.
    #[inline(always)]
    pub fn add_wins(&mut self, row: u64, levels: &Levels, cells: Squares) {
        if cells.is_empty() {
            return;
        }
        self.add(levels, cells, 1);
        let longest = levels.only(cells).greatest();
        if u64::from(longest) > self.0[0]
            && let Some(cell) = (cells & levels.cells_where(|level| level == longest)).first()
        {
            self.0[..HEAD].copy_from_slice(&[longest.into(), Slot::new(row, cell).0 + 1]);
        }
    }

    /// Puts a block's summary on its shelf, with each cell counted `weight` times.
    pub fn write(self, desk: &dyn Desk, block: usize, weight: u64) -> Result<(), Stop> {
        self.0[HEAD..].iter_mut().for_each(|count| *count *= weight);
        desk.write(COUNTS.key(block), bytemuck::cast_slice(self.0))
    }
}

/// How many distances the stored summary counts.
pub fn counted_plies(host: &mut dyn Host) -> Result<usize, Stop> {
    let mut plies = 0;
    host.alone("verify: summary", 0, &mut |desk, _| {
        desk.open(0, SUMMARY.key(0))?;
        plies = view::<u64>(desk.bytes(0))?.len().saturating_sub(1);
        Ok(())
    })?;
    Ok(plies.min(MOST_PLIES))
}

/// Whether the blocks' summaries add up to the stored one.
pub fn agrees(host: &mut dyn Host, blocks: Blocks<'_>, plies: usize) -> Result<bool, Stop> {
    let mut agrees = false;
    host.alone("verify: summary", Counts::room(plies), &mut |desk, room| {
        let Counts(total) = Counts::new(plies, &mut Room::new(room))?;
        for block in 0..blocks.count() {
            desk.open(0, COUNTS.key(block))?;
            let numbers: &[u64] = view(desk.bytes(0))?;
            let (head, counts) = numbers.split_at_checked(HEAD).ok_or(Stop::Memory)?;
            if head[0] > total[0] {
                total[..HEAD].copy_from_slice(head);
            }
            total[HEAD..].iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        desk.open(0, SUMMARY.key(0))?;
        let (found, beyond) = total[1..].split_at(1 + plies);
        agrees = beyond == [0] && view::<u64>(desk.bytes(0))? == found;
        Ok(())
    })?;
    Ok(agrees)
}
