//! The passes before the first iteration: legality, captures, and where fouls may lead.

use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;

use super::captures::{self, Batch, Capture, Entry, Smaller};
use super::edges::{Cursor, Edge, Focus};
use super::{Foul, Iteration, Solver, threats, tuned};
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::{Metric, Move, Square, Squares};

/// When a capture that does not lose stops holding out.
const NEVER: Iteration = Iteration::MAX;

impl Solver<'_> {
    /// The iteration from which a loser's capture is known to lose, given the one in which the
    /// smaller table is won. For DTC it is ignored from the start.
    #[inline(always)]
    fn loses_from(&self, won_in: Iteration) -> Iteration {
        match (won_in, self.metric) {
            (0, _) => NEVER,
            (_, Metric::Dtc) => 0,
            (_, Metric::Dtm) => won_in.saturating_add(1),
        }
    }

    /// Whether `smaller` is what taking the inner piece leads to. If so, all blocks need
    /// [`value_bare_rows`](Self::value_bare_rows) before its captures are looked up.
    pub fn takes_inner(&self, smaller: &Smaller<'_>) -> bool {
        smaller.victim == self.layout.inner()
    }

    /// Looks up each row without its inner piece.
    pub fn value_bare_rows(&self, smaller: &Smaller<'_>, blocks: Range<usize>) {
        let (mut cursor, taker) = (Cursor::new(self.layout), !smaller.victim.color);
        tuned!(for number in self.rows_of(blocks) {
            cursor.seek(number);
            let row = &cursor.row;
            // On the king's own square the inner piece is in nobody's way.
            if row.valid().is_empty() || row.checked_by_outer(taker, None).contains(row.king(taker))
            {
                continue;
            }
            let value = smaller.cell(&row.placement, self.layout.inner);
            self.bare[number]
                .store(if taker == self.winner { value } else { self.loses_from(value) }, Relaxed);
        });
    }

    /// Finds the winner's captures into `smaller`, which holds the loser's losses. Each entry is
    /// for [`enter_wins`](Self::enter_wins) in the iteration given with it.
    pub fn winning_captures(
        &self,
        smaller: &Smaller<'_>,
        blocks: Range<usize>,
        emit: impl FnMut(Iteration, Entry),
    ) {
        let (mut cursor, mut batch) = (Cursor::new(self.layout), Batch::new(emit));
        tuned!(for number in self.rows_of(blocks) {
            cursor.seek(number);
            let valid = cursor.row.valid();
            if valid.is_empty() {
                continue;
            }
            batch.start(number);
            captures::outer_captures(
                &cursor,
                smaller,
                valid,
                #[inline(always)]
                |capture| match capture {
                    Capture::ByInner(cells, value) => batch.add(value, cells),
                    Capture::ByOuter(cells, after, taken) => {
                        smaller.row(after, taken, cells, |cell, value| {
                            batch.add(value, Squares::of(cell))
                        });
                    }
                },
            );
            if self.takes_inner(smaller) {
                cursor.inner_captures(
                    self.winner,
                    #[inline(always)]
                    |mv, row| {
                        batch.add(self.bare[row].load(Relaxed), Squares::of(mv.to) & valid);
                    },
                );
            }
        });
        batch.start(0);
    }

    /// Whether the loser is stalemated anywhere in these blocks. The winner must have no attacker.
    pub fn finds_stalemate(&self, blocks: Range<usize>) -> bool {
        let (mut cursor, loser) = (Cursor::new(self.layout), !self.winner);
        tuned!({
            for number in self.rows_of(blocks) {
                cursor.seek(number);
                // Only the kings' facing can forbid a move, and only that of a king or from between them.
                let row = &cursor.row;
                let between = geometry::between(row.king(loser), row.king(self.winner));
                let free = cursor.inner_origins(loser, row.valid()).without(between);
                let mut cells = row.valid().without(free);
                cursor.edges(
                    loser,
                    Way::Forward,
                    Focus::ALL,
                    #[inline(always)]
                    |Edge { step: Move { from, to }, blocked, .. }| {
                        let faces =
                            from == row.king(loser) && to.file() == row.king(self.winner).file();
                        if !faces && !between.contains(from) && !row.occupied.contains(to) {
                            cells &= blocked | Squares::of(to);
                        }
                        !cells.is_empty()
                    },
                );
                let is_stuck = |cell| row.position(cell, loser).moves().is_empty();
                if !cells.is_empty() && (cells & row.legal(loser)).any(is_stuck) {
                    return true;
                }
            }
            false
        })
    }

    /// Sets up the planes. `smaller` holds the winner's wins after each of the loser's captures.
    /// Each entry is for [`enter_losing_captures`](Self::enter_losing_captures).
    pub fn prepare(
        &self,
        smaller: &[Smaller<'_>],
        blocks: Range<usize>,
        emit: impl FnMut(Iteration, Entry),
    ) {
        let (mut cursor, mut batch) = (Cursor::new(self.layout), Batch::new(emit));
        let mut held = Held::default();
        tuned!(for number in self.rows_of(blocks) {
            cursor.seek(number);
            let (row, valid) = (&cursor.row, cursor.row.valid());
            let (winner_legal, in_check) =
                (valid.without(row.checked(!self.winner)), row.checked(self.winner));
            self.won.set(number, !winner_legal);
            self.seen.set(number, !winner_legal);
            if valid.is_empty() {
                continue;
            }
            if self.has_fouls() {
                self.fouls[Foul::Check as usize].after.set(number, winner_legal & in_check);
                let hunted = threats::possible(row, self.winner, winner_legal);
                self.fouls[Foul::Chase as usize].after.set(number, winner_legal & hunted);
            }
            let legal = valid.without(in_check);
            for smaller in smaller {
                self.hold(&cursor, smaller, legal, &mut held);
            }
            self.open.set(number, legal.without(held.for_ever | held.for_now));
            self.todo.mark(number);
            batch.start(number);
            for cell in core::mem::take(&mut held.for_now) {
                let until = core::mem::take(&mut held.until[cell.index()]);
                batch.add(until, Squares::of(cell).without(held.for_ever));
            }
            held.for_ever = Squares::EMPTY;
        });
        batch.start(0);
    }

    #[inline(always)]
    fn hold(&self, cursor: &Cursor<'_>, smaller: &Smaller<'_>, legal: Squares, held: &mut Held) {
        captures::outer_captures(
            cursor,
            smaller,
            legal,
            #[inline(always)]
            |capture| match capture {
                Capture::ByInner(cells, value) => held.add(self.loses_from(value), cells),
                Capture::ByOuter(cells, ..) if smaller.is_empty() => held.add(NEVER, cells),
                Capture::ByOuter(cells, after, taken) => {
                    smaller.row(after, taken, cells, |cell, value| {
                        held.add(self.loses_from(value), Squares::of(cell));
                    })
                }
            },
        );
        if self.takes_inner(smaller) {
            cursor.inner_captures(
                !self.winner,
                #[inline(always)]
                |mv, row| {
                    held.add(self.bare[row].load(Relaxed), Squares::of(mv.to) & legal);
                },
            );
        }
    }

    /// Marks as won the cells whose winning capture has come due.
    pub fn enter_wins(&self, entries: &[Entry]) {
        for (row, cells) in entries.iter().map(captures::read_entry) {
            if self.won.add(row, cells) {
                self.newly_won.mark(row);
            }
        }
    }

    /// Opens the cells whose last capture is now known to lose.
    pub fn enter_losing_captures(&self, entries: &[Entry]) {
        for (row, cells) in entries.iter().map(captures::read_entry) {
            self.open.add(row, cells);
            self.todo.mark(row);
        }
    }
}

/// The cells of a row in which a capture keeps the loser from being lost, and until when.
struct Held {
    for_ever: Squares,
    for_now: Squares,
    until: [Iteration; Square::COUNT],
}

impl Default for Held {
    fn default() -> Self {
        Self { for_ever: Squares::EMPTY, for_now: Squares::EMPTY, until: [0; Square::COUNT] }
    }
}

impl Held {
    #[inline(always)]
    fn add(&mut self, until: Iteration, cells: Squares) {
        if until == NEVER {
            self.for_ever |= cells;
        } else if until != 0 {
            self.for_now |= cells;
            cells.for_each(|cell| self.until[cell.index()] = self.until[cell.index()].max(until));
        }
    }
}
