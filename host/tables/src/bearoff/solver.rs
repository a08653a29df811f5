//! Solving one bearoff on demand: the memory for it, and what is kept of the result.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use canju_core::bearoff::solver::{Problem, Solved, Stakes, Unsolved};
use memmap2::MmapMut;

use super::plays::distinct_plays;
use super::{Board, CubeAdvice, Excerpt, MatchEquityTable, Play, Roll, Setup, Side, Worth};
use crate::Error;
use crate::machine::memory_at_hand;

/// Memory up to this is taken without asking how much is free, which costs more than a small solve.
const ALWAYS_AT_HAND: u64 = 64 << 20;

/// Solves a game in which both sides are home, exactly, with its cube, its score and its gammons.
///
/// ```
/// use canju::bearoff::{Offer, Setup, Solver};
///
/// // The roller owns a 2-cube, and leads 4-1 in a match to 7.
/// let setup: Setup = "kQcAgEoDAAAAAA:UQngABAAIAAA".parse()?;
/// let solution = Solver::new().solve(&setup)?;
/// assert_eq!(solution.cube().offer(), Offer::Double);
/// assert_eq!(solution.cube().to_string(), "redouble, take");
///
/// let (best, worth) = solution.plays("21".parse()?)[0];
/// println!("{} wins {:?} of matches", best.notation(), worth.match_chance);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Solver {
    table: MatchEquityTable,
    memory: Option<u64>,
    cancel: Option<Arc<AtomicBool>>,
}

/// What solving a game takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The pairs of positions that lie ahead. The time grows with them.
    pub pairs: u64,
    /// The bytes of memory.
    pub memory: u64,
}

/// The cube decision of a solved game, and the worth of every play of every roll.
#[derive(Clone, Debug)]
pub struct Solution {
    board: Board,
    cube: CubeAdvice,
    /// By the roller's chequers afterwards.
    plays: HashMap<Side, Worth>,
}

impl Solver {
    /// A solver with the built-in match equity table, which may take all the memory that is free.
    pub fn new() -> Self {
        Self::default()
    }

    /// Values the scores of a match by this table.
    #[must_use]
    pub fn match_equities(self, table: MatchEquityTable) -> Self {
        Self { table, ..self }
    }

    /// Refuses a game that needs more bytes than this.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops with [`Error::Cancelled`] soon after this flag is set.
    #[must_use]
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// The match equity table in use.
    pub fn table(&self) -> &MatchEquityTable {
        &self.table
    }

    /// What solving a game would take. It is an error if it cannot be solved in any memory.
    pub fn estimate(&self, setup: &Setup) -> Result<Estimate, Error> {
        let problem = self.problem(setup)?;
        Ok(Estimate { pairs: problem.pairs(), memory: problem.memory() })
    }

    /// Solves a game, on the calling thread.
    pub fn solve(&self, setup: &Setup) -> Result<Solution, Error> {
        self.solve_with_progress(setup, |_, _| {})
    }

