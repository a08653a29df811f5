//! The order of the passes in one iteration.

use core::ops::Range;

use super::graph::GraphSpace;
use super::planes::Marks;
use super::{Advice, Foul, Iteration, Solver, tuned};
use crate::xiangqi::index::Slot;

/// A step that can be run on any blocks of rows, in any order and on any threads. It must have
/// run on all of them before the next starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Pass 1.
    FindLosses,
    /// Starts a search for traps from the candidates that pass 1 has touched.
    Seed(Foul),
    /// Extends the search by the winner's un-moves.
    GatherPerpetuate(Foul),
    /// Extends the search by the loser's un-moves.
    GatherMustChase(Foul),
    /// Pass 2a, on all that was gathered.
    ClearAllMustChase(Foul),
    /// Pass 2a, on what pass 2b has touched.
    ClearMustChase(Foul),
    /// Pass 2b.
    ClearPerpetuate(Foul),
    /// Picks the survivors that must be examined one by one.
    FindSuspects(Foul),
    /// Pass 2c.
    CloseTraps,
    /// Pass 3.
    FindWins(Iteration),
    /// Picks the rows for the next pass 1.
    FollowWins,
}

/// What a pass has counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The positions newly decided, mirror images counted apart.
    pub positions: u64,
    /// The lowest slot among new wins.
    pub first: Option<Slot>,
}

impl Tally {
    /// The tally of two ranges together.
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            first: self.first.into_iter().chain(other.first).min(),
        }
    }
}

/// What an iteration has decided.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    /// The number of positions lost in it.
    pub losses: u64,
    /// The positions won in it.
    pub wins: Tally,
}

/// What the solver needs from its caller: threads, and memory whose size it cannot foresee.
pub trait Host {
    /// Why the host cannot go on.
    type Error;

    /// Has [`Solver::run`] make a pass over all blocks. About `rows` rows have work to do.
    fn share(&mut self, solver: &Solver<'_>, pass: Pass, rows: u64) -> Tally;

    /// Gives [`Solver::enter_losing_captures`] the entries for an iteration.
    fn enter_losing_captures(
        &mut self,
        solver: &Solver<'_>,
        iteration: Iteration,
    ) -> Result<(), Self::Error>;

    /// Gives [`Solver::enter_wins`] the entries for an iteration.
    fn enter_wins(&mut self, solver: &Solver<'_>, iteration: Iteration) -> Result<(), Self::Error>;

    /// Room for a graph of at least `nodes` nodes, and where to report tie-breaks.
    fn graph(&mut self, nodes: usize) -> (GraphSpace<'_>, impl FnMut(Advice));
}

impl Solver<'_> {
    /// Makes a pass over some blocks of rows.
    pub fn run(&self, pass: Pass, blocks: Range<usize>) -> Tally {
        match pass {
            Pass::FindLosses => tuned!(self.find_losses(blocks)),
            Pass::Seed(foul) => self.seed(foul, blocks),
            Pass::GatherPerpetuate(foul) => tuned!(self.gather_perpetuate(foul, blocks)),
            Pass::GatherMustChase(foul) => tuned!(self.gather_must_chase(foul, blocks)),
            Pass::ClearAllMustChase(foul) => {
                tuned!(self.clear_must_chase(foul, self.trapped_rows.rows(blocks)))
            }
            Pass::ClearMustChase(foul) => {
                tuned!(self.clear_must_chase(foul, self.trapped_todo.drain(blocks)))
            }
            Pass::ClearPerpetuate(foul) => tuned!(self.clear_perpetuate(foul, blocks)),
            Pass::FindSuspects(foul) => tuned!(self.find_suspects(foul, blocks)),
            Pass::CloseTraps => self.close_traps(blocks),
            Pass::FindWins(iteration) => return tuned!(self.find_wins(iteration, blocks)),
            Pass::FollowWins => return tuned!(self.follow_wins(blocks)),
        }
        Tally::default()
    }

    /// Makes a pass if any row is marked for it.
    fn pass(&self, host: &mut impl Host, pass: Pass, marks: Marks<'_>) -> Option<Tally> {
        let rows = tuned!(marks.count());
        (rows > 0).then(|| host.share(self, pass, rows))
    }

    /// Makes one iteration. The run is over after one, from the second on, that finds no win and
    /// leaves no entry waiting.
    pub fn iterate<H: Host>(&self, host: &mut H, iteration: Iteration) -> Result<Found, H::Error> {
        host.enter_losing_captures(self, iteration)?;
        self.pass(host, Pass::FindLosses, self.todo);
        if self.has_fouls() && iteration >= 2 {
            // Both kinds close against the wins known so far, as pass 3 has yet to run.
            self.find_traps(host, Foul::Check);
            self.find_traps(host, Foul::Chase);
        }
        let losses = self
            .pass(host, Pass::FindWins(iteration), self.newly_lost)
            .unwrap_or_default()
            .positions;
        host.enter_wins(self, iteration)?;
        Ok(Found {
            losses,
            wins: self.pass(host, Pass::FollowWins, self.newly_won).unwrap_or_default(),
        })
    }

    fn find_traps(&self, host: &mut impl Host, foul: Foul) {
        self.pass(host, Pass::Seed(foul), self.fouls[foul as usize].seeds);
        while self.pass(host, Pass::GatherPerpetuate(foul), self.trapped_todo).is_some() {
            self.pass(host, Pass::GatherMustChase(foul), self.perpetuate_todo);
        }
        if self.pass(host, Pass::ClearAllMustChase(foul), self.trapped_rows).is_none() {
            return;
        }
        self.settle(host, foul);
        self.pass(host, Pass::FindSuspects(foul), self.trapped_rows);
        self.settle(host, foul);
        while self.examine(host, foul) {
            self.settle(host, foul);
        }
        self.pass(host, Pass::CloseTraps, self.trapped_rows);
    }

    /// Alternates passes 2b and 2a until nothing is cleared.
    fn settle(&self, host: &mut impl Host, foul: Foul) {
        while self.pass(host, Pass::ClearPerpetuate(foul), self.perpetuate_todo).is_some() {
            self.pass(host, Pass::ClearMustChase(foul), self.trapped_todo);
        }
    }

    /// Examines the suspects, and says whether the planes must settle again.
    fn examine(&self, host: &mut impl Host, foul: Foul) -> bool {
        let mut nodes = 4 * self.suspects.count() as usize;
        while nodes > 0 {
            let (space, mut report) = host.graph(nodes);
            nodes = 2 * space.nodes.len();
            if let Ok(unsettled) = self.examine_suspects(foul, space, &mut report) {
                return unsettled;
            }
        }
        false
    }
}
