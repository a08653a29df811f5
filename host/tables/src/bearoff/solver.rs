//! Solving one race on demand: the memory for it, and whether it is small enough.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use canju_core::bearoff::race::{Limits, Whole, most_rolls, positions_ahead};
use canju_core::bearoff::solver::{Problem, Solved, Stakes, Unsolved};
use memmap2::MmapMut;

use super::plays::distinct_plays;
use super::{Accuracy, Board, Excerpt, MatchEquityTable, Roll, Setup, Side, Solution};
use crate::Error;
use crate::machine::memory_at_hand;

/// Memory up to this is taken without asking how much is free, which costs more than a small solve.
const ALWAYS_AT_HAND: u64 = 64 << 20;

/// What is solved without being asked to, which is about a second's work: the pairs of positions, and
/// with chequers outside the plays of one side, and those times the other's positions.
const SMALL_PAIRS: u64 = 10_000_000;
const SMALL_PLAYS: usize = 3_000_000;
const SMALL_WORK: u64 = 2_500_000_000;

/// The same for what can be solved at all, with chequers outside.
const MOST_POSITIONS: usize = u16::MAX as usize;
const MOST_PLAYS: usize = 60_000_000;

/// Against a side that has at most this many rolls left, few of the positions ahead are reached.
const FEW_ROLLS: u16 = 4;

