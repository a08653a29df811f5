//! A bearoff answer, before it is put into words or JSON: what the tables say, and what is solved.

use canju_tables::Error;
use canju_tables::bearoff::{
    Answer, Board, Criterion, CubeAdvice, Database, Equities, Excerpt, RankedPlay, Ranking, Roll,
    Setup, Solution, Solver, Tables, Worth,
};

/// The most pairs of positions that are solved without being asked to: about a second's work.
const SMALL: u64 = 10_000_000;

/// When to solve a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solving {
    /// Never: the tables alone answer.
    Never,
    /// If it is small, and the tables leave something open.
    #[default]
    IfSmall,
    /// Always. It is an error if that cannot be done.
    Always,
}

/// How to order plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// By what they are worth with the cube in play.
    Cubeful,
    /// By the tables' chances.
    Cubeless(Criterion),
}

/// What is asked about each position.
#[derive(Debug, Default)]
pub struct Question {
    /// The roll whose plays are wanted, in the place of the position's own dice.
    pub roll: Option<Roll>,
    /// The order of the plays; by default the best that can be had.
    pub order: Option<Order>,
    /// When to solve.
    pub solving: Solving,
    /// What solves.
    pub solver: Solver,
}

/// The plays of a roll, best first.
pub(super) struct Plays {
    pub(super) ranking: Ranking,
    /// What each is worth with the cube in play, if that is known.
    pub(super) worths: Option<Vec<Worth>>,
    /// Whether they are ordered by that.
    pub(super) by_worth: bool,
    /// Whether that order differs from the one of the ranking's criterion.
    pub(super) reordered: bool,
}

impl Plays {
    /// What the play in this place is worth, and the equity that it gives up.
    pub(super) fn worth(&self, place: usize) -> Option<(Worth, f64)> {
        let worths = self.worths.as_ref()?;
        let best = worths.iter().min_by_key(|worth| worth.order())?;
        Some((worths[place], (best.equity - worths[place].equity).max(0.0)))
    }
}

/// Everything that is printed for one position.
pub(super) struct Report<'t> {
    pub(super) setup: Setup,
    pub(super) question: &'t Question,
    pub(super) answer: Answer<'t>,
    /// The equities for money without gammons, from a table or from the solver.
    pub(super) money: Option<Equities>,
    /// The exact cube decision.
    pub(super) advice: Option<CubeAdvice>,
    pub(super) plays: Option<Plays>,
    /// Whether the solver ran, and whether the chances are its too.
    pub(super) solved: bool,
    pub(super) chances_are_solved: bool,
    /// Why a small position was not solved.
    pub(super) obstacle: Option<Error>,
}

impl Question {
    /// Runs the solver if it should. An excerpt comes with it where no cubeful table has one.
    fn solve(
        &self,
        tables: &Tables,
        setup: &Setup,
        is_held: bool,
        progress: impl FnMut(u64, u64),
    ) -> Result<(Option<Solution>, Option<Excerpt>), Error> {
        // Whoever names the tables for a plain money game wants to know what those tables say.
        let tables_will_do = setup.is_plain_money() && (is_held || !tables.are_a_folder());
        let wanted = match self.solving {
            _ if setup.board.is_over() => false,
            Solving::Never => false,
            Solving::IfSmall => !tables_will_do && self.solver.estimate(setup)?.pairs <= SMALL,
            Solving::Always => true,
        };
        Ok(if !wanted {
            (None, None)
        } else if is_held {
            (Some(self.solver.solve_with_progress(setup, progress)?), None)
        } else {
            let (solution, excerpt) = self.solver.solve_with_excerpt(setup, progress)?;
            (Some(solution), Some(excerpt))
        })
    }

