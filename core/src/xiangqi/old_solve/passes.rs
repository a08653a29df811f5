//! Passes 1 and 3: ordinary losses and wins.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;

use super::edges::{Cursor, Focus, Hits};
use super::{Iteration, Solver, Tally, threats};
use crate::xiangqi::Squares;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::{Row, Slot};

/// The number of positions that some cells stand for, mirror images counted apart.
#[inline(always)]
fn positions(row: &Row<'_>, cells: Squares) -> u64 {
    u64::from((cells & row.ordered()).len()) << u32::from(!row.is_symmetric())
}

impl Solver<'_> {
    /// Narrows each of `cells` to the cells whose every quiet loser's move leads into the
    /// corresponding set, which `sets` gives for any row.
    #[inline(always)]
    pub(super) fn all_moves_into<const N: usize>(
        &self,
        cursor: &Cursor<'_>,
        cells: Squares,
        sets: impl Fn(usize) -> [Squares; N],
    ) -> [Squares; N] {
        let (loser, mut kept) = (!self.winner, [cells; N]);
        let any = |kept: &[Squares; N]| {
            !kept.iter().fold(Squares::EMPTY, |all, &set| all | set).is_empty()
        };
        if self.layout.inner().color == loser {
            for (kept, set) in kept.iter_mut().zip(sets(cursor.row.number as usize)) {
                *kept = kept.without(cursor.inner_origins(loser, !set));
            }
        }
        if any(&kept) {
            cursor.edges(
                loser,
                Way::Forward,
                Focus::ALL,
                #[inline(always)]
                |edge| {
                    for (kept, set) in kept.iter_mut().zip(sets(edge.row)) {
                        *kept &= set.mirrored_if(edge.mirrored) | edge.blocked;
                    }
                    any(&kept)
                },
            );
        }
        kept
    }

    /// Pass 1: an open position whose every move loses is lost. One whose other moves may all be
    /// checks, or all chases, is a must-chase candidate.
    #[inline(always)]
    pub(super) fn find_losses(&self, blocks: Range<usize>) {
        let mut cursor = Cursor::new(self.layout);
        for row in self.todo.drain(blocks) {
            let open = self.open.get(row);
            if open.is_empty() {
                continue;
            }
            cursor.seek(row);
            let lost = if self.has_fouls() {
                let [lost, checks, chases] = self.all_moves_into(
                    &cursor,
                    open,
                    #[inline(always)]
                    |row| {
                        let won = self.won.get(row);
                        [
                            won,
                            won | self.fouls[0].after.get(row),
                            won | self.fouls[1].after.get(row),
                        ]
                    },
                );
                for (foul, cells) in
                    self.fouls.iter().zip([checks, self.sieve_chases(&cursor, chases, lost)])
                {
                    if !cells.is_empty() {
                        foul.must.set(row, cells.without(lost));
                        if cells != lost {
                            foul.seeds.mark(row);
                        }
                    }
                }
                lost
            } else {
                self.all_moves_into(
                    &cursor,
                    open,
                    #[inline(always)]
                    |row| [self.won.get(row)],
                )[0]
            };
            if !lost.is_empty() {
                self.lost.set(row, lost);
                self.newly_lost.mark(row);
            }
        }
    }

    /// Takes from `cells` those whose moves that do not lose cannot all chase one piece.
    #[inline(always)]
    fn sieve_chases(&self, cursor: &Cursor<'_>, cells: Squares, lost: Squares) -> Squares {
        let (row, kept) = (&cursor.row, cells.without(lost));
        if kept.is_empty() || !threats::inner_hunts_alone(row, self.winner) {
            return cells;
        }
        let (ends, mut waiting) = (!self.won.get(row.number as usize), Squares::EMPTY);
        cursor.edges(
            !self.winner,
            Way::Forward,
            Focus::ALL,
            #[inline(always)]
            |edge| {
                waiting |= edge.fetch(!self.won.get(edge.row));
                true
            },
        );
        threats::aimed(row, self.winner, kept, ends, waiting) | lost
    }

    /// Pass 3: records the new losses, and marks as won each position with a move to one.
    #[inline(always)]
    pub(super) fn find_wins(&self, iteration: Iteration, blocks: Range<usize>) -> Tally {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        let mut tally = Tally::default();
        for row in self.newly_lost.drain(blocks) {
            cursor.seek(row);
            let lost = self.lost.get(row);
            self.record(row, lost, iteration);
            tally.positions += positions(&cursor.row, lost);
            for &(row, cells) in
                cursor.origins((self.winner, Focus::ALL), lost, |row| !self.won.get(row), &mut hits)
            {
                self.won.add(row, cells);
                self.newly_won.mark(row);
            }
        }
        tally
    }

    #[inline(always)]
    fn record(&self, row: usize, lost: Squares, iteration: Iteration) {
        self.lost.set(row, Squares::EMPTY);
        self.open.set(row, self.open.get(row).without(lost));
        for (plane, byte) in self.distances.iter().zip(iteration.to_le_bytes()) {
            if byte != 0 {
                let cells = &plane[row];
                lost.for_each(|cell| cells[cell.index()].store(byte, Relaxed));
            }
        }
        if self.has_fouls() {
            self.fouls.iter().for_each(|foul| foul.must.set(row, foul.must.get(row).without(lost)));
        }
    }

    /// After pass 3: finds the rows for the next pass 1, by un-moves from the new wins.
    #[inline(always)]
    pub(super) fn follow_wins(&self, blocks: Range<usize>) -> Tally {
        let (mut cursor, mut hits) = (Cursor::new(self.layout), Hits::new());
        let mut tally = Tally::default();
        for row in self.newly_won.drain(blocks) {
            cursor.seek(row);
            let won = self.won.get(row);
            let new = won.without(self.seen.get(row));
            self.seen.set(row, won);
            if self.has_fouls() {
                self.fouls
                    .iter()
                    .for_each(|foul| foul.after.set(row, foul.after.get(row).without(new)));
            }
            tally.positions += positions(&cursor.row, new);
            if tally.first.is_none() {
                tally.first =
                    (new & cursor.row.stored()).first().map(|cell| Slot::new(row as u64, cell));
            }
            for &(row, _) in
                cursor.origins((!self.winner, Focus::ALL), new, |row| self.open.get(row), &mut hits)
            {
                self.todo.mark(row);
            }
        }
        tally
    }
}