    /// The same, telling `progress` how much is done of how much.
    pub fn solve_with_progress(
        &self,
        setup: &Setup,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Solution, Error> {
        let problem = self.problem(setup)?;
        let report = |done| progress(done, problem.values());
        self.run(&problem, report, |solved| Solution::new(&setup.board, solved))
    }

    /// Solves a game, and also as a two-sided table does: for money, without gammons.
    pub fn solve_with_excerpt(
        &self,
        setup: &Setup,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<(Solution, Excerpt), Error> {
        let board = &setup.board;
        let (real, plain) = (self.problem(setup)?, problem(board, Stakes::of_tables(setup))?);
        if setup.is_plain_money() {
            let report = |done| progress(done, plain.values());
            return self.run(&plain, report, |solved| {
                (Solution::new(board, solved), excerpt(board, solved))
            });
        }
        self.check_memory(self.memory_with_excerpt(setup)?)?;
        let total = real.values() + plain.values();
        let solution =
            self.run(&real, |done| progress(done, total), |solved| Solution::new(board, solved))?;
        let report = |done| progress(real.values() + done, total);
        Ok((solution, self.run(&plain, report, |solved| excerpt(board, solved))?))
    }

    /// The bytes that [`solve_with_excerpt`](Self::solve_with_excerpt) takes.
    pub fn memory_with_excerpt(&self, setup: &Setup) -> Result<u64, Error> {
        let plain = problem(&setup.board, Stakes::of_tables(setup))?;
        Ok(plain.memory().max(self.problem(setup)?.memory()))
    }

    fn problem(&self, setup: &Setup) -> Result<Problem, Error> {
        if setup.score.is_some_and(|score| score.is_over()) {
            return Err(Error::Unsolvable("the match is over".to_owned()));
        }
        let stakes = Stakes::new(setup, &self.table.values()).map_err(|_| {
            let [ours, theirs] = setup.score.map(|score| score.away()).unwrap_or_default();
            Error::Unsolvable(format!(
                "the match equity table {} does not say what a game is worth at {ours}-away, \
                 {theirs}-away",
                self.table.name()
            ))
        })?;
        problem(&setup.board, stakes)
    }

    fn check_memory(&self, needed: u64) -> Result<(), Error> {
        let free = || (needed > ALWAYS_AT_HAND).then(memory_at_hand).flatten();
        match self.memory.or_else(free) {
            Some(limit) if needed > limit => {
                Err(Error::BearoffTooLarge { needed, limit: Some(limit) })
            }
            _ => Ok(()),
        }
    }

    /// Solves a problem in memory of its own, and lets `keep` take what it needs before that goes.
    fn run<T>(
        &self,
        problem: &Problem,
        mut progress: impl FnMut(u64),
        keep: impl FnOnce(&Solved<'_>) -> T,
    ) -> Result<T, Error> {
        let needed = problem.memory();
        self.check_memory(needed)?;
        let refused = || Error::BearoffTooLarge { needed, limit: None };
        let length = needed.try_into().map_err(|_| refused())?;
        let mut memory = MmapMut::map_anon(length).map_err(|_| refused())?;
        // The advice may be ignored, and then there are only more page faults.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let step = |done| {
            progress(done);
            match self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        match problem.solve(&mut memory, step) {
            Ok(solved) => Ok(keep(&solved)),
            Err(Unsolved::Stopped) => Err(Error::Cancelled),
            Err(Unsolved::Memory) => Err(refused()),
        }
    }
}

fn problem(board: &Board, stakes: Stakes) -> Result<Problem, Error> {
    let reason = if board.is_over() { "the game is over" } else { "a chequer is not home yet" };
    Problem::new(board, stakes).ok_or_else(|| Error::Unsolvable(reason.to_owned()))
}

fn excerpt(board: &Board, solved: &Solved<'_>) -> Excerpt {
    let plays = Roll::ALL.into_iter().flat_map(|roll| distinct_plays(board, roll));
    let next = plays.map(|candidate| (candidate.next, solved.equities(Some(&candidate.play))));
    next.chain([(*board, solved.equities(None))]).collect()
}

impl Solution {
    fn new(board: &Board, solved: &Solved<'_>) -> Self {
        let plays = Roll::ALL.into_iter().flat_map(|roll| distinct_plays(board, roll));
        let plays = plays.map(|found| (*found.play.after(), solved.worth_of(&found.play)));
        Self { board: *board, cube: solved.advice(), plays: plays.collect() }
    }

    /// What to do with the cube before the roll.
    pub fn cube(&self) -> &CubeAdvice {
        &self.cube
    }

    /// What the roller has after a play, with the cube as it stands. `None` if it is not its play.
    pub fn worth_of(&self, play: &Play) -> Option<Worth> {
        self.plays.get(play.after()).copied()
    }

    /// The distinct plays of a roll, best first.
    pub fn plays(&self, roll: Roll) -> Vec<(Play, Worth)> {
        let plays = distinct_plays(&self.board, roll).into_iter();
        let mut plays: Vec<_> =
            plays.filter_map(|found| Some((found.play, self.worth_of(&found.play)?))).collect();
        plays.sort_by_key(|(play, worth)| (worth.order(), play.after().chequers()));
        plays
    }
}