    fn plays(
        &self,
        tables: &Tables,
        setup: &Setup,
        roll: Roll,
        solution: Option<&Solution>,
        excerpt: Option<&Excerpt>,
    ) -> Result<Plays, Error> {
        let criterion = match self.order {
            Some(Order::Cubeless(criterion)) => Some(criterion),
            _ => None,
        };
        let mut ranking = tables.plays_with(&setup.board, roll, criterion, excerpt)?;
        let worth = |ranked: &RankedPlay| match solution {
            Some(solution) => Ok(solution.worth_of(&ranked.play)),
            None => worth_by_table(tables, setup, ranked),
        };
        let mut worths: Option<Vec<_>> =
            ranking.plays.iter().map(worth).collect::<Result<_, _>>()?;
        let mut reordered = false;
        match &mut worths {
            Some(worths) if criterion.is_none() => {
                reordered = !worths.is_sorted_by_key(Worth::order);
                let mut both: Vec<_> = ranking.plays.drain(..).zip(worths.drain(..)).collect();
                both.sort_by_key(|(_, worth)| worth.order());
                (ranking.plays, *worths) = both.into_iter().unzip();
            }
            None if self.order == Some(Order::Cubeful) => {
                return Err(Error::NoBearoffTable(format!(
                    "cannot rank the plays of {roll} with the cube in play, since the position is \
                     not solved: --exact solves it if both sides are home"
                )));
            }
            _ => {}
        }
        Ok(Plays { by_worth: worths.is_some() && criterion.is_none(), ranking, worths, reordered })
    }
}

fn worth_by_table(
    mut tables: &Tables,
    setup: &Setup,
    ranked: &RankedPlay,
) -> Result<Option<Worth>, Error> {
    let next = Board::new(*setup.board.opponent(), *ranked.play.after());
    let Some(next) = next.ok().filter(|_| setup.is_plain_money()) else { return Ok(None) };
    Ok(Worth::of_play(setup, &ranked.play, tables.equities(&next)?))
}

impl<'t> Report<'t> {
    pub(super) fn new(
        mut tables: &'t Tables,
        setup: Setup,
        question: &'t Question,
        progress: impl FnMut(u64, u64),
    ) -> Result<Self, Error> {
        let board = &setup.board;
        if board.has_contact() {
            return Err(Error::Contact);
        }
        let held = if board.is_over() { None } else { tables.equities(board)? };
        let held = held.filter(|equities| equities.cubeful(setup.cube).is_some());
        let insists = question.solving == Solving::Always;
        let ((solution, excerpt), obstacle) =
            match question.solve(tables, &setup, held.is_some(), progress) {
                Err(error @ (Error::Unsolvable(_) | Error::BearoffTooLarge { .. })) if !insists => {
                    ((None, None), Some(error))
                }
                outcome => (outcome?, None),
            };
        let money = held.or_else(|| excerpt.as_ref()?.get(board).copied());

        // Unasked, the solver's chances replace the tables' only where that makes them all exact.
        let excerpt = excerpt.as_ref().filter(|_| {
            insists
                || (tables.are_a_folder() && !board.has_gammons())
                || matches!(tables.chances(board), Err(Error::NoBearoffTable(_)))
        });
        let answer = tables.probe_with(board, excerpt)?;
        let plays = |roll| question.plays(tables, &setup, roll, solution.as_ref(), excerpt);
        let plays = match (question.roll, setup.roll) {
            (Some(roll), _) => Some(plays(roll)?),
            // Dice that merely came with the position are no reason to withhold its chances.
            (_, Some(roll)) => match plays(roll) {
                Err(Error::NoBearoffTable(_)) if question.order.is_none() => None,
                plays => Some(plays?),
            },
            _ => None,
        };
        let advice = match &solution {
            Some(solution) => Some(*solution.cube()),
            None => money.and_then(|money| CubeAdvice::from_table(&setup, &money)),
        };
        // Once the dice are rolled it is too late to double.
        let may_turn = setup.roll.is_none();
        Ok(Self {
            setup,
            question,
            answer,
            money: money.filter(|_| may_turn),
            advice: advice.filter(|_| may_turn),
            plays,
            solved: solution.is_some(),
            chances_are_solved: excerpt.is_some(),
            obstacle,
        })
    }
}
