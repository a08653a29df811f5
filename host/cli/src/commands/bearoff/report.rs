//! A bearoff answer, before it is put into words or JSON: what the tables say, and what is solved.

use canju_tables::Error;
use canju_tables::bearoff::{
    Accuracy, Answer, Board, Criterion, CubeAdvice, Database, Excerpt, Extras, RankedPlay, Ranking,
    Roll, Setup, Solution, Solver, Tables, Worth,
};

use super::decision::Decision;

/// When to solve a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solving {
    /// Never: the tables alone answer.
    Never,
    /// If the tables leave something open: exactly if it is small, and otherwise as an estimate.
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
    pub(super) accuracy: Accuracy,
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
    pub(super) cube: Decision,
    pub(super) plays: Option<Plays>,
    /// Whether it was solved exactly, and whether the chances are its too.
    pub(super) solved: bool,
    pub(super) chances_are_solved: bool,
    /// Why it was not solved, if that is not just its size.
    pub(super) obstacle: Option<Error>,
}

/// What the solver has made of a position.
#[derive(Default)]
struct Worked {
    solution: Option<Solution>,
    excerpt: Option<Excerpt>,
    obstacle: Option<Error>,
}

impl Question {
    /// Runs the solver if it should. An excerpt comes with an exact solution, unless a cubeful table
    /// holds the position.
    fn solve(
        &self,
        setup: &Setup,
        tables: &Tables,
        is_held: bool,
        progress: impl FnMut(u64, u64),
    ) -> Result<Worked, Error> {
        let solver = &self.solver;
        let estimate = |obstacle| {
            let solution = Some(solver.approximate(setup, self.roll.or(setup.roll))?);
            Ok(Worked { solution, excerpt: None, obstacle })
        };
        // Whoever names the tables for a plain money game wants to know what those tables say.
        let tables_will_do = setup.is_plain_money() && (is_held || !tables.are_a_folder());
        let (solution, excerpt) = match self.solving {
            _ if setup.board.is_over() => return Ok(Worked::default()),
            Solving::Never => return Ok(Worked::default()),
            Solving::IfSmall if tables_will_do => return Ok(Worked::default()),
            Solving::IfSmall => match solver.solve_if_small(setup, !is_held) {
                Ok(Some(solved)) => solved,
                Ok(None) => return estimate(None),
                Err(error @ Error::BearoffTooLarge { .. }) => return estimate(Some(error)),
                Err(error @ Error::Unsolvable(_)) => {
                    return Ok(Worked { obstacle: Some(error), ..Worked::default() });
                }
                Err(error) => return Err(error),
            },
            Solving::Always if is_held => (solver.solve_with_progress(setup, progress)?, None),
            Solving::Always => solver
                .solve_with_excerpt(setup, progress)
                .map(|(it, excerpt)| (it, Some(excerpt)))?,
        };
        Ok(Worked { solution: Some(solution), excerpt, obstacle: None })
    }

    fn plays(
        &self,
        tables: &Tables,
        setup: &Setup,
        roll: Roll,
        solution: Option<&Solution>,
        extras: Extras<'_>,
    ) -> Result<Plays, Error> {
        let criterion = match self.order {
            Some(Order::Cubeless(criterion)) => Some(criterion),
            _ => None,
        };
        let mut ranking = tables.plays_with_extras(&setup.board, roll, criterion, extras)?;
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
                     not solved"
                )));
            }
            _ => {}
        }
        let accuracy = solution.map_or(Accuracy::Exact, Solution::accuracy);
        Ok(Plays {
            by_worth: worths.is_some() && criterion.is_none(),
            accuracy,
            ranking,
            worths,
            reordered,
        })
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
    /// Whether the chance of winning, or of a gammon, rests on an estimate in the place of a table.
    pub(super) fn has_estimated_chances(&self) -> bool {
        self.answer.is_estimated && !self.chances_are_solved
    }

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
        let Worked { solution, excerpt, obstacle } =
            question.solve(&setup, tables, held.is_some(), progress)?;
        let money = held.or_else(|| excerpt.as_ref()?.get(board).copied());

        let insists = question.solving == Solving::Always;
        // Unasked, the solver's chances replace the tables' only where that makes them all exact.
        let excerpt = excerpt.as_ref().filter(|_| {
            let lacks_win = || !tables.chances(board).is_ok_and(|chances| chances.win.is_some());
            insists || (tables.are_a_folder() && !board.has_gammons()) || lacks_win()
        });
        let may_guess =
            tables.are_a_folder() && question.solving != Solving::Never && !board.is_over();
        let guesses =
            may_guess.then(|| tables.guesses(board, question.roll.or(setup.roll))).transpose()?;
        let extras = Extras { solved: excerpt, guessed: guesses.as_ref() };
        let answer = tables.probe_with_extras(board, extras)?;
        let plays = |roll| question.plays(tables, &setup, roll, solution.as_ref(), extras);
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
        let accuracy = solution.as_ref().map_or(Accuracy::Exact, Solution::accuracy);
        Ok(Self {
            setup,
            question,
            answer,
            cube: Decision::new(setup, advice, accuracy, money),
            plays,
            solved: solution.is_some() && accuracy == Accuracy::Exact,
            chances_are_solved: excerpt.is_some(),
            obstacle,
        })
    }
}
