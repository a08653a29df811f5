//! The solver: H. G. Muller's method on bit planes. docs/architecture.md explains it.
//!
//! One run finds the wins of one colour, the *winner*. Iteration `n` finds the positions that the
//! *loser* loses in `2 (n - 1)` plies, and those that the winner wins in one more. All work is
//! done by [`Pass`]es over ranges of rows, which the [`Host`] shares among its threads.

mod captures;
mod components;
mod cpu;
mod edges;
mod fouls;
mod graph;
mod guides;
mod inner;
mod iteration;
mod passes;
mod planes;
mod read;
mod setup;
mod threats;
mod traps;
mod wins;

use core::ops::Range;
use core::sync::atomic::{AtomicU8, AtomicU16};

pub use captures::{Entry, Smaller};
pub use cpu::dispatch;
use cpu::inlined;
pub use graph::{GraphSpace, Link, Node};
pub use guides::Advice;
pub use iteration::{Found, Host, Pass, Tally};
use planes::{Carver, Marks, Plane};
pub use read::{cells_of, gather_lost, losses, swapped_wins, won_and_lost};
pub use traps::Foul;
pub use wins::complete_frame;

use super::index::Layout;
use super::{Color, Metric, Square};
use crate::tuned;

/// An iteration's number, from 1. In a row of [`Cells`], 0 stands for none.
pub type Iteration = u16;

/// For each cell of a row, the iteration that decided it.
pub type Cells = [Iteration; Square::COUNT];

/// Passes take their rows in blocks of this many.
pub const BLOCK_ROWS: usize = 64;

/// Whether traps are looked for. A side with no attacker cannot check, and never needs to chase.
fn has_fouls(layout: &Layout) -> bool {
    Color::ALL.into_iter().all(|color| layout.material().has_attacker(color))
}

/// The bytes that one run needs, all zero at its start and aligned to 16.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// For what is won and lost, which outlives the run.
    pub results: u64,
    /// For the rest.
    pub work: u64,
    /// How much of the end of `work` stays untouched until iteration 256.
    pub reserve: u64,
}

impl Sizes {
    /// The sizes for either colour's run.
    pub fn of(layout: &Layout) -> Self {
        let rows = layout.rows().next_multiple_of(BLOCK_ROWS as u64);
        let (planes, marks) = if has_fouls(layout) { (8, 10) } else { (2, 3) };
        let reserve = rows * Square::COUNT as u64;
        let work = rows.saturating_mul(16 * planes + 2 + 2 * Square::COUNT as u64);
        Self { results: rows * 32, work: work.saturating_add(rows / 8 * marks), reserve }
    }
}

/// What is kept for one kind of foul.
#[derive(Clone, Copy)]
struct FoulPlanes<'a> {
    /// Winner to move and not won: the cells that such a foul may have led to.
    after: Plane<'a>,
    /// Loser to move: the *must-chase* candidates, whose every move loses or may be such a foul.
    must: Plane<'a>,
    /// The rows whose candidates changed since traps were last closed.
    seeds: Marks<'a>,
}

/// One colour's run over one table: a view of the caller's memory, which holds all of its state.
pub struct Solver<'a> {
    layout: &'a Layout,
    winner: Color,
    metric: Metric,
    /// Winner to move: won, or not a legal position. The loser's illegal moves thus lose.
    won: Plane<'a>,
    /// `won` as it was when the loser's positions were last told of it.
    seen: Plane<'a>,
    /// Loser to move: legal, not lost, and with no capture that still holds out.
    open: Plane<'a>,
    /// Loser to move: lost in this iteration. After the run, lost in any.
    lost: Plane<'a>,
    /// The rows for pass 1, for pass 3, and with new wins.
    todo: Marks<'a>,
    newly_lost: Marks<'a>,
    newly_won: Marks<'a>,
    /// For each row, the value of its outer pieces alone: where taking the inner piece leads.
    bare: &'a [AtomicU16],
    /// The low and the high byte of the iteration in which each cell was lost.
    distances: [&'a [[AtomicU8; Square::COUNT]]; 2],
    /// The rest is empty without fouls.
    fouls: [FoulPlanes<'a>; 2],
    /// The must-chase and the *perpetuate* candidates that are not cleared; empty between traps.
    trapped: Plane<'a>,
    perpetuate: Plane<'a>,
    /// The rows in which those two planes have been used, and those that need another look.
    trapped_rows: Marks<'a>,
    perpetuate_rows: Marks<'a>,
    trapped_todo: Marks<'a>,
    perpetuate_todo: Marks<'a>,
    /// The rows with trapped cells that must be examined one by one.
    suspects: Marks<'a>,
}

impl<'a> Solver<'a> {
    /// A view of `results` and `work`; `None` unless they are as [`Sizes`] says.
    pub fn new(
        layout: &'a Layout,
        winner: Color,
        metric: Metric,
        results: &'a mut [u8],
        work: &'a mut [u8],
    ) -> Option<Self> {
        let rows = usize::try_from(layout.rows()).ok()?.checked_next_multiple_of(BLOCK_ROWS)?;
        let foul_rows = if has_fouls(layout) { rows } else { 0 };
        let (mut results, mut work) = (Carver(results), Carver(work));
        let mut plane = |rows| work.take(rows).map(Plane);
        let (seen, open) = (plane(rows)?, plane(rows)?);
        let (trapped, perpetuate) = (plane(foul_rows)?, plane(foul_rows)?);
        let [checks, chases] = [(); 2].map(|()| plane(foul_rows).zip(plane(foul_rows)));
        let mut marks = |rows: usize| work.take(rows / BLOCK_ROWS).map(Marks);
        let mut foul = |(after, must)| Some(FoulPlanes { after, must, seeds: marks(foul_rows)? });
        let fouls = [foul(checks?)?, foul(chases?)?];
        Some(Self {
            layout,
            winner,
            metric,
            won: Plane(results.take(rows)?),
            lost: Plane(results.take(rows)?),
            seen,
            open,
            fouls,
            trapped,
            perpetuate,
            todo: marks(rows)?,
            newly_lost: marks(rows)?,
            newly_won: marks(rows)?,
            trapped_rows: marks(foul_rows)?,
            perpetuate_rows: marks(foul_rows)?,
            trapped_todo: marks(foul_rows)?,
            perpetuate_todo: marks(foul_rows)?,
            suspects: marks(foul_rows)?,
            bare: work.take(rows)?,
            distances: [work.take(rows)?, work.take(rows)?],
        })
    }

    /// The table's index.
    pub fn layout(&self) -> &'a Layout {
        self.layout
    }

    /// The colour whose wins are looked for.
    pub fn winner(&self) -> Color {
        self.winner
    }

    /// What the distances count.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The number of blocks of rows. A pass is complete once it has run on each.
    pub fn blocks(&self) -> usize {
        self.todo.0.len()
    }

    fn rows_of(&self, blocks: Range<usize>) -> Range<usize> {
        blocks.start * BLOCK_ROWS..(blocks.end * BLOCK_ROWS).min(self.layout.rows() as usize)
    }

    #[inline(always)]
    fn has_fouls(&self) -> bool {
        !self.trapped.0.is_empty()
    }
}