/// Solves a race exactly, or [estimates](Self::approximate) it, with its cube, its score and its gammons.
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
        self.with_problems(setup, Size::Any, |real, _| {
            Ok(Estimate { pairs: real.pairs(), memory: real.memory() })
        })
    }

    /// Solves a game, on the calling thread.
    pub fn solve(&self, setup: &Setup) -> Result<Solution, Error> {
        self.solve_with_progress(setup, |_, _| {})
    }

    /// The same, telling `progress` how much is done of how much.
    pub fn solve_with_progress(
        &self,
        setup: &Setup,
        progress: impl FnMut(u64, u64),
    ) -> Result<Solution, Error> {
        self.with_problems(setup, Size::Any, |real, _| self.solve_alone(setup, real, progress))
    }

    /// Solves a game, and also as a two-sided table does: for money, without gammons.
    pub fn solve_with_excerpt(
        &self,
        setup: &Setup,
        progress: impl FnMut(u64, u64),
    ) -> Result<(Solution, Excerpt), Error> {
        self.with_problems(setup, Size::Any, |real, plain| {
            self.solve_both(setup, real, plain, progress)
        })
    }

    /// Solves a game if that takes about a second or less, and with `wants_excerpt` also as a
    /// two-sided table does.
    pub fn solve_if_small(
        &self,
        setup: &Setup,
        wants_excerpt: bool,
    ) -> Result<Option<(Solution, Option<Excerpt>)>, Error> {
        self.stakes(setup)?;
        let solved = self.with_problems(setup, Size::Small, |real, plain| match wants_excerpt {
            true => self
                .solve_both(setup, real, plain, |_, _| {})
                .map(|(it, excerpt)| (it, Some(excerpt))),
            false => self.solve_alone(setup, real, |_, _| {}).map(|it| (it, None)),
        });
        match solved {
            Err(Error::Unsolvable(_)) => Ok(None),
            solved => solved.map(Some),
        }
    }

    /// The best advice on any race that about a second gives: exact if it is small, and otherwise an
    /// [estimate](Self::approximate) of the cube decision and of the plays of this roll.
    pub fn advise(&self, setup: &Setup, roll: Option<Roll>) -> Result<Solution, Error> {
        match self.solve_if_small(setup, false) {
            Ok(Some((solution, _))) => Ok(solution),
            Ok(None) | Err(Error::BearoffTooLarge { .. }) => self.approximate(setup, roll),
            Err(error) => Err(error),
        }
    }

    /// The bytes that [`solve_with_excerpt`](Self::solve_with_excerpt) takes.
    pub fn memory_with_excerpt(&self, setup: &Setup) -> Result<u64, Error> {
        self.with_problems(setup, Size::Any, |real, plain| Ok(real.memory().max(plain.memory())))
    }

    fn solve_alone(
        &self,
        setup: &Setup,
        problem: &Problem<'_>,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Solution, Error> {
        self.run(
            problem,
            |done| progress(done, problem.values()),
            |solved| exact(&setup.board, solved),
        )
    }

    fn solve_both(
        &self,
        setup: &Setup,
        real: &Problem<'_>,
        plain: &Problem<'_>,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<(Solution, Excerpt), Error> {
        let board = &setup.board;
        if setup.is_plain_money() {
            let report = |done| progress(done, plain.values());
            return self
                .run(plain, report, |solved| (exact(board, solved), excerpt(board, solved)));
        }
        self.check_memory(real.memory().max(plain.memory()))?;
        let total = real.values() + plain.values();
        let solution =
            self.run(real, |done| progress(done, total), |solved| exact(board, solved))?;
        let report = |done| progress(real.values() + done, total);
        Ok((solution, self.run(plain, report, |solved| excerpt(board, solved))?))
    }

    /// What a race is played for. It is an error if there is nothing to solve.
    pub(super) fn stakes(&self, setup: &Setup) -> Result<Stakes, Error> {
        if setup.board.has_contact() {
            return Err(Error::Contact);
        } else if setup.score.is_some_and(|score| score.is_over()) {
            return Err(Error::Unsolvable("the match is over".to_owned()));
        } else if setup.board.is_over() {
            return Err(Error::Unsolvable("the game is over".to_owned()));
        }
        Stakes::new(setup, &self.table.values()).map_err(|_| {
            let [ours, theirs] = setup.score.map(|score| score.away()).unwrap_or_default();
            Error::Unsolvable(format!(
                "the match equity table {} does not say what a game is worth at {ours}-away, \
                 {theirs}-away",
                self.table.name()
            ))
        })
    }

    /// Lends a game's problem, and that of the same board for the stakes of a two-sided table.
    fn with_problems<T>(
        &self,
        setup: &Setup,
        size: Size,
        borrow: impl FnOnce(&Problem<'_>, &Problem<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (board, stakes) = (&setup.board, [self.stakes(setup)?, Stakes::of_tables(setup)]);
        let too_large = || Error::Unsolvable("too many positions lie ahead of it".to_owned());
        if let [Some(real), Some(plain)] = stakes.clone().map(|stakes| Problem::new(board, stakes))
        {
            return if size == Size::Small && real.pairs() > SMALL_PAIRS {
                Err(too_large())
            } else {
                borrow(&real, &plain)
            };
        }
        let sides = [board.roller(), board.opponent()];
        let [ours, theirs] = [0, 1].map(|player| size.limits(sides[player], sides[1 - player]));
        let limits = [ours.ok_or_else(too_large)?, theirs.ok_or_else(too_large)?];
        let [mut ours, mut theirs] =
            [anonymous(limits[0].memory() as u64)?, anonymous(limits[1].memory() as u64)?];
        let whole = |player: usize| Whole { rolls: most_rolls(sides[1 - player]) };
        let ours = whole(0).build(sides[0], limits[0], &mut ours).map_err(|_| too_large())?;
        let theirs = whole(1).build(sides[1], limits[1], &mut theirs).map_err(|_| too_large())?;
        let work = ours.plays() as u64 * theirs.positions() as u64
            + theirs.plays() as u64 * ours.positions() as u64;
        let [real, plain] = stakes.map(|stakes| Problem::of_graphs(board, stakes, [ours, theirs]));
        if size == Size::Small && (work > SMALL_WORK || real.pairs() > SMALL_PAIRS) {
            return Err(too_large());
        }
        borrow(&real, &plain)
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
        problem: &Problem<'_>,
        progress: impl FnMut(u64),
        keep: impl FnOnce(&Solved<'_>) -> T,
    ) -> Result<T, Error> {
        self.check_memory(problem.memory())?;
        self.run_unchecked(problem, progress, keep)
    }

    /// The same for an estimate, which is small whatever the limit is.
    pub(super) fn run_unlimited<T>(
        &self,
        problem: &Problem<'_>,
        keep: impl FnOnce(&Solved<'_>) -> T,
    ) -> Result<T, Error> {
        self.run_unchecked(problem, |_| {}, keep)
    }

    fn run_unchecked<T>(
        &self,
        problem: &Problem<'_>,
        mut progress: impl FnMut(u64),
        keep: impl FnOnce(&Solved<'_>) -> T,
    ) -> Result<T, Error> {
        let mut memory = anonymous(problem.memory())?;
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
            Err(Unsolved::Memory) => Err(refused(problem.memory())),
        }
    }
}

/// How large a game may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Small,
    Any,
}

impl Size {
    /// The limits of one side's whole graph. `None` if it is sure to be beyond them.
    fn limits(self, side: &Side, other: &Side) -> Option<Limits> {
        let ahead = positions_ahead(side);
        let (most, plays) = match self {
            Self::Small => (
                MOST_POSITIONS
                    .min((SMALL_PAIRS / positions_ahead(other).min(SMALL_PAIRS / 300)) as usize),
                SMALL_PLAYS,
            ),
            Self::Any => (MOST_POSITIONS, MOST_PLAYS),
        };
        // A side reaches most of the positions ahead of it, but not all.
        let may_fit = ahead <= most as u64 * 3 / 2 || most_rolls(other) <= FEW_ROLLS;
        let positions = ahead.min(most as u64) as usize;
        may_fit.then_some(Limits { positions, plays: plays.min(positions * 30_000) })
    }
}

pub(super) fn refused(needed: u64) -> Error {
    Error::BearoffTooLarge { needed, limit: None }
}

/// Memory that costs nothing until it is touched.
pub(super) fn anonymous(bytes: u64) -> Result<MmapMut, Error> {
    let length = bytes.try_into().map_err(|_| refused(bytes))?;
    MmapMut::map_anon(length).map_err(|_| refused(bytes))
}

fn exact(board: &Board, solved: &Solved<'_>) -> Solution {
    Solution::new(board, solved, &Roll::ALL, Accuracy::Exact)
}

fn excerpt(board: &Board, solved: &Solved<'_>) -> Excerpt {
    let plays = Roll::ALL.into_iter().flat_map(|roll| distinct_plays(board, roll));
    let next = plays.filter_map(|it| Some((it.next, solved.equities_after(&it.play)?)));
    next.chain([(*board, solved.equities())]).collect()
}
